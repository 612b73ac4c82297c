//! The sprites that Unity makes of an image, as its `.meta` file has them. Unity's y axis points up.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::yaml::{Block, Line, unquoted};
use crate::error::{Error, Result};
use crate::files::{paths, text};
use crate::geometry::{Affine, Point, Rect, Shape};
use crate::source::atlas::{Atlas, Entry};
use crate::source::{Boxes, Turn, decode};

const SLICE_AGAIN: &str = "slice the image again in Unity's Sprite Editor";
/// Values of `spriteMode`.
const SINGLE: f64 = 1.0;
const MULTIPLE: f64 = 2.0;
/// Before slices had ids of their own, they counted from this in steps of two.
const FIRST_ID: usize = 21_300_000;
const DEFAULT_PIXELS_PER_UNIT: f64 = 100.0;
/// The nine usual pivots, as fractions from the top-left.
const ALIGNMENTS: [[f64; 2]; 9] = [
    [0.5, 0.5],
    [0.0, 0.0],
    [0.5, 0.0],
    [1.0, 0.0],
    [0.0, 0.5],
    [1.0, 0.5],
    [0.0, 1.0],
    [0.5, 1.0],
    [1.0, 1.0],
];

pub(super) struct Importer {
    pub(super) image: PathBuf,
    pub(super) pixels_per_unit: f64,
    is_sliced: bool,
    /// Each with its name.
    pub(super) sprites: Vec<(String, Result<Sprite>)>,
}

#[derive(Clone)]
pub(super) struct Sprite {
    id: String,
    pub(super) region: Rect,
    /// As fractions from the top-left.
    pub(super) pivot: Option<Point>,
    /// Left, top, right and bottom.
    pub(super) borders: [f64; 4],
    /// Its custom physics shape, in its pixels.
    pub(super) rings: Vec<Vec<Point>>,
}

/// From the coordinates of a physics shape to the pixels of the sprite that has this region.
pub(super) fn shape_to_pixels(region: Rect) -> Affine {
    Affine::scaling(Point::new(1.0, -1.0), region.size() * 0.5)
}

/// The block that holds each sprite's physics shape, in the order of the sprites.
pub(super) fn shape_blocks<'a>(lines: &'a [Line<'a>]) -> Vec<Block<'a>> {
    let importer = Block(lines).nested("TextureImporter");
    let sheet = importer.nested("spriteSheet");
    match importer.number("spriteMode") == Some(MULTIPLE) {
        true => sheet.nested("sprites").items().collect(),
        false => vec![sheet],
    }
}

impl Importer {
    /// `path` is the image's own with `.meta` added.
    pub(super) fn parse(text: &str, path: &Path) -> Result<Self> {
        let lines = Line::all_in(text);
        let importer = Block(&lines).nested("TextureImporter");
        if importer.0.is_empty() {
            let error =
                Error::invalid("these are Unity's settings for something that is no plain image");
            return Err(error.with_fix("name the file itself, without .meta"));
        }
        let image = paths::beside(path, &paths::stem(path));
        let size =
            Point::of_size(decode::dimensions(&image).map_err(|error| error.at("its image"))?);
        let no_mode =
            || Error::invalid("it has no spriteMode").with_fix("import the image again in Unity");
        let is_sliced = importer.number("spriteMode").ok_or_else(no_mode)? == MULTIPLE;

        let stem = paths::stem(&image);
        let listed_ids = listed_ids(importer);
        let mut sprites = Vec::new();
        for (index, block) in shape_blocks(&lines).into_iter().enumerate() {
            if !is_sliced {
                let whole = Rect::new(0.0, 0.0, size.x, size.y);
                let sprite = Sprite::new(whole, importer, ["spritePivot", "spriteBorder"], block);
                sprites.push((stem.clone(), sprite));
                continue;
            }
            let name = block.text("name").filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| format!("{stem}_{index}"));
            let own_id = block.text("internalID").filter(|id| id != "0");
            let id = own_id.or_else(|| listed_ids.get(&name).cloned());
            let id = id.unwrap_or_else(|| (FIRST_ID + 2 * index).to_string());
            let sprite = Sprite::of_slice(block, size.y);
            sprites.push((name, sprite.map(|sprite| Sprite { id, ..sprite })));
        }
        let pixels_per_unit = importer
            .number("spritePixelsToUnits")
            .filter(|&count| count > 0.0);
        Ok(Self {
            image,
            pixels_per_unit: pixels_per_unit.unwrap_or(DEFAULT_PIXELS_PER_UNIT),
            is_sliced,
            sprites,
        })
    }

    /// The sprite that a prefab means by this `fileID`, with its name.
    pub(super) fn sprite(&self, id: &str) -> Option<(&String, &Sprite)> {
        let mut sound = self
            .sprites
            .iter()
            .filter_map(|(name, sprite)| Some((name, sprite.as_ref().ok()?)));
        sound.find(|(_, sprite)| !self.is_sliced || sprite.id == id)
    }
}

