//! Decides how one file of art is read, and what its hitboxes are for.

use std::collections::HashSet;
use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use super::characters::{is_a_belonging, roles_for};
use super::godot::Played;
use super::rule::{ArtFile, Keys};
use super::scenery::{self, Exclusion, has_word};
use super::survey::Survey;
use crate::engines::godot::read::Content;
use crate::files::paths;
use crate::format::hex_color;
use crate::hitboxes::{StoredArt, StoredHitboxes};
use crate::load::read_file;
use crate::mask::Region;
use crate::options::{FLAGS, Group, Options, ReadOptions, Slicing};
use crate::sorting::middle;
use crate::source::names::run_of;
use crate::source::{Frame, Grid, Source, SourceKind};

/// So many files whose names differ only in a last number are an animation.
const MIN_RUN_LENGTH: usize = 3;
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
/// Tiles with one of the first words in their file's name are walked over, unless it has one of the second too.
const FLOOR_WORDS: &[&str] = &[
    "grass", "floor", "water", "path", "road", "carpet", "dirt", "sand",
];
const SOLID_WORDS: &[&str] = &[
    "platform",
    "platformer",
    "terrain",
    "wall",
    "cliff",
    "block",
    "solid",
];
/// A sheet is terrain if this share of its drawn cells is solid all over.
const FULL_CELL_SHARE: f64 = 0.25;

