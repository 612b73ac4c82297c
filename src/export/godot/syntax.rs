//! The text of a `.tscn` file, in Godot 4's format or Godot 3's.

use std::collections::HashMap;

use crate::files::stamp;
use crate::geometry::Point;
use crate::words;

/// A property's name and its value as written.
pub(super) type Property = (String, String);

pub(super) fn property(name: &str, value: impl Into<String>) -> Property {
    (name.into(), value.into())
}

/// With a fraction, or Godot would read an integer.
pub(super) fn float(value: f64) -> String {
    let text = words::number(value, 6);
    if text.contains('.') {
        text
    } else {
        text + ".0"
    }
}

pub(super) fn call(name: &str, values: impl IntoIterator<Item = f64>) -> String {
    format!(
        "{name}({})",
        values
            .into_iter()
            .map(|value| words::number(value, 5))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

pub(super) fn vector(point: Point) -> String {
    call("Vector2", [point.x, point.y])
}

pub(super) fn string(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter).max(1)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Without the characters that Godot forbids in the names of nodes and animations.
pub(super) fn legal_name(name: &str) -> String {
    let legal = name.replace(
        |letter: char| letter.is_control() || ".:@/\"%,[".contains(letter),
        "_",
    );
    if legal.is_empty() { "_".into() } else { legal }
}

#[derive(Default)]
pub(super) struct Document {
    pub(super) is_godot3: bool,
    textures: Vec<String>,
    resources: String,
    /// The reference to each resource, by its text, so that equal ones are shared.
    references: HashMap<String, String>,
    nodes: String,
}

fn lines(properties: &[Property]) -> String {
    properties
        .iter()
        .map(|(name, value)| format!("{name} = {value}\n"))
        .collect()
}

impl Document {
    pub(super) fn new(is_godot3: bool) -> Self {
        Self {
            is_godot3,
            ..Self::default()
        }
    }

    pub(super) fn either<T>(&self, godot4: T, godot3: T) -> T {
        if self.is_godot3 { godot3 } else { godot4 }
    }

    fn id(&self, number: usize) -> String {
        self.either(format!("\"{number}\""), number.to_string())
    }

    /// Returns the reference to it.
    pub(super) fn texture(&mut self, path: String) -> String {
        let index = self
            .textures
            .iter()
            .position(|known| *known == path)
            .unwrap_or_else(|| {
                self.textures.push(path);
                self.textures.len() - 1
            });
        format!("ExtResource({})", self.id(index + 1))
    }

    /// Returns the reference to it.
    pub(super) fn resource(&mut self, kind: &str, properties: &[Property]) -> String {
        let (body, id) = (lines(properties), self.id(self.references.len() + 1));
        let reference = self
            .references
            .entry(format!("{kind}{body}"))
            .or_insert_with(|| {
                self.resources += &format!("[sub_resource type=\"{kind}\" id={id}]\n{body}\n");
                format!("SubResource({id})")
            });
        reference.clone()
    }

    /// The first node is the root, and the rest are its children.
    pub(super) fn node(&mut self, name: &str, kind: &str, properties: &[Property]) {
        let parent = if self.nodes.is_empty() {
            ""
        } else {
            " parent=\".\""
        };
        self.nodes += &format!(
            "[node name={} type=\"{kind}\"{parent}]\n{}\n",
            string(&legal_name(name)),
            lines(properties)
        );
    }

    pub(super) fn finish(self) -> String {
        let steps = self.textures.len() + self.references.len() + 1;
        let mut text = format!(
            "[gd_scene load_steps={steps} format={}]\n; {}\n\n",
            self.either(3, 2),
            stamp::BLANK
        );
        for (path, number) in self.textures.iter().zip(1..) {
            text += &format!(
                "[ext_resource type=\"{}\" path={} id={}]\n",
                self.either("Texture2D", "Texture"),
                string(path),
                self.id(number)
            );
        }
        format!("{text}\n{}{}\n", self.resources, self.nodes.trim_end())
    }
}
