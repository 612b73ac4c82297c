//! Lists of edits, as `update --edits` and the editor's server take them in.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::in_place::TILE_SET;
use crate::support::*;

/// A sprite at three quarters of its size, with a shape that another node shares.
pub const PLAYER: &str = r#"[gd_scene load_steps=3 format=3]

[ext_resource type="Texture2D" path="res://hero.png" id="1"]

[sub_resource type="CircleShape2D" id="1"]
radius = 15.0

[node name="Player" type="RigidBody2D"]
lock_rotation = true

[node name="Sprite2D" type="Sprite2D" parent="."]
scale = Vector2(0.75, 0.75)
texture = ExtResource("1")

[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")

[node name="Hurtbox" type="Area2D" parent="."]

[node name="Shape" type="CollisionShape2D" parent="Hurtbox"]
shape = SubResource("1")
"#;

/// The data of a report that is made with these arguments.
pub fn page(folder: &Folder, arguments: &str) -> Value {
    folder.run(&format!("report {arguments} -o r.html")).ok();
    let page = folder.text("r.html");
    let (_, rest) = page.split_once("type=\"application/json\">").unwrap();
    serde_json::from_str(rest.split_once('<').unwrap().0).unwrap()
}

fn frame<'a>(page: &'a Value, name: &str) -> &'a Value {
    let mut frames = page["frames"].as_array().unwrap().iter();
    frames.find(|frame| frame["name"] == name).unwrap()
}

/// Each change is a frame's name, a part and its new value.
fn list(page: &Value, changes: &[(&str, &str, Value)]) -> Value {
    let edit = |(name, part, to): &(&str, &str, Value)| {
        let frame = frame(page, name);
        let home = &page["about"]["homes"][frame["home"].as_u64().unwrap() as usize];
        let from = frame["parts"].get(part).unwrap_or(&json!([])).clone();
        json!({"file": frame["file"], "name": name, "home": home["path"], "part": part,
            "fingerprint": frame["fingerprint"], "from": [from], "to": to})
    };
    json!({"format": "spritebounds-edits", "version": 1, "scope": page["about"]["scope"],
        "edits": Value::from_iter(changes.iter().map(edit))})
}

pub fn take(folder: &Folder, page: &Value, changes: &[(&str, &str, Value)]) -> Run {
    folder.write("edits.json", list(page, changes).to_string());
    folder.run("update --edits edits.json")
}

fn square(side: i32) -> Value {
    json!([{"kind": "rect", "x": 1, "y": 1, "w": side, "h": side}])
}

fn entry(folder: &Folder, name: &str) -> Value {
    frame(&folder.stored("hitboxes.json"), name).clone()
}

fn project_of(rule: &str) -> Folder {
    let folder = Folder::new();
    for name in ["a", "b", "c"] {
        folder.png(format!("art/{name}.png"), &disc(12));
    }
    let export = "[[export]]\nto = \"phaser-arcade\"\noutput = \"bodies.json\"";
    let rules = format!("[[art]]\npath = \"art/*.png\"\n{rule}\n{export}");
    folder.write("spritebounds.toml", rules);
    folder.run("update").ok();
    folder
}

#[test]
fn an_edit_whose_start_has_changed_is_a_conflict_and_the_others_are_merged() {
    let folder = project_of("");
    let old = page(&folder, "");
    take(&folder, &old, &[("a", "", square(3))]).ok();
    folder.png("art/b.png", &disc(14));

    let changes = ["a", "b", "c"].map(|name| (name, "", square(5)));
    let run = take(&folder, &old, &changes);
    assert_eq!(run.code, Some(1));
    assert!(run.out.contains("changed elsewhere") && run.out.contains("art has changed"));
    assert_eq!(entry(&folder, "a")["rect"], rect(1, 1, 3, 3));
    assert_eq!(entry(&folder, "b")["shape"], "circle");
    assert_eq!(folder.stored("bodies.json")["c"]["width"], 5);

    let accepted = folder.run("update --edits edits.json --accept art/b.png");
    assert_eq!(accepted.code, Some(1));
    assert_eq!(entry(&folder, "b")["rect"], rect(1, 1, 5, 5));
    folder.run("update --edits edits.json --accept").ok();
    assert_eq!(entry(&folder, "a")["rect"], rect(1, 1, 5, 5));
    folder.run("check").ok();
    let again = folder.json("update --edits edits.json");
    assert_eq!(again["written"], json!([]));
}

