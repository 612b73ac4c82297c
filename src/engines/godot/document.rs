//! A text scene or resource that can be changed a value at a time, and keeps every other byte.

use std::collections::{HashMap, HashSet};

use super::read::parser::{self, Reference, split_outside_brackets};
use super::write::syntax::{Version, dictionary, string};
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

/// Whether it is external, and its id.
type ResourceId = (bool, String);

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
        if let Some(line) = parser::unclosed_line(text) {
            return Err(refuse("a bracket or a quote is never closed", line));
        }
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let offset = |part: &str| part.as_ptr() as usize - text.as_ptr() as usize;
        let mut blocks: Vec<Block> = Vec::new();
        let mut end = 0;
        for statement in split_outside_brackets(text.trim_start_matches('\u{feff}'), '\n') {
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
        let heading = blocks
            .first()
            .filter(|heading| heading.tag.starts_with("gd_"));
        let heading =
            heading.ok_or_else(|| refuse("this is no text scene or resource of Godot's", 1))?;
        let format = heading
            .attribute("format")
            .and_then(|format| format.parse::<u32>().ok());
        let version = if format.is_some_and(|format| format < GODOT_4_FORMAT) {
            Version::Godot3
        } else {
            Version::Godot4
        };
        let mut document = Self {
            blocks,
            tail: text[end..].into(),
            version,
            line_end,
            unused: HashSet::new(),
        };
        let uses = document.uses();
        document.unused = document
            .blocks
            .iter()
            .filter_map(Block::id)
            .filter(|id| !uses.contains_key(id))
            .collect();
        Ok(document)
    }

    /// Its text, without the resources that have lost their last use.
    pub(crate) fn finish(mut self) -> String {
        loop {
            let uses = self.uses();
            let count = self.blocks.len();
            self.blocks.retain(|block| {
                block
                    .id()
                    .is_none_or(|id| uses.contains_key(&id) || self.unused.contains(&id))
            });
            if self.blocks.len() == count {
                break;
            }
        }
        let mut text = String::new();
        for block in &self.blocks {
            text.extend([block.lead.as_str(), &block.heading]);
            text.extend(
                block
                    .lines
                    .iter()
                    .flat_map(|line| [line.lead.as_str(), &line.value]),
            );
        }
        text + &self.tail
    }

    /// Removes the comment that held a checksum.
    pub(crate) fn drop_checksum(&mut self) {
        for block in self.blocks.iter_mut().take(2) {
            block.lead = block
                .lead
                .split_inclusive('\n')
                .filter(|line| !checksum::is_present(line))
                .collect();
        }
    }

    fn uses(&self) -> HashMap<ResourceId, usize> {
        let mut uses = HashMap::new();
        for block in &self.blocks {
            for text in block
                .lines
                .iter()
                .map(|line| &line.value)
                .chain([&block.heading])
            {
                for id in references(text).filter_map(id_in) {
                    *uses.entry(id).or_default() += 1;
                }
            }
        }
        uses
    }

    /// The place of the resource that a value such as `SubResource("1")` names.
    pub(crate) fn resource(&self, value: &str) -> Option<usize> {
        let id = id_in(value)?;
        self.blocks
            .iter()
            .position(|block| block.tag.ends_with("_resource") && block.id().as_ref() == Some(&id))
    }

    /// The same, only if it is within this file and has no other use.
    pub(crate) fn unshared_resource(&self, value: &str) -> Option<usize> {
        let id = id_in(value).filter(|(is_external, _)| !is_external)?;
        self.resource(value)
            .filter(|_| self.uses().get(&id) == Some(&1))
    }

    /// The place of the node at a path from the root, which is itself `.`.
    pub(crate) fn node(&self, path: &str) -> Option<usize> {
        self.blocks
            .iter()
            .position(|block| block.node_path().as_deref() == Some(path))
    }

    /// Adds a block after the last one with any of these tags, and returns its place.
    pub(crate) fn add(&mut self, heading: &str, after: &[&str]) -> usize {
        let last = self
            .blocks
            .iter()
            .rposition(|block| after.contains(&block.tag.as_str()));
        self.insert(last.unwrap_or(0) + 1, heading)
    }

    pub(crate) fn insert(&mut self, place: usize, heading: &str) -> usize {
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
        self.add(
            &format!(
                "[node name={}{class} parent={}]",
                string(name),
                string(parent)
            ),
            &["node"],
        )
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
        let is_it = |block: &&Block| {
            block.tag == "ext_resource"
                && block
                    .attribute("path")
                    .is_some_and(|own| is_same_file(&own, path))
        };
        if let Some(id) = self
            .blocks
            .iter()
            .find(is_it)
            .and_then(|block| block.written("id"))
        {
            return format!("ExtResource({id})");
        }
        let id = self.free_id(true, "Texture");
        let class = self.version.either("Texture2D", "Texture");
        self.add(
            &format!(
                "[ext_resource type=\"{class}\" path={} id={id}]",
                string(path)
            ),
            &["ext_resource"],
        );
        format!("ExtResource({id})")
    }

    /// The path in the external resource that `value` names.
    pub(crate) fn path_of(&self, value: &str) -> Option<String> {
        self.blocks[self.resource(value)?].attribute("path")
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

fn id_in(value: &str) -> Option<ResourceId> {
    Some(match Reference::parse(value)? {
        Reference::Internal(id) => (false, id.into()),
        Reference::External(id) => (true, id.into()),
    })
}

/// A dictionary's text with one member set, or removed by `None`.
pub(crate) fn with_member(text: &str, key: &str, value: Option<&str>) -> String {
    let mut members = parser::members(text);
    match (members.iter().position(|(other, _)| other == key), value) {
        (Some(place), Some(value)) => members[place].1 = value,
        (Some(place), None) => drop(members.remove(place)),
        (None, value) => members.extend(value.map(|value| (key.into(), value))),
    }
    dictionary(members.iter().map(|(key, value)| (key.as_str(), *value)))
}

impl Block {
    fn new(lead: &str, heading: &str, line_end: &'static str) -> Self {
        let mut words = split_outside_brackets(
            heading
                .trim_start_matches('[')
                .strip_suffix(']')
                .unwrap_or_default(),
            ' ',
        )
        .into_iter();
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

    fn written(&self, name: &str) -> Option<&str> {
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
        let heading = self.heading.replacen(
            &format!("type={}", string(&self.class())),
            &format!("type={}", string(class)),
            1,
        );
        *self = Self {
            lines: std::mem::take(&mut self.lines),
            ..Self::new(&self.lead, &heading, self.line_end)
        };
    }

    fn id(&self) -> Option<ResourceId> {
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
        let later = later
            .iter()
            .position(|other| *other == name)
            .map_or(later, |own| &later[own..]);
        let place = self
            .lines
            .iter()
            .position(|line| later.contains(&line.name.as_str()));
        self.set_at(place.unwrap_or(self.lines.len()), name, value);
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
        self.lines.insert(
            place,
            Line {
                lead: format!("{}{written} = ", self.line_end),
                name: name.into(),
                value,
            },
        );
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.lines.retain(|line| line.name != name);
    }

    /// Godot 3 keeps all metadata in one dictionary.
    pub(crate) fn metadata(&self, name: &str) -> Option<&str> {
        self.get(&format!("metadata/{name}"))
            .or_else(|| parser::member(self.get("__meta__")?, name))
    }

    pub(crate) fn set_metadata(&mut self, name: &str, value: Option<&str>, version: Version) {
        match (version, value) {
            (Version::Godot3, _) => self.set(
                "__meta__",
                &with_member(self.get("__meta__").unwrap_or("{}"), name, value),
            ),
            (Version::Godot4, Some(value)) => self.set(&format!("metadata/{name}"), value),
            (Version::Godot4, None) => self.remove(&format!("metadata/{name}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_set_changes() {
        let text = "\u{feff}[gd_scene format=3]\r\n; mine\r\n\r\n[sub_resource type=\"X\" id=\"spare\"]\r\n\r\n\
                    [node name=\"A\" type=\"Node\"]\r\ntext  =  \"a\r\n[b]\" ; why\r\nsize = 1\r\n\r\n";
        let mut document = Document::parse(text).unwrap();
        document.blocks[2].set("size", "2");
        assert_eq!(document.finish(), text.replace("size = 1", "size = 2"));
    }
}
