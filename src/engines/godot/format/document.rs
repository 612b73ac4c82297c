//! A text scene or resource that can be changed a value at a time, and keeps every other byte.

use std::collections::{HashMap, HashSet};
use std::ops::{Index, IndexMut};

use itertools::Itertools;

use super::parser::{self, ResourceId, split_outside_brackets};
use super::syntax::{Version, dictionary, string};
use crate::error::{Error, Result};
use crate::files::{checksum, text};

/// Godot 4 writes `format=3` or more.
const GODOT_4_FORMAT: u32 = 3;

pub(crate) struct Document {
    /// The first is the file's own heading.
    pub(crate) blocks: Vec<Block>,
    /// What follows the last statement.
    tail: String,
    pub(crate) version: Version,
    line_end: &'static str,
    /// The resources that nothing used when it was read. They are the user's to remove.
    unused: HashSet<ResourceId>,
}

/// A heading, and the properties below it.
#[derive(Clone)]
pub(crate) struct Block {
    /// The blank lines and comments before it.
    lead: String,
    heading: String,
    pub(crate) tag: String,
    /// As they are written.
    attributes: Vec<(String, String)>,
    pub(crate) lines: Vec<Line>,
    line_end: &'static str,
}

#[derive(Clone)]
pub(crate) struct Line {
    /// All from the end of the statement before, up to the value.
    lead: String,
    pub(crate) name: String,
    pub(crate) value: String,
}

