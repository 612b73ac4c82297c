//! What is called an accident, what is left in peace, and what fails a run.

use serde_json::json;
use spritebounds::Mask;

use super::*;
use crate::golden::assert_golden_in;

fn findings_for(sprite: &str, shape: &str) -> Value {
    let folder = game();
    folder.write("crate.tscn", crate_scene(sprite, shape));
    entries(&audit(&folder))[0]["findings"].clone()
}

#[test]
fn shapes_that_designers_mean_are_left_in_peace() {
    let small = "scale = Vector2(0.3, 0.3)";
    let enlarged = "scale = Vector2(2.5, 2.5)";
    let at_the_feet = "scale = Vector2(0.6, 0.25); position = Vector2(0, 9)";
    let a_pixel_out = "position = Vector2(1, 0)";
    for shape in [small, enlarged, at_the_feet, a_pixel_out] {
        assert_eq!(findings_for("", shape), json!([]), "{shape}");
    }
}

#[test]
fn accidents_are_named() {
    assert_eq!(
        findings_for("", "position = Vector2(0, 5)"),
        json!(["shifted"])
    );
    assert_eq!(findings_for("centered = false", ""), json!(["shifted"]));
    assert_eq!(
        findings_for("", "position = Vector2(40, 0)"),
        json!(["off-art"])
    );
    let region = "region_rect = Rect2(0, 0, 10, 10)";
    assert_eq!(
        findings_for(region, "scale = Vector2(0.5, 0.5)"),
        json!(["region-off"])
    );
}

#[test]
fn the_position_in_the_advice_cures_the_fault() {
    let folder = game();
    let sprite = "position = Vector2(30, -12); scale = Vector2(-2, 2); rotation = 1.5707964";
    let write = |position: &str| {
        let shape = format!("scale = Vector2(2, 2); position = Vector2{position}");
        folder.write("crate.tscn", crate_scene(sprite, &shape));
        entries(&audit(&folder))[0].clone()
    };
    let before = write("(40, 0)");
    let (_, position) = before["advice"]
        .as_str()
        .unwrap()
        .split_once("position ")
        .unwrap();
    assert_eq!(position, "(30, -12).");
    let after = write(position.trim_end_matches('.'));
    assert_eq!(after["findings"], json!([]));
    assert_near(after["iou"].as_f64().unwrap(), 1.0, 1e-4);
}

/// Adds a bat whose circle suits it at rest. It flies flat, and bursts when it dies.
fn add_bat(folder: &Folder) {
    let ball = disc(20);
    let art = Mask::from_fn(60, 20, |x, y| match x / 20 {
        0 => ball.get(x, y),
        1 => (6..14).contains(&y),
        _ => y > 16,
    });
    folder.png("bat.png", &art);
    let names = ["idle", "fly", "die"];
    let cell = |(index, name): (usize, &&str)| {
        format!(
            "[sub_resource type=\"AtlasTexture\" id=\"{name}\"]\natlas = ExtResource(\"bat.png\")\nregion = Rect2({}, 0, 20, 20)\n",
            20 * index
        )
    };
    let animations = names.map(|name| {
        format!("{{\"frames\": [{{\"duration\": 1.0, \"texture\": SubResource(\"{name}\")}}], \"loop\": true, \"name\": &\"{name}\"}}")
    });
    let parts = [
        names.iter().enumerate().map(cell).collect(),
        format!(
            "[sub_resource type=\"SpriteFrames\" id=\"frames\"]\nanimations = [{}]\n",
            animations.join(", ")
        ),
        "[sub_resource type=\"CircleShape2D\" id=\"ball\"]\n".into(),
        node("/Bat", "Area2D", ""),
        node(
            "Art",
            "AnimatedSprite2D",
            "sprite_frames = SubResource(\"frames\")",
        ),
        node("Shape", "CollisionShape2D", "shape = SubResource(\"ball\")"),
    ];
    folder.write("bat.tscn", scene(&["bat.png"], &[&parts.concat()]));
}

#[test]
fn an_animation_that_leaves_its_shape_behind_is_found_but_a_death_is_not() {
    let folder = game();
    add_bat(&folder);
    let result = audit(&folder);
    assert_eq!(
        column(&result, "hitboxes", "animation"),
        json!(["idle", "fly", "die"])
    );
    assert_eq!(
        column(&result, "hitboxes", "findings"),
        json!([[], ["left-behind"], []])
    );
}

