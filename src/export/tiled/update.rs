//! New shapes for a tileset that exists.
//!
//! The tileset is the user's work, and may hold much that we know nothing of. So its own text is
//! kept, and only the parts that must change are edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use roxmltree::{Attribute, Node};

use super::objects::object_group;
use crate::error::Result;
use crate::export::file::File;
use crate::export::format::Subject;
use crate::files::xml::{self, DECLARATION, Edit};
use crate::files::{paths, stamp, text};
use crate::geometry::Shape;

/// The tileset, to be saved at `path`: with its shapes replaced and, if it moves, its paths
/// corrected.
pub(super) fn update(subject: &Subject, path: PathBuf) -> Result<File> {
    let input = &subject.art.file;
    let text = xml::without_declaration(text::read(input)?);
    let document = xml::parse(&text)?;
    let mut editor = Editor {
        root: document.root_element(),
        edits: Vec::new(),
        replaced: Vec::new(),
    };
    let shapes = subject
        .frames()
        .filter_map(|(frame, entry)| Some((frame.tile_id?, entry.hitbox.shape())));
    editor.set_shapes(shapes.collect());
    editor.move_references(paths::folder_of(input), paths::folder_of(&path));
    editor.remove_stamps();

    // The user's own tileset gets no stamp, which would mark it as a copy.
    let in_place = paths::identity(input) == paths::identity(&path);
    let stamp = if in_place {
        String::new()
    } else {
        format!("<!-- {} -->\n", stamp::BLANK)
    };
    let edited = xml::splice(&text, editor.edits);
    let file = File::text(
        path,
        format!("{DECLARATION}\n{stamp}{}", edited.trim_start()),
    );
    Ok(File { in_place, ..file })
}

struct Editor<'a> {
    root: Node<'a, 'a>,
    edits: Vec<Edit>,
    /// The elements that are replaced whole, within which nothing more may be edited.
    replaced: Vec<Node<'a, 'a>>,
}

impl<'a> Editor<'a> {
    /// `shapes` is by tile id, with `None` for an empty tile.
    fn set_shapes(&mut self, mut shapes: BTreeMap<u32, Option<&Shape>>) {
        let elements = self
            .root
            .children()
            .filter(|node| node.has_tag_name("tile"));
        let tiles: Vec<(u32, Node)> = elements
            .filter_map(|tile| Some((tile.attribute("id")?.parse().ok()?, tile)))
            .collect();
        for &(id, tile) in &tiles {
            if let Some(shape) = shapes.remove(&id) {
                self.set_tile_shape(tile, shape);
            }
        }
        // A sheet's tile has no element until there is something to say about it.
        for (id, shape) in shapes {
            if let Some(shape) = shape {
                let next_tile = tiles.get(tiles.partition_point(|&(other, _)| other < id));
                self.add_tile(id, shape, next_tile.map(|&(_, tile)| tile));
            }
        }
    }

    fn set_tile_shape(&mut self, tile: Node<'a, 'a>, shape: Option<&Shape>) {
        let new_group = shape.map(object_group);
        if let Some(old_group) = child(tile, "objectgroup") {
            self.replaced.push(old_group);
            self.edits.push(Edit::replace(
                old_group.range(),
                new_group.unwrap_or_default(),
            ));
        } else if let Some(new_group) = new_group {
            self.edits.push(append(tile, &format!(" {new_group}\n ")));
        }
    }

    /// Tiles go in the order of their ids, and before the terrain sets.
    fn add_tile(&mut self, id: u32, shape: &Shape, next_tile: Option<Node>) {
        let tile = format!("<tile id=\"{id}\">\n  {}\n </tile>\n", object_group(shape));
        self.edits
            .push(match next_tile.or(child(self.root, "wangsets")) {
                Some(next) => Edit::insert(next.range().start, format!("{tile} ")),
                None => append(self.root, &format!(" {tile}")),
            });
    }

    /// Keeps the tileset's relative paths true when it is saved in another folder.
    fn move_references(&mut self, from: &Path, to: &Path) {
        if paths::identity(from) == paths::identity(to) {
            return;
        }
        for node in self.root.descendants() {
            let Some(reference) = file_reference(node) else {
                continue;
            };
            let is_replaced = node
                .ancestors()
                .any(|ancestor| self.replaced.contains(&ancestor));
            if !is_replaced && !reference.value().is_empty() {
                let moved = paths::relative(&paths::resolve(from, reference.value()), to);
                self.edits
                    .push(Edit::replace(reference.range_value(), xml::escape(&moved)));
            }
        }
    }

    fn remove_stamps(&mut self) {
        for node in self.root.document().root().children() {
            if node.is_comment() && node.text().is_some_and(stamp::is_present) {
                self.edits.push(Edit::replace(node.range(), String::new()));
            }
        }
    }
}

fn child<'a>(element: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    element.children().find(|child| child.has_tag_name(name))
}

/// The attribute in which `node` names a file, if it has one.
fn file_reference<'a>(node: Node<'a, 'a>) -> Option<Attribute<'a, 'a>> {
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
