//! Brings a generated scene up to date. Only the parts that are still as we wrote them change, and all
//! that the user or the editor has done to the file stays.

use std::collections::BTreeMap;

use super::super::document::{Block, Document, is_same_file, references};
use super::parts::{
    AREA, Group, HITBOX, PLAYER, animations_in, nodes_with_role, role_of, value_or_default,
};
use super::syntax::string;
use super::tracks::{self, Track};
use crate::engines::writer::mark::{Intent, MARK, Part, State, are_alike, is_mark_of, mark_of};

/// What the mark of an animation's timing is called, before the animation's name.
const ANIMATION: &str = "animation ";
const TIMING: [&str; 3] = ["length", "loop_mode", "loop"];
/// The mark of the root's class.
const BODY: &str = "body";

type Marks = BTreeMap<String, String>;

/// The marks of a scene in which everything is ours.
pub(super) fn marks_for(scene: &Document, art: &str) -> Marks {
    let animations = animations_in(scene);
    let names: Vec<String> = animations.iter().map(|(name, _)| name.clone()).collect();
    let mut marks = Marks::new();
    for group in Group::all(scene.blocks.iter().filter_map(role_of)) {
        let art = if group.is_hitbox() { art } else { "" };
        marks.extend(
            group
                .values(scene, &names)
                .into_iter()
                .map(|(name, values)| (name, mark_of(&values, art))),
        );
    }
    for (name, place) in animations {
        marks.insert(
            format!("{ANIMATION}{name}"),
            mark_of(&timing(&scene.blocks[place]), ""),
        );
    }
    marks.extend(
        scene
            .node(".")
            .map(|root| (BODY.into(), scene.blocks[root].class())),
    );
    marks
}

fn timing(animation: &Block) -> String {
    TIMING
        .map(|property| value_or_default(animation, property))
        .join(" ")
}

/// Gives the nodes of a scene without marks their roles, by their paths in `models`.
pub(super) fn assign_roles(scene: &mut Document, models: &[&Document], is_untouched: bool) {
    let mut roles: BTreeMap<String, String> = BTreeMap::new();
    for block in models.iter().flat_map(|model| &model.blocks) {
        roles.extend(block.node_path().zip(role_of(block)));
    }
    for block in &mut scene.blocks {
        let (Some(path), Some(parent)) = (block.node_path(), block.attribute("parent")) else {
            continue;
        };
        let by_class = match block.class().as_str() {
            "CollisionShape2D" if parent == "." => Some(HITBOX.into()),
            "CollisionShape2D" => Some(
                roles
                    .get(&parent)
                    .map_or(format!("{HITBOX} {parent}"), |area| {
                        area.replacen(AREA, HITBOX, 1)
                    }),
            ),
            "Area2D" => Some(format!("{AREA} {path}")),
            "AnimationPlayer" => Some(PLAYER.into()),
            _ => None,
        };
        if let Some(role) = roles
            .get(&path)
            .cloned()
            .or(by_class.filter(|_| is_untouched))
        {
            block.set_metadata(MARK, Some(&string(&role)), scene.version);
        }
    }
}

pub(super) struct Merge<'a> {
    pub(super) scene: &'a mut Document,
    pub(super) fresh: &'a Document,
    /// Those that the scene had. They are brought up to date.
    pub(super) marks: Marks,
    pub(super) art: &'a str,
    /// For the hitboxes, and for the rest.
    pub(super) intents: [Intent; 2],
}

