//! Exported scenes as Godot 4 and Godot 3 draw and play them. The probes are in `tests/godot`.

use serde_json::Value;

use super::*;
use crate::fixtures::gif;
use crate::stored_hitboxes::set_shape;

/// The picture of a scene has this many pixels to one of the art, so that blur shows.
const ZOOM: u32 = 3;
const TARGETS: [&str; 2] = ["godot", "godot3"];

/// A project that exports go into.
pub struct Game {
    pub folder: Folder,
    target: &'static str,
}

impl Game {
    pub fn new(folder: Folder, target: &'static str) -> Self {
        let version = if target == "godot" { 5 } else { 4 };
        folder.write("game/project.godot", format!("config_version={version}\n"));
        Self { folder, target }
    }

    /// Returns the scenes that were written, as Godot names them.
    fn export(&self, arguments: &str) -> Vec<String> {
        let result = self
            .folder
            .json(&format!("export --to {} {arguments}", self.target));
        let files = result["written"].as_array().unwrap().iter();
        let paths = files.map(|file| file.as_str().unwrap().replacen("game/", "res://", 1));
        paths.filter(|path| path.ends_with(".tscn")).collect()
    }

    fn run_godot(&self, arguments: &str) -> Run {
        let program = match self.target {
            "godot" => "godot4 --rendering-driver opengl3",
            _ => "godot3 --video-driver GLES2",
        };
        self.folder.shell(&format!(
            "export HOME=$PWD; cd game; xvfb-run -a timeout 200 {program} --audio-driver Dummy {arguments}"
        ))
    }

    /// Does a job of the probe script, whose first lines say what one holds.
    fn probe(&self, mut job: Value) -> Value {
        job["reach"] = REACH.into();
        job["zoom"] = ZOOM.into();
        self.run_script(self.target, &job)
    }

    /// Gives a job to a script of `tests/godot`, and returns its results.
    pub fn run_script(&self, name: &str, job: &Value) -> Value {
        self.folder.write("game/job.json", job.to_string());
        let script = project(&format!("tests/godot/{name}.gd"));
        self.folder
            .write("game/probe.gd", std::fs::read(script).unwrap());
        if self.target == "godot" {
            self.run_godot("--headless --import").ok();
        }
        let run = self.run_godot("--fixed-fps 60 -s probe.gd");
        let has_ended = self.folder.path("game/results.json").exists();
        let complains = run.err.contains("res://");
        assert!(has_ended && !complains, "{}{}", run.out, run.err);
        self.folder.stored("game/results.json")
    }

    /// Each pixel of the art must be drawn as a crisp square.
    #[track_caller]
    fn assert_drawn(&self, pose: &Value, mask: &Mask, origin: [i32; 2]) {
        let file = self
            .folder
            .path("game")
            .join(pose["picture"].as_str().unwrap());
        let picture = image::open(file).unwrap().into_rgba8();
        let alpha_at = |x: u32, y: u32| picture.get_pixel(x, y)[3];
        for (x, y, pixel) in picture.enumerate_pixels() {
            let of_corner = alpha_at(x - x % ZOOM, y - y % ZOOM);
            assert!(
                pixel[3] == of_corner && [0, 255].contains(&of_corner),
                "blurred at {x},{y}"
            );
        }
        let cells =
            probed_pixels([REACH; 2]).map(|[x, y]| alpha_at(x as u32 * ZOOM, y as u32 * ZOOM) > 0);
        assert_drawn(&probe_of(cells), mask, origin);
    }
}

#[test]
#[ignore = "needs Godot 4, Godot 3 and Xvfb"]
fn shapes_line_up_with_sprites_at_every_step() {
    for target in TARGETS {
        // The atlas lies outside the project, so it must be copied in.
        let game = Game::new(with_atlas(true), target);
        game.folder
            .write("play.gif", gif(&art().map(|(_, mask)| image_of(&mask))));
        let export = |kind| {
            game.export(&format!(
                "atlas.json play.gif --fit enclose --shape {kind} -o game/{kind}"
            ))
        };
        let scenes: Vec<String> = ShapeKind::ALL.iter().flat_map(export).collect();
        let results = game.probe(json!({"poses": scenes, "steps": 3}));

        for (&kind, scenes) in ShapeKind::ALL.iter().zip(scenes.chunks(4)) {
            for (index, (_, mask)) in art().iter().enumerate() {
                let still = (&results[&scenes[index]][0], PIVOT);
                let playing = (&results[&scenes[3]][index], [30, 24]);
                for (pose, origin) in [still, playing] {
                    println!("{target}, {kind}, frame {index}");
                    game.assert_drawn(pose, mask, origin);
                    let held = pose["held"]["."].as_str().unwrap();
                    assert_held(held, &fitted_parts(mask, kind), origin, 0.0);
                }
            }
        }
    }
}

/// A blob that wobbles, so that its polygon is cut into other pieces at each step.
fn wobble(step: u32) -> Mask {
    Mask::from_fn(48, 48, |x, y| {
        let [dx, dy] = [x, y].map(|at| f64::from(at) - 23.5);
        let lobes = (3.0 * dy.atan2(dx) + f64::from(step)).sin();
        dx.hypot(dy) < 13.0 + f64::from(step % 3) + 7.0 * lobes
    })
}

