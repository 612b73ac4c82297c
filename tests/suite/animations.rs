//! Animations keep their order, their repeat and their timing.

use image::codecs::gif::{GifEncoder, Repeat};
use serde_json::{Value, json};

use crate::fixtures::{ATLASES, Tag, aseprite, gif, with_pages};
use crate::support::*;

fn exported_animations(folder: &Folder, arguments: &str) -> Value {
    folder
        .run(&format!("export {arguments} --to json -o h.json"))
        .ok();
    folder.stored("h.json")["animations"].clone()
}

fn two_steps() -> [image::RgbaImage; 2] {
    [image_of(&disc(8)), image_of(&block(8, 8))]
}

#[test]
fn a_span_that_counts_down_plays_backwards() {
    let folder = Folder::new();
    folder.png("s.png", &block(12, 4));
    let animations = exported_animations(&folder, "s.png --grid 4 --animation back=2-0");
    assert_eq!(column(&animations[0], "steps", "frame"), json!([2, 1, 0]));
}

#[test]
fn aseprite_tags_keep_their_direction_and_repeat() {
    let folder = Folder::new();
    let tag = |name, direction, repeat| Tag {
        name,
        frames: 0..=3,
        direction,
        repeat,
    };
    let tags = [tag("sway", 3, 0), tag("die", 0, 1)];
    folder.write("a.aseprite", aseprite(&vec![disc(8); 4], &tags));
    let animations = exported_animations(&folder, "a.aseprite");
    assert_eq!(
        column(&animations[0], "steps", "frame"),
        json!([3, 2, 1, 0, 1, 2])
    );
    assert_eq!(
        column(&animations[1], "steps", "duration"),
        json!([10, 20, 30, 40])
    );
    assert_eq!(
        [&animations[0]["repeat"], &animations[1]["repeat"]],
        [&json!(null), &json!(1)]
    );

    folder.run("export a.aseprite --to godot -o a.tscn").ok();
    assert_eq!(folder.text("a.tscn").matches("loop_mode").count(), 1);
}

#[test]
fn a_gif_loops_only_if_it_says_so() {
    let folder = Folder::new();
    for (repeat, passes) in [
        (None, json!(1)),
        (Some(Repeat::Finite(2)), json!(3)),
        (Some(Repeat::Infinite), json!(null)),
    ] {
        let mut bytes = Vec::new();
        let mut encoder = GifEncoder::new(&mut bytes);
        if let Some(repeat) = repeat {
            encoder.set_repeat(repeat).unwrap();
        }
        encoder
            .encode_frames(two_steps().map(image::Frame::new))
            .unwrap();
        drop(encoder);
        folder.write("a.gif", bytes);
        assert_eq!(exported_animations(&folder, "a.gif")[0]["repeat"], passes);
    }
}

#[test]
fn a_duration_belongs_to_a_step_and_not_to_its_tile() {
    let folder = Folder::new();
    folder.png("t.png", &block(16, 8));
    folder.write(
        "t.tsx",
        r#"<tileset name="t" tilewidth="8" tileheight="8" tilecount="2" columns="2">
        <image source="t.png" width="16" height="8"/><tile id="0"><animation>
        <frame tileid="0" duration="900"/><frame tileid="1" duration="50"/>
        <frame tileid="0" duration="70"/></animation></tile></tileset>"#,
    );
    let animations = exported_animations(&folder, "t.tsx");
    assert_eq!(
        column(&animations[0], "steps", "duration"),
        json!([900, 50, 70])
    );
    folder.run("export t.tsx --to godot -o t.tscn").ok();
    assert!(folder.text("t.tscn").contains("length = 1.02\n"));
}

#[test]
fn animations_that_share_a_first_frame_reach_tiled_or_are_named() {
    let folder = Folder::new();
    folder.png("s.png", &block(8, 4));
    let spans = "--animation a=0-1 --animation b=0-1 --animation lost=0-1";
    let run = folder
        .run(&format!(
            "export s.png --grid 4 {spans} --to tiled -o s.tsx"
        ))
        .ok();
    assert_eq!(folder.text("s.tsx").matches("<animation>").count(), 2);
    assert!(run.err.contains("lost"), "{}", run.err);
}

#[test]
fn a_gif_cut_short_is_an_error_unless_only_its_last_byte_is_missing() {
    let folder = Folder::new();
    let whole = gif(&two_steps());
    let first_frame = gif(&two_steps()[..1]).len() - 1;
    for length in first_frame + 1..whole.len() - 1 {
        folder.write("a.gif", &whole[..length]);
        folder.run("analyze a.gif").refused(&["a.gif"]);
    }
    folder.write("a.gif", &whole[..whole.len() - 1]);
    assert_eq!(
        column(&folder.json("analyze a.gif"), "frames", "index"),
        json!([0, 1])
    );
}

#[test]
fn an_animation_of_frames_that_are_gone_is_left_out() {
    let folder = with_pages();
    let atlas = ATLASES[0]
        .1
        .replace(r#""meta""#, r#""animations": {"walk": ["gone"]}, "meta""#);
    folder.write("a.json", atlas);
    folder.run("export a.json --to godot -o a.tscn").ok();
    assert!(!folder.text("a.tscn").contains("AnimationPlayer"));
}
