//! Files in other programs' formats, written from scratch.

use std::io::Write;

use image::RgbaImage;
use image::codecs::gif::{GifEncoder, Repeat};
use spritebounds::Mask;

use crate::support::*;

/// A tag of an Aseprite file.
pub struct Tag {
    pub name: &'static str,
    pub frames: std::ops::RangeInclusive<u16>,
    /// 0 is forward, 1 reverse, 2 ping-pong and 3 reversed ping-pong.
    pub direction: u8,
    /// How often it plays. 0 is for ever.
    pub repeat: u16,
}

/// Little-endian 16-bit numbers.
pub fn words(values: &[u16]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

pub fn aseprite_string(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

/// A file, a frame and a chunk each start with their whole length, and then a 16-bit type.
pub fn aseprite_block(kind: u16, data: &[Vec<u8>]) -> Vec<u8> {
    let data = data.concat();
    let length = data.len() as u32 + 6;
    [length.to_le_bytes().into(), words(&[kind]), data].concat()
}

/// One of an Aseprite file's layers. A group has no art.
pub struct Layer<'a> {
    pub name: &'a str,
    pub flags: u16,
    /// How many groups it is in.
    pub depth: u16,
    /// One for each frame.
    pub art: Vec<Mask>,
}

pub const VISIBLE: u16 = 1;

fn layer_chunk(layer: &Layer) -> Vec<u8> {
    let is_group = u16::from(layer.art.is_empty());
    let opacity = vec![255, 0, 0, 0];
    let header = words(&[layer.flags, is_group, layer.depth, 0, 0, 0]);
    aseprite_block(0x2004, &[header, opacity, aseprite_string(layer.name)])
}

fn cel_chunk(layer: u16, mask: &Mask) -> Vec<u8> {
    const COMPRESSED: u16 = 2;
    let (width, height) = mask.size();
    let mut pixels = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    pixels.write_all(&image_of(mask)).unwrap();
    let opacity = vec![255];
    let reserved = vec![0; 7];
    let size = words(&[width as u16, height as u16]);
    let pixels = pixels.finish().unwrap();
    aseprite_block(
        0x2005,
        &[
            words(&[layer, 0, 0]),
            opacity,
            words(&[COMPRESSED]),
            reserved,
            size,
            pixels,
        ],
    )
}

fn tags_chunk(tags: &[Tag]) -> Vec<u8> {
    let mut data = vec![words(&[tags.len() as u16]), vec![0; 8]];
    for tag in tags {
        data.push(words(&[*tag.frames.start(), *tag.frames.end()]));
        data.push(vec![tag.direction]);
        data.push(words(&[tag.repeat]));
        data.push(vec![0; 10]);
        data.push(aseprite_string(tag.name));
    }
    aseprite_block(0x2018, &data)
}

/// An RGBA file in which frame n lasts 10(n + 1) ms. Above the art lie a hidden layer and a
/// reference layer, both solid all over.
pub fn aseprite(frames: &[Mask], tags: &[Tag]) -> Vec<u8> {
    aseprite_with_slices(frames, tags, &[])
}

/// A name, and for each key its frame, x, y, width and height.
pub type Slice<'a> = (&'a str, &'a [[i32; 5]]);

fn slice_chunk((name, keys): &Slice) -> Vec<u8> {
    let numbers = |values: &[i32]| {
        values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect()
    };
    let header = numbers(&[keys.len() as i32, 0, 0]);
    aseprite_block(
        0x2022,
        &[header, aseprite_string(name), numbers(keys.as_flattened())],
    )
}

pub fn aseprite_with_slices(frames: &[Mask], tags: &[Tag], slices: &[Slice]) -> Vec<u8> {
    const REFERENCE: u16 = 64;

    let (width, height) = frames[0].size();
    let filled = vec![block(width, height); frames.len()];
    let layers = [
        (VISIBLE, frames),
        (0, &filled),
        (VISIBLE | REFERENCE, &filled),
    ];
    let layers = layers.map(|(flags, art)| Layer {
        name: "layer",
        flags,
        depth: 0,
        art: art.into(),
    });
    aseprite_of_layers(&layers, tags, slices)
}

/// The first layer must be no group.
pub fn aseprite_of_layers(layers: &[Layer], tags: &[Tag], slices: &[Slice]) -> Vec<u8> {
    const BITS_PER_PIXEL: u16 = 32;

    let frames = &layers[0].art;

    let (width, height) = frames[0].size();
    let mut header = words(&[
        frames.len() as u16,
        width as u16,
        height as u16,
        BITS_PER_PIXEL,
    ]);
    header.resize(122, 0);
    let mut file = vec![header];
    for index in 0..frames.len() as u16 {
        let mut chunks = Vec::new();
        if index == 0 {
            chunks.extend(layers.iter().map(layer_chunk));
            chunks.push(tags_chunk(tags));
            chunks.extend(slices.iter().map(slice_chunk));
        }
        for (layer, number) in layers.iter().zip(0..) {
            chunks.extend(
                layer
                    .art
                    .get(usize::from(index))
                    .map(|mask| cel_chunk(number, mask)),
            );
        }
        let frame_header = words(&[chunks.len() as u16, 10 * (index + 1), 0, 0, 0]);
        file.push(aseprite_block(0xf1fa, &[frame_header, chunks.concat()]));
    }
    aseprite_block(0xa5e0, &file)
}

/// One frame, "f": upright 2x3 with its top-left pixel solid, at 3,1 on an 8x8 canvas. `cw.png` and
/// `acw.png` store it turned.
pub const ATLASES: [(&str, &str); 8] = [
    (
        "hash.json",
        r#"{"frames": {"f": {"frame": {"x":0,"y":0,"w":2,"h":3}, "rotated": true,
        "spriteSourceSize": {"x":3,"y":1,"w":2,"h":3}, "sourceSize": {"w":8,"h":8}}},
        "meta": {"image": "cw.png", "scale": "1"}}"#,
    ),
    (
        "multi.json",
        r#"{"textures": [{"image": "cw.png", "frames": [{"filename": "f",
        "frame": {"x":0,"y":0,"w":2,"h":3}, "rotated": true,
        "spriteSourceSize": {"x":3,"y":1,"w":2,"h":3}, "sourceSize": {"w":8,"h":8}}]}]}"#,
    ),
    (
        "starling.xml",
        r#"<!-- first --><?xml version="1.0" encoding="UTF-8"?>
        <TextureAtlas imagePath="cw.png">
            <SubTexture name="f" x="0" y="0" width="3.0" height="2" rotated="true" frameX="-3"
            frameY="-1" frameWidth="8" frameHeight="8"/></TextureAtlas>"#,
    ),
    (
        "old.atlas",
        "\nacw.png\nsize: 3, 2\nformat: RGBA8888\nf\n  rotate: true\n  xy: 0, 0\n  \
         size: 2, 3\n  orig: 8, 8\n  offset: 3, 4\n  index: -1\n",
    ),
    (
        "new.atlas.txt",
        "acw.png\nsize:3,2\nf\nbounds:0,0,2,3\noffsets:3,4,8,8\nrotate:90\n",
    ),
    (
        "spine.atlas",
        "cw.png\nf\nbounds:0,0,2,3\noffsets:3,4,8,8\nrotate:270\n",
    ),
    (
        "two.plist",
        "<!DOCTYPE plist PUBLIC \"a\" \"b\"><plist><dict><key>frames</key><dict>
        <key>f</key><dict><key>frame</key><string>{{0,0},{2,3}}</string>
        <key>offset</key><string>{0,1.5}</string><key>rotated</key><true/><key>sourceSize</key>
            <string>{8,8}</string></dict></dict>
        <key>metadata</key><dict><key>textureFileName</key>
            <string>cw.png</string></dict></dict></plist>",
    ),
    (
        "three.plist",
        "<plist><dict><key>frames</key><dict><key>f</key><dict><key>aliases</key>
        <array/><key>textureRect</key><string>{{0,0},{2,3}}</string>
        <key>spriteOffset</key><string>{0,1.5}</string><key>textureRotated</key><true/>
            <key>spriteSourceSize</key><string>{8,8}</string></dict></dict>
        <key>metadata</key><dict><key>realTextureFileName</key>
            <string>cw.png</string></dict></dict></plist>",
    ),
];