#[test]
fn names_and_origins_outlast_new_art_beside_them_and_a_dry_run_writes_nothing() {
    let folder = project_of("role = [\"body\", \"hurt\"]");
    let old = page(&folder, "");
    let changes = [
        ("a", "body", old["frames"][0]["parts"]["hurt"].clone()),
        ("a", "@name", json!("hurt")),
        ("a", "hurt", json!([])),
        ("b", "@name", json!("feet")),
        ("b", "@origin", json!([6, 12])),
    ];
    folder.write("edits.json", list(&old, &changes).to_string());
    let before = folder.snapshot();
    folder.run("update --edits edits.json --dry-run").ok();
    assert!(folder.snapshot() == before);

    folder.run("update --edits edits.json").ok();
    for name in ["a", "b"] {
        folder.png(format!("art/{name}.png"), &block(12, 12));
    }
    folder.run("update --accept").ok();
    let [a, b] = ["a", "b"].map(|name| entry(&folder, name));
    let names = |entry: &Value| {
        let further = entry["boxes"].as_object().unwrap().keys();
        json!([entry["box"], Vec::from_iter(further)])
    };
    assert_eq!(names(&a), json!(["hurt", ["body"]]));
    assert_eq!(names(&b), json!(["feet", ["hurt"]]));
    assert_eq!(b["origin"], json!([6, 12]));
}

#[test]
fn plain_art_gets_one_hitbox_file_that_keeps_its_bytes_and_takes_new_art() {
    let folder = Folder::new();
    folder.png("art/a.png", &block(16, 8));
    let flags = "art --grid 8";
    take(&folder, &page(&folder, flags), &[("a_1", "", square(3))]).ok();
    folder.edit("hitboxes.json", |file| file["frames"][0]["team"] = json!(2));
    let pretty = serde_json::to_string_pretty(&folder.stored("hitboxes.json")).unwrap();
    folder.write("hitboxes.json", pretty.replace('\n', "\r\n"));
    let before = folder.text("hitboxes.json");

    folder.png("art/a.png", &block(24, 8));
    folder.png("art/b.png", &block(16, 8));
    let second = page(&folder, flags);
    assert_eq!(frame(&second, "a_1")["parts"][""], square(3));
    let changes = [("a_2", "", square(4)), ("b_0", "", square(5))];
    take(&folder, &second, &changes).ok();
    for (name, side) in [("a_1", 3), ("a_2", 4), ("b_0", 5)] {
        assert_eq!(entry(&folder, name)["rect"], rect(1, 1, side, side));
    }
    let first_entries = &before[..before.find("\"a_1\"").unwrap()];
    assert!(folder.text("hitboxes.json").starts_with(first_entries));
    folder.run("check hitboxes.json").ok();
    folder
        .run("export art --to json -o hitboxes.json")
        .refused(&["edited"]);

    // The file has other frames for this art, which an edit must not replace.
    let other = page(&folder, "art --grid 4");
    assert_eq!(other["about"]["homes"][0]["kind"], "none");
    assert_eq!(
        take(&folder, &other, &[("a_1", "", square(2))]).code,
        Some(1)
    );
}

#[test]
fn a_scene_changes_only_in_the_edited_node_and_its_project_follows() {
    let folder = Folder::new();
    folder.write("project.godot", "config_version=5\n");
    folder.write("player.tscn", PLAYER);
    folder.png("hero.png", &disc(40));
    folder.write("spritebounds.toml", "[[art]]\npath = \"project.godot\"");
    folder.run("update").ok();
    let old = page(&folder, "");
    let name = old["frames"][0]["name"].as_str().unwrap();
    let circle = json!([{"kind": "circle", "x": 20, "y": 24, "r": 16}]);
    take(&folder, &old, &[(name, "Hurtbox", circle)]).ok();

    let scene = folder.text("player.tscn");
    let (_, body) = PLAYER.split_once("[node").unwrap();
    let (untouched, _) = body.rsplit_once("shape =").unwrap();
    assert!(scene.contains(&format!("{untouched}position = Vector2(0, 3)\n")));
    assert!(scene.contains("radius = 15.0") && scene.contains("radius = 12.0"));
    folder.run("check").ok();
    let now = page(&folder, "");
    assert_eq!(take(&folder, &now, &[(name, "", json!([]))]).code, Some(1));
}

