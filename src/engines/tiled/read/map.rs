//! A map: its tilesets and its tree of layers.

use std::path::{Path, PathBuf};

use super::cells::{Cell, CellReader};
use super::object::{Object, ObjectReader};
use super::orientation::Lattice;
use super::record::{FileKind, Record, read_file};
use super::tileset::Tileset;
use crate::error::Result;
use crate::geometry::Point;
use crate::sorting::Sorting;

pub(crate) struct Map {
    pub(crate) lattice: Result<Lattice>,
    /// Each with the number of its first tile, in that order.
    pub(crate) tilesets: Vec<(u32, TilesetSource)>,
    pub(crate) layers: Vec<Layer>,
    pub(crate) templates: Vec<PathBuf>,
}

pub(crate) enum TilesetSource {
    File(PathBuf),
    Embedded(Result<Box<Tileset>>),
}

pub(crate) struct Layer {
    pub(crate) name: String,
    pub(crate) is_hidden: bool,
    pub(crate) offset: Result<Point>,
    pub(crate) content: LayerContent,
}

pub(crate) enum LayerContent {
    Tiles(Result<Vec<Cell>>),
    Objects(Result<Vec<Object>>),
    Image,
    Group(Vec<Layer>),
}

impl Map {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        read_file(path, FileKind::Map, |root| {
            let mut tilesets = Vec::new();
            for record in root.list(&["tileset"], "tilesets") {
                let embedded =
                    || TilesetSource::Embedded(Tileset::of_record(&record, path).map(Box::new));
                let file = record.path("source", path);
                let source = file.map_or_else(embedded, TilesetSource::File);
                tilesets.push((record.count("firstgid")?.max(1), source));
            }
            tilesets.order_by_key(|&(first_number, _)| first_number);

            let mut objects = ObjectReader::for_file(path);
            let layers = read_layers(root, &mut CellReader::default(), &mut objects);
            Ok(Self {
                lattice: Lattice::of_map(root),
                tilesets,
                layers,
                templates: objects.templates.into_keys().collect(),
            })
        })
    }
}

fn read_layers(parent: &Record, cells: &mut CellReader, objects: &mut ObjectReader) -> Vec<Layer> {
    let mut layers = Vec::new();
    for record in parent.list(&["layer", "objectgroup", "imagelayer", "group"], "layers") {
        let content = match &*record.tag() {
            "objectgroup" => LayerContent::Objects(objects.read_all(&record)),
            "imagelayer" => LayerContent::Image,
            "group" => LayerContent::Group(read_layers(&record, cells, objects)),
            _ => LayerContent::Tiles(cells.read(&record)),
        };
        layers.push(Layer {
            name: record.string("name").unwrap_or_default(),
            is_hidden: record.flag("visible") == Some(false),
            offset: record.point("offsetx", "offsety"),
            content,
        });
    }
    layers
}
