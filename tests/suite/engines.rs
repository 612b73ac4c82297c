//! Exports and maps, held against the programs that use them.

use std::path::Path;
use std::process::Command;

use image::{RgbaImage, imageops};
use serde_json::{Value, json};
use spritebounds::{
    Body, CircleKind, FitOptions, Mask, Query, SceneBuilder, SceneOptions, ShapeKind, Test,
    Transform,
};

use crate::fixtures::gif;
use crate::support::*;
use crate::validity::{Part, any_holds};

/// Probes cover this many px each way from the origin.
const REACH: u32 = 64;
/// On a 60x48 canvas.
const PIVOT: [u32; 2] = [15, 36];

fn art() -> [(&'static str, Mask); 3] {
    let hook = Mask::from_fn(60, 48, |x, y| {
        (20..53).contains(&x) && (4..25).contains(&y) && (x < 28 || y > 17)
    });
    let bar = Mask::from_fn(60, 48, |x, y| {
        (x + 8).abs_diff(y) < 5 && (20..70).contains(&(x + y))
    });
    let ring = Mask::from_fn(60, 48, |x, y| {
        (30..190).contains(&(x.abs_diff(40).pow(2) + y.abs_diff(30).pow(2)))
    });
    [("hook \"é\" [1]", hook), ("bar", bar), ("ring", ring)]
}

/// `atlas.json`, with trimmed frames of which the first two may be turned.
fn with_atlas(turned: bool) -> Folder {
    let folder = Folder::new();
    let mut page = RgbaImage::new(200, 64);
    let mut frames = json!({});
    for ((name, mask), place) in art().into_iter().zip(0..) {
        let r = mask.rect().unwrap();
        let trimmed = imageops::crop_imm(&image_of(&mask), r.x, r.y, r.w, r.h).to_image();
        imageops::replace(
            &mut page,
            &if turned && place < 2 {
                imageops::rotate90(&trimmed)
            } else {
                trimmed
            },
            2 + 64 * place,
            3,
        );
        let pivot = json!({"x": f64::from(PIVOT[0]) / 60.0, "y": f64::from(PIVOT[1]) / 48.0});
        frames[name] = json!({"frame": {"x": 2 + 64 * place, "y": 3, "w": r.w, "h": r.h},
            "rotated": turned && place < 2, "trimmed": true, "spriteSourceSize": r,
            "sourceSize": {"w": 60, "h": 48}, "pivot": pivot});
    }
    folder.image("atlas.png", &page);
    folder.write(
        "atlas.json",
        json!({"frames": frames, "meta": {"image": "atlas.png"}}).to_string(),
    );
    folder
}

/// The engine must draw `mask` with `origin` at its own origin, and hold just the points that the
/// shape holds.
fn assert_aligned(probe: &Value, mask: &Mask, kind: ShapeKind, origin: [u32; 2], slack: f64) {
    let parts = Part::all_of(&mask.fit(kind, &FitOptions::default()).unwrap());
    let cells = ["drawn", "body"].map(|field| probe[field].as_str().unwrap().as_bytes());
    assert_eq!(cells.map(<[u8]>::len), [(4 * REACH * REACH) as usize; 2]);
    let mut wrong = Vec::new();
    for (index, (drawn, held)) in (0..).zip(cells[0].iter().zip(cells[1])) {
        let [x, y] = [
            index % (2 * REACH) + origin[0],
            index / (2 * REACH) + origin[1],
        ]
        .map(|at| at.wrapping_sub(REACH));
        let near = [
            [0.0, 0.0],
            [-1.0, -1.0],
            [1.0, -1.0],
            [-1.0, 1.0],
            [1.0, 1.0],
        ]
        .map(|[dx, dy]| {
            [
                f64::from(x as i32) + 0.5 + dx * slack,
                f64::from(y as i32) + 0.5 + dy * slack,
            ]
        });
        let agrees = near
            .iter()
            .any(|&point| any_holds(&parts, point, 0.0) == (*held == b'#'));
        let on_seam = parts
            .iter()
            .filter(|part| part.holds(near[0], 1e-3))
            .count()
            > 1;
        wrong.extend(
            ((*drawn == b'#') != mask.get(x, y) || !(agrees || on_seam)).then_some((
                x as i32,
                y as i32,
                *drawn as char,
                *held as char,
            )),
        );
    }
    assert!(
        wrong.is_empty(),
        "{kind}: {} probes are wrong, such as {:?}",
        wrong.len(),
        wrong[0]
    );
}

#[test]
#[ignore = "needs godot3-server"]
fn godot_3_lines_shapes_up_with_sprites() {
    for &kind in ShapeKind::ALL {
        let folder = with_atlas(true);
        folder.write("project.godot", "config_version=4\n");
        folder.write("play.gif", gif(&art().map(|(_, mask)| image_of(&mask))));
        let written = folder.json(&format!(
            "export atlas.json play.gif --to godot3 --shape {kind} -o out"
        ))["written"]
            .clone();
        let files = written
            .as_array()
            .unwrap()
            .iter()
            .map(|file| format!("res://{}", file.as_str().unwrap()))
            .chain(["res://atlas.png".into()]);
        let (images, scenes): (Vec<_>, Vec<_>) = files.partition(|file| file.ends_with(".png"));
        folder.write(
            "job.json",
            json!({"images": images, "scenes": scenes, "steps": 3, "reach": REACH}).to_string(),
        );
        folder.write("probe.gd", include_str!("../probe.gd"));
        let run =
            Run::of(
                folder
                    .command("timeout")
                    .args(["120", "godot3-server", "-s", "probe.gd"]),
            );
        assert!(
            folder.path("probes.json").exists(),
            "{}{}",
            run.out,
            run.err
        );
        let probes: Value = serde_json::from_str(&folder.text("probes.json")).unwrap();
        for (step, (name, mask)) in art().iter().enumerate() {
            assert_aligned(&probes[format!("{name} 0")], mask, kind, PIVOT, 0.02);
            assert_aligned(&probes[format!("play {step}")], mask, kind, [30, 24], 0.02);
        }
    }
}

#[test]
#[ignore = "needs Chromium and the packages of tests/web"]
fn phaser_lines_shapes_up_with_sprites() {
    let cases = ShapeKind::ALL
        .iter()
        .map(|&kind| ("matter", kind))
        .chain([("arcade", ShapeKind::Rect), ("arcade", ShapeKind::Circle)]);
    for (engine, kind, turned) in
        cases.flat_map(|(engine, kind)| [(engine, kind, false), (engine, kind, true)])
    {
        let folder = with_atlas(turned);
        folder
            .run(&format!(
                "export atlas.json --to phaser-{engine} --shape {kind} -o out.json"
            ))
            .ok();
        let stem = if turned { "out-atlas" } else { "atlas" };
        let [image, atlas, hitboxes] = [
            format!("{stem}.png"),
            format!("{stem}.json"),
            "out.json".into(),
        ]
        .map(|name| folder.path(name));
        let job = folder.write(
            "job.json",
            json!({"engine": engine, "image": image, "atlas": atlas, "hitboxes": hitboxes,
                "reach": REACH})
            .to_string(),
        );
        let probes = Run::of(node("phaser.js").arg(job)).ok().json();
        // Matter makes polygons of circles, and Arcade rounds their centres down.
        let slack = if matches!(kind, ShapeKind::Circle | ShapeKind::Capsule) {
            0.8
        } else {
            0.02
        };
        for (name, mask) in art().iter() {
            assert_aligned(&probes[name], mask, kind, PIVOT, slack);
        }
    }
}

#[test]
#[ignore = "needs ../shared and the packages of tests/web"]
fn box2d_keeps_every_corner_of_every_piece() {
    let folder = Folder::new();
    for flags in [
        "polygon",
        "polygon --fit balanced",
        "hull --max-vertices 20",
    ] {
        Run::of(
            folder
                .binary()
                .args(format!("export --to phaser-matter -o out.json --shape {flags}").split(' '))
                .arg(corpus("art")),
        )
        .ok();
        assert!(
            Run::of(node("planck.js").arg(folder.path("out.json")))
                .ok()
                .out
                .trim()
                .parse::<u32>()
                .unwrap()
                > 592
        );
    }
}

fn tiled(folder: &Folder, program: &str) -> Command {
    let mut command = folder.command(program);
    command
        .env("QT_QPA_PLATFORM", "offscreen")
        .env("XDG_CONFIG_HOME", folder.path("config"));
    command
}

fn rasterized(folder: &Folder, map: &Path, hidden: &[String]) -> RgbaImage {
    let hide = hidden.iter().flat_map(|layer| ["--hide-layer", layer]);
    Run::of(
        tiled(folder, "tmxrasterizer")
            .arg("--no-smoothing")
            .args(hide)
            .arg(map)
            .arg("drawn.png"),
    )
    .ok();
    image::open(folder.path("drawn.png")).unwrap().into_rgba8()
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_lines_shapes_up_with_tiles() {
    for &kind in ShapeKind::ALL {
        let folder = with_atlas(true);
        folder
            .run(&format!(
                "export atlas.json --to tiled --shape {kind} -o out/ours.tsx"
            ))
            .ok();
        // Tiled reads the file and writes it again; its own text is then probed, and its own
        // drawing of each tile.
        Run::of(tiled(&folder, "tiled").args([
            "--export-tileset",
            "tsx",
            "out/ours.tsx",
            "out/theirs.tsx",
        ]))
        .ok();
        let text = folder.text("out/theirs.tsx");
        let document = roxmltree::Document::parse(&text).unwrap();
        for (tile, ((_, mask), gid)) in document
            .descendants()
            .filter(|node| node.has_tag_name("tile"))
            .zip(art().iter().zip(1..))
        {
            let map = format!(
                r#"<map version="1.8" orientation="orthogonal" width="1" height="1"
                    tilewidth="128" tileheight="128"><tileset firstgid="1" source="theirs.tsx"/>
        <objectgroup>
        <object gid="{gid}" x="64" y="112" width="60" height="48"/></objectgroup></map>"#
            );
            let drawn: String = rasterized(&folder, &folder.write("out/map.tmx", map), &[])
                .pixels()
                .map(|pixel| if pixel[3] > 127 { '#' } else { '.' })
                .collect();
            let parts: Vec<_> = tile
                .descendants()
                .filter(|node| node.has_tag_name("object"))
                .map(tiled_object)
                .collect();
            let centers = (0..128 * 128)
                .map(|index| [index % 128, index / 128].map(|at| f64::from(at) - 63.5));
            let body: String = centers
                .map(|point| {
                    if any_holds(&parts, point, 0.0) {
                        '#'
                    } else {
                        '.'
                    }
                })
                .collect();
            assert_aligned(
                &json!({"drawn": drawn, "body": body}),
                mask,
                kind,
                [0, 0],
                0.02,
            );
        }
        assert_eq!(
            folder.json("check out/theirs.tsx")["frames"][2]["exposed"]
                .as_f64()
                .map(|px| px < 0.01),
            Some(true)
        );
    }
}

fn tiled_object(object: roxmltree::Node) -> Part {
    let [x, y, w, h] = ["x", "y", "width", "height"].map(|name| {
        object
            .attribute(name)
            .map_or(0.0, |value| value.parse().unwrap())
    });
    let point = |pair: &str| {
        pair.split_once(',')
            .map(|(dx, dy)| {
                [
                    x + dx.parse::<f64>().unwrap(),
                    y + dy.parse::<f64>().unwrap(),
                ]
            })
            .unwrap()
    };
    match object
        .first_element_child()
        .map(|child| child.attribute("points"))
    {
        None => Part::rect(x, y, w, h),
        Some(None) => Part::circle(x + w / 2.0, y + h / 2.0, w / 2.0),
        Some(Some(points)) => Part::ring(points.split(' ').map(point).collect()),
    }
}

/// Probes our scene at every few pixels of Tiled's drawing, wherever that is not at an edge.
fn assert_placed_as_tiled_draws(map: &Path) {
    let text = std::fs::read_to_string(map).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let is_shape = |object: roxmltree::Node| {
        object.has_tag_name("object")
            && !object.has_attribute("gid")
            && !object.has_attribute("template")
    };
    // Tiled draws a copy without the shape objects, so the paths in that must be absolute.
    let mut copy = text.clone();
    for shape in document.descendants().filter(|&node| is_shape(node)).rev() {
        copy.replace_range(shape.range(), "");
    }
    let absolute = |copy: String, name: &str| {
        copy.replace(
            &format!(" {name}=\""),
            &format!(" {name}=\"{}/", map.parent().unwrap().display()),
        )
    };
    let images = document
        .descendants()
        .filter(|layer| layer.has_tag_name("imagelayer"));
    let (folder, hidden): (_, Vec<String>) = (
        Folder::new(),
        images
            .filter_map(|layer| layer.attribute("name").map(String::from))
            .collect(),
    );
    folder.write(
        "copy.tmx",
        ["source", "template"].into_iter().fold(copy, absolute),
    );
    // The rasterizer does not load templates, so the editor fills them in first.
    Run::of(tiled(&folder, "tiled").args([
        "--detach-templates",
        "--export-map",
        "tmx",
        "copy.tmx",
        "plain.tmx",
    ]))
    .ok();
    let drawn = rasterized(
        &folder,
        &folder.path(if text.contains("template=") {
            "plain.tmx"
        } else {
            "copy.tmx"
        }),
        &hidden,
    );

    // Tiled's picture starts at the first chunk of an infinite map, and makes room for layers'
    // offsets.
    let numbers = |tags: &[&str], name: &str| -> Vec<f64> {
        document
            .descendants()
            .filter(|node| tags.contains(&node.tag_name().name()))
            .filter_map(|node| node.attribute(name)?.parse().ok())
            .collect()
    };
    let corner = [
        ("x", "tilewidth", "offsetx"),
        ("y", "tileheight", "offsety"),
    ]
    .map(|(axis, tile, offset)| {
        let chunk = numbers(&["chunk"], axis)
            .into_iter()
            .reduce(f64::min)
            .unwrap_or(0.0)
            * numbers(&["map"], tile)[0];
        chunk
            + numbers(&["layer", "objectgroup", "imagelayer", "group"], offset)
                .into_iter()
                .fold(0.0, f64::min)
                .floor()
    });
    let size = [
        ("width", "tilewidth", drawn.width()),
        ("height", "tileheight", drawn.height()),
    ]
    .map(|(count, tile, drawn)| {
        if text.contains("<chunk") {
            drawn
        } else {
            drawn.min((numbers(&["map"], count)[0] * numbers(&["map"], tile)[0]) as u32)
        }
    });

    let mut builder = SceneBuilder::new(&SceneOptions::default());
    builder.add_file(map);
    let mut world = builder.build().unwrap().world().clone();
    let sprites = world.len();
    let probe =
        world.add_body(Body::new(&block(1, 1), &Transform::default(), CircleKind::Min).unwrap());
    let is_solid = |x: u32, y: u32| drawn.get_pixel(x, y)[3] > 0;
    let spots = (2..size[1] - 2)
        .step_by(3)
        .flat_map(|y| (2 + y % 5..size[0] - 2).step_by(5).map(move |x| (x, y)));
    let spots: Vec<(u32, u32)> = spots
        .filter(|&(x, y)| {
            (0..25).all(|near| is_solid(x + near % 5 - 2, y + near / 5 - 2) == is_solid(x, y))
        })
        .collect();
    for &(x, y) in &spots {
        world
            .place(probe, corner[0] + f64::from(x), corner[1] + f64::from(y))
            .unwrap();
    }
    let mut hit = vec![false; spots.len()];
    let query = Query::new(&[Test::Pixel])
        .between((0..sprites).collect(), (sprites..world.len()).collect());
    for pair in world.pairs(&query).unwrap().0.iter() {
        hit[pair.sprites().1 - sprites] = true;
    }
    let wrong: Vec<_> = spots
        .iter()
        .zip(&hit)
        .filter(|&(&(x, y), &hit)| hit != is_solid(x, y))
        .collect();
    println!(
        "{}: {} of {} probes differ",
        map.display(),
        wrong.len(),
        spots.len()
    );
    assert!(
        wrong.is_empty() && hit.contains(&true) && hit.contains(&false),
        "{}: {:?}",
        map.display(),
        wrong.first()
    );
}

#[test]
#[ignore = "needs ../shared and Tiled"]
fn real_maps_are_placed_as_tiled_draws_them() {
    let files = walkdir::WalkDir::new(corpus("atlases/tiled"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let maps: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "tmx"))
        .collect();
    assert_eq!(maps.len(), 5);
    for map in maps.iter() {
        assert_placed_as_tiled_draws(map);
    }
}

#[test]
#[ignore = "needs Tiled"]
fn flipped_turned_and_stretched_tiles_are_placed_as_tiled_draws_them() {
    let folder = Folder::new();
    folder.png("t.png", &art()[0].1);
    let gids = (0..8u32).map(|flags| flags << 29 | 1);
    let cells: Vec<String> = (0..24)
        .map(|cell| {
            gids.clone()
                .nth(cell % 8)
                .filter(|_| cell / 8 == 1)
                .unwrap_or(0)
                .to_string()
        })
        .collect();
    let objects: String = gids
        .zip(0..)
        .map(|(gid, i)| {
            format!(
                r#"<object id="{}" gid="{gid}" x="{}" y="300" width="{}" height="70"
                    rotation="{}"/>"#,
                i + 1,
                70 + 110 * i,
                50 + 9 * i,
                25 * i
            )
        })
        .collect();
    for alignment in ["unspecified", "center", "topright"] {
        assert_placed_as_tiled_draws(&folder.write(
            "m.tmx",
            format!(
                r#"<map version="1.8" orientation="orthogonal" width="8" height="3" tilewidth="120"
                tileheight="140">
            <tileset firstgid="1" name="t" tilewidth="60" tileheight="48" tilecount="1"
                columns="1" objectalignment="{alignment}"><tileoffset x="5" y="-7"/>
        <image source="t.png" width="60" height="48"/></tileset>
            <group name="g" offsetx="6"><layer name="l" width="8" height="3" offsety="9">
                <data encoding="csv">{}</data></layer></group>
                <objectgroup name="o">{objects}</objectgroup></map>"#,
                cells.join(",")
            ),
        ));
    }
}
