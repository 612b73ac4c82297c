//! Which shapes are found, on which art, and what happens to files that cannot be read.

use serde_json::json;
use spritebounds::Mask;

use super::*;
use crate::fixtures::as_saved;

fn messages(result: &Value, list: &str) -> String {
    result[list].to_string()
}

#[test]
fn an_instance_is_reported_once_unless_it_is_changed() {
    let folder = game();
    folder.write("crate.tscn", crate_scene("", ""));
    let level = [
        node("/Level", "Node2D", ""),
        node("A", "crate.tscn", "position = Vector2(100, 0)"),
        node("B", "crate.tscn", "scale = Vector2(3, 3); rotation = 1.0"),
        node("C", "crate.tscn", ""),
        node("C/Shape", "", "scale = Vector2(0.5, 0.5)"),
        node("D", "crate.tscn", ""),
        node("D/Shape", "", "scale = Vector2(0.5, 0.5)"),
    ];
    folder.write("a_level.tscn", scene(&["crate.tscn"], &[&level.concat()]));
    let before = folder.snapshot();

    let result = audit(&folder);
    assert_eq!(
        column(&result, "hitboxes", "node"),
        json!(["Level/C/Shape", "Crate/Shape"])
    );
    assert_bounds(&entries(&result)[0], [5.0, 5.0, 10.0, 10.0], 0.0);
    assert_eq!(entries(&result)[1]["iou"], 1.0);
    assert_eq!(folder.snapshot(), before);
}

#[test]
fn an_inherited_scene_has_its_own_texture_and_its_parents_shape() {
    let folder = game();
    folder.png("barrel.png", &block(20, 30));
    folder.write("crate.tscn", crate_scene("", ""));
    let barrel = [
        node("/Barrel", "crate.tscn", ""),
        node("Art", "", "texture = ExtResource(\"barrel.png\")"),
    ];
    folder.write(
        "barrel.tscn",
        scene(&["crate.tscn", "barrel.png"], &[&barrel.concat()]),
    );

    let result = folder.json("check barrel.tscn");
    let [entry] = entries(&result) else {
        panic!("{result}")
    };
    assert_eq!(
        [&entry["sprite"], &entry["image"]],
        ["Barrel/Art", "barrel.png"]
    );
    assert_bounds(entry, [0.0, 5.0, 20.0, 20.0], 0.0);
    assert_eq!([&entry["overhang"], &entry["exposed"]], [0.0, 5.0]);
}

#[test]
fn a_moved_file_is_found_by_its_uid() {
    let folder = game();
    folder.rename("crate.png", "art/box.png");
    folder.write(
        "art/box.png.import",
        "[remap]\n\nimporter=\"texture\"\nuid=\"uid://b1\"\n",
    );
    let text = crate_scene("", "").replace(" path=", " uid=\"uid://b1\" path=");
    folder.write("crate.tscn", text);
    assert_eq!(
        column(&audit(&folder), "hitboxes", "image"),
        json!(["art/box.png"])
    );
}

#[test]
fn a_scene_reads_alike_however_it_was_saved() {
    let folder = game();
    let text = crate_scene("", "position = Vector2(1, 2)");
    for saved in as_saved(&text) {
        folder.write("crate.tscn", saved);
        assert_bounds(&entries(&audit(&folder))[0], [1.0, 2.0, 20.0, 20.0], 0.0);
    }
}

