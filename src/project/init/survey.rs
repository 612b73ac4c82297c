//! What lies in a game's folder.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::godot::GodotProject;
use super::rule::glob_of;
use crate::engines::gamemaker::GameMakerGame;
use crate::engines::games::read_scene;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::hitboxes::{HitboxFile, StoredHitboxes};
use crate::load::folder::{self, Admission, Slicer};
use crate::load::{Batch, Games, Loader};
use crate::options::ReadOptions;
use crate::sorting::Sorting;
use crate::source::names::run_of;

/// The folders of package managers and of builds.
pub(super) const NOT_THE_GAMES: [&str; 4] = ["node_modules", "addons", "target", "dist"];

/// Its paths start at the folder, and have forward slashes.
pub(super) struct Survey {
    pub(super) folder: PathBuf,
    pub(super) art: Vec<String>,
    /// How many files of `art` each run of numbered names has.
    pub(super) runs: HashMap<String, usize>,
    /// Those of `art` that hold an engine's slices, and count only because they are named.
    pub(super) engine_slices: Vec<String>,
    /// Globs for the folders that were not searched, each with the reason.
    pub(super) skipped: BTreeMap<String, String>,
    /// The paths of bitmap fonts, without their extensions.
    pub(super) fonts: HashSet<PathBuf>,
    pub(super) godot: Option<GodotProject>,
    /// A glob for the prefabs of a Unity game, if some have colliders on sprites.
    pub(super) prefabs: Option<String>,
    pub(super) games: Arc<Games>,
    /// A hitbox file that `export` wrote, which the project is to take over.
    pub(super) earlier: Option<StoredHitboxes>,
}

impl Survey {
    pub(super) fn earlier_path(&self) -> Option<String> {
        let path = &self.earlier.as_ref()?.path;
        Some(paths::with_slashes(path.strip_prefix(&self.folder).ok()?))
    }

    /// The files or the globs of the game's own shapes.
    pub(super) fn watched(&self) -> impl Iterator<Item = String> {
        let godot = self.godot.iter().filter(|godot| godot.output.is_none());
        godot
            .map(|own| glob_of(&own.file))
            .chain(self.prefabs.clone())
    }

