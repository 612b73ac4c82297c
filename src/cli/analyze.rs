//! `spritebounds analyze`.

use std::io;
use std::path::PathBuf;

use anstyle::Style;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};
use spritebounds::{
    Batch, Extremes, FitOptions, Grid, Layout, Mask, Picture, PictureOptions, Region, Shape,
    ShapeKind, Source, Warning,
};

use crate::console::{BOLD, Console, DIM, Format, Stop};
use crate::table::{self, Cell};
use crate::words::count;
use crate::{flags, shapes};

/// Give the bounds of every frame in images, sheets, atlases and animations
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds analyze art/ --csv
  spritebounds analyze hero.png --grid auto --animation walk=0-7 -o hero-bounds.png
  spritebounds analyze atlas.json --shapes all --fit balanced --json")]
pub struct Analyze {
    /// The shapes to fit
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "rect,circle", value_parser = flags::shape_or("all"), help_heading = "Shapes")]
    shapes: Vec<Option<ShapeKind>>,
    #[command(flatten)]
    drawing: flags::Drawing,
    #[command(flatten)]
    zoom: flags::Zoom,
    #[command(flatten)]
    fitting: flags::Fitting,
    #[command(flatten)]
    art: flags::Art,
}

/// A map in JSON, and a list here, where a million frames may each have one.
struct Shapes(Vec<(ShapeKind, Option<Shape>)>);

impl Shapes {
    fn of(&self, kind: ShapeKind) -> Option<&Shape> {
        self.0.iter().find(|fitted| fitted.0 == kind)?.1.as_ref()
    }
}

impl Serialize for Shapes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(kind, shape)| (kind, shape)))
    }
}

#[derive(Serialize)]
struct FrameRecord {
    file: String,
    name: String,
    index: usize,
    size: (u32, u32),
    region: Region,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<String>,
    pixels: u64,
    extremes: Option<Extremes>,
    #[serde(flatten)]
    shapes: Shapes,
}

#[derive(Serialize)]
struct AnimationRecord {
    file: String,
    name: String,
    frames: Vec<usize>,
    #[serde(flatten)]
    shapes: Shapes,
    jump: u32,
}

#[derive(Default)]
struct Analysis {
    sheets: Vec<(String, Layout, usize)>,
    frames: Vec<FrameRecord>,
    animations: Vec<AnimationRecord>,
    warnings: Vec<Warning>,
    /// Kept only for a picture.
    sources: Vec<Source>,
}

impl Analyze {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let (draws, fit, kinds) = (
            self.drawing.wanted()?,
            self.fitting.options()?,
            flags::shapes(&self.shapes),
        );
        let batch = Batch::find(&self.art.paths, &self.art.options(draws)?);
        let progress = console.progress();
        let analyses = batch.read(|source| {
            let analysis = Analysis::of(source, &kinds, &fit, draws);
            progress.step(batch.size_hint());
            analysis
        });
        drop(progress);
        let mut all = Analysis::default();
        for mut one in console.sift(analyses) {
            all.sheets.append(&mut one.sheets);
            all.frames.append(&mut one.frames);
            all.animations.append(&mut one.animations);
            all.sources.append(&mut one.sources);
            console.warnings.append(&mut one.warnings);
        }
        if !all.sources.is_empty() {
            let inputs: Vec<PathBuf> = all
                .sources
                .iter()
                .flat_map(Source::files)
                .chain(batch.files())
                .collect();
            let mut options = PictureOptions::default();
            options.zoom = self.zoom.zoom;
            console.save(&self.drawing, &inputs, || {
                Picture::of_frames(&all.sources, &kinds, &fit, &options)
            });
        }
        Ok(match console.format {
            Format::Json => all.json(console),
            Format::Csv => all.csv(&kinds, console),
            Format::Text => all.text(&kinds, console),
        }?)
    }
}

impl Analysis {
    fn of(mut source: Source, kinds: &[ShapeKind], fit: &FitOptions, keep: bool) -> Self {
        // Scripts can rely on the rect and the circle being there.
        let wanted: Vec<_> = ShapeKind::ALL
            .iter()
            .filter(|kind| kinds.contains(kind) || **kind <= ShapeKind::Circle)
            .collect();
        let shapes = |mask: &Mask| -> Shapes {
            Shapes(
                wanted
                    .iter()
                    .map(|&&kind| (kind, mask.fit(kind, fit)))
                    .collect(),
            )
        };
        let file = source.file.to_string_lossy().into_owned();
        let frames = source.frames.par_iter().map(|frame| FrameRecord {
            file: frame.file.to_string_lossy().into(),
            name: frame.name.clone(),
            index: frame.index,
            size: frame.mask.size(),
            region: frame.region,
            image: frame
                .image
                .as_ref()
                .map(|image| image.to_string_lossy().into()),
            pixels: frame.mask.count(),
            extremes: frame.mask.extremes(),
            shapes: shapes(&frame.mask),
        });
        let frames: Vec<FrameRecord> = frames.collect();
        let animations = source
            .animations
            .par_iter()
            .map(|animation| AnimationRecord {
                file: file.clone(),
                name: animation.name.clone(),
                frames: animation.frames.clone(),
                shapes: shapes(&source.union_of(animation)),
                jump: source.jump_of(animation),
            });
        let animations = animations.collect();
        let polygons = source
            .frames
            .iter()
            .zip(&frames)
            .filter_map(|(frame, record)| Some((frame, record.shapes.of(ShapeKind::Polygon)?)));
        let slivers = Warning::of_slivers(polygons);
        let warnings = source.warnings.drain(..).chain(slivers).collect();
        let sheets = Vec::from_iter(
            source
                .layout
                .clone()
                .map(|layout| (file, layout, frames.len())),
        );
        Self {
            sheets,
            frames,
            animations,
            warnings,
            sources: Vec::from_iter(keep.then_some(source)),
        }
    }

