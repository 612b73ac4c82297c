//! Animated pictures that this crate writes.

use std::collections::HashMap;

use color_quant::NeuQuant;
use image::RgbaImage;

use crate::files::own_images::PNG_MARK;
use crate::parallel;
use crate::sorting::Sorting;

/// So many of a GIF's colours are the commonest ones, exactly. That keeps lines, text and most
/// pixel art true, and leaves the rest of the palette for shades.
const EXACT_COLORS: usize = 128;
const PALETTE_SIZE: usize = 256;
/// The quantiser learns from one in so many pixels.
const SAMPLING: i32 = 3;
/// In hundredths of a second. Browsers slow a shorter frame down to a tenth.
const MIN_GIF_DELAY: u64 = 2;

/// An opaque picture, and for how long it shows.
pub(crate) struct Showing {
    pub(crate) image: RgbaImage,
    pub(crate) milliseconds: u32,
}

/// Only steps that differ in size can fail, and they leave no bytes.
pub(crate) fn encode_apng(steps: &[Showing]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut write = || {
        let (width, height) = steps.first().map_or((0, 0), |step| step.image.dimensions());
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.add_text_chunk("Comment".into(), PNG_MARK.into())?;
        encoder.set_animated(steps.len() as u32, 0)?;
        let mut writer = encoder.write_header()?;
        for step in steps {
            writer.set_frame_delay(step.milliseconds.try_into().unwrap_or(u16::MAX), 1000)?;
            writer.write_image_data(&step.image)?;
        }
        writer.finish()
    };
    if write().is_ok() { bytes } else { Vec::new() }
}

/// All steps share one palette, so that nothing flickers.
pub(crate) fn encode_gif(steps: &[Showing]) -> Vec<u8> {
    let (palette, indices) = palette_for(steps);
    let mut bytes = Vec::new();
    let mut write = || {
        let (width, height) = steps.first().map_or((0, 0), |step| step.image.dimensions());
        let [width, height] = [width, height].map(|side| side as u16);
        let mut encoder = gif::Encoder::new(&mut bytes, width, height, palette.as_flattened())?;
        encoder.write_raw_extension(gif::Extension::Comment.into(), &[PNG_MARK.as_bytes()])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        // Each step ends as near its true time as it can, so rounding does not add up.
        let mut true_time = 0;
        let mut hundredths = 0;
        for step in steps {
            true_time += u64::from(step.milliseconds);
            let delay = ((true_time + 5) / 10)
                .saturating_sub(hundredths)
                .max(MIN_GIF_DELAY);
            hundredths += delay;
            let (pixels, _) = step.image.as_chunks::<4>();
            let buffer: Vec<u8> = pixels.iter().map(|pixel| indices[pixel]).collect();
            let frame = gif::Frame::from_indexed_pixels(width, height, buffer, None);
            encoder.write_frame(&gif::Frame {
                delay: delay.try_into().unwrap_or(u16::MAX),
                ..frame
            })?;
        }
        encoder.into_inner().map(drop)
    };
    if write().is_ok() { bytes } else { Vec::new() }
}

/// A full palette, and the place in it of each colour that the steps have.
fn palette_for(steps: &[Showing]) -> (Vec<[u8; 3]>, HashMap<[u8; 4], u8>) {
    let mut counts: HashMap<[u8; 4], usize> = HashMap::new();
    for step in steps {
        for run in step.image.as_chunks::<4>().0.chunk_by(|a, b| a == b) {
            *counts.entry(run[0]).or_default() += run.len();
        }
    }
    let mut colors: Vec<[u8; 4]> = counts.keys().copied().collect();
    colors.order_by_key(|color| (std::cmp::Reverse(counts[color]), *color));
    let mut palette = colors.clone();
    if palette.len() > PALETTE_SIZE {
        let rest = palette.split_off(EXACT_COLORS);
        let shades = NeuQuant::new(
            SAMPLING,
            PALETTE_SIZE - EXACT_COLORS,
            rest.repeat(SAMPLING as usize).as_flattened(),
        );
        palette.extend_from_slice(shades.color_map_rgba().as_chunks::<4>().0);
    }
    let mut palette: Vec<[u8; 3]> = palette
        .iter()
        .map(|&[red, green, blue, _]| [red, green, blue])
        .collect();
    palette.resize(PALETTE_SIZE, [0; 3]);
    let nearest = |color: [u8; 4]| {
        let distance = |&place: &u8| -> u32 {
            let channels = palette[usize::from(place)].into_iter().zip(color);
            channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        (color, (0..=u8::MAX).min_by_key(distance).unwrap_or(0))
    };
    let indices = parallel::map(colors, nearest).into_iter().collect();
    (palette, indices)
}
