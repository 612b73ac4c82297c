//! Loads Tiled's files through the `tiled` crate.
//!
//! That crate trusts the sizes in a file, and would allocate whatever they ask. So each file is
//! checked first, and the crate is handed an edited copy of its text, with the tile data already
//! unpacked.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use roxmltree::Node;

use crate::error::{Error, Result, contain_panic};
use crate::files::xml::{self, Edit};
use crate::files::{paths, text};
use crate::{limits, memory};

/// A file that is asked for more often than this is in a loop of templates.
const MAX_READS: usize = 10;
const BYTES_PER_TILE: usize = 4;
/// Layers are mostly blank, so they may have this many times the cells that a scene may have
/// sprites.
const CELLS_PER_SPRITE: usize = 4;

/// The crate's own record of a cell, in a list that grows by doubling, and the unpacked text.
const WORKING_BYTES_PER_CELL: u64 = 64;
type Loader = tiled::Loader<tiled::DefaultResourceCache, CheckingReader>;

pub(crate) fn load_tileset(path: &Path) -> Result<tiled::Tileset> {
    let (tileset, _files) = load(|loader| loader.load_tsx_tileset(path))?;
    Ok(tileset)
}

/// The map, and every file that was read for it.
pub(crate) fn load_map(path: &Path) -> Result<(tiled::Map, Vec<PathBuf>)> {
    load(|loader| loader.load_tmx_map(path))
}

fn load<T>(load: impl FnOnce(&mut Loader) -> tiled::Result<T>) -> Result<(T, Vec<PathBuf>)> {
    let mut loader = Loader::with_reader(CheckingReader::default());
    let loaded = contain_panic(|| load(&mut loader).map_err(our_error))?;
    let (_cache, reader) = loader.into_inner();
    Ok((loaded, reader.reads.into_keys().collect()))
}

/// An error from [`CheckingReader`] comes back wrapped in the crate's.
fn our_error(cause: tiled::Error) -> Error {
    if let tiled::Error::ResourceLoadingError { err, .. } = &cause
        && let Some(ours) = err.downcast_ref::<Error>()
    {
        return ours.clone();
    }
    Error::invalid(format!("Tiled data cannot be read ({cause})"))
        .with_fix("save it again from Tiled")
        .caused_by(cause)
}

#[derive(Default)]
struct CheckingReader {
    /// How often each file has been asked for.
    reads: HashMap<PathBuf, usize>,
    /// In all the layers so far.
    cells: usize,
}

impl tiled::ResourceReader for CheckingReader {
    type Resource = Cursor<String>;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource> {
        let path = paths::resolve_joined(path);
        let text = self
            .checked_text(&path)
            .map_err(|error| error.in_file(&path))?;
        Ok(Cursor::new(text))
    }
}

impl CheckingReader {
    fn checked_text(&mut self, path: &Path) -> Result<String> {
        let reads = self.reads.entry(paths::identity(path)).or_default();
        *reads += 1;
        if *reads > MAX_READS {
            let cause = format!("it refers to itself, past the limit of {MAX_READS} levels");
            return Err(Error::limit(cause).with_fix("break the loop in Tiled"));
        }
        let text = xml::without_declaration(text::read(path)?);
        let document = xml::parse(&text)?;
        let mut edits = Vec::new();
        for node in document.descendants() {
            let is_in = |parent: &str| {
                node.parent_element()
                    .is_none_or(|found| found.has_tag_name(parent))
            };
            match node.tag_name().name() {
                "tileset" if !node.has_attribute("source") => edits.push(without_tile_count(node)?),
                "object" => edits.extend(class_as_type(node)),
                "layer" => check_has_data(node)?,
                "data" | "chunk" if !is_in("image") => {
                    let unpacked = self.unpack(node, &mut edits);
                    unpacked.map_err(|error| error.at(xml::place(node)))?;
                }
                _ => {}
            }
        }
        Ok(xml::splice(&text, edits))
    }

