//! What `update` costs: with nothing to do, and for each of very many frames.

use std::path::Path;
use std::process::{Command, Stdio};

use spritebounds::Mask;

use crate::measure::*;

const GODOT: &str = "[[export]]\nto = \"godot\"\noutput = \"scenes/\"\n";
const PHASER: &str = "[[export]]\nto = \"phaser-arcade\"\noutput = \"bodies.json\"\n";

/// The whole command, run in `folder`.
fn command<'a>(folder: &'a Path, words: &'a str) -> Runner<'a> {
    timed(move || {
        let mut command = Command::new(BINARY);
        command
            .args(["--threads", "2", "--quiet"])
            .args(words.split(' '));
        let status = command.current_dir(folder).stdout(Stdio::null()).status();
        assert!(status.unwrap().success());
        0
    })
}

pub fn idle_update(art: &Path) {
    for (job, export) in [
        ("an idle update", ""),
        ("an idle update with a Godot export", GODOT),
    ] {
        let game = tempfile::tempdir().unwrap();
        for entry in walkdir::WalkDir::new(art) {
            let path = entry.unwrap().into_path();
            let copy = game
                .path()
                .join("art")
                .join(path.strip_prefix(art).unwrap());
            if path.is_dir() {
                std::fs::create_dir_all(copy).unwrap();
            } else {
                std::fs::copy(path, copy).unwrap();
            }
        }
        let proposal = spritebounds::Proposal::for_folder(game.path(), &|_| {}).unwrap();
        std::fs::write(&proposal.file, proposal.text + export).unwrap();
        // The round of warming up writes everything.
        let runners = [
            command(game.path(), "update"),
            command(game.path(), "analyze art --no-project"),
        ];
        let [update, analyze] = race(41, runners);
        print_cost(job, update, "analyze", analyze);
    }
}

/// No two of its frames are alike, so nothing is saved by fitting equal frames once.
pub fn many_frames() {
    const FRAMES: u64 = 250 * 250;
    let mut rng = fastrand::Rng::with_seed(1);
    let sheet = Mask::from_fn(2000, 2000, |_, _| rng.u8(..5) > 0);
    for (job, export) in [("the hitbox file alone", ""), ("a Phaser export", PHASER)] {
        let game = saved(std::slice::from_ref(&sheet));
        let rules = "version = 1\n[[art]]\npath = \"0000.png\"\ngrid = 8\nshape = \"rect\"\n";
        std::fs::write(
            game.path().join("spritebounds.toml"),
            format!("{rules}{export}"),
        )
        .unwrap();
        let mut update = release_in(game.path(), Path::new(BINARY), "update", &[]);
        let [first, idle] = [update(), update()].map(|run| run.count as f64 / FRAMES as f64);
        println!(
            "update of {FRAMES} frames with {job}: {first:.1} kB a frame at first, and {idle:.1} when idle"
        );
    }
}
