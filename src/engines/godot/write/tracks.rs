//! The animations of a scene's player, and their tracks.

use super::super::document::{Block, Document, with_member};
use super::super::read::parser;
use super::syntax::{Version, dictionary, string};

/// One track of an animation.
#[derive(Clone)]
pub(super) struct Track {
    pub(super) node: String,
    pub(super) property: String,
    /// Its lines, each without the `tracks/N/` before its name.
    pub(super) fields: Vec<(String, String)>,
}

impl Track {
    pub(super) fn all_in(animation: &Block) -> Vec<Self> {
        let mut tracks: Vec<Self> = Vec::new();
        let mut current = None;
        for line in &animation.lines {
            let Some((number, field)) = line
                .name
                .strip_prefix("tracks/")
                .and_then(|rest| rest.split_once('/'))
            else {
                continue;
            };
            if current.replace(number) != Some(number) {
                tracks.push(Self {
                    node: String::new(),
                    property: String::new(),
                    fields: Vec::new(),
                });
            }
            let last = tracks.len() - 1;
            tracks[last].fields.push((field.into(), line.value.clone()));
            if let ("path", Some((node, property))) =
                (field, parser::string(&line.value).split_once(':'))
            {
                tracks[last].node = node.into();
                tracks[last].property = property.into();
            }
        }
        tracks
    }

    pub(super) fn write_all(tracks: &[Self], animation: &mut Block) {
        let first = animation
            .lines
            .iter()
            .position(|line| line.name.starts_with("tracks/"));
        animation
            .lines
            .retain(|line| !line.name.starts_with("tracks/"));
        let fields = tracks
            .iter()
            .enumerate()
            .flat_map(|(number, track)| track.fields.iter().map(move |field| (number, field)));
        for (place, (number, (field, value))) in
            (first.unwrap_or(animation.lines.len())..).zip(fields)
        {
            animation.set_at(place, &format!("tracks/{number}/{field}"), value);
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
        self.set(
            "path",
            format!("NodePath({})", string(&format!("{node}:{}", self.property))),
        );
    }
}

/// The place of a player's main library, in Godot 4.
fn library_of(document: &Document, player: usize) -> Option<usize> {
    let player = &document.blocks[player];
    // Since 4.6 each library is a property of its own.
    document.resource(
        player
            .get("libraries/")
            .or_else(|| parser::member(player.get("libraries")?, ""))?,
    )
}

/// The name and the place of each animation that the file itself holds for a player.
pub(super) fn animations_of(document: &Document, player: usize) -> Vec<(String, usize)> {
    let named: Vec<(String, &str)> = match library_of(document, player) {
        Some(library) => parser::members(document.blocks[library].get("_data").unwrap_or_default()),
        None => {
            let lines = document.blocks[player].lines.iter();
            lines
                .filter_map(|line| {
                    Some((
                        line.name.strip_prefix("anims/")?.into(),
                        line.value.as_str(),
                    ))
                })
                .collect()
        }
    };
    let placed = named
        .into_iter()
        .filter_map(|(name, value)| Some((name, document.resource(value)?)));
    placed
        .filter(|&(_, place)| document.blocks[place].tag == "sub_resource")
        .collect()
}

/// Gives the player at this path an empty animation, and returns its place. `None` if the player's
/// library is in another file.
pub(super) fn add_animation(document: &mut Document, player: &str, name: &str) -> Option<usize> {
    if let Version::Godot3 = document.version {
        let (place, reference) = document.add_resource("Animation", None);
        let player = document.node(player)?;
        document.blocks[player].set(&format!("anims/{name}"), &reference);
        return Some(place);
    }
    if library_of(document, document.node(player)?).is_none() {
        let (_, reference) = document.add_resource("AnimationLibrary", None);
        let player = document.node(player)?;
        document.blocks[player].set_at(0, "libraries", &dictionary([("", reference.as_str())]));
    }
    let library = library_of(document, document.node(player)?)
        .filter(|&place| document.blocks[place].tag == "sub_resource")?;
    let (place, reference) = document.add_resource("Animation", Some(library));
    let library = &mut document.blocks[library + 1];
    library.set(
        "_data",
        &with_member(library.get("_data").unwrap_or("{}"), name, Some(&reference)),
    );
    Some(place)
}

pub(super) fn remove_animation(document: &mut Document, player: usize, name: &str) {
    document.blocks[player].remove(&format!("anims/{name}"));
    if document.blocks[player]
        .get("autoplay")
        .map(parser::string)
        .as_deref()
        == Some(name)
    {
        document.blocks[player].remove("autoplay");
    }
    if let Some(library) = library_of(document, player) {
        let library = &mut document.blocks[library];
        library.set(
            "_data",
            &with_member(library.get("_data").unwrap_or("{}"), name, None),
        );
    }
}
