//! Godot 4 confirms where an audit says that shapes lie, on random scenes.

use fastrand::Rng;
use image::Rgba;

use super::godot::Game;
use super::*;
use crate::godot_audit::{assert_bounds, entries, node, numbers, scene};

const SCENES: u32 = 40;

/// Every kind of shape, with and without its defaults, and two ways to name parts of an image.
const RESOURCES: &str = r#"
[sub_resource type="RectangleShape2D" id="0"]
[sub_resource type="RectangleShape2D" id="1"]
size = Vector2(13, 7.5)
[sub_resource type="CircleShape2D" id="2"]
[sub_resource type="CapsuleShape2D" id="3"]
[sub_resource type="CapsuleShape2D" id="4"]
radius = 4.0
height = 19.0
[sub_resource type="CapsuleShape2D" id="5"]
radius = 18.0
[sub_resource type="ConvexPolygonShape2D" id="6"]
points = PackedVector2Array(-5, -9, 11, 2, -3, 6)
[sub_resource type="AtlasTexture" id="plain"]
atlas = ExtResource("sheet.png")
region = Rect2(5, 7, 36, 24)
[sub_resource type="AtlasTexture" id="other"]
atlas = ExtResource("sheet.png")
region = Rect2(30, 2, 17, 31)
[sub_resource type="SpriteFrames" id="frames"]
animations = [{"frames": [{"duration": 1.0, "texture": SubResource("plain")}], "loop": true, "name": &"idle", "speed": 5.0},
{"frames": [{"duration": 1.0, "texture": SubResource("other")}], "loop": true, "name": &"run", "speed": 5.0}]
[sub_resource type="Animation" id="lunge"]
tracks/0/type = "value"
tracks/0/path = NodePath("Pivot/Art:frame")
tracks/0/keys = {"times": PackedFloat32Array(0, 0.5), "transitions": PackedFloat32Array(1, 1), "update": 1, "values": [4, 1]}
tracks/1/type = "value"
tracks/1/path = NodePath("Arm/Area:position")
tracks/1/keys = {"times": PackedFloat32Array(0, 0.5), "transitions": PackedFloat32Array(1, 1), "update": 0, "values": [Vector2(3, -4), Vector2(9, 0)]}
[sub_resource type="AnimationLibrary" id="moves"]
_data = {&"lunge": SubResource("lunge")}
"#;

/// Each property is there half of the time.
fn some_of(rng: &mut Rng, properties: &[String]) -> String {
    let chosen: Vec<&str> = properties
        .iter()
        .map(String::as_str)
        .filter(|_| rng.bool())
        .collect();
    chosen.join("; ")
}

fn transform(rng: &mut Rng) -> String {
    let [x, y] = [0; 2].map(|_| 8.0 * rng.f64() - 4.0);
    let [wide, high] =
        [0; 2].map(|_| (0.6 + rng.f64()) * if rng.u8(..4) == 0 { -1.0 } else { 1.0 });
    let properties = [
        format!("position = Vector2({x}, {y})"),
        format!("rotation = {}", 7.0 * rng.f64()),
        format!("scale = Vector2({wide}, {high})"),
        format!("skew = {}", 0.5 * rng.f64()),
    ];
    some_of(rng, &properties)
}

fn placing(rng: &mut Rng) -> String {
    let offset = format!("offset = Vector2({}, {})", rng.i32(-6..6), rng.i32(-6..6));
    let properties = [
        offset,
        "centered = false".into(),
        "flip_h = true".into(),
        "flip_v = true".into(),
    ];
    format!("{}; {}", transform(rng), some_of(rng, &properties))
}

