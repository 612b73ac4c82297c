//! The recommended kind, the fits that it rests on, and the warnings where the plain answer misleads.

use fastrand::Rng;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use spritebounds::*;

use crate::fixtures::gif;
use crate::support::*;
use crate::validity::{Part, any_holds};

/// The kind for each frame of `art`, which every command must agree on.
fn recommended(folder: &Folder, art: &str) -> Vec<Value> {
    let compared = folder.json(&format!("compare {art}"));
    let kinds = column(&compared, "frames", "recommended");
    let exported = folder.json(&format!("export {art} --to json -o all.json"));
    assert_eq!(column(&exported, "frames", "shape"), kinds);
    assert_eq!(
        column(&exported, "frames", "reason"),
        column(&compared, "frames", "reason")
    );

    let frames = compared["frames"].as_array().unwrap().iter().zip(0..);
    let sprite = |(frame, place): (&Value, i32)| json!({"file": frame["file"], "frame": frame["name"], "x": 500 * place, "y": 0});
    folder.write(
        "scene.json",
        Value::from_iter(frames.map(sprite)).to_string(),
    );
    let hitboxes = column(
        &folder.json("collide --scene scene.json --tests hitbox"),
        "sprites",
        "hitbox",
    );
    assert_eq!(
        Value::from_iter(
            hitboxes
                .as_array()
                .unwrap()
                .iter()
                .map(|each| each["shape"].clone())
        ),
        kinds
    );

    folder.run(&format!("report {art} -o page.html")).ok();
    let page = folder.text("page.html");
    let shown = page
        .split("\"recommended\": \"")
        .skip(1)
        .map(|rest| rest.split('"').next());
    assert_eq!(Value::from_iter(shown), kinds);
    kinds.as_array().unwrap().clone()
}

#[test]
fn discs_get_a_circle_and_squares_a_rect_from_every_command() {
    let folder = Folder::with_samples();
    for side in 5..=64 {
        folder.png(format!("discs/{side}.png"), &disc(side));
        folder.png(format!("squares/{side}.png"), &block(side - 4, side - 4));
    }
    assert_eq!(
        recommended(&folder, "discs samples/coin.png samples/portal.png"),
        ["circle"; 62]
    );
    assert_eq!(
        recommended(&folder, "squares samples/crate.png"),
        ["rect"; 61]
    );
    let as_objects = folder.json("export discs --role object --to json -o objects.json");
    assert_eq!(
        column(&as_objects, "frames", "shape"),
        json!(vec!["circle"; 60])
    );
}

#[test]
#[ignore = "needs ../shared"]
fn real_balls_get_a_circle_and_few_sprites_need_many_corners() {
    let folder = Folder::copy_of(&corpus("art/kenney-sports"));
    let names = std::fs::read_dir(folder.path(""))
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let balls: Vec<String> = names
        .filter(|name| name.starts_with("ball_") && !name.contains("football"))
        .collect();
    assert_eq!(recommended(&folder, &balls.join(" ")), ["circle"; 19]);

    let counts = &folder.json(&format!("compare {}", corpus("art").display()))["recommended"];
    assert!(
        counts["hull"].as_u64().unwrap() + counts["polygon"].as_u64().unwrap() < 592 / 5,
        "{counts}"
    );
}

#[test]
fn a_costlier_shape_is_taken_where_it_shows() {
    let folder = Folder::new();
    let is_in_pill = |x: u32, y: u32| {
        (f64::from(x) - 9.5).hypot(((f64::from(y) - 19.5).abs() - 10.0).max(0.0)) < 10.0
    };
    folder.png("a.png", &Mask::from_fn(20, 40, is_in_pill));
    folder.png("b.png", &Mask::from_fn(60, 60, |x, y| x <= y));
    folder.png("c.png", &Mask::from_fn(60, 60, |x, y| x < 8 || y > 51));
    // The same wedge, too small for anyone to see the difference.
    folder.png("d.png", &Mask::from_fn(3, 3, |x, y| x <= y));
    // The frames of an animation share a kind.
    folder.write(
        "e.gif",
        gif(&[disc(20), disc(20), disc(20), block(14, 14)].map(|mask| image_of(&mask))),
    );
    let kinds = recommended(&folder, "a.png b.png c.png d.png e.gif");
    assert_eq!(kinds[..3], ["capsule", "hull", "polygon"]);
    assert!(kinds[3] == "rect" || kinds[3] == "circle");
    assert_eq!(kinds[4..], ["circle"; 4]);
    let capsule = &folder.stored("all.json")["frames"][0]["capsule"];
    assert_eq!(capsule["a"][0], capsule["b"][0]);

    // The shapes that are listed do not change the hitbox.
    let among_two = folder.json("compare b.png --shapes rect,circle");
    assert_eq!(among_two["frames"][0]["shapes"]["hitbox"]["shape"], "hull");
}

