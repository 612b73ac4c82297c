//! Finds the files that are one character's animations, going by their names.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;

use itertools::Itertools;
use serde_json::json;

use super::rule::{ArtFile, Rule};
use super::scenery::has_word;
use super::survey::{Survey, globs_for};
use crate::files::paths;
use crate::hitboxes::roles::poses::{ATTACKS, DEATHS, RESTS, stem_among, words};
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::source::Grid;
use crate::source::names::make_unique;

/// What characters do, besides resting, attacking and dying.
const ACTIONS: &[&str] = &[
    "block", "cast", "climb", "crouch", "dash", "down", "duck", "fall", "guard", "hit", "hurt",
    "jump", "land", "roll", "shoot", "slide", "take", "up",
];
/// Of the resting words, those that show a thing to move about. A chest or a coin has an "idle" too.
const MOVES: &[&str] = &["walk", "run", "move", "fly", "swim", "jump"];
const BLOWS_TAKEN: &[&str] = &["hit", "hurt"];
/// What belongs to a character, and is none.
const BELONGINGS: &[&str] = &[
    "arrow",
    "avatar",
    "axe",
    "bar",
    "boomerang",
    "bow",
    "bullet",
    "dust",
    "effect",
    "explosion",
    "face",
    "faceset",
    "fx",
    "gun",
    "hand",
    "head",
    "health",
    "heart",
    "icon",
    "life",
    "particle",
    "portrait",
    "projectile",
    "shadow",
    "shield",
    "shot",
    "smoke",
    "spell",
    "sword",
    "trail",
    "vfx",
    "weapon",
];
/// Folders that say nothing of whose files they hold.
const PLAIN_FOLDERS: &[&str] = &[
    "sprite",
    "sprites",
    "png",
    "frames",
    "animations",
    "sheets",
    "art",
    "images",
];

/// The byte at which a path first names an animation, and which. Only its last two parts count.
fn animation_in(path: &str) -> Option<(usize, &'static str)> {
    let known = [RESTS[0], RESTS[1], ATTACKS, DEATHS, ACTIONS].concat();
    let mut starts = path.rmatch_indices('/').map(|(slash, _)| slash + 1);
    let name_start = starts.next().unwrap_or(0);
    let start = starts.next().unwrap_or(0);
    let is_folder_of_one = words(&path[start..name_start]).len() == 1;
    let start = if is_folder_of_one { start } else { name_start };
    let end = path
        .rfind('.')
        .filter(|&dot| dot > name_start)
        .unwrap_or(path.len());
    words(&path[start..end])
        .into_iter()
        .find_map(|(at, word)| Some((start + at, stem_among(&word, &known)?)))
}

/// What comes before the animation's name, if there are several `paths` and it is the same in all.
pub(super) fn shared_prefix<'a>(
    paths: impl ExactSizeIterator<Item = &'a String>,
) -> Option<&'a str> {
    let are_several = paths.len() > 1;
    let mut prefixes = paths.map(|path| Some(&path[..animation_in(path)?.0]));
    prefixes.all_equal_value().ok()?.filter(|_| are_several)
}

/// The roles of a sprite with animations of these names. There are none unless it rests or walks, and also moves or fights.
pub(super) fn roles_for<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'static str> {
    let all: Vec<(usize, String)> = names.flat_map(words).collect();
    // Any file's only animation may be called "default".
    let has = |known: &[&'static str]| {
        all.iter()
            .any(|(_, word)| word != "default" && stem_among(word, known).is_some())
    };
    let is_alive = has(&[MOVES, ATTACKS, BLOWS_TAKEN].concat());
    match (has(&RESTS.concat()) && is_alive, has(ATTACKS)) {
        (false, _) => Vec::new(),
        (true, false) => vec!["body", "hurt"],
        (true, true) => vec!["body", "hurt", "attack"],
    }
}

/// Whether a name is that of a portrait, a weapon, an effect or the like.
pub(super) fn is_a_belonging(name: &str) -> bool {
    has_word(name, BELONGINGS)
}

