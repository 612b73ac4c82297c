//! The slices that Unity keeps in an image's `.meta` file.
//!
//! The file is YAML as Unity writes it: a `key: value` to a line, nested by indent, with small maps
//! on one line as `{x: 0, y: 0}`. Unity's y axis points up.

use std::path::Path;

use super::entry::{Atlas, Entry};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::files::text::finite_number;
use crate::geometry::{Point, Rect};
use crate::source::decode;
use crate::source::frame::Turn;

const SLICE_AGAIN: &str = "slice the image again in Unity's Sprite Editor";
/// The `spriteMode` of an image that is sliced.
const MULTIPLE: f64 = 2.0;

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    /// Where its key starts, after any dash.
    indent: usize,
    /// Whether it starts an item of a list.
    has_dash: bool,
    key: &'a str,
    value: &'a str,
}

/// The lines of one map, with all that is nested in it.
#[derive(Clone, Copy)]
struct Block<'a>(&'a [Line<'a>]);

impl<'a> Block<'a> {
    /// The value on the line of `key`, and what is nested below it.
    fn get(self, key: &str) -> Option<(&'a str, Self)> {
        let indent = self.0.first()?.indent;
        let at = self
            .0
            .iter()
            .position(|line| line.indent == indent && line.key == key)?;
        let below = &self.0[at + 1..];
        let nested = below.iter().take_while(|line| line.indent > indent).count();
        Some((self.0[at].value, Self(&below[..nested])))
    }

    fn nested(self, key: &str) -> Self {
        self.get(key).map_or(Self(&[]), |(_, block)| block)
    }

    fn items(self) -> impl Iterator<Item = Self> {
        let indent = self.0.first().map_or(0, |line| line.indent);
        self.0
            .chunk_by(move |_, next| !(next.has_dash && next.indent == indent))
            .map(Self)
    }

    fn number(self, key: &str) -> Option<f64> {
        number(self.get(key)?.0)
    }

    /// A number of the map under `key`, which may be on one line or on several.
    fn number_in(self, key: &str, name: &str) -> Option<f64> {
        let (inline, block) = self.get(key)?;
        let mut pairs = inline
            .trim_matches(['{', '}'])
            .split(',')
            .filter_map(|pair| pair.split_once(':'));
        match pairs.find(|(other, _)| other.trim() == name) {
            Some((_, value)) => number(value),
            None => block.number(name),
        }
    }

    /// As fractions from the top-left. `custom_key` holds it unless it is one of the nine usual ones.
    fn pivot(self, custom_key: &str) -> Option<Point> {
        const ALIGNMENTS: [[f64; 2]; 9] = [
            [0.5, 0.5],
            [0.0, 0.0],
            [0.5, 0.0],
            [1.0, 0.0],
            [0.0, 0.5],
            [1.0, 0.5],
            [0.0, 1.0],
            [0.5, 1.0],
            [1.0, 1.0],
        ];
        match ALIGNMENTS.get(self.number("alignment")? as usize) {
            Some(&usual) => Some(usual.into()),
            None => Some(Point::new(
                self.number_in(custom_key, "x")?,
                1.0 - self.number_in(custom_key, "y")?,
            )),
        }
    }
}

fn number(written: &str) -> Option<f64> {
    finite_number(&unquoted(written.trim()))
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    for (whole, number) in text.split(line_end).zip(1..) {
        let content = whole.trim_start_matches([' ', '\t', '-']);
        let lead = &whole[..whole.len() - content.len()];
        let (key, value) = content.split_once(':').unwrap_or((content, ""));
        if !content.trim().is_empty() && !content.starts_with('#') {
            lines.push(Line {
                number,
                // A tab stands for one level, which is two columns.
                indent: lead.len() + lead.matches('\t').count(),
                has_dash: lead.contains('-'),
                key,
                value: value.trim(),
            });
        }
    }
    lines
}

/// `path` is the image's own with `.meta` added.
pub(crate) fn parse(text: &str, path: &Path) -> Result<Atlas> {
    let lines = lines(text);
    let Some((_, importer)) = Block(&lines).get("TextureImporter") else {
        let error =
            Error::invalid("these are Unity's settings for something that is no plain image");
        return Err(error.with_fix("name the file itself, without .meta"));
    };
    let image = paths::resolve(paths::folder_of(path), &paths::stem(path));
    let size = Point::of_size(decode::dimensions(&image).map_err(|error| error.at("its image"))?);
    let stem = paths::stem(&image);
    let mut atlas = Atlas::default();
    atlas.page_for(image);
    let no_mode =
        || Error::invalid("it has no spriteMode").with_fix("import the image again in Unity");
    if importer.number("spriteMode").ok_or_else(no_mode)? != MULTIPLE {
        let whole = Entry::new(stem, 0, Rect::new(0.0, 0.0, size.x, size.y), Turn::Upright);
        atlas.entries.push(Entry {
            pivot: importer.pivot("spritePivot"),
            ..whole
        });
        return Ok(atlas);
    }
    for sprite in importer.nested("spriteSheet").nested("sprites").items() {
        let name = sprite
            .get("name")
            .map_or(String::new(), |(name, _)| unquoted(name));
        let name = if name.is_empty() {
            format!("{stem}_{}", atlas.entries.len())
        } else {
            name
        };
        atlas.add_entry(&name, entry(&name, sprite, size.y));
    }
    if atlas.entries.is_empty() {
        return Err(Error::invalid("the image has no slices yet").with_fix(SLICE_AGAIN));
    }
    Ok(atlas)
}

fn entry(name: &str, sprite: Block, image_height: f64) -> Result<Entry> {
    let [Some(x), Some(y), Some(w), Some(h)] =
        ["x", "y", "width", "height"].map(|side| sprite.number_in("rect", side))
    else {
        return Err(Error::invalid("its rect is missing or incomplete")
            .with_fix(SLICE_AGAIN)
            .at_line(sprite.0[0].number));
    };
    let region = Rect::new(x, image_height - y - h, w, h);
    Ok(Entry {
        pivot: sprite.pivot("pivot"),
        ..Entry::new(name.into(), 0, region, Turn::Upright)
    })
}

/// Unity writes any name that is not plain ASCII in double quotes, with JSON's escapes and `\xNN`.
fn unquoted(written: &str) -> String {
    match written
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
    {
        Some(inner) => inner.replace("''", "'"),
        None => serde_json::from_str(&written.replace("\\x", "\\u00"))
            .unwrap_or_else(|_| written.into()),
    }
}
