//! A project's art as it is now, with what tells whether it has changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::{Itertools, iproduct};
use serde_json::{Map, Value, json};

use super::pairing::Identity;
use crate::engines::Target;
use crate::engines::writer::{Subject, WriteOptions};
use crate::error::{Context, Error, Result, Warning};
use crate::export::measured_subject;
use crate::files::paths::{self, Anchor};
use crate::files::{checksum, json};
use crate::hitboxes::{ArtEntry, Need, Sprite, assign, fingerprint};
use crate::limits::BYTES_PER_FRAME;
use crate::load::{Batch, NameCheck, Parts};
use crate::memory::check_available;
use crate::parallel;
use crate::source::{Source, SourceKind};

/// Turns paths into those of the hitbox file, and back.
pub(super) struct RelativePaths {
    folder: PathBuf,
    /// `None` if the way to the hitbox file has a link, so that `..` would not lead back along it.
    anchor: Option<Anchor>,
}

impl RelativePaths {
    pub(super) fn new(hitbox_file: &Path) -> Self {
        let folder = paths::folder_of(hitbox_file);
        let has_link = folder.ancestors().any(Path::is_symlink);
        Self {
            folder: folder.into(),
            anchor: (!has_link).then(|| Anchor::new(folder)),
        }
    }

    pub(super) fn spell(&self, art: &Path) -> String {
        match &self.anchor {
            Some(anchor) => paths::with_slashes(paths::or_current(&anchor.path_to(art))),
            None => paths::relative(art, &self.folder),
        }
    }

    pub(super) fn path_of(&self, written: &str) -> PathBuf {
        let path = paths::resolve(&self.folder, written);
        if self.anchor.is_some() {
            paths::tidy(&path)
        } else {
            path
        }
    }
}

/// Art that is fitted as a whole.
pub(super) struct SpriteArt {
    pub(super) source: Source,
    pub(super) frames: Vec<Identity>,
    /// One for each of its files.
    pub(super) files: Vec<ArtEntry>,
}

#[derive(Default)]
pub(super) struct Art {
    pub(super) sprites: Vec<SpriteArt>,
    /// The files whose entries must stay as they are, since they or others of their sprite cannot
    /// be read. They are spelt as in the hitbox file.
    pub(super) unread: HashSet<String>,
    pub(super) errors: Vec<Error>,
}

impl Art {
    /// Fails if a rule names a layer, a slice, an animation or a tile that no art has.
    pub(super) fn read(batch: &Batch, relative: &RelativePaths) -> Result<Self> {
        let mut art = Self::default();
        let mut names = NameCheck::default();
        for (sprite, errors) in
            parallel::map(batch.read_parts(), |parts| SpriteArt::new(parts, relative))
        {
            match sprite {
                Some(sprite) if !errors.is_empty() => art
                    .unread
                    .extend(sprite.files.into_iter().map(|entry| entry.file)),
                Some(sprite) if !sprite.frames.is_empty() => {
                    names.join(NameCheck::of(&sprite.source));
                    art.sprites.push(sprite);
                }
                _ => {}
            }
            art.errors.extend(errors);
        }
        if art.errors.is_empty() {
            names.result()?;
        }
        Ok(art)
    }

    /// Fails, by the name of the largest sprite, if an update with so many exports would run out of
    /// memory.
    pub(super) fn check_room(&self, exports: usize) -> Result<()> {
        let sources = self.sprites.iter().map(|sprite| &sprite.source);
        let frames: usize = sources.clone().map(|source| source.frames.len()).sum();
        let Some(largest) = sources.max_by_key(|source| source.frames.len()) else {
            return Ok(());
        };
        let bytes = frames as u64 * BYTES_PER_FRAME * (2 + exports as u64);
        check_available(bytes).in_file(&largest.file)
    }
}

