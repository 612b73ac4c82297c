//! The three tests, transforms, and the pair search.

use fastrand::Rng;
use spritebounds::{
    Body, CircleKind, Mask, Point, Query, Test, Touching, Transform, Verdict, World,
};

use crate::support::*;

const TESTS: [Test; 3] = [Test::Rect, Test::Circle, Test::Pixel];

pub fn world_of(sprites: &[(&Mask, Transform, f64, f64)], circle: CircleKind) -> World {
    let mut world = World::new();
    for (mask, transform, x, y) in sprites {
        let body = world.add_body(Body::new(mask, transform, circle).unwrap());
        world.place(body, *x, *y).unwrap();
    }
    world
}

/// Hits by rect, circle and pixel, and the overlap, with `b` at `x`, `y` from `a`.
fn meet(a: &Mask, b: &Mask, [x, y]: [f64; 2], touching: Touching) -> ([bool; 3], f64) {
    let results = [0.0, -1234.75, 7_999_000.5].map(|shift| {
        let world = world_of(
            &[
                (a, Transform::default(), shift, -shift),
                (b, Transform::default(), shift + x, y - shift),
            ],
            CircleKind::Min,
        );
        let pairs = world.pairs(&Query::default().touching(touching)).unwrap().0;
        pairs.first().map_or(([false; 3], 0.0), |pair| {
            (
                TESTS.map(|test| pair.hit(test).unwrap()),
                world.contacts(&pairs)[0].overlap,
            )
        })
    });
    assert!(
        results.iter().all(|result| *result == results[0]),
        "moving the pair changed {results:?}"
    );
    results[0]
}

fn classic(a: &Mask, b: &Mask, offset: [f64; 2]) -> ([bool; 3], f64) {
    meet(a, b, offset, Touching::Classic)
}

#[test]
fn touching_rects_hit_unless_told_not_to() {
    let square = block(4, 4);
    assert_eq!(classic(&square, &square, [4.0, 0.0]).0, [true, true, false]);
    assert_eq!(
        meet(&square, &square, [4.0, 0.0], Touching::Miss).0,
        [false, true, false]
    );
}

#[test]
fn tangent_circles_miss_unless_told_not_to() {
    let tall = block(6, 8);
    let dot = block(1, 1);
    for offset in [[10.0, 0.0], [0.0, 100.0], [7.0, 8.0]] {
        assert_eq!(classic(&tall, &tall, offset).0, [false; 3]);
    }
    assert_eq!(classic(&tall, &tall, [9.0, 0.0]).0, [false, true, false]);
    assert_eq!(classic(&dot, &dot, [1.0, 1.0]).0, [true, false, false]);
    assert_eq!(
        meet(&tall, &tall, [10.0, 0.0], Touching::Hit).0,
        [false, true, false]
    );
}

#[test]
fn overlap_is_exact_across_words_and_at_fractions() {
    let bar = block(64, 1);
    let dot = block(1, 1);
    assert_eq!(
        [63.0, 64.0, -63.0, -64.0].map(|dx| classic(&bar, &bar, [dx, 0.0]).1),
        [1.0, 0.0, 1.0, 0.0]
    );
    assert_eq!(classic(&dot, &block(2, 1), [-1.0, 0.0]).1, 1.0);
    assert_eq!(classic(&dot, &dot, [0.5, 0.5]).1, 0.25);
}

#[test]
fn holes_and_gaps_are_no_pixel_hits() {
    assert_eq!(
        classic(&mask("### #.# ###"), &block(1, 1), [1.0, 1.0]).0,
        [true, true, false]
    );
    assert_eq!(
        classic(&mask("#...#"), &block(1, 1), [2.0, 0.0]).0,
        [true, true, false]
    );
}

#[test]
fn scale_and_rotation_act_about_the_origin() {
    let mut centered = Transform::default();
    centered.origin = Point::new(0.5, 0.5);
    let mut turned = centered;
    turned.scale = Point::new(4.0, 4.0);
    turned.rotation = 45.0;
    let world = world_of(
        &[
            (&block(10, 10), turned, 0.0, 0.0),
            (&block(2, 2), centered, 27.0, 0.0),
        ],
        CircleKind::Min,
    );
    assert_eq!(world.summary(&Query::default()).pixel, Some(1));
}

