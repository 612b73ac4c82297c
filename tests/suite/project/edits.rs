//! `update` changes what it must, and never loses an edit.

use super::*;

const GODOT: &str = "[[export]]\nto = \"godot\"\noutput = \"out/\"";

fn updated(more: &str) -> Folder {
    let folder = small_game(more);
    update(&folder, "");
    folder
}

#[test]
fn only_what_changed_is_refitted_and_a_dry_run_writes_nothing() {
    let folder = small_game(GODOT);
    assert_eq!(faults(&folder)[0], "new ball");
    let before = folder.snapshot();
    assert_eq!(update(&folder, "--dry-run").len(), 5);
    assert!(before == folder.snapshot());
    assert_eq!(update(&folder, "").len(), 5);
    assert_settled(&folder);
    assert!(faults(&folder).is_empty());

    folder.png("art/crate.png", &block(13, 10));
    assert_eq!(
        faults(&folder),
        ["changed crate", "stale out/art/crate.tscn"]
    );
    let written = folder.json("update")["written"].clone();
    assert_eq!(written, json!([HITBOXES, "out/art/crate.tscn"]));
    assert_eq!(entry(&folder, "crate")["rect"], rect(0, 0, 13, 10));

    folder.write(
        "spritebounds.toml",
        folder.text("spritebounds.toml") + "[[art]]\npath = \"art/ball.png\"\nshape = \"rect\"",
    );
    assert_eq!(faults(&folder)[0], "changed ball");
    assert_eq!(update(&folder, ""), ["refitted ball"]);
    assert_settled(&folder);
}

#[test]
fn a_recolour_changes_no_byte() {
    let folder = updated("");
    let mut image = image_of(&disc(20));
    image.pixels_mut().for_each(|pixel| pixel[0] ^= 0x55);
    folder.image("art/ball.png", &image);
    assert_settled(&folder);
}

#[test]
fn an_edit_is_hand_made_for_good_and_reaches_the_export() {
    let folder = updated(GODOT);
    let fitted = entry(&folder, "crate");
    draw_circle(&folder, "crate", 4.25);
    assert_eq!(faults(&folder), ["stale out/art/crate.tscn"]);
    assert_eq!(
        folder.run("check").out,
        "stale export\nout/art/crate.tscn\n"
    );
    assert_eq!(update(&folder, ""), ["edited crate"]);
    assert!(folder.text("out/art/crate.tscn").contains("radius = 4.25"));
    assert_eq!(
        folder.json("compare art/crate.png")["frames"][0]["shapes"]["hitbox"]["iou"]
            .as_f64()
            .map(|iou| iou < 0.5),
        Some(true)
    );

    // Even the fitted shape is hand-made, once somebody has typed it in again.
    edit_entry(&folder, "crate", |entry| {
        entry.as_object_mut().unwrap().remove("circle");
        entry["shape"] = json!("rect");
        entry["rect"] = fitted["rect"].clone();
    });
    folder.write(
        "spritebounds.toml",
        folder
            .text("spritebounds.toml")
            .replace("art/**\"", "art/**\"\nshape = \"hull\""),
    );
    update(&folder, "--force");
    assert_eq!(entry(&folder, "crate")["rect"], fitted["rect"]);
    assert_eq!(entry(&folder, "ball")["shape"], "hull");

    assert_eq!(update(&folder, "--refit art/crate.png"), ["refitted crate"]);
    assert_eq!(entry(&folder, "crate")["shape"], "hull");
    folder
        .run("update --refit art/crat.png")
        .refused(&["crat.png", "no such art"]);
    folder
        .run("export art --to json -o hitboxes.json --force")
        .refused(&[HITBOXES]);
    folder
        .run("export art --no-project --to json -o hitboxes.json --force")
        .refused(&[HITBOXES, "update"]);
}

fn respelt(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.as_f64() != Some(1.0) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(respelt).collect(),
        Value::Object(fields) => fields
            .iter()
            .rev()
            .map(|(name, value)| (name.clone(), respelt(value)))
            .collect(),
        _ => value.clone(),
    }
}