#[test]
#[ignore = "needs Godot 4, Godot 3 and Xvfb"]
fn a_body_at_rest_in_an_animated_scene_enters_once() {
    for target in TARGETS {
        let game = Game::new(Folder::new(), target);
        let frames: Vec<_> = (0..6).map(|step| image_of(&wobble(step))).collect();
        game.folder.write("blob.gif", gif(&frames));
        let mut scenes = Vec::new();
        for kind in ShapeKind::ALL {
            for body in ["area", "static"] {
                let flags = format!(
                    "--fit enclose --shape {kind} --body {body} -o game/{kind}-{body}.tscn"
                );
                scenes.extend(game.export(&format!("blob.gif {flags}")));
            }
        }
        let spots = [[0, 0], [3, 1], [-2, -3], [-3, 3]];
        let results = game.probe(json!({"rests": scenes, "spots": spots}));
        for scene in &scenes {
            // Each of the two instances has a visitor at each spot.
            let once = json!({"entered": 1, "exited": 0});
            assert_eq!(
                results[scene],
                json!(vec![once; 2 * spots.len()]),
                "{target}, {scene}"
            );
        }
    }
}

#[test]
#[ignore = "needs Godot 4, Godot 3 and Xvfb"]
fn art_that_godot_would_not_import_is_still_drawn() {
    for target in TARGETS {
        let game = Game::new(Folder::new(), target);
        let mask = &art()[0].1;
        let files = [
            "outside.png",
            "game/raw/ignored.png",
            "game/misnamed.jpg",
            "game/plain.png",
        ];
        for file in files {
            game.folder.png(file, mask);
        }
        game.folder.write("game/raw/.gdignore", "");
        let scenes = game.export(&format!("{} -o game/out", files.join(" ")));
        let results = game.probe(json!({"poses": scenes}));
        assert_eq!(scenes.len(), files.len());
        for scene in &scenes {
            game.assert_drawn(&results[scene][0], mask, [30, 24]);
        }
    }
}

#[test]
#[ignore = "needs Godot 4, Godot 3 and Xvfb"]
fn a_cell_does_not_bleed_into_the_next() {
    for target in TARGETS {
        let game = Game::new(Folder::new(), target);
        let is_in_dot = |x: u32, y: u32| (3..5).contains(&x) && (3..5).contains(&y);
        let sheet = Mask::from_fn(24, 8, |x, y| x / 8 != 1 || is_in_dot(x - 8, y));
        game.folder.png("game/sheet.png", &sheet);
        let scenes = game.export("game/sheet.png --grid 8 -o game/out");
        let results = game.probe(json!({"poses": scenes}));
        game.assert_drawn(
            &results[&scenes[1]][0],
            &Mask::from_fn(8, 8, is_in_dot),
            [4, 4],
        );
    }
}

#[test]
#[ignore = "needs Godot 4, Godot 3 and Xvfb"]
fn a_hand_edited_hitbox_is_measured_collided_and_found_in_the_engine() {
    for target in TARGETS {
        let game = Game::new(Folder::new(), target);
        let folder = &game.folder;
        let frames = [0, 1, 2].map(|_| image_of(&disc(24)));
        folder.write("ball.gif", gif(&frames));
        folder.png("dot.png", &block(2, 2));
        folder.write(
            "level.csv",
            "file,frame,x,y\nball.gif,0,100,100\ndot.png,,100,100\n",
        );
        folder
            .run("export ball.gif --shape rect --fit enclose --to json -o h.json")
            .ok();
        let measure = || {
            let error = &folder.json("compare h.json")["frames"][0]["shapes"]["hitbox"]["error"];
            let scene =
                folder.json("collide --scene level.csv --hitboxes h.json --tests hitbox,pixel");
            (
                error.as_f64().unwrap(),
                scene["summary"]["false_hits"]["hitbox"].clone(),
            )
        };
        let (error_before, false_before) = measure();

        folder.edit("h.json", |file| {
            let frames = &mut file["frames"];
            set_shape(
                &mut frames[0],
                "circle",
                json!({"x": 12, "y": 12, "r": 12.25}),
            );
            // This one runs anticlockwise, and is no longer convex.
            set_shape(
                &mut frames[1],
                "hull",
                json!({"points": [[0, 0], [0, 24], [24, 24], [6, 18]]}),
            );
            frames[2]["circle"] = json!({"x": 30, "y": 4, "r": 5});
            let capsule = json!({"a": [26, 12], "b": [40, 20], "r": 3});
            frames[1]["boxes"] = json!({"attack": {"shape": "capsule", "capsule": capsule}});
            frames[2]["boxes"] = json!({"Sprite2D": {"shape": "rect", "rect": rect(-9, 2, 5, 7)}});
        });
        let (error_after, false_after) = measure();
        assert!(error_after < error_before / 2.0, "{error_after}");
        assert_eq!([false_before, false_after], [1, 0]);

        let scenes = game.export("h.json -o game/ball.tscn");
        let poses = &game.probe(json!({"poses": scenes, "steps": 3}))[&scenes[0]];
        let dart = [
            [[0.0, 0.0], [6.0, 18.0], [0.0, 24.0]],
            [[6.0, 18.0], [24.0, 24.0], [0.0, 24.0]],
        ];
        let capsule = Part {
            corners: vec![[26.0, 12.0], [40.0, 20.0]],
            radius: 3.0,
        };
        let namesake = if target == "godot" {
            "Sprite2D_2"
        } else {
            "Sprite2D"
        };
        let expected = [
            (
                ".",
                [
                    vec![Part::circle(12.0, 12.0, 12.25)],
                    dart.map(|piece| Part::ring(piece.into())).into(),
                    vec![
                        Part::rect(0.0, 0.0, 24.0, 24.0),
                        Part::circle(30.0, 4.0, 5.0),
                    ],
                ],
            ),
            ("attack", [vec![], vec![capsule], vec![]]),
            (
                namesake,
                [vec![], vec![], vec![Part::rect(-9.0, 2.0, 5.0, 7.0)]],
            ),
        ];
        for (body, steps) in expected {
            for (step, parts) in steps.iter().enumerate() {
                println!("{target}, {body}, step {step}");
                assert_held(
                    poses[step]["held"][body].as_str().unwrap(),
                    parts,
                    [12, 12],
                    0.0,
                );
            }
        }
    }
}

