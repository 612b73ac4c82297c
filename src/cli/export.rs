//! `spritebounds export`.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use serde_json::{Value, json};
use spritebounds::format::percent;
use spritebounds::{
    ExportOptions, Fitted, Frame, GodotBody, Hitbox, Point, Shape, ShapeKind, Target, parse_origin,
};

use crate::console::{Console, DIM, Format, Stop};
use crate::fitting::Fitting;
use crate::parse::{self, choice};
use crate::table::{self, Cell};
use crate::{flags, shapes};

/// Fit a hitbox to every frame, or take a hitbox file's, and write it for an engine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds export art/ --to json -o hitboxes.json
  spritebounds export hero.aseprite --role body,hurt,attack --to godot -o game/hero.tscn
  spritebounds export tiles.png --grid 16 --role tile --solid 0-11 --to godot -o game/tiles.tres
  spritebounds export hitboxes.json --to godot -o game/hitboxes/
  spritebounds export tiles.tsx --to tiled --shape polygon --fit balanced -o tiles.tsx --force")]
pub struct Export {
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = target())]
    to: Target,
    /// The file or the folder to write
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Take the cheapest shape with at most this share of wrong hits, in place of the recommended one
    #[arg(long, value_name = "SHARE", conflicts_with = "role", value_parser = parse::share)]
    max_error: Option<f64>,
    /// Each sprite's origin: center, or fractions FX,FY [default: the atlas's pivot, or else the
    /// engine's own]
    #[arg(long, allow_hyphen_values = true, value_parser = parse_origin)]
    origin: Option<Point>,
    /// The root node of a Godot scene [default: area, or character for --role body]
    #[arg(long, value_name = "NODE",
        ignore_case = true,
        value_parser = godot_body()
    )]
    body: Option<GodotBody>,
    /// Replace files that spritebounds did not write or that were edited, and update a tileset in
    /// place
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    art: flags::Art,
}

fn target() -> impl TypedValueParser<Value = Target> {
    choice(
        Target::ALL
            .iter()
            .map(|&target| (target.name(), target))
            .collect(),
    )
}

fn godot_body() -> impl TypedValueParser<Value = GodotBody> {
    choice(vec![
        ("area", GodotBody::Area),
        ("static", GodotBody::Static),
        ("rigid", GodotBody::Rigid),
        ("character", GodotBody::Character),
        ("Area2D", GodotBody::Area),
        ("StaticBody2D", GodotBody::Static),
        ("RigidBody2D", GodotBody::Rigid),
        ("CharacterBody2D", GodotBody::Character),
        ("KinematicBody2D", GodotBody::Character),
    ])
}

impl Export {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let options = self.options()?;
        let export = console.with_progress(|progress| {
            spritebounds::Export::fit(&self.art.paths, &options, progress)
        })?;
        console.collect(&[], export.errors());
        for fitted in export.sources() {
            console.collect(&fitted.source.warnings, &[]);
        }
        let (written, warnings) = export.write(&self.output, self.force)?;
        console.collect(&warnings, &[]);
        console.note_written(&written);

        let frames = export.sources().iter().flat_map(Fitted::frames);
        match console.format {
            Format::Json => {
                let written = Value::from_iter(written.iter().map(|file| file.to_string_lossy()));
                let frames = Value::from_iter(frames.map(json_record));
                console.json(&json!({"frames": frames, "written": written}))?;
            }
            Format::Csv => console.csv(
                &["file", "name", "index", "shape", "error"],
                frames.map(csv_row),
            )?,
            Format::Text => {
                let is_one_file = export.sources().len() == 1;
                let rows = frames.map(|(frame, hitbox)| text_row(frame, hitbox, is_one_file));
                console.table(&["file", "frame", "shape", ">error", "", "also"], rows)?;
                let frames = export.sources().iter().flat_map(Fitted::frames);
                let mut reasons: Vec<&String> = frames
                    .filter_map(|(_, hitbox)| hitbox.reason.as_ref())
                    .collect();
                reasons.dedup();
                // Many reasons would bury the table. The JSON has them all.
                if let [only] = reasons[..] {
                    console.line(DIM, only)?;
                }
            }
        }
        Ok(())
    }

    fn options(&self) -> spritebounds::Result<ExportOptions> {
        let mut options = ExportOptions::default();
        options.read = self.art.options(&self.fitting)?;
        options.fit = self.fitting.options()?;
        options.target = self.to;
        options.shape = self.fitting.shape();
        options.max_error = self.max_error.unwrap_or(options.max_error);
        options.by_max_error = self.max_error.is_some();
        options.per = self.fitting.per.unwrap_or_default();
        options.origin = self.origin;
        options.body = self.body.unwrap_or(GodotBody::ByRole);
        Ok(options)
    }
}

fn kind(hitbox: &Hitbox) -> Option<ShapeKind> {
    hitbox.shape.as_ref().map(Shape::kind)
}

fn json_record((frame, hitbox): (&Frame, &Hitbox)) -> Value {
    let mut record = json!({
        "file": frame.file.to_string_lossy(),
        "name": frame.name,
        "index": frame.index,
        "shape": kind(hitbox),
        "error": hitbox.error,
    });
    if let Some(reason) = &hitbox.reason {
        record["reason"] = reason.as_str().into();
    }
    if !hitbox.boxes.is_empty() {
        record["boxes"] = json!(hitbox.boxes);
    }
    record
}

fn csv_row((frame, hitbox): (&Frame, &Hitbox)) -> Vec<String> {
    vec![
        table::text(frame.file.display()),
        table::text(&frame.name),
        frame.index.to_string(),
        table::value(kind(hitbox)),
        table::value(hitbox.error),
    ]
}

fn text_row(frame: &Frame, hitbox: &Hitbox, is_one_file: bool) -> Vec<Cell> {
    vec![
        Cell::unless(is_one_file, frame.file.display()),
        frame.name.as_str().into(),
        kind(hitbox).map_or(
            Cell::styled(
                if frame.mask.is_empty() {
                    "empty"
                } else {
                    "none"
                },
                DIM,
            ),
            |kind| kind.name().into(),
        ),
        table::value(hitbox.error.map(percent)).into(),
        table::value(hitbox.shape.as_ref().map(shapes::describe)).into(),
        Vec::from_iter(hitbox.boxes.keys().map(String::as_str))
            .join(", ")
            .into(),
    ]
}
