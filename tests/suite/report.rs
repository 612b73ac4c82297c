//! The HTML report.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use spritebounds::Mask;

use crate::fixtures::gif;
use crate::support::*;

const HOSTILE: &str = "</script><img src=x onerror=\"window.injected=1\"><!-- 'é' 龍";

fn with_report() -> Folder {
    let folder = Folder::with_samples();
    folder.write("samples/broken.png", "no picture");
    folder.png("samples/tall.png", &block(6, 8));
    folder.write(
        "samples/blink.gif",
        gif(&[image_of(&disc(9)), image_of(&mask(&"....#.... ".repeat(9)))]),
    );
    folder.png("samples/page.png", &disc(12));
    folder.write(
        "samples/z.json",
        json!({"frames": {HOSTILE: {"frame": {"x": 0, "y": 0, "w": 12, "h": 9}}},
            "meta": {"image": "page.png"}})
        .to_string(),
    );
    folder
        .run("report samples -o report.html")
        .refused(&["broken.png"]);
    folder
}

#[test]
fn names_cannot_leave_the_data() {
    let page = with_report().text("report.html");
    let data = page
        .split_once("type=\"application/json\">")
        .unwrap()
        .1
        .split_once('<')
        .unwrap()
        .0;
    let data: Value = serde_json::from_str(data).unwrap();
    assert_eq!(
        data["frames"].as_array().unwrap().last().unwrap()["name"],
        HOSTILE
    );
    assert!(
        data["about"]["errors"][0]
            .as_str()
            .unwrap()
            .contains("broken.png")
    );
}

#[test]
fn too_many_frames_are_thinned_with_a_notice() {
    let folder = Folder::new();
    folder.png("a.png", &block(100, 51));
    assert!(
        folder
            .run("report a.png --grid 1 --shapes rect -o a.html")
            .ok()
            .err
            .contains("first 5000 of 5100")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_report_on_real_art_is_small() {
    let folder = Folder::new();
    Run::of(
        folder
            .binary()
            .args(["report", "-o", "a.html"])
            .arg(corpus("art")),
    )
    .ok();
    assert!(folder.text("a.html").len() < 10_000_000);
}

/// Runs one of the scripts in `tests/web`, which makes its own reports of this art.
fn in_browser(script: &str) {
    let folder = with_report();
    let hook = Mask::from_fn(24, 20, |x, y| (x < 5 || y > 14 || x > y + 17) && x + y > 2);
    let ring = Mask::from_fn(19, 22, |x, y| {
        let squared = (x as i32 - 9).pow(2) + (y as i32 - 9).pow(2);
        (20..70).contains(&squared) || (x > 13 && y > 18)
    });
    folder.png("hook.png", &hook);
    folder.png("ring.png", &ring);
    folder.png(
        "big.png",
        &Mask::from_fn(1500, 1500, |x, y| x.abs_diff(y) < 200),
    );
    folder.png("empty.png", &Mask::from_fn(4, 4, |_, _| false));
    let pale = RgbaImage::from_pixel(9, 9, Rgba([250, 250, 250, 255]));
    pale.save(folder.path("pale.png")).unwrap();
    folder
        .shell(&format!(
            "node '{}'/{script}",
            project("tests/web").display()
        ))
        .ok();
}

#[test]
#[ignore = "needs Chromium and the packages of tests/web"]
fn views_survive_reload_back_and_small_screens() {
    in_browser("report-views.js");
}

#[test]
#[ignore = "needs Firefox and the packages of tests/web"]
fn every_view_opens_in_firefox() {
    in_browser("report-firefox.js");
}

#[test]
#[ignore = "needs Chromium and the packages of tests/web"]
fn the_playground_agrees_with_collide() {
    in_browser("report-playground.js");
}

#[test]
#[ignore = "needs Chromium and the packages of tests/web"]
fn adjusted_hitboxes_reach_the_file_and_the_export() {
    in_browser("report-editor.js");
}

#[test]
#[ignore = "needs Chromium and the packages of tests/web"]
fn rounds_of_editing_lose_nothing_by_the_server_or_by_the_download() {
    in_browser("report-saving.js");
}
