//! Decides how one file of art is read, and what its hitboxes are for.

use std::collections::HashSet;

use serde_json::json;

use super::Keys;
use super::characters::roles_for;
use super::godot::Content;
use super::scenery::{self, Exclusion, has_word};
use super::survey::Survey;
use crate::error::{Setting, WarningKind};
use crate::files::paths;
use crate::source::{
    Frame, Grid, ReadOptions, Settings, Slicing, Source, SourceKind, looks_like_a_sheet,
};

const TILE_WORDS: &[&str] = &["tile", "tileset", "tilemap", "tilesheet", "terrain"];
const SHEET_WORDS: &[&str] = &[
    "sheet",
    "spritesheet",
    "strip",
    "anim",
    "animation",
    "frame",
];
const CHARACTER_WORDS: &[&str] = &[
    "player",
    "hero",
    "enemy",
    "enemie",
    "character",
    "monster",
    "npc",
    "boss",
    "mob",
];
/// A sheet is terrain if this share of its drawn cells is solid all over.
const FULL_CELL_SHARE: f64 = 0.25;

/// A file that is to get hitboxes.
pub(super) struct ArtFile {
    pub(super) path: String,
    /// The size of an image that can be cut.
    pub(super) size: Option<(u32, u32)>,
    pub(super) cut: Option<Grid>,
    /// Whether Godot's scenes gave the cut.
    pub(super) is_declared: bool,
    /// The other grids that may be right, if the cut is in doubt.
    pub(super) doubt: Option<Vec<Grid>>,
    /// Those that say which pixels are solid.
    pub(super) solid_keys: Keys,
    /// Whether its cells are known to be frames of one thing.
    pub(super) is_animated: bool,
    /// Empty for the usual one.
    pub(super) roles: Vec<&'static str>,
    /// Whether it may be one of several files of a character.
    pub(super) may_join: bool,
    /// Whether it was exported before, and is to be read as it was then.
    pub(super) is_taken_over: bool,
}

impl ArtFile {
    pub(super) fn cut_keys(&self) -> Keys {
        let Some(grid) = self.cut else {
            return Vec::new();
        };
        let mut keys = vec![("grid", json!(format!("{}x{}", grid.cell[0], grid.cell[1])))];
        for (key, [x, y]) in [("margin", grid.margin), ("spacing", grid.spacing)] {
            if x != y {
                keys.push((key, json!(format!("{x}x{y}"))));
            } else if x > 0 {
                keys.push((key, json!(x)));
            }
        }
        keys
    }
}

/// `path` starts at the survey's folder.
pub(super) fn look_at(path: &str, survey: &Survey) -> Result<ArtFile, Exclusion> {
    let on_disk = survey.folder.join(path);
    let earlier = survey
        .earlier
        .as_ref()
        .filter(|earlier| earlier.has(&on_disk));
    if let Some(exclusion) = scenery::by_name(path, survey).filter(|_| earlier.is_none()) {
        return Err(exclusion);
    }
    let read = |options: &ReadOptions| {
        Source::read_art(&on_disk, options)
            .map_err(|error| Exclusion::of_file(format!("cannot be read: {}", error.message())))
    };
    let mut options = earlier.map_or_else(ReadOptions::default, |earlier| earlier.solid_options());
    let mut whole = read(&options)?;
    let mut file = ArtFile {
        path: path.into(),
        size: None,
        cut: None,
        is_declared: false,
        doubt: None,
        solid_keys: Vec::new(),
        is_animated: false,
        roles: Vec::new(),
        may_join: earlier.is_none()
            && matches!(whole.kind, SourceKind::Still | SourceKind::Animated),
        is_taken_over: earlier.is_some(),
    };
    if let Some(earlier) = earlier {
        // Its frames must stay those that the game knows, so a guess is pinned as it is.
        if earlier.guessed_grids() && whole.kind == SourceKind::Still {
            file.cut = read(&options.with_slicing(Slicing::Auto))?
                .layout
                .and_then(|layout| layout.grid);
        }
        return Ok(file);
    }
    if whole.kind != SourceKind::Still {
        let is_tiles = whole.kind == SourceKind::Tileset && is_terrain(&whole);
        let names = whole
            .animations
            .iter()
            .map(|animation| animation.name.as_str());
        file.roles = if is_tiles {
            vec!["tile"]
        } else {
            roles_for(names)
        };
        return Ok(file);
    }

    file.solid_keys = color_keys(&whole);
    if !file.solid_keys.is_empty() {
        options = options_of(&file.solid_keys);
        whole = read(&options)?;
    }
    let mask = &whole.frames[0].mask;
    file.size = Some(mask.size());
    let declared = survey
        .godot
        .as_ref()
        .and_then(|godot| godot.cut_of(&on_disk, mask.size()));
    let is_named_as_tiles = has_word(path, TILE_WORDS);
    let is_named_as_sheet = has_word(&paths::stem(&on_disk), &[TILE_WORDS, SHEET_WORDS].concat());
    file.is_declared = declared.is_some();
    file.cut = declared.map(|(grid, _)| grid);
    if declared.is_none() {
        let is_likely = is_named_as_sheet || looks_like_a_sheet(mask);
        if let Ok(guessed) = read(&options.clone().with_slicing(Slicing::Auto)) {
            take_guess(&mut file, &guessed, is_likely);
        }
        let has_gutters =
            file.cut.is_some_and(|grid| grid.spacing != [0, 0]) && file.doubt.is_none();
        let is_named_as_art = is_named_as_sheet || is_named_as_tiles;
        if scenery::looks_like_a_background(mask) && !is_named_as_art && !has_gutters {
            return Err(Exclusion::of_file(
                "as large as a screen and solid from side to side, like a background",
            ));
        }
    }
    if file.cut.is_some() {
        let cut = read(&options_of(
            &[file.solid_keys.clone(), file.cut_keys()].concat(),
        ))?;
        // A file with several characters in it needs a shape for each frame.
        let stem = paths::stem(&on_disk).to_lowercase();
        let is_one_character = has_word(path, CHARACTER_WORDS)
            && !(has_word(&stem, CHARACTER_WORDS) && stem.ends_with('s') && !stem.ends_with("ss"));
        let is_declared_as_tiles = declared.is_some_and(|(_, kind)| kind == Content::Tiles);
        if is_declared_as_tiles || is_named_as_tiles || is_terrain(&cut) {
            file.roles = vec!["tile"];
        } else if is_one_character
            || !roles_for([paths::stem(&on_disk).as_str()].into_iter()).is_empty()
        {
            file.roles = vec!["body"];
            file.is_animated = true;
        } else {
            file.is_animated = declared.is_some_and(|(_, kind)| kind == Content::Frames);
        }
    }
    Ok(file)
}

