//! `spritebounds compare`.

mod order;
mod output;
mod text;

use crate::error::Result;
use std::path::PathBuf;

use clap::builder::TypedValueParser;

use order::Order;
use output::Results;

use crate::Batch;
use crate::Contest;
use crate::OpponentShape;
use crate::Picture;
use crate::ShapeKind;
use crate::Source;
use crate::cli::console::{Console, Format};
use crate::cli::flags;
use crate::cli::parse::{self, choice};
use crate::compare::Comparison;
use crate::error::keep_errors;
use crate::hitboxes::Need;
use crate::options::{Group, Options};

/// Measure exactly how often each shape is wrong, and by how much
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds compare ship.png -o ship-error.png
  spritebounds compare art/ --summary
  spritebounds compare enemies.json --against bullet.png --against-shape circle
  spritebounds compare hitboxes.json --box hurt --against hitboxes.json#bullet")]
pub struct Compare {
    /// The opponent, as FILE or FILE#FRAME [default: each frame itself]
    #[arg(long, value_name = "SPRITE")]
    against: Option<PathBuf>,
    /// The opponent's stored hitbox of this name, in place of its first
    #[arg(
        long,
        value_name = "NAME",
        requires = "against",
        conflicts_with = "against_shape"
    )]
    against_box: Option<String>,
    /// The opponent's hitbox [default: its stored one, or else the shape being judged]
    #[arg(long, value_name = "KIND", value_parser = opponent_shape())]
    against_shape: Option<OpponentShape>,
    /// List the worst first: by the hitbox's error, gap, waste or IoU, or by one shape's error;
    /// or by name
    #[arg(long, value_name = "KEY", value_parser = choice(Order::choices()))]
    sort: Option<Order>,
    /// Print only the figures for all the frames together
    #[arg(long)]
    summary: bool,

    /// The shapes to judge, beside the hitbox [default: rect,circle]
    #[arg(long, value_name = "LIST", value_delimiter = ',',
        value_parser = parse::shape_or("all"),
        help_heading = "Shapes"
    )]
    shapes: Vec<Option<ShapeKind>>,
    #[command(flatten)]
    drawing: flags::Drawing,

    #[command(flatten)]
    art: flags::Art,
}

fn opponent_shape() -> impl TypedValueParser<Value = OpponentShape> {
    parse::shape_or("pixels").map(|kind| kind.map_or(OpponentShape::Pixels, OpponentShape::Shape))
}

impl Compare {
    pub fn run(self, flags: Options, console: &mut Console) -> Result<()> {
        let (paths, mut loader) = self
            .art
            .scope(flags, self.drawing.colors(false)?, console)?;
        let mut for_opponent = loader.clone();
        for_opponent.base.hitbox = self.against_box;
        for_opponent.flags =
            loader
                .flags
                .only(&[Group::Cutting, Group::Frames, Group::Solid, Group::Fitting]);
        // It has the hitbox that an export would give it, unless the flags choose the others'.
        if !loader.flag_options().roles.is_asked_for() {
            for_opponent.need = Need::Advice;
        }
        let opponent = self
            .against
            .map(|sprite| for_opponent.load_frame(&sprite))
            .transpose()?;

        let mut kinds = vec![ShapeKind::Rect, ShapeKind::Circle];
        if !self.shapes.is_empty() {
            kinds = parse::kinds(&self.shapes);
        }
        if let Some(Order::Shape(kind)) = self.sort {
            kinds.push(kind);
        }
        let opponent_has = self.against_shape.unwrap_or_default();
        let frame = opponent.as_ref().map(|source| source.frames[0].clone());
        let mut contest = Contest::new(&kinds, frame, opponent_has)?;
        contest.has_best_fits = true;
        if let Some(opponent) = &opponent {
            console.collect(&opponent.warnings, &[]);
        }

        loader.need = Need::Advice;
        let batch = Batch::find(&paths, loader);
        let mut all = judge_all(&contest, &batch, console);
        if let Some(order) = self.sort {
            order.sort(&mut all);
        }
        if !all.is_empty() {
            let opposing = || opponent.iter().flat_map(Source::files).collect();
            let inputs = || [batch.protected_files(), opposing()].concat();
            let draw = |options| Picture::of_comparisons(&contest, &all, &options);
            self.drawing.save(console, &inputs, &draw);
        }

        let results = Results {
            contest,
            opponent_has,
            flags: batch.loader.flags,
            all,
        };
        match (console.format, self.summary) {
            (Format::Json, false) => results.print_json(console),
            (Format::Json, true) => console.json(&results.summary()),
            (Format::Csv, false) => results.print_csv(console),
            (Format::Csv, true) => results.print_summary_csv(console),
            (Format::Text, false) => results.print_text(console),
            (Format::Text, true) => results.print_summary(console),
        }
        Ok(())
    }
}

/// The progress bar counts files, or the frames of the only one.
fn judge_all(contest: &Contest, batch: &Batch, console: &mut Console) -> Vec<Comparison> {
    let files = batch.size_hint();
    let results = console.with_progress(|progress| {
        batch.read(|mut source| {
            let frames = source.frames.len();
            let judged = contest.judge_source(&mut source, &|| {
                if files == 1 {
                    progress(frames)
                }
            });
            progress(files);
            (judged, source.warnings)
        })
    });
    let mut all = Vec::new();
    let mut errors = Vec::new();
    for (judged, warnings) in keep_errors(results, &mut errors) {
        console.collect(&warnings, &[]);
        all.extend(keep_errors(judged, &mut errors));
    }
    console.collect(&[], &errors);
    all
}
