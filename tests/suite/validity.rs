//! Slow, plain geometry to hold fitted shapes against.

use spritebounds::{Mask, Point, Polygon, Shape};

/// A convex ring, a segment or a point, and the radius that it is grown by.
pub type Core = (Vec<[f64; 2]>, f64);

fn pairs(points: &[Point]) -> Vec<[f64; 2]> {
    points.iter().map(|&point| point.into()).collect()
}

pub fn cores(shape: &Shape) -> Vec<Core> {
    match shape {
        Shape::Rect(r) => vec![(
            vec![
                [r.x, r.y],
                [r.right(), r.y],
                [r.right(), r.bottom()],
                [r.x, r.bottom()],
            ],
            0.0,
        )],
        Shape::Circle(c) => vec![(vec![[c.x, c.y]], c.r)],
        Shape::Capsule(c) => vec![(pairs(&[c.a, c.b]), c.r)],
        Shape::Obb(convex) | Shape::Hull(convex) => vec![(pairs(&convex.points), 0.0)],
        Shape::Polygon(polygon) => polygon
            .pieces
            .iter()
            .map(|piece| (pairs(piece), 0.0))
            .collect(),
        other => panic!("{other:?} is new"),
    }
}

fn edges(ring: &[[f64; 2]]) -> impl Iterator<Item = ([f64; 2], [f64; 2])> + Clone + '_ {
    (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()]))
}

/// How far `p` lies to the right of the line from `a` to `b`.
fn right_of(a: [f64; 2], b: [f64; 2], p: [f64; 2]) -> f64 {
    ((b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]))
        / (b[0] - a[0]).hypot(b[1] - a[1])
}