/// The ids in the tables of older versions, by their names.
fn listed_ids(importer: Block) -> HashMap<String, String> {
    let mut ids = HashMap::new();
    for (id, name) in importer
        .nested("fileIDToRecycleName")
        .0
        .iter()
        .map(Line::pair)
    {
        ids.entry(unquoted(name)).or_insert(id.into());
    }
    for item in importer.nested("internalIDToNameTable").items() {
        if let Some((id, name)) = item.nested("first").text("213").zip(item.text("second")) {
            ids.entry(name).or_insert(id);
        }
    }
    ids
}

impl Sprite {
    fn of_slice(slice: Block, image_height: f64) -> Result<Self> {
        let Some([x, y, w, h]) = slice.numbers("rect", ["x", "y", "width", "height"]) else {
            let error = Error::invalid("its rect is missing or incomplete");
            return Err(error.with_fix(SLICE_AGAIN).at_line(slice.0[0].number));
        };
        let region = Rect::new(x, image_height - y - h, w, h);
        Self::new(region, slice, ["pivot", "border"], slice)
    }

    fn new(
        region: Rect,
        settings: Block,
        [pivot, border]: [&str; 2],
        shapes: Block,
    ) -> Result<Self> {
        let broken = || {
            let error = Error::invalid("a point of its physics shape is broken");
            error.with_fix("draw the shape again in Unity's Sprite Editor")
        };
        let mut rings = shapes.rings("physicsShape").ok_or_else(broken)?;
        rings.retain(|ring| ring.len() >= 3);
        let borders = settings.numbers(border, ["x", "w", "z", "y"]);
        Ok(Self {
            id: String::new(),
            region,
            pivot: pivot_in(settings, pivot),
            borders: borders.unwrap_or_default(),
            rings: shape_to_pixels(region).apply_to_rings(rings),
        })
    }
}

/// `custom_key` holds it unless it is one of the usual ones.
fn pivot_in(settings: Block, custom_key: &str) -> Option<Point> {
    match ALIGNMENTS.get(settings.number("alignment")? as usize) {
        Some(&usual) => Some(usual.into()),
        None => settings
            .point(custom_key)
            .map(|pivot| Point::new(pivot.x, 1.0 - pivot.y)),
    }
}

/// The pivot of an image that Unity takes as one sprite.
pub(crate) fn single_pivot(image: &Path) -> Option<Point> {
    let text = text::read(&paths::with_added_extension(image, "meta")).ok()?;
    let lines = Line::all_in(&text);
    let importer = Block(&lines).nested("TextureImporter");
    pivot_in(importer, "spritePivot").filter(|_| importer.number("spriteMode") == Some(SINGLE))
}

pub(crate) fn parse(text: &str, path: &Path) -> Result<Atlas> {
    let importer = Importer::parse(text, path)?;
    if importer.sprites.is_empty() {
        return Err(Error::invalid("the image has no slices yet").with_fix(SLICE_AGAIN));
    }
    let mut atlas = Atlas {
        is_sliced: importer.is_sliced,
        ..Atlas::default()
    };
    atlas.page_for(importer.image);
    for (name, sprite) in importer.sprites {
        let entry = sprite.map(|sprite| {
            let shapes = Vec::from_iter(sprite.rings.into_iter().map(Shape::ring));
            Entry {
                pivot: sprite.pivot,
                hitboxes: (!shapes.is_empty()).then(|| Boxes::of_game(Some((None, shapes)), [])),
                ..Entry::new(name.clone(), 0, sprite.region, Turn::Upright)
            }
        });
        atlas.add_entry(&name, entry);
    }
    Ok(atlas)
}
