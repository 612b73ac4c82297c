//! Hitbox files, slices and tiles' shapes, through every command.

use serde_json::{Value, json};
use spritebounds::{Duel, FitOptions, Mask, ShapeKind};

use crate::fixtures::{aseprite_with_slices, gif};
use crate::support::*;

/// Replaces the first hitbox of a frame's entry.
pub fn set_shape(entry: &mut Value, kind: &str, shape: Value) {
    let old = entry["shape"].as_str().unwrap().to_string();
    entry.as_object_mut().unwrap().remove(&old);
    entry["shape"] = kind.into();
    entry[kind] = shape;
}

/// `ball.png` and `dot.png`, with their rects in `h.json`.
fn with_hitboxes() -> Folder {
    let folder = Folder::new();
    folder.png("ball.png", &disc(20));
    folder.png("dot.png", &block(4, 4));
    folder
        .run("export ball.png dot.png --shape rect --fit enclose --to json -o h.json")
        .ok();
    folder
}

fn edit_ball(folder: &Folder, kind: &str, shape: Value) {
    folder.edit("h.json", |file| {
        set_shape(&mut file["frames"][0], kind, shape)
    });
}

fn add_boxes(folder: &Folder) {
    folder.edit("h.json", |file| {
        file["frames"][0]["box"] = "body".into();
        file["frames"][0]["boxes"] =
            json!({"attack": {"shape": "rect", "rect": rect(30, 0, 6, 6)}});
    });
}

/// Three frames, with "attack" on the second alone and "hurt" on all.
fn with_slices() -> Folder {
    let folder = Folder::new();
    let attack = [[1, 10, 2, 6, 3], [2, 0, 0, 0, 0]];
    let slices = [("attack", &attack[..]), ("hurt", &[[0, 3, 3, 6, 6]])];
    folder.write(
        "hero.aseprite",
        aseprite_with_slices(&vec![disc(12); 3], &[], &slices),
    );

    folder.png("sheet.png", &disc(12));
    let key =
        |[frame, x, y, w, h]: &[i32; 5]| json!({"frame": frame, "bounds": rect(*x, *y, *w, *h)});
    let slices = slices
        .map(|(name, keys)| json!({"name": name, "keys": Value::from_iter(keys.iter().map(key))}));
    let frames = [0, 1, 2]
        .map(|index| json!({"filename": format!("hero_{index}"), "frame": rect(0, 0, 12, 12)}));
    let atlas = json!({"frames": frames, "meta": {"image": "sheet.png", "slices": slices}});
    folder.write("hero.json", atlas.to_string());
    folder
}

#[test]
fn an_unedited_file_measures_and_exports_as_its_art_does() {
    let folder = Folder::with_samples();
    folder.write(
        "blink.gif",
        gif(&[image_of(&disc(9)), image_of(&block(9, 9))]),
    );
    folder.png("run/walk_1.png", &disc(7));
    folder.png("run/walk_2.png", &disc(8));
    let inputs = [
        "samples/ship.png blink.gif run --animation auto",
        "samples/slime-hop.png --grid 16 --animation back=2-0 --threshold 9",
        "samples/slime-hop.png#2 --grid 16",
    ];
    for (art, kind) in inputs.into_iter().zip(["polygon", "capsule", "obb"]) {
        let art = format!("{art} --fit enclose");
        folder
            .run(&format!("export {art} --shape {kind} --to json -o h.json"))
            .ok();
        for frame in folder.json(&format!("compare h.json --shapes {kind}"))["frames"]
            .as_array()
            .unwrap()
        {
            for field in ["hits", "false_hits", "iou", "worst_gap"] {
                assert_eq!(
                    frame["shapes"]["hitbox"][field],
                    frame["shapes"][kind][field]
                );
            }
        }
        for target in ["godot", "tiled", "json"] {
            folder
                .run(&format!(
                    "export {art} --shape {kind} --to {target} -o direct/"
                ))
                .ok();
            folder
                .run(&format!("export h.json --to {target} -o converted/"))
                .ok();
        }
        folder
            .shell("diff -r direct converted && rm -r direct converted")
            .ok();
    }
}

