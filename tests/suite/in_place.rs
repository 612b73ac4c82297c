//! `export --in-place` and `check --fix` change the shapes in a game's own files, and nothing else.

use serde_json::json;
use spritebounds::Mask;

use crate::godot_audit::{BOX, assert_bounds, audit, crate_scene, entries, game, node, scene};
use crate::support::*;

/// Runs the command twice, and returns the lines that the first run added to `file`.
#[track_caller]
fn refit(folder: &Folder, file: &str, arguments: &str) -> Vec<String> {
    let command = format!("export {file}{arguments} --in-place");
    let before = folder.text(file);
    let diff = folder.run(&format!("{command} --dry-run")).ok().out;
    assert_eq!(folder.text(file), before);
    folder.run(&command).ok();
    let after = folder.text(file);
    assert_eq!(folder.json(&command)["changes"], json!([]));
    assert_eq!(folder.text(file), after);
    let added: Vec<String> = diff
        .lines()
        .skip(2)
        .filter_map(|line| line.strip_prefix('+'))
        .map(String::from)
        .collect();
    assert!(added.iter().all(|line| after.contains(line)) && diff.is_empty() == (before == after));
    added
}

/// The art is 10 by 12, at 2,4 on its canvas of 20 px.
fn small_crate() -> Folder {
    let folder = game();
    folder.png(
        "crate.png",
        &Mask::from_fn(20, 20, |x, y| (2..12).contains(&x) && (4..16).contains(&y)),
    );
    folder
}

#[test]
fn only_the_shapes_lines_change() {
    let folder = small_crate();
    let text = format!("\u{feff}{}; mine\n", crate_scene("", "")).replace('\n', "\r\n");
    folder.write("crate.tscn", &text);
    let listed = folder.json("export crate.tscn --in-place --dry-run")["changes"][0].clone();
    assert_eq!(
        [&listed["old"], &listed["new"]],
        ["rect 20 x 20 at (0, 0)", "rect 10 x 12 at (-3, 0)"]
    );
    refit(&folder, "crate.tscn", "");
    assert_eq!(
        folder.text("crate.tscn"),
        text.replace("(20, 20)", "(10, 12)")
            .replace("shape = ", "position = Vector2(-3, 0)\r\nshape = ")
    );
}

#[test]
fn a_shape_goes_through_every_scale_and_rotation() {
    let transforms = [
        "",
        "scale = Vector2(2, 3)",
        "rotation = 0.5; scale = Vector2(-2, 2)",
        "rotation = 1.5707964; scale = Vector2(0.5, 2); position = Vector2(3, 1)",
    ];
    for sprite in transforms {
        for shape in transforms {
            for kind in ["rect", "hull", "polygon"] {
                let folder = small_crate();
                folder.write(
                    "crate.tscn",
                    crate_scene(&format!("flip_h = true; {sprite}"), shape),
                );
                refit(&folder, "crate.tscn", &format!(" --shape {kind}"));
                assert_bounds(&entries(&audit(&folder))[0], [2.0, 4.0, 10.0, 12.0], 0.01);
            }
        }
    }
}

#[test]
fn a_circle_is_round_as_the_game_draws_the_art() {
    let folder = game();
    folder.png(
        "crate.png",
        &Mask::from_fn(40, 20, |x, y| {
            disc(40).get(x, 2 * y) || disc(40).get(x, 2 * y + 1)
        }),
    );
    folder.write(
        "crate.tscn",
        crate_scene("scale = Vector2(1, 2)", "scale = Vector2(3, 1)"),
    );
    let added = refit(&folder, "crate.tscn", " --shape circle");
    assert!(
        added.iter().any(|line| line.contains("CircleShape2D"))
            && !folder.text("crate.tscn").contains("Rectangle")
    );
    assert_bounds(&entries(&audit(&folder))[0], [0.0, 0.0, 40.0, 20.0], 0.6);
}

#[test]
fn a_shared_resource_and_a_sensor_stay_unless_the_sensor_is_picked() {
    let folder = small_crate();
    let shape = "shape = SubResource(\"box\")";
    let sensor = [
        node("Sensor", "Area2D", ""),
        node("Sensor/Shape", "CollisionShape2D", shape),
    ]
    .concat();
    folder.write("crate.tscn", crate_scene("", "") + &sensor);
    assert_eq!(
        folder.json("export crate.tscn --in-place --dry-run")["skipped"][0]["node"],
        "Crate/Sensor/Shape"
    );
    refit(&folder, "crate.tscn", "");
    assert!(
        folder.text("crate.tscn").contains(BOX) && folder.text("crate.tscn").ends_with(&sensor)
    );
    assert_eq!(
        refit(&folder, "crate.tscn", "#Sensor"),
        ["size = Vector2(10, 12)", "position = Vector2(-3, 0)"]
    );
    folder
        .run("export crate.tscn#Nothing --in-place")
        .refused(&["Nothing", "Crate/Shape"]);
    folder
        .run("export crate.png --in-place")
        .refused(&["crate.png", "-o"]);
}

