//! Characters from the side and from above, symmetric art, platforms, and what `init` takes for a character.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use spritebounds::{Hitboxes, Mask, Point, Rect};

use crate::support::*;

const GUARD: &str = "samples/guard.png --grid 48 --animation idle_down=0-1 --animation attack_down=2-4 \
    --animation idle_up=5-6 --animation attack_up=7-9 --animation idle_right=10-11 --animation attack_right=12-14";

fn exported(folder: &Folder, arguments: &str) -> Hitboxes {
    folder
        .run(&format!("export {arguments} --to json -o out.json --force"))
        .ok();
    Hitboxes::read(folder.path("out.json")).unwrap()
}

fn bounds(hitboxes: &Hitboxes, frame: &str, name: &str) -> Option<Rect> {
    hitboxes.frame(frame).unwrap().named(name)?.bounds()
}

#[test]
fn a_hurtbox_follows_a_lunge_and_leaves_out_a_larger_smear() {
    let folder = Folder::new();
    let draw = |name: &str, left: u32, has_smear: bool| {
        let color = |x: u32, y: u32| match (x, y) {
            (_, 8..40) if (left..left + 12).contains(&x) => Rgba([200, 40, 40, 255]),
            (_, 20..22) if (left + 12..left + 24).contains(&x) => Rgba([90, 90, 90, 255]),
            (44..78, 2..40) if has_smear => Rgba([255; 4]),
            _ => Rgba([0; 4]),
        };
        folder.image(
            format!("hero/{name}.png"),
            &RgbaImage::from_fn(80, 40, color),
        );
    };
    draw("idle", 10, false);
    draw("attack", 28, true);
    let hero = exported(
        &folder,
        "hero --sprite hero --grid none --role body,hurt,attack --per frame",
    );
    for (frame, left) in [("idle", 9.0), ("attack", 27.0)] {
        assert_eq!(
            json!(bounds(&hero, frame, "hurt")),
            json!({"x": left, "y": 8.0, "w": 14.0, "h": 32.0})
        );
        assert_eq!(bounds(&hero, frame, "body"), bounds(&hero, "idle", "body"));
    }
    let attack = bounds(&hero, "attack", "attack").unwrap();
    assert!(attack.x > 41.0 && attack.right() >= 78.0, "{attack:?}");
}

#[test]
fn a_smear_shows_the_blow_of_an_axe_that_reaches_as_far_at_rest() {
    let folder = Folder::new();
    for (name, axe, smear) in [
        ("idle_0", 20..24, 0..0),
        ("attack_0", 0..0, 0..0),
        ("attack_1", 0..0, 24..36),
    ] {
        let color = |x: u32, y: u32| match (x, y) {
            (8..20, 10..30) => Rgba([40, 200, 40, 255]),
            (20..36, _) if axe.contains(&y) => Rgba([90, 90, 90, 255]),
            (_, 6..28) if smear.contains(&x) => Rgba([255; 4]),
            _ => Rgba([0; 4]),
        };
        folder.image(
            format!("orc/{name}.png"),
            &RgbaImage::from_fn(40, 30, color),
        );
    }
    let orc = exported(
        &folder,
        "orc --sprite orc --grid none --animation auto --role body,attack",
    );
    assert_eq!(bounds(&orc, "attack_0", "attack"), None);
    let blow = bounds(&orc, "attack_1", "attack").unwrap();
    assert!(
        blow.x > 20.0 && blow.right() == 36.0 && blow.h == 22.0,
        "{blow:?}"
    );
}

