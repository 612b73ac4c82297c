//! Values as Godot 4 or Godot 3 writes them.

use std::fmt::Display;

use itertools::Itertools;

use crate::format::number;
use crate::geometry::Point;

/// Godot holds these as 32-bit floats, so further decimals would be lost.
const SCALAR_DECIMALS: usize = 6;
const VECTOR_DECIMALS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    Godot3,
    Godot4,
}

impl Version {
    pub(crate) fn either<T>(self, godot4: T, godot3: T) -> T {
        match self {
            Self::Godot4 => godot4,
            Self::Godot3 => godot3,
        }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Property {
    pub(crate) name: String,
    /// As it is written.
    pub(crate) value: String,
}

impl Property {
    pub(crate) fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
        }
    }
}

/// With a fraction, or Godot would read an integer.
pub(crate) fn float(value: f64) -> String {
    let text = number(value, SCALAR_DECIMALS);
    if text.contains('.') {
        text
    } else {
        text + ".0"
    }
}

/// A constructor with numbers as its arguments, such as `Rect2(0, 0, 8, 8)`.
pub(crate) fn call(name: &str, values: impl IntoIterator<Item = f64>) -> String {
    let written = |value: f64| number(value, VECTOR_DECIMALS);
    format!("{name}({})", values.into_iter().map(written).join(", "))
}

pub(crate) fn vector(point: Point) -> String {
    call("Vector2", [point.x, point.y])
}

pub(crate) fn point_array(points: &[Point], version: Version) -> String {
    let class = version.either("PackedVector2Array", "PoolVector2Array");
    call(class, points.iter().copied().flat_map(<[f64; 2]>::from))
}

pub(crate) fn string(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        // A zero would end the string early, even escaped.
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter).max(1)),
        _ => letter.into(),
    };
    let escaped: String = text.chars().map(escape).collect();
    format!("\"{escaped}\"")
}

/// From keys as plain text, and values as they are written.
pub(crate) fn dictionary(
    entries: impl IntoIterator<Item = (impl AsRef<str>, impl Display)>,
) -> String {
    let mut lines = Vec::new();
    for (key, value) in entries {
        lines.push(format!("{}: {value}", string(key.as_ref())));
    }
    format!("{{\n{}\n}}", lines.join(",\n"))
}

/// The property for a node's only piece of metadata.
pub(crate) fn metadata(name: &str, text: &str, version: Version) -> Property {
    let text = string(text);
    version.either(
        Property::new(format!("metadata/{name}"), &text),
        Property::new("__meta__", dictionary([(name, text.as_str())])),
    )
}

/// Without the characters that Godot forbids in the names of nodes and animations.
pub(crate) fn legal_name(name: &str) -> String {
    let legal = name.replace(
        |letter: char| letter.is_control() || ".:@/\"%,[".contains(letter),
        "_",
    );
    if legal.is_empty() { "_".into() } else { legal }
}
