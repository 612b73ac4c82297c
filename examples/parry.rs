//! Loads a hitbox file into `parry2d`, whose shapes are also those of Rapier and Avian.
//!
//! Run it from the repository's root with `cargo run --example parry`.

use parry2d::math::{Pose, Vector};
use parry2d::query::intersection_test;
use parry2d::shape::SharedShape;
use spritebounds::{Compound, Hitboxes, Point, Result, Shape};

fn vector(point: Point) -> Vector {
    Vector::new(point.x as f32, point.y as f32)
}

/// A shape as `parry2d`'s convex ones, each with its place on the canvas.
fn convex_parts(shape: &Shape) -> Vec<(Pose, SharedShape)> {
    let at = |center: Point| Pose::new(vector(center), 0.0);
    let ring = |points: &Vec<Point>| {
        let corners = points.iter().copied().map(vector).collect();
        let polygon = SharedShape::convex_polyline_unmodified(corners);
        (Pose::IDENTITY, polygon.expect("a loaded ring has an area"))
    };
    match shape {
        Shape::Rect(rect) => {
            let cuboid = SharedShape::cuboid(rect.w as f32 / 2.0, rect.h as f32 / 2.0);
            vec![(at(rect.center()), cuboid)]
        }
        Shape::Circle(circle) => vec![(at(circle.center()), SharedShape::ball(circle.r as f32))],
        Shape::Capsule(capsule) => {
            let (a, b) = (vector(capsule.a), vector(capsule.b));
            vec![(Pose::IDENTITY, SharedShape::capsule(a, b, capsule.r as f32))]
        }
        Shape::Obb(convex) | Shape::Hull(convex) => vec![ring(&convex.points)],
        Shape::Polygon(polygon) => polygon.pieces.iter().map(ring).collect(),
        // A later release may have more kinds, and every kind has a rect around it.
        other => convex_parts(&Shape::Rect(other.bounds())),
    }
}

/// In px on the canvas, with y pointing down. `None` for a frame that goes without a hitbox.
fn to_parry(hitbox: &Compound) -> Option<SharedShape> {
    let parts: Vec<_> = hitbox.shapes().iter().flat_map(convex_parts).collect();
    (!parts.is_empty()).then(|| SharedShape::compound(parts))
}

/// Whether `ours` hits `theirs`, whose canvas is at `offset` from ours.
fn hits(ours: &Compound, theirs: &Compound, offset: Point) -> bool {
    let (Some(ours), Some(theirs)) = (to_parry(ours), to_parry(theirs)) else {
        return false;
    };
    let their_pose = Pose::new(vector(offset), 0.0);
    intersection_test(&Pose::IDENTITY, &*ours, &their_pose, &*theirs)
        .is_ok_and(|answer| answer.intersecting)
}

fn main() -> Result<()> {
    let hitboxes = Hitboxes::read("examples/hitboxes.json")?;
    let coin = hitboxes.frame("coin")?.hitbox();
    let attack = hitboxes.animation("fighter", "attack")?;
    for step in 0..attack.steps().len() {
        let outcome = match attack.frame(step).named("attack") {
            Some(sword) if hits(sword, coin, Point::new(55.0, 12.0)) => "hits the coin",
            Some(_) => "misses",
            None => "does no harm",
        };
        println!("step {step}: the sword {outcome}");
    }
    Ok(())
}

#[test]
fn every_kind_of_shape_hits_in_parry_where_it_hits_here() {
    let ramp = [[0.0, 9.0], [9.0, 0.0], [9.0, 9.0]];
    let shapes = [
        Shape::rect(1.0, 2.0, 9.0, 5.0),
        Shape::circle(4.0, 6.0, 3.5),
        Shape::capsule([1.0, 1.0], [8.0, 5.0], 2.0),
        Shape::obb([5.0, 4.0], 9.0, 3.0, 30.0),
        Shape::hull(ramp),
        Shape::polygon([[0.0, 0.0], [5.0, 6.0], [9.0, 0.0], [5.0, 9.0]]),
    ];
    let dot = Compound::new([Shape::circle(0.0, 0.0, 0.25).unwrap()]).unwrap();
    for shape in shapes {
        let hitbox = Compound::new([shape.unwrap()]).unwrap();
        for (x, y) in (-2..12).flat_map(|x| (-2..12).map(move |y| (x, y))) {
            let offset = Point::new(f64::from(x) + 0.41, f64::from(y) + 0.13);
            let expected = hitbox.intersects(&dot.clone().moved(offset));
            assert_eq!(
                hits(&hitbox, &dot, offset),
                expected,
                "{hitbox:?} at {offset:?}"
            );
        }
    }
}
