//! Audits the collision shapes of a Tiled tileset.

use std::f64::consts::TAU;
use std::path::Path;

use rayon::prelude::*;
use tiled::{ObjectData, ObjectShape};

use super::{Check, CheckOptions, Finding};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::export::hitbox_file::{CURVE_STEPS, Part};
use crate::geometry::{Capsule, Point, Rect, Shape};
use crate::source::atlas::Atlas;
use crate::words;

/// Tiles without shapes are scenery, and are left out.
pub(super) fn check(path: &Path, options: &CheckOptions) -> Result<Check> {
    let (tileset, _) = crate::source::tiled::load(|loader| loader.load_tsx_tileset(path))?;
    let source = Atlas::from_tileset(&tileset, path)?.cut(path, &options.read)?;
    let mut check = Check {
        files: source.files(),
        ..Check::default()
    };
    let (mut drawn, mut skipped) = (Vec::new(), 0);
    for frame in source.frames {
        let tile = frame.tile_id.and_then(|id| tileset.get_tile(id));
        let objects = tile
            .as_ref()
            .and_then(|tile| tile.collision.as_ref())
            .map_or(&[][..], |group| group.object_data());
        let parts: Vec<Part> = objects
            .iter()
            .filter_map(outline)
            .map(|ring| vec![ring])
            .collect();
        skipped += objects.len() - parts.len();
        if !parts.is_empty() {
            drawn.push((frame, parts));
        }
    }
    if drawn.is_empty() {
        return Err(Error::invalid(
            "no tile has a collision shape to check; draw some in Tiled, or add them with export --to tiled",
        ));
    }
    if skipped > 0 {
        let message = format!(
            "skipped {} without area, such as points and open lines",
            words::count(skipped, "collision object")
        );
        check
            .warnings
            .push(Warning::new(WarningKind::Input, path, message));
    }
    let findings: Vec<_> = drawn
        .into_par_iter()
        .map(|(frame, parts)| Finding::measured(frame, vec![parts], options))
        .collect();
    check.findings = findings.into_iter().collect::<Result<_>>()?;
    Ok(check)
}

/// In the tile's pixels. An object turns about its own x, y.
fn outline(object: &ObjectData) -> Option<Vec<Point>> {
    let boxed = |width: f32, height: f32| {
        Some(Rect {
            x: 0.0,
            y: 0.0,
            w: width.into(),
            h: height.into(),
        })
        .filter(|rect| rect.w * rect.h != 0.0)
    };
    let ring: Vec<Point> = match &object.shape {
        ObjectShape::Rect { width, height } => boxed(*width, *height)?.corners().into(),
        ObjectShape::Ellipse { width, height } => {
            let half = boxed(*width, *height)?.center();
            let ways =
                (0..CURVE_STEPS).map(|step| Point::heading(step as f64 * TAU / CURVE_STEPS as f64));
            ways.map(|way| half + Point::new(way.x * half.x, way.y * half.y))
                .collect()
        }
        ObjectShape::Capsule { width, height } => {
            let rect = boxed(*width, *height)?;
            let r = rect.w.min(rect.h) / 2.0;
            Shape::Capsule(Capsule {
                a: Point::new(r, r),
                b: Point::new(rect.w - r, rect.h - r),
                r,
            })
            .rings(CURVE_STEPS)
            .concat()
        }
        ObjectShape::Polyline { points } if points.first() != points.last() => return None,
        ObjectShape::Polygon { points } | ObjectShape::Polyline { points } => points
            .iter()
            .map(|&(x, y)| Point::new(x.into(), y.into()))
            .collect(),
        _ => return None,
    };
    let (place, turn) = (
        Point::new(object.x.into(), object.y.into()),
        Point::heading(f64::from(object.rotation).to_radians()),
    );
    (ring.len() >= 3).then(|| {
        ring.into_iter()
            .map(|point| place + point.turned(turn))
            .collect()
    })
}
