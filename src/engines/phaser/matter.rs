//! PhysicsEditor's JSON, for Phaser's Matter physics.

use std::f64::consts::PI;

use serde_json::{Value, json};

use super::{atlas, bodies};
use crate::engines::writer::{CENTER, Format, Job, Output, as_fitted};
use crate::error::Result;
use crate::fit::Fit;
use crate::geometry::{Compound, Point, Primitive, Rect, Shape, ShapeKind, ring};
use crate::hitboxes::FrameEntry;

pub(crate) const FORMAT: Format = Format {
    name: "phaser-matter",
    title: "Phaser Matter",
    extension: "json",
    shapes: ShapeKind::ALL,
    unites_shapes: true,
    adapt: as_fitted,
    leads_with_body: true,
    default_origin: CENTER,
    needs_images: Some(atlas::has_turned_frames),
    write,
};

/// Phaser takes a body to be symmetric if its centre of mass is within this share of its size from
/// the middle of its bounds.
const SYMMETRY_TOLERANCE: f64 = 1e-4;

fn write(job: &Job, output: &mut Output) -> Result<()> {
    bodies::write(job, output, |frame, entry, hitbox| {
        // Only a shape that was fitted here has its radius adjusted to keep enclosing the art.
        let is_plain = frame.is_fitted() && !frame.options.has_roles();
        let fit = if is_plain {
            frame.options.fit_options().fit
        } else {
            Fit::Balanced
        };
        body(entry, hitbox, fit)
    })
}

fn body(entry: &FrameEntry, hitbox: &Compound, fit: Fit) -> Value {
    let center = center_of_mass(hitbox);
    let canvas = Point::of_size(entry.size);
    let offset = render_offset(hitbox.bounds().unwrap_or_default(), center, canvas);
    let parts = hitbox.primitives();
    let fixtures: Vec<Value> = parts.map(|part| fixture(part, fit)).collect();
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
fn render_offset(bounds: Rect, center: Point, canvas: Point) -> Point {
    let off_middle = center - bounds.center();
    let seems_symmetric = (off_middle.x / bounds.w).abs() < SYMMETRY_TOLERANCE
        && (off_middle.y / bounds.h).abs() < SYMMETRY_TOLERANCE;
    if seems_symmetric {
        center.unscaled(canvas) - CENTER
    } else {
        Point::default()
    }
}

/// As Matter works it out: each fixture weighs its area, even where fixtures overlap.
fn center_of_mass(hitbox: &Compound) -> Point {
    if let [symmetric @ (Shape::Rect(_) | Shape::Circle(_) | Shape::Capsule(_) | Shape::Obb(_))] =
        hitbox.shapes()
    {
        return symmetric.bounds().center();
    }
    let mut moment = Point::default();
    let mut total_area = 0.0;
    for part in hitbox.primitives() {
        let (center, area) = match part {
            Primitive::Convex(points) => (ring::centroid(&points), ring::area(&points)),
            Primitive::Circle(circle) => {
                // Matter rounds the number of sides up to an even one.
                let sides = (least_sides(circle.r) / 2.0).ceil() * 2.0;
                let area = sides / 2.0 * libm::sin(2.0 * PI / sides) * circle.r * circle.r;
                (circle.center(), area)
            }
        };
        moment = moment + center * area;
        total_area += area;
    }
    moment * (1.0 / total_area)
}

/// Matter makes a circle a polygon, with a side for each px of radius, within bounds.
fn least_sides(radius: f64) -> f64 {
    radius.clamp(10.0, 25.0)
}

/// That polygon has its corners on the circle. With this radius, its sides clear a circle of the
/// given one.
fn circumscribing_radius(radius: f64) -> f64 {
    radius / libm::cos(PI / least_sides(radius))
}

fn fixture(part: Primitive, fit: Fit) -> Value {
    match part {
        Primitive::Circle(circle) => {
            let radius = match fit {
                Fit::Enclose => circumscribing_radius(circle.r),
                Fit::Balanced | Fit::Inside => circle.r,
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
