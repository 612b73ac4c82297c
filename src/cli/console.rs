//! Results to stdout; warnings, errors and progress to stderr; and the exit code.

use crate::error::Result;
use std::io;
use std::io::{BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use serde::Serialize;
use serde_json::{Value, json};

use super::messages::cut_note;
use super::progress::Bar;
use crate::cli::messages::{printable, warning_lines};
use crate::error::WarningKind;
use crate::files::json;
use crate::format::count;
use crate::parallel::Progress;
use crate::{Error, Warning};

/// The version of the JSON results. It stays 1 while every change is an added field.
const JSON_VERSION: u32 = 1;
const EXIT_GATE_FAILED: u8 = 1;
pub const EXIT_ERROR: u8 = 2;

pub const PLAIN: Style = Style::new();

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Csv,
}

/// What every JSON result has round its own fields.
#[derive(Serialize)]
struct Envelope<'a, T> {
    version: u32,
    #[serde(flatten)]
    fields: &'a T,
    warnings: Vec<Value>,
    errors: Vec<Value>,
}

/// Results are written as they come. All else is kept until the end, so that it is not lost among
/// them.
pub struct Console {
    out: BufWriter<Stdout>,
    /// The first failure to write a result. Nothing is written after it.
    printed: io::Result<()>,
    pub format: Format,
    warnings: Vec<Warning>,
    /// The images that were cut unasked.
    cuts: Vec<Warning>,
    errors: Vec<Error>,
    /// Why a gate that the user asked for has failed.
    pub failed_gate: Option<String>,
    notes: Vec<String>,

    quiet: bool,
    stdout_has_color: bool,
    stderr_has_color: bool,
    json_written: bool,
}

impl Console {
    pub fn new(format: Format, color: ColorChoice, quiet: bool) -> Self {
        let has_color = |detected: anstream::ColorChoice| match color {
            ColorChoice::Auto => detected != anstream::ColorChoice::Never,
            chosen => chosen == ColorChoice::Always,
        };
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            printed: Ok(()),
            format,
            warnings: Vec::new(),
            cuts: Vec::new(),
            errors: Vec::new(),
            failed_gate: None,
            notes: Vec::new(),

            quiet,
            stdout_has_color: has_color(AutoStream::auto(io::stdout()).current_choice()),
            stderr_has_color: has_color(AutoStream::auto(io::stderr()).current_choice()),
            json_written: false,
        }
    }

    /// `style`, or none if stdout takes no colour.
    pub fn style(&self, style: Style) -> Style {
        if self.stdout_has_color { style } else { PLAIN }
    }

    /// Writes a part of the result.
    pub fn print(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if self.printed.is_ok() {
            self.printed = write(&mut self.out);
        }
    }

    /// A line of the text result.
    pub fn line(&mut self, style: Style, text: impl AsRef<str>) {
        let style = self.style(style);
        self.print(|out| writeln!(out, "{style}{}{style:#}", printable(text.as_ref())));
    }

    pub fn blank_line(&mut self) {
        self.line(PLAIN, "");
    }

    /// Something to say on stderr at the end.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Runs `work` under a progress bar. It is given a function to call with the total as each part
    /// is done.
    pub fn with_progress<T>(&self, work: impl FnOnce(Progress) -> T) -> T {
        let progress = Bar::new(self.quiet);
        work(&|total| progress.step(total))
    }

    /// Keeps these for the end.
    pub fn collect(&mut self, warnings: &[Warning], errors: &[Error]) {
        for warning in warnings.iter().cloned() {
            match warning.kind {
                WarningKind::Cut => self.cuts.push(warning),
                _ => self.warnings.push(warning),
            }
        }
        self.errors.extend_from_slice(errors);
    }

    pub fn note_written(&mut self, files: &[PathBuf], is_dry_run: bool) {
        let Some((first, rest)) = files.split_first() else {
            return;
        };
        let verb = if is_dry_run { "Would write" } else { "Wrote" };
        let mut note = format!("{verb} {}", first.display());
        if !rest.is_empty() {
            note += &format!(" and {}", count(rest.len(), "more file"));
        }
        self.note(note);
    }

    /// The JSON result: `fields`, with the version, the warnings and the errors.
    pub fn json(&mut self, fields: &impl Serialize) {
        let entry = |file: Option<&Path>, message: &str| {
            let file = file.map(Path::to_string_lossy);
            json!({"file": file, "message": message})
        };
        let of_warning = |warning: &Warning| entry(Some(&warning.file), &warning.message);
        let of_error = |error: &Error| entry(error.file(), error.message());
        let document = Envelope {
            version: JSON_VERSION,
            fields,
            warnings: self.warnings.iter().map(of_warning).collect(),
            errors: self.errors.iter().map(of_error).collect(),
        };
        self.json_written = true;
        self.print(|out| json::write_json(out, &document));
    }

    /// Says all that was kept for the end, and gives the exit code.
    pub fn finish(mut self, outcome: Result<()>) -> ExitCode {
        self.errors.extend(outcome.err());
        // A script that asked for JSON gets JSON, even if the command could not start.
        if self.format == Format::Json && !self.json_written && !self.errors.is_empty() {
            self.json(&json!({}));
        }
        self.print(Write::flush);
        match &self.printed {
            // The reader has seen enough, as with `| head`.
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => self.quiet = true,
            Err(cause) => self.errors.push(Error::invalid(format!(
                "the result cannot be printed ({cause}); send it elsewhere"
            ))),
            Ok(()) => {}
        }
        if !self.quiet {
            for warning in warning_lines(&self.warnings) {
                self.say(DOUBTFUL, "warning: ", &warning);
            }
            for note in cut_note(&self.cuts).iter().chain(&self.notes) {
                self.say(DIM, "", note);
            }
        }
        for error in &self.errors {
            self.say(BAD, "error: ", &error.to_string());
        }
        if let Some(reason) = &self.failed_gate {
            self.say(BAD, "failed: ", reason);
        }
        if !self.errors.is_empty() {
            ExitCode::from(EXIT_ERROR)
        } else if self.failed_gate.is_some() {
            ExitCode::from(EXIT_GATE_FAILED)
        } else {
            ExitCode::SUCCESS
        }
    }

    fn say(&self, style: Style, label: &str, text: &str) {
        let style = if self.stderr_has_color { style } else { PLAIN };
        // With stderr gone there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{style}{label}{style:#}{}", printable(text));
    }
}