#[test]
fn the_table_shows_no_death_and_calls_no_sensor_ok() {
    let folder = game();
    add_bat(&folder);
    let bat = folder.text("bat.tscn").replace("&\"fly\"", "&\"dead\"");
    // What plays once is left out whatever it is called.
    let bat = bat.replace("true, \"name\": &\"die\"", "false, \"name\": &\"climb\"");
    assert!(bat.contains("climb"));
    folder.write("bat.tscn", bat);
    let sensor = crate_scene("", "scale = Vector2(9, 9)").replace("\"Crate\"", "\"ExitZone\"");
    folder.write("exit.tscn", sensor);
    folder.write("spare.tscn", crate_scene("", "disabled = true"));
    let out = folder.run("check project.godot").ok().out;
    let words = |line: usize| Vec::from_iter(out.lines().nth(line).unwrap().split_whitespace());
    assert_eq!(words(1)[..4], ["ok", "bat.tscn", "Bat/Shape", "idle"]);
    assert_eq!(words(2)[..2], ["attack/sensor/off", "exit.tscn"]);
    assert_eq!(words(3)[..2], ["attack/sensor/off", "spare.tscn"]);
}

#[test]
fn the_golden_audit_leads_with_what_to_look_at() {
    let folder = game();
    add_bat(&folder);
    folder.write("crate.tscn", crate_scene("", ""));
    folder.write("stray.tscn", crate_scene("", "position = Vector2(6, 0)"));
    folder.write("token.tscn", crate_scene("", "scale = Vector2(1.5, 1.5)"));
    let script = "spritebounds check project.godot -o out/picture.png > out/stdout.txt
        spritebounds check project.godot --json > out/stdout.json
        spritebounds check project.godot --csv > out/stdout.csv";
    assert_golden_in(&folder, "check-godot", script);
}

#[test]
fn only_the_users_gates_fail_a_run_and_a_node_can_be_exempt() {
    let folder = game();
    folder.write("crate.tscn", crate_scene("", "position = Vector2(5, 0)"));
    let code = |flags: &str| folder.run(&format!("check project.godot {flags}")).code;
    let failing = [
        "--fail-on-findings",
        "--max-overhang 4.9",
        "--max-exposed 4.9",
        "--min-iou 0.61",
    ];
    assert_eq!(
        ["", "--max-distance 5", "--min-iou 0.59"].map(code),
        [Some(0); 3]
    );
    assert_eq!(failing.map(code), [Some(1); 4]);

    let exempt = |node: &str| {
        folder.write(
            "spritebounds.toml",
            format!("version = 1\nexempt = [\"{node}\"]\n"),
        )
    };
    exempt("crate.tscn#Crate/Other");
    assert_eq!(failing.map(code), [Some(1); 4]);
    exempt("crate.tscn#Crate/Shape");
    assert_eq!(failing.map(code), [Some(0); 4]);
    assert_eq!(column(&audit(&folder), "hitboxes", "exempt"), json!([true]));
    assert_eq!(code("--fail-on-findings --no-project"), Some(1));
    // With no art of its own, such a project must not pass for checked.
    folder
        .run("check")
        .refused(&["names no art", "project.godot"]);
}

/// The one entry of a scene with this root, art, shape resource and further properties of the sprite.
fn entry_for((name, class): (&str, &str), art: &Mask, resource: &str, sprite: &str) -> Value {
    let folder = game();
    folder.png("art.png", art);
    let nodes = [
        node(&format!("/{name}"), class, ""),
        node(
            "Art",
            "Sprite2D",
            &format!("texture = ExtResource(\"art.png\"); {sprite}"),
        ),
        node("Shape", "CollisionShape2D", "shape = SubResource(\"box\")"),
    ];
    folder.write("a.tscn", scene(&["art.png"], &[resource, &nodes.concat()]));
    entries(&audit(&folder))[0].clone()
}

