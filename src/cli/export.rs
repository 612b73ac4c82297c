//! `spritebounds export`.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use serde_json::{Value, json};
use spritebounds::format::{count, percent};
use spritebounds::{ExportOptions, Fitted, Frame, GodotBody, Hitbox, Shape, ShapeKind, Target};

use crate::console::{BOLD, Console, DIM, Format, Stop};
use crate::fitting::Fitting;
use crate::parse::{choice, setting};
use crate::table::{self, Cell, MAX_ROWS, ShortPaths};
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
    #[arg(long, value_name = "SHARE", conflicts_with = "role", value_parser = setting("max-error"))]
    max_error: Option<String>,
    /// Each sprite's origin: center, or fractions FX,FY [default: the atlas's pivot, or else the
    /// engine's own]
    #[arg(long, allow_hyphen_values = true, value_parser = setting("origin"))]
    origin: Option<String>,
    /// The root node of a Godot scene [default: area, or character for --role body]
    #[arg(long, value_name = "NODE",
        ignore_case = true,
        value_parser = choice(GodotBody::NAMES.into())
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
    #[command(flatten)]
    picture: flags::ExtraDrawing,
}

fn target() -> impl TypedValueParser<Value = Target> {
    choice(
        Target::ALL
            .iter()
            .map(|&target| (target.name(), target))
            .collect(),
    )
}

impl Export {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let own = json!({"max-error": self.max_error, "origin": self.origin});
        let scope = self.art.scope((&self.fitting, own), console)?;
        let mut options = ExportOptions::from(&scope.settings);
        let drawing = self.picture.drawing();
        options.read = scope.read.with_colors(drawing.colors_for_frames()?);
        options.target = self.to;
        options.body = self.body.unwrap_or(GodotBody::ByRole);
        let export = console.with_progress(|progress| {
            spritebounds::Export::fit(&scope.paths, &options, progress)
        })?;
        console.collect(&[], export.errors());
        for fitted in export.sources() {
            console.collect(&fitted.source.warnings, &[]);
        }
        let (written, warnings) = export.write(&self.output, self.force)?;
        console.collect(&warnings, &[]);
        console.note_written(&written);
        if drawing.output.is_some() && !written.is_empty() {
            let sources: Vec<_> = export.sources().iter().map(Fitted::with_hitboxes).collect();
            drawing.save_hitboxes(
                console,
                &[export.inputs(), written.clone()].concat(),
                &sources,
            );
        }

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
            Format::Text => print_text(export.sources(), console)?,
        }
        Ok(())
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

fn print_text(sources: &[Fitted], console: &mut Console) -> io::Result<()> {
    let frames: Vec<(&Frame, &Hitbox)> = sources.iter().flat_map(Fitted::frames).collect();
    let paths = ShortPaths::of(frames.iter().map(|(frame, _)| &*frame.file));
    if frames.len() <= MAX_ROWS {
        let row = |&(frame, hitbox): &(&Frame, &Hitbox)| {
            text_row(
                Cell::unless(sources.len() == 1, paths.show(&frame.file)),
                frame,
                hitbox,
            )
        };
        console.table(
            &[
                &paths.heading("file"),
                "frame",
                "shape",
                ">error",
                "",
                "also",
            ],
            frames.iter().map(row),
        )?;
    } else {
        // A line for each file, or for each folder if that is too many.
        let mut groups: BTreeMap<_, Vec<&Hitbox>> = BTreeMap::new();
        for (frame, hitbox) in &frames {
            groups
                .entry(paths.group_of(&frame.file))
                .or_default()
                .push(hitbox);
        }
        let row = |(place, hitboxes): (&String, &Vec<&Hitbox>)| {
            vec![
                place.into(),
                hitboxes.len().to_string().into(),
                tally(hitboxes.iter().copied()).into(),
            ]
        };
        console.table(
            &[&paths.heading("file"), ">frames", "shapes"],
            groups.iter().map(row),
        )?;
        console.blank_line()?;
        let kinds = tally(frames.iter().map(|&(_, hitbox)| hitbox));
        console.line(BOLD, &format!("{}: {kinds}", count(frames.len(), "frame")))?;
        console.line(DIM, "--csv and --json list each frame.")?;
    }
    let mut reasons: Vec<&String> = frames
        .iter()
        .filter_map(|(_, hitbox)| hitbox.reason.as_ref())
        .collect();
    reasons.dedup();
    // Many reasons would bury the table. The JSON has them all.
    if let [only] = reasons[..] {
        console.line(DIM, only)?;
    }
    Ok(())
}

/// How many there are of each kind, such as `3 rect, 1 circle`.
fn tally<'a>(hitboxes: impl Iterator<Item = &'a Hitbox>) -> String {
    let kinds: Vec<Option<ShapeKind>> = hitboxes.map(kind).collect();
    let choices = ShapeKind::ALL.iter().copied().map(Some).chain([None]);
    let describe = |wanted: Option<ShapeKind>| {
        let found = kinds.iter().filter(|&&kind| kind == wanted).count();
        (found > 0).then(|| format!("{found} {}", wanted.map_or("without", ShapeKind::name)))
    };
    Vec::from_iter(choices.filter_map(describe)).join(", ")
}

fn text_row(file: Cell, frame: &Frame, hitbox: &Hitbox) -> Vec<Cell> {
    vec![
        file,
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
