//! The parts of a `.tsx` file, indented as Tiled writes them.

use std::path::{Path, PathBuf};

use super::objects::object_group;
use crate::error::{Setting, Warning, WarningKind, phrase};
use crate::export::file::File;
use crate::export::format::{Job, Output};
use crate::files::xml::{self, DECLARATION};
use crate::files::{paths, stamp};
use crate::format::hex_color;
use crate::geometry::Point;
use crate::hitboxes::Sprite;
use crate::source::Frame;

/// The places where a tileset's origin can be, row by row.
const ALIGNMENTS: [[&str; 3]; 3] = [
    ["topleft", "top", "topright"],
    ["left", "center", "right"],
    ["bottomleft", "bottom", "bottomright"],
];

/// A whole file, named after its `path`.
pub(super) fn tileset(
    path: PathBuf,
    [width, height]: [u32; 2],
    attributes: &str,
    content: &str,
) -> File {
    let name = xml::escape(&paths::stem(&path));
    let tile_size = format!("tilewidth=\"{width}\" tileheight=\"{height}\"");
    let start_tag = format!("<tileset version=\"1.8\" name=\"{name}\" {tile_size} {attributes}>");
    let stamp = stamp::BLANK;
    File::text(
        path,
        format!("{DECLARATION}\n<!-- {stamp} -->\n{start_tag}\n{content}</tileset>\n"),
    )
}

/// The element for the image `file`, in the tileset at `tileset`.
pub(super) fn image(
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

/// A frame's shapes, and the animation that starts with it. `first_id` is the tile id of its
/// sprite's first frame.
pub(super) fn tile_content(sprite: &Sprite, frame: usize, first_id: usize) -> String {
    let mut content = String::new();
    if let Some(shape) = sprite.frames[frame].hitbox.shape() {
        content += &format!("  {}\n", object_group(shape));
    }
    let mut animations = sprite.animations.iter();
    if let Some(animation) =
        animations.find(|animation| animation.frames.len() > 1 && animation.frames[0] == frame)
    {
        content += "  <animation>\n";
        for step in &animation.steps {
            content += &format!(
                "   <frame tileid=\"{}\" duration=\"{}\"/>\n",
                first_id + step.frame,
                step.duration
            );
        }
        content += "  </animation>\n";
    }
    content
}

/// The attribute that gives the tileset at `path` its frames' origin, or nothing if they have none.
/// Tiled has one origin for a whole tileset, at one of nine places; anything else gets a warning.
pub(super) fn alignment<'a>(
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
    output.warnings.push(
        Warning::new(WarningKind::Output, path, cause)
            .with_fix(phrase!["pick one with ", Setting::Origin]),
    );
    String::new()
}

fn alignment_name(origin: Point) -> Option<&'static str> {
    let index = |fraction: f64| [0.0, 0.5, 1.0].iter().position(|&place| place == fraction);
    Some(ALIGNMENTS[index(origin.y)?][index(origin.x)?])
}
