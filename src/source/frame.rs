//! What a file holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{RgbaImage, imageops};

use super::{Colors, Layout};
use crate::error::{Error, Result, Warning, list_names};
use crate::geometry::Point;
use crate::mask::{Mask, Region, Solid};

/// How a packer turned a frame to store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Turn {
    #[default]
    Upright,
    Clockwise,
    Half,
    Anticlockwise,
}

/// A sprite as its artist drew it, whichever way a file, a sheet, an atlas or an animation stores it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The file that was read for it.
    pub file: Arc<Path>,
    /// Unique within its [`Source`].
    pub name: String,
    /// Its place in its [`Source`], from 0.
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
    /// The content's colours, perhaps scaled down.
    pub(crate) colors: Option<Arc<RgbaImage>>,
    /// Whether an engine that draws `region` of the image shows this frame and nothing else.
    pub(crate) stored_plainly: bool,
    pub(crate) tile_id: Option<u32>,
    /// Whether its file means this frame without a `#`.
    pub(crate) is_whole_file: bool,
}

impl Frame {
    pub(super) fn new(file: &Arc<Path>, name: String, mask: Mask, region: Region) -> Self {
        let content = Region::whole(mask.size());
        let (image, pivot, duration, colors, tile_id) = (None, None, None, None, None);
        let (file, turn) = (file.clone(), Turn::Upright);
        Self {
            file,
            name,
            index: 0,
            mask,
            region,
            image,
            pivot,
            duration,
            turn,
            content,
            colors,
            stored_plainly: false,
            tile_id,
            is_whole_file: false,
        }
    }

    /// Keeps as much of `region` of `image` as `colors` asks, as the colours of the content.
    pub(super) fn keep_colors(
        &mut self,
        image: &RgbaImage,
        region: Region,
        solid: &Solid,
        colors: Colors,
    ) {
        const PREVIEW_SIDE: u32 = 1024;
        if colors == Colors::Drop || region.w == 0 || region.h == 0 {
            return;
        }
        let step = if colors == Colors::Preview {
            region.w.max(region.h).div_ceil(PREVIEW_SIDE)
        } else {
            1
        };
        let mut kept =
            RgbaImage::from_fn(region.w.div_ceil(step), region.h.div_ceil(step), |x, y| {
                *image.get_pixel(region.x + x * step, region.y + y * step)
            });
        kept.pixels_mut()
            .filter(|pixel| pixel[3] == 0 || solid.color_key.is_some_and(|key| pixel.0[..3] == key))
            .for_each(|pixel| pixel.0 = [0; 4]);
        self.colors = Some(Arc::new(kept));
    }

    /// Whether its file, as an engine loads it, is this frame and nothing else.
    pub(crate) fn is_plain_image(&self) -> bool {
        self.is_whole_file && self.stored_plainly && self.image.is_none()
    }

    /// Its duration, or a tenth of a second if its file gives none.
    pub(crate) fn shown_for(&self) -> u32 {
        self.duration
            .filter(|&milliseconds| milliseconds > 0)
            .unwrap_or(100)
    }

    /// The colour of a canvas pixel; grey for a solid one when colours were dropped.
    pub(crate) fn color_at(&self, x: u32, y: u32) -> [u8; 4] {
        let Some(colors) = &self.colors else {
            return if self.mask.get(x, y) {
                [170, 176, 188, 255]
            } else {
                [0; 4]
            };
        };
        let (x, y) = (
            x.wrapping_sub(self.content.x),
            y.wrapping_sub(self.content.y),
        );
        if x >= self.content.w || y >= self.content.h {
            return [0; 4];
        }
        let scaled = |at: u32, kept: u32, full: u32| {
            if kept == full {
                at
            } else {
                (u64::from(at) * u64::from(kept) / u64::from(full)) as u32
            }
        };
        colors
            .get_pixel(
                scaled(x, colors.width(), self.content.w),
                scaled(y, colors.height(), self.content.h),
            )
            .0
    }

    /// The whole canvas in colour.
    pub(crate) fn picture(&self) -> RgbaImage {
        let (width, height) = self.mask.size();
        RgbaImage::from_fn(width.max(1), height.max(1), |x, y| {
            self.color_at(x, y).into()
        })
    }
}

impl Turn {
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

/// Frames that play in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Animation {
    /// Unique within its [`Source`].
    pub name: String,
    /// Indices into its source's frames.
    pub frames: Vec<usize>,
    pub(crate) backwards: bool,
    pub(crate) there_and_back: bool,
}

