//! Godot 4 plays random animations, and says where each shape is at each step. We must agree, or
//! else say that the shape is not judged.

use fastrand::Rng;
use serde_json::Value;
use spritebounds::{ReadOptions, Source};

use super::godot::Game;
use super::*;
use crate::godot_audit::{node, scene};

const SCENES: usize = 300;
/// In seconds. Keys lie on multiples of it, and frames that are counted between them on whole milliseconds.
const BEAT: f64 = 0.12;

fn number(rng: &mut Rng, low: f64, high: f64) -> String {
    format!("{:.3}", low + (high - low) * rng.f64())
}

fn vector(rng: &mut Rng, low: f64, high: f64) -> String {
    format!(
        "Vector2({}, {})",
        number(rng, low, high),
        number(rng, low, high)
    )
}

fn value_for(rng: &mut Rng, property: &str) -> String {
    match property {
        "position" | "offset" | "global_position" => vector(rng, -5.0, 5.0),
        "scale" => vector(rng, 0.7, 1.4),
        "shape:size" => vector(rng, 6.0, 20.0),
        "position:x" | "position:y" | "offset:y" => number(rng, -5.0, 5.0),
        "scale:x" => number(rng, 0.7, 1.4),
        "rotation" | "skew" => number(rng, -0.5, 0.5),
        "rotation_degrees" => number(rng, -40.0, 40.0),
        "shape:radius" | "shape:height" | "shape:size:x" => number(rng, 3.0, 24.0),
        "frame" => rng.u8(..6).to_string(),
        "frame_coords" => format!("Vector2i({}, 0)", rng.u8(..3)),
        "frame_coords:x" => rng.u8(..3).to_string(),
        "texture" => format!(
            "ExtResource(\"{}.png\")",
            rng.choice(["sheet", "small"]).unwrap()
        ),
        "shape" => format!("SubResource(\"{}\")", rng.choice(["box", "pill"]).unwrap()),
        _ => rng.bool().to_string(),
    }
}

/// `fields` are parted by semicolons.
fn track(index: usize, path: &str, fields: &str) -> String {
    let lines = format!("{fields}; path = NodePath(\"{path}\")");
    lines
        .split("; ")
        .map(|line| format!("tracks/{index}/{line}\n"))
        .collect()
}

fn keys(beats: &[u8], update: u8, easing: f64, values: &[String]) -> String {
    let times = Vec::from_iter(
        beats
            .iter()
            .map(|&beat| (BEAT * f64::from(beat)).to_string()),
    );
    let easings = vec![easing.to_string(); beats.len()];
    format!(
        "keys = {{\"times\": PackedFloat32Array({}), \"transitions\": PackedFloat32Array({}), \"update\": {update}, \"values\": [{}]}}",
        times.join(", "),
        easings.join(", "),
        values.join(", ")
    )
}

fn random_track(rng: &mut Rng, index: usize, (target, property): (&str, &str)) -> String {
    let path = format!("{target}:{property}");
    let is_picture = property.starts_with("frame") || property == "texture";
    // Thirds of the way between two frames are never a tie.
    let beats = if is_picture {
        vec![0, 3]
    } else {
        vec![rng.u8(..2), rng.u8(2..5)]
    };
    let values = [0; 2].map(|_| value_for(rng, property));
    let is_number = !is_picture && values[0].parse::<f64>().is_ok();
    if is_number && rng.u8(..3) == 0 {
        let points = values
            .map(|value| format!("{value}, -0.04, 0.1, 0.05, -0.1"))
            .join(", ");
        let times = format!(
            "{}, {}",
            BEAT * f64::from(beats[0]),
            BEAT * f64::from(beats[1])
        );
        let keys = format!(
            "{{\"handle_modes\": PackedInt32Array(0, 0), \"points\": PackedFloat32Array({points}), \"times\": PackedFloat32Array({times})}}"
        );
        return track(index, &path, &format!("type = \"bezier\"; keys = {keys}"));
    }
    let can_glide =
        values[0].ends_with(|last: char| last.is_ascii_digit()) || values[0].starts_with("Vector");
    let update = u8::from(!can_glide || rng.u8(..3) == 0);
    let interp = rng.choice([0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2]).unwrap();
    let easing = if is_picture {
        1.0
    } else {
        rng.choice([1.0, 1.0, 2.0, 0.5, -2.0]).unwrap()
    };
    let wraps = !is_picture && rng.bool();
    track(
        index,
        &path,
        &format!(
            "type = \"value\"; interp = {interp}; loop_wrap = {wraps}; {}",
            keys(&beats, update, easing, &values)
        ),
    )
}

