//! The hitbox test, against plain geometry and against `parry2d`.

use std::f64::consts::TAU;

use fastrand::Rng;
use parry2d::math::{Pose, Vector};
use parry2d::shape::SharedShape;
use spritebounds::*;

use crate::support::*;
use crate::validity::{Part, Spot};

/// In px. An ellipse is a ring of chords, both here and in the library.
const ELLIPSE_SLACK: f64 = 0.05;
/// In px. `parry2d` has 32-bit numbers, and iterates.
const PARRY_SLACK: f64 = 0.06;

struct Sprite {
    mask: Mask,
    shape: Shape,
    transform: Transform,
    position: Spot,
}

impl Sprite {
    fn random(rng: &mut Rng, kind: ShapeKind, spread: f64) -> Self {
        let mask = random_mask(rng, 14);
        let mut fit = FitOptions::default();
        fit.fit = if rng.bool() {
            Fit::Balanced
        } else {
            Fit::Enclose
        };
        fit.max_vertices = Some(rng.u32(4..14));

        let mut transform = Transform::default();
        transform.origin = Point::new(f64::from(rng.u8(..3)) / 2.0, f64::from(rng.u8(..3)) / 2.0);
        transform.flip_x = rng.bool();
        transform.flip_y = rng.bool();
        transform.rotation = [0.0, 90.0, rng.f64() * 360.0, rng.f64() * -360.0][rng.usize(..4)];
        let scale = [1.0, 2.0, 0.5 + rng.f64()][rng.usize(..3)];
        let stretch = [1.0, 1.0, -1.0, 0.6, -1.4][rng.usize(..5)];
        transform.scale = Point::new(scale, scale * stretch);
        Self {
            shape: mask.fit(kind, &fit).unwrap(),
            mask,
            transform,
            position: [0; 2].map(|_| (rng.f64() * spread * 4.0).round() / 4.0),
        }
    }

    fn is_stretched(&self) -> bool {
        self.transform.scale.x.abs() != self.transform.scale.y.abs()
    }

    /// Flipped and scaled about the origin, and not yet rotated.
    fn scaled_parts(&self) -> Vec<Part> {
        let Transform {
            origin,
            scale,
            flip_x,
            flip_y,
            ..
        } = self.transform;
        let [width, height] = [self.mask.size().0, self.mask.size().1].map(f64::from);
        let place = |[x, y]: Spot| {
            let x = if flip_x { width - x } else { x };
            let y = if flip_y { height - y } else { y };
            [
                (x - origin.x * width) * scale.x,
                (y - origin.y * height) * scale.y,
            ]
        };
        let scaled = |mut part: Part| {
            if self.is_stretched() && part.radius > 0.0 {
                part = as_ring(&part);
            }
            let mut corners: Vec<Spot> = part.corners.into_iter().map(place).collect();
            if flip_x ^ flip_y ^ (scale.y < 0.0) {
                corners.reverse();
            }
            Part {
                corners,
                radius: part.radius * scale.x,
            }
        };
        Part::all_of(&self.shape).into_iter().map(scaled).collect()
    }

    fn placed_parts(&self) -> Vec<Part> {
        let (sin, cos) = self.transform.rotation.to_radians().sin_cos();
        let [left, top] = self.position;
        let mut parts = self.scaled_parts();
        for corner in parts.iter_mut().flat_map(|part| &mut part.corners) {
            let [x, y] = *corner;
            *corner = [left + x * cos - y * sin, top + x * sin + y * cos];
        }
        parts
    }

    fn in_parry(&self) -> (Pose, Vec<SharedShape>) {
        let vector = |[x, y]: Spot| Vector::new(x as f32, y as f32);
        let shape = |part: &Part| match part.corners[..] {
            [center] => SharedShape::capsule(vector(center), vector(center), part.radius as f32),
            [a, b] => SharedShape::capsule(vector(a), vector(b), part.radius as f32),
            _ => SharedShape::convex_polyline_unmodified(
                part.corners.iter().copied().map(vector).collect(),
            )
            .unwrap(),
        };
        let pose = Pose::new(
            vector(self.position),
            self.transform.rotation.to_radians() as f32,
        );
        (pose, self.scaled_parts().iter().map(shape).collect())
    }
}

