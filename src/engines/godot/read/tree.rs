//! A scene's nodes, with those of the scenes that it inherits or instances, and its overrides.

use std::collections::HashMap;
use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::library::{Library, NodeRecord, Target, binary_error};
use super::value::{Properties, Value};
use crate::engines::survey::NodeSource;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::files::paths;
use crate::limits::MAX_NESTING;

/// Scenes that each instance the next twice would soon have more.
const MAX_NODES: usize = 500_000;

pub(crate) type NodeId = usize;

pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) parent: Option<NodeId>,
    pub(crate) children: Vec<NodeId>,
    pub(crate) properties: Properties,
    pub(crate) source: NodeSource,
    /// Whether it is the root of this scene, or of one that this instances.
    pub(crate) is_scene_root: bool,
    /// Since Godot 4.6, what other scenes find it by if it has been renamed.
    unique_id: Option<String>,
    /// How many ancestors it has.
    depth: usize,
}

/// The root is first.
#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    /// By the parent and the name.
    children: HashMap<(NodeId, String), NodeId>,
    /// For instances that could not be read, and are left empty.
    pub(crate) warnings: Vec<Warning>,
}

impl Node {
    pub(crate) fn get(&self, property: &str) -> Option<&Value> {
        self.properties.get(property)
    }

    pub(crate) fn is_sprite(&self) -> bool {
        matches!(self.class.as_str(), "Sprite2D" | "Sprite") || self.is_animated_sprite()
    }

    pub(crate) fn is_animated_sprite(&self) -> bool {
        matches!(self.class.as_str(), "AnimatedSprite2D" | "AnimatedSprite")
    }

    pub(crate) fn is_shape(&self) -> bool {
        matches!(
            self.class.as_str(),
            "CollisionShape2D" | "CollisionPolygon2D"
        )
    }

    pub(crate) fn is_player(&self) -> bool {
        matches!(self.class.as_str(), "AnimationPlayer" | "AnimationTree")
    }

    /// Whether it is a `Node2D`.
    pub(crate) fn is_2d(&self) -> bool {
        const OTHERS: [&str; 10] = [
            "Sprite",
            "AnimatedSprite",
            "YSort",
            "TileMap",
            "TileMapLayer",
            "CanvasGroup",
            "CanvasModulate",
            "BackBufferCopy",
            "ParallaxLayer",
            "TouchScreenButton",
        ];
        (self.class.ends_with("2D") && self.class != "NavigationAgent2D")
            || OTHERS.contains(&self.class.as_str())
    }

    /// Whether it is known to have no place, so that its children do not move with the nodes above it.
    pub(crate) fn is_unplaced(&self) -> bool {
        const CLASSES: [&str; 9] = [
            "Node",
            "Timer",
            "Tween",
            "AudioStreamPlayer",
            "HTTPRequest",
            "NavigationAgent2D",
            "ResourcePreloader",
            "WorldEnvironment",
            "Spatial",
        ];
        self.is_player()
            || CLASSES.contains(&self.class.as_str())
            || self.class.starts_with("Multiplayer")
            || self.class.ends_with("3D")
    }

