//! Nothing is lost, users' text stays text, and threads change nothing.

use std::process::Stdio;

use crate::support::*;

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    let folder = Folder::with_samples();
    let mut rng = fastrand::Rng::with_seed(13);
    let rows: String = (0..3000)
        .map(|_| {
            format!(
                "samples/slime.png,{},{},{}\n",
                rng.f64() * 900.0,
                rng.f64() * 900.0,
                45 * rng.u8(..5)
            )
        })
        .collect();
    folder.write("s.csv", format!("file,x,y,rotation\n{rows}"));
    let commands = [
        ("collide --scene s.csv --json --crop 0,0,200,200", "png"),
        ("analyze samples --shapes all --grid auto --json", "png"),
        ("compare samples --csv", "png"),
        ("export samples --to json --fit balanced", "json"),
        ("report samples", "html"),
    ];
    for (command, extension) in commands {
        let [one, two, eight] = [1, 2, 8].map(|threads| {
            let run = folder
                .run(&format!("{command} --threads {threads} -o out.{extension}"))
                .ok();
            (
                run.out,
                run.err,
                std::fs::read(folder.path(format!("out.{extension}"))).unwrap(),
            )
        });
        assert!(one == two && two == eight, "{command}");
    }
}

#[test]
fn an_input_is_never_replaced_and_an_unwritable_output_is_named() {
    let folder = crate::fixtures::with_pages();
    folder.write("a.json", crate::fixtures::ATLASES[0].1);
    let before = std::fs::read(folder.path("cw.png")).unwrap();
    for command in [
        "collide cw.png acw.png",
        "analyze a.json",
        "compare acw.png --against a.json",
        "analyze .",
    ] {
        folder
            .run(&format!("{command} -o ./cw.png"))
            .refused(&["cw.png", "never replaced"]);
    }
    assert_eq!(std::fs::read(folder.path("cw.png")).unwrap(), before);
    folder
        .run("collide cw.png acw.png -o nowhere/out.png")
        .refused(&["nowhere/out.png", "create it"]);
    folder
        .run("collide cw.png acw.png -o out.jpg")
        .refused(&["out.jpg", ".png"]);
}

#[test]
#[cfg(unix)]
fn a_full_disk_or_a_kill_in_mid_write_leaves_the_old_output_whole() {
    let folder = Folder::with_samples();
    for (command, file) in [
        ("analyze samples --force", "old.png"),
        ("report samples --force", "old.html"),
        ("export samples --to json --force", "old.json"),
    ] {
        folder.write(file, "precious");
        // Past the size limit a write fails if the signal is ignored, and otherwise the process is
        // killed.
        folder
            .shell(&format!(
                "trap '' XFSZ; ulimit -f 1; spritebounds {command} -o {file}"
            ))
            .refused(&[file, "cannot be written"]);
        assert_eq!(
            folder
                .shell(&format!(
                    "ulimit -c 0; ulimit -f 1; exec spritebounds {command} -o {file}"
                ))
                .code,
            None
        );
        assert_eq!(folder.text(file), "precious");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    folder.png("a.png", &block(100, 100));
    for format in ["--json", "--csv", "--color=never"] {
        let mut child = folder
            .binary()
            .args(["analyze", "a.png", "--grid", "1", format])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    }
}

#[test]
fn names_are_neither_formulas_nor_control_codes() {
    let folder = Folder::new();
    folder.png("a.png", &block(2, 2));
    let name = "=cmd|\u{1b}[2J\u{9b}\r\n,\"x\"";
    folder.write(
        "a.json",
        serde_json::json!({"frames": {name: {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}},
            "meta": {"image": "a.png"}})
        .to_string(),
    );
    for command in [
        "analyze a.json",
        "compare a.json",
        "collide a.json a.json",
        "export a.json --to json -o out.json",
        "check out.json",
        "collide a.json#7 a.png",
    ] {
        for format in ["", "--csv", "--json"] {
            let run = folder.run(&format!("{command} {format}"));
            assert!(
                !format!("{}{}", run.out, run.err)
                    .contains(|letter: char| letter.is_control() && letter != '\n'),
                "{command} {format}"
            );
            assert!(
                format != "--csv" || run.code == Some(2) || run.out.contains("\"'=cmd"),
                "{}",
                run.out
            );
        }
    }
    assert_eq!(folder.json("analyze a.json")["frames"][0]["name"], name);
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_text() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    let path = |tail: &str| {
        std::ffi::OsStr::from_bytes(&[b"caf\xe9 \xff/", tail.as_bytes()].concat()).to_os_string()
    };
    folder.png(path("龍 1.png"), &block(2, 2));
    Run::of(folder.binary().args([
        "collide".into(),
        path("龍 1.png@1,1"),
        path("龍 1.png#0"),
        "-o".into(),
        path(".out.png"),
    ]))
    .ok();
    for format in crate::export::FORMATS {
        Run::of(
            folder
                .binary()
                .args(["export", "--to", format, "-o", format])
                .arg(path("")),
        )
        .ok();
    }
    assert!(
        folder
            .run("check json/hitboxes.json")
            .ok()
            .out
            .contains("1 frame checked")
    );
}

#[test]
fn a_batch_sums_its_warnings_up() {
    let folder = Folder::new();
    for index in 0..30 {
        folder.png(format!("{index}.png"), &mask("."));
    }
    let said = folder.run("analyze .").ok().err;
    assert!(
        said.lines().count() == 4 && said.contains("30 in all"),
        "{said}"
    );
    assert_eq!(folder.run("analyze . --quiet").ok().err, "");
}

#[test]
fn our_own_output_in_an_art_folder_is_not_taken_for_art() {
    let folder = Folder::new();
    folder.write(
        "a.gif",
        crate::fixtures::gif(&[image_of(&disc(8)), image_of(&disc(8))]),
    );
    let commands = [
        "analyze . -o bounds.png",
        "export . --to godot -o scenes",
        "export . --to tiled -o tiles",
        "report . -o report.html",
    ];
    for command in commands.iter().chain(&commands) {
        folder.run(command).ok();
    }
    assert_eq!(
        folder.json("analyze .")["frames"].as_array().unwrap().len(),
        2
    );
    folder
        .run("analyze bounds.png -o bounds.png")
        .refused(&["never replaced"]);
}
