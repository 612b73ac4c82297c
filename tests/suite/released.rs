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

/// Later releases may add fields, and must keep those that were there.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value) {
    match then {
        Value::Object(fields) => {
            for (name, value) in fields {
                assert_keeps(&now[name], value);
            }
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{now}");
            for (index, item) in items.iter().enumerate() {
                assert_keeps(&now[index], item);
            }
        }
        Value::Number(number) => {
            assert_near(now.as_f64().unwrap(), number.as_f64().unwrap(), 0.002)
        }
        _ => assert_eq!(now, then),
    }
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
