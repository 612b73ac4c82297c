//! Decides how one file of art is read, and what its hitboxes are for.

use std::collections::HashSet;
use std::path::Path;

use serde_json::json;

use super::characters::roles_for;
use super::rule::{ArtFile, Keys, grid_keys};
use super::scenery;
use super::scenery::{Exclusion, has_word};
use super::survey::Survey;
use crate::engines::godot::read::Content;

use crate::files::paths;
use crate::format::hex_color;
use crate::hitboxes::{StoredArt, StoredHitboxes};
use crate::load::read_file;
use crate::options::{FLAGS, Group, Options, ReadOptions, Slicing};
use crate::source::{Frame, Source, SourceKind};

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

/// `path` starts at the survey's folder.
pub(super) fn look_at(path: &str, survey: &Survey) -> Result<ArtFile, Exclusion> {
    let on_disk = survey.folder.join(path);
    if let Some((earlier, art)) = survey
        .earlier
        .as_ref()
        .and_then(|earlier| Some((earlier, earlier.art_of(&on_disk)?)))
    {
        return taken_over(path, earlier, art);
    }
    if let Some(exclusion) = scenery::by_name(path, survey) {
        return Err(exclusion);
    }
    let read = |options: &ReadOptions| read(&on_disk, options.clone());
    let mut options = ReadOptions::default();
    let mut whole = read(&options)?;
    let may_join = matches!(whole.kind, SourceKind::Still | SourceKind::Animated);
    let mut file = ArtFile {
        path: path.into(),
        may_join,
        ..ArtFile::default()
    };
    file.has_shapes = whole.kind == SourceKind::Tileset
        && whole.frames.iter().any(|frame| frame.stored.is_some());
    if file.has_shapes {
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
    let declared = survey.games.cut_of(&on_disk);
    let is_named_as_tiles = has_word(path, TILE_WORDS);
    let is_named_as_sheet = has_word(&paths::stem(&on_disk), &[TILE_WORDS, SHEET_WORDS].concat());
    file.is_declared = declared.is_some();
    file.cut = declared.map(|(grid, _)| grid);
    if declared.is_none() {
        let is_likely = is_named_as_sheet || whole.is_scattered;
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
            &[
                file.solid_keys.clone(),
                file.cut.map(grid_keys).unwrap_or_default(),
            ]
            .concat(),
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

fn read(file: &Path, options: ReadOptions) -> Result<Source, Exclusion> {
    read_file(file, &options.into())
        .map_err(|error| Exclusion::of_file(format!("cannot be read: {}", error.message())))
}

/// Its frames must stay those that the game knows, so a grid that was guessed is pinned as it is.
fn taken_over(path: &str, earlier: &StoredHitboxes, art: &StoredArt) -> Result<ArtFile, Exclusion> {
    let recorded = earlier.options_of(art);
    let mut options = recorded.resolve();
    let was_guessed = options.slicing == Slicing::Auto;
    earlier.pin_cut(art, &mut options);
    let is_whole = options.slicing == Slicing::Whole;
    let grid = read(&art.path, options)?
        .layout
        .and_then(|layout| layout.grid);
    let mut record = if was_guessed || is_whole {
        recorded.without(&[Group::Cutting])
    } else {
        recorded.clone()
    }
    .to_record();
    let mut keys = vec![("role", record.shift_remove("role").unwrap_or(json!([])))];
    keys.extend(
        FLAGS
            .iter()
            .filter_map(|flag| Some((flag.name, record.shift_remove(flag.name)?))),
    );
    Ok(ArtFile {
        path: path.into(),
        cut: grid.filter(|_| was_guessed),
        exported_with: Some(keys),
        ..ArtFile::default()
    })
}

fn options_of(keys: &Keys) -> ReadOptions {
    let mut options = Options::default();
    for (key, value) in keys {
        // These are our own keys and values.
        let _ = options.set(key, value, None);
    }
    options.resolve()
}

/// The keys that the warning about a colour key asks for.
fn color_keys(source: &Source) -> Keys {
    let Some(suspect) = source.suspected_key else {
        return Vec::new();
    };
    let mut keys = vec![("color-key", json!(hex_color(suspect.color)))];
    if suspect.tolerance > 0 {
        keys.push(("color-tolerance", json!(suspect.tolerance)));
    }
    keys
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
    let is_pattern = guessed.frames.iter().all(Frame::is_full) && grid.columns.min(grid.rows) == 1;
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

fn is_terrain(sheet: &Source) -> bool {
    let sizes: HashSet<_> = sheet.frames.iter().map(|frame| frame.mask.size()).collect();
    let drawn = sheet
        .frames
        .iter()
        .filter(|frame| !frame.mask.is_empty())
        .count();
    let full = sheet.frames.iter().filter(|frame| frame.is_full()).count();
    sizes.len() == 1 && full as f64 >= FULL_CELL_SHARE * drawn.max(1) as f64
}
