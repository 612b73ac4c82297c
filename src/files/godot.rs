//! Godot's text scenes and resources, as sections whose values are left as they are written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::paths;

/// A heading such as `[node name="Player"]`, and the properties below it.
#[derive(Debug, Default)]
pub(crate) struct Section<'a> {
    pub(crate) tag: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    properties: Vec<(&'a str, &'a str)>,
}

impl<'a> Section<'a> {
    /// A value in the heading, without its quotes.
    pub(crate) fn attribute(&self, name: &str) -> Option<&'a str> {
        find(&self.attributes, name).map(|value| value.trim_matches('"'))
    }

    pub(crate) fn property(&self, name: &str) -> Option<&'a str> {
        find(&self.properties, name)
    }

    /// The numbers in a value such as `3` or `Vector2i(16, 24)`, if there are just so many.
    pub(crate) fn numbers<const COUNT: usize>(&self, name: &str) -> Option<[f64; COUNT]> {
        let value = self.property(name)?;
        let numbers = arguments(value)
            .unwrap_or(value)
            .split(',')
            .map(super::text::finite_number);
        numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()
    }

    /// The id in a value such as `ExtResource("1_abc")`.
    pub(crate) fn external_id(&self, name: &str) -> Option<&'a str> {
        let id = arguments(self.property(name)?.strip_prefix("ExtResource")?)?;
        Some(id.trim().trim_matches('"'))
    }
}

/// How one resource names another, by an id.
#[derive(Clone, Copy)]
pub(crate) enum Reference<'a> {
    /// It is a section of the same file.
    Internal(&'a str),
    External(&'a str),
}

impl<'a> Reference<'a> {
    pub(crate) fn parse(value: &'a str) -> Option<Self> {
        let id = arguments(value)?.trim().trim_matches('"');
        match value.split_once('(')?.0.trim() {
            "SubResource" => Some(Self::Internal(id)),
            "ExtResource" => Some(Self::External(id)),
            _ => None,
        }
    }
}

/// The resources that one file holds or names.
pub(crate) struct Resources<'a> {
    file: &'a Path,
    sections: Vec<Section<'a>>,
    /// Indices into `sections`, by tag and id.
    by_id: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Resources<'a> {
    pub(crate) fn new(text: &'a str, file: &'a Path) -> Self {
        let sections = sections(text);
        let keyed = |(index, section): (usize, &Section<'a>)| {
            Some(((section.tag, section.attribute("id")?), index))
        };
        Self {
            file,
            by_id: sections.iter().enumerate().filter_map(keyed).collect(),
            sections,
        }
    }

    /// The resource that a `.tres` file is.
    pub(crate) fn main(&self) -> Option<&Section<'a>> {
        self.sections
            .iter()
            .find(|section| section.tag == "resource")
    }

    /// All that it holds of this class, the file's own resource included.
    pub(crate) fn of_type(&self, class: &str) -> Vec<&Section<'a>> {
        let found = self
            .sections
            .iter()
            .filter(|section| section.attribute("type") == Some(class));
        let held = found.filter_map(|section| match section.tag {
            "gd_resource" => self.main(),
            "sub_resource" => Some(section),
            _ => None,
        });
        held.collect()
    }

    pub(crate) fn internal(&self, id: &str) -> Option<&Section<'a>> {
        Some(&self.sections[*self.by_id.get(&("sub_resource", id))?])
    }

    pub(crate) fn external(&self, id: &str) -> Option<PathBuf> {
        let section = &self.sections[*self.by_id.get(&("ext_resource", id))?];
        Some(resolve(
            self.file,
            &string(find(&section.attributes, "path")?),
        ))
    }
}

