//! Tiled maps as scenes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tiled::{
    FillMode, Layer, LayerTile, LayerType, ObjectAlignment, ObjectShape, Orientation, TileLayer,
    TileRenderSize, Tileset,
};

use super::SceneOptions;
use super::draft::{Art, Draft, Written};
use super::row::GROUP_SEPARATOR;
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::paths;
use crate::geometry::Point;
use crate::limits::check_position;
use crate::mask::Transform;
use crate::source::atlas::Atlas;

pub(super) fn read(path: &Path, options: &SceneOptions, draft: &mut Draft) -> Result<()> {
    let (map, files) = crate::source::tiled::load(|loader| loader.load_tmx_map(path))?;
    if map.orientation != Orientation::Orthogonal {
        return Err(Error::invalid(format!(
            "the map is {}, and only orthogonal maps can be read; list its sprites in a CSV scene",
            map.orientation
        )));
    }
    let written = Written(Some((draft.files.len() as u32 - 1, 0)));
    let cell = Point::new(map.tile_width.into(), map.tile_height.into());
    let mut reader = Reader {
        options,
        draft,
        written,
        cell,
        tilesets: Vec::new(),
        tileset_ids: HashMap::new(),
        skipped: [0; 2],
    };
    map.layers()
        .try_for_each(|layer| reader.layer(layer, &Parents::default()))?;
    let [shapes, images] = reader.skipped;
    if shapes + images > 0 {
        let message = format!(
            "only tiles are sprites; shape objects ({shapes}) and image layers ({images}) were skipped"
        );
        draft
            .warnings
            .push(Warning::new(WarningKind::Input, path, message));
    }
    draft.files.extend(files);
    Ok(())
}

/// What a layer inherits.
#[derive(Default)]
struct Parents {
    offset: Point,
    groups: String,
    hidden: bool,
}

/// A tile as some layer or object shows it.
struct Shown<'a> {
    tileset: &'a Tileset,
    id: u32,
    /// Horizontal, vertical and diagonal.
    flips: [bool; 3],
    /// The size that it is stretched to; 0 for its own.
    size: Point,
    position: Point,
    /// The point of its box that lies at `position`, as fractions.
    anchor: Point,
    rotation: f64,
    name: &'a str,
    class: &'a str,
}

/// The art and the size of each tile, by its id.
type Tiles = HashMap<u32, (u32, Point)>;

struct Reader<'a> {
    options: &'a SceneOptions,
    draft: &'a mut Draft,
    written: Written,
    cell: Point,
    /// The tilesets read so far, with their files unless they are embedded.
    tilesets: Vec<(Option<PathBuf>, Tiles)>,
    tileset_ids: HashMap<*const Tileset, usize>,
    /// Shape objects and image layers.
    skipped: [usize; 2],
}

