//! Error by area and by play, against brute force.

use fastrand::Rng;
use spritebounds::{
    AreaError, Body, CircleKind, Duel, Fit, FitOptions, Mask, Query, Rect, Shape, ShapeKind, Test,
    Touching, Transform,
};

use crate::support::*;
use crate::validity::{Part, any_holds};

fn assert_counts_agree_with_colliding(a: &Mask, b: &Mask, circle: CircleKind) {
    let mut world = world_of(&[(a, Transform::default(), 0.0, 0.0)], circle);
    let opponent = world.add_body(Body::new(b, &Transform::default(), circle).unwrap());
    for [x, y] in offsets_within(16) {
        world.place(opponent, x, y).unwrap();
    }
    let query = Query::default()
        .touching(Touching::Miss)
        .between(vec![0], (1..world.len()).collect());
    let (pairs, _) = world.pairs(&query).unwrap();
    let contacts = world.contacts(&pairs);

    let mut options = FitOptions::default();
    options.circle = circle;
    let duel = Duel::new(a, b).unwrap();
    for (kind, test) in [
        (ShapeKind::Rect, Test::Rect),
        (ShapeKind::Circle, Test::Circle),
    ] {
        let mut true_hits = 0;
        let mut false_hits = 0;
        let mut missed_hits = 0;
        let mut worst_gap = 0.0f64;
        for (pair, contact) in pairs.iter().zip(&contacts) {
            match [test, Test::Pixel].map(|test| pair.hit(test).unwrap()) {
                [true, true] => true_hits += 1,
                [true, false] => {
                    false_hits += 1;
                    worst_gap = worst_gap.max(contact.gap);
                }
                [false, true] => missed_hits += 1,
                [false, false] => {}
            }
        }
        let [ours, theirs] = [a, b].map(|mask| mask.fit(kind, &options).unwrap());
        let play = duel.measure(&ours, Some(&theirs)).unwrap();
        assert_eq!(play.hits, true_hits + false_hits);
        assert_eq!(play.false_hits, false_hits);
        assert_eq!(play.missed_hits, missed_hits);
        assert_eq!(duel.true_hits(), true_hits + missed_hits);
        assert_near(play.worst_gap, worst_gap, 1e-9);
    }
}

#[test]
fn counts_agree_with_colliding_at_every_offset() {
    let mut rng = Rng::with_seed(6);
    // The blocks have circles that are tangent at whole offsets.
    let mut cases = vec![
        (block(6, 8), block(6, 8)),
        (block(1, 1), block(1, 1)),
        (block(3, 4), block(4, 3)),
    ];
    cases.extend((0..30).map(|_| (random_mask(&mut rng, 8), random_mask(&mut rng, 8))));
    for (a, b) in &cases {
        for circle in [CircleKind::Min, CircleKind::Corners, CircleKind::Side] {
            assert_counts_agree_with_colliding(a, b, circle);
        }
    }
}

#[test]
fn every_kind_of_shape_is_counted_as_brute_force_counts_it() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..60 {
        let a = random_mask(&mut rng, 7);
        let b = random_mask(&mut rng, 7);
        let mut options = FitOptions::default();
        options.fit = if rng.bool() {
            Fit::Enclose
        } else {
            Fit::Balanced
        };
        let ours = a.fit(ShapeKind::ALL[rng.usize(..6)], &options).unwrap();
        // One time in seven the opponent has no shape, and is its pixels.
        let their_kind = ShapeKind::ALL.get(rng.usize(..7));
        let theirs = their_kind.and_then(|&kind| b.fit(kind, &options));

        let square = |&(x, y): &(u32, u32)| Part::rect(x.into(), y.into(), 1.0, 1.0);
        let our_parts = Part::all_of(&ours);
        let their_parts = match &theirs {
            Some(shape) => Part::all_of(shape),
            None => solid_pixels(&b).iter().map(square).collect(),
        };
        let is_hit = |&offset: &[f64; 2]| {
            let overlaps = |our: &Part| {
                their_parts
                    .iter()
                    .any(|their| our.depth(their, offset) > 1e-7)
            };
            our_parts.iter().any(overlaps)
        };
        let hits = offsets_within(18).filter(is_hit).count();

        let play = Duel::new(&a, &b)
            .unwrap()
            .measure(&ours, theirs.as_ref())
            .unwrap();
        assert_eq!(play.hits, hits as u64, "{ours:?} {theirs:?}");
    }
}

