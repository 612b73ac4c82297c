//! Atlases: a file per format says where the frames are, and `cut` takes them out.

mod collision;
mod cut;
mod entry;
mod json;
mod libgdx;
mod plist;
mod starling;
mod tileset;

use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

pub(crate) use collision::{FURTHER_HITBOX_CLASS, object_shape};
pub(crate) use entry::Atlas;
pub(super) use entry::image_named_like;

use super::sniff::no_art;
use super::tiled;
use crate::error::{ErrorKind, Result, contain_panic};
use crate::files::{self, mentioned_files, paths, stamp, text, xml};

impl Atlas {
    /// `None` for text that is no atlas at all.
    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        let text = text::read(path)?;
        match text.trim_start().as_bytes().first() {
            Some(b'{') => {
                let atlas = json::parse(&text, path)?;
                Ok(atlas.map(|atlas| atlas.noting_stamp(&text)))
            }
            Some(b'<') => Self::from_xml(&xml::without_declaration(text), path),
            _ => libgdx::parse(&text, path).map(Some),
        }
    }

    /// For a file that the user named: text that is no atlas is an error, and broken text says
    /// where it breaks.
    pub(super) fn read_named(path: &Path) -> Result<Self> {
        if let Some(atlas) = Self::read(path)? {
            return Ok(atlas);
        }
        let text = text::read(path)?;
        if text.trim_start().starts_with('{') {
            files::json::parse::<IgnoredAny>(&text)?;
        } else {
            xml::parse(&xml::without_declaration(text))?;
        }
        Err(no_art(path))
    }

    fn from_xml(text: &str, path: &Path) -> Result<Option<Self>> {
        let document = match xml::parse(text) {
            Ok(document) => document,
            Err(error) => {
                // XML past a limit cannot be looked into, so its name must decide.
                let may_be_atlas =
                    error.kind() == ErrorKind::Limit && paths::extension(path) == "xml";
                return if may_be_atlas || looks_like_xml_atlas(text) {
                    Err(error)
                } else {
                    Ok(None)
                };
            }
        };
        let root = document.root_element();
        match root.tag_name().name() {
            "TextureAtlas" => starling::parse(root, path).map(Some),
            "plist" => plist::parse(root, path),
            "tileset" => {
                let tileset = tiled::load_tileset(path)?;
                Ok(Some(Self::from_tileset(&tileset, path)?.noting_stamp(text)))
            }
            _ => Ok(None),
        }
    }

    fn noting_stamp(self, text: &str) -> Self {
        Self {
            exported: stamp::is_present(text),
            ..self
        }
    }
}

/// Every file that the atlas at `path` names, even if it is broken.
pub(crate) fn named_files(path: &Path) -> Vec<PathBuf> {
    match contain_panic(|| Atlas::read(path)) {
        // A tileset's properties can name files too.
        Ok(Some(atlas)) if !atlas.is_tileset => {
            atlas.pages.into_iter().map(|page| page.image).collect()
        }
        _ => mentioned_files(path)
            .into_iter()
            .chain(image_named_like(path))
            .collect(),
    }
}
/// For XML that does not parse. A Tiled map holds tilesets, but is no atlas.
fn looks_like_xml_atlas(text: &str) -> bool {
    let tags = ["<TextureAtlas", "<key>frames<", "<tileset"];
    tags.iter().any(|tag| text.contains(tag)) && !text.contains("<map")
}
