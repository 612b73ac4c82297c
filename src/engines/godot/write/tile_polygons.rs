//! The physics polygons of one tile in a `TileSetAtlasSource`.

use itertools::Itertools;

use crate::engines::godot::format::document::Block;
use crate::engines::godot::format::parser;
use crate::engines::godot::format::syntax::{Version, point_array};
use crate::geometry::Point;

/// One physics layer of one tile.
pub(crate) struct TileLayer {
    /// Such as `3:2/0`.
    pub(crate) tile: String,
    /// What the names of its polygons' properties start with.
    prefix: String,
}

impl TileLayer {
    pub(crate) fn new(tile: &str, layer: usize) -> Self {
        Self {
            tile: tile.into(),
            prefix: format!("{tile}/physics_layer_{layer}/polygon"),
        }
    }

    pub(crate) fn read(&self, source: &Block) -> Vec<Vec<Point>> {
        let own = source.under(&self.prefix);
        let written = own.filter(|(name, _)| name.ends_with("/points"));
        let polygons = written.map(|(_, value)| parser::points(value));
        polygons.filter(|points| !points.is_empty()).collect()
    }

    /// Replaces its polygons. Each takes the settings of the first old one, such as `one_way`.
    pub(crate) fn write(&self, source: &mut Block, polygons: &[Vec<Point>]) {
        let prefix = format!("{}_", self.prefix);
        let first = format!("{prefix}0/");
        let owned = |(name, value): (&str, &str)| (name.to_string(), value.to_string());
        let mut settings = source.under(&first).map(owned).collect_vec();
        settings.retain(|(name, _)| name != "points");
        let old_count = self.read(source).len();
        let is_spare = |name: &str| {
            let (number, _) = name.strip_prefix(&prefix)?.split_once('/')?;
            Some(number.parse::<usize>().ok()? >= polygons.len())
        };
        source
            .lines
            .retain(|line| is_spare(&line.name) != Some(true));
        source.remove(&format!("{}s_count", self.prefix));
        let below = format!("{}/", self.tile);
        let is_of_tile = |name: &str| name == self.tile || name.starts_with(&below);
        for (number, points) in polygons.iter().enumerate() {
            let points = point_array(points, Version::Godot4);
            let inherited = settings.iter().filter(|_| number >= old_count);
            for (name, value) in [("points".into(), points)].iter().chain(inherited) {
                // A tile must be made before it is given anything.
                let last = source.lines.iter().rposition(|line| is_of_tile(&line.name));
                let place = last.map_or(source.lines.len(), |last| last + 1);
                source.set_at(place, &format!("{prefix}{number}/{name}"), value);
            }
        }
    }
}
