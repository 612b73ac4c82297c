//! Which shape a user should take. Every command that gives that advice asks here.
//!
//! Each kind is scored by how well it matches the art as a player sees it: by its IoU, with
//! holes filled. It is judged both at its best and as it will be delivered, which may have to
//! enclose. From that goes a cost for being harder to test and to edit, and the highest score wins.

use super::Silhouette;
use crate::fit::{CircleKind, Fit, FitOptions, Form};
use crate::format::percent;
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Point, Rect, Shape, ShapeKind};
use crate::mask::Mask;

/// Every form, with its cost in IoU, cheapest first.
///
/// The costs were chosen on the art of `docs/real-art.md`, so that most sprites get one of the first
/// three, as they do from designers, and a polygon is left for art that nothing convex resembles.
const COSTS: [(Form, f64); 7] = [
    (Form::of(ShapeKind::Rect), 0.0),
    (Form::of(ShapeKind::Circle), 0.0),
    (Form::upright(ShapeKind::Capsule), 0.04),
    (Form::of(ShapeKind::Capsule), 0.09),
    (Form::of(ShapeKind::Obb), 0.10),
    (Form::of(ShapeKind::Hull), 0.18),
    (Form::of(ShapeKind::Polygon), 0.32),
];
/// The forms that designers mostly use.
pub(crate) const SIMPLE_FORMS: [Form; 3] = [COSTS[0].0, COSTS[1].0, COSTS[2].0];
/// Any other form must also gain a strip this many px wide across the art, or nobody could see it.
const MIN_VISIBLE_GAIN: f64 = 0.75;
/// In IoU. A tilted capsule is slow to fit, and on real art never wins where a box gains less by tilting.
const MIN_TILT_GAIN: f64 = 0.01;
/// An animation is judged by at most this many of its frames.
const MAX_SAMPLE: usize = 6;

/// The kind of shape to use, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// The kind.
    pub kind: ShapeKind,
    /// One sentence.
    pub reason: String,
    pub(crate) form: Form,
}

impl Advice {
    pub(crate) fn new(form: Form, reason: String) -> Self {
        Self {
            kind: form.kind,
            reason,
            form,
        }
    }
}

/// The forms of these kinds.
pub(crate) fn forms_of(kinds: &[ShapeKind]) -> Vec<Form> {
    let all = COSTS.iter().map(|&(form, _)| form);
    all.filter(|form| kinds.contains(&form.kind)).collect()
}

/// A few of the masks that are not empty, evenly spread.
pub(crate) fn sample<'a>(masks: impl IntoIterator<Item = &'a Mask>) -> Vec<Mask> {
    let solid: Vec<&Mask> = masks.into_iter().filter(|mask| !mask.is_empty()).collect();
    let step = solid.len().div_ceil(MAX_SAMPLE).max(1);
    solid.into_iter().step_by(step).cloned().collect()
}

/// Advice, with the shapes that were fitted to give it.
pub(crate) struct Advised {
    pub(crate) advice: Advice,
    /// Of the advised form, as they will be delivered but for the inset.
    pub(crate) fitted: Vec<(Mask, Shape)>,
}

