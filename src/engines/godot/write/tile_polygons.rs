//! The physics polygons of one tile in a `TileSetAtlasSource`.

use super::super::document::Block;
use super::super::read::parser;
use super::syntax::call;
use crate::geometry::Point;

/// One physics layer of one tile.
pub(crate) struct TileLayer {
    /// Such as `3:2/0`.
    pub(crate) tile: String,
    pub(crate) layer: usize,
}

impl TileLayer {
    fn prefix(&self) -> String {
        format!("{}/physics_layer_{}/polygon_", self.tile, self.layer)
    }

    /// Each polygon's points, as they are written.
    pub(crate) fn read(&self, source: &Block) -> Vec<String> {
        let prefix = self.prefix();
        let own = source
            .lines
            .iter()
            .filter(|line| line.name.starts_with(&prefix) && line.name.ends_with("/points"));
        let has_points =
            |value: &String| parser::numbers(value).is_none_or(|numbers| !numbers.is_empty());
        own.map(|line| line.value.clone())
            .filter(has_points)
            .collect()
    }

    /// Replaces its polygons. Each takes the settings of the first old one, such as `one_way`.
    pub(crate) fn write(&self, source: &mut Block, polygons: &[String]) {
        let prefix = self.prefix();
        let first = format!("{prefix}0/");
        let settings = source.lines.iter().filter_map(|line| {
            Some((
                line.name.strip_prefix(&first)?.to_string(),
                line.value.clone(),
            ))
        });
        let settings: Vec<(String, String)> =
            settings.filter(|(name, _)| name != "points").collect();
        let old_count = self.read(source).len();
        let number_in = |name: &str| {
            name.strip_prefix(&prefix)?
                .split('/')
                .next()?
                .parse::<usize>()
                .ok()
        };
        source
            .lines
            .retain(|line| number_in(&line.name).is_none_or(|number| number < polygons.len()));
        source.remove(&format!(
            "{}/physics_layer_{}/polygons_count",
            self.tile, self.layer
        ));
        for (number, points) in polygons.iter().enumerate() {
            let inherited = settings
                .iter()
                .filter(|_| number >= old_count)
                .map(|(name, value)| (name.as_str(), value));
            for (name, value) in [("points", points)].into_iter().chain(inherited) {
                // A tile must be made before it is given anything.
                let is_of_tile = |name: &str| {
                    name.strip_prefix(&self.tile)
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                };
                let last = source.lines.iter().rposition(|line| is_of_tile(&line.name));
                source.set_at(
                    last.map_or(source.lines.len(), |last| last + 1),
                    &format!("{prefix}{number}/{name}"),
                    value,
                );
            }
        }
    }
}

/// A polygon as Godot writes it.
pub(crate) fn written(points: impl IntoIterator<Item = Point>) -> String {
    call(
        "PackedVector2Array",
        points.into_iter().flat_map(<[f64; 2]>::from),
    )
}
