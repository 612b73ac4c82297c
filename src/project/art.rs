//! Finds a project's art, and the faults in its rules that show only then.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Project;
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::paths;
use crate::input::Batch;
use crate::source::folder::{self, Admission};
use crate::source::rules::{Pattern, ProjectRules};
use crate::source::{FileRules, ReadOptions, Rules, Settings};

/// A project's art.
pub(super) struct Found {
    /// In the order of their paths, among the errors of folders that could not be searched.
    pub(super) files: Vec<Result<PathBuf>>,
    pub(super) warnings: Vec<Warning>,
}

impl Project {
    /// The files of its art, and what looks wrong in its rules.
    ///
    /// Fails for a glob that matches no art, for rules that clash, and for a folder that cannot be
    /// searched.
    pub fn art(&self) -> Result<(Vec<PathBuf>, Vec<Warning>)> {
        let Found { files, warnings } = self.find_art()?;
        if let Some(Err(error)) = files.iter().find(|file| file.is_err()) {
            return Err(error.clone());
        }
        // The batch knows which are pictures that this crate drew.
        Ok((
            Batch::of_found(files, &ReadOptions::default()).files(),
            warnings,
        ))
    }

    pub(super) fn find_art(&self) -> Result<Found> {
        let book = &self.book;
        let hitbox_file = book.root.path_to(&self.hitbox_file);
        let used_exclusions = RefCell::new(HashSet::new());

        let admit = |path: &Path, is_folder: bool| {
            let path = book.root.path_to(path);
            let exclusions = book.excluded.covering(&path, is_folder);
            let is_excluded = !exclusions.is_empty();
            used_exclusions.borrow_mut().extend(exclusions);
            if is_folder {
                return Admission::unless(is_excluded);
            }
            let rules = book.paths.matching(&path);
            if path == hitbox_file || rules.is_empty() {
                return Admission::Ignore;
            }
            // A glob names a kind of file by ending with its extension.
            let ending = format!(".{}", paths::extension(&path));
            let names_it = |&rule: &usize| {
                book.rules[rule]
                    .0
                    .glob
                    .text()
                    .to_lowercase()
                    .ends_with(&ending)
            };
            if !is_excluded && rules.iter().any(names_it) {
                return Admission::Named;
            }
            Admission::unless(is_excluded)
        };
        let rules = Arc::new(ProjectRules::new(book.clone(), Settings::default(), None));
        let options = ReadOptions {
            rules: Some(Rules::Project(rules.clone())),
            ..ReadOptions::default()
        };
        let mut files = Vec::new();
        for base in self.bases() {
            let base = self.root().join(base);
            if base.as_os_str().is_empty() || base.exists() {
                let (found, _) = folder::search(paths::or_current(&base), &options, &admit);
                files.extend(found.into_iter().map(|file| file.map(without_leading_dot)));
            }
        }

        let mut sprites = HashMap::new();
        let mut used_rules = HashSet::new();
        for file in files.iter().flatten() {
            used_rules.extend(book.reaching(file));
            if let Some(own) = rules.of(file)? {
                self.check_sprite(file, own, &mut sprites)?;
            }
        }

        if let Some(index) = (0..book.rules.len()).find(|index| !used_rules.contains(index))
            && files.iter().all(Result::is_ok)
        {
            return Err(self.matches_nothing(&book.rules[index].0));
        }
        self.check_export_paths(&files)?;
        let warnings = self.idle_exclusions(&used_exclusions.into_inner());
        Ok(Found { files, warnings })
    }

    /// The folders and files that hold all that the rules can match. None lies in another.
    fn bases(&self) -> Vec<PathBuf> {
        let mut bases: Vec<PathBuf> = self
            .book
            .rules
            .iter()
            .map(|(pattern, _)| pattern.glob.base())
            .collect();
        bases.sort();
        let mut outermost: Vec<PathBuf> = Vec::new();
        for base in bases {
            // A search passes over hidden folders, and never goes up.
            let is_reached_from = |outer: &PathBuf| {
                let rest = base.strip_prefix(outer);
                rest.is_ok_and(|rest| {
                    !rest
                        .iter()
                        .any(|part| part.as_encoded_bytes().starts_with(b"."))
                })
            };
            if !outermost.iter().any(is_reached_from) {
                outermost.push(base);
            }
        }
        outermost
    }

    /// A sprite is fitted as a whole, so its files must agree on how. `sprites` has the first file
    /// of each so far.
    fn check_sprite<'a>(
        &self,
        file: &'a Path,
        rules: Arc<FileRules>,
        sprites: &mut HashMap<String, (&'a Path, Arc<FileRules>)>,
    ) -> Result<()> {
        let Some(name) = rules.choices.read.sprite.clone() else {
            return Ok(());
        };
        let (first_file, first) = match sprites.entry(name.clone()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert((file, rules.clone())).clone(),
        };
        let Some((key, line)) = first.settings.fitting_difference(&rules.settings) else {
            return Ok(());
        };
        let cause = format!(
            "\"{key}\" differs between {} and {}, which are both of the sprite \"{name}\"",
            first_file.display(),
            file.display()
        );
        let error = Error::invalid(cause).with_fix("set it for all of the sprite's files");
        Err(self.error_at(line.unwrap_or(1), error))
    }

    fn check_export_paths(&self, files: &[Result<PathBuf>]) -> Result<()> {
        for export in self
            .exports
            .iter()
            .filter(|export| !export.patterns.is_empty())
        {
            let matching = |file: &PathBuf| export.globs.matching(&self.book.root.path_to(file));
            let used: HashSet<usize> = files.iter().flatten().flat_map(matching).collect();
            if let Some(index) = (0..export.patterns.len()).find(|index| !used.contains(index)) {
                return Err(self.matches_nothing(&export.patterns[index]));
            }
        }
        Ok(())
    }

    fn matches_nothing(&self, Pattern { glob, line }: &Pattern) -> Error {
        let base = self.root().join(glob.base());
        let fix = if self.book.excludes(&base, base.is_dir()) {
            "it is excluded, so remove it here or from \"exclude\""
        } else if base.is_file() {
            "that file is no art, or is an atlas's image; name the atlas, or remove it"
        } else {
            "correct it or remove it; paths start at this file's folder, and only ** crosses folders"
        };
        let error = Error::invalid(format!("\"{}\" matches no art", glob.text()));
        self.error_at(*line, error.with_fix(fix))
    }

    /// These are no errors, since what is excluded is often not in version control either.
    fn idle_exclusions(&self, used: &HashSet<usize>) -> Vec<Warning> {
        let is_idle = |(index, pattern): &(usize, &Pattern)| {
            let base = pattern.glob.base();
            let is_whole_base = Path::new(pattern.glob.text().trim_end_matches("/**")) == base;
            // One that is there may lie where no rule leads the search.
            !(used.contains(index) || is_whole_base && self.root().join(base).exists())
        };
        let warning = |(_, pattern): (usize, &Pattern)| {
            let cause = format!(
                "line {}: \"{}\" excludes nothing",
                pattern.line,
                pattern.glob.text()
            );
            Warning::new(WarningKind::Input, self.file(), cause)
                .with_fix("correct it or remove it; only ** crosses folders")
        };
        self.book
            .exclusions
            .iter()
            .enumerate()
            .filter(is_idle)
            .map(warning)
            .collect()
    }
}

/// A search of the current folder gives paths that start with `./`.
pub(super) fn without_leading_dot(path: PathBuf) -> PathBuf {
    path.strip_prefix(".").map_or(path.clone(), PathBuf::from)
}