fn random_scene(rng: &mut Rng, number: u32) -> String {
    let sheet = "texture = ExtResource(\"sheet.png\")";
    let cells = format!("hframes = 3; vframes = 2; frame = {}", rng.u32(..6));
    let (class, picture) = match number % 5 {
        0 => ("Sprite2D", format!("{sheet}; {cells}")),
        1 => (
            "Sprite2D",
            format!("{sheet}; region_enabled = true; region_rect = Rect2(3, 4, 33, 26); {cells}"),
        ),
        2 => (
            "Sprite2D",
            format!("texture = SubResource(\"plain\"); {cells}"),
        ),
        3 => ("Sprite2D", "texture = SubResource(\"other\")".into()),
        _ => (
            "AnimatedSprite2D",
            "sprite_frames = SubResource(\"frames\"); animation = &\"idle\"".into(),
        ),
    };
    let (shape_class, shape) = match number % 8 {
        7 => (
            "CollisionPolygon2D",
            "polygon = PackedVector2Array(0, 0, 9, -7, 4, 0, 8, 9)".into(),
        ),
        id => ("CollisionShape2D", format!("shape = SubResource(\"{id}\")")),
    };
    let mut nodes = vec![
        node("/Thing", "CharacterBody2D", &transform(rng)),
        node("Pivot", "Node2D", &transform(rng)),
        node("Pivot/Art", class, &format!("{picture}; {}", placing(rng))),
        // A plain node does not pass a transform on.
        node("Arm", if number % 7 == 3 { "Node" } else { "Node2D" }, ""),
        node("Arm/Area", "Area2D", &transform(rng)),
        node(
            "Arm/Area/Shape",
            shape_class,
            &format!("{shape}; {}", transform(rng)),
        ),
    ];
    if number % 10 < 3 {
        nodes.push(node(
            "Player",
            "AnimationPlayer",
            "libraries = {&\"\": SubResource(\"moves\")}",
        ));
    }
    scene(&["sheet.png"], &[RESOURCES, &nodes.concat()])
}

#[test]
#[ignore = "needs Godot 4 and Xvfb"]
fn godot_draws_sprites_and_places_shapes_as_the_audit_says() {
    let game = Game::new(Folder::new(), "godot");
    let folder = &game.folder;
    let sheet = RgbaImage::from_fn(48, 36, |x, y| Rgba([x as u8, y as u8, 0, 255]));
    folder.image("game/sheet.png", &sheet);
    let rng = &mut Rng::with_seed(18);
    for number in 0..SCENES {
        let [base, heir] = ["base", "heir"].map(|kind| format!("{kind}{number}.tscn"));
        folder.write(format!("game/{base}"), random_scene(rng, number));
        let changes = [
            node("/Heir", &base, &transform(rng)),
            node("Pivot/Art", "", &placing(rng)),
            node("Arm/Area/Shape", "", "position = Vector2(2.5, 1)"),
        ];
        folder.write(
            format!("game/{heir}"),
            scene(&[&base], &[&changes.concat()]),
        );
        let level = [
            node("/Level", "Node2D", &transform(rng)),
            node("One", &heir, &transform(rng)),
            node("One/Pivot", "", "rotation = 0.3"),
            "[editable path=\"One\"]\n".into(),
        ];
        folder.write(
            format!("game/level{number}.tscn"),
            scene(&[&heir], &[&level.concat()]),
        );
    }

    // One scene in five has two animations.
    assert_eq!(confirm(&game), 3 * SCENES * 6 / 5);
    // The same holds once the shapes have been refitted.
    let refit =
        || folder.json("export game/project.godot#Arm/Area/Shape --in-place")["changes"].clone();
    assert!(refit().as_array().unwrap().len() as u32 > SCENES);
    assert_eq!(refit(), json!([]));
    assert!(confirm(&game) > 2 * SCENES);
}

/// Returns how many entries the audit has.
fn confirm(game: &Game) -> u32 {
    let result = game.folder.json("check game/project.godot");
    assert_eq!(result["unpaired"], json!([]));

    let confirmed = game.run_script("audit", &result["hitboxes"]);
    for (index, entry) in entries(&result).iter().enumerate() {
        let region = numbers(&confirmed[index]["region"]);
        assert_eq!(numbers(&entry["region"]), region, "{entry}");
        let [x, y, w, h] = numbers(&confirmed[index]["bounds"]);
        assert_bounds(entry, [x - region[0], y - region[1], w, h], 0.01);
    }
    entries(&result).len() as u32
}
