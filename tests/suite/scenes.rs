//! Sprite arguments, scene files and Tiled maps.

use serde_json::json;

use crate::fixtures::{as_saved, write_map};
use crate::support::*;

fn with_art() -> Folder {
    let folder = Folder::new();
    folder.png("art/a.png", &mask("##.. ##.."));
    folder
}

#[test]
fn the_json_has_the_documented_fields() {
    let folder = with_art();
    let result = folder.json("collide art/a.png art/a.png@2,0 art/a.png@-1.5,1");
    assert_eq!(
        result["sprites"][2],
        json!({"name": "a", "file": "art/a.png", "x": -1.5, "y": 1, "rect": {"x": -1.5, "y": 1,
            "w": 2, "h": 2}, "circle": {"x": -0.5, "y": 2, "r": 2f64.sqrt()}})
    );
    assert_eq!(
        result["pairs"],
        json!([
            {"a": 0, "b": 1, "rect": true, "circle": true, "pixel": false, "overlap": 0, "gap": 0,
                "touching": ["rect"]},
            {"a": 0, "b": 2, "rect": true, "circle": true, "pixel": true, "overlap": 0.5,
                "gap": 0, "touching": []},
        ])
    );
    assert_eq!(
        result["summary"],
        json!({"sprites": 3, "rect": 2, "circle": 2, "pixel": 1, "false_hits": {"rect": 0,
            "circle": 1}, "touching": {"rect": 1, "circle": 0}})
    );
    assert_eq!(
        folder.json("collide art/a.png art/a.png --tests rect")["pairs"],
        json!([{"a": 0, "b": 1, "rect": true, "touching": []}])
    );
    let summary = json!({"sprites": 2, "circle": 1, "touching": {"circle": 0}});
    assert_eq!(
        folder.json("collide art/a.png art/a.png --tests circle --summary"),
        json!({"version": 1, "summary": summary, "warnings": [], "errors": []})
    );
}

#[test]
fn the_text_reads_like_an_answer() {
    let folder = Folder::with_samples();
    let said = folder.run("collide --scene samples/level.csv").ok().out;
    assert!(
        ["FALSE hit", "touching (hit)", "px apart", "px² shared"]
            .iter()
            .all(|words| said.contains(words)),
        "{said}"
    );
    assert_eq!(
        folder
            .run("collide samples/coin.png samples/coin.png@99,0")
            .ok()
            .out,
        "No collisions among 2 sprites.\n"
    );
}

#[test]
fn file_names_may_hold_at_signs_and_hashes() {
    let folder = Folder::new();
    for name in ["hero@2x.png", "a#1.png", "b@1,2"].iter() {
        folder.png(name, &block(2, 1));
    }
    let result =
        folder.json("collide hero@2x.png hero@2x.png@10,-4 a#1.png a#1.png#1@3,3 b@1,2 --grid 1");
    assert_eq!(
        column(&result, "sprites", "rect"),
        json!([
            rect(0, 0, 2, 1),
            rect(10, -4, 2, 1),
            rect(0, 0, 2, 1),
            rect(3, 3, 1, 1),
            rect(0, 0, 2, 1)
        ])
    );
}

#[test]
fn an_argument_can_carry_a_transform_a_grid_and_an_origin() {
    let result = with_art().json(
        "collide art/a.png@0,0,flip_x,scale=2 \
         art/a.png@10,0,rotation=90,origin=0.5,1 art/a.png#1@0,0,grid=1x2,name=it --origin 0,0.5",
    );
    assert_eq!(
        column(&result, "sprites", "rect"),
        json!([rect(4, -2, 4, 4), rect(10, -2, 2, 2), rect(0, -1, 1, 2)])
    );
    assert_eq!(result["sprites"][2]["name"], "it");
}

