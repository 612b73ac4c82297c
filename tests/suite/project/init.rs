//! What `init` proposes.

use std::collections::BTreeMap;

use super::*;

/// How many frames each file has, once `init` and `update` have run.
fn frames_by_file(folder: &Folder) -> BTreeMap<String, usize> {
    folder.run("init").ok();
    folder.run("update").ok();
    assert_settled(folder);
    let mut counts = BTreeMap::new();
    for file in column(&folder.stored(HITBOXES), "frames", "file")
        .as_array()
        .unwrap()
    {
        *counts.entry(file.as_str().unwrap().into()).or_default() += 1;
    }
    counts
}

#[test]
fn a_mixed_folder_gets_its_grids_its_characters_and_its_exclusions() {
    let folder = Folder::new();
    folder.copy_in(&project("samples"), "art");
    folder.png("art/level1.png", &block(320, 180));
    folder.png("art/gui/heart.png", &disc(8));
    folder.png("art/letters.png", &block(30, 9));
    folder.write("art/letters.fnt", "info");
    folder.png("art/odd [1] \"name\"-sheet.png", &strip(&[9, 10, 11, 12]));
    folder.write("art/broken.png", "no picture");
    for (name, side) in [
        ("Idle/0", 10),
        ("Idle/1", 11),
        ("Attack/0", 12),
        ("Attack/1", 13),
    ] {
        folder.png(format!("art/orc/{name}.png"), &disc(side));
    }
    folder.write("project.godot", "config_version=5\n");

    let counts = frames_by_file(&folder);
    assert_eq!(
        (
            counts["art/slime-hop.png"],
            counts["art/fighter.png"],
            counts["art/ship.png"]
        ),
        (6, 8, 1)
    );
    assert_eq!(counts["art/odd [1] \"name\"-sheet.png"], 4);
    let text = folder.text("spritebounds.toml");
    for (left_out, reason) in [
        ("level1", "background"),
        ("gui", "UI"),
        ("letters", "font"),
        ("broken", "cannot be read"),
    ] {
        assert!(counts.keys().all(|file| !file.contains(left_out)));
        assert!(
            text.lines()
                .any(|line| line.contains(left_out) && line.contains(reason)),
            "{text}"
        );
    }
    assert!(text.contains("grid = \"16x16\"") && !text.contains("grid = \"auto\""));
    let orc = folder.text("hitboxes/art/orc/orc.tscn");
    assert!(
        orc.contains("CharacterBody2D") && orc.contains("\"Idle\""),
        "{orc}"
    );
    assert!(faults(&folder).is_empty());

    folder
        .run("init")
        .refused(&["spritebounds.toml", "never replaced"]);
    assert_eq!(folder.text("spritebounds.toml"), text);
    Folder::new().run("init").refused(&["no image"]);
}

#[test]
fn a_numbered_frame_is_not_cut_at_the_gaps_between_its_sparks() {
    let sparks = spritebounds::Mask::from_fn(32, 32, |x, y| {
        [(5, 6, 6), (17, 8, 3), (1, 19, 2), (22, 24, 3)]
            .iter()
            .any(|&(left, top, side)| {
                (left..left + side).contains(&x) && (top..top + side).contains(&y)
            })
    });
    let counts = [1, 3].map(|files| {
        let folder = Folder::new();
        for step in 0..files {
            folder.png(format!("blast_anim_f{step}.png"), &sparks);
        }
        frames_by_file(&folder)["blast_anim_f0.png"]
    });
    assert_eq!(counts, [4, 1]);
}

#[test]
fn tiles_that_run_into_each_other_are_left_whole_and_named_as_in_doubt() {
    let folder = Folder::with_samples();
    let proposal = folder.json("init samples");
    assert_eq!(proposal["doubtful"], json!(["terrain.png"]));
}

#[test]
fn godots_scenes_settle_a_grid_that_the_pixels_do_not_show() {
    let folder = Folder::new();
    folder.png("game/ground.png", &block(96, 48));
    folder.write("game/project.godot", "config_version=5\n");
    let tiles = "[gd_resource type=\"TileSet\"]\n[ext_resource path=\"res://ground.png\" id=\"1\"]\n\
                 [sub_resource type=\"TileSetAtlasSource\"]\ntexture = ExtResource(\"1\")\ntexture_region_size = Vector2i(24, 24)";
    folder.write("game/ground.tres", tiles);
    assert_eq!(frames_by_file(&folder)["game/ground.png"], 8);
    assert!(folder.path("game/hitboxes/tiles.tres").exists());
}

#[test]
#[ignore = "needs ../shared"]
fn the_mixed_corpus_gets_sensible_frames() {
    let folder = Folder::new();
    for part in ["art", "sheets", "atlases", "characters"] {
        folder.copy_in(&corpus(part), part);
    }
    let counts = frames_by_file(&folder);
    let sprites: Vec<_> = counts
        .iter()
        .filter(|(file, _)| file.starts_with("art/"))
        .collect();
    assert!(sprites.len() == 592 && sprites.iter().all(|(_, frames)| **frames == 1));
    for sheet in folder.stored("sheets/sheets.json")["sheets"]
        .as_array()
        .unwrap()
    {
        let file = format!("sheets/{}", sheet["file"].as_str().unwrap());
        let has_atlas = folder.path(&file).with_extension("xml").exists();
        if !has_atlas && file != "sheets/ui-borders.png" {
            let cells = sheet["columns"].as_u64().unwrap() * sheet["rows"].as_u64().unwrap();
            assert_eq!(counts[&file] as u64, cells, "{file}");
        }
    }
    // Only its folder says that it is a character.
    assert_eq!(entry(&folder, "paladin_0")["box"], "object");
    assert_eq!(entry(&folder, "industrial-player_0")["box"], "body");
    assert!(faults(&folder).is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_godot_game_gets_the_frames_that_its_scenes_have() {
    let folder = Folder::copy_of(&corpus("godot/platformer"));
    let counts = frames_by_file(&folder);
    let sheets: Vec<_> = counts
        .iter()
        .filter(|(file, frames)| **frames > 1 && file.ends_with("webp"))
        .collect();
    assert_eq!(
        json!(sheets),
        json!([
            ["enemy/enemy.webp", 16],
            ["level/coin.webp", 16],
            ["level/tiles.webp", 32],
            ["player/robot.webp", 64]
        ])
    );
    assert!(counts.keys().all(|file| !file.contains("background")));
    assert!(
        counts["player/player.tscn"] > 1
            && !folder.path("hitboxes").exists()
            && faults(&folder).is_empty()
    );
}
