//! GameMaker's sprites, read and changed in place.

use super::*;
use crate::edits::{page, take};

const NEW: &str = include_str!("../../fuzz/seeds/gamemaker/new.yy");
const OLD: &str = include_str!("../../fuzz/seeds/gamemaker/old.yy");
const FILE: &str = "sprites/orb/orb.yy";

pub fn game(sprite: Option<&str>) -> Folder {
    let folder = Folder::new();
    folder.write("game.yyp", "{}");
    folder.write(FILE, sprite.unwrap_or(NEW));
    folder.write("objects/o/o.yy", "{\"resourceType\":\"GMObject\",}");
    for (image, top) in [("b", 6), ("a", 5), ("layers/a/1", 5), ("deleted", 0)] {
        folder.png(
            format!("sprites/orb/{image}.png"),
            &Mask::from_fn(16, 16, |x, y| (2..10).contains(&x) && y >= top),
        );
    }
    folder
}

#[test]
fn a_sprite_gives_its_frames_in_order_with_its_origin_speed_and_mask() {
    let from_windows = format!("\u{feff}{}", NEW.replace('\n', "\r\n"));
    for (text, last_step) in [(NEW, 250), (&from_windows, 250), (OLD, 125)] {
        let folder = game(Some(text));
        assert_eq!(
            frame_rects(&folder, "."),
            json!([rect(2, 6, 8, 10), rect(2, 5, 8, 11)])
        );
        folder
            .shell("spritebounds init && spritebounds update && spritebounds check")
            .ok();
        let stored = folder.stored("hitboxes.json");
        assert_eq!(column(&stored, "frames", "name"), json!(["orb_0", "orb_1"]));
        assert_eq!(stored["frames"][0]["origin"], json!([4, 16]));
        assert_eq!(
            column(&stored["animations"][0], "steps", "duration"),
            json!([125, last_step])
        );
        assert_eq!(
            column(&folder.json("check game.yyp"), "hitboxes", "bounds"),
            json!([rect(0, 0, 16, 16)])
        );
    }
}

#[test]
fn a_refit_makes_the_mask_manual_and_changes_only_its_numbers() {
    for text in [NEW, OLD, &format!("\u{feff}{}", NEW.replace('\n', "\r\n"))] {
        let folder = game(Some(text));
        folder.run("export game.yyp --in-place --fit enclose").ok();
        let now = folder.text(FILE);
        let changed = now
            .lines()
            .zip(text.lines())
            .filter(|(new, old)| new != old);
        let mut changed =
            Vec::from_iter(changed.map(|(new, _)| new.to_lowercase().replace([' ', '"', ','], "")));
        changed.sort();
        assert_eq!(
            changed,
            ["bbox_left:2", "bbox_right:9", "bbox_top:5", "bboxmode:2"]
        );
        folder.run("export . --in-place --fit enclose").ok();
        assert_eq!(folder.text(FILE), now);
    }
}

#[test]
fn a_circle_becomes_an_ellipse_and_the_same_mask_stays_automatic() {
    let folder = game(None);
    let page = page(&folder, FILE);
    take(
        &folder,
        &page,
        &[("orb_0", "", page["frames"][0]["parts"][""].clone())],
    )
    .ok();
    assert_eq!(folder.text(FILE), NEW);
    take(
        &folder,
        &page,
        &[(
            "orb_0",
            "",
            json!([{"kind": "circle", "x": 6, "y": 10, "r": 4}]),
        )],
    )
    .ok();
    assert!(folder.text(FILE).contains("\"collisionKind\":2"));
    assert_eq!(
        folder.json(&format!("check {FILE}"))["hitboxes"][0]["bounds"],
        rect(2, 6, 8, 8)
    );
}

#[test]
fn a_precise_mask_is_not_judged_and_a_broken_sprite_is_named() {
    let folder = game(Some(
        &NEW.replace("\"collisionKind\":1", "\"collisionKind\":0"),
    ));
    assert_eq!(
        folder.json("check .")["unpaired"][0]["reason"],
        "its mask is precise, so it follows the pixels"
    );
    assert_eq!(frame_rects(&folder, FILE).as_array().unwrap().len(), 2);
    folder.remove("sprites/orb/a.png");
    folder.run("analyze sprites").refused(&["orb.yy", "a.png"]);
    folder.write(FILE, "");
    folder.run("check .").refused(&["orb.yy", "empty"]);
    folder.write(FILE, &NEW[..200]);
    folder.run("check .").refused(&["orb.yy", "broken JSON"]);
}

#[test]
fn new_art_needs_a_review_only_under_a_manual_mask() {
    for (mode, code) in [(0, 0), (2, 1)] {
        let folder = game(Some(
            &NEW.replace("\"bboxMode\":0", &format!("\"bboxMode\":{mode}")),
        ));
        folder
            .shell("spritebounds init && spritebounds update")
            .ok();
        folder.png("sprites/orb/a.png", &disc(16));
        folder.run("update");
        assert_eq!(folder.run("check").code, Some(code));
    }
}
