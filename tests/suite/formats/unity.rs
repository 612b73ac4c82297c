//! Unity's prefabs and physics shapes, read and changed in place.

use super::*;
use crate::edits::{page, take};

const META: &str = include_str!("../../fuzz/seeds/unity/a.png.meta");
const PREFAB: &str = include_str!("../../fuzz/seeds/unity/post.prefab");
const FILE: &str = "Assets/Prefabs/post.prefab";

/// The post is 4x12 at 1, 4 of its slice, and the slab 8x4 at the bottom of its own.
pub fn game(changes: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    let art = Mask::from_fn(16, 16, |x, y| {
        ((1..5).contains(&x) && y >= 4) || (x >= 8 && y >= 12)
    });
    folder.png("Assets/Art/a.png", &art);
    folder.write("Assets/Art/a.png.meta", META);
    let change = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    };
    folder.write(FILE, changes.iter().fold(PREFAB.into(), change));
    folder
}

fn bounds(folder: &Folder) -> Value {
    folder.json(&format!("check {FILE}"))["hitboxes"][0]["bounds"].clone()
}

const BOX: &str = "m_Size: {x: 1, y: 3}";
const OFFSET: &str = "{x: -0.25, y: 0.5}";
const OTHER_KINDS: [[(&str, &str); 2]; 3] = [
    [("BoxCollider2D", "CircleCollider2D"), (BOX, "m_Radius: 1")],
    [
        ("BoxCollider2D", "CapsuleCollider2D"),
        (BOX, "m_Size: {x: 3, y: 1}\n  m_Direction: 1"),
    ],
    [
        ("BoxCollider2D", "PolygonCollider2D"),
        (
            BOX,
            "m_Points:\n    m_Paths:\n    - - {x: 0, y: 0}\n      - {x: 1, y: 0}\n      - {x: 0, y: 1}",
        ),
    ],
];

#[test]
fn a_collider_lies_on_its_sprite_through_pivot_units_and_transforms() {
    assert_eq!(bounds(&game(&[])), rect(1, 4, 4, 12));
    assert_eq!(
        bounds(&game(&[("m_FlipX: 0", "m_FlipX: 1")])),
        rect(3, 4, 4, 12)
    );
    let half_turn = ("{x: -0, y: -0, z: -0, w: 1}", "{x: 0, y: 1, z: 0, w: 0}");
    assert_eq!(bounds(&game(&[half_turn])), rect(3, 4, 4, 12));
    let expected = [rect(-1, 6, 8, 8), rect(-3, 8, 12, 4), rect(3, 6, 4, 4)];
    for (changes, expected) in OTHER_KINDS.iter().zip(expected) {
        assert_eq!(bounds(&game(changes)), expected);
    }
    // A circle grows with the larger scale, and stays round in the game.
    let stretched = ("m_LocalScale: {x: 1, y: 1", "m_LocalScale: {x: 2, y: 1");
    assert_eq!(
        bounds(&game(&[OTHER_KINDS[0][0], OTHER_KINDS[0][1], stretched])),
        rect(-1, 2, 8, 16)
    );
}

#[test]
fn a_tiled_renderer_repeats_its_sprite() {
    let folder = game(&[("m_DrawMode: 0", "m_DrawMode: 2")]);
    let frame = &folder.json(&format!("analyze {FILE}"))["frames"][0];
    assert_eq!(
        (&frame["rect"], &frame["pixels"]),
        (&rect(1, 4, 20, 12), &json!(3 * 48))
    );
}

#[test]
fn a_refit_changes_only_the_shapes_lines_and_only_once() {
    let as_saved: [fn(&str) -> String; 2] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
    ];
    for saved in as_saved {
        let folder = game(&[(BOX, "m_Size: {x: 5, y: 1}"), (OFFSET, "{x: 1, y: 0}")]);
        folder.write(FILE, saved(&folder.text(FILE)));
        folder.run(&format!("export {FILE} --in-place")).ok();
        assert_eq!(folder.text(FILE), saved(PREFAB));
    }
    for changes in OTHER_KINDS {
        let folder = game(&changes);
        folder.run("export . --in-place").ok();
        let audit = &folder.json(&format!("check {FILE}"))["hitboxes"][0];
        assert!(
            audit["iou"].as_f64().unwrap() > 0.4 && audit["findings"] == json!([]),
            "{audit}"
        );
        let once = folder.snapshot();
        folder.run("export . --in-place").ok();
        assert_eq!(folder.snapshot(), once);
    }
}

#[test]
fn writing_what_was_read_changes_no_byte() {
    for changes in OTHER_KINDS
        .iter()
        .map(|changes| &changes[..])
        .chain([&[(OFFSET, "{x: -0.2512345, y: 0.49999994}")][..]])
    {
        let folder = game(changes);
        folder.run("init").ok();
        folder.run("update").ok();
        let before = folder.snapshot();
        folder
            .run("export Assets/Art/a.png.meta#slab --in-place --hitboxes hitboxes.json")
            .ok();
        let page = page(&folder, FILE);
        let frame = &page["frames"][0];
        let (part, shapes) = frame["parts"].as_object().unwrap().iter().next().unwrap();
        take(
            &folder,
            &page,
            &[(frame["name"].as_str().unwrap(), part, shapes.clone())],
        )
        .ok();
        let after = folder.snapshot();
        assert!(before.iter().all(|(file, bytes)| after[file] == *bytes));
    }
}

