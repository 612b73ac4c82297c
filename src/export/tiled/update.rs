//! New shapes for a tileset that exists.
//!
//! The tileset is the user's work, and may hold much that we know nothing of. So its own text is
//! kept, and only the parts that must change are edited. Of a tile's collision objects, only plain
//! areas are replaced: one with a name, a class or properties means more than a hitbox can.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use roxmltree::{Attribute, Node};

use super::objects::{object_group, objects};
use super::syntax::child;
use crate::error::{Result, Warning, WarningKind, list_names};
use crate::export::file::{File, Role};
use crate::export::format::{Output, Subject};
use crate::files::xml::{self, DECLARATION, Edit};
use crate::files::{paths, stamp, text};
use crate::format::count;
use crate::hitboxes::FrameEntry;
use crate::source::atlas::FURTHER_HITBOX_CLASS;

/// The tileset, to be saved at `path`: with its shapes replaced and, if it moves, its paths
/// corrected.
pub(super) fn update(subject: &Subject, path: PathBuf, output: &mut Output) -> Result<()> {
    let input = &subject.art.file;
    let text = xml::without_declaration(text::read(input)?);
    let document = xml::parse(&text)?;
    let mut editor = Editor {
        root: document.root_element(),
        edits: Vec::new(),
        replaced: Vec::new(),
        kept_beside: Vec::new(),
    };
    let shapes = subject
        .frames()
        .filter(|(_, entry)| entry.has_any_hitbox())
        .filter_map(|(frame, entry)| Some((frame.tile_id?, entry)));
    editor.set_shapes(shapes.collect());
    editor.move_references(paths::folder_of(input), paths::folder_of(&path));
    editor.remove_stamps();
    output.warnings.extend(editor.account(&path));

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
    let role = if in_place { Role::Update } else { Role::Main };
    output.files.push(File { role, ..file });
    Ok(())
}

struct Editor<'a> {
    root: Node<'a, 'a>,
    edits: Vec<Edit>,
    /// For each tile whose objects were replaced by others, its id and how many they were.
    replaced: Vec<(u32, usize)>,
    /// The tiles that got a shape beside an area that had to be kept.
    kept_beside: Vec<u32>,
}

impl<'a> Editor<'a> {
    /// `shapes` is by tile id. An empty tile is not among them: a shape on it is an unseen wall.
    fn set_shapes(&mut self, mut shapes: BTreeMap<u32, &FrameEntry>) {
        let elements = self
            .root
            .children()
            .filter(|node| node.has_tag_name("tile"));
        let tiles: Vec<(u32, Node)> = elements
            .filter_map(|tile| Some((tile.attribute("id")?.parse().ok()?, tile)))
            .collect();
        for &(id, tile) in &tiles {
            if let Some(entry) = shapes.remove(&id) {
                self.set_tile_shape(id, tile, entry);
            }
        }
        // A sheet's tile has no element until there is something to say about it.
        for (id, entry) in shapes {
            let next_tile = tiles.get(tiles.partition_point(|&(other, _)| other < id));
            self.add_tile(id, entry, next_tile.map(|&(_, tile)| tile));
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
            self.kept_beside.push(id);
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
        self.replaced.push((id, plain.len()));
        self.edits.push(Edit::replace(first.range(), new_text));
        for object in others {
            let with_indent = text[..object.range().start].trim_end().len()..object.range().end;
            self.edits.push(Edit::replace(with_indent, String::new()));
        }
    }

    /// Says what was replaced, and what was not.
    fn account(&self, path: &Path) -> Vec<Warning> {
        let tiles = |ids: Vec<u32>| {
            let ids: Vec<String> = ids.iter().map(u32::to_string).collect();
            format!(
                "{} ({})",
                count(ids.len(), "tile"),
                list_names(ids.iter().map(String::as_str))
            )
        };
        let mut warnings = Vec::new();
        if !self.replaced.is_empty() {
            let (ids, counts): (Vec<u32>, Vec<usize>) = self.replaced.iter().copied().unzip();
            let shapes = count(counts.iter().sum(), "collision shape");
            let message = format!("replaced {shapes} on {}", tiles(ids));
            warnings.push(Warning::new(WarningKind::Output, path, message));
        }
        if !self.kept_beside.is_empty() {
            let cause = format!(
                "shapes with a name, a class or properties were kept, and the fitted ones added beside them, on {}",
                tiles(self.kept_beside.clone())
            );
            let warning = Warning::new(WarningKind::Output, path, cause);
            warnings.push(warning.with_fix("delete in Tiled whichever you do not want"));
        }
        warnings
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

    /// Keeps the tileset's relative paths true when it is saved in another folder.
    fn move_references(&mut self, from: &Path, to: &Path) {
        if paths::identity(from) == paths::identity(to) {
            return;
        }
        for node in self.root.descendants() {
            let Some(reference) = file_reference(node) else {
                continue;
            };
            if !reference.value().is_empty() {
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
