//! Many files and folders at once.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use itertools::Itertools;

use super::atlas_format::named_files;
use super::folder::{Admission, Slicers};
use super::join::Parts;
use super::loader::{Input, Loader};
use super::names::NameCheck;
use super::read::{read_opened, warn_of_idle_flags};
use crate::cache::locked;
use crate::engines::games;
use crate::engines::survey::is_project_file;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::hitboxes::StoredHitboxes;
use crate::load::folder;
use crate::options::{Colors, Slicing};
use crate::parallel;
use crate::source::{Source, names, sniff};

/// The art in some files and folders, ready to be read in parallel.
///
/// Folders are searched recursively, in sorted order. Hidden files, files that are no art, this
/// crate's own output and images that an atlas there owns are passed over.
///
/// ```
/// use spritebounds::{Batch, ReadOptions};
///
/// let batch = Batch::find(&["samples"], &ReadOptions::default());
/// for name in batch.read(|source| source.frames[0].name.clone()) {
///     println!("{}", name?);
/// }
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Debug)]
pub struct Batch {
    /// Each is one file, a run of numbered files, or the files of one sprite.
    units: Vec<Result<Vec<Input>>>,
    pub(crate) loader: Loader,
    slicers: Slicers,
}

/// What the files of one unit have in common.
#[derive(PartialEq, Eq, Hash)]
enum Bond {
    Sprite(String),
    Run(PathBuf, String),
}

impl Batch {
    /// Finds the art in `paths`: files, folders, hitbox files, or single frames as `FILE#FRAME`.
    /// Whatever is wrong with one of them shows when the batch is read.
    pub fn find(paths: &[impl AsRef<Path>], loader: impl Into<Loader>) -> Self {
        Self::find_paths(paths.iter().map(AsRef::as_ref).collect(), loader.into())
    }

    fn find_paths(paths: Vec<&Path>, loader: Loader) -> Self {
        let mut inputs = Vec::new();
        let mut slicers = Slicers::default();
        for &path in &paths {
            if path.is_dir() {
                let found = search_folder(path, &loader, &mut slicers);
                inputs.extend(loader.found_inputs(found));
            } else if is_project_file(path) && path.is_file() {
                let scenes = scenes_of(path, &loader).into_iter();
                inputs.extend(scenes.map(|scene| loader.input(&scene?)));
            } else {
                let (file, frame) = paths::split_frame(path);
                match loader.inputs(&file, frame.as_deref()) {
                    Ok(named) => inputs.extend(named.into_iter().map(Ok)),
                    Err(error) => inputs.push(Err(error)),
                }
            }
        }
        let mut seen = HashSet::new();
        inputs.retain(|input| {
            let Ok(input @ Input { path, frame, .. }) = input else {
                return true;
            };
            let is_excluded = !input.is_found && loader.excludes(path, Path::new(""), false);
            !is_excluded && seen.insert((path.clone(), frame.clone(), input.hitbox_file()))
        });
        if inputs.is_empty() && !paths.is_empty() {
            inputs.push(Err(
                Error::invalid("all the art is excluded").with_fix("drop --exclude")
            ));
        }
        Self {
            slicers,
            ..Self::of_inputs(inputs, loader)
        }
    }

    /// For files that a search of folders has found, and what it could not search.
    pub(crate) fn of_found(found: Vec<Result<PathBuf>>, loader: Loader) -> Self {
        Self::of_inputs(loader.found_inputs(found), loader)
    }

    /// A unit takes the place of its first file.
    pub(crate) fn of_inputs(inputs: Vec<Result<Input>>, loader: Loader) -> Self {
        let mut units: Vec<Result<Vec<Input>>> = Vec::new();
        let mut places = HashMap::new();
        for input in inputs {
            // Two hitbox files may each have a sprite of one name.
            let bond = input
                .iter()
                .find_map(|own| Some((bond_of(own)?, own.hitbox_file())));
            let place = bond.map_or(units.len(), |bond| {
                *places.entry(bond).or_insert(units.len())
            });
            match (units.get_mut(place), input) {
                (Some(Ok(unit)), Ok(input)) => unit.push(input),
                (_, input) => units.push(input.map(|input| vec![input])),
            }
        }
        Self {
            units,
            loader,
            slicers: Slicers::default(),
        }
    }

