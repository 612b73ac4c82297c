//! New shapes for a tileset that exists, or for those that a map embeds.
//!
//! The file is the user's work, and may hold much that we know nothing of. So it keeps its format,
//! and only the parts that must change are edited.

mod json;
mod tiles;
mod xml;

use std::path::{Path, PathBuf};

use tiles::{Move, NewShapes};

use crate::engines::writer::{Earlier, File, Job, Output, Refit, Subject, WriteOptions};
use crate::error::{Context, Error, Result};
use crate::files::{checksum, paths};
use crate::source::Source;

/// The file, to be saved at `path`: with its shapes replaced and, if it moves, its paths corrected.
pub(super) fn update(
    job: &Job,
    subject: &Subject,
    path: PathBuf,
    output: &mut Output,
) -> Result<()> {
    let input = &subject.art.file;
    let expected = extension_for(input);
    if expected != super::FORMAT.extension && paths::extension(&path) != expected {
        let cause = "its updated copy keeps its format, which Tiled would not know under that name";
        return Err(
            Error::invalid(cause).with_fix(format!("give -o a name that ends in .{expected}"))
        );
    }
    let is_in_place = paths::identity(input) == paths::identity(&path);
    if is_in_place && !job.force.covers(&path) {
        return Err(Error::invalid("this is the input")
            .with_fix("use --in-place, or add --force to give every tile a shape"));
    }
    // A project's copy that has been saved again has only its shapes changed from then on.
    let is_saved_again = |text: &str| {
        job.history.is_some()
            && !job.force.covers(&path)
            && !checksum::is_intact(text)
            && text.contains("tilewidth")
    };
    let copy = job.earlier(&path, is_saved_again, output)?;
    let mut shapes = NewShapes::of(subject, copy.as_ref().map(|_| job))?;
    let is_new_copy = copy.is_none() && !is_in_place;
    let earlier = copy.map_or_else(|| Earlier::read(input), Ok)?;
    let place = is_new_copy.then(|| Move {
        from: paths::folder_of(input),
        to: paths::folder_of(&path),
    });
    let text = edited(&earlier, &mut shapes, place.as_ref())?;
    job.report(&path, &shapes.states, output);
    output.warnings.extend(shapes.replaced_warning(&path));
    output.warnings.extend(shapes.warnings(&path));
    output.files.push(if is_new_copy {
        File::text(path, text)
    } else {
        earlier.changed_to(text)
    });
    Ok(())
}

/// Writes the hitboxes of `tiles` into their own file.
pub(crate) fn in_place(tiles: Source, refit: &mut Refit) -> Result<()> {
    let subject = &Subject::new(tiles, &super::FORMAT, &WriteOptions::default());
    let earlier = Earlier::read(&subject.art.file)?;
    let mut shapes = NewShapes::of(subject, None)?;
    let text = edited(&earlier, &mut shapes, None)?;
    refit.warnings.extend(shapes.warnings(&earlier.path));
    refit.add_file(&earlier, text, shapes.changes);
    Ok(())
}

/// With a `place`, the text is for a copy, and has a checksum.
fn edited(earlier: &Earlier, shapes: &mut NewShapes, place: Option<&Move>) -> Result<String> {
    let start = earlier.text.trim_start_matches('\u{feff}').trim_start();
    let edited = match start.starts_with('{') {
        true => json::edited(&earlier.text, shapes, place),
        false => xml::edited(earlier, shapes, place),
    };
    edited.in_file(&earlier.path)
}

/// What the updated copy of `input` should end in. Tiled goes by that.
pub(crate) fn extension_for(input: &Path) -> &'static str {
    let known = ["tmx", "tsj", "tmj", "json"]
        .into_iter()
        .find(|&known| paths::extension(input) == known);
    known.unwrap_or(super::FORMAT.extension)
}
