//! How an Aseprite file's frames are drawn.

use std::io::Write;

use fastrand::Rng;
use spritebounds::{ReadOptions, Source};

use super::*;
use crate::fixtures::{aseprite_block as chunk, aseprite_string, words};

const HAS_LAYER_OPACITY: u16 = 1;
const COMPOSES_GROUPS: u16 = 2;
const OPAQUE: [u8; 4] = [90, 60, 30, 255];

/// A file of 4 px a side, from each frame's chunks.
fn file(bits: u16, flags: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut header = words(&[frames.len() as u16, 4, 4, bits, flags]);
    header.resize(122, 0);
    let frame = |chunks: &Vec<Vec<u8>>| {
        chunk(
            0xf1fa,
            &[words(&[chunks.len() as u16, 100, 0, 0, 0]), chunks.concat()],
        )
    };
    chunk(0xa5e0, &[header, frames.iter().flat_map(frame).collect()])
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

/// `kind` is 0 for an image, 1 for a group and 2 for a tilemap.
fn layer(kind: u16, depth: u16, blend_mode: u16, opacity: u8) -> Vec<u8> {
    let tileset = if kind == 2 { longs(&[0]) } else { Vec::new() };
    chunk(
        0x2004,
        &[
            words(&[1, kind, depth, 0, 0, blend_mode]),
            vec![opacity, 0, 0, 0],
            aseprite_string("l"),
            tileset,
        ],
    )
}

fn cel(layer: u16, [x, y]: [i16; 2], opacity: u8, kind: u16, content: &[Vec<u8>]) -> Vec<u8> {
    chunk(
        0x2005,
        &[
            words(&[layer, x as u16, y as u16]),
            vec![opacity],
            words(&[kind]),
            vec![0; 7],
            content.concat(),
        ],
    )
}

fn image_cel(layer: u16, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
    cel(layer, [0, 0], 255, 2, &[words(&size), packed(pixels)])
}

fn palette(length: u32, first: u32, alphas: &[u8]) -> Vec<u8> {
    let colors = alphas
        .iter()
        .flat_map(|&alpha| [0, 0, 9, 9, 9, alpha])
        .collect();
    chunk(
        0x2019,
        &[
            longs(&[length, first, first + alphas.len() as u32 - 1, 0, 0]),
            colors,
        ],
    )
}

fn masks(bytes: Vec<u8>) -> Vec<Mask> {
    let folder = Folder::new();
    read(folder.write("a.aseprite", bytes))
        .frames
        .into_iter()
        .map(|frame| frame.mask)
        .collect()
}

#[test]
fn tiles_are_flipped() {
    let [x, y, diagonal] = [1 << 31, 1 << 30, 1 << 29];
    let tiles = [mask(".... .... .... ...."), mask("###. #... .... ....")]
        .map(|tile| image_of(&tile).into_raw());
    let strip = packed(&tiles.concat());
    let tileset = chunk(
        0x2023,
        &[
            longs(&[0, 6, 2]),
            words(&[4, 4, 1]),
            vec![0; 14],
            aseprite_string("t"),
            longs(&[strip.len() as u32]),
            strip,
        ],
    );
    let tilemap = |flips: u32| {
        cel(
            0,
            [0, 0],
            255,
            3,
            &[
                words(&[1, 1, 32]),
                longs(&[diagonal - 1, x, y, diagonal]),
                vec![0; 10],
                packed(&longs(&[1 | flips])),
            ],
        )
    };
    let mut frames = [x, y, diagonal, diagonal | x].map(|flips| vec![tilemap(flips)]);
    frames[0].splice(0..0, [tileset, layer(2, 0, 0, 255)]);
    let expected = [
        ".### ...# .... ....",
        ".... .... #... ###.",
        "##.. #... #... ....",
        "..## ...# ...# ....",
    ];
    assert!(masks(file(32, 0, &frames)) == expected.map(mask));
}

#[test]
fn a_later_frame_changes_part_of_the_palette_and_an_index_past_it_is_clear() {
    let row = || image_cel(0, [4, 1], &[0, 1, 2, 200]);
    let frames = [
        vec![palette(3, 0, &[255, 255, 0]), layer(0, 0, 0, 255), row()],
        vec![palette(3, 2, &[255]), row()],
    ];
    assert!(masks(file(8, 0, &frames)) == [".#.. .... .... ....", ".##. .... .... ...."].map(mask));
}

#[test]
fn opacity_counts_only_if_the_header_says_so() {
    let count = |flags: u16, [group, member]: [u8; 2]| {
        let chunks = vec![
            layer(1, 0, 0, group),
            layer(0, 1, 0, member),
            image_cel(1, [1, 1], &OPAQUE),
        ];
        masks(file(32, flags, &[chunks]))[0].count()
    };
    assert_eq!(
        [0, HAS_LAYER_OPACITY].map(|flags| count(flags, [255, 0])),
        [1, 0]
    );
    assert_eq!(
        [HAS_LAYER_OPACITY, HAS_LAYER_OPACITY | COMPOSES_GROUPS]
            .map(|flags| count(flags, [0, 255])),
        [1, 0]
    );
}

#[test]
fn a_file_of_one_frame_is_cut_like_an_image() {
    let folder = Folder::new();
    folder.write("t.aseprite", crate::fixtures::aseprite(&[two_cells()], &[]));
    assert_eq!(frame_rects(&folder, "t.aseprite --grid 16"), two_frames());
    folder.shell("spritebounds export t.aseprite --grid 16 --to json -o h.json && spritebounds check h.json").ok();
    folder
        .run("export t.aseprite --grid 16 --to tiled -o t.tsx")
        .ok();
    assert_eq!(frame_rects(&folder, "t.tsx"), two_frames());
}

/// The twin is another reader, which follows Aseprite's own arithmetic.
#[test]
fn layers_are_blended_as_another_reader_blends_them() {
    let folder = Folder::new();
    let mut rng = Rng::with_seed(17);
    for mode in (0..19).cycle().take(114) {
        let mut pixels = || Vec::from_iter((0..64).map(|_| rng.u8(..)));
        let [under, above] = [pixels(), pixels()];
        let corner = [rng.i16(-2..3), rng.i16(-2..3)];
        let layers = [layer(0, 0, 0, rng.u8(..)), layer(0, 0, mode, rng.u8(..))];
        let cels = [
            image_cel(0, [4, 4], &under),
            cel(1, corner, rng.u8(..), 0, &[words(&[4, 4]), above]),
        ];
        let bytes = file(32, HAS_LAYER_OPACITY, &[[layers, cels].concat()]);
        let expected = ah_asefile::AsepriteFile::read(&bytes[..])
            .unwrap()
            .frame(0)
            .image();

        let mut options = ReadOptions::default();
        options.solid.threshold = rng.u8(1..).into();
        let found = Source::read(folder.write("a.aseprite", bytes), &options).unwrap();
        assert!(
            found.frames[0].mask == Mask::from_image(&expected, &options.solid),
            "mode {mode}"
        );
    }
}

#[test]
fn each_blend_mode_gives_the_other_readers_colors() {
    let folder = Folder::new();
    let mut rng = Rng::with_seed(3);
    for mode in 0..19 {
        let mut pixels =
            || Vec::from_iter((0..64).map(|index| if index % 4 == 3 { 255 } else { rng.u8(..) }));
        let chunks = vec![
            layer(0, 0, 0, 255),
            layer(0, 0, mode, 255),
            image_cel(0, [4, 4], &pixels()),
            image_cel(1, [4, 4], &pixels()),
        ];
        let bytes = file(32, HAS_LAYER_OPACITY, &[chunks]);
        let expected = ah_asefile::AsepriteFile::read(&bytes[..])
            .unwrap()
            .frame(0)
            .image();
        folder.write("a.aseprite", bytes);
        let written = folder.json("export a.aseprite --to tiled -o out/a.tsx")["written"].clone();
        let image = written
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_str)
            .find(|path| path.ends_with(".png"));
        let found = image::open(folder.path(image.unwrap()))
            .unwrap()
            .into_rgba8();
        let worst = found
            .iter()
            .zip(expected.iter())
            .map(|(a, b)| a.abs_diff(*b))
            .max();
        assert!(worst <= Some(2), "mode {mode} is off by {worst:?}");
    }
}

