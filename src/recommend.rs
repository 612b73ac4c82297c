//! Which shape a user should take. Every command that gives that advice asks here.

use crate::accuracy::Duel;
use crate::fit::FitOptions;
use crate::geometry::{Shape, ShapeKind};
use crate::mask::Mask;
/// The error by play that is good enough, unless the user says otherwise: one wrong hit in ten.
pub(crate) const DEFAULT_MAX_ERROR: f64 = 0.1;

/// The first of `candidates` whose error is at most `max_error`, or else the one with the least
/// error.
///
/// They must come cheapest first, so that a tie goes to the cheaper. None is asked for after one is
/// good enough, so they can be fitted as they are needed.
pub(crate) fn recommend<T>(
    candidates: impl IntoIterator<Item = T>,
    error_of: impl Fn(&T) -> f64,
    max_error: f64,
) -> Option<T> {
    let mut best = None;
    let mut least_error = f64::INFINITY;
    for candidate in candidates {
        let error = error_of(&candidate);
        if error <= max_error {
            return Some(candidate);
        }
        if error < least_error {
            least_error = error;
            best = Some(candidate);
        }
    }
    best
}

/// The shape that a frame gets when nothing else is said, or `None` if it is empty.
pub(crate) fn recommended_shape(mask: &Mask, fit: &FitOptions) -> Option<Shape> {
    let Ok(duel) = Duel::new(mask, mask) else {
        return mask.fit(ShapeKind::Rect, fit);
    };
    let error = |shape: &Shape| duel.error(shape, Some(shape)).unwrap_or(1.0);
    let shapes = ShapeKind::ALL
        .iter()
        .filter_map(|&kind| mask.fit(kind, fit));
    recommend(shapes, error, DEFAULT_MAX_ERROR)
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheapest_good_one_wins_or_else_the_first_of_the_best() {
        let errors = [0.5, 0.2, 0.1, 0.1];
        let chosen = |max_error| recommend(0..errors.len(), |&index| errors[index], max_error);
        assert_eq!(chosen(0.2), Some(1));
        assert_eq!(chosen(0.0), Some(2));
    }
}
