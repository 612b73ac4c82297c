//! Grids, islands, atlases, animations and folders.

use image::{RgbaImage, imageops};
use serde_json::json;
use spritebounds::Mask;

use crate::fixtures::*;
use crate::support::*;

#[test]
fn cells_are_counted_as_tiled_counts_them() {
    let folder = Folder::new();
    folder.png("a.png", &block(199, 595));
    let result = folder.json("analyze a.png --grid 32x32 --margin 1 --spacing 1");
    assert_eq!(
        [
            &result["sheets"][0]["columns"],
            &result["sheets"][0]["rows"],
            &result["warnings"]
        ],
        [&json!(6), &json!(18), &json!([])]
    );
    assert_eq!(result["frames"][107]["region"], rect(166, 562, 32, 32));
    assert!(
        folder
            .run("analyze a.png --grid 64")
            .ok()
            .err
            .contains("past the last cell")
    );
    folder
        .run("analyze a.png --grid 200")
        .refused(&["a.png", "199x595"]);
    folder
        .run("analyze a.png --grid 0x4")
        .refused(&["a.png", "size 0"]);
    folder
        .run("analyze a.png --cells 6x18")
        .refused(&["--grid"]);
    assert_eq!(
        folder.json("analyze a.png --cells 6x18 --margin 1 --spacing 1")["frames"],
        result["frames"]
    );
}

#[test]
fn an_empty_cell_keeps_its_index() {
    let folder = Folder::new();
    folder.png("a.png", &mask("#....# #....."));
    let result = folder.json("analyze a.png --cells 3x1 --animation hop=0-2");
    assert_eq!(
        column(&result, "frames", "rect"),
        json!([rect(0, 0, 1, 2), null, rect(1, 0, 1, 1)])
    );
    assert_eq!(
        column(&result, "frames", "name"),
        json!(["a_0", "a_1", "a_2"])
    );
    assert_eq!(
        [
            &result["animations"][0]["rect"],
            &result["animations"][0]["jump"]
        ],
        [&rect(0, 0, 2, 2), &json!(1)]
    );
    folder
        .run("analyze a.png --cells 3x1 --animation hop=0-3")
        .refused(&["hop", "last frame"]);
}

#[test]
fn islands_come_in_reading_order_and_merge() {
    let folder = Folder::new();
    folder.png(
        "a.png",
        &mask("......## #.#...## #.#...## ........ ........ ..###..."),
    );
    let regions = |flags: &str| {
        column(
            &folder.json(&format!("analyze a.png --islands {flags}")),
            "frames",
            "region",
        )
    };
    assert_eq!(
        regions(""),
        json!([
            rect(0, 1, 1, 2),
            rect(2, 1, 1, 2),
            rect(6, 0, 2, 3),
            rect(2, 5, 3, 1)
        ])
    );
    assert_eq!(
        regions("--merge 1"),
        json!([rect(0, 1, 3, 2), rect(6, 0, 2, 3), rect(2, 5, 3, 1)])
    );
    assert_eq!(regions("--merge 2"), json!([rect(0, 0, 8, 6)]));
}

#[test]
fn every_atlas_format_undoes_turn_and_trim_however_it_was_saved() {
    let folder = with_pages();
    for (name, text) in ATLASES {
        for bytes in as_saved(
            &text
                .replace("\"f\"", "\"é\"")
                .replace("\nf\n", "\né\n")
                .replace(">f<", ">é<"),
        ) {
            let source = read(folder.write(name.to_uppercase(), bytes));
            let frame = &source.frames[0];
            assert_eq!(
                (
                    frame.name.as_str(),
                    frame.mask.size(),
                    rect_of(&frame.mask),
                    source.warnings.len()
                ),
                ("é", (8, 8), Some([3, 1, 1, 1]), 0),
                "{name}"
            );
        }
    }
}

#[test]
fn a_starling_frame_is_placed_by_its_negated_offset() {
    let folder = Folder::new();
    folder.png("a.png", &block(2, 2));
    let source = read(folder.write(
        "a.xml",
        r#"<TextureAtlas imagePath="renamed.png">
        <SubTexture name="f" x="0" y="0" width="2" height="2" frameX="-3" frameY="-1"
        frameWidth="8" frameHeight="8"/></TextureAtlas>"#,
    ));
    assert_eq!(
        (
            rect_of(&source.frames[0].mask),
            source.frames[0].mask.size()
        ),
        (Some([3, 1, 2, 2]), (8, 8))
    );
    assert!(source.warnings[0].message.contains("renamed.png"));
}

