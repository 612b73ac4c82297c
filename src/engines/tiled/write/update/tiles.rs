//! What an update needs in either encoding: the new shapes, and an account of the old ones.

use std::collections::BTreeMap;
use std::path::Path;

use crate::engines::tiled::read::{FileKind, Map, Plane, Tileset, TilesetSource, kind_of};
use crate::engines::writer::Subject;
use crate::error::{Result, Warning, WarningKind, list_names};
use crate::files::paths;
use crate::format::count;
use crate::geometry::rounded::steps_for;
use crate::geometry::{Compound, Convex, Point, Primitive, Shape};
use crate::hitboxes::FrameEntry;

/// From the input's folder to the output's.
pub(crate) struct Move<'a> {
    pub(crate) from: &'a Path,
    pub(crate) to: &'a Path,
    /// The user's own file gets no checksum, which would mark it as a copy.
    pub(crate) is_in_place: bool,
}

impl Move<'_> {
    /// The path that keeps `written` true, or `None` if it needs no change.
    pub(crate) fn corrected(&self, written: &str) -> Option<String> {
        let has_moved =
            !written.is_empty() && paths::identity(self.from) != paths::identity(self.to);
        has_moved.then(|| paths::relative(&paths::resolve(self.from, written), self.to))
    }
}

#[derive(Default)]
pub(crate) struct NewShapes {
    /// By the number of the tileset's first tile, and then by the id within it. An empty tile is
    /// not among them: a shape on it is an unseen wall.
    by_tileset: BTreeMap<u32, BTreeMap<u32, FrameEntry>>,
    /// For each tile whose objects were replaced by others, its id and how many they were.
    pub(crate) replaced: Vec<(u32, usize)>,
    /// The tiles that got a shape beside an area that had to be kept.
    pub(crate) kept_beside: Vec<u32>,
}

impl NewShapes {
    /// `text` is that of the subject's file.
    pub(crate) fn of(subject: &Subject, text: &str) -> Result<Self> {
        let mut tilesets = BTreeMap::new();
        if kind_of(text) == Some(FileKind::Map) {
            for (first_number, source) in Map::read(&subject.art.file)?.tilesets {
                if let TilesetSource::Embedded(tileset) = source {
                    tilesets.insert(first_number, *tileset?);
                }
            }
        } else {
            tilesets.insert(1, Tileset::read(&subject.art.file)?);
        }

        let mut shapes = Self::default();
        for (frame, entry) in subject.frames().filter(|(_, entry)| entry.has_any_hitbox()) {
            let Some(number) = frame.tile_id.map(|id| id.saturating_add(1)) else {
                continue;
            };
            let Some((&first_number, tileset)) = tilesets.range(..=number).next_back() else {
                continue;
            };
            let mut entry = entry.clone();
            if tileset.isometric_grid.is_some() {
                let floor = Plane::of(tileset, frame.mask.size().1.into());
                for hitbox in std::iter::once(&mut entry.hitbox).chain(entry.boxes.values_mut()) {
                    *hitbox = laid_on(&floor, hitbox);
                }
            }
            shapes
                .by_tileset
                .entry(first_number)
                .or_default()
                .insert(number - first_number, entry);
        }
        Ok(shapes)
    }

    /// By tile id. `first_number` is the tileset's `firstgid`, if it has one.
    pub(crate) fn take(&mut self, first_number: Option<u32>) -> BTreeMap<u32, FrameEntry> {
        self.by_tileset
            .remove(&first_number.unwrap_or(1).max(1))
            .unwrap_or_default()
    }

    /// Says what was replaced, and what was not.
    pub(crate) fn account(&self, path: &Path) -> Vec<Warning> {
        let tiles = |ids: Vec<u32>| {
            let ids: Vec<String> = ids.iter().map(u32::to_string).collect();
            format!(
                "{} ({})",
                count(ids.len(), "tile"),
                list_names(ids.iter().map(String::as_str))
            )
        };
        let mut warnings = Vec::new();
        if !self.replaced.is_empty() {
            let (ids, counts): (Vec<u32>, Vec<usize>) = self.replaced.iter().copied().unzip();
            let shapes = count(counts.iter().sum(), "collision shape");
            let message = format!("replaced {shapes} on {}", tiles(ids));
            warnings.push(Warning::new(WarningKind::Output, path, message));
        }
        if !self.kept_beside.is_empty() {
            let cause = format!(
                "shapes with a name, a class or properties were kept, and the fitted ones added beside them, on {}",
                tiles(self.kept_beside.clone())
            );
            let warning = Warning::new(WarningKind::Output, path, cause);
            warnings.push(warning.with_fix("delete in Tiled whichever you do not want"));
        }
        warnings
    }
}

/// The polygons that Tiled shows as `hitbox` when they are drawn on an isometric floor.
fn laid_on(floor: &Plane, hitbox: &Compound) -> Compound {
    let polygon = |part: Primitive| {
        let points: Vec<Point> = match part {
            Primitive::Circle(circle) => Shape::Circle(circle).rings(steps_for(circle.r)).concat(),
            Primitive::Convex(points) => points.to_vec(),
        };
        Shape::Hull(Convex {
            points: points
                .into_iter()
                .map(|point| floor.unproject(point))
                .collect(),
        })
    };
    Compound::of(
        hitbox
            .shapes()
            .iter()
            .flat_map(Shape::primitives)
            .map(polygon),
    )
}
