//! Every command's output on the samples, held against the files in `tests/golden`.
//!
//! A failure writes the expected file, the actual one and their difference, and says where. After a
//! change that is meant, `RENEW_GOLDEN=1 cargo test golden` renews the files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};

use crate::support::*;

const THREE_SPRITES: &str =
    "samples/ship.png@20,30 samples/asteroid.png@70,48 samples/coin.png@130,40";
const LOOSE_ART: &str =
    "samples/coin.png samples/crate.png samples/portal.png samples/ship.png samples/sword.png";
const HOP: &str = "samples/slime-hop.png --grid 16x16 --animation hop=0-3";

/// File contents by their paths within one case.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Runs `script` among the samples, and compares what it leaves in `out` with the golden files.
fn assert_golden(case: &str, script: &str) {
    assert_golden_in(&Folder::with_samples(), case, script);
}

/// The same, in a folder that the test has filled.
pub fn assert_golden_in(folder: &Folder, case: &str, script: &str) {
    folder.shell(&format!("set -e; mkdir out; {script}")).ok();
    let actual = files_in(&folder.path("out"));
    assert!(!actual.is_empty(), "{case} wrote nothing");

    let golden = project("tests/golden").join(case);
    if std::env::var_os("RENEW_GOLDEN").is_some() {
        renew(&golden, &actual);
    }
    assert_unchanged(case, &files_in(&golden), &actual, "golden");
}

/// `tests` is the filter for `cargo test` that renews the expected files.
pub fn assert_unchanged(case: &str, expected: &Files, actual: &Files, tests: &str) {
    let evidence = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("golden")
        .join(case);
    let different = compare(expected, actual, &evidence);
    assert!(
        different.is_empty(),
        "{different:?} changed; see {}. If that is meant, run RENEW_GOLDEN=1 cargo test {tests}",
        evidence.display()
    );
}

