//! New shapes for a tileset that exists.

use std::collections::HashMap;
use std::path::PathBuf;

use roxmltree::Node;

use super::objects::object_group;
use crate::error::Result;
use crate::export::file::File;
use crate::export::{Fitted, Hitbox};
use crate::files::xml::DECLARATION;
use crate::files::{paths, stamp, text, xml};
use crate::geometry::Shape;

/// The tileset's own text, with only its shapes replaced and, if it moves, its paths corrected.
pub(super) fn update(fitted: &Fitted, path: PathBuf) -> Result<File> {
    let input = &fitted.source.file;
    let in_place = paths::identity(input) == paths::identity(&path);
    let text = xml::without_declaration(text::read(input)?);
    let document = xml::parse(&text)?;
    let root = document.root_element();
    let mut pending: HashMap<u32, &Hitbox> = fitted
        .frames()
        .filter_map(|(frame, hitbox)| Some((frame.tile_id?, hitbox)))
        .collect();
    let (mut edits, mut replaced) = (Vec::new(), Vec::new());
    let tiles: Vec<(u32, Node)> = root
        .children()
        .filter(|node| node.has_tag_name("tile"))
        .filter_map(|tile| Some((tile.attribute("id")?.parse().ok()?, tile)))
        .collect();
    for &(id, tile) in &tiles {
        let Some(hitbox) = pending.remove(&id) else {
            continue;
        };
        match (
            tile.children()
                .find(|child| child.has_tag_name("objectgroup")),
            hitbox.shape.as_ref().map(object_group),
        ) {
            (Some(old), new) => {
                replaced.push(old);
                edits.push((old.range(), new.unwrap_or_default()));
            }
            (None, Some(new)) => edits.push(append(tile, &format!(" {new}\n "))),
            (None, None) => {}
        }
    }
    let mut added: Vec<(u32, &Shape)> = pending
        .into_iter()
        .filter_map(|(id, hitbox)| Some((id, hitbox.shape.as_ref()?)))
        .collect();
    added.sort_by_key(|&(id, _)| id);
    for (id, shape) in added {
        let tile = format!("<tile id=\"{id}\">\n  {}\n </tile>\n", object_group(shape));
        let later = tiles
            .get(tiles.partition_point(|&(other, _)| other < id))
            .map(|&(_, later)| later);
        edits.push(
            match later.or_else(|| root.children().find(|child| child.has_tag_name("wangsets"))) {
                Some(next) => (next.range().start..next.range().start, format!("{tile} ")),
                None => append(root, &format!(" {tile}")),
            },
        );
    }
    if paths::identity(paths::folder_of(input)) != paths::identity(paths::folder_of(&path)) {
        let kept = root.descendants().filter(|node| {
            !node.ancestors().any(|ancestor| {
                ancestor.has_tag_name("objectgroup") && replaced.contains(&ancestor)
            })
        });
        for reference in kept
            .filter_map(file_reference)
            .filter(|reference| !reference.value().is_empty())
        {
            let moved = paths::relative(
                &paths::resolve(paths::folder_of(input), reference.value()),
                paths::folder_of(&path),
            );
            edits.push((reference.range_value(), xml::escape(&moved)));
        }
    }
    let stamps = document
        .root()
        .children()
        .filter(|node| node.is_comment() && node.text().is_some_and(stamp::is_present));
    edits.extend(stamps.map(|old| (old.range(), String::new())));
    // The user's own tileset gets no stamp, which would mark it as a copy.
    let stamp = if in_place {
        String::new()
    } else {
        format!("<!-- {} -->\n", stamp::BLANK)
    };
    Ok(File {
        in_place,
        ..File::text(
            path,
            format!(
                "{DECLARATION}\n{stamp}{}",
                xml::splice(&text, edits).trim_start()
            ),
        )
    })
}

fn file_reference<'a>(node: Node<'a, 'a>) -> Option<roxmltree::Attribute<'a, 'a>> {
    match node.tag_name().name() {
        "image" => node.attribute_node("source"),
        "export" => node.attribute_node("target"),
        "property" | "item" if node.attribute("type") == Some("file") => {
            node.attribute_node("value")
        }
        _ => None,
    }
}

/// The edit that puts `content` at the end of `element`, which may be written as one empty tag.
fn append(element: Node, content: &str) -> (std::ops::Range<usize>, String) {
    let (range, name) = (element.range(), element.tag_name().name());
    let written = &element.document().input_text()[range.clone()];
    match written.rfind("</").filter(|_| !written.ends_with("/>")) {
        Some(close) => (range.start + close..range.start + close, content.into()),
        None => (range.end - 2..range.end, format!(">\n {content}</{name}>")),
    }
}
