//! The text of a new scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::engines::godot::format::syntax::{Property, Version, legal_name, string};

/// Godot's editor leaves out what has its default, and so does an export.
fn is_default(Property { name, value }: &Property) -> bool {
    matches!(
        (name.as_str(), value.as_str()),
        ("rotation", "0.0") | ("disabled", "false") | ("position" | "offset", "Vector2(0, 0)")
    )
}

fn lines(properties: &[Property]) -> String {
    let line = |Property { name, value }: &Property| format!("{name} = {value}\n");
    properties.iter().map(line).collect()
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
    externals: String,
    /// The reference to each image.
    textures: HashMap<PathBuf, String>,
    resources: String,
    /// The reference to each resource, by its text, so that equal ones are shared.
    references: HashMap<String, String>,
    nodes: String,
}

impl SceneText {
    pub(crate) fn new(version: Version) -> Self {
        Self {
            version,
            externals: String::new(),
            textures: HashMap::new(),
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
    pub(crate) fn texture(&mut self, image: &Path, spell: &dyn Fn(&Path) -> String) -> String {
        let id = self.id(self.textures.len() + 1);
        let reference = self.textures.entry(image.into()).or_insert_with(|| {
            let class = self.version.either("Texture2D", "Texture");
            let path = string(&spell(image));
            self.externals += &format!("[ext_resource type=\"{class}\" path={path} id={id}]\n");
            format!("ExtResource({id})")
        });
        reference.clone()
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
    pub(crate) fn node(&mut self, path: &NodePath, class: &str, mut properties: Vec<Property>) {
        properties.retain(|property| !is_default(property));
        let name = string(&legal_name(&path.name));
        let parent = if self.nodes.is_empty() {
            String::new()
        } else {
            format!(" parent={}", string(path.parent.as_deref().unwrap_or(".")))
        };
        let body = lines(&properties);
        self.nodes += &format!("[node name={name} type=\"{class}\"{parent}]\n{body}\n");
    }

    pub(crate) fn finish(self) -> String {
        let steps = self.textures.len() + self.references.len() + 1;
        let format = self.version.either(3, 2);
        let heading = format!("[gd_scene load_steps={steps} format={format}]\n");
        let rest = self.resources + self.nodes.trim_end();
        format!("{heading}\n{}\n{rest}\n", self.externals)
    }
}
