//! The command that was probably meant.

use std::ffi::OsString;
use std::path::Path;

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
    let fix = if is_placed || is_scene {
        command_line("collide", &sprites)
    } else if files.count() == 2 {
        format!(
            "{}, or for their bounds: {}",
            command_line("collide", &sprites),
            command_line("analyze", &sprites)
        )
    } else {
        command_line("analyze", &sprites)
    };
    Some(Error::invalid("the command is missing").with_fix(format!("try: {fix}")))
}

/// For `collide a.png 0,0` and `collide a.png:0,0`.
pub fn misplaced_position(words: &[OsString]) -> Option<Error> {
    let rest = words
        .split_first()
        .filter(|(command, _)| *command == "collide")?
        .1;
    let fix = format!(
        "try: {}",
        command_line("collide", &with_positions_joined(rest)?)
    );
    Some(Error::invalid("a position follows its file after an @").with_fix(fix))
}

/// `None` if no position is out of place.
fn with_positions_joined(words: &[OsString]) -> Option<Vec<String>> {
    let is_position = |text: &str| {
        text.split(',')
            .take(2)
            .filter(|part| part.parse::<f64>().is_ok())
            .count()
            == 2
    };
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
    words
        .iter()
        .map(|word| word.to_string_lossy().into())
        .collect()
}

fn command_line(command: &str, words: &[String]) -> String {
    format!(
        "spritebounds {command} {}",
        Vec::from_iter(words.iter().map(|word| quote(word))).join(" ")
    )
}
