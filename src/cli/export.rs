//! `spritebounds export`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use serde::Serialize;
use serde_json::{Value, json};

use super::in_place;
use crate::cli::console::{BOLD, Console, DIM, Format, Stop};
use crate::cli::parse::choice;
use crate::cli::table::{Cell, MAX_ROWS, ShortPaths};
use crate::cli::{flags, shapes, table};
use crate::engines::writer::Subject;
use crate::error::Error;
use crate::files::paths;
use crate::format::{count, percent};
use crate::geometry::Compound;
use crate::hitboxes::FrameEntry;
use crate::options::{Colors, Options, Role};
use crate::render::Picture;
use crate::source::Boxes;
use crate::{Frame, GodotBody, Shape, ShapeKind, Target};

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
        value_parser = choice(GodotBody::NAMES.into())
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
    choice(
        Target::ALL
            .iter()
            .map(|&target| (target.name(), target))
            .collect(),
    )
}

/// The format that an output's name settles.
fn target_for(output: &Path) -> Result<Target, Error> {
    match paths::extension(output).as_str() {
        "json" => Ok(Target::Json),
        "tsx" => Ok(Target::Tiled),
        "tscn" | "tres" => Ok(Target::godot_for(output)),
        _ => {
            let names = Vec::from_iter(Target::ALL.iter().map(|target| target.name())).join(", ");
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
    pub fn run(self, mut flags: Options, console: &mut Console) -> Result<(), Stop> {
        let Some(output) = &self.output else {
            if flags.has("solid") && !flags.has("role") {
                flags = flags.with("role", "tile")?;
            }
            let (paths, loader) = self.art.scope(flags, Colors::Drop, console)?;
            let refit = crate::in_place::plan(&paths, loader, self.hitboxes.as_deref())?;
            in_place::apply(&refit, self.dry_run, console)?;
            return in_place::print(&refit, self.dry_run, console);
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
        console.note_written(&written);
        if !written.is_empty() {
            let sources =
                || Vec::from_iter(export.subjects.iter().map(|subject| subject.art.clone()));
            let inputs = || [export.batch.protected_files(), written.clone()].concat();
            drawing.save(console, &inputs, &|options| {
                Picture::of_frames(&sources(), &[], &options)
            });
        }

        let rows: Vec<Row> = export
            .subjects
            .iter()
            .flat_map(Subject::frames)
            .map(Row::new)
            .collect();
        match console.format {
            Format::Json => {
                let written = Value::from_iter(written.iter().map(|file| file.to_string_lossy()));
                console.json(&json!({"frames": rows, "written": written}))?;
            }
            Format::Csv => console.csv(
                &["file", "name", "index", "shape", "error"],
                rows.iter().map(Row::csv),
            )?,
            Format::Text => print_text(&rows, export.subjects.len() == 1, console)?,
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
        Self {
            file: &frame.file,
            name: &frame.name,
            index: frame.index,
            shape: frame
                .hitbox()
                .and_then(Compound::merged)
                .as_ref()
                .map(Shape::kind),
            error: entry.error,
            reason: frame
                .advice
                .as_ref()
                .filter(|_| was_chosen)
                .map(|advice| advice.reason.as_str()),
            boxes: frame.boxes(),
            frame,
        }
    }

    fn csv(&self) -> Vec<String> {
        vec![
            table::text(self.file.display()),
            table::text(self.name),
            self.index.to_string(),
            table::value(self.shape),
            table::value(self.error),
        ]
    }

    /// With a cell for the hitbox of each of these `names`.
    fn named_cells(&self, file: Cell, names: &[&String]) -> Vec<Cell> {
        let boxes = self.frame.hitboxes.as_deref();
        let cell = |name: &&String| {
            shapes::describe_hitbox(boxes.and_then(|boxes| boxes.picked(name).first).as_ref())
                .into()
        };
        [file, self.name.into()]
            .into_iter()
            .chain(names.iter().map(cell))
            .collect()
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
            Vec::from_iter(self.boxes.keys().map(String::as_str))
                .join(", ")
                .into(),
        ]
    }
}

fn print_text(rows: &[Row], is_one_source: bool, console: &mut Console) -> io::Result<()> {
    let paths = ShortPaths::of(rows.iter().map(|row| row.file));
    let file = paths.heading("file");
    // A role leaves art out on purpose, so its error would mislead.
    let has_role = |row: &Row| {
        Role::OF_CHARACTERS
            .iter()
            .any(|role| row.frame.hitbox_name() == Some(role.name()))
    };
    if rows.len() <= MAX_ROWS && rows.iter().all(has_role) {
        let mut names = Vec::new();
        for name in rows
            .iter()
            .filter_map(|row| row.frame.hitboxes.as_deref())
            .flat_map(Boxes::names)
        {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let mut headings = vec![file.as_str(), "frame"];
        headings.extend(names.iter().map(|name| name.as_str()));
        let cells =
            |row: &Row| row.named_cells(Cell::unless(is_one_source, paths.show(row.file)), &names);
        console.table(&headings, rows.iter().map(cells))?;
    } else if rows.len() <= MAX_ROWS {
        let cells = |row: &Row| row.cells(Cell::unless(is_one_source, paths.show(row.file)));
        console.table(
            &[&file, "frame", "shape", ">error", "", "also"],
            rows.iter().map(cells),
        )?;
    } else {
        // A line for each file, or for each folder if that is too many.
        let mut groups: BTreeMap<String, Vec<&Row>> = BTreeMap::new();
        for row in rows {
            groups
                .entry(paths.group_of(row.file))
                .or_default()
                .push(row);
        }
        let cells = |(place, rows): (String, Vec<&Row>)| {
            vec![
                place.into(),
                rows.len().to_string().into(),
                tally(&rows).into(),
            ]
        };
        console.table(&[&file, ">frames", "shapes"], groups.into_iter().map(cells))?;
        console.blank_line()?;
        console.line(
            BOLD,
            &format!(
                "{}: {}",
                count(rows.len(), "frame"),
                tally(&Vec::from_iter(rows))
            ),
        )?;
        console.line(DIM, "--csv and --json list each frame.")?;
    }
    // Many reasons would bury the table. The JSON has them all.
    let mut reasons: Vec<&str> = rows.iter().filter_map(|row| row.reason).collect();
    reasons.dedup();
    if let [only] = reasons[..] {
        console.line(DIM, only)?;
    }
    Ok(())
}

/// How many there are of each kind, such as `3 rect, 1 circle`.
fn tally(rows: &[&Row]) -> String {
    let choices = ShapeKind::ALL.iter().copied().map(Some).chain([None]);
    let describe = |wanted: Option<ShapeKind>| {
        let found = rows.iter().filter(|row| row.shape == wanted).count();
        (found > 0).then(|| format!("{found} {}", wanted.map_or("without", ShapeKind::name)))
    };
    Vec::from_iter(choices.filter_map(describe)).join(", ")
}
