//! Two exported fighters who face each other both ways, in Godot and in Phaser.

use serde_json::{Value, json};

use super::godot::Game;
use crate::support::*;

/// The last frame of this attack strikes.
const FIGHTER: &str = "samples/fighter.png --grid 64x48 --animation idle=0-3 --animation attack=4-6 --animation recover=7-7";

#[track_caller]
fn assert_fair(results: &Value) {
    for (case, met) in [
        ("normal 1", json!(["foe"])),
        ("normal -1", json!([])),
        ("flipped 1", json!([])),
        ("flipped -1", json!(["foe"])),
    ] {
        assert_eq!(results[case]["met"], met, "{case}: {results}");
        assert_eq!(results[case]["is_on"], false, "{case}");
    }
    // In these two the foe is behind him, where it cannot push him.
    for part in ["sprite", "shape"] {
        let [normal, flipped] =
            ["normal -1", "flipped 1"].map(|case| results[case][part].as_f64().unwrap());
        assert!(normal.abs() > 0.5, "{results}");
        assert_near(flipped, -normal, 0.1);
    }
}

#[test]
#[ignore = "needs Godot 4 and Xvfb"]
fn in_godot_a_blow_lands_ahead_and_ends() {
    let game = Game::new(Folder::with_samples(), "godot");
    // With the hurtbox first, the root's own shape moves from frame to frame.
    for roles in ["body,hurt,attack", "hurt,attack"] {
        game.folder
            .run(&format!(
                "export {FIGHTER} --role {roles} -o game/{roles}.tscn"
            ))
            .ok();
        assert_fair(&game.run_script(
            "duel",
            &json!({"scene": format!("res://{roles}.tscn"), "apart": 22}),
        ));
    }
}

#[test]
#[ignore = "needs Chromium and the packages of tests/web"]
fn in_phaser_a_blow_lands_ahead_and_ends() {
    let folder = Folder::with_samples();
    for engine in ["arcade", "matter"] {
        folder
            .run(&format!(
                "export {FIGHTER} --role body,hurt,attack --to phaser-{engine} -o {engine}.json"
            ))
            .ok();
        for package in ["phaser", "phaser4"] {
            let files = ["samples/fighter.png".into(), format!("{engine}.json")]
                .map(|name| folder.path(name));
            println!("{package} {engine}");
            assert_fair(
                &Run::of(node("phaser-duel.js").args([package, engine]).args(files))
                    .ok()
                    .json(),
            );
        }
    }
}