#[test]
fn a_slice_can_be_a_sprite_and_the_source_of_a_sliced_sheet_is_no_second_sprite() {
    let slice = chunk(
        0x2022,
        &[
            longs(&[1, 0, 0]),
            aseprite_string("log"),
            longs(&[0, 1, 2, 3, 2]),
        ],
    );
    let chunks = vec![
        layer(0, 0, 0, 255),
        image_cel(0, [4, 4], &OPAQUE.repeat(16)),
        slice,
    ];
    let folder = Folder::new();
    folder.write("art/a.aseprite", file(32, 0, &[chunks]));
    assert_eq!(
        frame_rects(&folder, "art/a.aseprite#log"),
        json!([rect(0, 0, 3, 2)])
    );
    folder
        .run("export art/a.aseprite#log --to json -o log.json")
        .ok();
    folder.run("check log.json").ok();

    folder.png("art/a.png", &block(4, 4));
    let frames = json!({"top": {"frame": rect(0, 0, 4, 2)}, "bottom": {"frame": rect(0, 2, 4, 2)}});
    folder.write(
        "art/a.json",
        json!({"frames": frames, "meta": {"image": "a.png"}}).to_string(),
    );
    assert_eq!(
        column(&folder.json("analyze art"), "frames", "name"),
        json!(["top", "bottom"])
    );
}
