//! One picture of a sprite.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use image::{RgbaImage, imageops};

use crate::accuracy::AreaError;
use crate::error::Result;
use crate::fit::advice::Advice;
use crate::geometry::{Compound, Point, Rect, Shape, ShapeKind};
use crate::limits;
use crate::mask::{Mask, Region, Solid, Transform};
use crate::memory;
use crate::options::{Colors, ReadOptions};

/// In px. Pictures and reports show nothing larger.
const MAX_PREVIEW_SIDE: u32 = 1024;
/// What browsers show a GIF's frame for when it gives no duration.
pub(crate) const DEFAULT_MILLISECONDS: f64 = 100.0;
static DEFAULT_OPTIONS: LazyLock<Arc<ReadOptions>> = LazyLock::new(Arc::default);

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
    /// The hitboxes that came with it, or why they make no sense.
    pub(crate) stored: Option<Result<Arc<Boxes>>>,
    /// The hitboxes that it was assigned: its stored ones, or fitted ones.
    pub(crate) hitboxes: Option<Arc<Boxes>>,
    /// The kind that was chosen for a fitted hitbox, and why.
    pub(crate) advice: Option<Arc<Advice>>,
    /// Whether it is in use. The others only help to fit those that are.
    pub(crate) is_wanted: bool,
    /// For tiny art with soft edges, the pixels that are at least half opaque.
    pub(crate) seen: Option<Mask>,
    /// Its pixels without glow, smoke and shadow, if it has any and a hitbox is wanted.
    pub(crate) visible: Option<Mask>,
    /// A hash of its colours, if a hitbox is wanted.
    pub(crate) color_hash: Option<u64>,
    /// The scale that its game draws it at.
    pub(crate) scale: Point,
    /// How its file was read.
    pub(crate) options: Arc<ReadOptions>,
}