impl Document {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let refuse = |cause: &str, line: usize| {
            Error::invalid(cause)
                .with_fix("correct it or restore the file")
                .at_line(line)
        };
        let start = text.trim_start_matches('\u{feff}');
        let statements = split_outside_brackets(start, '\n');
        if !statements
            .first()
            .is_some_and(|heading| heading.starts_with("[gd_"))
        {
            return Err(
                Error::invalid("this is no text scene or resource of Godot's")
                    .with_fix("save it from Godot as .tscn or .tres"),
            );
        }
        if let Some(line) = parser::unclosed_line(text) {
            return Err(refuse(
                "a bracket or a quote is never closed, as if the file were cut short",
                line,
            ));
        }
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let offset = |part: &str| part.as_ptr() as usize - text.as_ptr() as usize;
        let mut blocks: Vec<Block> = Vec::new();
        let mut end = 0;
        for statement in statements {
            match (statement.split_once('='), blocks.last_mut()) {
                _ if statement.starts_with('[') => blocks.push(Block::new(
                    &text[end..offset(statement)],
                    statement,
                    line_end,
                )),
                (Some((name, value)), Some(block)) if !name.trim().is_empty() => {
                    let value = value.trim_start();
                    block.lines.push(Line {
                        lead: text[end..offset(value)].into(),
                        name: parser::string(name),
                        value: value.into(),
                    });
                }
                _ => {
                    return Err(refuse(
                        "this is no heading and no property",
                        text::line_at(text, offset(statement)),
                    ));
                }
            }
            end = offset(statement) + statement.len();
        }
        let version = match blocks[0].attribute("format").map(|format| format.parse()) {
            Some(Ok(..GODOT_4_FORMAT)) => Version::Godot3,
            _ => Version::Godot4,
        };
        let mut document = Self {
            blocks,
            tail: text[end..].into(),
            version,
            line_end,
            unused: HashSet::new(),
        };
        document.unused = document.without_use();
        Ok(document)
    }

    /// Its text, without the resources that have lost their last use.
    pub(crate) fn finish(mut self) -> String {
        loop {
            let lost = &self.without_use() - &self.unused;
            if lost.is_empty() {
                break;
            }
            self.blocks
                .retain(|block| block.id().is_none_or(|id| !lost.contains(&id)));
        }
        let mut text = String::new();
        for block in &self.blocks {
            text.extend([block.lead.as_str(), &block.heading]);
            for line in &block.lines {
                text.extend([line.lead.as_str(), &line.value]);
            }
        }
        text + &self.tail
    }

    /// Removes the comment that held a checksum.
    pub(crate) fn drop_checksum(&mut self) {
        for block in self.blocks.iter_mut().take(2) {
            block.lead = checksum::without_its_line(&block.lead);
        }
    }

    fn uses(&self) -> HashMap<ResourceId, usize> {
        let lines = self.blocks.iter().flat_map(|block| &block.lines);
        let headings = self.blocks.iter().map(|block| &block.heading);
        let texts = lines.map(|line| &line.value).chain(headings);
        let named = texts.flat_map(|text| references(text));
        named.filter_map(parser::resource_id).counts()
    }

    fn without_use(&self) -> HashSet<ResourceId> {
        let uses = self.uses();
        let ids = self.blocks.iter().filter_map(Block::id);
        ids.filter(|id| !uses.contains_key(id)).collect()
    }

    /// The place of the resource that a value such as `SubResource("1")` names.
    pub(crate) fn resource(&self, value: &str) -> Option<usize> {
        let id = parser::resource_id(value)?;
        self.blocks
            .iter()
            .position(|block| block.id().as_ref() == Some(&id))
    }

    /// The same, only if it is within this file.
    pub(crate) fn sub_resource(&self, value: &str) -> Option<usize> {
        self.resource(value)
            .filter(|&place| self[place].tag == "sub_resource")
    }

    /// The resource that `old` names, if it has this class and no other use, or else a new one.
    pub(crate) fn own_resource(&mut self, old: Option<String>, class: &str) -> (usize, String) {
        let unshared = |old: String| {
            let place = self.sub_resource(&old)?;
            let uses = *self.uses().get(&self[place].id()?)?;
            (uses == 1 && self[place].class() == class).then_some((place, old))
        };
        let own = old.and_then(unshared);
        own.unwrap_or_else(|| self.add_resource(class, None))
    }

    /// The place of the node at a path from the root, which is itself `.`.
    pub(crate) fn node(&self, path: &str) -> Option<usize> {
        self.blocks
            .iter()
            .position(|block| block.node_path().as_deref() == Some(path))
    }

    /// Adds a block after the last one with any of these tags, and returns its place.
    fn add(&mut self, heading: &str, after: &[&str]) -> usize {
        let last = self
            .blocks
            .iter()
            .rposition(|block| after.contains(&block.tag.as_str()));
        self.insert(last.unwrap_or(0) + 1, heading)
    }

    fn insert(&mut self, place: usize, heading: &str) -> usize {
        let is_in_list =
            heading.starts_with("[ext_resource") && self.blocks[place - 1].tag == "ext_resource";
        let lead = self.line_end.repeat(if is_in_list { 1 } else { 2 });
        self.blocks
            .insert(place, Block::new(&lead, heading, self.line_end));
        place
    }

    /// Adds a node below the one at `parent`. Without a class it only changes one that is inherited.
    pub(crate) fn add_node(&mut self, parent: &str, name: &str, class: Option<&str>) -> usize {
        let class = class.map_or(String::new(), |class| format!(" type={}", string(class)));
        let [name, parent] = [name, parent].map(string);
        let heading = format!("[node name={name}{class} parent={parent}]");
        self.add(&heading, &["node"])
    }

    /// Adds a resource, and returns its place and the value that names it. A resource must come before
    /// its `user`, if that is another.
    pub(crate) fn add_resource(&mut self, class: &str, user: Option<usize>) -> (usize, String) {
        let id = self.free_id(false, class);
        let heading = format!("[sub_resource type={} id={id}]", string(class));
        let place = match user {
            Some(user) => self.insert(user, &heading),
            None => self.add(&heading, &["ext_resource", "sub_resource"]),
        };
        (place, format!("SubResource({id})"))
    }

    /// The value that names the image at `path`, which is added if it is not there.
    pub(crate) fn texture(&mut self, path: &str) -> String {
        let known = self.externals().find(|(_, own)| is_same_file(own, path));
        if let Some((id, _)) = known {
            return format!("ExtResource({id})");
        }
        let id = self.free_id(true, "Texture");
        let class = self.version.either("Texture2D", "Texture");
        let path = string(path);
        let heading = format!("[ext_resource type=\"{class}\" path={path} id={id}]");
        self.add(&heading, &["ext_resource"]);
        format!("ExtResource({id})")
    }

    /// The id, as it is written, and the path of each file that it names.
    pub(crate) fn externals(&self) -> impl Iterator<Item = (&str, String)> {
        let blocks = self
            .blocks
            .iter()
            .filter(|block| block.tag == "ext_resource");
        blocks.filter_map(|block| block.written("id").zip(block.attribute("path")))
    }

    /// The path in the external resource that `value` names.
    pub(crate) fn path_of(&self, value: &str) -> Option<String> {
        self.blocks[self.resource(value)?].attribute("path")
    }

    pub(crate) fn set_metadata(&mut self, place: usize, name: &str, value: Option<&str>) {
        match (self.version, value) {
            (Version::Godot3, _) => self[place].set_member("__meta__", name, value),
            (Version::Godot4, Some(value)) => self[place].set(&format!("metadata/{name}"), value),
            (Version::Godot4, None) => self[place].remove(&format!("metadata/{name}")),
        }
    }

    /// As it is written.
    fn free_id(&self, is_external: bool, class: &str) -> String {
        let taken: HashSet<ResourceId> = self.blocks.iter().filter_map(Block::id).collect();
        let mut ids = (1..).map(|number| {
            self.version
                .either(format!("{class}_{number}"), number.to_string())
        });
        let id = ids
            .find(|id| !taken.contains(&(is_external, id.clone())))
            .unwrap_or_default();
        self.version.either(string(&id), id)
    }
}

