//! Real art and its reference answers.

use std::path::Path;

use rayon::prelude::*;
use serde_json::{Value, json};
use spritebounds::{Batch, Fit, Mask, ReadOptions, Shape, ShapeKind, Source};

use crate::shapes::{checked, options};
use crate::support::*;

fn by_file<'a>(result: &'a Value, file: &str) -> &'a Value {
    result["frames"]
        .as_array()
        .unwrap()
        .iter()
        .find(|frame| frame["file"].as_str().unwrap().ends_with(file))
        .unwrap_or_else(|| panic!("{file}"))
}

fn expected_rows(threshold: u64) -> Vec<Value> {
    let text = std::fs::read_to_string(corpus("expected.jsonl")).unwrap();
    text.lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|row| row["threshold"] == threshold)
        .collect()
}

fn run_on(command: &str, paths: &[&str], flags: &str) -> Run {
    Run::of(
        Folder::new()
            .binary()
            .arg(command)
            .args(paths.iter().map(|path| corpus(path)))
            .args(flags.split_whitespace())
            .arg("--json"),
    )
}

pub fn art() -> Vec<Mask> {
    Batch::find(&[corpus("art")], &ReadOptions::default())
        .read(|mut source| source.frames.remove(0).mask)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

#[test]
#[ignore = "needs ../shared"]
fn bounds_match_the_reference_and_corrupt_files_are_named() {
    for threshold in [1, 128] {
        let result = run_on(
            "analyze",
            &["art", "pngsuite"],
            &format!("--threshold {threshold}"),
        )
        .refused(&[])
        .json();
        let rows = expected_rows(threshold);
        assert_eq!(
            (rows.len(), result["frames"].as_array().unwrap().len()),
            (752, 752)
        );
        for row in rows {
            let frame = by_file(&result, row["file"].as_str().unwrap());
            assert_eq!(
                (&frame["pixels"], &frame["rect"]),
                (&row["pixels"], &row["rect"]),
                "{row}"
            );
            for field in ["x", "y", "r"] {
                assert_near(
                    frame["circle"][field].as_f64().unwrap_or(-1.0),
                    row["circle"][field].as_f64().unwrap_or(-1.0),
                    1e-4,
                );
            }
        }
        let refused: Vec<&str> = result["errors"]
            .as_array()
            .unwrap()
            .iter()
            .map(|error| error["file"].as_str().unwrap())
            .collect();
        assert!(
            refused.len() == 14 && refused.iter().all(|file| file.contains("pngsuite/x")),
            "{refused:?}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn ordinary_art_gives_few_warnings() {
    let warnings = &run_on("analyze", &["art"], "").ok().json()["warnings"];
    let is_glow = |warning: &&Value| {
        let file = warning["file"].as_str().unwrap();
        warning["message"].to_string().contains("glow")
            && (file.contains("particles") || file.contains("fire"))
    };
    let others = warnings
        .as_array()
        .unwrap()
        .iter()
        .filter(|warning| !is_glow(warning));
    assert!(others.count() <= 3, "{warnings:#}");
}

#[test]
#[ignore = "needs ../shared"]
fn hit_counts_match_the_reference() {
    for threshold in [1, 128] {
        let result = run_on("compare", &["art"], &format!("--threshold {threshold}"))
            .ok()
            .json();
        let rows: Vec<Value> = expected_rows(threshold)
            .into_iter()
            .filter(|row| row["shapes"].is_object())
            .collect();
        assert!(rows.len() > 580);
        for (row, kind) in rows.iter().flat_map(|row| [(row, "rect"), (row, "circle")]) {
            let frame = by_file(&result, row["file"].as_str().unwrap());
            let ours = &frame["shapes"][kind];
            let theirs = &row["shapes"][kind];
            assert_eq!(
                [&frame["true_hits"], &ours["hits"], &ours["false_hits"]],
                [&row["true_hits"], &theirs["hits"], &theirs["false_hits"]],
                "{row}"
            );
            assert_near(
                ours["worst_gap"].as_f64().unwrap(),
                theirs["worst_gap"].as_f64().unwrap(),
                1e-4,
            );
        }
        if threshold == 1 {
            assert_near(
                result["summary"]["rect"]["median_error"].as_f64().unwrap(),
                0.183,
                0.0005,
            );
            assert_near(
                result["summary"]["circle"]["median_error"]
                    .as_f64()
                    .unwrap(),
                0.374,
                0.0005,
            );
            assert_eq!(result["summary"]["circle"]["wins"], 59);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn atlases_give_the_masks_of_their_loose_frames() {
    let bare = |name: &str| name.trim_end_matches(".png").replace('_', "");
    let mut compared = 0;
    for folder in walkdir::WalkDir::new(corpus("atlases"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().join("frames").is_dir())
    {
        let loose: Vec<Source> = std::fs::read_dir(folder.path().join("frames"))
            .unwrap()
            .map(|entry| read(entry.unwrap().path()))
            .collect();
        let sources = Batch::find(&[folder.path()], &ReadOptions::default()).read(|source| source);
        let atlases: Vec<Source> = sources
            .into_iter()
            .map(Result::unwrap)
            .filter(|source| source.file.parent() == Some(folder.path()))
            .collect();
        assert!(!atlases.is_empty());
        for frame in atlases.iter().flat_map(|atlas| &atlas.frames) {
            let twin = loose
                .iter()
                .map(|source| &source.frames[0])
                .find(|twin| bare(&twin.name) == bare(&frame.name));
            assert!(
                twin.is_some_and(|twin| twin.mask == frame.mask),
                "{} in {}",
                frame.name,
                frame.file.display()
            );
            compared += 1;
        }
    }
    assert!(compared > 200, "{compared}");
}

#[test]
#[ignore = "needs ../shared"]
fn aseprite_files_match_their_reference_images() {
    let folder = corpus("atlases/aseprite-files/asefile");
    let mut compared = 0;
    for (entry, threshold) in std::fs::read_dir(&folder)
        .unwrap()
        .flatten()
        .map(|entry| entry.path())
        .flat_map(|path| [(path.clone(), 1), (path, 128)])
    {
        let mut options = ReadOptions::default();
        options.solid.threshold = threshold.into();
        let stem = entry.file_stem().unwrap().to_str().unwrap();
        if entry.extension().unwrap() == "png" && stem != "layers_and_tags" {
            let (name, number) = stem.rsplit_once("_0").unwrap_or((stem, "1"));
            let frames = |path: &Path| Source::read(path, &options).unwrap().frames;
            assert!(
                frames(&folder.join(format!("{name}.aseprite")))
                    [number.parse::<usize>().unwrap() - 1]
                    .mask
                    == frames(&entry)[0].mask,
                "{stem}"
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 28);
    for name in ["player/player.ase", "beetle/beetle.aseprite"] {
        let file = corpus("atlases/aseprite-json").join(name);
        let [own, exported] = [read(&file), read(file.with_extension("json"))];
        assert!(
            own.frames
                .iter()
                .map(|frame| &frame.mask)
                .eq(exported.frames.iter().map(|frame| &frame.mask))
                && own.animations == exported.animations,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_atlas_and_animation_is_read() {
    assert_eq!(
        run_on("analyze", &["atlases", "sheets"], "").ok().json()["errors"],
        json!([])
    );
}

fn grid_sheets() -> Vec<(String, Value)> {
    let sheets: Value =
        serde_json::from_slice(&std::fs::read(corpus("sheets/sheets.json")).unwrap()).unwrap();
    let grids = sheets["sheets"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|sheet| sheet["layout"] == "grid");
    let grids: Vec<_> = grids
        .map(|sheet| {
            (
                format!("sheets/{}", sheet["file"].as_str().unwrap()),
                sheet.clone(),
            )
        })
        .collect();
    assert_eq!(grids.len(), 17);
    grids
}

#[test]
#[ignore = "needs ../shared"]
fn declared_grids_give_their_cells() {
    for (file, sheet) in grid_sheets() {
        let key = sheet["colour_key"]
            .as_str()
            .map(|key| format!("--color-key {key}"))
            .unwrap_or_default();
        let flags = format!(
            "--grid {}x{} --margin {} --spacing {} {key}",
            sheet["cell"][0], sheet["cell"][1], sheet["margin"], sheet["spacing"]
        );
        let result = run_on("analyze", &[&file], &flags).ok().json();
        let empty: Vec<&Value> = result["frames"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|frame| frame["rect"].is_null())
            .map(|frame| &frame["index"])
            .collect();
        assert_eq!(
            [
                &result["sheets"][0]["columns"],
                &result["sheets"][0]["rows"],
                &json!(empty)
            ],
            [
                &sheet["columns"],
                &sheet["rows"],
                &sheet["measured"]["empty_cells"]
            ]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_grids_are_found() {
    for (file, sheet) in grid_sheets() {
        let found = &run_on("analyze", &[&file], "--grid auto").ok().json()["sheets"][0];
        assert_eq!(
            [&found["columns"], &found["rows"]],
            [&sheet["columns"], &sheet["rows"]],
            "{found}"
        );
    }
    for file in ["sheets/space-shooter.png", "sheets/generic-items.png"] {
        assert_eq!(
            run_on("analyze", &[file], "--grid auto").ok().json()["sheets"][0]["confident"],
            false,
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shapes_on_real_art_are_valid_and_tight() {
    let art = art();
    let mean = |value: &(dyn Fn(&Mask) -> f64 + Sync)| {
        art.par_iter().map(value).sum::<f64>() / art.len() as f64
    };
    for (&kind, fit) in ShapeKind::ALL
        .iter()
        .flat_map(|kind| [(kind, Fit::Enclose), (kind, Fit::Balanced)])
    {
        let iou = mean(&|mask| checked(mask, kind, fit, None).1);
        println!("{kind}, {fit:?}: mean IoU {iou:.4}");
        assert!(
            iou >= if (kind, fit) == (ShapeKind::Polygon, Fit::Balanced) {
                0.965
            } else {
                0.5
            }
        );
    }
    let hull = |mask: &Mask, budget| {
        mask.fit(ShapeKind::Hull, &options(Fit::Enclose, Some(budget)))
            .unwrap()
            .area()
    };
    let ratio = mean(&|mask| hull(mask, 8) / hull(mask, 1024));
    println!("8 corners against the full hull: {ratio:.5}");
    assert!(ratio <= 1.0085);
    for fit in [Fit::Enclose, Fit::Balanced] {
        let slivered = mean(&|mask| {
            f64::from(has_slivers(
                mask.fit(ShapeKind::Polygon, &options(fit, None)),
            ))
        });
        println!("{fit:?} polygons with a sliver: {slivered:.4}");
        assert!(slivered < 0.03);
    }
}

fn has_slivers(shape: Option<Shape>) -> bool {
    matches!(shape, Some(Shape::Polygon(polygon)) if polygon.slivers() > 0)
}
