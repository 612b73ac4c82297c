//! Gathers the animations of all a scene's players.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::clip::Clip;
use super::library::Library;
use super::track::Track;
use super::tree::{Node, NodeId, Tree};
use super::value::Value;
use crate::error::{Error, Result};

/// All the clips of a scene.
#[derive(Default)]
pub(crate) struct Clips {
    all: Vec<Clip>,
    /// The indices of those that do something to a node.
    by_node: HashMap<NodeId, Vec<usize>>,
    /// For animations that could not be read.
    pub(crate) errors: Vec<Error>,
    /// Nodes below which anything may move, each with the reason.
    pub(super) unfollowed: Vec<(NodeId, &'static str)>,
    pub(super) remotely_placed: HashSet<NodeId>,
    /// The nodes whose shapes a track resizes, each with that resource.
    pub(super) resized: Vec<(NodeId, Value)>,
}

impl Clips {
    /// Those that do something to any of `nodes`, in the scene's order.
    pub(super) fn touching(&self, nodes: &HashSet<NodeId>) -> Vec<&Clip> {
        let indices: BTreeSet<&usize> = nodes
            .iter()
            .filter_map(|node| self.by_node.get(node))
            .flatten()
            .collect();
        indices.into_iter().map(|&index| &self.all[index]).collect()
    }

    /// Whether some animation moves a node or changes its shape.
    pub(crate) fn moves(&self, node: NodeId) -> bool {
        let mut tracks = self
            .touching(&[node].into())
            .into_iter()
            .flat_map(|clip| &clip.tracks);
        tracks.any(|track| {
            track.node == node && !["disabled", "visible"].contains(&track.property.as_str())
        })
    }

    pub(crate) fn of(tree: &Tree, library: &Library) -> Self {
        let mut clips = Self::default();
        for (id, node) in tree.nodes.iter().enumerate() {
            let node_at = |property: &str, usual: &str| {
                tree.find(id, &node.get(property).map_or(usual.into(), Value::string))
            };
            if node.class == "RemoteTransform2D" {
                clips.remotely_placed.extend(node_at("remote_path", "."));
            } else if node.properties.contains_key("modification_stack") {
                clips
                    .remotely_placed
                    .extend(tree.below(id, |below| below.class == "Bone2D"));
            }
            if !node.is_player() || only_turns_round(node) {
                continue;
            }
            let Some(root) = node_at("root_node", "..") else {
                continue;
            };
            if adds_animations_up(node, library) {
                clips.unfollowed.push((
                    root,
                    "an AnimationTree adds animations together, which is not followed",
                ));
            }
            if let Err(error) = clips.add_player(id, root, tree, library) {
                let place = format!("animations of \"{}\" were skipped", tree.path_of(id));
                clips.errors.push(error.at(place));
                clips
                    .unfollowed
                    .push((root, "some of its scene's animations cannot be read"));
            }
        }
        clips
    }

    /// `root` is the node from which tracks' paths start.
    fn add_player(
        &mut self,
        player: NodeId,
        root: NodeId,
        tree: &Tree,
        library: &Library,
    ) -> Result<()> {
        let properties = &tree[player].properties;
        let with_prefix = |prefix: &'static str| {
            properties.iter().filter_map(move |(name, value)| {
                Some((name.strip_prefix(prefix)?.to_string(), value.clone()))
            })
        };
        let listed = properties.get("libraries").into_iter();
        let mut libraries = BTreeMap::from_iter(listed.flat_map(Value::members));
        libraries.extend(with_prefix("libraries/"));
        // Godot 3 has no libraries.
        let mut animations = Vec::from_iter(BTreeMap::from_iter(with_prefix("anims/")));
        for (prefix, collection) in libraries {
            let collection = library.resource(&collection)?;
            let data = collection.as_ref().and_then(|found| found.get("_data"));
            let slash = if prefix.is_empty() { "" } else { "/" };
            for (name, animation) in data.into_iter().flat_map(Value::members) {
                animations.push((format!("{prefix}{slash}{name}"), animation));
            }
        }
        // `RESET` only holds the scene's own values.
        animations.retain(|(name, _)| !name.ends_with("RESET"));
        for (name, animation) in animations {
            let Some(animation) = library.resource(&animation)? else {
                continue;
            };
            let mut clip = Clip {
                name,
                length: animation.number("length").unwrap_or(1.0),
                loops: animation
                    .get("loop_mode")
                    .or(animation.get("loop"))
                    .is_some_and(Value::is_true),
                player,
                ..Clip::default()
            };
            for index in
                (0..).take_while(|index| animation.get(&format!("tracks/{index}/path")).is_some())
            {
                clip.add_track(&animation, index, tree, root);
            }
            let keyed = clip.tracks.iter().map(|track| track.node);
            for node in keyed.chain(clip.unfollowed.iter().map(|(node, _)| *node)) {
                self.by_node.entry(node).or_default().push(self.all.len());
            }
            for Track { node, property, .. } in &clip.tracks {
                if property.starts_with("shape:")
                    && let Some(shape) = tree[*node].get("shape")
                {
                    self.resized.push((*node, shape.clone()));
                }
            }
            self.all.push(clip);
        }
        Ok(())
    }
}

fn adds_animations_up(player: &Node, library: &Library) -> bool {
    let Some(Ok(file)) = player
        .get("tree_root")
        .map(|root| library.document(&root.file))
    else {
        return false;
    };
    let mut classes = file.resources.iter().map(|(_, resource)| &resource.class);
    classes
        .any(|class| class.starts_with("AnimationNodeAdd") || class.starts_with("AnimationNodeSub"))
}

/// Whether it is the `Facing` player of an export, which mirrors the sprite and its shapes together.
fn only_turns_round(player: &Node) -> bool {
    let mark = player
        .get("metadata/spritebounds")
        .or(player.get("__meta__"));
    mark.is_some_and(|mark| mark.text.contains("\"facing\""))
}
