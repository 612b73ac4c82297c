//! Measures art until the page is full, and puts the page together.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::homes::{Home, homes};
use super::{data, names, page};
use crate::compare::{Comparison, Contest, OpponentShape, Standing, only_slice};
use crate::error::{Error, Result, Warning, WarningKind, keep_errors};
use crate::files::check_is_ours;
use crate::files::{Outputs, json, paths};
use crate::geometry::ShapeKind;
use crate::hitboxes::Need;
use crate::load::{Batch, Loader};
use crate::options::{Colors, Rules};
use crate::parallel;
use crate::parallel::Progress;
use crate::source::{Frame, Source};

/// Beyond these a browser is slow to open the page.
const MAX_FRAMES: usize = 5000;
const MAX_BYTES: usize = 60 << 20;
/// Frames are measured this many at a time, so that little work is wasted once the page is full.
const FRAMES_PER_ROUND: usize = 64;
/// The title names only the first few paths.
const MAX_TITLE_PATHS: usize = 3;

/// A self-contained HTML page about some art.
#[derive(Clone, Debug, Default)]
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

/// The frames that are in the page.
#[derive(Default)]
struct ShownFrames {
    comparisons: Vec<Comparison>,
    /// Each one's JSON.
    records: Vec<String>,
    /// For each frame that was reached, its index in those two, or `None` if it failed.
    places: Vec<Option<usize>>,
}

impl Report {
    /// Reads the art in `paths`, and measures the rect, the circle and these `shapes` on it, calling
    /// `progress(frame count)` as each frame is done. For art that has no hitbox file, the page tells
    /// its reader to save one beside `page_path`.
    pub fn new(
        paths: &[PathBuf],
        loader: impl Into<Loader>,
        shapes: &[ShapeKind],
        page_path: &Path,
        progress: Progress,
    ) -> Result<Self> {
        let contest = Contest::new(
            &[shapes, &[ShapeKind::Rect, ShapeKind::Circle]].concat(),
            None,
            OpponentShape::Same,
        )?;
        let mut loader = loader.into();
        loader.need = Need::Advice;
        loader.base.colors = Colors::Preview;

        let project = loader.project.clone();
        let batch = Batch::find(paths, loader);
        let mut report = Self {
            inputs: batch.protected_files(),
            ..Self::default()
        };
        let mut sources = keep_errors(batch.read(|source| source), &mut report.errors);

        let mut frame_files: Vec<Arc<Path>> = Vec::new();
        sources.retain_mut(|source| {
            let starts_in_page = frame_files.len() < MAX_FRAMES;
            frame_files.extend(source.frames.iter().map(|frame| frame.file.clone()));
            report.warnings.append(&mut source.warnings);
            starts_in_page
        });
        let draft_path = project
            .as_ref()
            .map_or(page_path.with_file_name("hitboxes.json"), |rules| {
                rules.hitbox_file.clone()
            });
        let (files, homes) = homes(&sources, &batch, paths, &draft_path)?;
        let shown = report.measure(&sources, homes, &contest, &batch.loader, progress);
        if let Some(first_left_out) = frame_files.get(shown.places.len()) {
            let limits = format!("{MAX_FRAMES} frames and {} MB", MAX_BYTES >> 20);
            let cause = format!(
                "the report holds only the first {} of {} frames, to stay within {limits}",
                shown.places.len(),
                frame_files.len()
            );
            let warning = Warning::new(WarningKind::Output, &**first_left_out, cause);
            report
                .warnings
                .insert(0, warning.with_fix("report on fewer files at a time"));
        }

        let standing = |&kind: &ShapeKind| json!({"kind": kind, "median": Standing::of(kind, &shown.comparisons).median_error});
        let notice = |warning: &Warning| json!({"text": warning.to_string(), "urgent": warning.kind == WarningKind::Output});
        let about = json::to_line(&json!({
            "title": title(paths, project.as_deref()),
            "isProject": project.is_some(),
            "animations": data::animations(&sources, &shown.places),
            "standings": Value::from_iter(contest.kinds.iter().map(standing)),
            "storedMedian": Standing::of_stored(&shown.comparisons).and_then(|standing| standing.median_error),
            "notices": Value::from_iter(report.warnings.iter().map(notice)),
            "errors": Value::from_iter(report.errors.iter().map(Error::to_string)),
        }));
        let files = json::to_line(&files);
        let records = shown.records.join(",\n");
        report.frames = shown.records.len();
        report.html = page::with_data(&format!(
            "{{\"about\": {about},\n\"files\": {files},\n\"frames\": [\n{records}]}}"
        ));
        Ok(report)
    }

    /// Measures frames in order until the page is full.
    fn measure(
        &mut self,
        sources: &[Source],
        homes: Vec<Option<Home>>,
        contest: &Contest,
        loader: &Loader,
        progress: Progress,
    ) -> ShownFrames {
        let frames = sources
            .iter()
            .enumerate()
            .flat_map(|(sprite, source)| source.frames.iter().map(move |frame| (sprite, frame)));
        let (sprites, frames): (Vec<usize>, Vec<&Frame>) = frames.unzip();
        let names = names::of(&frames);
        let count = frames.len().min(MAX_FRAMES);
        let describe = |index: usize| -> Result<(Comparison, String)> {
            let comparison =
                contest.judge_box(frames[index], only_slice(&sources[sprites[index]]))?;
            let mut record = json!(names[index]);
            record["name"] = json!(comparison.frame.name);
            record["size"] = json!(comparison.frame.mask.size());
            record["sprite"] = json!(sprites[index]);
            record["home"] = json!(homes[index]);
            record["box"] = json!(comparison.hitbox_name);
            record["art"] = data::art(&comparison, loader).into();
            progress(count);
            Ok((comparison, json::to_line(&record)))
        };
        let rounds = (0..count).step_by(FRAMES_PER_ROUND);
        let mut shown = ShownFrames::default();
        let mut bytes = 0;
        for result in rounds
            .flat_map(|start| parallel::map(start..count.min(start + FRAMES_PER_ROUND), describe))
        {
            match result {
                Ok((_, record)) if bytes + record.len() > MAX_BYTES => break,
                Ok((comparison, record)) => {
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

    /// Writes the page. It replaces only an empty file or an earlier report.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.write(path, false)
    }

    /// With `force` it replaces any file but one that was read.
    pub(crate) fn write(&self, path: &Path, force: bool) -> Result<()> {
        let mut outputs = Outputs::sparing(&self.inputs);
        outputs.check(path)?;
        if !force {
            check_is_ours(path, page::is_report)?;
        }
        outputs.stage(path, self.html.as_bytes())?;
        outputs.commit()
    }
}

/// The first few paths, or for many of a project's its folder.
fn title(art: &[PathBuf], project: Option<&Rules>) -> String {
    if let Some(rules) = project.filter(|_| art.len() > MAX_TITLE_PATHS) {
        let folder = paths::identity(paths::folder_of(&rules.file));
        return folder.file_name().unwrap_or_default().display().to_string();
    }
    Vec::from_iter(
        art.iter()
            .take(MAX_TITLE_PATHS)
            .map(|path| path.display().to_string()),
    )
    .join(", ")
}
