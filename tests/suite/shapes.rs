//! Fitted shapes.

use fastrand::Rng;
use spritebounds::{AreaError, Fit, FitOptions, Mask, Polygon, Shape, ShapeKind};

use crate::support::*;
use crate::validity::{Part, assert_encloses, assert_valid, corner_count};

pub fn options(fit: Fit, max_vertices: Option<u32>) -> FitOptions {
    let mut options = FitOptions::default();
    options.fit = fit;
    options.max_vertices = max_vertices;
    options
}

/// Fits, and checks all that must hold of any shape. Returns it with its IoU.
pub fn checked(mask: &Mask, kind: ShapeKind, fit: Fit, budget: Option<u32>) -> (Shape, f64) {
    let shape = mask.fit(kind, &options(fit, budget)).unwrap();
    assert_valid(&shape);
    let area = AreaError::measure(mask, &shape);
    if fit == Fit::Enclose {
        assert_encloses(mask, &shape);
        assert_eq!(area.missed, 0.0);
    }
    if kind >= ShapeKind::Hull {
        assert!(
            corner_count(&shape) as u32
                <= budget.unwrap_or(if kind == ShapeKind::Hull { 8 } else { 16 }),
            "{shape:?}"
        );
    }
    (shape, area.iou)
}

fn polygon(mask: &Mask, fit: Fit, budget: Option<u32>) -> (Polygon, f64) {
    match checked(mask, ShapeKind::Polygon, fit, budget) {
        (Shape::Polygon(polygon), iou) => (polygon, iou),
        other => panic!("{other:?}"),
    }
}

#[test]
fn random_masks_get_valid_shapes_of_every_kind() {
    let mut rng = Rng::with_seed(10);
    for round in 0..400 {
        let mask = random_mask(&mut rng, [4, 12, 24, 70][round % 4]);
        let budget = [
            None,
            Some(3),
            Some(4),
            Some(rng.u32(5..12)),
            Some(rng.u32(12..50)),
        ][rng.usize(..5)];
        for &kind in ShapeKind::ALL {
            let [enclosing, balanced] =
                [Fit::Enclose, Fit::Balanced].map(|fit| checked(&mask, kind, fit, budget).1);
            let slack = if kind == ShapeKind::Polygon {
                0.1
            } else {
                1e-6
            };
            assert!(
                balanced >= enclosing - slack,
                "{kind} in round {round}: {balanced} < {enclosing}"
            );
        }
    }
}

#[test]
fn thin_and_diagonal_parts_survive() {
    for picture in ["#. .#", "#...# #...# #...# #####"] {
        assert!(
            [Fit::Enclose, Fit::Balanced]
                .iter()
                .all(|&fit| polygon(&mask(picture), fit, None).1 > 0.85)
        );
    }
}

#[test]
fn a_ring_keeps_its_hole() {
    for fit in [Fit::Enclose, Fit::Balanced] {
        let (ring, _) = polygon(&mask("### #.# ###"), fit, None);
        assert_eq!(
            (
                ring.outlines.len(),
                ring.outlines[0].holes.len(),
                Shape::Polygon(ring).area()
            ),
            (1, 1, 8.0)
        );
    }
}

#[test]
fn the_outline_is_not_mistaken_for_the_hole() {
    let (shape, _) = polygon(
        &Mask::from_fn(5, 5, |x, y| (x, y) != (1, 1)),
        Fit::Enclose,
        None,
    );
    let mut corners: Vec<_> = shape.outlines[0]
        .points
        .iter()
        .map(|point| (point.x as i32, point.y as i32))
        .collect();
    corners.sort_unstable();
    assert_eq!(corners, [(0, 0), (0, 5), (5, 0), (5, 5)]);
}

#[test]
fn a_disc_is_split_into_pieces_that_an_engine_takes() {
    let (shape, iou) = polygon(&disc(64), Fit::Enclose, Some(12));
    assert!(shape.pieces.len() == 2 && iou > 0.93, "{shape:?} {iou}");
}

#[test]
fn islands_are_merged_only_when_the_budget_demands() {
    let pair = Mask::from_fn(50, 10, |x, _| x % 40 < 10);
    assert_eq!(
        [8, 4].map(|budget| polygon(&pair, Fit::Enclose, Some(budget)).0.outlines.len()),
        [2, 1]
    );
}

#[test]
fn a_diagonal_bar_is_hugged_by_turned_shapes() {
    let bar = Mask::from_fn(100, 100, |x, y| {
        x.abs_diff(y) < 8 && (8..192).contains(&(x + y))
    });
    for kind in [ShapeKind::Capsule, ShapeKind::Obb] {
        assert!(
            checked(&bar, kind, Fit::Enclose, None).1 > 0.8
                && checked(&bar, kind, Fit::Balanced, None).1 > 0.93,
            "{kind}"
        );
    }
}

#[test]
fn the_balanced_rect_is_as_good_as_trying_every_rect_on_a_sprite() {
    let art = Mask::from_fn(14, 12, |x, y| {
        (3..10).contains(&x) && y > 3 || x == 6 || y == 6
    });
    let spans = |side: u32| {
        (0..side).flat_map(move |from| {
            (1..=side - from).map(move |length| (f64::from(from), f64::from(length)))
        })
    };
    let rects = spans(14).flat_map(|(x, w)| {
        spans(12).map(move |(y, h)| Shape::Rect(spritebounds::Rect { x, y, w, h }))
    });
    let best = rects
        .map(|rect| AreaError::measure(&art, &rect).iou)
        .fold(0.0, f64::max);
    assert_near(
        checked(&art, ShapeKind::Rect, Fit::Balanced, None).1,
        best,
        1e-9,
    );
}

#[test]
fn large_and_noisy_masks_are_fitted_too() {
    let mut rng = Rng::with_seed(11);
    for (mask, budget) in [
        (disc(900), Some(200)),
        (Mask::from_fn(200, 200, |_, _| rng.bool()), None),
        (block(5000, 1), Some(3)),
    ] {
        for (kind, fit) in [ShapeKind::Hull, ShapeKind::Polygon]
            .into_iter()
            .flat_map(|kind| [(kind, Fit::Enclose), (kind, Fit::Balanced)])
        {
            assert!(checked(&mask, kind, fit, budget).1 > 0.45);
        }
    }
}

#[test]
fn no_piece_is_thinner_than_was_asked_and_the_art_stays_inside() {
    let mut rng = Rng::with_seed(21);
    for _ in 0..40 {
        let mask = random_mask(&mut rng, 24);
        let least = 1.0 + 3.0 * rng.f64();
        let mut options = FitOptions::default();
        options.min_thickness = Some(spritebounds::Thickness::new(least).unwrap());
        for kind in [ShapeKind::Obb, ShapeKind::Hull, ShapeKind::Polygon] {
            let shape = mask.fit(kind, &options).unwrap();
            for part in Part::all_of(&shape) {
                assert!(part.thickness() > least - 1e-6, "{kind} {least} {part:?}");
            }
            assert_encloses(&mask, &shape);
        }
    }
}