fn random_scene(rng: &mut Rng) -> String {
    let (shape, sizes) = rng
        .choice([
            ("box", ["shape:size", "shape:size:x", "shape"]),
            ("pill", ["shape:radius", "shape:height", "shape"]),
        ])
        .unwrap();
    let mut tracks = Vec::new();
    let picture = rng
        .choice([
            "frame",
            "frame",
            "frame_coords",
            "frame_coords:x",
            "texture",
        ])
        .unwrap();
    let places = [
        "position",
        "position:x",
        "position:y",
        "rotation",
        "rotation_degrees",
        "scale",
        "scale:x",
        "skew",
    ];
    let of_art = [
        "offset", "offset:y", "flip_h", "flip_v", "centered", "position", "scale",
    ];
    let mut targets = vec![
        ("Pivot/Art", picture),
        ("%Shape", rng.choice(sizes).unwrap()),
    ];
    targets.extend(["Pivot", "Arm/Area", "%Shape"].map(|node| (node, rng.choice(places).unwrap())));
    targets.push(("Pivot/Art", rng.choice(of_art).unwrap()));
    targets.extend((rng.u8(..30) == 0).then_some(("Arm/Area", "global_position")));
    for target in targets {
        if tracks.is_empty() || rng.u8(..3) > 0 {
            tracks.push(random_track(rng, tracks.len(), target));
        }
    }
    if rng.u8(..5) == 0 {
        for (path, shown) in [
            ("Pivot/Art:visible", [true, false]),
            ("Pivot/Other:visible", [false, true]),
        ] {
            let keys = keys(&[0, 2], 1, 1.0, &shown.map(|shown| shown.to_string()));
            tracks.push(track(
                tracks.len(),
                path,
                &format!("type = \"value\"; {keys}"),
            ));
        }
    }
    let drives = rng.u8(..20) == 0;
    if drives {
        let keys =
            "keys = {\"clips\": PackedStringArray(\"nudge\"), \"times\": PackedFloat32Array(0)}";
        tracks.push(track(
            tracks.len(),
            "Second",
            &format!("type = \"animation\"; {keys}"),
        ));
    }
    let resources = format!(
        "[sub_resource type=\"RectangleShape2D\" id=\"box\"]\n[sub_resource type=\"CapsuleShape2D\" id=\"pill\"]\nradius = 5.0\nheight = 18.0\n\
        [sub_resource type=\"Animation\" id=\"act\"]\nlength = {}\nloop_mode = {}\n{}\
        [sub_resource type=\"Animation\" id=\"nudge\"]\n{}\
        [sub_resource type=\"AnimationLibrary\" id=\"first\"]\n_data = {{&\"act\": SubResource(\"act\")}}\n\
        [sub_resource type=\"AnimationLibrary\" id=\"second\"]\n_data = {{&\"nudge\": SubResource(\"nudge\")}}\n",
        5.0 * BEAT,
        rng.u8(..3),
        tracks.concat(),
        random_track(rng, 0, ("%Shape", "position")),
    );
    let library = |id: &str, is_new: bool| match is_new {
        true => format!("libraries/ = SubResource(\"{id}\")"),
        false => format!("libraries = {{&\"\": SubResource(\"{id}\")}}"),
    };
    let arms = [
        "Node",
        "Timer",
        "AudioStreamPlayer",
        "Node3D",
        "Marker2D",
        "CanvasGroup",
        "Control",
        "CanvasLayer",
    ];
    let arm = if rng.u8(..3) == 0 {
        rng.choice(arms).unwrap()
    } else {
        "Node2D"
    };
    let player = if rng.u8(..6) == 0 && !drives {
        "AnimationTree"
    } else {
        "AnimationPlayer"
    };
    let mut nodes = vec![
        node(
            "/Thing",
            "CharacterBody2D",
            &format!("position = {}", vector(rng, -3.0, 3.0)),
        ),
        node(
            "Pivot",
            "Node2D",
            &format!("position = {}", vector(rng, -3.0, 3.0)),
        ),
        node(
            "Pivot/Art",
            "Sprite2D",
            "texture = ExtResource(\"sheet.png\"); hframes = 3; vframes = 2; frame = 4",
        ),
        node(
            "Pivot/Other",
            "Sprite2D",
            "texture = ExtResource(\"small.png\"); visible = false; position = Vector2(2, 1)",
        ),
        // It has the unique node's name, and is not that node.
        node("Shape", "Node2D", ""),
        node("Arm", arm, ""),
        node(
            "Arm/Area",
            "Area2D",
            &format!("rotation = {}", number(rng, -0.3, 0.3)),
        ),
        node(
            "Arm/Area/Shape",
            "CollisionShape2D",
            &format!("unique_name_in_owner = true; shape = SubResource(\"{shape}\")"),
        ),
        node("Player", player, &library("first", rng.bool())),
    ];
    nodes.extend(drives.then(|| node("Second", "AnimationPlayer", &library("second", true))));
    if rng.u8(..30) == 0 {
        nodes.push(node(
            "Remote",
            "RemoteTransform2D",
            "remote_path = NodePath(\"../Arm/Area\")",
        ));
    }
    scene(&["sheet.png", "small.png"], &[&resources, &nodes.concat()])
}