#[test]
fn the_side_circle_can_miss_a_real_hit() {
    let square = block(10, 10);
    let world = world_of(
        &[
            (&square, Transform::default(), 0.0, 0.0),
            (&square, Transform::default(), 9.0, 9.0),
        ],
        CircleKind::Side,
    );
    assert_eq!(
        world.pairs(&Query::default()).unwrap().0[0].verdict(Test::Circle),
        Some(Verdict::MissedHit)
    );
}

#[test]
fn bad_values_are_errors() {
    let mut world = world_of(&[], CircleKind::Min);
    let body =
        world.add_body(Body::new(&block(1, 1), &Transform::default(), CircleKind::Min).unwrap());
    assert!(
        [f64::NAN, f64::INFINITY, 8_000_001.0]
            .iter()
            .all(|&x| world.place(body, x, 0.0).is_err())
    );
    assert!(World::new().place(body, 0.0, 0.0).is_err());
    for scale in [0.0, f64::NAN, 1e6, -1e300] {
        let mut transform = Transform::default();
        transform.scale = Point::new(scale, scale);
        assert!(
            Body::new(&block(4, 4), &transform, CircleKind::Min).is_err(),
            "{scale}"
        );
    }
}

fn random_transform(rng: &mut Rng) -> Transform {
    let mut transform = Transform::default();
    let scale = |rng: &mut Rng| [1.0, 1.0, 2.0, -1.0, 0.01 + rng.f64() * 2.0][rng.usize(..5)];
    transform.scale = Point::new(scale(rng), scale(rng));
    transform.rotation = if rng.bool() {
        90.0 * f64::from(rng.i32(-4..5))
    } else {
        rng.f64() * 360.0
    };
    transform.origin = Point::new(f64::from(rng.u8(..5)) / 4.0, f64::from(rng.u8(..5)) / 4.0);
    transform.flip_x = rng.bool();
    transform.flip_y = rng.bool();
    transform
}

/// The top-left corners of a placed sprite's solid squares, straight from the definitions.
fn naive_squares(mask: &Mask, t: &Transform, x: f64, y: f64) -> Vec<(f64, f64)> {
    let w = f64::from(mask.size().0);
    let h = f64::from(mask.size().1);
    let (sin, cos) = t.rotation.to_radians().sin_cos();
    let ox = t.origin.x * w;
    let oy = t.origin.y * h;
    let exact = t.rotation % 90.0 == 0.0 && t.scale.x.fract() == 0.0 && t.scale.y.fract() == 0.0;
    let u = -ox * t.scale.x;
    let v = -oy * t.scale.y;
    let phase = if exact {
        (
            u * cos.round() - v * sin.round(),
            u * sin.round() + v * cos.round(),
        )
    } else {
        (0.0, 0.0)
    };
    let lattice = (-60..60).flat_map(|j| {
        (-60..60).map(move |i| {
            (
                f64::from(i) + phase.0.fract(),
                f64::from(j) + phase.1.fract(),
            )
        })
    });
    let is_solid = |&(i, j): &(f64, f64)| {
        let cx = i + 0.5;
        let cy = j + 0.5;
        let sx = ((cx * cos + cy * sin) / t.scale.x + ox + 1e-9).floor();
        let sy = ((cy * cos - cx * sin) / t.scale.y + oy + 1e-9).floor();
        let sx = if t.flip_x { w - 1.0 - sx } else { sx };
        let sy = if t.flip_y { h - 1.0 - sy } else { sy };
        sx >= 0.0 && sy >= 0.0 && mask.get(sx as u32, sy as u32)
    };
    let held = |px: f64| (px * 256.0 + 0.5).floor() / 256.0;
    lattice
        .filter(is_solid)
        .map(|(i, j)| (i + held(x), j + held(y)))
        .collect()
}

