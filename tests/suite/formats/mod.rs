//! Files as people and their tools really save them.

mod aseprite;
mod atlases;
mod engine_slices;
pub mod gamemaker;
mod images;
mod large_png;
mod ldtk;
mod messages;
mod stated;
mod tiled;
mod tileset_updates;
pub mod unity;

use serde_json::{Value, json};
use spritebounds::Mask;

use crate::support::*;

/// Two cells of 16 px: a post in the first, and a slab in the second's bottom-right corner.
fn two_cells() -> Mask {
    Mask::from_fn(32, 16, |x, y| {
        ((1..4).contains(&x) && (2..9).contains(&y)) || (x >= 22 && y >= 12)
    })
}

/// `t.png` holds [`two_cells`].
fn with_sheet() -> Folder {
    let folder = Folder::new();
    folder.png("t.png", &two_cells());
    folder
}

/// The rects of [`two_cells`] as frames.
fn two_frames() -> Value {
    json!([rect(1, 2, 3, 7), rect(6, 12, 10, 4)])
}

/// The same, side by side in a scene.
fn two_tiles() -> Value {
    json!([rect(1, 2, 3, 7), rect(22, 12, 10, 4)])
}

fn frame_rects(folder: &Folder, arguments: &str) -> Value {
    column(
        &folder.json(&format!("analyze {arguments}")),
        "frames",
        "rect",
    )
}

fn sprite_rects(folder: &Folder, arguments: &str) -> Value {
    column(
        &folder.json(&format!("collide --scene {arguments}")),
        "sprites",
        "rect",
    )
}

/// Runs the command, which must succeed with each of `words` on stderr.
#[track_caller]
fn assert_warns(folder: &Folder, command: &str, words: &[&str]) {
    let said = folder.run(command).ok().err;
    assert!(
        words.iter().all(|word| said.contains(word)),
        "{words:?} in {said}"
    );
}