#[test]
fn every_reproduce_command_shows_its_mistake() {
    let folder = with_hitboxes();
    add_boxes(&folder);
    edit_ball(
        &folder,
        "hull",
        json!({"points": [[0, 0], [4, 9], [0, 16], [16, 12]]}),
    );
    folder.png(
        "it's.png",
        &mask("##...... ##...... ######## #.....## #......."),
    );
    let cases = [
        "it's.png --shapes all --fit balanced --max-vertices 4",
        "it's.png --shapes hull --against ball.png --against-shape pixels",
        "it's.png --against h.json#ball",
        "it's.png --against h.json#0 --against-box attack",
        "h.json#ball.png --against-shape circle",
        "h.json#ball --box attack --against dot.png",
    ];
    let mut shown = [0, 0];
    for case in cases {
        let result = folder.json(&format!("compare {case}"));
        for (name, shape) in result["frames"][0]["shapes"].as_object().unwrap() {
            let faults = [
                ("reproduce", "false_hits"),
                ("reproduce_missed", "missed_hits"),
            ];
            for (index, (field, count)) in faults.into_iter().enumerate() {
                assert_eq!(shape[field].is_string(), shape[count] != 0, "{case}");
                let Some(command) = shape[field].as_str() else {
                    continue;
                };
                let pair = &folder.shell(&format!("{command} --json")).ok().json()["pairs"][0];
                let by_shape = pair.get("hitbox").unwrap_or(&pair[name]);
                assert_eq!(
                    [by_shape, &pair["pixel"]],
                    [index == 0, index == 1],
                    "{command}"
                );
                if index == 0 {
                    assert_eq!(pair["gap"], shape["worst_gap"], "{command}");
                }
                shown[index] += 1;
            }
        }
    }
    assert!(shown[0] > 10 && shown[1] > 5, "{shown:?}");
}

#[test]
fn a_reproduce_command_finds_a_hitbox_by_any_name() {
    let folder = with_hitboxes();
    for name in ["arm, left", "a,flip_x", ",a,,", "it's@1,2", "a=b#c"] {
        folder.edit("h.json", |file| {
            file["frames"][0]["boxes"] =
                json!({name: {"shape": "rect", "rect": rect(30, 0, 6, 6)}});
        });
        let compare =
            format!("spritebounds compare h.json#ball --box \"{name}\" --against dot.png");
        let result = folder.shell(&format!("{compare} --json")).ok().json();
        let hitbox = &result["frames"][0]["shapes"]["hitbox"];
        let command = hitbox["reproduce"].as_str().unwrap();
        let pair = &folder.shell(&format!("{command} --json")).ok().json()["pairs"][0];
        assert_eq!(pair["hitbox"], true, "{command}");
        assert_eq!(pair["gap"], hitbox["worst_gap"], "{command}");
    }
}

#[test]
fn the_worst_missed_hit_is_the_deepest() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let [ours, theirs] = [0; 2].map(|_| random_mask(&mut rng, 7));
        let elsewhere = random_mask(&mut rng, 4)
            .fit(ShapeKind::Rect, &FitOptions::default())
            .unwrap();
        let play = Duel::new(&ours, &theirs)
            .unwrap()
            .measure(&elsewhere, None)
            .unwrap();

        let hits = |mask: &Mask, [dx, dy]: [f64; 2]| {
            let mut pixels = (0..7).flat_map(|y| (0..7).map(move |x| (x, y)));
            pixels.any(|(x, y)| {
                theirs.get(x, y)
                    && mask.get((x as i32 + dx as i32) as u32, (y as i32 + dy as i32) as u32)
            })
        };
        let bounds = elsewhere.bounds();
        let is_inside = |x: u32, y: u32| {
            (bounds.x..bounds.right()).contains(&x.into())
                && (bounds.y..bounds.bottom()).contains(&y.into())
        };
        let hitbox = Mask::from_fn(4, 4, is_inside);
        let (real, clear): (Vec<_>, Vec<_>) =
            offsets_within(8).partition(|&offset| hits(&ours, offset));
        let depth = |[x, y]: [f64; 2]| {
            clear
                .iter()
                .map(|[cx, cy]| (cx - x).hypot(cy - y))
                .fold(f64::MAX, f64::min)
        };
        let missed = real.into_iter().filter(|&offset| !hits(&hitbox, offset));
        assert_near(
            play.worst_depth,
            missed.map(depth).fold(0.0, f64::max),
            1e-9,
        );
    }
}

