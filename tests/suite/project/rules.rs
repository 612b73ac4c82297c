//! The project file's rules, and how they reach each command.

use super::*;

#[test]
fn each_fault_gets_the_file_the_line_and_the_fix() {
    let folder = small_game("");
    for (rules, words) in [
        ("gird = 16", ["line 4", "\"grid\""]),
        ("max_overhang = 1", ["line 4", "\"max-overhang\""]),
        ("\n\nshape = \"cirlce\"", ["line 6", "\"circle\""]),
        ("threshold = 300", ["line 4", "1 to 255"]),
        ("grid = 16x16", ["line 4", "quotes"]),
        ("grid = 8\ngrid = 9", ["line 5", "once"]),
        ("grid = 8\ncells = 2", ["line 5", "keep one"]),
        ("margin = 2", ["line 4", "\"grid\""]),
        (
            "role = \"body\"\nbox.hurt.inset = 1",
            ["line 5", "\"role\" hurt"],
        ),
        ("box.hrut = { shape = \"rect\" }", ["line 4", "\"hurt\""]),
        ("exclude = [\"x\"]", ["line 4", "above"]),
        (
            "[[art]]\npath = \"arts/*.png\"",
            ["line 5", "matches no art"],
        ),
        (
            "[[art]]\npath = [\"art\",\n\"art/[a\"]",
            ["line 6", "no glob"],
        ),
        ("[[art]]\ngrid = 4", ["line 4", "path"]),
        (
            "sprite = \"all\"\n[[art]]\npath = \"art/ball.png\"\nrole = \"body\"",
            ["line 7", "all of the sprite"],
        ),
        (
            "[[export]]\nto = \"godo\"\noutput = \"a\"",
            ["line 5", "\"godot\""],
        ),
        ("[[export]]\nto = \"tiled\"", ["line 4", "output"]),
        (
            "[[export]]\nto = \"tiled\"\noutput = \"a\"\n[[export]]\nto = \"godot\"\noutput = \"./a/\"",
            ["line 7", "line 4"],
        ),
    ] {
        set_rules(&folder, rules);
        for command in ["update", "check", "analyze"] {
            folder
                .run(command)
                .refused(&[&["spritebounds.toml"], &words[..]].concat());
        }
    }
    assert!(!folder.path(HITBOXES).exists());
    folder.write("spritebounds.toml", "version = 2");
    folder.run("update").refused(&["line 1", "newer"]);
    folder.run("analyze art --no-project").ok();
    folder.run("analyze --no-project").refused(&["init"]);

    folder.write(
        "spritebounds.toml",
        "exclude = [\"art/*.gif\"]\n[[art]]\npath = \"art\"",
    );
    assert!(
        folder
            .run("update")
            .ok()
            .err
            .contains("line 1: \"art/*.gif\" excludes nothing")
    );
}

#[test]
fn it_opens_as_windows_saves_it() {
    let folder = small_game("");
    folder.png("art/ui/new.png", &disc(5));
    let text = "\u{feff}hitboxes = \"build\\boxes.json\"\r\nexclude = [\r\n  \"art\\ui\\new.png\",\r\n]\r\n\
                [[art]]\r\npath = \"art\\\\**\"\r\n[[art]]\r\npath = 'art\\hero.png'\r\ngrid = [16, 16]\r\n";
    folder.write("spritebounds.toml", text);
    assert_eq!(update(&folder, "").len(), 5);
    assert_eq!(
        folder.stored("build/boxes.json")["frames"][0]["file"],
        "../art/ball.png"
    );
    assert_settled(&folder);
}

#[test]
fn rules_reach_paths_given_by_hand_and_flags_override_them() {
    let folder = small_game("shape = \"hull\"");
    let frames = |arguments: &str| folder.json(arguments)["frames"].as_array().unwrap().len();
    assert_eq!(frames("analyze"), 5);
    assert_eq!(frames("compare"), 5);
    assert_eq!(folder.json("report -o report.html")["frames"], 5);
    assert_eq!(frames("analyze art/hero.png"), 3);
    assert_eq!(frames("analyze art/hero.png --cells 2x1"), 2);
    assert_eq!(frames("analyze art/hero.png --no-project --grid none"), 1);
    assert_eq!(
        folder
            .shell("cd art && spritebounds analyze hero.png --json")
            .ok()
            .json()["frames"][2]["name"],
        "hero_2"
    );
    folder
        .run("collide art/hero.png#2@0,0 art/ball.png@3,3")
        .ok();

    let exported = |flags: &str| {
        folder.json(&format!("export art/ball.png --to tiled -o b.tsx {flags}"))["frames"][0]["shape"].clone()
    };
    assert_eq!(exported(""), "hull");
    assert_eq!(exported("--shape rect"), "rect");
    folder.shell("cd art && spritebounds update").ok();
    draw_circle(&folder, "ball", 2.0);
    assert_eq!(exported(""), "circle");
    assert_eq!(exported("--shape rect"), "rect");
    let hits = |flags: &str| {
        folder.json(&format!(
            "collide art/ball.png@0,0 art/ball.png@8,0 --tests hitbox {flags}"
        ))["summary"]["hitbox"]
            .clone()
    };
    assert_eq!((hits(""), hits("--no-project")), (json!(0), json!(1)));

    // The hitbox file says how each file is cut, so it needs no project.
    assert_eq!(frames("compare hitboxes.json --no-project"), 5);
    folder.run("check hitboxes.json --no-project").ok();
    folder.run("collide art/hero.png#2@0,0 hitboxes.json#hero_1@3,3 --hitboxes hitboxes.json --tests hitbox --no-project").ok();
}

