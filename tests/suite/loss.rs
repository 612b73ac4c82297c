//! A run never costs the user a file, an id, a key or an entry.

use std::collections::BTreeMap;

use roxmltree::Document;
use serde_json::json;

use crate::fixtures::{ATLASES, with_pages};
use crate::support::*;

#[test]
fn a_later_page_replaces_only_an_earlier_page() {
    let folder = Folder::new();
    for index in 0..9 {
        folder.png(format!("art/{index}.png"), &block(20, 100));
    }
    let paged = "analyze art -o hero.png --zoom 30";
    let mine = std::fs::read(folder.png("hero-2.png", &disc(9))).unwrap();
    folder.run(paged).refused(&["hero-2.png"]);
    assert_eq!(std::fs::read(folder.path("hero-2.png")).unwrap(), mine);

    std::fs::remove_file(folder.path("hero-2.png")).unwrap();
    folder.run(paged).ok();
    assert!(folder.path("hero-2.png").exists());
    folder.run(paged).ok();
}

/// Each tile's id, by the file name of its image.
fn tile_ids(folder: &Folder, tileset: &str) -> BTreeMap<String, u32> {
    let text = folder.text(tileset);
    let document = Document::parse(&text).unwrap();
    let images = document
        .descendants()
        .filter(|node| node.has_tag_name("image"));
    let entry = |image: roxmltree::Node| {
        let name = image
            .attribute("source")
            .unwrap()
            .rsplit('/')
            .next()
            .unwrap();
        let id = image.parent().unwrap().attribute("id").unwrap();
        (name.to_string(), id.parse().unwrap())
    };
    images.map(entry).collect()
}

#[test]
fn tile_ids_are_kept_for_good_and_never_reused() {
    let folder = Folder::new();
    let ids_now = || {
        folder.run("export art --to tiled -o set.tsx").ok();
        json!(tile_ids(&folder, "set.tsx"))
    };
    folder.png("art/coin.png", &disc(8));
    folder.png("art/ship.png", &block(5, 9));
    assert_eq!(ids_now(), json!({"coin.png": 0, "ship.png": 1}));
    folder.png("art/asteroid.png", &disc(12));
    assert_eq!(
        ids_now(),
        json!({"coin.png": 0, "ship.png": 1, "asteroid.png": 2})
    );

    // The highest id goes, and stays away for two exports.
    std::fs::remove_file(folder.path("art/asteroid.png")).unwrap();
    assert_eq!(ids_now(), json!({"coin.png": 0, "ship.png": 1}));
    folder.png("art/bomb.png", &disc(6));
    assert_eq!(
        ids_now(),
        json!({"coin.png": 0, "ship.png": 1, "bomb.png": 3})
    );
    folder.png("art/asteroid.png", &disc(12));
    assert_eq!(ids_now()["asteroid.png"], 2);
}

#[test]
fn a_phaser_key_stays_when_a_namesake_comes() {
    let folder = Folder::new();
    folder.png("art/knight/Idle_0.png", &block(5, 9));
    let export = "export art --to phaser-arcade --shape rect -o bodies.json";
    folder.run(export).ok();
    folder.png("art/archer/Idle_0.png", &block(3, 9));
    for _ in 0..2 {
        folder.run(export).ok();
        let bodies = folder.stored("bodies.json");
        assert_eq!(bodies["Idle_0"]["width"], 5);
        assert_eq!(bodies["archer/Idle_0"]["width"], 3);
    }
}