impl SpriteArt {
    fn new(parts: Parts, relative: &RelativePaths) -> (Option<Self>, Vec<Error>) {
        let mut frames = Vec::new();
        let mut files = Vec::new();
        for of_file in parts.sources.iter().flat_map(Source::frames_by_file) {
            let file = relative.spell(&of_file[0].file);
            let fingerprints = of_file
                .iter()
                .map(|frame| fingerprint(&frame.mask))
                .collect_vec();
            let counts = fingerprints.iter().counts();
            for (frame, fingerprint) in of_file.iter().zip(&fingerprints) {
                frames.push(Identity {
                    file: file.clone(),
                    name: frame.name.clone(),
                    index: frame.index,
                    fingerprint: fingerprint.clone(),
                    colors: frame.color_hash.map(|hash| format!("{hash:016x}")),
                    has_twin: counts[fingerprint] > 1 && frame.is_drawn(),
                    image: frame.image.clone(),
                });
            }
            files.push(ArtEntry::new(file, &of_file[0].options));
        }
        let digest = digest(&parts.sources, &frames);
        for file in &mut files {
            file.digest = Some(digest.clone());
        }
        let (source, errors) = parts.join();
        if let Some((source, first)) = source.as_ref().zip(files.first_mut()) {
            let names = source.animations.iter().map(|each| each.name.clone());
            first.animations = names.collect();
        }
        let sprite = |source: Source| Self {
            source,
            frames,
            files,
        };
        (source.map(sprite), errors)
    }
}

/// A hash of all in the art that hitboxes, origins and animations are made from. Stored files
/// depend on it. Some have only the part before the dash, which leaves out what is faint.
fn digest(sources: &[Source], identities: &[Identity]) -> String {
    let mut facts = Vec::new();
    let frames = sources.iter().flat_map(|own| iproduct!([own], &own.frames));
    for ((source, frame), identity) in frames.zip(identities) {
        let stored = match &frame.stored {
            Some(Ok(stored)) if is_watched(source) => {
                json!([json!(stored.first), json!(stored.further)])
            }
            Some(Ok(stored)) => json!(stored.further),
            _ => json!((!source.hitbox_names.is_empty()).then(Map::new)),
        };
        facts.push(json!([
            frame.name,
            identity.fingerprint,
            frame.pivot,
            frame.seen.as_ref().map(fingerprint),
            stored
        ]));
    }
    for source in sources {
        for animation in &source.animations {
            facts.push(json!([
                animation.name,
                animation.frames,
                source.steps_of(animation),
                animation.repeat
            ]));
        }
    }
    let frames = sources.iter().flat_map(|source| &source.frames);
    let visible = frames.map(|frame| json!(frame.visible.as_ref().map(fingerprint)));
    let hash = |facts: Vec<Value>| checksum::hash(json::to_line(&facts).into_bytes());
    let [solid, visible] = [facts, visible.collect()].map(hash);
    format!("{solid}-{visible}")
}

/// Whether the game's own shapes in it are its hitboxes. A rule may ask for others in a tileset.
fn is_watched(source: &Source) -> bool {
    let options = source.options();
    let is_left_alone = !options.roles.is_asked_for()
        && options.roles.fit.is_none()
        && options.roles.max_error.is_none();
    options.skips_instances
        && (source.kind == SourceKind::Scene || (source.is_games() && is_left_alone))
}

/// The entries that fitting gives `source` now, and what looks wrong in it.
pub(super) fn fit_entries(
    mut source: Source,
    spell: &dyn Fn(&Path) -> String,
) -> Result<(Sprite, Vec<Warning>)> {
    let is_watched = is_watched(&source);
    let mut is_games = Vec::new();
    for frame in source.frames.iter_mut().filter(|_| is_watched) {
        if let Some(Err(error)) = frame.stored.take_if(|stored| stored.is_err()) {
            let warning = Warning::from_error(error.at_frame(&frame.name), &*frame.file);
            source.warnings.push(warning);
        }
        is_games.push(frame.stored.is_some());
    }
    let need = if is_watched { Need::Play } else { Need::Export };
    assign(&mut source, need)?;
    let Subject {
        art, mut sprite, ..
    } = measured_subject(source, Target::Json.format(), &WriteOptions::default());
    let entries = sprite.frames.iter_mut().zip(is_games);
    for (entry, _) in entries.filter(|(_, is_games)| *is_games) {
        entry.game_shapes_for.clone_from(&entry.fingerprint);
        entry.follows_art = art.has_automatic_shapes;
    }
    Ok((sprite.into_stored(&art, spell), art.warnings))
}
