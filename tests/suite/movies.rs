//! Pictures that play.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, Frame, RgbaImage};
use spritebounds::Mask;

use crate::support::*;

const ART: [u8; 4] = [200, 90, 40, 255];

/// `bar.json`: a bar that grows, with steps out of order and of three lengths.
fn growing_bar() -> Folder {
    let folder = Folder::new();
    folder.png(
        "bar.png",
        &Mask::from_fn(48, 16, |x, y| y >= 4 && x % 16 < 4 * (x / 16 + 1)),
    );
    folder
        .run("export bar.png --grid 16 --animation grow=0-2 --shape rect --to json -o bar.json")
        .ok();
    folder.edit("bar.json", |file| {
        file["animations"][0]["steps"] = serde_json::json!([
            {"frame": 2, "duration": 250},
            {"frame": 0, "duration": 40},
            {"frame": 1, "duration": 1000},
        ]);
    });
    folder
}

fn played(folder: &Folder, name: &str) -> Vec<Frame> {
    let bytes = Cursor::new(std::fs::read(folder.path(name)).unwrap());
    let frames = if name.ends_with(".gif") {
        GifDecoder::new(bytes).unwrap().into_frames()
    } else {
        PngDecoder::new(bytes)
            .unwrap()
            .apng()
            .unwrap()
            .into_frames()
    };
    frames.collect_frames().unwrap()
}

fn art_width(picture: &RgbaImage) -> u32 {
    let (width, height) = picture.dimensions();
    let art = Mask::from_fn(width, height, |x, y| picture.get_pixel(x, y).0 == ART);
    art.rect().unwrap().w
}

#[test]
fn an_animation_plays_in_its_own_order_and_timing() {
    let folder = growing_bar();
    for name in ["out.gif", "out.apng"] {
        folder
            .run(&format!("analyze bar.json --zoom 20 -o {name}"))
            .ok();
        let frames = played(&folder, name);
        let milliseconds = |frame: &Frame| std::time::Duration::from(frame.delay()).as_millis();
        assert_eq!(
            frames.iter().map(milliseconds).collect::<Vec<_>>(),
            [250, 40, 1000],
            "{name}"
        );
        // The hitbox's line hides less than one of the art's pixels.
        let art_pixels = |frame: &Frame| art_width(frame.buffer()).div_ceil(20);
        assert_eq!(
            frames.iter().map(art_pixels).collect::<Vec<_>>(),
            [12, 4, 8],
            "{name}"
        );
    }
}

#[test]
fn export_and_update_draw_what_they_wrote() {
    let folder = growing_bar();
    folder
        .run("export bar.json --to godot -o bar.tscn --picture exported.gif")
        .ok();
    assert_eq!(played(&folder, "exported.gif").len(), 3);

    let folder = Folder::with_samples();
    folder.shell("spritebounds init samples && cd samples && spritebounds update --picture ../updated.png").ok();
    assert!(image::open(folder.path("updated.png")).unwrap().width() > 600);
}

#[test]
fn a_picture_that_plays_is_not_taken_for_art() {
    let folder = growing_bar();
    for name in ["out.gif", "out.apng"] {
        folder.run(&format!("analyze bar.json -o {name}")).ok();
    }
    assert_eq!(
        column(&folder.json("analyze . --grid none"), "frames", "name"),
        serde_json::json!(["bar"])
    );
}

#[test]
fn a_command_with_nothing_to_play_refuses_a_gif() {
    growing_bar()
        .run("collide bar.png bar.png -o out.gif")
        .refused(&["out.gif", ".png"]);
}
