//! Convex pieces in Box2D 2 and 3.

use spritebounds::Mask;

use crate::support::*;

/// What `tests/web/box2d.js` says of the pieces in `out.json`.
fn probe(folder: &Folder, version: &str, pixels_per_metre: &str) -> serde_json::Value {
    let mut script = node("box2d.js");
    script
        .arg(folder.path("out.json"))
        .args([version, pixels_per_metre]);
    Run::of(&mut script).ok().json()
}

fn export_corpus(folder: &Folder, flags: &str) {
    let command = format!("export --to phaser-matter -o out.json --shape {flags}");
    Run::of(folder.binary().args(command.split(' ')).arg(corpus("art"))).ok();
}

#[test]
#[ignore = "needs ../shared and the packages of tests/web"]
fn box2d_2_keeps_every_corner_of_every_piece() {
    let folder = Folder::new();
    for flags in [
        "polygon",
        "polygon --fit balanced",
        "hull --max-vertices 20",
    ] {
        export_corpus(&folder, flags);
        let counts = probe(&folder, "2", "32");
        assert!(counts["pieces"].as_u64().unwrap() > 592);
        assert_eq!(counts["whole"], counts["pieces"]);
    }
}

#[test]
#[ignore = "needs ../shared and the packages of tests/web"]
fn box2d_3_keeps_every_piece_that_has_the_least_thickness() {
    let folder = Folder::new();
    let aerial = Mask::from_fn(30, 60, |x, y| y >= 40 || x == 14);
    folder.png("aerial.png", &aerial);
    let export = "export aerial.png --to phaser-matter -o out.json --shape polygon";
    folder.run(export).ok();
    let counts = probe(&folder, "3", "64");
    assert_ne!(
        counts["kept"], counts["pieces"],
        "the test needs a thin piece"
    );

    folder.run(&format!("{export} --min-thickness 2")).ok();
    let counts = probe(&folder, "3", "64");
    assert_eq!(counts["kept"], counts["pieces"]);

    export_corpus(&folder, "polygon --min-thickness 2");
    let counts = probe(&folder, "3", "64");
    assert!(counts["pieces"].as_u64().unwrap() > 592);
    assert_eq!(counts["kept"], counts["pieces"]);
}
