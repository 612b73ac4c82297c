//! Bodies, hurtboxes, attacks and tiles, and the parts that they are built from.

use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};
use spritebounds::*;

use crate::fixtures::{Layer, VISIBLE, aseprite_of_layers};
use crate::support::*;

const FIGHTER: &str =
    "samples/fighter.png --grid 64x48 --animation idle=0-3 --animation attack=4-7";

/// For each tile, the y of its shape's top at its left edge and at its right.
pub fn surfaces(folder: &Folder, art: &str) -> Vec<[f64; 2]> {
    let result = folder.json(&format!("analyze {art} --role tile --shape polygon"));
    let surface = |frame: &Value| {
        let points: Vec<[f64; 2]> =
            serde_json::from_value(frame["hitbox"]["polygon"]["outlines"][0]["points"].clone())
                .unwrap();
        let top_at = |x: f64| {
            points
                .iter()
                .filter(|point| point[0] == x)
                .map(|point| point[1])
                .fold(f64::MAX, f64::min)
        };
        [top_at(0.0), top_at(frame["size"][0].as_f64().unwrap())]
    };
    result["frames"]
        .as_array()
        .unwrap()
        .iter()
        .map(surface)
        .collect()
}

/// `frames` has the ends of the idle frames, of the attack and of its striking frames.
#[track_caller]
fn assert_fights(
    art: std::path::PathBuf,
    cell: [u32; 2],
    [idle, attack, strike]: [[usize; 2]; 3],
    faces_left: bool,
) {
    let mut options = ReadOptions::default()
        .with_slicing(Slicing::Grid(cell))
        .with_roles(&[Role::Body, Role::Hurt, Role::Attack]);
    let span = |name: &str, [from, to]: [usize; 2]| Span {
        name: name.into(),
        from,
        to,
    };
    options.animations = vec![span("attack", attack), span("idle", idle)];
    let source = Source::read(art, &options).unwrap();
    let played = source
        .animations
        .iter()
        .map(|each| (each.name.as_str(), each.repeat.is_some()));
    assert!(played.eq([("idle", false), ("attack", true)]));

    let body = source.frames[0].hitbox().unwrap();
    let at_rest = Rect::from(source.frames[0].mask.rect().unwrap());
    let bounds = body.bounds().unwrap();
    assert_near(bounds.bottom(), at_rest.bottom(), 1.0);
    assert!(
        bounds.w < 0.7 * at_rest.w && bounds.h > 0.6 * at_rest.h,
        "{bounds:?} in {at_rest:?}"
    );

    let mut extra_strikes = 0;

    for frame in &source.frames[..=attack[1]] {
        assert_eq!(frame.hitbox().unwrap(), body);
        let boxes = frame.boxes();
        let hurt = AreaError::measure(&frame.mask, &boxes["hurt"].shapes()[0]);
        let (most_missed, most_waste) = if frame.index <= idle[1] {
            (0.35, 0.4)
        } else {
            (0.8, 0.55)
        };
        assert!(
            hurt.missed < most_missed && hurt.waste < most_waste,
            "{}: {hurt:?}",
            frame.name
        );
        if (strike[0]..=strike[1]).contains(&frame.index) {
            let weapon = boxes["attack"].bounds().unwrap();
            let art = Rect::from(frame.mask.rect().unwrap());
            let past_tip = if faces_left {
                art.x - weapon.x
            } else {
                weapon.right() - art.right()
            };
            assert!(
                (-1e-6..3.0).contains(&past_tip) && weapon.w < art.w / 2.0,
                "{}: {weapon:?}",
                frame.name
            );
        } else if boxes.contains_key("attack") {
            assert!(frame.index > idle[1]);
            extra_strikes += 1;
        }
    }
    assert!(extra_strikes <= 1);
}

#[test]
fn the_sample_fighter_stands_and_strikes() {
    assert_fights(
        project("samples/fighter.png"),
        [64, 48],
        [[0, 3], [4, 7], [5, 6]],
        false,
    );
}

