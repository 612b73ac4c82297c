//! The animations of a scene's player, and their tracks.

use itertools::Itertools;

use crate::engines::godot::format::document::{Block, Document};
use crate::engines::godot::format::parser;
use crate::engines::godot::format::syntax::{Version, dictionary, string};

/// One track of an animation.
#[derive(Clone, Default)]
pub(super) struct Track {
    pub(super) node: String,
    pub(super) property: String,
    /// Its lines, each without the `tracks/N/` before its name.
    pub(super) fields: Vec<(String, String)>,
}

impl Track {
    pub(super) fn all_in(animation: &Block) -> Vec<Self> {
        let numbered = |(name, value)| Some((str::split_once(name, '/')?, value));
        let lines = animation.under("tracks/").filter_map(numbered);
        let mut tracks = Vec::new();
        for (_, lines) in &lines.chunk_by(|&((number, _), _)| number) {
            let mut track = Self::default();
            for ((_, field), value) in lines {
                if field == "path"
                    && let Some((node, property)) = parser::string(value).split_once(':')
                {
                    (track.node, track.property) = (node.into(), property.into());
                }
                track.fields.push((field.into(), value.into()));
            }
            tracks.push(track);
        }
        tracks
    }

    pub(super) fn write_all(tracks: &[Self], animation: &mut Block) {
        let is_track = |name: &str| name.starts_with("tracks/");
        let mut place = animation.place_of(is_track);
        animation.lines.retain(|line| !is_track(&line.name));
        for (number, track) in tracks.iter().enumerate() {
            for (field, value) in &track.fields {
                animation.set_at(place, &format!("tracks/{number}/{field}"), value);
                place += 1;
            }
        }
    }

    pub(super) fn keys(&self) -> &str {
        self.fields
            .iter()
            .find(|(field, _)| field == "keys")
            .map_or("", |(_, keys)| keys)
    }

    pub(super) fn set(&mut self, name: &str, new: String) {
        if let Some((_, value)) = self.fields.iter_mut().find(|(field, _)| field == name) {
            *value = new;
        }
    }

    pub(super) fn move_to(&mut self, node: &str) {
        self.node = node.into();
        let path = string(&format!("{node}:{}", self.property));
        self.set("path", format!("NodePath({path})"));
    }
}

/// The place of a player's main library, in Godot 4.
fn library_of(document: &Document, player: usize) -> Option<usize> {
    let listed = || parser::member(document[player].get("libraries")?, "");
    // Since 4.6 each library is a property of its own.
    document.resource(document[player].get("libraries/").or_else(listed)?)
}

/// The name and the place of each animation that the file itself holds for a player.
pub(super) fn animations_of(document: &Document, player: usize) -> Vec<(String, usize)> {
    let named: Vec<(String, &str)> = match library_of(document, player) {
        Some(library) => parser::members(document[library].get("_data").unwrap_or_default()),
        None => {
            let own = document[player].under("anims/");
            own.map(|(name, value)| (name.into(), value)).collect()
        }
    };
    let placed = |(name, value)| Some((name, document.sub_resource(value)?));
    named.into_iter().filter_map(placed).collect()
}

/// Gives the player at this path an empty animation, and returns its place. `None` if the player's
/// library is in another file.
pub(super) fn add_animation(document: &mut Document, player: &str, name: &str) -> Option<usize> {
    if let Version::Godot3 = document.version {
        let (place, reference) = document.add_resource("Animation", None);
        let player = document.node(player)?;
        document[player].set(&format!("anims/{name}"), &reference);
        return Some(place);
    }
    if library_of(document, document.node(player)?).is_none() {
        let (_, reference) = document.add_resource("AnimationLibrary", None);
        let player = document.node(player)?;
        document[player].set_at(0, "libraries", &dictionary([("", reference.as_str())]));
    }
    let library = library_of(document, document.node(player)?)
        .filter(|&place| document[place].tag == "sub_resource")?;
    let (place, reference) = document.add_resource("Animation", Some(library));
    document[library + 1].set_member("_data", name, Some(&reference));
    Some(place)
}

pub(super) fn remove_animation(document: &mut Document, player: usize, name: &str) {
    document[player].remove(&format!("anims/{name}"));
    let autoplay = document[player].get("autoplay");
    if autoplay.is_some_and(|own| parser::string(own) == name) {
        document[player].remove("autoplay");
    }
    if let Some(library) = library_of(document, player) {
        document[library].set_member("_data", name, None);
    }
}