#[test]
fn each_sprite_gets_the_hitbox_that_is_asked_for() {
    let folder = with_hitboxes();
    add_boxes(&folder);
    folder.png("other.png", &disc(6));
    let kinds = |arguments: &str| {
        let hitboxes = column(
            &folder.json(&format!("collide --tests hitbox {arguments}")),
            "sprites",
            "hitbox",
        );
        Value::from_iter(
            hitboxes
                .as_array()
                .unwrap()
                .iter()
                .map(|hitbox| hitbox["shape"].clone()),
        )
    };
    assert_eq!(
        kinds(
            "ball.png other.png ball.png@0,0,shape=capsule dot.png@0,0,box=attack --hitboxes h.json --shape hull"
        ),
        json!(["rect", "hull", "capsule", null])
    );

    folder.write("level.csv", "file,x,y,group,box,flip_x\nball.png,0,0,hero,attack,yes\ndot.png,-14,2,foe,,\ndot.png,8,8,foe,,\n");
    let arguments = "collide --scene level.csv --hitboxes h.json --between hero,foe";
    let result = folder.json(&format!("{arguments} --tests hitbox,pixel"));
    assert_eq!(result["sprites"][0]["hitbox"]["rect"], rect(-16, 0, 6, 6));
    assert_eq!(column(&result, "pairs", "hitbox"), json!([true, false]));
    assert_eq!(result["summary"]["false_hits"], json!({"hitbox": 1}));
    assert_eq!(result["summary"]["missed_hits"], json!({"hitbox": 1}));
    assert_eq!(
        folder
            .run(&format!("{arguments} --summary --fail-on hitbox"))
            .code,
        Some(1)
    );
    folder
        .run(arguments)
        .refused(&["--hitboxes", "--tests hitbox"]);
}

