//! PNG and APNG, straight from the `png` crate: `image` cannot play 16-bit APNG.

use std::path::Path;

use image::metadata::Orientation;
use image::{GenericImage, Rgba, RgbaImage, imageops};
use png::{BitDepth, BlendOp, ColorType, DisposeOp, FrameControl, Transformations};

use super::Source;
use super::animated::FrameCollector;
use super::decoded::{Decoded, damaged};
use super::sniff::Reader;
use super::streamed::Streamed;
use crate::error::Result;
use crate::limits;
use crate::mask::Solid;
use crate::memory::Reservation;
use crate::options::ReadOptions;

/// For the decoder's own buffers, which hold a few rows. Its limit leaves out the picture itself.
const MAX_DECODER_BYTES: usize = 256 << 20;

/// A file whose header has been read.
pub(crate) struct Png(png::Reader<Reader>);

impl Png {
    pub(crate) fn open(reader: Reader, max_pixels: u64) -> Result<Self> {
        let mut decoder = png::Decoder::new_with_limits(
            reader,
            png::Limits {
                bytes: MAX_DECODER_BYTES,
            },
        );
        decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        limits::check_pixels("the image", width.into(), height.into(), max_pixels)?;
        decoder.read_info().map(Self).map_err(damaged)
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        self.0.info().size()
    }

    pub(crate) fn frame_count(&self) -> u64 {
        self.0
            .info()
            .animation_control
            .map_or(1, |control| control.num_frames.into())
    }

    /// Whether its first picture is only for viewers that cannot animate.
    pub(crate) fn has_fallback(&self) -> bool {
        let info = self.0.info();
        info.animation_control.is_some() && info.frame_control.is_none()
    }

    /// The first frame of one that [has a fallback](Png::has_fallback).
    pub(crate) fn first_frame(mut self) -> Result<Decoded> {
        let (width, height) = self.size();
        self.next_picture()?;
        let patch = self.next_picture()?;
        let mut canvas = RgbaImage::new(width, height);
        draw(
            &mut canvas,
            &patch,
            &self.0.info().frame_control.unwrap_or_default(),
        );
        Decoded::drawn(canvas)
    }

    /// The first picture.
    pub(crate) fn still(mut self) -> Result<Decoded> {
        let _memory = Reservation::checked(self.pixels() * self.bytes_per_pixel().max(4) as u64)?;
        let image = self.next_picture()?;
        Ok(self.decoded(image, _memory))
    }

    /// Whether its rows come in order, each once.
    pub(crate) fn can_be_streamed(&self) -> bool {
        !self.0.info().interlaced && self.0.info().animation_control.is_none()
    }

    /// The picture of one that [can be streamed](Png::can_be_streamed), without its colours.
    pub(crate) fn streamed(mut self, solid: &Solid) -> Result<Decoded<Streamed>> {
        // At the worst every alpha is kept, beside two copies of the bits.
        let _memory = Reservation::checked(self.pixels() + self.pixels() / 3)?;
        let (color, depth) = self.0.output_color_type();
        let mut picture = Streamed::new(self.size(), solid);
        let mut bytes = Vec::new();
        for _ in 0..self.0.info().height {
            let row = self.0.next_row().map_err(damaged)?;
            let row = row
                .ok_or_else(|| damaged("its pixels do not fill it"))?
                .data();
            if (color, depth) == (ColorType::Rgba, BitDepth::Eight) {
                picture.add_row(row.as_chunks().0);
            } else {
                row.clone_into(&mut bytes);
                bytes = as_rgba(bytes, color, depth);
                picture.add_row(bytes.as_chunks().0);
            }
        }
        // This reads to the end of the picture's data, as decoding it whole does.
        self.0.next_row().map_err(damaged)?;
        Ok(self.decoded(picture, _memory))
    }

    fn pixels(&self) -> u64 {
        u64::from(self.0.info().width) * u64::from(self.0.info().height)
    }

    fn decoded<P>(&self, image: P, _memory: Reservation) -> Decoded<P> {
        let info = self.0.info();
        let has_alpha = info.trns.is_some()
            || matches!(info.color_type, ColorType::Rgba | ColorType::GrayscaleAlpha);
        let orientation = info
            .exif_metadata
            .as_deref()
            .and_then(Orientation::from_exif_chunk);
        Decoded {
            image,
            is_reoriented: orientation.is_some_and(|asked| asked != Orientation::NoTransforms),
            has_alpha,
            common_format: true,
            _memory,
        }
    }

    fn bytes_per_pixel(&self) -> usize {
        let (color, depth) = self.0.output_color_type();
        color.samples() * if depth == BitDepth::Sixteen { 2 } else { 1 }
    }

