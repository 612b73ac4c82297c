//! The README's commands and the help.

use crate::support::*;

#[test]
fn the_readme_commands_run_and_print_what_it_shows() {
    let readme = std::fs::read_to_string(project("README.md")).unwrap();
    let folder = Folder::with_samples();
    let blocks = |kind: &'static str| {
        readme
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(move |block| block.strip_prefix(kind))
    };
    let commands = blocks("sh\n")
        .flat_map(str::lines)
        .map(|line| line.replace("cargo run --release --", "spritebounds"));
    let printed: Vec<String> = commands
        .filter(|line| line.starts_with("spritebounds") || line.starts_with("cd "))
        .map(|line| folder.shell(&line).ok().out)
        .collect();
    assert!(printed.len() >= 6 && folder.path("collisions.png").exists());
    for shown in blocks("text\n") {
        assert!(
            printed.iter().any(|out| out.contains(shown)),
            "no command prints:\n{shown}"
        );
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
