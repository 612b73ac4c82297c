//! `update` with nothing to do, against `analyze` on the same art.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::measure::*;

const GODOT: &str = "[[export]]\nto = \"godot\"\noutput = \"scenes/\"\n";

/// The whole command, run in `folder`.
fn command<'a>(folder: &'a Path, words: &'a str) -> Runner<'a> {
    timed(move || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spritebounds"));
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
