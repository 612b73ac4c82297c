//! `spritebounds report`.

use std::path::PathBuf;

use serde_json::json;
use spritebounds::{Error, ReportOptions, ShapeKind};

use crate::console::{Console, Format, Stop};
use crate::{flags, words};

/// Write one HTML page with a gallery, the numbers and a playground
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spritebounds report art/ -o report.html")]
pub struct Report {
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// Recommend the cheapest shape with at most this error
    #[arg(long, value_name = "SHARE", default_value = "0.1", value_parser = flags::share)]
    max_error: f64,
    /// The shapes to show besides the rect and the circle
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "all", value_parser = flags::shape_or("all"), help_heading = "Shapes")]
    shapes: Vec<Option<ShapeKind>>,
    #[command(flatten)]
    fitting: flags::Fitting,
    #[command(flatten)]
    art: flags::Art,
}

impl Report {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        if console.format == Format::Csv {
            return Err(
                Error::invalid("a report is no table; for its numbers use compare --csv").into(),
            );
        }
        if !self.output.extension().is_some_and(|extension| {
            extension.eq_ignore_ascii_case("html") || extension.eq_ignore_ascii_case("htm")
        }) {
            return Err(Error::invalid(
                "a report is written as HTML; give -o a name that ends in .html",
            )
            .in_file(self.output)
            .into());
        }
        let mut options = ReportOptions::default();
        (options.read, options.fit) = (self.art.options(false)?, self.fitting.options()?);
        (options.shapes, options.max_error) = (flags::shapes(&self.shapes), self.max_error);
        let progress = console.progress();
        let report =
            spritebounds::Report::new(&self.art.paths, &options, |total| progress.step(total))?;
        drop(progress);
        console.warnings.extend_from_slice(&report.warnings);
        console.errors.extend_from_slice(&report.errors);
        if report.frames == 0 && !report.errors.is_empty() {
            return Ok(());
        }
        report.save(&self.output)?;
        let megabytes = words::number(report.html.len() as f64 / 1e6, 1);
        console.note(format!(
            "Wrote {}: {}, {megabytes} MB",
            self.output.display(),
            words::count(report.frames, "frame")
        ));
        if console.format == Format::Json {
            console.json(
                &json!({"frames": report.frames, "written": [self.output.to_string_lossy()]}),
            )?;
        }
        Ok(())
    }
}