fn files_in(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder).unwrap();
            files.insert(name.into(), std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

fn renew(golden: &Path, actual: &Files) {
    if golden.exists() {
        std::fs::remove_dir_all(golden).unwrap();
    }
    for (name, content) in actual {
        write_file(&golden.join(name), content);
    }
}

fn write_file(path: &Path, content: &[u8]) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

/// The files that differ or are on one side only. Each goes to `evidence` three times over.
fn compare(expected: &Files, actual: &Files, evidence: &Path) -> Vec<PathBuf> {
    let names: BTreeSet<&PathBuf> = expected.keys().chain(actual.keys()).collect();
    let mut different = Vec::new();
    for name in names {
        let old = expected.get(name).map_or(&[][..], Vec::as_slice);
        let new = actual.get(name).map_or(&[][..], Vec::as_slice);
        let is_picture = name.extension().is_some_and(|extension| extension == "png");
        let difference = if is_picture {
            picture_difference(old, new)
        } else {
            text_difference(old, new)
        };
        if let Some(difference) = difference {
            write_file(&evidence.join("expected").join(name), old);
            write_file(&evidence.join("actual").join(name), new);
            write_file(&evidence.join("difference").join(name), &difference);
            different.push(name.clone());
        }
    }
    different
}

fn text_difference(expected: &[u8], actual: &[u8]) -> Option<Vec<u8>> {
    let expected = String::from_utf8_lossy(expected);
    let actual = String::from_utf8_lossy(actual);
    let diff = similar::TextDiff::from_lines(expected.as_ref(), actual.as_ref());
    (expected != actual).then(|| diff.unified_diff().to_string().into_bytes())
}

/// A PNG that is white where the pixels differ. How the files are compressed does not matter.
fn picture_difference(expected: &[u8], actual: &[u8]) -> Option<Vec<u8>> {
    let decode = |bytes| {
        image::load_from_memory(bytes)
            .unwrap_or_default()
            .into_rgba8()
    };
    let expected = decode(expected);
    let actual = decode(actual);
    if expected == actual {
        return None;
    }
    let width = expected.width().max(actual.width());
    let height = expected.height().max(actual.height());
    let difference = RgbaImage::from_fn(width, height, |x, y| {
        let same = expected.get_pixel_checked(x, y) == actual.get_pixel_checked(x, y);
        Rgba(if same { [0, 0, 0, 255] } else { [255; 4] })
    });
    Some(png_bytes(&difference))
}

/// The command's result as text, as JSON and as CSV.
fn in_every_format(command: &str) -> String {
    format!(
        "spritebounds {command} > out/stdout.txt
         spritebounds {command} --json > out/stdout.json
         spritebounds {command} --csv > out/stdout.csv"
    )
}

/// The same, with the command's picture.
fn with_picture(command: &str) -> String {
    format!(
        "{}; spritebounds {command} -o out/picture.png",
        in_every_format(command)
    )
}

#[test]
fn a_changed_pixel_or_line_is_caught_and_shown() {
    let folder = Folder::new();
    let files = |text: &str, picture: &str| {
        Files::from([
            ("a.txt".into(), text.into()),
            ("a.png".into(), png_bytes(&image_of(&mask(picture)))),
        ])
    };
    let different = compare(
        &files("one\n", "##"),
        &files("two\n", "#."),
        &folder.path("."),
    );
    assert_eq!(different, [Path::new("a.png"), Path::new("a.txt")]);
    assert_eq!(folder.text("expected/a.txt"), "one\n");
    assert!(folder.text("difference/a.txt").contains("-one\n+two"));
    let shown = image::open(folder.path("difference/a.png"))
        .unwrap()
        .into_luma8();
    assert_eq!(shown.into_raw(), [0, 255]);
}

#[test]
fn collide() {
    assert_golden(
        "collide",
        &with_picture(&format!("collide {THREE_SPRITES}")),
    );
    assert_golden(
        "collide-level",
        &with_picture("collide --scene samples/level.csv"),
    );
    assert_golden(
        "collide-summary",
        &in_every_format("collide --scene samples/level.csv --summary"),
    );
}

#[test]
fn analyze() {
    assert_golden("analyze", &with_picture(&format!("analyze {LOOSE_ART}")));
    assert_golden(
        "analyze-shapes",
        &with_picture("analyze samples/ship.png --shapes all"),
    );
    assert_golden(
        "analyze-sheet",
        &with_picture("analyze samples/slime-hop.png --grid auto --animation hop=0-5"),
    );
    assert_golden(
        "analyze-islands",
        &with_picture("analyze samples/slime-hop.png --islands"),
    );
    assert_golden(
        "analyze-balanced",
        &in_every_format(&format!("analyze {LOOSE_ART} --shapes all --fit balanced")),
    );
}

#[test]
fn compare_shapes() {
    assert_golden(
        "compare",
        &with_picture("compare samples/sword.png --shapes rect,capsule"),
    );
    assert_golden(
        "compare-batch",
        &with_picture(&format!("compare {LOOSE_ART} --shapes all")),
    );
    assert_golden(
        "compare-against",
        &in_every_format(
            "compare samples/ship.png --against samples/coin.png --against-shape pixels",
        ),
    );
}

#[test]
fn export() {
    assert_golden(
        "export",
        &in_every_format(&format!("export {LOOSE_ART} --to json -o hitboxes.json")),
    );
    for format in crate::export::FORMATS {
        let script = format!(
            "spritebounds export {LOOSE_ART} --to {format} -o out/loose --json > out/stdout.json
             spritebounds export {HOP} --to {format} -o out/animated"
        );
        assert_golden(&format!("export-{format}"), &script);
    }
}

#[test]
fn check() {
    let export =
        format!("spritebounds export {LOOSE_ART} --to json --fit balanced -o hitboxes.json");
    let check = with_picture("check hitboxes.json --min-iou 0.5");
    assert_golden("check", &format!("{export}; {check}"));
}

/// The page's code may change, so only its data is held. Browser tests hold the rest.
#[test]
fn report() {
    let script = format!(
        r#"spritebounds report {HOP} -o page.html --json > out/stdout.json
           sed -n '/id="data"/,/<\/script>/p' page.html > out/data.txt"#
    );
    assert_golden("report", &script);
}
