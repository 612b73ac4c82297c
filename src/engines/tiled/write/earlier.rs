//! What an earlier export's tileset says about its tile ids. Maps hold those ids, so they must last.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::syntax::child;
use crate::engines::writer::EarlierEntry;
use crate::files::{paths, text, xml};

/// The property of a tile that holds its key.
pub(crate) const NAME: &str = "name";
/// The property of a tile that says which frame its image is a copy of.
pub(crate) const SOURCE: &str = "source";
/// With an id after it, the tileset's property that holds the key of a tile that is gone.
pub(crate) const RETIRED: &str = "retired tile ";

#[derive(Default)]
pub(crate) struct EarlierTileset {
    pub(crate) is_collection: bool,
    /// These two run in step.
    pub(crate) entries: Vec<EarlierEntry>,
    pub(crate) tiles: Vec<EarlierTile>,
}

#[derive(Default)]
pub(crate) struct EarlierTile {
    pub(crate) id: usize,
    /// Its element, or nothing if it is retired or was a cell of a sheet.
    pub(crate) text: String,
    pub(crate) image: PathBuf,
    pub(crate) size: [u32; 2],
}

impl EarlierTileset {
    /// It has no tiles if there is no tileset at `path`. `copies` is the folder of its own images.
    pub(crate) fn read(path: &Path, copies: &Path) -> Self {
        let text = xml::without_declaration(text::read(path).unwrap_or_default());
        let mut tileset = Self::default();
        let Ok(document) = xml::parse(&text) else {
            return tileset;
        };
        let root = document.root_element();
        if let Some(sheet) = child(root, "image").and_then(|image| image.attribute("source")) {
            tileset.add_cells(sheet, number(root, "tilecount").unwrap_or(0));
            return tileset;
        }
        for tile in root.children().filter(|node| node.has_tag_name("tile")) {
            tileset.is_collection = true;
            tileset.add_tile(tile, paths::folder_of(path), copies);
        }
        for (name, key) in properties(root) {
            if let Some(id) = name
                .strip_prefix(RETIRED)
                .and_then(|id| id.parse::<u32>().ok())
            {
                tileset.entries.push(EarlierEntry {
                    key: key.into(),
                    source: None,
                });
                tileset.tiles.push(EarlierTile {
                    id: id as usize,
                    ..EarlierTile::default()
                });
            }
        }
        tileset
    }

    fn add_cells(&mut self, sheet: &str, count: u32) {
        for id in 0..u64::from(count).min(crate::limits::MAX_FRAMES) as usize {
            let key = format!("{}_{id}", paths::stem(sheet.as_ref()));
            let source = Some(format!("{sheet}#{key}"));
            self.entries.push(EarlierEntry { key, source });
            self.tiles.push(EarlierTile {
                id,
                ..EarlierTile::default()
            });
        }
    }

    fn add_tile(&mut self, tile: Node, folder: &Path, copies: &Path) -> Option<()> {
        let id = number(tile, "id")? as usize;
        let element = child(tile, "image")?;
        let written = element.attribute("source")?;
        let image = folder.join(written);
        let property = |wanted: &str| {
            let (_, value) = properties(tile).find(|&(name, _)| name == wanted)?;
            Some(value.to_string())
        };
        let is_copy = image.starts_with(copies);
        self.entries.push(EarlierEntry {
            key: property(NAME).unwrap_or_else(|| paths::stem(&image)),
            source: if is_copy {
                property(SOURCE)
            } else {
                Some(written.into())
            },
        });
        self.tiles.push(EarlierTile {
            id,
            text: format!(" {}\n", &tile.document().input_text()[tile.range()]),
            image,
            size: ["width", "height"].map(|side| number(element, side).unwrap_or(1)),
        });
        Some(())
    }
}

fn number(element: Node, name: &str) -> Option<u32> {
    element.attribute(name)?.parse().ok()
}

/// Each name and value.
fn properties<'a>(element: Node<'a, 'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let list = child(element, "properties")
        .into_iter()
        .flat_map(|list| list.children());
    list.filter_map(|property| property.attribute("name").zip(property.attribute("value")))
}
