//! Phaser's two physics engines.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::Export;
use super::file::File;
use crate::files::{json, stamp};
use crate::geometry::{Point, Primitive, Shape, ring};
use crate::source::Frame;

/// PhysicsEditor's name for the one key that is no body.
const ABOUT: &str = "generator_info";

fn write(export: &Export, path: PathBuf, body: impl Fn(&Frame, &Shape) -> Value) -> File {
    let mut bodies = Map::from_iter([(ABOUT.to_string(), json!(stamp::BLANK))]);
    for (key, (frame, hitbox)) in export.frame_keys(ABOUT).into_iter().zip(export.frames()) {
        bodies.insert(key, hitbox.shape.as_ref().map_or(Value::Null, |shape| body(frame, shape)));
    }
    let lines: Vec<String> =
        bodies.iter().map(|(key, body)| format!("  {}: {}", json!(key), json::to_line(body))).collect();
    File::text(path, format!("{{\n{}\n}}\n", lines.join(",\n")))
}

pub(super) fn arcade(export: &Export, path: PathBuf) -> File {
    write(export, path, |frame, shape| {
        let (bounds, origin) = (shape.bounds(), export.options.origin_of(frame));
        let mut body = match shape {
            Shape::Circle(circle) => json!({"shape": "circle", "radius": circle.r}),
            _ => json!({"shape": "rect", "width": bounds.w, "height": bounds.h}),
        };
        for (key, value) in [("offsetX", bounds.x), ("offsetY", bounds.y), ("originX", origin.x), ("originY", origin.y)]
        {
            body[key] = json!(value);
        }
        body
    })
}

pub(super) fn matter(export: &Export, path: PathBuf) -> File {
    write(export, path, |frame, shape| {
        let (mass, bounds, (width, height)) = (center_of_mass(shape), shape.bounds(), frame.mask.size());
        // Phaser draws the sprite from the centre of mass, except that it takes a symmetric body to be in the middle of
        // its frame. The render offset makes up for that.
        let off_middle = mass - bounds.center();
        let seems_symmetric = (off_middle.x / bounds.w).abs() < 1e-4 && (off_middle.y / bounds.h).abs() < 1e-4;
        let [x, y] = if seems_symmetric {
            [mass.x / f64::from(width) - 0.5, mass.y / f64::from(height) - 0.5]
        } else {
            [0.0; 2]
        };
        json!({
            "type": "fromPhysicsEditor",
            "label": frame.name,
            "render": {"sprite": {"xOffset": x, "yOffset": y}},
            "originOffset": vector(mass - export.options.origin_point(frame)),
            "fixtures": fixtures(shape),
        })
    })
}

fn vector(point: Point) -> Value {
    json!({"x": point.x, "y": point.y})
}

fn center_of_mass(shape: &Shape) -> Point {
    let pieces = match shape {
        Shape::Hull(hull) => std::slice::from_ref(&hull.points),
        Shape::Polygon(polygon) => &polygon.pieces,
        _ => return shape.bounds().center(),
    };
    pieces.iter().fold(Point::default(), |sum, piece| sum + ring::centroid(piece) * (ring::area(piece) / shape.area()))
}

fn fixtures(shape: &Shape) -> Vec<Value> {
    let fixture = |part: Primitive| match part {
        Primitive::Circle(circle) => json!({"circle": {"x": circle.x, "y": circle.y, "radius": circle.r}}),
        Primitive::Convex(points) => json!({"vertices": [points.into_iter().map(vector).collect::<Vec<_>>()]}),
    };
    shape.primitives().into_iter().map(fixture).collect()
}
