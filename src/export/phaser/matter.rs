//! PhysicsEditor's JSON, for Phaser's Matter physics.

use serde_json::{Value, json};
use std::f64::consts::PI;

use super::{atlas, bodies};
use crate::error::Result;
use crate::export::format::{CENTER, Format, Job, Output, as_fitted};
use crate::fit::Fit;
use crate::geometry::{Point, Primitive, Shape, ShapeKind, ring};
use crate::hitboxes::FrameEntry;

pub(in crate::export) const FORMAT: Format = Format {
    name: "phaser-matter",
    title: "Phaser Matter",
    extension: "json",
    shapes: ShapeKind::ALL,
    adapt: as_fitted,
    default_origin: CENTER,
    needs_images: Some(atlas::has_turned_frames),
    write,
};

/// Phaser takes a body to be symmetric if its centre of mass is within this share of its size from
/// the middle of its bounds.
const SYMMETRY_TOLERANCE: f64 = 1e-4;

fn write(job: &Job, output: &mut Output) -> Result<()> {
    bodies::write(job, output, |_, entry, shape| {
        body(entry, shape, job.options.fit.fit)
    });
    Ok(())
}

fn body(entry: &FrameEntry, shape: &Shape, fit: Fit) -> Value {
    let center = center_of_mass(shape);
    let canvas = Point::of_size(entry.size);
    let offset = render_offset(shape, center, canvas);
    let fixtures: Vec<Value> = shape
        .primitives()
        .into_iter()
        .map(|part| fixture(part, fit))
        .collect();
    json!({
        "type": "fromPhysicsEditor",
        "label": entry.name,
        "render": {"sprite": {"xOffset": offset.x, "yOffset": offset.y}},
        "originOffset": vector(center - entry.origin),
        "originX": center.x / canvas.x,
        "originY": center.y / canvas.y,
        "fixtures": fixtures,
    })
}

/// Phaser draws the sprite from the centre of mass, except that it takes a symmetric body to be in
/// the middle of its frame. This offset, in fractions of the canvas, makes up for that.
fn render_offset(shape: &Shape, center: Point, canvas: Point) -> Point {
    let bounds = shape.bounds();
    let off_middle = center - bounds.center();
    let seems_symmetric = (off_middle.x / bounds.w).abs() < SYMMETRY_TOLERANCE
        && (off_middle.y / bounds.h).abs() < SYMMETRY_TOLERANCE;
    if seems_symmetric {
        Point::new(center.x / canvas.x, center.y / canvas.y) - CENTER
    } else {
        Point::default()
    }
}

fn center_of_mass(shape: &Shape) -> Point {
    let pieces = match shape {
        Shape::Hull(hull) => std::slice::from_ref(&hull.points),
        Shape::Polygon(polygon) => &polygon.pieces,
        Shape::Rect(_) | Shape::Circle(_) | Shape::Capsule(_) | Shape::Obb(_) => {
            return shape.bounds().center();
        }
    };
    let mut center = Point::default();
    for piece in pieces {
        center = center + ring::centroid(piece) * (ring::area(piece) / shape.area());
    }
    center
}

/// Matter makes a circle a polygon with its corners on the circle. With this radius, that polygon's
/// sides clear a circle of the given one.
fn circumscribing_radius(radius: f64) -> f64 {
    // Matter gives it a side for each px of radius, within these bounds.
    let sides = radius.clamp(10.0, 25.0);
    radius / (PI / sides).cos()
}

fn fixture(part: Primitive, fit: Fit) -> Value {
    match part {
        Primitive::Circle(circle) => {
            let radius = match fit {
                Fit::Enclose => circumscribing_radius(circle.r),
                Fit::Balanced => circle.r,
            };
            json!({"circle": {"x": circle.x, "y": circle.y, "radius": radius}})
        }
        Primitive::Convex(points) => {
            let vertices: Vec<Value> = points.into_iter().map(vector).collect();
            json!({"vertices": [vertices]})
        }
    }
}

fn vector(point: Point) -> Value {
    json!({"x": point.x, "y": point.y})
}
