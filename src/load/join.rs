//! Joins several files into one animation, or into one sprite.

use crate::error::Error;
use crate::files::paths;
use crate::hitboxes::roles::poses;
use crate::source::{Animation, Source, SourceKind, names};

/// The files of one sprite as they were read, or one source that belongs to no other.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    /// `None` if there is nothing to join.
    pub(crate) sprite: Option<String>,
    pub(crate) sources: Vec<Source>,
    pub(crate) errors: Vec<Error>,
}

impl Parts {
    /// Joins runs of numbered images. Unless they are of one sprite, the sources then go apart.
    pub(super) fn into_sprites(mut self) -> Vec<Self> {
        self.join_runs();
        if self.sprite.is_some() || self.sources.len() < 2 {
            return vec![self];
        }
        let rest = self.sources.split_off(1).into_iter();
        let alone = |source: Source| Self {
            sources: vec![source],
            ..Self::default()
        };
        std::iter::once(self).chain(rest.map(alone)).collect()
    }

    /// A run takes the place of its first file, and has their folder as its own file.
    fn join_runs(&mut self) {
        let stills = self
            .sources
            .iter()
            .enumerate()
            .filter_map(|(index, source)| {
                let may_be_a_step =
                    source.kind == SourceKind::Still && source.options().numbered_animations;
                let name = source.file.file_name()?.to_str()?;
                may_be_a_step.then_some((index, paths::folder_of(&source.file), name))
            });
        let runs = names::numbered_runs(stills);
        let mut slots: Vec<Option<Source>> = self.sources.drain(..).map(Some).collect();
        for run in runs {
            let members = run.members.iter();
            let steps: Vec<Source> = members.filter_map(|&index| slots[index].take()).collect();
            let folder = paths::or_current(paths::folder_of(&steps[0].file));
            let mut joined = Source::new(folder, SourceKind::Atlas);
            for step in steps {
                joined.append(step);
            }
            joined.is_incomplete = !self.errors.is_empty();
            // In a sprite, files that have only numbers for names, as in `hero/run/0.png`, go by their folder.
            let folder = joined
                .file
                .file_name()
                .filter(|_| self.sprite.is_some() && run.name == names::UNNAMED_RUN);
            let name = folder.map_or(run.name.clone(), |folder| folder.display().to_string());
            joined
                .animations
                .push(Animation::new(name, 0..joined.frames.len()));
            slots[run.first()] = Some(joined);
        }
        self.sources = slots.into_iter().flatten().collect();
    }

    /// The one source, and the errors of any parts that could not be read.
    pub(crate) fn join(mut self) -> (Option<Source>, Vec<Error>) {
        let whole = match &self.sprite {
            Some(name) => join_sprite(self.sources, name, !self.errors.is_empty()),
            None => self.sources.pop(),
        };
        (whole, self.errors)
    }
}

/// The sprite's file is one that does not exist: `NAME.sprite`, in the folder that holds its parts.
/// Exports are named after that.
fn join_sprite(parts: Vec<Source>, name: &str, has_failed: bool) -> Option<Source> {
    let files = parts
        .iter()
        .filter_map(|part| Some(&*part.frames.first()?.file));
    if parts.iter().all(|part| part.frames.is_empty()) {
        return None;
    }
    let folder = paths::folder_of_all(files);
    let file_name = format!("{}.sprite", name.replace(['/', '\\'], "_"));
    let mut sprite = Source::new(&folder.join(file_name), SourceKind::Atlas);
    sprite.is_incomplete = has_failed || parts.iter().any(|part| part.is_incomplete);
    for mut part in parts {
        part.keep_wanted();
        // A sheet's spare cells are at its end, and are left out.
        let last = part.frames.iter().rposition(|frame| !frame.mask.is_empty());
        if let Some(last) = last.filter(|_| part.animations.is_empty()) {
            part.animations
                .push(Animation::new(paths::stem(&part.file), 0..=last));
        }
        sprite.parts.push((part.file.clone(), sprite.frames.len()));
        sprite.append(part);
    }
    let animations = sprite.animations.iter_mut();
    names::make_unique(animations.map(|each| &mut each.name), "~");
    let options = sprite.options();
    poses::rest_first(&mut sprite, &options.roles);
    poses::play_events_once(&mut sprite, &options.roles);
    Some(sprite)
}
