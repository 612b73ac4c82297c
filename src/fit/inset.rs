//! How far a fitted shape's edges are moved in.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::files::text::finite_number;
use crate::geometry::Shape;

/// In px, and in percent. No sprite has a use for more.
const MAX_AMOUNT: f64 = 4096.0;
/// In px. An inset leaves a shape at least this wide.
const MIN_WIDTH: f64 = 1.0;
/// If a thin or pinched polygon does not survive an inset, it gets this share of it, and so on.
const RETREAT: f64 = 0.8;
const MAX_RETREATS: usize = 24;

/// A distance by which every edge of a shape moves inwards. A negative one grows the shape.
///
/// It is written as px, or as a percentage of the shape's shorter side.
///
/// ```
/// use spritebounds::{FitOptions, Mask, ShapeKind};
///
/// let mut options = FitOptions::default();
/// options.inset = Some("10%".parse()?);
/// let bar = Mask::from_fn(40, 20, |_, _| true);
/// assert_eq!(bar.fit(ShapeKind::Rect, &options).unwrap().area(), 36.0 * 16.0);
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inset {
    amount: f64,
    is_percentage: bool,
}

impl Inset {
    /// The shape never vanishes, however far it is inset.
    pub(crate) fn apply(self, shape: Shape) -> Shape {
        let side = shape.shorter_side();
        let wanted = if self.is_percentage {
            side * self.amount / 100.0
        } else {
            self.amount
        };
        let px = wanted.min((side - MIN_WIDTH).max(0.0) / 2.0);
        let tries = std::iter::successors(Some(px), |px| Some(px * RETREAT)).take(MAX_RETREATS);
        let moved = tries
            .take_while(|&px| px != 0.0)
            .find_map(|px| shape.inset(px));
        moved.unwrap_or(shape)
    }
}

impl FromStr for Inset {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let number = text
            .strip_suffix('%')
            .or(text.strip_suffix("px"))
            .unwrap_or(text);
        match finite_number(number).filter(|amount| amount.abs() <= MAX_AMOUNT) {
            Some(amount) => Ok(Self {
                amount,
                is_percentage: text.ends_with('%'),
            }),
            None => Err(
                Error::invalid(format!("\"{text}\" is no inset")).with_fix(format!(
                    "give px or a percentage, such as 2, -1.5 or 15%, up to {MAX_AMOUNT}"
                )),
            ),
        }
    }
}
