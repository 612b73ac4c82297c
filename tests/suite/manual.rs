//! The manual's commands, what it says that they print and draw, and the help.
//!
//! `RENEW_GOLDEN=1 cargo test manual` renews the pictures and the table of options.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::golden::{Files, assert_unchanged};
use crate::support::*;

/// Ends a command whose gate is meant to fail.
const FAILS: &str = "# exits with 1";

/// A reader who types a page's commands in order, in a checkout.
pub struct Reader {
    pub folder: Folder,
    /// Runs a line that starts with `spritebounds`, in a directory of the folder.
    terminal: Terminal,
    /// Where the last `cd` led.
    directory: PathBuf,
}

pub type Terminal = fn(&Folder, &Path, &str) -> Run;

pub fn unix(folder: &Folder, directory: &Path, line: &str) -> Run {
    folder.shell(&format!(
        "exec 2>&1; cd ./{} && {line}",
        directory.display()
    ))
}

impl Reader {
    fn new(terminal: Terminal) -> Self {
        let folder = Folder::with_samples();
        folder.copy_in(&project("examples"), "examples");
        Self {
            folder,
            terminal,
            directory: PathBuf::from("."),
        }
    }

    /// Runs each `sh` block of `page`, and holds each `text` block against the one before it.
    pub fn follow(page: &str, terminal: Terminal) -> Self {
        let mut reader = Self::new(terminal);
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
        let terminal = if line.starts_with("spritebounds ") {
            self.terminal
        } else {
            unix
        };
        let run = terminal(&self.folder, &self.directory, line.trim_end_matches(FAILS));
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
    Reader::follow("README.md", unix).assert_drew(".", "docs/collisions.png");
}

#[test]
fn the_guides_commands_print_and_draw_what_it_shows() {
    let reader = Reader::follow("docs/guide.md", unix);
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
    Reader::follow("docs/commands.md", unix).assert_drew(".", "docs/compare.png");

    let page = std::fs::read_to_string(project("docs/roles.md")).unwrap();
    // That page's other commands are for the reader's own art.
    let mut reader = Reader::new(unix);
    for picture in ["roles.png", "guard.png"] {
        let command = page
            .lines()
            .find(|line| line.ends_with(&format!("-o {picture}")));
        reader.run(command.unwrap());
        reader.assert_drew(".", &format!("docs/{picture}"));
    }
}

const COMMANDS: [&str; 10] = [
    "analyze",
    "check",
    "collide",
    "compare",
    "completions",
    "edit",
    "export",
    "init",
    "report",
    "update",
];

#[test]
fn each_short_help_fits_one_screen_and_has_an_example() {
    let folder = Folder::new();
    for command in COMMANDS {
        let help = Run::of(folder.binary().args([command, "-h"]).env("COLUMNS", "110"))
            .ok()
            .out;
        assert!(help.lines().count() <= 24, "{help}");
        assert!(
            help.contains(&format!("\n  spritebounds {command} "))
                || help.contains(&format!("\n  spritebounds {command}\n")),
            "{help}"
        );
    }
}

/// Each option of a long help as it is typed, with what is said of it.
fn options_in(help: &str) -> Vec<(String, String)> {
    let mut options: Vec<(String, String)> = Vec::new();
    for line in help.lines() {
        // A description is indented farther than a flag is.
        if line.starts_with("  -") || line.starts_with("      --") {
            options.push((line[line.find("--").unwrap()..].into(), String::new()));
        } else if let (Some(words), Some((_, effect))) =
            (line.strip_prefix("          "), options.last_mut())
        {
            *effect = format!("{effect} {}", words.trim()).trim().into();
        }
    }
    options.retain(|(flag, _)| !flag.starts_with("--help"));
    options
}

#[test]
fn the_table_of_options_says_what_the_help_says() {
    const HEADER: &str = "| Option | Commands | Effect |\n|---|---|---|\n";
    let folder = Folder::new();
    folder.png("a.png", &block(2, 2));
    let mut rows: BTreeMap<(String, String), Vec<&str>> = BTreeMap::new();
    for command in COMMANDS {
        for option in options_in(&folder.run(&format!("{command} --help")).ok().out) {
            rows.entry(option).or_default().push(command);
        }
    }
    let mut table = String::from(HEADER);
    for ((flag, effect), commands) in rows {
        let mut users = match commands.join(", ").as_str() {
            "analyze, collide, compare, edit, export, report" => "art".into(),
            "analyze, check, collide, compare, edit, export, report" => "art, check".into(),
            _ if commands.len() == COMMANDS.len() - 1 => "all".into(),
            listed => listed.to_string(),
        };
        let name = flag[2..].split(' ').next().unwrap();
        let rules = format!("version = 1\n[[art]]\npath = \"a.png\"\n{name} = false\n");
        folder.write("spritebounds.toml", rules);
        if folder.run("analyze").code == Some(0) {
            users += "; **key**";
        }
        let effect = effect
            .replace('*', "\\*")
            .replace("possible values", "one of");
        let flag = flag.replace(['<', '>'], "");
        table += &format!("| `{flag}` | {users} | {effect} |\n");
    }

    let path = project("docs/commands.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let expected = page[..page.find(HEADER).unwrap()].to_string() + &table;
    if std::env::var_os("RENEW_GOLDEN").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    let content = |text: String| Files::from([("commands.md".into(), text.into_bytes())]);
    assert_unchanged("options", &content(page), &content(expected), "manual");
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let pages = std::fs::read_dir(project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.is_file() && path.to_string_lossy().ends_with(".md"));
    for page in pages.chain([project("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_heading = || {
                let text = std::fs::read_to_string(&target)
                    .unwrap()
                    .to_lowercase()
                    .replace(['`', '\''], "");
                text.contains(&format!("# {}\n", anchor.replace('-', " ")))
            };
            assert!(
                target.exists() && (anchor.is_empty() || has_heading()),
                "{link} in {page:?}"
            );
        }
    }
}

#[test]
fn each_shell_gets_its_completions() {
    let folder = Folder::new();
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
