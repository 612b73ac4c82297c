//! The `spritebounds` command. Each subcommand has a file of its own.

mod analyze;
mod check;
mod check_godot;
mod collide;
mod compare;
mod console;
mod export;
mod fitting;
mod flags;
mod help;
mod init;
mod messages;
mod parse;
mod progress;
mod report;
mod scope;
mod shapes;
mod table;
mod update;

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use spritebounds::Error;

use console::{Console, Stop};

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

fn main() -> ExitCode {
    let matches = help::with_short_help(Arguments::command()).get_matches();
    let Arguments {
        command,
        everywhere,
    } = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut console = everywhere.console();
    let outcome = panic_as_error(|| run(command, &everywhere, &mut console));
    console.finish(outcome)
}

/// Other crates' readers may panic on a damaged file, and the library turns that into an error. So
/// panics are kept quiet, and only one that gets as far as here is reported.
fn panic_as_error(work: impl FnOnce() -> Result<(), Stop>) -> Result<(), Stop> {
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    let last_panic = || LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);

    panic::set_hook(Box::new(move |info| *last_panic() = info.to_string()));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let message = format!("internal error, please report it: {}", last_panic());
        Err(Error::invalid(message).into())
    })
}

fn run(
    command: Command,
    everywhere: &flags::Everywhere,
    console: &mut Console,
) -> Result<(), Stop> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(everywhere.threads.unwrap_or(0).into());
    pool.build_global().map_err(|cause| {
        Error::invalid(format!("threads cannot start ({cause}); lower --threads"))
    })?;
    match command {
        Command::Collide(collide) => collide.run(console),
        Command::Analyze(analyze) => analyze.run(console),
        Command::Compare(compare) => compare.run(console),
        Command::Export(export) => export.run(console),
        Command::Check(check) => check.run(console),
        Command::Report(report) => report.run(console),
        Command::Init(init) => init.run(console),
        Command::Update(update) => update.run(console),
        Command::Completions { shell } => {
            // The generator panics if its writer fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut Arguments::command(),
                "spritebounds",
                &mut script,
            );
            Ok(console.out.write_all(&script)?)
        }
    }
}