pub fn with_pages() -> Folder {
    let folder = Folder::new();
    folder.png("cw.png", &mask("..# ..."));
    folder.png("acw.png", &mask("... #.."));
    folder
}

/// The same text as Windows and old editors save it.
pub fn as_saved(text: &str) -> [Vec<u8>; 5] {
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let latin = text.chars().map(|letter| letter as u8).collect();
    [
        text.into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        latin,
    ]
}

/// It loops for ever.
pub fn gif(frames: &[RgbaImage]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new(&mut bytes);
    encoder.set_repeat(Repeat::Infinite).unwrap();
    encoder
        .encode_frames(frames.iter().cloned().map(image::Frame::new))
        .unwrap();
    drop(encoder);
    bytes
}

/// A chunk of a RIFF file, padded to an even length.
fn riff_chunk(name: &str, data: &[u8]) -> Vec<u8> {
    let length = (data.len() as u32).to_le_bytes();
    let padding = vec![0; data.len() % 2];
    [name.as_bytes(), &length, data, &padding].concat()
}

/// On a 5x1 canvas. Each step is one pixel at an even x, with its flags, and lasts 50 ms.
pub fn animated_webp(steps: &[(u8, u8)]) -> Vec<u8> {
    const ANIMATED_WITH_ALPHA: u8 = 0x12;
    const FILE_HEADER_BYTES: usize = 12;

    let mut still = std::io::Cursor::new(Vec::new());
    image_of(&block(1, 1))
        .write_to(&mut still, image::ImageFormat::WebP)
        .unwrap();
    let pixel = &still.get_ref()[FILE_HEADER_BYTES..];

    let mut body = b"WEBP".to_vec();
    body.extend(riff_chunk(
        "VP8X",
        &[ANIMATED_WITH_ALPHA, 0, 0, 0, 4, 0, 0, 0, 0, 0],
    ));
    body.extend(riff_chunk("ANIM", &[255, 255, 255, 255, 0, 0]));
    for &(x, flags) in steps {
        let header = [x / 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 50, 0, 0, flags];
        body.extend(riff_chunk("ANMF", &[&header, pixel].concat()));
    }
    riff_chunk("RIFF", &body)
}

pub fn write_map(folder: &Folder, tileset: &str, layers: &str) {
    folder.png("t.png", &Mask::from_fn(16, 16, |x, y| x < 4 && y < 8));
    folder.write(
        "t.tsx",
        format!(
            r#"<tileset name="t" tilewidth="16" tileheight="16"
        tilecount="1" columns="1" {tileset}<image source="t.png" width="16" height="16"/>
        <tile id="0" type="stone"/></tileset>"#
        ),
    );
    folder.write(
        "m.tmx",
        format!(
            r#"<map version="1.8" orientation="orthogonal" width="4"
        height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="t.tsx"/>{layers}</map>"#
        ),
    );
}
