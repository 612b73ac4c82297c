//! What a file is, going by its first bytes.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use image::ImageFormat;

use super::decoded::damaged;
use super::foreign;
use crate::error::{Error, Result};
use crate::files::own_images::{is_our_gif, png_note};
use crate::files::{paths, text};

pub(crate) type Reader = BufReader<File>;

/// Most sprites are smaller than this, and so are read in one call.
const BUFFER_BYTES: usize = 16 << 10;
/// Every text format shows what it is within so many bytes.
const TEXT_HEAD_BYTES: usize = 1024;

pub(crate) const BINARY_PLIST: &[u8] = b"bplist0";

/// A file that is ready to be read from its start.
pub(crate) struct Opened {
    pub(crate) content: Content,
    pub(crate) reader: Reader,
}

impl Opened {
    pub(crate) fn is_picture(&self) -> bool {
        matches!(self.content, Content::Image(_) | Content::Aseprite)
    }

    pub(crate) fn is_text(&self) -> bool {
        self.content == Content::Text
    }
    /// Whether it is a picture that this crate wrote.
    pub(crate) fn is_our_picture(&self) -> bool {
        png_note(self.reader.buffer()).is_some() || is_our_gif(self.reader.buffer())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Image(ImageFormat),
    Aseprite,
    /// Text, or a binary property list, that may be an atlas.
    Text,
    Other,
}

pub(crate) const IMAGE_EXTENSIONS: [&str; 9] = [
    "png", "apng", "gif", "webp", "bmp", "tga", "qoi", "jpg", "jpeg",
];

/// Whether the name alone promises a picture, so that anything else in the file is an error.
pub(crate) fn is_named_as_picture(path: &Path) -> bool {
    let extension = paths::extension(path);
    IMAGE_EXTENSIONS.contains(&extension.as_str()) || extension == "ase" || extension == "aseprite"
}

/// Whether an atlas could have this name. Plenty of other files do too.
pub(crate) fn is_named_as_atlas(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let endings = [".json", ".xml", ".plist", ".tsx", ".atlas", ".atlas.txt"];
    endings.iter().any(|ending| name.ends_with(ending))
}

pub(crate) fn open(path: &Path) -> Result<Opened> {
    let unreadable = |cause| Error::reading(path, cause);
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, File::open(path).map_err(unreadable)?);
    let head = reader.fill_buf().map_err(unreadable)?;
    let content = match image::guess_format(head) {
        // Plenty of text starts with "BM", but no text has zeros where a bitmap's header does.
        Ok(ImageFormat::Bmp) if head.get(16..18) != Some(&[0, 0]) => other_content(path, head),
        // WAV and AVI files start with "RIFF" too.
        Ok(ImageFormat::WebP) if head.get(8..12) != Some(b"WEBP") => Content::Other,
        // Apple's variant of PNG has a chunk of its own first.
        Ok(ImageFormat::Png) if head.get(12..16) == Some(b"CgBI") => Content::Other,
        Ok(format) if format.reading_enabled() => Content::Image(format),
        _ => other_content(path, head),
    };
    Ok(Opened { content, reader })
}

fn other_content(path: &Path, head: &[u8]) -> Content {
    const ASEPRITE_MAGIC: &[u8] = &[0xe0, 0xa5];
    if head.get(4..6) == Some(ASEPRITE_MAGIC) {
        return Content::Aseprite;
    }
    let extension = paths::extension(path);
    // TGA has no signature.
    if extension == "tga" {
        return Content::Image(ImageFormat::Tga);
    }
    if head.starts_with(BINARY_PLIST) {
        return Content::Text;
    }
    let head = text::decode(&head[..head.len().min(TEXT_HEAD_BYTES)]);
    let start = head.trim_start();
    // JSON may have a comment before it, and the error should say so.
    let is_commented_json =
        start.starts_with('/') && matches!(extension.as_str(), "json" | "tsj" | "tmj");
    let structured = ["{", "<", "[gd_", "fileFormatVersion"]
        .iter()
        .any(|opening| start.starts_with(opening))
        || is_commented_json
        || (extension == "meta" && head.contains("fileFormatVersion"))
        || extension == "atlas"
        || (extension == "prefab" && head.contains("%YAML"))
        || looks_like_libgdx(&head);
    if structured && !is_named_as_picture(path) {
        Content::Text
    } else {
        Content::Other
    }
}

/// A libGDX atlas starts with an image's name, and then a page's field.
fn looks_like_libgdx(head: &str) -> bool {
    let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else {
        return false;
    };
    let page_fields = ["size:", "format:", "filter:"];
    is_named_as_picture(Path::new(first))
        && page_fields.iter().any(|field| second.starts_with(field))
}

/// The error for a file that was named as art and is none.
pub(crate) fn no_art(path: &Path) -> Error {
    let head = open(path)
        .map(|opened| opened.reader.buffer().to_vec())
        .unwrap_or_default();
    let known = foreign::image_refusal(path, &head)
        .or_else(|| foreign::refusal(path, &text::decode(&head)));
    let error = if head.is_empty() {
        Error::invalid("the file is empty").with_fix("save it again")
    } else if let Some(error) = known {
        error
    } else if head.starts_with(b"RSRC") || head.starts_with(b"RSCC") {
        Error::invalid("this is a binary Godot resource, and is not read")
            .with_fix("save it from Godot as .tres or .tscn")
    } else if is_named_as_picture(path) {
        Error::invalid("it is no image, or its first bytes are damaged")
            .with_fix("save it again as PNG")
    } else {
        let formats = IMAGE_EXTENSIONS.join(", ");
        Error::invalid("it is no image, animation or atlas that can be read")
            .with_fix(format!("use {formats}, Aseprite or an atlas"))
    };
    error.in_file(path)
}

pub(crate) fn read_all(mut reader: Reader) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}