#[test]
fn from_above_a_body_is_a_footprint_and_each_attack_has_its_own_direction() {
    let folder = Folder::with_samples();
    let guard = exported(&folder, &format!("{GUARD} --role body,hurt,attack"));
    let [body, hurt] = ["body", "hurt"].map(|name| bounds(&guard, "guard_0", name).unwrap());
    assert!(body.h < 0.7 * hurt.h && body.bottom() == 33.0, "{body:?}");
    let blows =
        Vec::from_iter((0..15).filter_map(|index| {
            Some((index, bounds(&guard, &format!("guard_{index}"), "attack")?))
        }));
    let [(3, down), (8, up), (13, right)] = blows[..] else {
        panic!("{blows:?}")
    };
    assert!(down.y > hurt.bottom() && up.bottom() < hurt.y && right.x > hurt.right());

    let from_the_side = exported(&folder, &format!("{GUARD} --role body --view side"));
    assert!(bounds(&from_the_side, "guard_0", "body").unwrap().h > 0.8 * hurt.h);
}

#[test]
fn frames_of_other_heights_meet_at_the_feet_and_events_play_once() {
    let folder = Folder::new();
    for (name, height, feet) in [
        ("idle", 16, 16),
        ("walk", 24, 24),
        ("jump", 32, 24),
        ("take_hit", 40, 37),
    ] {
        folder.png(
            format!("hero/{name}.png"),
            &Mask::from_fn(16, height, |x, y| {
                (4..12).contains(&x) && (feet - 12..feet).contains(&y)
            }),
        );
    }
    let hero = exported(
        &folder,
        "hero --sprite hero --grid none --role body --fps 12.5",
    );
    for (frame, feet) in [
        ("idle", 16.0),
        ("walk", 24.0),
        ("jump", 24.0),
        ("take_hit", 37.0),
    ] {
        assert_eq!(bounds(&hero, frame, "body").unwrap().bottom(), feet);
    }
    let file = folder.stored("out.json");
    assert_eq!(
        column(&file, "animations", "name"),
        json!(["idle", "jump", "take_hit", "walk"])
    );
    assert_eq!(
        column(&file, "animations", "repeat"),
        json!([null, 1, 1, null])
    );
    assert_eq!(file["animations"][0]["steps"][0]["duration"], 80);
}

#[test]
fn symmetric_art_gets_a_symmetric_hitbox_of_every_kind() {
    let mut rng = fastrand::Rng::with_seed(28);
    let folder = Folder::new();
    for index in 0..12 {
        let mut width = 6;
        let widths = Vec::from_iter((0..30).map(|_| {
            width = (width + rng.i32(-2..=2)).clamp(2, 15);
            width
        }));
        let is_solid = |x: u32, y: u32| (2 * x as i32 - 31).abs() < 2 * widths[y as usize];
        folder.png(format!("art/{index}.png"), &Mask::from_fn(32, 30, is_solid));
    }
    for kind in ["rect", "circle", "capsule", "hull", "polygon"] {
        let art = exported(&folder, &format!("art --grid none --shape {kind}"));
        for index in 0..12 {
            let hitbox = art.frame(&index.to_string()).unwrap().hitbox();
            for _ in 0..300 {
                let [x, y] = [32.0, 30.0].map(|side| side * rng.f64());
                assert_eq!(
                    hitbox.contains(Point::new(x, y)),
                    hitbox.contains(Point::new(32.0 - x, y)),
                    "{kind} {index}"
                );
            }
        }
    }
}

#[test]
fn the_tiles_of_a_ragged_platform_get_one_underside() {
    let folder = Folder::new();
    // The middle tile bulges, and the last is ground that reaches the bottom.
    let depth = |x: u32| match x {
        38..58 => 29,
        96.. => 32,
        _ => 16 + x % 3,
    };
    folder.png("tiles.png", &Mask::from_fn(128, 32, |x, y| y < depth(x)));
    exported(&folder, "tiles.png --grid 32 --role tile");
    let shapes = column(&folder.stored("out.json"), "frames", "rect");
    assert_eq!(
        shapes,
        json!([
            rect(0, 0, 32, 17),
            rect(0, 0, 32, 17),
            rect(0, 0, 32, 17),
            rect(0, 0, 32, 32)
        ])
    );
}

fn rule_for(folder: &Folder, file: &str) -> String {
    let text = folder.text("spritebounds.toml");
    let rule = text
        .split("[[art]]")
        .skip(1)
        .find(|rule| rule.contains(file));
    rule.unwrap_or_default().into()
}