impl Reader<'_> {
    fn layer(&mut self, layer: Layer, parents: &Parents) -> Result<()> {
        let named = self
            .options
            .between
            .as_ref()
            .is_some_and(|between| between.contains(&layer.name));
        let own = Parents {
            offset: parents.offset + Point::new(layer.offset_x.into(), layer.offset_y.into()),
            groups: format!("{}{}{GROUP_SEPARATOR}", parents.groups, layer.name),
            hidden: (parents.hidden || !layer.visible) && !named,
        };
        self.draft.declared_groups.insert(layer.name.clone());
        let in_layer = |error: Error| error.at(format!("layer \"{}\"", layer.name));
        match layer.layer_type() {
            LayerType::Group(group) => {
                return group.layers().try_for_each(|child| self.layer(child, &own));
            }
            _ if own.hidden => {}
            LayerType::Image(_) => self.skipped[1] += 1,
            LayerType::Tiles(tiles) => cells(&tiles)
                .try_for_each(|(x, y, tile)| self.cell(x, y, tile, &own))
                .map_err(in_layer)?,
            LayerType::Objects(objects) => {
                for object in objects.objects().filter(|object| object.visible) {
                    self.object(&object, &own)
                        .map_err(|error| in_layer(error.at(format!("object {}", object.id()))))?;
                }
            }
        }
        Ok(())
    }

    fn cell(&mut self, x: i64, y: i64, tile: LayerTile, layer: &Parents) -> Result<()> {
        let tileset = tile.get_tileset();
        let shown = Shown {
            tileset,
            id: tile.id(),
            flips: [tile.flip_h, tile.flip_v, tile.flip_d],
            size: if tileset.tile_render_size == TileRenderSize::Grid {
                self.cell
            } else {
                Point::default()
            },
            position: Point::new(x as f64 * self.cell.x, (y + 1) as f64 * self.cell.y),
            anchor: Point::new(0.0, 1.0),
            rotation: 0.0,
            name: "",
            class: "",
        };
        self.add(&shown, layer, false)
    }

    fn object(&mut self, object: &tiled::Object, layer: &Parents) -> Result<()> {
        let (Some(tile), ObjectShape::Rect { width, height }) = (object.get_tile(), &object.shape)
        else {
            self.skipped[0] += 1;
            return Ok(());
        };
        let shown = Shown {
            tileset: tile.get_tileset(),
            id: tile.id(),
            flips: [tile.flip_h, tile.flip_v, tile.flip_d],
            size: Point::new(decimal(*width), decimal(*height)),
            position: Point::new(decimal(object.x), decimal(object.y)),
            anchor: anchor(tile.get_tileset().object_alignment),
            rotation: decimal(object.rotation),
            name: &object.name,
            class: &object.user_type,
        };
        self.add(&shown, layer, true)
    }

    /// An object keeps its anchor as its origin; a cell's origin is its top-left.
    fn add(&mut self, shown: &Shown, layer: &Parents, is_object: bool) -> Result<()> {
        let (art, own) = self.art(shown.tileset, shown.id)?;
        let size = Point::new(
            if shown.size.x == 0.0 {
                own.x
            } else {
                shown.size.x
            },
            if shown.size.y == 0.0 {
                own.y
            } else {
                shown.size.y
            },
        );
        let mut scale = Point::new(size.x / own.x, size.y / own.y);
        if shown.tileset.fill_mode == FillMode::PreserveAspectFit {
            scale = Point::new(scale.x.min(scale.y), scale.x.min(scale.y));
        }
        let drawn = Point::new(own.x * scale.x, own.y * scale.y);
        let nudge = Point::new(
            f64::from(shown.tileset.offset_x) * scale.x,
            f64::from(shown.tileset.offset_y) * scale.y,
        );
        // From the position to the drawn top-left corner, before rotation.
        let corner = nudge + (size - drawn) * 0.5
            - Point::new(shown.anchor.x * size.x, shown.anchor.y * size.y);
        let [flip_x, flip_y, diagonal] = shown.flips;
        let upright = Transform {
            origin: Point::default(),
            flip_x,
            flip_y,
            scale,
            rotation: shown.rotation,
        };
        let (shift, transform) = if diagonal {
            // A transposed tile keeps its bottom-left corner.
            let turned = Transform {
                origin: Point::new(0.0, 1.0),
                flip_x: flip_y,
                flip_y: !flip_x,
                scale,
                rotation: shown.rotation + 90.0,
            };
            (corner + Point::new(0.0, drawn.y - drawn.x), turned)
        } else if is_object {
            (
                Point::default(),
                Transform {
                    origin: Point::new(-corner.x / drawn.x, -corner.y / drawn.y),
                    ..upright
                },
            )
        } else {
            (corner, upright)
        };
        let position = layer.offset
            + shown.position
            + shift.turned(Point::heading(shown.rotation.to_radians()));
        check_position(position.x, position.y).and(transform.check())?;
        let tile = shown.tileset.get_tile(shown.id);
        let class = if shown.class.is_empty() {
            tile.as_ref().map_or("", |tile| &tile.user_type)
        } else {
            shown.class
        };
        self.draft.add_sprite(
            art,
            (position, transform),
            [shown.name, &format!("{}{class}", layer.groups)],
            self.written,
        )
    }

    /// Tilesets are read when a tile of theirs is first needed.
    fn art(&mut self, tileset: &Tileset, id: u32) -> Result<(u32, Point)> {
        let index = match self.tileset_ids.get(&std::ptr::from_ref(tileset)) {
            Some(&index) => index,
            None => self.read_tileset(tileset)?,
        };
        self.tilesets[index].1.get(&id).copied().ok_or_else(|| {
            Error::invalid(format!(
                "the tileset \"{}\" has no tile {id}; remove it from the map in Tiled",
                tileset.name
            ))
        })
    }

    fn read_tileset(&mut self, tileset: &Tileset) -> Result<usize> {
        let file = &tileset.source;
        // Templates reach the map's tileset files again, by another path.
        let identity = (paths::extension(file) != "tmx").then(|| paths::identity(file));
        let known = self
            .tilesets
            .iter()
            .position(|(other, _)| identity.is_some() && *other == identity);
        if known.is_none() {
            let read = Atlas::from_tileset(tileset, file)
                .and_then(|atlas| atlas.cut(file, &self.options.read));
            let mut source =
                read.map_err(|error| error.at(format!("tileset \"{}\"", tileset.name)))?;
            self.draft.files.extend(source.files());
            self.draft.warnings.append(&mut source.warnings);
            let tiles = source.frames.into_iter().filter_map(|frame| {
                let size = Point::new(frame.mask.size().0.into(), frame.mask.size().1.into());
                Some((
                    frame.tile_id?,
                    (self.draft.add_art(Art::Loaded(Box::new(frame))), size),
                ))
            });
            let tiles = tiles.collect();
            self.tilesets.push((identity, tiles));
        }
        let index = known.unwrap_or(self.tilesets.len() - 1);
        self.tileset_ids.insert(tileset, index);
        Ok(index)
    }
}

