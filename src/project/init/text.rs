//! Writes a proposal as TOML that a person can go on with.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::json;

use super::characters::shared_prefix;
use super::rule::{ArtFile, Rule, glob_of, grid_keys};
use super::survey::{Survey, globs_for};
use crate::files::{json, paths};
use crate::project::file::{DEFAULT_HITBOX_FILE, VERSION};
use crate::sorting::Sorting;
use crate::source::Grid;

/// A list that is longer than this gets a line for each item.
const MAX_LINE: usize = 100;

const INTRODUCTION: &str = "\
# How this game's art gets its hitboxes. `spritebounds update` brings them up to date, and
# `spritebounds check` fails if they are not. Keys are the names of flags, such as `shape`, `inset`
# and `max-overhang`. A later [[art]] overrides an earlier one, key by key.
";

/// The first rule that has such a key and value says how to go on from it.
const TIPS: [(&str, &str, &str); 2] = [
    (
        "role",
        "tile",
        "To have only some tiles collide, add solid = \"0-9\" or the like.",
    ),
    (
        "role",
        "body",
        "Name its animations, as in animation = [\"idle=0-3\", \"attack=4-7\"], and it can have the roles \"hurt\" and \"attack\" too.",
    ),
];

/// The deepest folder that holds all of `files`, with its last slash.
fn common_folder<'a>(mut files: impl Iterator<Item = &'a String>) -> &'a str {
    let folder_of = |path: &'a str| &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let mut common = folder_of(files.next().map_or("", String::as_str));
    for file in files {
        while !file.starts_with(common) {
            common = folder_of(&common[..common.len() - 1]);
        }
    }
    common
}

pub(super) fn write(
    excluded: &[(String, String)],
    survey: &Survey,
    art: &[ArtFile],
    characters: Vec<Rule>,
) -> String {
    let mut text = format!("{INTRODUCTION}version = {VERSION}\n");
    let is_name_taken = survey.folder.join(DEFAULT_HITBOX_FILE).exists();
    let prefix = if is_name_taken { "spritebounds-" } else { "" };
    let hitbox_file = survey
        .earlier_path()
        .unwrap_or(format!("{prefix}{DEFAULT_HITBOX_FILE}"));
    text += &format!("hitboxes = {}\n", json::to_line(&hitbox_file));
    if !excluded.is_empty() {
        text += "\n# Art that seems to need no hitboxes.\nexclude = [\n";
        for (glob, reason) in excluded {
            text += &format!("    {},  {}", json::to_line(glob), comment(reason));
        }
        text += "]\n";
    }

    // Art that comes later is likely to go into the same top folder, but not only into its deepest.
    let common = common_folder(art.iter().map(|file| &file.path));
    let top = common.split_inclusive('/').next().unwrap_or_default();
    let comment =
        "All the art: for each frame, the simplest shape that matches what a player sees.";
    let keys = vec![("role", json!("object"))];
    let mut rules = vec![Rule::new(comment, vec![glob_of(top) + "**"], keys)];
    let paths = art.iter().map(|file| &file.path);
    let sliced = paths.filter(|path| survey.engine_slices.contains(path));
    let sliced: Vec<String> = sliced.map(|path| glob_of(path)).collect();
    if !sliced.is_empty() {
        let comment = "The engine's own slices. Each of these files takes the place of its images.";
        rules.push(Rule::new(comment, sliced, Vec::new()));
    }
    rules.extend(taken_over(survey, art));
    rules.extend(characters);
    for rule in of_files(art, survey) {
        // A character whose sheets are all cut alike needs only its one entry.
        match rules[1..].iter_mut().find(|own| own.paths == rule.paths) {
            Some(earlier) => earlier.keys.extend(rule.keys),
            None => rules.push(rule),
        }
    }
    for glob in survey.watched() {
        let comment =
            "The shapes in the game's own scenes. `check` fails when the art under one changes.";
        rules.push(Rule::new(comment, vec![glob], Vec::new()));
    }
    for rule in &rules {
        text += &rule_text(rule);
    }
    text += &left_whole(art);
    if let Some(godot) = &survey.godot
        && let Some(output) = &godot.output
    {
        text += "\n# For the Godot project: a scene for each sprite, and its tiles with their collision.\n[[export]]\n";
        let (target, output) = (godot.target.name(), json::to_line(output));
        text += &format!("to = \"{target}\"\noutput = {output}\n");
    }
    text
}

