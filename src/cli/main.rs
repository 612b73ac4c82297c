//! The `spritebounds` command. Each subcommand has a file of its own.

mod analyze;
mod check;
mod collide;
mod compare;
mod console;
mod export;
mod flags;
mod progress;
mod report;
mod shapes;
mod table;
#[path = "../words.rs"]
mod words;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Mutex;

use clap::{CommandFactory, Parser, Subcommand};
use console::{Console, Stop};

/// Find where your sprites' hitboxes are, how wrong they are, and what to use instead
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "Example:\n  spritebounds collide ship.png@20,30 asteroid.png@70,48 -o collisions.png"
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
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  spritebounds completions bash > ~/.local/share/bash-completion/completions/spritebounds"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

fn main() -> ExitCode {
    let Arguments {
        command,
        everywhere,
    } = Arguments::parse();
    // Other crates' readers may panic on a damaged file. The library turns that into an error, so only a panic that
    // gets as far as here is worth a word.
    std::panic::set_hook(Box::new(|panic| {
        drop(LAST_PANIC.lock().map(|mut last| *last = panic.to_string()))
    }));
    let mut console = Console::new(&everywhere);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        run(command, &everywhere, &mut console)
    }));
    console.finish(outcome.unwrap_or_else(|_| {
        let panic = LAST_PANIC
            .lock()
            .map(|last| last.clone())
            .unwrap_or_default();
        Err(
            spritebounds::Error::invalid(format!("internal error, please report it: {panic}"))
                .into(),
        )
    }))
}

fn run(
    command: Command,
    everywhere: &flags::Everywhere,
    console: &mut Console,
) -> Result<(), Stop> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(everywhere.threads.unwrap_or(0).into());
    pool.build_global().map_err(|cause| {
        spritebounds::Error::invalid(format!("threads cannot start ({cause}); lower --threads"))
    })?;
    match command {
        Command::Collide(collide) => collide.run(console),
        Command::Analyze(analyze) => analyze.run(console),
        Command::Compare(compare) => compare.run(console),
        Command::Export(export) => export.run(console),
        Command::Check(check) => check.run(console),
        Command::Report(report) => report.run(console),
        Command::Completions { shell } => {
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