impl Index<usize> for Document {
    type Output = Block;

    fn index(&self, place: usize) -> &Block {
        &self.blocks[place]
    }
}

impl IndexMut<usize> for Document {
    fn index_mut(&mut self, place: usize) -> &mut Block {
        &mut self.blocks[place]
    }
}

/// The editor makes a relative path one that starts at the project.
pub(crate) fn is_same_file(a: &str, b: &str) -> bool {
    let have_one_form = a.starts_with("res://") == b.starts_with("res://");
    a == b || (!have_one_form && a.rsplit('/').next() == b.rsplit('/').next())
}

/// Each part of `text` such as `ExtResource("1")`.
pub(crate) fn references(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("Resource(").filter_map(|(at, _)| {
        let rest = text.get(at.checked_sub("Sub".len())?..)?;
        Some(&rest[..=rest.find(')')?])
    })
}

impl Block {
    fn new(lead: &str, heading: &str, line_end: &'static str) -> Self {
        let inner = heading[1..].strip_suffix(']').unwrap_or_default();
        let mut words = split_outside_brackets(inner, ' ').into_iter();
        Self {
            lead: lead.into(),
            heading: heading.into(),
            tag: words.next().unwrap_or_default().into(),
            attributes: words
                .filter_map(|word| word.split_once('='))
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            lines: Vec::new(),
            line_end,
        }
    }