    /// Checks that a layer's data, or one chunk of it, has a tile for each cell, and unpacks it.
    fn unpack(&mut self, node: Node, edits: &mut Vec<Edit>) -> Result<()> {
        if let Some(compression) = node.attribute_node("compression") {
            edits.push(Edit::replace(compression.range(), String::new()));
        }
        let has_chunks = node.children().any(|child| child.is_element());
        let Some(content) = node.first_child().filter(|_| !has_chunks) else {
            return Ok(());
        };

        // A chunk has its own size, and its encoding from the data. Data has its size from the
        // layer.
        let data = node
            .ancestors()
            .find(|ancestor| ancestor.has_tag_name("data"))
            .unwrap_or(node);
        let sized = if node == data {
            node.parent_element().unwrap_or(node)
        } else {
            node
        };
        let cells = whole_number(sized, "width")?.saturating_mul(whole_number(sized, "height")?);
        self.cells = self.cells.saturating_add(cells);
        limits::check_sprite_count(self.cells / CELLS_PER_SPRITE)?;
        memory::check_available(self.cells as u64 * WORKING_BYTES_PER_CELL)?;

        let written = content.text().unwrap_or_default().trim();
        let tiles = if data.attribute("encoding") == Some("base64") {
            let bytes = decompress(
                written,
                data.attribute("compression").unwrap_or_default(),
                cells,
            )?;
            edits.push(Edit::replace(content.range(), BASE64.encode(&bytes)));
            bytes.len() / BYTES_PER_TILE
        } else {
            written.split(',').count()
        };
        let is_blank_infinite_layer = written.is_empty() && is_infinite(node);
        if tiles != cells && !is_blank_infinite_layer {
            return Err(damaged_tiles(format!("{tiles} tiles for {cells} cells")));
        }
        Ok(())
    }
}

/// An attribute as a count, or 0 if it is absent.
fn whole_number(node: Node, name: &str) -> Result<usize> {
    Ok(xml::number(node, name)?.unwrap_or(0.0) as usize)
}

fn is_infinite(node: Node) -> bool {
    node.document().root_element().attribute("infinite") == Some("1")
}

/// Sets `tilecount` to 0: the image decides how many tiles there are.
fn without_tile_count(tileset: Node) -> Result<Edit> {
    limits::check_frames(whole_number(tileset, "tilecount")? as u64, 0, u64::MAX)?;
    Ok(match tileset.attribute_node("tilecount") {
        Some(count) => Edit::replace(count.range_value(), "0".into()),
        None => Edit::insert(
            tileset.range().start + "<tileset".len(),
            " tilecount=\"0\"".into(),
        ),
    })
}

/// Tiled 1.9 wrote `class` for `type`, and the crate lets a template's type override that.
fn class_as_type(object: Node) -> Option<Edit> {
    let class = object.attribute_node("class")?;
    (!object.has_attribute("type")).then(|| Edit::replace(class.range_qname(), "type".into()))
}

fn check_has_data(layer: Node) -> Result<()> {
    let is_encoded_data = |child: Node| {
        child.has_tag_name("data") && child.has_attribute("encoding") && child.has_children()
    };
    if is_infinite(layer) || layer.children().any(is_encoded_data) {
        return Ok(());
    }
    let error = Error::invalid("a tile layer has no CSV or Base64 data")
        .with_fix("save the map again from Tiled");
    Err(error.at(xml::place(layer)))
}

/// The bytes of up to one tile more than `cells`, so that too many can be told from enough.
fn decompress(base64: &str, compression: &str, cells: usize) -> Result<Vec<u8>> {
    let packed = BASE64.decode(base64).map_err(damaged_tiles)?;
    let packed = &packed[..];
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(damaged_tiles)?),
        other => return Err(damaged_tiles(format!("unknown compression \"{other}\""))),
    };
    let mut bytes = Vec::new();
    let limit = (BYTES_PER_TILE * (cells + 1)) as u64;
    reader
        .take(limit)
        .read_to_end(&mut bytes)
        .map_err(damaged_tiles)?;
    Ok(bytes)
}

fn damaged_tiles(cause: impl Display + Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::invalid(format!("the tile data is damaged ({cause})"))
        .with_fix("save the map again from Tiled")
        .caused_by(cause)
}
