//! `spritebounds compare`.

mod order;
mod output;
mod text;

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use spritebounds::{Batch, Contest, Picture, RoleOptions, ShapeKind, Source, Wears};

use crate::console::{Console, Format, Stop};
use crate::fitting::Fitting;
use crate::flags;
use crate::parse::{self, choice};
use order::Order;
use output::Results;

/// Measure exactly how often each shape is wrong, and by how much
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds compare ship.png -o ship-error.png
  spritebounds compare art/ --shapes all --sort error
  spritebounds compare enemies.json --against bullet.png --against-shape circle
  spritebounds compare hitboxes.json --box hurt --against 'hitboxes.json#bullet'")]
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
    against_shape: Option<Wears>,
    /// List the worst first: by the best shape's error, gap, waste or IoU, or by one shape's error;
    /// or by name
    #[arg(long, value_name = "KEY", value_parser = choice(Order::choices()))]
    sort: Option<Order>,
    /// The shapes to judge, and to recommend among [default: judge rect,circle, and recommend any]
    #[arg(long, value_name = "LIST", value_delimiter = ',',
        value_parser = parse::shape_or("all"),
        help_heading = "Shapes"
    )]
    shapes: Vec<Option<ShapeKind>>,
    #[command(flatten)]
    drawing: flags::Drawing,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    art: flags::Art,
}

fn opponent_shape() -> impl TypedValueParser<Value = Wears> {
    parse::shape_or("pixels").map(|kind| kind.map_or(Wears::Pixels, Wears::Shape))
}

impl Compare {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let colors = self.drawing.colors()?;
        let scope = self.art.scope_to_measure(&self.fitting, console)?;
        let read = scope.read.with_colors(colors);
        let listed = parse::kinds(&self.shapes);
        let (mut kinds, advised) = match self.shapes[..] {
            [] => (vec![ShapeKind::Rect, ShapeKind::Circle], ShapeKind::ALL),
            _ => (listed.clone(), &listed[..]),
        };
        if let Some(Order::Shape(kind)) = self.sort {
            kinds.push(kind);
        }
        let mut read_opponent = read.clone();
        read_opponent.hitbox = self.against_box.clone();
        read_opponent.roles = RoleOptions::default();
        let opponent = self
            .against
            .as_ref()
            .map(|sprite| Source::read_one(sprite, &read_opponent))
            .transpose()?;
        let opponent_frame = opponent.as_ref().map(|source| source.frames[0].clone());
        let opponent_shape = self.against_shape.unwrap_or_default();
        let contest = Contest::new(
            &kinds,
            &scope.settings.fit_options(),
            opponent_frame,
            opponent_shape,
        )?
        .advising_among(advised);
        if let Some(opponent) = &opponent {
            console.collect(&opponent.warnings, &[]);
        }

        let batch = Batch::find(&scope.paths, &read);
        let mut judged = console.with_progress(|progress| contest.judge_all(&batch, progress));
        console.collect(&judged.warnings, &judged.errors);
        if let Some(order) = self.sort {
            order.sort(&mut judged.frames);
        }
        // Listing the batch's files opens each one, so it is done only for a picture.
        if self.drawing.output.is_some() && !judged.frames.is_empty() {
            let mut inputs = batch.inputs();
            inputs.extend(opponent.iter().flat_map(Source::files));
            self.drawing.save(console, &inputs, || {
                Picture::of_comparisons_with(&contest, &judged.frames, &self.drawing.options())
            });
        }

        let results = Results {
            contest,
            read,
            has_stored: judged.frames.iter().any(|each| each.hitbox.is_some()),
            all: judged.frames,
        };
        match console.format {
            Format::Json => results.print_json(console)?,
            Format::Csv => results.print_csv(console)?,
            Format::Text => results.print_text(console)?,
        }
        Ok(())
    }
}
