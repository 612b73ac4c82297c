//! The HTML report: one page that holds its pictures, its data and its code.

mod data;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::compare::{Comparison, Contest, Standing, Wears};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::{Outputs, json};
use crate::fit::FitOptions;
use crate::geometry::ShapeKind;
use crate::source::{Batch, Colors, Frame, ReadOptions, Source};

/// Beyond these a browser is slow to open the page.
const MOST_FRAMES: usize = 5000;
const MOST_BYTES: usize = 60 << 20;

/// In the order in which they need each other.
const SCRIPTS: [&str; 8] = [
    include_str!("web/data.js"),
    include_str!("web/physics.js"),
    include_str!("web/draw.js"),
    include_str!("web/overview.js"),
    include_str!("web/gallery.js"),
    include_str!("web/detail.js"),
    include_str!("web/playground.js"),
    include_str!("web/main.js"),
];

/// What a report shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReportOptions {
    /// How the art is read.
    pub read: ReadOptions,
    /// How shapes are fitted.
    pub fit: FitOptions,
    /// The shapes to measure; all by default. The rect and the circle are always among them.
    pub shapes: Vec<ShapeKind>,
    /// The cheapest shape with at most this error is recommended; 0.1 by default.
    pub max_error: f64,
}

impl Default for ReportOptions {
    fn default() -> Self {
        Self {
            read: ReadOptions::default(),
            fit: FitOptions::default(),
            shapes: ShapeKind::ALL.into(),
            max_error: 0.1,
        }
    }
}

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
    files_read: Vec<PathBuf>,
}

impl Report {
    /// Reads and measures the art in `paths`, calling `progress(frame count)` as each frame is done.
    pub fn new<P: AsRef<Path>>(
        paths: &[P],
        options: &ReportOptions,
        progress: impl Fn(usize) + Sync,
    ) -> Result<Self> {
        let contest = Contest::new(
            &[&options.shapes[..], &[ShapeKind::Rect, ShapeKind::Circle]].concat(),
            &options.fit,
            None,
            Wears::Same,
        )?;
        let mut report = Self::default();
        let sources = report.read(paths, options);
        let frames: Vec<&Frame> = sources.iter().flat_map(|source| &source.frames).collect();
        // For each frame that was reached, its place in the page.
        let mut places: Vec<Option<usize>> = Vec::new();
        let (mut comparisons, mut records, mut bytes) = (Vec::new(), Vec::new(), 0);
        let describe = |frame: &&Frame| {
            let comparison = contest.judge(Frame::clone(frame))?;
            let record = json::to_line(&data::frame(&comparison, options)?);
            progress(frames.len().min(MOST_FRAMES));
            Ok((comparison, record))
        };
        for result in frames
            .chunks(64)
            .flat_map(|some| some.par_iter().map(describe).collect::<Vec<Result<_>>>())
            .take(MOST_FRAMES)
        {
            match result {
                Ok((_, record)) if bytes + record.len() > MOST_BYTES => break,
                Ok((comparison, record)) => {
                    places.push(Some(records.len()));
                    bytes += record.len();
                    comparisons.push(comparison);
                    records.push(record);
                }
                Err(error) => {
                    places.push(None);
                    report.errors.push(error);
                }
            }
        }
        let title = paths
            .iter()
            .map(|path| path.as_ref().to_string_lossy())
            .take(3)
            .collect::<Vec<_>>()
            .join(", ");
        if let Some(next) = frames.get(places.len()) {
            let message = format!(
                "the report holds only the first {} of {} frames, to stay within {MOST_FRAMES} frames and {} MB; report on fewer files at a time",
                places.len(),
                frames.len(),
                MOST_BYTES >> 20
            );
            report
                .warnings
                .insert(0, Warning::new(WarningKind::Output, &*next.file, message));
        }
        let about = json!({
            "title": title,
            "maxError": options.max_error,
            "animations": animations(&sources, &places, &options.fit),
            "standings": standings(contest.kinds(), &comparisons),
            "notices": report.warnings.iter().map(|each| json!({"text": each.to_string(), "urgent": each.kind == WarningKind::Output})).collect::<Vec<_>>(),
            "errors": report.errors.iter().map(Error::to_string).collect::<Vec<_>>(),
        });
        (report.frames, report.html) = (
            records.len(),
            page(&format!(
                "{{\"about\": {}, \"frames\": [\n{}]}}",
                json::to_line(&about),
                records.join(",\n")
            )),
        );
        Ok(report)
    }

    fn read<P: AsRef<Path>>(&mut self, paths: &[P], options: &ReportOptions) -> Vec<Source> {
        let batch = Batch::find(
            paths,
            &ReadOptions {
                colors: Colors::Preview,
                ..options.read.clone()
            },
        );
        self.files_read = batch.files();
        let mut sources = Vec::new();
        for result in batch.read(|source| source) {
            match result {
                Ok(mut source) => {
                    self.files_read.extend(source.files());
                    self.warnings.append(&mut source.warnings);
                    sources.push(source);
                }
                Err(error) => self.errors.push(error),
            }
        }
        sources
    }

    /// Writes the page, unless `path` is one of the files that were read.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut outputs = Outputs::sparing(&self.files_read);
        outputs.stage(path, self.html.as_bytes())?;
        outputs.commit()
    }
}

fn standings(kinds: &[ShapeKind], comparisons: &[Comparison]) -> Vec<Value> {
    kinds
        .iter()
        .map(|&kind| json!({"kind": kind, "median": Standing::of(kind, comparisons).median_error}))
        .collect()
}

/// Those whose frames are all in the page.
fn animations(sources: &[Source], places: &[Option<usize>], fit: &FitOptions) -> Vec<Value> {
    let (mut found, mut first) = (Vec::new(), 0);
    for source in sources {
        for animation in source
            .animations
            .iter()
            .filter(|animation| animation.frames.len() > 1)
        {
            let shown: Option<Vec<usize>> = animation
                .playback()
                .into_iter()
                .map(|frame| *places.get(first + frame)?)
                .collect();
            let stable = source.union_of(animation).fit(ShapeKind::Rect, fit);
            found.extend(shown.zip(stable).map(|(frames, rect)| json!({"name": animation.name, "frames": frames, "rect": rect, "jump": source.jump_of(animation)})));
        }
        first += source.frames.len();
    }
    found
}

fn page(data: &str) -> String {
    let parts = [
        (
            "<!-- style -->",
            format!("<style>\n{}</style>", include_str!("web/report.css")),
        ),
        (
            "<!-- script -->",
            format!("<script>\n\"use strict\";\n{}</script>", SCRIPTS.concat()),
        ),
        // With no "<" in it, nothing in the data can end its element. It goes in last, so nothing in it is replaced.
        (
            "<!-- data -->",
            format!(
                "<script id=\"data\" type=\"application/json\">{}</script>",
                data.replace('<', "\\u003c")
            ),
        ),
    ];
    parts.iter().fold(
        include_str!("web/report.html").into(),
        |page: String, (place, part)| page.replacen(place, part, 1),
    )
}
