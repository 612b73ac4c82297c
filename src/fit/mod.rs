//! From a mask to a shape.

mod capsule;
mod circle;

mod edge_integrator;
mod editor;
mod hull;
mod inset;
mod inside;
mod obb;
mod oriented_box;
mod polygon;
mod rect;
mod search;
mod seeds;
mod silhouette;
mod standing;
mod symmetry;
mod thickness;
mod tile;

pub(crate) mod advice;

pub use circle::CircleKind;
pub use inset::Inset;
use silhouette::Silhouette;

use crate::geometry::{Shape, ShapeKind, pieces};
use crate::limits::MAX_CORNERS;
use crate::mask::Mask;
use crate::setters::setters;
pub(crate) use standing::{filling, footprint, standing};
pub(crate) use symmetry::symmetric;
pub use thickness::Thickness;
pub(crate) use tile::TileFitter;

/// Box2D's limit for one polygon.
const DEFAULT_HULL_CORNERS: u32 = 8;
/// Enough to follow most sprites closely, and few enough to edit by hand.
const DEFAULT_POLYGON_CORNERS: u32 = 16;
const MIN_CORNERS: u32 = 3;

/// What a shape is fitted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fit {
    /// Leave no solid pixel out, and waste as little as possible.
    #[default]
    Enclose,
    /// Seek the highest intersection over union, cutting thin parts off where that helps.
    Balanced,
    /// Take the largest shape found within the art, with its holes filled.
    Inside,
}

impl Fit {
    /// Every fit.
    pub const ALL: &[Self] = &[Self::Enclose, Self::Balanced, Self::Inside];
    /// The name used in flags and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enclose => "enclose",
            Self::Balanced => "balanced",
            Self::Inside => "inside",
        }
    }
}

/// A kind of shape, and whether it may tilt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub(crate) kind: ShapeKind,
    /// Only a capsule heeds this. It then stands or lies level.
    pub(crate) is_upright: bool,
}

impl Form {
    pub(crate) const fn of(kind: ShapeKind) -> Self {
        Self {
            kind,
            is_upright: false,
        }
    }

    pub(crate) const fn upright(kind: ShapeKind) -> Self {
        Self {
            kind,
            is_upright: true,
        }
    }
}

/// How [`Mask::fit`] chooses a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FitOptions {
    /// Enclosing, balanced or inside.
    pub fit: Fit,
    /// Which circle to take. Only [`CircleKind::Min`] is changed by the fit.
    pub circle: CircleKind,
    /// The most corners of a hull (8 if `None`) or of all a polygon's rings (16 if `None`). Held to
    /// 3..=1024.
    pub max_vertices: Option<u32>,
    /// No convex piece of a rotated box, a hull or a polygon is thinner than this, even if the shape
    /// must grow for it. If `None`, pieces under 1 px are only avoided where that costs little.
    pub min_thickness: Option<Thickness>,
    /// How far the edges are moved in once the shape is fitted.
    pub inset: Option<Inset>,
}

setters!(FitOptions {
    with_fit: fit as Fit,
    with_circle: circle as CircleKind,
    with_max_vertices: max_vertices from Option<u32>,
    with_min_thickness: min_thickness from Option<Thickness>,
    with_inset: inset from Option<Inset>,
});

impl FitOptions {
    /// In px. A thinner piece of a polygon is a sliver.
    fn least_thickness(&self) -> f64 {
        self.min_thickness
            .map_or(pieces::MIN_THICKNESS, Thickness::px)
    }

    pub(crate) fn inset_applied(&self, shape: Shape) -> Shape {
        match self.inset {
            Some(inset) => inset.apply(shape),
            None => shape,
        }
    }

    /// The most corners that a shape of this kind may have.
    fn budget(&self, kind: ShapeKind) -> usize {
        let default = match kind {
            ShapeKind::Polygon => DEFAULT_POLYGON_CORNERS,
            _ => DEFAULT_HULL_CORNERS,
        };
        self.max_vertices
            .unwrap_or(default)
            .clamp(MIN_CORNERS, MAX_CORNERS) as usize
    }
}