#[test]
fn an_heir_gets_an_override_and_an_instance_is_left_to_its_own_scene() {
    let folder = small_crate();
    folder.write("crate.tscn", crate_scene("", ""));
    folder.write(
        "heir.tscn",
        scene(
            &["crate.tscn"],
            &[
                &node("/Heir", "crate.tscn", ""),
                &node("Art", "", "scale = Vector2(2, 2)"),
            ],
        ),
    );
    folder.write(
        "level.tscn",
        scene(
            &["crate.tscn"],
            &[
                &node("/Level", "Node2D", ""),
                &node("One", "crate.tscn", ""),
            ],
        ),
    );
    assert!(refit(&folder, "level.tscn", "").is_empty());
    assert!(refit(&folder, "heir.tscn", "").contains(&"size = Vector2(20, 24)".into()));
    assert_eq!(folder.text("crate.tscn"), crate_scene("", ""));
}

#[test]
fn stored_shapes_go_in_with_a_node_for_each_piece() {
    let folder = small_crate();
    folder.write("crate.tscn", crate_scene("", "one_way_collision = true"));
    folder.run("export crate.png --shape rect -o h.json").ok();
    folder.edit("h.json", |file| {
        file["frames"][0]["circle"] = json!({"x": 15, "y": 5, "r": 3})
    });
    refit(&folder, "crate.tscn", " --hitboxes h.json");
    let result = audit(&folder);
    assert_bounds(&entries(&result)[0], [2.0, 4.0, 10.0, 12.0], 0.0);
    assert_bounds(&entries(&result)[1], [12.0, 2.0, 6.0, 6.0], 0.0);
    assert_eq!(
        folder
            .text("crate.tscn")
            .matches("one_way_collision")
            .count(),
        2
    );
    refit(&folder, "crate.tscn", " --shape rect");
    assert_eq!(entries(&audit(&folder)).len(), 1);
}

pub const TILE_SET: &str = r#"[gd_resource type="TileSet" format=3 uid="uid://b1"]

[ext_resource type="Texture2D" path="res://slopes.png" id="1_a"]

[sub_resource type="TileSetAtlasSource" id="atlas"]
texture = ExtResource("1_a")
2:0/0 = 0
3:0/0 = 0
3:0/0/physics_layer_1/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
3:0/0/physics_layer_1/polygon_0/one_way = true
3:0/1 = 1
3:0/1/flip_h = true
3:0/1/physics_layer_1/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
4:0/0 = 0
4:0/0/custom_data_0 = 5

[resource]
physics_layer_0/collision_layer = 1
physics_layer_1/collision_layer = 4
custom_data_layer_0/name = "damage"
custom_data_layer_0/type = 2
sources/7 = SubResource("atlas")
"#;

#[test]
fn a_tile_set_keeps_its_atlas_its_ids_and_its_layers() {
    let folder = game();
    folder.png("slopes.png", &slopes());
    folder.write("t.tres", TILE_SET);
    let added = refit(&folder, "t.tres", "");
    assert!(
        added.len() == 2
            && added
                .iter()
                .all(|line| line.contains("/physics_layer_1/polygon_0/points")),
        "{added:?}"
    );
    assert!(
        entries(&folder.json("check t.tres"))
            .iter()
            .all(|tile| tile["iou"].as_f64() > Some(0.88))
    );
    let refitted = folder.text("t.tres");
    assert_eq!(refit(&folder, "t.tres", " --solid 2-4").len(), 2);
    refit(&folder, "t.tres", " --solid 3");
    assert_eq!(folder.text("t.tres"), refitted);
}

