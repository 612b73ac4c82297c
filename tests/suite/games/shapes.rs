//! One pair of masks or shapes at a time, against plain geometry.

use fastrand::Rng;
use spritebounds::*;

use crate::support::*;
use crate::validity::{Part, any_holds};

/// In px. Nearer to an edge than this, rounding error may decide.
const HAIR: f64 = 1e-6;

fn random_shape(rng: &mut Rng) -> Shape {
    let kind = *rng.choice(ShapeKind::ALL).unwrap();
    let fit = rng.choice([Fit::Enclose, Fit::Balanced]).unwrap();
    random_mask(rng, 14)
        .fit(kind, &FitOptions::default().with_fit(fit))
        .unwrap()
}

#[test]
fn two_masks_share_what_their_squares_share() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let ours = random_mask(&mut rng, 80);
        let theirs = random_mask(&mut rng, 8);
        let [x, y] = [ours.size().0, ours.size().1]
            .map(|side| f64::from(rng.i32(-32..4 * side as i32)) / 4.0);
        let shared = |a: u32, b: u32, shift: f64| {
            (1.0 - (f64::from(b) + shift - f64::from(a)).abs()).max(0.0)
        };
        let our_pixels = solid_pixels(&ours);
        let mut expected = 0.0;
        for (their_x, their_y) in solid_pixels(&theirs) {
            for &(our_x, our_y) in &our_pixels {
                expected += shared(our_x, their_x, x) * shared(our_y, their_y, y);
            }
        }
        assert_eq!(ours.shared_area(&theirs, x, y), expected);
        assert_eq!(theirs.shared_area(&ours, -x, -y), expected);
        assert_eq!(ours.overlaps(&theirs, x, y), expected > 0.0);
    }
    for far in [f64::NAN, f64::INFINITY, -1e300] {
        assert!(!block(2, 2).overlaps(&block(2, 2), far, 0.0));
        assert_eq!(block(2, 2).shared_area(&block(2, 2), 0.0, far), 0.0);
    }
}

#[test]
fn shapes_hold_points_and_meet_as_their_parts_do() {
    let mut rng = Rng::with_seed(2);
    let mut hits = 0;
    for _ in 0..400 {
        let (ours, theirs) = (random_shape(&mut rng), random_shape(&mut rng));
        let (our_parts, their_parts) = (Part::all_of(&ours), Part::all_of(&theirs));
        for _ in 0..10 {
            let spot = [0; 2].map(|_| rng.f64() * 20.0 - 8.0);
            assert_eq!(
                ours.contains(spot.into()),
                any_holds(&our_parts, spot, HAIR),
                "{ours:?} at {spot:?}"
            );
            let meets = |our: &Part| their_parts.iter().any(|their| our.depth(their, spot) > 0.0);
            let expected = our_parts.iter().any(meets);
            assert_eq!(
                ours.intersects(&theirs.clone().moved(spot.into())),
                expected
            );
            hits += u32::from(expected);
        }
    }
    assert!((500..3500).contains(&hits));
}

#[test]
fn shapes_that_make_no_sense_are_refused() {
    let bow_tie = [[0.0, 0.0], [4.0, 4.0], [4.0, 0.0], [0.0, 4.0]];
    for made in [
        Shape::rect(0.0, 0.0, -1.0, 1.0),
        Shape::rect(f64::NAN, 0.0, 1.0, 1.0),
        Shape::circle(0.0, 0.0, 0.0),
        Shape::capsule([0.0, 0.0], [1e30, 0.0], 1.0),
        Shape::obb([0.0, 0.0], -2.0, -2.0, 10.0),
        Shape::obb([0.0, 0.0], 2.0, 2.0, f64::INFINITY),
        Shape::hull([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]),
        Shape::hull([[f64::NAN, 0.0]; 3]),
        Shape::hull(Vec::<Point>::new()),
        Shape::polygon(bow_tie),
        Shape::polygon(Vec::<Point>::new()),
    ] {
        assert!(made.is_err(), "{made:?}");
    }
}