fn hash_atlas(folder: &Folder, frames: &str, rest: &str) {
    folder.png("a.png", &block(20, 20));
    folder.write(
        "a.json",
        format!("{{\"frames\": {{\n{frames}}}, {rest} \"meta\": {{\"image\": \"a.png\"}}}}"),
    );
}

#[test]
fn bad_entries_are_named_and_the_batch_goes_on() {
    let folder = Folder::new();
    folder.png("good.png", &block(1, 1));
    let cases = [
        (
            r#""f": {"frame": {"x":0,"y":0,"w":2,"h":2},
                "spriteSourceSize": {"x":4294967294,"y":0}, "sourceSize": {"w":8,"h":8}}"#,
            "frame \"f\"",
        ),
        (
            r#""f": {"frame": {"x":0,"y":-1,"w":2,"h":2}}"#,
            "frame \"f\"",
        ),
        (r#""f": {"frame": {"x":19,"y":0,"w":2,"h":2}}"#, "20x20"),
        (r#""f": {"frame": {"x":"left"}}"#, "frame \"f\": line 2"),
        (r#""f": {"frame": {"x":0,,"#, "line 2"),
    ];
    for (frames, said) in cases {
        hash_atlas(&folder, frames, "");
        assert_eq!(
            folder
                .run("analyze a.json good.png --json")
                .refused(&["a.json", said])
                .json()["frames"][0]["name"],
            "good"
        );
    }
    folder.write(
        "b.xml",
        "<TextureAtlas imagePath=\"a.png\">\n<SubTexture name=f/>",
    );
    folder.run("analyze b.xml").refused(&["b.xml", "line 2"]);
    folder.write("b.json", "{\n\"me");
    folder.run("analyze b.json").refused(&["b.json", "line 2"]);
    folder.write("b.atlas", "gone.png\nf\nbounds:0,0,1,1\n");
    folder
        .run("analyze b.atlas")
        .refused(&["b.atlas", "gone.png"]);
}

#[test]
fn the_frame_size_is_believed_over_the_trim_size() {
    let folder = Folder::new();
    hash_atlas(
        &folder,
        r#""f": {"frame": {"x":0,"y":0,"w":12,"h":14},
            "spriteSourceSize": {"x":0,"y":0,"w":18,"h":29}, "sourceSize": {"w":18,"h":29}}"#,
        "",
    );
    let result = folder.json("analyze a.json");
    assert_eq!(
        [&result["frames"][0]["rect"], &result["frames"][0]["size"]],
        [&rect(0, 0, 12, 14), &json!([18, 29])]
    );
    assert!(
        result["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("spriteSourceSize")
    );
}

#[test]
fn polygon_packed_frames_leave_their_neighbours_out() {
    let folder = Folder::new();
    hash_atlas(
        &folder,
        r#""f": {"frame": {"x":10,"y":10,"w":4,"h":4}, "verticesUV": [[10,10],[14,14],[10,14]],
            "triangles": [[0,1,2]]}"#,
        "",
    );
    assert_eq!(
        read(folder.path("a.json")).frames[0].mask,
        Mask::from_fn(4, 4, |x, y| x <= y)
    );
}

#[test]
fn names_pick_frames_and_make_animations() {
    let folder = Folder::new();
    let frames = [("1", 1), ("run-10", 2), ("run-9", 3), ("1", 4)]
        .map(|(name, w)| format!(r#""{name}": {{"frame": {{"x":0,"y":0,"w":{w},"h":1}}}}"#));
    hash_atlas(&folder, &frames.join(","), "");
    let result = folder.json("analyze a.json");
    assert_eq!(
        [&column(&result, "frames", "name"), &result["animations"]],
        [&json!(["1", "run-10", "run-9", "1~2"]), &json!([])]
    );
    assert_eq!(
        column(
            &folder.json("analyze a.json --animation auto"),
            "animations",
            "frames"
        ),
        json!([[2, 1]])
    );
    assert_eq!(
        column(
            &folder.json("collide a.json#1 a.json#2@5,0"),
            "sprites",
            "rect"
        ),
        json!([rect(0, 0, 1, 1), rect(5, 0, 3, 1)])
    );
    folder
        .run("collide a.json a.png")
        .refused(&["4 frames", "run-10"]);
    hash_atlas(
        &folder,
        &frames.join(","),
        r#""animations": {"dash": ["run-9", "1"]},"#,
    );
    assert_eq!(
        column(&folder.json("analyze a.json"), "animations", "frames"),
        json!([[2, 0]])
    );
}

#[test]
fn folders_count_each_picture_once_and_pass_over_the_rest() {
    let folder = with_pages();
    folder.write("hash.json", ATLASES[0].1);
    for (name, text) in [
        ("notes.txt", "BM is no bitmap"),
        ("package.json", "{\"frames\": 3}"),
        ("icon.svg", "<svg/>"),
        (".hidden/a.png", "x"),
        ("._a.png", "x"),
    ] {
        folder.write(name, text);
    }
    for number in [10, 2].iter() {
        folder.png(format!("sub/walk{number}.PNG"), &block(*number, 1));
    }
    let result = folder.json("analyze .");
    assert_eq!(
        [&column(&result, "frames", "name"), &result["warnings"]],
        [&json!(["acw", "f", "walk10", "walk2"]), &json!([])]
    );
    let walk = &folder.json("analyze sub --animation auto")["animations"][0];
    assert_eq!(
        [&walk["name"], &walk["rect"], &walk["jump"]],
        [&json!("walk"), &rect(0, 0, 10, 1), &json!(8)]
    );
}

#[test]
fn apng_steps_are_blended_and_disposed_of() {
    use png::{BlendOp, DisposeOp};
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 1);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_animated(4, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer
        .write_image_data(&[[255; 4], [0; 4], [0; 4], [0; 4]].concat())
        .unwrap();
    writer.set_frame_dimension(1, 1).unwrap();
    writer.set_blend_op(BlendOp::Over).unwrap();
    for (x, dispose) in [
        (1, DisposeOp::Previous),
        (2, DisposeOp::Background),
        (3, DisposeOp::None),
    ] {
        writer.set_frame_position(x, 0).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        writer.write_image_data(&[0, 0, 1, 1]).unwrap();
    }
    writer.finish().unwrap();
    let source = read(Folder::new().write("a.png", bytes));
    assert!(
        source
            .frames
            .iter()
            .map(|frame| frame.mask.clone())
            .eq(["#...", "##..", "#.#.", "#..#"].map(mask))
    );
    assert_eq!(source.animations[0].frames, [0, 1, 2, 3]);
}

#[test]
fn gif_and_webp_play_as_a_viewer_shows_them() {
    const DISPOSE: u8 = 1;
    let folder = Folder::new();
    let steps = ["#....", "#.#..", "#...#"].map(mask);
    for bytes in [
        gif(&steps.each_ref().map(image_of)),
        animated_webp(&[(0, 0), (2, DISPOSE), (4, 0)]),
    ] {
        assert_eq!(
            read(folder.write("a", bytes))
                .frames
                .into_iter()
                .map(|frame| frame.mask)
                .collect::<Vec<_>>(),
            steps
        );
    }
}

#[test]
fn a_tileset_is_cut_with_its_color_key() {
    let folder = Folder::new();
    let mut sheet = RgbaImage::from_pixel(7, 4, [255, 0, 255, 255].into());
    imageops::replace(&mut sheet, &image_of(&block(1, 1)), 5, 2);
    folder.image("a.png", &sheet);
    folder.write(
        "a.tsx",
        r#"<tileset name="t" tilewidth="2" tileheight="2" margin="1" spacing="1">
        <image source="a.png" trans="ff00ff" width="7" height="4"/></tileset>"#,
    );
    assert_eq!(
        column(&folder.json("analyze ."), "frames", "rect"),
        json!([null, rect(1, 1, 1, 1)])
    );
}

#[test]
fn an_aseprite_file_gives_its_visible_art_and_its_tags() {
    let steps = ["#.. ...", ".#. ...", "... ..#"].map(mask);
    let hop = Tag {
        name: "hop",
        frames: 1..=2,
        direction: 0,
        repeat: 0,
    };
    let source = read(Folder::new().write("a.aseprite", aseprite(&steps, &[hop])));

    let masks: Vec<Mask> = source
        .frames
        .iter()
        .map(|frame| frame.mask.clone())
        .collect();
    assert_eq!(masks, steps);
    assert_eq!(source.frames[2].duration, Some(30));
    assert_eq!(source.animations[0].name, "hop");
    assert_eq!(source.animations[0].frames, [1, 2]);
}

#[test]
fn an_aseprite_file_that_is_cut_short_anywhere_is_an_error() {
    let folder = Folder::new();
    let bytes = aseprite(&[block(2, 2), block(2, 2)], &[]);
    for length in 6..bytes.len() {
        let path = folder.write("a.aseprite", &bytes[..length]);
        assert!(
            spritebounds::Source::read(path, &Default::default()).is_err(),
            "{length} bytes"
        );
    }
}
