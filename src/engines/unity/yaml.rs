//! YAML as Unity writes it: a `key: value` to a line, nested by indent, with small maps in braces.
//!
//! Each line keeps its place in the text, so that one value can be replaced and no other byte.

use std::ops::Range;

use crate::files::text::finite_number;
use crate::format::number;
use crate::geometry::Point;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    /// The byte of the text at which it starts.
    start: usize,
    /// Its indent and its dashes, and what follows them.
    lead: &'a str,
    content: &'a str,
    /// The column of its content. A tab stands for one level, which is two columns.
    indent: usize,
}

impl<'a> Line<'a> {
    pub(super) fn all_in(text: &'a str) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut start = 0;
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        for (whole, number) in text.split(line_end).zip(1..) {
            let content = whole.trim_start_matches([' ', '\t', '-']);
            let lead = &whole[..whole.len() - content.len()];
            let content = content.trim_end();
            if !content.is_empty() && !content.starts_with('#') {
                let indent = lead.len() + lead.matches('\t').count();
                lines.push(Self {
                    number,
                    start,
                    lead,
                    content,
                    indent,
                });
            }
            start += whole.len() + 1;
        }
        lines
    }

    pub(super) fn pair(&self) -> (&'a str, &'a str) {
        let (key, value) = self.content.split_once(':').unwrap_or((self.content, ""));
        (key.trim(), value.trim())
    }

    fn end(&self) -> usize {
        self.start + self.lead.len() + self.content.len()
    }
}

/// The lines of one map, with all that is nested in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Block<'a>(pub(super) &'a [Line<'a>]);

/// One object of a prefab or a scene.
pub(super) struct Document<'a> {
    pub(super) id: &'a str,
    pub(super) class: &'a str,
    /// Whether it only stands in for an object of another prefab.
    pub(super) is_stripped: bool,
    pub(super) fields: Block<'a>,
}

