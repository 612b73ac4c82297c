//! Files that are sound, but are no art that we read. Each is named for what it is.

use std::path::Path;

use crate::error::Error;
use crate::files::json::Members;
use crate::files::{json, paths};

/// What an image format's files start with, from which byte, and what to call one.
const SIGNATURES: [(usize, &[u8], &str); 19] = [
    (
        12,
        b"CgBI",
        "Apple's own variant of PNG (CgBI), which Xcode makes",
    ),
    (0, b"8BPS", "a Photoshop document"),
    (0, b"gimp xcf", "a GIMP document"),
    (0, b"II*\0", "a TIFF image"),
    (0, b"MM\0*", "a TIFF image"),
    (0, b"DDS ", "a DDS texture"),
    (1, b"KTX ", "a KTX texture"),
    (0, b"PVR\x03", "a PVR texture"),
    (0, b"CCZ", "a packed cocos2d texture"),
    (0, b"PKM ", "an ETC texture"),
    (4, b"ftypavi", "an AVIF image"),
    (4, b"ftyphei", "a HEIF image"),
    (4, b"JXL ", "a JPEG XL image"),
    (0, b"\xff\x0a", "a JPEG XL image"),
    (0, b"v/1\x01", "an OpenEXR image"),
    (0, b"\0\0\x01\0", "a Windows icon"),
    (0, b"GST2", "a texture that Godot has imported"),
    (0, b"XNB", "a compiled XNA file"),
    (0, b"version https://git-lfs", LFS_POINTER),
];
const LFS_POINTER: &str = "a Git LFS pointer that stands in for the real file";

/// Editors' documents that are known only by their extensions.
const DOCUMENTS: [(&str, &str); 8] = [
    ("svg", "an SVG drawing"),
    ("kra", "a Krita document"),
    ("ora", "an OpenRaster document"),
    ("pxo", "a Pixelorama document"),
    ("piskel", "a Piskel document"),
    ("pyxel", "a Pyxel Edit document"),
    ("pdn", "a Paint.NET document"),
    ("pcx", "a PCX image"),
];

/// Files that say how an image is cut: the end of the name, a word in the text, and what to call one.
const SLICERS: [(&str, &str, &str); 12] = [
    (".json", "\"SubTexture\"", "a DragonBones atlas"),
    (".json", "\"ogmoVersion\"", "an Ogmo Editor file"),
    (".ogmo", "", "an Ogmo Editor file"),
    (".tpsheet", "", "TexturePacker's sheet for Unity or Godot"),
    (".paper2dsprites", "", "TexturePacker's sheet for Unreal"),
    (".xml", "<sprite n=", "TexturePacker's generic XML"),
    (".plist", "subimages", "a SpriteKit atlas"),
    (
        ".plist",
        "frames = {",
        "a property list in the old ASCII form",
    ),
    (".tilesource", "", "a Defold tile source"),
    (".fnt", "", "a bitmap font"),
    (".ldtk", "", LDTK_PROJECT),
    (".json", "LDtk Project JSON", LDTK_PROJECT),
];
const LDTK_PROJECT: &str = "an LDtk project";

/// The error for a file whose first bytes are `head`, if it is an image or a document that we know.
pub(crate) fn image_refusal(path: &Path, head: &[u8]) -> Option<Error> {
    let is_signed = |(start, signature, _): &&(usize, &[u8], &str)| {
        head.get(*start..)
            .is_some_and(|rest| rest.starts_with(signature))
    };
    let by_content = SIGNATURES.iter().find(is_signed).map(|&(_, _, what)| what);
    let by_name = || {
        DOCUMENTS
            .iter()
            .find(|(extension, _)| *extension == paths::extension(path))
            .map(|&(_, what)| what)
    };
    let what = by_content.or_else(by_name)?;
    let fix = if what == LFS_POINTER {
        "run git lfs pull"
    } else {
        "export the art as a plain PNG"
    };
    Some(Error::invalid(format!("this is {what}, and is not read")).with_fix(fix))
}

/// Whether a file of this name may be one that [`slicer`] knows.
pub(crate) fn may_be_slicer(path: &Path) -> bool {
    slicer_named(path).next().is_some()
}

fn slicer_named(path: &Path) -> impl Iterator<Item = (&'static str, &'static str)> {
    let extension = paths::extension(path);
    let named = SLICERS
        .into_iter()
        .filter(move |(ending, ..)| ending[1..] == extension);
    named.map(|(_, word, what)| (word, what))
}

/// What to call the file, if it says how an image is cut in a way that we do not read.
pub(crate) fn slicer(path: &Path, text: &str) -> Option<&'static str> {
    slicer_named(path)
        .find(|(word, _)| text.contains(word))
        .map(|(_, what)| what)
}

/// What to do about an image that a [`slicer`] cuts.
pub(crate) fn slicer_fix() -> &'static str {
    "cut the image with --grid or --islands, or export an atlas as TexturePacker JSON"
}

/// The error for a text that was named as art, if it is something else that we know.
pub(crate) fn refusal(path: &Path, text: &str) -> Option<Error> {
    if LdtkFile::of(text).is_some() {
        let error = Error::invalid("this is an LDtk project or level");
        return Some(error.with_fix("give it to collide, or name a tileset's image"));
    }
    // An atlas that we do read may hold any word.
    let what = slicer(path, text)
        .filter(|_| !text.contains("\"frame\"") || paths::extension(path) != "json");
    let of_slicer = what.map(|what| {
        Error::invalid(format!("this is {what}, and is not read")).with_fix(slicer_fix())
    });
    of_slicer.or_else(|| image_refusal(path, text.as_bytes()))
}

#[derive(Clone, Copy)]
pub(crate) enum LdtkFile {
    Project,
    Level,
}

impl LdtkFile {
    /// `None` for text that is not LDtk's, or too broken to tell.
    pub(crate) fn of(text: &str) -> Option<Self> {
        if !text.contains("\"layerInstances\"") && !text.contains("\"jsonVersion\"") {
            return None;
        }
        let Members(members) = json::parse(text).ok()?;
        let has = |name: &str| members.iter().any(|(key, _)| key.as_deref() == Some(name));
        if has("defs") {
            Some(Self::Project)
        } else {
            has("layerInstances").then_some(Self::Level)
        }
    }
}
