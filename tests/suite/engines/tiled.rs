//! Exported tilesets in Tiled.

use std::process::Command;

use image::RgbaImage;
use roxmltree::{Document, Node};

use super::*;

/// One of Tiled's programs, with no window and no settings of the user's.
pub(super) fn tiled(folder: &Folder, program: &str) -> Command {
    let mut command = folder.command(program);
    command.env("QT_QPA_PLATFORM", "offscreen");
    command.env("XDG_CONFIG_HOME", folder.path("config"));
    command
}

pub(super) fn rasterized(folder: &Folder, map: &str, hidden_layers: &[&str]) -> RgbaImage {
    let mut command = tiled(folder, "tmxrasterizer");
    for layer in hidden_layers {
        command.args(["--hide-layer", layer]);
    }
    Run::of(command.args(["--no-smoothing", map, "drawn.png"])).ok();
    image::open(folder.path("drawn.png")).unwrap().into_rgba8()
}

/// What Tiled draws of a tile whose top-left corner is in the middle of the probes.
fn drawn_tile(folder: &Folder, gid: usize) -> String {
    let map = format!(
        r#"<map version="1.8" orientation="orthogonal" width="1" height="1" tilewidth="128"
            tileheight="128"><tileset firstgid="1" source="theirs.tsx"/><objectgroup>
            <object gid="{gid}" x="64" y="112" width="60" height="48"/></objectgroup></map>"#
    );
    folder.write("out/map.tmx", map);
    let picture = rasterized(folder, "out/map.tmx", &[]);
    probe_of(picture.pixels().map(|pixel| pixel[3] > 127))
}

fn part_of(object: Node) -> Part {
    let number = |text: &str| text.parse::<f64>().unwrap();
    let [x, y, w, h] =
        ["x", "y", "width", "height"].map(|name| object.attribute(name).map_or(0.0, number));
    let corner = |pair: &str| {
        let (dx, dy) = pair.split_once(',').unwrap();
        [x + number(dx), y + number(dy)]
    };
    let Some(child) = object.first_element_child() else {
        return Part::rect(x, y, w, h);
    };
    match child.attribute("points") {
        Some(points) => Part::ring(points.split(' ').map(corner).collect()),
        None => Part::circle(x + w / 2.0, y + h / 2.0, w / 2.0),
    }
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_lines_shapes_up_with_tiles() {
    for &kind in ShapeKind::ALL {
        let folder = with_atlas(true);
        folder
            .run(&format!(
                "export atlas.json --to tiled --fit enclose --shape {kind} -o out/ours.tsx"
            ))
            .ok();
        // Tiled reads the file and writes it again, and its own text is probed.
        let resave = ["--export-tileset", "tsx", "out/ours.tsx", "out/theirs.tsx"];
        Run::of(tiled(&folder, "tiled").args(resave)).ok();
        let text = folder.text("out/theirs.tsx");
        let document = Document::parse(&text).unwrap();
        let tiles: Vec<Node> = document
            .descendants()
            .filter(|node| node.has_tag_name("tile"))
            .collect();
        for (index, (_, mask)) in art().iter().enumerate() {
            assert_drawn(&drawn_tile(&folder, index + 1), mask, [0, 0]);
            let objects = tiles[index]
                .descendants()
                .filter(|node| node.has_tag_name("object"));
            let parts: Vec<Part> = objects.map(part_of).collect();
            let holds = |pixel| any_holds(&parts, center_of(pixel), 0.0);
            let held = probe_of(probed_pixels([0, 0]).map(holds));
            assert_held(&held, &fitted_parts(mask, kind), [0, 0], 0.0);
        }
        let exposed = &folder.json("check out/theirs.tsx")["frames"][2]["exposed"];
        assert!(exposed.as_f64().unwrap() < 0.01);
    }
}
