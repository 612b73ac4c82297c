//! Tiled's maps as scenes, held against Tiled's own drawing of them.

use std::path::Path;

use image::RgbaImage;
use roxmltree::{Document, Node};
use spritebounds::{Query, SceneBuilder, SceneOptions, Test};

use super::art;
use super::tiled::{rasterized, tiled};
use crate::support::*;

/// Tiled's picture of the tiles in a map, without its shape objects and image layers.
fn drawn_by_tiled(map: &Path, document: &Document) -> RgbaImage {
    let is_shape = |node: &Node| {
        node.has_tag_name("object") && !node.has_attribute("gid") && !node.has_attribute("template")
    };
    let mut copy = document.input_text().to_string();
    for shape in document.descendants().filter(is_shape).rev() {
        copy.replace_range(shape.range(), "");
    }
    // The copy lies elsewhere, so its paths must be absolute.
    let home = map.parent().unwrap().display();
    for name in ["source", "template"] {
        copy = copy.replace(&format!(" {name}=\""), &format!(" {name}=\"{home}/"));
    }
    let folder = Folder::new();
    folder.write("copy.tmx", &copy);

    // The rasterizer does not load templates, so the editor fills them in first.
    if copy.contains("template=") {
        let detach = [
            "--detach-templates",
            "--export-map",
            "tmx",
            "copy.tmx",
            "copy.tmx",
        ];
        Run::of(tiled(&folder, "tiled").args(detach)).ok();
    }
    let image_layers = document
        .descendants()
        .filter(|node| node.has_tag_name("imagelayer"));
    let hidden: Vec<&str> = image_layers
        .filter_map(|layer| layer.attribute("name"))
        .collect();
    rasterized(&folder, "copy.tmx", &hidden)
}

/// The least value of an attribute on any element with one of these tags.
fn least(document: &Document, tags: &[&str], attribute: &str) -> Option<f64> {
    let elements = document
        .descendants()
        .filter(|node| tags.contains(&node.tag_name().name()));
    let values = elements.filter_map(|node| node.attribute(attribute)?.parse().ok());
    values.reduce(f64::min)
}

/// Where Tiled's picture starts along an axis. That is at the first chunk of an infinite map, and
/// it makes room for layers' offsets.
fn picture_start(document: &Document, axis: &str, tile_side: &str) -> f64 {
    const LAYERS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];
    let tile = least(document, &["map"], tile_side).unwrap();
    let chunk = least(document, &["chunk"], axis).unwrap_or(0.0);
    let offset = least(document, &LAYERS, &format!("offset{axis}")).unwrap_or(0.0);
    chunk * tile + offset.min(0.0).floor()
}

/// How much of a side of Tiled's picture lies within the map.
fn probed_length(document: &Document, side: &str, drawn: u32) -> u32 {
    if document.input_text().contains("<chunk") || !document.input_text().contains("orthogonal") {
        return drawn;
    }
    let of_map = |attribute: &str| least(document, &["map"], attribute).unwrap() as u32;
    drawn.min(of_map(side) * of_map(&format!("tile{side}")))
}

/// Probes our scene at every few pixels of Tiled's drawing, wherever that is not at an edge.
fn assert_placed_as_tiled_draws(map: &Path) {
    let text = std::fs::read_to_string(map).unwrap();
    let document = Document::parse(&text).unwrap();
    let drawn = drawn_by_tiled(map, &document);
    let is_solid = |x: u32, y: u32| drawn.get_pixel(x, y)[3] > 0;
    let mut spots = Vec::new();
    let width = probed_length(&document, "width", drawn.width());
    let height = probed_length(&document, "height", drawn.height());
    for y in (2..height - 2).step_by(3) {
        for x in (2 + y % 5..width - 2).step_by(5) {
            let is_alike =
                |near: u32| is_solid(x + near % 5 - 2, y + near / 5 - 2) == is_solid(x, y);
            if (0..25).all(is_alike) {
                spots.push((x, y));
            }
        }
    }

    let mut builder = SceneBuilder::new(&SceneOptions::default());
    builder.add_file(map);
    let mut world = builder.build().unwrap().world().clone();
    let sprites = world.len();
    let probe = plain_body(&mut world, &block(1, 1));
    let left = picture_start(&document, "x", "tilewidth");
    let top = picture_start(&document, "y", "tileheight");
    for &(x, y) in &spots {
        world
            .place(probe, left + f64::from(x), top + f64::from(y))
            .unwrap();
    }
    let query = Query::new(&[Test::Pixel])
        .between((0..sprites).collect(), (sprites..world.len()).collect());
    let mut hits = vec![false; spots.len()];
    for pair in world.pairs(&query).unwrap().0 {
        hits[pair.sprites().1 - sprites] = true;
    }

    assert!(hits.contains(&true) && hits.contains(&false));
    for (&(x, y), &hit) in spots.iter().zip(&hits) {
        assert_eq!(hit, is_solid(x, y), "{} at {x},{y}", map.display());
    }
}