#[test]
fn reformatting_is_no_edit_and_is_kept() {
    let folder = updated("role = \"object\"\nanimation = \"auto\"");
    let pretty = serde_json::to_string_pretty(&respelt(&folder.stored(HITBOXES))).unwrap();
    folder.write(HITBOXES, pretty.replace('\n', "\r\n"));
    assert_settled(&folder);
    assert!(faults(&folder).is_empty());

    folder.png("art/ball.png", &disc(24));
    assert_eq!(update(&folder, ""), ["refitted ball"]);
    let of_others = &pretty[pretty.rfind("\"name\": \"crate\"").unwrap()..];
    assert!(
        folder
            .text(HITBOXES)
            .ends_with(&of_others.replace('\n', "\r\n"))
    );
}

#[test]
fn unknown_fields_and_other_edited_parts_outlive_a_refit() {
    let folder = updated("role = [\"body\", \"hurt\"]\nanimation = \"auto\"");
    edit_entry(&folder, "hero_0", |entry| {
        entry["sound"] = json!("step");
        entry["boxes"]["hurt"]["damage"] = json!(3);
    });
    edit_entry(&folder, "hero_1", |entry| {
        drop(entry.as_object_mut().unwrap().remove("boxes"))
    });
    edit_entry(&folder, "hero_2", |entry| {
        entry["origin"] = json!([8, 16]);
        entry["boxes"]["grab"] = json!({"shape": "rect", "rect": rect(1, 2, 3, 4)});
    });
    folder.edit(HITBOXES, |stored| {
        stored["studio"] = json!({"level": 3});
        stored["animations"][0]["steps"][0]["duration"] = json!(40);
    });
    let before = entry(&folder, "hero_0");
    folder.write(
        "spritebounds.toml",
        folder.text("spritebounds.toml") + "inset = 1",
    );
    update(&folder, "");

    let after = entry(&folder, "hero_0");
    assert_eq!(
        (&after["sound"], &after["boxes"]["hurt"]["damage"]),
        (&json!("step"), &json!(3))
    );
    assert_ne!(
        after["boxes"]["hurt"]["rect"],
        before["boxes"]["hurt"]["rect"]
    );
    assert_eq!(entry(&folder, "hero_1")["boxes"], Value::Null);
    assert_eq!(entry(&folder, "hero_2")["origin"], json!([8, 16]));
    assert_eq!(
        entry(&folder, "hero_2")["boxes"]["grab"]["rect"],
        rect(1, 2, 3, 4)
    );
    assert_eq!(entry(&folder, "hero_2")["rect"], after["rect"]);
    let stored = folder.stored(HITBOXES);
    assert_eq!(stored["studio"]["level"], 3);
    assert_eq!(stored["animations"][0]["steps"][0]["duration"], 40);
    assert_settled(&folder);
}

#[test]
fn changed_art_under_a_hand_made_shape_fails_the_check_until_somebody_decides() {
    let folder = updated(GODOT);
    draw_circle(&folder, "crate", 3.5);
    draw_circle(&folder, "hero_1", 2.5);
    update(&folder, "");

    // Another rule for solid pixels is no change in the art, even where it changes the mask.
    let mut haloed = image_of(&block(12, 10));
    haloed[(0, 0)][3] = 9;
    folder.image("art/crate.png", &haloed);
    folder.write(
        "spritebounds.toml",
        folder
            .text("spritebounds.toml")
            .replace("art/**\"", "art/**\"\nthreshold = 99"),
    );
    assert!(!update(&folder, "").contains(&"kept crate".into()));
    assert!(faults(&folder).is_empty());

    folder.png("art/crate.png", &block(20, 20));
    folder.png("art/hero.png", &strip(&[6, 9, 10]));
    assert_eq!(update(&folder, ""), ["kept crate", "kept hero_1"]);
    assert_eq!(faults(&folder), ["changed crate", "changed hero_1"]);
    assert!(
        folder
            .run("update")
            .ok()
            .err
            .contains("update --accept art/crate.png")
    );
    assert_eq!(folder.run("check hitboxes.json --no-project").code, Some(1));

    assert_eq!(
        update(&folder, "--refit art/hero.png#1"),
        ["refitted hero_1"]
    );
    assert_eq!(faults(&folder), ["changed crate"]);
    assert_eq!(update(&folder, "--accept"), ["accepted crate"]);
    assert!(faults(&folder).is_empty());
    assert_eq!(entry(&folder, "crate")["circle"]["r"], 3.5);
    assert_eq!(entry(&folder, "hero_1")["rect"], rect(0, 4, 9, 12));
}

