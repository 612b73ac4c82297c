//! The project file: `init`, `update` and `check`.

mod edits;
mod exports;
mod games_own;
mod init;
mod random_runs;
mod random_teams;
mod rules;

use serde_json::{Value, json};
use spritebounds::Mask;

use crate::support::*;

const HITBOXES: &str = "hitboxes.json";

/// A project of all in `art`, with `more` after its first rule's path.
fn set_rules(folder: &Folder, more: &str) {
    folder.write(
        "spritebounds.toml",
        format!("version = 1\n[[art]]\npath = \"art/**\"\n{more}\n"),
    );
}

/// A ball, a crate and a sheet of three frames, not yet updated.
fn small_game(more: &str) -> Folder {
    let folder = Folder::new();
    folder.png("art/ball.png", &disc(20));
    folder.png("art/crate.png", &block(12, 10));
    folder.png("art/hero.png", &strip(&[6, 8, 10]));
    set_rules(
        &folder,
        &format!("{more}\n[[art]]\npath = \"art/**/hero*.png\"\ngrid = 16"),
    );
    folder
}

/// Cells of 16 px, each with a block of this width.
fn strip(widths: &[u32]) -> Mask {
    Mask::from_fn(16 * widths.len() as u32, 16, |x, y| {
        y > 3 && x % 16 < widths[x as usize / 16]
    })
}

fn entry(folder: &Folder, name: &str) -> Value {
    let stored = folder.stored(HITBOXES);
    let mut entries = stored["frames"].as_array().unwrap().iter();
    entries
        .find(|entry| entry["name"] == name)
        .cloned()
        .unwrap_or_default()
}

fn edit_entry(folder: &Folder, name: &str, change: impl FnOnce(&mut Value)) {
    folder.edit(HITBOXES, |stored| {
        let mut entries = stored["frames"].as_array_mut().unwrap().iter_mut();
        change(entries.find(|entry| entry["name"] == name).unwrap());
    });
}

/// Makes the frame's first hitbox a circle of this radius.
fn draw_circle(folder: &Folder, name: &str, radius: f64) {
    edit_entry(folder, name, |entry| {
        let kind = entry["shape"].as_str().unwrap_or_default().to_string();
        entry.as_object_mut().unwrap().remove(&kind);
        entry["shape"] = json!("circle");
        entry["circle"] = json!({"x": 5, "y": 6, "r": radius});
    });
}

/// Runs an update, and gives each change as `KIND FRAME`.
#[track_caller]
fn update(folder: &Folder, flags: &str) -> Vec<String> {
    let result = folder.json(&format!("update {flags}"));
    let describe =
        |change: &Value| format!("{} {}", change["change"], change["name"]).replace('"', "");
    result["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

/// The frames that `check` faults, each as `STATUS FRAME`.
#[track_caller]
fn faults(folder: &Folder) -> Vec<String> {
    let run = folder.run("check --json");
    let result = run.json();
    let frames = result["frames"].as_array().unwrap().iter();
    let describe =
        |frame: &Value| format!("{} {}", frame["status"], frame["name"]).replace('"', "");
    let mut faults: Vec<String> = frames
        .filter(|frame| frame["status"] != "ok")
        .map(describe)
        .collect();
    faults.extend(
        result["stale_exports"]
            .as_array()
            .unwrap()
            .iter()
            .map(|file| format!("stale {}", file.as_str().unwrap())),
    );
    assert_eq!(run.code, Some(i32::from(!faults.is_empty())), "{}", run.err);
    faults
}

/// A further update has nothing to say, and changes no byte.
#[track_caller]
fn assert_settled(folder: &Folder) {
    let before = folder.snapshot();
    assert_eq!(folder.run("update").ok().out, "");
    assert!(before == folder.snapshot());
}

/// A row of 16 px tiles that are solid all over, and differ only in these numbers.
fn opaque_tiles(colors: &[u8]) -> image::RgbaImage {
    image::RgbaImage::from_fn(16 * colors.len() as u32, 16, |x, _| {
        image::Rgba([colors[x as usize / 16], 9, 9, 255])
    })
}

/// A scene as Godot 4.6 saves it with no change: new ids, no comments, and fewer digits.
fn saved_by_godot(scene: &str) -> String {
    let line = |line: &str| match line.strip_suffix(']') {
        _ if line.starts_with("[gd_scene") => {
            "[gd_scene format=3 uid=\"uid://c8d0d7lnl04cl\"]\n".into()
        }
        _ if line.starts_with(';') => String::new(),
        Some(node) if line.starts_with("[node") && !line.contains("unique_id") => {
            format!("{node} unique_id=7]\n")
        }
        _ => match line.split_once(" = ").and_then(|(name, value)| {
            Some((
                name,
                value.parse::<f32>().ok().filter(|_| value.contains('.'))?,
            ))
        }) {
            Some((name, number)) => format!("{name} = {number:.4}\n"),
            None => format!("{line}\n"),
        },
    };
    let text: String = scene.lines().map(line).collect();
    text.replace("Resource(\"", "Resource(\"x")
        .replace(" id=\"", " id=\"x")
}

/// The same for Tiled, on Windows.
fn saved_by_tiled(tileset: &str) -> String {
    let lines = tileset.lines().filter(|line| !line.starts_with("<!--"));
    let text: String = lines.map(|line| format!("{line}\r\n")).collect();
    text.replace(
        "version=\"1.8\"",
        "version=\"1.10\" tiledversion=\"1.11.0\"",
    )
    .replace("\"index\">", "\"index\" id=\"2\">")
}