#[test]
#[ignore = "needs Godot 4 and Xvfb"]
fn every_step_of_a_random_animation_is_as_in_godot_or_is_not_judged() {
    let game = Game::new(Folder::new(), "godot");
    let folder = &game.folder;
    folder.png("game/sheet.png", &block(60, 40));
    folder.png("game/small.png", &block(96, 64));
    folder.write("game/small.png.import", "[remap]\nimporter=\"texture\"\ntype=\"CompressedTexture2D\"\n[params]\nprocess/size_limit=48\n");
    let rng = &mut Rng::with_seed(30);
    let mut steps = Vec::new();
    let mut unjudged = 0;
    for number in 0..SCENES {
        let name = format!("scene{number}.tscn");
        let path = folder.write(format!("game/{name}"), random_scene(rng));
        let Ok(source) = Source::read(&path, &ReadOptions::default()) else {
            assert_eq!(
                folder.json(&format!("check game/{name}"))["unpaired"]
                    .as_array()
                    .unwrap()
                    .len(),
                1
            );
            unjudged += 1;
            continue;
        };
        let mut milliseconds = 0.0;
        let act = source
            .animations
            .iter()
            .find(|animation| animation.name == "act")
            .unwrap();
        for step in source.steps_of(act) {
            let job =
                json!({"scene": name, "animation": "act", "time": milliseconds / 1000.0 + 1e-5});
            steps.push((job, source.frames[step.frame].clone()));
            milliseconds += step.duration;
        }
    }
    assert!((10..SCENES / 2).contains(&unjudged), "{unjudged}");

    let in_godot = game.run_script(
        "motion",
        &Value::from_iter(steps.iter().map(|(job, _)| job.clone())),
    );
    let mut wrong = Vec::new();
    for ((job, frame), theirs) in steps.iter().zip(in_godot.as_array().unwrap()) {
        let bounds = frame.hitbox().unwrap().bounds().unwrap();
        let ours = [
            frame.region.x.into(),
            frame.region.y.into(),
            bounds.x,
            bounds.y,
            bounds.w,
            bounds.h,
        ];
        let numbers = ["corner", "bounds"]
            .into_iter()
            .flat_map(|list| theirs[list].as_array().unwrap());
        let agrees = numbers
            .zip(ours)
            .all(|(theirs, ours)| (theirs.as_f64().unwrap() - ours).abs() <= 0.05);
        if !agrees
            || !frame
                .image
                .as_ref()
                .unwrap()
                .ends_with(theirs["image"].as_str().unwrap())
        {
            wrong.push(format!(
                "{job}: {ours:?}, not {theirs}\n{}",
                folder.text(&format!("game/{}", job["scene"].as_str().unwrap()))
            ));
        }
    }
    println!(
        "{} steps agree; {unjudged} of {SCENES} scenes are not judged",
        steps.len() - wrong.len()
    );
    assert!(
        wrong.is_empty(),
        "{} steps differ:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
}
