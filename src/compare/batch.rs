//! Compares the shapes of every frame in a batch.

use std::path::PathBuf;

use rayon::prelude::*;

use super::{Comparison, Contest};
use crate::error::{Error, Result, Warning};
use crate::input::Batch;
use crate::source::Source;

/// The result of [`Contest::judge_all`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparisons {
    /// The frames that could be measured, in input order.
    pub frames: Vec<Comparison>,
    /// What looks wrong in the art or in its shapes.
    pub warnings: Vec<Warning>,
    /// Files and frames that failed.
    pub errors: Vec<Error>,
    /// The files that the frames were read from.
    pub files: Vec<PathBuf>,
}

impl Contest {
    /// Reads the batch and judges each frame, in parallel.
    ///
    /// `progress(total)` is called as each file is done, or each frame if there is one file.
    pub fn judge_all(&self, batch: &Batch, progress: impl Fn(usize) + Sync) -> Comparisons {
        let file_count = batch.size_hint();
        let results = batch.read(|source| {
            let frame_count = source.frames.len();
            if file_count == 1 {
                return self.judge_source(source, || progress(frame_count));
            }
            let judged = self.judge_source(source, || {});
            progress(file_count);
            judged
        });
        let mut all = Comparisons::default();
        for result in results {
            match result {
                Ok(judged) => {
                    all.frames.extend(judged.frames);
                    all.warnings.extend(judged.warnings);
                    all.errors.extend(judged.errors);
                    all.files.extend(judged.files);
                }
                Err(error) => all.errors.push(error),
            }
        }
        all
    }

    fn judge_source(&self, source: Source, frame_done: impl Fn() + Sync) -> Comparisons {
        let advice = self.advice_for(&source);
        let mut judged = Comparisons {
            files: source.files(),
            warnings: source.warnings,
            ..Comparisons::default()
        };
        let results: Vec<Result<Comparison>> = source
            .frames
            .into_par_iter()
            .zip(advice)
            .map(|(frame, advice)| self.judge_with(frame, advice))
            .inspect(|_| frame_done())
            .collect();
        for result in results {
            match result {
                Ok(mut comparison) => {
                    judged.warnings.extend(comparison.warning.take());
                    judged.frames.push(comparison);
                }
                Err(error) => judged.errors.push(error),
            }
        }
        let shapes = judged.frames.iter().flat_map(|each| {
            each.shapes
                .iter()
                .map(|measured| (&each.frame, &measured.shape))
        });
        judged.warnings.extend(Warning::of_slivers(shapes));
        judged
    }
}
