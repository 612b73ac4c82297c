//! One of a game's files as it is changed: what Godot makes of it, beside its text.

use std::path::Path;

use itertools::Itertools;

use super::below_root;
use crate::engines::godot::format::document::{Block, Document};
use crate::engines::godot::read::{Clips, Library, Node, NodeId, Tree};
use crate::engines::writer::Draft;
use crate::error::Result;
use crate::format::number;
use crate::geometry::Point;

pub(crate) struct Scene<'a> {
    pub(super) library: &'a Library,
    /// As it was read.
    pub(super) tree: Tree,
    clips: Clips,
    pub(super) document: Document,
    pub(super) draft: Draft,
}

impl<'a> Scene<'a> {
    pub(crate) fn open(file: &Path, library: &'a Library) -> Result<Self> {
        let draft = Draft::open(file)?;
        let tree = Tree::of_scene(file, library)?;
        let clips = Clips::of(&tree, library);
        Ok(Self {
            library,
            tree,
            clips,
            document: Document::parse(&draft.text)?,
            draft,
        })
    }

    /// The node at a path that starts with the root's name.
    pub(super) fn node(&self, path: &str) -> NodeId {
        self.tree.find(0, below_root(path)).unwrap_or(0)
    }

    pub(super) fn at(&self, path: &str) -> &Node {
        &self.tree[self.node(path)]
    }

    /// Whether the node is an instanced scene's, and this file does not override it.
    pub(super) fn leaves_to_instance(&self, path: &str) -> bool {
        self.tree.is_instanced(self.node(path)) && self.document.node(below_root(path)).is_none()
    }

    /// Why this file cannot change the node at `path`, if it cannot. `moves` is whether it is to get
    /// another place.
    pub(super) fn obstacle(&self, path: &str, moves: bool) -> Option<String> {
        let node = self.node(path);
        if self.leaves_to_instance(path) {
            let scene = self.tree[node].source.scene.display();
            Some(format!("it belongs to {scene}"))
        } else if self.tree[node].is_shape() && self.clips.moves(node) {
            Some("an animation moves it or changes it".into())
        } else if moves && !self.tree[node].children.is_empty() {
            Some("the nodes below it would move with it".into())
        } else {
            None
        }
    }

    /// The node's part of the file. One that is inherited is given a part that overrides it.
    pub(super) fn block(&mut self, path: &str) -> &mut Block {
        let path = below_root(path);
        let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
        let place = self
            .document
            .node(path)
            .unwrap_or_else(|| self.document.add_node(parent, name, None));
        &mut self.document[place]
    }
}

/// A length as it is listed.
pub(super) fn px(length: f64) -> String {
    number(length, 4)
}

pub(super) fn pair(point: Point) -> String {
    format!("({}, {})", px(point.x), px(point.y))
}

pub(super) fn polygon(points: &[Point]) -> String {
    format!("polygon {}", points.iter().copied().map(pair).join(" "))
}
