//! Aseprite's own files.

mod blend;
mod bytes;
mod document;
mod layers;
mod painter;
mod palette;

use std::path::Path;

use document::{AsepriteFile, Header};
use painter::Painter;

use super::animated::FrameCollector;
use super::atlas::Sheet;
use super::decoded::Decoded;
use super::sniff::Reader;
use super::{Source, slices, sniff, still};
use crate::error::Result;
use crate::limits;
use crate::options::{ReadOptions, Slicing};

pub(crate) fn read(path: &Path, reader: Reader, options: &ReadOptions) -> Result<Source> {
    let bytes = sniff::read_all(reader)?;
    let header = Header::read(&bytes)?;
    let mut collector = FrameCollector::new(path, header.size, header.frames as u64, options)?;
    let document = AsepriteFile::read(&bytes)?;
    let as_saved = layers::as_saved(&document.layers);
    let chosen = layers::chosen(&document.layers, options);
    let layer_names = document
        .layers
        .iter()
        .map(|layer| layer.name.clone())
        .collect();

    let mut painter = Painter::new(&document, options.pixel_limit());
    for frame in &document.frames {
        painter.advance_to(frame);
        let shown = painter.draw(frame, &as_saved)?;
        // The choice of layers is about hitboxes, so the game still gets the art as it looks.
        let solid = chosen
            .as_ref()
            .map(|chosen| painter.draw(frame, chosen))
            .transpose()?;
        if header.frames == 1 && options.slicing == Slicing::Slices && !document.slices.is_empty() {
            let sheet = Sheet::new(path, solid.unwrap_or(shown));
            return Ok(Source {
                layer_names,
                ..slices::as_frames(&document.slices, path, &sheet, options)?
            });
        }
        if header.frames == 1 && !matches!(options.slicing, Slicing::Whole | Slicing::IfSheet) {
            drop(collector);
            let mut sheet = still::slice(
                path,
                &Decoded::drawn(solid.unwrap_or_else(|| shown.clone()))?,
                options,
            )?;
            for cell in &mut sheet.frames {
                cell.keep_colors(&shown, cell.region, &options.solid, options.kept_colors());
            }
            return Ok(Source {
                layer_names,
                ..sheet
            });
        }
        collector.push_layers(solid.as_ref().unwrap_or(&shown), &shown, frame.duration)?;
    }
    let mut source = Source {
        layer_names,
        ..collector.finish(document.tags, 0)
    };
    slices::apply(document.slices, &mut source, options)?;
    Ok(source)
}

/// Whether `path` is an Aseprite file of one frame that has a slice of this name.
pub(crate) fn has_slice(path: &Path, name: &str) -> bool {
    let opened = sniff::open(path)
        .ok()
        .filter(|opened| opened.content == sniff::Content::Aseprite);
    let bytes = opened
        .and_then(|opened| sniff::read_all(opened.reader).ok())
        .unwrap_or_default();
    let has_it = |document: AsepriteFile| {
        document.frames.len() == 1 && document.slices.iter().any(|slice| slice.name == name)
    };
    AsepriteFile::read(&bytes).is_ok_and(has_it)
}

/// Its first frame, for a tileset or an atlas that names the file as its image.
pub(crate) fn first_picture(reader: Reader, max_pixels: u64) -> Result<Decoded> {
    let bytes = sniff::read_all(reader)?;
    let document = AsepriteFile::read(&bytes)?;
    let (width, height) = document.header.size;
    limits::check_pixels("the canvas", width.into(), height.into(), max_pixels)?;
    let mut painter = Painter::new(&document, max_pixels);
    painter.advance_to(&document.frames[0]);
    Decoded::drawn(painter.draw(&document.frames[0], &layers::as_saved(&document.layers))?)
}

pub(crate) fn dimensions(reader: &Reader) -> Result<(u32, u32)> {
    Header::read(reader.buffer()).map(|header| header.size)
}