    fn json(&self, console: &mut Console) -> io::Result<()> {
        #[derive(Serialize)]
        struct Fields<'a> {
            sheets: Vec<Value>,
            frames: &'a [FrameRecord],
            animations: &'a [AnimationRecord],
        }
        let grid = |mut record: Value, grid: &Grid| {
            json!(grid)
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(field, value)| record[field] = value.clone());
            record["flags"] = grid.flags().into();
            record
        };
        let sheet = |(file, layout, _): &(String, Layout, usize)| {
            let mut record = layout
                .grid
                .iter()
                .fold(json!({"file": file, "layout": if layout.grid.is_some() { "grid" } else { "islands" }}), grid);
            record["confident"] = layout.confident.into();
            record["runners_up"] = layout
                .runners_up
                .iter()
                .map(|other| grid(json!({}), other))
                .collect();
            record
        };
        console.json(&Fields {
            sheets: self.sheets.iter().map(sheet).collect(),
            frames: &self.frames,
            animations: &self.animations,
        })
    }

    fn csv(&self, kinds: &[ShapeKind], console: &mut Console) -> io::Result<()> {
        let fixed = [
            "file", "name", "index", "width", "height", "region_x", "region_y", "region_w",
            "region_h", "pixels",
        ];
        let headings: Vec<String> = fixed
            .map(String::from)
            .into_iter()
            .chain(kinds.iter().flat_map(|&kind| shapes::csv_headings(kind)))
            .collect();
        let row = |frame: &FrameRecord| {
            let mut row = vec![
                table::text(&frame.file),
                table::text(&frame.name),
                frame.index.to_string(),
            ];
            let Region { x, y, w, h } = frame.region;
            row.extend([frame.size.0, frame.size.1, x, y, w, h].map(|value| value.to_string()));
            row.push(frame.pixels.to_string());
            row.extend(
                kinds
                    .iter()
                    .flat_map(|&kind| shapes::csv_cells(kind, frame.shapes.of(kind))),
            );
            row
        };
        self.sheets
            .iter()
            .for_each(|sheet| console.note(describe_sheet(sheet)));
        console.csv(&headings, self.frames.iter().map(row))
    }

    fn text(&self, kinds: &[ShapeKind], console: &mut Console) -> io::Result<()> {
        let headings = |first: &[&str]| -> Vec<String> {
            first
                .iter()
                .map(ToString::to_string)
                .chain(kinds.iter().map(|&kind| shapes::heading(kind)))
                .collect()
        };
        let with_shapes = |mut row: Vec<Cell>, fitted: &Shapes| {
            row.extend(kinds.iter().map(|kind| {
                fitted.of(*kind).map_or(Cell("empty".into(), DIM), |shape| {
                    shapes::describe(shape).into()
                })
            }));
            row
        };
        let one_file = self.frames.len() > 1
            && self
                .frames
                .iter()
                .all(|frame| frame.file == self.frames[0].file);
        let all_loose = self
            .frames
            .iter()
            .all(|frame| frame.index == 0 && frame.image.is_none());
        let unless = |hidden: bool, text: &str| Cell::from(if hidden { "" } else { text });
        let frame_row = |frame: &FrameRecord| {
            let first = [
                unless(one_file, &frame.file),
                unless(all_loose, &frame.index.to_string()),
                unless(all_loose, &frame.name),
            ];
            let sizes = [
                format!("{}x{}", frame.size.0, frame.size.1).into(),
                frame.pixels.to_string().into(),
            ];
            with_shapes(first.into_iter().chain(sizes).collect(), &frame.shapes)
        };
        console.table(
            &headings(&["file", ">#", "frame", ">size", ">pixels"]),
            self.frames.iter().map(frame_row),
        )?;
        if !self.animations.is_empty() {
            let row = |each: &AnimationRecord| {
                let row = vec![
                    unless(one_file, &each.file),
                    each.name.as_str().into(),
                    each.frames.len().to_string().into(),
                    format!("{} px", each.jump).into(),
                ];
                with_shapes(row, &each.shapes)
            };
            console.line(DIM, "")?;
            console.table(
                &headings(&["file", "animation", ">frames", ">rect jumps"]),
                self.animations.iter().map(row),
            )?;
        }
        if self.frames.len() > 1 || !self.sheets.is_empty() {
            console.line(DIM, "")?;
            self.sheets
                .iter()
                .try_for_each(|sheet| console.line(Style::new(), &describe_sheet(sheet)))?;
            let empty = self.frames.iter().filter(|frame| frame.pixels == 0).count();
            console.line(
                BOLD,
                &format!(
                    "{}{}",
                    count(self.frames.len(), "frame"),
                    if empty > 0 {
                        format!(", {empty} empty")
                    } else {
                        String::new()
                    }
                ),
            )?;
        }
        Ok(())
    }
}

fn describe_sheet((file, layout, frames): &(String, Layout, usize)) -> String {
    match layout.grid {
        Some(grid) => format!(
            "{file}: {}x{} cells{}, {}",
            grid.columns,
            grid.rows,
            if layout.confident { "" } else { " (in doubt)" },
            grid.flags()
        ),
        None => format!("{file}: {}", count(*frames, "island")),
    }
}