#[test]
fn transformed_scenes_agree_with_testing_every_square() {
    let mut rng = Rng::with_seed(3);
    for round in 0..25 {
        let masks: Vec<Mask> = (0..12).map(|_| random_mask(&mut rng, 9)).collect();
        let spot = |rng: &mut Rng| {
            if round % 2 == 0 {
                rng.f64() * 30.0 - 15.0
            } else {
                f64::from(rng.i32(-15..15))
            }
        };
        let sprites: Vec<_> = masks
            .iter()
            .map(|mask| {
                (
                    mask,
                    random_transform(&mut rng),
                    spot(&mut rng),
                    spot(&mut rng),
                )
            })
            .collect();
        let squares: Vec<_> = sprites
            .iter()
            .map(|(mask, transform, x, y)| naive_squares(mask, transform, *x, *y))
            .collect();
        let world = world_of(&sprites, CircleKind::Min);
        let mut expected = Vec::new();
        for (a, b) in (0..12)
            .flat_map(|a| (a + 1..12).map(move |b| (a, b)))
            .filter(|&(a, b)| !squares[a].is_empty() && !squares[b].is_empty())
        {
            let offsets = || {
                squares[a]
                    .iter()
                    .flat_map(|p| squares[b].iter().map(move |q| (q.0 - p.0, q.1 - p.1)))
            };
            let overlap: f64 = offsets()
                .map(|(dx, dy)| (1.0 - dx.abs()).max(0.0) * (1.0 - dy.abs()).max(0.0))
                .sum();
            let rect = [|d: (f64, f64)| d.0, |d: (f64, f64)| d.1]
                .iter()
                .all(|axis| {
                    offsets().any(|d| axis(d) <= 1.0) && offsets().any(|d| axis(d) >= -1.0)
                });
            let p = world.circle(a).unwrap();
            let q = world.circle(b).unwrap();
            let hits = [
                rect,
                (p.x - q.x).hypot(p.y - q.y) < p.r + q.r - 1e-7,
                overlap > 0.0,
            ];
            if hits.contains(&true) {
                expected.push((
                    (a, b),
                    hits,
                    overlap,
                    offsets()
                        .map(|(dx, dy)| square_gap(dx, dy))
                        .fold(f64::MAX, f64::min),
                ));
            }
        }
        let pairs = world.pairs(&Query::default()).unwrap().0;
        assert_eq!(pairs.len(), expected.len());
        for ((pair, contact), (sprites, hits, overlap, gap)) in
            pairs.iter().zip(world.contacts(&pairs)).zip(expected)
        {
            assert_eq!(
                (
                    pair.sprites(),
                    TESTS.map(|test| pair.hit(test).unwrap()),
                    contact.overlap
                ),
                (sprites, hits, overlap)
            );
            assert_near(contact.gap, gap, 1e-9);
        }
    }
}

#[test]
fn wide_masks_share_the_area_that_counting_gives() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..300 {
        let [a, b] = [0; 2]
            .map(|_| Mask::from_fn(rng.u32(1..200), rng.u32(1..20), |_, _| rng.u8(..12) == 0));
        let dx = rng.i32(-150..150);
        let dy = rng.i32(-12..12);
        let shared = solid_pixels(&b)
            .iter()
            .filter(|&&(x, y)| a.get(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)))
            .count();
        let (hits, overlap) = classic(&a, &b, [dx.into(), dy.into()]);
        assert_eq!((hits[2], overlap), (shared > 0, shared as f64));
    }
}