#[test]
#[ignore = "needs Godot 4, Xvfb and ../shared"]
fn a_box_walks_over_exported_slopes() {
    let game = Game::new(Folder::new(), "godot");
    let sunny_land = corpus("ldtk/atlas/SunnyLand_by_Ansimuz-extended.png");
    // Each has its flags, its columns, a flat tile, and a hill from left to right.
    let sets = [
        (
            project("samples/terrain.png"),
            "--grid 16",
            4,
            2,
            &[0, 1, 2, 3][..],
        ),
        (
            game.folder.png("slopes.png", &slopes()),
            "--grid 16",
            5,
            2,
            &[0, 1, 2, 3],
        ),
        (
            corpus("sheets/platformer-tiles.png"),
            "--grid 128",
            13,
            46,
            &[44, 45, 47, 43],
        ),
        (
            sunny_land.clone(),
            "--grid 16",
            23,
            2,
            &[18, 19, 2, 21, 22, 88, 0, 4, 90],
        ),
        (
            sunny_land,
            "--grid 16 --color-key 322c43",
            23,
            6,
            &[12, 13, 6, 15, 16, 82, 6, 84],
        ),
    ];
    let mut walks = Vec::new();
    let mut add_walk = |set: usize, flags: &str| {
        let (file, cut, columns, flat, hill) = &sets[set];
        let name = walks.len();
        game.folder
            .write(format!("game/{name}.png"), std::fs::read(file).unwrap());
        game.export(&format!(
            "game/{name}.png {cut} {flags} -o game/{name}.tres"
        ));
        let cell = |tile: &u32| json!([tile % columns, tile / columns]);
        let level = [json!(null), json!(null)];
        let top = [&level[..], &Vec::from_iter(hill.iter().map(cell)), &level].concat();
        let rows = json!([top, vec![cell(flat); top.len()]]);
        walks.push(json!({"tileset": format!("res://{name}.tres"), "rows": rows}));
    };
    for set in 0..sets.len() {
        add_walk(set, "--role tile");
    }
    // Shapes that follow the pixels have a lip, which shows that the walk can fail.
    add_walk(1, "--role tile --shape hull --fit enclose");

    let results = game.probe(json!({"walks": walks}));
    let (with_lip, walks) = results["walks"].as_array().unwrap().split_last().unwrap();
    assert!(
        with_lip["least_step"].as_f64().unwrap() < 0.01,
        "{with_lip}"
    );
    for walk in walks {
        // On a slope of 45°, Godot moves a walker about half as far along x. A lip stops it dead.
        assert!(walk["least_step"].as_f64().unwrap() > 0.4, "{walks:?}");
        for (height, expected) in [
            (&walk["highest"], 0.0),
            (&walk["ends"][0], 1.0),
            (&walk["ends"][1], 1.0),
        ] {
            assert_near(height.as_f64().unwrap(), expected, 0.01);
        }
    }
}

#[test]
#[ignore = "needs Godot 4, Xvfb and ../shared"]
fn a_folder_of_animations_becomes_one_character() {
    let game = Game::new(Folder::copy_of(&corpus("characters")), "godot");
    let flags = "--sprite knight --role hurt,body,attack";
    let scenes = game.export(&format!("knight-gifs {flags} -o game/"));
    assert_eq!(scenes, ["res://knight.tscn"]);
    let expected = json!({
        "playing": "idle",
        "bodies": {"knight": "CharacterBody2D", "attack": "Area2D", "hurt": "Area2D"},
        "loops": {"attack": false, "guard": true, "hit": false, "idle": true},
    });
    assert_eq!(game.probe(json!({"plays": scenes}))[&scenes[0]], expected);
}
