//! `check` says only what it knows.

use serde_json::json;
use spritebounds::{Check, ReadOptions};

use crate::fixtures::{ATLASES, with_pages};
use crate::support::*;

/// `art/coin.png`, and its rect in `h.json`.
fn exported() -> Folder {
    let folder = Folder::new();
    folder.png("art/coin.png", &disc(8));
    folder
        .run("export art --to json --shape rect -o h.json")
        .ok();
    folder
}

#[test]
fn a_misspelt_shape_field_is_an_error() {
    let folder = exported();
    folder.write(
        "h.json",
        folder.text("h.json").replace("\"rect\": {", "\"recd\": {"),
    );
    let run = folder
        .run("check h.json")
        .refused(&["h.json", "coin", "spelling"]);
    assert!(!run.out.contains("all ok"));
}

#[test]
fn a_clean_check_is_one_line_and_a_hitbox_that_misses_its_art_fails() {
    let folder = exported();
    assert_eq!(
        folder.run("check h.json").ok().out,
        "1 frame checked, all ok.\n"
    );
    folder.edit("h.json", |file| {
        file["frames"][0]["rect"] = rect(50, 50, 8, 8)
    });
    let run = folder.run("check h.json");
    assert!(run.code == Some(1) && !run.out.contains("all ok"));
}

#[test]
fn a_file_may_be_spelt_in_any_way() {
    let folder = exported();
    let in_full = folder.path("art/coin.png");
    for spelling in [
        "./art/coin.png",
        "art\\coin.png",
        "Art/COIN.png",
        in_full.to_str().unwrap(),
    ] {
        folder.edit("h.json", |file| file["frames"][0]["file"] = spelling.into());
        assert_eq!(
            column(&folder.json("check h.json"), "frames", "status"),
            json!(["ok"])
        );
    }
}

/// Runs the binary while nobody may read `locked`. Root has to give up its rights for that.
#[cfg(target_os = "linux")]
fn run_locked_out(folder: &Folder, locked: &str, arguments: &str) -> Run {
    folder.shell(&format!(
        "[ $(id -u) = 0 ] && plainly='setpriv --bounding-set -all --inh-caps -all'
         chmod 0 {locked}; $plainly spritebounds {arguments}; code=$?
         chmod 700 {locked}; exit $code"
    ))
}

#[test]
#[cfg(target_os = "linux")]
fn frames_in_a_folder_that_cannot_be_read_are_not_gone() {
    let folder = exported();
    let run = run_locked_out(&folder, "art", "check h.json --json");
    assert_eq!(column(&run.json(), "frames", "status"), json!(["failed"]));
    run.refused(&["art"]);

    std::fs::remove_dir_all(folder.path("art")).unwrap();
    let run = folder.run("check h.json --json");
    assert_eq!(column(&run.json(), "frames", "status"), json!(["gone"]));
}

#[test]
#[cfg(target_os = "linux")]
fn an_atlas_in_a_folder_that_cannot_be_read_is_named() {
    let folder = with_pages();
    folder.write("a.atlas", ATLASES[4].1);
    folder.run("export . --to json -o h.json").ok();
    run_locked_out(&folder, "a.atlas", "analyze .").refused(&["a.atlas"]);
    let run = run_locked_out(&folder, "a.atlas", "check h.json").refused(&["a.atlas"]);
    assert!(!run.out.contains("gone"), "{}", run.out);
}

#[test]
fn namesakes_have_keys_of_their_own_that_last() {
    let folder = exported();
    let keys = || column(&folder.stored("h.json"), "frames", "key");
    assert_eq!(keys(), json!(["art/coin.png"]));
    folder.png("art/big/coin.png", &disc(16));
    folder.run("export art --to json -o h.json").ok();
    assert_eq!(keys(), json!(["art/big/coin.png", "art/coin.png"]));
}

#[test]
fn distances_agree_with_a_search_of_every_point() {
    let folder = exported();
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..25 {
        let mask = random_mask(&mut rng, 24);
        let [x, y, w, h] = [-8..16, -8..16, 1..40, 1..40].map(|range| rng.i32(range));
        folder.png("art/coin.png", &mask);
        folder.edit("h.json", |file| {
            file["frames"][0]["rect"] = rect(x, y, w, h)
        });
        let check = Check::run(folder.path("h.json"), &ReadOptions::default()).unwrap();

        let pixels = solid_pixels(&mask);
        let pixels: Vec<[f64; 2]> = pixels.iter().map(|&(x, y)| [x, y].map(f64::from)).collect();
        let to_box = |[px, py]: [f64; 2], [x, y, w, h]: [f64; 4]| {
            (px - px.clamp(x, x + w)).hypot(py - py.clamp(y, y + h))
        };
        let to_art = |point| {
            let distances = pixels.iter().map(|&[x, y]| to_box(point, [x, y, 1.0, 1.0]));
            distances.fold(f64::MAX, f64::min)
        };
        let quarters =
            |from: i32, length: i32| (4 * from..=4 * (from + length)).map(|at| f64::from(at) / 4.0);
        let in_hitbox = quarters(y, h).flat_map(|py| quarters(x, w).map(move |px| [px, py]));
        let overhang = in_hitbox.map(to_art).fold(0.0, f64::max);
        assert_near(check.findings[0].overhang.unwrap(), overhang, 0.2);

        let corners = pixels
            .iter()
            .flat_map(|&[x, y]| [[x, y], [x + 1.0, y], [x, y + 1.0], [x + 1.0, y + 1.0]]);
        let to_hitbox = |point| to_box(point, [x, y, w, h].map(f64::from));
        assert_near(
            check.findings[0].exposed.unwrap(),
            corners.map(to_hitbox).fold(0.0, f64::max),
            0.01,
        );
    }
}
