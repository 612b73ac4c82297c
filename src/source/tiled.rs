//! Loads Tiled's files through the `tiled` crate, which trusts their sizes and so is handed only checked text.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use roxmltree::Node;

use crate::error::{Error, Result, contain_panic};
use crate::files::{paths, text, xml};
use crate::limits::check_count;
use crate::limits::{self, MAX_NESTING};

/// Runs `load`, and returns what it loaded with every file that was read.
pub(crate) fn load<T>(
    load: impl FnOnce(&mut tiled::Loader<tiled::DefaultResourceCache, Checked>) -> tiled::Result<T>,
) -> Result<(T, Vec<PathBuf>)> {
    let mut loader = tiled::Loader::with_reader(Checked::default());
    let loaded = contain_panic(|| {
        load(&mut loader).map_err(|cause| match cause {
            tiled::Error::ResourceLoadingError { err, .. } if err.is::<Error>() => err
                .downcast_ref::<Error>()
                .cloned()
                .unwrap_or_else(|| Error::invalid(err.to_string())),
            other => Error::invalid(format!(
                "Tiled data cannot be read ({other}); save it again from Tiled"
            )),
        })
    })?;
    Ok((loaded, loader.into_inner().1.reads.into_keys().collect()))
}

#[derive(Default)]
pub(crate) struct Checked {
    reads: HashMap<PathBuf, usize>,
    cells: usize,
}

impl tiled::ResourceReader for Checked {
    type Resource = Cursor<String>;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource> {
        let path = path.to_str().map_or_else(
            || path.into(),
            |written| paths::resolve(Path::new(""), written),
        );
        let reads = self.reads.entry(paths::identity(&path)).or_default();
        *reads += 1;
        let checked = if *reads > MAX_NESTING / 10 {
            Err(Error::limit(
                "it refers to itself, past the limit of 10 levels; break the loop in Tiled",
            ))
        } else {
            text::read(&path).and_then(|text| self.check(&xml::without_declaration(text)))
        };
        checked
            .map(Cursor::new)
            .map_err(|error| error.in_file(&path))
    }
}

impl Checked {
    /// The text with its tile data unpacked. `tilecount` becomes 0: the image decides how many tiles there are.
    fn check(&mut self, text: &str) -> Result<String> {
        let document = xml::parse(text)?;
        let is_infinite = document.root_element().attribute("infinite") == Some("1");
        let mut edits = Vec::new();
        for node in document.descendants() {
            let number =
                |name: &str| xml::number(node, name).map(|value| value.unwrap_or(0.0) as u64);
            match node.tag_name().name() {
                "tileset" if !node.has_attribute("source") => {
                    limits::check_frames(number("tilecount")?, 0, u64::MAX)?;
                    let start = node.range().start + "<tileset".len();
                    edits.push(
                        node.attribute_node("tilecount")
                            .map_or((start..start, " tilecount=\"0\"".into()), |count| {
                                (count.range_value(), "0".into())
                            }),
                    );
                }
                // Tiled 1.9 wrote `class` for `type`, and the crate lets a template's type override it.
                "object" if !node.has_attribute("type") => {
                    edits.extend(
                        node.attribute_node("class")
                            .map(|class| (class.range_qname(), "type".into())),
                    );
                }
                "layer"
                    if !is_infinite
                        && !node.children().any(|child| {
                            child.has_tag_name("data")
                                && child.has_attribute("encoding")
                                && child.has_children()
                        }) =>
                {
                    return Err(Error::invalid(
                        "a tile layer has no CSV or Base64 data; save the map again from Tiled",
                    )
                    .at(xml::place(node)));
                }
                "data" | "chunk"
                    if node
                        .parent_element()
                        .is_some_and(|parent| !parent.has_tag_name("image")) =>
                {
                    edits.extend(
                        self.unpack(node)
                            .map_err(|error| error.at(xml::place(node)))?,
                    );
                }
                _ => {}
            }
        }
        Ok(xml::splice(text, edits))
    }

    fn unpack(&mut self, node: Node) -> Result<Vec<(std::ops::Range<usize>, String)>> {
        let data = node
            .ancestors()
            .find(|ancestor| ancestor.has_tag_name("data"))
            .unwrap_or(node);
        let mut edits = Vec::from_iter(
            node.attribute_node("compression")
                .map(|attribute| (attribute.range(), String::new())),
        );
        let Some(content) = node
            .first_child()
            .filter(|_| !node.children().any(|child| child.is_element()))
        else {
            return Ok(edits);
        };
        let sized = if node == data {
            node.parent_element().unwrap_or(node)
        } else {
            node
        };
        let side = |name: &str| xml::number(sized, name).map(|value| value.unwrap_or(0.0) as usize);
        let cells = side("width")?.saturating_mul(side("height")?);
        self.cells = self.cells.saturating_add(cells);
        // Layers are mostly blank, so they may have more cells than a scene has sprites.
        check_count(self.cells / 4)?;
        let written = content.text().unwrap_or_default().trim();
        let broken = |cause: &dyn std::fmt::Display| {
            Error::invalid(format!(
                "the tile data is damaged ({cause}); save the map again from Tiled"
            ))
        };
        let found = if data.attribute("encoding") == Some("base64") {
            let packed = BASE64.decode(written).map_err(|cause| broken(&cause))?;
            let reader: Box<dyn Read> = match data.attribute("compression").unwrap_or_default() {
                "" => Box::new(&packed[..]),
                "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
                "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
                "zstd" => Box::new(
                    ruzstd::decoding::StreamingDecoder::new(&packed[..])
                        .map_err(|cause| broken(&cause))?,
                ),
                other => return Err(broken(&format!("unknown compression \"{other}\""))),
            };
            let mut tiles = Vec::new();
            reader
                .take(4 * cells as u64 + 4)
                .read_to_end(&mut tiles)
                .map_err(|cause| broken(&cause))?;
            edits.push((content.range(), BASE64.encode(&tiles)));
            tiles.len() / 4
        } else {
            written.split(',').count()
        };
        if found == cells
            || written.is_empty()
                && node.document().root_element().attribute("infinite") == Some("1")
        {
            Ok(edits)
        } else {
            Err(broken(&format!("{found} tiles for {cells} cells")))
        }
    }
}