#[test]
fn init_gives_a_body_only_to_a_character_and_takes_its_animations_from_its_scene() {
    let folder = Folder::new();
    let sheet = |path: &str, sample: &str| {
        folder.write(
            path,
            std::fs::read(project(&format!("samples/{sample}.png"))).unwrap(),
        )
    };
    sheet("Player/ann.png", "fighter");
    sheet("Enemies/enemy.png", "fighter");
    for thing in [
        "Player/smoke",
        "Player/player_portrait",
        "Enemies/boomerang",
        "chest_idle",
        "chest_open",
    ] {
        sheet(&format!("{thing}.png"), "slime-hop");
    }
    folder.png("grass_tiles_16x16.png", &block(64, 32));
    folder.write("project.godot", "config_version=5\n");
    let clip = |id: u32, first: u32| {
        format!(
            "[sub_resource type=\"Animation\" id=\"{id}\"]\nlength = 0.5\ntracks/0/type = \"value\"\n\
        tracks/0/path = NodePath(\"Sprite2D:frame\")\ntracks/0/keys = {{\"times\": PackedFloat32Array(0, 0.125, 0.25, 0.375), \"update\": 1, \"values\": {}}}\n",
            Value::from_iter(first..first + 4)
        )
    };
    folder.write("ann.tscn", format!("[gd_scene format=3]\n[ext_resource type=\"Texture2D\" path=\"res://Player/ann.png\" id=\"1\"]\n{}{}\
        [sub_resource type=\"AnimationLibrary\" id=\"3\"]\n_data = {{\"idle\": SubResource(\"1\"), \"attack\": SubResource(\"2\")}}\n\
        [node name=\"Ann\" type=\"Node2D\"]\n[node name=\"Sprite2D\" type=\"Sprite2D\" parent=\".\"]\ntexture = ExtResource(\"1\")\nhframes = 4\nvframes = 2\n\
        [node name=\"Player\" type=\"AnimationPlayer\" parent=\".\"]\nlibraries = {{\"\": SubResource(\"3\")}}\n", clip(1, 0), clip(2, 4)));
    folder.run("init").ok();

    let text = folder.text("spritebounds.toml");
    let ann = rule_for(&folder, "ann.png");
    for key in [
        "\"idle=0-3\", \"attack=4-7\"",
        "fps = 8",
        "[\"body\", \"hurt\", \"attack\"]",
    ] {
        assert!(ann.contains(key), "{text}");
    }
    assert!(
        rule_for(&folder, "enemy.png").contains("\"row1=0-3\", \"row2=4-7\""),
        "{text}"
    );
    assert_eq!(
        text.lines()
            .filter(|line| line.starts_with("role") && line.contains("body"))
            .count(),
        2,
        "{text}"
    );
    assert!(text.contains("named like a floor"), "{text}");
    folder.run("update").ok();
}

#[test]
fn facing_follows_a_shape_that_the_user_has_moved_and_keeps_their_own_tracks() {
    let folder = Folder::with_samples();
    let export = "export samples/fighter.png --grid 64x48 --animation idle=0-3 --animation attack=4-7 --role body,attack -o f.tscn";
    folder.run(export).ok();
    let scene = folder.text("f.tscn");
    assert!(scene.contains("\"values\": [8.0]"), "{scene}");
    let own_track =
        "resource_name = \"flipped\"\ntracks/9/path = NodePath(\"Sprite2D:modulate\")\n";
    let edited = scene
        .replace("position = Vector2(-8,", "position = Vector2(-3,")
        .replace("resource_name = \"flipped\"\n", own_track);
    folder.write("f.tscn", edited);
    folder.run(export).ok();
    let scene = folder.text("f.tscn");
    assert!(
        scene.contains("\"values\": [3.0]") && scene.contains("Sprite2D:modulate"),
        "{scene}"
    );
    assert!(!scene.contains("\"values\": [8.0]"));
}
