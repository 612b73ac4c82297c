//! Joins several files into one sprite.

use std::path::Path;

use crate::error::Result;
use crate::files::paths;
use crate::source::{Animation, Source, SourceKind, make_unique};

/// The sprite, followed by the errors of any parts that could not be read.
///
/// Its file is one that does not exist: `NAME.sprite`, beside its first part. Exports are named
/// after that.
pub(super) fn join(parts: Vec<Result<Source>>, name: &str) -> Vec<Result<Source>> {
    let (read, failed): (Vec<_>, Vec<_>) = parts.into_iter().partition(Result::is_ok);
    let parts: Vec<Source> = read.into_iter().flatten().collect();
    let Some(first) = parts.first() else {
        return failed;
    };
    let file_name = format!("{}.sprite", name.replace(['/', '\\'], "_"));
    let beside = first
        .frames
        .first()
        .map_or(Path::new(""), |frame| &frame.file);
    let mut sprite = Source::new(&paths::folder_of(beside).join(file_name), SourceKind::Atlas);
    sprite.is_incomplete = !failed.is_empty() || parts.iter().any(|part| part.is_incomplete);
    for mut part in parts {
        // A hitbox file lists its animations itself.
        if part.animations.is_empty() && part.frames.iter().all(|frame| frame.entry().is_none()) {
            part.animations.extend(whole_file_animation(&part));
        }
        sprite.parts.push((part.file.clone(), sprite.frames.len()));
        sprite.append(part);
    }
    make_unique(
        sprite
            .animations
            .iter_mut()
            .map(|animation| &mut animation.name)
            .collect(),
        "~",
    );
    [Ok(sprite)].into_iter().chain(failed).collect()
}

/// A sheet's spare cells are at its end, and are left out.
fn whole_file_animation(part: &Source) -> Option<Animation> {
    let last = part
        .frames
        .iter()
        .rposition(|frame| !frame.mask.is_empty())?;
    Some(Animation::new(paths::stem(&part.file), 0..=last))
}
