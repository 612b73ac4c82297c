//! What the commands do with no flags.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use spritebounds::Mask;

use crate::advice::glow;
use crate::support::*;

/// A row of discs that grow, each in the middle of a cell of this size.
fn strip(frames: u32, [width, height]: [u32; 2]) -> Mask {
    Mask::from_fn(frames * width, height, |x, y| {
        let across = f64::from(x % width) + 0.5 - f64::from(width) / 2.0;
        let down = f64::from(y) + 0.5 - f64::from(height) / 2.0;
        across.hypot(down) < f64::from(width) * (0.3 + 0.02 * f64::from(x / width % 5))
    })
}

fn frames(folder: &Folder, arguments: &str) -> usize {
    folder.json(arguments)["frames"].as_array().unwrap().len()
}

#[test]
fn a_sheet_is_cut_and_one_line_says_so() {
    let folder = Folder::with_samples();
    let run = folder.run("analyze samples/slime-hop.png --json").ok();
    assert_eq!(
        run.json()["frames"],
        folder.json("analyze samples/slime-hop.png --grid 16")["frames"]
    );
    assert!(run.err.lines().count() == 1 && run.err.contains("6 frames of 16x16"));
    assert_eq!(frames(&folder, "analyze samples/fighter.png"), 8);
    let whole = folder
        .run("analyze samples/slime-hop.png --grid none --json")
        .ok();
    assert_eq!(
        (whole.json()["frames"][0]["size"].clone(), whole.err),
        (json!([96, 16]), String::new())
    );
    assert_eq!(read(folder.path("samples/slime-hop.png")).frames.len(), 1);
}

#[test]
fn things_that_only_repeat_are_not_cut() {
    let folder = Folder::new();
    let letters = [
        "### #.. #.# #.# ###",
        ".#. #.# ### #.# #.#",
        "#.# ### #.# #.# #.#",
        "### #.. ##. #.. ###",
    ]
    .map(mask);
    let is_in_shot = |x: u32, y: u32| {
        (3..9).contains(&(x % 12)) && (0..9).contains(&y.wrapping_sub(1 + x / 12 % 2))
    };
    let things = [
        (
            "fence",
            Mask::from_fn(96, 16, |x, y| {
                y % 8 == 4 || ((4..12).contains(&(x % 16)) && y >= x / 16 % 3)
            }),
        ),
        ("shots", Mask::from_fn(36, 12, is_in_shot)),
        (
            "word",
            Mask::from_fn(48, 15, |x, y| {
                letters[x as usize / 12].get(x % 12 / 3, y / 3)
            }),
        ),
        ("platform", block(96, 16)),
        ("wall_1x2", block(32, 64)),
        ("hero_16x16", disc(64)),
    ];
    for (name, thing) in things {
        folder.png(format!("{name}.png"), &thing);
        assert_eq!(frames(&folder, &format!("analyze {name}.png")), 1, "{name}");
    }
}

#[test]
fn a_numbered_file_among_single_frames_is_one_frame_too() {
    let folder = Folder::new();
    let sparks = strip(4, [16, 16]);
    let cloud = Mask::from_fn(64, 16, |x, y| x.abs_diff(32) + 3 * y.abs_diff(8) < 22);
    for (name, others, expected) in [("blast_", &cloud, 1), ("attack0", &sparks, 4)] {
        let file = format!("{name}9.png");
        folder.png(&file, &sparks);
        assert_eq!(frames(&folder, &format!("analyze {file}")), 4);
        folder.png(format!("{name}8.png"), others);
        folder.png(file.replace("09", "10").replace('9', "10"), others);
        assert_eq!(frames(&folder, &format!("analyze {file}")), expected);
        assert_eq!(frames(&folder, &format!("analyze {file} --grid auto")), 4);
    }
}

