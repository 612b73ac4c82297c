//! Hit offsets and fitting.

use std::path::Path;

use rayon::prelude::*;
use spritebounds::{Duel, Fit, FitOptions, Mask, ShapeKind};

use crate::measure::*;
use crate::read::decoding;

fn all_pairs(masks: &[Mask]) -> Runner<'_> {
    timed(|| {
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
        let mut options = FitOptions::default();
        options.fit = fit;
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
}
