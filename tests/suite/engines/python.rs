//! The example loaders for pygame and pymunk.

use std::process::Command;

use serde_json::json;

use super::*;

/// `PYTHON` names an interpreter that has the packages.
fn python(script: &str) -> Command {
    let mut command = Command::new(std::env::var("PYTHON").unwrap_or("python3".into()));
    command
        .arg(project(script))
        .current_dir(project(""))
        .env("PYTHONPATH", project("examples/python"))
        .env("PYTHONDONTWRITEBYTECODE", "1")
        .env("PYGAME_HIDE_SUPPORT_PROMPT", "1");
    command
}

/// For each frame of `out.json`: what its hitbox holds in pygame, and in pymunk.
fn probes(folder: &Folder, name: Option<&str>) -> Vec<[String; 2]> {
    let mut script = python("tests/python/probe.py");
    script
        .arg(folder.path("out.json"))
        .arg(REACH.to_string())
        .args(name);
    serde_json::from_value(Run::of(&mut script).ok().json()).unwrap()
}

#[test]
#[ignore = "needs Python with the packages of examples/python/requirements.txt"]
fn pygame_and_pymunk_hold_every_kind_of_shape_about_its_origin() {
    let folder = with_atlas(true);
    for &kind in ShapeKind::ALL {
        folder
            .run(&format!(
                "export atlas.json --to json -o out.json --fit enclose --shape {}",
                kind.name()
            ))
            .ok();
        let found = probes(&folder, None);
        assert_eq!(found.len(), art().len());
        for (probes, (_, mask)) in found.iter().zip(art()) {
            for probe in probes {
                assert_held(probe, &fitted_parts(&mask, kind), PIVOT, 0.0);
            }
        }
    }
}

#[test]
#[ignore = "needs Python with the packages of examples/python/requirements.txt"]
fn a_named_hitbox_of_two_shapes_is_on_its_own_frame_only() {
    let folder = with_atlas(false);
    folder.run("export atlas.json --to json -o out.json").ok();
    folder.edit("out.json", |file| {
        let circle = json!({"x": 40, "y": 12, "r": 6});
        file["frames"][1]["boxes"] =
            json!({"attack": {"shape": "circle", "circle": circle, "rect": rect(-3, 2, 9, 4)}});
    });
    let attack = [
        Part::circle(40.0, 12.0, 6.0),
        Part::rect(-3.0, 2.0, 9.0, 4.0),
    ];
    let expected: [&[Part]; 3] = [&[], &attack, &[]];
    for (probes, parts) in probes(&folder, Some("attack")).iter().zip(expected) {
        for probe in probes {
            assert_held(probe, parts, PIVOT, 0.0);
        }
    }
}

#[test]
#[ignore = "needs Python with the packages of examples/python/requirements.txt"]
fn the_examples_run_as_their_first_lines_say() {
    let printed = |script: &str| Run::of(&mut python(script)).ok().out;
    assert_eq!(
        printed("examples/python/in_pygame.py"),
        "a coin at 50, 14: hit\na coin at 80, 14: no hit\n"
    );
    assert_eq!(
        printed("examples/python/in_pymunk.py"),
        "the fighter stands at y = 100\n"
    );
}

#[test]
#[ignore = "needs Python with PyYAML and json5"]
fn other_parsers_read_what_is_written_for_unity_and_gamemaker() {
    use crate::formats::{gamemaker, unity};
    let read_back = |folder: &Folder, file: &str| {
        Run::of(python("tests/python/read_back.py").arg(folder.path(file)))
            .ok()
            .json()
    };

    let folder = unity::game(&[("{x: 1, y: 3}", "{x: 9, y: 9}")]);
    folder.run("export . --in-place").ok();
    let prefab = read_back(&folder, "Assets/Prefabs/post.prefab");
    assert_eq!(
        prefab[5]["BoxCollider2D"]["m_Size"],
        json!({"x": 1, "y": 3})
    );
    let meta = read_back(&folder, "Assets/Art/a.png.meta");
    let slab = &meta[0]["TextureImporter"]["spriteSheet"]["sprites"][1];
    let corners = slab["physicsShape"][0].as_array().unwrap();
    assert!(
        corners.len() == 4 && corners.contains(&json!({"x": 4, "y": -4})),
        "{slab}"
    );
    assert_eq!(slab["internalID"], 4242);

    let folder = gamemaker::game(None);
    folder.run("export . --in-place --fit enclose").ok();
    let sprite = read_back(&folder, "sprites/orb/orb.yy");
    assert_eq!([&sprite["bboxMode"], &sprite["bbox_right"]], [2, 9]);
}
