//! Choosing hitboxes, writing them safely, and checking them later.

use serde_json::{Value, json};
use spritebounds::Mask;

use crate::fixtures::{as_saved, gif, write_map};
use crate::support::*;

pub const FORMATS: [&str; 6] = [
    "json",
    "godot",
    "godot3",
    "tiled",
    "phaser-arcade",
    "phaser-matter",
];

#[test]
fn a_limit_takes_the_cheapest_shape_that_is_good_enough() {
    let folder = Folder::with_samples();
    folder.png("ball.png", &disc(60));
    let art = "samples/crate.png ball.png samples/sword.png";
    assert_eq!(
        column(
            &folder.json(&format!(
                "export {art} --to json --max-error 0.08 -o a.json"
            )),
            "frames",
            "shape"
        ),
        json!(["rect", "circle", "polygon"])
    );
    let arcade = folder.json(&format!(
        "export {art} --to phaser-arcade --max-error 0.1 -o b.json"
    ));
    assert_eq!(
        (
            &arcade["frames"][2]["shape"],
            &arcade["warnings"][0]["file"]
        ),
        (&json!("rect"), &json!("samples/sword.png"))
    );
    folder
        .run(&format!(
            "export {art} --to phaser-arcade --shape hull -o b.json"
        ))
        .refused(&["Arcade", "hull"]);
}

#[test]
fn an_animation_keeps_one_kind_or_one_shape() {
    let folder = Folder::new();
    folder.write(
        "a.gif",
        gif(&[
            image_of(&block(30, 30)),
            image_of(&disc(30)),
            image_of(&Mask::from_fn(30, 30, |_, _| false)),
        ]),
    );
    let kinds = column(
        &folder.json("export a.gif --to json --max-error 0.1 -o a.json"),
        "frames",
        "shape",
    );
    assert!(
        kinds[0] == kinds[1] && kinds[0] != "rect" && kinds[2].is_null(),
        "{kinds}"
    );
    folder
        .run("export a.gif --to json --per animation --shape circle --fit enclose -o a.json")
        .ok();
    let circles = column(&folder.stored("a.json"), "frames", "circle");
    assert!(circles[0] == circles[1] && circles[1]["r"].as_f64() > Some(21.0));
    folder.run("export a.gif --to phaser-arcade -o b.json").ok();
    assert_eq!(folder.stored("b.json").get("a_2"), Some(&Value::Null));
}

#[test]
fn a_centred_sprite_has_its_corners_round_the_origin() {
    let folder = Folder::new();
    folder.png("a.png", &block(3, 3));
    folder
        .run("export a.png --to godot --shape hull -o a.tscn")
        .ok();
    assert!(
        folder
            .text("a.tscn")
            .contains("PackedVector2Array(-1.5, -1.5, 1.5, -1.5, 1.5, 1.5, -1.5, 1.5)")
    );
    folder
        .run("export a.png --to godot --origin 0,1 --body static -o a.tscn")
        .ok();
    let scene = folder.text("a.tscn");
    assert!(
        ["format=3", "StaticBody2D", "size = Vector2(3, 3)"]
            .iter()
            .all(|part| scene.contains(part))
            && scene.matches("position = Vector2(1.5, -1.5)").count() == 2
    );
}

#[test]
fn godot_4_gets_its_own_spelling_of_capsules_and_animations() {
    let folder = Folder::new();
    folder.write("game/project.godot", "");
    folder.write(
        "a.gif",
        gif(&[
            image_of(&block(4, 20)),
            image_of(&Mask::from_fn(4, 20, |_, y| y > 9)),
        ]),
    );
    folder
        .run("export a.gif --to godot --shape capsule -o game/scenes/a.tscn")
        .ok();
    folder
        .run("export a.gif --to json --shape capsule -o a.json")
        .ok();
    let scene = folder.text("game/scenes/a.tscn");
    let capsule = &folder.stored("a.json")["frames"][0]["capsule"];
    let [a, b] = ["a", "b"].map(|end| [0, 1].map(|axis| capsule[end][axis].as_f64().unwrap()));
    let height: f64 = scene
        .lines()
        .find_map(|line| line.strip_prefix("height = "))
        .unwrap()
        .parse()
        .unwrap();
    assert_near(
        height,
        (a[0] - b[0]).hypot(a[1] - b[1]) + 2.0 * capsule["r"].as_f64().unwrap(),
        1e-5,
    );
    let parts = [
        "path=\"res://scenes/a.frames.png\"",
        "AnimationLibrary",
        "NodePath(\"Sprite2D:region_rect\")",
        "NodePath(\"CollisionShape2D:shape:height\")",
        "autoplay = \"a\"",
    ];
    assert!(parts.iter().all(|part| scene.contains(part)), "{scene}");
}

