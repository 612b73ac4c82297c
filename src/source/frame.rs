//! One picture of a sprite.

use std::path::Path;
use std::sync::Arc;

use image::{RgbaImage, imageops};

use super::{Colors, FileRules, ReadOptions, Stored};
use crate::fit::FitOptions;
use crate::geometry::Point;
use crate::mask::{Mask, Region, Solid};

/// In px. Pictures and reports show nothing larger.
const MAX_PREVIEW_SIDE: u32 = 1024;
/// What browsers show a GIF's frame for when it gives no duration.
pub(crate) const DEFAULT_MILLISECONDS: u32 = 100;
const CLEAR: [u8; 4] = [0; 4];
/// A grey that shows on the pictures' dark ground.
const SILHOUETTE: [u8; 4] = [170, 176, 188, 255];

/// How a packer turned a frame to store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Turn {
    #[default]
    Upright,
    Clockwise,
    Half,
    Anticlockwise,
}

/// A sprite as its artist drew it, whichever way a file, a sheet, an atlas or an animation stores
/// it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The file that was read for it.
    pub file: Arc<Path>,
    /// Unique within its [`Source`](super::Source).
    pub name: String,
    /// Its place in its [`Source`](super::Source), from 0.
    pub index: usize,
    /// Its solid pixels, on its whole canvas.
    pub mask: Mask,
    /// Where it is stored in its image.
    pub region: Region,
    /// That image, for a frame of an atlas.
    pub image: Option<Arc<Path>>,
    /// The origin that its file gives it, as fractions of the canvas.
    pub pivot: Option<Point>,
    /// How long it shows, in milliseconds.
    pub duration: Option<u32>,
    pub(crate) turn: Turn,
    /// Where the stored pixels lie on the canvas, once upright.
    pub(crate) content: Region,
    /// The part of the canvas that `colors` covers. The rest is clear.
    pub(crate) colored: Region,
    /// Perhaps scaled down.
    pub(crate) colors: Option<Arc<RgbaImage>>,
    /// Whether an engine that draws `region` of the image shows this frame and nothing else.
    pub(crate) stored_plainly: bool,
    /// Its id, if it is a tile of a Tiled tileset.
    pub(crate) tile_id: Option<u32>,
    /// Whether its file means this frame without a `#`.
    pub(crate) is_whole_file: bool,
    /// The hitboxes that came with it.
    pub(crate) stored: Option<Arc<Stored>>,
    /// For tiny art with soft edges, the pixels that are at least half opaque.
    pub(crate) seen: Option<Mask>,
    /// The rules of its own by which its file was read, if it had any.
    pub(crate) rules: Option<Arc<FileRules>>,
}

impl Frame {
    /// A frame of a picture in memory, with its colours. [`Source::from_image`](super::Source::from_image)
    /// cuts a sheet.
    ///
    /// ```
    /// use spritebounds::{Frame, Solid, image::RgbaImage};
    ///
    /// let bar = RgbaImage::from_fn(8, 8, |_, y| [255, 0, 0, 255 * u8::from(y == 3)].into());
    /// let frame = Frame::from_image("bar", &bar, &Solid::default());
    /// assert_eq!(frame.mask.count(), 8);
    /// ```
    pub fn from_image(name: &str, image: &RgbaImage, solid: &Solid) -> Self {
        let region = Region::whole(image.dimensions());
        let mask = Mask::from_image(image, solid);
        let mut frame = Self::new(&Path::new(name).into(), name.into(), mask, region);
        frame.is_whole_file = true;
        frame.keep_colors(image, region, solid, Colors::Full);
        frame.note_soft_edges(|x, y| image.get_pixel(x, y)[3]);
        frame
    }

    /// A frame that is stored upright and untrimmed at `region`.
    pub(super) fn new(file: &Arc<Path>, name: String, mask: Mask, region: Region) -> Self {
        Self {
            file: file.clone(),
            name,
            index: 0,
            content: Region::whole(mask.size()),
            colored: Region::whole(mask.size()),
            mask,
            region,
            image: None,
            pivot: None,
            duration: None,
            turn: Turn::Upright,
            colors: None,
            stored_plainly: false,
            tile_id: None,
            is_whole_file: false,
            stored: None,
            seen: None,
            rules: None,
        }
    }

    /// How its rules have it read, or else `usual`.
    pub(crate) fn read_or<'a>(&'a self, usual: &'a ReadOptions) -> &'a ReadOptions {
        self.rules
            .as_ref()
            .map_or(usual, |rules| &rules.choices.read)
    }

    /// How its rules have shapes fitted to it, or else `usual`. The rules that a hitbox file
    /// records were for its stored shapes only, and those of a role are for that role's.
    pub(crate) fn fit_or<'a>(&'a self, usual: &'a FitOptions) -> &'a FitOptions {
        let rules = self.rules.as_ref().filter(|rules| rules.fits_plain_shapes);
        rules.map_or(usual, |rules| &rules.choices.shapes.fit)
    }

