//! What an update needs in either encoding: the new shapes, and an account of the old ones.

use std::collections::BTreeMap;
use std::path::Path;

use crate::engines::tiled::read::{FileKind, Map, Plane, Tileset, TilesetSource, kind_of};
use crate::engines::tiled::write::element::Element;
use crate::engines::tiled::write::objects::{described, has_area, in_words, is_replaceable};
use crate::engines::writer::mark::{Intent, State, are_alike};
use crate::engines::writer::{Job, ShapeChange, Subject};
use crate::error::{Result, Warning, list_names};
use crate::files::{paths, text};
use crate::format::count;
use crate::geometry::rounded::steps_for;
use crate::geometry::{Compound, Point, Primitive, Shape};
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

/// From the input's folder to the output's.
pub(super) struct Move<'a> {
    pub(super) from: &'a Path,
    pub(super) to: &'a Path,
}

impl Move<'_> {
    /// The path that keeps `written` true. `None` if it needs no change, or is no relative path of a file.
    pub(super) fn corrected(&self, written: &str) -> Option<String> {
        let file = paths::resolve(self.from, written);
        let is_relative =
            !written.is_empty() && !written.starts_with(['/', '\\']) && !written.contains(':');
        (is_relative && paths::identity(self.from) != paths::identity(self.to))
            .then(|| paths::relative(&file, self.to))
    }
}

/// What one tile is to have.
pub(super) struct NewTile<'a> {
    frame: &'a Frame,
    pub(super) entry: FrameEntry,
    /// If only shapes of ours may be replaced: those that we gave it.
    ours: Option<FrameEntry>,
}

impl NewTile<'_> {
    /// Whether an earlier export of the further hitbox with this name gives way.
    pub(super) fn has_box(&self, name: &str) -> bool {
        let mut entries = self.ours.iter().chain([&self.entry]);
        entries.any(|entry| entry.boxes.contains_key(name))
    }
}

#[derive(Default)]
pub(super) struct NewShapes<'a> {
    /// By the number of the tileset's first tile, and then by the id within it. An empty tile is
    /// not among them: a shape on it is an unseen wall.
    by_tileset: BTreeMap<u32, BTreeMap<u32, NewTile<'a>>>,
    pub(super) changes: Vec<ShapeChange>,
    pub(super) states: Vec<(State, String, &'a Path)>,
    /// For each tile whose objects were replaced by others, its id and how many they were.
    replaced: Vec<(u32, usize)>,
    /// The tiles that got a shape beside an area that had to be kept.
    kept_beside: Vec<u32>,
    /// The tiles that are not to be solid, and have shapes that are not ours.
    kept_alone: Vec<u32>,
}

impl<'a> NewShapes<'a> {
    /// With a `job`, only the shapes that its last update wrote are replaced.
    pub(super) fn of(subject: &'a Subject, job: Option<&Job>) -> Result<Self> {
        let file = &subject.art.file;
        let mut tilesets = BTreeMap::new();
        if kind_of(&text::read(file)?) == Some(FileKind::Map) {
            for (first_number, source) in Map::read(file)?.tilesets {
                if let TilesetSource::Embedded(tileset) = source {
                    tilesets.insert(first_number, *tileset?);
                }
            }
        } else {
            tilesets.insert(1, Tileset::read(file)?);
        }
        let mut shapes = Self::default();
        for ((frame, entry), if_solid) in subject.frames().zip(subject.entries_if_solid()?) {
            let Some(number) = frame.tile_id.map(|id| id.saturating_add(1)) else {
                continue;
            };
            let Some((&first_number, tileset)) = tilesets.range(..=number).next_back() else {
                continue;
            };
            let as_drawn = |mut entry: FrameEntry| {
                if tileset.isometric_grid.is_some() {
                    let floor = Plane::of(tileset, frame.mask.size().1.into());
                    for hitbox in std::iter::once(&mut entry.hitbox).chain(entry.boxes.values_mut())
                    {
                        *hitbox = laid_on(&floor, hitbox);
                    }
                }
                entry
            };
            let is_refitted = |job: &&Job| job.past(frame).intent == Intent::Refit;
            let before = job
                .filter(|job| !is_refitted(job))
                .map(|job| job.as_before(frame, entry).unwrap_or_default());
            let ours = before.or(if_solid).map(as_drawn);
            if ours.iter().chain([entry]).any(FrameEntry::has_any_hitbox) {
                let entry = as_drawn(entry.clone());
                let tiles = shapes.by_tileset.entry(first_number).or_default();
                tiles.insert(number - first_number, NewTile { frame, entry, ours });
            }
        }
        Ok(shapes)
    }

