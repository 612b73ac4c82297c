//! `spritebounds analyze`.

mod json;
mod tables;

use spritebounds::{Analysis, Batch, Picture, ShapeKind};

use crate::console::{Console, Format, Stop};
use crate::fitting::Fitting;
use crate::{flags, parse};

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
    fitting: Fitting,
    #[command(flatten)]
    art: flags::Art,
}

impl Analyze {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let colors = self.drawing.colors_for_frames()?;
        let scope = self.art.scope_to_measure(&self.fitting, console)?;
        let fit = scope.settings.fit_options();
        let batch = Batch::find(&scope.paths, &scope.read.with_colors(colors));
        // Scripts can rely on the rect and the circle being in the JSON.
        let always = [Some(ShapeKind::Rect), Some(ShapeKind::Circle)];
        let shows_usual = self.shapes.is_empty() && !self.fitting.has_roles();
        let kinds = parse::kinds(if shows_usual { &always } else { &self.shapes });
        let fitted_kinds = parse::kinds(&[&self.shapes[..], &always].concat());

        let analysis =
            console.with_progress(|progress| Analysis::new(&batch, &fitted_kinds, &fit, progress));
        console.collect(&analysis.warnings, &analysis.errors);
        if !analysis.sources.is_empty() {
            let inputs = batch.inputs();
            let options = self.drawing.options().with_zoom(self.zoom.zoom);
            self.drawing.save(console, &inputs, || {
                Picture::of_frames(&analysis.sources, &kinds, &fit, &options)
            });
        }
        match console.format {
            Format::Json => json::print(&analysis, &fitted_kinds, console)?,
            Format::Csv => tables::print_csv(&analysis, &kinds, console)?,
            Format::Text => tables::print_text(&analysis, &kinds, console)?,
        }
        Ok(())
    }
}
