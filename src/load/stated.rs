//! What a game's own files say about how an image is cut. That is believed before any guess.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::atlas_format::{Format, Standing};
use crate::cache::{Cache, locked};
use crate::engines::defold;
use crate::engines::godot::read::{Content, Library, PROJECT_FILE, SheetUses};
use crate::engines::unity::meta;
use crate::error::contain_panic;
use crate::files::{json, paths, text};
use crate::geometry::Point;
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::source::{Grid, decode};

/// What an atlas has in place of its image's extension, or after it.
const ATLAS_EXTENSIONS: [&str; 9] = [
    "json",
    "xml",
    "plist",
    "atlas",
    "atlas.txt",
    "tsx",
    "tsj",
    "tres",
    "meta",
];

/// The folder of a game has one of these.
const GAME_FILES: [&str; 3] = [defold::PROJECT_FILE, PROJECT_FILE, "spritebounds.toml"];

const BUILD_FOLDERS: [&str; 4] = ["node_modules", "target", "build", "Library"];

/// The games that images lie in. Each is read once, when it is first needed.
#[derive(Debug, Default)]
pub(crate) struct Games {
    /// The Godot game of each folder that has been asked about.
    by_folder: Cache<PathBuf, Option<Arc<SheetUses>>>,
    /// By each game's own folder. A game is read by one thread, while the others wait.
    by_game: Cache<PathBuf, Arc<OnceLock<Arc<SheetUses>>>>,
    tile_sources: Mutex<TileSources>,
    /// Whether each folder has any of Unity's `.meta` files.
    has_meta_files: Cache<PathBuf, bool>,
}

/// A cell, a margin and a spacing.
type Cells = [[u32; 2]; 3];

/// The grids that LDtk projects and Defold tile sources give images.
#[derive(Debug, Default)]
struct TileSources {
    /// The files and folders that have been looked at. These and the images go by [`paths::identity`].
    seen: HashSet<PathBuf>,
    /// The folders that have been asked about, as they were spelt.
    asked: HashSet<PathBuf>,
    uses: HashMap<PathBuf, Vec<(Cells, Content)>>,
}

impl TileSources {
    fn note(&mut self, file: &Path) {
        let extension = paths::extension(file);
        if !matches!(extension.as_str(), "ldtk" | "tilesource")
            || !self.seen.insert(paths::identity(file))
        {
            return;
        }
        let text = text::read(file).unwrap_or_default();
        let (grids, content) = match extension.as_str() {
            "ldtk" => (ldtk_grids(&text, file), Content::Tiles),
            _ => (
                Vec::from_iter(defold::tile_grid(&text, file)),
                Content::Unknown,
            ),
        };
        for (image, grid) in grids {
            let uses = self.uses.entry(paths::identity(&image)).or_default();
            uses.push((grid, content));
        }
    }

    /// Notes the files in the game that `folder` lies in, or else those in it and just above it.
    fn look_around(&mut self, folder: &Path) {
        const LEVELS: usize = 3;
        if !self.asked.insert(folder.into()) {
            return;
        }
        let is_game = |above: &PathBuf| GAME_FILES.iter().any(|name| above.join(name).is_file());
        let game = paths::folders_from(folder).find(is_game);
        let tops = match &game {
            Some(game) => vec![game.clone()],
            None => paths::folders_from(folder).take(LEVELS).collect(),
        };
        let is_built = |below: &Path| BUILD_FOLDERS.iter().any(|name| below.ends_with(name));
        let is_open = |below: &Path| game.is_some() && !is_built(below);
        for top in tops {
            if self.seen.insert(paths::identity(&top)) {
                paths::files_in(&top, &is_open)
                    .iter()
                    .for_each(|file| self.note(file));
            }
        }
    }

    /// The grid of an image, if its uses agree on one.
    fn cut_of(&self, image: &Path) -> Option<(Grid, Content)> {
        let uses = (!self.uses.is_empty()).then(|| self.uses.get(&paths::identity(image)))??;
        let ([cell, margin, spacing], content) = uses[0];
        let is_sound = uses.iter().all(|other| other.0 == uses[0].0) && !cell.contains(&0);
        let size = decode::dimensions(image).ok().filter(|_| is_sound)?;
        let grid = Grid::of_cells(size, cell, margin, spacing, DEFAULT_MAX_PIXELS).ok()?;
        (grid.count() > 1).then_some((grid, content))
    }
}

/// The image of each tileset of the project at `path`, with its cell, its margin and its spacing.
fn ldtk_grids(text: &str, path: &Path) -> Vec<(PathBuf, Cells)> {
    #[derive(Default, serde::Deserialize)]
    struct Project {
        defs: serde_json::Value,
    }
    let project: Project = json::parse(text).unwrap_or_default();
    let grid = |tileset: &serde_json::Value| {
        let image = paths::beside(path, tileset["relPath"].as_str()?);
        let both = |key: &str| [tileset[key].as_u64().unwrap_or(0) as u32; 2];
        Some((image, ["tileGridSize", "padding", "spacing"].map(both)))
    };
    let tilesets = project.defs["tilesets"].as_array().into_iter();
    tilesets.flatten().filter_map(grid).collect()
}

impl Games {
    /// The grid that the game gives `image`, and what is in its cells.
    pub(crate) fn cut_of(&self, image: &Path) -> Option<(Grid, Content)> {
        let in_godot = self.around(image).and_then(|uses| uses.cut_of(image));
        in_godot.or_else(|| {
            let mut sources = locked(&self.tile_sources);
            sources.look_around(paths::folder_of(image));
            sources.cut_of(image)
        })
    }

    /// The pivot that a Unity game gives `image`, if it takes that as one sprite.
    pub(crate) fn single_pivot(&self, image: &Path) -> Option<Point> {
        let folder = paths::or_current(paths::folder_of(image));
        let has_some = self.has_meta_files.get(folder.into(), || {
            let mut entries = folder.read_dir().into_iter().flatten().flatten();
            entries.any(|entry| entry.file_name().as_encoded_bytes().ends_with(b".meta"))
        });
        has_some.then(|| meta::single_pivot(image))?
    }

    /// For any file that a search comes across.
    pub(crate) fn note(&self, file: &Path) {
        locked(&self.tile_sources).note(file);
    }

    fn around(&self, image: &Path) -> Option<Arc<SheetUses>> {
        self.by_folder.get(paths::folder_of(image).into(), || {
            let library = Some(Library::around(image)).filter(|own| own.has_project_file)?;
            let game = self.by_game.get(library.root.clone(), Arc::default);
            Some(game.get_or_init(|| SheetUses::of(&library).into()).clone())
        })
    }
}

/// The atlas of the same name that cuts `image` into frames.
pub(super) fn atlas_beside(image: &Path) -> Option<PathBuf> {
    let cuts_it = |path: &PathBuf| {
        let format = Format::of(path)
            .ok()
            .filter(|format| format.standing() != Standing::Never)?;
        let atlas = contain_panic(|| format.parse(path)).ok()??;
        let is_it = |page: &PathBuf| paths::identity(page) == paths::identity(image);
        Some(!atlas.exported && atlas.images_cut_up().iter().any(is_it))
    };
    let names = ATLAS_EXTENSIONS.into_iter().flat_map(|extension| {
        [
            image.with_extension(extension),
            paths::with_added_extension(image, extension),
        ]
    });
    names
        .filter(|path| path.is_file())
        .find(|path| cuts_it(path) == Some(true))
}
