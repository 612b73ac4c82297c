//! `spritebounds export`.

use std::path::PathBuf;

use serde_json::json;
use spritebounds::{
    ExportOptions, Fitted, Frame, GodotBody, Hitbox, Per, Point, Shape, ShapeKind, Target,
    parse_origin,
};

use crate::console::{Console, DIM, Format, Stop};
use crate::flags::{self, choice};
use crate::table::{self, Cell};
use crate::{shapes, words};

/// `None` is "auto". The alias keeps clap from taking the flag to be optional.
type KindOrAuto = Option<ShapeKind>;

/// Fit a hitbox to every frame and write it for an engine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds export art/ --to json -o hitboxes.json
  spritebounds export hero.aseprite --to godot --body character -o game/hero.tscn
  spritebounds export tiles.tsx --to tiled --shape polygon --fit balanced -o tiles.tsx --force")]
pub struct Export {
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = choice(vec![
        ("json", Target::Json), ("godot", Target::Godot), ("godot3", Target::Godot3), ("tiled", Target::Tiled),
        ("phaser-arcade", Target::PhaserArcade), ("phaser-matter", Target::PhaserMatter),
    ]))]
    to: Target,
    /// The file or the folder to write
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// The shape; auto takes the cheapest one within --max-error
    #[arg(long, value_name = "KIND", default_value = "auto", value_parser = flags::shape_or("auto"))]
    shape: KindOrAuto,
    /// The most error that auto accepts, as a share of hits
    #[arg(long, value_name = "SHARE", default_value = "0.1", value_parser = flags::share)]
    max_error: f64,
    /// Fit each frame, or one stable shape to each animation
    #[arg(long, value_name = "UNIT", default_value = "frame", value_parser = choice(vec![("frame", Per::Frame), ("animation", Per::Animation)]))]
    per: Per,
    /// Each sprite's origin: center, or fractions FX,FY [default: the atlas's pivot, or else the engine's own]
    #[arg(long, allow_hyphen_values = true, value_parser = parse_origin)]
    origin: Option<Point>,
    /// The root node of a Godot scene
    #[arg(long, value_name = "NODE", default_value = "area", ignore_case = true, value_parser = choice(vec![
        ("area", GodotBody::Area), ("static", GodotBody::Static), ("rigid", GodotBody::Rigid), ("character", GodotBody::Character),
        ("Area2D", GodotBody::Area), ("StaticBody2D", GodotBody::Static), ("RigidBody2D", GodotBody::Rigid),
        ("CharacterBody2D", GodotBody::Character), ("KinematicBody2D", GodotBody::Character),
    ]))]
    body: GodotBody,
    /// Replace files that spritebounds did not write or that were edited, and update a tileset in place
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    fitting: flags::Fitting,
    #[command(flatten)]
    art: flags::Art,
}

impl Export {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let mut options = ExportOptions::default();
        (options.read, options.fit) = (self.art.options(false)?, self.fitting.options()?);
        (options.target, options.shape, options.max_error) = (self.to, self.shape, self.max_error);
        (options.per, options.origin, options.body) = (self.per, self.origin, self.body);
        let progress = console.progress();
        let export =
            spritebounds::Export::fit(&self.art.paths, &options, |total| progress.step(total))?;
        drop(progress);
        console.errors.extend_from_slice(export.errors());
        console.warnings.extend(
            export
                .sources()
                .iter()
                .flat_map(|fitted| fitted.source.warnings.clone()),
        );
        let (written, warnings) = export.write(&self.output, self.force)?;
        console.warnings.extend(warnings);
        console.note_written(&written);

        let frames = export.sources().iter().flat_map(Fitted::frames);
        let kind = |hitbox: &Hitbox| hitbox.shape.as_ref().map(Shape::kind);
        Ok(match console.format {
            Format::Json => {
                let record = |(frame, hitbox): (&Frame, &Hitbox)| json!({"file": frame.file.to_string_lossy(), "name": frame.name, "index": frame.index, "shape": kind(hitbox), "error": hitbox.error});
                let written: Vec<_> = written.iter().map(|file| file.to_string_lossy()).collect();
                console.json(
                    &json!({"frames": frames.map(record).collect::<Vec<_>>(), "written": written}),
                )
            }
            Format::Csv => {
                let row = |(frame, hitbox): (&Frame, &Hitbox)| {
                    vec![
                        table::text(frame.file.display()),
                        table::text(&frame.name),
                        frame.index.to_string(),
                        table::value(kind(hitbox)),
                        table::value(hitbox.error),
                    ]
                };
                console.csv(
                    &["file", "name", "index", "shape", "error"],
                    frames.map(row),
                )
            }
            Format::Text => {
                let row = |(frame, hitbox): (&Frame, &Hitbox)| {
                    let file = if export.sources().len() > 1 {
                        frame.file.display().to_string()
                    } else {
                        String::new()
                    };
                    let shape =
                        kind(hitbox).map_or(Cell("empty".into(), DIM), |kind| kind.name().into());
                    let [error, detail] = [
                        hitbox.error.map(words::percent),
                        hitbox.shape.as_ref().map(shapes::describe),
                    ]
                    .map(Option::unwrap_or_default);
                    vec![
                        file.into(),
                        frame.name.as_str().into(),
                        shape,
                        error.into(),
                        detail.into(),
                    ]
                };
                console.table(&["file", "frame", "shape", ">error", ""], frames.map(row))
            }
        }?)
    }
}