#[test]
fn a_forgotten_size_is_an_accident_only_for_what_is_solid_or_harmful() {
    let cases = [
        (("Hero", "CharacterBody2D"), true),
        (("Spikes", "Area2D"), true),
        (("Coin", "Area2D"), false),
    ];
    for (root, is_found) in cases {
        let entry = entry_for(root, &block(20, 20), BOX, "scale = Vector2(0.4, 0.4)");
        assert_eq!(
            entry["findings"] == json!(["too-large"]),
            is_found,
            "{entry}"
        );
        assert_eq!(
            entry["advice"].to_string().contains("size (8, 8)"),
            is_found
        );
    }
}

#[test]
fn a_capsule_across_a_bullet_and_a_dented_convex_shape_are_found() {
    let capsule =
        "[sub_resource type=\"CapsuleShape2D\" id=\"box\"]\nradius = 3.0\nheight = 20.0\n";
    let entry = entry_for(("Bullet", "Area2D"), &block(20, 6), capsule, "");
    assert_eq!(
        entry["advice"],
        "It lies across its art. Try a quarter turn, radius 3, height 20 and position (0, 0)."
    );
    let dented = "[sub_resource type=\"ConvexPolygonShape2D\" id=\"box\"]\npoints = PackedVector2Array(-9, -9, 0, 0, 9, -9, 0, 9)\n";
    assert_eq!(
        entry_for(("Rock", "StaticBody2D"), &block(20, 20), dented, "")["findings"],
        json!(["unusable"])
    );
}

#[test]
fn zones_and_footprints_are_left_in_peace() {
    let shifted = "position = Vector2(7, 0)";
    assert_eq!(
        entry_for(("TalkZone", "Area2D"), &block(20, 20), BOX, shifted)["findings"],
        json!([])
    );
    let circle = "[sub_resource type=\"CircleShape2D\" id=\"box\"]\nradius = 7.0\n";
    let entry = entry_for(
        ("Hero", "CharacterBody2D"),
        &block(14, 20),
        circle,
        "position = Vector2(0, -10)",
    );
    assert_eq!(entry["findings"], json!([]));
}

#[test]
fn advice_points_as_the_editor_shows_it() {
    let entry = entry_for(
        ("Crate", "Area2D"),
        &block(20, 20),
        BOX,
        "flip_h = true; position = Vector2(-6, 0)",
    );
    assert_eq!(
        entry["advice"],
        "It is shifted 6 px right from its art. Try position (-6, 0)."
    );
}

#[test]
fn a_whole_cell_over_low_spikes_is_found_and_one_over_a_slab_is_not() {
    let folder = game();
    let spike = |x: u32, y: u32| y >= 8 && (x % 8).abs_diff(4) <= (y - 8) / 2;
    folder.png(
        "t.png",
        &Mask::from_fn(32, 16, |x, y| if x < 16 { spike(x, y) } else { y >= 8 }),
    );
    let square = |column: u32| {
        format!(
            "{column}:0/0 = 0\n{column}:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)\n"
        )
    };
    let source = format!(
        "[sub_resource type=\"TileSetAtlasSource\" id=\"s\"]\ntexture = ExtResource(\"t.png\")\n{}{}",
        square(0),
        square(1)
    );
    folder.write(
        "t.tscn",
        scene(
            &["t.png"],
            &[
                &source,
                "[sub_resource type=\"TileSet\" id=\"t\"]\nsources/0 = SubResource(\"s\")\n",
            ],
        ),
    );
    let result = audit(&folder);
    assert_eq!(
        column(&result, "hitboxes", "findings"),
        json!([["too-large"], []])
    );
    assert!(
        entries(&result)[0]["advice"]
            .to_string()
            .contains("the points (-7, 0), (8, 0), (8, 8), (-7, 8)")
    );
}

#[test]
fn a_hitbox_beside_a_hurtbox_is_an_attack() {
    for (other, expected) in [("HurtBox", json!([])), ("Timer", json!(["shifted"]))] {
        let folder = game();
        let areas = [
            node("HitBox", "Area2D", "position = Vector2(12, 0)"),
            node(
                "HitBox/Shape",
                "CollisionShape2D",
                "shape = SubResource(\"box\")",
            ),
            node(other, "Area2D", ""),
        ];
        folder.write("crate.tscn", crate_scene("", "") + &areas.concat());
        let result = audit(&folder);
        let hitbox = entries(&result)
            .iter()
            .find(|entry| entry["node"] == "Crate/HitBox/Shape");
        assert_eq!(hitbox.unwrap()["findings"], expected);
    }
}