#[test]
fn a_name_gives_the_cell_if_it_fits() {
    let folder = Folder::new();
    folder.png("toys_40x60.png", &block(201, 60));
    folder.png("walls_1x2.png", &strip(8, [32, 64]));
    // The figure is 16 px, in cells of 48.
    folder.png("run_16x16.png", &strip(4, [48, 48]));
    for flags in ["", "--grid auto"] {
        let found = folder.json(&format!("analyze . {flags}"));
        assert_eq!(
            column(&found, "sheets", "cell"),
            json!([[48, 48], [40, 60], [32, 64]])
        );
    }
}

#[test]
fn the_games_own_files_beat_the_pixels() {
    let folder = Folder::new();
    folder.png("a.png", &strip(4, [16, 16]));
    let half = |name: &str, x| json!({"filename": name, "frame": rect(x, 0, 32, 16)});
    folder.write(
        "a.json",
        json!({"frames": [half("left", 0), half("right", 32)], "meta": {"image": "a.png"}})
            .to_string(),
    );
    assert_eq!(
        column(&folder.json("analyze a.png"), "frames", "name"),
        json!(["left", "right"])
    );
    assert_eq!(
        column(&folder.json("collide a.png a.png#right"), "sprites", "name"),
        json!(["left", "right"])
    );

    folder.png("game/b.png", &block(60, 20));
    folder.write("game/project.godot", "config_version=5\n");
    folder.write("game/b.tscn", "[gd_scene format=3]\n[ext_resource path=\"res://b.png\" id=\"1\"]\n[node name=\"B\" type=\"Sprite2D\"]\ntexture = ExtResource(\"1\")\nhframes = 5\n");
    assert_eq!(frames(&folder, "analyze game/b.png"), 5);
}

#[test]
fn an_argument_shows_a_sheets_first_frame_and_a_scene_file_keeps_its_meaning() {
    let folder = Folder::new();
    folder.png("s.png", &strip(4, [16, 16]));
    let names = |arguments: &str| column(&folder.json(arguments), "sprites", "name");
    assert_eq!(names("collide s.png s.png#3@4,0"), json!(["s_0", "s_3"]));
    folder.write("whole.csv", "file,x,y,frame\ns.png,0,0,\ns.png,4,0,0\n");
    assert_eq!(names("collide whole.csv"), json!(["s", "s"]));
    folder.write("cut.csv", "file,x,y,frame\ns.png,0,0,0\ns.png,4,0,2\n");
    assert_eq!(names("collide cut.csv"), json!(["s_0", "s_2"]));
}

#[test]
fn a_project_cuts_a_new_sheet_and_never_a_known_one_differently() {
    let folder = Folder::new();
    folder.write(
        "spritebounds.toml",
        "version = 1\n[[art]]\npath = \"art\"\n",
    );
    folder.png("art/one.png", &disc(16));
    folder.png("art/run.png", &strip(4, [16, 16]));
    let sizes = || {
        folder
            .shell("spritebounds update && spritebounds check")
            .ok();
        column(&folder.stored("hitboxes.json"), "frames", "size")
    };
    assert_eq!(sizes(), json!(vec![[16, 16]; 5]));

    folder.png("art/one.png", &strip(4, [16, 16]));
    folder.png("art/run.png", &block(32, 16));
    let as_they_were_cut = json!([[64, 16], [16, 16], [16, 16]]);
    assert_eq!(sizes(), as_they_were_cut);
    folder.rename("art/one.png", "art/a/first.png");
    folder.rename("art/run.png", "art/b/second.png");
    assert_eq!(sizes(), as_they_were_cut);
}

#[test]
fn the_plain_hitbox_is_that_of_an_object() {
    let folder = Folder::with_samples();
    folder.image("samples/glow.png", &glow());
    let shapes = |flags: &str| -> Vec<Value> {
        assert_eq!(
            folder.json(&format!("export samples {flags} -o h.json"))["errors"],
            json!([])
        );
        let stored = folder.stored("h.json");
        stored["frames"]
            .as_array()
            .unwrap()
            .iter()
            .map(|frame| frame[frame["shape"].as_str().unwrap()].clone())
            .collect()
    };
    assert_eq!(shapes(""), shapes("--role object"));

    assert_eq!(
        folder.json("export samples/glow.png -o h.json")["warnings"],
        json!([])
    );
    assert_near(
        folder.stored("h.json")["frames"][0]["circle"]["r"]
            .as_f64()
            .unwrap(),
        5.5,
        0.6,
    );
    folder.run("check h.json --min-iou 0.8").ok();
    folder
        .run("export samples/glow.png --fit enclose -o h.json")
        .ok();
    folder
        .run("check h.json --max-exposed 0 --threshold 1")
        .ok();
    assert!(
        folder.json("analyze samples/glow.png")["frames"][0]["circle"]["r"].as_f64() > Some(10.0)
    );
}

