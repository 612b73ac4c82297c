//! What `export` writes for Godot comes back as it was written.

use serde_json::json;
use spritebounds::{Frame, ShapeKind};

use super::*;

const FIGHTER: &str =
    "samples/fighter.png --grid 64x48 --animation idle=0-3 --animation attack=4-7";
/// In px. Scenes have their numbers rounded, and turns as angles.
const ROUNDING: f64 = 0.01;

fn with_samples() -> Folder {
    let folder = Folder::with_samples();
    folder.write("project.godot", "config_version=5\n");
    folder
}

#[test]
fn every_kind_of_shape_comes_back_unchanged() {
    let folder = with_samples();
    for kind in ShapeKind::ALL {
        let art = format!("samples/sword.png --shape {kind} --origin 0.25,1");
        folder
            .run(&format!("export {art} --to json -o {kind}.json"))
            .ok();
        let stored = &folder.json(&format!("check {kind}.json"))["frames"][0];
        for target in ["godot", "godot3"] {
            folder
                .run(&format!(
                    "export {art} --to {target} -o {target}-{kind}.tscn"
                ))
                .ok();
            let result = folder.json(&format!("check {target}-{kind}.tscn"));
            assert!(!entries(&result).is_empty());
            for entry in entries(&result) {
                assert_eq!(
                    (&entry["image"], &entry["findings"]),
                    (&json!("samples/sword.png"), &json!([]))
                );
                for measure in ["iou", "overhang", "exposed"] {
                    let [found, written] =
                        [entry, stored].map(|each| each[measure].as_f64().unwrap());
                    assert_near(found, written, ROUNDING);
                }
            }
        }
    }
}

/// The box round each of a frame's hitboxes, from the left.
fn boxes_on(frame: &Frame) -> Vec<[f64; 4]> {
    let further = frame.boxes().values();
    let hitboxes = frame.hitbox().into_iter().chain(further);
    let bounds = hitboxes.filter_map(|hitbox| hitbox.bounds());
    let mut boxes: Vec<_> = bounds
        .map(|rect| [rect.x, rect.y, rect.w, rect.h])
        .collect();
    boxes.sort_by(|a, b| a.partial_cmp(b).unwrap());
    boxes
}

#[test]
fn a_character_comes_back_with_each_steps_art_time_and_hitboxes() {
    let folder = with_samples();
    folder
        .run(&format!(
            "export {FIGHTER} --role body,hurt,attack --to json -o fighter.json"
        ))
        .ok();
    let batch = spritebounds::Batch::find(
        &[folder.path("fighter.json")],
        spritebounds::Options::default(),
    );
    let written = batch.read(|source| source).remove(0).unwrap();
    for target in ["godot", "godot3"] {
        folder
            .run(&format!(
                "export fighter.json --to {target} -o {target}.tscn"
            ))
            .ok();
        let found = read(folder.path(format!("{target}.tscn")));
        for animation in &written.animations {
            let namesake = found
                .animations
                .iter()
                .find(|other| other.name == animation.name);
            let [steps, found_steps] = [
                written.steps_of(animation),
                found.steps_of(namesake.unwrap()),
            ];
            assert_eq!(steps.len(), found_steps.len());
            for (step, found_step) in steps.iter().zip(found_steps) {
                let [frame, found_frame] =
                    [&written.frames[step.frame], &found.frames[found_step.frame]];
                assert_eq!(
                    (&frame.mask, step.duration),
                    (&found_frame.mask, found_step.duration)
                );
                let [boxes, found_boxes] =
                    [frame, found_frame].map(|frame| boxes_on(frame).concat());
                assert_eq!(boxes.len(), found_boxes.len());
                for (number, found_number) in boxes.into_iter().zip(found_boxes) {
                    assert_near(found_number, number, ROUNDING);
                }
            }
        }
    }
    folder.run("check project.godot --fail-on-findings").ok();
}

#[test]
fn a_tile_set_comes_back_unchanged() {
    let folder = with_samples();
    folder
        .run("export samples/terrain.png --grid 16 --role tile --solid 0-6 --to json -o tiles.json")
        .ok();
    folder
        .run("export tiles.json --to godot -o tiles.tres")
        .ok();
    let result = folder.json("check tiles.tres --fail-on-findings");
    let mut found: Vec<_> = entries(&result)
        .iter()
        .map(|entry| (&entry["region"], &entry["iou"]))
        .collect();
    found.dedup();

    let stored = folder.json("check tiles.json");
    assert_eq!(found.len(), 7);
    for ((_, iou), tile) in found.iter().zip(stored["frames"].as_array().unwrap()) {
        assert_near(iou.as_f64().unwrap(), tile["iou"].as_f64().unwrap(), 1e-4);
    }
}

/// The hitbox file has one field for each kind, so the second circle was once dropped.
#[test]
fn two_circles_of_one_hitbox_both_reach_a_hitbox_file() {
    let circle = |x| spritebounds::Shape::Circle(spritebounds::Circle { x, y: 5.0, r: 5.0 });
    let hitbox = spritebounds::Compound::new([circle(5.0), circle(25.0)]).unwrap();
    let mut frame = json!(hitbox);
    frame["file"] = json!("a.png");
    frame["name"] = json!("a");
    let file = json!({"format": "spritebounds-hitboxes", "version": 1, "frames": [frame]});
    let read_back = spritebounds::Hitboxes::from_bytes(file.to_string().as_bytes()).unwrap();
    let bounds = read_back.frames()[0].hitbox().bounds().unwrap();
    assert!((bounds.w - 30.0).abs() < ROUNDING, "{bounds:?}");
}
