//! A PNG of 2048 px square or more is scanned as it is decoded, and must give what a whole one gives.

use png::{BitDepth, ColorType};
use spritebounds::{Colors, Mask, ReadOptions, Source};

use crate::support::*;

/// Just large enough, with a width that ends inside a byte and inside a word.
const SIZE: (u32, u32) = (2051, 2048);

/// Zeros, but for random bytes in a band of rows and at the very end.
fn encoded(color: ColorType, depth: BitDepth, transparency: Option<&[u8]>) -> Vec<u8> {
    let row_bytes = (SIZE.0 as usize * color.samples() * depth as usize).div_ceil(8);
    let mut data = vec![0; row_bytes * SIZE.1 as usize];
    let mut rng = fastrand::Rng::with_seed(1);
    rng.fill(&mut data[700 * row_bytes..710 * row_bytes]);
    rng.fill(data.last_chunk_mut::<9>().unwrap());

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIZE.0, SIZE.1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fastest);
    if color == ColorType::Indexed {
        encoder.set_palette(vec![90; 3 << depth as usize]);
    }
    if let Some(transparency) = transparency {
        encoder.set_trns(transparency);
    }
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&data).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn every_colour_type_gives_the_mask_of_the_whole_image() {
    let folder = Folder::new();
    for (color, depth, transparency) in [
        (ColorType::Rgba, BitDepth::Eight, None),
        (ColorType::Rgba, BitDepth::Sixteen, None),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, None),
        (ColorType::GrayscaleAlpha, BitDepth::Sixteen, None),
        (ColorType::Grayscale, BitDepth::One, Some(&[0_u8; 2][..])),
        (ColorType::Rgb, BitDepth::Eight, Some(&[0; 6])),
        (ColorType::Rgb, BitDepth::Eight, None),
        (ColorType::Indexed, BitDepth::Two, Some(&[0, 1, 0])),
    ] {
        let path = folder.write("a.png", encoded(color, depth, transparency));
        // Colours can be kept only by decoding the whole.
        let whole =
            Source::read(&path, &ReadOptions::default().with_colors(Colors::Preview)).unwrap();
        let streamed = read(&path);
        let mask: &Mask = &streamed.frames[0].mask;
        assert!(
            mask.count() > 1000 && *mask == whole.frames[0].mask,
            "{color:?} {depth:?}"
        );
        assert_eq!(
            streamed.warnings.len(),
            whole.warnings.len(),
            "{color:?} {depth:?}"
        );
    }
}

#[test]
fn one_that_is_cut_short_is_an_error() {
    let folder = Folder::new();
    let bytes = encoded(ColorType::Rgba, BitDepth::Eight, None);
    folder.write("a.png", &bytes[..bytes.len() / 2]);
    folder.run("analyze a.png").refused(&["a.png"]);
}
