//! Follows art that was renamed though the project file names it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::engines::writer::{Earlier, File};
use crate::error::{Warning, WarningKind};
use crate::files::globs::Glob;
use crate::files::{json, paths};
use crate::hitboxes::{HitboxFile, StoredArt, StoredHitboxes, fingerprint};
use crate::load::{Input, Loader};
use crate::project::Project;

impl Project {
    /// The project with the new path in place of each glob whose art has all moved, its file, and what
    /// to say of it. `None` if there is no such glob.
    pub(super) fn with_renames_followed(
        &self,
        loader: &Loader,
    ) -> Option<(Self, File, Vec<Warning>)> {
        let rules = &self.rules;
        let stored = Arc::new(StoredHitboxes::new(
            &rules.hitbox_file,
            HitboxFile::read(&rules.hitbox_file).ok()?,
        ));
        let earlier = Earlier::read(&rules.file).ok()?;
        let mut text = earlier.text.clone();
        let mut warnings = Vec::new();
        let of_exports = self.exports.iter().flat_map(|export| &export.patterns);
        let files = self.unknown_files(&stored);
        let mut taken = Vec::new();
        for glob in rules
            .art
            .iter()
            .map(|(pattern, _)| pattern)
            .chain(of_exports)
            .map(|pattern| &pattern.glob)
        {
            let [double, single] = ['"', '\''].map(|quote| format!("{quote}{}{quote}", glob.text));
            let known: Vec<&StoredArt> = stored
                .art
                .iter()
                .filter(|art| glob.matches(&rules.root.path_to(&art.path)))
                .collect();
            if known.iter().any(|art| art.path.exists())
                || !(text.contains(&double) || text.contains(&single))
            {
                continue;
            }
            let mut new_paths = Vec::new();
            for art in known {
                let is_free = |file: &&PathBuf| {
                    taken
                        .iter()
                        .all(|&(old, new)| new != *file || old == &art.path)
                };
                if let Some(file) = files
                    .iter()
                    .filter(is_free)
                    .find(|file| has_frames_of(file, art, &stored, loader))
                {
                    taken.push((&art.path, file));
                    new_paths.push(Glob::escape(&paths::with_slashes(
                        &rules.root.path_to(file),
                    )));
                }
            }
            let new = match &new_paths[..] {
                [] => continue,
                [only] => json::to_line(only),
                several => json::to_line(&format!("{{{}}}", several.join(","))),
            };
            text = text.replace(&double, &new).replace(&single, &new);
            warnings.push(Warning::new(
                WarningKind::Input,
                &rules.file,
                format!("the art of {double} has moved, so that path becomes {new}"),
            ));
        }
        let project = Self::parse(&text, &rules.file)
            .ok()
            .filter(|_| text != earlier.text)?;
        Some((project, earlier.changed_to(text), warnings))
    }

    /// Those in its folder that the hitbox file does not list.
    fn unknown_files(&self, stored: &StoredHitboxes) -> Vec<PathBuf> {
        let is_seen = |path: &Path| {
            !paths::stem(path).starts_with('.') && !self.rules.excludes(path, path.is_dir())
        };
        let entries = WalkDir::new(paths::or_current(self.root()))
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || is_seen(entry.path()));
        let extensions: Vec<String> = stored
            .missing_art()
            .map(|art| paths::extension(&art.path))
            .collect();
        let files = entries.flatten().map(|entry| paths::tidy(entry.path()));
        files
            .filter(|file| {
                extensions.contains(&paths::extension(file)) && stored.art_of(file).is_none()
            })
            .collect()
    }
}

/// Whether `file`, read as `art` was, has at least half of its frames. It may be redrawn in part.
fn has_frames_of(
    file: &Path,
    art: &StoredArt,
    stored: &Arc<StoredHitboxes>,
    loader: &Loader,
) -> bool {
    let input = Input {
        path: file.into(),
        ..loader.stored_input(stored, art)
    };
    let frames = input.read().map(|source| source.frames).unwrap_or_default();
    let drawn = frames.iter().filter(|frame| !frame.mask.is_empty());
    let found: HashSet<String> = drawn
        .clone()
        .map(|frame| fingerprint(&frame.mask))
        .collect();
    let entries = art.entries.iter().map(|&index| &stored.file.frames[index]);
    let shared = entries
        .filter(|entry| {
            entry
                .fingerprint
                .as_ref()
                .is_some_and(|known| found.contains(known))
        })
        .count();
    shared > 0 && 2 * shared >= drawn.count()
}