impl Frame {
    /// A frame that is stored upright and untrimmed at `region`.
    pub(crate) fn new(file: &Arc<Path>, name: String, mask: Mask, region: Region) -> Self {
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
            visible: None,
            color_hash: None,
            scale: Point::ONE,
            hitboxes: None,
            advice: None,
            is_wanted: true,
            options: DEFAULT_OPTIONS.clone(),
        }
    }

    /// Its hitbox, if it has a stored one or was asked to have one. It is empty if this frame goes
    /// without.
    pub fn hitbox(&self) -> Option<&Compound> {
        self.hitboxes.as_ref()?.first.as_ref()
    }

    /// Its further hitboxes, by name.
    pub fn boxes(&self) -> &BTreeMap<String, Compound> {
        static NONE: BTreeMap<String, Compound> = BTreeMap::new();
        self.hitboxes.as_ref().map_or(&NONE, |boxes| &boxes.further)
    }

    pub(crate) fn hitbox_name(&self) -> Option<&str> {
        self.hitboxes.as_ref()?.first_name.as_deref()
    }

    /// Whether its first hitbox was fitted just now.
    pub(crate) fn is_fitted(&self) -> bool {
        self.hitboxes
            .as_ref()
            .is_some_and(|boxes| boxes.maker == Maker::Fitted)
    }

    /// The hitbox file that its stored hitboxes come from, and its key there.
    pub(crate) fn entry(&self) -> Option<(&Path, &str)> {
        match &self.stored.as_ref()?.as_ref().ok()?.maker {
            Maker::HitboxFile(file, key) => Some((file, key)),
            Maker::Game | Maker::Fitted => None,
        }
    }

    /// The file in which its hitboxes are written.
    pub(crate) fn hitbox_file(&self) -> &Path {
        self.entry().map_or(&self.file, |(file, _)| file)
    }

    /// A shape of this kind, fitted to this frame alone.
    pub(crate) fn fit(&self, kind: ShapeKind) -> Option<Shape> {
        self.mask.fit(kind, &self.options.fit_options())
    }

    /// Keeps as much of `region` of `image` as `colors` asks, as the colours of `colored`.
    pub(crate) fn keep_colors(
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

    /// For a reader that is about to keep it. A small file can show one large picture many times.
    pub(crate) fn note_memory(&self) -> Result<()> {
        let colors = self.colors.as_ref().map_or(0, |kept| kept.len() as u64);
        // Fitting makes a few more masks of it.
        memory::keep(colors + self.mask.bounds().area() / 2)
    }

    /// FNV-1a over whole pixels. Stored files depend on it, so it must never change.
    pub(crate) fn hash_colors(&mut self, image: &RgbaImage, region: Region) {
        let (pixels, _) = image.as_chunks::<4>();
        let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
        for y in region.y..region.bottom() {
            for &pixel in &pixels[y as usize * image.width() as usize + region.x as usize..]
                [..region.w as usize]
            {
                let shown = if pixel[3] == 0 { CLEAR } else { pixel };
                hash = (hash ^ u64::from(u32::from_le_bytes(shown))).wrapping_mul(0x100_0000_01b3);
            }
        }
        self.color_hash = Some(hash);
    }

    /// `alpha` is asked only about solid pixels of the canvas.
    pub(crate) fn note_soft_edges(
        &mut self,
        alpha: impl Fn(u32, u32) -> u8,
        options: &ReadOptions,
    ) {
        /// In px. On anything larger, a rim of faint pixels does not change the look of the shape.
        const MAX_SIDE: u32 = 24;

        if options.needs_visible_pixels() {
            self.visible = self.mask.visible_part(&alpha);
        }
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

    /// Whether it is solid all over.
    pub(crate) fn is_full(&self) -> bool {
        self.mask.count() == self.canvas().area()
    }

    pub(crate) fn is_drawn(&self) -> bool {
        !self.mask.is_empty()
    }

    /// The file that holds its pixels.
    pub(crate) fn image_file(&self) -> &Path {
        self.image.as_ref().unwrap_or(&self.file)
    }

    pub(crate) fn visible(&self) -> &Mask {
        self.visible.as_ref().unwrap_or(&self.mask)
    }

    /// Whether it has a glow or a shadow, which a hitbox of these shapes is meant to leave out.
    pub(crate) fn has_glow_outside(&self, shapes: &[Shape]) -> bool {
        let (Some(visible), [shape]) = (&self.visible, shapes) else {
            return false;
        };
        // A smoothed edge is about one px wide.
        let Region { w, h, .. } = self.mask.bounds();
        let has_glow = self.mask.count() - visible.count() > 3 * u64::from(w + h);
        has_glow
            && AreaError::measure(visible, shape).iou > AreaError::measure(&self.mask, shape).iou
    }

    /// The frame with only its visible pixels solid.
    pub(crate) fn without_glow(&self) -> Self {
        Self {
            mask: self.visible().clone(),
            visible: None,
            ..self.clone()
        }
    }

    /// The frame and its hitbox at the size that its game draws them.
    pub(crate) fn at_game_scale(&self) -> Result<Self> {
        if self.scale == Point::ONE {
            return Ok(self.clone());
        }
        let transform = Transform::default().with_scale(self.scale);
        let canvas = self.mask.size();
        let scaled = |region: Region| {
            let Point { x, y } = region.corner().scaled(self.scale);
            let size = Rect::from(region).size().scaled(self.scale);
            Region::new(
                x as u32,
                y as u32,
                size.x.ceil() as u32,
                size.y.ceil() as u32,
            )
        };
        let Region { w, h, .. } = scaled(self.canvas());
        let limit = self.options.pixel_limit();
        limits::check_pixels("the scaled sprite", w.into(), h.into(), limit)?;
        let source = |at: u32, scale: f64| ((f64::from(at) + 0.5) / scale) as u32;
        let mut boxes = self.hitboxes.as_deref().cloned().unwrap_or_default();
        for hitbox in boxes.first.iter_mut().chain(boxes.further.values_mut()) {
            let shapes = hitbox.shapes().iter();
            *hitbox = Compound::of(shapes.map(|shape| transform.apply_to_shape(shape, canvas)));
        }
        Ok(Self {
            mask: Mask::from_fn(w, h, |x, y| {
                self.mask
                    .get(source(x, self.scale.x), source(y, self.scale.y))
            }),
            content: scaled(self.content),
            colored: scaled(self.colored),
            hitboxes: Some(Arc::new(boxes)),
            seen: None,
            visible: None,
            ..self.clone()
        })
    }

    /// Whether it is all that its own file holds, and is in no atlas.
    pub(crate) fn is_lone_image(&self) -> bool {
        self.is_whole_file && self.image.is_none()
    }

    /// Whether its file, as an engine loads it, is this frame and nothing else.
    pub(crate) fn is_plain_image(&self) -> bool {
        self.is_lone_image() && self.stored_plainly
    }

    /// Its duration, or that of the frame rate if its file gives none.
    pub(crate) fn shown_for(&self) -> f64 {
        let own = self.duration.filter(|&milliseconds| milliseconds > 0);
        let usual = self
            .options
            .fps
            .map_or(DEFAULT_MILLISECONDS, |fps| 1000.0 / fps);
        own.map_or(usual, f64::from)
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
    pub(crate) fn clockwise_if(is_turned: bool) -> Self {
        if is_turned {
            Self::Clockwise
        } else {
            Self::Upright
        }
    }

    /// The stored pixels, upright.
    pub(crate) fn undo(self, stored: RgbaImage) -> RgbaImage {
        match self {
            Self::Upright => stored,
            Self::Clockwise => imageops::rotate270(&stored),
            Self::Half => imageops::rotate180(&stored),
            Self::Anticlockwise => imageops::rotate90(&stored),
        }
    }

    pub(crate) fn swaps_sides(self) -> bool {
        matches!(self, Self::Clockwise | Self::Anticlockwise)
    }
}

/// One frame's hitboxes, all of them valid.
#[derive(Clone, Debug, Default)]
pub(crate) struct Boxes {
    /// `None` if it is left to be fitted, as beside Aseprite's slices.
    pub(crate) first: Option<Compound>,
    pub(crate) first_name: Option<String>,
    pub(crate) further: BTreeMap<String, Compound>,
    pub(crate) maker: Maker,
}

/// Where a frame's first hitbox comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Maker {
    /// The art's own file: a Tiled tile or a Godot scene.
    #[default]
    Game,
    /// A hitbox file, where it has this key.
    HitboxFile(Arc<Path>, String),
    Fitted,
}

impl Boxes {
    /// From the shapes that an editor has saved.
    pub(crate) fn of_game(
        first: Option<(Option<String>, Vec<Shape>)>,
        named: impl IntoIterator<Item = (String, Vec<Shape>)>,
    ) -> Result<Arc<Self>> {
        let mut boxes = Self::default();
        if let Some((name, shapes)) = first {
            boxes.first = Some(Compound::new(shapes)?);
            boxes.first_name = name;
        }
        for (name, shapes) in named {
            boxes.further.insert(name, Compound::new(shapes)?);
        }
        Ok(Arc::new(boxes))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.first_name.iter().chain(self.further.keys())
    }

    /// Only the hitbox called `name`, as the first. It is empty if this frame goes without.
    pub(crate) fn picked(&self, name: &str) -> Self {
        let is_first = self.first_name.as_deref() == Some(name);
        let hitbox = if is_first {
            self.first.as_ref()
        } else {
            self.further.get(name)
        };
        Self {
            first: Some(hitbox.cloned().unwrap_or_default()),
            first_name: Some(name.into()),
            further: BTreeMap::new(),
            maker: self.maker.clone(),
        }
    }
}
