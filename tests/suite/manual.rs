//! The manual's commands, what it says that they print and draw, and the help.
//!
//! `RENEW_GOLDEN=1 cargo test manual` renews the pictures.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::golden::{Files, assert_unchanged};
use crate::support::*;

/// Ends a command whose gate is meant to fail.
const FAILS: &str = "# exits with 1";

/// A reader who types a page's commands in order, in a checkout.
struct Reader {
    folder: Folder,
    /// Where the last `cd` led.
    directory: PathBuf,
}

impl Reader {
    fn new() -> Self {
        let folder = Folder::with_samples();
        folder.copy_in(&project("examples"), "examples");
        Self {
            folder,
            directory: PathBuf::from("."),
        }
    }

    /// Runs each `sh` block of `page`, and holds each `text` block against the one before it.
    fn follow(page: &str) -> Self {
        let mut reader = Self::new();
        let text = std::fs::read_to_string(project(page)).unwrap();
        let mut printed = String::new();
        for block in text.split("```").skip(1).step_by(2) {
            if let Some(commands) = block.strip_prefix("sh\n") {
                printed = commands.lines().map(|line| reader.run(line)).collect();
            } else if let Some(quoted) = block.strip_prefix("text\n") {
                assert!(
                    printed.contains(quoted),
                    "{page} quotes\n{quoted}\nbut got\n{printed}"
                );
            }
        }
        reader
    }

    /// What the terminal shows.
    fn run(&mut self, line: &str) -> String {
        let line = line.replace("cargo run --release --", "spritebounds");
        if let Some(directory) = line.strip_prefix("cd ") {
            self.directory.push(directory);
            return String::new();
        }
        // `.ci/run` tests and installs.
        if line.starts_with("cargo ") {
            return String::new();
        }
        let directory = self.directory.display();
        let run = self
            .folder
            .shell(&format!("exec 2>&1; cd {directory} && {line}"));
        let code = i32::from(line.ends_with(FAILS));
        assert_eq!(run.code, Some(code), "{line}\n{}", run.out);
        run.out
    }

    /// The manual's picture at `shown` is the one of that name which a command drew in `directory`.
    fn assert_drew(&self, directory: &str, shown: &str) {
        let name = Path::new(shown).file_name().unwrap();
        let drawn = self.folder.path(directory).join(name);
        if std::env::var_os("RENEW_GOLDEN").is_some() {
            std::fs::copy(&drawn, project(shown)).unwrap();
        }
        let content = |path: PathBuf| Files::from([(name.into(), std::fs::read(path).unwrap())]);
        assert_unchanged(
            "manual",
            &content(project(shown)),
            &content(drawn),
            "manual",
        );
    }
}

#[test]
fn the_readme_commands_print_and_draw_what_it_shows() {
    Reader::follow("README.md").assert_drew(".", "docs/collisions.png");
}

#[test]
fn the_guides_commands_print_and_draw_what_it_shows() {
    let reader = Reader::follow("docs/guide.md");
    for picture in [
        "error.png",
        "unfair.png",
        "fighter.gif",
        "stale.png",
        "audit.png",
        "level.png",
    ] {
        reader.assert_drew("tryout", &format!("docs/guide/{picture}"));
    }
}

#[test]
fn the_reference_pages_show_what_their_commands_draw() {
    Reader::follow("docs/pictures.md").assert_drew(".", "docs/compare.png");

    let page = std::fs::read_to_string(project("docs/roles.md")).unwrap();
    // That page's other commands are for the reader's own art.
    let mut reader = Reader::new();
    for picture in ["roles.png", "guard.png"] {
        let command = page
            .lines()
            .find(|line| line.ends_with(&format!("-o {picture}")));
        reader.run(command.unwrap());
        reader.assert_drew(".", &format!("docs/{picture}"));
    }
}

#[test]
fn the_short_help_has_a_few_flags_and_the_long_help_has_the_rest() {
    let folder = Folder::new();
    let flags = |arguments: String| -> BTreeSet<String> {
        let help = folder.run(&arguments).ok().out;
        let (options, _) = help.split_once("Example").unwrap();
        // A description that wraps onto a new line is indented farther than a flag is.
        let starts_a_flag = |line: &&str| line.starts_with("  -") || line.starts_with("      --");
        let long_name = |line: &str| {
            let flag = line.split_whitespace().find(|word| word.starts_with("--"));
            flag.map(String::from)
        };
        options
            .lines()
            .filter(starts_a_flag)
            .filter_map(long_name)
            .collect()
    };
    // Each has `--json` and `--help` besides its own.
    for (command, count) in [
        ("collide", 9),
        ("analyze", 8),
        ("compare", 7),
        ("export", 9),
        ("check", 6),
        ("report", 6),
        ("edit", 6),
        ("update", 7),
    ] {
        let short = flags(format!("{command} -h"));
        let long = flags(format!("{command} --help"));
        assert_eq!(short.len(), count, "{command}: {short:?}");
        assert!(short.is_subset(&long) && long.contains("--threads"));
    }
}

#[test]
fn every_command_has_an_example_and_every_flag_is_in_the_manual() {
    let folder = Folder::new();
    let manual = std::fs::read_to_string(project("docs/commands.md")).unwrap();
    for command in [
        "collide",
        "analyze",
        "compare",
        "export",
        "check",
        "report",
        "edit",
        "init",
        "update",
        "completions",
    ] {
        let help = folder.run(&format!("{command} --help")).ok().out;
        assert!(
            help.contains(&format!("\n  spritebounds {command} ")),
            "{help}"
        );
        let flags = help
            .split(|letter: char| !letter.is_ascii_lowercase() && letter != '-')
            .filter(|word| word.starts_with("--") && *word != "--help");
        for flag in flags {
            assert!(manual.contains(flag), "{flag} of {command}");
        }
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            folder
                .run(&format!("completions {shell}"))
                .ok()
                .out
                .contains("max-vertices")
        );
    }
}