#[test]
fn a_player_keys_frames_and_switches_a_shape_on() {
    let folder = game();
    folder.png("hero.png", &block(60, 20));
    let track = |index: u32, path: &str, values: &str| {
        format!(
            "tracks/{index}/type = \"value\"\ntracks/{index}/path = NodePath(\"{path}\")\n\
             tracks/{index}/keys = {{\n\"times\": PackedFloat32Array(0, 0.1),\n\"update\": 1,\n\"values\": [{values}]\n}}\n"
        )
    };
    let parts = [
        "[sub_resource type=\"Animation\" id=\"idle\"]\n".into(),
        track(0, "Art:frame", "0, 0"),
        "[sub_resource type=\"Animation\" id=\"cut\"]\n".into(),
        track(0, "Art:frame", "1, 2"),
        track(1, "Sword/Shape:disabled", "true, false"),
        "[sub_resource type=\"AnimationLibrary\" id=\"all\"]\n\
         _data = {\n&\"cut\": SubResource(\"cut\"),\n&\"idle\": SubResource(\"idle\")\n}\n"
            .into(),
        node(
            "/Hero",
            "CharacterBody2D",
            "script = ExtResource(\"gone.gd\")",
        ),
        node(
            "Art",
            "Sprite2D",
            "texture = ExtResource(\"hero.png\"); hframes = 3",
        ),
        node("Shape", "CollisionShape2D", "shape = SubResource(\"box\")"),
        node("Sword", "Area2D", "position = Vector2(18, 0)"),
        node(
            "Sword/Shape",
            "CollisionShape2D",
            "shape = SubResource(\"box\"); disabled = true",
        ),
        node(
            "Player",
            "AnimationPlayer",
            "libraries = {&\"\": SubResource(\"all\")}",
        ),
    ];
    folder.write(
        "hero.tscn",
        scene(&["hero.png", "gone.gd"], &[BOX, &parts.concat()]),
    );

    let result = audit(&folder);
    let summary = |entry: &Value| {
        json!([
            entry["node"],
            entry["animation"],
            entry["region"]["x"],
            entry["findings"]
        ])
    };
    let expected = json!([
        ["Hero/Shape", "cut", 20, []],
        ["Hero/Shape", "idle", 0, []],
        ["Hero/Sword/Shape", "cut", 40, []],
    ]);
    assert_eq!(
        Value::from_iter(entries(&result).iter().map(summary)),
        expected
    );
    assert_eq!(result["warnings"], json!([]));
}

#[test]
fn a_shape_goes_with_the_body_and_not_its_shadow_or_its_gun() {
    let folder = game();
    folder.png("gun.png", &block(12, 4));
    let sprite = |path: &str, image: &str| {
        node(
            path,
            "Sprite2D",
            &format!("texture = ExtResource(\"{image}\")"),
        )
    };
    let parts = [
        node("/Hero", "CharacterBody2D", ""),
        sprite("Shadow", "crate.png"),
        sprite("Gun", "gun.png"),
        node("Pivot", "Node2D", "position = Vector2(0, -1)"),
        sprite("Pivot/Body", "crate.png"),
        node("Hurt", "Area2D", ""),
        node(
            "Hurt/Shape",
            "CollisionShape2D",
            "shape = SubResource(\"box\")",
        ),
    ];
    folder.write(
        "hero.tscn",
        scene(&["crate.png", "gun.png"], &[BOX, &parts.concat()]),
    );
    assert_eq!(
        column(&audit(&folder), "hitboxes", "sprite"),
        json!(["Hero/Pivot/Body"])
    );
}

#[test]
fn a_levels_walls_are_unpaired_and_not_guessed_at() {
    let folder = game();
    folder.png("sky.png", &block(400, 300));
    folder.write("crate.tscn", crate_scene("", ""));
    let shape = "shape = SubResource(\"box\")";
    let parts = [
        node("/Level", "Node2D", ""),
        node("Sky", "Sprite2D", "texture = ExtResource(\"sky.png\")"),
        node("Crate", "crate.tscn", ""),
        node("Wall", "StaticBody2D", ""),
        node("Wall/Shape", "CollisionShape2D", shape),
        node("Stray", "CollisionShape2D", shape),
    ];
    folder.write(
        "level.tscn",
        scene(&["sky.png", "crate.tscn"], &[BOX, &parts.concat()]),
    );

    let result = audit(&folder);
    assert_eq!(column(&result, "hitboxes", "node"), json!(["Crate/Shape"]));
    let expected = json!([
        {"scene": "level.tscn", "node": "Level/Stray", "reason": "its parent is no body or area, so Godot ignores it"},
        {"scene": "level.tscn", "node": "Level/Wall/Shape", "reason": "it has no sprite of its own"},
    ]);
    assert_eq!(result["unpaired"], expected);
}