#[test]
fn a_bad_sprite_gets_one_line_and_no_pairs() {
    let folder = with_art();
    folder.write("text.png", "hello");
    let cases = [
        ("gone.png@1,2", "gone.png: no such file"),
        ("text.png", "text.png: it is no image"),
        ("art/a.png@1", "no position"),
        ("art/a.png@1;2", "X,Y"),
        ("art/a.png@nan,0", "not finite"),
        ("art/a.png@9e6,0", "8000000"),
        ("art/a.png@0,0,rotaton=4", "rotation="),
        ("art/a.png@0,0,scale=0", "scale of 0"),
        ("", "two sprites"),
        ("art", "folder"),
    ];
    for (sprite, said) in cases {
        let run = folder
            .run(&format!("collide art/a.png {sprite} --json"))
            .refused(&[said]);
        assert_eq!(
            (run.err.lines().count(), &run.json()["pairs"]),
            (1, &json!([])),
            "{sprite}"
        );
    }
}

const CLEAN: &str = "file,x,y,name,flip_x\nart/a.png,1.5,-2,é,true\nart/a.png,1200,0.125,b,false\n";

#[test]
fn scene_files_work_as_people_save_them() {
    let folder = with_art();
    folder.write("s", CLEAN);
    let clean = folder.json("collide --scene s");
    assert_eq!(
        clean["sprites"][0]["rect"],
        json!({"x": 3.5, "y": -2, "w": 2, "h": 2})
    );
    let variants = [
        "Level 1;;\n\n Name ; Y ; X ; FILE ; Flip \
         X;hp\né;-2;1,5;art\\a.png;YES;3\n;;;;;\nb;0,125;1 200;art/A.PNG;;4\n",
        "sep=\t\nfile\tx\ty\tname\tflipX\nart/a.png\t1.5\t-2\té\t1\n# a \
         note\nart/a.png\t1,200.0\t.125\tb\t0",
        "file, x, y, name, flip_x\rart/a.png,\"1,5\", -2, \"é\", TRUE\r\rart/a.png, 1.2e3,\"0,125\", b\r",
        r#"{"sprites": [{"file": "art/a.png", "x": 1.5, "y": "-2", "name": "é", "flip_x": true},
            {"FILE": "art/a.png", "x": 1200, "y": 0.125, "name": "b", "group": null}]}"#,
    ];
    for bytes in [CLEAN]
        .iter()
        .chain(&variants)
        .flat_map(|text| as_saved(text))
    {
        folder.write("s", &bytes);
        assert_eq!(
            folder.json("collide --scene s"),
            clean,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
    assert_eq!(
        folder
            .shell("spritebounds collide --scene - --json < s")
            .ok()
            .json(),
        clean
    );
}

#[test]
fn doubtful_scene_files_are_refused_with_the_line() {
    let folder = with_art();
    let rows = [
        ("art/a.png,NaN,0", "finite"),
        ("art/a.png,0,inf", "finite"),
        ("art/a.png,0,8000001", "limit"),
        ("art/a.png,0", "y is missing"),
        ("art/a.png,1,5,2,5,0,0", "7 values"),
        ("art/a.png,\"1,234\",0", "1234"),
        ("art/a.png,0,0,c,maybe", "maybe"),
        ("gone.png,0,0", "gone.png"),
        ("art/a.png,0,0,\"open\nart/a.png,0,0", "quote"),
    ];
    for (row, said) in rows {
        folder.write("s.csv", format!("{CLEAN}\n{row}\n").replace('\n', "\r\n"));
        folder
            .run("collide --scene s.csv")
            .refused(&["s.csv: line 5", said]);
    }
    for (text, said) in [
        ("image,x,y\na,0,0", "\"image\""),
        ("file,x,y,X\n", "two"),
        ("file;x;y\na;0,5;0\na;1.234;0", "line 3"),
        (
            "{\"sprites\": [\n{\"file\": \"art/a.png\", \"x\": 0, \"y\": 0, \"scale\": 0}]}",
            "line 2",
        ),
    ] {
        folder.write("s.csv", text);
        folder.run("collide --scene s.csv").refused(&[said]);
    }
    folder.write(
        "s.csv",
        "file,x,y,rotaton,z\nart/a.png,0,0,4,1\nart/a.png,0,0,4,1",
    );
    assert_eq!(
        column(&folder.json("collide --scene s.csv"), "warnings", "message"),
        json!(["line 1: the field \"rotaton\" is ignored; did you mean \"rotation\"?"])
    );
}

#[test]
fn groups_gate_a_level() {
    let folder = Folder::with_samples();
    let code = |groups: &str| {
        folder
            .run(&format!(
                "collide --scene samples/level.csv --between {groups} --tests rect --fail-on pixel"
            ))
            .code
    };
    assert_eq!(
        ["coin,wall", "coin,goal", "wall,wall"].map(code),
        [Some(1), Some(0), Some(0)]
    );
    assert_eq!(
        folder.json("collide --scene samples/level.csv --between wall,wall")["summary"]["rect"],
        2
    );
    folder
        .run("collide --scene samples/level.csv --between coins,wall")
        .refused(&["\"coins\"", "\"coin\", \"enemy\""]);
}

#[test]
fn tiled_flags_flip_tiles() {
    use std::io::Write;

    use base64::Engine;
    let folder = Folder::new();
    let gids = [0x8000_0001_u32, 0x4000_0001, 0x2000_0001, 0xa000_0001];
    let raw = gids.map(u32::to_le_bytes).concat();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(&raw).unwrap();
    // One raw block is the shortest way to write zstd.
    let zstd = [
        &[0x28, 0xb5, 0x2f, 0xfd, 0x20, 16, 16 << 3 | 1, 0, 0],
        &raw[..],
    ]
    .concat();
    let packed = |kind: &str, bytes: &[u8]| {
        format!(
            "encoding=\"base64\" compression=\"{kind}\">{}",
            base64::engine::general_purpose::STANDARD.encode(bytes)
        )
    };
    for data in [
        format!(
            "encoding=\"csv\">{}",
            gids.map(|gid| gid.to_string()).join(",")
        ),
        packed("zlib", &zlib.finish().unwrap()),
        packed("zstd", &zstd),
    ] {
        write_map(
            &folder,
            ">",
            &format!(r#"<layer name="l" width="4" height="1"><data {data}</data></layer>"#),
        );
        let rects = column(&folder.json("collide --scene m.tmx"), "sprites", "rect");
        assert_eq!(
            rects,
            json!([
                rect(12, 0, 4, 8),
                rect(16, 8, 4, 8),
                rect(32, 0, 8, 4),
                rect(56, 0, 8, 4)
            ])
        );
    }
}

#[test]
fn tiled_objects_have_sizes_templates_groups_and_hidden_layers() {
    let folder = Folder::new();
    folder.write(
        "big.tx",
        r#"<template><tileset firstgid="1" source="t.tsx"/>
        <object name="big" type="boss" gid="1" width="32" height="32"/></template>"#,
    );
    write_map(
        &folder,
        r#"objectalignment="center"><tileoffset x="1" y="0"/>"#,
        r#"
        <group name="world" offsetx="100"><objectgroup name="things" offsety="50">
          <object id="1" gid="1" x="0" y="0" width="16" height="16" rotation="90"/>
              <object id="2" template="big.tx" x="0" y="0"/>
              <object id="3" x="0" y="0" width="5" height="5"/>
        </objectgroup></group>
        <objectgroup name="secret" visible="0"><object id="4" gid="1" x="95" y="45"/>
            </objectgroup>"#,
    );
    let result = folder.json("collide --scene m.tmx");
    assert_eq!(
        column(&result, "sprites", "rect"),
        json!([rect(100, 43, 8, 4), rect(86, 34, 8, 16)])
    );
    // One for the shape object, and one for the hidden layer.
    assert_eq!(result["warnings"].as_array().unwrap().len(), 2);
    let summary = |groups: &str| {
        folder.json(&format!(
            "collide --scene m.tmx --between {groups} --summary"
        ))["summary"]
            .clone()
    };
    assert_eq!(
        [
            &summary("secret,boss")["pixel"],
            &summary("stone,world")["sprites"]
        ],
        [1, 2]
    );
    folder.write(
        "m.tmx",
        folder.text("m.tmx").replace("orthogonal", "spiral"),
    );
    folder
        .run("collide --scene m.tmx")
        .refused(&["m.tmx", "spiral", "orthogonal"]);
}