    fn next_picture(&mut self) -> Result<RgbaImage> {
        let length = self
            .0
            .output_buffer_size()
            .ok_or_else(|| damaged("its size overflows"))?;
        let mut bytes = vec![0; length];
        let picture = self.0.next_frame(&mut bytes).map_err(damaged)?;
        if self.0.info().interlaced {
            // The decoder spaces a small patch's rows as if they were the whole canvas's.
            let stride = length / self.size().1.max(1) as usize;
            for row in 1..picture.height as usize {
                let start = row * stride;
                bytes.copy_within(start..start + picture.line_size, row * picture.line_size);
            }
        }
        bytes.truncate(picture.buffer_size());
        let bytes = as_rgba(bytes, picture.color_type, picture.bit_depth);
        RgbaImage::from_raw(picture.width, picture.height, bytes)
            .ok_or_else(|| damaged("its pixels do not fill it"))
    }

    /// Plays an APNG: each picture is a patch that is drawn on the canvas, shown, and perhaps
    /// undone.
    pub(crate) fn animation(mut self, path: &Path, options: &ReadOptions) -> Result<Source> {
        let (width, height) = self.size();
        let mut collector = FrameCollector::new(path, self.size(), self.frame_count(), options)?;
        if self.has_fallback() {
            self.next_picture()?;
        }
        let mut canvas = RgbaImage::new(width, height);
        for _ in 0..self.frame_count() {
            let patch = self.next_picture()?;
            let control = self.0.info().frame_control.unwrap_or_default();
            let restored = what_is_restored(&canvas, &patch, &control);
            draw(&mut canvas, &patch, &control);
            collector.push(&canvas, milliseconds(&control))?;
            if let Some(restored) = restored {
                canvas
                    .copy_from(&restored, control.x_offset, control.y_offset)
                    .map_err(damaged)?;
            }
        }
        let plays = self
            .0
            .info()
            .animation_control
            .map_or(0, |control| control.num_plays);
        Ok(collector.finish(Vec::new(), plays))
    }
}

/// The decoder has added alpha and looked up any palette already.
fn as_rgba(mut bytes: Vec<u8>, color: ColorType, depth: BitDepth) -> Vec<u8> {
    if depth == BitDepth::Sixteen {
        narrow_to_8_bits(&mut bytes);
    }
    if color != ColorType::GrayscaleAlpha {
        return bytes;
    }
    let (pixels, _) = bytes.as_chunks::<2>();
    let widened: Vec<[u8; 4]> = pixels
        .iter()
        .map(|&[grey, alpha]| [grey, grey, grey, alpha])
        .collect();
    widened.into_flattened()
}

/// Rounds big-endian 16-bit samples to the nearest 8-bit ones, in place.
fn narrow_to_8_bits(bytes: &mut Vec<u8>) {
    let samples = bytes.len() / 2;
    for index in 0..samples {
        let wide = u32::from(u16::from_be_bytes([bytes[2 * index], bytes[2 * index + 1]]));
        // 65535 is 255 times 257.
        bytes[index] = ((wide + 128) / 257) as u8;
    }
    bytes.truncate(samples);
}

/// What goes in the patch's place once it has shown, unless it stays.
fn what_is_restored(
    canvas: &RgbaImage,
    patch: &RgbaImage,
    control: &FrameControl,
) -> Option<RgbaImage> {
    let (width, height) = patch.dimensions();
    match control.dispose_op {
        DisposeOp::None => None,
        DisposeOp::Background => Some(RgbaImage::new(width, height)),
        DisposeOp::Previous => Some(
            imageops::crop_imm(canvas, control.x_offset, control.y_offset, width, height)
                .to_image(),
        ),
    }
}

fn draw(canvas: &mut RgbaImage, patch: &RgbaImage, control: &FrameControl) {
    for (x, y, &pixel) in patch.enumerate_pixels() {
        if let Some(under) =
            canvas.get_pixel_mut_checked(control.x_offset + x, control.y_offset + y)
        {
            *under = if control.blend_op == BlendOp::Over {
                over(pixel, *under)
            } else {
                pixel
            };
        }
    }
}

fn milliseconds(control: &FrameControl) -> u32 {
    // The format defines a denominator of 0 as 100.
    let per_second = if control.delay_den == 0 {
        100
    } else {
        control.delay_den.into()
    };
    u32::from(control.delay_num) * 1000 / per_second
}

/// Alpha compositing in whole numbers, so that an alpha laid over nothing stays exactly what it
/// was.
fn over(top: Rgba<u8>, under: Rgba<u8>) -> Rgba<u8> {
    let top = top.0.map(u32::from);
    let under = under.0.map(u32::from);
    let top_weight = top[3] * 255;
    let under_weight = under[3] * (255 - top[3]);
    let total = top_weight + under_weight;
    let mix =
        |channel: usize| (top[channel] * top_weight + under[channel] * under_weight) / total.max(1);
    Rgba([mix(0), mix(1), mix(2), (total + 127) / 255].map(|level| level as u8))
}