#[test]
fn every_file_that_an_input_names_is_spared() {
    let folder = with_pages();
    folder.png("good.png", &disc(5));
    let off_its_page = ATLASES[0].1.replace(r#""x":0,"y":0"#, r#""x":50,"y":0"#);
    folder.write("bad.json", off_its_page);
    folder.write(
        "two.atlas",
        "acw.png\nf\nbounds:0,0,3,2\n\ncw.png\ng\nbounds:0,0,3,2\n",
    );
    let before = std::fs::read(folder.path("cw.png")).unwrap();
    for command in [
        "analyze bad.json good.png",
        "analyze two.atlas#f",
        "compare good.png --against two.atlas#f",
        "collide good.png two.atlas#f",
        "export bad.json good.png --to json --force",
    ] {
        let run = folder.run(&format!("{command} -o cw.png"));
        assert_eq!(
            std::fs::read(folder.path("cw.png")).unwrap(),
            before,
            "{command}"
        );
        run.refused(&["never replaced"]);
    }
}

#[test]
fn updating_a_tileset_replaces_only_plain_areas_and_says_so() {
    let folder = Folder::new();
    folder.png("t.png", &disc(8));
    let meaningful = [
        r#"<object id="1" name="hurt" x="1" y="1" width="2" height="2"/>"#,
        r#"<object id="2" class="spikes" x="1" y="1" width="2" height="2"/>"#,
        r#"<object id="3" x="0" y="0" width="3" height="3"><properties><property name="oneway" value="1"/></properties></object>"#,
        r#"<object id="4" x="4" y="4"><point/></object>"#,
        r#"<object id="5" x="0" y="0"><polyline points="0,0 8,8"/></object>"#,
    ];
    let plain = r#"<object id="6" x="7" y="7" width="1" height="1"/>"#;
    let objects = meaningful.concat() + plain;
    folder.write(
        "t.tsx",
        format!(
            r#"<tileset name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1">
            <image source="t.png" width="8" height="8"/>
            <tile id="0"><objectgroup>{objects}</objectgroup></tile></tileset>"#
        ),
    );
    let run = folder
        .run("export t.tsx --to tiled --shape rect -o t.tsx --force")
        .ok();
    let text = folder.text("t.tsx");
    for object in meaningful {
        assert!(text.contains(object), "{object} in {text}");
    }
    assert!(!text.contains(plain) && text.contains(r#"x="0" y="0" width="8" height="8"/>"#));
    assert!(
        run.err.contains("replaced 1 collision shape on 1 tile"),
        "{}",
        run.err
    );
}

#[test]
fn a_damaged_input_keeps_its_entries() {
    for (target, output) in [
        ("json", "out.json"),
        ("phaser-matter", "out.json"),
        ("tiled", "out.tsx"),
    ] {
        let folder = Folder::new();
        folder.png("art/a.png", &disc(8));
        let whole = std::fs::read(folder.png("art/b.png", &disc(12))).unwrap();
        let export = format!("export art --to {target} -o {output}");
        folder.run(&export).ok();
        let before = folder.text(output);
        folder.write("art/b.png", &whole[..whole.len() / 2]);
        let run = folder.run(&export);
        assert_eq!(folder.text(output), before, "{target}");
        run.refused(&["b.png", "kept the earlier hitboxes of 1 frame"]);
    }
}

#[test]
#[cfg(unix)]
fn a_dangling_link_is_written_through() {
    let folder = with_pages();
    std::os::unix::fs::symlink("real.json", folder.path("link.json")).unwrap();
    folder.run("export cw.png --to json -o link.json").ok();
    assert!(folder.path("link.json").is_symlink());
    assert_eq!(folder.stored("real.json")["frames"][0]["name"], "cw");
}

#[test]
fn art_beside_a_scene_never_replaces_the_users_own() {
    let folder = Folder::new();
    folder.write(
        "hero.gif",
        crate::fixtures::gif(&[image_of(&disc(8)), image_of(&block(8, 8))]),
    );
    let mine = std::fs::read(folder.png("hero.frames.png", &disc(3))).unwrap();
    folder
        .run("export hero.gif --to godot -o hero.tscn --force")
        .refused(&["hero.frames.png"]);
    assert_eq!(std::fs::read(folder.path("hero.frames.png")).unwrap(), mine);
}
