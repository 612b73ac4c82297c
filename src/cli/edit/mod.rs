//! `spritebounds edit`.

mod server;
mod session;

use crate::error::Result;
use std::io::Write;
use std::path::Path;

use clap::ColorChoice;
use serde_json::json;

use session::Session;

use super::console::{Console, Format, PLAIN};
use super::flags;
use crate::edits::Workspace;
use crate::options::{Colors, Options};

/// Adjust hitboxes in your browser, and save them into the files that your game uses
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds edit
  spritebounds edit art/hero.png
  spritebounds edit project.godot")]
pub struct Edit {
    /// Only print the link
    #[arg(long)]
    no_open: bool,
    /// The port to listen on [default: 7410, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    art: flags::Art,
}

impl Edit {
    pub fn run(self, flags: Options, console: &mut Console) -> Result<()> {
        let art = self.art;
        // The project file is read each time, since it may change too.
        let open = move || {
            let unheard = &mut Console::new(Format::Text, ColorChoice::Never, true);
            let (paths, loader) = art.clone().scope(flags.clone(), Colors::Preview, unheard)?;
            Ok(Workspace::open(&paths, loader, Path::new("")))
        };
        let mut session = Session::new(Box::new(open));
        let report = console.with_progress(|progress| session.report(progress).cloned())?;
        if report.frames == 0 && !report.errors.is_empty() {
            console.collect(&report.warnings, &report.errors);
            return Ok(());
        }
        drop(report);

        let server = server::start(session, self.port)?;
        if console.format == Format::Json {
            console.json(&json!({"link": server.link}));
        } else {
            console.line(PLAIN, format!("The editor is at {}", server.link));
            console.line(PLAIN, "Press Ctrl+C to stop it.");
        }
        console.print(Write::flush);
        if !self.no_open {
            // The link has been printed, so a machine without a browser needs no error.
            let _ = open::that_detached(&server.link);
        }
        server.wait()
    }
}
