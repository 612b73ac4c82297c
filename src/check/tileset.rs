//! Audits the collision shapes of a Tiled tileset.

use std::f64::consts::TAU;
use std::path::Path;

use rayon::prelude::*;
use tiled::{ObjectData, ObjectShape};

use super::{Check, CheckOptions, Finding};
use crate::error::{Error, Result, Setting, Warning, WarningKind, phrase};
use crate::files::mentioned_files;
use crate::format;
use crate::geometry::{Capsule, Point, Rect, Shape};
use crate::hitboxes::{CURVE_STEPS, Part};
use crate::source::atlas::Atlas;
use crate::source::tiled::load_tileset;

/// Tiles without shapes are scenery, and are left out.
pub(super) fn check(path: &Path, options: &CheckOptions) -> Result<Check> {
    let tileset = load_tileset(path)?;
    let source = Atlas::from_tileset(&tileset, path)?.cut(path, &options.read)?;
    let mut check = Check {
        files: [source.files(), mentioned_files(path)].concat(),
        ..Check::default()
    };
    let mut drawn = Vec::new();
    let mut skipped = 0;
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
        let fix = phrase![
            "draw some in Tiled, or add them with export ",
            Setting::Target.to("tiled")
        ];
        return Err(Error::invalid("no tile has a collision shape to check").with_fix(fix));
    }
    if skipped > 0 {
        let message = format!(
            "skipped {} without area, such as points and open lines",
            format::count(skipped, "collision object")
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

/// In the tile's pixels, or `None` for an object with no area. An object turns about its own x, y.
fn outline(object: &ObjectData) -> Option<Vec<Point>> {
    let ring = unplaced_outline(&object.shape).filter(|ring| ring.len() >= 3)?;
    let position = Point::new(object.x.into(), object.y.into());
    let turn = Point::heading(f64::from(object.rotation).to_radians());
    Some(
        ring.into_iter()
            .map(|point| position + point.turned(turn))
            .collect(),
    )
}

fn unplaced_outline(shape: &ObjectShape) -> Option<Vec<Point>> {
    let box_of = |width: f32, height: f32| {
        let rect = Rect::new(0.0, 0.0, width.into(), height.into());
        (rect.w * rect.h != 0.0).then_some(rect)
    };
    match *shape {
        ObjectShape::Rect { width, height } => Some(box_of(width, height)?.corners().into()),
        ObjectShape::Ellipse { width, height } => box_of(width, height).map(ellipse_in),
        ObjectShape::Capsule { width, height } => box_of(width, height).map(capsule_in),
        // A line that ends where it began is meant as a polygon.
        ObjectShape::Polyline { ref points } if points.first() != points.last() => None,
        ObjectShape::Polygon { ref points } | ObjectShape::Polyline { ref points } => Some(
            points
                .iter()
                .map(|&(x, y)| Point::new(x.into(), y.into()))
                .collect(),
        ),
        _ => None,
    }
}

/// `rect` must have its corner at 0,0, so that its centre is also its two radii.
fn ellipse_in(rect: Rect) -> Vec<Point> {
    let center = rect.center();
    let point = |step: usize| {
        center + Point::heading(step as f64 * TAU / CURVE_STEPS as f64).scaled(center)
    };
    (0..CURVE_STEPS).map(point).collect()
}

fn capsule_in(rect: Rect) -> Vec<Point> {
    let r = rect.w.min(rect.h) / 2.0;
    let capsule = Capsule {
        a: Point::new(r, r),
        b: Point::new(rect.w - r, rect.h - r),
        r,
    };
    Shape::Capsule(capsule).rings(CURVE_STEPS).concat()
}