    pub(crate) fn written(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(other, _)| other == name)
            .map(|(_, value)| value.as_str())
    }

    /// A value in the heading, without its quotes.
    pub(crate) fn attribute(&self, name: &str) -> Option<String> {
        self.written(name).map(parser::string)
    }

    pub(crate) fn class(&self) -> String {
        self.attribute("type").unwrap_or_default()
    }

    pub(crate) fn set_class(&mut self, class: &str) {
        let [old, new] = [&self.class(), class].map(|class| format!("type={}", string(class)));
        self.heading = self.heading.replacen(&old, &new, 1);
        self.attributes = Self::new("", &self.heading, "").attributes;
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| line.name.as_str())
    }

    /// The place of the first property whose name `is_it`, or else the end.
    pub(crate) fn place_of(&self, is_it: impl Fn(&str) -> bool) -> usize {
        self.names().position(is_it).unwrap_or(self.lines.len())
    }

    /// The properties whose names start with `prefix`, each by the rest of its name.
    pub(crate) fn under<'a>(&'a self, prefix: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let lines = self.lines.iter();
        lines.filter_map(move |line| Some((line.name.strip_prefix(prefix)?, line.value.as_str())))
    }

    /// The numbers in a value such as `3` or `Vector2i(16, 24)`, if there are just so many.
    pub(crate) fn numbers<const COUNT: usize>(&self, name: &str) -> Option<[f64; COUNT]> {
        parser::numbers(self.get(name)?)?.try_into().ok()
    }

    pub(crate) fn id(&self) -> Option<ResourceId> {
        let is_external = match self.tag.as_str() {
            "ext_resource" => true,
            "sub_resource" => false,
            _ => return None,
        };
        Some((is_external, self.written("id")?.trim_matches('"').into()))
    }

    pub(crate) fn node_path(&self) -> Option<String> {
        let name = (self.tag == "node").then(|| self.attribute("name"))??;
        Some(match self.attribute("parent").as_deref() {
            None => ".".into(),
            Some(".") => name,
            Some(parent) => format!("{parent}/{name}"),
        })
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.lines
            .iter()
            .find(|line| line.name == name)
            .map(|line| line.value.as_str())
    }

    /// A new property goes last.
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.set_at(self.lines.len(), name, value);
    }

    /// A new property goes before any of those in `later`.
    pub(crate) fn set_before(&mut self, name: &str, value: &str, later: &[&str]) {
        let own = later.iter().position(|other| *other == name).unwrap_or(0);
        let place = self.place_of(|other| later[own..].contains(&other));
        self.set_at(place, name, value);
    }

    /// A new property becomes the line at `place`. Godot sets them in order, and some need others.
    pub(crate) fn set_at(&mut self, place: usize, name: &str, value: &str) {
        let value = value.replace("\r\n", "\n").replace('\n', self.line_end);
        if let Some(line) = self.lines.iter_mut().find(|line| line.name == name) {
            line.value = value;
            return;
        }
        let is_plain = name
            .chars()
            .all(|letter| letter.is_ascii_graphic() && !"=\";[]".contains(letter));
        let written = if is_plain { name.into() } else { string(name) };
        let lead = format!("{}{written} = ", self.line_end);
        let name = name.into();
        self.lines.insert(place, Line { lead, name, value });
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.lines.retain(|line| line.name != name);
    }

    /// Sets one member of a dictionary, or with `None` removes it.
    pub(crate) fn set_member(&mut self, name: &str, key: &str, value: Option<&str>) {
        let mut members = parser::members(self.get(name).unwrap_or("{}"));
        match (members.iter().position(|(other, _)| other == key), value) {
            (Some(place), Some(value)) => members[place].1 = value,
            (Some(place), None) => drop(members.remove(place)),
            (None, value) => members.extend(value.map(|value| (key.into(), value))),
        }
        let text = dictionary(members);
        self.set(name, &text);
    }

    /// Godot 3 keeps all metadata in one dictionary.
    pub(crate) fn metadata(&self, name: &str) -> Option<&str> {
        self.get(&format!("metadata/{name}"))
            .or_else(|| parser::member(self.get("__meta__")?, name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_lists_and_comments_hide_what_looks_like_a_heading() {
        let text = "; [no]\r\n[gd_scene]\n[node name=\"A b\" groups=[\"x\", \"y\"]]\r\ntext = \"a\n[no]\\\"\"\n\
                keys = [\n[1]\n]\nsize = Vector2i(16, 24)";
        let document = Document::parse(text).unwrap();
        assert_eq!((document.blocks.len(), &*document[1].tag), (2, "node"));
        assert_eq!(document[1].attribute("name").unwrap(), "A b");
        assert_eq!(document[1].numbers("size"), Some([16.0, 24.0]));
    }

    #[test]
    fn only_what_is_set_changes() {
        let text = "\u{feff}[gd_scene format=3]\r\n; mine\r\n\r\n[sub_resource type=\"X\" id=\"spare\"]\r\n\r\n\
                    [node name=\"A\" type=\"Node\"]\r\ntext  =  \"a\r\n[b]\" ; why\r\nsize = 1\r\n\r\n";
        let mut document = Document::parse(text).unwrap();
        document[2].set("size", "2");
        assert_eq!(document.finish(), text.replace("size = 1", "size = 2"));
    }
}
