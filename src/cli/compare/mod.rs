//! `spritebounds compare`.

mod results;

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use rayon::prelude::*;
use spritebounds::{
    Batch, Comparison, Contest, Measured, Picture, ShapeKind, Source, Warning, Wears,
};

use crate::console::{Console, Format, Stop};
use crate::flags::{self, choice};
use results::Results;

/// Measure exactly how often each shape is wrong, and by how much
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds compare ship.png -o ship-error.png
  spritebounds compare art/ --shapes all --sort error
  spritebounds compare enemies.json --against bullet.png --against-shape circle")]
pub struct Compare {
    /// The opponent, as FILE or FILE#FRAME [default: each frame itself]
    #[arg(long, value_name = "SPRITE")]
    against: Option<PathBuf>,
    /// What the opponent wears [default: the shape being judged]
    #[arg(long, value_name = "KIND", value_parser = flags::shape_or("pixels").map(|kind| kind.map_or(Wears::Pixels, Wears::Shape)))]
    against_shape: Option<Wears>,
    /// List the worst first: by the best shape's error, gap, waste or IoU, or by one shape's error; or by name
    #[arg(long, value_name = "KEY", value_parser = choice(Order::choices()))]
    sort: Option<Order>,
    /// The shapes to judge
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "rect,circle", value_parser = flags::shape_or("all"), help_heading = "Shapes")]
    shapes: Vec<Option<ShapeKind>>,
    #[command(flatten)]
    drawing: flags::Drawing,
    #[command(flatten)]
    fitting: flags::Fitting,
    #[command(flatten)]
    art: flags::Art,
}

#[derive(Clone, Copy)]
enum Order {
    Name,
    Best(fn(&Measured) -> f64),
    Shape(ShapeKind),
}

impl Order {
    fn choices() -> Vec<(&'static str, Self)> {
        let fixed = [
            ("error", Self::Best(|best| best.play.error)),
            ("gap", Self::Best(|best| best.play.worst_gap)),
            ("waste", Self::Best(|best| best.area.waste)),
            ("iou", Self::Best(|best| 1.0 - best.area.iou)),
            ("name", Self::Name),
        ];
        fixed
            .into_iter()
            .chain(
                ShapeKind::ALL
                    .iter()
                    .map(|&kind| (kind.name(), Self::Shape(kind))),
            )
            .collect()
    }

    fn sort(self, all: &mut [Comparison]) {
        let badness = |each: &Comparison| match self {
            Self::Best(measure) => each.best().map_or(-1.0, measure),
            Self::Shape(kind) => each.of(kind).map_or(-1.0, |measured| measured.play.error),
            Self::Name => 0.0,
        };
        all.sort_by(|a, b| {
            if let Self::Name = self {
                a.frame.name.cmp(&b.frame.name)
            } else {
                badness(b).total_cmp(&badness(a))
            }
        });
    }
}

impl Compare {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let draws = self.drawing.wanted()?;
        let (read, mut kinds) = (self.art.options(draws)?, flags::shapes(&self.shapes));
        kinds.extend(if let Some(Order::Shape(kind)) = self.sort {
            Some(kind)
        } else {
            None
        });
        let batch = Batch::find(&self.art.paths, &read);
        let file_count = batch.size_hint();
        // Listing the inputs opens each one, and only saving a picture needs the list.
        let mut inputs = if draws { batch.files() } else { Vec::new() };
        let opponent = self
            .against
            .as_ref()
            .map(|sprite| Source::read_one(sprite, &read))
            .transpose()?;
        inputs.extend(opponent.iter().flat_map(Source::files));
        let wears = self.against_shape.unwrap_or_default();
        let contest = Contest::new(
            &kinds,
            &self.fitting.options()?,
            opponent.as_ref().map(|source| source.frames[0].clone()),
            wears,
        )?;
        console
            .warnings
            .extend(opponent.into_iter().flat_map(|source| source.warnings));

        let progress = console.progress();
        let judged = batch.read(|source| {
            let (files, frame_count) = (source.files(), source.frames.len());
            // One file counts its frames; many count themselves.
            let judge = |frame| {
                let comparison = contest.judge(frame);
                if file_count == 1 {
                    progress.step(frame_count);
                }
                comparison
            };
            let comparisons: Vec<_> = source.frames.into_par_iter().map(judge).collect();
            if file_count > 1 {
                progress.step(file_count);
            }
            (comparisons, source.warnings, files)
        });
        drop(progress);
        let mut all = Vec::new();
        for result in judged {
            let Some((comparisons, warnings, files)) = console.sift([result]).pop() else {
                continue;
            };
            let comparisons = console.sift(comparisons);
            let shapes = comparisons.iter().flat_map(|each| {
                each.shapes
                    .iter()
                    .map(|measured| (&each.frame, &measured.shape))
            });
            console
                .warnings
                .extend(warnings.into_iter().chain(Warning::of_slivers(shapes)));
            inputs.extend(files);
            all.extend(comparisons);
        }
        if let Some(order) = self.sort {
            order.sort(&mut all);
        }
        if !all.is_empty() {
            console.save(&self.drawing, &inputs, || {
                Picture::of_comparisons(&contest, &all)
            });
        }
        let results = Results { contest, read, all };
        Ok(match console.format {
            Format::Json => results.json(console),
            Format::Csv => results.csv(console),
            Format::Text => results.text(console),
        }?)
    }
}
