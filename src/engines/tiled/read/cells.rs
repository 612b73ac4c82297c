//! A tile layer's data, in every encoding. Only the cells that hold a tile are kept.

use std::fmt::Display;
use std::io::{BufReader, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;

use super::record::Record;
use crate::error::{Error, Result};
use crate::{limits, memory};

/// Layers are mostly blank, so they may have this many times the cells that a scene may have
/// sprites.
const CELLS_PER_SPRITE: usize = 4;
/// About what a scene needs for a tile.
const BYTES_PER_TILE: u64 = 128;
/// Free memory is looked up once for so many tiles.
const TILES_PER_CHECK: usize = 1 << 18;
/// An infinite layer's tiles are listed by squares of this side, as Tiled stores them.
const CHUNK_SIDE: i32 = 16;

/// A tile's number among all of a map's tilesets, with flags in its top four bits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gid(pub(crate) u32);

impl Gid {
    /// 0 means no tile.
    pub(crate) fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    pub(crate) fn flips_x(self) -> bool {
        self.0 & 0x8000_0000 != 0
    }

    pub(crate) fn flips_y(self) -> bool {
        self.0 & 0x4000_0000 != 0
    }

    /// Whether x and y are swapped, which with the flips makes quarter turns.
    pub(crate) fn flips_diagonally(self) -> bool {
        self.0 & 0x2000_0000 != 0
    }

    /// In degrees. A hexagonal map uses the diagonal flag and a fourth one for turns.
    pub(crate) fn hexagonal_turn(self) -> f64 {
        let turns_twice = self.0 & 0x1000_0000 != 0;
        60.0 * f64::from(self.flips_diagonally()) + 120.0 * f64::from(turns_twice)
    }
}

pub(crate) struct Cell {
    pub(crate) column: i32,
    pub(crate) row: i32,
    pub(crate) gid: Gid,
}

/// Reads the tile layers of one map.
#[derive(Default)]
pub(crate) struct CellReader {
    /// In all the layers so far.
    cells_seen: usize,
    tiles_seen: usize,
}

impl CellReader {
    pub(crate) fn read(&mut self, layer: &Record) -> Result<Vec<Cell>> {
        // XML puts the encoding and the chunks in an element of their own.
        let element = matches!(layer, Record::Xml(_))
            .then(|| layer.child("data"))
            .flatten();
        let data = element.as_ref().unwrap_or(layer);
        let chunks = data.list(&["chunk"], "chunks");
        let mut cells = Vec::new();
        if chunks.is_empty() {
            self.read_block(layer, data, data, &mut cells)?;
            return Ok(cells);
        }
        for chunk in &chunks {
            self.read_block(chunk, chunk, data, &mut cells)?;
        }
        let chunk_of = |cell: &Cell| [cell.row, cell.column].map(|at| at.div_euclid(CHUNK_SIDE));
        cells.sort_by_key(|cell| (chunk_of(cell), cell.row, cell.column));
        Ok(cells)
    }

    /// `area` has the block's place and size, `content` its tiles, and `data` their encoding.
    fn read_block(
        &mut self,
        area: &Record,
        content: &Record,
        data: &Record,
        cells: &mut Vec<Cell>,
    ) -> Result<()> {
        let written = match content {
            Record::Xml(node) => node.text().unwrap_or_default().into(),
            Record::Json { .. } => content.text("data").unwrap_or_default(),
        };
        let elements = content.list(&["tile"], "");
        let written = written
            .trim()
            .trim_start_matches('[')
            .trim_end_matches(']')
            .trim();
        if written.is_empty() && elements.is_empty() {
            return Ok(());
        }

        let corner = area.point("x", "y")?;
        let width = area.count("width")? as usize;
        let expected = width.saturating_mul(area.count("height")? as usize);
        self.cells_seen = self.cells_seen.saturating_add(expected);
        limits::check_sprite_count(self.cells_seen / CELLS_PER_SPRITE)?;
        let gids: Box<dyn Iterator<Item = Result<u32>>> = if !elements.is_empty() {
            Box::new(elements.iter().map(|tile| tile.count("gid")))
        } else if data.is("encoding", "base64") {
            let compression = data.text("compression").unwrap_or_default();
            Box::new(unpacked(written, &compression).map_err(|error| error.at(content.place()))?)
        } else {
            Box::new(written.trim_end_matches(',').split(',').map(listed_gid))
        };

        let mut found = 0;
        for gid in gids.take(expected + 1) {
            let gid = Gid(gid.map_err(|error| error.at(content.place()))?);
            if gid.number() != 0 && found < expected {
                self.count_tile()?;
                cells.push(Cell {
                    column: (corner.x + (found % width) as f64) as i32,
                    row: (corner.y + (found / width) as f64) as i32,
                    gid,
                });
            }
            found += 1;
        }
        // Tiled lets a list of elements stop early.
        if found > expected || (found < expected && elements.is_empty()) {
            let tiles = if found > expected {
                "too many".into()
            } else {
                found.to_string()
            };
            return Err(damaged(format!("{tiles} tiles for {expected} cells")).at(content.place()));
        }
        Ok(())
    }

    fn count_tile(&mut self) -> Result<()> {
        self.tiles_seen += 1;
        if self.tiles_seen.is_multiple_of(TILES_PER_CHECK) {
            limits::check_sprite_count(self.tiles_seen)?;
            memory::check_available(self.tiles_seen as u64 * BYTES_PER_TILE)?;
        }
        Ok(())
    }
}

/// Some tools write a flipped tile as a negative number, or every tile with a decimal point.
fn listed_gid(written: &str) -> Result<u32> {
    let written = written.trim();
    match written.strip_suffix(".0").unwrap_or(written).parse::<i64>() {
        Ok(gid) if (i32::MIN.into()..=u32::MAX.into()).contains(&gid) => Ok(gid as u32),
        _ => Err(damaged(format!(
            "\"{}\" is no tile",
            written.chars().take(20).collect::<String>()
        ))),
    }
}

fn unpacked(base64: &str, compression: &str) -> Result<impl Iterator<Item = Result<u32>> + use<>> {
    let is_digit = |byte: &u8| !byte.is_ascii_whitespace() && *byte != b'=';
    let digits: Vec<u8> = base64.bytes().filter(is_digit).collect();
    let packed = BASE64.decode(digits).map_err(damaged)?;
    let is_gzip = packed.starts_with(&[0x1f, 0x8b]);
    let packed = std::io::Cursor::new(packed);
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        // Tiled tells these two apart by their headers, whatever the file calls them.
        "zlib" | "gzip" if is_gzip => Box::new(flate2::read::GzDecoder::new(packed)),
        "zlib" | "gzip" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(damaged)?),
        other => return Err(damaged(format!("unknown compression \"{other}\""))),
    };
    let mut reader = BufReader::new(reader);
    Ok(std::iter::from_fn(move || {
        let mut bytes = [0; 4];
        match reader.read_exact(&mut bytes) {
            Ok(()) => Some(Ok(u32::from_le_bytes(bytes))),
            Err(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => None,
            Err(cause) => Some(Err(damaged(cause))),
        }
    }))
}

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format!("the tile data is damaged ({cause})"))
        .with_fix("save the map again from Tiled")
}