#[test]
fn a_shape_follows_its_art_and_not_a_copy_of_it() {
    let folder = updated(GODOT);
    draw_circle(&folder, "crate", 3.5);
    draw_circle(&folder, "hero_1", 2.5);
    update(&folder, "");

    folder.rename("art/crate.png", "art/props/box.png");
    folder.rename("art/hero.png", "art/new/hero2.png");
    let run = folder.run("update").ok();
    assert!(
        run.out.contains("from art/crate.png")
            && folder.text("out/art/crate.tscn").contains("props/box.png"),
        "{}{}",
        run.out,
        run.err
    );
    assert_eq!(entry(&folder, "box")["circle"]["r"], 3.5);
    assert_eq!(entry(&folder, "hero2_1")["circle"]["r"], 2.5);
    assert!(faults(&folder).is_empty());

    folder.png("art/new/hero2.png", &strip(&[3, 6, 8, 10]));
    update(&folder, "");
    assert_eq!(entry(&folder, "hero2_2")["circle"]["r"], 2.5);
    assert_eq!(entry(&folder, "hero2_1")["shape"], "rect");

    folder.rename("art/props/box.png", "art/props/box-old.png");
    folder.png("art/props/box.png", &block(14, 10));
    assert_eq!(update(&folder, ""), ["added box-old", "kept box"]);
}

#[test]
fn a_shape_whose_art_is_gone_waits_for_it() {
    let folder = updated(GODOT);
    draw_circle(&folder, "crate", 3.5);
    folder.remove("art/crate.png");
    folder.remove("art/ball.png");
    assert_eq!(update(&folder, ""), ["removed ball", "orphaned crate"]);
    assert_eq!(folder.stored(HITBOXES)["orphans"][0]["circle"]["r"], 3.5);
    assert_eq!(faults(&folder), ["gone crate"]);
    folder
        .run("export hitboxes.json --to tiled -o set.tsx")
        .ok();

    folder.png("art/back.png", &block(12, 10));
    assert_eq!(update(&folder, ""), ["moved back"]);
    assert_eq!(entry(&folder, "back")["circle"]["r"], 3.5);

    folder.remove("art/back.png");
    update(&folder, "--accept");
    assert_eq!(update(&folder, "--refit art/back.png"), ["removed back"]);
    assert!(faults(&folder).is_empty());
}

#[test]
fn damage_to_art_or_to_the_hitbox_file_costs_nothing() {
    let folder = updated("[[export]]\nto = \"phaser-matter\"\noutput = \"bodies.json\"");
    let before = folder.snapshot();
    folder.write("art/ball.png", "not a picture");
    folder.run("update").refused(&["ball.png"]);
    assert!(folder.text("bodies.json").contains("ball"));
    folder.png("art/ball.png", &disc(20));
    assert!(update(&folder, "").is_empty() && before == folder.snapshot());

    for (text, words) in [
        (
            folder.text(HITBOXES).replace("    ,\n", "<<<<<<< HEAD\n"),
            "line 7",
        ),
        ("{\"mine\": true}".into(), "no hitbox file"),
    ] {
        folder.write(HITBOXES, &text);
        folder.run("update --force").refused(&[HITBOXES, words]);
        assert_eq!(folder.text(HITBOXES), text);
    }
}

