//! Parses the command line, and runs a subcommand.

use std::ffi::OsString;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::Mutex;

use clap::error::ErrorKind;
use clap::{Arg, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use itertools::Itertools;

use super::console::{Console, Format};
use super::{
    analyze, check, collide, compare, edit, export, flags, init, mistyped, report, table, update,
};
use crate::cache::locked;
use crate::error::{Error, Result};
use crate::options::Group::{
    Choice, Cutting, Fitting, Frames, Limits, MaxError, Origin, Poses, Roles, Solid, Sprite,
};
use crate::options::{FLAGS, Group, Options};

/// The options that every command takes if it fits hitboxes.
const FOR_FITTING: &[Group] = &[Cutting, Frames, Solid, Choice, Fitting, Roles, Poses];

/// For each command: the options that it takes, and the few flags that `-h` shows.
const COMMANDS: &[(&str, [&[Group]; 2], &str)] = &[
    (
        "collide",
        [FOR_FITTING, &[]],
        "tests hitboxes between fail-on summary output",
    ),
    (
        "analyze",
        [FOR_FITTING, &[Sprite]],
        "grid animation shapes role threshold output",
    ),
    (
        "compare",
        [FOR_FITTING, &[Sprite]],
        "against summary shapes grid output",
    ),
    (
        "export",
        [FOR_FITTING, &[Sprite, MaxError, Origin]],
        "to output in-place shape role grid",
    ),
    (
        "check",
        [&[Solid], &[Limits]],
        "max-overhang max-exposed fail-on-findings fix output",
    ),
    (
        "report",
        [FOR_FITTING, &[Sprite, MaxError]],
        "output role grid animation",
    ),
    (
        "edit",
        [FOR_FITTING, &[Sprite, MaxError]],
        "no-open role grid animation",
    ),
    ("update", [&[], &[]], "dry-run accept refit edits picture"),
];

/// The shared flags that can do nothing for a command, which its help leaves out.
const IDLE_FLAGS: &[(&str, &str)] = &[
    ("collide", "fps"),
    ("compare", "fps"),
    ("report", "csv"),
    ("edit", "csv"),
    ("init", "csv"),
    ("completions", "json csv threads quiet color"),
];
/// How many examples `-h` shows.
const SHORT_EXAMPLES: usize = 2;

/// Find where your sprites' hitboxes are, how wrong they are, and what to use instead
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "Example:\n  spritebounds collide ship.png@20,30 asteroid.png@70,48 -o \
         collisions.png"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    everywhere: flags::Everywhere,
}

#[derive(Subcommand)]
enum Command {
    Collide(collide::Collide),
    #[command(visible_alias = "analyse")]
    Analyze(analyze::Analyze),
    Compare(compare::Compare),
    Export(export::Export),
    Check(check::Check),
    Report(report::Report),
    Edit(edit::Edit),
    Init(init::Init),
    Update(update::Update),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  spritebounds completions bash > \
             ~/.local/share/bash-completion/completions/spritebounds")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn program() -> clap::Command {
    let mut program = with_short_help(Arguments::command(), "json");
    for (name, groups, everyday) in COMMANDS {
        let options = FLAGS
            .iter()
            .filter(|flag| groups.concat().contains(&flag.group));
        program = program.mut_subcommand(name, |command| {
            with_short_help(command.args(options.map(flags::argument)), everyday)
        });
    }
    let shared = Vec::from_iter(program.get_arguments().cloned());
    for (name, idle) in IDLE_FLAGS {
        let is_idle = |argument: &Arg| idle.split(' ').any(|flag| argument.get_id() == flag);
        // A command's own copy of a global flag takes the place of that flag.
        let copies = shared.iter().filter(|argument| is_idle(argument)).cloned();
        program = program.mut_subcommand(name, |command| {
            command.args(copies).mut_args(|argument| {
                let is_hidden = is_idle(&argument);
                argument.hide(is_hidden)
            })
        });
    }
    program
}

/// Makes `-h` fit one screen: a few flags without their details, and a few examples. `--help` has all.
fn with_short_help(mut command: clap::Command, everyday: &str) -> clap::Command {
    if let Some(examples) = command.get_after_help().map(ToString::to_string) {
        let first = examples.lines().take(1 + SHORT_EXAMPLES).join("\n");
        command = command.after_help(first).after_long_help(examples);
    }
    command.mut_args(|argument: Arg| {
        let help = table::value(argument.get_help());
        let gist = help.split([';', '[']).next().unwrap_or_default();
        let gist = gist.trim_end().to_string();
        let argument = argument.long_help(help).help(gist);
        match argument.get_long() {
            // So few need no headings, and in the long help they come first.
            Some(flag) if everyday.split(' ').any(|shown| shown == flag) => {
                argument.help_heading(None)
            }
            Some(_) => argument.hide_short_help(true),
            None => argument,
        }
    })
}

/// Runs the command line that the process was started with.
pub fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    let matches = program().try_get_matches();
    let mistake = match &matches {
        Err(error) if error.kind() == ErrorKind::InvalidSubcommand => {
            mistyped::missing_command(&words)
        }
        _ => mistyped::misplaced_position(&words),
    };
    if let Some(error) = mistake {
        return Console::new(Format::Text, ColorChoice::Auto, false).finish(Err(error));
    }
    let matches = matches.unwrap_or_else(|error| error.exit());
    let Arguments {
        command,
        everywhere,
    } = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut console = everywhere.console();
    let outcome = panic_as_error(|| {
        let own = matches.subcommand().map_or(&matches, |(_, own)| own);
        run(command, flags::options_in(own)?, &everywhere, &mut console)
    });
    console.finish(outcome)
}

/// Other crates' readers may panic on a damaged file, and the library turns that into an error. So
/// panics are kept quiet, and only one that gets as far as here is reported.
fn panic_as_error(work: impl FnOnce() -> Result<()>) -> Result<()> {
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    let last_panic = || locked(&LAST_PANIC);

    panic::set_hook(Box::new(move |info| *last_panic() = info.to_string()));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let message = format!("internal error, please report it: {}", last_panic());
        Err(Error::invalid(message))
    })
}

fn run(
    command: Command,
    options: Options,
    everywhere: &flags::Everywhere,
    console: &mut Console,
) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(everywhere.threads.unwrap_or(0).into());
    pool.build_global().map_err(|cause| {
        Error::invalid(format!("threads cannot start ({cause}); lower --threads"))
    })?;
    match command {
        Command::Collide(collide) => collide.run(options, console),
        Command::Analyze(analyze) => analyze.run(options, console),
        Command::Compare(compare) => compare.run(options, console),
        Command::Export(export) => export.run(options, console),
        Command::Check(check) => check.run(options, console),
        Command::Report(report) => report.run(options, console),
        Command::Edit(edit) => edit.run(options, console),
        Command::Init(init) => init.run(console),
        Command::Update(update) => update.run(console),
        Command::Completions { shell } => {
            // The generator panics if its writer fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut program(), "spritebounds", &mut script);
            console.print(|out| out.write_all(&script));
            Ok(())
        }
    }
}
