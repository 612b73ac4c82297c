//! A project watches the shapes that the game itself has.

use super::*;
use crate::godot_audit::{crate_scene, game, node, scene};

fn watched_game() -> Folder {
    let folder = game();
    folder.write("crate.tscn", crate_scene("", ""));
    folder.write(
        "level.tscn",
        scene(
            &["crate.tscn"],
            &[
                &node("/Level", "Node2D", ""),
                &node("One", "crate.tscn", ""),
            ],
        ),
    );
    assert_eq!(folder.json("init")["export"], json!(null));
    assert_eq!(folder.json("update")["written"], json!([HITBOXES]));
    assert!(faults(&folder).is_empty());
    folder
}

fn redraw(folder: &Folder, width: u32) {
    folder.png("crate.png", &Mask::from_fn(20, 20, |x, _| x < width));
}

#[test]
fn check_fails_when_the_art_under_a_scenes_shape_changes() {
    let folder = watched_game();
    for (width, decision) in [
        (18, "update --accept crate.png"),
        (12, "export crate.tscn --in-place"),
    ] {
        redraw(&folder, width);
        let said = folder.run("update").ok().err;
        assert!(
            said.contains("export crate.tscn --in-place") && !said.contains("level"),
            "{said}"
        );
        assert_eq!(faults(&folder), ["changed crate"]);
        folder.run(decision).ok();
        update(&folder, "");
        assert!(faults(&folder).is_empty());
    }
    // A larger canvas moves the shape on the art, though nobody has touched it.
    folder.png("crate.png", &block(30, 30));
    update(&folder, "");
    assert_eq!(faults(&folder), ["changed crate"]);
}

#[test]
fn an_edit_in_godot_is_no_fault_but_is_held_to_the_limits() {
    let folder = watched_game();
    folder.write("crate.tscn", crate_scene("", "position = Vector2(5, 0)"));
    assert!(faults(&folder).is_empty());
    assert_eq!(folder.run("check --max-overhang 4").code, Some(1));
    assert_eq!(update(&folder, ""), ["edited crate"]);

    let stored = folder.text(HITBOXES);
    folder.write("crate.tscn", "[gd_scene format=3]\n[node name=\"");
    folder.run("update").refused(&["crate.tscn"]);
    assert_eq!(folder.text(HITBOXES), stored);
    folder.write("crate.tscn", scene(&[], &[&node("/Crate", "Node2D", "")]));
    assert_eq!(update(&folder, ""), ["removed crate"]);
}

#[test]
fn a_tilesets_own_shape_stays_in_its_cell_and_so_fails_when_the_art_shifts() {
    let folder = Folder::new();
    folder.image("t.png", &opaque_tiles(&[1, 2, 3]));
    folder.write("t.tsx", r#"<tileset tilewidth="16" tileheight="16"><image source="t.png"/>
<tile id="1"><objectgroup><object id="1" x="0" y="0" width="16" height="3"/></objectgroup></tile></tileset>"#);
    folder.run("init").ok();
    update(&folder, "");
    assert_eq!(entry(&folder, "t_1")["rect"], rect(0, 0, 16, 3));
    folder.image("t.png", &opaque_tiles(&[2, 1, 3]));
    assert!(faults(&folder).contains(&"changed t_1".into()));
    update(&folder, "");
    assert_eq!(faults(&folder), ["changed t_1"]);
}