#[test]
fn every_engines_export_is_what_the_hitbox_file_gives_and_settles() {
    for (format, output) in [
        ("godot3", "out/"),
        ("tiled", "out/"),
        ("phaser-arcade", "a.json"),
        ("phaser-matter", "m.json"),
    ] {
        let folder = updated(&format!(
            "animation = \"auto\"\n[[export]]\nto = \"{format}\"\noutput = \"{output}\""
        ));
        assert_settled(&folder);
        assert!(faults(&folder).is_empty(), "{format}");
        if output.ends_with(".json") {
            let by_update = folder.text(output);
            folder
                .run(&format!(
                    "export {HITBOXES} --no-project --to {format} -o {output}"
                ))
                .ok();
            assert_eq!(folder.text(output), by_update);
        }
    }
}

/// Both people change neighbouring sprites, and one adds art after all the rest.
#[test]
#[ignore = "needs git"]
fn two_peoples_work_merges() {
    let folder = updated("");
    let base = folder.text(HITBOXES);
    folder.write("base.txt", &base);
    folder.png("art/ball.png", &disc(30));
    folder.png("art/zebra.png", &disc(9));
    update(&folder, "");
    folder.rename(HITBOXES, "theirs.txt");

    folder.write(HITBOXES, &base);
    folder.png("art/ball.png", &disc(20));
    folder.rename("art/zebra.png", "zebra.png");
    folder.png("art/crate.png", &block(15, 10));
    update(&folder, "");

    folder
        .shell("git merge-file hitboxes.json base.txt theirs.txt")
        .ok();
    folder.png("art/ball.png", &disc(30));
    folder.rename("zebra.png", "art/zebra.png");
    assert_settled(&folder);
}

#[test]
fn a_released_file_is_taken_over_with_just_its_edits_hand_made() {
    let released = || Folder::copy_of(&project("tests/released/c5a5ed2"));
    let take_over = |name: &str, change: &dyn Fn(&Folder)| {
        let folder = released();
        let text = folder.text(&format!("hitboxes/{name}.json"));
        folder.write(HITBOXES, text.replace("\"../", "\""));
        std::fs::remove_dir_all(folder.path("exports")).unwrap();
        change(&folder);
        let frames = folder.stored(HITBOXES)["frames"].clone();
        folder.run("init").ok();
        let changes = update(&folder, "");
        for frame in frames.as_array().unwrap() {
            assert!(
                entry(&folder, frame["name"].as_str().unwrap()).is_object(),
                "{frame}"
            );
        }
        assert_settled(&folder);
        let edited = changes
            .into_iter()
            .filter(|change| change.starts_with("edited"));
        (Vec::from_iter(edited), folder)
    };
    for name in [
        "capsule", "circle", "folder", "hull", "islands", "obb", "polygon", "rect", "sheet",
    ] {
        let (edited, folder) = take_over(name, &|_| {});
        assert!(edited.is_empty(), "{name}: {edited:?}");
        assert!(faults(&folder).is_empty());
    }
    let (edited, folder) = take_over("folder", &|folder| draw_circle(folder, "ship", 7.5));
    assert_eq!(edited, ["edited ship"]);
    assert_eq!(entry(&folder, "ship")["circle"]["r"], 7.5);

    // A move leaves a shape's error as it was, and is an edit all the same.
    for shift in [-1.0, 0.5, 2.0] {
        let (edited, folder) = take_over("folder", &|folder| {
            folder.edit(HITBOXES, |file| {
                let mut frames = file["frames"].as_array_mut().unwrap().iter_mut();
                let coin = frames.find(|frame| frame["name"] == "coin").unwrap();
                coin["circle"]["y"] = (14.0 + shift).into();
            })
        });
        assert_eq!(edited, ["edited coin"]);
        assert_eq!(entry(&folder, "coin")["circle"]["y"], 14.0 + shift);
    }

    // With the art changed too, nobody can tell whether the shape was fitted.
    let (edited, folder) = take_over("folder", &|folder| {
        drop(folder.png("art/ship.png", &disc(9)))
    });
    assert_eq!(edited, ["edited ship"]);
    assert_eq!(faults(&folder), ["changed ship"]);

    let (_, folder) = take_over("edited", &|_| {});
    assert_eq!(entry(&folder, "ship")["note"], "two shapes, by hand");
    assert_eq!(entry(&folder, "ship")["circle"]["r"], 8);
    assert_eq!(folder.stored(HITBOXES)["studio"]["level"], 3);
}