/// The number that was written, which the `tiled` crate has rounded to 32 bits.
fn decimal(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

fn anchor(alignment: ObjectAlignment) -> Point {
    use ObjectAlignment::*;
    let place = [
        TopLeft,
        Top,
        TopRight,
        Left,
        Center,
        Right,
        BottomLeft,
        Bottom,
        BottomRight,
    ]
    .iter()
    .position(|&each| each == alignment);
    place.map_or(Point::new(0.0, 1.0), |place| {
        Point::new((place % 3) as f64, (place / 3) as f64) * 0.5
    })
}

/// The layer's tiles, row by row; in an infinite layer, chunk by chunk.
fn cells<'m>(layer: &TileLayer<'m>) -> Box<dyn Iterator<Item = (i64, i64, LayerTile<'m>)> + 'm> {
    let block = |width: u32, height: u32| {
        (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| (x, y)))
    };
    match *layer {
        TileLayer::Finite(layer) => Box::new(
            block(layer.width(), layer.height())
                .filter_map(move |(x, y)| Some((x.into(), y.into(), layer.get_tile(x, y)?))),
        ),
        TileLayer::Infinite(layer) => {
            const SIDE: u32 = tiled::ChunkData::WIDTH;
            let mut chunks: Vec<_> = layer.chunks().collect();
            chunks.sort_by_key(|&((x, y), _)| (y, x));
            Box::new(chunks.into_iter().flat_map(move |((left, top), chunk)| {
                let at =
                    |first: i32, step: i32| i64::from(first) * i64::from(SIDE) + i64::from(step);
                block(SIDE, SIDE).filter_map(move |(x, y)| {
                    Some((at(left, x), at(top, y), chunk.get_tile(x, y)?))
                })
            }))
        }
    }
}
