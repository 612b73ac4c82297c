//! Files that the editors have saved, and files that were changed in place, in the editors.

use serde_json::json;

use super::godot::Game;
use super::probe_of;
use super::tiled::{rasterized, tiled};
use crate::edits::PLAYER;
use crate::fixtures::gif;
use crate::in_place::TILE_SET;
use crate::support::*;

#[test]
#[ignore = "needs Godot 4 and Xvfb"]
fn a_scene_that_godot_has_saved_keeps_its_script_and_gets_its_new_shape() {
    for art in ["hero.png", "hero.gif"] {
        let game = Game::new(Folder::new(), "godot");
        let folder = &game.folder;
        let draw = |width: u32| {
            let frames = [width, width + 2].map(|width| {
                image_of(&spritebounds::Mask::from_fn(20, 20, |x, y| {
                    x < width && y > 2
                }))
            });
            folder.write(
                format!("game/{art}"),
                if art.ends_with("gif") {
                    gif(&frames)
                } else {
                    png_bytes(&frames[0])
                },
            );
        };
        draw(12);
        folder.write("spritebounds.toml", format!("[[art]]\npath = \"game/{art}\"\nshape = \"rect\"\n[[export]]\nto = \"godot\"\noutput = \"game/hero.tscn\""));
        folder.run("update").ok();
        folder.write(
            "game/mine.gd",
            "extends Area2D\nfunc answer() -> int:\n\treturn 42\n",
        );
        assert_eq!(
            game.run_script("edit", &json!({"edit": "res://hero.tscn"}))["saved"],
            true
        );
        folder.run("check").ok();
        assert_eq!(folder.json("update")["written"], json!([]));

        draw(7);
        folder.run("update").ok();
        folder.run("check").ok();
        assert_eq!(
            game.run_script("edit", &json!({"read": "res://hero.tscn"}))["read"],
            json!([42, 4, true, 7.0])
        );
    }
}

#[test]
#[ignore = "needs Godot 4 and Xvfb"]
fn a_painted_map_collides_with_tiles_that_were_refitted_in_place() {
    let game = Game::new(Folder::new(), "godot");
    game.folder.png("game/slopes.png", &slopes());
    game.folder.write("game/t.tres", TILE_SET);
    game.folder
        .run("export game/t.tres --solid 2-4 --in-place")
        .ok();
    let tiles = [[2, 0], [3, 0], [3, 1], [4, 0]];
    let results = game.run_script(
        "edit",
        &json!({"paint": "res://t.tres", "source": 7, "tiles": tiles}),
    );
    for (place, [column, alternative]) in tiles.into_iter().enumerate() {
        let is_solid = |pixel: u32| {
            slopes().get(
                16 * column
                    + if alternative == 1 {
                        15 - pixel % 16
                    } else {
                        pixel % 16
                    },
                pixel / 16,
            )
        };
        assert_eq!(results["painted"][place], probe_of((0..256).map(is_solid)));
    }
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_keeps_our_marks_and_opens_what_was_changed_in_place() {
    let folder = Folder::new();
    folder.png("slopes.png", &slopes());
    let export = "export slopes.png --grid 16 --role tile -o t.tsx";
    let save = || {
        Run::of(tiled(&folder, "tiled").args(["--export-tileset", "tsx", "t.tsx", "t.tsx"])).ok()
    };
    folder.run(export).ok();
    save();
    let saved = folder.text("t.tsx");
    assert_eq!(folder.run(export).ok().err, "Wrote t.tsx\n");
    assert_eq!(folder.text("t.tsx"), saved);

    folder.write("m.tmx", r#"<map version="1.8" orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="t.tsx"/><layer width="2" height="1"><data encoding="csv">1,4</data></layer></map>"#);
    let drawn = rasterized(&folder, "m.tmx", &[]);
    folder
        .run("export m.tmx --shape rect --fit enclose --in-place")
        .ok();
    let refitted = folder.json("check t.tsx");
    save();
    assert!(
        !folder.text("t.tsx").contains("polygon") && rasterized(&folder, "m.tmx", &[]) == drawn
    );
    assert_eq!(folder.json("check t.tsx"), refitted);
}

#[test]
#[ignore = "needs Godot 4, Xvfb, Chromium and the packages of tests/web"]
fn a_shape_that_is_dragged_in_the_editor_plays_in_the_users_scene() {
    let game = Game::new(Folder::new(), "godot");
    game.folder.png("game/hero.png", &disc(40));
    game.folder.write("game/player.tscn", PLAYER);
    let script = project("tests/web/report-godot.js");
    game.folder
        .shell(&format!("node '{}'", script.display()))
        .ok();
    let results = game.run_script("edit", &json!({"drop": "res://player.tscn"}));
    // Its origin comes to rest above the floor by the shape's offset and its radius.
    assert_near(results["height"].as_f64().unwrap(), 6.0 + 7.0, 0.5);
    let scene = game.folder.text("game/player.tscn");
    assert!(scene.contains("radius = 7.0") && scene.contains("position = Vector2(0, 6)"));
}
