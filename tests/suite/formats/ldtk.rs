//! LDtk's projects and levels.

use super::*;

fn tile_layer(name: &str, key: &str, tiles: Value) -> Value {
    json!({"__identifier": name, "__gridSize": 16, "__tilesetDefUid": 7, key: tiles})
}

fn ground() -> Value {
    tile_layer(
        "Ground",
        "gridTiles",
        json!([{"px": [0, 0], "src": [0, 0]}, {"px": [16, 0], "src": [16, 0]}]),
    )
}

fn level(name: &str, x: i32, layers: Value) -> Value {
    json!({"identifier": name, "worldX": x, "worldY": 0, "pxWid": 32, "pxHei": 16, "layerInstances": layers})
}

fn project_with(levels: Value) -> Value {
    let tilesets = json!([{"uid": 7, "identifier": "Rock", "relPath": "t.png", "tileGridSize": 16}, {"uid": 8, "relPath": null}]);
    json!({"jsonVersion": "1.5.3", "defs": {"tilesets": tilesets}, "levels": levels})
}

#[test]
fn tiles_and_auto_tiles_are_placed_with_their_flips_and_offsets() {
    let folder = with_sheet();
    let mut moss = tile_layer(
        "Moss",
        "autoLayerTiles",
        json!([{"px": [0, 32], "src": [0, 0], "f": 3}]),
    );
    moss["__pxTotalOffsetX"] = json!(5);
    let mut hidden = ground();
    hidden["__identifier"] = json!("Walls");
    hidden["visible"] = json!(false);
    folder.write(
        "a.ldtk",
        project_with(json!([level("One", 0, json!([hidden, moss, ground()]))])).to_string(),
    );

    let result = folder.json("collide --scene a.ldtk");
    assert_eq!(
        column(&result, "sprites", "rect"),
        json!([two_tiles()[0], two_tiles()[1], rect(17, 39, 3, 7)])
    );
    assert_eq!(
        column(&result, "sprites", "name"),
        json!(["Rock_0", "Rock_1", "Rock_0"])
    );
    assert_eq!(
        column(&result, "sprites", "cell"),
        json!([[0, 0], [1, 0], [0, 2]])
    );
    assert_warns(
        &folder,
        "collide --scene a.ldtk",
        &["\"Walls\"", "--between"],
    );
    assert_eq!(
        folder.json("collide --scene a.ldtk --between Walls,Ground")["summary"]["pixel"],
        2
    );
}

#[test]
fn a_level_can_be_picked_or_lie_in_a_file_of_its_own() {
    let folder = with_sheet();
    let mut outside = level("Two", 100, Value::Null);
    outside["externalRelPath"] = json!("a/Two.ldtkl");
    folder.write(
        "a/Two.ldtkl",
        level("Two", 100, json!([ground()])).to_string(),
    );
    let mut project = project_with(json!([level("One", 0, json!([ground()])), outside]));
    folder.write("a.ldtk", project.to_string());

    assert_eq!(sprite_rects(&folder, "a.ldtk")[2], rect(101, 2, 3, 7));
    assert_eq!(sprite_rects(&folder, "a.ldtk#Two"), two_tiles());
    assert_eq!(sprite_rects(&folder, "a/Two.ldtkl"), two_tiles());
    folder
        .run("collide --scene a.ldtk#Three")
        .refused(&["\"One\", \"Two\""]);

    project["levels"][1]["worldX"] = json!(0);
    project["worldLayout"] = json!("LinearVertical");
    folder.write("a.ldtk", project.to_string());
    assert_eq!(folder.json("collide --scene a.ldtk")["summary"]["rect"], 0);

    project["worldLayout"] = json!("Free");
    project["levels"][1]["worldDepth"] = json!(1);
    folder.write("a.ldtk", project.to_string());
    folder
        .run("collide --scene a.ldtk")
        .refused(&["above each other", "FILE#LEVEL"]);
}

