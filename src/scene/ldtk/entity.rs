//! How LDtk fits an entity's tile to the entity's box.

use super::project::{Entity, EntityKind};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::limits::check_sprite_count;

/// A part of the tile, and where in the layer it is drawn.
pub(super) struct Piece {
    pub(super) part: Rect,
    pub(super) drawn: Rect,
}

/// `tile` is its region of the image.
pub(super) fn pieces(
    entity: &Entity,
    [_, _, width, height]: [u32; 4],
    kind: &EntityKind,
) -> Result<Vec<Piece>> {
    let tile = Point::of_size((width, height));
    let size = Point::new(
        entity.width.unwrap_or(tile.x),
        entity.height.unwrap_or(tile.y),
    );
    if tile.x * tile.y == 0.0 || size.x <= 0.0 || size.y <= 0.0 {
        return Ok(Vec::new());
    }
    let pivot = Point::from(entity.pivot);
    let hung_from_pivot = |size: Point| {
        let corner = Point::from(entity.px) - pivot.scaled(size);
        Rect::new(corner.x, corner.y, size.x, size.y)
    };
    let stretch = size.unscaled(tile);
    // The part of the tile that fits the box at this scale, taken about the pivot.
    let cropped = |scale: f64| {
        let kept = Point::new(
            (size.x / scale).round().clamp(1.0, tile.x),
            (size.y / scale).round().clamp(1.0, tile.y),
        );
        let corner = pivot.scaled(tile - kept);
        Piece {
            part: Rect::new(corner.x.floor(), corner.y.floor(), kept.x, kept.y),
            drawn: hung_from_pivot(kept * scale),
        }
    };
    let whole = |drawn: Point| Piece {
        part: Rect::new(0.0, 0.0, tile.x, tile.y),
        drawn: hung_from_pivot(drawn),
    };
    Ok(vec![match kind.tile_render_mode.as_str() {
        "Repeat" => return repeated(Rect::new(0.0, 0.0, tile.x, tile.y), hung_from_pivot(size)),
        "NineSlice" => return nine_slices(tile, kind.nine_slice_borders, hung_from_pivot(size)),
        "Stretch" => whole(size),
        "Cover" => cropped(stretch.x.max(stretch.y)),
        "FullSizeCropped" | "Crop" => cropped(1.0),
        "FullSizeUncropped" => whole(tile),
        _ => whole(tile * stretch.x.min(stretch.y)),
    }])
}

/// The corners keep their size, and the rest is repeated to fill `area`.
fn nine_slices(
    tile: Point,
    [top, right, bottom, left]: [f64; 4],
    area: Rect,
) -> Result<Vec<Piece>> {
    let cell = |rect: Rect, index: usize| {
        let columns = [0.0, left, rect.w - right, rect.w];
        let rows = [0.0, top, rect.h - bottom, rect.h];
        let (column, row) = (index % 3, index / 3);
        Rect::new(
            rect.x + columns[column],
            rect.y + rows[row],
            columns[column + 1] - columns[column],
            rows[row + 1] - rows[row],
        )
    };
    let mut pieces = Vec::new();
    for index in 0..9 {
        let [part, drawn] =
            [Rect::new(0.0, 0.0, tile.x, tile.y), area].map(|whole| cell(whole, index));
        if part.w.min(part.h) >= 1.0 && drawn.w.min(drawn.h) > 0.0 {
            pieces.extend(repeated(part, drawn)?);
        }
    }
    Ok(pieces)
}

/// Copies from the top-left corner of `area`, cut off at its other sides.
fn repeated(part: Rect, area: Rect) -> Result<Vec<Piece>> {
    let tile = Point::new(part.w, part.h);
    let columns = (area.w / tile.x).ceil() as usize;
    let rows = (area.h / tile.y).ceil() as usize;
    check_sprite_count(columns.saturating_mul(rows))?;
    let piece = |index: usize| {
        let start = Point::new((index % columns) as f64, (index / columns) as f64).scaled(tile);
        let width = tile.x.min((area.w - start.x).ceil());
        let height = tile.y.min((area.h - start.y).ceil());
        Piece {
            part: Rect::new(part.x, part.y, width, height),
            drawn: Rect::new(area.x + start.x, area.y + start.y, width, height),
        }
    };
    Ok((0..columns * rows).map(piece).collect())
}