/// For each of many directions, the part's farthest point that way.
fn as_ring(part: &Part) -> Part {
    let farthest = |step: u32| {
        let (sin, cos) = ((f64::from(step) + 0.5) * TAU / 72.0).sin_cos();
        let reach = |[x, y]: &&Spot| x * cos + y * sin;
        let [x, y] = part
            .corners
            .iter()
            .max_by(|a, b| reach(a).total_cmp(&reach(b)))
            .unwrap();
        [x + part.radius * cos, y + part.radius * sin]
    };
    Part::ring((0..72).map(farthest).collect())
}

fn hitbox_world(sprites: &[Sprite]) -> World {
    let mut world = World::new();
    for Sprite {
        mask,
        shape,
        transform,
        position: [x, y],
    } in sprites
    {
        let body = Body::new(mask, transform, CircleKind::Min).unwrap();
        let body = world.add_body(
            body.with_hitbox(Compound::new([shape.clone()]).unwrap())
                .unwrap(),
        );
        world.place(body, *x, *y).unwrap();
    }
    world
}

fn hitting(world: &World, query: &Query, test: Test) -> Vec<(usize, usize)> {
    let (pairs, summary) = world.pairs(query).unwrap();
    assert_eq!(summary, world.summary(query));
    let hits = pairs.iter().filter(|pair| pair.hit(test) == Some(true));
    hits.map(Pair::sprites).collect()
}

#[test]
fn every_pair_of_kinds_agrees_with_plain_geometry_and_with_parry() {
    let mut rng = Rng::with_seed(13);
    let kinds = ShapeKind::ALL;
    // For each pair of kinds, how many pairs were near misses and how many were hits.
    let mut seen = [[[0; 2]; 6]; 6];
    for _ in 0..12 {
        let sprites: Vec<Sprite> = (0..30)
            .map(|index| Sprite::random(&mut rng, kinds[index % 6], 36.0))
            .collect();
        let hits = hitting(
            &hitbox_world(&sprites),
            &Query::new(&[Test::Hitbox]),
            Test::Hitbox,
        );
        let parts: Vec<Vec<Part>> = sprites.iter().map(Sprite::placed_parts).collect();
        let in_parry: Vec<_> = sprites.iter().map(Sprite::in_parry).collect();
        for (a, b) in (0..30).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let depths = parts[a]
                .iter()
                .flat_map(|ours| parts[b].iter().map(|theirs| ours.depth(theirs, [0.0; 2])));
            let depth = depths.fold(f64::NEG_INFINITY, f64::max);
            let is_hit = hits.contains(&(a, b));
            let has_ellipse = [a, b]
                .iter()
                .any(|&sprite| sprites[sprite].is_stretched() && [1, 2].contains(&(sprite % 6)));
            if !has_ellipse || depth.abs() > ELLIPSE_SLACK {
                assert_eq!(
                    is_hit,
                    depth > 1e-7,
                    "{:?} and {:?}, {depth} deep",
                    parts[a],
                    parts[b]
                );
            }
            if depth.abs() > PARRY_SLACK {
                let [(our_pose, ours), (their_pose, theirs)] = [&in_parry[a], &in_parry[b]];
                let meet = |ours: &SharedShape, theirs: &SharedShape| {
                    parry2d::query::intersection_test(our_pose, &**ours, their_pose, &**theirs)
                        .unwrap()
                        .intersecting
                };
                let by_parry = ours
                    .iter()
                    .any(|ours| theirs.iter().any(|theirs| meet(ours, theirs)));
                assert_eq!(
                    is_hit, by_parry,
                    "{:?} and {:?}, {depth} deep",
                    parts[a], parts[b]
                );
            }
            seen[a % 6][b % 6][usize::from(is_hit)] += usize::from(depth > -4.0);
        }
    }
    assert!(
        seen.as_flattened()
            .as_flattened()
            .iter()
            .all(|&count| count > 0),
        "{seen:?}"
    );
}

