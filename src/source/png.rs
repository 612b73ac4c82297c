//! PNG and APNG, straight from the `png` crate: `image` cannot play 16-bit APNG.

use std::path::Path;

use image::{GenericImage, Rgba, RgbaImage, imageops};
use png::{BitDepth, BlendOp, ColorType, DisposeOp, Transformations};

use super::animated::Steps;
use super::decode::{Decoded, damaged};
use super::sniff::Reader;
use super::{ReadOptions, Source};
use crate::error::Result;
use crate::limits::{self, Reservation};

pub(super) struct Png(png::Reader<Reader>);

impl Png {
    pub(super) fn open(reader: Reader, max_pixels: u64) -> Result<Self> {
        let mut decoder = png::Decoder::new_with_limits(reader, png::Limits { bytes: 256 << 20 });
        decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        limits::check_pixels("the image", width.into(), height.into(), max_pixels)?;
        decoder.read_info().map(Self).map_err(damaged)
    }

    pub(super) fn frame_count(&self) -> u64 {
        self.0
            .info()
            .animation_control
            .map_or(1, |control| control.num_frames.into())
    }

    pub(super) fn still(mut self, check: impl Fn(u32, u32) -> Result<()>) -> Result<Decoded> {
        let info = self.0.info();
        check(info.width, info.height)?;
        let has_alpha = info.trns.is_some()
            || matches!(info.color_type, ColorType::Rgba | ColorType::GrayscaleAlpha);
        let _memory = Reservation::checked(
            u64::from(info.width) * u64::from(info.height) * self.bytes_per_pixel().max(4) as u64,
        )?;
        Ok(Decoded {
            image: self.next_picture()?,
            has_alpha,
            common_format: true,
            _memory,
        })
    }

    fn bytes_per_pixel(&self) -> usize {
        let (color, depth) = self.0.output_color_type();
        color.samples() * if depth == BitDepth::Sixteen { 2 } else { 1 }
    }

    fn next_picture(&mut self) -> Result<RgbaImage> {
        let mut bytes = vec![
            0;
            self.0
                .output_buffer_size()
                .ok_or_else(|| damaged("its size overflows"))?
        ];
        let picture = self.0.next_frame(&mut bytes).map_err(damaged)?;
        bytes.truncate(picture.buffer_size());
        if picture.bit_depth == BitDepth::Sixteen {
            for index in 0..bytes.len() / 2 {
                bytes[index] =
                    ((u32::from(bytes[2 * index]) * 256 + u32::from(bytes[2 * index + 1]) + 128)
                        / 257) as u8;
            }
            bytes.truncate(bytes.len() / 2);
        }
        if picture.color_type == ColorType::GrayscaleAlpha {
            bytes = bytes
                .as_chunks::<2>()
                .0
                .iter()
                .map(|&[grey, alpha]| [grey, grey, grey, alpha])
                .collect::<Vec<_>>()
                .into_flattened();
        }
        RgbaImage::from_raw(picture.width, picture.height, bytes)
            .ok_or_else(|| damaged("its pixels do not fill it"))
    }

    pub(super) fn animation(mut self, path: &Path, options: &ReadOptions) -> Result<Source> {
        let (width, height) = self.0.info().size();
        let mut steps = Steps::new(path, (width, height), self.frame_count(), options)?;
        // A first picture without frame control is only for viewers that cannot animate.
        if self.0.info().frame_control.is_none() {
            self.next_picture()?;
        }
        let mut canvas = RgbaImage::new(width, height);
        for _ in 0..self.frame_count() {
            let patch = self.next_picture()?;
            let control = self.0.info().frame_control.unwrap_or_default();
            let (left, top) = (control.x_offset, control.y_offset);
            let restored = match control.dispose_op {
                DisposeOp::None => None,
                DisposeOp::Background => Some(RgbaImage::new(patch.width(), patch.height())),
                DisposeOp::Previous => Some(
                    imageops::crop_imm(&canvas, left, top, patch.width(), patch.height())
                        .to_image(),
                ),
            };
            for (x, y, &pixel) in patch.enumerate_pixels() {
                if let Some(under) = canvas.get_pixel_mut_checked(left + x, top + y) {
                    *under = if control.blend_op == BlendOp::Over {
                        over(pixel, *under)
                    } else {
                        pixel
                    };
                }
            }
            let per_second = if control.delay_den == 0 {
                100
            } else {
                control.delay_den.into()
            };
            steps.push(&canvas, u32::from(control.delay_num) * 1000 / per_second);
            if let Some(restored) = restored {
                canvas.copy_from(&restored, left, top).map_err(damaged)?;
            }
        }
        Ok(steps.finish(Vec::new()))
    }
}

/// In whole numbers, so that an alpha laid over nothing stays exactly what it was.
fn over(top: Rgba<u8>, under: Rgba<u8>) -> Rgba<u8> {
    let (above, below) = (
        u32::from(top[3]) * 255,
        u32::from(under[3]) * (255 - u32::from(top[3])),
    );
    let mix = |channel: usize| {
        ((u32::from(top[channel]) * above + u32::from(under[channel]) * below)
            / (above + below).max(1)) as u8
    };
    Rgba([mix(0), mix(1), mix(2), ((above + below + 127) / 255) as u8])
}
