//! Starling and Sparrow XML, read as Starling and Flixel read it.

use std::collections::HashMap;
use std::path::Path;

use roxmltree::Node;

use super::entry::{Atlas, Entry, PACK_AGAIN};
use crate::error::{Error, Result};
use crate::files::xml;
use crate::geometry::{Point, Rect};
use crate::source::frame::Turn;

pub(crate) fn parse(root: Node, path: &Path) -> Result<Atlas> {
    let mut atlas = Atlas::default();
    let page = atlas.add_page(path, root.attribute("imagePath").unwrap_or_default(), true);
    // In px, by the frames' names without their last number.
    let mut pivots = HashMap::new();
    for node in root
        .children()
        .filter(|node| node.has_tag_name("SubTexture"))
    {
        let name = node
            .attribute("name")
            .map_or_else(|| atlas.entries.len().to_string(), String::from);
        let base_name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let pivot = pivots.entry(base_name.to_string()).or_default();
        let entry = entry(node, page, pivot).map(|entry| Entry {
            name: name.clone(),
            ..entry
        });
        atlas.add_entry(&name, entry);
    }
    Ok(atlas)
}

/// The same elements as well-formed XML, each on its line. Flixel's parser takes a bare `&` or `<`
/// in a name, attributes without a space between them, and much else that others refuse. `None` if
/// the text is cut short.
pub(crate) fn mended(text: &str) -> Option<String> {
    let mut mended = String::new();
    let mut rest = &text[..text.rfind("</TextureAtlas")?];
    while let Some(start) = rest.find('<') {
        let tag = &rest[start + 1..];
        let kept = [("TextureAtlas", ">"), ("SubTexture", "/>")]
            .into_iter()
            .find(|(name, _)| tag.starts_with(name));
        let mut element = String::new();
        let after = match kept {
            Some((name, end)) => {
                let (attributes, after) = mended_attributes(&tag[name.len()..])?;
                element = format!("<{name}{attributes}{end}");
                after
            }
            None if tag.starts_with("!--") => tag.split_once("-->")?.1,
            None => tag,
        };
        mended.extend(rest[..rest.len() - after.len()].matches('\n'));
        mended += &element;
        rest = after;
    }
    Some(mended + "</TextureAtlas>")
}

/// The attributes at the start of `text`, and what follows them.
fn mended_attributes(mut text: &str) -> Option<(String, &str)> {
    let mut attributes = String::new();
    while !text.trim_start().starts_with(['>', '/']) {
        let (name, value) = text.split_once('=')?;
        let value = value.trim_start();
        let quote = value
            .chars()
            .next()
            .filter(|letter| "\"'".contains(*letter))?;
        let (value, after) = value[1..].split_once(quote)?;
        let mut value = xml::escape(value);
        for entity in ["amp;", "lt;", "gt;", "quot;", "apos;", "#"] {
            value = value.replace(&format!("&amp;{entity}"), &format!("&{entity}"));
        }
        attributes += &format!(" {}=\"{value}\"", name.trim());
        text = after;
    }
    Some((attributes, text))
}

/// `pivot` is the latest of its animation, in px. Adobe Animate writes one only where it changes.
fn entry(node: Node, page: usize, pivot: &mut Option<Point>) -> Result<Entry> {
    let required = |name: &str| {
        xml::number(node, name)?.ok_or_else(|| {
            Error::invalid(format!("it has no {name}"))
                .with_fix(PACK_AGAIN)
                .at(xml::place(node))
        })
    };
    let pair = |x: &str, y: &str| {
        Ok(Point::new(
            xml::number(node, x)?.unwrap_or(0.0),
            xml::number(node, y)?.unwrap_or(0.0),
        ))
    };
    // Unlike the other formats, this one gives a turned frame's size as stored.
    let stored = Rect {
        x: required("x")?,
        y: required("y")?,
        w: required("width")?,
        h: required("height")?,
    };
    let is_set = |name: &str| {
        node.attribute(name)
            .is_some_and(|value| value.eq_ignore_ascii_case("true") || value == "1")
    };
    let mut entry = Entry {
        page,
        stored,
        turn: Turn::clockwise_if(is_set("rotated")),
        is_mirrored: [is_set("flipX"), is_set("flipY")],
        may_overhang: true,
        ..Entry::default()
    };
    let content = entry.upright_size();
    let canvas: Point = pair("frameWidth", "frameHeight")?;
    if canvas.x > 0.0 && canvas.y > 0.0 {
        // These give the canvas's corner as seen from the content.
        let offset: Point = -pair("frameX", "frameY")?;
        let mirrored = canvas - offset - content;
        let [mirrors_x, mirrors_y] = entry.is_mirrored;
        entry.offset = Point::new(
            if mirrors_x { mirrored.x } else { offset.x },
            if mirrors_y { mirrored.y } else { offset.y },
        );
        // The engines draw all of the content, even past the frame.
        let end = entry.offset + content;
        entry.canvas = Some(Point::new(canvas.x.max(end.x), canvas.y.max(end.y)));
    }
    if node.has_attribute("pivotX") || node.has_attribute("pivotY") {
        *pivot = Some(pair("pivotX", "pivotY")?);
    }
    let size = entry.canvas.unwrap_or(content);
    let pivot = pivot.filter(|_| size.x * size.y > 0.0);
    entry.pivot = pivot.map(|pivot| pivot.unscaled(size));
    Ok(entry)
}
