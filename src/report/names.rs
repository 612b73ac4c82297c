//! What the page calls each frame.

use itertools::Itertools;

use crate::command;
use crate::files::paths;
use crate::source::Frame;
use crate::source::names::make_unique;

pub(super) struct Names {
    /// Names it in the page's address. Other art coming and going does not change it.
    pub(super) id: String,
    /// Its file, from the folder that holds all the art.
    pub(super) path: String,
    /// For the file that it is exported to. No two frames have the same, whatever the case.
    pub(super) stem: String,
}

pub(super) fn of(frames: &[&Frame]) -> Vec<Names> {
    let common = paths::folder_of_all(frames.iter().map(|frame| &*frame.file));
    let names_of = |frame: &&Frame| {
        let name = frame.name.to_lowercase();
        let words = name
            .trim_end_matches(".png")
            .split(|letter: char| !letter.is_alphanumeric());
        let mut words = words.filter(|word| !word.is_empty()).chain(["hitbox"]);
        Names {
            id: command::art_argument(frame),
            path: paths::with_slashes(frame.file.strip_prefix(common).unwrap_or(&frame.file)),
            stem: words.join("-"),
        }
    };
    let mut all: Vec<Names> = frames.iter().map(names_of).collect();
    make_unique(all.iter_mut().map(|names| &mut names.id), "~");
    make_unique(all.iter_mut().map(|names| &mut names.stem), "-");
    all
}