#[test]
#[ignore = "needs ../shared"]
fn real_fighters_stand_and_strike() {
    let labels = std::fs::read_to_string(corpus("characters/characters.json")).unwrap();
    for fighter in serde_json::from_str::<Vec<Value>>(&labels).unwrap() {
        let frames = ["idle", "attack", "strike"]
            .map(|part| serde_json::from_value(fighter[part].clone()).unwrap());
        let art = corpus("characters").join(fighter["file"].as_str().unwrap());
        assert_fights(
            art,
            serde_json::from_value(fighter["cell"].clone()).unwrap(),
            frames,
            fighter["faces"] == "left",
        );
    }
}

#[test]
fn flags_override_a_role() {
    let folder = Folder::with_samples();
    let hitboxes = |flags: &str| {
        column(
            &folder.json(&format!("analyze {FIGHTER} {flags}")),
            "frames",
            "hitbox",
        )
    };
    let body = hitboxes("--role body")[0]["rect"].clone();
    assert_eq!(
        hitboxes("--role body --shape capsule")[0]["shape"],
        "capsule"
    );
    assert_eq!(
        hitboxes("--role body --inset 1")[0]["rect"]["w"],
        body["w"].as_i64().unwrap() - 2
    );
    assert_ne!(hitboxes("--role body --per frame")[5]["rect"], body);
    assert!(hitboxes("--role body --fit enclose --shape rect")[0]["rect"]["w"].as_i64() > Some(25));
    assert_eq!(
        hitboxes("--role attack --attack idle --rest attack")[5]["shape"],
        Value::Null
    );

    folder
        .run(&format!("analyze {FIGHTER} --role attack --attack kick"))
        .refused(&["fighter.png", "\"kick\"", "\"attack\""]);

    assert!(
        folder
            .run("analyze samples/coin.png --role attack")
            .ok()
            .err
            .contains("--animation")
    );
}

#[test]
fn a_role_is_the_same_in_every_command() {
    let folder = Folder::with_samples();
    folder
        .run(&format!(
            "export {FIGHTER} --role body,attack --to json -o h.json"
        ))
        .ok();
    folder.run("check h.json").ok();
    folder
        .run(&format!(
            "export {FIGHTER} --role attack --to json -o only.json"
        ))
        .ok();
    assert_eq!(folder.run("check only.json --min-iou 0.01").ok().err, "");
    let by_role = folder.json(&format!(
        "compare {FIGHTER} --role body,attack --box attack"
    ));
    let stored = folder.json("compare h.json --box attack");
    let [by_role, stored] =
        [by_role, stored].map(|result| result["frames"][5]["shapes"]["hitbox"].clone());
    assert_eq!(
        [&by_role["hits"], &by_role["iou"]],
        [&stored["hits"], &stored["iou"]]
    );
    let shown = folder
        .shell(&format!(
            "{} --json",
            by_role["reproduce_missed"].as_str().unwrap()
        ))
        .ok()
        .json();
    assert_eq!(shown["summary"]["missed_hits"]["hitbox"], 1);
    assert_eq!(
        shown["sprites"][0]["hitbox"],
        folder.stored("h.json")["frames"][5]["boxes"]["attack"]
    );
}

