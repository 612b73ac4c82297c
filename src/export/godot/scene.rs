//! One scene: a body, its sprite, its shape nodes, and the player that steps them together.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};
use std::path::Path;

use super::syntax::{Document, Property, call, float, legal_name, property, string, vector};
use super::{Plan, Stored};
use crate::export::{ExportOptions, GodotBody, Target};
use crate::geometry::{Capsule, Point, Primitive, Shape};
use crate::source::{Turn, make_unique};

/// The properties of the sprite, then of each shape node, while one frame shows.
type Pose = Vec<Vec<Property>>;

pub(super) fn write(
    plan: &Plan,
    stored: &[Stored],
    options: &ExportOptions,
    resource_path: &dyn Fn(&Path) -> String,
) -> String {
    let mut document = Document::new(options.target == Target::Godot3);
    let source = &plan.fitted.source;
    let animations = if plan.animated {
        &source.animations[..]
    } else {
        &[]
    };
    let mut poses: BTreeMap<usize, Pose> = BTreeMap::new();
    for &frame in animations
        .iter()
        .flat_map(|animation| &animation.frames)
        .chain([&plan.frame])
    {
        let origin = options.origin_point(&source.frames[frame]);
        let mut pose = vec![sprite(&mut document, &stored[frame], origin, resource_path)];
        pose.extend(
            plan.fitted.hitboxes[frame]
                .shape
                .iter()
                .flat_map(|shape| shape_nodes(&mut document, shape, origin)),
        );
        poses.insert(frame, pose);
    }
    // Every pose has as many shape nodes as the fullest. A spare one is off, and keeps a shape so that Godot does not warn.
    let fullest = poses
        .values()
        .max_by_key(|pose| pose.len())
        .cloned()
        .unwrap_or_default();
    for pose in poses.values_mut() {
        let spare = |node: &Vec<Property>| {
            node.iter()
                .map(|(name, value)| {
                    property(name, if name == "disabled" { "true" } else { value })
                })
                .collect()
        };
        pose.extend(fullest[pose.len()..].iter().map(spare));
    }
    let sprite_type = document.either("Sprite2D", "Sprite");
    let node_name = |index: usize| match index {
        0 => sprite_type.into(),
        1 => "CollisionShape2D".into(),
        _ => format!("CollisionShape2D{index}"),
    };

    let mut names: Vec<String> = animations
        .iter()
        .map(|animation| legal_name(&animation.name))
        .collect();
    make_unique(names.iter_mut().collect(), "_");
    let mut clips: Vec<Property> = Vec::new();
    for (animation, name) in animations.iter().zip(&names) {
        let steps = animation.playback().into_iter().map(|frame| {
            (
                &poses[&frame],
                f64::from(source.frames[frame].shown_for()) / 1000.0,
            )
        });
        let properties = clip(
            &document,
            name,
            &steps.collect::<Vec<_>>(),
            &poses,
            &node_name,
        );
        clips.push((name.clone(), document.resource("Animation", &properties)));
    }

    let root = match options.body {
        GodotBody::Area => "Area2D",
        GodotBody::Static => "StaticBody2D",
        GodotBody::Rigid => "RigidBody2D",
        GodotBody::Character => document.either("CharacterBody2D", "KinematicBody2D"),
    };
    let true_name = document.either(
        property("metadata/sprite_name", string(&plan.name)),
        property(
            "__meta__",
            format!("{{\n\"sprite_name\": {}\n}}", string(&plan.name)),
        ),
    );
    document.node(&plan.name, root, &[true_name]);
    for (index, properties) in poses[&plan.frame].iter().enumerate() {
        let is_default = |(name, value): &&Property| {
            matches!(
                (name.as_str(), value.as_str()),
                ("rotation", "0.0") | ("disabled", "false") | ("position", "Vector2(0, 0)")
            )
        };
        let shown: Vec<Property> = properties
            .iter()
            .filter(|each| !is_default(each))
            .cloned()
            .collect();
        document.node(
            &node_name(index),
            if index == 0 {
                sprite_type
            } else {
                "CollisionShape2D"
            },
            &shown,
        );
    }
    if !clips.is_empty() {
        add_player(&mut document, &clips);
    }
    document.finish()
}

/// The sprite is centred on its stored pixels, so a turn needs no further shift.
fn sprite(
    document: &mut Document,
    stored: &Stored,
    origin: Point,
    resource_path: &dyn Fn(&Path) -> String,
) -> Vec<Property> {
    let rotation = match stored.turn {
        Turn::Upright => 0.0,
        Turn::Clockwise => -FRAC_PI_2,
        Turn::Half => PI,
        Turn::Anticlockwise => FRAC_PI_2,
    };
    let region = [
        stored.region.x,
        stored.region.y,
        stored.region.w,
        stored.region.h,
    ]
    .map(f64::from);
    vec![
        property("position", vector(stored.content.center() - origin)),
        property("rotation", float(rotation)),
        property("texture", document.texture(resource_path(&stored.image))),
        property("region_enabled", "true"),
        property("region_rect", call("Rect2", region)),
    ]
}

