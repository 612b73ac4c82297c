//! Finds a project's art, and the faults in its rules that show only then.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Project;
use super::file::ExportRule;
use crate::engines::games;
use crate::engines::survey::is_project_file;
use crate::error::{Error, Result, Warning};
use crate::files::{checksum, paths, text};
use crate::load::folder::{self, Admission};
use crate::load::{Batch, Loader};
use crate::options::{Options, Pattern, ReadOptions};

impl Project {
    /// The files of its art, and what looks wrong in its rules.
    ///
    /// Fails for a glob that matches no art, for rules that clash, and for a folder that cannot be
    /// searched.
    pub fn art(&self) -> Result<(Vec<PathBuf>, Vec<Warning>)> {
        let (files, warnings) = self.find_art(&self.loader(Options::default()))?;
        if let Some(Err(error)) = files.iter().find(|file| file.is_err()) {
            return Err(error.clone());
        }
        // The batch knows which are pictures that this crate drew.
        let art = Batch::of_found(files, Loader::default()).art_files();
        Ok((art, warnings))
    }

    /// The files in the order of their paths, among the errors of folders that could not be searched.
    pub(super) fn find_art(&self, loader: &Loader) -> Result<(Vec<Result<PathBuf>>, Vec<Warning>)> {
        let rules = &*self.rules;
        let hitbox_file = rules.root.path_to(&rules.hitbox_file);
        let used_exclusions = RefCell::new(HashSet::new());
        let games = RefCell::new(Vec::new());
        let admit = |path: &Path, is_folder: bool| {
            let within = rules.root.path_to(path);
            let exclusions = rules.exclusions.iter().map(|pattern| &pattern.glob);
            let covering = exclusions.filter(|glob| glob.covers(&within, is_folder));
            let covering: Vec<&String> = covering.map(|glob| &glob.text).collect();
            used_exclusions.borrow_mut().extend(covering.clone());
            if is_folder {
                return Admission::unless(!covering.is_empty());
            }
            let is_output = |export: &ExportRule| paths::tidy(&export.output) == paths::tidy(path);
            let is_named = covering.is_empty() && rules.names(path);
            if within == hitbox_file || !rules.reaches(path) || self.exports.iter().any(is_output) {
                Admission::Ignore
            } else if is_project_file(path) {
                let game = without_leading_dot(path.into());
                games.borrow_mut().extend(is_named.then_some(game));
                Admission::Ignore
            } else if is_named {
                Admission::Named
            } else {
                Admission::unless(!covering.is_empty())
            }
        };

        let mut files = Vec::new();
        for base in self.bases() {
            let base = self.root().join(base);
            if base.as_os_str().is_empty() || base.exists() {
                let (found, _) = folder::search(paths::or_current(&base), loader, &admit);
                files.extend(found.into_iter().map(|file| file.map(without_leading_dot)));
            }
        }
        let games: Vec<PathBuf> = games.take();
        let known: HashSet<PathBuf> = files.iter().flatten().cloned().collect();
        let is_new = |scene: &Path| {
            !known.contains(scene)
                && admit(scene, false) != Admission::Exclude
                && !rules.excludes(scene, false)
        };
        let scenes = games.iter().flat_map(|game| scenes_with_shapes(game));
        files.extend(scenes.filter(|scene| match scene {
            Ok(scene) => is_new(scene),
            Err(error) => error.file().is_none_or(is_new),
        }));
        self.check_sprites(files.iter().flatten().collect())?;
        if files.iter().all(Result::is_ok) {
            let found = files.iter().flatten().chain(&games);
            let within = found.map(|file| rules.root.path_to(file)).collect_vec();
            let is_idle =
                |pattern: &&Pattern| !within.iter().any(|file| pattern.glob.matches(file));
            if let Some(idle) = self.patterns().find(is_idle) {
                return Err(self.matches_nothing(idle));
            }
        }
        Ok((files, self.idle_exclusions(&used_exclusions.into_inner())))
    }

