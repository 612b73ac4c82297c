//! The three tests, transforms, and the pair search.

use fastrand::Rng;
use spritebounds::{
    Body, CircleKind, Mask, Point, Query, Rect, Test, Touching, Transform, Verdict, World,
};

use crate::support::*;

const TESTS: [Test; 3] = [Test::Rect, Test::Circle, Test::Pixel];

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
    let mut world = World::new();
    let body = plain_body(&mut world, &block(1, 1));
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
fn naive_squares(mask: &Mask, transform: &Transform, x: f64, y: f64) -> Vec<[f64; 2]> {
    let Transform {
        scale, rotation, ..
    } = *transform;
    let width = f64::from(mask.size().0);
    let height = f64::from(mask.size().1);
    let origin = Point::new(transform.origin.x * width, transform.origin.y * height);
    let (sin, cos) = rotation.to_radians().sin_cos();

    // Quarter turns and whole scales keep the art's own pixel grid, wherever its origin lies.
    let mut grid_shift = [0.0; 2];
    if rotation % 90.0 == 0.0 && scale.x.fract() == 0.0 && scale.y.fract() == 0.0 {
        let corner = Point::new(-origin.x * scale.x, -origin.y * scale.y);
        grid_shift[0] = (corner.x * cos.round() - corner.y * sin.round()).fract();
        grid_shift[1] = (corner.x * sin.round() + corner.y * cos.round()).fract();
    }

    // A square is solid if its centre, taken back to the art, lies in a solid pixel.
    let is_solid = |center_x: f64, center_y: f64| {
        let mut column = ((center_x * cos + center_y * sin) / scale.x + origin.x + 1e-9).floor();
        let mut row = ((center_y * cos - center_x * sin) / scale.y + origin.y + 1e-9).floor();
        if transform.flip_x {
            column = width - 1.0 - column;
        }
        if transform.flip_y {
            row = height - 1.0 - row;
        }
        column >= 0.0 && row >= 0.0 && mask.get(column as u32, row as u32)
    };
    // Positions are held to 1/256 px.
    let [x, y] = [x, y].map(|px| (px * 256.0 + 0.5).floor() / 256.0);
    offsets_within(60)
        .map(|[left, top]| [left + grid_shift[0], top + grid_shift[1]])
        .filter(|[left, top]| is_solid(left + 0.5, top + 0.5))
        .map(|[left, top]| [left + x, top + y])
        .collect()
}

/// What testing every square of one sprite against every square of another gives.
struct NaiveContact {
    rects_hit: bool,
    overlap: f64,
    gap: f64,
}

impl NaiveContact {
    fn of(ours: &[[f64; 2]], theirs: &[[f64; 2]]) -> Self {
        let mut offsets = Vec::new();
        for our in ours {
            offsets.extend(
                theirs
                    .iter()
                    .map(|their| [their[0] - our[0], their[1] - our[1]]),
            );
        }
        let meet_along = |axis: usize| {
            offsets.iter().any(|offset| offset[axis] <= 1.0)
                && offsets.iter().any(|offset| offset[axis] >= -1.0)
        };
        let shared = |[dx, dy]: &[f64; 2]| (1.0 - dx.abs()).max(0.0) * (1.0 - dy.abs()).max(0.0);
        let gaps = offsets.iter().map(|&[dx, dy]| square_gap(dx, dy));
        Self {
            rects_hit: meet_along(0) && meet_along(1),
            overlap: offsets.iter().map(shared).sum(),
            gap: gaps.fold(f64::MAX, f64::min),
        }
    }
}

fn assert_agrees_with_squares(world: &World, squares: &[Vec<[f64; 2]>]) {
    let (pairs, _) = world.pairs(&Query::default()).unwrap();
    let mut found = pairs.iter().zip(world.contacts(&pairs));
    let solid: Vec<usize> = (0..squares.len())
        .filter(|&index| !squares[index].is_empty())
        .collect();
    for (place, &a) in solid.iter().enumerate() {
        for &b in &solid[place + 1..] {
            let naive = NaiveContact::of(&squares[a], &squares[b]);
            let [ours, theirs] = [a, b].map(|index| world.circle(index).unwrap());
            let distance = (ours.x - theirs.x).hypot(ours.y - theirs.y);
            let hits = [
                naive.rects_hit,
                distance < ours.r + theirs.r - 1e-7,
                naive.overlap > 0.0,
            ];
            if !hits.contains(&true) {
                continue;
            }
            let (pair, contact) = found.next().expect("a pair is missing");
            assert_eq!(pair.sprites(), (a, b));
            assert_eq!(TESTS.map(|test| pair.hit(test).unwrap()), hits);
            assert_eq!(contact.overlap, naive.overlap);
            assert_near(contact.gap, naive.gap, 1e-9);
        }
    }
    assert!(found.next().is_none(), "a pair is listed that does not hit");
}

