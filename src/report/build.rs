//! Measures art until the page is full, and puts the page together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use super::page::{self, Page};
use super::{data, homes, names};
use crate::compare::{Comparison, Contest, OpponentShape, median, only_slice};
use crate::edits::Workspace;
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::{Outputs, check_is_ours, checksum, json, paths};
use crate::geometry::ShapeKind;
use crate::load::Loader;
use crate::options::Rules;
use crate::parallel::{self, Progress};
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
struct ShownFrames {
    /// Each kind's errors, and under `None` those of the hitboxes.
    errors: HashMap<Option<ShapeKind>, Vec<f64>>,
    page: Page,
    /// For each frame that was reached, its index in the page, or `None` if it failed.
    places: Vec<Option<usize>>,
}

impl Report {
    /// Reads the art in `paths`, and measures the rect, the circle and these `shapes` on it, calling
    /// `progress(frame count)` as each frame is done. Outside a project, plain art has its
    /// hitboxes in the `hitboxes.json` beside `page_path`.
    pub fn new(
        paths: &[PathBuf],
        loader: impl Into<Loader>,
        shapes: &[ShapeKind],
        page_path: &Path,
        progress: Progress,
    ) -> Result<Self> {
        let workspace = Workspace::open(paths, loader.into(), paths::folder_of(page_path));
        Self::of(&workspace, shapes, None, progress)
    }

    /// A page with a `stamp` is the editor's. It saves through its server, and loads itself again when that has another stamp.
    pub(crate) fn of(
        workspace: &Workspace,
        shapes: &[ShapeKind],
        stamp: Option<&str>,
        progress: Progress,
    ) -> Result<Self> {
        let contest = Contest::new(
            &[shapes, &[ShapeKind::Rect, ShapeKind::Circle]].concat(),
            None,
            OpponentShape::Same,
        )?;
        let loader = &workspace.batch.loader;
        let project = loader.project.as_deref();
        let mut report = Self {
            inputs: workspace.batch.protected_files(),
            warnings: workspace.warnings.clone(),
            errors: workspace.errors.clone(),
            ..Self::default()
        };
        let mut frame_files: Vec<Arc<Path>> = Vec::new();
        let mut sources_in_page = 0;
        for source in &workspace.sources {
            sources_in_page += usize::from(frame_files.len() < MAX_FRAMES);
            frame_files.extend(source.frames.iter().map(|frame| frame.file.clone()));
            report.warnings.extend(source.warnings.clone());
        }
        let sources = &workspace.sources[..sources_in_page];
        let (records, homes) = homes::describe(workspace, sources, MAX_FRAMES);
        let shown = report.measure(sources, records, &contest, workspace, progress);
        if let Some(first_left_out) = frame_files.get(shown.places.len()) {
            let limits = format!("{MAX_FRAMES} frames and {} MB", MAX_BYTES >> 20);
            let cause = format!(
                "the report holds only the first {} of {} frames, to stay within {limits}",
                shown.places.len(),
                frame_files.len()
            );
            let warning = Warning::output(&**first_left_out, cause);
            report
                .warnings
                .insert(0, warning.with_fix("report on fewer files at a time"));
        }

        let median_of = |kind: Option<ShapeKind>| median(shown.errors.get(&kind)?.clone());
        let standing = |&kind: &ShapeKind| json!({"kind": kind, "median": median_of(Some(kind))});
        let notice = |warning: &Warning| json!({"text": warning.to_string(), "urgent": warning.kind == WarningKind::Output});
        let about = json::to_line(&json!({
            "title": title(&workspace.inputs, project),
            "editor": stamp.map(|stamp| json!({"stamp": stamp, "folder": folder_hash()})),
            "scope": workspace.scope,
            "homes": homes,
            "awaitsUpdate": workspace.awaits_update,
            "isWindows": cfg!(windows),
            "exports": Value::from_iter(sources.iter().map(|source| homes::export_command(workspace, source))),
            "animations": data::animations(sources, &shown.places),
            "standings": Value::from_iter(contest.kinds.iter().map(standing)),
            "storedMedian": median_of(None),
            "notices": Value::from_iter(report.warnings.iter().map(notice)),
            "errors": Value::from_iter(report.errors.iter().map(Error::to_string)),
        }));

        report.frames = shown.page.frames;
        report.html = shown.page.finish(&about);
        Ok(report)
    }

    /// Measures frames in order until the page is full. Each one's record starts as one of `records`.
    fn measure(
        &mut self,
        sources: &[Source],
        records: Vec<String>,
        contest: &Contest,
        workspace: &Workspace,
        progress: Progress,
    ) -> ShownFrames {
        let frames = sources
            .iter()
            .enumerate()
            .flat_map(|(sprite, source)| source.frames.iter().map(move |frame| (sprite, frame)))
            .take(MAX_FRAMES);
        let (sprites, frames): (Vec<usize>, Vec<&Frame>) = frames.unzip();
        let names = names::of(&frames);
        let count = frames.len();
        let describe = |index: usize| -> Result<(Comparison, String)> {
            let comparison =
                contest.judge_box(frames[index], only_slice(&sources[sprites[index]]))?;
            let mut record: Value = json::parse(&records[index])?;
            record["id"] = json!(names[index].id);
            record["path"] = json!(names[index].path);
            record["stem"] = json!(names[index].stem);
            record["name"] = json!(comparison.frame.name);
            record["size"] = json!(comparison.frame.mask.size());
            record["sprite"] = json!(sprites[index]);

            record["box"] = json!(comparison.hitbox_name);
            record["art"] = data::art(
                &comparison,
                workspace.previews[index].as_ref(),
                &workspace.batch.loader,
            )
            .into();
            progress(count);
            Ok((comparison, json::to_line(&record)))
        };
        let rounds = (0..count).step_by(FRAMES_PER_ROUND);
        let mut shown = ShownFrames {
            errors: HashMap::new(),
            page: Page::new(),
            places: Vec::new(),
        };
        for result in rounds
            .flat_map(|start| parallel::map(start..count.min(start + FRAMES_PER_ROUND), describe))
        {
            match result {
                Ok((_, record)) if shown.page.bytes() + record.len() > MAX_BYTES => break,
                Ok((comparison, record)) => {
                    shown.places.push(Some(shown.page.frames));
                    for measured in comparison.all() {
                        let kind = (!measured.is_stored).then(|| measured.shape.kind());
                        shown
                            .errors
                            .entry(kind)
                            .or_default()
                            .push(measured.play.error);
                    }
                    shown.page.add_frame(&record);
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

/// Tells the unsaved edits of one game from another's, which the browser would keep together.
fn folder_hash() -> String {
    let folder = paths::identity(Path::new(""));
    checksum::hash(folder.into_os_string().into_encoded_bytes())
}

/// The first few paths, or for many of a project's its folder.
fn title(art: &[PathBuf], project: Option<&Rules>) -> String {
    if let Some(rules) = project.filter(|_| art.len() > MAX_TITLE_PATHS) {
        let folder = paths::identity(paths::folder_of(&rules.file));
        return folder.file_name().unwrap_or_default().display().to_string();
    }
    art.iter()
        .take(MAX_TITLE_PATHS)
        .map(|path| path.display().to_string())
        .join(", ")
}