#[test]
fn a_sprite_of_several_files_has_one_body_and_its_own_rules_for_each_hitbox() {
    let folder = small_game("");
    folder.png("art/knight/idle.png", &strip(&[8, 8]));
    folder.png("art/knight/attack.png", &strip(&[8, 16]));
    let knight = "[[art]]\npath = \"art/knight\"\nsprite = \"knight\"\ngrid = 16\nrole = [\"body\", \"hurt\"]\n\
                  box.hurt = { shape = \"circle\" }\n[[export]]\nto = \"godot\"\noutput = \"out\"\npath = \"art/knight\"";
    set_rules(&folder, knight);
    assert_eq!(
        folder.json("update")["written"],
        json!([HITBOXES, "out/art/knight/knight.tscn"])
    );
    let attack = entry(&folder, "attack_1");
    assert_eq!(
        (&attack["rect"], &attack["boxes"]["hurt"]["shape"]),
        (&rect(0, 4, 8, 12), &json!("circle"))
    );

    folder.png("art/knight/idle.png", &strip(&[6, 6]));
    assert!(update(&folder, "").contains(&"refitted attack_1".into()));
    let by_update = folder.text("out/art/knight/knight.tscn");
    folder.run("export hitboxes.json --no-project --exclude art/*.png --to godot -o out/art/knight/knight.tscn").ok();
    assert_eq!(folder.text("out/art/knight/knight.tscn"), by_update);
}

#[test]
fn each_path_has_its_own_limits() {
    let folder = small_game("shape = \"rect\"\nmax-overhang = 1");
    update(&folder, "");
    assert_eq!(faults(&folder), ["failed ball"]);
    folder.run("check --max-overhang 9").ok();

    let looser = "[[art]]\npath = \"art/ball.png\"\nmax-overhang = 9\nbox.grab.max-overhang = 0";
    folder.write(
        "spritebounds.toml",
        folder.text("spritebounds.toml") + looser,
    );
    assert!(faults(&folder).is_empty());
    edit_entry(&folder, "ball", |entry| {
        entry["boxes"]["grab"] = json!({"shape": "rect", "rect": rect(0, 0, 9, 9)})
    });
    assert_eq!(
        folder.run("check --json").json()["frames"][0]["box"],
        "grab"
    );
}

#[test]
fn excluded_art_is_left_out_and_check_remembers_that() {
    let folder = Folder::new();
    for name in [
        "ui/game/ship",
        "ui/game/ui/button",
        "ui/game/deep/ui/bar",
        "ui/game/ship_n",
    ] {
        folder.png(format!("{name}.png"), &disc(9));
    }
    let names = |flags: &str| {
        column(
            &folder.json(&format!("analyze ui/game {flags}")),
            "frames",
            "name",
        )
    };
    assert_eq!(names("--exclude ui --exclude *_n.png"), json!(["ship"]));
    assert_eq!(
        names("--exclude ui/game/ui/**"),
        json!(["bar", "ship", "ship_n"])
    );
    folder
        .run("analyze ui/game --exclude *.png")
        .refused(&["excluded"]);
    folder
        .run("analyze ui/game/ship.png --exclude ship.*")
        .refused(&["--exclude"]);
    folder
        .run("export ui/game --exclude ui/game/ui --to json -o boxes.json")
        .ok();
    folder.run("check boxes.json").ok();
}

#[test]
fn a_long_export_is_summed_up_from_the_common_folder() {
    let folder = Folder::new();
    folder.png("game/art/a.png", &strip(&[5; 40]));
    folder.png("game/art/b.png", &strip(&[0, 7].repeat(20)));
    let printed = folder
        .run("export game --grid 16 --to json -o h.json")
        .ok()
        .out;
    let lines: Vec<&str> = printed.lines().collect();
    assert!(
        lines[0].starts_with("file in game/art") && lines[2].starts_with("b.png"),
        "{printed}"
    );
    assert_eq!(lines[4], "80 frames: 60 rect, 20 without");
}

#[test]
fn the_manuals_project_file_works() {
    let manual = std::fs::read_to_string(project("docs/project.md")).unwrap();
    let folder = Folder::new();
    folder.write(
        "spritebounds.toml",
        manual
            .split("```")
            .find_map(|block| block.strip_prefix("toml\n"))
            .unwrap(),
    );
    folder.png("sprites/sky/day.png", &block(9, 9));
    folder.write(
        "sprites/knight/attack.png",
        std::fs::read(project("samples/fighter.png")).unwrap(),
    );
    assert_eq!(update(&folder, "").len(), 8);
    assert_eq!(
        entry(&folder, "attack_0")["boxes"]["hurt"]["shape"],
        "circle"
    );
    assert!(folder.path("hitboxes/sprites/knight/knight.tscn").exists());
}