/// The file that `written` means in `file`. `res://` is the folder of `project.godot`, or without
/// one the nearest folder from which the path leads somewhere.
fn resolve(file: &Path, written: &str) -> PathBuf {
    let folder = paths::folder_of(file);
    let Some(within) = written.strip_prefix("res://") else {
        return paths::resolve(folder, written);
    };
    let levels = paths::identity(folder).components().count();
    let above = |steps: usize| paths::tidy(&folder.join("../".repeat(steps)));
    let holding = |name: &str| {
        (0..levels)
            .map(above)
            .find(|root| root.join(name).is_file())
    };
    let root = holding("project.godot").or_else(|| holding(within));
    paths::resolve(root.as_deref().unwrap_or(folder), within)
}

/// The items of a list such as `[1, 2]`. `None` if it is no list, or is not closed.
pub(crate) fn items(list: &str) -> Option<Vec<&str>> {
    let inner = list.strip_prefix('[')?.strip_suffix(']')?;
    // A list that is cut short may still end with the bracket of one within it.
    let is_closed = split_outside_brackets(&format!("{list},end"), ',').len() == 2;
    is_closed.then(|| split_outside_brackets(inner, ','))
}

/// The value under `key` in a dictionary such as `{"speed": 5.0}`.
pub(crate) fn member<'a>(dictionary: &'a str, key: &str) -> Option<&'a str> {
    let inner = dictionary.strip_prefix('{')?.strip_suffix('}')?;
    let mut pairs = split_outside_brackets(inner, ',')
        .into_iter()
        .filter_map(|pair| pair.split_once(':'));
    pairs
        .find(|(other, _)| string(other.trim()) == key)
        .map(|(_, value)| value.trim())
}

/// The text of a value such as `"idle"` or `&"idle"`.
pub(crate) fn string(value: &str) -> String {
    let quoted = value.trim_start_matches(['&', '@', '^']);
    serde_json::from_str(&quoted.replace("\\'", "'"))
        .unwrap_or_else(|_| quoted.trim_matches('"').into())
}

fn find<'a>(pairs: &[(&'a str, &'a str)], name: &str) -> Option<&'a str> {
    pairs
        .iter()
        .find(|(other, _)| *other == name)
        .map(|&(_, value)| value)
}

fn arguments(call: &str) -> Option<&str> {
    call.split_once('(')?.1.strip_suffix(')')
}

/// Whatever makes no sense is passed over.
pub(crate) fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = vec![Section::default()];
    for statement in split_outside_brackets(text, '\n') {
        if let Some(heading) = statement
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            let mut words = split_outside_brackets(heading, ' ').into_iter();
            sections.push(Section {
                tag: words.next().unwrap_or_default(),
                attributes: words.filter_map(|word| word.split_once('=')).collect(),
                properties: Vec::new(),
            });
        } else if let (Some((name, value)), Some(section)) =
            (statement.split_once('='), sections.last_mut())
        {
            section.properties.push((name.trim(), value.trim()));
        }
    }
    sections
}

/// The trimmed pieces between each `mark` that is in no string and no brackets. Comments are left out.
fn split_outside_brackets(text: &str, mark: char) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    let mut in_string = false;
    let mut in_comment = false;
    let mut is_escaped = false;
    for (at, letter) in text.char_indices() {
        match letter {
            '\n' if in_comment => (in_comment, start) = (false, at),
            _ if in_comment => {}
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = in_string,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && (letter == mark || letter == ';') => {
                pieces.push(text[start..at].trim());
                start = at + 1;
                in_comment = letter == ';';
            }
            _ => {}
        }
    }
    pieces.extend((!in_comment).then(|| text[start..].trim()));
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_lists_and_comments_hide_what_looks_like_a_heading() {
        let text = "; [no]\r\n[node name=\"A b\" groups=[\"x\", \"y\"]]\r\ntext = \"a\n[no]\\\"\"\nkeys = [\n[1]\n]\n\
                    texture = ExtResource( 4 )\nsize = Vector2i(16, 24)";
        let [_, node] = &sections(text)[..] else {
            panic!("not one section");
        };
        assert_eq!((node.tag, node.attribute("name")), ("node", Some("A b")));
        assert_eq!(node.external_id("texture"), Some("4"));
        assert_eq!(node.numbers("size"), Some([16.0, 24.0]));
    }
}
