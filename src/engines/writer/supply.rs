//! Where the hitboxes come from that go into a game's own files: a fit, or a hitbox file.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Result;
use crate::files::paths;
use crate::geometry::{Point, Rect};
use crate::hitboxes::{Need, assign};
use crate::source::{Boxes, Frame, Source, Turn};

/// Two frames of one image are the same if the boxes round their art have this IoU. They may be cut
/// and read in different ways.
const MIN_LIKENESS: f64 = 0.6;

#[derive(Default)]
pub(crate) struct Supply {
    /// The frames of a hitbox file, by the [`paths::identity`] of their image.
    stored: Option<HashMap<PathBuf, Vec<Frame>>>,
}

impl Supply {
    /// `sources` have the hitboxes of a hitbox file.
    pub(crate) fn of_stored(sources: Vec<Source>) -> Self {
        let mut stored: HashMap<PathBuf, Vec<Frame>> = HashMap::new();
        for frame in sources.into_iter().flat_map(|source| source.frames) {
            if frame.turn == Turn::Upright {
                let image = paths::identity(frame.image_file());
                stored.entry(image).or_default().push(frame);
            }
        }
        Self {
            stored: Some(stored),
        }
    }

    pub(crate) fn is_stored(&self) -> bool {
        self.stored.is_some()
    }

    /// The stored hitboxes of the same art, on the canvas of `frame`.
    pub(crate) fn stored_for(&self, frame: &Frame) -> Option<Boxes> {
        let wanted = art_in_image(frame);
        let likeness = |other: &Frame| art_in_image(other).iou(&wanted);
        let image = paths::identity(frame.image_file());
        let of_image = self.stored.as_ref()?.get(&image)?.iter();
        let best = of_image.min_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        let best = best.filter(|best| likeness(best) >= MIN_LIKENESS)?;
        let mut boxes = best.hitboxes.as_deref()?.clone();
        let shift = canvas_in_image(best) - canvas_in_image(frame);
        for hitbox in boxes.first.iter_mut().chain(boxes.further.values_mut()) {
            *hitbox = hitbox.clone().moved(shift);
        }
        Some(boxes)
    }

    /// Gives the wanted tiles their hitboxes, and drops the others. A tile that has no shape in the
    /// game is scenery, unless the user has said which tiles are solid or no tile has a shape.
    pub(crate) fn give_tiles(&self, tiles: &mut Source) -> Result<()> {
        let is_told = self.is_stored()
            || !tiles.options().roles.solid_tiles.is_empty()
            || tiles.frames.iter().any(|tile| !tile.is_wanted);
        if !is_told && tiles.frames.iter().any(|tile| tile.stored.is_some()) {
            tiles
                .frames
                .iter_mut()
                .for_each(|tile| tile.is_wanted = tile.stored.is_some());
        }
        if self.is_stored() {
            for tile in &mut tiles.frames {
                tile.hitboxes = self.stored_for(tile).map(Arc::new);
                tile.is_wanted &= tile.hitboxes.is_some();
            }
        } else {
            assign(tiles, Need::Export)?;
        }
        tiles.keep_wanted();
        Ok(())
    }
}

fn canvas_in_image(frame: &Frame) -> Point {
    frame.region.corner() - frame.content.corner()
}

fn art_in_image(frame: &Frame) -> Rect {
    Rect::from(frame.mask.rect().unwrap_or(frame.canvas())).moved(canvas_in_image(frame))
}
