//! `spritebounds export`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::in_place;
use crate::Frame;
use crate::GodotBody;
use crate::Shape;
use crate::ShapeKind;
use crate::Target;
use crate::cli::console::{BOLD, Console, DIM, Format};
use crate::cli::parse::choice;
use crate::cli::table::{self, Cell, MAX_ROWS, ShortPaths};
use crate::cli::{flags, shapes};
use crate::compare::kind_tally;
use crate::engines::writer::Subject;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::format::{count, percent};
use crate::geometry::Compound;
use crate::hitboxes::FrameEntry;
use crate::options::{Colors, Options, Role};
use crate::render::Picture;
use crate::source::Boxes;

/// Fit a hitbox to every frame, or take a hitbox file's, and write it for an engine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds export art/ -o hitboxes.json
  spritebounds export hero.aseprite --role body,hurt,attack -o game/hero.tscn
  spritebounds export tiles.png --grid 16 --role tile --solid 0-11 -o game/tiles.tres
  spritebounds export hitboxes.json --to godot -o game/hitboxes/
  spritebounds export game/player.tscn --in-place")]
pub struct Export {
    /// The format to write [default: the one that the output's extension names]
    #[arg(long, value_name = "FORMAT", value_parser = target())]
    to: Option<Target>,
    /// The file or the folder to write
    #[arg(short, long, value_name = "PATH", required_unless_present = "in_place")]
    output: Option<PathBuf>,

    /// Change the shapes in your Godot, Unity, GameMaker or Tiled files; FILE#NODE picks one shape
    #[arg(long, conflicts_with_all = ["output", "body", "picture", "exclude"], requires = "paths")]
    in_place: bool,

    /// With --in-place, take the shapes of this hitbox file
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    hitboxes: Option<PathBuf>,

    /// With --in-place, print the diff and write nothing
    #[arg(long, conflicts_with = "output")]
    dry_run: bool,

    /// The root node of a Godot scene [default: area, or character for --role body]
    #[arg(long, value_name = "NODE",
        ignore_case = true,
        value_parser = choice(GodotBody::NAMES.to_vec())
    )]
    body: Option<GodotBody>,
    /// Replace shapes that were changed by hand, and files that spritebounds did not write
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    art: flags::Art,
    #[command(flatten)]
    picture: flags::ExtraDrawing,
}

fn target() -> impl TypedValueParser<Value = Target> {
    choice(Target::ALL.iter().map(|&target| (target.name(), target)))
}

/// The format that an output's name settles.
fn target_for(output: &Path) -> Result<Target, Error> {
    match paths::extension(output).as_str() {
        "json" => Ok(Target::Json),
        "tsx" => Ok(Target::Tiled),
        "tscn" | "tres" => Ok(Target::godot_for(output)),
        _ => {
            let names = Target::ALL.iter().map(|target| target.name()).join(", ");
            let error = Error::invalid("its name does not say which format to write");
            Err(error
                .with_fix(format!(
                    "add --to with one of {names}, or end it in .json, .tscn, .tres or .tsx"
                ))
                .in_file(output))
        }
    }
}

impl Export {
    pub fn run(self, mut flags: Options, console: &mut Console) -> Result<()> {
        let Some(output) = &self.output else {
            if flags.has("solid") && !flags.has("role") {
                flags = flags.with("role", "tile")?;
            }
            let (paths, loader) = self.art.scope(flags, Colors::Drop, console)?;
            let refit = crate::in_place::plan(&paths, loader, self.hitboxes.as_deref())?;
            in_place::apply(&refit, self.dry_run, console)?;
            in_place::print(&refit, self.dry_run, console);
            return Ok(());
        };
        let target = self.to.map_or_else(|| target_for(output), Ok)?;
        let drawing = self.picture.drawing(self.force);
        let (paths, loader) = self.art.scope(flags, drawing.colors(true)?, console)?;
        let mut export = console
            .with_progress(|progress| crate::Export::fit(&paths, loader, target, progress))?;
        console.collect(&export.warnings, &export.errors);
        export.body = self.body;
        let (written, warnings) = export.write(output, self.force)?;
        console.collect(&warnings, &[]);
        console.note_written(&written, false);
        if !written.is_empty() {
            let sources =
                || Vec::from_iter(export.subjects.iter().map(|subject| subject.art.clone()));
            let inputs = || [export.batch.protected_files(), written.clone()].concat();
            drawing.save(console, &inputs, &|options| {
                Picture::of_frames(&sources(), &[], &options)
            });
        }

        let frames = export.subjects.iter().flat_map(Subject::frames);
        let rows: Vec<Row> = frames.map(Row::new).collect();
        match console.format {
            Format::Json => {
                console.json(&json!({"frames": rows, "written": table::path_list(&written)}))
            }
            Format::Csv => console.csv(&["file", "name", "index", "shape", "error"], &rows),
            Format::Text => print_text(&rows, export.subjects.len() == 1, console),
        }
        Ok(())
    }
}

