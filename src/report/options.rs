//! What a report is asked for.

use crate::fit::FitOptions;
use crate::geometry::ShapeKind;
use crate::recommend::DEFAULT_MAX_ERROR;
use crate::source::ReadOptions;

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
            max_error: DEFAULT_MAX_ERROR,
        }
    }
}
