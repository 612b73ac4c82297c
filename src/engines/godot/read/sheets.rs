//! How a game's scenes cut its images.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::library::Library;
use crate::engines::godot::format::document::{Block, Document};
use crate::files::{checksum, paths, text};
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::source::{Grid, decode};

/// A scene that cuts an image has one of these words.
const CUTTING_WORDS: [&str; 4] = ["hframes", "vframes", "AtlasTexture", "TileSetAtlasSource"];
/// What a `TileSetAtlasSource` leaves unsaid.
const DEFAULT_TILE: [f64; 2] = [16.0, 16.0];

/// One way in which a scene cuts an image.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Use {
    /// Columns and rows.
    Frames([u32; 2]),
    Tiles {
        cell: [u32; 2],
        margin: [u32; 2],
        spacing: [u32; 2],
    },
    /// x, y, width and height.
    Region([u32; 4]),
}

/// What a sheet's cells are to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Frames,
    Tiles,
    Unknown,
}

/// Each image's uses, by [`paths::identity`].
#[derive(Debug, Default)]
pub(crate) struct SheetUses(HashMap<PathBuf, Vec<Use>>);

impl SheetUses {
    pub(crate) fn of(library: &Library) -> Self {
        let mut uses = Self::default();
        let mut scenes = library.all_files();
        scenes.retain(|file| Library::is_named_as_godots(file));
        for scene in scenes {
            let text = text::read(&scene).unwrap_or_default();
            // An export only repeats how we cut the image that time.
            if CUTTING_WORDS.iter().any(|word| text.contains(word))
                && !checksum::is_export(&text)
                && let Ok(document) = Document::parse(&text)
            {
                uses.add(&document, &library.root);
            }
        }
        uses
    }

    fn add(&mut self, scene: &Document, root: &Path) {
        for block in &scene.blocks {
            if let Some(how) = use_in(block)
                && let Some(texture) = block.get("texture").or(block.get("atlas"))
                && let Some(path) = scene.path_of(texture)
                && let Some(image) = path.strip_prefix("res://")
            {
                let image = paths::identity(&root.join(image));
                self.0.entry(image).or_default().push(how);
            }
        }
    }

    /// The grid of an image if the scenes agree on one, and what is in its cells.
    pub(crate) fn cut_of(&self, image: &Path) -> Option<(Grid, Content)> {
        let uses = self.0.get(&paths::identity(image))?;
        let size = decode::dimensions(image).ok()?;
        let grid_of = |how: &Use| {
            let (cell, margin, spacing) = match *how {
                Use::Frames([columns, rows]) => (
                    [size.0.checked_div(columns)?, size.1.checked_div(rows)?],
                    [0; 2],
                    [0; 2],
                ),
                Use::Tiles {
                    cell,
                    margin,
                    spacing,
                } => (cell, margin, spacing),
                Use::Region([x, y, width, height]) => ([width, height], [x, y], [0; 2]),
            };
            // A margin of whole cells only picks where to start.
            let margin = [
                margin[0].checked_rem(cell[0].saturating_add(spacing[0]))?,
                margin[1].checked_rem(cell[1].saturating_add(spacing[1]))?,
            ];
            Grid::of_cells(size, cell, margin, spacing, DEFAULT_MAX_PIXELS).ok()
        };
        let grid = grid_of(&uses[0]).filter(|grid| grid.columns * grid.rows > 1)?;
        let is_lone_region = uses
            .iter()
            .all(|how| *how == uses[0] && matches!(how, Use::Region(_)));
        let is_agreed = uses.iter().all(|how| grid_of(how) == Some(grid)) && !is_lone_region;
        let content = match uses[0] {
            Use::Frames(_) => Content::Frames,
            Use::Tiles { .. } => Content::Tiles,
            Use::Region(_) => Content::Unknown,
        };
        is_agreed.then_some((grid, content))
    }
}

fn use_in(section: &Block) -> Option<Use> {
    let pair =
        |name: &str, usual: [f64; 2]| section.numbers(name).unwrap_or(usual).map(|px| px as u32);
    match section.class().as_str() {
        "TileSetAtlasSource" => Some(Use::Tiles {
            cell: pair("texture_region_size", DEFAULT_TILE),
            margin: pair("margins", [0.0; 2]),
            spacing: pair("separation", [0.0; 2]),
        }),
        "AtlasTexture" => Some(Use::Region(section.numbers("region")?.map(|px| px as u32))),
        // The frames of a region are no grid of the whole image.
        _ if section.get("region_enabled") == Some("true") => None,
        _ => {
            let counts = ["hframes", "vframes"]
                .map(|name| section.numbers(name).map_or(1, |[count]| count as u32));
            (counts != [1, 1]).then_some(Use::Frames(counts))
        }
    }
}