#[test]
fn the_tests_do_not_change_each_other() {
    let mut rng = Rng::with_seed(14);
    let sprites: Vec<Sprite> = (0..400)
        .map(|index| Sprite::random(&mut rng, ShapeKind::ALL[index % 6], 200.0))
        .collect();
    let world = hitbox_world(&sprites);
    let tests = [Test::Rect, Test::Circle, Test::Hitbox, Test::Pixel];
    let together = Query::new(&tests);
    let [_, _, by_hitbox, by_pixel] = tests.map(|test| {
        let alone = hitting(&world, &Query::new(&[test]), test);
        assert_eq!(hitting(&world, &together, test), alone, "{test:?}");
        alone
    });
    let only_in = |ours: &[_], theirs: &[_]| {
        ours.iter().filter(|pair| !theirs.contains(*pair)).count() as u64
    };
    let summary = world.summary(&together);
    assert_eq!(
        summary.false_hits.unwrap().hitbox,
        Some(only_in(&by_hitbox, &by_pixel))
    );
    assert_eq!(
        summary.missed_hits.unwrap().hitbox,
        only_in(&by_pixel, &by_hitbox)
    );
    assert!(summary.missed_hits.unwrap().hitbox > 0);
}

#[test]
fn hitboxes_that_only_touch_miss_unless_asked() {
    let circle = Shape::Circle(Circle {
        x: 5.0,
        y: 5.0,
        r: 5.0,
    });
    let capsule = Shape::Capsule(Capsule {
        a: Point::new(2.0, 5.0),
        b: Point::new(8.0, 5.0),
        r: 2.0,
    });
    let fitted = [ShapeKind::Rect, ShapeKind::Hull]
        .map(|kind| disc(10).fit(kind, &FitOptions::default()).unwrap());
    let shapes = [&fitted[..], &[circle, capsule]].concat();
    for (ours, theirs) in shapes
        .iter()
        .flat_map(|a| shapes.iter().map(move |b| (a, b)))
    {
        for (x, verdict) in [
            (10.0, Some(Verdict::Touching)),
            (9.996, Some(Verdict::Hit)),
            (10.004, None),
        ] {
            let sprite = |shape: &Shape, x: f64| Sprite {
                mask: block(10, 10),
                shape: shape.clone(),
                transform: Transform::default(),
                position: [x, 0.0],
            };
            let world = hitbox_world(&[sprite(ours, 0.0), sprite(theirs, x)]);
            let query = Query::new(&[Test::Hitbox]);
            assert_eq!(world.summary(&query).hitbox, Some(u64::from(x < 10.0)));
            let (pairs, _) = world.pairs(&query.touching(Touching::Hit)).unwrap();
            assert_eq!(
                pairs.first().and_then(|pair| pair.verdict(Test::Hitbox)),
                verdict
            );
        }
    }
}

#[test]
fn a_hitbox_hits_far_from_its_art_and_without_any() {
    let sprite = |mask: Mask, left: f64, x: f64| Sprite {
        mask,
        shape: Shape::Rect(Rect {
            x: left,
            y: 0.0,
            w: 4.0,
            h: 4.0,
        }),
        transform: Transform::default(),
        position: [x, 0.0],
    };
    let sprites = [
        sprite(block(4, 4), 100.0, 0.0),
        sprite(mask("...."), 0.0, 102.0),
        sprite(block(9, 9), 50.0, 99.0),
    ];
    let world = hitbox_world(&sprites);
    let query = Query::new(&[Test::Rect, Test::Circle, Test::Hitbox, Test::Pixel]);
    assert_eq!(hitting(&world, &query, Test::Hitbox), [(0, 1)]);
    assert_eq!(world.pairs(&query).unwrap().0.len(), 1);
}
