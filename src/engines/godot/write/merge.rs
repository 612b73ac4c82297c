//! Brings a generated scene up to date. Only the parts that are still as we wrote them change, and all
//! that the user or the editor has done to the file stays.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::parts::{
    AREA, Group, HITBOX, PLAYER, animations_in, nodes_with_role, role_of, roles_in,
    value_or_default,
};
use super::tracks::{self, Track};
use crate::engines::godot::format::document::{Block, Document, is_same_file, references};
use crate::engines::godot::format::syntax::string;
use crate::engines::writer::mark::{Intent, MARK, Part, State, are_alike, is_mark_of, mark_of};

/// What the mark of an animation's timing is called, before the animation's name.
const ANIMATION: &str = "animation ";
const TIMING: [&str; 3] = ["length", "loop_mode", "loop"];
/// The mark of the root's class.
const BODY: &str = "body";

type Marks = BTreeMap<String, String>;

/// The marks of a scene in which everything is ours.
pub(super) fn marks_for(scene: &Document, art: &str) -> Marks {
    let names = animation_names(scene);
    let mut marks = Marks::new();
    for group in Group::all(roles_in(scene)) {
        let art = if group.is_hitbox() { art } else { "" };
        for (name, values) in group.values(scene, &names) {
            marks.insert(name, mark_of(&values, art));
        }
    }
    for (name, place) in animations_in(scene) {
        let mark = mark_of(&timing(&scene[place]), "");
        marks.insert(format!("{ANIMATION}{name}"), mark);
    }
    if let Some(root) = scene.node(".") {
        marks.insert(BODY.into(), scene[root].class());
    }
    marks
}

fn animation_names(scene: &Document) -> Vec<String> {
    animations_in(scene)
        .into_iter()
        .map(|(name, _)| name)
        .collect()
}