#[test]
fn files_of_different_sizes_become_one_sprite_that_survives_its_hitbox_file() {
    let folder = Folder::new();
    let sheet = image::open(project("samples/fighter.png"))
        .unwrap()
        .into_rgba8();
    // The attack's canvas is larger, and has the same centre.
    let mut wide = RgbaImage::new(74, 52);
    imageops::replace(
        &mut wide,
        &*imageops::crop_imm(&sheet, 64, 48, 64, 48),
        5,
        2,
    );
    folder.image("hero/Attack.png", &wide);
    folder.image(
        "hero/Idle.png",
        &imageops::crop_imm(&sheet, 0, 0, 64, 48).to_image(),
    );
    let flags = "--sprite hero --role body,attack";
    folder
        .run(&format!("export hero {flags} --to json -o h.json"))
        .ok();

    let file = folder.stored("h.json");
    let from_origin = |frame: &Value| {
        ["x", "y"].map(|axis| {
            frame["rect"][axis].as_f64().unwrap()
                - frame["origin"][usize::from(axis == "y")].as_f64().unwrap()
        })
    };
    assert_eq!(
        from_origin(&file["frames"][0]),
        from_origin(&file["frames"][1])
    );
    assert_eq!(column(&file, "frames", "box"), json!(["body", "body"]));
    assert!(
        file["frames"][0]["boxes"]["attack"].is_object() && file["frames"][1]["boxes"].is_null()
    );
    assert_eq!(
        column(&file, "animations", "file"),
        json!(["hero/Idle.png", "hero/Attack.png"])
    );
    assert_eq!(column(&file, "animations", "frames"), json!([[0], [0]]));
    assert_eq!(column(&file, "animations", "repeat"), json!([null, 1]));

    folder.run("check h.json").ok();
    folder
        .run(&format!("export hero {flags} --to godot -o direct/"))
        .ok();
    folder.run("export h.json --to godot -o converted/").ok();
    assert_eq!(
        folder.text("direct/hero.tscn"),
        folder.text("converted/hero.tscn")
    );

    // Without a role, one shape for the sprite still holds every frame.
    folder
        .run("export hero --sprite hero --per sprite --fit enclose --origin 0.3,1 --to json -o all.json")
        .ok();
    folder.run("check all.json --max-exposed 0").ok();
}

#[test]
fn slopes_meet_their_neighbours_at_any_size_and_level() {
    let mut rng = fastrand::Rng::with_seed(9);
    for side in [8, 16, 24, 32, 64] {
        // Artists put the stairs of a slope above its line, on it or below it.
        for bias in [0.0, 0.5, 1.0] {
            let full = f64::from(side);
            let ground = f64::from(rng.u32(side / 4..=side * 3 / 8));
            let expected = [
                [full, 0.0],
                [0.0, full],
                [full, full / 2.0],
                [full / 2.0, 0.0],
                [0.0, 0.0],
                [ground, ground],
                [ground + full / 2.0, ground],
            ];
            let is_solid = |x: u32, y: u32| {
                let [left, right] = expected[(x / side) as usize];
                let surface = left + (right - left) * (f64::from(x % side) + 0.5) / full;
                f64::from(y) + 0.01 + 0.98 * bias > surface
            };
            let folder = Folder::new();
            folder.png("t.png", &Mask::from_fn(side * 7, side, is_solid));
            let found = surfaces(&folder, &format!("t.png --grid {side}"));
            assert_eq!(found[..6], expected[..6], "{side} px, {bias}");
            assert_eq!(found[6][1], ground, "{side} px, {bias}");
        }
    }
}

#[test]
fn tiles_go_to_one_tileset_whose_sources_keep_their_ids() {
    let folder = Folder::with_samples();
    let flags = "--role tile --to godot -o out/";
    let result = folder.json(&format!(
        "export samples/terrain.png --grid 16 --solid 0-5,terrain_6 {flags}"
    ));
    assert_eq!(result["written"], json!(["out/terrain.tres"]));
    assert_eq!(
        column(&result, "frames", "shape"),
        json!(["hull", "hull", "rect", "hull", "rect", "rect", "rect", null])
    );
    let text = folder.text("out/terrain.tres");
    assert!(text.contains("\n3:1/0 = 0\n") && !text.contains("3:1/0/physics"));
    // The rounded block is flush with its cell.
    assert!(text.contains(
        "1:1/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)"
    ));
    folder
        .run(&format!(
            "export samples/terrain.png --grid 16 --solid 9 {flags}"
        ))
        .refused(&["no tile called \"9\""]);

    folder.png("loose/b.png", &block(8, 8));
    folder.run(&format!("export loose {flags}")).ok();
    folder.png("loose/a.png", &block(8, 8));
    folder.run(&format!("export loose {flags}")).ok();
    assert!(
        folder
            .text("out/tiles.tres")
            .contains("\"../loose/a.png\": 1,\n\"../loose/b.png\": 0")
    );
}

