//! A project's art as it is now, with what tells whether it has changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::pairing::Identity;
use crate::error::{Error, Result};
use crate::files::paths::{self, Anchor};
use crate::files::{json, stamp};
use crate::hitboxes::{ArtEntry, fingerprint};
use crate::input::{Batch, NameCheck, Parts};
use crate::source::{Frame, Source};

/// Turns paths into those of the hitbox file, and back.
pub(super) struct Speller {
    folder: PathBuf,
    /// `None` if the way to the hitbox file has a link, so that `..` would not lead back along it.
    anchor: Option<Anchor>,
}

impl Speller {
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
    pub(super) parts: Parts,
    /// Those of all its parts in turn.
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

/// Fails if a rule names a layer, a slice, an animation or a tile that no art has.
pub(super) fn read(batch: &Batch, speller: &Speller) -> Result<Art> {
    let describe = |parts: Parts| {
        let mut names = NameCheck::default();
        for source in &parts.sources {
            names.join(NameCheck::of(source, batch.options()));
        }
        if parts.sprite.is_some() {
            // Each file of a sprite may be an animation.
            names.add_animations(parts.sources.iter().map(|source| paths::stem(&source.file)));
        }
        (SpriteArt::new(parts, speller), names)
    };
    let mut art = Art::default();
    let mut names = NameCheck::default();
    for (mut sprite, seen) in batch.read_parts(describe) {
        names.join(seen);
        let Parts {
            sources, errors, ..
        } = &mut sprite.parts;
        if errors.is_empty() && !sources.iter().any(|source| source.is_incomplete) {
            art.sprites
                .extend((!sprite.frames.is_empty()).then_some(sprite));
        } else {
            art.errors.append(errors);
            art.unread
                .extend(sprite.files.into_iter().map(|entry| entry.file));
        }
    }
    if art.errors.is_empty() {
        names.result()?;
    }
    Ok(art)
}

impl SpriteArt {
    fn new(parts: Parts, speller: &Speller) -> Self {
        let mut frames = Vec::new();
        let mut files = Vec::new();
        for source in &parts.sources {
            for of_file in source.frames.chunk_by(|a, b| a.file == b.file) {
                let file = speller.spell(&of_file[0].file);
                frames.extend(of_file.iter().map(|frame| Identity {
                    file: file.clone(),
                    name: frame.name.clone(),
                    index: frame.index,
                    fingerprint: fingerprint(&frame.mask),
                }));
                let rules = of_file[0]
                    .rules
                    .as_ref()
                    .map(|rules| rules.settings.to_record());
                files.push(ArtEntry {
                    file,
                    digest: String::new(),
                    rules: rules.unwrap_or_default(),
                });
            }
        }
        let digest = digest(&parts.sources, &frames);
        for file in &mut files {
            file.digest.clone_from(&digest);
        }
        Self {
            parts,
            frames,
            files,
        }
    }
}

/// A hash of all in the art that hitboxes, origins and animations are made from.
fn digest(sources: &[Source], identities: &[Identity]) -> String {
    let of_frame = |(frame, identity): (&Frame, &Identity)| {
        let stored = frame.stored.as_ref().map(|stored| &stored.further);
        json!([
            frame.name,
            identity.fingerprint,
            frame.pivot,
            frame.seen.as_ref().map(fingerprint),
            stored
        ])
    };
    let frames = sources.iter().flat_map(|source| &source.frames);
    let mut facts: Vec<Value> = frames.zip(identities).map(of_frame).collect();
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
    stamp::hash(json::to_line(&facts).into_bytes())
}
