//! Error by area and by play, against brute force.

use fastrand::Rng;
use spritebounds::{
    AreaError, CircleKind, Duel, Fit, FitOptions, Mask, Query, Shape, ShapeKind, Test, Touching,
    Transform,
};

use crate::collisions::world_of;
use crate::support::*;
use crate::validity::{Core, cores, depth, holds};

#[test]
fn counts_agree_with_colliding_at_every_offset() {
    let mut rng = Rng::with_seed(6);
    // The blocks have circles that are tangent at whole offsets.
    let tangent = [
        (block(6, 8), block(6, 8)),
        (block(1, 1), block(1, 1)),
        (block(3, 4), block(4, 3)),
    ];
    let random: Vec<_> = (0..30)
        .map(|_| (random_mask(&mut rng, 8), random_mask(&mut rng, 8)))
        .collect();
    for ((a, b), circle) in tangent.iter().chain(&random).flat_map(|pair| {
        [CircleKind::Min, CircleKind::Corners, CircleKind::Side].map(|kind| (pair, kind))
    }) {
        let mut options = FitOptions::default();
        options.circle = circle;
        let mut world = world_of(&[(a, Transform::default(), 0.0, 0.0)], circle);
        let opponent =
            world.add_body(spritebounds::Body::new(b, &Transform::default(), circle).unwrap());
        for (x, y) in (-16..=16).flat_map(|y| (-16..=16).map(move |x| (x, y))) {
            world.place(opponent, x.into(), y.into()).unwrap();
        }
        let pairs = world
            .pairs(
                &Query::default()
                    .touching(Touching::Miss)
                    .between(vec![0], (1..world.len()).collect()),
            )
            .unwrap()
            .0;
        let contacts = world.contacts(&pairs);
        let duel = Duel::new(a, b).unwrap();
        for (kind, test) in [
            (ShapeKind::Rect, Test::Rect),
            (ShapeKind::Circle, Test::Circle),
        ] {
            let count = |shape, pixel| {
                pairs
                    .iter()
                    .filter(|pair| {
                        (pair.hit(test), pair.hit(Test::Pixel)) == (Some(shape), Some(pixel))
                    })
                    .count() as u64
            };
            let gaps = pairs
                .iter()
                .zip(&contacts)
                .filter(|(pair, _)| pair.hit(test) == Some(true))
                .map(|(_, contact)| contact.gap);
            let play = duel
                .measure(
                    &a.fit(kind, &options).unwrap(),
                    b.fit(kind, &options).as_ref(),
                )
                .unwrap();
            assert_eq!(
                (
                    play.hits - play.false_hits,
                    play.false_hits,
                    play.missed_hits
                ),
                (count(true, true), count(true, false), count(false, true))
            );
            assert_eq!(duel.true_hits(), count(true, true) + count(false, true));
            assert_near(play.worst_gap, gaps.fold(0.0, f64::max), 1e-9);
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
        let theirs = ShapeKind::ALL
            .get(rng.usize(..7))
            .and_then(|&kind| b.fit(kind, &options));
        let square = |&(x, y): &(u32, u32)| {
            cores(&Shape::Rect(spritebounds::Rect {
                x: x.into(),
                y: y.into(),
                w: 1.0,
                h: 1.0,
            }))
        };
        let (own, other): (_, Vec<Core>) = (
            cores(&ours),
            theirs
                .as_ref()
                .map_or_else(|| solid_pixels(&b).iter().flat_map(square).collect(), cores),
        );
        let offsets = (-18..=18).flat_map(|y| (-18..=18).map(move |x| [x, y].map(f64::from)));
        let hits = offsets
            .filter(|&offset| {
                own.iter()
                    .any(|p| other.iter().any(|q| depth(p, q, offset) > 1e-7))
            })
            .count();
        assert_eq!(
            Duel::new(&a, &b)
                .unwrap()
                .measure(&ours, theirs.as_ref())
                .unwrap()
                .hits,
            hits as u64,
            "{ours:?} {theirs:?}"
        );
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
        let probe = Shape::Rect(spritebounds::Rect {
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
        let parts = cores(&shape);
        let samples = pixels.iter().flat_map(|&(x, y)| {
            (0..1600).map(move |i| {
                [
                    f64::from(x) + (f64::from(i) + 0.5) / 1600.0,
                    f64::from(y) + (f64::from(i) * 0.618_034).fract(),
                ]
            })
        });
        let inside = samples
            .filter(|&point| parts.iter().any(|part| holds(part, point, 0.0)))
            .count() as f64
            / 1600.0;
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
        serde_json::json!({"median_error": 0, "wins": 1})
    );
    folder
        .run("compare art/square.png --against art/clear.png")
        .refused(&["clear.png", "opponent"]);
    folder
        .run("compare art/square.png --fit balanced --circle side")
        .refused(&["--circle"]);
}

#[test]
fn an_opponent_can_wear_a_fixed_shape() {
    let folder = Folder::new();
    folder.png("square.png", &block(4, 4));
    folder.png("corners.png", &mask("#......... .......... .........#"));
    let hits = |wears: &str| {
        folder.json(&format!("compare square.png --against corners.png {wears}"))["frames"][0]["shapes"]["rect"]["hits"]
            .clone()
    };
    assert_eq!([hits(""), hits("--against-shape pixels")], [13 * 6, 32]);
}
