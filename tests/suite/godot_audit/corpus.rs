//! The hand-made shapes of public games.

use std::collections::HashMap;

use serde_json::json;

use super::*;

/// A shape fits its art closely if its IoU is this or more on every frame of its animation. One that
/// fits loosely is often still within the art after a move, so its count is only shown.
const CLOSE_FIT: f64 = 0.7;
const LOOSE_FIT: f64 = 0.6;

fn expected_shapes() -> Vec<Value> {
    let text = std::fs::read_to_string(corpus("godot/expected.jsonl")).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn text<'a>(record: &'a Value, field: &str) -> &'a str {
    record[field].as_str().unwrap()
}

fn bounds_of(shape: &Value) -> [f64; 4] {
    let points = match text(shape, "kind") {
        "rect" => return numbers(shape),
        "circle" => json!([[shape["x"], shape["y"]]]),
        "capsule" => json!([shape["a"], shape["b"]]),
        _ => shape["points"].clone(),
    };
    let points: Vec<[f64; 2]> = serde_json::from_value(points).unwrap();
    let radius = shape["r"].as_f64().unwrap_or(0.0);
    let ends = |pick: fn(f64, f64) -> f64| {
        [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap())
    };
    let [[left, top], [right, bottom]] = [ends(f64::min), ends(f64::max)];
    [
        left - radius,
        top - radius,
        right - left + 2.0 * radius,
        bottom - top + 2.0 * radius,
    ]
}

/// One for each animation.
fn entries_for<'a>(shape: &Value, result: &'a Value) -> Vec<&'a Value> {
    let is_its =
        |entry: &&Value| entry["scene"] == shape["scene"] && entry["node"] == shape["node"];
    entries(result).iter().filter(is_its).collect()
}

/// That of the animation for which the shape's numbers are given.
fn entry_for<'a>(shape: &Value, result: &'a Value) -> &'a Value {
    let is_given =
        |entry: &&Value| shape["animation"].is_null() || entry["animation"] == shape["animation"];
    let found = entries_for(shape, result).into_iter().find(is_given);
    found.unwrap_or_else(|| panic!("{} of {} is not found", shape["node"], shape["scene"]))
}

fn is_flagged(entry: &Value) -> bool {
    entry["findings"] != json!([])
}

fn project_folder(shape: &Value) -> std::path::PathBuf {
    corpus("godot").join(text(shape, "project"))
}

#[test]
#[ignore = "needs the Godot projects in ../shared/corpus"]
fn real_shapes_are_found_on_their_art_and_the_broken_ones_are_flagged() {
    let shapes = expected_shapes();
    let mut results = HashMap::new();
    let mut flagged_though_meant = Vec::new();
    for shape in &shapes {
        let run = || audit(&Folder::copy_of(&project_folder(shape)));
        let result = results.entry(text(shape, "project")).or_insert_with(run);
        let entry = entry_for(shape, result);
        let first_frame = &shape["frames"][0];
        assert_eq!(
            (&entry["sprite"], &entry["image"]),
            (&shape["sprite"], &first_frame["image"])
        );
        let region: Option<[f64; 4]> =
            serde_json::from_value(first_frame["region"].clone()).unwrap();
        assert!(
            region.is_none_or(|region| region == numbers(&entry["region"])),
            "{entry}"
        );
        assert_bounds(entry, bounds_of(&shape["shape"]), 0.05);

        let flagged = entries_for(shape, result)
            .into_iter()
            .filter(|entry| is_flagged(entry));
        let flagged: Vec<_> = flagged
            .map(|entry| json!([entry["scene"], entry["animation"]]))
            .collect();
        if shape["use"] == "broken" {
            assert!(!flagged.is_empty(), "{entry}");
        } else {
            flagged_though_meant.extend(flagged);
        }
    }
    assert_eq!(shapes.len(), 58);
    assert!(flagged_though_meant.is_empty(), "{flagged_though_meant:?}");
}

/// The shape's entry in a scene that inherits its own, and gives it another position.
fn moved_to(position: [f64; 2], shape: &Value, folder: &Folder) -> Value {
    let original = text(shape, "scene");
    let (root, below) = text(shape, "node").split_once('/').unwrap();
    let [x, y] = position;
    let nodes = [
        node(&format!("/{root}"), original, ""),
        node(below, "", &format!("position = Vector2({x}, {y})")),
    ];
    folder.write("moved.tscn", scene(&[original], &[&nodes.concat()]));
    let mut moved = shape.clone();
    moved["scene"] = "moved.tscn".into();
    entry_for(&moved, &folder.json("check moved.tscn")).clone()
}

#[test]
#[ignore = "needs the Godot projects in ../shared/corpus"]
fn a_close_fit_that_is_moved_by_a_quarter_is_caught() {
    // The IoU before each move, and whether the move was caught.
    let mut moves: Vec<(f64, bool)> = Vec::new();
    for shape in expected_shapes()
        .iter()
        .filter(|shape| shape["use"] == "body")
    {
        let folder = Folder::copy_of(&project_folder(shape));
        let result = folder.json(&format!("check {}", text(shape, "scene")));
        let entry = entry_for(shape, &result);
        let iou = entry["iou"].as_f64().unwrap();
        if iou < LOOSE_FIT {
            continue;
        }
        // Three positions show how the node's coordinates map to the frame's pixels.
        let corner_at = |position| numbers(&moved_to(position, shape, &folder)["bounds"]);
        let origin = corner_at([0.0, 0.0]);
        let [[a, c], [b, d]] = [[1.0, 0.0], [0.0, 1.0]]
            .map(corner_at)
            .map(|[x, y, ..]| [x - origin[0], y - origin[1]]);
        let [x, y, w, h] = numbers(&entry["bounds"]);
        for [x, y] in [
            [x - w / 4.0, y],
            [x + w / 4.0, y],
            [x, y - h / 4.0],
            [x, y + h / 4.0],
        ] {
            let [dx, dy] = [x - origin[0], y - origin[1]];
            let position = [d * dx - b * dy, a * dy - c * dx].map(|part| part / (a * d - b * c));
            let moved = moved_to(position, shape, &folder);
            assert_bounds(&moved, [x, y, w, h], 0.05);
            moves.push((iou, is_flagged(&moved)));
        }
    }
    let [_, (caught, all)] = [LOOSE_FIT, CLOSE_FIT].map(|least| {
        let counted = moves.iter().filter(|&&(iou, _)| iou >= least);
        let all = counted.clone().count();
        let caught = counted.filter(|&&(_, is_caught)| is_caught).count();
        println!("from an IoU of {least}: {caught} of {all} moves are caught");
        (caught, all)
    });
    assert!(all >= 80 && 10 * caught >= 9 * all);
}
