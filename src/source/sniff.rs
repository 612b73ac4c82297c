//! What a file is, going by its first bytes.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use image::ImageFormat;

use crate::error::{Error, Result};
use crate::files::{paths, text};

pub(super) type Reader = BufReader<File>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Image(ImageFormat),
    Aseprite,
    /// Text that may be an atlas.
    Text,
    Other,
}

pub(super) const IMAGE_EXTENSIONS: [&str; 9] = [
    "png", "apng", "gif", "webp", "bmp", "tga", "qoi", "jpg", "jpeg",
];

/// Whether the name alone promises a picture, so that anything else in the file is an error.
pub(super) fn is_named_as_picture(path: &Path) -> bool {
    let extension = paths::extension(path);
    IMAGE_EXTENSIONS.contains(&extension.as_str()) || extension == "ase" || extension == "aseprite"
}

pub(super) fn open(path: &Path) -> Result<(Content, Reader)> {
    let unreadable = |cause| Error::reading(path, &cause);
    let mut reader = BufReader::with_capacity(16 << 10, File::open(path).map_err(unreadable)?);
    let head = reader.fill_buf().map_err(unreadable)?;
    let content = match image::guess_format(head) {
        // Plenty of text starts with "BM", but no text has zeros where a bitmap's header does.
        Ok(ImageFormat::Bmp) if head.get(16..18) != Some(&[0, 0]) => other_content(path, head),
        Ok(ImageFormat::WebP) if head.get(8..12) != Some(b"WEBP") => Content::Other,
        Ok(format) if format.reading_enabled() => Content::Image(format),
        _ => other_content(path, head),
    };
    Ok((content, reader))
}

fn other_content(path: &Path, head: &[u8]) -> Content {
    if head.get(4..6) == Some(&[0xe0, 0xa5]) {
        return Content::Aseprite;
    }
    let extension = paths::extension(path);
    if extension == "tga" {
        return Content::Image(ImageFormat::Tga);
    }
    let head = text::decode(head);
    let structured = head.trim_start().starts_with(['{', '<'])
        || extension == "atlas"
        || super::atlas::looks_like_libgdx(&head);
    if structured && !is_named_as_picture(path) {
        Content::Text
    } else {
        Content::Other
    }
}

pub(super) fn no_art(path: &Path) -> Error {
    let message = match paths::extension(path).as_str() {
        _ if path.metadata().is_ok_and(|file| file.len() == 0) => {
            "the file is empty; save it again".into()
        }
        "tmx" => "this is a Tiled map; use it as collide --scene, or name its tileset".into(),
        _ if is_named_as_picture(path) => {
            "it is no image, or its first bytes are damaged; save it again as PNG".into()
        }
        _ => format!(
            "it is no image, animation or atlas that can be read; use {}, Aseprite or an atlas",
            IMAGE_EXTENSIONS.join(", ")
        ),
    };
    Error::invalid(message).in_file(path)
}
