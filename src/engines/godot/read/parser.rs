//! Godot's text scenes and resources, as sections whose values are left as they are written.

/// A heading such as `[node name="Player"]`, and the properties below it.
#[derive(Debug, Default)]
pub(crate) struct Section<'a> {
    pub(crate) tag: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    pub(crate) properties: Vec<(&'a str, &'a str)>,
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
        numbers(self.property(name)?)?.try_into().ok()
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

/// The items of a list such as `[1, 2]`. `None` if it is no list.
pub(crate) fn items(list: &str) -> Option<Vec<&str>> {
    let inner = list.strip_prefix('[')?.strip_suffix(']')?;
    Some(split_outside_brackets(inner, ','))
}

/// The line of the statement that swallows the rest of the text, if one does.
pub(crate) fn unclosed_line(text: &str) -> Option<usize> {
    let with_end = format!("{text}\nend");
    let last = split_outside_brackets(&with_end, '\n').pop()?;
    (last != "end").then(|| crate::files::text::line_at(text, with_end.len() - last.len()))
}

/// The keys and values of a dictionary such as `{"speed": 5.0}`.
pub(crate) fn members(dictionary: &str) -> Vec<(String, &str)> {
    let inner = dictionary
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    let pairs = split_outside_brackets(inner.unwrap_or_default(), ',').into_iter();
    let parted = pairs.map(|pair| split_outside_brackets(pair, ':'));
    parted
        .filter_map(|parts| Some((string(parts.first()?), *parts.get(1)?)))
        .collect()
}

pub(crate) fn member<'a>(dictionary: &'a str, key: &str) -> Option<&'a str> {
    members(dictionary)
        .into_iter()
        .find(|(other, _)| other == key)
        .map(|(_, value)| value)
}

/// The numbers in a value such as `3` or `Vector2i(16, 24)`. `None` if it holds anything else.
pub(crate) fn numbers(value: &str) -> Option<Vec<f64>> {
    let listed = arguments(value).unwrap_or(value);
    let parts = listed.split(',').filter(|part| !part.trim().is_empty());
    parts.map(crate::files::text::finite_number).collect()
}

/// The text of a value such as `"idle"`, `&"idle"` or `NodePath("idle")`.
pub(crate) fn string(value: &str) -> String {
    let value = value
        .strip_prefix("NodePath")
        .and_then(arguments)
        .unwrap_or(value)
        .trim();
    let quoted = value.trim_start_matches(['&', '@', '^']);
    if !quoted.contains('\\') {
        return quoted.trim_matches('"').into();
    }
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
pub(crate) fn split_outside_brackets(text: &str, mark: char) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    let mut in_string = false;
    let mut in_comment = false;
    let mut is_escaped = false;
    // All that matters here is ASCII, so no other letter need be decoded.
    for (at, letter) in text.bytes().map(char::from).enumerate() {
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