fn to_segment(p: [f64; 2], (a, b): ([f64; 2], [f64; 2])) -> f64 {
    let dx = b[0] - a[0];
    let dy = b[1] - a[1];
    let along = if a == b {
        0.0
    } else {
        (((p[0] - a[0]) * dx + (p[1] - a[1]) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0)
    };
    (p[0] - a[0] - along * dx).hypot(p[1] - a[1] - along * dy)
}

fn between_segments(p: ([f64; 2], [f64; 2]), q: ([f64; 2], [f64; 2])) -> f64 {
    let splits = |p: ([f64; 2], [f64; 2]), q: ([f64; 2], [f64; 2])| {
        right_of(p.0, p.1, q.0) * right_of(p.0, p.1, q.1) < -1e-18
    };
    let ends = [
        to_segment(p.0, q),
        to_segment(p.1, q),
        to_segment(q.0, p),
        to_segment(q.1, p),
    ];
    if splits(p, q) && splits(q, p) {
        0.0
    } else {
        ends.into_iter().fold(f64::MAX, f64::min)
    }
}

fn area(ring: &[[f64; 2]]) -> f64 {
    edges(ring)
        .map(|(a, b)| a[0] * b[1] - a[1] * b[0])
        .sum::<f64>()
        / 2.0
}

pub fn holds((core, radius): &Core, point: [f64; 2], slack: f64) -> bool {
    core.len() > 2 && edges(core).all(|(a, b)| right_of(a, b, point) >= 0.0)
        || edges(core).any(|edge| to_segment(point, edge) <= radius + slack)
}

/// How deeply two parts overlap with the second moved by `offset`; negative if they are apart.
pub fn depth(first: &Core, second: &Core, [dx, dy]: [f64; 2]) -> f64 {
    let second = (
        second
            .0
            .iter()
            .map(|p| [p[0] + dx, p[1] + dy])
            .collect::<Vec<_>>(),
        second.1,
    );
    if first.1 + second.1 == 0.0 {
        let reach = |ours: &Core, theirs: &Core| {
            edges(&ours.0)
                .map(|(a, b)| {
                    theirs
                        .0
                        .iter()
                        .map(|&p| right_of(a, b, p))
                        .fold(f64::MIN, f64::max)
                })
                .fold(f64::MAX, f64::min)
        };
        return reach(first, &second).min(reach(&second, first));
    }
    let nested = holds(&(first.0.clone(), 0.0), second.0[0], 0.0)
        || holds(&(second.0.clone(), 0.0), first.0[0], 0.0);
    let apart = edges(&first.0)
        .flat_map(|p| edges(&second.0).map(move |q| between_segments(p, q)))
        .fold(f64::MAX, f64::min);
    first.1 + second.1 - if nested { 0.0 } else { apart }
}

fn rings(polygon: &Polygon) -> Vec<Vec<[f64; 2]>> {
    polygon
        .outlines
        .iter()
        .flat_map(|outline| std::iter::once(&outline.points).chain(&outline.holes))
        .map(|ring| pairs(ring))
        .collect()
}

fn in_rings(rings: &[Vec<[f64; 2]>], [x, y]: [f64; 2]) -> bool {
    let crosses = |(a, b): &([f64; 2], [f64; 2])| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    rings
        .iter()
        .flat_map(|ring| edges(ring))
        .filter(crosses)
        .count()
        % 2
        == 1
}

pub fn corner_count(shape: &Shape) -> usize {
    if let Shape::Polygon(polygon) = shape {
        rings(polygon).concat().len()
    } else {
        cores(shape)[0].0.len()
    }
}

/// Convex parts that an engine keeps whole; and for a polygon, simple rings that the pieces cover
/// exactly.
pub fn assert_valid(shape: &Shape) {
    let parts = cores(shape);
    assert!(shape.area() > 0.0, "{shape:?}");
    for (ring, _) in parts.iter().filter(|part| part.1 == 0.0) {
        for (index, (a, b)) in edges(ring).enumerate() {
            let others = (2..ring.len()).map(|step| ring[(index + step) % ring.len()]);
            assert!(
                to_segment(a, (b, b)) > 0.1
                    && others.clone().all(|p| right_of(a, b, p) > 1e-4)
                    && others.count() > 0,
                "{ring:?} is not strictly convex"
            );
        }
    }
    let Shape::Polygon(polygon) = shape else {
        return;
    };
    for outline in &polygon.outlines {
        let outer = [pairs(&outline.points)];
        assert!(
            area(&outer[0]) > 0.0
                && outline
                    .holes
                    .iter()
                    .all(|hole| area(&pairs(hole)) < 0.0 && in_rings(&outer, hole[0].into())),
            "{polygon:?}"
        );
    }
    let rings = rings(polygon);
    let all: Vec<_> = rings.iter().flat_map(|ring| edges(ring)).collect();
    for (i, j) in (0..all.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
        assert!(
            all[i].0 == all[j].1 || all[i].1 == all[j].0 || between_segments(all[i], all[j]) > 0.01,
            "rings meet in {polygon:?}"
        );
    }
    for (index, piece) in parts.iter().enumerate() {
        let middle =
            [0, 1].map(|axis| piece.0.iter().map(|p| p[axis]).sum::<f64>() / piece.0.len() as f64);
        assert!(
            piece.0.len() <= 8 && in_rings(&rings, middle),
            "{piece:?} of {polygon:?}"
        );
        assert!(
            parts[..index]
                .iter()
                .all(|other| depth(piece, other, [0.0; 2]) < 1e-7),
            "pieces overlap in {polygon:?}"
        );
    }
    assert!(
        (parts.iter().map(|piece| area(&piece.0)).sum::<f64>() - shape.area()).abs() < 1e-6,
        "{polygon:?}"
    );
}

pub fn assert_encloses(mask: &Mask, shape: &Shape) {
    let parts = cores(shape);
    for (x, y) in (0..mask.size().1)
        .flat_map(|y| (0..mask.size().0).map(move |x| (x, y)))
        .filter(|&(x, y)| mask.get(x, y))
    {
        let inner = [
            (x.wrapping_sub(1), y),
            (x + 1, y),
            (x, y.wrapping_sub(1)),
            (x, y + 1),
        ]
        .iter()
        .all(|&(x, y)| mask.get(x, y));
        let spots: &[[f64; 2]] = if inner {
            &[[0.5, 0.5]]
        } else {
            &[
                [0.0, 0.0],
                [1.0, 0.0],
                [0.0, 1.0],
                [1.0, 1.0],
                [0.5, 0.5],
                [0.5, 0.0],
                [0.0, 0.5],
            ]
        };
        for point in spots
            .iter()
            .map(|spot| [f64::from(x) + spot[0], f64::from(y) + spot[1]])
        {
            assert!(
                parts.iter().any(|part| holds(part, point, 1e-7)),
                "{point:?} is outside {shape:?}"
            );
        }
    }
}
