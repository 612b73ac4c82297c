//! A project's exports are the user's to edit, and what a game refers to in them stays.

use super::*;

fn exported(to: &str, output: &str) -> Folder {
    let folder = small_game(&format!(
        "shape = \"rect\"\n[[export]]\nto = \"{to}\"\noutput = \"{output}\""
    ));
    folder.write("project.godot", "config_version=5\n");
    update(&folder, "");
    folder
}

fn replace(folder: &Folder, file: &str, old: &str, new: &str) {
    let text = folder.text(file);
    assert!(text.contains(old), "{old} in {text}");
    folder.write(file, text.replacen(old, new, 1));
}

const TIMER: &str = "\n[node name=\"MyTimer\" type=\"Timer\" parent=\".\"]\n";
const CRATE: &str = "out/art/crate.tscn";

#[test]
fn a_saved_scene_keeps_all_but_its_shape() {
    let folder = exported("godot", "out/");
    let saved = saved_by_godot(&folder.text(CRATE)) + TIMER;
    folder.write(CRATE, &saved);
    assert!(faults(&folder).is_empty());
    assert_settled(&folder);

    folder.png(
        "art/crate.png",
        &Mask::from_fn(12, 10, |x, _| (2..10).contains(&x)),
    );
    update(&folder, "");
    let now = folder.text(CRATE);
    let changed: Vec<&str> = now.lines().filter(|line| !saved.contains(line)).collect();
    assert!(
        matches!(changed[..], ["size = Vector2(8, 10)", mark] if mark.starts_with("\"hitbox\"")),
        "{changed:?}"
    );
    assert!(now.ends_with(TIMER));
}

#[test]
fn a_shape_that_was_changed_in_the_engine_is_hand_made() {
    for (to, output, file, ours, theirs) in [
        (
            "godot",
            "out/",
            CRATE,
            "Vector2(12, 10)",
            "Vector2(7.25, 10)",
        ),
        ("godot3", "out/", CRATE, "Vector2(6, 5)", "Vector2(7.25, 5)"),
        (
            "tiled",
            "out/s.tsx",
            "out/s.tsx",
            "y=\"0\" width=\"12\"",
            "y=\"0\" width=\"7.25\"",
        ),
        (
            "phaser-arcade",
            "a.json",
            "a.json",
            "\"width\": 12",
            "\"width\": 7.25",
        ),
    ] {
        let folder = exported(to, output);
        replace(&folder, file, ours, theirs);
        assert!(faults(&folder).is_empty(), "{to}");
        for (width, decision) in [(9, "--accept"), (8, "--refit")] {
            folder.png("art/crate.png", &Mask::from_fn(12, 10, |x, _| x < width));
            assert!(
                folder
                    .run("update")
                    .ok()
                    .err
                    .contains("--accept art/crate.png"),
                "{to}"
            );
            assert!(folder.text(file).contains(theirs), "{to}");
            assert_eq!(folder.run("check").code, Some(1), "{to}");
            update(&folder, &format!("{decision} art/crate.png"));
            assert_eq!(
                folder.text(file).contains(theirs),
                decision == "--accept",
                "{to}"
            );
            assert!(faults(&folder).is_empty(), "{to}");
        }
    }
}

#[test]
fn force_takes_paths_and_names_what_it_drops() {
    let folder = exported("godot", "out/");
    replace(&folder, CRATE, "Vector2(12, 10)", "Vector2(7.25, 10)");
    replace(
        &folder,
        "out/art/ball.tscn",
        "size = Vector2(",
        "size = Vector2(1",
    );
    let said = folder.run("update --force out/art/ball.tscn").ok().err;
    assert!(
        said.contains("ball.tscn")
            && said.contains("dropped")
            && folder.text(CRATE).contains("7.25"),
        "{said}"
    );
    assert!(
        folder
            .run("update --force")
            .ok()
            .err
            .contains("crate.tscn: the edits")
    );
    assert!(!folder.text(CRATE).contains("7.25"));
}

#[test]
fn an_export_that_cannot_be_parsed_is_an_error_and_no_fresh_start() {
    for (to, output, file) in [
        ("godot", "out/", CRATE),
        ("tiled", "s.tsx", "s.tsx"),
        ("phaser-matter", "m.json", "m.json"),
    ] {
        let folder = exported(to, output);
        let text = folder.text(file);
        let cut_short = &text[..text.rfind("spritebounds").unwrap()];
        folder.write(file, cut_short.to_string() + "(\"");
        folder.run("update").refused(&[file]);
        assert!(folder.text(file).starts_with(cut_short));

        folder.write(
            file,
            format!("<<<<<<< ours\n{text}=======\nother\n>>>>>>> theirs\n"),
        );
        folder.run("update").refused(&[file, "merge conflict"]);
        update(&folder, &format!("--force {file}"));
        assert_eq!(folder.text(file), text);
    }
}

#[test]
fn a_tilesets_cells_and_sources_stay_as_its_art_grows_and_moves() {
    let folder = Folder::new();
    let atlas = |name: &str, order: &[u32]| {
        let frame = |tile: &u32| {
            (
                format!("t{tile}"),
                json!({"frame": rect(16 * *tile as i32, 0, 16, 16)}),
            )
        };
        folder.write(name, json!({"frames": serde_json::Map::from_iter(order.iter().map(frame)), "meta": {"image": "t.png"}}).to_string());
    };
    folder.png("art/t.png", &strip(&[2, 4, 6, 8, 10, 12, 14, 16, 3]));
    folder.png("art/z.png", &block(24, 24));
    atlas("art/t.json", &[0, 1, 2]);
    set_rules(
        &folder,
        "role = \"tile\"\n[[export]]\nto = \"godot\"\noutput = \"out/\"",
    );
    update(&folder, "");
    replace(
        &folder,
        "out/tiles.tres",
        "0:0/0 = 0\n",
        "0:0/0 = 0\n0:0/0/z_index = 3\n",
    );
    let before = folder.text("out/tiles.tres");

    folder.rename("art/t.png", "art/zz/t.png");
    folder.remove("art/t.json");
    atlas("art/zz/t.json", &[8, 7, 2, 1, 0, 3, 4, 5, 6]);
    update(&folder, "");
    let after = folder.text("out/tiles.tres");
    for line in before.lines().filter(|line| {
        ["0:", "1:", "2:", "sources/", "tile_size"]
            .iter()
            .any(|start| line.starts_with(start))
    }) {
        assert!(after.contains(line), "{line} in {after}");
    }
    assert!(!after.contains("sources/2"));
}

#[test]
fn a_copy_of_a_tileset_that_tiled_has_saved_gets_only_new_shapes() {
    let folder = Folder::new();
    folder.png("art/t.png", &strip(&[6, 8]));
    folder.write(
        "art/t.tsx",
        "<tileset tilewidth=\"16\" tileheight=\"16\">\n <image source=\"t.png\"/>\n</tileset>\n",
    );
    set_rules(
        &folder,
        "shape = \"rect\"\n[[export]]\nto = \"tiled\"\noutput = \"out/\"",
    );
    update(&folder, "");
    let saved =
        saved_by_tiled(&folder.text("out/art/t.tsx")).replace("width=\"8\"", "width=\"7.5\"");
    folder.write("out/art/t.tsx", &saved);
    assert!(faults(&folder).is_empty());
    folder.png("art/t.png", &strip(&[5, 9]));
    assert!(folder.run("update").ok().err.contains("t_1"));
    assert_eq!(
        folder.text("out/art/t.tsx"),
        saved.replace("width=\"6\"", "width=\"5\"")
    );
}
