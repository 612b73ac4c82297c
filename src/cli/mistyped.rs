//! The command that was probably meant.

use std::ffi::OsString;
use std::path::Path;

use itertools::Itertools;

use crate::command::quote;
use crate::error::Error;

/// For files that were given with no command before them.
pub fn missing_command(words: &[OsString]) -> Option<Error> {
    let sprites = with_positions_joined(words).unwrap_or_else(|| lossy(words));
    let file = sprites.first()?.split(['@', '#']).next()?;
    if !Path::new(file).exists() && Path::new(file).extension().is_none() {
        return None;
    }
    let files = sprites.iter().take_while(|word| !word.starts_with('-'));
    let is_placed = files
        .clone()
        .any(|word| word.contains('@') && !Path::new(word).exists());
    let is_scene = [".csv", ".tmx", ".tmj", ".ldtk"]
        .iter()
        .any(|ending| file.ends_with(ending));
    let [collide, analyze] = ["collide", "analyze"].map(|name| command_line(name, &sprites));
    let fix = match files.count() {
        _ if is_placed || is_scene => collide,
        2 => format!("{collide}, or for their bounds: {analyze}"),
        _ => analyze,
    };
    Some(Error::invalid("the command is missing").with_fix(format!("try: {fix}")))
}

/// For `collide a.png 0,0` and `collide a.png:0,0`.
pub fn misplaced_position(words: &[OsString]) -> Option<Error> {
    let (_, rest) = words
        .split_first()
        .filter(|(first, _)| *first == "collide")?;
    let command = command_line("collide", &with_positions_joined(rest)?);
    Some(
        Error::invalid("a position follows its file after an @")
            .with_fix(format!("try: {command}")),
    )
}

/// `None` if no position is out of place.
fn with_positions_joined(words: &[OsString]) -> Option<Vec<String>> {
    let is_number = |part: &&str| part.parse::<f64>().is_ok();
    let is_position = |text: &str| text.split(',').take(2).filter(is_number).count() == 2;
    let is_art = |text: &str| Path::new(text.split('#').next().unwrap_or(text)).is_file();
    let mut joined: Vec<String> = Vec::new();
    for word in lossy(words) {
        let split = word
            .rsplit_once([':', '='])
            .filter(|&(art, position)| is_art(art) && is_position(position));
        match (joined.last_mut(), split) {
            _ if Path::new(&word).exists() => joined.push(word),
            (Some(art), _) if is_position(word.trim_start_matches('@')) && is_art(art) => {
                *art += &format!("@{}", word.trim_start_matches('@'))
            }
            (_, Some((art, position))) => joined.push(format!("{art}@{position}")),
            _ => joined.push(word),
        }
    }
    (joined != lossy(words)).then_some(joined)
}

fn lossy(words: &[OsString]) -> Vec<String> {
    Vec::from_iter(words.iter().map(|word| word.display().to_string()))
}

fn command_line(command: &str, words: &[String]) -> String {
    let rest = words.iter().map(|word| quote(word)).join(" ");
    format!("spritebounds {command} {rest}")
}
