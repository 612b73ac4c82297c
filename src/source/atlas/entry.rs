//! What every atlas format is parsed into.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result, Warning};
use crate::files::paths;
use crate::geometry::{Point, Rect};
use crate::source::frame::{Boxes, Turn};
use crate::source::slices::Slice;
use crate::source::sniff::IMAGE_EXTENSIONS;
use crate::source::{Animation, Layout};

/// The fix for most faults in an atlas, which people seldom edit by hand.
pub(crate) const PACK_AGAIN: &str = "pack the atlas again";

/// An atlas as its file describes it. Its images are not read yet.
#[derive(Default)]
pub(crate) struct Atlas {
    pub(crate) pages: Vec<Page>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) animations: Vec<Animation>,
    pub(crate) layout: Option<Layout>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) slices: Vec<Slice>,
    /// Whether its entries were drawn as slices, so that even one alone cuts its image.
    pub(crate) is_sliced: bool,
    /// How many of a tileset's collision objects are points or open lines.
    pub(crate) objects_without_area: usize,
    pub(crate) is_tileset: bool,
    /// Whether `export` wrote it, from art that lies elsewhere.
    pub(crate) exported: bool,
}

impl Atlas {
    /// Adds the image that the atlas at `path` calls `written`, and returns its page's number.
    ///
    /// An atlas and its image are often renamed together. So if the only page is missing, an image
    /// with the atlas's own name stands in.
    pub(crate) fn add_page(&mut self, path: &Path, written: &str, is_only_page: bool) -> usize {
        let mut image = paths::beside(path, written);
        if is_only_page && !image.is_file() {
            if let Some(namesake) = image_named_like(path) {
                if !written.is_empty() {
                    let name = namesake.file_name().unwrap_or_default().display();
                    let cause =
                        format!("its image \"{written}\" is missing, so \"{name}\" was read");
                    self.warnings.push(
                        Warning::input(path, cause).with_fix("correct the name in the atlas"),
                    );
                }
                image = namesake;
            } else if written.is_empty() {
                image = path.with_extension("png");
            }
        }
        self.push_page(image)
    }

    fn push_page(&mut self, image: PathBuf) -> usize {
        self.pages.push(Page {
            image,
            ..Page::default()
        });
        self.pages.len() - 1
    }

    /// The number of the page that is this image, which is added if it is new.
    pub(crate) fn page_for(&mut self, image: PathBuf) -> usize {
        // Frames that share an image mostly follow each other.
        let known = self.pages.iter().rposition(|page| page.image == image);
        known.unwrap_or_else(|| self.push_page(image))
    }

    /// Adds the entry, or if it is bad one that holds its place and its error.
    pub(crate) fn add_entry(&mut self, name: &str, entry: Result<Entry>) {
        self.entries.push(entry.unwrap_or_else(|fault| Entry {
            name: name.into(),
            page: self.pages.len().saturating_sub(1),
            fault: Some(fault.at_frame(name)),
            ..Entry::default()
        }));
    }

    /// The images of which it says more than that each is one frame.
    pub(crate) fn images_cut_up(&self) -> Vec<PathBuf> {
        let mut counts = vec![0; self.pages.len()];
        for entry in self.entries.iter().filter(|entry| entry.stored.w > 0.0) {
            let says_more = self.is_sliced || (entry.hitboxes.is_some() && !self.is_tileset);
            counts[entry.page] += 1 + usize::from(says_more);
        }
        let cut_up = self
            .pages
            .iter()
            .zip(counts)
            .filter(|&(_, count)| count > 1);
        cut_up.map(|(page, _)| page.image.clone()).collect()
    }

    /// Notes something odd in the atlas at `path`.
    pub(crate) fn warn(&mut self, path: &Path, message: String) {
        self.warnings.push(Warning::input(path, message));
    }
}

pub(crate) fn image_named_like(atlas: &Path) -> Option<PathBuf> {
    let stem = paths::stem(atlas);
    let with_extension = |extension| paths::beside(atlas, &format!("{stem}.{extension}"));
    IMAGE_EXTENSIONS
        .into_iter()
        .map(with_extension)
        .find(|image| image.is_file())
}

/// One of an atlas's images.
#[derive(Default)]
pub(crate) struct Page {
    pub(crate) image: PathBuf,
    pub(crate) color_key: Option<[u8; 3]>,
    /// The size that the atlas says it has.
    pub(crate) declared_size: Option<Point>,
}

/// A frame as its atlas describes it. Nothing here is checked yet.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) page: usize,
    /// In the page, as stored.
    pub(crate) stored: Rect,
    pub(crate) turn: Turn,
    /// From the canvas's top-left to that of the upright content.
    pub(crate) offset: Point,
    /// `None` if the frame was not trimmed.
    pub(crate) canvas: Option<Point>,
    pub(crate) pivot: Option<Point>,
    pub(crate) duration: Option<u32>,
    /// In the page. If there are any, only the pixels within them belong to the frame.
    pub(crate) triangles: Vec<[Point; 3]>,
    pub(crate) tile_id: Option<u32>,
    /// Along x and y: whether the upright content is shown mirrored. `offset` allows for that.
    pub(crate) is_mirrored: [bool; 2],
    /// Whether its engine takes a region that reaches past the page.
    pub(crate) may_overhang: bool,
    /// Whether the page repeats there. Otherwise it is clear.
    pub(crate) repeats: bool,
    /// Whether only its edges repeat.
    pub(crate) clamps: bool,
    /// The game's own.
    pub(crate) hitboxes: Option<Result<Arc<Boxes>>>,
    /// Why it cannot be read, if so.
    pub(crate) fault: Option<Error>,
}

impl Entry {
    /// For formats that give a turned frame's width and height as upright.
    pub(crate) fn new(name: String, page: usize, upright: Rect, turn: Turn) -> Self {
        let Rect { x, y, w, h } = upright;
        let stored = if turn.swaps_sides() {
            Rect::new(x, y, h, w)
        } else {
            upright
        };
        Self {
            name,
            page,
            stored,
            turn,
            ..Self::default()
        }
    }

    pub(crate) fn upright_size(&self) -> Point {
        let Rect { w, h, .. } = self.stored;
        if self.turn.swaps_sides() {
            Point::new(h, w)
        } else {
            Point::new(w, h)
        }
    }

    /// Sets the mesh of a frame that was packed as a polygon. Each triangle is three indices.
    pub(crate) fn clip_to(&mut self, points: &[Point], triangles: &[[usize; 3]]) -> Result<()> {
        let point = |index: usize| {
            let missing = || {
                Error::invalid("a triangle names a vertex that is not there").with_fix(PACK_AGAIN)
            };
            points.get(index).copied().ok_or_else(missing)
        };
        for &[a, b, c] in triangles {
            self.triangles.push([point(a)?, point(b)?, point(c)?]);
        }
        Ok(())
    }
}
