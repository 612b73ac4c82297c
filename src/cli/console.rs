//! Results to stdout; warnings, errors and progress to stderr; and the exit code.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use serde::Serialize;
use serde_json::json;
use spritebounds::{Error, Picture, Warning, WarningKind};

use crate::flags::{Drawing, Everywhere};
use crate::progress::Progress;
use crate::words;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();

/// Why a command ended early.
pub enum Stop {
    Failed(Error),
    Unprinted(io::Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Self {
        Self::Unprinted(cause)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Csv,
}

/// Users' text with its control codes spelt out, so that it cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let steers = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars()
        .fold(String::with_capacity(text.len()), |mut shown, letter| {
            if steers(letter) {
                shown.extend(letter.escape_default())
            } else {
                shown.push(letter)
            }
            shown
        })
}

pub struct Console {
    pub out: BufWriter<Stdout>,
    pub format: Format,
    pub warnings: Vec<Warning>,
    pub errors: Vec<Error>,
    /// Why a gate that the user asked for has failed.
    pub failed_gate: Option<String>,
    notes: Vec<String>,
    quiet: bool,
    /// For stdout and for stderr.
    colored: [bool; 2],
    json_written: bool,
}

impl Console {
    pub fn new(flags: &Everywhere) -> Self {
        let colored = |detected: anstream::ColorChoice| match flags.color {
            clap::ColorChoice::Auto => detected != anstream::ColorChoice::Never,
            chosen => chosen == clap::ColorChoice::Always,
        };
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            format: [(flags.json, Format::Json), (flags.csv, Format::Csv)]
                .iter()
                .find(|flag| flag.0)
                .map_or(Format::Text, |flag| flag.1),
            warnings: Vec::new(),
            errors: Vec::new(),
            failed_gate: None,
            notes: Vec::new(),
            quiet: flags.quiet,
            colored: [
                AutoStream::auto(io::stdout()).current_choice(),
                AutoStream::auto(io::stderr()).current_choice(),
            ]
            .map(colored),
            json_written: false,
        }
    }

    /// `style`, or none if stdout takes no colour.
    pub fn style(&self, style: Style) -> Style {
        if self.colored[0] { style } else { Style::new() }
    }

    /// A line of the text result.
    pub fn line(&mut self, style: Style, text: &str) -> io::Result<()> {
        let style = self.style(style);
        writeln!(self.out, "{style}{}{style:#}", printable(text))
    }

    /// Something to say on stderr at the end.
    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn progress(&self) -> Progress {
        Progress::new(self.quiet)
    }

    /// The results that are there. The errors are kept for the end.
    pub fn sift<T>(&mut self, results: impl IntoIterator<Item = Result<T, Error>>) -> Vec<T> {
        results
            .into_iter()
            .filter_map(|result| result.map_err(|error| self.errors.push(error)).ok())
            .collect()
    }

    /// Draws and writes the picture, if one is wanted. A failure does not keep the results from being printed.
    pub fn save(&mut self, drawing: &Drawing, inputs: &[PathBuf], draw: impl FnOnce() -> Picture) {
        let Some(path) = &drawing.output else { return };
        let picture = draw();
        match picture.save(path, inputs) {
            Ok(pages) => {
                self.warnings.extend(
                    picture
                        .notice()
                        .map(|notice| Warning::new(WarningKind::Output, path, notice)),
                );
                self.note_written(&pages);
            }
            Err(error) => self.errors.push(error),
        }
    }

    pub fn note_written(&mut self, files: &[PathBuf]) {
        match files {
            [] => {}
            [only] => self.note(format!("Wrote {}", only.display())),
            [first, rest @ ..] => self.note(format!(
                "Wrote {} and {}",
                first.display(),
                words::count(rest.len(), "more file")
            )),
        }
    }

    /// The JSON result: `fields`, with the version, the warnings and the errors.
    pub fn json(&mut self, fields: &impl Serialize) -> io::Result<()> {
        #[derive(Serialize)]
        struct Document<'a, T> {
            version: u32,
            #[serde(flatten)]
            fields: &'a T,
            warnings: Vec<serde_json::Value>,
            errors: Vec<serde_json::Value>,
        }
        let entry = |file: Option<&Path>, message: &str| json!({"file": file.map(Path::to_string_lossy), "message": message});
        let warnings = self
            .warnings
            .iter()
            .map(|warning| entry(Some(&warning.file), &warning.message))
            .collect();
        let errors = self
            .errors
            .iter()
            .map(|error| entry(error.file(), error.message()))
            .collect();
        self.json_written = true;
        spritebounds::write_json(
            &mut self.out,
            &Document {
                version: 1,
                fields,
                warnings,
                errors,
            },
        )
    }

    pub fn finish(mut self, outcome: Result<(), Stop>) -> ExitCode {
        let mut printed = Ok(());
        match outcome {
            Err(Stop::Failed(error)) => self.errors.push(error),
            Err(Stop::Unprinted(cause)) => printed = Err(cause),
            Ok(()) => {}
        }
        if self.format == Format::Json && !self.json_written && !self.errors.is_empty() {
            printed = self.json(&json!({}));
        }
        match printed.and_then(|()| self.out.flush()) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => self.quiet = true,
            Err(cause) => self.errors.push(Error::invalid(format!(
                "the result cannot be printed ({cause}); send it elsewhere"
            ))),
            Ok(()) => {}
        }
        if !self.quiet {
            self.summed_warnings()
                .iter()
                .for_each(|warning| self.say(DOUBTFUL, "warning: ", warning));
            self.notes.iter().for_each(|note| self.say(DIM, "", note));
        }
        self.errors
            .iter()
            .for_each(|error| self.say(BAD, "error: ", &error.to_string()));
        self.failed_gate
            .iter()
            .for_each(|reason| self.say(BAD, "failed: ", reason));
        ExitCode::from(if self.errors.is_empty() {
            u8::from(self.failed_gate.is_some())
        } else {
            2
        })
    }

    /// A few of each kind, and a count of the rest.
    fn summed_warnings(&self) -> Vec<String> {
        const SHOWN: usize = 3;
        let mut by_kind: BTreeMap<WarningKind, Vec<&Warning>> = BTreeMap::new();
        self.warnings
            .iter()
            .for_each(|warning| by_kind.entry(warning.kind).or_default().push(warning));
        let mut lines = Vec::new();
        for (kind, warnings) in by_kind {
            let shown = if warnings.len() <= SHOWN + 1
                || kind == WarningKind::Input && warnings.len() <= 10
            {
                warnings.len()
            } else {
                SHOWN
            };
            lines.extend(warnings[..shown].iter().map(ToString::to_string));
            if shown < warnings.len() {
                lines.push(format!(
                    "and {} more like these, {} in all; --json lists them",
                    warnings.len() - shown,
                    warnings.len()
                ));
            }
        }
        lines
    }

    fn say(&self, style: Style, label: &str, text: &str) {
        let style = if self.colored[1] { style } else { Style::new() };
        // With stderr gone there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{style}{label}{style:#}{}", printable(text));
    }
}
