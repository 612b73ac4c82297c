//! Animated files: what they share, and GIF and WebP.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageFormat, Rgba, RgbaImage};

use super::advice::Advice;
use super::decode::damaged;
use super::sniff::Reader;
use super::{Animation, Frame, ReadOptions, Source, SourceKind, color_key};
use crate::error::Result;
use crate::files::paths;
use crate::limits::{self, MAX_FRAMES, Reservation};
use crate::mask::{Mask, Region};

/// Collects the composited steps of an animation.
pub(super) struct Steps<'a> {
    pub(super) source: Source,
    file: Arc<Path>,
    advice: Advice,
    options: &'a ReadOptions,
    _memory: Reservation,
}

impl<'a> Steps<'a> {
    pub(super) fn new(
        path: &Path,
        (width, height): (u32, u32),
        count: u64,
        options: &'a ReadOptions,
    ) -> Result<Self> {
        let pixels = u64::from(width) * u64::from(height);
        limits::check_pixels(
            "the canvas",
            width.into(),
            height.into(),
            options.max_pixels,
        )?;
        limits::check_frames(count, count.saturating_mul(pixels), options.max_pixels)?;
        let (source, _memory) = (
            Source::new(path, SourceKind::Animated),
            Reservation::checked(12 * pixels)?,
        );
        Ok(Self {
            source,
            file: path.into(),
            advice: Advice::default(),
            options,
            _memory,
        })
    }

    pub(super) fn push(&mut self, canvas: &RgbaImage, milliseconds: u32) {
        let (region, solid) = (Region::whole(canvas.dimensions()), &self.options.solid);
        let name = format!("{}_{}", paths::stem(&self.file), self.source.frames.len());
        let mut frame = Frame::new(&self.file, name, Mask::from_image(canvas, solid), region);
        frame.duration = Some(milliseconds).filter(|&shown| shown > 0);
        frame.keep_colors(canvas, region, solid, self.options.colors);
        self.advice
            .inspect(&frame, |x, y| canvas.get_pixel(x, y)[3], solid);
        if solid.color_key.is_none() && self.source.warnings.is_empty() {
            self.source.warnings.extend(
                color_key::suspect(canvas, true).map(|key| color_key::warning(&self.file, key)),
            );
        }
        self.source.frames.push(frame);
    }

    /// Without `tags`, all the steps are one animation.
    pub(super) fn finish(mut self, tags: Vec<Animation>) -> Source {
        let (stem, count) = (paths::stem(&self.file), self.source.frames.len());
        self.source.animations = tags;
        if let [only] = &mut self.source.frames[..] {
            only.name = stem;
        } else if self.source.animations.is_empty() && count > 1 {
            self.source.animations.push(Animation::new(stem, 0..count));
        }
        self.advice.report(&mut self.source, &self.options.solid);
        self.source
    }
}

pub(super) fn read(
    path: &Path,
    format: ImageFormat,
    reader: Reader,
    count: u64,
    options: &ReadOptions,
) -> Result<Source> {
    let (size, frames) = if format == ImageFormat::Gif {
        let mut decoder = GifDecoder::new(reader).map_err(damaged)?;
        // A step may claim more pixels than the canvas has.
        let mut bound = image::Limits::no_limits();
        bound.max_alloc = Some(options.max_pixels.saturating_mul(12));
        decoder.set_limits(bound).map_err(damaged)?;
        (decoder.dimensions(), decoder.into_frames())
    } else {
        let mut decoder = WebPDecoder::new(reader).map_err(damaged)?;
        // Viewers ignore the background colour that the file suggests.
        decoder
            .set_background_color(Rgba([0; 4]))
            .map_err(damaged)?;
        (decoder.dimensions(), decoder.into_frames())
    };
    let mut steps = Steps::new(path, size, count, options)?;
    for frame in frames.take(count as usize) {
        let frame = frame.map_err(damaged)?;
        let (milliseconds, divisor) = frame.delay().numer_denom_ms();
        steps.push(frame.buffer(), milliseconds / divisor.max(1));
    }
    Ok(steps.finish(Vec::new()))
}

/// Counts steps from their headers, up to one past the limit, and rewinds. Damage is left for the decoder to report.
pub(super) fn frame_count(format: ImageFormat, reader: &mut Reader) -> u64 {
    let mut count = 0;
    let _ = match format {
        ImageFormat::Gif => count_gif(reader, &mut count),
        ImageFormat::WebP => count_webp(reader, &mut count),
        _ => return 1,
    };
    let _ = reader.rewind();
    count
}

fn bytes<const N: usize>(reader: &mut Reader) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map(|()| bytes)
}

fn count_gif(reader: &mut Reader, count: &mut u64) -> io::Result<()> {
    let palette = |flags: u8| {
        if flags & 0x80 == 0 {
            0
        } else {
            6 << (flags & 7)
        }
    };
    let header = bytes::<13>(reader)?;
    reader.seek_relative(palette(header[10]))?;
    while *count <= MAX_FRAMES {
        let skipped = match bytes(reader)? {
            [b','] => {
                *count += 1;
                palette(bytes::<9>(reader)?[8]) + 1
            }
            [b'!'] => 1,
            _ => break,
        };
        reader.seek_relative(skipped)?;
        while let [length @ 1..=255] = bytes(reader)? {
            reader.seek_relative(length.into())?;
        }
    }
    Ok(())
}

fn count_webp(reader: &mut Reader, count: &mut u64) -> io::Result<()> {
    reader.seek_relative(12)?;
    while *count <= MAX_FRAMES {
        *count += u64::from(&bytes(reader)? == b"ANMF");
        let length = i64::from(u32::from_le_bytes(bytes(reader)?));
        reader.seek_relative(length + length % 2)?;
    }
    Ok(())
}