fn animation_named(scene: &Document, name: &str) -> Option<usize> {
    let mut animations = animations_in(scene).into_iter();
    Some(animations.find(|(other, _)| other == name)?.1)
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
    for place in 0..scene.blocks.len() {
        let block = &scene[place];
        let (Some(path), Some(parent)) = (block.node_path(), block.attribute("parent")) else {
            continue;
        };
        let by_class = match block.class().as_str() {
            "CollisionShape2D" if parent == "." => Some(HITBOX.into()),
            "CollisionShape2D" => Some(match roles.get(&parent) {
                Some(area) => area.replacen(AREA, HITBOX, 1),
                None => format!("{HITBOX} {parent}"),
            }),
            "Area2D" => Some(format!("{AREA} {path}")),
            "AnimationPlayer" => Some(PLAYER.into()),
            _ => None,
        };
        let by_class = by_class.filter(|_| is_untouched);
        if let Some(role) = roles.get(&path).or(by_class.as_ref()) {
            scene.set_metadata(place, MARK, Some(&string(role)));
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
        let mut animations = animation_names(self.scene);
        let mut before = animations.clone();
        before.retain(|name| marks.contains_key(&format!("{ANIMATION}{name}")));
        animations.retain(|name| animation_named(fresh, name).is_some());
        for group in Group::all(roles_in(fresh).chain(roles_in(self.scene))) {
            let state = self.merge_group(&group, &before, &animations);
            // The sprite is no shape, so nobody need be asked about it.
            if group.is_hitbox() || state.is_written() {
                states.push((state, group.name));
            }
        }
        states.extend(self.remove_old_animations());
        if let (Some(root), Some(fresh_root)) = (self.scene.node("."), fresh.node(".")) {
            let class = fresh[fresh_root].class();
            let old_class = self.marks.insert(BODY.into(), class.clone());
            if old_class.is_some_and(|old| old != class && old == self.scene[root].class()) {
                self.scene[root].set_class(&class);
                states.push((State::Stale, BODY.into()));
            }
        }
        states
    }

    /// Adds the animations that are new, without tracks, and renews the timing of the others.
    fn merge_animations(&mut self) -> Vec<(State, String)> {
        let mut states = Vec::new();
        for (name, source) in animations_in(self.fresh) {
            let source = &self.fresh[source];
            let key = format!("{ANIMATION}{name}");
            let found = animation_named(self.scene, &name);
            let values = found.map_or(String::new(), |place| timing(&self.scene[place]));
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
                    copy_property(source, &mut self.scene[place], property);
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
            let source = &self.fresh[source];
            let player = self.add_node(".", source);
            copy_property(source, &mut self.scene[player], "autoplay");
        }
        let (player, _) = nodes_with_role(self.scene, PLAYER).into_iter().next()?;
        tracks::add_animation(self.scene, &player, name)
    }

    /// Those of ours that the art no longer has, unless the user has added to them.
    fn remove_old_animations(&mut self) -> Vec<(State, String)> {
        let mut states = Vec::new();
        let blocks = self.scene.blocks.iter();
        let with_role = blocks.filter(|block| role_of(block).is_some());
        let ours = with_role.filter_map(Block::node_path).collect_vec();
        let mut gone = animations_in(self.scene);
        gone.retain(|(name, _)| animation_named(self.fresh, name).is_none());
        for (name, place) in gone {
            let key = format!("{ANIMATION}{name}");
            let animation = &self.scene[place];
            let mark = self.marks.get(&key).map_or("", String::as_str);
            let tracks = Track::all_in(animation);
            let has_our_tracks = tracks.iter().all(|track| ours.contains(&track.node));
            if has_our_tracks && is_mark_of(mark, &timing(animation)) {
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
        let states = judged.iter().map(|(_, (state, _))| *state);
        let mut state = states.max().unwrap_or(State::Current);
        // What is hand-made holds the rest back, so a change to the rest needs a decision too.
        let is_due = |(name, (state, _)): &(String, (State, String))| {
            *state == State::Stale && self.marks.contains_key(name)
        };
        if state == State::HandMade && intent == Intent::Keep && judged.iter().any(is_due) {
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
        let found = self.scene.externals().collect_vec();
        let is_known =
            |(_, path): (&str, String)| found.iter().any(|(_, own)| is_same_file(own, &path));
        group.owns("texture") && !self.fresh.externals().all(is_known)
    }

    fn write_group(&mut self, group: &Group, animations: &[String]) {
        let fresh = self.fresh;
        let sources = nodes_with_role(fresh, &group.role);
        let old = nodes_with_role(self.scene, &group.role).into_iter();
        let old_paths = old.map(|(path, _)| path).collect_vec();
        let mut new_paths = BTreeMap::new();
        for (index, (source_path, source)) in sources.iter().enumerate() {
            let source = &fresh[*source];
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
        for name in animations {
            let Some(source) = animation_named(fresh, name) else {
                continue;
            };
            let mut new_tracks = Track::all_in(&fresh[source]);
            new_tracks
                .retain(|track| new_paths.contains_key(&track.node) && group.owns(&track.property));
            for track in &mut new_tracks {
                track.move_to(&new_paths[&track.node].clone());
                track.set("keys", self.imported(track.keys()));
            }
            self.write_tracks(name, new_tracks, |track| {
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
        let Some(place) = animation_named(self.scene, animation) else {
            return;
        };
        let mut all = Track::all_in(&self.scene[place]);
        all.retain_mut(|track| {
            let is_same =
                |other: &Track| other.node == track.node && other.property == track.property;
            let Some(place) = new.iter().position(is_same) else {
                return !is_ours(track);
            };
            track.set("keys", new.remove(place).keys().into());
            true
        });
        all.extend(new);
        Track::write_all(&all, &mut self.scene[place]);
    }

    /// Adds a node like `source` beside the group's others, with their settings. Returns its path.
    fn add_member(&mut self, group: &Group, source: &Block) -> String {
        let sibling = nodes_with_role(self.scene, &group.role)
            .first()
            .map(|&(_, place)| self.scene[place].clone());
        let area = group.role.replacen(HITBOX, AREA, 1);
        if sibling.is_none() && group.is_hitbox() && nodes_with_role(self.scene, &area).is_empty() {
            for (_, model) in nodes_with_role(self.fresh, &area) {
                self.add_node(".", &self.fresh[model]);
            }
        }
        let parent = match (&sibling, nodes_with_role(self.scene, &area).pop()) {
            (Some(sibling), _) => sibling.attribute("parent").unwrap_or_default(),
            (None, Some((area, _))) if group.is_hitbox() => area,
            (None, _) => ".".into(),
        };
        let place = self.add_node(&parent, source);
        let settings = sibling.iter().flat_map(|sibling| &sibling.lines);
        for line in
            settings.filter(|line| !group.owns(&line.name) && line.name != "unique_name_in_owner")
        {
            self.scene[place].set(&line.name, &line.value);
        }
        self.scene[place].node_path().unwrap_or_default()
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
        self.scene.set_metadata(place, MARK, source.metadata(MARK));
        place
    }

    fn write_node(&mut self, group: &Group, source: &Block, path: &str) {
        for &property in group.properties {
            let reference = source.get(property).and_then(|value| match property {
                "shape" => Some(self.write_shape(path, &self.fresh[self.fresh.resource(value)?])),
                "texture" => Some(self.imported(value)),
                _ => None,
            });
            match (self.scene.node(path), reference) {
                (Some(node), Some(reference)) => self.scene[node].set(property, &reference),
                (Some(node), None) => copy_property(source, &mut self.scene[node], property),
                (None, _) => {}
            }
        }
    }

    /// Returns the value that names the node's shape, once that is like `source`.
    fn write_shape(&mut self, path: &str, source: &Block) -> String {
        let node = self.scene.node(path);
        let old = node.and_then(|node| self.scene[node].get("shape"));
        let (place, reference) = self
            .scene
            .own_resource(old.map(String::from), &source.class());
        for line in &source.lines {
            copy_property(source, &mut self.scene[place], &line.name);
        }
        reference
    }

    /// A value of the fresh scene, with its textures as this scene names them.
    fn imported(&mut self, value: &str) -> String {
        let mut imported = String::new();
        let mut rest = value;
        for reference in references(value) {
            if let Some((before, after)) = rest.split_once(reference)
                && let Some(path) = self.fresh.path_of(reference)
            {
                imported += &format!("{before}{}", self.scene.texture(&path));
                rest = after;
            }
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
        let is_built_on =
            self.scene.blocks.iter().any(names_it) || self.scene[place].get("script").is_some();
        if !is_built_on {
            self.scene.blocks.remove(place);
        } else if self.scene[place].class() == "CollisionShape2D" {
            self.scene[place].set("disabled", "true");
            self.scene.set_metadata(place, MARK, None);
        }
    }
}

/// A value that the editor has only rounded stays as it is.
fn copy_property(source: &Block, target: &mut Block, name: &str) {
    let [new, old] = [source, target].map(|block| value_or_default(block, name));
    match source.get(name) {
        _ if are_alike(new, old) => {}
        Some(value) => target.set(name, value),
        None => target.remove(name),
    }
}