    /// Keeps as much of `region` of `image` as `colors` asks, as the colours of `colored`.
    pub(super) fn keep_colors(
        &mut self,
        image: &RgbaImage,
        region: Region,
        solid: &Solid,
        colors: Colors,
    ) {
        if colors == Colors::Drop || region.w == 0 || region.h == 0 {
            return;
        }
        let step = if colors == Colors::Preview {
            region.w.max(region.h).div_ceil(MAX_PREVIEW_SIDE)
        } else {
            1
        };
        let (pixels, _) = image.as_chunks::<4>();
        let [width, height] = [region.w, region.h].map(|side| side.div_ceil(step));
        let mut kept: Vec<[u8; 4]> = Vec::with_capacity(width as usize * height as usize);
        for y in (region.y..region.bottom()).step_by(step as usize) {
            let row = &pixels[y as usize * image.width() as usize + region.x as usize..]
                [..region.w as usize];
            match step {
                1 => kept.extend_from_slice(row),
                _ => kept.extend(row.iter().step_by(step as usize)),
            }
        }
        // Colour under zero alpha is dropped too, so that it neither shows nor takes room in a PNG.
        for pixel in &mut kept {
            *pixel = if pixel[3] == 0 { CLEAR } else { *pixel };
        }
        if solid.has_color_key() {
            kept.iter_mut()
                .filter(|pixel| solid.is_keyed(**pixel))
                .for_each(|pixel| *pixel = CLEAR);
        }
        let kept = RgbaImage::from_raw(width, height, kept.into_flattened());
        self.colors = kept.map(Arc::new);
    }

    /// `alpha` is asked only about solid pixels of the canvas.
    pub(super) fn note_soft_edges(&mut self, alpha: impl Fn(u32, u32) -> u8) {
        /// In px. On anything larger, a rim of faint pixels does not change the look of the shape.
        const MAX_SIDE: u32 = 24;

        let bounds = self.mask.bounds();
        // The top row is enough to tell that most pixel art has no soft edge.
        let is_soft = |x: u32| self.mask.get(x, bounds.y) && alpha(x, bounds.y) < 128;
        if bounds.w.max(bounds.h) <= MAX_SIDE && (bounds.x..bounds.right()).any(is_soft) {
            let seen = self.mask.filtered(|x, y| alpha(x, y) >= 128);
            // If most of it is faint, that is how the art is meant to look.
            self.seen = (seen != self.mask && 2 * seen.count() > self.mask.count()).then_some(seen);
        }
    }

    /// Its shape as a player sees it. The faint corners of a tiny ball make its mask nearly square.
    pub(crate) fn as_seen(&self) -> &Mask {
        self.seen.as_ref().unwrap_or(&self.mask)
    }
    /// Whether its file, as an engine loads it, is this frame and nothing else.
    pub(crate) fn is_plain_image(&self) -> bool {
        self.is_whole_file && self.stored_plainly && self.image.is_none()
    }

    /// Its duration, or a tenth of a second if its file gives none.
    pub(crate) fn shown_for(&self) -> u32 {
        self.duration
            .filter(|&milliseconds| milliseconds > 0)
            .unwrap_or(DEFAULT_MILLISECONDS)
    }

    /// The colour of a canvas pixel; grey for a solid one when colours were dropped.
    pub(crate) fn color_at(&self, x: u32, y: u32) -> [u8; 4] {
        let Some(colors) = &self.colors else {
            return if self.mask.get(x, y) {
                SILHOUETTE
            } else {
                CLEAR
            };
        };
        let x = x.wrapping_sub(self.colored.x);
        let y = y.wrapping_sub(self.colored.y);
        if x >= self.colored.w || y >= self.colored.h {
            return CLEAR;
        }
        let scaled = |at: u32, kept: u32, full: u32| {
            if kept == full {
                at
            } else {
                (u64::from(at) * u64::from(kept) / u64::from(full)) as u32
            }
        };
        let x = scaled(x, colors.width(), self.colored.w);
        let y = scaled(y, colors.height(), self.colored.h);
        colors.get_pixel(x, y).0
    }

    /// A part of the canvas in colour, and at least one pixel.
    pub(crate) fn picture(&self, part: Region) -> RgbaImage {
        let color = |x: u32, y: u32| self.color_at(part.x + x, part.y + y).into();
        RgbaImage::from_fn(part.w.max(1), part.h.max(1), color)
    }

    pub(crate) fn canvas(&self) -> Region {
        Region::whole(self.mask.size())
    }
}

impl Turn {
    /// For formats in which a frame is either upright or turned this one way.
    pub(super) fn clockwise_if(is_turned: bool) -> Self {
        if is_turned {
            Self::Clockwise
        } else {
            Self::Upright
        }
    }

    /// The stored pixels, upright.
    pub(super) fn undo(self, stored: RgbaImage) -> RgbaImage {
        match self {
            Self::Upright => stored,
            Self::Clockwise => imageops::rotate270(&stored),
            Self::Half => imageops::rotate180(&stored),
            Self::Anticlockwise => imageops::rotate90(&stored),
        }
    }

    pub(super) fn swaps_sides(self) -> bool {
        matches!(self, Self::Clockwise | Self::Anticlockwise)
    }
}
