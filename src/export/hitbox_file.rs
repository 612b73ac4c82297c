//! Writes this crate's own hitbox file.

use std::path::Path;

use super::ExportOptions;
use super::file::File;
use super::format::{Format, Job, Output, TOP_LEFT};
use crate::error::Result;
use crate::files::{json, paths};
use crate::geometry::ShapeKind;
use crate::hitboxes::{HitboxFile, Recipe, ShapeChoice};

pub(super) const FORMAT: Format = Format {
    name: "json",
    title: "The hitbox file",
    extension: "json",
    shapes: ShapeKind::ALL,
    default_origin: TOP_LEFT,
    needs_images: None,
    write,
};

fn write(job: &Job, output: &mut Output) -> Result<()> {
    let path = job.single_file();
    let folder = paths::folder_of(&path);
    let inputs = job.inputs.iter().map(|input| relative_input(input, folder));
    let mut file = HitboxFile::new(inputs.collect(), recipe(job.options));
    for subject in &job.subjects {
        let mut sprite = subject.sprite.clone();
        for (entry, frame) in sprite.frames.iter_mut().zip(&subject.art.frames) {
            entry.file = paths::relative(&frame.file, folder);
        }
        for animation in &mut sprite.animations {
            animation.file = paths::relative(&subject.art.file, folder);
            animation.steps.clear();
        }
        file.add(sprite);
    }
    output.files.push(File::text(path, json::to_string(&file)));
    Ok(())
}

/// An input may be `FILE#FRAME`, of which only the file is a path.
fn relative_input(input: &Path, folder: &Path) -> String {
    match paths::file_and_frame(input.as_os_str()) {
        Some((file, frame)) if !frame.is_empty() => {
            format!("{}#{frame}", paths::relative(file.as_ref(), folder))
        }
        _ => paths::relative(input, folder),
    }
}

fn recipe(options: &ExportOptions) -> Recipe {
    let ExportOptions {
        fit,
        shape,
        max_error,
        per,
        origin,
        ..
    } = *options;
    Recipe {
        read: options.read.clone(),
        choice: ShapeChoice {
            fit,
            shape,
            max_error,
            per,
            origin,
        },
    }
}
