//! `check` on the scenes of a Godot game.

mod corpus;
mod exports;
mod findings;
mod reading;

use serde_json::Value;

use crate::support::*;

pub const BOX: &str =
    "[sub_resource type=\"RectangleShape2D\" id=\"box\"]\nsize = Vector2(20, 20)\n";

/// A project with `crate.png`, which is a solid square of 20 px.
pub fn game() -> Folder {
    let folder = Folder::new();
    folder.write("project.godot", "config_version=5\n");
    folder.png("crate.png", &block(20, 20));
    folder
}

/// Each of `files` has its own path for an id.
pub fn scene(files: &[&str], parts: &[&str]) -> String {
    let external = |file: &&str| {
        let class = match file.rsplit('.').next() {
            Some("tscn" | "scn") => "PackedScene",
            Some("gd") => "Script",
            Some("tres") => "Resource",
            _ => "Texture2D",
        };
        format!("[ext_resource type=\"{class}\" path=\"res://{file}\" id=\"{file}\"]\n")
    };
    let externals: String = files.iter().map(external).collect();
    format!("[gd_scene format=3]\n\n{externals}\n{}", parts.join("\n"))
}

/// `path` starts below the root, which is `/NAME`. `kind` is a class, a scene to instance, or empty
/// for a node that is only changed. `properties` are parted by semicolons.
pub fn node(path: &str, kind: &str, properties: &str) -> String {
    let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
    let parent = match parent {
        "" => String::new(),
        _ => format!(" parent=\"{parent}\""),
    };
    let kind = match kind {
        "" => String::new(),
        _ if kind.contains('.') => format!(" instance=ExtResource(\"{kind}\")"),
        _ => format!(" type=\"{kind}\""),
    };
    let lines = properties.replace("; ", "\n");
    format!("[node name=\"{name}\"{parent}{kind}]\n{lines}\n")
}

/// A crate whose sprite and shape have these further properties.
pub fn crate_scene(sprite: &str, shape: &str) -> String {
    let sprite = format!("texture = ExtResource(\"crate.png\"); {sprite}");
    let shape = format!("shape = SubResource(\"box\"); {shape}");
    scene(
        &["crate.png"],
        &[
            BOX,
            &node("/Crate", "Area2D", ""),
            &node("Art", "Sprite2D", &sprite),
            &node("Shape", "CollisionShape2D", &shape),
        ],
    )
}

pub fn audit(folder: &Folder) -> Value {
    folder.json("check project.godot")
}

pub fn entries(result: &Value) -> &[Value] {
    result["hitboxes"].as_array().unwrap()
}

/// The `x`, `y`, `w` and `h` of a rect in JSON.
pub fn numbers(rect: &Value) -> [f64; 4] {
    ["x", "y", "w", "h"].map(|field| rect[field].as_f64().unwrap())
}

#[track_caller]
pub fn assert_bounds(entry: &Value, expected: [f64; 4], tolerance: f64) {
    let mut pairs = numbers(&entry["bounds"]).into_iter().zip(expected);
    let is_near = pairs.all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(is_near, "not {expected:?}: {entry}");
}
