//! Tiled tilesets with collision shapes.
//!
//! A tileset that is given as art is updated, and a sheet becomes a tileset of its own. All other
//! frames share one collection of images.

mod animations;
mod collection;
mod element;
mod generated;
mod objects;
mod sheet;
pub(crate) mod update;

use generated::Generated;

use crate::engines::writer::{
    Format, FreePaths, Job, Output, TOP_LEFT, as_fitted, has_packed_frames,
};
use crate::error::{Context, Error, Result};
use crate::geometry::ShapeKind;
use crate::source::SourceKind;

pub(crate) const FORMAT: Format = Format {
    name: "tiled",
    title: "Tiled",
    extension: "tsx",
    shapes: ShapeKind::ALL,
    unites_shapes: true,
    adapt: as_fitted,
    leads_with_body: false,
    default_origin: TOP_LEFT,
    needs_images: Some(has_packed_frames),
    write,
};

fn write(job: &Job, output: &mut Output) -> Result<()> {
    let mut free_paths = FreePaths::default();
    let mut file_for = |stem: &std::path::Path, extension: &str| {
        if job.is_folder {
            free_paths.take(&job.output.join(stem), extension)
        } else {
            job.output.into()
        }
    };
    let can_have_own_file = job.is_folder || job.subjects.len() == 1;
    // A sheet that is left alone in a collection must not get new tile ids.
    let is_collection = !job.is_folder
        && Generated::open(job, job.output.into(), &mut Output::default())
            .is_ok_and(|set| set.is_collection());
    let mut members = Vec::new();
    for (subject, stem) in job.subjects.iter().zip(job.subject_paths()) {
        if subject.art.kind == SourceKind::Tileset {
            let input = &subject.art.file;
            if !can_have_own_file {
                let error =
                    Error::invalid("a tileset keeps a file of its own, and there are other inputs");
                return Err(error.with_fix("give -o a folder").in_file(input));
            }
            let path = file_for(&stem, update::extension_for(input));
            update::update(job, subject, path, output).in_file(input)?;
        } else if can_have_own_file
            && !is_collection
            && let Some(sheet) = sheet::Sheet::of(subject, &subject.art.options().solid)
        {
            match Generated::open(job, file_for(&stem, FORMAT.extension), output) {
                Ok(set) => sheet.write(set, output),
                Err(error) => output.errors.push(error),
            }
        } else {
            members.push((subject, stem));
        }
    }
    if !members.is_empty() {
        let path = file_for("sprites".as_ref(), FORMAT.extension);
        collection::write(Generated::open(job, path, output)?, &members, output)?;
    }
    Ok(())
}
