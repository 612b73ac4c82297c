//! Starling and Sparrow XML.

use std::path::Path;

use roxmltree::Node;

use super::entry::{Atlas, Entry, PACK_AGAIN};
use crate::error::{Error, Result};
use crate::files::xml;
use crate::geometry::{Point, Rect};
use crate::source::Turn;

pub(super) fn parse(root: Node, path: &Path) -> Result<Atlas> {
    let mut atlas = Atlas::default();
    let page = atlas.add_page(path, root.attribute("imagePath").unwrap_or_default(), true);
    for node in root
        .children()
        .filter(|node| node.has_tag_name("SubTexture"))
    {
        let name = node
            .attribute("name")
            .map_or_else(|| atlas.entries.len().to_string(), String::from);
        let entry = entry(node, page).map_err(|error| error.at_frame(&name))?;
        atlas.entries.push(Entry { name, ..entry });
    }
    Ok(atlas)
}

fn entry(node: Node, page: usize) -> Result<Entry> {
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
    let turned = node
        .attribute("rotated")
        .is_some_and(|value| value.eq_ignore_ascii_case("true") || value == "1");
    let mut entry = Entry {
        page,
        stored,
        turn: Turn::clockwise_if(turned),
        ..Entry::default()
    };
    let canvas: Point = pair("frameWidth", "frameHeight")?;
    if canvas.x > 0.0 && canvas.y > 0.0 {
        entry.canvas = Some(canvas);
        // These give the canvas's corner as seen from the content.
        entry.offset = -pair("frameX", "frameY")?;
    }
    let size = entry.canvas.unwrap_or(entry.upright_size());
    if (node.has_attribute("pivotX") || node.has_attribute("pivotY")) && size.x * size.y > 0.0 {
        let pivot = pair("pivotX", "pivotY")?;
        entry.pivot = Some(Point::new(pivot.x / size.x, pivot.y / size.y));
    }
    Ok(entry)
}
