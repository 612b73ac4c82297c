//! Tells which format an atlas has, and hands it to that format's parser.

use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use crate::engines::games::{is_scene, is_sprite_file};
use crate::engines::godot::read::{Library, read_sprite_frames};
use crate::engines::tiled::read::{FileKind, Tileset, kind_of};
use crate::engines::{defold, gamemaker, unity};
use crate::error::{Error, ErrorKind, Result, contain_panic};
use crate::files;
use crate::files::{checksum, mentioned_files, paths, text, xml};
use crate::source::atlas::{Atlas, image_named_like, json, libgdx, plist, spritemap, starling};
use crate::source::sniff::no_art;
use crate::source::{foreign, sniff};

/// A file that may say how images are cut, with its text.
pub(crate) struct Format {
    kind: Kind,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Json,
    Xml,
    LibGdx,
    BinaryPlist,
    Spritemap,
    JsonTileset,
    Map,
    Unity,
    Godot,
    Defold,
    /// A scene that is no atlas as well.
    Scene,
}

/// How a search of a folder treats a format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It takes the place of its images.
    Always,
    /// The same, unless its images are to be read in some stated way.
    Usually,
    /// It is one use of its images among several, so it is read only if it is named. The words say
    /// what it is.
    IfNamed(&'static str),
    /// It cuts nothing.
    Never,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let text = text::read(path)?;
        let start = text.trim_start();
        let is_json = start.starts_with(['{', '/']);
        let kind = match kind_of(&text) {
            _ if is_scene(path) && !Library::is_named_as_godots(path) => Kind::Scene,
            Some(FileKind::Map) => Kind::Map,
            Some(FileKind::Tileset) if is_json => Kind::JsonTileset,
            _ if is_json && paths::extension(path) == "tsj" => Kind::JsonTileset,
            _ if matches!(paths::extension(path).as_str(), "tmx" | "tmj") => Kind::Map,
            _ if is_json && text.contains("\"ATLAS\"") && text.contains("\"SPRITES\"") => {
                Kind::Spritemap
            }
            _ if is_json => Kind::Json,
            _ if start.starts_with('<') => Kind::Xml,
            _ if start.as_bytes().starts_with(sniff::BINARY_PLIST) => Kind::BinaryPlist,
            _ if start.starts_with("fileFormatVersion") || paths::extension(path) == "meta" => {
                Kind::Unity
            }
            _ if start.starts_with("[gd_") => Kind::Godot,
            _ if defold::is_atlas(&text) => Kind::Defold,
            _ => Kind::LibGdx,
        };
        Ok(Self { kind, text })
    }

    pub(crate) fn standing(&self) -> Standing {
        let text = &self.text;
        match self.kind {
            Kind::Json | Kind::Xml | Kind::LibGdx => Standing::Always,
            Kind::BinaryPlist if text.contains("frames") => Standing::Usually,
            Kind::Spritemap | Kind::JsonTileset => Standing::Usually,
            Kind::Map if text.contains("image") => Standing::IfNamed("Tiled map"),
            Kind::Unity if text.contains("rect:") || text.contains("- - {") => {
                Standing::IfNamed("Unity file")
            }
            Kind::Godot if text.contains("SpriteFrames") && !checksum::is_export(text) => {
                Standing::IfNamed("Godot file")
            }
            _ => Standing::Never,
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// `None` if it proves to be no atlas at all. `path` is its own.
    pub(crate) fn parse(&self, path: &Path) -> Result<Option<Atlas>> {
        let text = &self.text;
        let atlas = match self.kind {
            Kind::Json => json::parse(text, path)?,
            Kind::Xml => from_xml(&xml::without_declaration(text.clone()), path)?,
            Kind::LibGdx => Some(libgdx::parse(text, path)?),
            Kind::BinaryPlist => {
                let bytes = std::fs::read(path).map_err(|cause| Error::reading(path, cause))?;
                plist::parse(&bytes, path)?
            }
            Kind::Spritemap => Some(spritemap::parse(text, path)?),
            Kind::JsonTileset => Some(Atlas::from_tileset(&Tileset::read(path)?)?),
            Kind::Map => Some(Atlas::from_map(path)?),
            Kind::Unity => Some(unity::meta::parse(text, path)?),
            Kind::Defold => Some(defold::parse_atlas(text, path)),
            Kind::Scene => None,
            Kind::Godot => Some(read_sprite_frames(path)?),
        };
        Ok(atlas.map(|atlas| Atlas {
            exported: checksum::is_export(text),
            ..atlas
        }))
    }
}

/// For a file that the user named: text that is no atlas is an error, and broken text says
/// where it breaks.
pub(crate) fn read_atlas(path: &Path) -> Result<Atlas> {
    let format = Format::of(path)?;
    if let Some(error) = foreign::refusal(path, &format.text) {
        return Err(error);
    }
    if let Some(atlas) = format.parse(path)? {
        return Ok(atlas);
    }
    match format.kind {
        Kind::Json => drop(files::json::parse::<IgnoredAny>(&format.text)?),
        Kind::Xml => drop(xml::parse(&xml::without_declaration(format.text))?),
        Kind::Scene => {
            let error = Error::invalid("it is no sprite, and has no collider on a sprite");
            return Err(error.with_fix("run check on it to see why, or name its art"));
        }
        _ => {}
    }
    Err(no_art(path))
}

fn from_xml(text: &str, path: &Path) -> Result<Option<Atlas>> {
    let mended;
    let document = match xml::parse(text) {
        Ok(document) => document,
        // XML past a limit cannot be looked into, so its name must decide.
        Err(error) if error.kind() == ErrorKind::Limit && paths::extension(path) == "xml" => {
            return Err(error);
        }
        Err(_) if !looks_like_xml_atlas(text) => return Ok(None),
        Err(error) => {
            mended = starling::mended(text).ok_or_else(|| error.clone())?;
            xml::parse(&mended).map_err(|_| error)?
        }
    };
    let root = document.root_element();
    match root.tag_name().name() {
        "plist" => plist::parse(text.as_bytes(), path),
        "tileset" => Atlas::from_tileset(&Tileset::read(path)?).map(Some),
        "TextureAtlas" => starling::parse(root, path).map(Some),
        _ => Ok(None),
    }
}

/// For XML that does not parse. A Tiled map holds tilesets, but is no atlas.
fn looks_like_xml_atlas(text: &str) -> bool {
    let tags = ["<TextureAtlas", "<key>frames<", "<tileset"];
    tags.iter().any(|tag| text.contains(tag)) && !text.contains("<map")
}

/// Every file that the atlas at `path` names, even if it is broken.
pub(crate) fn named_files(path: &Path) -> Vec<PathBuf> {
    let atlas = contain_panic(|| read_atlas(path)).ok();
    // A tileset's properties can name files too, and so can a broken entry.
    let is_all = atlas.as_ref().is_some_and(|atlas| {
        !atlas.is_tileset && atlas.entries.iter().all(|entry| entry.fault.is_none())
    });
    let pages = atlas.into_iter().flat_map(|atlas| atlas.pages);
    let mut files: Vec<PathBuf> = pages.map(|page| page.image).collect();
    if !is_all {
        files.extend(mentioned_files(path));
        files.extend(image_named_like(path));
        if is_sprite_file(path) {
            let images = text::read(path).and_then(|text| gamemaker::images_of(path, &text));
            files.extend(images.ok().flatten().unwrap_or_default());
        }
        // Unity's file for an image has the image's whole name before its own extension.
        files.extend(Some(path.with_extension("")).filter(|image| image.is_file()));
    }
    files
}