#[test]
fn busy_masks_have_the_hits_that_brute_force_finds() {
    let mut rng = Rng::with_seed(8);
    let patterns: [&mut dyn FnMut(u32, u32) -> bool; 4] = [
        &mut |x, y| (x + y) % 2 == 0,
        &mut |x, _| x % 3 == 0,
        &mut |x, y| x % 4 == 0 && y % 5 == 0,
        &mut |_, _| rng.u8(..6) == 0,
    ];
    for pattern in patterns {
        let a = Mask::from_fn(75, 50, &mut *pattern);
        let b = Mask::from_fn(61, 66, pattern);
        // A grid of offsets, with 0, 0 at 128, 128.
        let mut hit = vec![false; 256 * 256];
        let theirs = solid_pixels(&b);
        for (p, q) in solid_pixels(&a)
            .iter()
            .flat_map(|p| theirs.iter().map(move |q| (p, q)))
        {
            hit[((128 + p.1 - q.1) * 256 + 128 + p.0 - q.0) as usize] = true;
        }
        let duel = Duel::new(&a, &b).unwrap();
        assert_eq!(
            duel.true_hits(),
            hit.iter().filter(|&&hit| hit).count() as u64
        );
        let probe = Shape::Rect(Rect {
            x: 3.0,
            y: 2.0,
            w: 9.0,
            h: 7.0,
        });
        let inside =
            (128 - 6..=128 + 6).flat_map(|y| (128 - 8..=128 + 8).map(move |x| y * 256 + x));
        assert_eq!(
            duel.measure(&probe, Some(&probe)).unwrap().false_hits,
            inside.filter(|&index| !hit[index]).count() as u64
        );
    }
}

/// How much of `pixels` the parts cover. The golden ratio spreads the samples evenly over each.
fn sampled_area(pixels: &[(u32, u32)], parts: &[Part]) -> f64 {
    const SAMPLES: u32 = 1600;
    const GOLDEN_RATIO: f64 = 0.618_034;

    let mut inside = 0;
    for &(x, y) in pixels {
        for sample in (0..SAMPLES).map(f64::from) {
            let across = (sample + 0.5) / f64::from(SAMPLES);
            let down = (sample * GOLDEN_RATIO).fract();
            inside += u32::from(any_holds(
                parts,
                [f64::from(x) + across, f64::from(y) + down],
                0.0,
            ));
        }
    }
    f64::from(inside) / f64::from(SAMPLES)
}

#[test]
fn areas_agree_with_sampling() {
    let mut rng = Rng::with_seed(9);
    let mut options = FitOptions::default();
    options.fit = Fit::Balanced;
    for kind in ShapeKind::ALL.iter().cycle().take(60) {
        // A shape fitted to other art cuts this art anywhere.
        let mask = random_mask(&mut rng, 8);
        let shape = random_mask(&mut rng, 8).fit(*kind, &options).unwrap();
        let pixels = solid_pixels(&mask);
        let inside = sampled_area(&pixels, &Part::all_of(&shape));
        let error = AreaError::measure(&mask, &shape);
        assert_near(
            error.iou,
            inside / (shape.area() + pixels.len() as f64 - inside),
            0.003,
        );
        assert_near(error.waste, 1.0 - inside / shape.area(), 0.003);
        assert_near(error.missed, 1.0 - inside / pixels.len() as f64, 0.003);
    }
}

#[test]
fn the_command_that_compare_gives_shows_its_worst_false_hit() {
    let folder = Folder::with_samples();
    folder.png("it's a sheet.png", &mask("#.....#. .#...### ..#...#."));
    for arguments in [
        "samples/sword.png --against samples/smoke.png --threshold 90",
        "it*.png --grid 4x3 --circle corners",
    ] {
        let result = folder
            .shell(&format!("spritebounds compare {arguments} --json"))
            .ok()
            .json();
        for kind in ["rect", "circle"] {
            let shape = &result["frames"][0]["shapes"][kind];
            let pair = &folder
                .shell(&format!("{} --json", shape["reproduce"].as_str().unwrap()))
                .ok()
                .json()["pairs"][0];
            assert_eq!(
                (&pair[kind], &pair["pixel"], &pair["gap"]),
                (&true.into(), &false.into(), &shape["worst_gap"])
            );
        }
    }
}

#[test]
fn empty_and_oversized_frames_do_not_stop_a_batch() {
    let folder = Folder::new();
    folder.png("art/clear.png", &mask(".."));
    folder.png("art/long.png", &block(4097, 1));
    folder.png("art/square.png", &block(5, 5));
    let result = folder
        .run("compare art --json")
        .refused(&["long", "4096"])
        .json();
    assert_eq!(
        (
            &result["frames"][0]["best"],
            &result["frames"][0]["shapes"]["rect"]
        ),
        (&().into(), &().into())
    );
    assert_eq!(
        result["summary"]["rect"],
        serde_json::json!({"median_error": 0, "wins": 1, "recommended": 1})
    );
    folder
        .run("compare art/square.png --against art/clear.png")
        .refused(&["clear.png", "opponent"]);
    folder
        .run("compare art/square.png --fit balanced --circle side")
        .refused(&["--circle"]);
}

#[test]
fn an_opponent_can_have_a_fixed_shape() {
    let folder = Folder::new();
    folder.png("square.png", &block(4, 4));
    folder.png("corners.png", &mask("#......... .......... .........#"));
    let hits = |flags: &str| {
        let result = folder.json(&format!("compare square.png --against corners.png {flags}"));
        result["frames"][0]["shapes"]["rect"]["hits"].clone()
    };
    assert_eq!([hits(""), hits("--against-shape pixels")], [13 * 6, 32]);
}
