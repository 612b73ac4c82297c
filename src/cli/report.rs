//! `spritebounds report`.

use std::path::PathBuf;

use serde_json::json;
use spritebounds::format::{count, number};
use spritebounds::{Error, ReportOptions, ShapeKind};

use crate::console::{Console, Format, Stop};
use crate::fitting::Fitting;
use crate::{flags, parse};

/// Write one HTML page in which to browse hitboxes, try them and adjust them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spritebounds report art/ -o report.html")]
pub struct Report {
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// Recommend the cheapest shape with at most this error, in place of the usual advice
    #[arg(long, value_name = "SHARE", value_parser = parse::share)]
    max_error: Option<f64>,
    /// The shapes to show besides the rect and the circle
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "all",
        value_parser = parse::shape_or("all"),
        help_heading = "Shapes"
    )]
    shapes: Vec<Option<ShapeKind>>,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    art: flags::Art,
}

impl Report {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        self.check_output(console.format)?;
        let mut options = ReportOptions::default();
        let scope = self.art.scope_to_measure(&self.fitting, console)?;
        options.read = scope.read;
        options.fit = scope.settings.fit_options();
        options.shapes = parse::kinds(&self.shapes);
        options.max_error = self.max_error.unwrap_or(options.max_error);
        options.by_max_error = self.max_error.is_some();
        options.new_hitbox_file = match self.art.project.project()? {
            Some(project) => project.hitbox_file().into(),
            None => self.output.with_file_name(&options.new_hitbox_file),
        };
        let report = console.with_progress(|progress| {
            spritebounds::Report::new(&scope.paths, &options, progress)
        })?;
        console.collect(&report.warnings, &report.errors);
        // A page of nothing but errors should not replace a good one.
        if report.frames == 0 && !report.errors.is_empty() {
            return Ok(());
        }
        report.save(&self.output)?;

        let frames = count(report.frames, "frame");
        let megabytes = number(report.html.len() as f64 / 1e6, 1);
        console.note(format!(
            "Wrote {}: {frames}, {megabytes} MB",
            self.output.display()
        ));
        if console.format == Format::Json {
            console.json(
                &json!({"frames": report.frames, "written": [self.output.to_string_lossy()]}),
            )?;
        }
        Ok(())
    }

    fn check_output(&self, format: Format) -> Result<(), Error> {
        if format == Format::Csv {
            return Err(Error::invalid(
                "a report is no table; for its numbers use compare --csv",
            ));
        }
        let extension = self
            .output
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase();
        if extension != "html" && extension != "htm" {
            let message = "a report is written as HTML; give -o a name that ends in .html";
            return Err(Error::invalid(message).in_file(&self.output));
        }
        Ok(())
    }
}