#[test]
fn an_entitys_tile_is_fitted_to_its_box_as_its_kind_says() {
    let folder = Folder::new();
    folder.png("t.png", &block(8, 8));
    let modes = [
        ("Stretch", json!([rect(88, 34, 24, 16)])),
        ("FitInside", json!([rect(92, 34, 16, 16)])),
        ("FullSizeUncropped", json!([rect(96, 42, 8, 8)])),
        ("Cover", json!([rect(88, 35, 24, 15)])),
        (
            "Repeat",
            Value::from_iter((0..6).map(|copy| rect(88 + copy % 3 * 8, 34 + copy / 3 * 8, 8, 8))),
        ),
        (
            "NineSlice",
            json!(
                [
                    [88, 34, 2],
                    [88, 42, 2],
                    [90, 34, 6],
                    [96, 34, 6],
                    [102, 34, 6],
                    [108, 34, 4],
                    [90, 42, 6],
                    [96, 42, 6],
                    [102, 42, 6],
                    [108, 42, 4]
                ]
                .map(|[x, y, w]| rect(x, y, w, 8))
            ),
        ),
    ];
    let entity = |tileset: i32| {
        json!({
            "__identifier": "Door", "__pivot": [0.5, 1], "defUid": 3, "px": [100, 50], "width": 24, "height": 16,
            "__tile": {"tilesetUid": tileset, "x": 0, "y": 0, "w": 8, "h": 8},
        })
    };
    for (mode, expected) in modes {
        let layer = json!({"__identifier": "Things", "entityInstances": [entity(7), entity(8), {"__identifier": "Spawn", "__tile": null}]});
        let mut project = project_with(json!([level("One", 0, json!([layer]))]));
        project["defs"]["entities"] = json!([{"uid": 3, "tileRenderMode": mode, "nineSliceBorders": if mode == "NineSlice" { json!([0, 0, 0, 2]) } else { json!([]) }}]);
        folder.write("a.ldtk", project.to_string());
        assert_eq!(sprite_rects(&folder, "a.ldtk"), expected, "{mode}");
    }
    assert_warns(
        &folder,
        "collide --scene a.ldtk --between Door,Things",
        &["no tile from an image file (2)"],
    );
}

#[test]
#[ignore = "needs ../shared"]
fn real_projects_give_a_sprite_for_each_tile() {
    fn tiles_in(level: &Value) -> usize {
        let layers = level["layerInstances"].as_array().unwrap().iter();
        let lists = layers.flat_map(|layer| [&layer["gridTiles"], &layer["autoLayerTiles"]]);
        lists.map(|list| list.as_array().unwrap().len()).sum()
    }

    let folder = Folder::copy_of(&corpus("ldtk"));
    for name in [
        "AutoLayers_2_stamps.ldtk",
        "Entities.ldtk",
        "Typical_2D_platformer_example.ldtk",
    ] {
        for level in folder.stored(name)["levels"].as_array().unwrap() {
            let result = folder.json(&format!(
                "collide --scene {name}#{} --tests rect",
                level["identifier"].as_str().unwrap()
            ));
            let sprites = result["sprites"].as_array().unwrap();
            let tiles = sprites.iter().filter(|sprite| sprite["cell"].is_array());
            assert_eq!(tiles.count(), tiles_in(level), "{name}");
        }
    }
}

#[test]
fn a_tile_that_is_larger_than_its_cell_hangs_from_the_pivot_and_flips_with_the_cell() {
    let folder = Folder::new();
    folder.png("t.png", &block(32, 32));
    for (pivot, flips, expected) in [(0, 0, [48, 48]), (0, 1, [32, 48]), (1, 0, [32, 32])] {
        let layer = tile_layer(
            "Ground",
            "gridTiles",
            json!([{"px": [48, 48], "src": [0, 0], "f": flips}, {"px": [0, 0], "src": [-1, -1]}]),
        );
        let mut project = project_with(json!([level("One", 0, json!([layer]))]));
        project["defs"]["tilesets"][0]["tileGridSize"] = json!(32);
        project["defs"]["layers"] = json!([{"uid": 0, "tilePivotX": pivot, "tilePivotY": pivot}]);
        folder.write("a.ldtk", project.to_string());
        assert_eq!(
            sprite_rects(&folder, "a.ldtk"),
            json!([rect(expected[0], expected[1], 32, 32)])
        );
    }
}

#[test]
fn levels_in_a_line_lie_48_px_apart() {
    let folder = with_sheet();
    let mut project = project_with(json!([
        level("One", 0, json!([])),
        level("Two", 0, json!([ground()]))
    ]));
    project["worldLayout"] = json!("LinearHorizontal");
    folder.write("a.ldtk", project.to_string());
    assert_eq!(sprite_rects(&folder, "a.ldtk")[0], rect(81, 2, 3, 7));
}