    pub(super) fn of(folder: &Path) -> Result<Self> {
        let folder = paths::or_current(folder);
        if !folder.is_dir() {
            return Err(Error::invalid("there is no such folder")
                .with_fix("check the path")
                .in_file(folder));
        }
        let within = |path: &Path| paths::with_slashes(path.strip_prefix(folder).unwrap_or(path));
        let all_files = RefCell::new(Vec::new());
        let skipped = RefCell::new(BTreeMap::new());
        let skip = |path: &Path, reason: &str| {
            let glob = glob_of(&within(path));
            skipped.borrow_mut().insert(glob, reason.to_string());
        };
        let admit = |path: &Path, is_folder: bool| {
            if !is_folder {
                all_files.borrow_mut().push(path.to_path_buf());
            } else if let Some(reason) = why_not_searched(path) {
                skip(path, reason);
                return Admission::Exclude;
            }
            Admission::Take
        };
        let loader = Loader::default();
        let (mut found, slicers) = folder::search(folder, &loader, &admit);
        let mut all_files = all_files.take();
        all_files.order_by_key(|file| (file.iter().count(), file.clone()));
        let earlier = find_hitbox_file(&all_files);
        // A scene or a map may use an image in passing, while these files exist to cut it up. Art
        // that was exported before must keep the frames that the game knows.
        let is_taken = |(image, slicer): &(PathBuf, Slicer)| {
            let is_resource = matches!(paths::extension(&slicer.file).as_str(), "meta" | "tres");
            let is_new = earlier.iter().all(|own| own.art_of(image).is_none());
            slicer.is_readable && is_resource && is_new
        };
        let taken = slicers.0.into_iter().filter(is_taken);
        let named: BTreeSet<PathBuf> = taken.map(|(_, slicer)| slicer.file).collect();
        if !named.is_empty() {
            let admit = |path: &Path, is_folder: bool| match named.contains(path) {
                true => Admission::Named,
                false => admit(path, is_folder),
            };
            found = folder::search(folder, &loader, &admit).0;
        }
        for error in found.iter().filter_map(|file| file.as_ref().err()) {
            skip(error.file().unwrap_or(folder), "cannot be searched");
        }
        found.retain(Result::is_ok);
        let games = loader.games.clone();
        // The batch knows which are pictures that this crate drew.
        let art = Batch::of_found(found, loader).art_files();

        let has_shapes =
            |file: &&PathBuf| matches!(read_scene(file, &ReadOptions::default()), Ok(Some(_)));
        let ending_in = |wanted: &'static str| {
            all_files
                .iter()
                .filter(move |file| paths::extension(file) == wanted)
        };
        let has_colliders = ending_in("prefab").find(has_shapes);
        let fonts = ending_in("fnt");
        Ok(Self {
            folder: folder.into(),
            runs: art.iter().filter_map(|file| run_of(&within(file))).counts(),
            art: art.iter().map(|file| within(file)).collect(),
            skipped: skipped.into_inner(),
            fonts: fonts
                .map(|file| Path::new(&within(file)).with_extension(""))
                .collect(),
            godot: GodotProject::find(folder, &all_files),
            games,
            prefabs: has_colliders.map(|prefab| match within(prefab).split_once("Assets/") {
                Some((game, _)) => glob_of(game) + "Assets/**/*.prefab",
                None => "**/*.prefab".into(),
            }),
            earlier,
            engine_slices: named.iter().map(|file| within(file)).collect(),
        })
    }
}

/// One glob for all that starts with `prefix` if that is just `files`, so that new art joins them.
pub(super) fn globs_for<'a>(
    prefix: &str,
    files: impl Iterator<Item = &'a String>,
    survey: &Survey,
) -> Vec<String> {
    let files: BTreeSet<&String> = files.collect();
    let is_deeper = |path: &str| path[prefix.len()..].contains('/');
    let is_deep = files.iter().any(|path| is_deeper(path));
    let alike = survey
        .art
        .iter()
        .filter(|path| path.starts_with(prefix) && (is_deep || !is_deeper(path)));
    let is_folder = prefix.is_empty() || prefix.ends_with('/');
    if alike.collect::<BTreeSet<_>>() != files || (is_deep && !is_folder) {
        return files.into_iter().map(|path| glob_of(path)).collect();
    }
    vec![glob_of(prefix) + if is_deep { "**" } else { "*" }]
}

/// The first of `files` that is one. The rules in a project's file are guessed afresh.
fn find_hitbox_file(files: &[PathBuf]) -> Option<StoredHitboxes> {
    let mut named_so = files.iter().filter(|file| paths::extension(file) == "json");
    let found = named_so.find_map(|file| StoredHitboxes::open(file).ok()?)?;
    Some(if found.file.is_of_project() {
        StoredHitboxes::new(&found.path, HitboxFile::default())
    } else {
        found
    })
}

fn why_not_searched(folder: &Path) -> Option<&'static str> {
    let name = folder.file_name()?.to_str()?;
    // A game may have art of targets, but only a build's folder has this tag.
    let is_foreign =
        NOT_THE_GAMES.contains(&name) && (name != "target" || folder.join("CACHEDIR.TAG").exists());
    let game = paths::folder_of(folder);
    let is_engines = match name {
        "Library" | "Temp" | "Packages" => game.join("Assets").is_dir(),
        "TextMesh Pro" => true,
        "options" | "fonts" | "tilesets" => GameMakerGame::project_file(game).is_some(),
        _ => false,
    };
    (is_foreign || is_engines).then_some("not the game's own art")
}
