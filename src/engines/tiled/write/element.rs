//! XML that can be changed a value at a time, and keeps every other byte.

use roxmltree::Node;

use crate::error::Result;
use crate::files::{checksum, xml};

#[derive(Clone, Default)]
pub(super) struct Element {
    /// All between it and the tag before.
    lead: String,
    pub(super) name: String,
    attributes: Vec<Attribute>,
    /// From its last attribute to the end of its start tag.
    tag_end: String,
    pub(super) children: Vec<Element>,
    /// All after its last child.
    tail: String,
}

#[derive(Clone)]
struct Attribute {
    name: String,
    value: String,
    /// With the space before it.
    written: String,
}

impl Element {
    /// The root of a file, with all that is round it.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let marks = usize::from(text.starts_with('\u{feff}'));
        let blanked = xml::without_declaration(text.replacen('\u{feff}', "   ", marks));
        let document = xml::parse(&blanked)?;
        let root = document.root_element();
        let mut element = Self::of(root, text, 0);
        element.tail += &text[root.range().end..];
        Ok(element)
    }

    /// From text that this crate has made.
    pub(super) fn ours(text: &str) -> Self {
        Self::parse(text.trim()).unwrap_or_default()
    }

    fn of(node: Node, text: &str, lead_start: usize) -> Self {
        let range = node.range();
        let ends_name = |letter: char| letter.is_whitespace() || "/>".contains(letter);
        let mut words = text[range.start + 1..].split(ends_name);
        let name = words.next().unwrap_or_default();
        let mut end = range.start + 1 + name.len();
        let mut element = Self {
            lead: text[lead_start..range.start].into(),
            name: name.into(),
            ..Self::default()
        };
        for attribute in node.attributes() {
            let written = text[end..attribute.range().end].into();
            element.attributes.push(Attribute {
                name: attribute.name().into(),
                value: attribute.value().into(),
                written,
            });
            end = attribute.range().end;
        }
        let length = text[end..].find('>').map_or(0, |at| at + 1);
        element.tag_end = text[end..end + length].into();
        end += element.tag_end.len();
        for child in node.children().filter(Node::is_element) {
            element.children.push(Self::of(child, text, end));
            end = child.range().end;
        }
        element.tail = text[end..range.end].into();
        element
    }

    /// The whole file. New lines end as those of `original` do.
    pub(super) fn finish(&self, original: &str) -> String {
        let mut text = String::new();
        self.write(&mut text);
        if original.contains('\n')
            && original.matches('\n').count() == original.matches("\r\n").count()
        {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        text
    }

    fn write(&self, text: &mut String) {
        text.extend([self.lead.as_str(), "<", &self.name]);
        text.extend(self.attributes.iter().map(|each| &*each.written));
        text.push_str(&self.tag_end);
        for child in &self.children {
            child.write(text);
        }
        text.push_str(&self.tail);
    }

    /// For the root: removes the comment with a checksum, and with `is_wanted` adds a blank one.
    pub(super) fn set_checksum(&mut self, is_wanted: bool) {
        self.lead = checksum::without_its_line(&self.lead);
        if is_wanted {
            self.lead += &format!("<!-- {} -->\n", checksum::BLANK);
        }
    }

    /// For the root of a file that was in another encoding.
    pub(super) fn declare_utf8(&mut self) {
        let rest = xml::without_declaration(self.lead.clone());
        self.lead = format!("{}\n{}", xml::DECLARATION, rest.trim_start());
    }

    /// The value of an attribute.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes()
            .find(|(other, _)| *other == name)
            .map(|(_, value)| value)
    }

    pub(super) fn number(&self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }

    pub(super) fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes
            .iter()
            .map(|attribute| (attribute.name.as_str(), attribute.value.as_str()))
    }

    pub(super) fn set(&mut self, name: &str, value: impl ToString) {
        let value = value.to_string();
        let written = format!(" {name}=\"{}\"", xml::escape(&value));
        let new = Attribute {
            name: name.into(),
            value,
            written,
        };
        match self.attributes.iter_mut().find(|old| old.name == name) {
            Some(old) if old.value == new.value => {}
            Some(old) => *old = new,
            None => self.attributes.push(new),
        }
    }

    /// Tiled leaves out an attribute that has its `default`.
    pub(super) fn set_unless(&mut self, name: &str, value: &str, default: &str) {
        if value != default {
            self.set(name, value);
        } else if self.get(name) != Some(default) {
            self.attributes.retain(|attribute| attribute.name != name);
        }
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The first child of this name. If there is none, it is added before any of `later`.
    pub(super) fn child_or_new(&mut self, name: &str, later: &[&str]) -> &mut Self {
        match self.children.iter().position(|child| child.name == name) {
            Some(place) => &mut self.children[place],
            None => self.add(Self::ours(&format!("<{name}/>")), later),
        }
    }

    /// Adds a child before the first that has one of the names `later`.
    pub(super) fn add(&mut self, child: Self, later: &[&str]) -> &mut Self {
        let is_later = |other: &Self| later.contains(&other.name.as_str());
        let place = self.children.iter().position(is_later);
        self.insert(place.unwrap_or(self.children.len()), child)
    }

    /// Puts `new` where the first of the old children is, or else last, and removes those.
    pub(super) fn replace(&mut self, is_old: impl Fn(&Self) -> bool, new: Vec<Self>) {
        let first = self
            .children
            .iter()
            .position(&is_old)
            .unwrap_or(self.children.len());
        let end = first + new.len();
        for (place, child) in (first..).zip(new) {
            self.insert(place, child);
        }
        let later = self.children.split_off(end);
        self.children
            .extend(later.into_iter().filter(|child| !is_old(child)));
    }

    /// Tiled indents by one space for each level.
    fn insert(&mut self, place: usize, mut child: Self) -> &mut Self {
        let own_line = line_of(&self.lead);
        if self.tag_end.ends_with("/>") {
            self.tag_end = ">".into();
            self.tail = format!("{own_line}</{}>{}", self.name, self.tail);
        }
        let like_sibling = self.children.first().map(|first| line_of(&first.lead));
        child.indent(like_sibling.unwrap_or(own_line + " "));
        self.children.insert(place, child);
        &mut self.children[place]
    }

    fn indent(&mut self, line: String) {
        for child in &mut self.children {
            child.indent(format!("{line} "));
        }
        if !self.children.is_empty() {
            self.tail = format!("{line}</{}>", self.name);
        }
        self.lead = line;
    }

    /// Each custom property's name and value.
    pub(super) fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        let list = self
            .child("properties")
            .map_or(&[][..], |own| &own.children);
        let fields =
            |property| ["name", "value"].map(|name| Self::get(property, name).unwrap_or_default());
        list.iter().map(fields).map(Into::into)
    }

    pub(super) fn property(&self, name: &str) -> Option<&str> {
        self.properties()
            .find(|(other, _)| *other == name)
            .map(|(_, value)| value)
    }

    /// `None` removes it.
    pub(super) fn set_property(&mut self, name: &str, value: Option<&str>) {
        if self.property(name) == value {
            return;
        }
        let later = ["image", "objectgroup", "animation", "tile", "wangsets"];
        let list = self.child_or_new("properties", &later);
        let is_it = |property: &Self| property.get("name") == Some(name);
        match (list.children.iter().position(is_it), value) {
            (Some(place), Some(value)) => list.children[place].set("value", value),
            (Some(place), None) => drop(list.children.remove(place)),
            (None, value) => {
                let property = list.add(Self::ours("<property/>"), &[]);
                property.set("name", name);
                property.set("value", value.unwrap_or_default());
            }
        }
        self.children
            .retain(|child| child.name != "properties" || !child.children.is_empty());
    }

    /// For a tileset: the element of a tile, which is added in the order of the ids if there is none.
    pub(super) fn tile(&mut self, id: u32) -> &mut Self {
        let rank = |child: &Self| match child.name.as_str() {
            "tile" => child.number("id"),
            "wangsets" => Some(u32::MAX),
            _ => None,
        };
        let is_it = |child: &Self| child.name == "tile" && rank(child) == Some(id);
        let place = self
            .children
            .partition_point(|child| rank(child) < Some(id));
        // Tiles that were put in another order take a longer search.
        let in_order = self.children.get(place).is_some_and(is_it).then_some(place);
        match in_order.or_else(|| self.children.iter().position(is_it)) {
            Some(found) => &mut self.children[found],
            None => self.insert(place, Self::ours(&format!("<tile id=\"{id}\"/>"))),
        }
    }
}

/// The line break and the indent with which `lead` ends.
fn line_of(lead: &str) -> String {
    let blank = &lead[lead.trim_end().len()..];
    format!("\n{}", blank.rsplit('\n').next().unwrap_or_default())
}