fn shape_nodes(document: &mut Document, shape: &Shape, origin: Point) -> Vec<Vec<Property>> {
    let node = |center: Point, rotation: f64, resource: String| {
        vec![
            property("position", vector(center - origin)),
            property("rotation", float(rotation)),
            property("shape", resource),
            property("disabled", "false"),
        ]
    };
    let mut rectangle = |[a, b, c]: [Point; 3]| {
        let size = Point::new((b - a).length(), (c - b).length());
        let size = document.either(
            property("size", vector(size)),
            property("extents", vector(size * 0.5)),
        );
        vec![node(
            a.midpoint(c),
            (b - a).angle(),
            document.resource("RectangleShape2D", &[size]),
        )]
    };
    match shape {
        Shape::Rect(rect) => rectangle([0, 1, 2].map(|corner| rect.corners()[corner])),
        Shape::Obb(obb) => rectangle([0, 1, 2].map(|corner| obb.points[corner])),
        &Shape::Capsule(Capsule { a, b, r }) => {
            let height = (b - a).length() + document.either(2.0 * r, 0.0);
            let resource = document.resource(
                "CapsuleShape2D",
                &[
                    property("radius", float(r)),
                    property("height", float(height)),
                ],
            );
            vec![node(a.midpoint(b), (b - a).angle() - FRAC_PI_2, resource)]
        }
        _ => Vec::from_iter(shape.primitives().into_iter().map(|part| match part {
            Primitive::Circle(circle) => node(
                circle.center(),
                0.0,
                document.resource("CircleShape2D", &[property("radius", float(circle.r))]),
            ),
            Primitive::Convex(points) => {
                let numbers = points
                    .into_iter()
                    .flat_map(|point| <[f64; 2]>::from(point - origin));
                let points = property(
                    "points",
                    call(
                        document.either("PackedVector2Array", "PoolVector2Array"),
                        numbers,
                    ),
                );
                node(
                    origin,
                    0.0,
                    document.resource("ConvexPolygonShape2D", &[points]),
                )
            }
        })),
    }
}

/// An animation's properties. Whatever differs between any two poses has a track, so that no clip inherits from another.
fn clip(
    document: &Document,
    name: &str,
    steps: &[(&Pose, f64)],
    poses: &BTreeMap<usize, Pose>,
    node_name: &dyn Fn(usize) -> String,
) -> Vec<Property> {
    let starts = steps.iter().scan(0.0, |time, (_, seconds)| {
        Some(std::mem::replace(time, *time + seconds))
    });
    let floats = document.either("PackedFloat32Array", "PoolRealArray");
    let (times, transitions) = (
        call(floats, starts),
        call(floats, steps.iter().map(|_| 1.0)),
    );
    let mut properties = vec![
        property("resource_name", string(name)),
        property(
            "length",
            float(steps.iter().map(|(_, seconds)| seconds).sum()),
        ),
        document.either(property("loop_mode", "1"), property("loop", "true")),
    ];
    let first = steps[0].0;
    let slots = first
        .iter()
        .enumerate()
        .flat_map(|(node, properties)| (0..properties.len()).map(move |slot| (node, slot)));
    for (track, (node, slot)) in slots
        .filter(|&(node, slot)| {
            poses
                .values()
                .any(|pose| pose[node][slot] != first[node][slot])
        })
        .enumerate()
    {
        let values = steps
            .iter()
            .map(|(pose, _)| pose[node][slot].1.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let fields = [
            ("type", string("value")),
            (
                "path",
                format!("NodePath(\"{}:{}\")", node_name(node), first[node][slot].0),
            ),
            ("interp", "0".into()),
            (
                "keys",
                format!(
                    "{{\n\"times\": {times},\n\"transitions\": {transitions},\n\"update\": 1,\n\"values\": [{values}]\n}}"
                ),
            ),
        ];
        properties.extend(fields.map(|(field, value)| (format!("tracks/{track}/{field}"), value)));
    }
    properties
}

fn add_player(document: &mut Document, clips: &[Property]) {
    let mut properties: Vec<Property> = if document.is_godot3 {
        clips
            .iter()
            .map(|(name, clip)| (string(&format!("anims/{name}")), clip.clone()))
            .collect()
    } else {
        let entries: Vec<String> = clips
            .iter()
            .map(|(name, clip)| format!("{}: {clip}", string(name)))
            .collect();
        let library = document.resource(
            "AnimationLibrary",
            &[property(
                "_data",
                format!("{{\n{}\n}}", entries.join(",\n")),
            )],
        );
        vec![property("libraries", format!("{{\n\"\": {library}\n}}"))]
    };
    properties.push(property("autoplay", string(&clips[0].0)));
    document.node("AnimationPlayer", "AnimationPlayer", &properties);
}