    /// Whether it is a physics body or an area.
    pub(crate) fn is_collision_object(&self) -> bool {
        self.class.ends_with("Body2D") || matches!(self.class.as_str(), "Area2D" | "PhysicalBone2D")
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl Tree {
    pub(crate) fn of_scene(scene: &Path, library: &Library) -> Result<Self> {
        let mut tree = Self::default();
        tree.add_scene(scene, None, library, &mut Vec::new())?;
        Ok(tree)
    }

    /// Returns the scene's root. `place` is that one's parent and name, and `within` the scenes that
    /// are being added already.
    fn add_scene(
        &mut self,
        scene: &Path,
        place: Option<(Option<NodeId>, &str)>,
        library: &Library,
        within: &mut Vec<PathBuf>,
    ) -> Result<Option<NodeId>> {
        if within.iter().any(|outer| outer == scene) || within.len() > MAX_NESTING {
            let files = within.iter().map(PathBuf::as_path).chain([scene]);
            let chain = files.map(paths::with_slashes).join(" > ");
            let cause = format!("scenes include each other without limit: {chain}");
            return Err(Error::limit(cause)
                .with_fix("remove one of those instances")
                .in_file(&within[0]));
        }
        let document = library.document(scene)?;
        within.push(scene.into());
        let file: Arc<Path> = scene.into();
        let mut root = None;
        for (index, record) in document.nodes.iter().enumerate() {
            let (parent, name) = match (root, &record.parent) {
                (None, _) => place.unwrap_or((None, &record.name)),
                (Some(root), path) => match self
                    .find(root, path.as_deref().unwrap_or("."))
                    .or_else(|| self.find_by_ids(root, &record.parent_ids))
                {
                    Some(parent) => (Some(parent), record.name.as_str()),
                    // Its parent was in an instance that has changed, or that could not be read.
                    None => continue,
                },
            };
            let source = NodeSource {
                scene: file.clone(),
                place: index,
            };
            if let Some(node) = self.node_for(record, (parent, name), source, library, within)? {
                let Node {
                    properties,
                    is_scene_root,
                    ..
                } = &mut self.nodes[node];
                if record.properties.contains_key("libraries") {
                    properties.retain(|name, _| !name.starts_with("libraries/"));
                }
                properties.extend(record.properties.clone());
                *is_scene_root |= root.is_none();
                root.get_or_insert(node);
            }
        }
        within.pop();
        Ok(root)
    }

    /// Makes the node that `record` describes, or finds the one that it changes.
    fn node_for(
        &mut self,
        record: &NodeRecord,
        (parent, name): (Option<NodeId>, &str),
        source: NodeSource,
        library: &Library,
        within: &mut Vec<PathBuf>,
    ) -> Result<Option<NodeId>> {
        if let Some(instance) = &record.instance {
            let added = library.follow(instance).and_then(|target| match target {
                Some(Target::File(file)) if paths::extension(&file) == "tscn" => {
                    self.add_scene(&file, Some((parent, name)), library, within)
                }
                Some(Target::File(file)) => Err(binary_error(&file)),
                _ => Ok(None),
            });
            match added {
                Ok(Some(root)) => return Ok(Some(root)),
                Ok(None) => {}
                Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                Err(error) => self.warnings.push(Warning::from_error(
                    error.at(format!("the instance \"{name}\" was skipped")),
                    &*source.scene,
                )),
            }
        } else if let (None, Some(parent)) = (&record.class, parent) {
            let by_name = self.children.get(&(parent, name.into())).copied();
            return Ok(by_name.or_else(|| self.find_by_ids(parent, record.unique_id.as_slice())));
        }

        let id = self.nodes.len();
        let depth = parent.map_or(0, |parent| self.nodes[parent].depth + 1);
        if id >= MAX_NODES || depth > MAX_NESTING {
            let cause = format!(
                "with its instances it is past the limit of {MAX_NODES} nodes or {MAX_NESTING} levels"
            );
            return Err(Error::limit(cause).with_fix("split it").in_file(&within[0]));
        }
        if let Some(parent) = parent {
            self.nodes[parent].children.push(id);
            self.children.insert((parent, name.into()), id);
        }
        self.nodes.push(Node {
            name: name.into(),
            class: record.class.clone().unwrap_or_else(|| "Node2D".into()),
            parent,
            children: Vec::new(),
            properties: Properties::new(),
            source,
            is_scene_root: false,
            unique_id: record.unique_id.clone(),
            depth,
        });
        Ok(Some(id))
    }

    /// The node at a path such as `../Sprite2D` or `%Hurtbox`.
    pub(crate) fn find(&self, from: NodeId, path: &str) -> Option<NodeId> {
        let step = |node: NodeId, name: &str| match (name, name.strip_prefix('%')) {
            ("" | ".", _) => Some(node),
            ("..", _) => self[node].parent,
            (_, Some(unique)) => self.find_unique(self.scene_root(node)?, unique),
            _ => self.children.get(&(node, name.into())).copied(),
        };
        path.split('/').try_fold(from, step)
    }

    fn find_unique(&self, root: NodeId, name: &str) -> Option<NodeId> {
        self.below(root, |_| true).into_iter().find(|&node| {
            let is_unique = self[node].get("unique_name_in_owner");
            let owner = self[node].parent.and_then(|parent| self.scene_root(parent));
            self[node].name == name && is_unique.is_some_and(Value::is_true) && owner == Some(root)
        })
    }

    /// The root of the innermost scene that the node is in.
    fn scene_root(&self, node: NodeId) -> Option<NodeId> {
        self.ancestry(node).find(|&above| self[above].is_scene_root)
    }

    /// Each id is looked for below the node of the one before it.
    fn find_by_ids(&self, from: NodeId, ids: &[String]) -> Option<NodeId> {
        ids.first()?;
        ids.iter().try_fold(from, |above, id| {
            self.below(above, |_| true)
                .into_iter()
                .find(|&node| self.nodes[node].unique_id.as_ref() == Some(id))
        })
    }

    /// Whether the node is part of another scene that this one instances.
    pub(crate) fn is_instanced(&self, node: NodeId) -> bool {
        self.scene_root(node).is_some_and(|root| root != 0)
    }

    /// Whether `node` is `top`, or is below it.
    pub(crate) fn is_within(&self, node: NodeId, top: NodeId) -> bool {
        self.ancestry(node).contains(&top)
    }

    /// The node, and then those above it.
    pub(crate) fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The nodes below `top`, nearest first, without any that `enters` refuses and those below them.
    pub(crate) fn below(&self, top: NodeId, enters: impl Fn(&Node) -> bool) -> Vec<NodeId> {
        let mut found = vec![top];
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            let children = self[node].children.iter();
            found.extend(children.filter(|&&child| enters(&self[child])));
            next += 1;
        }
        found.split_off(1)
    }

    /// From the root, which is named too.
    pub(crate) fn path_of(&self, node: NodeId) -> String {
        let above = self[node].parent.map(|parent| self.path_of(parent) + "/");
        above.unwrap_or_default() + &self[node].name
    }
}
