//! Upright copies of the atlases that Phaser cannot draw.

use std::ffi::OsStr;
use std::path::Path;

use serde_json::{Map, json};

use crate::engines::writer::sheets::{self, Packed, Sheet};
use crate::engines::writer::{File, FileRole, FreePaths, Job, Output};
use crate::error::Warning;
use crate::files::{checksum, json, paths};
use crate::source::{Source, Turn};

/// Phaser reads that a frame is stored turned, but draws it mirrored instead.
pub(crate) fn has_turned_frames(source: &Source) -> bool {
    source
        .frames
        .iter()
        .any(|frame| frame.turn != Turn::Upright)
}

/// The copies go beside the file of bodies, and are named after both it and their original.
pub(crate) fn write_upright_copies(job: &Job, output: &mut Output) {
    let bodies = job.single_file();
    let mut free_paths = FreePaths::default();
    for source in job.subjects.iter().map(|subject| &subject.art) {
        if !has_turned_frames(source) {
            continue;
        }
        let name = format!("{}-{}", paths::stem(&bodies), paths::stem(&source.file));
        let stem = bodies.with_file_name(name);
        for sheet in sheets::pack(&Vec::from_iter(&source.frames)) {
            let image = free_paths.take(&stem, "png");
            let atlas = image.with_extension("json");
            let fix = format!(
                "load the upright copy {} instead, or pack without rotation",
                atlas.display()
            );
            let warning = Warning::output(&source.file, "Phaser cannot draw its turned frames");
            output.warnings.push(warning.with_fix(fix));
            let mut description = File::text(atlas, describe(&sheet, &image));
            description.role = FileRole::Companion;
            output.files.push(description);
            output.files.push(File::image(image, &sheet.draw()));
        }
    }
}

/// The sheet as TexturePacker's JSON hash.
fn describe(sheet: &Sheet, image: &Path) -> String {
    let mut frames = Map::new();
    for packed @ Packed { frame, part, .. } in &sheet.frames {
        let (w, h) = frame.mask.size();
        let mut entry = json!({"frame": packed.region, "sourceSize": {"w": w, "h": h}});
        if *part != frame.canvas() {
            entry["trimmed"] = true.into();
            entry["spriteSourceSize"] = json!(part);
        }
        frames.insert(frame.name.clone(), entry);
    }
    let image_name = image.file_name().map(OsStr::to_string_lossy);
    json::to_string(
        &json!({"meta": {"app": checksum::BLANK, "image": image_name}, "frames": frames}),
    )
}
