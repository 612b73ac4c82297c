//! Body sizes for Phaser's Arcade physics, which has only upright rects and circles.

use serde_json::{Value, json};

use super::{atlas, bodies};
use crate::engines::writer::{CENTER, Format, Job, Output};
use crate::error::Result;
use crate::fit::Fit;
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Circle, Point, Shape, ShapeKind};

pub(crate) const FORMAT: Format = Format {
    name: "phaser-arcade",
    title: "Phaser Arcade",
    extension: "json",
    shapes: &[ShapeKind::Rect, ShapeKind::Circle],
    unites_shapes: false,
    adapt: with_whole_radius,
    leads_with_body: true,
    default_origin: CENTER,
    needs_images: Some(atlas::has_turned_frames),
    write,
};

/// Arcade rounds a radius down, which would shrink the circle and shift it up and left.
fn with_whole_radius(shape: Shape, fit: Fit) -> Shape {
    let Shape::Circle(circle) = shape else {
        return shape;
    };
    let radius = match fit {
        Fit::Enclose => (circle.r - ROUNDING).ceil(),
        Fit::Balanced => circle.r.round(),
        Fit::Inside => (circle.r + ROUNDING).floor(),
    };
    Shape::Circle(Circle::at(circle.center(), radius.max(1.0)))
}

fn write(job: &Job, output: &mut Output) -> Result<()> {
    bodies::write(job, output, |frame, _, hitbox| {
        body(&hitbox.shapes()[0], FORMAT.origin_of(frame, job.options))
    })
}

/// The arguments of `setSize` or `setCircle`, of `setOffset` and of `setOrigin`.
fn body(shape: &Shape, origin: Point) -> Value {
    let bounds = shape.bounds();
    let mut body = match shape {
        Shape::Circle(circle) => json!({"shape": "circle", "radius": circle.r}),
        _ => json!({"shape": "rect", "width": bounds.w, "height": bounds.h}),
    };
    body["offsetX"] = bounds.x.into();
    body["offsetY"] = bounds.y.into();
    body["originX"] = origin.x.into();
    body["originY"] = origin.y.into();
    body
}
