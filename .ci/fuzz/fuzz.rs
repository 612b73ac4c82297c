//! Fuzzes the part that `FUZZ` names, which is also the folder of its seeds. See
//! docs/architecture.md.
//!
//! It lies in a hidden folder, where `cargo install --git` does not look for packages.

#![no_main]

#[allow(dead_code)]
#[path = "../../tests/suite/validity.rs"]
mod validity;

use std::path::PathBuf;
use std::sync::LazyLock;

use spritebounds::image::RgbaImage;
use spritebounds::{
    AreaError, Batch, Check, Duel, Fit, FitOptions, Mask, Project, Query, ReadOptions,
    SceneBuilder, SceneOptions, ShapeKind, Source, UpdateOptions,
};

static PART: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ").expect("set FUZZ to a folder of tests/fuzz/seeds"));

/// Holds the art that the seeds name.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap().keep();
    RgbaImage::from_fn(16, 16, |x, y| {
        [9, 9, 9, 255 * u8::from(x * y % 5 < 3)].into()
    })
    .save(folder.join("a.png"))
    .unwrap();
    let base = include_str!("../../tests/fuzz/seeds/godot/base.tscn");
    std::fs::write(folder.join("base.tscn"), base).unwrap();
    std::fs::copy(folder.join("a.png"), folder.join("b.png")).unwrap();
    let meta = include_str!("../../tests/fuzz/seeds/unity/a.png.meta");
    std::fs::write(folder.join("a.png.meta"), meta).unwrap();
    folder
});

fn saved(bytes: &[u8]) -> PathBuf {
    // Unity's file finds its image by its own name.
    let path = FOLDER.join(match PART.as_str() {
        _ if bytes.starts_with(b"fileFormatVersion") => "b.png.meta",
        "unity" => "input.prefab",
        "gamemaker" => "input.yy",
        "godot" => "input.tscn",
        _ => "input",
    });
    std::fs::write(&path, bytes).unwrap();
    path
}

/// A low limit keeps honest large inputs from looking like hangs.
fn reading() -> ReadOptions {
    let mut options = ReadOptions::default();
    options.max_pixels = Some(1 << 16);
    options.numbered_animations = true;
    options
}

fn collide(add: impl FnOnce(&mut SceneBuilder)) {
    let mut options = SceneOptions::default();
    options.loader = (&reading()).into();
    let mut builder = SceneBuilder::new(&options);
    builder.add_sprite(FOLDER.join("a.png"));
    add(&mut builder);
    if let Ok(scene) = builder.build() {
        let (pairs, summary) = scene.world().pairs(&Query::default()).unwrap();
        let sharing = scene
            .world()
            .contacts(&pairs)
            .iter()
            .filter(|contact| contact.overlap > 0.0)
            .count();
        assert_eq!(summary.pixel, Some(sharing as u64));
    }
}

fn fit(bytes: &[u8]) {
    let [width, budget, block, bits @ ..] = bytes else {
        return;
    };
    let width = u32::from(width % 32) + 1;
    let block = u32::from(block % 3) + 1;
    let height = (8 * bits.len() as u32 / width).min(32);
    let mask = Mask::from_fn(width * block, height * block, |x, y| {
        let at = (y / block * width + x / block) as usize;
        bits[at / 8] >> (at % 8) & 1 == 1
    });
    let mut options = FitOptions::default();
    options.fit = if budget & 128 == 0 {
        Fit::Enclose
    } else {
        Fit::Balanced
    };
    options.max_vertices = Some(u32::from(budget % 64) + 3);
    for shape in ShapeKind::ALL
        .iter()
        .filter_map(|&kind| mask.fit(kind, &options))
    {
        validity::assert_valid(&shape);
        assert!(
            shape.kind() < ShapeKind::Hull
                || Some(validity::corner_count(&shape) as u32) <= options.max_vertices
        );
        if options.fit == Fit::Enclose {
            assert_eq!(AreaError::measure(&mask, &shape).missed, 0.0);
            assert_eq!(
                Duel::new(&mask, &mask)
                    .unwrap()
                    .measure(&shape, Some(&shape))
                    .unwrap()
                    .missed_hits,
                0
            );
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match PART.as_str() {
    "atlas" => drop(Source::read(saved(bytes), &reading()).map(|source| {
        source
            .animations
            .iter()
            .map(|each| source.union_of(each).count())
            .sum::<u64>()
    })),
    "scene" => collide(|builder| builder.add_file(saved(bytes))),
    "argument" => collide(|builder| builder.add_sprite(format!(
        "{}/a.png{}",
        FOLDER.display(),
        String::from_utf8_lossy(bytes)
    ))),
    "hitboxes" => {
        drop(Check::run(saved(bytes), &ReadOptions::default()));
        drop(Batch::find(&[saved(bytes)], &reading()).read(drop));
    }
    "godot" | "unity" | "gamemaker" => {
        drop(Check::run(saved(bytes), &reading()));
        drop(Source::read(saved(bytes), &reading()));
    }
    "project" => drop(
        Project::open(saved(bytes)).map(|project| project.plan(&UpdateOptions::default(), &|_| {}))
    ),
    _ => fit(bytes),
});
