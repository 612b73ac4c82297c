//! What a report is asked for.

use std::path::PathBuf;

use crate::advice::DEFAULT_MAX_ERROR;
use crate::fit::FitOptions;
use crate::geometry::ShapeKind;
use crate::setters::setters;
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
    /// The error by play that is good enough; 0.1 by default. With any other value, the cheapest shape
    /// within it is recommended.
    pub max_error: f64,
    /// Whether that rule holds even for the default value.
    pub by_max_error: bool,
    /// Where the page tells its reader to save the hitboxes of art that has no hitbox file;
    /// `hitboxes.json` by default. If that exists, the name gets a number. Nothing is written there.
    pub new_hitbox_file: PathBuf,
}

setters!(ReportOptions {
    with_read: read as ReadOptions,
    with_fit: fit as FitOptions,
    with_shapes: shapes from Vec<ShapeKind>,
    with_max_error: max_error as f64,
    with_by_max_error: by_max_error as bool,
    with_new_hitbox_file: new_hitbox_file from PathBuf,
});

impl Default for ReportOptions {
    fn default() -> Self {
        Self {
            read: ReadOptions::default(),
            fit: FitOptions::default(),
            shapes: ShapeKind::ALL.into(),
            max_error: DEFAULT_MAX_ERROR,
            by_max_error: false,
            new_hitbox_file: "hitboxes.json".into(),
        }
    }
}