#[test]
fn a_tiled_map_stands_for_its_tilesets_which_keep_every_other_byte() {
    let xml = "\u{feff}<?xml version='1.0'?>\r\n<!-- mine -->\r\n<tileset  tilewidth='16' tileheight='16'>\r\n\t<image source='slopes.png'/>\r\n\t<tile id='4' type='ledge'>\r\n\t\t<objectgroup>\r\n\t\t\t<object id=\"1\" x=\"0\" y=\"0\" width=\"16\" height=\"16\"/>\r\n\t\t</objectgroup>\r\n\t</tile>\r\n</tileset>";
    let json = r#"{ "tilewidth":16, "tileheight":16, "image":"slopes.png",
 "tiles":[{"id":4, "objectgroup":{"objects":[{"height":16, "id":1, "name":"", "rotation":0, "type":"", "visible":true, "width":16, "x":0, "y":0}]}}] }"#;
    let folder = Folder::new();
    folder.png("slopes.png", &slopes());
    folder.write("t.tsx", xml);
    folder.write("t.tsj", json);
    folder.write("m.tmx", r#"<map tilewidth="16" tileheight="16"><tileset firstgid="1" source="t.tsx"/><tileset firstgid="9" source="t.tsj"/></map>"#);
    assert_eq!(
        folder.json("export m.tmx --in-place")["written"],
        json!(["t.tsx", "t.tsj"])
    );
    assert_eq!(
        folder.text("t.tsx"),
        xml.replace(
            "y=\"0\" width=\"16\" height=\"16\"",
            "y=\"8\" width=\"16\" height=\"8\""
        )
    );
    assert_eq!(
        folder.text("t.tsj"),
        json.replace("\"height\":16", "\"height\":8")
            .replace("\"y\":0", "\"y\":8")
    );
    for file in ["t.tsx", "t.tsj"] {
        let shapes = || {
            folder.json(&format!("check {file}"))["frames"]
                .as_array()
                .unwrap()
                .len()
        };
        refit(&folder, file, " --solid 0-4");
        assert_eq!(shapes(), 5);
        refit(&folder, file, " --solid 3-4");
        assert_eq!(shapes(), 2);
    }
}

#[test]
fn in_a_copy_only_the_paths_of_files_change() {
    let folder = Folder::new();
    folder.png("slopes.png", &slopes());
    let properties = json!([{"name": "door", "type": "class", "value": {"target": "cave", "source": "north gate"}},
{"name": "web", "type": "file", "value": "https://example.com/a.ogg"}, {"name": "whole", "type": "file", "value": "/sounds/a.ogg"}, {"name": "sound", "type": "file", "value": "a.ogg"}]);
    folder.write(
        "t.tsj",
        json!({"tilewidth": 16, "tileheight": 16, "image": "slopes.png", "properties": properties})
            .to_string(),
    );
    folder.run("export t.tsj --to tiled -o out/").ok();
    assert_eq!(
        folder.stored("out/t.tsj")["properties"].to_string(),
        properties.to_string().replace("\"a.ogg", "\"../a.ogg")
    );
}

#[test]
fn a_colour_can_be_left_out_of_the_collision_alone() {
    let folder = game();
    folder.image(
        "t.png",
        &image::RgbaImage::from_fn(32, 16, |_, y| {
            image::Rgba([0, 0, if y < 8 { 255 } else { 0 }, 255])
        }),
    );
    folder
        .run("export t.png --grid 16 --role tile --skip-color 0000ff -o t.tres")
        .ok();
    let text = folder.text("t.tres");
    assert!(
        text.contains("res://t.png") && text.contains("(-8, 0, 8, 0, 8, 8, -8, 8)"),
        "{text}"
    );
}

#[test]
fn fix_makes_the_changes_that_the_audit_advises() {
    let folder = game();
    folder.write(
        "shifted.tscn",
        crate_scene("", "position = Vector2(7, 0); rotation = 3.1415927"),
    );
    folder.write("off.tscn", crate_scene("position = Vector2(60, 9)", ""));
    folder.png("sheet.png", &block(80, 80));
    folder.write(
        "region.tscn",
        crate_scene("region_rect = Rect2(0, 0, 20, 20)", "").replace("crate.png", "sheet.png"),
    );
    folder.write("fine.tscn", crate_scene("", ""));
    let before = folder.snapshot();
    assert!(
        folder
            .run("check project.godot --fix --dry-run")
            .ok()
            .out
            .contains("+region_enabled = true")
    );
    assert!(before == folder.snapshot());
    let result = folder.json("check project.godot --fix --fail-on-findings");
    assert_eq!(
        column(&result, "changes", "file"),
        json!(["off.tscn", "region.tscn", "shifted.tscn"])
    );
    for entry in entries(&result) {
        assert_bounds(entry, [0.0, 0.0, 20.0, 20.0], 0.001);
    }
}
