//! `spritebounds analyze`.

mod tables;

use crate::Batch;
use crate::Picture;
use crate::ShapeKind;
use crate::analyze::Analysis;
use crate::cli::console::{Console, Format};
use crate::cli::{flags, parse};
use crate::error::Result;
use crate::options::Options;
use crate::render::PictureOptions;

/// Give the bounds of every frame in images, sheets, atlases and animations
#[derive(clap::Args)]
#[command(mut_arg("output", |flag| flag.help("Draw the result as a PNG, or play it as a .gif or .apng")))]
#[command(after_help = "\
Examples:
  spritebounds analyze art/ --csv
  spritebounds analyze hero.png --grid auto --animation walk=0-7 -o hero-bounds.png
  spritebounds analyze atlas.json --shapes all --fit balanced --json
  spritebounds analyze hero/ --sprite hero --role body,hurt,attack -o hero-hitboxes.gif")]
pub struct Analyze {
    /// The shapes to fit [default: rect,circle, or with --role only its hitboxes]
    #[arg(long, value_name = "LIST", value_delimiter = ',',
        value_parser = parse::shape_or("all"),
        help_heading = "Shapes"
    )]
    shapes: Vec<Option<ShapeKind>>,
    #[command(flatten)]
    drawing: flags::Drawing,
    #[command(flatten)]
    zoom: flags::Zoom,

    #[command(flatten)]
    art: flags::Art,
}

impl Analyze {
    pub fn run(self, flags: Options, console: &mut Console) -> Result<()> {
        // Scripts can rely on the rect and the circle being in the JSON.
        let always = [Some(ShapeKind::Rect), Some(ShapeKind::Circle)];
        let shows_usual = self.shapes.is_empty() && !flags.has("role");
        let kinds = parse::kinds(if shows_usual { &always } else { &self.shapes });
        let fitted_kinds = parse::kinds(&[&self.shapes[..], &always].concat());

        let (paths, loader) = self.art.scope(flags, self.drawing.colors(true)?, console)?;
        let batch = Batch::find(&paths, loader);
        let analysis =
            console.with_progress(|progress| Analysis::new(&batch, &fitted_kinds, progress));
        console.collect(&analysis.warnings, &analysis.errors);
        if !analysis.sources.is_empty() {
            let draw = |options: PictureOptions| {
                Picture::of_frames(
                    &analysis.sources,
                    &kinds,
                    &options.with_zoom(self.zoom.zoom),
                )
            };
            let inputs = || batch.protected_files();
            self.drawing.save(console, &inputs, &draw);
        }
        match console.format {
            Format::Json => console.json(&analysis),
            Format::Csv => tables::print_csv(&analysis, &kinds, console),
            Format::Text => tables::print_text(&analysis, &kinds, console),
        }
        Ok(())
    }
}