#[test]
fn only_our_own_files_are_replaced() {
    for format in FORMATS {
        let folder = Folder::new();
        folder.write("a.gif", gif(&[image_of(&block(3, 3)), image_of(&disc(3))]));
        let command = format!("export a.gif --to {format} -o out");
        let written = folder.json(&command)["written"].clone();
        for file in written
            .as_array()
            .unwrap()
            .iter()
            .map(|file| file.as_str().unwrap())
        {
            folder.run(&command).ok();
            let ours = std::fs::read(folder.path(file)).unwrap();
            if file.ends_with("png") {
                // Art saved anew has lost our mark, and is then the user's own.
                folder.png(file, &block(9, 9));
                folder
                    .run(&format!("{command} --force"))
                    .refused(&[file, "not ours"]);
                folder.write(file, &ours);
                continue;
            }
            folder.write(file, "mine");
            folder.run(&command).refused(&[file, "--force"]);
            folder.run(&format!("{command} --force")).ok();
            assert_eq!(std::fs::read(folder.path(file)).unwrap(), ours);
        }
        folder
            .run(&format!("export a.gif --to {format} -o a.gif --force"))
            .refused(&["never replaced"]);
    }
}

#[test]
fn equal_and_odd_names_stay_apart_and_stay_text() {
    let folder = Folder::new();
    for name in [
        "art/a/hero.png",
        "art/b/hero.png",
        "art/[x] \"é\" <龍> & 'y'.png",
    ]
    .iter()
    {
        folder.png(name, &block(2, 2));
    }
    let names = ["[x] \"é\" <龍> & 'y'", "a/hero", "b/hero"];
    for format in FORMATS {
        folder
            .run(&format!("export art --to {format} -o {format}"))
            .ok();
    }
    assert!(
        folder
            .stored("phaser-matter/hitboxes.json")
            .as_object()
            .unwrap()
            .keys()
            .skip(1)
            .eq(names)
    );
    let tileset = folder.text("tiled/sprites.tsx");
    assert!(
        roxmltree::Document::parse(&tileset)
            .unwrap()
            .descendants()
            .filter(|node| node.attribute("name") == Some("name"))
            .filter_map(|node| node.attribute("value"))
            .eq(names)
    );
    assert!(
        folder.path("godot/b/hero.tscn").exists()
            && folder
                .text(&format!("godot/{}.tscn", names[0]))
                .contains(r#"= "[x] \"é\" <龍> & 'y'""#)
    );
}

#[test]
fn a_tileset_keeps_all_but_its_shapes() {
    let folder = Folder::new();
    write_map(
        &folder,
        r#"objectalignment="top"><!-- mine --><properties>
            <property name="sound" type="file" value="step.wav"/></properties>"#,
        "",
    );
    folder
        .run("export t.tsx --to tiled -o t.tsx")
        .refused(&["--force"]);
    folder
        .run("export t.tsx --to tiled --shape circle -o out/t.tsx")
        .ok();
    let moved = folder.text("out/t.tsx");
    assert!(
        [
            "objectalignment=\"top\"",
            "<!-- mine -->",
            "../step.wav",
            "../t.png",
            "type=\"stone\"",
            "<ellipse/>"
        ]
        .iter()
        .all(|part| moved.contains(part)),
        "{moved}"
    );
    for shape in ["circle", "rect"] {
        folder
            .run(&format!(
                "export t.tsx --to tiled --shape {shape} -o t.tsx --force"
            ))
            .ok();
    }
    assert_eq!(
        folder.json("check t.tsx")["frames"],
        json!([{"file": "t.tsx", "name": "t_0", "status": "ok", "iou": 1, "overhang": 0,
            "exposed": 0}])
    );
    assert_eq!(
        column(&folder.json("analyze ."), "frames", "file"),
        json!(["./t.tsx"])
    );
}

#[test]
fn check_names_what_changed_appeared_or_went() {
    let folder = Folder::new();
    for name in ["kept", "moved", "lost", "recolored", "broken"].iter() {
        folder.png(format!("game/art/{name}.png"), &mask("##. ##."));
    }
    folder
        .run("export game/art --to json --threshold 9 -o game/art/data/hitboxes.json")
        .ok();
    std::fs::rename(folder.path("game"), folder.path("elsewhere")).unwrap();
    let command = "check elsewhere/art/data/hitboxes.json --json";
    for bytes in as_saved(&folder.text("elsewhere/art/data/hitboxes.json")) {
        folder.write("elsewhere/art/data/hitboxes.json", bytes);
        folder.run(command).ok();
    }
    folder.png("elsewhere/art/moved.png", &mask(".## .##"));
    folder.png("elsewhere/art/fresh.png", &block(1, 1));
    folder.image(
        "elsewhere/art/recolored.png",
        &image::RgbaImage::from_fn(3, 2, |x, _| [1, 2, 3, if x < 2 { 9 } else { 8 }].into()),
    );
    std::fs::remove_file(folder.path("elsewhere/art/lost.png")).unwrap();
    let run = folder.run(command);
    assert_eq!(
        (run.code, column(&run.json(), "frames", "status")),
        (Some(1), json!(["ok", "new", "ok", "changed", "ok", "gone"]))
    );
    folder.write("elsewhere/art/broken.png", "no longer a picture");
    assert_eq!(
        folder.run(command).refused(&["broken.png"]).json()["frames"][4]["status"],
        "failed"
    );
}

#[test]
fn hand_made_shapes_are_audited_and_gated() {
    let folder = Folder::new();
    folder.png(
        "t.png",
        &Mask::from_fn(20, 20, |x, y| {
            !((5..15).contains(&x) && (5..15).contains(&y))
        }),
    );
    let cases = [
        (
            r#"<object x="0" y="0" width="20" height="20"/>"#,
            [0.75, 5.0, 0.0],
        ),
        (
            r#"<object x="-3" y="0" width="20" height="5"/>
                <object x="10" y="0" width="10" height="5"/>"#,
            [100.0 / 315.0, 3.0, 15.0],
        ),
        (
            r#"<object x="5" y="0" width="20" height="5" rotation="90"/>"#,
            [1.0 / 3.0, 0.0, 15.0],
        ),
        (
            r#"<object x="5" y="5" width="10" height="10"><ellipse/></object>"#,
            [0.0, 5.0, 200f64.sqrt() - 5.0],
        ),
        (
            r#"<object x="1" y="0"><polygon points="-1,0 -1,4 3,0"/></object>"#,
            [8.0 / 300.0, 0.0, 18.0 * 2f64.sqrt()],
        ),
    ];
    for (objects, expected) in cases {
        folder.write(
            "t.tsx",
            format!(
                r#"<tileset name="t" tilewidth="20" tileheight="20">
            <image source="t.png" width="20" height="20"/><tile id="0">
            <objectgroup>{objects}</objectgroup></tile></tileset>"#
            ),
        );
        let found = &folder.run("check t.tsx -o audit.png --json").json()["frames"][0];
        for (field, value) in ["iou", "overhang", "exposed"].iter().zip(expected) {
            assert_near(found[field].as_f64().unwrap(), value, 0.002);
        }
    }
    let code = |gate: &str| folder.run(&format!("check t.tsx {gate}")).code;
    assert_eq!(
        [
            "--min-iou 0.02",
            "--min-iou 0.03",
            "--max-distance 26",
            "--max-distance 25"
        ]
        .map(code),
        [0, 1, 0, 1].map(Some)
    );
}

/// Written by version 1 of the format. It must open, and pass, in every later release.
const VERSION_1: &str = r#"{"format": "spritebounds-hitboxes", "version": 1,
    "checksum": "spritebounds:0000000000000000", "inputs": ["a.png"],
  "options": {"threshold": 1, "color_key": null, "min_island": 0, "slicing": {"grid": [2, 2]},
      "margin": [0, 0], "spacing": [0, 0], "animations": [{"name": "n", "from": 0, "to": 1}],
    "numbered_animations": false, "max_pixels": 268435456, "fit": "enclose", "circle": "min",
        "max_vertices": null, "shape": "rect", "max_error": 0.1, "per": "frame", "origin": null},
  "frames": [
    {"file": "a.png", "name": "a_0", "index": 0, "size": [2, 2], "origin": [0, 0],
        "fingerprint": "6ffc2ed12a96e0a4", "error": 0, "shape": "rect", "rect": {"x": 0, "y": 0,
        "w": 1, "h": 2}},
    {"file": "a.png", "name": "a_1", "index": 1, "size": [2, 2], "origin": [0, 0],
        "fingerprint": "a6c82e33918d54e5", "error": null, "shape": null}],
  "animations": [{"file": "a.png", "name": "n", "frames": [0, 1]}]}"#;

#[test]
fn a_version_1_hitbox_file_opens_and_can_be_edited() {
    let folder = Folder::new();
    folder.png("a.png", &mask("#... #..."));
    folder.write("a.json", VERSION_1);
    folder.run("check a.json --min-iou 1 --max-distance 0").ok();
    folder.write("a.json", VERSION_1.replace("\"w\": 1", "\"w\": 4"));
    let frame = &folder.run("check a.json --min-iou 0.5 --json").json()["frames"][0];
    assert_eq!(
        [&frame["status"], &frame["iou"], &frame["overhang"]],
        [&json!("failed"), &json!(0.25), &json!(3)]
    );
    folder.write(
        "a.json",
        VERSION_1.replace("\"version\": 1", "\"version\": 2"),
    );
    folder.run("check a.json").refused(&["version", "newer"]);
}
