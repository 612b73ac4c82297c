//! Hit offsets and fitting.

use std::path::Path;

use rayon::prelude::*;
use spritebounds::{AreaError, Duel, Fit, FitOptions, Frame, Mask, Shape, ShapeKind};

use crate::measure::*;
use crate::read::decoding;

fn all_pairs(masks: &[Mask]) -> Runner<'_> {
    on_one_thread(|| {
        masks
            .iter()
            .flat_map(|a| masks.iter().map(|b| Duel::new(a, b).unwrap().true_hits()))
            .sum()
    })
}

pub fn offsets(art: &Path) {
    let frames = frames(art);
    let masks: Vec<Mask> = frames
        .iter()
        .step_by(frames.len().div_ceil(30))
        .map(|frame| cropped(&frame.mask))
        .collect();
    let folder = saved(&masks);
    let [ours, pygame, scipy] = race(
        5,
        [
            all_pairs(&masks),
            python(&[&"convolve", &folder.path()]),
            python(&[&"fft", &folder.path()]),
        ],
    );
    let job = format!("hit offsets of {} pairs", masks.len().pow(2));
    print_speedup(&job, ours, "pygame-ce", pygame);
    print_speedup(&job, ours, "scipy", scipy);

    let mut rng = fastrand::Rng::with_seed(1);
    let awkward = [
        ("noise", Mask::from_fn(512, 512, |_, _| rng.bool())),
        (
            "checkerboard",
            Mask::from_fn(512, 512, |x, y| (x + y) % 2 == 0),
        ),
        (
            "upright stripes",
            Mask::from_fn(512, 512, |x, _| x % 2 == 0),
        ),
        ("level stripes", Mask::from_fn(512, 512, |_, y| y % 2 == 0)),
        (
            "slanted stripes",
            Mask::from_fn(512, 512, |x, y| (x + y) % 16 < 4),
        ),
        (
            "sparse dots",
            Mask::from_fn(512, 512, |_, _| rng.u8(..100) == 0),
        ),
        (
            "dots on a grid",
            Mask::from_fn(512, 512, |x, y| x % 8 + y % 8 == 0),
        ),
    ];
    for (name, mask) in awkward {
        let masks = [mask];
        let folder = saved(&masks);
        let [ours, scipy] = race(11, [all_pairs(&masks), python(&[&"fft", &folder.path()])]);
        assert_eq!(ours.count, scipy.count);
        print_cost(
            &format!("hit offsets of 512 px {name}"),
            ours,
            "scipy",
            scipy,
        );
    }
    let large = saved(&[Mask::from_fn(2048, 2048, |x, y| {
        x.abs_diff(y) < 900 && rng.bool()
    })]);
    let [run] = race(1, [binary("compare --json", &[large.path()])]);
    println!(
        "compare on 2048 px noise: {:.0} ms and {} MB",
        run.ms,
        run.count / 1000
    );
}

pub fn fitting(art: &Path) {
    let frames = frames(art);
    let fitting = |fit: Fit| {
        let frames = &frames;
        let options = FitOptions::default().with_fit(fit);
        timed(move || {
            frames
                .par_iter()
                .with_max_len(1)
                .map(|frame| {
                    ShapeKind::ALL
                        .iter()
                        .filter_map(|&kind| frame.mask.fit(kind, &options))
                        .count() as u64
                })
                .sum()
        })
    };
    let [enclosing, balanced, decode] = race(
        5,
        [fitting(Fit::Enclose), fitting(Fit::Balanced), decoding(art)],
    );
    print_cost(
        "fitting every enclosing shape",
        enclosing,
        "decoding",
        decode,
    );
    print_cost("fitting every balanced shape", balanced, "decoding", decode);
    for fit in [Fit::Enclose, Fit::Balanced] {
        let options = FitOptions::default().with_fit(fit);
        for &kind in ShapeKind::ALL {
            let fitted = |frame: &Frame| frame.mask.fit(kind, &options).unwrap();
            let shapes: Vec<Shape> = frames.par_iter().map(fitted).collect();
            let masks = frames.iter().map(|frame| &frame.mask);
            println!("  {} {kind}: {}", fit.name(), quality(masks.zip(&shapes)));
        }
    }
}

/// The mean IoU of some shapes, and the mean share of the art that they leave out.
fn quality<'a>(pairs: impl Iterator<Item = (&'a Mask, &'a Shape)>) -> String {
    let errors: Vec<AreaError> = pairs
        .map(|(mask, shape)| AreaError::measure(mask, shape))
        .collect();
    let mean =
        |value: fn(&AreaError) -> f64| errors.iter().map(value).sum::<f64>() / errors.len() as f64;
    format!(
        "IoU {:.4}, {:.2}% left out",
        mean(|error| error.iou),
        100.0 * mean(|error| error.missed)
    )
}

/// Each kind that OpenCV has, from masks in memory. Its polygon cuts art off, as a balanced one does.
pub fn against_opencv(art: &Path) {
    let masks: Vec<Mask> = frames(art)
        .iter()
        .map(|frame| cropped(&frame.mask))
        .collect();
    let folder = saved(&masks);
    let file = folder.path().join("shapes.json");
    for (kind, fit) in [
        (ShapeKind::Circle, Fit::Enclose),
        (ShapeKind::Obb, Fit::Enclose),
        (ShapeKind::Hull, Fit::Enclose),
        (ShapeKind::Polygon, Fit::Balanced),
    ] {
        let options = FitOptions::default().with_fit(fit);
        let fit_all = || Vec::from_iter(masks.iter().filter_map(|mask| mask.fit(kind, &options)));
        let [ours, opencv] = race(
            5,
            [
                on_one_thread(|| fit_all().len() as u64),
                python(&[&"fitting", &folder.path(), &kind.name(), &file]),
            ],
        );
        print_speedup(&format!("fitting a {kind}"), ours, "OpenCV", opencv);

        let written: Vec<serde_json::Value> =
            serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let theirs: Vec<Option<Shape>> = written.into_iter().map(sound_shape).collect();
        let ours = fit_all();
        // Both are judged on the art for which its shape is sound.
        let sound = || (0..masks.len()).filter_map(|index| Some((index, theirs[index].as_ref()?)));
        println!(
            "  ours: {}; OpenCV's: {}, and {} unsound",
            quality(sound().map(|(index, _)| (&masks[index], &ours[index]))),
            quality(sound().map(|(index, shape)| (&masks[index], shape))),
            masks.len() - sound().count()
        );
    }
}

/// A peer's shape, as a hitbox file would take it. `None` if that would refuse it.
fn sound_shape(fields: serde_json::Value) -> Option<Shape> {
    let kind = match (fields.get("r"), fields.get("points")) {
        (Some(_), _) => "circle",
        (_, Some(_)) => "hull",
        _ => "polygon",
    };
    let frame = serde_json::json!({"file": "", "name": "", "shape": kind, kind: fields});
    let file =
        serde_json::json!({"format": "spritebounds-hitboxes", "version": 1, "frames": [frame]});
    let hitboxes = spritebounds::Hitboxes::from_bytes(file.to_string().as_bytes()).ok()?;
    hitboxes.frames()[0].hitbox().shapes().first().cloned()
}