    /// By tile id. `first_number` is the tileset's `firstgid`, if it has one.
    pub(super) fn take(&mut self, first_number: Option<u32>) -> BTreeMap<u32, NewTile<'a>> {
        self.by_tileset
            .remove(&first_number.unwrap_or(1).max(1))
            .unwrap_or_default()
    }

    /// Whether the tile with this id and these objects is to get its new ones.
    pub(super) fn decide(&mut self, id: u32, tile: &NewTile<'a>, found: Vec<&Element>) -> bool {
        let (plain, kept): (Vec<&Element>, Vec<&Element>) = found
            .into_iter()
            .partition(|object| is_replaceable(object, &|name| tile.has_box(name)));
        let old = described(plain.iter().copied());
        let new = in_words(&tile.entry);
        let ours = tile.ours.as_ref().map(in_words);
        if are_alike(&old, &new) {
            return false;
        }
        if let Some(ours) = ours.filter(|ours| !are_alike(&old, ours)) {
            if new.is_empty() {
                self.kept_alone.push(id);
            } else if !are_alike(&ours, &new) {
                self.states
                    .push((State::InDoubt, tile.frame.name.clone(), &tile.frame.file));
            }
            return false;
        }
        if !new.is_empty() && kept.into_iter().any(has_area) {
            self.kept_beside.push(id);
        }
        if !plain.is_empty() {
            self.replaced.push((id, plain.len()));
        }
        self.changes.push(ShapeChange {
            file: tile.frame.file.to_path_buf(),
            node: tile.frame.name.clone(),
            old,
            new,
        });
        true
    }

    pub(super) fn replaced_warning(&self, path: &Path) -> Option<Warning> {
        let (ids, counts): (Vec<u32>, Vec<usize>) = self.replaced.iter().copied().unzip();
        let shapes = count(counts.iter().sum(), "collision shape");
        let message = format!("replaced {shapes} on {}", tiles(&ids));
        (!ids.is_empty()).then(|| Warning::output(path, message))
    }

    /// Says what was not replaced.
    pub(super) fn warnings(&self, path: &Path) -> Vec<Warning> {
        let warning = |ids: &[u32], cause: &str| {
            let warning = Warning::output(path, format!("{cause}, on {}", tiles(ids)));
            (!ids.is_empty()).then(|| warning.with_fix("delete in Tiled whichever you do not want"))
        };
        let beside = warning(
            &self.kept_beside,
            "shapes with a name, a class or properties were kept, and the fitted ones added beside them",
        );
        let alone = warning(
            &self.kept_alone,
            "tiles that are not among the solid ones kept shapes that may be hand-made",
        );
        beside.into_iter().chain(alone).collect()
    }
}

fn tiles(ids: &[u32]) -> String {
    format!("{} ({})", count(ids.len(), "tile"), list_names(ids))
}

/// The polygons that Tiled shows as `hitbox` when they are drawn on an isometric floor.
fn laid_on(floor: &Plane, hitbox: &Compound) -> Compound {
    let polygon = |part: Primitive| {
        let points: Vec<Point> = match part {
            Primitive::Circle(circle) => Shape::Circle(circle).rings(steps_for(circle.r)).concat(),
            Primitive::Convex(points) => points.to_vec(),
        };
        Shape::ring(points.iter().map(|&point| floor.unproject(point)).collect())
    };
    Compound::of(hitbox.primitives().map(polygon))
}