#[test]
fn layers_choose_the_solid_pixels_and_not_the_art() {
    let column_at = |at: u32| vec![Mask::from_fn(8, 4, |x, _| x == at)];
    let layer = |name, flags, depth, art| Layer {
        name,
        flags,
        depth,
        art,
    };
    let layers = [
        layer("shadow", VISIBLE, 0, column_at(0)),
        layer("hero", VISIBLE, 0, vec![]),
        layer("body", VISIBLE, 1, column_at(2)),
        layer("sketch", 0, 1, column_at(3)),
        layer("boxes", 0, 0, vec![]),
        layer("hit", 0, 1, column_at(5)),
        layer("hurt", 0, 1, column_at(7)),
    ];
    let folder = Folder::new();
    folder.write("a.aseprite", aseprite_of_layers(&layers, &[], &[]));
    let cases = [
        ("", 0, 3),
        ("--skip-layer shadow", 2, 1),
        ("--skip-layer hero", 0, 1),
        ("--layer hero", 2, 1),
        ("--layer hit --layer sketch", 3, 3),
        ("--layer boxes", 5, 3),
        ("--layer boxes --skip-layer hit", 7, 1),
    ];
    for (flags, x, w) in cases {
        assert_eq!(
            folder.json(&format!("analyze a.aseprite {flags}"))["frames"][0]["rect"],
            rect(x, 0, w, 4),
            "{flags}"
        );
    }
    folder
        .run("analyze a.aseprite --layer Hit")
        .refused(&["a.aseprite", "\"Hit\"", "\"hit\""]);
    folder
        .run("export a.aseprite --layer hit --to godot -o a.tscn")
        .ok();
    assert_eq!(read(folder.path("a.frames.png")).frames[0].mask.count(), 8);
    folder
        .run("export a.aseprite --layer hit --to json -o h.json")
        .ok();
    folder.run("check h.json --min-iou 1").ok();
}

#[test]
fn colours_choose_the_solid_pixels() {
    let colors = [
        [255, 0, 255],
        [250, 4, 255],
        [9, 9, 9],
        [0, 255, 0],
        [0, 250, 0],
    ];
    let folder = Folder::new();
    let pixel = |x: u32, _| {
        Rgba([
            colors[x as usize][0],
            colors[x as usize][1],
            colors[x as usize][2],
            255,
        ])
    };
    folder.image("a.png", &RgbaImage::from_fn(5, 1, pixel));
    let cases = [
        ("--color-key ff00ff --color-key 00fa00", 1, 3),
        (
            "--color-key ff00ff --color-key 00fa00 --color-tolerance 5",
            2,
            1,
        ),
        ("--color-key ff00ff --color-tolerance 4", 1, 4),
        ("--only-color 00ff00", 3, 1),
        ("--only-color 00ff00 --color-tolerance 5", 3, 2),
    ];
    for (flags, x, w) in cases {
        folder
            .run(&format!(
                "export a.png {flags} --shape rect --to json -o h.json"
            ))
            .ok();
        assert_eq!(
            folder.stored("h.json")["frames"][0]["rect"],
            rect(x, 0, w, 1),
            "{flags}"
        );
        folder.run("check h.json --min-iou 1").ok();
    }
}

#[test]
fn an_object_leaves_out_shadow_and_specks_and_keeps_a_ghost() {
    let folder = Folder::new();
    let picture = |alpha: u8| {
        RgbaImage::from_fn(30, 30, |x, y| match (x, y) {
            (5..15, 5..20) => Rgba([200, 0, 0, alpha]),
            (28, 1) => Rgba([200, 0, 0, 255]),
            (2..25, 20..24) => Rgba([0, 0, 0, alpha / 3]),
            _ => Rgba([0; 4]),
        })
    };
    for alpha in [255, 90] {
        folder.image("a.png", &picture(alpha));
        assert_eq!(
            folder.json("analyze a.png --role object")["frames"][0]["hitbox"]["rect"],
            rect(5, 5, 10, 15)
        );
    }
    let with_shadow =
        folder.json("analyze a.png --role object --threshold 1 --shape rect --fit enclose");
    assert_eq!(
        with_shadow["frames"][0]["hitbox"]["rect"],
        rect(2, 5, 23, 19)
    );
}