#[test]
fn scenes_with_their_own_shape_and_box_fields_still_open() {
    let folder = with_hitboxes();
    folder.write(
        "a.csv",
        "file,x,y,shape,box,box\nball.png,0,0,blob,1,2\ndot.png,8,8,,,\n",
    );
    folder.write("a.json", r#"[{"file": "ball.png", "x": 0, "y": 0, "shape": {"r": 1}}, {"file": "dot.png", "x": 8, "y": 8}]"#);
    for scene in ["a.csv", "a.json"] {
        let run = folder
            .run(&format!("collide --scene {scene} --summary --json"))
            .ok();
        assert_eq!(
            (&run.json()["summary"]["pixel"], run.err.as_str()),
            (&json!(1), "")
        );
    }
}

#[test]
fn a_tile_collides_by_its_own_shapes() {
    let folder = Folder::new();
    folder.png("tile.png", &block(16, 16));
    folder.png("dot.png", &block(2, 2));
    let map = |objects: &str| {
        let tile = format!(
            r#"<tile id="0"><image source="tile.png" width="16" height="16"/><objectgroup>{objects}</objectgroup></tile>"#
        );
        let tileset = format!(
            r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" columns="0">{tile}</tileset>"#
        );
        // The tile is flipped left to right.
        let layer = r#"<objectgroup name="a"><object id="1" gid="2147483649" x="0" y="16" width="16" height="16"/></objectgroup>"#;
        let size = r#"width="1" height="1" tilewidth="16" tileheight="16""#;
        folder.write(
            "m.tmx",
            format!(r#"<map version="1.8" orientation="orthogonal" {size}>{tileset}{layer}</map>"#),
        );
    };
    map(
        r#"<object id="1" x="0" y="16"><polygon points="0,0 8,0 8,-8"/></object>
        <object id="2" x="8" y="0" width="8" height="4"><ellipse/></object>"#,
    );
    let arguments = "collide dot.png@9,12 dot.png@3,1 dot.png@13,7 dot.png@1,10 --scene m.tmx";
    let result = folder.json(&format!("{arguments} --tests hitbox,pixel"));
    assert_eq!(
        column(&result, "pairs", "hitbox"),
        json!([true, true, false, false])
    );

    map(r#"<object id="1" x="0" y="0"><polygon points="0,0 8,8 8,0 0,8"/></object>"#);
    folder.run(arguments).ok();
    folder
        .run(&format!("{arguments} --tests hitbox"))
        .refused(&["m.tmx", "frame \"tile\"", "crosses itself"]);
}

#[test]
fn a_tile_without_shapes_among_solid_ones_hits_nothing() {
    let folder = Folder::with_samples();
    folder.copy_in(&project("examples/tiled"), "examples/tiled");
    let collide = "collide --scene examples/tiled/level.tmx --between coins,ground --tests hitbox";
    let hits = |flags: &str| {
        let result = folder.json(&format!("{collide} {flags}"));
        result["pairs"].as_array().unwrap().len()
    };
    // One coin lies in a bush. While no tile has shapes, the bush is fitted like the rest.
    let with_the_bush = hits("");
    let tileset = "examples/tiled/terrain.tsx";
    let export =
        format!("export {tileset} --role tile --solid 0-6 --to tiled -o {tileset} --force");
    folder.run(&export).ok();

    assert_eq!(hits(""), with_the_bush - 1);
    assert!(folder.run(collide).ok().err.contains("hit nothing"));
    assert_eq!(hits("--shape polygon"), with_the_bush);
    assert_eq!(hits("--role tile"), with_the_bush);
}

#[test]
fn slices_become_named_hitboxes_on_their_frames() {
    let folder = with_slices();
    for art in ["hero.aseprite", "hero.json"] {
        let hint = folder
            .run(&format!("export {art} --to json -o h.json"))
            .ok();
        assert!(hint.err.contains("--slices all") && !folder.text("h.json").contains("\"boxes\""));

        folder
            .run(&format!("export {art} --slices all --to json -o h.json"))
            .ok();
        let hurt = json!({"shape": "rect", "rect": rect(3, 3, 6, 6)});
        let attack = json!({"shape": "rect", "rect": rect(10, 2, 6, 3)});
        let expected = json!([{"hurt": hurt}, {"attack": attack, "hurt": hurt}, {"hurt": hurt}]);
        assert_eq!(
            column(&folder.stored("h.json"), "frames", "boxes"),
            expected
        );
        assert_eq!(
            column(&folder.json("analyze h.json"), "frames", "boxes"),
            expected
        );
        folder.run("check h.json --box hurt --max-overhang 0").ok();

        let frames = &folder.json(&format!("compare {art} --box attack"))["frames"];
        assert_eq!(
            [0, 1, 2].map(|index| frames[index]["shapes"]["hitbox"].is_null()),
            [true, false, true]
        );
        let hits = |frame: u8| {
            let arguments = format!(
                "collide {art}#{frame}@0,0,box=attack sheet.png@14,0,shape=rect --tests hitbox"
            );
            folder.json(&arguments)["summary"]["hitbox"].clone()
        };
        assert_eq!([0, 1].map(hits), [0, 1]);
        folder
            .run(&format!(
                "export {art} sheet.png --slices hurts --to json -o no.json"
            ))
            .refused(&[art, "\"hurts\"", "\"hurt\""]);
        assert!(!folder.path("no.json").exists());
    }
}

#[test]
fn every_export_carries_named_hitboxes() {
    let folder = with_hitboxes();
    add_boxes(&folder);
    for target in ["phaser-arcade", "phaser-matter"] {
        folder
            .run(&format!("export h.json --to {target} -o {target}.json"))
            .ok();
    }
    let arcade = &folder.stored("phaser-arcade.json")["ball"]["boxes"]["attack"];
    assert_eq!([&arcade["offsetX"], &arcade["width"]], [30, 6]);
    let matter = &folder.stored("phaser-matter.json")["ball"]["boxes"]["attack"];
    assert_eq!(
        matter["fixtures"][0]["vertices"][0][2],
        json!({"x": 36, "y": 6})
    );

    // Read back, the tile's own hitbox is without the further one.
    folder.run("export h.json --to tiled -o t.tsx").ok();
    let sprites =
        &folder.json("collide t.tsx#ball t.tsx#ball@0,0,box=attack --tests hitbox")["sprites"];
    assert_eq!(
        sprites[0]["hitbox"],
        json!({"shape": "rect", "rect": rect(0, 0, 20, 20)})
    );
    assert_eq!(sprites[1]["hitbox"]["rect"], rect(30, 0, 6, 6));

    folder
        .run("export h.json --box attack --to phaser-arcade -o only.json")
        .ok();
    let only = folder.stored("only.json");
    assert_eq!(
        [&only["ball"]["offsetX"], &only["dot"]],
        [&json!(30), &Value::Null]
    );
}

#[test]
fn an_engine_that_lacks_a_shape_says_so() {
    let folder = with_hitboxes();
    edit_ball(
        &folder,
        "capsule",
        json!({"a": [5, 6], "b": [15, 6], "r": 2}),
    );
    let run = folder
        .run("export h.json --to phaser-arcade -o a.json")
        .ok();
    assert!(
        run.err.contains("has no capsule, so \"ball\" got"),
        "{}",
        run.err
    );
    let body = &folder.stored("a.json")["ball"];
    assert_eq!(
        ["offsetX", "offsetY", "width", "height"].map(|field| &body[field]),
        [3, 4, 14, 4]
    );
}

#[test]
fn bad_hitboxes_get_one_line_from_every_command() {
    let faults = [
        ("circle", json!({"x": 5, "y": 5, "r": -3}), "radius is -3"),
        ("rect", rect(0, 0, 0, 4), "width is 0"),
        (
            "hull",
            json!({"points": [[0, 0], [8, 8], [8, 0], [0, 8]]}),
            "crosses itself at 4,4",
        ),
        ("obb", json!({"points": []}), "no area"),
        (
            "polygon",
            json!({"outlines": [{"points": [[0, 0], [9, 0], [0, 9]], "holes": [[[20, 0], [29, 0], [20, 9]]]}]}),
            "hole",
        ),
    ];
    let commands = [
        "analyze h.json",
        "compare h.json",
        "compare dot.png --against h.json#ball",
        "collide ball.png dot.png --hitboxes h.json --tests hitbox",
        "export h.json --to godot -o out/",
        "report h.json -o out.html",
    ];
    let assert_refused = |folder: &Folder, words: &str| {
        for command in commands {
            let run = folder
                .run(command)
                .refused(&["h.json: ", "frame \"ball\"", words, "; "]);
            assert_eq!(run.err.matches("error").count(), 1, "{}", run.err);
        }
        assert_ne!(folder.run("check h.json").code, Some(0));
    };
    for (kind, shape, words) in faults {
        let folder = with_hitboxes();
        edit_ball(&folder, kind, shape);
        assert_refused(&folder, words);
    }
    let folder = with_hitboxes();
    folder.png("ball.png", &disc(30));
    assert_refused(&folder, "made for other art");

    let folder = with_hitboxes();
    add_boxes(&folder);
    for command in [
        commands[0],
        commands[1],
        commands[3],
        commands[4],
        "check h.json",
    ] {
        folder.run(&format!("{command} --box atack")).refused(&[
            "h.json",
            "\"atack\"",
            "\"attack\", \"body\"",
        ]);
    }
    folder.png("other.png", &disc(5));
    folder
        .run("collide other.png other.png --hitboxes h.json --tests hitbox")
        .refused(&["h.json", "other art"]);
    folder
        .run("compare h.json -o ball.png")
        .refused(&["ball.png"]);
    folder
        .run("export h.json --to json -o h.json --force")
        .refused(&["h.json"]);
}

#[test]
fn an_edited_outline_gets_new_pieces() {
    let folder = with_hitboxes();
    let square = json!([[0, 0], [9, 0], [9, 9], [0, 9]]);
    let notched = json!([[0, 0], [0, 9], [9, 9], [3, 5], [9, 0]]);
    edit_ball(
        &folder,
        "polygon",
        json!({"outlines": [{"points": notched}], "pieces": [square]}),
    );
    let run = folder.run("export h.json --to json -o new.json").ok();
    assert!(run.err.contains("cut again from the outlines"));
    assert_eq!(
        folder.stored("new.json")["frames"][0]["polygon"]["pieces"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    assert_eq!(
        folder.json("check new.json")["frames"][0]["iou"],
        folder.json("check h.json")["frames"][0]["iou"]
    );
}

#[test]
fn overhang_and_exposed_art_have_a_gate_each() {
    let folder = with_hitboxes();
    let passes = |flags: &str| folder.run(&format!("check h.json {flags}")).code == Some(0);
    edit_ball(&folder, "circle", json!({"x": 10, "y": 10, "r": 4}));
    assert!(passes("--max-overhang 0") && !passes("--max-exposed 3"));
    assert!(passes("--max-distance 1 --max-exposed 7") && !passes("--max-distance 1"));
    edit_ball(&folder, "circle", json!({"x": 10, "y": 10, "r": 14}));
    assert!(!passes("--max-overhang 3") && passes("--max-exposed 0"));
}

#[test]
fn a_dither_that_nobody_would_notice_is_not_the_worst() {
    let folder = Folder::with_samples();
    folder.png(
        "samples/fog.png",
        &Mask::from_fn(16, 16, |x, y| (x + y) % 2 == 0),
    );
    let text = folder.run("compare samples").ok().out;
    let (table, worst) = text.split_once("off by the most").unwrap();
    assert!(table.contains("fog") && !worst.contains("fog"), "{text}");
}
