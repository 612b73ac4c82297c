//! `spritebounds report`.

use crate::error::Result;
use std::path::PathBuf;

use serde_json::json;

use crate::Error;
use crate::ShapeKind;
use crate::cli::console::{Console, Format};
use crate::cli::{flags, parse};
use crate::files::paths;
use crate::format::{count, number};
use crate::options::{Colors, Options};

/// Write one HTML page in which to browse hitboxes, try them and adjust them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spritebounds report art/ -o report.html")]
pub struct Report {
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,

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

    /// Replace a file that is no earlier report
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    art: flags::Art,
}

impl Report {
    pub fn run(self, flags: Options, console: &mut Console) -> Result<()> {
        self.check_output(console.format)?;
        let (paths, loader) = self.art.scope(flags, Colors::Preview, console)?;
        let kinds = parse::kinds(&self.shapes);
        let report = console.with_progress(|progress| {
            crate::Report::new(&paths, loader, &kinds, &self.output, progress)
        })?;
        console.collect(&report.warnings, &report.errors);
        // A page of nothing but errors should not replace a good one.
        if report.frames == 0 && !report.errors.is_empty() {
            return Ok(());
        }
        report.write(&self.output, self.force)?;

        let frames = count(report.frames, "frame");
        let megabytes = number(report.html.len() as f64 / 1e6, 1);
        let page = self.output.display();
        console.note(format!("Wrote {page}: {frames}, {megabytes} MB"));
        if console.format == Format::Json {
            console.json(&json!({"frames": report.frames, "written": [page.to_string()]}));
        }
        Ok(())
    }

    fn check_output(&self, format: Format) -> Result<(), Error> {
        if format == Format::Csv {
            return Err(Error::invalid(
                "a report is no table; for its numbers use compare --csv",
            ));
        }
        let extension = paths::extension(&self.output);
        if extension != "html" && extension != "htm" {
            let message = "a report is written as HTML; give -o a name that ends in .html";
            return Err(Error::invalid(message).in_file(&self.output));
        }
        Ok(())
    }
}
