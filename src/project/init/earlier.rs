//! A hitbox file that `export` wrote, which the project is to take over.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Keys;
use crate::advice::limit_on_error;
use crate::files::{paths, text};
use crate::fit::{CircleKind, Fit};
use crate::format::hex_color;
use crate::hitboxes::{Entries, HitboxFile, Recipe};
use crate::source::{Per, ReadOptions, Slicing};

pub(super) struct EarlierExport {
    /// From the folder that was surveyed.
    pub(super) path: String,
    recipe: Recipe,
    entries: Entries,
}

impl EarlierExport {
    /// `files` are all in `folder`, the shallowest first.
    pub(super) fn find(folder: &Path, files: &[PathBuf]) -> Option<Self> {
        let read = |file: &PathBuf| {
            let text = text::read(file)
                .ok()
                .filter(|text| HitboxFile::is_meant_by(text))?;
            let stored = HitboxFile::parse(&text).ok()?;
            // One that a project wrote has its rules by the file, and they are guessed afresh.
            let frames = if stored.art_rules.is_empty() {
                &stored.frames[..]
            } else {
                &[]
            };
            Some(Self {
                path: paths::with_slashes(file.strip_prefix(folder).ok()?),
                entries: Entries::new(frames, paths::folder_of(file)),
                recipe: stored.options,
            })
        };
        files
            .iter()
            .filter(|file| paths::extension(file) == "json")
            .find_map(read)
    }

    pub(super) fn has(&self, art: &Path) -> bool {
        self.entries.of_file(art).is_some()
    }

    pub(super) fn guessed_grids(&self) -> bool {
        self.recipe.read.slicing == Slicing::Auto
    }

    pub(super) fn solid_options(&self) -> ReadOptions {
        ReadOptions {
            solid: self.recipe.read.solid,
            edition: self.recipe.read.edition,
            ..ReadOptions::default()
        }
    }

    /// The keys that read and fit its art as the export did, but for any guessed grid.
    pub(super) fn keys(&self) -> Keys {
        let Recipe { read, choice } = &self.recipe;
        let solid = &read.solid;
        let fit = &choice.fit;
        let roles = choice.by_role.clone().unwrap_or_default();
        let size = |[x, y]: [u32; 2]| (x.max(y) > 0).then(|| format!("{x}x{y}"));
        let spans = read
            .animations
            .iter()
            .map(|span| format!("{}={}-{}", span.name, span.from, span.to));
        let animations: Vec<String> = spans
            .chain(read.numbered_animations.then(|| "auto".into()))
            .collect();
        let has_usual_threshold =
            solid.threshold <= 1 && solid.auto_threshold != roles.roles.is_empty();
        let threshold = if solid.auto_threshold {
            json!("auto")
        } else {
            json!(solid.threshold)
        };
        let limit = limit_on_error(choice.max_error, choice.by_max_error)
            .filter(|&limit| limit > 0.0 && roles.roles.is_empty());
        let mut keys = vec![
            ("sprite", json!(read.sprite)),
            ("margin", json!(size(read.margin))),
            ("spacing", json!(size(read.spacing))),
            ("animation", json!(animations)),
            (
                "threshold",
                json!((!has_usual_threshold).then_some(threshold)),
            ),
            (
                "color-key",
                Value::from_iter(solid.color_keys().map(hex_color)),
            ),
            (
                "color-tolerance",
                json!((solid.color_tolerance > 0).then_some(solid.color_tolerance)),
            ),
            ("only-color", json!(solid.only_color.map(hex_color))),
            (
                "min-island",
                json!((solid.min_island > 1).then_some(solid.min_island)),
            ),
            ("layer", json!(read.layers)),
            ("skip-layer", json!(read.skipped_layers)),
            ("slices", json!(read.slices)),
            ("attack", json!(roles.attacks)),
            ("rest", json!(roles.rest)),
            ("solid", json!(roles.solid_tiles)),
            ("shape", json!(choice.shape)),
            ("max-error", json!(limit)),
            (
                "fit",
                json!(
                    roles
                        .fit
                        .or(Some(fit.fit).filter(|&fit| fit != Fit::Enclose))
                ),
            ),
            (
                "per",
                json!(
                    roles
                        .per
                        .or(Some(choice.per).filter(|&per| per != Per::Frame))
                ),
            ),
            (
                "circle",
                json!((fit.circle != CircleKind::Min).then_some(fit.circle)),
            ),
            ("inset", json!(fit.inset)),
            ("max-vertices", json!(fit.max_vertices)),
            ("min-thickness", json!(fit.min_thickness)),
            ("origin", json!(choice.origin)),
        ];
        keys.retain(|(_, value)| !value.is_null() && *value != json!([]));
        let slicing = match read.slicing {
            Slicing::Grid(cell) => vec![("grid", json!(size(cell)))],
            Slicing::Cells(counts) => vec![("cells", json!(size(counts)))],
            Slicing::Islands(merge) => vec![("islands", json!(true)), ("merge", json!(merge))],
            Slicing::Whole | Slicing::Auto => Vec::new(),
        };
        [vec![("role", json!(roles.roles))], slicing, keys].concat()
    }
}
