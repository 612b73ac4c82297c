//! The HTML report.

use fastrand::Rng;
use serde_json::{Value, json};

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

/// What the playground must show at `at`, going by `collide`.
fn verdicts(folder: &Folder, still: &str, moving: &str, at: [i32; 2]) -> Value {
    let pair = &folder.json(&format!(
        "collide samples/{still}.png samples/{moving}.png@{},{} --touching hit",
        at[0], at[1]
    ))["pairs"][0];
    let classic = &folder.json(&format!(
        "collide samples/{still}.png samples/{moving}.png@{},{}",
        at[0], at[1]
    ))["pairs"][0];
    let note = |kind: &str| match pair["touching"].as_array() {
        Some(touching) if touching.contains(&kind.into()) => "touching",
        _ if classic[kind] == true && classic["pixel"] == false => "false hit",
        _ => "",
    };
    let hits = ["rect", "circle", "pixel"].map(|test| {
        if classic[test] == true {
            "hit"
        } else {
            "no hit"
        }
    });
    json!({"at": at, "hits": hits, "notes": [note("rect"), note("circle")],
        "overlap": classic["overlap"].as_u64().unwrap_or(0)})
}

#[test]
#[ignore = "needs Chromium and the packages of tests/web"]
fn the_page_works_in_a_browser() {
    let folder = with_report();
    let mut rng = Rng::with_seed(12);
    let matches = [
        ("ship", "sword", 75, [[67, 0], [-75, 10]]),
        ("portal", "coin", 45, [[60, 5], [18, 18]]),
        ("tall", "tall", 10, [[10, 0], [6, 8]]),
        ("crate", "crate", 55, [[44, 0], [44, -44]]),
    ];
    let pairs = matches.map(|(still, moving, reach, chosen)| {
        let random = (0..60).map(|_| [0; 2].map(|_| rng.i32(-reach..=reach)));
        let offsets: Vec<Value> = random
            .chain(chosen)
            .map(|at| verdicts(&folder, still, moving, at))
            .collect();
        let shapes = &folder.json(&format!(
            "compare samples/{still}.png --against \
             samples/{moving}.png"
        ))["frames"][0]["shapes"];
        json!({"still": still, "moving": moving, "offsets": offsets,
            "worst": {"rect": shapes["rect"]["worst_offset"],
            "circle": shapes["circle"]["worst_offset"]}})
    });
    let names = |flags: &str| {
        column(
            &folder
                .run(&format!("compare samples --json {flags}"))
                .json(),
            "frames",
            "name",
        )
    };
    let cases = json!({"names": names(""), "byRectError": names("--sort rect"), "pairs": pairs})
        .to_string();
    assert!(cases.matches("touching").count() >= 6 && cases.contains("false hit"));
    let command = Run::of(
        node("report.js")
            .arg(folder.path("report.html"))
            .arg(folder.write("cases.json", cases)),
    )
    .ok()
    .out;
    assert!(
        folder.shell(&command).ok().out.contains(HOSTILE),
        "{command}"
    );
}
