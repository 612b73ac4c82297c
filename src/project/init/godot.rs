//! A Godot project around the art, whose scenes say how its sheets are cut.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::engines::Target;
use crate::engines::godot::read::parser::{Section, sections};
use crate::files::{paths, text};
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::source::Grid;

const PROJECT_FILE: &str = "project.godot";
/// Godot 4's projects have this `config_version`, and Godot 3's a lower one.
const GODOT_4_CONFIG: f64 = 5.0;
/// What a `TileSetAtlasSource` leaves unsaid.
const DEFAULT_TILE: [f64; 2] = [16.0, 16.0];

/// One way in which a scene cuts an image.
#[derive(Clone, Copy, PartialEq)]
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
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Frames,
    Tiles,
    Unknown,
}
pub(super) struct GodotProject {
    pub(super) target: Target,
    /// Where its scenes should go, from the folder that was surveyed.
    pub(super) output: String,
    /// By [`paths::identity`].
    uses: HashMap<PathBuf, Vec<Use>>,
}

impl GodotProject {
    /// The project that `folder` is, lies in or holds. `files` are all in it, the shallowest first.
    pub(super) fn find(folder: &Path, files: &[PathBuf]) -> Option<Self> {
        let whole = paths::identity(folder);
        let around = whole
            .ancestors()
            .find(|above| above.join(PROJECT_FILE).is_file());
        let within = files.iter().filter(|file| file.ends_with(PROJECT_FILE));
        let roots: Vec<PathBuf> = within
            .map(|file| paths::identity(paths::folder_of(file)))
            .collect();
        let root = around.or(roots.first().map(PathBuf::as_path))?;

        let settings = text::read(&root.join(PROJECT_FILE)).unwrap_or_default();
        let version = sections(&settings)[0].numbers("config_version");
        let is_old = version.is_some_and(|[version]| version < GODOT_4_CONFIG);
        let output = if around.is_some() {
            whole.join("hitboxes")
        } else {
            root.join("hitboxes")
        };
        let mut project = Self {
            target: if is_old {
                Target::Godot3
            } else {
                Target::Godot
            },
            output: paths::relative(&output, &whole) + "/",
            uses: HashMap::new(),
        };
        for scene in files
            .iter()
            .filter(|file| ["tscn", "tres"].contains(&paths::extension(file).as_str()))
        {
            let place = paths::identity(scene);
            let own_root = roots.iter().rfind(|root| place.starts_with(root));
            project.add_uses(
                &text::read(scene).unwrap_or_default(),
                own_root.map_or(root, PathBuf::as_path),
            );
        }
        Some(project)
    }

    fn add_uses(&mut self, scene: &str, root: &Path) {
        let sections = sections(scene);
        let resources = sections
            .iter()
            .filter(|section| section.tag == "ext_resource");
        let files: HashMap<&str, &str> = resources
            .filter_map(|each| each.attribute("id").zip(each.attribute("path")))
            .collect();
        for section in &sections {
            let id = section
                .external_id("texture")
                .or(section.external_id("atlas"));
            let image = id.and_then(|id| files.get(id)?.strip_prefix("res://"));
            if let Some((image, how)) = image.zip(use_in(section)) {
                self.uses
                    .entry(paths::identity(&root.join(image)))
                    .or_default()
                    .push(how);
            }
        }
    }

    /// The grid of an image of this size if the scenes agree on one, and what is in its cells.
    pub(super) fn cut_of(&self, image: &Path, size: (u32, u32)) -> Option<(Grid, Content)> {
        let uses = self.uses.get(&paths::identity(image))?;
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

fn use_in(section: &Section) -> Option<Use> {
    let pair =
        |name: &str, usual: [f64; 2]| section.numbers(name).unwrap_or(usual).map(|px| px as u32);
    match section.attribute("type") {
        Some("TileSetAtlasSource") => Some(Use::Tiles {
            cell: pair("texture_region_size", DEFAULT_TILE),
            margin: pair("margins", [0.0; 2]),
            spacing: pair("separation", [0.0; 2]),
        }),
        Some("AtlasTexture") => Some(Use::Region(section.numbers("region")?.map(|px| px as u32))),
        // The frames of a region are no grid of the whole image.
        _ if section.property("region_enabled") == Some("true") => None,
        _ => {
            let counts = ["hframes", "vframes"]
                .map(|name| section.numbers(name).map_or(1, |[count]| count as u32));
            (counts != [1, 1]).then_some(Use::Frames(counts))
        }
    }
}