#[test]
fn an_untouched_export_is_all_fitted_though_its_art_has_changed_and_a_copy_of_edits_is_not() {
    let folder = small_game("");
    folder.run("export art --to json -o hitboxes.json").ok();
    folder.png("art/ball.png", &disc(30));
    assert!(update(&folder, "").contains(&"refitted ball".into()));
    assert!(faults(&folder).is_empty());

    draw_circle(&folder, "crate", 3.5);
    folder
        .run("export hitboxes.json --to json -o copy.json")
        .ok();
    folder.rename("copy.json", HITBOXES);
    assert!(update(&folder, "").contains(&"edited crate".into()));
    assert_eq!(entry(&folder, "crate")["circle"]["r"], 3.5);
}

#[test]
fn tiles_that_are_solid_all_over_are_told_apart_by_their_colours() {
    let folder = Folder::new();
    set_rules(&folder, "grid = 16");
    folder.image("art/t.png", &opaque_tiles(&[1, 2, 3]));
    update(&folder, "");
    draw_circle(&folder, "t_1", 2.5);
    folder.image("art/t.png", &opaque_tiles(&[9, 1, 2, 3]));
    update(&folder, "");
    assert_eq!(entry(&folder, "t_2")["circle"]["r"], 2.5);
    assert!(faults(&folder).is_empty());

    // It may have been painted over, or replaced.
    folder.image("art/t.png", &opaque_tiles(&[9, 1, 7, 3]));
    assert_eq!(update(&folder, ""), ["kept t_2"]);
    assert_eq!(faults(&folder), ["changed t_2"]);
    update(&folder, "--accept");
    folder.image("art/t.png", &opaque_tiles(&[9, 1, 3]));
    assert!(update(&folder, "").contains(&"orphaned t_2".into()));

    // The advice for the orphan spares the frame that has taken its name.
    draw_circle(&folder, "t_2", 3.5);
    update(&folder, "--refit art/t.png#t_2");
    assert_eq!(entry(&folder, "t_2")["circle"]["r"], 3.5);
    assert!(faults(&folder).is_empty());
}

#[test]
fn a_deleted_animation_stays_deleted() {
    let folder = small_game("");
    set_rules(
        &folder,
        "[[art]]\npath = \"art/hero.png\"\ngrid = 16\nanimation = [\"idle=0-1\", \"run=1-2\"]",
    );
    update(&folder, "");
    folder.edit(HITBOXES, |stored| {
        drop(stored["animations"].as_array_mut().unwrap().remove(0))
    });
    folder.png("art/hero.png", &strip(&[6, 8, 11]));
    update(&folder, "");
    assert_eq!(
        column(&folder.stored(HITBOXES), "animations", "name"),
        json!(["run"])
    );
    update(&folder, "--refit art/hero.png");
    assert_eq!(
        column(&folder.stored(HITBOXES), "animations", "name"),
        json!(["idle", "run"])
    );
}

#[test]
fn a_sheet_that_the_project_file_names_is_followed_when_it_is_renamed() {
    let folder = small_game("");
    set_rules(
        &folder,
        "# Mine\n[[art]]\npath = 'art/hero.png'\ngrid = 16\ninset = 1",
    );
    let rules = folder.text("spritebounds.toml");
    update(&folder, "");
    draw_circle(&folder, "hero_1", 2.5);
    folder.rename("art/hero.png", "people/knight.png");
    assert_eq!(folder.run("check").code, Some(1));
    update(&folder, "");
    assert_eq!(
        folder.text("spritebounds.toml"),
        rules.replace("'art/hero.png'", "\"people/knight.png\"")
    );
    assert_eq!(entry(&folder, "knight_1")["circle"]["r"], 2.5);
    assert!(faults(&folder).is_empty());
}

#[test]
#[cfg(unix)]
fn art_and_a_link_to_it_are_two_sprites() {
    let folder = small_game(GODOT);
    std::os::unix::fs::symlink("ball.png", folder.path("art/orb.png")).unwrap();
    update(&folder, "");
    assert!(faults(&folder).is_empty());
    assert_settled(&folder);
}