#[test]
fn compare_shows_both_contests_and_every_command_that_it_prints_works() {
    let folder = Folder::with_samples();
    folder.png("dot.png", &disc(5));
    let art = "dot.png samples/asteroid.png samples/smoke.png samples/slime-hop.png#1";
    let [plain, balanced] =
        ["", "--fit balanced"].map(|flags| folder.json(&format!("compare {art} {flags}")));
    for (index, frame) in plain["frames"].as_array().unwrap().iter().enumerate() {
        let error = |shape: &Value| shape["error"].as_f64().unwrap();
        for kind in ["rect", "circle"] {
            let rivals = error(&frame["shapes"][kind])
                .min(error(&balanced["frames"][index]["shapes"][kind]));
            assert!(error(&frame["best_fit"][kind]) <= rivals);
        }
        assert!(error(&frame["baseline"]) >= error(&frame["shapes"]["rect"]));
        for shape in [
            &frame["shapes"]["hitbox"],
            &frame["best_fit"]["rect"],
            &frame["best_fit"]["circle"],
        ] {
            if let Some(command) = shape["reproduce"].as_str() {
                let pair = &folder.shell(&format!("{command} --json")).ok().json()["pairs"][0];
                assert_near(
                    pair["gap"].as_f64().unwrap(),
                    shape["worst_gap"].as_f64().unwrap(),
                    0.01,
                );
            }
        }
    }
    let dot = &plain["frames"][0]["shapes"];
    assert!(
        dot["hitbox"]["shape"] == "circle"
            && dot["hitbox"]["iou"].as_f64() > dot["rect"]["iou"].as_f64()
    );
    let summary = folder.json(&format!("compare {art} --summary"));
    assert!(summary["frames"].is_null() && summary["best_fit"] == plain["best_fit"]);
}

#[test]
fn a_godot_opponent_has_its_own_shape_and_scale() {
    let folder = Folder::new();
    folder.png("ball.png", &disc(20));
    folder.png("small.png", &block(4, 4));
    folder.png("large.png", &block(12, 12));
    for (name, scale) in [("small", 3), ("large", 1)] {
        folder.write(format!("{name}.tscn"), format!("[gd_scene format=3]\n[ext_resource path=\"{name}.png\" id=\"1\"]\n\
             [sub_resource type=\"CircleShape2D\" id=\"c\"]\nradius = 11.0\n[node name=\"A\" type=\"Area2D\"]\n\
             [node name=\"S\" type=\"Sprite2D\" parent=\".\"]\ntexture = ExtResource(\"1\")\nscale = Vector2({scale}, {scale})\n\
             [node name=\"C\" type=\"CollisionShape2D\" parent=\".\"]\nshape = SubResource(\"c\")\n"));
    }
    let against = |opponent: &str| {
        folder.json(&format!("compare ball.png --against {opponent}"))["frames"][0]["shapes"]["hitbox"].clone()
    };
    let scaled = against("small.tscn");
    assert_eq!(scaled["hits"], against("large.tscn")["hits"]);
    assert_ne!(scaled["hits"], against("large.png")["hits"]);
    let shown = folder
        .shell(&format!("{} --json", scaled["reproduce"].as_str().unwrap()))
        .ok()
        .json();
    assert_eq!(shown["summary"]["false_hits"]["hitbox"], 1);

    folder.write("small.png", "version https://git-lfs.github.com/spec/v1\n");
    let gate = folder.run("check small.tscn --fail-on-findings");
    assert!(gate.code == Some(1) && gate.err.contains("git lfs pull"));
}