#[test]
fn a_limit_on_the_error_keeps_its_rule_and_only_it_warns() {
    let folder = Folder::with_samples();
    let shape = |flags: &str| {
        let result = folder.json(&format!(
            "export samples/coin.png {flags} --to json -o h.json"
        ));
        (
            result["frames"][0]["shape"].clone(),
            result["warnings"].as_array().unwrap().len(),
        )
    };
    assert_eq!(shape(""), (json!("circle"), 0));
    assert_eq!(shape("--max-error 0.1"), (json!("hull"), 0));
    assert_eq!(shape("--max-error 0").1, 1);
}

#[test]
fn shapes_inside_stay_within_the_art_and_the_rect_is_the_largest() {
    let mut rng = Rng::with_seed(21);
    let mut options = FitOptions::default();
    options.fit = Fit::Inside;
    for _ in 0..25 {
        // Each row is one run, so there are no holes.
        let spans: Vec<_> = (0..10).map(|_| rng.u32(0..5)..rng.u32(6..12)).collect();
        let mask = Mask::from_fn(12, 10, |x, y| spans[y as usize].contains(&x));
        let area_of_rows = |top: usize, bottom: usize| {
            let rows = || spans[top..=bottom].iter();
            let width = rows().map(|span| span.end).min().unwrap()
                - rows().map(|span| span.start).max().unwrap();
            f64::from(width) * (bottom - top + 1) as f64
        };
        let largest = (0..10)
            .flat_map(|top| (top..10).map(move |bottom| (top, bottom)))
            .map(|(top, bottom)| area_of_rows(top, bottom))
            .fold(0.0, f64::max);
        for &kind in ShapeKind::ALL {
            let shape = mask.fit(kind, &options).unwrap();
            assert!(AreaError::measure(&mask, &shape).waste < 1e-6, "{shape:?}");
            match kind {
                ShapeKind::Rect => assert_eq!(shape.area(), largest),
                ShapeKind::Circle | ShapeKind::Capsule => {}
                _ => assert!(shape.area() >= largest - 1e-9),
            }
        }
    }
    let ring = Mask::from_fn(40, 40, |x, y| {
        disc(40).get(x, y) && !disc(30).get(x.wrapping_sub(5), y.wrapping_sub(5))
    });
    assert_near(
        ring.fit(ShapeKind::Circle, &options).unwrap().bounds().w,
        39.0,
        0.7,
    );
}

#[test]
fn an_inset_moves_every_edge_and_leaves_something() {
    let arrow = Mask::from_fn(40, 30, |x, y| x < 14 || y.abs_diff(15) < 7);
    for &kind in ShapeKind::ALL {
        let fitted = |inset: &str| {
            let mut options = FitOptions::default();
            options.inset = Some(inset.parse().unwrap());
            arrow.fit(kind, &options).unwrap()
        };
        let [grown, plain, shrunk] = ["-2", "0", "2"].map(fitted);
        for (inner, outer) in [(&shrunk, &plain), (&plain, &grown)] {
            let [inner, outer] = [inner, outer].map(Part::all_of);
            let mut rim = 0;
            for [x, y] in offsets_within(50).map(|spot| spot.map(|at| at + 0.3)) {
                assert!(
                    !any_holds(&inner, [x, y], 1.99) || any_holds(&outer, [x, y], 1e-6),
                    "{kind} at {x},{y}"
                );
                // A corner reaches farther than an edge.
                assert!(
                    !any_holds(&outer, [x, y], 0.0) || any_holds(&inner, [x, y], 4.0),
                    "{kind} at {x},{y}"
                );
                rim +=
                    usize::from(any_holds(&outer, [x, y], 0.0) && !any_holds(&inner, [x, y], 0.0));
            }
            assert!(rim > 100);
        }
        assert!(
            (0.1..plain.area() / 4.0).contains(&fitted("90%").area()),
            "{kind}"
        );
    }
}

