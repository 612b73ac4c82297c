//! Pictures of shapes' errors.

mod detail;
mod overview;
mod scatter;
mod strips;

use super::canvas::Canvas;
use super::{Picture, PictureOptions, legend};
use crate::compare::{Comparison, Contest};

/// More frames than this get an overview in place of details.
const MAX_DETAILED_FRAMES: usize = 4;
/// Each shape of each frame takes a row.
const ROWS_PER_PAGE: usize = 12;

impl Picture {
    /// For a few frames, each shape's waste, its map of offsets and its worst false hit. For a
    /// batch, a plot of the shapes' errors and a gallery of the worst frames.
    pub fn of_comparisons(
        contest: &Contest,
        comparisons: &[Comparison],
        options: &PictureOptions,
    ) -> Self {
        let mut picture = Self::default();
        let measured: Vec<&Comparison> = comparisons
            .iter()
            .filter(|each| !each.shapes.is_empty())
            .collect();
        if measured.is_empty() {
            picture.add_page(
                legend::header(detail::WIDTH, "Every frame is empty", &[]),
                options,
            );
        } else if measured.len() > MAX_DETAILED_FRAMES && !contest.kinds.is_empty() {
            picture.add_page(overview::draw(contest, comparisons, options), options);
        } else {
            let rows = measured.iter().map(|each| each.all().count()).max();
            let frames_per_page = (ROWS_PER_PAGE / rows.unwrap_or(1)).max(1);
            for page in measured.chunks(frames_per_page) {
                let parts: Vec<Canvas> = page
                    .iter()
                    .flat_map(|each| {
                        detail::draw(each, contest.opponent(&each.frame), options.background)
                    })
                    .collect();
                picture.add_page(legend::stack(&parts), options);
            }
            if measured.len() > frames_per_page {
                picture.set_notice(
                    "the frames need several pages; the others are numbered from -2",
                    None,
                );
            }
        }
        picture
    }
}
