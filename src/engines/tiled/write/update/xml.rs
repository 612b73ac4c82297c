//! Updates the XML of a tileset or a map by editing its text, so that the rest stays as it is.

use std::collections::{BTreeMap, HashSet};

use roxmltree::{Attribute, Node};

use super::tiles::{Move, NewShapes};
use crate::engines::tiled::read::FURTHER_HITBOX_CLASS;
use crate::engines::tiled::write::objects::{object_group, objects};
use crate::engines::tiled::write::syntax::child;
use crate::error::Result;
use crate::files::xml::{DECLARATION, Edit};
use crate::files::{checksum, xml};
use crate::hitboxes::FrameEntry;

pub(crate) fn edited(text: String, shapes: &mut NewShapes, place: &Move) -> Result<String> {
    let text = xml::without_declaration(text);
    let document = xml::parse(&text)?;
    let mut edits = Vec::new();
    for node in document.descendants() {
        if node.has_tag_name("tileset") && !node.has_attribute("source") {
            let first_number = node
                .attribute("firstgid")
                .filter(|_| node != document.root_element());
            let own = shapes.take(first_number.and_then(|number| number.parse().ok()));
            Editor {
                root: node,
                edits: &mut edits,
                shapes,
            }
            .set_shapes(own);
        }
        if let Some(reference) = file_reference(node)
            && let Some(moved) = place.corrected(reference.value())
        {
            edits.push(Edit::replace(reference.range_value(), xml::escape(&moved)));
        }
        if node.is_comment() && node.text().is_some_and(checksum::is_present) {
            edits.push(Edit::replace(node.range(), String::new()));
        }
    }
    let checksum = if place.is_in_place {
        String::new()
    } else {
        format!("<!-- {} -->\n", checksum::BLANK)
    };
    Ok(format!(
        "{DECLARATION}\n{checksum}{}",
        xml::splice(&text, edits).trim_start()
    ))
}

/// Edits one tileset.
struct Editor<'a> {
    root: Node<'a, 'a>,
    edits: &'a mut Vec<Edit>,
    shapes: &'a mut NewShapes,
}

impl<'a> Editor<'a> {
    /// `shapes` is by tile id.
    fn set_shapes(&mut self, mut shapes: BTreeMap<u32, FrameEntry>) {
        let elements = self
            .root
            .children()
            .filter(|node| node.has_tag_name("tile"));
        let tiles: Vec<(u32, Node)> = elements
            .filter_map(|tile| Some((tile.attribute("id")?.parse().ok()?, tile)))
            .collect();
        for &(id, tile) in &tiles {
            if let Some(entry) = shapes.remove(&id) {
                self.set_tile_shape(id, tile, &entry);
            }
        }
        // A sheet's tile has no element until there is something to say about it.
        for (id, entry) in shapes {
            let next_tile = tiles.get(tiles.partition_point(|&(other, _)| other < id));
            self.add_tile(id, &entry, next_tile.map(|&(_, tile)| tile));
        }
    }

    fn set_tile_shape(&mut self, id: u32, tile: Node, entry: &FrameEntry) {
        let Some(group) = child(tile, "objectgroup") else {
            self.edits.push(append(
                tile,
                &format!(" {}\n ", object_group(entry).unwrap_or_default()),
            ));
            return;
        };
        let all = group.children().filter(|node| node.has_tag_name("object"));
        // An earlier export of a further hitbox gives way to this one.
        let is_renewed = |object: Node| {
            let class = object.attribute("type").or(object.attribute("class"));
            let name = object.attribute("name").unwrap_or_default();
            class == Some(FURTHER_HITBOX_CLASS) && entry.boxes.contains_key(name)
        };
        let (plain, kept): (Vec<Node>, Vec<Node>) =
            all.partition(|&object| is_plain_area(object) || is_renewed(object));
        if kept.iter().any(|&object| has_area(object)) {
            self.shapes.kept_beside.push(id);
        }
        let taken: HashSet<u32> = kept
            .iter()
            .filter_map(|object| object.attribute("id")?.parse().ok())
            .collect();
        let new_objects = objects(entry, (1..).filter(|id| !taken.contains(id)));
        let text = self.root.document().input_text();
        if plain
            .iter()
            .map(|object| &text[object.range()])
            .eq(&new_objects)
        {
            return;
        }

        let new_text = new_objects.join("\n   ");
        let Some((first, others)) = plain.split_first() else {
            self.edits.push(append(group, &format!(" {new_text}\n  ")));
            return;
        };
        self.shapes.replaced.push((id, plain.len()));
        self.edits.push(Edit::replace(first.range(), new_text));
        for object in others {
            let with_indent = text[..object.range().start].trim_end().len()..object.range().end;
            self.edits.push(Edit::replace(with_indent, String::new()));
        }
    }

    /// Tiles go in the order of their ids, and before the terrain sets.
    fn add_tile(&mut self, id: u32, entry: &FrameEntry, next_tile: Option<Node>) {
        let tile = format!(
            "<tile id=\"{id}\">\n  {}\n </tile>\n",
            object_group(entry).unwrap_or_default()
        );
        self.edits
            .push(match next_tile.or(child(self.root, "wangsets")) {
                Some(next) => Edit::insert(next.range().start, format!("{tile} ")),
                None => append(self.root, &format!(" {tile}")),
            });
    }
}

/// Whether an object is a rect, an ellipse, a capsule or a polygon, and not a point, a line or text.
fn has_area(object: Node) -> bool {
    let has_size = ["width", "height"]
        .iter()
        .all(|&side| object.has_attribute(side));
    let is_other = child(object, "text").is_some() || object.has_attribute("gid");
    child(object, "polygon").is_some() || (has_size && !is_other)
}

/// Whether an object is an area and says nothing more.
fn is_plain_area(object: Node) -> bool {
    const ATTRIBUTES: [&str; 6] = ["id", "x", "y", "width", "height", "rotation"];
    const ELEMENTS: [&str; 3] = ["ellipse", "capsule", "polygon"];

    let says_nothing = |attribute: Attribute| {
        ATTRIBUTES.contains(&attribute.name())
            || matches!(
                (attribute.name(), attribute.value()),
                (_, "") | ("visible", "1")
            )
    };
    let is_geometry = |node: Node| node.is_text() || ELEMENTS.contains(&node.tag_name().name());
    has_area(object) && object.attributes().all(says_nothing) && object.children().all(is_geometry)
}

/// The attribute in which `node` names a file, if it has one.
fn file_reference<'a>(node: Node<'a, 'a>) -> Option<Attribute<'a, 'a>> {
    match node.tag_name().name() {
        "image" | "tileset" => node.attribute_node("source"),
        "object" => node.attribute_node("template"),
        "export" => node.attribute_node("target"),
        "property" | "item" if node.attribute("type") == Some("file") => {
            node.attribute_node("value")
        }
        _ => None,
    }
}

/// The edit that puts `content` at the end of `element`, which may be written as one empty tag.
fn append(element: Node, content: &str) -> Edit {
    let range = element.range();
    let written = &element.document().input_text()[range.clone()];
    match written.rfind("</") {
        Some(end_tag) if !written.ends_with("/>") => {
            Edit::insert(range.start + end_tag, content.into())
        }
        _ => {
            let name = element.tag_name().name();
            Edit::replace(
                range.end - "/>".len()..range.end,
                format!(">\n {content}</{name}>"),
            )
        }
    }
}
