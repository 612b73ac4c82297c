//! Hitbox files, loaded without their art.

use serde_json::json;
use spritebounds::*;

use crate::support::*;

/// The width of each step's hitbox.
fn widths(clip: Clip) -> Vec<f64> {
    let width = |step| clip.frame(step).hitbox().bounds().unwrap().w;
    (0..clip.steps().len()).map(width).collect()
}

#[test]
fn the_examples_hitbox_file_is_up_to_date() {
    let folder = Folder::with_samples();
    folder.copy_in(&project("examples"), "examples");
    folder.shell("cd examples && spritebounds check").ok();
}

#[test]
fn every_released_hitbox_file_loads_whole() {
    let files = std::fs::read_dir(project("tests/released/c5a5ed2/hitboxes")).unwrap();
    for path in files.map(|entry| entry.unwrap().path()) {
        let bytes = std::fs::read(&path).unwrap();
        let written: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
        let hitboxes = Hitboxes::from_bytes(&bytes).unwrap();
        let records = written["frames"].as_array().unwrap();
        assert_eq!(hitboxes.frames().len(), records.len());
        for (frame, record) in hitboxes.frames().iter().zip(records) {
            assert_eq!(hitboxes.frame(frame.key()).unwrap().name(), record["name"]);
            assert_eq!(frame.hitbox().is_empty(), record["shape"].is_null());
        }
        for animation in written["animations"].as_array().into_iter().flatten() {
            let text = |field: &str| animation[field].as_str().unwrap();
            let clip = hitboxes.animation(text("file"), text("name")).unwrap();
            assert_eq!(
                clip.steps().len(),
                animation["frames"].as_array().unwrap().len()
            );
        }
    }
}

#[test]
fn numbered_files_play_in_order_under_their_folder_or_their_sprite() {
    let folder = Folder::new();
    for (name, width) in [
        ("run_1", 3),
        ("run_2", 4),
        ("run_10", 5),
        ("jump_1", 6),
        ("jump_2", 7),
    ] {
        folder.png(
            format!("hero/{name}.png"),
            &Mask::from_fn(8, 8, |x, _| x < width),
        );
    }
    for (flags, sprite) in [("", "hero"), ("--sprite knight", "knight")] {
        folder
            .run(&format!(
                "export hero --to json --shape rect --animation auto -o out.json {flags}"
            ))
            .ok();
        let hitboxes = Hitboxes::read(folder.path("out.json")).unwrap();
        assert_eq!(
            widths(hitboxes.animation(sprite, "run").unwrap()),
            [3.0, 4.0, 5.0]
        );
        assert_eq!(
            widths(hitboxes.animation(sprite, "jump").unwrap()),
            [6.0, 7.0]
        );
    }
}

#[test]
fn time_picks_the_step_and_a_clip_that_ends_stays_on_its_last() {
    let folder = Folder::copy_of(&project("examples"));
    folder.edit("hitboxes.json", |file| {
        let steps = json!([{"frame": 2, "duration": 50}, {"frame": 0, "duration": 150}]);
        file["animations"][0]["steps"] = steps;
        file["animations"][0]["repeat"] = json!(2);
    });
    let hitboxes = Hitboxes::read(folder.path("hitboxes.json")).unwrap();
    let idle = hitboxes.animation("fighter", "idle").unwrap();
    assert_eq!(
        [0, 49, 50, 199, 200, 250, 400, u64::MAX].map(|time| idle.step_at(time)),
        [0, 0, 1, 1, 0, 1, 1, 1]
    );
    assert_eq!(
        [0, 1, 2].map(|step| idle.frame(step).name()),
        ["fighter_2", "fighter_0", "fighter_2"]
    );
}

#[test]
fn a_wrong_name_or_shape_is_an_error_that_says_what_there_is() {
    let folder = Folder::copy_of(&project("examples"));
    let hitboxes = Hitboxes::read(folder.path("hitboxes.json")).unwrap();
    assert!(
        hitboxes
            .frame("shp")
            .unwrap_err()
            .to_string()
            .contains("coin")
    );
    assert!(
        hitboxes
            .animation("fighter", "run")
            .unwrap_err()
            .to_string()
            .contains("idle")
    );
    assert!(
        hitboxes
            .animation("wizard", "idle")
            .unwrap_err()
            .to_string()
            .contains("fighter")
    );

    folder.edit("hitboxes.json", |file| {
        file["frames"][1]["circle"]["r"] = json!(-1)
    });
    let said = Hitboxes::read(folder.path("hitboxes.json"))
        .unwrap_err()
        .to_string();
    assert!(
        said.contains("hitboxes.json") && said.contains("coin"),
        "{said}"
    );
    assert!(Hitboxes::from_bytes(b"\xff{").is_err());
}