#[test]
fn only_an_empty_file_or_our_own_is_replaced_unasked() {
    let folder = Folder::with_samples();
    for (command, output) in [
        ("analyze", "a.png"),
        ("analyze", "a.gif"),
        ("analyze", "a.apng"),
        ("compare", "b.png"),
        ("report", "index.html"),
    ] {
        let line = format!("{command} samples/coin.png -o {output}");
        folder.write(output, "");
        folder.run(&line).ok();
        folder.run(&line).ok();
        let theirs = std::fs::read(folder.png(output, &disc(9))).unwrap();
        folder.run(&line).refused(&[output, "--force"]);
        assert_eq!(std::fs::read(folder.path(output)).unwrap(), theirs);
        folder.run(&format!("{line} --force")).ok();
    }
}

#[test]
fn a_light_picture_is_white_and_leaves_the_art_as_it_is() {
    let folder = Folder::new();
    let color = Rgba([40, 200, 90, 255]);
    folder.image("a.png", &RgbaImage::from_pixel(8, 8, color));
    folder
        .run("analyze a.png -o out.png --background light")
        .ok();
    let picture = image::open(folder.path("out.png")).unwrap().into_rgba8();
    assert_eq!(picture[(0, 0)], Rgba([255; 4]));
    assert!(picture.pixels().filter(|&&pixel| pixel == color).count() > 10_000);
}

#[test]
fn a_long_strip_is_wrapped_in_a_picture_and_is_one_scene_in_godot() {
    let folder = Folder::new();
    folder.png("boom.png", &strip(16, [128, 128]));
    folder.run("analyze boom.png -o out.png").ok();
    let (width, height) = image::image_dimensions(folder.path("out.png")).unwrap();
    assert!(width < 3 * height, "{width}x{height}");
    folder.run("export boom.png -o boom.tscn").ok();
    assert!(folder.text("boom.tscn").contains("AnimationPlayer"));
}

#[test]
fn what_people_type_gets_a_command_that_works() {
    let folder = Folder::new();
    folder.png("a.png", &disc(9));
    folder.png("my b.png", &disc(9));
    for typed in [
        "a.png 'my b.png'",
        "a.png",
        "a.png 0,0 'my b.png' -3,4",
        "collide a.png 0,0 'my b.png' 3,4",
        "collide a.png:0,0 'my b.png:3,4'",
    ] {
        let run = folder
            .shell(&format!("spritebounds {typed}"))
            .refused(&["try: "]);
        let command = run
            .err
            .split_once("try: ")
            .unwrap()
            .1
            .split(", or")
            .next()
            .unwrap();
        folder.shell(command).ok();
    }
    folder.run("export a.png -o folder/").refused(&["--to"]);
    folder.write("old/project.godot", "config_version=4\n");
    folder.run("export a.png -o old/a.tscn").ok();
    assert!(folder.text("old/a.tscn").contains("format=2"));
}

#[test]
fn art_that_a_project_fitted_to_enclose_goes_on_so() {
    let folder = Folder::new();
    let rules = "version = 1\n[[art]]\npath = \"*.png\"\nshape = \"rect\"\n";
    folder.write("spritebounds.toml", format!("{rules}fit = \"enclose\""));
    folder.png("a.png", &disc(20));
    folder.run("update").ok();
    // As it was written when that was the default.
    folder.write("spritebounds.toml", rules);
    folder.edit("hitboxes.json", |file| {
        let art = &mut file["art_rules"][0];
        art["rules"] = json!({"shape": "rect"});
        art["digest"] = art["digest"].as_str().unwrap().split('-').next().into();
    });
    assert_eq!(folder.json("update")["written"], json!([]));

    folder.png("b.png", &disc(20));
    for side in [30, 40] {
        folder.png("a.png", &disc(side as u32));
        folder.run("update").ok();
        let rects = column(&folder.stored("hitboxes.json"), "frames", "rect");
        assert_eq!(rects, json!([rect(0, 0, side, side), rect(1, 1, 18, 18)]));
    }
}