#[test]
fn a_tile_changes_in_the_games_own_tileset() {
    let folder = Folder::new();
    folder.write("project.godot", "config_version=5\n");
    folder.png("slopes.png", &slopes());
    folder.write("t.tres", TILE_SET);
    folder.run("export t.tres --solid 2-4 --in-place").ok();
    let tiled = "export slopes.png --grid 16 --role tile --to tiled -o t.tsx";
    folder.run(tiled).ok();
    for file in ["t.tres", "t.tsx"] {
        let old = page(&folder, file);
        let name = old["frames"][1]["name"].as_str().unwrap();
        let points = json!([[1, 2], [9, 2], [1, 7]]);
        let triangle = json!([{"kind": "hull", "points": points}]);
        take(&folder, &old, &[(name, "", triangle)]).ok();
        let now = page(&folder, file);
        let shape = now["frames"][1]["parts"][""][0].to_string();
        assert!(
            shape.contains("[9,2]") && shape.contains("[1,7]"),
            "{shape}"
        );
        assert_eq!(now["frames"][0]["parts"], old["frames"][0]["parts"]);
        assert!(!folder.path("hitboxes.json").exists());
    }
}

#[test]
fn a_bad_list_changes_nothing_and_says_why() {
    let folder = project_of("");
    let old = page(&folder, "");
    let before = folder.text("hitboxes.json");
    for (value, reason) in [
        (square(-2), "more than 0"),
        (json!([{"kind": "star"}]), "star"),
        (json!(7), "cannot be used"),
    ] {
        let run = take(&folder, &old, &[("a", "", value)]);
        assert!(
            run.code == Some(1) && run.out.contains(reason),
            "{}",
            run.out
        );
    }
    folder
        .run("update --edits hitboxes.json")
        .refused(&["hitboxes.json", "no list of edits"]);
    assert_eq!(folder.text("hitboxes.json"), before);
}

/// A running `spritebounds edit`.
struct Editor {
    process: Child,
    host: String,
    token: String,
}

impl Editor {
    fn start(folder: &Folder, path: &str) -> Self {
        let mut command = folder.binary();
        command.args(["edit", path, "--no-open", "--port", "0"]);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        let mut output = BufReader::new(process.stdout.as_mut().unwrap());
        output.read_line(&mut line).unwrap();
        let parts = Vec::from_iter(line.split('/'));
        let (host, token) = (parts[2].into(), parts[3].into());
        Self {
            process,
            host,
            token,
        }
    }

    /// Returns the status and the whole response.
    fn ask(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let head = format!(
            "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n"
        );
        stream.write_all((head + body).as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn the_server_answers_only_its_own_page_and_writes_only_what_it_opened() {
    let folder = Folder::new();
    folder.png("a.png", &disc(12));
    folder.png("other/b.png", &disc(12));
    folder.run("export other --to json -o other.json").ok();
    let edits = list(&page(&folder, "a.png"), &[("a", "", square(3))]).to_string();
    let foreign = list(&page(&folder, "other.json"), &[("b", "", square(3))]).to_string();
    let before = folder.snapshot();

    let editor = Editor::start(&folder, "a.png");
    let Editor { host, token, .. } = &editor;
    assert!(host.starts_with("127.0.0.1:"));
    assert_ne!(*token, Editor::start(&folder, "a.png").token);
    let ours = format!("Host: {host}");
    let save = format!("POST /{token}/save");
    let guess = "0".repeat(token.len());
    for (request, headers, status) in [
        ("GET /".into(), ours.clone(), 403),
        ("POST //save".into(), ours.clone(), 403),
        (format!("POST /{guess}/save"), ours.clone(), 403),
        (format!("POST /{}/save", &token[..8]), ours.clone(), 403),
        (save.clone(), "Host: game.example".into(), 403),
        (
            save.clone(),
            format!("{ours}\r\nOrigin: http://game.example"),
            403,
        ),
        (save.clone(), format!("{ours}\r\nOrigin: null"), 403),
        (format!("GET /{token}/save"), ours.clone(), 404),
        (format!("GET /{token}/a.png"), ours.clone(), 404),
    ] {
        assert_eq!(
            editor.ask(&request, &headers, &edits).0,
            status,
            "{request} {headers}"
        );
    }
    let padded = edits.clone() + &" ".repeat(16 << 20);
    assert_eq!(editor.ask(&save, &ours, &padded).0, 413);
    assert_eq!(editor.ask(&save, &ours, "{").0, 400);
    assert!(editor.ask(&save, &ours, &foreign).1.contains("not here"));
    assert!(folder.snapshot() == before);

    let from_page = format!("{ours}\r\nOrigin: http://{host}");
    assert_eq!(editor.ask(&save, &from_page, &edits).0, 200);
    assert_eq!(entry(&folder, "a")["rect"], rect(1, 1, 3, 3));
    let port = host.split_once(':').unwrap().1;
    folder
        .run(&format!("edit a.png --no-open --port {port}"))
        .refused(&["--port"]);
}