/// A rule for each character, with `sprite` as its first key. What it says is taken from the
/// character's files.
pub(super) fn join(art: &mut [ArtFile], survey: &Survey) -> Vec<Rule> {
    // By all of the path that comes before the animation's name.
    let mut groups: BTreeMap<String, Vec<&mut ArtFile>> = BTreeMap::new();
    let mut others = Vec::new();
    for file in art.iter_mut().filter(|file| file.may_join) {
        match animation_in(&file.path) {
            Some((at, _)) => groups.entry(file.path[..at].into()).or_default().push(file),
            None => others.push(file),
        }
    }
    let mut rules = Vec::new();
    let mut names = Vec::new();
    for (prefix, mut files) in groups {
        let animations = files
            .iter()
            .filter_map(|file| Some(animation_in(&file.path)?.1));
        let animations: BTreeSet<&str> = animations.collect();
        let roles = roles_for(animations.iter().copied());
        let last_word = words(&name_of(&prefix, survey)).pop().unwrap_or_default().1;
        if animations.len() < 2 || roles.is_empty() || is_a_belonging(&last_word) {
            continue;
        }
        // Poses with names of their own, such as `hero_front.png`, are known by their canvas.
        let is_pose = |other: &mut &mut ArtFile| {
            let is_beside = other
                .path
                .strip_prefix(&prefix)
                .is_some_and(|rest| !rest.contains('/'));
            let canvas = |file: &ArtFile| file.cut.map(|grid| grid.cell.into()).or(file.size);
            is_beside
                && canvas(other).is_some()
                && files.iter().all(|file| canvas(file) == canvas(other))
        };
        let poses: Vec<&mut ArtFile> = others.extract_if(.., is_pose).collect();
        files.extend(poses);
        share_grid(&mut files);
        let mut keys = vec![("role", json!(roles))];
        let is_numbered = |file: &&mut ArtFile| {
            file.size.is_some()
                && file.cut.is_none()
                && paths::stem(file.path.as_ref())
                    .ends_with(|last: char| last.is_ascii_digit() || last == ')')
        };
        if files.iter().any(is_numbered) {
            keys.push(("animation", json!("auto")));
        }
        for file in &mut files {
            file.roles.clear();
            file.is_animated = false;
            file.frame_keys
                .retain(|(key, _)| *key != "animation" || file.is_declared);
        }
        names.push(name_of(&prefix, survey));
        let animations = animations.iter().join(", ");
        rules.push(Rule {
            comment: format!("A character in {} files: {animations}.", files.len()),
            paths: globs_for(&prefix, files.iter().map(|file| &file.path), survey),
            keys,
        });
    }
    make_unique(names.iter_mut(), "-");
    for (rule, name) in rules.iter_mut().zip(names) {
        rule.keys.insert(0, ("sprite", json!(name)));
    }
    rules
}

fn name_of(prefix: &str, survey: &Survey) -> String {
    let whole = paths::identity(&survey.folder).join(prefix);
    for part in whole.iter().rev().map(OsStr::to_string_lossy) {
        let name = part.trim_matches(|letter: char| !letter.is_alphanumeric());
        if !name.is_empty() && !PLAIN_FOLDERS.contains(&name.to_lowercase().as_str()) {
            return name.into();
        }
    }
    "sprite".into()
}

/// A character's sheets nearly always have one cell, so the sure ones settle the others.
fn share_grid(files: &mut [&mut ArtFile]) {
    let sure = files.iter().filter(|file| file.doubt.is_none());
    let grids = sure.filter_map(|file| file.cut);
    let plain = grids.filter(|grid| grid.margin == [0, 0] && grid.spacing == [0, 0]);
    let votes = plain.counts_by(|grid| grid.cell).into_iter();
    let Some((cell, count)) = votes.max_by_key(|&(cell, count)| (count, cell)) else {
        // Loose frames are not sheets.
        for file in files.iter_mut().filter(|file| file.cut.is_none()) {
            file.doubt = None;
        }
        return;
    };
    let is_majority = 2 * count > files.len();
    for file in files.iter_mut().filter(|file| !file.is_declared) {
        let is_open = is_majority || file.doubt.is_some() || file.cut.is_none();
        let divides = |&(width, height): &(u32, u32)| {
            width.is_multiple_of(cell[0]) && height.is_multiple_of(cell[1])
        };
        if let Some(size) = file.size.filter(divides).filter(|_| is_open) {
            file.cut = Grid::of_cells(size, cell, [0; 2], [0; 2], DEFAULT_MAX_PIXELS).ok();
            file.doubt = None;
        }
    }
}
