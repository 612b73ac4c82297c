//! Joins several files into one sprite.

use crate::error::{Error, Result};
use crate::files::paths;
use crate::roles;
use crate::source::{Animation, ReadOptions, Source, SourceKind, make_unique};

/// The files of one sprite as they were read, or one source that belongs to no other.
#[derive(Clone, Debug)]
pub(crate) struct Parts {
    /// `None` if there is nothing to join.
    pub(crate) sprite: Option<String>,
    pub(crate) sources: Vec<Source>,
    pub(crate) errors: Vec<Error>,
}

impl Parts {
    pub(super) fn new(sprite: Option<String>, results: Vec<Result<Source>>) -> Self {
        let mut parts = Self {
            sprite,
            sources: Vec::new(),
            errors: Vec::new(),
        };
        for result in results {
            match result {
                Ok(source) => parts.sources.push(source),
                Err(error) => parts.errors.push(error),
            }
        }
        parts
    }

    /// The one source with its roles, followed by the errors of any parts that could not be read.
    pub(crate) fn assemble(mut self, options: &ReadOptions) -> Vec<Result<Source>> {
        let has_failed = !self.errors.is_empty();
        let mut whole = match &self.sprite {
            Some(name) => join(self.sources, name, has_failed),
            None => self.sources.pop(),
        };
        if let Some(source) = &mut whole {
            let stored = source
                .frames
                .iter()
                .find_map(|frame| frame.entry().cloned());
            if self.sprite.is_some() {
                // A hitbox file lists each file's animations in turn.
                let own = options.for_source(source);
                let wanted = stored
                    .as_ref()
                    .map_or(&own.roles, |entry| &entry.read.roles);
                roles::rest_first(source, wanted);
                if stored.is_none() {
                    roles::play_attacks_once(source, wanted);
                }
            }
            let has_roles = self.sprite.is_none()
                && source.frames.iter().any(|frame| frame.has_role_hitboxes());
            if stored.is_none() && !has_roles {
                roles::apply(source, options);
            }
        }
        let errors = self.errors.into_iter().map(Err);
        whole.map(Ok).into_iter().chain(errors).collect()
    }
}

/// The sprite's file is one that does not exist: `NAME.sprite`, in the folder that holds its parts.
/// Exports are named after that.
fn join(parts: Vec<Source>, name: &str, has_failed: bool) -> Option<Source> {
    let files = parts
        .iter()
        .filter_map(|part| Some(&part.frames.first()?.file));
    let folder = files
        .map(|file| paths::folder_of(file))
        .reduce(paths::common_folder)?;
    let file_name = format!("{}.sprite", name.replace(['/', '\\'], "_"));
    let mut sprite = Source::new(&folder.join(file_name), SourceKind::Atlas);
    sprite.is_incomplete = has_failed || parts.iter().any(|part| part.is_incomplete);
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
    Some(sprite)
}

/// A sheet's spare cells are at its end, and are left out.
fn whole_file_animation(part: &Source) -> Option<Animation> {
    let last = part
        .frames
        .iter()
        .rposition(|frame| !frame.mask.is_empty())?;
    Some(Animation::new(paths::stem(&part.file), 0..=last))
}
