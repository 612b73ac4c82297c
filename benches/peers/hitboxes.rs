//! The hitbox test, against `parry2d` with its own broad phase.

use std::path::Path;

use fastrand::Rng;
use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose, Vector};
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::shape::SharedShape;
use rayon::prelude::*;
use spritebounds::{
    Body, CircleKind, Compound, FitOptions, Point, Query, Shape, ShapeKind, Test, Transform, World,
};

use crate::collide::{masks, side_for};
use crate::measure::*;

const SPRITES: usize = 100_000;

/// `parry2d`'s own shape of the same kind, and where it lies on the canvas.
fn in_parry(shape: &Shape) -> (Pose, SharedShape) {
    let vector = |point: Point| Vector::new(point.x as f32, point.y as f32);
    let convex = |points: &Vec<Point>| {
        SharedShape::convex_polyline_unmodified(points.iter().copied().map(vector).collect())
            .unwrap()
    };
    let cuboid = |corners: [Vector; 3]| {
        let [top, side] = [corners[1] - corners[0], corners[2] - corners[1]];
        let pose = Pose::new((corners[0] + corners[2]) / 2.0, top.y.atan2(top.x));
        (
            pose,
            SharedShape::cuboid(top.length() / 2.0, side.length() / 2.0),
        )
    };
    match shape {
        Shape::Rect(rect) => {
            let corners = [
                [rect.x, rect.y],
                [rect.right(), rect.y],
                [rect.right(), rect.bottom()],
            ];
            cuboid(corners.map(|corner| vector(corner.into())))
        }
        Shape::Obb(obb) => cuboid([0, 1, 2].map(|corner| vector(obb.points[corner]))),
        Shape::Circle(circle) => (
            Pose::new(vector(circle.center()), 0.0),
            SharedShape::ball(circle.r as f32),
        ),
        Shape::Capsule(capsule) => (
            Pose::IDENTITY,
            SharedShape::capsule(vector(capsule.a), vector(capsule.b), capsule.r as f32),
        ),
        Shape::Hull(hull) => (Pose::IDENTITY, convex(&hull.points)),
        Shape::Polygon(polygon) => {
            let pieces = polygon
                .pieces
                .iter()
                .map(|piece| (Pose::IDENTITY, convex(piece)));
            (Pose::IDENTITY, SharedShape::compound(pieces.collect()))
        }
        other => panic!("{other:?} is new"),
    }
}

/// Builds its tree, and tests the pairs that it gives. Whatever it can do in parallel, it does.
fn parry_pairs(sprites: &[(Pose, SharedShape)], strategy: BvhBuildStrategy) -> u64 {
    let boxes: Vec<Aabb> = sprites
        .par_iter()
        .map(|(pose, shape)| shape.compute_aabb(pose))
        .collect();
    let candidates =
        Bvh::from_leaves(strategy, &boxes).traverse_bvtt_single_tree_parallel::<false>();
    let is_hit = |&&(a, b): &&(u32, u32)| {
        let [(our_pose, ours), (their_pose, theirs)] =
            [a, b].map(|sprite| &sprites[sprite as usize]);
        parry2d::query::intersection_test(our_pose, &**ours, their_pose, &**theirs)
            .unwrap()
            .intersecting
    };
    candidates.par_iter().filter(is_hit).count() as u64
}

pub fn mixed_shapes(art: &Path) {
    let masks = masks(art);
    let side = f64::from(side_for(&masks, SPRITES));
    let kinds = ShapeKind::ALL.iter().cycle();
    let shapes: Vec<Shape> = masks
        .iter()
        .zip(kinds)
        .map(|(mask, &kind)| mask.fit(kind, &FitOptions::default()).unwrap())
        .collect();
    let parry_shapes: Vec<_> = shapes.iter().map(in_parry).collect();

    for (scene, is_turned) in [("upright", false), ("each at its own angle", true)] {
        let mut rng = Rng::with_seed(1);
        let mut world = World::new();
        let body = |art: usize, rotation: f64| {
            let mut transform = Transform::default();
            transform.rotation = rotation;
            let body = Body::new(&masks[art], &transform, CircleKind::Min).unwrap();
            body.with_hitbox(Compound::new([shapes[art].clone()]).unwrap())
                .unwrap()
        };
        let upright: Vec<_> = (0..masks.len())
            .map(|art| world.add_body(body(art, 0.0)))
            .collect();
        let mut peers = Vec::new();
        for _ in 0..SPRITES {
            let art = rng.usize(..masks.len());
            let [x, y] = [0; 2].map(|_| (rng.f64() * side * 16.0).round() / 16.0);
            let rotation = if is_turned { rng.f64() * 360.0 } else { 0.0 };
            let id = if is_turned {
                world.add_body(body(art, rotation))
            } else {
                upright[art]
            };
            world.place(id, x, y).unwrap();
            let (on_canvas, shape) = &parry_shapes[art];
            let pose = Pose::new(
                Vector::new(x as f32, y as f32),
                rotation.to_radians() as f32,
            );
            peers.push((pose * *on_canvas, shape.clone()));
        }
        let query = Query::new(&[Test::Hitbox]);
        let [ours, binned, ploc] = race(
            21,
            [
                timed(|| world.pairs(&query).unwrap().0.len() as u64),
                timed(|| parry_pairs(&peers, BvhBuildStrategy::Binned)),
                timed(|| parry_pairs(&peers, BvhBuildStrategy::Ploc)),
            ],
        );
        let mut theirs = if binned.ms < ploc.ms { binned } else { ploc };
        // Pairs that barely touch may go either way in its 32-bit numbers.
        assert!(
            ours.count.abs_diff(theirs.count) < ours.count / 500,
            "{} and {}",
            ours.count,
            theirs.count
        );
        let job = format!(
            "{SPRITES} mixed shapes, {scene}, {} hitbox pairs ({} by parry2d)",
            ours.count, theirs.count
        );
        theirs.count = ours.count;
        print_speedup(&job, ours, "parry2d", theirs);
    }
}
