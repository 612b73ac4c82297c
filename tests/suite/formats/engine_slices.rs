//! The slices that Unity and Godot keep.

use super::*;

/// The image is twice as high as its slices, which are in its top half.
const UNITY: &str = "fileFormatVersion: 2
TextureImporter:
  spriteMode: 2
  alignment: 0
  spriteSheet:
    sprites:
    - serializedVersion: 2
      name: \"caf\\xE9\"
      rect:
        x: 0
        y: 16
        width: 16
        height: 16
      alignment: 7
      bones:
      - name: hip
      outline:
      - - {x: 1, y: 1}
    - name: 'it''s'
      rect: {x: 16, y: 16, width: 16, height: 16}
      alignment: 9
      pivot: {x: 0.25, y: 0.75}
    outline: []
";

const GODOT_4: &str = r#"[gd_resource type="SpriteFrames" format=3]
[ext_resource type="Texture2D" uid="uid://b" path="res://t.png" id="1_a"]
[sub_resource type="AtlasTexture" id="post"]
atlas = ExtResource("1_a")
region = Rect2(1, 2, 3, 7)
margin = Rect2(1, 2, 13, 9)
[sub_resource type="AtlasTexture" id="slab"]
atlas = ExtResource("1_a")
region = Rect2(16, 0, 16, 16)
[resource]
animations = [{
"frames": [{"duration": 2.0, "texture": SubResource("post")}, {"duration": 1.0, "texture": SubResource("slab")},
{"duration": 1.0, "texture": SubResource("post")}],
"loop": false, "name": &"fall, hard", "speed": 20.0
}]
"#;

const GODOT_3: &str = r#"[gd_scene format=2]
[ext_resource path="res://t.png" type="Texture" id=1]
[ext_resource path="res://parts/slab.tres" type="Texture" id=2]
[sub_resource type="AtlasTexture" id=1]
atlas = ExtResource( 1 )
region = Rect2( 0, 0, 16, 16 )
[sub_resource type="SpriteFrames" id=2]
animations = [ { "frames": [ SubResource( 1 ), ExtResource( 2 ) ], "loop": true, "name": "idle", "speed": 5.0 } ]
"#;

const SLAB: &str = r#"[gd_resource type="AtlasTexture" format=2]
[ext_resource path="res://t.png" type="Texture" id=1]
[resource]
atlas = ExtResource( 1 )
region = Rect2( 16, 0, 16, 16 )
"#;

fn with_unity_slices() -> Folder {
    let folder = Folder::new();
    folder.png(
        "t.png",
        &Mask::from_fn(32, 32, |x, y| y < 16 && two_cells().get(x, y)),
    );
    folder.write("t.png.meta", UNITY);
    folder
}

#[test]
fn unity_counts_from_the_bottom() {
    let folder = with_unity_slices();
    assert_eq!(frame_rects(&folder, "t.png.meta"), two_frames());
    let retyped = UNITY
        .replace("  ", "\t")
        .replace("spriteMode: 2", "spriteMode: '2'");
    folder.write("t.png.meta", format!("---\n{retyped}"));
    assert_eq!(frame_rects(&folder, "t.png.meta"), two_frames());
    let frames = read(folder.path("t.png.meta")).frames;
    let found: Vec<_> = frames
        .iter()
        .map(|frame| {
            (
                frame.name.as_str(),
                frame.pivot.map(|pivot| [pivot.x, pivot.y]),
            )
        })
        .collect();
    assert_eq!(
        found,
        [("café", Some([0.5, 1.0])), ("it's", Some([0.25, 0.25]))]
    );
}

#[test]
fn sprite_frames_keep_their_order_timing_and_margins() {
    let folder = with_sheet();
    folder.write("project.godot", "");
    folder.write("hero/frames.tres", GODOT_4);
    let result = folder.json("analyze hero/frames.tres");
    assert_eq!(column(&result, "frames", "rect"), two_frames());
    assert_eq!(
        column(&result, "frames", "size"),
        json!([[16, 16], [16, 16]])
    );
    let animation = &result["animations"][0];
    assert_eq!(
        (&animation["name"], &animation["repeat"]),
        (&json!("fall, hard"), &json!(1))
    );
    assert_eq!(column(animation, "steps", "frame"), json!([0, 1, 0]));
    assert_eq!(column(animation, "steps", "duration"), json!([100, 50, 50]));

    folder.write("hero/old.tscn", GODOT_3);
    folder.write("parts/slab.tres", SLAB);
    assert_eq!(frame_rects(&folder, "hero/old.tscn"), two_frames());
    folder.write(
        "cut.tres",
        &GODOT_4[..GODOT_4.find("\"loop\"").unwrap() - 2],
    );
    folder.run("analyze cut.tres").refused(&["cut short"]);
}

#[test]
fn a_file_beside_an_image_is_believed_and_init_names_it() {
    let godot = with_sheet();
    godot.write("frames.tres", GODOT_4);
    for (folder, file) in [(with_unity_slices(), "t.png.meta"), (godot, "frames.tres")] {
        let named = column(&folder.json(&format!("analyze {file}")), "frames", "name");
        assert_eq!(column(&folder.json("analyze ."), "frames", "name"), named);
        assert_eq!(
            column(&folder.json("analyze . --grid none"), "frames", "name"),
            json!(["t"])
        );
        assert_eq!(folder.run("analyze . --grid 16").ok().err, "");

        folder
            .shell("spritebounds init && spritebounds update && spritebounds check")
            .ok();
        assert_eq!(
            column(&folder.stored("hitboxes.json"), "frames", "file"),
            json!([file, file])
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_scenes_sprite_frames_are_read() {
    let result = Folder::copy_of(&corpus("godot/dodge_the_creeps")).json("analyze mob.tscn");
    assert_eq!(
        column(&result, "animations", "name"),
        json!(["fly", "swim", "walk"])
    );
    assert_eq!(
        column(&result, "animations", "frames"),
        json!([[0, 1], [2, 3], [4, 5]])
    );
}