#[test]
fn the_search_finds_every_pair_in_any_layout_on_any_threads() {
    type Layout = fn(&mut Rng, f64) -> (f64, f64);
    let layouts: [Layout; 6] = [
        |rng, n| (rng.f64() * n.sqrt() * 12.0, rng.f64() * n.sqrt() * 12.0),
        |rng, n| (f64::from(rng.u32(..n as u32)) * 4.0, 0.0),
        |rng, n| (rng.f64() * 5.0, rng.f64() * n * -4.0),
        |rng, n| {
            if rng.bool() {
                (0.0, rng.f64() * n * 2.0)
            } else {
                (rng.f64() * n * 2.0, 0.0)
            }
        },
        |rng, n| {
            (
                f64::from(rng.u8(..5)) * 1e6 + rng.f64() * n.sqrt() * 3.0,
                f64::from(rng.u8(..3)) * -2e6 + rng.f64() * n.sqrt() * 3.0,
            )
        },
        |rng, n| {
            if rng.u32(..1000) == 0 {
                (-8e6, 8e6)
            } else {
                (
                    f64::from(rng.u32(..n.sqrt() as u32)) * 8.0,
                    f64::from(rng.u32(..n.sqrt() as u32)) * 8.0,
                )
            }
        },
    ];
    let mut rng = Rng::with_seed(5);
    for (layout, count) in layouts
        .iter()
        .flat_map(|layout| [40, 3000, 26_000].map(|count| (layout, count)))
    {
        let mut world = World::new();
        let sizes = [(8, 8), (3, 14), (16, 2), (1, 1), (900, 700), (0, 0)];
        let bodies = sizes.map(|(w, h)| {
            world.add_body(Body::new(&block(w, h), &Transform::default(), CircleKind::Min).unwrap())
        });
        for index in 0..count {
            let (x, y) = layout(&mut rng, f64::from(count));
            world
                .place(
                    bodies[if index < 4 {
                        4 + index as usize % 2
                    } else {
                        rng.usize(..4)
                    }],
                    x,
                    y,
                )
                .unwrap();
        }
        // Sorting on a slanted axis spares the naive twin most pairs, in rows and columns alike.
        let mut rects: Vec<_> = (0..world.len())
            .filter_map(|index| Some((index, world.rect(index)?)))
            .collect();
        rects.sort_by(|a, b| (a.1.x + a.1.y).total_cmp(&(b.1.x + b.1.y)));
        let mut expected = Vec::new();
        for (place, (a, p)) in rects.iter().enumerate() {
            let near = rects[place + 1..]
                .iter()
                .take_while(|(_, q)| q.x + q.y <= p.right() + p.bottom());
            let hits = near.filter(|(_, q)| {
                p.x <= q.right() && q.x <= p.right() && p.y <= q.bottom() && q.y <= p.bottom()
            });
            expected.extend(hits.map(|(b, _)| (*a.min(b), *a.max(b))));
        }
        expected.sort_unstable();
        for threads in [1, 2, 8] {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let (pairs, summary) = pool
                .install(|| world.pairs(&Query::new(&[Test::Rect])))
                .unwrap();
            assert!(
                pairs
                    .iter()
                    .map(|pair| pair.sprites())
                    .eq(expected.iter().copied()),
                "{count} sprites, {threads} threads"
            );
            assert_eq!(
                (summary.rect, summary),
                (
                    Some(expected.len() as u64),
                    world.summary(&Query::new(&[Test::Rect]))
                )
            );
        }
        let between = Query::new(&[Test::Rect]).between(
            (0..world.len()).step_by(2).collect(),
            (0..world.len()).step_by(3).collect(),
        );
        let kept = expected
            .iter()
            .filter(|(a, b)| a % 2 + b % 3 == 0 || b % 2 + a % 3 == 0)
            .count();
        assert_eq!(world.summary(&between).rect, Some(kept as u64));
    }
}

#[test]
fn a_pile_on_one_spot_is_counted() {
    let dot = block(2, 2);
    let world = world_of(
        &vec![(&dot, Transform::default(), 5.0, 5.0); 2000],
        CircleKind::Min,
    );
    assert_eq!(
        world.summary(&Query::default()).pixel,
        Some(2000 * 1999 / 2)
    );
}

#[test]
fn bodies_beyond_the_memory_for_pixels_give_the_same_answers() {
    let ring = Mask::from_fn(2000, 2000, |x, y| x % 1999 == 0 || y % 1999 == 0);
    let dot = block(1, 1);
    let mut world = world_of(
        &[
            (&dot, Transform::default(), 0.0, 0.0),
            (&dot, Transform::default(), 11.0, 50.0),
        ],
        CircleKind::Min,
    );
    let big = Body::new(&ring, &Transform::default(), CircleKind::Min).unwrap();
    let last = (0..100)
        .map(|_| world.add_body(big.clone()))
        .last()
        .unwrap();
    world.place(last, 0.0, 0.0).unwrap();
    let (pairs, summary) = world.pairs(&Query::default()).unwrap();
    assert_eq!(
        (summary.pixel, world.contacts(&pairs)[1].gap),
        (Some(1), 10.0)
    );
}
