//! Atlases: a file per format says where the frames are, and `cut` takes them out.

mod cut;
mod json;
mod libgdx;
mod plist;
mod starling;
mod tileset;

use std::path::{Path, PathBuf};

pub(super) use libgdx::looks_like_libgdx;

use super::sniff::{IMAGE_EXTENSIONS, no_art};
use super::{Animation, Layout, Turn};
use crate::error::{Error, Result};
use crate::files::{paths, stamp, text, xml};
use crate::geometry::{Point, Rect};

pub(super) struct Page {
    pub(super) image: PathBuf,
    color_key: Option<[u8; 3]>,
}

/// A frame as its atlas describes it. Nothing here is checked yet.
#[derive(Clone, Default)]
struct Entry {
    name: String,
    page: usize,
    /// In the page, as stored.
    stored: Rect,
    turn: Turn,
    /// From the canvas's top-left to that of the upright content.
    offset: Point,
    /// `None` if the frame was not trimmed.
    canvas: Option<Point>,
    pivot: Option<Point>,
    duration: Option<u32>,
    /// In the page. If there are any, only the pixels within them belong to the frame.
    triangles: Vec<[Point; 3]>,
    tile_id: Option<u32>,
}

impl Entry {
    /// For formats that give a turned frame's width and height as upright.
    fn new(name: String, page: usize, upright: Rect, turn: Turn) -> Self {
        let stored = if turn.swaps_sides() {
            Rect {
                w: upright.h,
                h: upright.w,
                ..upright
            }
        } else {
            upright
        };
        Self {
            name,
            page,
            stored,
            turn,
            ..Self::default()
        }
    }

    fn upright_size(&self) -> Point {
        let Rect { w, h, .. } = self.stored;
        if self.turn.swaps_sides() {
            Point::new(h, w)
        } else {
            Point::new(w, h)
        }
    }

    fn clip_to(&mut self, points: &[Point], triangles: &[[usize; 3]]) -> Result<()> {
        let triangle =
            |&[a, b, c]: &[usize; 3]| Some([*points.get(a)?, *points.get(b)?, *points.get(c)?]);
        let found = triangles.iter().map(triangle).collect::<Option<_>>();
        self.triangles = found.ok_or_else(|| {
            Error::invalid("a triangle names a vertex that is not there; pack the atlas again")
        })?;
        Ok(())
    }
}

fn frame_place(name: &str) -> String {
    format!("frame \"{name}\"")
}

#[derive(Default)]
pub(crate) struct Atlas {
    pub(super) pages: Vec<Page>,
    entries: Vec<Entry>,
    animations: Vec<Animation>,
    layout: Option<Layout>,
    warnings: Vec<String>,
    is_tileset: bool,
    /// Whether `export` wrote it, from art that lies elsewhere.
    pub(super) exported: bool,
}

impl Atlas {
    /// `None` for text that is no atlas at all.
    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        let text = text::read(path)?;
        match text.trim_start().as_bytes().first() {
            Some(b'{') => Ok(json::parse(&text, path)?.map(|atlas| Self {
                exported: stamp::is_present(&text),
                ..atlas
            })),
            Some(b'<') => Self::from_xml(&xml::without_declaration(text), path),
            _ => libgdx::parse(&text, path).map(Some),
        }
    }

    /// For a file that the user named: text that is no atlas is an error, and broken text says where it breaks.
    pub(super) fn read_named(path: &Path) -> Result<Self> {
        if let Some(atlas) = Self::read(path)? {
            return Ok(atlas);
        }
        let text = text::read(path)?;
        if text.trim_start().starts_with('{') {
            crate::files::json::parse::<serde::de::IgnoredAny>(&text)?;
        } else {
            xml::parse(&xml::without_declaration(text))?;
        }
        Err(no_art(path))
    }

    fn from_xml(text: &str, path: &Path) -> Result<Option<Self>> {
        let document = match xml::parse(text) {
            Ok(document) => document,
            // Broken XML is a broken atlas only if it looks like one, or is past a limit.
            Err(error) => {
                let meant = ["<TextureAtlas", "<key>frames<", "<tileset"]
                    .iter()
                    .any(|tag| text.contains(tag))
                    && !text.contains("<map");
                return if meant
                    || error.kind() == crate::ErrorKind::Limit && paths::extension(path) == "xml"
                {
                    Err(error)
                } else {
                    Ok(None)
                };
            }
        };
        match document.root_element() {
            root if root.has_tag_name("TextureAtlas") => starling::parse(root, path).map(Some),
            root if root.has_tag_name("plist") => plist::parse(root, path),
            root if root.has_tag_name("tileset") => {
                let (tileset, _) = super::tiled::load(|loader| loader.load_tsx_tileset(path))?;
                Ok(Some(Self {
                    exported: stamp::is_present(text),
                    ..Self::from_tileset(&tileset, path)?
                }))
            }
            _ => Ok(None),
        }
    }

    /// Adds the image that the atlas at `path` calls `written`, and returns its number.
    fn add_page(&mut self, path: &Path, written: &str, only_page: bool) -> usize {
        let folder = paths::folder_of(path);
        let mut image = paths::resolve(folder, written);
        if only_page && !image.is_file() {
            let namesakes = IMAGE_EXTENSIONS.iter().map(|extension| {
                paths::resolve(folder, &format!("{}.{extension}", paths::stem(path)))
            });
            if let Some(namesake) = namesakes.into_iter().find(|namesake| namesake.is_file()) {
                if !written.is_empty() {
                    let name = namesake.file_name().unwrap_or_default().display();
                    self.warnings.push(format!(
                        "its image \"{written}\" is missing, so \"{name}\" was read; correct the name in the atlas"
                    ));
                }
                image = namesake;
            } else if written.is_empty() {
                image = path.with_extension("png");
            }
        }
        self.pages.push(Page {
            image,
            color_key: None,
        });
        self.pages.len() - 1
    }
}