#[test]
#[ignore = "needs ../shared and Tiled"]
fn real_maps_are_placed_as_tiled_draws_them() {
    let entries = walkdir::WalkDir::new(corpus("atlases/tiled")).into_iter();
    let files = entries.map(|entry| entry.unwrap().into_path());
    let maps: Vec<_> = files
        .filter(|path| path.extension() == Some("tmx".as_ref()))
        .collect();
    assert_eq!(maps.len(), 5);
    for map in &maps {
        assert_placed_as_tiled_draws(map);
    }
}

#[test]
#[ignore = "needs Tiled"]
fn flipped_turned_and_stretched_tiles_are_placed_as_tiled_draws_them() {
    let folder = Folder::new();
    folder.png("t.png", &art()[0].1);
    // The three highest bits of a tile's id flip it.
    let gids = (0..8u32).map(|flips| flips << 29 | 1);
    let middle_row: Vec<String> = gids.clone().map(|gid| gid.to_string()).collect();
    let empty_row = ["0"; 8].join(",");
    let cells = format!("{empty_row},{},{empty_row}", middle_row.join(","));
    let mut objects = String::new();
    for (gid, id) in gids.zip(1..) {
        let [x, width, rotation] = [110 * id - 40, 41 + 9 * id, 25 * (id - 1)];
        objects += &format!(
            r#"<object id="{id}" gid="{gid}" x="{x}" y="300" width="{width}" height="70"
                rotation="{rotation}"/>"#
        );
    }
    for alignment in ["unspecified", "center", "topright"] {
        let map = format!(
            r#"<map version="1.8" orientation="orthogonal" width="8" height="3" tilewidth="120"
                tileheight="140">
            <tileset firstgid="1" name="t" tilewidth="60" tileheight="48" tilecount="1" columns="1"
                objectalignment="{alignment}">
                <tileoffset x="5" y="-7"/><image source="t.png" width="60" height="48"/></tileset>
            <group name="g" offsetx="6"><layer name="l" width="8" height="3" offsety="9">
                <data encoding="csv">{cells}</data></layer></group>
            <objectgroup name="o">{objects}</objectgroup></map>"#
        );
        assert_placed_as_tiled_draws(&folder.write("m.tmx", map));
    }
}

#[test]
#[ignore = "needs Tiled"]
fn maps_of_each_orientation_and_encoding_are_placed_as_tiled_draws_them() {
    let folder = Folder::new();
    folder.png("t.png", &art()[0].1);
    let staggers = ["x", "y"].map(|axis| {
        ["odd", "even"].map(|index| format!(r#"staggeraxis="{axis}" staggerindex="{index}""#))
    });
    let mut orientations = vec![r#""orthogonal""#.to_string(), r#""isometric""#.into()];
    for stagger in staggers.as_flattened() {
        orientations.push(format!(r#""staggered" {stagger}"#));
        orientations.push(format!(r#""hexagonal" {stagger} hexsidelength="44""#));
    }
    // The four highest bits flip or turn a tile.
    let cells: Vec<String> = (0..16u32)
        .map(|flags| (flags << 28 | 1).to_string())
        .collect();
    for orientation in orientations {
        let map = format!(
            r#"<map version="1.8" orientation={orientation} width="4" height="4" tilewidth="180" tileheight="132">
            <tileset firstgid="1" name="t" tilewidth="60" tileheight="48" tilecount="1" columns="1">
                <tileoffset x="5" y="-7"/><image source="t.png" width="60" height="48"/></tileset>
            <layer name="l" width="4" height="4"><data encoding="csv">{}</data></layer>
            <objectgroup name="o"><object id="1" gid="1" x="200" y="170" width="90" height="48" rotation="30"/>
                <object id="2" gid="2147483649" x="310" y="260" width="60" height="48"/></objectgroup></map>"#,
            cells.join(",")
        );
        assert_placed_as_tiled_draws(&folder.write("m.tmx", map));

        Run::of(tiled(&folder, "tiled").args(["--export-map", "json", "m.tmx", "m.json"])).ok();
        assert!(rasterized(&folder, "m.json", &[]) == rasterized(&folder, "m.tmx", &[]));
        let sprites = |map: &str| {
            let result = folder.json(&format!("collide --scene {map}"));
            ["x", "y", "rect", "circle"].map(|field| column(&result, "sprites", field))
        };
        assert_eq!(sprites("m.json"), sprites("m.tmx"), "{orientation}");
    }
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_finds_the_shapes_in_an_updated_json_tileset() {
    let folder = Folder::new();
    folder.png("t.png", &art()[0].1);
    folder.write(
        "t.json",
        r#"{"type": "tileset", "name": "t", "tilewidth": 60, "tileheight": 48, "image": "t.png"}"#,
    );
    for shape in ["rect", "circle", "polygon"] {
        folder
            .run(&format!(
                "export t.json --shape {shape} --to tiled -o out/t.json"
            ))
            .ok();
        Run::of(
            tiled(&folder, "tiled")
                .args(["--export-tileset", "tsx"])
                .args(["out/t.json", "out/theirs.tsx"].map(|file| folder.path(file))),
        )
        .ok();
        let iou = |file: &str| {
            folder.json(&format!("check {file}"))["frames"][0]["iou"]
                .as_f64()
                .unwrap()
        };
        assert_near(iou("out/theirs.tsx"), iou("out/t.json"), 1e-4);
    }
}
