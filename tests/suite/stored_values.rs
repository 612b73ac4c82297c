//! A value in a hitbox file is used or refused, and never dropped.

use serde_json::{Value, json};

use crate::support::*;

const FILE: &str = "hitboxes.json";

/// An animated sprite and a polygon, with a Godot export.
fn game() -> Folder {
    let folder = Folder::with_samples();
    let rules = r#"
        [[art]]
        path = "samples/slime-hop.png"
        grid = 16
        animation = "hop=0-3"
        [[art]]
        path = "samples/ship.png"
        shape = "polygon"
        [[export]]
        to = "godot"
        output = "out/"
    "#;
    folder.write("spritebounds.toml", rules);
    folder.run("update").ok();
    folder
}

fn as_floats(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(as_floats).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| (name.clone(), as_floats(value)))
            .collect(),
        _ => value.clone(),
    }
}

#[test]
fn durations_are_taken_as_written() {
    let folder = game();
    folder.edit(FILE, |file| {
        file["animations"][0]["steps"][0]["duration"] = json!(500.0);
        file["animations"][0]["steps"][1]["duration"] = json!(83.3);
    });
    let played = &folder.json("analyze hitboxes.json")["animations"][0];
    assert_eq!(
        column(played, "steps", "duration"),
        json!([500, 83.3, 100, 100])
    );
    folder.run("update").ok();
    assert!(
        folder
            .text("out/samples/slime-hop/slime-hop.tscn")
            .contains("0.5833")
    );
}

#[test]
fn whole_numbers_written_as_floats_change_nothing() {
    let folder = game();
    folder.edit(FILE, |file| *file = as_floats(file));
    let before = folder.snapshot();
    assert_eq!(folder.json("update")["changes"], json!([]));
    assert!(before == folder.snapshot());
    folder.run("check").ok();
}

#[test]
fn a_value_that_makes_no_sense_is_refused_by_every_command_with_its_line() {
    let bow_tie = json!({"outlines": [{"points": [[0, 0], [9, 9], [9, 0], [0, 9]]}]});
    for (list, field, value, word) in [
        ("animations", "file", Value::Null, "\"file\""),
        ("animations", "repeat", json!(0), "\"repeat\""),
        (
            "animations",
            "steps",
            json!([{"frame": 0, "duration": "long"}]),
            "\"steps\"",
        ),
        (
            "animations",
            "steps",
            json!([{"frame": 0, "duration": -5}]),
            "-5 ms",
        ),
        ("frames", "origin", json!({"x": 8, "y": 16}), "\"origin\""),
        ("frames", "size", json!("big"), "\"size\""),
        ("frames", "index", json!(1.5), "\"index\""),
        ("frames", "shape", json!("square"), "square"),
        ("art_rules", "rules", json!({"grid": "wide"}), "\"grid\""),
        ("frames", "polygon", bow_tie, "crosses itself"),
    ] {
        let folder = game();
        let mut file = folder.stored(FILE);
        file[list][0][field] = value;
        let text = serde_json::to_string_pretty(&file).unwrap();
        folder.write(FILE, &text);
        // A fault in a shape is given at the field that names it.
        let field = if field == "polygon" { "shape" } else { field };
        let list_start = text.find(&format!("\n  \"{list}\": [")).unwrap();
        let start = list_start + text[list_start..].find(&format!("\"{field}\":")).unwrap();
        let line = format!("line {}:", text[..start].lines().count());
        for command in [
            "update",
            "check",
            "analyze",
            "export hitboxes.json --to tiled -o t.tsx",
        ] {
            folder.run(command).refused(&[FILE, &line, word]);
        }
        assert_eq!(folder.text(FILE), text);
    }
}

#[test]
fn a_polygon_follows_whichever_of_its_copies_was_edited() {
    let triangle = json!([[2, 2], [30, 2], [2, 30]]);
    let outlines = json!([{"points": triangle, "holes": []}]);
    let pieces = json!([triangle]);
    for (edited, value) in [("outlines", &outlines), ("pieces", &pieces)] {
        let folder = game();
        folder.edit(FILE, |file| {
            file["frames"][0]["polygon"][edited] = value.clone()
        });
        assert_eq!(folder.run("check").code, Some(1));
        folder.run("update").ok();
        let polygon = &folder.stored(FILE)["frames"][0]["polygon"];
        let corners = |ring: &Value| {
            std::collections::BTreeSet::from_iter(
                ring.as_array().unwrap().iter().map(Value::to_string),
            )
        };
        assert_eq!(polygon["pieces"].as_array().unwrap().len(), 1, "{edited}");
        assert_eq!(corners(&polygon["pieces"][0]), corners(&triangle));
        assert_eq!(
            corners(&polygon["outlines"][0]["points"]),
            corners(&triangle)
        );
        assert_eq!(folder.json("update")["stale"], json!([]));
        folder.run("check").ok();
    }
}

#[test]
fn limits_for_a_hitbox_that_nothing_has_are_pointed_out() {
    let folder = Folder::with_samples();
    let rules =
        "[[art]]\npath = \"samples/coin.png\"\nrole = \"hurt\"\nbox.hrut = { max-overhang = 0 }";
    folder.write("spritebounds.toml", rules);
    folder.run("update").ok();
    assert!(
        folder
            .run("check")
            .err
            .contains("line 4: there is no hitbox called \"hrut\"")
    );
}
