//! Phaser's two physics engines.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::Export;
use super::file::File;
use super::naming::FreePaths;
use super::sheets::{self, Sheet};
use crate::error::{Warning, WarningKind};
use crate::files::{json, paths, stamp};
use crate::geometry::{Point, Primitive, Shape, ring};
use crate::mask::Region;
use crate::source::{Frame, Source, Turn};

/// PhysicsEditor's name for the one key that is no body.
const ABOUT: &str = "generator_info";

fn write(export: &Export, path: PathBuf, body: impl Fn(&Frame, &Shape) -> Value) -> File {
    let mut bodies = Map::from_iter([(ABOUT.to_string(), json!(stamp::BLANK))]);
    for (key, (frame, hitbox)) in export.frame_keys(ABOUT).into_iter().zip(export.frames()) {
        bodies.insert(
            key,
            hitbox
                .shape
                .as_ref()
                .map_or(Value::Null, |shape| body(frame, shape)),
        );
    }
    let lines: Vec<String> = bodies
        .iter()
        .map(|(key, body)| format!("  {}: {}", json!(key), json::to_line(body)))
        .collect();
    File::text(path, format!("{{\n{}\n}}\n", lines.join(",\n")))
}

/// Phaser reads that a frame is stored turned, but draws it mirrored instead.
pub(super) fn cannot_draw(source: &Source) -> bool {
    source
        .frames
        .iter()
        .any(|frame| frame.turn != Turn::Upright)
}

/// An upright copy, beside `bodies`, of each atlas that Phaser cannot draw.
pub(super) fn upright_atlases(
    export: &Export,
    bodies: &Path,
    warnings: &mut Vec<Warning>,
) -> Vec<File> {
    let (mut files, mut free) = (Vec::new(), FreePaths::default());
    for source in export
        .sources
        .iter()
        .map(|fitted| &fitted.source)
        .filter(|source| cannot_draw(source))
    {
        let stem = bodies.with_file_name(format!(
            "{}-{}",
            paths::stem(bodies),
            paths::stem(&source.file)
        ));
        for Sheet { pixels, regions } in
            sheets::pack(source.frames.iter().map(|frame| (frame, frame)).collect())
        {
            let image = free.take(&stem, "png");
            let entry = |(frame, region): (&Frame, Region)| {
                (
                    frame.name.clone(),
                    json!({"frame": region, "sourceSize": {"w": region.w, "h": region.h}}),
                )
            };
            let meta = json!({"app": stamp::BLANK, "image": image.file_name().map(OsStr::to_string_lossy)});
            let (atlas, frames) = (
                image.with_extension("json"),
                regions.into_iter().map(entry).collect::<Map<_, _>>(),
            );
            let message = format!(
                "Phaser cannot draw its turned frames; load the upright copy {} instead, or pack without rotation",
                atlas.display()
            );
            warnings.push(Warning::new(WarningKind::Output, &source.file, message));
            files.extend([
                File::text(
                    atlas,
                    json::to_string(&json!({"meta": meta, "frames": frames})),
                ),
                File::image(image, &pixels),
            ]);
        }
    }
    files
}

pub(super) fn arcade(export: &Export, path: PathBuf) -> File {
    write(export, path, |frame, shape| {
        let (bounds, origin) = (shape.bounds(), export.options.origin_of(frame));
        let mut body = match shape {
            Shape::Circle(circle) => json!({"shape": "circle", "radius": circle.r}),
            _ => json!({"shape": "rect", "width": bounds.w, "height": bounds.h}),
        };
        for (key, value) in [
            ("offsetX", bounds.x),
            ("offsetY", bounds.y),
            ("originX", origin.x),
            ("originY", origin.y),
        ] {
            body[key] = json!(value);
        }
        body
    })
}

pub(super) fn matter(export: &Export, path: PathBuf) -> File {
    write(export, path, |frame, shape| {
        let (mass, bounds, (width, height)) =
            (center_of_mass(shape), shape.bounds(), frame.mask.size());
        // Phaser draws the sprite from the centre of mass, except that it takes a symmetric body to be in the middle of
        // its frame. The render offset makes up for that.
        let off_middle = mass - bounds.center();
        let seems_symmetric =
            (off_middle.x / bounds.w).abs() < 1e-4 && (off_middle.y / bounds.h).abs() < 1e-4;
        let [x, y] = if seems_symmetric {
            [
                mass.x / f64::from(width) - 0.5,
                mass.y / f64::from(height) - 0.5,
            ]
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
    pieces.iter().fold(Point::default(), |sum, piece| {
        sum + ring::centroid(piece) * (ring::area(piece) / shape.area())
    })
}

fn fixtures(shape: &Shape) -> Vec<Value> {
    let fixture = |part: Primitive| match part {
        Primitive::Circle(circle) => {
            json!({"circle": {"x": circle.x, "y": circle.y, "radius": circle.r}})
        }
        Primitive::Convex(points) => {
            json!({"vertices": [points.into_iter().map(vector).collect::<Vec<_>>()]})
        }
    };
    shape.primitives().into_iter().map(fixture).collect()
}