impl Animation {
    pub(super) fn new(name: impl Into<String>, frames: impl IntoIterator<Item = usize>) -> Self {
        Self {
            name: name.into(),
            frames: frames.into_iter().collect(),
            backwards: false,
            there_and_back: false,
        }
    }

    /// The frames of one loop, in the order in which they show.
    pub(crate) fn playback(&self) -> Vec<usize> {
        let mut order = self.frames.clone();
        if self.backwards {
            order.reverse();
        }
        if let (true, [_, middle @ .., _]) = (self.there_and_back, &order.clone()[..]) {
            order.extend(middle.iter().rev());
        }
        order
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SourceKind {
    Still,
    Sheet,
    Animated,
    Atlas,
    Tileset,
}

/// The frames of one file, or of one run of numbered files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The file as it was named; for a run of numbered files, their folder.
    pub file: PathBuf,
    /// Its frames, empty ones included.
    pub frames: Vec<Frame>,
    /// Its animations.
    pub animations: Vec<Animation>,
    /// How it was cut, if it is a sheet.
    pub layout: Option<Layout>,
    /// What looks wrong in it.
    pub warnings: Vec<Warning>,
    pub(crate) kind: SourceKind,
}

impl Source {
    pub(super) fn new(file: &Path, kind: SourceKind) -> Self {
        Self {
            file: file.into(),
            frames: Vec::new(),
            animations: Vec::new(),
            layout: None,
            warnings: Vec::new(),
            kind,
        }
    }

    /// Every file that was read for it, an atlas's images included.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<&Path> = self
            .frames
            .iter()
            .flat_map(|frame| [Some(&*frame.file), frame.image.as_deref()])
            .flatten()
            .collect();
        files.sort_unstable_by_key(|file| file.as_os_str());
        files.dedup_by_key(|file| file.as_os_str());
        files.into_iter().map(Path::to_path_buf).collect()
    }

    fn masks_of<'a>(&'a self, animation: &'a Animation) -> impl Iterator<Item = &'a Mask> {
        animation
            .frames
            .iter()
            .filter_map(|&index| self.frames.get(index))
            .map(|frame| &frame.mask)
    }

    /// Every pixel that is solid in some frame of `animation`. A shape fitted to it is stable.
    pub fn union_of(&self, animation: &Animation) -> Mask {
        Mask::union(self.masks_of(animation))
    }

    /// The farthest, in px, that an edge of the per-frame rect moves from one frame of `animation` to the next, the
    /// step from its end to its start included. Empty frames are passed over.
    pub fn jump_of(&self, animation: &Animation) -> u32 {
        let rects = self.masks_of(animation).filter_map(Mask::rect);
        let edges: Vec<[u32; 4]> = rects
            .map(|rect| [rect.x, rect.y, rect.right(), rect.bottom()])
            .collect();
        let steps = edges
            .iter()
            .zip(edges.iter().cycle().skip(1))
            .take(edges.len().saturating_sub(animation.there_and_back.into()));
        steps
            .flat_map(|(from, to)| (0..4).map(|edge| from[edge].abs_diff(to[edge])))
            .max()
            .unwrap_or(0)
    }

    /// The frame with this name, or else this index, or with `None` the only frame.
    pub fn frame(&self, wanted: Option<&str>) -> Result<&Frame> {
        let found = match wanted {
            None => self.frames.first().filter(|_| self.frames.len() == 1),
            Some(wanted) => self
                .frames
                .iter()
                .find(|frame| frame.name == wanted)
                .or_else(|| {
                    self.frames.get(
                        wanted
                            .strip_suffix(".0")
                            .unwrap_or(wanted)
                            .parse::<usize>()
                            .ok()?,
                    )
                })
                .or_else(|| {
                    self.frames.iter().find(|frame| {
                        frame
                            .name
                            .rsplit_once('.')
                            .is_some_and(|(stem, _)| stem == wanted)
                    })
                }),
        };
        found.ok_or_else(|| {
            let (names, count) = (list_names(self.frames.iter().map(|frame| frame.name.as_str())), self.frames.len());
            let message = match wanted {
                None => format!("it has {count} frames; pick one as FILE#NAME or FILE#INDEX from {names}"),
                Some(wanted) if self.kind == SourceKind::Still => {
                    format!("it has no frame \"{wanted}\", being one image; slice it with --grid")
                }
                Some(wanted) => {
                    format!("it has no frame \"{wanted}\"; pick an index below {count} or a name from {names}")
                }
            };
            Error::invalid(message).in_file(&self.file)
        })
    }
}