/// What one frame got.
#[derive(Serialize)]
struct Row<'a> {
    #[serde(serialize_with = "paths::lossy")]
    file: &'a Path,
    name: &'a str,
    index: usize,
    shape: Option<ShapeKind>,
    error: Option<f64>,
    /// Why it has this kind, if the kind was left to be chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    boxes: &'a BTreeMap<String, Compound>,
    #[serde(skip)]
    frame: &'a Frame,
}

impl<'a> Row<'a> {
    fn new((frame, entry): (&'a Frame, &FrameEntry)) -> Self {
        let was_chosen = !frame.options.has_roles() && frame.options.roles.shape.is_none();
        let advice = frame.advice.as_ref().filter(|_| was_chosen);
        let shape = frame.hitbox().and_then(Compound::merged);
        Self {
            file: &frame.file,
            name: &frame.name,
            index: frame.index,
            shape: shape.as_ref().map(Shape::kind),
            error: entry.error,
            reason: advice.map(|advice| advice.reason.as_str()),
            boxes: frame.boxes(),
            frame,
        }
    }

    /// With a cell for the hitbox of each of these `names`.
    fn named_cells(&self, file: Cell, names: &[&String]) -> Vec<Cell> {
        let boxes = self.frame.hitboxes.as_deref();
        let mut cells = vec![file, self.name.into()];
        for name in names {
            let hitbox = boxes.and_then(|boxes| boxes.picked(name).first);
            cells.push(shapes::describe_hitbox(hitbox.as_ref()).into());
        }
        cells
    }

    fn cells(&self, file: Cell) -> Vec<Cell> {
        let without = if self.frame.mask.is_empty() {
            "empty"
        } else {
            "none"
        };
        let shape = self.frame.hitbox().and_then(Compound::merged);
        vec![
            file,
            self.name.into(),
            self.shape
                .map_or(Cell::styled(without, DIM), |kind| kind.name().into()),
            table::value(self.error.map(percent)).into(),
            table::value(shape.as_ref().map(shapes::describe)).into(),
            self.boxes.keys().join(", ").into(),
        ]
    }
}

fn print_text(rows: &[Row], is_one_source: bool, console: &mut Console) {
    let paths = ShortPaths::of(rows.iter().map(|row| row.file));
    let file = paths.heading("file");
    // A role leaves art out on purpose, so its error would mislead.
    let role_of = |row: &Row| Role::named(row.frame.hitbox_name()?);
    let has_role = |row: &Row| role_of(row).is_some_and(Role::is_of_characters);
    if rows.len() <= MAX_ROWS && rows.iter().all(has_role) {
        let boxes = rows.iter().filter_map(|row| row.frame.hitboxes.as_deref());
        let names = boxes.flat_map(Boxes::names).unique().collect_vec();
        let mut headings = vec![file.as_str(), "frame"];
        headings.extend(names.iter().map(|name| name.as_str()));
        let cells =
            |row: &Row| row.named_cells(Cell::unless(is_one_source, paths.show(row.file)), &names);
        console.table(&headings, rows.iter().map(cells));
    } else if rows.len() <= MAX_ROWS {
        let cells = |row: &Row| row.cells(Cell::unless(is_one_source, paths.show(row.file)));
        let headings = [&file, "frame", "shape", ">error", "", "also"];
        console.table(&headings, rows.iter().map(cells));
    } else {
        // A line for each file, or for each folder if that is too many.
        let groups = rows
            .iter()
            .into_group_map_by(|row| paths.group_of(row.file));
        let cells = |(place, rows): (String, Vec<&Row>)| {
            Vec::from([place, rows.len().to_string(), tally(&rows)].map(Cell::from))
        };
        let groups = BTreeMap::from_iter(groups).into_iter();
        console.table(&[&file, ">frames", "shapes"], groups.map(cells));
        console.blank_line();
        let frames = count(rows.len(), "frame");
        console.line(BOLD, format!("{frames}: {}", tally(&Vec::from_iter(rows))));
        console.line(DIM, "--csv and --json list each frame.");
    }
    // Many reasons would bury the table. The JSON has them all.
    if let Ok(only) = rows.iter().filter_map(|row| row.reason).all_equal_value() {
        console.line(DIM, only);
    }
}

/// How many there are of each kind, such as `3 rect, 1 circle`.
fn tally(rows: &[&Row]) -> String {
    let kinds = kind_tally(rows.iter().filter_map(|row| row.shape));
    match rows.iter().filter(|row| row.shape.is_none()).count() {
        0 => kinds,
        without if kinds.is_empty() => format!("{without} without"),
        without => format!("{kinds}, {without} without"),
    }
}