fn options_of(keys: &Keys) -> ReadOptions {
    let mut settings = Settings::default();
    for (key, value) in keys {
        // These are our own keys and values.
        let _ = settings.set(key, value);
    }
    settings.read_options()
}

/// The keys that the warning about a colour key asks for.
fn color_keys(source: &Source) -> Keys {
    let warnings = source
        .warnings
        .iter()
        .filter(|warning| warning.kind == WarningKind::ColorKey);
    let hints = warnings
        .filter_map(|warning| warning.fix())
        .flat_map(|fix| fix.hints());
    hints
        .filter_map(|hint| match hint.setting {
            Setting::ColorKey => Some(("color-key", json!(hint.value))),
            Setting::ColorTolerance => Some(("color-tolerance", json!(hint.value))),
            _ => None,
        })
        .collect()
}

/// Cutting a sprite up does more harm than leaving a sheet whole, which gives a warning. So a
/// doubtful grid is taken only if the image `is_likely` to be a sheet anyway.
fn take_guess(file: &mut ArtFile, guessed: &Source, is_likely: bool) {
    let Some((layout, grid)) = guessed
        .layout
        .as_ref()
        .and_then(|layout| Some((layout, layout.grid?)))
    else {
        return;
    };
    // A wall that repeats one brick is one object.
    let is_pattern = guessed.frames.iter().all(is_full) && grid.columns.min(grid.rows) == 1;
    if guessed.frames.len() < 2 {
        // Tiles that run into each other may pass for one picture. A square is likelier one tile.
        let [width, height] = grid.cell;
        let may_be_a_sheet = is_likely && !layout.confident && width != height;
        if may_be_a_sheet {
            file.doubt = layout.runners_up.first().map(|&next_best| vec![next_best]);
        }
        return;
    }
    if is_pattern && !is_likely {
        return;
    }
    if layout.confident || is_likely {
        file.cut = Some(grid);
        file.doubt = (!layout.confident).then(|| layout.runners_up.clone());
    } else {
        file.doubt = Some(vec![grid]);
    }
}

fn is_full(frame: &Frame) -> bool {
    let (width, height) = frame.mask.size();
    frame.mask.count() == u64::from(width) * u64::from(height)
}

fn is_terrain(sheet: &Source) -> bool {
    let sizes: HashSet<_> = sheet.frames.iter().map(|frame| frame.mask.size()).collect();
    let drawn = sheet
        .frames
        .iter()
        .filter(|frame| !frame.mask.is_empty())
        .count();
    let full = sheet.frames.iter().filter(|frame| is_full(frame)).count();
    sizes.len() == 1 && full as f64 >= FULL_CELL_SHARE * drawn.max(1) as f64
}