#[test]
fn a_rooms_sensor_is_not_measured_against_its_only_torch() {
    let paired_at = |x: u32| {
        let folder = game();
        let shape = format!("shape = SubResource(\"box\"); position = Vector2({x}, 0)");
        let parts = [
            node("/Room", "Node2D", ""),
            node("Torch", "Sprite2D", "texture = ExtResource(\"crate.png\")"),
            node("Sensor", "Area2D", ""),
            node("Sensor/Shape", "CollisionShape2D", &shape),
        ];
        folder.write("room.tscn", scene(&["crate.png"], &[BOX, &parts.concat()]));
        entries(&audit(&folder)).len()
    };
    assert_eq!([0, 30, 150].map(paired_at), [1, 1, 0]);
}

#[test]
fn a_merge_conflict_is_an_error_with_its_line() {
    let folder = game();
    let text = crate_scene(
        "",
        "<<<<<<< HEAD; position = Vector2(1, 0); =======; >>>>>>> other",
    );
    let line = 1 + text.lines().position(|line| line.starts_with('<')).unwrap();
    folder.write("crate.tscn", text);
    let said = ["crate.tscn", &format!("line {line}:")];
    folder.run("check project.godot").refused(&said);
}

#[test]
fn a_scene_of_godot_3_is_read_in_its_own_terms() {
    let folder = game();
    let text = "[gd_scene load_steps=4 format=2]\n\n\
        [ext_resource path=\"res://crate.png\" type=\"Texture\" id=1]\n\n\
        [sub_resource type=\"RectangleShape2D\" id=1]\nextents = Vector2( 4, 6 )\n\n\
        [sub_resource type=\"CapsuleShape2D\" id=2]\nradius = 5.0\nheight = 8.0\n\n";
    let nodes = [
        node("/Crate", "KinematicBody2D", ""),
        node("Art", "Sprite", "texture = ExtResource( 1 )"),
        node("Box", "CollisionShape2D", "shape = SubResource( 1 )"),
        node("Pill", "CollisionShape2D", "shape = SubResource( 2 )"),
    ];
    folder.write("crate.tscn", format!("{text}{}", nodes.concat()));
    let result = audit(&folder);
    assert_bounds(&entries(&result)[0], [6.0, 4.0, 8.0, 12.0], 0.0);
    assert_bounds(&entries(&result)[1], [5.0, 1.0, 10.0, 18.0], 0.0);
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_audited() {
    let folder = game();
    folder.write("crate.tscn", crate_scene("", ""));
    folder.write("packed.scn", b"RSRC\0\0\0\0");
    folder.write(
        "icon.svg",
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"9\" height=\"9\"/>",
    );
    folder.write(
        "icon.tscn",
        crate_scene("", "").replace("crate.png", "icon.svg"),
    );
    folder.write(
        "lost.tscn",
        crate_scene("", "").replace("crate.png", "lost.png"),
    );

    let result = audit(&folder);
    assert_eq!(column(&result, "hitboxes", "scene"), json!(["crate.tscn"]));
    assert_eq!(
        column(&result, "unpaired", "scene"),
        json!(["icon.tscn", "lost.tscn"])
    );
    let warnings = messages(&result, "warnings");
    for words in ["packed.scn", "binary", "icon.svg", "SVG", "lost.png"] {
        assert!(warnings.contains(words), "{words} in {warnings}");
    }

    folder.write("short.tscn", crate_scene("", "position = Vector2(1,"));
    let run = folder
        .run("check project.godot --json")
        .refused(&["short.tscn", "cut short"]);
    assert_eq!(entries(&run.json()).len(), 1);
}

#[test]
fn scenes_that_include_each_other_or_multiply_are_errors() {
    let folder = game();
    let holding = |other: &str| {
        let nodes = [
            node("/Root", "Node2D", ""),
            node("A", other, ""),
            node("B", other, ""),
        ];
        scene(&[other], &[&nodes.concat()])
    };
    folder.write("egg.tscn", holding("hen.tscn"));
    folder.write("hen.tscn", holding("egg.tscn"));
    folder
        .run("check egg.tscn")
        .refused(&["egg.tscn > hen.tscn > egg.tscn"]);

    for depth in 0..40 {
        folder.write(
            format!("{depth}.tscn"),
            holding(&format!("{}.tscn", depth + 1)),
        );
    }
    folder.write("40.tscn", crate_scene("", ""));
    folder
        .run("check 0.tscn")
        .refused(&["0.tscn", "500000 nodes"]);
}

#[test]
fn a_tile_sets_polygons_are_audited_on_their_tiles() {
    let folder = game();
    folder.png("tiles.png", &Mask::from_fn(35, 18, |x, y| x < 18 || y > 8));
    let top_half = "PackedVector2Array(-8, -8, 8, -8, 8, 0, -8, 0)";
    let text = format!(
        "[gd_resource type=\"TileSet\" format=3]\n\n\
         [ext_resource type=\"Texture2D\" path=\"res://tiles.png\" id=\"1\"]\n\n\
         [sub_resource type=\"TileSetAtlasSource\" id=\"atlas\"]\ntexture = ExtResource(\"1\")\n\
         margins = Vector2i(1, 1)\nseparation = Vector2i(1, 1)\n\
         1:0/0/physics_layer_0/polygon_0/points = {top_half}\n\
         1:0/1/flip_v = true\n1:0/1/physics_layer_0/polygon_0/points = {top_half}\n\n\
         [resource]\nsources/0 = SubResource(\"atlas\")\n"
    );
    folder.write("tiles.tres", text);

    let result = audit(&folder);
    let [upright, flipped] = entries(&result) else {
        panic!("{result}")
    };
    assert_eq!(upright["region"], rect(18, 1, 16, 16));
    assert_eq!(upright["findings"], json!(["off-art"]));
    assert_eq!(
        (&flipped["iou"], &flipped["findings"]),
        (&json!(1), &json!([]))
    );
}

#[test]
fn compare_and_report_take_the_games_own_shapes() {
    let folder = game();
    folder.write("crate.tscn", crate_scene("", "scale = Vector2(0.5, 1)"));
    for path in ["project.godot", "crate.tscn"] {
        let result = folder.json(&format!("compare {path}"));
        let shapes = &result["frames"][0]["shapes"];
        assert_eq!(
            [&shapes["hitbox"]["iou"], &shapes["rect"]["iou"]],
            [0.5, 1.0]
        );
        assert_eq!(
            folder.json(&format!("report {path} -o page.html"))["frames"],
            1
        );
    }
}

#[test]
fn an_override_finds_a_renamed_node_by_its_id_and_a_texture_goes_by_its_uid() {
    let folder = game();
    folder.png("small.png", &block(10, 10));
    folder.write("small.png.import", "[remap]\nuid=\"uid://small\"\n");
    let base = crate_scene("", "").replace("name=\"Shape\"", "name=\"Renamed\" unique_id=3");
    folder.write(
        "base.tscn",
        base.replace("path=", "uid=\"uid://small\" path="),
    );
    let moved = "[node name=\"Shape\" parent=\".\" unique_id=3]\nposition = Vector2(7, 0)\n";
    folder.write(
        "heir.tscn",
        scene(&["base.tscn"], &[&node("/Crate", "base.tscn", ""), moved]),
    );
    assert_bounds(
        &entries(&folder.json("check heir.tscn"))[0],
        [2.0, -5.0, 20.0, 20.0],
        0.0,
    );
}