impl<'a> Block<'a> {
    /// Each starts with a line such as `--- !u!61 &4711`.
    pub(super) fn documents(self) -> impl Iterator<Item = Document<'a>> {
        let chunks = self.0.chunk_by(|_, next| !next.lead.starts_with("---"));
        chunks.filter_map(|lines| {
            let [header, class, fields @ ..] = lines else {
                return None;
            };
            let mut words = header.content.split_once('&')?.1.split_whitespace();
            Some(Document {
                id: words.next()?,
                class: class.pair().0,
                is_stripped: words.next().is_some(),
                fields: Self(fields),
            })
        })
    }

    /// The line of `key`, and those nested below it.
    fn entry(self, key: &str) -> Option<&'a [Line<'a>]> {
        let indent = self.0.first()?.indent;
        let at = self
            .0
            .iter()
            .position(|line| line.indent == indent && line.pair().0 == key)?;
        let below = self.0[at + 1..]
            .iter()
            .take_while(|line| line.indent > indent);
        Some(&self.0[at..=at + below.count()])
    }

    pub(super) fn text(self, key: &str) -> Option<String> {
        Some(unquoted(self.entry(key)?[0].pair().1))
    }

    pub(super) fn number(self, key: &str) -> Option<f64> {
        finite_number(&self.text(key)?)
    }

    pub(super) fn is_set(self, key: &str) -> bool {
        self.number(key).is_some_and(|value| value != 0.0)
    }

    pub(super) fn nested(self, key: &str) -> Self {
        Self(self.entry(key).map_or(&[], |lines| &lines[1..]))
    }

    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        let indent = self.0.first().map_or(0, |line| line.indent);
        let starts_item = move |line: &Line| line.lead.contains('-') && line.indent == indent;
        self.0.chunk_by(move |_, next| !starts_item(next)).map(Self)
    }

    /// A member of the map under `key`, which may be on one line or on several.
    pub(super) fn member(self, key: &str, name: &str) -> Option<&'a str> {
        let (first, rest) = self.entry(key)?.split_first()?;
        let mut parts = std::iter::once(first.pair().1).chain(rest.iter().map(|line| line.content));
        parts.find_map(|part| member_in(part, name))
    }

    pub(super) fn numbers<const N: usize>(self, key: &str, names: [&str; N]) -> Option<[f64; N]> {
        let numbers = names.map(|name| finite_number(&unquoted(self.member(key, name)?)));
        numbers
            .iter()
            .all(Option::is_some)
            .then(|| numbers.map(Option::unwrap_or_default))
    }

    pub(super) fn point(self, key: &str) -> Option<Point> {
        self.numbers(key, ["x", "y"]).map(Point::from)
    }

    /// A list of lists of points. `None` if a point is broken.
    pub(super) fn rings(self, key: &str) -> Option<Vec<Vec<Point>>> {
        let point = |line: &Line| {
            let [x, y] = ["x", "y"].map(|name| finite_number(member_in(line.content, name)?));
            Some(Point::new(x?, y?))
        };
        let rings = self
            .nested(key)
            .0
            .chunk_by(|_, next| next.lead.matches('-').count() < 2);
        let rings = rings.filter(|ring| ring[0].content != "[]");
        rings.map(|ring| ring.iter().map(point).collect()).collect()
    }

    /// The change that gives `key` this value and these lines below it. A new key comes last.
    pub(super) fn set(self, key: &str, value: &str, below: &[String]) -> Option<Change> {
        let indent = " ".repeat(self.0.first()?.indent);
        let mut lines = vec![format!("{key}: {value}").trim_end().to_string()];
        lines.extend(below.iter().map(|line| format!("{indent}{line}")));
        let Some(old) = self.entry(key) else {
            let end = self.0.last()?.end();
            return Some((end..end, format!("\n{indent}{}", lines.join("\n"))));
        };
        Some((
            old[0].start + old[0].lead.len()..old.last()?.end(),
            lines.join("\n"),
        ))
    }

    pub(super) fn set_rings(self, key: &str, rings: &[Vec<Point>]) -> Option<Change> {
        let mut lines = Vec::new();
        for (place, &point) in rings.iter().flat_map(|ring| ring.iter().enumerate()) {
            let lead = if place == 0 { "- -" } else { "  -" };
            lines.push(format!("{lead} {}", written(point)));
        }
        self.set(key, if lines.is_empty() { "[]" } else { "" }, &lines)
    }
}

/// Some bytes of a text, and what is to take their place.
pub(super) type Change = (Range<usize>, String);

/// No two of `changes` may overlap.
pub(super) fn changed(text: &str, mut changes: Vec<Change>) -> String {
    let line_end = ["\r\n", "\r"]
        .into_iter()
        .find(|end| text.contains(end))
        .unwrap_or("\n");
    changes.sort_by_key(|(range, _)| range.start);
    let mut result = String::new();
    let mut done = 0;
    for (range, new) in changes {
        result += &text[done..range.start];
        result += &new.replace('\n', line_end);
        done = range.end;
    }
    result + &text[done..]
}

/// Unity's own numbers have about seven digits.
pub(super) const DECIMALS: usize = 6;

pub(super) fn written(point: Point) -> String {
    format!(
        "{{x: {}, y: {}}}",
        number(point.x, DECIMALS),
        number(point.y, DECIMALS)
    )
}

fn member_in<'a>(part: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = part
        .split(['{', '}', ','])
        .filter_map(|pair| pair.split_once(':'));
    pairs
        .find(|(other, _)| other.trim() == name)
        .map(|(_, value)| value.trim())
}

/// Unity writes any name that is not plain ASCII in double quotes, with JSON's escapes and `\xNN`.
pub(super) fn unquoted(written: &str) -> String {
    match written
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
    {
        Some(inner) => inner.replace("''", "'"),
        None => serde_json::from_str(&written.replace("\\x", "\\u00"))
            .unwrap_or_else(|_| written.into()),
    }
}
