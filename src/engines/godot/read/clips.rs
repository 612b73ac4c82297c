//! Gathers the animations of all a scene's players.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::clip::Clip;
use super::library::Library;
use super::tree::{Node, NodeId, Tree};
use super::value::{Resource, Value};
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
                tree.find(
                    id,
                    &node
                        .properties
                        .get(property)
                        .map_or(usual.into(), Value::string),
                )
            };
            if node.class == "RemoteTransform2D" {
                clips.remotely_placed.extend(node_at("remote_path", "."));
            } else if node.properties.contains_key("modification_stack") {
                clips
                    .remotely_placed
                    .extend(tree.below(id, |below| below.class == "Bone2D"));
            }
            let Some(root) = (node.is_player() && !only_turns_round(node))
                .then(|| node_at("root_node", ".."))
                .flatten()
            else {
                continue;
            };
            if adds_animations_up(node, library) {
                clips.unfollowed.push((
                    root,
                    "an AnimationTree adds animations together, which is not followed",
                ));
            }
            if let Err(error) = clips.add_player(id, root, tree, library) {
                clips.errors.push(error.at(format!(
                    "animations of \"{}\" were skipped",
                    tree.path_of(id)
                )));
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
        let properties = &tree.nodes[player].properties;
        let with_prefix = |prefix: &'static str| {
            properties.iter().filter_map(move |(name, value)| {
                Some((name.strip_prefix(prefix)?.to_string(), value.clone()))
            })
        };
        let mut libraries = BTreeMap::from_iter(
            properties
                .get("libraries")
                .map(Value::members)
                .unwrap_or_default(),
        );
        libraries.extend(with_prefix("libraries/"));
        // Godot 3 has no libraries.
        let mut animations = Vec::from_iter(BTreeMap::from_iter(with_prefix("anims/")));
        for (prefix, collection) in libraries {
            let members = library
                .resource(&collection)?
                .and_then(|found| Some(found.get("_data")?.members()));
            let full_name = |name: String| {
                if prefix.is_empty() {
                    name
                } else {
                    format!("{prefix}/{name}")
                }
            };
            animations.extend(
                members
                    .into_iter()
                    .flatten()
                    .map(|(name, animation)| (full_name(name), animation)),
            );
        }
        // `RESET` only holds the scene's own values.
        for (name, animation) in animations
            .into_iter()
            .filter(|(name, _)| !name.ends_with("RESET"))
        {
            let Some(animation) = library.resource(&animation)? else {
                continue;
            };
            let mut clip = Clip {
                name,
                length: animation
                    .get("length")
                    .and_then(Value::number)
                    .unwrap_or(1.0),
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
            for node in clip
                .tracks
                .iter()
                .map(|track| track.node)
                .chain(clip.unfollowed.iter().map(|(node, _)| *node))
            {
                self.by_node.entry(node).or_default().push(self.all.len());
            }
            for track in clip
                .tracks
                .iter()
                .filter(|track| track.property.starts_with("shape:"))
            {
                self.resized.extend(
                    tree.nodes[track.node]
                        .properties
                        .get("shape")
                        .map(|shape| (track.node, shape.clone())),
                );
            }
            self.all.push(clip);
        }
        Ok(())
    }
}

fn adds_animations_up(player: &Node, library: &Library) -> bool {
    let file = player
        .properties
        .get("tree_root")
        .and_then(|root| library.document(&root.file).ok());
    let adds = |(_, resource): &(String, Resource)| {
        ["AnimationNodeAdd", "AnimationNodeSub"]
            .iter()
            .any(|start| resource.class.starts_with(start))
    };
    file.is_some_and(|file| file.resources.iter().any(adds))
}

/// Whether it is the `Facing` player of an export, which mirrors the sprite and its shapes together.
fn only_turns_round(player: &Node) -> bool {
    let marks = ["metadata/spritebounds", "__meta__"].map(|name| player.properties.get(name));
    marks
        .into_iter()
        .flatten()
        .any(|mark| mark.text.contains("\"facing\""))
}
