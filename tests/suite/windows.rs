//! What Windows needs. The ignored tests run its binary in Wine's `cmd`, from the folder that
//! `WINDOWS_BUILD` names. `.ci/build-windows` makes that folder.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::manual::{Reader, Terminal, unix};
use crate::support::*;

fn windows(folder: &Folder, directory: &Path, line: &str) -> Run {
    let build = PathBuf::from(std::env::var_os("WINDOWS_BUILD").expect("set WINDOWS_BUILD"));
    assert!(build.join("spritebounds.exe").is_file());
    // In a batch file the line reaches `cmd` just as it is typed.
    let script = tempfile::Builder::new().suffix(".bat").tempfile().unwrap();
    std::fs::write(&script, format!("@{line} 2>&1\r\n@exit %errorlevel%\r\n")).unwrap();
    let mut wine = folder.command("wine");
    wine.current_dir(folder.path(directory))
        .args(["cmd", "/c", &on_drive_z(script.path())])
        .env("WINEPREFIX", build.join("wine"))
        .env("WINEPATH", on_drive_z(&build))
        .env("WINEDEBUG", "-all");
    Run::of(&mut wine)
}

fn on_drive_z(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

fn on_windows(folder: &Folder, line: &str) -> Run {
    windows(folder, Path::new(""), &format!("spritebounds {line}"))
}

#[track_caller]
fn assert_same_files([ours, theirs]: [&Folder; 2]) {
    let [mut ours, mut theirs] = [ours, theirs].map(Folder::snapshot);
    // A report has commands for its own system's shell.
    for files in [&mut ours, &mut theirs] {
        files.retain(|path, _| !path.ends_with("report.html"));
    }
    assert_eq!(Vec::from_iter(ours.keys()), Vec::from_iter(theirs.keys()));
    let differing = ours.keys().filter(|&path| ours[path] != theirs[path]);
    let differing = Vec::from_iter(differing);
    assert!(differing.is_empty(), "{differing:?}");
}

/// An atlas whose frames have these names, and are parts of one image.
fn write_atlas(folder: &Folder, names: &[&str]) {
    folder.png("page.png", &disc(16));
    let frame =
        |name: &&str| json!({"filename": name, "frame": {"x": 0, "y": 0, "w": 16, "h": 12}});
    let atlas =
        json!({"frames": Value::from_iter(names.iter().map(frame)), "meta": {"image": "page.png"}});
    folder.write("atlas.json", atlas.to_string());
}

#[test]
fn wildcards_are_expanded_in_paths_and_not_in_exclusions() {
    let folder = Folder::new();
    for name in ["a.png", "b.png", "b_normal.png", ".c.png", "[x]/d.png"] {
        folder.png(name, &block(2, 2));
    }
    let names = |words: &str| column(&folder.json(words), "frames", "name");
    assert_eq!(
        names("analyze *.png --exclude *_normal.png"),
        json!(["a", "b"])
    );
    assert_eq!(names("analyze [x]/?.png"), json!(["d"]));
    assert_eq!(folder.json("collide ?.png")["summary"]["sprites"], 2);
    folder.run("analyze *.gif").refused(&["*.gif"]);
}

#[test]
fn no_exported_file_has_the_name_of_a_device() {
    let folder = Folder::new();
    write_atlas(&folder, &["con", "AUX.idle", "nul", "com1", "console"]);
    folder.run("export atlas.json --to godot -o out/").ok();
    for name in ["con_", "AUX_.idle", "nul_", "com1_", "console"] {
        assert!(
            folder.path(format!("out/atlas/{name}.tscn")).is_file(),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs Wine and the Windows binary"]
fn the_readme_and_the_guide_print_and_write_the_same_on_windows() {
    for page in ["README.md", "docs/guide.md"] {
        let readers = [unix as Terminal, windows].map(|terminal| Reader::follow(page, terminal));
        assert_same_files(readers.each_ref().map(|reader| &reader.folder));
    }
}

#[test]
#[ignore = "needs Wine, the Windows binary and real art"]
fn real_art_gets_the_same_bytes_on_windows() {
    let folders = [unix as Terminal, windows].map(|terminal| {
        let folder = Folder::new();
        folder.copy_in(&corpus("art/kenney-space"), "art/space");
        folder.copy_in(&corpus("atlases/apng"), "art/Robot");
        write_atlas(&folder, &["con", "nul", "a:b"]);
        for words in [
            "export art -o auto.json",
            "export art --shape polygon -o polygon.json",
            "export art --shape capsule --fit enclose -o capsule.json",
            "export art atlas.json --to godot -o godot/",
            "export art atlas.json -o tiled/all.tsx",
            "export art --to phaser-matter -o matter.json",
            "init art",
        ] {
            terminal(&folder, Path::new(""), &format!("spritebounds {words}")).ok();
        }
        for words in ["spritebounds update", "spritebounds check"] {
            terminal(&folder, Path::new("art"), words).ok();
        }
        folder
    });
    assert_same_files(folders.each_ref());
}

#[test]
#[ignore = "needs Wine and the Windows binary"]
fn paths_are_typed_and_commands_are_printed_as_windows_has_them() {
    let folder = Folder::new();
    folder.png("my art/a & b.png", &disc(20));
    folder.png("my art/C.PNG", &disc(9));
    on_windows(&folder, r#"export "my art\*.png" -o out\h.json"#).ok();
    let files = column(&folder.stored("out/h.json"), "frames", "file");
    assert_eq!(files, json!(["../my art/C.PNG", "../my art/a & b.png"]));
    folder.run("check out/h.json").ok();

    let printed = on_windows(&folder, r#"compare "my art\a & b.png" --shape rect"#)
        .ok()
        .out;
    let mut lines = printed.lines();
    let command = lines.find_map(|line| line.trim().strip_prefix("spritebounds "));
    assert!(
        on_windows(&folder, command.unwrap())
            .ok()
            .out
            .contains("FALSE hit")
    );
}

#[test]
#[ignore = "needs Wine and the Windows binary"]
fn art_on_another_drive_is_stored_by_its_whole_path() {
    let folder = Folder::new();
    folder.png("a.png", &disc(20));
    // This also makes Wine's drive C, if it is not there yet.
    on_windows(&folder, r"export a.png -o C:\two-drives\h.json --force").ok();
    let build = PathBuf::from(std::env::var_os("WINDOWS_BUILD").unwrap());
    let stored = std::fs::read(build.join("wine/drive_c/two-drives/h.json")).unwrap();
    let stored: Value = serde_json::from_slice(&stored).unwrap();
    assert_eq!(
        stored["frames"][0]["file"],
        format!("Z:{}", folder.path("a.png").display())
    );
    on_windows(&folder, r"check C:\two-drives\h.json").ok();
}

#[test]
#[ignore = "needs Wine and the Windows binary"]
fn a_file_that_another_program_holds_open_is_named_and_kept() {
    let folder = Folder::new();
    folder.png("a.png", &disc(20));
    folder.run("export a.png -o h.json").ok();
    let before = folder.snapshot();
    // The shell holds a file open while it is a command's input.
    let run = on_windows(&folder, "export a.png --shape rect -o h.json < h.json");
    assert_eq!(run.code, Some(2), "{}", run.out);
    assert!(
        run.out
            .contains("error: h.json: cannot be written: it is in use"),
        "{}",
        run.out
    );
    assert!(folder.snapshot() == before);
}
