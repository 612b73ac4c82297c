//! Exports in Phaser 3 and 4, loaded by the manual's own code while an animation plays.

use std::f64::consts::PI;

use serde_json::{Value, json};
use spritebounds::ShapeKind;

use super::*;

/// An export of the atlas, as a case for `tests/web/phaser.js`.
fn exported(folder: &Folder, engine: &str, kind: ShapeKind, has_turns: bool) -> Value {
    let command = format!(
        "export atlas.json --to phaser-{engine} --fit enclose --shape {kind} -o {kind}.json"
    );
    folder.run(&command).ok();
    let stem = if has_turns {
        format!("{kind}-atlas")
    } else {
        "atlas".into()
    };
    json!({
        "image": folder.path(format!("{stem}.png")),
        "atlas": folder.path(format!("{stem}.json")),
        "hitboxes": folder.path(format!("{kind}.json")),
    })
}

/// `growth` says how far past a circle of some radius the engine's own may reach.
fn assert_lined_up(engine: &str, kinds: &[ShapeKind], growth: fn(f64) -> f64) {
    for has_turns in [false, true] {
        let folder = with_atlas(has_turns);
        let cases = kinds
            .iter()
            .map(|&kind| exported(&folder, engine, kind, has_turns));
        let job = json!({
            "engine": engine,
            "cases": Value::from_iter(cases),
            "frames": art().map(|(name, _)| name),
            "reach": REACH,
            "probeSize": PROBE_SIZE / 2.0,
        });
        let job = folder.write("job.json", job.to_string());
        for package in ["phaser", "phaser4"] {
            let probes = Run::of(node("phaser.js").arg(package).arg(&job))
                .ok()
                .json();
            for (case, &kind) in kinds.iter().enumerate() {
                // The sprite as it was made, and then each step of two passes.
                let steps = [0, 0, 1, 2, 0, 1, 2].map(|frame| art()[frame].1.clone());
                for (step, mask) in steps.iter().enumerate() {
                    println!("{package}, {kind}, step {step}");
                    let probe = &probes[case][step];
                    let parts = fitted_parts(mask, kind);
                    assert_drawn(probe["drawn"].as_str().unwrap(), mask, PIVOT);
                    assert_held(
                        probe["held"].as_str().unwrap(),
                        &parts,
                        PIVOT,
                        growth(parts[0].radius),
                    );
                }
            }
        }
    }
}

#[test]
#[ignore = "needs Chromium and the packages of tests/web"]
fn arcade_bodies_hold_the_art_while_it_plays() {
    let to_whole_radius = |radius: f64| radius.ceil() - radius;
    assert_lined_up(
        "arcade",
        &[ShapeKind::Rect, ShapeKind::Circle],
        to_whole_radius,
    );
}

#[test]
#[ignore = "needs Chromium and the packages of tests/web"]
fn matter_bodies_hold_the_art_while_it_plays() {
    // Matter's circle is a polygon of at least 10 sides.
    let to_corners = |radius: f64| radius / (PI / 10.0).cos() - radius;
    assert_lined_up("matter", ShapeKind::ALL, to_corners);
}
