//! The orders that `compare --sort` offers.

use crate::sorting::Sorting;
use crate::{Comparison, Measured, ShapeKind};

#[derive(Clone, Copy)]
pub enum Order {
    Name,
    /// By one measure of each frame's hitbox, the highest first.
    Best(fn(&Measured) -> f64),
    /// By the error of one kind of shape, the highest first.
    Shape(ShapeKind),
}

impl Order {
    pub fn choices() -> Vec<(&'static str, Self)> {
        let mut choices = vec![
            ("error", Self::Best(|best| best.play.error)),
            ("gap", Self::Best(|best| best.play.worst_gap)),
            ("waste", Self::Best(|best| best.area.waste)),
            ("iou", Self::Best(|best| 1.0 - best.area.iou)),
            ("name", Self::Name),
        ];
        choices.extend(
            ShapeKind::ALL
                .iter()
                .map(|&kind| (kind.name(), Self::Shape(kind))),
        );
        choices
    }

    pub fn sort(self, all: &mut [Comparison]) {
        match self {
            Self::Name => all.order_by(|a, b| a.frame.name.cmp(&b.frame.name)),
            Self::Best(measure) => sort_worst_first(all, |each| each.in_use().map(measure)),
            Self::Shape(kind) => sort_worst_first(all, |each| Some(each.of(kind)?.play.error)),
        }
    }
}

/// Empty frames have no badness, and go last.
fn sort_worst_first(all: &mut [Comparison], badness: impl Fn(&Comparison) -> Option<f64>) {
    let key = |each: &Comparison| badness(each).unwrap_or(f64::NEG_INFINITY);
    all.order_by(|a, b| key(b).total_cmp(&key(a)));
}