    /// The same batch, with another input wherever `replacement` gives one.
    pub(crate) fn with_inputs_replaced(
        self,
        replacement: impl Fn(&Input, &Loader) -> Option<Input> + Sync,
    ) -> Self {
        let inputs = parallel::map(self.units.into_iter().flatten_ok(), |input| {
            input.map(|input| replacement(&input, &self.loader).unwrap_or(input))
        });
        Self {
            slicers: self.slicers,
            ..Self::of_inputs(inputs, self.loader)
        }
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.units.iter().flatten().flatten()
    }

    /// The hitbox files among its paths.
    pub(crate) fn hitbox_files(&self) -> Vec<&StoredHitboxes> {
        let files = self.inputs().filter_map(|input| input.stored.as_deref());
        files.dedup_by(|a, b| a.path == b.path).collect()
    }

    /// About how many sources there are, for a progress bar.
    pub(crate) fn size_hint(&self) -> usize {
        self.units.len()
    }

    /// The files that will be read as art. This opens each found one, to see whether it is ours.
    pub(crate) fn art_files(&self) -> Vec<PathBuf> {
        let is_ours = |input: &Input| {
            input.is_found && sniff::open(&input.path).is_ok_and(|opened| opened.is_our_picture())
        };
        let files = parallel::map(self.inputs(), |input| {
            (!is_ours(input)).then(|| input.path.clone())
        });
        files.into_iter().flatten().collect()
    }

    /// The art, and every file that it names, whether or not it can be read. No output may replace
    /// these.
    pub(crate) fn protected_files(&self) -> Vec<PathBuf> {
        let mut art = self.art_files();
        let project = self
            .loader
            .project
            .iter()
            .filter(|_| !self.loader.has_flags());
        let mut files = Vec::from_iter(project.map(|rules| rules.hitbox_file.clone()));
        files.retain(|file| file.is_file());
        for stored in self.hitbox_files() {
            files.push(stored.path.to_path_buf());
            art.extend(stored.art.iter().map(|art| art.path.clone()));
        }
        let named = parallel::map(&art, |file| {
            let is_image = sniff::is_named_as_picture(file)
                || sniff::open(file).is_ok_and(|opened| opened.is_picture());
            if is_image {
                Vec::new()
            } else {
                named_files(file)
            }
        });
        [files, art, named.concat()].concat()
    }

    /// Loads every source and hands it to `work`, in parallel. The results are in input order.
    ///
    /// Only a few decoded images are in memory at once; `work` decides what is kept of each source.
    /// If no source has a slice, a layer or anything else that the options name, only errors are returned.
    pub fn read<T: Send>(&self, work: impl Fn(Source) -> T + Sync) -> Vec<Result<T>> {
        if let Err(error) = self.loader.project_hitboxes() {
            return vec![Err(error)];
        }
        let names = Mutex::new(NameCheck::default());
        let of_units = parallel::map(0..self.units.len(), |unit| {
            let sources = self.load(unit, &names).into_iter();
            sources.map_ok(&work).collect_vec()
        });
        let mut results = of_units.into_iter().flatten().collect_vec();
        if let Err(error) = names.into_inner().unwrap_or_default().result()
            && results.iter().any(Result::is_ok)
        {
            results.retain(Result::is_err);
            results.push(Err(error));
        }
        results
    }

    fn load(&self, unit: usize, names: &Mutex<NameCheck>) -> Vec<Result<Source>> {
        let first = self.units[unit].iter().flatten().next();
        let stored = first.and_then(|input| input.stored.as_deref());
        let mut results = Vec::new();
        for parts in self.read_unit(unit) {
            let (source, errors) = parts.join();
            results.extend(source.map(|mut source| {
                self.loader.give_hitboxes(&mut source, stored)?;
                let seen = NameCheck::of(&source);
                locked(names).join(seen);
                source.keep_wanted();
                Ok(source)
            }));
            results.extend(errors.into_iter().map(Err));
        }
        if let (Some(stored), Some(Ok(source))) = (stored, results.first_mut())
            && first.is_some_and(|input| input.path == stored.art[0].path)
        {
            source.warnings.extend(stored.file.warnings(&stored.path));
        }
        results
    }

    /// Each sprite's files as they are read, with no hitboxes assigned.
    pub(crate) fn read_parts(&self) -> Vec<Parts> {
        parallel::map(0..self.units.len(), |unit| self.read_unit(unit))
            .into_iter()
            .concat()
    }

