//! Files that released versions wrote or read. Each folder in `tests/released` is one release's,
//! with its own copy of the art, and is never changed.

use std::path::PathBuf;

use serde_json::Value;

use crate::export::FORMATS;
use crate::support::*;

/// A scratch copy of each release's files.
fn releases() -> Vec<Folder> {
    let entries = std::fs::read_dir(project("tests/released")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let folders: Vec<PathBuf> = paths.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    folders
        .iter()
        .map(|folder| Folder::copy_of(folder))
        .collect()
}

fn names_in(folder: &Folder, part: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(part)).unwrap();
    let names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    assert!(!names.is_empty());
    names
}

/// Runs `command` on each file in `part`, and compares the result with the release's own.
fn assert_same_results(part: &str, command: &str) {
    for folder in releases() {
        for name in names_in(&folder, part) {
            let mut then = folder.stored(&format!("results/{name}.json"));
            // A later release may have more to warn of.
            then.as_object_mut().unwrap().remove("warnings");
            assert_keeps(&folder.json(&format!("{command} {part}/{name}")), &then);
        }
    }
}

#[test]
fn hitbox_files_open_and_measure_as_they_did() {
    assert_same_results("hitboxes", "check");
}

#[test]
fn scenes_open_and_collide_as_they_did() {
    assert_same_results("scenes", "collide --scene");
}

#[test]
fn exported_tilesets_open() {
    for folder in releases() {
        let checked = folder.json("check exports/tiled/sprites.tsx --min-iou 0.5");
        assert_eq!(checked["frames"].as_array().unwrap().len(), 7);
    }
}

#[test]
fn exports_are_still_known_as_ours_and_are_renewed_without_force() {
    for folder in releases() {
        for format in FORMATS {
            folder
                .run(&format!("export art --to {format} -o exports/{format}"))
                .ok();
        }
    }
}

fn second_release() -> Folder {
    Folder::copy_of(&project("tests/released/48979b1"))
}

#[test]
fn hitbox_files_give_the_frames_hitboxes_and_animations_that_they_did() {
    let folder = second_release();
    for name in names_in(&folder, "hitboxes") {
        let then = folder.stored(&format!("results/analyze-{name}"));
        let now = folder.json(&format!("analyze hitboxes/{name}"));
        assert_keeps(&now["frames"], &then["frames"]);
        assert_keeps(&now["animations"], &then["animations"]);

        // A copy has today's form, and must hold the same.
        folder
            .run(&format!(
                "export hitboxes/{name} --to json -o hitboxes/copy.json --force"
            ))
            .ok();
        let copied = folder.json("analyze hitboxes/copy.json");
        assert_eq!(
            [&copied["frames"], &copied["animations"]],
            [&now["frames"], &now["animations"]],
            "{name}"
        );
        folder.run("check hitboxes/copy.json").ok();
    }
}

#[test]
fn a_project_with_hand_edits_opens_whole_and_needs_no_update() {
    let released = second_release();
    let folder = Folder::copy_of(&released.path("project"));
    for (command, result) in [("check", "project"), ("analyze", "analyze-project")] {
        let now = folder.run(&format!("{command} --json")).json();
        assert_keeps(
            &now["frames"],
            &released.stored(&format!("results/{result}.json"))["frames"],
        );
    }
    let before = folder.snapshot();
    assert_eq!(folder.json("update")["changes"], serde_json::json!([]));
    assert!(before == folder.snapshot());

    // Every sprite is fitted again, and every edit must come through.
    let rules = folder
        .text("spritebounds.toml")
        .replace("role = \"object\"", "role = \"object\"\ninset = 1");
    folder.write("spritebounds.toml", rules);
    folder.run("update").ok();
    let file = folder.stored("hitboxes.json");
    let frames = file["frames"].as_array().unwrap();
    let entry = |name: &str| frames.iter().find(|entry| entry["name"] == name).unwrap();
    assert_eq!(entry("coin")["circle"]["r"], 9.5);
    assert_eq!(entry("coin")["note"], "small on purpose");
    assert_eq!(entry("fighter_1")["origin"], serde_json::json!([24, 46]));
    assert_eq!(
        entry("fighter_1")["boxes"]["grab"]["rect"],
        rect(30, 20, 8, 6)
    );
    assert_eq!(entry("fighter_1")["boxes"]["hurt"]["damage"], 3);
    assert_eq!(entry("fighter_5")["boxes"]["attack"], Value::Null);
    assert_eq!(file["animations"][0]["steps"][0]["duration"], 400);
    assert_eq!(file["orphans"][0]["circle"]["r"], 9.5);
}