impl Mask {
    /// A hitbox of the given kind in the canvas's coordinates, or `None` if nothing is solid.
    ///
    /// ```
    /// use spritebounds::{FitOptions, Mask, ShapeKind};
    ///
    /// let wedge = Mask::from_fn(32, 32, |x, y| x <= y);
    /// let area = |kind| wedge.fit(kind, &FitOptions::default()).unwrap().area();
    /// assert_eq!(area(ShapeKind::Rect), 1024.0);
    /// assert_eq!(area(ShapeKind::Hull), 543.5);
    /// ```
    pub fn fit(&self, kind: ShapeKind, options: &FitOptions) -> Option<Shape> {
        self.fit_form(Form::of(kind), options)
    }

    pub(crate) fn fit_form(&self, form: Form, options: &FitOptions) -> Option<Shape> {
        let shape = match (form.kind, options.min_thickness) {
            (ShapeKind::Obb | ShapeKind::Hull | ShapeKind::Polygon, Some(least)) => {
                thickness::fit(self, form.kind, options, least.px())
            }
            _ => self.fit_freely(form, options),
        };
        Some(options.inset_applied(shape?))
    }

    /// Without the inset, and a piece may come out thinner than was asked.
    fn fit_freely(&self, form: Form, options: &FitOptions) -> Option<Shape> {
        let bounds = self.rect()?;
        let has_own_circle = options.fit == Fit::Enclose || options.circle != CircleKind::Min;
        Some(match (form.kind, options.fit) {
            // These two are needed of every frame, and can do without a silhouette.
            (ShapeKind::Rect, Fit::Enclose) => Shape::Rect(bounds.into()),
            (ShapeKind::Circle, _) if has_own_circle => Shape::Circle(self.circle(options.circle)?),
            (_, Fit::Inside) => inside::fit(self, form, options),
            (_, fit) => fitted(&Silhouette::new(self), form, fit, options),
        })
    }
}

impl Silhouette<'_> {
    /// As [`Mask::fit_form`]. Balanced shapes of several kinds share what is known of the art.
    fn fit(&self, form: Form, options: &FitOptions) -> Option<Shape> {
        let plainly_balanced = FitOptions::default().with_fit(Fit::Balanced);
        if *options == plainly_balanced.with_max_vertices(options.max_vertices) {
            return Some(fitted(self, form, Fit::Balanced, options));
        }
        self.mask.fit_form(form, options)
    }
}

/// The balanced shape if `fit` says so, and otherwise the enclosing one.
fn fitted(art: &Silhouette, form: Form, fit: Fit, options: &FitOptions) -> Shape {
    let budget = options.budget(form.kind);
    let least = options.least_thickness();
    match (form.kind, fit == Fit::Balanced) {
        (ShapeKind::Rect, false) => Shape::Rect(art.mask.bounds().into()),
        (ShapeKind::Rect, true) => Shape::Rect(art.core()),
        (ShapeKind::Circle, false) => Shape::Circle(circle::smallest(art.hull().into())),
        (ShapeKind::Circle, true) => Shape::Circle(art.circle()),
        (ShapeKind::Capsule, false) => {
            Shape::Capsule(capsule::enclosing(art.hull(), form.is_upright))
        }
        (ShapeKind::Capsule, true) => Shape::Capsule(capsule::balanced(art, form.is_upright)),
        (ShapeKind::Obb, false) => Shape::turned_box(obb::enclosing(art.hull()).corners()),
        (ShapeKind::Obb, true) => Shape::turned_box(art.tilted_box().corners()),
        (ShapeKind::Hull, false) => Shape::ring(hull::enclosing_nearby(art, budget)),
        (ShapeKind::Hull, true) => Shape::ring(hull::balanced(art, budget)),
        (ShapeKind::Polygon, _) => Shape::Polygon(polygon::fit(art, fit, budget, least)),
    }
}