impl Merge<'_> {
    /// Returns how each part stood, with its name.
    pub(super) fn run(&mut self) -> Vec<(State, String)> {
        let (fresh, marks) = (self.fresh, self.marks.clone());
        let mut states = self.merge_animations();
        let mut animations: Vec<String> = animations_in(self.scene)
            .into_iter()
            .map(|(name, _)| name)
            .collect();
        let marked = animations
            .iter()
            .filter(|name| marks.contains_key(&format!("{ANIMATION}{name}")));
        let before: Vec<String> = marked.cloned().collect();
        animations.retain(|name| animations_in(fresh).iter().any(|(other, _)| other == name));
        let roles = [fresh, self.scene].map(|document| {
            document
                .blocks
                .iter()
                .filter_map(role_of)
                .collect::<Vec<_>>()
        });
        for group in Group::all(roles.concat().into_iter()) {
            let state = self.merge_group(&group, &before, &animations);
            // The sprite is no shape, so nobody need be asked about it.
            if group.is_hitbox() || state.is_written() {
                states.push((state, group.name));
            }
        }
        states.extend(self.remove_old_animations());
        if let (Some(root), Some(fresh_root)) = (self.scene.node("."), fresh.node(".")) {
            let class = fresh.blocks[fresh_root].class();
            let old_class = self.marks.insert(BODY.into(), class.clone());
            if old_class.is_some_and(|old| old != class && old == self.scene.blocks[root].class()) {
                self.scene.blocks[root].set_class(&class);
                states.push((State::Stale, BODY.into()));
            }
        }
        states
    }

    /// Adds the animations that are new, without tracks, and renews the timing of the others.
    fn merge_animations(&mut self) -> Vec<(State, String)> {
        let mut states = Vec::new();
        for (name, source) in animations_in(self.fresh) {
            let source = &self.fresh.blocks[source];
            let key = format!("{ANIMATION}{name}");
            let found = animations_in(self.scene)
                .into_iter()
                .find(|(other, _)| *other == name)
                .map(|(_, place)| place);
            let values = found.map_or(String::new(), |place| timing(&self.scene.blocks[place]));
            let part = Part {
                found: &values,
                mark: self.marks.get(&key).map(String::as_str),
                fresh: &timing(source),
                art: "",
            };
            let (state, mark) = part.judge(self.intents[1]);
            if state.is_written()
                && let Some(place) = found.or_else(|| self.add_animation(&name))
            {
                for property in ["resource_name"].into_iter().chain(TIMING) {
                    copy_property(source, &mut self.scene.blocks[place], property);
                }
                states.push((state, key.clone()));
            }
            self.marks.insert(key, mark);
        }
        states
    }

    fn add_animation(&mut self, name: &str) -> Option<usize> {
        if nodes_with_role(self.scene, PLAYER).is_empty() {
            let (_, source) = nodes_with_role(self.fresh, PLAYER).pop()?;
            let source = &self.fresh.blocks[source];
            let player = self.add_node(".", source);
            copy_property(source, &mut self.scene.blocks[player], "autoplay");
        }
        let (player, _) = nodes_with_role(self.scene, PLAYER).into_iter().next()?;
        tracks::add_animation(self.scene, &player, name)
    }

    /// Those of ours that the art no longer has, unless the user has added to them.
    fn remove_old_animations(&mut self) -> Vec<(State, String)> {
        let mut states = Vec::new();
        let ours: Vec<String> = self
            .scene
            .blocks
            .iter()
            .filter(|block| role_of(block).is_some())
            .filter_map(Block::node_path)
            .collect();
        let current = animations_in(self.fresh);
        for (name, place) in animations_in(self.scene)
            .into_iter()
            .filter(|(name, _)| current.iter().all(|(other, _)| other != name))
        {
            let key = format!("{ANIMATION}{name}");
            let animation = &self.scene.blocks[place];
            let has_our_timing = self
                .marks
                .get(&key)
                .is_some_and(|mark| is_mark_of(mark, &timing(animation)));
            if has_our_timing
                && Track::all_in(animation)
                    .iter()
                    .all(|track| ours.contains(&track.node))
            {
                let (_, player) = nodes_with_role(self.scene, PLAYER)[0];
                tracks::remove_animation(self.scene, player, &name);
                self.marks
                    .retain(|other, _| *other != key && !other.ends_with(&format!(" in {name}")));
                states.push((State::Stale, key));
            }
        }
        states
    }

    /// A group is written whole or not at all. `before` are the animations that it was last written
    /// for, and `now` those that it is written for.
    fn merge_group(&mut self, group: &Group, before: &[String], now: &[String]) -> State {
        let found = group.values(self.scene, &[before, now].concat());
        let fresh = group.values(self.fresh, now);
        let (art, intent) = if group.is_hitbox() {
            (self.art, self.intents[0])
        } else {
            ("", self.intents[1])
        };
        let judge = |(name, fresh): (&String, &String)| {
            let part = Part {
                found: &found[name],
                mark: self.marks.get(name).map(String::as_str),
                fresh,
                art,
            };
            (name.clone(), part.judge(intent))
        };
        let judged: Vec<(String, (State, String))> = fresh.iter().map(judge).collect();
        let mut state = judged
            .iter()
            .map(|(_, (state, _))| *state)
            .max()
            .unwrap_or(State::Current);
        // What is hand-made holds the rest back, so a change to the rest needs a decision too.
        if state == State::HandMade
            && intent == Intent::Keep
            && judged
                .iter()
                .any(|(name, (state, _))| *state == State::Stale && self.marks.contains_key(name))
        {
            state = State::InDoubt;
        }
        if state == State::Current && !group.is_hitbox() && self.has_moved_texture(group) {
            state = State::Stale;
        }
        if state != State::InDoubt {
            self.marks
                .extend(judged.into_iter().map(|(name, (_, mark))| (name, mark)));
        }
        if state.is_written() {
            self.write_group(group, now);
        }
        if nodes_with_role(self.fresh, &group.role).is_empty()
            && nodes_with_role(self.scene, &group.role).is_empty()
        {
            self.marks.retain(|name, _| !fresh.contains_key(name));
        }
        state
    }

    /// Values have only the names of their files, so they miss a move to another folder.
    fn has_moved_texture(&self, group: &Group) -> bool {
        let paths = |document: &Document| {
            Vec::from_iter(
                document
                    .blocks
                    .iter()
                    .filter(|block| block.tag == "ext_resource")
                    .filter_map(|block| block.attribute("path")),
            )
        };
        let found = paths(self.scene);
        group.owns("texture")
            && paths(self.fresh)
                .iter()
                .any(|path| !found.iter().any(|own| is_same_file(own, path)))
    }

    fn write_group(&mut self, group: &Group, animations: &[String]) {
        let fresh = self.fresh;
        let sources = nodes_with_role(fresh, &group.role);
        let old_paths: Vec<String> = nodes_with_role(self.scene, &group.role)
            .into_iter()
            .map(|(path, _)| path)
            .collect();
        let mut new_paths = BTreeMap::new();
        for (index, (source_path, source)) in sources.iter().enumerate() {
            let source = &fresh.blocks[*source];
            let path = old_paths
                .get(index)
                .cloned()
                .unwrap_or_else(|| self.add_member(group, source));
            self.write_node(group, source, &path);
            new_paths.insert(source_path, path);
        }
        for path in old_paths.iter().skip(sources.len()) {
            self.retire(path);
        }
        if sources.is_empty() {
            for (area, _) in nodes_with_role(self.scene, &group.role.replacen(HITBOX, AREA, 1)) {
                self.retire(&area);
            }
        }
        for (name, source) in animations_in(fresh)
            .into_iter()
            .filter(|(name, _)| animations.contains(name))
        {
            let mut new_tracks = Track::all_in(&fresh.blocks[source]);
            new_tracks
                .retain(|track| new_paths.contains_key(&track.node) && group.owns(&track.property));
            for track in &mut new_tracks {
                track.move_to(&new_paths[&track.node].clone());
                track.set("keys", self.imported(track.keys()));
            }
            self.write_tracks(&name, new_tracks, |track| {
                old_paths.contains(&track.node) && group.owns(&track.property)
            });
        }
    }

    /// A track that is there keeps its place and its other settings.
    fn write_tracks(
        &mut self,
        animation: &str,
        mut new: Vec<Track>,
        is_ours: impl Fn(&Track) -> bool,
    ) {
        let Some((_, place)) = animations_in(self.scene)
            .into_iter()
            .find(|(name, _)| name == animation)
        else {
            return;
        };
        let mut all = Track::all_in(&self.scene.blocks[place]);
        all.retain_mut(|track| {
            let Some(place) = new
                .iter()
                .position(|other| (&other.node, &other.property) == (&track.node, &track.property))
            else {
                return !is_ours(track);
            };
            track.set("keys", new.remove(place).keys().into());
            true
        });
        all.extend(new);
        Track::write_all(&all, &mut self.scene.blocks[place]);
    }

    /// Adds a node like `source` beside the group's others, with their settings. Returns its path.
    fn add_member(&mut self, group: &Group, source: &Block) -> String {
        let sibling = nodes_with_role(self.scene, &group.role)
            .first()
            .map(|&(_, place)| self.scene.blocks[place].clone());
        let area = group.role.replacen(HITBOX, AREA, 1);
        if sibling.is_none() && group.is_hitbox() && nodes_with_role(self.scene, &area).is_empty() {
            for (_, model) in nodes_with_role(self.fresh, &area) {
                self.add_node(".", &self.fresh.blocks[model]);
            }
        }
        let in_area = nodes_with_role(self.scene, &area)
            .pop()
            .filter(|_| group.is_hitbox())
            .map(|(path, _)| path);
        let parent = sibling
            .as_ref()
            .and_then(|sibling| sibling.attribute("parent"))
            .or(in_area)
            .unwrap_or(".".into());
        let place = self.add_node(&parent, source);
        let settings = sibling.iter().flat_map(|sibling| &sibling.lines);
        for line in
            settings.filter(|line| !group.owns(&line.name) && line.name != "unique_name_in_owner")
        {
            self.scene.blocks[place].set(&line.name, &line.value);
        }
        self.scene.blocks[place].node_path().unwrap_or_default()
    }

    /// With the class and the role of `source`, and its name if that is free.
    fn add_node(&mut self, parent: &str, source: &Block) -> usize {
        let wanted = source.attribute("name").unwrap_or_default();
        let is_taken = |name: &String| {
            self.scene
                .node(format!("{parent}/{name}").trim_start_matches("./"))
                .is_some()
        };
        let mut names =
            std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}_{number}")));
        let name = names.find(|name| !is_taken(name)).unwrap_or_default();
        let place = self.scene.add_node(parent, &name, Some(&source.class()));
        let version = self.scene.version;
        self.scene.blocks[place].set_metadata(MARK, source.metadata(MARK), version);
        place
    }

    fn write_node(&mut self, group: &Group, source: &Block, path: &str) {
        for &property in group.properties {
            let value = source
                .get(property)
                .map(|value| match self.fresh.resource(value) {
                    Some(shape) if property == "shape" => {
                        self.write_shape(path, &self.fresh.blocks[shape])
                    }
                    _ => self.imported(value),
                });
            let Some(node) = self
                .scene
                .node(path)
                .map(|place| &mut self.scene.blocks[place])
            else {
                return;
            };
            match value {
                Some(value) if property == "shape" || property == "texture" => {
                    node.set(property, &value)
                }
                _ => copy_property(source, node, property),
            }
        }
    }

    /// Returns the value that names the node's shape, once that is like `source`.
    fn write_shape(&mut self, path: &str, source: &Block) -> String {
        let old = self
            .scene
            .node(path)
            .and_then(|node| self.scene.blocks[node].get("shape"))
            .unwrap_or_default()
            .to_string();
        let own = self
            .scene
            .unshared_resource(&old)
            .filter(|&place| self.scene.blocks[place].class() == source.class());
        let (place, reference) = own.map_or_else(
            || self.scene.add_resource(&source.class(), None),
            |place| (place, old),
        );
        for line in &source.lines {
            copy_property(source, &mut self.scene.blocks[place], &line.name);
        }
        reference
    }

    /// A value of the fresh scene, with its textures as this scene names them.
    fn imported(&mut self, value: &str) -> String {
        let mut imported = String::new();
        let mut rest = value;
        for reference in references(value) {
            let Some(((before, after), path)) = rest
                .split_once(reference)
                .zip(self.fresh.path_of(reference))
            else {
                continue;
            };
            imported += &format!("{before}{}", self.scene.texture(&path));
            rest = after;
        }
        imported + rest
    }

    /// Removes a node of ours that is no longer needed. If the user has built on it, it is only
    /// switched off, and is theirs from then on.
    fn retire(&mut self, path: &str) {
        let Some(place) = self.scene.node(path) else {
            return;
        };
        let names_it = |block: &Block| {
            ["parent", "from", "to"]
                .iter()
                .any(|name| block.attribute(name).as_deref() == Some(path))
        };
        let is_built_on = self.scene.blocks.iter().any(names_it)
            || self.scene.blocks[place].get("script").is_some();
        let version = self.scene.version;
        let node = &mut self.scene.blocks[place];
        if !is_built_on {
            self.scene.blocks.remove(place);
        } else if node.class() == "CollisionShape2D" {
            node.set("disabled", "true");
            node.set_metadata(MARK, None, version);
        }
    }
}

/// A value that the editor has only rounded stays as it is.
fn copy_property(source: &Block, target: &mut Block, name: &str) {
    match source.get(name) {
        _ if are_alike(
            value_or_default(source, name),
            value_or_default(target, name),
        ) => {}
        Some(value) => target.set(name, value),
        None => target.remove(name),
    }
}
