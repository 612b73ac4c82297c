//! Tiled's maps, tilesets and templates.

use super::*;

const SHEET: &str = r#"name="t" tilewidth="16" tileheight="16"><image source="t.png"/>"#;
const JSON_SHEET: &str = r#""name": "t", "tilewidth": 16, "tileheight": 16, "image": "t.png""#;
const BOTH_TILES: &str =
    r#"<layer name="ground" width="2" height="1"><data encoding="csv">1,2</data></layer>"#;

/// `m.tmx`, of two cells by one.
fn write_map(folder: &Folder, attributes: &str, content: &str) {
    folder.write(
        "m.tmx",
        format!(r#"<map width="2" height="1" tilewidth="16" {attributes}>{content}</map>"#),
    );
}

fn write_plain_map(folder: &Folder, layers: &str) {
    write_map(
        folder,
        r#"tileheight="16""#,
        &format!(r#"<tileset firstgid="1" {SHEET}</tileset>{layers}"#),
    );
}

#[test]
fn json_and_xml_mix_freely() {
    let folder = with_sheet();
    folder.write("t.tsj", format!("{{{JSON_SHEET}}}"));
    folder.write("t.tsx", format!("<tileset {SHEET}</tileset>"));
    folder.write("slab.tj", r#"{"type": "template", "tileset": {"firstgid": 1, "source": "t.tsx"}, "object": {"gid": 2, "width": 16, "height": 16}}"#);
    let layers = [
        r#"{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 2]}"#,
        r#"{"type": "tilelayer", "width": 2, "height": 1, "encoding": "base64", "data": "AQAAAAIAAAA="}"#,
        r#"{"type": "group", "offsetx": 16, "layers": [{"type": "tilelayer", "chunks": [{"x": -1, "y": 0, "width": 2, "height": 1, "data": [1, 2]}]}]}"#,
        r#"{"type": "objectgroup", "objects": [{"gid": 1, "y": 16}, {"template": "slab.tj", "x": 16, "y": 16}, {"gid": 1, "visible": false}]}"#,
    ];
    for tileset in [JSON_SHEET, r#""source": "t.tsj""#, r#""source": "t.tsx""#] {
        for layer in layers {
            folder.write("m.tmj", format!(r#"{{"tilewidth": 16, "tileheight": 16, "tilesets": [{{"firstgid": 1, {tileset}}}], "layers": [{layer}]}}"#));
            assert_eq!(
                sprite_rects(&folder, "m.tmj"),
                two_tiles(),
                "{tileset} {layer}"
            );
        }
    }
    write_map(
        &folder,
        r#"tileheight="16""#,
        &format!(r#"<tileset firstgid="1" source="t.tsj"/>{BOTH_TILES}"#),
    );
    assert_eq!(sprite_rects(&folder, "m.tmx"), two_tiles());
    assert_eq!(frame_rects(&folder, "t.tsj"), two_frames());
}

#[test]
fn old_layers_spare_bits_and_data_that_we_do_not_use_fail_no_map() {
    let folder = with_sheet();
    let cases = [
        r#"<layer width="2" height="1"><data><tile gid="1"/><tile gid="2"/></data></layer>"#.into(),
        r#"<layer width="2" height="1"><data encoding="csv">268435457,2</data></layer>"#.into(),
        format!(
            r#"<properties><property name="tint" type="color" value=""/><property name="n" type="int" value="many"/></properties>{BOTH_TILES}"#
        ),
        format!(
            r#"<tileset firstgid="9" source="gone.tsx"/><tileset firstgid="20" tilewidth="x"/>{BOTH_TILES}"#
        ),
        format!(
            r#"{BOTH_TILES}<layer visible="0" width="9" height="9"><data encoding="base64">?</data></layer><layer name="new"/>"#
        ),
    ];
    for layers in cases {
        write_plain_map(&folder, &layers);
        assert_eq!(sprite_rects(&folder, "m.tmx"), two_tiles(), "{layers}");
    }
    let wang = r##"<wangsets><wangset><wangcornercolor color="#00f"/><wangtile tileid="1" wangid="0x20202020"/></wangset></wangsets>"##;
    write_map(
        &folder,
        r#"tileheight="16""#,
        &format!(r#"<tileset firstgid="1" {SHEET}{wang}</tileset>{BOTH_TILES}"#),
    );
    assert_eq!(sprite_rects(&folder, "m.tmx"), two_tiles());
}

#[test]
fn a_tilesets_image_may_be_an_aseprite_file() {
    let folder = with_sheet();
    folder.write("t.aseprite", crate::fixtures::aseprite(&[two_cells()], &[]));
    write_plain_map(&folder, BOTH_TILES);
    folder.write("m.tmx", folder.text("m.tmx").replace("t.png", "t.aseprite"));
    assert_eq!(sprite_rects(&folder, "m.tmx"), two_tiles());
}

#[test]
fn a_fitted_tile_turns_about_the_middle_of_its_cell() {
    let folder = Folder::new();
    folder.png("pole.png", &block(4, 16));
    let tileset = r#"<tileset firstgid="1" tilerendersize="grid" fillmode="preserve-aspect-fit"><tile id="0"><image source="pole.png"/></tile></tileset>"#;
    let turned = 0xa000_0001_u32;
    let layer =
        format!(r#"<layer width="2" height="1"><data encoding="csv">1,{turned}</data></layer>"#);
    write_map(&folder, r#"tileheight="16""#, &format!("{tileset}{layer}"));
    assert_eq!(
        sprite_rects(&folder, "m.tmx"),
        json!([rect(6, 0, 4, 16), rect(16, 6, 16, 4)])
    );
}

#[test]
fn each_orientation_places_its_second_cell() {
    let folder = with_sheet();
    let cases = [
        (r#"orientation="isometric""#, [8, -4]),
        (
            r#"orientation="staggered" staggeraxis="x" staggerindex="odd""#,
            [8, -4],
        ),
        (
            r#"orientation="staggered" staggeraxis="y" staggerindex="even""#,
            [24, -8],
        ),
        (
            r#"orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="8""#,
            [12, -8],
        ),
    ];
    for (orientation, [x, y]) in cases {
        write_map(
            &folder,
            &format!(r#"tileheight="8" {orientation}"#),
            &format!(r#"<tileset firstgid="1" {SHEET}</tileset>{BOTH_TILES}"#),
        );
        assert_eq!(
            sprite_rects(&folder, "m.tmx")[1],
            rect(x + 6, y + 12, 10, 4),
            "{orientation}"
        );
    }
}

#[test]
fn templates_in_many_folders_can_share_a_tileset() {
    let folder = with_sheet();
    folder.write("t.tsx", format!("<tileset {SHEET}</tileset>"));
    let object = |number: i32| {
        folder.write(
            format!("{number}/a.tx"),
            r#"<template><tileset firstgid="5" source="../t.tsx"/><object gid="6"/></template>"#,
        );
        format!(
            r#"<object template="{number}/a.tx" x="{}" y="16"/>"#,
            100 * number
        )
    };
    write_plain_map(
        &folder,
        &format!(
            "<objectgroup>{}</objectgroup>",
            (0..30).map(object).collect::<String>()
        ),
    );
    assert_eq!(
        sprite_rects(&folder, "m.tmx"),
        Value::from_iter((0..30).map(|number| rect(100 * number + 6, 12, 10, 4)))
    );
}

#[test]
fn hidden_layers_and_unknown_tiles_are_not_left_out_in_silence() {
    let folder = with_sheet();
    let walls = BOTH_TILES.replace(r#"name="ground""#, r#"name="walls" visible="0""#);
    write_plain_map(
        &folder,
        &format!("{BOTH_TILES}{walls}{}", BOTH_TILES.replace("1,2", "0,77")),
    );
    assert_warns(
        &folder,
        "collide --scene m.tmx --fail-on pixel",
        &[
            "\"walls\"",
            "--between walls,",
            "1 tile that no tileset has",
        ],
    );
    assert_eq!(
        folder
            .run("collide --scene m.tmx --between walls,ground --fail-on pixel")
            .code,
        Some(1)
    );
}

#[test]
fn a_missing_image_fails_a_map_only_if_its_tile_is_used() {
    let folder = with_sheet();
    let tileset = r#"<tileset firstgid="1"><tile id="0"><image source="t.png"/></tile><tile id="1"><image source="gone.png"/></tile></tileset>"#;
    write_map(
        &folder,
        r#"tileheight="16""#,
        &format!("{tileset}{}", BOTH_TILES.replace("1,2", "1,1")),
    );
    folder.run("collide --scene m.tmx").ok();
    write_map(
        &folder,
        r#"tileheight="16""#,
        &format!("{tileset}{BOTH_TILES}"),
    );
    folder
        .run("collide --scene m.tmx")
        .refused(&["m.tmx", "gone.png"]);
}