    fn read_unit(&self, unit: usize) -> Vec<Parts> {
        let mut parts = Parts::default();
        match &self.units[unit] {
            Ok(inputs) => {
                parts.sprite.clone_from(&inputs[0].options.sprite);
                for result in parallel::map(inputs, |input| self.read_input(input)) {
                    match result {
                        Ok(Some(mut source)) => {
                            parts.errors.extend(source.take_faults());
                            parts.sources.push(source);
                        }
                        Ok(None) => {}
                        Err(error) => parts.errors.push(error),
                    }
                }
            }
            Err(error) => parts.errors.push(error.clone()),
        }
        parts.into_sprites()
    }

    /// `None` for one of this crate's own pictures.
    fn read_input(&self, input: &Input) -> Result<Option<Source>> {
        let opened = sniff::open(&input.path).map_err(|error| input.blame(error))?;
        if input.is_found && opened.is_our_picture() {
            return Ok(None);
        }
        let mut source =
            read_opened(&input.path, opened, &input.options).map_err(|error| input.blame(error))?;
        self.slicers.warn(&mut source);
        if let Some(frame) = &input.frame {
            let picked = source
                .frame(Some(frame))
                .map_err(|error| input.blame(error))?;
            source.want_only(&[picked.index]);
        } else if let Some(stored) = input.stored.as_ref().filter(|_| !input.wants_unlisted) {
            want_listed_frames(&mut source, stored)?;
        }
        if input.stored.is_none() {
            warn_of_idle_flags(&mut source, &self.loader.flags);
        }
        Ok(Some(source))
    }
}

fn bond_of(input: &Input) -> Option<Bond> {
    let Input { path, options, .. } = input;
    if let Some(sprite) = &options.sprite {
        return Some(Bond::Sprite(sprite.clone()));
    }
    let may_be_a_step = options.numbered_animations
        && matches!(options.slicing, Slicing::Whole | Slicing::IfSheet)
        && input.frame.is_none();
    let run = may_be_a_step.then(|| names::run_of(path.file_name()?.to_str()?))??;
    Some(Bond::Run(paths::folder_of(path).into(), run))
}

/// A hitbox file stands for the frames that it lists. Fails if the art has lost one of them.
fn want_listed_frames(source: &mut Source, stored: &StoredHitboxes) -> Result<()> {
    let names: HashSet<&String> = source.frames.iter().map(|frame| &frame.name).collect();
    let art = stored.art_of(&source.file).into_iter();
    let mut listed = art.flat_map(|art| stored.entries_for(art));
    if let Some(gone) = listed.find(|entry| !names.contains(&entry.name)) {
        let file = source.file.display();
        let cause = format!("its hitbox was made for other art, as {file} has no such frame");
        return Err(stored.error(&gone.name, cause));
    }
    for (entry, frame) in stored.entries_of(source).iter().zip(&mut source.frames) {
        frame.is_wanted = entry.is_some();
    }
    Ok(())
}

/// Adds what cuts the folder's images, but was not taken, to `slicers`.
pub(crate) fn search_folder(
    path: &Path,
    loader: &Loader,
    slicers: &mut Slicers,
) -> Vec<Result<PathBuf>> {
    // Whoever names a folder that the project leaves out wants it all the same.
    let project = loader
        .project
        .as_ref()
        .filter(|rules| !rules.excludes(path, true));
    let has_excluded = Cell::new(false);
    let admit = |found: &Path, is_folder: bool| {
        let is_excluded = loader.excludes(found, path, is_folder)
            || project.is_some_and(|rules| rules.excludes(found, is_folder));
        has_excluded.set(has_excluded.get() || is_excluded);
        Admission::unless(is_excluded)
    };
    let (found, passed_over) = folder::search(path, loader, &admit);
    slicers.0.extend(passed_over.0);
    let error = match (found.is_empty(), has_excluded.get()) {
        (false, _) => return found,
        (true, true) => {
            Error::invalid("all the art in this folder is excluded").with_fix("exclude less")
        }
        (true, false) => Error::invalid("this folder holds no image, animation or atlas")
            .with_fix("check the path"),
    };
    vec![Err(error.in_file(path))]
}

/// Each scene or tile set that has collision shapes of its own on some art.
fn scenes_of(project_file: &Path, loader: &Loader) -> Vec<Result<PathBuf>> {
    let options = loader.flag_options().with_colors(Colors::Drop);
    let mut scenes = games::scenes_with_shapes(project_file, &options, true);
    if scenes.is_empty() {
        let error = Error::invalid("no collision shape in this game has a sprite");
        scenes.push(Err(error
            .with_fix("run check on it to see why, or name a folder of its art")
            .in_file(project_file)));
    }
    scenes
}
