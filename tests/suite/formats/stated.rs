//! What LDtk, Defold and Aseprite state about an image is believed.

use super::*;

#[test]
fn a_grid_in_the_games_files_comes_before_any_guess() {
    let tileset = json!({"relPath": "../art/t.png", "tileGridSize": 8, "padding": 0, "spacing": 0});
    let ldtk = json!({"jsonVersion": "1.5.3", "defs": {"tilesets": [tileset]}}).to_string();
    let defold = "image: \"/art/t.png\"\r\ntile_width: 8\r\ntile_height: 8\r\n".to_string();
    for (file, text) in [("levels/a.ldtk", ldtk), ("main/a.tilesource", defold)] {
        let folder = Folder::new();
        folder.png("art/t.png", &block(32, 16));
        folder.write(file, text);
        let cells = json!(vec![rect(0, 0, 8, 8); 8]);
        assert_eq!(frame_rects(&folder, "."), cells);
        folder
            .shell("spritebounds init && spritebounds update")
            .ok();
        assert_eq!(
            column(&folder.stored("hitboxes.json"), "frames", "size"),
            json!(vec![[8, 8]; 8])
        );
        assert_eq!(frame_rects(&folder, "art/t.png --no-project"), cells);
    }
}

#[test]
fn a_defold_atlas_lists_loose_images() {
    let folder = with_sheet();
    folder.png("u.png", &block(3, 3));
    folder.write("main/a.atlas", "images {\n  image: \"/t.png\"\n}\nanimations {\n  id: \"blink\"\n  images {\n    image: \"/u.png\"\n  }\n  images {\n    image: \"/t.png\"\n  }\n  fps: 4\n}\n");
    assert_eq!(
        frame_rects(&folder, ". --grid none")
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert_eq!(
        folder.json("analyze main/a.atlas")["animations"][0]["frames"],
        json!([1, 0])
    );
}

#[test]
fn frames_that_aseprite_exported_by_tag_go_by_their_names() {
    let tags = json!([{"name": "idle", "from": 0, "to": 1}, {"name": "walk", "from": 2, "to": 3}, {"name": "all", "from": 0, "to": 3}]);
    let cases = [
        (
            vec!["idle #walk 0.ase", "idle #walk 1.ase"],
            json!([["walk", [0, 1]]]),
        ),
        (
            vec!["walk_0", "walk_1", "idle_0"],
            json!([["idle", [2]], ["walk", [0, 1]]]),
        ),
        (
            vec!["walk 0.ase", "walk 1.ase", "walk 2.ase", "walk 3.ase"],
            json!([["idle", [0, 1]], ["walk", [2, 3]], ["all", [0, 1, 2, 3]]]),
        ),
    ];
    for (names, expected) in cases {
        let folder = with_sheet();
        let frames = Value::from_iter(
            names
                .iter()
                .map(|name| json!({"filename": name, "frame": rect(0, 0, 16, 16)})),
        );
        let meta = json!({"app": "aseprite", "image": "t.png", "frameTags": tags, "slices": [{"name": "no keys"}]});
        folder.write(
            "a.json",
            json!({"frames": frames, "meta": meta}).to_string(),
        );
        let found = folder.json("analyze a.json");
        let animations = found["animations"].as_array().unwrap().iter();
        assert_eq!(
            Value::from_iter(animations.map(|each| json!([each["name"], each["frames"]]))),
            expected
        );
    }
}

#[test]
fn an_oblique_map_shifts_its_rows_and_columns() {
    let folder = Folder::new();
    folder.png("t.png", &block(16, 16));
    let map = r#"<map orientation="oblique" width="2" height="2" tilewidth="16" tileheight="16" skewx="8" skewy="-2">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="t.png"/></tileset>
        <layer width="2" height="2"><data encoding="csv">1,0,0,1</data></layer></map>"#;
    folder.write("a.tmx", map);
    assert_eq!(
        sprite_rects(&folder, "a.tmx"),
        json!([rect(8, 0, 16, 16), rect(32, 14, 16, 16)])
    );
}

#[test]
fn a_small_patch_of_an_interlaced_animation_keeps_its_rows() {
    use std::io::Write;
    // The first column and row of each pass, and its steps.
    const PASSES: [[usize; 4]; 7] = [
        [0, 0, 8, 8],
        [4, 0, 8, 8],
        [0, 4, 4, 8],
        [2, 0, 4, 4],
        [0, 2, 2, 4],
        [1, 0, 2, 2],
        [0, 1, 1, 2],
    ];
    let pixels = |side: usize, value: u8| {
        let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
        for [x, y, across, down] in PASSES {
            let row = [vec![0], vec![value; 4 * (x..side).step_by(across).len()]].concat();
            packed
                .write_all(&row.repeat((y..side).step_by(down).len()))
                .unwrap();
        }
        packed.finish().unwrap()
    };
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    let control = |order: u32, side: u32, at: u32| {
        [words(&[order, side, side, at, at, 0x1_000a]), vec![0, 0]].concat()
    };
    let chunks = [
        (b"IHDR", [words(&[16, 16]), vec![8, 6, 0, 0, 1]].concat()),
        (b"acTL", words(&[2, 0])),
        (b"fcTL", control(0, 16, 0)),
        (b"IDAT", pixels(16, 0)),
        (b"fcTL", control(1, 8, 4)),
        (b"fdAT", [words(&[2]), pixels(8, 255)].concat()),
        (b"IEND", Vec::new()),
    ];
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, data) in chunks {
        let body = [&name[..], &data].concat();
        let mut checksum = flate2::Crc::new();
        checksum.update(&body);
        file.extend([words(&[data.len() as u32]), body, words(&[checksum.sum()])].concat());
    }
    let folder = Folder::new();
    folder.write("a.png", file);
    assert_eq!(
        column(&folder.json("analyze a.png"), "frames", "pixels"),
        json!([0, 64])
    );
}