#[test]
fn transformed_scenes_agree_with_testing_every_square() {
    let mut rng = Rng::with_seed(3);
    for round in 0..25 {
        let coordinate = |rng: &mut Rng| match round % 2 {
            0 => rng.f64() * 30.0 - 15.0,
            _ => f64::from(rng.i32(-15..15)),
        };
        let masks: Vec<Mask> = (0..12).map(|_| random_mask(&mut rng, 9)).collect();
        let mut sprites = Vec::new();
        let mut squares = Vec::new();
        for mask in &masks {
            let transform = random_transform(&mut rng);
            let x = coordinate(&mut rng);
            let y = coordinate(&mut rng);
            squares.push(naive_squares(mask, &transform, x, y));
            sprites.push((mask, transform, x, y));
        }
        assert_agrees_with_squares(&world_of(&sprites, CircleKind::Min), &squares);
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

/// Ways to spread sprites, each of which is hard for some kind of search.
#[derive(Clone, Copy, Debug)]
enum Layout {
    Even,
    Row,
    Column,
    Corner,
    FarClusters,
    GridWithStrays,
}

impl Layout {
    fn position(self, rng: &mut Rng, count: u32) -> [f64; 2] {
        let length = f64::from(count);
        let side = length.sqrt();
        match self {
            Self::Even => [0; 2].map(|_| rng.f64() * side * 12.0),
            Self::Row => [f64::from(rng.u32(..count)) * 4.0, 0.0],
            Self::Column => [rng.f64() * 5.0, rng.f64() * length * -4.0],
            Self::Corner if rng.bool() => [0.0, rng.f64() * length * 2.0],
            Self::Corner => [rng.f64() * length * 2.0, 0.0],
            Self::FarClusters => [
                f64::from(rng.u8(..5)) * 1e6 + rng.f64() * side * 3.0,
                f64::from(rng.u8(..3)) * -2e6 + rng.f64() * side * 3.0,
            ],
            Self::GridWithStrays if rng.u32(..1000) == 0 => [-8e6, 8e6],
            Self::GridWithStrays => [0; 2].map(|_| f64::from(rng.u32(..side as u32)) * 8.0),
        }
    }

    /// Two huge sprites, two empty ones, and the rest small.
    fn world(self, rng: &mut Rng, count: u32) -> World {
        let mut world = World::new();
        let [huge, empty, small @ ..] = [(900, 700), (0, 0), (8, 8), (3, 14), (16, 2), (1, 1)]
            .map(|(width, height)| plain_body(&mut world, &block(width, height)));
        for index in 0..count {
            let [x, y] = self.position(rng, count);
            let body = match index {
                0 | 2 => huge,
                1 | 3 => empty,
                _ => small[rng.usize(..small.len())],
            };
            world.place(body, x, y).unwrap();
        }
        world
    }
}

fn naive_rect_pairs(world: &World) -> Vec<(usize, usize)> {
    let mut rects: Vec<(usize, Rect)> = (0..world.len())
        .filter_map(|index| Some((index, world.rect(index)?)))
        .collect();
    // Sorting on a slanted axis spares most pairs, in rows and columns alike.
    rects.sort_by(|(_, a), (_, b)| (a.x + a.y).total_cmp(&(b.x + b.y)));
    let mut pairs = Vec::new();
    for (place, &(first, a)) in rects.iter().enumerate() {
        for &(second, b) in &rects[place + 1..] {
            if b.x + b.y > a.right() + a.bottom() {
                break;
            }
            if a.x <= b.right() && b.x <= a.right() && a.y <= b.bottom() && b.y <= a.bottom() {
                pairs.push((first.min(second), first.max(second)));
            }
        }
    }
    pairs.sort_unstable();
    pairs
}

fn assert_finds_every_pair(world: &World, layout: Layout) {
    let expected = naive_rect_pairs(world);
    let query = Query::new(&[Test::Rect]);
    for threads in [1, 2, 8] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let (pairs, summary) = pool.install(|| world.pairs(&query)).unwrap();
        let found: Vec<_> = pairs.iter().map(|pair| pair.sprites()).collect();
        assert!(
            found == expected,
            "{layout:?}, {} sprites, {threads} threads",
            world.len()
        );
        assert_eq!(summary.rect, Some(expected.len() as u64));
        assert_eq!(summary, world.summary(&query));
    }

    let every = |step: usize| (0..world.len()).step_by(step).collect();
    let between = query.between(every(2), every(3));
    let is_between = |&&(a, b): &&(usize, usize)| a % 2 + b % 3 == 0 || b % 2 + a % 3 == 0;
    let kept = expected.iter().filter(is_between).count();
    assert_eq!(world.summary(&between).rect, Some(kept as u64));
}

#[test]
fn the_search_finds_every_pair_in_any_layout_on_any_threads() {
    use Layout::*;
    let mut rng = Rng::with_seed(5);
    for layout in [Even, Row, Column, Corner, FarClusters, GridWithStrays] {
        for count in [40, 3000, 26_000] {
            assert_finds_every_pair(&layout.world(&mut rng, count), layout);
        }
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

#[test]
fn a_world_refuses_the_body_of_another() {
    let [mut ours, mut theirs] = [World::new(), World::new()];
    let own = plain_body(&mut ours, &block(2, 2));
    let foreign = plain_body(&mut theirs, &block(9, 9));
    assert!(ours.place(foreign, 0.0, 0.0).is_err());
    assert!(ours.clone().place(own, 0.0, 0.0).is_ok());
}
