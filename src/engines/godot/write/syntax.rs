//! The text of a `.tscn` file, in Godot 4's format or Godot 3's.

use std::collections::HashMap;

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
    let arguments: Vec<String> = values
        .into_iter()
        .map(|value| number(value, VECTOR_DECIMALS))
        .collect();
    format!("{name}({})", arguments.join(", "))
}

pub(crate) fn vector(point: Point) -> String {
    call("Vector2", [point.x, point.y])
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
pub(crate) fn dictionary<'a>(entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let lines: Vec<String> = entries
        .into_iter()
        .map(|(key, value)| format!("{}: {value}", string(key)))
        .collect();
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

fn lines(properties: &[Property]) -> String {
    properties
        .iter()
        .map(|Property { name, value }| format!("{name} = {value}\n"))
        .collect()
}

/// A node, and the child of the root that it is under, if any.
#[derive(Clone)]
pub(crate) struct NodePath {
    pub(crate) parent: Option<String>,
    pub(crate) name: String,
}

impl NodePath {
    pub(crate) fn new(name: impl Into<String>) -> Self {
        Self {
            parent: None,
            name: name.into(),
        }
    }
}

impl std::fmt::Display for NodePath {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.parent {
            Some(parent) => write!(out, "{parent}/{}", self.name),
            None => out.write_str(&self.name),
        }
    }
}
/// A scene file's three sections, which can be added to in any order.
pub(crate) struct SceneText {
    pub(crate) version: Version,
    /// Their paths.
    textures: Vec<String>,
    resources: String,
    /// The reference to each resource, by its text, so that equal ones are shared.
    references: HashMap<String, String>,
    nodes: String,
}

impl SceneText {
    pub(crate) fn new(version: Version) -> Self {
        Self {
            version,
            textures: Vec::new(),
            resources: String::new(),
            references: HashMap::new(),
            nodes: String::new(),
        }
    }

    fn id(&self, number: usize) -> String {
        self.version
            .either(format!("\"{number}\""), number.to_string())
    }

    /// Adds a texture unless it is there, and returns the reference to it.
    pub(crate) fn texture(&mut self, path: String) -> String {
        let known = self.textures.iter().position(|known| *known == path);
        let index = known.unwrap_or(self.textures.len());
        if known.is_none() {
            self.textures.push(path);
        }
        format!("ExtResource({})", self.id(index + 1))
    }

    /// Adds a resource unless an equal one is there, and returns the reference to it.
    pub(crate) fn resource(&mut self, class: &str, properties: &[Property]) -> String {
        let body = lines(properties);
        let id = self.id(self.references.len() + 1);
        let reference = self
            .references
            .entry(format!("{class}{body}"))
            .or_insert_with(|| {
                self.resources += &format!("[sub_resource type=\"{class}\" id={id}]\n{body}\n");
                format!("SubResource({id})")
            });
        reference.clone()
    }

    /// `path` leads from the root to the node. The first node is the root itself.
    pub(crate) fn node(&mut self, path: &NodePath, class: &str, properties: &[Property]) {
        let name = string(&legal_name(&path.name));
        let parent = if self.nodes.is_empty() {
            String::new()
        } else {
            format!(" parent={}", string(path.parent.as_deref().unwrap_or(".")))
        };
        let body = lines(properties);
        self.nodes += &format!("[node name={name} type=\"{class}\"{parent}]\n{body}\n");
    }

    pub(crate) fn finish(self) -> String {
        let steps = self.textures.len() + self.references.len() + 1;
        let format = self.version.either(3, 2);
        let mut text = format!("[gd_scene load_steps={steps} format={format}]\n\n");
        let class = self.version.either("Texture2D", "Texture");
        for (path, number) in self.textures.iter().zip(1..) {
            text += &format!(
                "[ext_resource type=\"{class}\" path={} id={}]\n",
                string(path),
                self.id(number)
            );
        }
        format!("{text}\n{}{}\n", self.resources, self.nodes.trim_end())
    }
}
