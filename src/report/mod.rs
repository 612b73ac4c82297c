//! The HTML report: one page that holds its pictures, its data and its code.

mod data;
mod homes;
mod names;
mod options;
mod packing;
mod page;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use data::Setting;
use homes::Homes;
pub use options::ReportOptions;

use crate::advice::{self, Advice};
use crate::compare::{Comparison, Contest, Standing, Wears};
use crate::error::{Error, Hint, Result, Warning, WarningKind};
use crate::files::{self, Outputs, json};
use crate::geometry::ShapeKind;
use crate::input::Batch;
use crate::source::{Colors, Frame, Source};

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
        let batch = Batch::find(paths, &options.read.clone().with_colors(Colors::Preview));
        let mut sources = report.read(&batch);
        let total = sources.iter().map(|source| source.frames.len()).sum();
        let beyond = sources.split_off(sources_in_page(&sources));
        let frames: Vec<&Frame> = sources.iter().flat_map(|source| &source.frames).collect();
        let homes = Homes::of(
            &sources,
            &art_paths(paths, &batch),
            contest.kinds(),
            options,
        )?;
        let subjects = subjects(&sources, &frames, homes.of_frames, &contest);
        let shown = report.measure(&subjects, &contest, options, progress);

        let frames_beyond = beyond.iter().flat_map(|source| &source.frames);
        let mut all_frames = frames.iter().copied().chain(frames_beyond);
        if let Some(first_left_out) = all_frames.nth(shown.places.len()) {
            let warning = full_warning(first_left_out, shown.places.len(), total);
            report.warnings.insert(0, warning);
        }

        let standing = |&kind: &ShapeKind| {
            let standing = Standing::of(kind, &shown.comparisons);
            json!({"kind": kind, "median": standing.median_error})
        };
        let stored = Standing::of_stored(&shown.comparisons);
        let about = json!({
            "title": title(paths, options),
            "isProject": options.read.project_rules().is_some(),
            "animations": data::animations(&sources, &shown.places),
            "standings": Value::from_iter(contest.kinds().iter().map(standing)),
            "storedMedian": stored.and_then(|standing| standing.median_error),
            "notices": Value::from_iter(report.warnings.iter().map(notice)),
            "errors": Value::from_iter(report.errors.iter().map(error_text)),
        });
        let about = json::to_line(&about);
        let files = json::to_line(&homes.files);
        let records = shown.records.join(",\n");
        report.frames = shown.records.len();
        report.html = page::with_data(&format!(
            "{{\"about\": {about},\n\"files\": {files},\n\"frames\": [\n{records}]}}"
        ));
        Ok(report)
    }

    fn read(&mut self, batch: &Batch) -> Vec<Source> {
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
        frames: &[Subject],
        contest: &Contest,
        options: &ReportOptions,
        progress: impl Fn(usize) + Sync,
    ) -> ShownFrames {
        let frames = &frames[..frames.len().min(MAX_FRAMES)];
        let describe = |(frame, advice, setting): &Subject| -> Result<(Comparison, String)> {
            let mut comparison = contest.judge_with(Frame::clone(frame), advice.clone())?;
            if let Some(limit) = advice::limit_on_error(options.max_error, options.by_max_error) {
                let chosen = comparison.cheapest_within(limit);
                comparison.advice = chosen.map(|chosen| {
                    advice::by_max_error(chosen.shape.kind(), chosen.play.error, limit)
                });
            }
            let record = json::to_line(&data::frame(&comparison, setting, options)?);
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

type Subject<'a> = (&'a Frame, Option<Advice>, Setting);

/// `frames` are those of `sources`, and `homes` theirs.
fn subjects<'a>(
    sources: &[Source],
    frames: &[&'a Frame],
    homes: Vec<Option<homes::Home>>,
    contest: &Contest,
) -> Vec<Subject<'a>> {
    let advice: Vec<Option<Advice>> = sources
        .par_iter()
        .flat_map_iter(|source| contest.advice_for(source))
        .collect();
    let sprites = sources
        .iter()
        .enumerate()
        .flat_map(|(index, source)| std::iter::repeat_n(index, source.frames.len()));
    let parts = names::of(frames).into_iter().zip(sprites).zip(homes);
    let settings = parts.map(|((names, sprite), home)| Setting {
        names,
        sprite,
        home,
    });
    let subjects = frames.iter().zip(advice).zip(settings);
    subjects
        .map(|((&frame, advice), setting)| (frame, advice, setting))
        .collect()
}

/// How many of them start before the page is full.
fn sources_in_page(sources: &[Source]) -> usize {
    let mut frames_before = 0;
    let starts_in_page = |source: &&Source| {
        frames_before += source.frames.len();
        frames_before - source.frames.len() < MAX_FRAMES
    };
    sources.iter().take_while(starts_in_page).count()
}

/// Those of `paths` that name neither a hitbox file nor a frame of one.
fn art_paths<P: AsRef<Path>>(paths: &[P], batch: &Batch) -> Vec<PathBuf> {
    let hitbox_files = batch.hitbox_files();
    let is_art = |path: &&Path| {
        let file = files::paths::file_and_frame(path.as_os_str()).map(|(file, _)| file);
        !hitbox_files
            .iter()
            .any(|each| Some(each.path.as_os_str()) == file.as_deref())
    };
    paths
        .iter()
        .map(AsRef::as_ref)
        .filter(is_art)
        .map(PathBuf::from)
        .collect()
}

/// The first few paths, or for many of a project's its folder.
fn title<P: AsRef<Path>>(paths: &[P], options: &ReportOptions) -> String {
    if let Some(rules) = options
        .read
        .project_rules()
        .filter(|_| paths.len() > MAX_TITLE_PATHS)
    {
        let folder = files::paths::identity(files::paths::folder_of(&rules.book.file));
        return folder.file_name().unwrap_or_default().display().to_string();
    }
    let named = paths.iter().take(MAX_TITLE_PATHS);
    named
        .map(|path| path.as_ref().display().to_string())
        .collect::<Vec<_>>()
        .join(", ")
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