/// One of `forms` for all the masks of a [`sample`]. `None` if there are none of either.
pub(crate) fn advise(sample: &[Mask], forms: &[Form], fit: &FitOptions) -> Option<Advised> {
    let masks: Vec<Mask> = sample.iter().map(Mask::with_holes_filled).collect();
    let art: Vec<Silhouette> = masks.iter().map(Silhouette::new).collect();
    let mean = |of: &dyn Fn(&Silhouette) -> f64| art.iter().map(of).sum::<f64>() / art.len() as f64;
    let fit_all = |form: Form, options: FitOptions| {
        let shapes = Vec::from_iter(art.iter().filter_map(|art| art.fit(form, &options)));
        let ious = art
            .iter()
            .zip(&shapes)
            .map(|(art, shape)| art.shape_iou(shape));
        (ious.sum::<f64>() / art.len() as f64, shapes)
    };
    let as_delivered = FitOptions {
        inset: None,
        ..*fit
    };
    let at_best = FitOptions {
        circle: CircleKind::Min,
        ..as_delivered.with_fit(Fit::Balanced)
    };
    let unseen_gain = mean(&|art| MIN_VISIBLE_GAIN / art.solid.sqrt());

    let mut leader = None;
    let mut top_score = f64::NEG_INFINITY;
    for (form, cost) in COSTS
        .into_iter()
        .filter(|(form, _)| forms.contains(form) && !art.is_empty())
    {
        let cost = if SIMPLE_FORMS.contains(&form) {
            cost
        } else {
            cost + unseen_gain
        };
        // The costly forms are slow to fit too, and mostly could not win even by a perfect match.
        if top_score >= 1.0 - cost {
            break;
        }
        if form == Form::of(ShapeKind::Capsule)
            && leader.is_some()
            && mean(&gain_by_tilting) < MIN_TILT_GAIN
        {
            continue;
        }
        // A tiny disc is the best that pixels can do for a circle, however loosely one encloses it.
        let is_exact = form.kind == ShapeKind::Circle && masks.iter().all(is_drawn_disc);
        let (delivered, shapes) = if is_exact {
            (1.0, Vec::new())
        } else {
            fit_all(form, as_delivered)
        };
        if top_score >= (1.0 + delivered) / 2.0 - cost {
            continue;
        }
        let best_match = if is_exact || as_delivered == at_best {
            delivered
        } else {
            fit_all(form, at_best).0
        };
        let score = (best_match + delivered) / 2.0 - cost;
        if score > top_score + ROUNDING {
            top_score = score;
            leader = Some((form, shapes));
        }
    }
    let (form, shapes) = leader?;
    let reason = match form.kind {
        ShapeKind::Rect => {
            "Its IoU is no lower than a circle's, and no costlier shape gains enough."
        }
        ShapeKind::Circle => "Its IoU is higher than a rect's, and no costlier shape gains enough.",
        _ => "Its IoU is so much higher than any cheaper shape's that it is worth its cost.",
    };
    Some(Advised {
        advice: Advice::new(form, reason.into()),
        fitted: masks.iter().cloned().zip(shapes).collect(),
    })
}

/// How much better a box matches the art if it may tilt.
fn gain_by_tilting(art: &Silhouette) -> f64 {
    art.ring_iou(&art.tilted_box().corners()) - art.ring_iou(&art.core().corners())
}

/// Whether every solid pixel is nearer to the middle of the rect than every clear one.
fn is_drawn_disc(mask: &Mask) -> bool {
    let bounds = mask.bounds();
    if bounds.w != bounds.h {
        return false;
    }
    let middle = Rect::from(bounds).center();
    let mut farthest_solid: f64 = 0.0;
    // Beyond the rect, the nearest clear pixel is beside the middle of a side.
    let side = f64::from(bounds.w);
    let mut nearest_clear = Point::new((side + 1.0) / 2.0, (side + 1.0) % 2.0 / 2.0).length();
    for (x, y) in bounds.pixels() {
        let distance = (Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5) - middle).length();
        if mask.get(x, y) {
            farthest_solid = farthest_solid.max(distance);
        } else {
            nearest_clear = nearest_clear.min(distance);
        }
    }
    farthest_solid < nearest_clear
}

/// The first of `candidates` whose error is at most `max_error`, or else the one with the least
/// error.
///
/// They must come cheapest first, so that a tie goes to the cheaper. None is asked for after one is
/// good enough, so they can be fitted as they are needed.
pub(crate) fn cheapest_within<T>(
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

/// The advice of [`cheapest_within`], for a kind that has this `error`.
pub(crate) fn by_max_error(kind: ShapeKind, error: f64, max_error: f64) -> Advice {
    let limit = percent(max_error);
    let reason = if error <= max_error {
        format!("It is the cheapest shape with at most {limit} error.")
    } else {
        format!("No shape is within {limit} error, and this one comes nearest.")
    };
    Advice::new(Form::of(kind), reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheapest_good_one_wins_or_else_the_first_of_the_best() {
        let errors = [0.5, 0.2, 0.1, 0.1];
        let chosen =
            |max_error| cheapest_within(0..errors.len(), |&index| errors[index], max_error);
        assert_eq!(chosen(0.2), Some(1));
        assert_eq!(chosen(0.0), Some(2));
    }
}
