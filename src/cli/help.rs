//! Which flags `-h` shows. `--help` shows them all.

use clap::{Arg, Command};

/// For each command, the few flags that most people need. A command that is not here has few anyway.
const EVERYDAY_FLAGS: &[(&str, &[&str])] = &[
    (
        "collide",
        &[
            "scene", "tests", "hitboxes", "between", "fail-on", "summary", "output",
        ],
    ),
    (
        "analyze",
        &["grid", "animation", "shapes", "role", "threshold", "output"],
    ),
    (
        "compare",
        &["against", "shapes", "fit", "grid", "threshold", "output"],
    ),
    (
        "export",
        &[
            "to",
            "output",
            "shape",
            "role",
            "grid",
            "animation",
            "picture",
        ],
    ),
    (
        "check",
        &["max-overhang", "max-exposed", "fail-on-findings", "output"],
    ),
    ("report", &["output", "role", "grid", "animation"]),
    ("update", &["dry-run", "accept", "refit", "picture"]),
];
/// Of the flags that every command takes.
const EVERYDAY_GLOBAL_FLAGS: &[&str] = &["json"];

pub fn with_short_help(program: Command) -> Command {
    let mut program = showing_only(program, EVERYDAY_GLOBAL_FLAGS);
    for (name, flags) in EVERYDAY_FLAGS {
        program = program.mut_subcommand(name, |command| showing_only(command, flags));
    }
    program
}

fn showing_only(command: Command, flags: &[&str]) -> Command {
    command.mut_args(|argument: Arg| {
        match argument.get_long() {
            // So few need no headings, and in the long help they come first.
            Some(flag) if flags.contains(&flag) => argument.help_heading(None),
            Some(_) => argument.hide_short_help(true),
            None => argument,
        }
    })
}
