//! The parts of a generated scene that are ours: its hitboxes, its sprite's picture and place, and
//! its animations' timing.
//!
//! Each of our nodes has its role in its metadata, so the user may rename it or move it. The root's
//! metadata has the marks.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::slots::OF_SHAPE;
use super::tracks::{Track, animations_of};
use crate::engines::godot::format::document::{Block, Document, references};
use crate::engines::godot::format::parser;
use crate::engines::godot::format::syntax::{Version, dictionary, string};
use crate::engines::writer::mark::MARK;

/// The roles. That of a further hitbox and of its area is followed by a space and its name.
pub(super) const SPRITE: &str = "sprite";
pub(super) const PLAYER: &str = "player";
pub(super) const HITBOX: &str = "hitbox";
pub(super) const AREA: &str = "area";

/// Some properties of all the nodes of one role.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group {
    /// What its marks are called.
    pub(super) name: String,
    pub(super) role: String,
    pub(super) properties: &'static [&'static str],
}

/// What Godot leaves out of a file.
const DEFAULTS: [(&str, &str); 10] = [
    ("offset", "Vector2(0, 0)"),
    ("position", "Vector2(0, 0)"),
    ("rotation", "0"),
    ("scale", "Vector2(1, 1)"),
    ("skew", "0"),
    ("disabled", "false"),
    ("region_enabled", "false"),
    ("length", "1"),
    ("loop_mode", "0"),
    ("loop", "false"),
];

impl Group {
    /// The sprite's two, and one for each hitbox that any of `roles` belongs to.
    pub(super) fn all(roles: impl Iterator<Item = String>) -> Vec<Self> {
        let of_sprite = |name: &str, properties| Self {
            name: name.into(),
            role: SPRITE.into(),
            properties,
        };
        let mut groups = vec![
            of_sprite("picture", &["texture", "region_enabled", "region_rect"][..]),
            of_sprite("place", &["position", "offset", "rotation"]),
        ];
        for role in roles.filter(|role| role.starts_with(HITBOX)) {
            let group = Self {
                name: role.clone(),
                role,
                properties: &["position", "rotation", "scale", "skew", "disabled", "shape"],
            };
            if !groups.contains(&group) {
                groups.push(group);
            }
        }
        groups
    }

    pub(super) fn is_hitbox(&self) -> bool {
        self.role != SPRITE
    }

    /// Whether a track for this property of one of its nodes belongs to it.
    pub(super) fn owns(&self, property: &str) -> bool {
        self.properties
            .contains(&property.split(':').next().unwrap_or_default())
    }

    /// Its values in `document`, by the name of their mark: those that stand still, and those in each
    /// of these animations.
    pub(super) fn values(
        &self,
        document: &Document,
        animations: &[String],
    ) -> BTreeMap<String, String> {
        let nodes = nodes_with_role(document, &self.role);
        let mut values = BTreeMap::new();
        let mut keyed = Vec::new();
        for (name, place) in animations_in(document) {
            if !animations.contains(&name) {
                continue;
            }
            let mut lines = Vec::new();
            for track in Track::all_in(&document[place]) {
                let node = nodes.iter().position(|(path, _)| *path == track.node);
                let Some(node) = node.filter(|_| self.owns(&track.property)) else {
                    continue;
                };
                let [times, keys] = ["times", "values"]
                    .map(|member| parser::member(track.keys(), member).unwrap_or_default());
                let keys = with_file_names(document, keys);
                lines.push((node, format!("{} {times} {keys} ", track.property)));
                keyed.push((node, track.property));
            }
            lines.sort();
            let text = lines.into_iter().map(|(_, line)| line).collect();
            values.insert(format!("{} in {name}", self.name), text);
        }
        // The editor saves a keyed property as it is at the moment that it shows.
        let mut still = String::new();
        for (node, &(_, place)) in nodes.iter().enumerate() {
            for (property, value) in self.still_values(document, &document[place]) {
                if !keyed.contains(&(node, property.clone())) {
                    still += &format!("{property} {value} ");
                }
            }
        }
        values.insert(self.name.clone(), still);
        values
    }

    fn still_values(&self, document: &Document, node: &Block) -> Vec<(String, String)> {
        let mut values = Vec::new();
        for &property in self.properties {
            let value = value_or_default(node, property);
            let Some(shape) = document.sub_resource(value).map(|place| &document[place]) else {
                values.push((property.into(), with_file_names(document, value)));
                continue;
            };
            values.push((property.into(), shape.class()));
            let is_godot_3 = document.version == Version::Godot3;
            let dimensions: &[(&str, &str)] = match shape.class().as_str() {
                "RectangleShape2D" if is_godot_3 => &[("extents", "Vector2(10, 10)")],
                "RectangleShape2D" => &[("size", "Vector2(20, 20)")],
                "CircleShape2D" => &[("radius", "10")],
                "CapsuleShape2D" if is_godot_3 => &[("radius", "10"), ("height", "20")],
                "CapsuleShape2D" => &[("radius", "10"), ("height", "30")],
                _ => &[("points", "")],
            };
            for (name, usual) in dimensions {
                let value = shape.get(name).unwrap_or(usual);
                values.push((format!("{OF_SHAPE}{name}"), value.into()));
            }
        }
        values
    }
}

pub(super) fn value_or_default<'a>(block: &'a Block, property: &str) -> &'a str {
    let default = DEFAULTS.into_iter().find(|(name, _)| *name == property);
    block
        .get(property)
        .or(default.map(|(_, value)| value))
        .unwrap_or_default()
}

/// The editor changes ids, and the folder in a path.
fn with_file_names(document: &Document, value: &str) -> String {
    let mut named = value.to_string();
    for reference in references(value) {
        let path = document.path_of(reference).unwrap_or_default();
        let name = path.rsplit('/').next().unwrap_or_default();
        named = named.replace(reference, &format!("file_{name}"));
    }
    named
}

pub(super) fn role_of(block: &Block) -> Option<String> {
    block.written("parent")?;
    block.metadata(MARK).map(parser::string)
}

/// The path and the place of each.
pub(super) fn nodes_with_role(document: &Document, role: &str) -> Vec<(String, usize)> {
    let has_role = |block: &Block| role_of(block).as_deref() == Some(role);
    let with_path = |place: usize| Some((document[place].node_path()?, place));
    let places = document.blocks.iter().positions(has_role);
    places.filter_map(with_path).collect()
}

pub(super) fn roles_in(document: &Document) -> impl Iterator<Item = String> {
    document.blocks.iter().filter_map(role_of)
}

/// The name and the place of each animation of our player.
pub(super) fn animations_in(document: &Document) -> Vec<(String, usize)> {
    let players = nodes_with_role(document, PLAYER);
    players
        .first()
        .map(|&(_, player)| animations_of(document, player))
        .unwrap_or_default()
}

/// The marks of a block, by their names.
pub(super) fn marks_of(block: &Block) -> BTreeMap<String, String> {
    let members = parser::members(block.metadata(MARK).unwrap_or_default()).into_iter();
    members
        .map(|(name, mark)| (name, parser::string(mark)))
        .collect()
}

pub(super) fn set_marks(document: &mut Document, place: usize, marks: &BTreeMap<String, String>) {
    if marks_of(&document[place]) != *marks {
        let text = dictionary(marks.iter().map(|(name, mark)| (name, string(mark))));
        document.set_metadata(place, MARK, Some(&text));
    }
}
