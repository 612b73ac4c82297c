//! What the readers of animated files share: turning each drawn canvas into a frame.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::animation::Direction;
use super::contents::SourceKind;
use super::lints::ArtLints;
use super::{Animation, Frame, Source, color_key};
use crate::error::Result;
use crate::files::paths;
use crate::limits;
use crate::mask::{Mask, Region, Solid};
use crate::memory::Reservation;
use crate::options::{Colors, ReadOptions};

/// A decoder holds up to three canvases of 4 bytes a pixel: the one shown, the patch that is drawn
/// on it, and what the patch covers.
pub(crate) const WORKING_BYTES_PER_PIXEL: u64 = 12;

/// Collects the frames of an animated file as they are drawn.
pub(crate) struct FrameCollector<'a> {
    pub(crate) source: Source,
    file: Arc<Path>,
    lints: ArtLints,
    options: &'a ReadOptions,
    /// The pixels whose colours the frames keep.
    kept_pixels: u64,
    _memory: Reservation,
}

impl<'a> FrameCollector<'a> {
    /// Fails if `count` frames of this size are past the limits.
    pub(crate) fn new(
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
            options.pixel_limit(),
        )?;
        limits::check_frames(count, count.saturating_mul(pixels), options.pixel_limit())?;
        Ok(Self {
            source: Source::new(path, SourceKind::Animated),
            file: path.into(),
            lints: ArtLints::default(),
            options,
            kept_pixels: 0,
            _memory: Reservation::checked(WORKING_BYTES_PER_PIXEL * pixels)?,
        })
    }

    /// Adds the canvas as it shows for `milliseconds`, which is 0 if the file does not say.
    pub(crate) fn push(&mut self, canvas: &RgbaImage, milliseconds: u32) -> Result<()> {
        self.push_layers(canvas, canvas, milliseconds)
    }

    /// As [`FrameCollector::push`], for a frame that is drawn as `shown` and is solid as `canvas`.
    pub(crate) fn push_layers(
        &mut self,
        canvas: &RgbaImage,
        shown: &RgbaImage,
        milliseconds: u32,
    ) -> Result<()> {
        let region = Region::whole(canvas.dimensions());
        let solid = &self.options.solid;
        let index = self.source.frames.len();
        let name = format!("{}_{index}", paths::stem(&self.file));

        let mut frame = Frame::new(&self.file, name, Mask::from_image(canvas, solid), region);
        frame.duration = (milliseconds > 0).then_some(milliseconds);
        if self.options.kept_colors() != Colors::Drop {
            self.keep_colors(&mut frame, shown)?;
        }
        let alpha = |x: u32, y: u32| canvas.get_pixel(x, y)[3];
        frame.note_soft_edges(alpha, self.options);
        self.lints.inspect(&frame, alpha, solid);
        frame.note_memory()?;
        self.source.frames.push(frame);

        // One hint at a colour key is enough for a file.
        if self.source.warnings.is_empty()
            && let Some(key) = color_key::suspect(canvas, true, solid)
        {
            self.source
                .warnings
                .push(color_key::warning(&self.file, key));
        }
        Ok(())
    }

    /// Keeps only the part that is not clear, since an animation's canvas is often mostly empty.
    fn keep_colors(&mut self, frame: &mut Frame, canvas: &RgbaImage) -> Result<()> {
        let ReadOptions { solid, colors, .. } = self.options;
        let not_clear = Solid::default()
            .with_color_keys(solid.color_keys.clone())
            .with_color_tolerance(solid.color_tolerance);
        let visible = Mask::from_image(canvas, &not_clear).bounds();
        frame.colored = visible;
        frame.keep_colors(canvas, visible, solid, *colors);

        let bytes = frame.colors.as_ref().map_or(0, |kept| kept.len() as u64);
        self.kept_pixels += bytes / 4;
        limits::check_kept_pixels(self.kept_pixels, self.options.pixel_limit())
    }

    /// Without `tags`, all the frames are one animation, which `plays` so often or, if 0, for ever.
    pub(crate) fn finish(mut self, tags: Vec<Animation>, plays: u32) -> Source {
        let stem = paths::stem(&self.file);
        let count = self.source.frames.len();
        self.source.animations = tags;
        if let [only] = &mut self.source.frames[..] {
            only.name = stem;
        } else if self.source.animations.is_empty() && count > 1 {
            self.source
                .animations
                .push(Animation::new(stem, 0..count).playing(Direction::Forward, plays));
        }
        self.lints.report(&mut self.source, &self.options.solid);
        self.source
    }
}