/// No corner strays, and no shape is worse than a simpler one.
#[track_caller]
fn assert_sensible(mask: &Mask, what: &str) {
    let art = Rect::from(mask.rect().unwrap());
    for fit in [Fit::Enclose, Fit::Balanced] {
        let mut options = FitOptions::default();
        options.fit = fit;
        let mut iou_to_match = 0.0;
        for kind in [ShapeKind::Obb, ShapeKind::Hull, ShapeKind::Polygon] {
            let shape = mask.fit(kind, &options).unwrap();
            let iou = AreaError::measure(mask, &shape).iou;
            assert!(
                iou >= iou_to_match - 1e-6,
                "{what}: the {fit:?} {kind} has {iou}, not {iou_to_match}"
            );
            iou_to_match = iou;
            let bounds = shape.bounds();
            let strays = [
                art.x - bounds.x,
                art.y - bounds.y,
                bounds.right() - art.right(),
                bounds.bottom() - art.bottom(),
            ];
            let stray = strays.into_iter().fold(0.0, f64::max);
            // A hull may be a rotated box, whose corners can stand well out.
            assert!(
                kind == ShapeKind::Obb || stray <= 0.3 * art.w.max(art.h) + 2.0,
                "{what}: the {fit:?} {kind} strays {stray}"
            );
        }
    }
}

#[test]
fn no_shape_is_absurd() {
    let mut rng = Rng::with_seed(22);
    for case in 0..40 {
        assert_sensible(&random_mask(&mut rng, 30), &format!("case {case}"));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn no_shape_of_real_art_is_absurd() {
    let batch = Batch::find(&[corpus("art")], &ReadOptions::default());
    let checked = batch
        .read(|source| assert_sensible(&source.frames[0].mask, &source.file.to_string_lossy()));
    assert_eq!(checked.into_iter().flatten().count(), 592);
}

pub fn glow() -> RgbaImage {
    RgbaImage::from_fn(32, 32, |x, y| {
        let distance = (f64::from(x) - 15.5).hypot(f64::from(y) - 15.5);
        Rgba([
            220,
            230,
            255,
            if distance < 5.0 {
                255
            } else {
                (1.0 + 500.0 / distance.powf(1.2)) as u8
            },
        ])
    })
}

#[test]
fn art_on_black_gets_one_warning_that_names_the_flags_that_help() {
    let folder = Folder::with_samples();
    let on_black = |x: u32, y: u32| {
        let level = if glow().get_pixel(x, y)[3] == 255 {
            255
        } else {
            (x * y % 7) as u8
        };
        Rgba([level, level, level, 255])
    };
    folder.image("black.png", &RgbaImage::from_fn(32, 32, on_black));
    let flags = "--color-key 000000 --color-tolerance 24";
    let plain = folder.json("export black.png -o h.json");
    let [warning] = &plain["warnings"].as_array().unwrap()[..] else {
        panic!("{plain}")
    };
    assert!(
        warning["message"].as_str().unwrap().contains(flags),
        "{warning}"
    );
    assert_eq!(
        folder.json(&format!("export black.png {flags} -o h.json"))["warnings"],
        json!([])
    );
    assert_near(
        folder.stored("h.json")["frames"][0]["circle"]["r"]
            .as_f64()
            .unwrap(),
        5.5,
        0.6,
    );
    assert_eq!(
        folder.json("compare samples/ship.png samples/sword.png samples/crate.png")["warnings"],
        json!([])
    );
}

#[test]
fn slopes_meet_their_neighbours_exactly() {
    let folder = Folder::new();
    folder.png("slopes.png", &slopes());
    assert_eq!(
        crate::roles::surfaces(&folder, "slopes.png --grid 16x16"),
        SLOPES
    );
}