    /// Fails if the rules for a file clash. A sprite is fitted as a whole, so its files must agree too.
    fn check_sprites(&self, files: Vec<&PathBuf>) -> Result<()> {
        use crate::options::Group::{Choice, Fitting, MaxError, Poses, Roles};
        let mut first_files: HashMap<String, (&Path, Options)> = HashMap::new();
        let mut checked = HashSet::new();
        for file in files {
            let reaching = self.rules.reaching(file);
            if !checked.insert(reaching.clone()) {
                continue;
            }
            let options = self.rules.options(&reaching, file)?;
            let Some(name) = options.resolve().sprite else {
                continue;
            };
            let fitting = options.only(&[Choice, Fitting, MaxError, Poses, Roles]);
            let (first_file, first) = first_files
                .entry(name.clone())
                .or_insert((file, fitting.clone()));
            if let Some((key, line)) = first.difference(&fitting) {
                let [first_file, file] = [first_file, file.as_path()].map(Path::display);
                let cause = format!(
                    "\"{key}\" differs between {first_file} and {file}, which are both of the sprite \"{name}\""
                );
                let error = Error::invalid(cause).with_fix("set it for all of the sprite's files");
                return Err(error.at_line(line.unwrap_or(1)).in_file(&self.rules.file));
            }
        }
        Ok(())
    }

    /// The folders and files that hold all that the rules can match. None lies in another.
    fn bases(&self) -> Vec<PathBuf> {
        let art = self.rules.art.iter();
        let mut outermost: Vec<PathBuf> = Vec::new();
        for base in art.map(|(pattern, _)| pattern.glob.base()).sorted() {
            // A search passes over hidden folders, and never goes up.
            let is_open =
                |rest: &Path| !rest.ancestors().any(paths::is_hidden) && !rest.starts_with("..");
            let is_reached_from = |outer: &PathBuf| base.strip_prefix(outer).is_ok_and(is_open);
            if !outermost.iter().any(is_reached_from) {
                outermost.push(base);
            }
        }
        outermost
    }

    /// Every glob that names art.
    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let of_art = self.rules.art.iter().map(|(pattern, _)| pattern);
        of_art.chain(self.exports.iter().flat_map(|export| &export.patterns))
    }

    fn matches_nothing(&self, Pattern { glob, line }: &Pattern) -> Error {
        let base = self.root().join(glob.base());
        let fix = if self.rules.excludes(&base, base.is_dir()) {
            "it is excluded, so remove it here or from \"exclude\""
        } else if base.is_file() {
            "that file is no art, or is an atlas's image; name the atlas, or remove it"
        } else {
            "correct it or remove it; paths start at this file's folder, and only ** crosses folders"
        };
        let error = Error::invalid(format!("\"{}\" matches no art", glob.text));
        error.with_fix(fix).at_line(line).in_file(&self.rules.file)
    }

    /// These are no errors, since what is excluded is often not in version control either.
    fn idle_exclusions(&self, used: &HashSet<&String>) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for Pattern { glob, line } in &self.rules.exclusions {
            // One that is there may lie where no rule leads the search.
            let is_whole_base = Path::new(glob.text.trim_end_matches("/**")) == glob.base();
            if !(used.contains(&glob.text)
                || is_whole_base && self.root().join(glob.base()).exists())
            {
                let cause = format!("line {line}: \"{}\" excludes nothing", glob.text);
                let warning = Warning::input(&self.rules.file, cause);
                warnings.push(warning.with_fix("correct it or remove it; only ** crosses folders"));
            }
        }
        warnings
    }
}

/// A search of the current folder gives paths that start with `./`.
pub(super) fn without_leading_dot(path: PathBuf) -> PathBuf {
    path.strip_prefix(".").map_or(path.clone(), PathBuf::from)
}

/// The scenes and tile sets of a game that have collision shapes of their own on some art, but
/// for those that were exported.
pub(super) fn scenes_with_shapes(project_file: &Path) -> Vec<Result<PathBuf>> {
    let mut scenes = games::scenes_with_shapes(project_file, &ReadOptions::default(), false);
    let is_export =
        |scene: &PathBuf| text::read(scene).is_ok_and(|text| checksum::is_export(&text));
    scenes.retain(|scene| !scene.as_ref().is_ok_and(is_export));
    scenes
}