#[test]
fn a_shifted_collider_is_found_and_fixed() {
    let folder = game(&[(OFFSET, "{x: 0.25, y: 0.5}")]);
    let audit = &folder.json("check Assets/Prefabs")["hitboxes"][0];
    assert_eq!(
        audit["advice"],
        "It is shifted 2 px right from its art. Try offset (-0.25, 0.5)."
    );
    assert_eq!(
        folder.run("check Assets/Prefabs --fail-on-findings").code,
        Some(1)
    );
    folder.run("check Assets/Prefabs --fix").ok();
    assert_eq!(folder.text(FILE), PREFAB);
}

#[test]
fn what_is_not_followed_is_named() {
    let folder = game(&[]);
    folder.write(
        FILE,
        format!("{PREFAB}--- !u!95 &9\nAnimator:\n  m_GameObject: {{fileID: 1}}\n"),
    );
    folder.write("Assets/level.unity", PREFAB);
    folder.write("Assets/binary.prefab", [0, 0, 9, 0]);
    folder.write("Assets/lost.prefab", PREFAB.replace("guid: 0a", "guid: 0b"));
    let variant = "%YAML 1.1\n--- !u!1001 &1\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {fileID: 0}\n";
    folder.write("Assets/variant.prefab", variant);
    let reasons = column(&folder.json("check ."), "unpaired", "reason").to_string();
    for words in [
        "animation clips",
        "scenes are not followed",
        "Force Text",
        "or missing",
        "a variant",
    ] {
        assert!(reasons.contains(words), "{words} in {reasons}");
    }
}

#[test]
fn a_physics_shape_is_a_stored_hitbox_that_can_be_edited_and_refitted() {
    let folder = game(&[]);
    let meta = "Assets/Art/a.png.meta";
    let audited = || column(&folder.json(&format!("check {meta}")), "hitboxes", "bounds");
    assert_eq!(audited(), json!([rect(0, 6, 8, 10)]));
    let page = page(&folder, "Assets/Art");
    let square = json!([{"kind": "rect", "x": 1, "y": 12, "w": 4, "h": 4}]);
    take(&folder, &page, &[("slab", "", square)]).ok();
    assert_eq!(audited(), json!([rect(1, 12, 4, 4)]));
    // The post has no shape, so it gets one only if it is picked.
    folder.run(&format!("export {meta} --in-place")).ok();
    assert_eq!(audited(), json!([rect(0, 12, 8, 4)]));
    folder.run(&format!("export {meta}#post --in-place")).ok();
    assert_eq!(audited(), json!([rect(1, 4, 4, 12), rect(0, 12, 8, 4)]));
}

#[test]
fn a_single_sprite_keeps_its_pivot_and_is_never_cut() {
    let folder = Folder::with_samples();
    let single = "fileFormatVersion: 2\nTextureImporter:\n  spriteMode: 1\n  alignment: 9\n  spritePivot: {x: 0.25, y: 0}\n";
    folder.rename("samples/slime-hop.png", "Assets/hop.png");
    folder.write("Assets/hop.png.meta", single);
    folder.run("init Assets").ok();
    folder
        .shell("cd Assets && spritebounds update && spritebounds check")
        .ok();
    assert_eq!(
        column(&folder.stored("Assets/hitboxes.json"), "frames", "origin"),
        json!([[24, 16]])
    );
}

#[test]
fn a_project_fails_when_the_art_under_a_collider_changes() {
    let folder = game(&[]);
    folder
        .shell("spritebounds init && spritebounds update && spritebounds check")
        .ok();
    assert_eq!(
        column(&folder.stored("hitboxes.json"), "frames", "name"),
        json!(["post", "slab", "post"])
    );
    folder.png(
        "Assets/Art/a.png",
        &Mask::from_fn(16, 16, |x, y| x < 8 || y >= 12),
    );
    folder.run("update");
    assert_eq!(folder.run("check").code, Some(1));
}

#[test]
fn a_feeler_beside_the_body_is_no_part_of_it() {
    let folder = game(&[]);
    let feeler = "--- !u!61 &7\nBoxCollider2D:\n  m_GameObject: {fileID: 1}\n  m_Offset: {x: 1, y: -1}\n  m_Size: {x: 0.2, y: 1}\n";
    let text = format!("{}{feeler}", PREFAB.replace(BOX, "m_Size: {x: 0.5, y: 3}"));
    folder.write(FILE, text);
    folder.run(&format!("check {FILE} --fail-on-findings")).ok();
    folder.run(&format!("export {FILE} --in-place")).ok();
    assert_eq!(folder.text(FILE), format!("{PREFAB}{feeler}"));
}

#[test]
fn a_zone_next_to_a_sprite_with_its_own_collider_is_not_refitted_onto_it() {
    let folder = game(&[("{fileID: 1}\n  m_Enabled", "{fileID: 3}\n  m_Enabled")]);
    let zone = "--- !u!1 &7\nGameObject:\n  m_Name: Score\n--- !u!4 &8\nTransform:\n  m_GameObject: {fileID: 7}\n  m_Father: {fileID: 2}\n\
        --- !u!61 &9\nBoxCollider2D:\n  m_GameObject: {fileID: 7}\n  m_IsTrigger: 1\n  m_Offset: {x: -0.25, y: 1}\n  m_Size: {x: 0.5, y: 2}\n";
    folder.write(FILE, folder.text(FILE) + zone);
    let result = folder.json(&format!("export {FILE} --in-place"));
    assert_eq!(
        column(&result, "changes", "node"),
        json!(["Post/Look/BoxCollider2D"])
    );
    assert!(folder.text(FILE).ends_with(zone));
}