/// `path` starts at the survey's folder.
pub(super) fn look_at(path: &str, survey: &Survey) -> Result<ArtFile, Exclusion> {
    let on_disk = survey.folder.join(path);
    if let Some(earlier) = &survey.earlier
        && let Some(art) = earlier.art_of(&on_disk)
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
    if whole.kind == SourceKind::Scene {
        return Ok(file);
    }
    file.has_shapes = whole.is_games() && whole.frames.iter().any(|frame| frame.stored.is_some());
    if file.has_shapes {
        return Ok(file);
    }
    if whole.kind != SourceKind::Still {
        file.roles = roles_for(whole.animations.iter().map(|each| &*each.name));
        if whole.kind == SourceKind::Tileset && is_terrain(&whole) {
            file.roles = vec!["tile"];
        }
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
    if survey.games.single_pivot(&on_disk).is_some() {
        if scenery::looks_like_a_background(mask) {
            return Err(background());
        }
    } else if declared.is_none() {
        let is_likely = is_named_as_sheet || whole.is_scattered;
        let is_plain = || {
            read(&options.clone().with_slicing(Slicing::IfSheet))
                .is_ok_and(|read| read.frames.len() > 1)
        };
        // `blast_anim_f4` is one frame of many, however its sparks lie.
        let run_length = run_of(path).and_then(|run| survey.runs.get(&run));
        let is_step = run_length.is_some_and(|&length| length >= MIN_RUN_LENGTH)
            && !is_named_as_tiles
            && !paths::stem(&on_disk).to_lowercase().contains("sheet");
        if (!is_step || is_plain())
            && let Ok(guessed) = read(&options.clone().with_slicing(Slicing::Auto))
        {
            let signs = (is_likely, is_named_as_tiles);
            take_guess(&mut file, &guessed, signs, &is_plain);
        }
        let has_gutters =
            file.cut.is_some_and(|grid| grid.spacing != [0, 0]) && file.doubt.is_none();
        let is_named_as_art = is_named_as_sheet || is_named_as_tiles;
        if scenery::looks_like_a_background(mask) && !is_named_as_art && !has_gutters {
            return Err(background());
        }
    }
    if let Some(grid) = file.cut {
        let cut = read(&options_of(&file.reading_keys()))?;
        let content = declared.map(|(_, content)| content);
        let in_game = survey.godot.as_ref().map(|godot| &godot.animations);
        let played = in_game.and_then(|all| all.get(&paths::identity(&on_disk)));
        let is_frames = content == Some(Content::Frames) || played.is_some();
        if content == Some(Content::Tiles)
            || (!is_frames && (is_named_as_tiles || is_terrain(&cut)))
        {
            propose_tiles(&mut file, grid, survey)?;
        } else {
            let played = played.map_or(&[][..], Vec::as_slice);
            propose_animations(&mut file, (&cut, grid), played, is_frames);
        }
    }
    Ok(file)
}

fn background() -> Exclusion {
    Exclusion::of_file("as large as a screen and solid from side to side, like a background")
}

/// The game's own `TileSet`s say which tiles are solid. Without any, a name may say that none is.
fn propose_tiles(file: &mut ArtFile, grid: Grid, survey: &Survey) -> Result<(), Exclusion> {
    let in_game = survey
        .godot
        .as_ref()
        .map(|godot| &godot.solid_tiles)
        .filter(|all| file.is_declared && !all.is_empty());
    let stem = paths::stem(file.path.as_ref());
    match in_game.map(|all| all.get(&paths::identity(&survey.folder.join(&file.path)))) {
        Some(None) => {
            return Err(Exclusion::of_file(
                "the game gives these tiles no collision",
            ));
        }
        Some(Some(regions)) => {
            let ranges = ranges_at(regions, grid);
            file.frame_keys
                .extend((!ranges.is_empty()).then(|| ("solid", json!(ranges))));
        }
        None if has_word(&stem, FLOOR_WORDS) && !has_word(&file.path, SOLID_WORDS) => {
            return Err(Exclusion::of_file(
                "named like a floor, which is walked over",
            ));
        }
        None => {}
    }
    file.roles = vec!["tile"];
    Ok(())
}

/// Its animations are those that the game's scenes play. Only a sheet that is plainly a character's gets a body.
fn propose_animations(
    file: &mut ArtFile,
    (sheet, grid): (&Source, Grid),
    played: &[Played],
    is_frames: bool,
) {
    let stem = paths::stem(file.path.as_ref());
    let mut spans = Vec::new();
    for Played { name, regions, .. } in played {
        // A rule can name only cells that follow each other.
        if let [only] = &ranges_at(regions, grid)[..] {
            spans.push(format!("{}={only}", name.replace('=', "_")));
        }
    }
    // A file with several characters in it needs a shape for each frame.
    let is_plural = stem.to_lowercase().ends_with('s') && !stem.to_lowercase().ends_with("ss");
    let is_named_so = (has_word(&stem, CHARACTER_WORDS) && !is_plural)
        || !roles_for([stem.as_str()].into_iter()).is_empty();
    file.roles = roles_for(played.iter().map(|animation| animation.name.as_str()));
    if is_a_belonging(&stem) {
        file.roles.clear();
    } else if is_named_so && (file.roles.is_empty() || spans.len() < 2) {
        file.roles = vec!["body"];
    }
    if spans.len() < 2 && !file.roles.is_empty() && grid.rows.min(grid.columns) > 1 {
        // A character's sheet mostly has an animation in each row.
        let drawn = sheet.drawn().map(|frame| frame.index).collect_vec();
        let row_of = |index: usize| index / grid.columns as usize + 1;
        let span = |row: &[usize]| format!("row{}={}", row_of(row[0]), range_of(row));
        let rows = drawn.chunk_by(|&a, &b| row_of(a) == row_of(b));
        spans = rows.map(span).collect();
    }
    if spans.len() > 1 {
        file.frame_keys.push(("animation", json!(spans)));
    } else {
        file.is_animated = is_frames || !file.roles.is_empty();
    }
    let moving = played
        .iter()
        .filter(|each| each.regions.len() > 1 && each.seconds > 0.0);
    let rates = moving.map(|each| (1.0 / each.seconds).round() as u32);
    let rate = middle(rates).filter(|rate| (1..=120).contains(rate) && *rate != 10);
    file.frame_keys
        .extend(rate.map(|rate| ("fps", json!(rate))));
}

/// The indices of the cells that are among `regions`, as ranges.
fn ranges_at(regions: &[Region], grid: Grid) -> Vec<String> {
    let corners: HashSet<(u32, u32)> = regions.iter().map(|region| (region.x, region.y)).collect();
    let is_among_them = |cell: Region| corners.contains(&(cell.x, cell.y));
    let cells = grid.regions().positions(is_among_them).collect_vec();
    cells.chunk_by(|a, b| a + 1 == *b).map(range_of).collect()
}

/// As `FROM-TO`.
fn range_of(indices: &[usize]) -> String {
    format!("{}-{}", indices[0], indices[indices.len() - 1])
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
    for flag in FLAGS {
        keys.extend(
            record
                .shift_remove(flag.name)
                .map(|value| (flag.name, value)),
        );
    }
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
fn take_guess(
    file: &mut ArtFile,
    guessed: &Source,
    (is_likely, is_named_as_tiles): (bool, bool),
    is_plain: &dyn Fn() -> bool,
) {
    let Some((layout, grid)) = guessed.layout.as_ref().zip(guessed.grid()) else {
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
    // A logo on a solid ground has seams too, and would pass for terrain.
    if is_likely
        || (layout.confident
            && (is_named_as_tiles || !is_terrain(guessed) || grid.spacing != [0, 0] || is_plain()))
    {
        file.cut = Some(grid);
        file.doubt = (!layout.confident).then(|| layout.runners_up.clone());
    } else {
        file.doubt = Some(vec![grid]);
    }
}

fn is_terrain(sheet: &Source) -> bool {
    let sizes = sheet.frames.iter().map(|frame| frame.mask.size());
    let drawn = sheet.drawn().count();
    let full = sheet.frames.iter().filter(|frame| frame.is_full()).count();
    sizes.dedup().count() == 1 && full as f64 >= FULL_CELL_SHARE * drawn.max(1) as f64
}
