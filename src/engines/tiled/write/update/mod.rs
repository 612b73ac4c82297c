//! New shapes for a tileset that exists, or for those that a map embeds.
//!
//! The file is the user's work, and may hold much that we know nothing of. So it keeps its format,
//! and only the parts that must change are edited. Of a tile's collision objects, only plain areas
//! are replaced: one with a name, a class or properties means more than a hitbox can.

mod json;
mod tiles;
mod xml;

use std::path::{Path, PathBuf};

use crate::engines::writer::{File, FileRole, Output, Subject};
use crate::error::{Error, Result};
use crate::files::{paths, text};
use tiles::{Move, NewShapes};

/// The file, to be saved at `path`: with its shapes replaced and, if it moves, its paths corrected.
pub(crate) fn update(subject: &Subject, path: PathBuf, output: &mut Output) -> Result<()> {
    let input = &subject.art.file;
    let text = text::read(input)?;
    let expected = extension_for(input);
    if expected != super::FORMAT.extension && paths::extension(&path) != expected {
        let cause = "its updated copy keeps its format, which Tiled would not know under that name";
        return Err(
            Error::invalid(cause).with_fix(format!("give -o a name that ends in .{expected}"))
        );
    }
    let mut shapes = NewShapes::of(subject, &text)?;
    let place = Move {
        from: paths::folder_of(input),
        to: paths::folder_of(&path),
        is_in_place: paths::identity(input) == paths::identity(&path),
    };
    let edited = match text.trim_start().starts_with('{') {
        true => json::edited(&text, &mut shapes, &place)?,
        false => xml::edited(text, &mut shapes, &place)?,
    };
    output.warnings.extend(shapes.account(&path));
    let role = if place.is_in_place {
        FileRole::Update
    } else {
        FileRole::Main
    };
    output.files.push(File {
        role,
        ..File::text(path, edited)
    });
    Ok(())
}

/// What the updated copy of `input` should end in. Tiled goes by that.
pub(crate) fn extension_for(input: &Path) -> &'static str {
    let known = ["tmx", "tsj", "tmj", "json"]
        .into_iter()
        .find(|&known| paths::extension(input) == known);
    known.unwrap_or(super::FORMAT.extension)
}
