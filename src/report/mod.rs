//! The HTML report: one page that holds its pictures, its data and its code.

mod data;
mod options;
mod packing;
mod page;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

pub use options::ReportOptions;

use crate::advice::{self, Advice};
use crate::compare::{Comparison, Contest, Standing, Wears};
use crate::error::{Error, Hint, Result, Warning, WarningKind};
use crate::files::{self, Outputs, json};
use crate::fit::FitOptions;
use crate::geometry::ShapeKind;
use crate::input::Batch;
use crate::source::{Animation, Colors, Frame, Source};

/// Beyond these a browser is slow to open the page.
const MAX_FRAMES: usize = 5000;
const MAX_BYTES: usize = 60 << 20;

/// Frames are measured this many at a time, so that little work is wasted once the page is full.
const FRAMES_PER_ROUND: usize = 64;
/// The title names only the first few paths.
const MAX_TITLE_PATHS: usize = 3;

/// A self-contained HTML page about some art.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The page.
    pub html: String,
    /// How many frames it shows.
    pub frames: usize,
    /// What looks wrong, and what was left out. The page lists these too.
    pub warnings: Vec<Warning>,
    /// Files and frames that failed. The page lists these too.
    pub errors: Vec<Error>,
    inputs: Vec<PathBuf>,
}

impl Report {
    /// Reads and measures the art in `paths`, calling `progress(frame count)` as each frame is
    /// done.
    pub fn new<P: AsRef<Path>>(
        paths: &[P],
        options: &ReportOptions,
        progress: impl Fn(usize) + Sync,
    ) -> Result<Self> {
        let kinds = [&options.shapes[..], &[ShapeKind::Rect, ShapeKind::Circle]].concat();
        let contest = Contest::new(&kinds, &options.fit, None, Wears::Same)?.advising_among(&kinds);
        let mut report = Self::default();
        let sources = report.read(paths, options);
        let frames: Vec<&Frame> = sources.iter().flat_map(|source| &source.frames).collect();
        let advice = advice_for_page(&sources, &contest);
        let shown = report.measure(
            &Vec::from_iter(frames.iter().copied().zip(advice)),
            &contest,
            options,
            progress,
        );
        if let Some(first_left_out) = frames.get(shown.places.len()) {
            report.warnings.insert(
                0,
                full_warning(first_left_out, shown.places.len(), frames.len()),
            );
        }

        let named = paths.iter().take(MAX_TITLE_PATHS);
        let mut title: Vec<String> = named
            .map(|path| path.as_ref().display().to_string())
            .collect();
        if let Some(rules) = options
            .read
            .project_rules()
            .filter(|_| paths.len() > MAX_TITLE_PATHS)
        {
            let folder = files::paths::identity(files::paths::folder_of(&rules.book.file));
            title = vec![folder.file_name().unwrap_or_default().display().to_string()];
        }
        let standing = |&kind: &ShapeKind| {
            let standing = Standing::of(kind, &shown.comparisons);
            json!({"kind": kind, "median": standing.median_error, "recommended": standing.recommended})
        };
        let stored = Standing::of_stored(&shown.comparisons);
        let stored = stored.map(
            |standing| json!({"kind": "hitbox", "median": standing.median_error, "recommended": 0}),
        );
        let about = json!({
            "title": title.join(", "),
            "maxError": options.max_error,
            "animations": animations(&sources, &shown.places, &options.fit),
            "standings": Value::from_iter(stored.into_iter().chain(contest.kinds().iter().map(standing))),
            "notices": Value::from_iter(report.warnings.iter().map(notice)),
            "errors": Value::from_iter(report.errors.iter().map(error_text)),
        });
        let about = json::to_line(&about);
        let records = shown.records.join(",\n");
        report.frames = shown.records.len();
        report.html = page::with_data(&format!(
            "{{\"about\": {about}, \"frames\": [\n{records}]}}"
        ));
        Ok(report)
    }

    fn read<P: AsRef<Path>>(&mut self, paths: &[P], options: &ReportOptions) -> Vec<Source> {
        let batch = Batch::find(paths, &options.read.clone().with_colors(Colors::Preview));
        self.inputs = batch.inputs();
        let mut sources = Vec::new();
        for result in batch.read(|source| source) {
            match result {
                Ok(mut source) => {
                    self.warnings.append(&mut source.warnings);
                    sources.push(source);
                }
                Err(error) => self.errors.push(error),
            }
        }
        sources
    }

