//! The part of an image that a sprite shows, and the frame that is cut for it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;
use image::imageops::thumbnail;

use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::{Point, Rect};
use crate::limits::check_pixels;
use crate::memory::check_available;
use crate::options::ReadOptions;
use crate::source::atlas::{Entry, Sheet};
use crate::source::{Frame, Turn};

/// A region of an image, on a canvas that may be larger.
#[derive(Clone, Debug)]
pub(crate) struct Texture {
    pub(crate) image: PathBuf,
    pub(crate) region: Rect,
    /// From the canvas's top-left to the region's.
    pub(crate) offset: Point,
    pub(crate) canvas: Point,
    /// Whether it is the image itself, which repeats past its edges.
    pub(crate) is_whole: bool,
    pub(crate) repeats: bool,
    /// Whether the image's edges are drawn out in place of those copies.
    pub(crate) clamps: bool,
    /// The size that the game shrinks the image to, if it does.
    pub(crate) image_size: Option<[u32; 2]>,
    /// What the game calls it.
    pub(crate) name: Option<String>,
    pub(crate) pivot: Option<Point>,
    /// Left, top, right and bottom. With these the region fills the canvas as nine slices, which
    /// are stretched unless it repeats.
    pub(crate) borders: Option<[f64; 4]>,
}

/// A [`Texture`] in a form that can be hashed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TextureKey(PathBuf, [[u64; 2]; 4], bool);

impl Texture {
    pub(crate) fn new(image: PathBuf, region: Rect) -> Self {
        Self {
            image,
            region,
            offset: Point::default(),
            canvas: region.size(),
            is_whole: true,
            repeats: false,
            clamps: false,
            image_size: None,
            name: None,
            pivot: None,
            borders: None,
        }
    }

    fn nine_sliced(&self, image: &RgbaImage, [left, top, right, bottom]: [f64; 4]) -> RgbaImage {
        // From a place on the canvas to one in the region, along one axis.
        let source = |at: f64, [drawn, own]: [f64; 2], [near, far]: [f64; 2]| {
            let middle = (own - near - far).max(1.0);
            if at < near {
                at
            } else if at > drawn - far {
                own - (drawn - at)
            } else if self.repeats {
                near + (at - near) % middle
            } else {
                near + (at - near) * middle / (drawn - near - far)
            }
        };
        let Self { region, canvas, .. } = self;
        RgbaImage::from_fn(canvas.x as u32, canvas.y as u32, |x, y| {
            let across = source(f64::from(x) + 0.5, [canvas.x, region.w], [left, right]);
            // Tiles start at the bottom.
            let from_bottom = canvas.y - f64::from(y) - 0.5;
            let up = source(from_bottom, [canvas.y, region.h], [bottom, top]);
            let pixel =
                image.get_pixel_checked((region.x + across) as u32, (region.bottom() - up) as u32);
            pixel.copied().unwrap_or([0; 4].into())
        })
    }

    /// `area` is on its canvas.
    pub(crate) fn part(&self, area: Rect) -> Self {
        let canvas = area.size();
        let in_image = area.moved(Point::new(self.region.x, self.region.y) - self.offset);
        let region = if self.is_whole || self.repeats {
            in_image
        } else {
            in_image.within(self.region)
        };
        Self {
            region,
            offset: Point::new(region.x - in_image.x, region.y - in_image.y),
            canvas,
            is_whole: self.is_whole && region == self.region,
            repeats: self.is_whole || self.repeats,
            ..self.clone()
        }
    }

    pub(crate) fn key(&self) -> TextureKey {
        let Rect { x, y, w, h } = self.region;
        let numbers = [[x, y], [w, h], self.offset.into(), self.canvas.into()];
        let bits = numbers.map(|pair| pair.map(f64::to_bits));
        let is_drawn_out = self.clamps || (self.borders.is_some() && self.repeats);
        TextureKey(self.image.clone(), bits, is_drawn_out)
    }

    /// Its name in the game, or its file's if it is all of that file.
    pub(crate) fn own_name(&self) -> Option<String> {
        let of_file = || self.is_whole.then(|| paths::stem(&self.image));
        self.name.clone().or_else(of_file)
    }
}

/// The frames that have been cut for a whole project.
pub(crate) type FrameStore = Cache<TextureKey, Result<Arc<Frame>>>;

/// Cuts the frames of one scene. Its images are held only as long as it is.
pub(crate) struct Cutter<'a> {
    store: &'a FrameStore,
    options: &'a ReadOptions,
    sheets: HashMap<PathBuf, Result<Sheet>>,
}

impl<'a> Cutter<'a> {
    pub(crate) fn new(store: &'a FrameStore, options: &'a ReadOptions) -> Self {
        Self {
            store,
            options,
            sheets: HashMap::new(),
        }
    }

    pub(crate) fn frame_of(&mut self, texture: &Texture) -> Result<Arc<Frame>> {
        let read = |image: &PathBuf| {
            let sheet = Sheet::read(image, self.options)?;
            Ok(match texture.image_size {
                Some([width, height]) => Sheet::new(image, thumbnail(sheet.image(), width, height)),
                None => sheet,
            })
        };
        self.store.get(texture.key(), || {
            let known = self.sheets.entry(texture.image.clone());
            let sheet = known.or_insert_with_key(read).as_ref();
            cut(sheet.map_err(Error::clone)?, texture, self.options).map(Arc::new)
        })
    }
}

fn cut(sheet: &Sheet, texture: &Texture, options: &ReadOptions) -> Result<Frame> {
    let mut entry = Entry::of_texture(texture);
    let Some(borders) = texture.borders else {
        return sheet.cut_entry(&entry, options);
    };
    let Point { x, y } = texture.canvas;
    check_pixels("a sprite", x as u64, y as u64, options.pixel_limit())?;
    check_available((8.0 * x * y) as u64)?;
    entry.stored = Rect::new(0.0, 0.0, x, y);
    Sheet::new(&texture.image, texture.nine_sliced(sheet.image(), borders))
        .cut_entry(&entry, options)
}

impl Entry {
    pub(crate) fn of_texture(texture: &Texture) -> Self {
        Self {
            offset: texture.offset,
            canvas: Some(texture.canvas),
            pivot: texture.pivot,
            may_overhang: true,
            repeats: texture.repeats,
            clamps: texture.clamps,
            ..Self::new(String::new(), 0, texture.region, Turn::Upright)
        }
    }
}
