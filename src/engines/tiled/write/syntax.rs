//! The parts of a `.tsx` file, indented as Tiled writes them.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::objects::object_group;
use crate::engines::writer::{File, Job, Output};
use crate::error::{Warning, WarningKind};
use crate::files::xml::DECLARATION;
use crate::files::{checksum, paths, xml};
use crate::format::hex_color;
use crate::geometry::Point;
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

/// The places where a tileset's origin can be, row by row.
const ALIGNMENTS: [[&str; 3]; 3] = [
    ["topleft", "top", "topright"],
    ["left", "center", "right"],
    ["bottomleft", "bottom", "bottomright"],
];

/// A whole file, named after its `path`.
pub(crate) fn tileset(
    path: PathBuf,
    [width, height]: [u32; 2],
    attributes: &str,
    content: &str,
) -> File {
    let name = xml::escape(&paths::stem(&path));
    let tile_size = format!("tilewidth=\"{width}\" tileheight=\"{height}\"");
    let start_tag = format!("<tileset version=\"1.8\" name=\"{name}\" {tile_size} {attributes}>");
    let checksum = checksum::BLANK;
    File::text(
        path,
        format!("{DECLARATION}\n<!-- {checksum} -->\n{start_tag}\n{content}</tileset>\n"),
    )
}

/// The element for the image `file`, in the tileset at `tileset`.
pub(crate) fn image(
    file: &Path,
    (width, height): (u32, u32),
    color_key: Option<[u8; 3]>,
    tileset: &Path,
) -> String {
    let source = xml::escape(&paths::relative(file, paths::folder_of(tileset)));
    let key = color_key
        .map(|key| format!(" trans=\"{}\"", hex_color(key)))
        .unwrap_or_default();
    format!("<image source=\"{source}\"{key} width=\"{width}\" height=\"{height}\"/>\n")
}

/// A frame's collision shapes, or nothing if it has none.
pub(crate) fn shapes(entry: &FrameEntry) -> String {
    let group = object_group(entry);
    group
        .map(|group| format!("  {group}\n"))
        .unwrap_or_default()
}

/// Names and values as custom properties, or nothing if there are none.
pub(crate) fn properties(indent: &str, fields: &[(String, &str)]) -> String {
    if fields.is_empty() {
        return String::new();
    }
    let mut list = format!("{indent}<properties>\n");
    for (name, value) in fields {
        list += &format!(
            "{indent} <property name=\"{name}\" value=\"{}\"/>\n",
            xml::escape(value)
        );
    }
    format!("{list}{indent}</properties>\n")
}

pub(crate) fn child<'a>(element: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    element.children().find(|child| child.has_tag_name(name))
}

/// The attribute that gives the tileset at `path` its frames' origin, or nothing if they have none.
/// Tiled has one origin for a whole tileset, at one of nine places; anything else gets a warning.
pub(crate) fn alignment<'a>(
    job: &Job,
    frames: impl Iterator<Item = &'a Frame>,
    path: &Path,
    output: &mut Output,
) -> String {
    let mut origins: Vec<Option<Point>> = frames
        .map(|frame| job.options.origin.or(frame.pivot))
        .collect();
    origins.dedup();
    match origins[..] {
        [] | [None] => return String::new(),
        [Some(origin)] => {
            if let Some(name) = alignment_name(origin) {
                return format!(" objectalignment=\"{name}\"");
            }
        }
        _ => {}
    }
    let cause = "Tiled has one origin for a tileset, at a corner, an edge's middle or the \
         centre, so these were left out";
    output
        .warnings
        .push(Warning::new(WarningKind::Output, path, cause).with_fix("pick one with --origin"));
    String::new()
}

fn alignment_name(origin: Point) -> Option<&'static str> {
    let index = |fraction: f64| [0.0, 0.5, 1.0].iter().position(|&place| place == fraction);
    Some(ALIGNMENTS[index(origin.y)?][index(origin.x)?])
}
