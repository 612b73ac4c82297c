//! Follows art that was renamed though the project file names it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use crate::engines::writer::{Earlier, File};
use crate::error::Warning;
use crate::files::globs::Glob;
use crate::files::{json, paths};
use crate::hitboxes::{HitboxFile, StoredArt, StoredHitboxes, fingerprint};
use crate::load::Loader;
use crate::options::Pattern;
use crate::project::Project;

impl Project {
    /// The project with the new path in place of each glob whose art has all moved, its file, and what
    /// to say of it. `None` if there is no such glob.
    pub(super) fn with_renames_followed(
        &self,
        loader: &Loader,
    ) -> Option<(Self, File, Vec<Warning>)> {
        let rules = &self.rules;
        let file = HitboxFile::read(&rules.hitbox_file).ok()?;
        let stored = Arc::new(StoredHitboxes::new(&rules.hitbox_file, file));
        let earlier = Earlier::read(&rules.file).ok()?;
        let mut text = earlier.text.clone();
        let mut warnings = Vec::new();
        let files = self.unknown_files(&stored);
        let mut taken: HashMap<&PathBuf, &PathBuf> = HashMap::new();
        for Pattern { glob, .. } in self.patterns() {
            let [double, single] = ['"', '\''].map(|quote| format!("{quote}{}{quote}", glob.text));
            let mut known = stored.art.iter().collect_vec();
            known.retain(|art| glob.matches(&rules.root.path_to(&art.path)));
            if known.iter().any(|art| art.path.exists())
                || !(text.contains(&double) || text.contains(&single))
            {
                continue;
            }
            let mut new_paths = Vec::new();
            for art in known {
                let is_free = |file: &&PathBuf| taken.get(file).is_none_or(|old| *old == &art.path);
                let mut free = files.iter().filter(is_free);
                if let Some(file) = free.find(|file| has_frames_of(file, art, &stored, loader)) {
                    taken.insert(file, &art.path);
                    let path = paths::with_slashes(&rules.root.path_to(file));
                    new_paths.push(Glob::escape(&path));
                }
            }
            let new = match &new_paths[..] {
                [] => continue,
                [only] => json::to_line(only),
                several => json::to_line(&format!("{{{}}}", several.join(","))),
            };
            text = text.replace(&double, &new).replace(&single, &new);
            let cause = format!("the art of {double} has moved, so that path becomes {new}");
            warnings.push(Warning::input(&rules.file, cause));
        }
        let project = Self::parse(&text, &rules.file)
            .ok()
            .filter(|_| text != earlier.text)?;
        Some((project, earlier.changed_to(text), warnings))
    }

    /// Those in its folder that the hitbox file does not list.
    fn unknown_files(&self, stored: &StoredHitboxes) -> Vec<PathBuf> {
        let missing = stored.missing_art().map(|art| paths::extension(&art.path));
        let extensions: HashSet<String> = missing.collect();
        let mut files = paths::files_in(self.root(), &|folder| !self.rules.excludes(folder, true));
        files.retain(|file| extensions.contains(&paths::extension(file)));
        files.retain(|file| !self.rules.excludes(file, false) && stored.art_of(file).is_none());
        files
    }
}

/// Whether `file`, read as `art` was, has at least half of its frames. It may be redrawn in part.
fn has_frames_of(
    file: &Path,
    art: &StoredArt,
    stored: &Arc<StoredHitboxes>,
    loader: &Loader,
) -> bool {
    let mut input = loader.stored_input(stored, art);
    input.path = file.into();
    let Ok(source) = input.read() else {
        return false;
    };
    let found: HashSet<_> = source
        .drawn()
        .map(|own| Some(fingerprint(&own.mask)))
        .collect();
    let entries = stored.entries_for(art);
    let shared = entries
        .filter(|own| found.contains(&own.fingerprint))
        .count();
    shared > 0 && 2 * shared >= source.drawn().count()
}