    /// Measures frames in order until the page is full.
    fn measure(
        &mut self,
        frames: &[(&Frame, Option<Advice>)],
        contest: &Contest,
        options: &ReportOptions,
        progress: impl Fn(usize) + Sync,
    ) -> ShownFrames {
        let frames = &frames[..frames.len().min(MAX_FRAMES)];
        let describe =
            |(frame, advice): &(&Frame, Option<Advice>)| -> Result<(Comparison, String)> {
                let mut comparison = contest.judge_with(Frame::clone(frame), advice.clone())?;
                if let Some(limit) = advice::limit_on_error(options.max_error, options.by_max_error)
                {
                    let chosen = comparison.cheapest_within(limit);
                    comparison.advice = chosen.map(|chosen| {
                        advice::by_max_error(chosen.shape.kind(), chosen.play.error, limit)
                    });
                }
                let record = json::to_line(&data::frame(&comparison, options)?);
                progress(frames.len());
                Ok((comparison, record))
            };
        let describe_round = |round: &[_]| -> Vec<_> { round.par_iter().map(describe).collect() };
        let mut shown = ShownFrames::default();
        let mut bytes = 0;
        for result in frames.chunks(FRAMES_PER_ROUND).flat_map(describe_round) {
            match result {
                Ok((_, record)) if bytes + record.len() > MAX_BYTES => break,
                Ok((mut comparison, record)) => {
                    self.warnings.extend(comparison.warning.take());
                    bytes += record.len();
                    shown.places.push(Some(shown.records.len()));
                    shown.comparisons.push(comparison);
                    shown.records.push(record);
                }
                Err(error) => {
                    shown.places.push(None);
                    self.errors.push(error);
                }
            }
        }
        shown
    }

    /// Writes the page, unless `path` is one of the files that were read.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut outputs = Outputs::sparing(&self.inputs);
        outputs.stage(path, self.html.as_bytes())?;
        outputs.commit()
    }
}

/// The frames that are in the page.
#[derive(Default)]
struct ShownFrames {
    comparisons: Vec<Comparison>,
    /// Each one's JSON.
    records: Vec<String>,
    /// For each frame that was reached, its index in those two, or `None` if it failed.
    places: Vec<Option<usize>>,
}

/// For each frame in turn, until there are more than a page holds.
fn advice_for_page(sources: &[Source], contest: &Contest) -> Vec<Option<Advice>> {
    let mut frames_before = 0;
    let starts_in_page = |source: &&Source| {
        frames_before += source.frames.len();
        frames_before - source.frames.len() < MAX_FRAMES
    };
    let reached: Vec<&Source> = sources.iter().take_while(starts_in_page).collect();
    reached
        .par_iter()
        .flat_map_iter(|source| contest.advice_for(source))
        .collect()
}
fn full_warning(first_left_out: &Frame, reached: usize, total: usize) -> Warning {
    let limits = format!("{MAX_FRAMES} frames and {} MB", MAX_BYTES >> 20);
    let cause = format!(
        "the report holds only the first {reached} of {total} frames, to stay within {limits}"
    );
    Warning::new(WarningKind::Output, &*first_left_out.file, cause)
        .with_fix("report on fewer files at a time")
}

/// The page gives command lines to copy, so its messages name flags too.
fn notice(warning: &Warning) -> Value {
    let text = format!(
        "{}: {}",
        warning.file.display(),
        warning.message_with(Hint::as_flag)
    );
    json!({"text": text, "urgent": warning.kind == WarningKind::Output})
}

fn error_text(error: &Error) -> String {
    let message = error.message_with(Hint::as_flag);
    match error.file() {
        Some(file) => format!("{}: {message}", file.display()),
        None => message,
    }
}

/// The animations whose frames are all in the page.
fn animations(sources: &[Source], places: &[Option<usize>], fit: &FitOptions) -> Vec<Value> {
    let mut found = Vec::new();
    let mut first_frame = 0;
    for source in sources {
        let own_places = places.get(first_frame..).unwrap_or_default();
        found.extend(
            source
                .animations
                .iter()
                .filter_map(|each| animation(source, each, own_places, fit)),
        );
        first_frame += source.frames.len();
    }
    found
}

fn animation(
    source: &Source,
    animation: &Animation,
    places: &[Option<usize>],
    fit: &FitOptions,
) -> Option<Value> {
    if animation.frames.len() < 2 {
        return None;
    }
    let steps = source.steps_of(animation);
    let frames: Vec<usize> = steps
        .iter()
        .map(|step| *places.get(step.frame)?)
        .collect::<Option<_>>()?;
    Some(json!({
        "name": animation.name,
        "frames": frames, "durations": Value::from_iter(steps.iter().map(|step| step.duration)),
        "rect": source.union_of(animation).fit(ShapeKind::Rect, fit)?,
        "jump": source.jump_of(animation),
    }))
}