/// A rule for each way in which an earlier export read and fitted some of the art.
fn taken_over(survey: &Survey, art: &[ArtFile]) -> Vec<Rule> {
    let exported = art.iter().filter(|file| file.exported_with.is_some());
    let groups = exported.into_group_map_by(|file| json::to_line(&file.exported_with));
    let path = survey.earlier_path().unwrap_or_default();
    let comment = format!(
        "Read and fitted as for {path}. `update` takes that file over, and keeps its edits."
    );
    let rule = |files: Vec<&ArtFile>| {
        let paths = || files.iter().map(|file| &file.path);
        let globs = globs_for(common_folder(paths()), paths(), survey);
        let keys = files[0].exported_with.clone().unwrap_or_default();
        Rule::new(&comment, globs, keys)
    };
    BTreeMap::from_iter(groups)
        .into_values()
        .map(rule)
        .collect()
}

/// A rule for each file that needs one. Those in one folder that need the same share theirs.
fn of_files(art: &[ArtFile], survey: &Survey) -> Vec<Rule> {
    let keyed = art.iter().filter(|file| !file.keys().is_empty());
    let groups = keyed.into_group_map_by(|file| {
        let own = file.doubt.as_ref().map(|_| &file.path);
        let folder = paths::folder_of(file.path.as_ref());
        (folder, json::to_line(&(file.keys(), own)))
    });
    let rule = |files: Vec<&ArtFile>| {
        let paths = || files.iter().map(|file| &file.path);
        let globs = match shared_prefix(paths()) {
            Some(prefix) => globs_for(prefix, paths(), survey),
            None => paths().map(|path| glob_of(path)).collect(),
        };
        Rule::new(&describe(&files), globs, files[0].keys())
    };
    let mut rules = BTreeMap::from_iter(groups)
        .into_values()
        .map(rule)
        .collect_vec();
    rules.order_by(|a, b| a.paths.cmp(&b.paths));
    for (key, value, tip) in TIPS {
        let mut with_it = rules.iter_mut().filter(|rule| {
            rule.keys.contains(&(key, json!(value)))
                && rule.keys.iter().all(|(key, _)| *key != "solid")
        });
        if let Some(first) = with_it.next() {
            first.comment = format!("{} {tip}", first.comment).trim().into();
        }
    }
    rules
}

fn describe(files: &[&ArtFile]) -> String {
    let file = files[0];
    match (file.cut, &file.doubt) {
        (Some(grid), Some(others)) => {
            let others = others
                .iter()
                .map(as_keys)
                .chain(["islands = true".into()])
                .join("; or ");
            let cells = counts(&grid);
            format!("In doubt: {cells} cells is a guess. Otherwise try {others}.")
        }
        (Some(grid), None) if files.len() == 1 => match file.is_declared {
            true => format!("{} cells, as the game cuts it.", counts(&grid)),
            false => format!("{} cells.", counts(&grid)),
        },
        _ if file.has_shapes => {
            "Its own shapes are its hitboxes. `check` fails when the art under one changes.".into()
        }
        _ => String::new(),
    }
}

fn counts(grid: &Grid) -> String {
    format!("{} x {}", grid.columns, grid.rows)
}

fn as_keys(grid: &Grid) -> String {
    let mut keys = grid_keys(*grid)
        .into_iter()
        .map(|(key, value)| format!("{key} = {value}"));
    keys.join(" ")
}

/// The images that may be sheets, and are not cut.
fn left_whole(art: &[ArtFile]) -> String {
    let mut lines = Vec::new();
    for file in art.iter().filter(|file| file.cut.is_none()) {
        for grid in file.doubt.iter().flatten() {
            lines.push(comment(&format!("  {}: {}", file.path, as_keys(grid))));
        }
    }
    match lines.is_empty() {
        true => String::new(),
        false => format!(
            "\n# In doubt: these are read as one sprite each. If one is a sheet, give it an [[art]].\n{}",
            lines.concat()
        ),
    }
}

fn rule_text(rule: &Rule) -> String {
    let mut text = String::from("\n");
    if !rule.comment.is_empty() {
        text += &comment(&rule.comment);
    }
    let path = match &rule.paths[..] {
        [only] => json::to_line(only),
        paths if json::to_line(&paths).len() < MAX_LINE => json::to_line(&paths),
        paths => {
            let lines = paths.iter().map(json::to_line).join(",\n    ");
            format!("[\n    {lines},\n]")
        }
    };
    text += &format!("[[art]]\npath = {path}\n");
    for (key, value) in &rule.keys {
        text += &format!("{key} = {}\n", json::to_line(value));
    }
    text
}

/// As lines of a comment, whatever is in a file's name.
fn comment(words: &str) -> String {
    let mut text = String::from("#");
    let mut length = 1;
    for word in words.replace(char::is_control, "?").split(' ') {
        if length + word.len() >= MAX_LINE && length > 1 {
            text += "\n#";
            length = 1;
        }
        text += &format!(" {word}");
        length += 1 + word.len();
    }
    text + "\n"
}
