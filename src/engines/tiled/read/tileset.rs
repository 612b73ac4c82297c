//! A tileset, in a file of its own or embedded in a map.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::object::{Object, ObjectReader};
use super::record::{FileKind, Record, read_file};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::{Point, Rect};
use crate::options::values::parse_color;

pub(crate) struct Tileset {
    /// Its own file, or the map that embeds it.
    pub(crate) file: PathBuf,
    /// What its frames are named after: its file, or if it is embedded its name.
    pub(crate) stem: String,
    pub(crate) name: String,
    pub(crate) tile_size: [u32; 2],
    pub(crate) margin: u32,
    pub(crate) spacing: u32,
    /// `None` for a collection, whose tiles each have their own.
    pub(crate) image: Option<Image>,
    /// The tiles that it says something about, by id.
    pub(crate) tiles: BTreeMap<u32, Tile>,
    /// In px, by which its tiles are drawn shifted.
    pub(crate) offset: Point,
    /// The point of a tile object that lies at its position, as fractions, if that is set.
    pub(crate) anchor: Option<Point>,
    /// Whether a layer stretches its tiles to the map's cells.
    pub(crate) fills_cells: bool,
    /// Whether a stretched tile keeps its proportions.
    pub(crate) keeps_aspect: bool,
    /// The size of the diamond on which collision shapes are drawn, if they are.
    pub(crate) isometric_grid: Option<Point>,
}

pub(crate) struct Image {
    pub(crate) path: PathBuf,
    pub(crate) color_key: Option<[u8; 3]>,
    /// As the file remembers it, or 0.
    pub(crate) size: Point,
}

pub(crate) struct Tile {
    pub(crate) class: String,
    pub(crate) image: Option<Image>,
    /// The part of its image that it shows, if it names one.
    pub(crate) part: Option<Rect>,
    pub(crate) collision: Vec<Object>,
    /// Each step's tile id and milliseconds.
    pub(crate) animation: Vec<(u32, u32)>,
}

impl Tileset {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let tileset = read_file(path, FileKind::Tileset, |root| Self::of_record(root, path))?;
        Ok(Self {
            stem: paths::stem(path),
            ..tileset
        })
    }

    pub(crate) fn of_record(record: &Record, file: &Path) -> Result<Self> {
        let mut objects = ObjectReader::for_file(file);
        let mut tiles = BTreeMap::new();
        for (key, tile) in record.keyed_list(&["tile"], "tiles") {
            // Before Tiled 1.2, JSON had the ids as keys.
            let id = match key.and_then(|key| key.parse().ok()) {
                Some(id) => id,
                None => tile.count("id")?,
            };
            tiles.insert(id, Tile::of_record(&tile, file, &mut objects)?);
        }
        let name = record.string("name").unwrap_or_default();
        let offset = record.child("tileoffset").map(|own| own.point("x", "y"));
        let grid = record.child("grid");
        let grid = grid.filter(|grid| grid.is("orientation", "isometric"));
        let grid_size = grid.map(|grid| grid.point("width", "height")).transpose()?;
        Ok(Self {
            file: file.into(),
            stem: name.clone(),
            name,
            tile_size: [record.count("tilewidth")?, record.count("tileheight")?],
            margin: record.count("margin")?,
            spacing: record.count("spacing")?,
            image: Image::of_owner(record, file)?,
            tiles,
            offset: offset.transpose()?.unwrap_or_default(),
            anchor: record
                .text("objectalignment")
                .and_then(|name| anchor_named(&name)),
            fills_cells: record.is("tilerendersize", "grid"),
            keeps_aspect: record.is("fillmode", "preserve-aspect-fit"),
            isometric_grid: grid_size.filter(|size| size.x > 0.0 && size.y > 0.0),
        })
    }
}

impl Tile {
    fn of_record(record: &Record, file: &Path, objects: &mut ObjectReader) -> Result<Self> {
        let corner = record.point("x", "y")?;
        let size = record.point("width", "height")?;
        let steps = match record.child("animation") {
            Some(animation @ Record::Xml(_)) => animation.list(&["frame"], ""),
            _ => record.list(&[], "animation"),
        };
        let step = |step: &Record| Ok((step.count("tileid")?, step.count("duration")?));
        let collision = record
            .child("objectgroup")
            .map(|group| objects.read_all(&group));
        Ok(Self {
            class: record.class().unwrap_or_default(),
            image: Image::of_owner(record, file)?,
            part: (size.x > 0.0 && size.y > 0.0)
                .then(|| Rect::new(corner.x, corner.y, size.x, size.y)),
            collision: collision.transpose()?.unwrap_or_default(),
            animation: steps.iter().map(step).collect::<Result<_>>()?,
        })
    }
}

impl Image {
    /// `owner` is a tileset or a tile. XML gives an image an element, and JSON some of the owner's keys.
    fn of_owner(owner: &Record, file: &Path) -> Result<Option<Self>> {
        let element = owner
            .child("image")
            .filter(|image| matches!(image, Record::Xml(_)));
        let (record, [source, width, height, key]) = match &element {
            Some(image) => (image, ["source", "width", "height", "trans"]),
            None => (
                owner,
                ["image", "imagewidth", "imageheight", "transparentcolor"],
            ),
        };
        let Some(written) = record.string(source) else {
            if element
                .as_ref()
                .is_some_and(|image| image.child("data").is_some())
            {
                let error = Error::invalid("an image is stored within the file, which is not read");
                return Err(error
                    .with_fix("save the image as a file, and choose that in Tiled")
                    .at(owner.place()));
            }
            return Ok(None);
        };
        Ok(Some(Self {
            path: paths::beside(file, &written),
            color_key: record.text(key).and_then(|color| parse_color(&color).ok()),
            size: record.point(width, height).unwrap_or_default(),
        }))
    }
}

/// The places where a tileset's origin can be, row by row.
pub(crate) const ALIGNMENTS: [[&str; 3]; 3] = [
    ["topleft", "top", "topright"],
    ["left", "center", "right"],
    ["bottomleft", "bottom", "bottomright"],
];

fn anchor_named(alignment: &str) -> Option<Point> {
    let mut names = ALIGNMENTS.as_flattened().iter();
    let place = names.position(|&name| name == alignment)?;
    Some(Point::new((place % 3) as f64, (place / 3) as f64) * 0.5)
}
