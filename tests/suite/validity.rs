//! Slow, plain geometry to hold fitted shapes against. The fuzzer uses it too.

use spritebounds::{Mask, Point, Polygon, Shape};

pub type Spot = [f64; 2];

/// A convex ring, a segment or a point, grown by a radius. Every shape is a union of these.
#[derive(Debug)]
pub struct Part {
    pub corners: Vec<Spot>,
    pub radius: f64,
}

#[derive(Clone, Copy)]
struct Edge {
    from: Spot,
    to: Spot,
}

impl Edge {
    fn length(self) -> f64 {
        (self.to[0] - self.from[0]).hypot(self.to[1] - self.from[1])
    }

    /// How far a point lies to the right of the edge's line, which is the inside of a ring.
    fn side(self, [x, y]: Spot) -> f64 {
        let dx = self.to[0] - self.from[0];
        let dy = self.to[1] - self.from[1];
        (dx * (y - self.from[1]) - dy * (x - self.from[0])) / self.length()
    }

    fn distance_to(self, point: Spot) -> f64 {
        let [dx, dy] = [0, 1].map(|axis| self.to[axis] - self.from[axis]);
        let [x, y] = [0, 1].map(|axis| point[axis] - self.from[axis]);
        let along = if self.from == self.to {
            0.0
        } else {
            ((x * dx + y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0)
        };
        (x - along * dx).hypot(y - along * dy)
    }

    /// Whether the ends of `other` lie on opposite sides of this edge's line.
    fn splits(self, other: Self) -> bool {
        self.side(other.from) * self.side(other.to) < -1e-18
    }

    fn gap_to(self, other: Self) -> f64 {
        if self.splits(other) && other.splits(self) {
            return 0.0;
        }
        let ours = other.distance_to(self.from).min(other.distance_to(self.to));
        let theirs = self.distance_to(other.from).min(self.distance_to(other.to));
        ours.min(theirs)
    }
}

fn edges(ring: &[Spot]) -> impl Iterator<Item = Edge> + '_ {
    (0..ring.len()).map(|index| Edge {
        from: ring[index],
        to: ring[(index + 1) % ring.len()],
    })
}

/// Negative for a hole.
fn area(ring: &[Spot]) -> f64 {
    let twice: f64 = edges(ring)
        .map(|Edge { from, to }| from[0] * to[1] - from[1] * to[0])
        .sum();
    twice / 2.0
}

fn spots(points: &[Point]) -> Vec<Spot> {
    points.iter().map(|&point| point.into()).collect()
}

impl Part {
    pub fn ring(corners: Vec<Spot>) -> Self {
        Self {
            corners,
            radius: 0.0,
        }
    }

    pub fn rect(x: f64, y: f64, w: f64, h: f64) -> Self {
        Self::ring(vec![[x, y], [x + w, y], [x + w, y + h], [x, y + h]])
    }

    pub fn circle(x: f64, y: f64, radius: f64) -> Self {
        Self {
            corners: vec![[x, y]],
            radius,
        }
    }

    pub fn all_of(shape: &Shape) -> Vec<Self> {
        match shape {
            Shape::Rect(rect) => vec![Self::rect(rect.x, rect.y, rect.w, rect.h)],
            Shape::Circle(circle) => vec![Self::circle(circle.x, circle.y, circle.r)],
            Shape::Capsule(capsule) => {
                vec![Self {
                    corners: spots(&[capsule.a, capsule.b]),
                    radius: capsule.r,
                }]
            }
            Shape::Obb(convex) | Shape::Hull(convex) => vec![Self::ring(spots(&convex.points))],
            Shape::Polygon(polygon) => polygon
                .pieces
                .iter()
                .map(|piece| Self::ring(spots(piece)))
                .collect(),
            other => panic!("{other:?} is new"),
        }
    }

    /// Whether the corners' own ring holds a point, before it is grown.
    fn ring_holds(&self, point: Spot) -> bool {
        self.corners.len() > 2 && edges(&self.corners).all(|edge| edge.side(point) >= 0.0)
    }

    /// The least width of its ring.
    pub fn thickness(&self) -> f64 {
        let height_over = |edge: Edge| {
            let heights = self.corners.iter().map(|&corner| edge.side(corner));
            heights.fold(0.0, f64::max)
        };
        edges(&self.corners)
            .map(height_over)
            .fold(f64::MAX, f64::min)
    }

    pub fn holds(&self, point: Spot, slack: f64) -> bool {
        let is_near = |edge: Edge| edge.distance_to(point) <= self.radius + slack;
        self.ring_holds(point) || edges(&self.corners).any(is_near)
    }

    /// How deeply two parts overlap with the second moved by an offset; negative if they are apart.
    pub fn depth(&self, other: &Self, [dx, dy]: Spot) -> f64 {
        let corners = other
            .corners
            .iter()
            .map(|[x, y]| [x + dx, y + dy])
            .collect();
        let moved = Self::ring(corners);
        let radii = self.radius + other.radius;
        if radii == 0.0 {
            return self
                .least_intrusion(&moved)
                .min(moved.least_intrusion(self));
        }
        if self.ring_holds(moved.corners[0]) || moved.ring_holds(self.corners[0]) {
            return radii;
        }
        let gaps = edges(&self.corners)
            .flat_map(|ours| edges(&moved.corners).map(move |theirs| ours.gap_to(theirs)));
        radii - gaps.fold(f64::MAX, f64::min)
    }

    /// The separating axis test: how far `other` reaches past the edge that it passes least.
    fn least_intrusion(&self, other: &Self) -> f64 {
        let intrusion = |edge: Edge| {
            let sides = other.corners.iter().map(|&corner| edge.side(corner));
            sides.fold(f64::MIN, f64::max)
        };
        edges(&self.corners).map(intrusion).fold(f64::MAX, f64::min)
    }

    fn middle(&self) -> Spot {
        let count = self.corners.len() as f64;
        [0, 1].map(|axis| self.corners.iter().map(|corner| corner[axis]).sum::<f64>() / count)
    }
}

pub fn any_holds(parts: &[Part], point: Spot, slack: f64) -> bool {
    parts.iter().any(|part| part.holds(point, slack))
}

fn rings(polygon: &Polygon) -> Vec<Vec<Spot>> {
    let mut rings = Vec::new();
    for outline in &polygon.outlines {
        rings.push(spots(&outline.points));
        rings.extend(outline.holes.iter().map(|hole| spots(hole)));
    }
    rings
}

/// By the even-odd rule, with a ray to the right.
fn in_rings(rings: &[Vec<Spot>], [x, y]: Spot) -> bool {
    let crosses = |Edge { from, to }: &Edge| {
        let crossing_x = from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0]);
        (from[1] > y) != (to[1] > y) && x < crossing_x
    };
    let crossings = rings.iter().flat_map(|ring| edges(ring)).filter(crosses);
    crossings.count() % 2 == 1
}

pub fn corner_count(shape: &Shape) -> usize {
    match shape {
        Shape::Polygon(polygon) => rings(polygon).concat().len(),
        _ => Part::all_of(shape)[0].corners.len(),
    }
}

/// Convex parts that an engine keeps whole; and for a polygon, simple rings that the pieces cover
/// exactly.
pub fn assert_valid(shape: &Shape) {
    assert!(shape.area() > 0.0, "{shape:?}");
    let parts = Part::all_of(shape);
    for part in parts.iter().filter(|part| part.radius == 0.0) {
        assert_strictly_convex(&part.corners);
    }
    if let Shape::Polygon(polygon) = shape {
        assert_holes_lie_inside(polygon);
        assert_rings_never_meet(polygon);
        assert_pieces_tile(polygon, &parts);
        let covered: f64 = parts.iter().map(|piece| area(&piece.corners)).sum();
        assert!((covered - shape.area()).abs() < 1e-6, "{polygon:?}");
    }
}

fn assert_strictly_convex(ring: &[Spot]) {
    assert!(ring.len() > 2, "{ring:?} has no area");
    for (index, edge) in edges(ring).enumerate() {
        assert!(edge.length() > 0.1, "{ring:?} has a tiny edge");
        for step in 2..ring.len() {
            let other = ring[(index + step) % ring.len()];
            assert!(edge.side(other) > 1e-4, "{ring:?} is not strictly convex");
        }
    }
}

fn assert_holes_lie_inside(polygon: &Polygon) {
    for outline in &polygon.outlines {
        let outer = [spots(&outline.points)];
        assert!(area(&outer[0]) > 0.0, "{polygon:?}");
        for hole in &outline.holes {
            assert!(area(&spots(hole)) < 0.0, "{polygon:?}");
            assert!(in_rings(&outer, hole[0].into()), "{polygon:?}");
        }
    }
}

fn assert_rings_never_meet(polygon: &Polygon) {
    let rings = rings(polygon);
    let all: Vec<Edge> = rings.iter().flat_map(|ring| edges(ring)).collect();
    for (index, edge) in all.iter().enumerate() {
        for &other in &all[..index] {
            let are_neighbours = edge.from == other.to || edge.to == other.from;
            assert!(
                are_neighbours || edge.gap_to(other) > 0.01,
                "rings meet in {polygon:?}"
            );
        }
    }
}

fn assert_pieces_tile(polygon: &Polygon, pieces: &[Part]) {
    let rings = rings(polygon);
    for (index, piece) in pieces.iter().enumerate() {
        assert!(
            piece.corners.len() <= 8,
            "{piece:?} has too many corners for Box2D"
        );
        assert!(
            in_rings(&rings, piece.middle()),
            "{piece:?} is outside {polygon:?}"
        );
        for other in &pieces[..index] {
            assert!(
                piece.depth(other, [0.0; 2]) < 1e-7,
                "pieces overlap in {polygon:?}"
            );
        }
    }
}

pub fn assert_encloses(mask: &Mask, shape: &Shape) {
    const CENTER: [Spot; 1] = [[0.5, 0.5]];
    const ALL_OVER: [Spot; 7] = [
        [0.0, 0.0],
        [1.0, 0.0],
        [0.0, 1.0],
        [1.0, 1.0],
        [0.5, 0.5],
        [0.5, 0.0],
        [0.0, 0.5],
    ];

    let parts = Part::all_of(shape);
    for (x, y) in solid_pixels(mask) {
        let neighbours = [
            (x.wrapping_sub(1), y),
            (x + 1, y),
            (x, y.wrapping_sub(1)),
            (x, y + 1),
        ];
        // One probe is enough away from the outline, and keeps the test quick.
        let is_inner = neighbours.iter().all(|&(x, y)| mask.get(x, y));
        let probes: &[Spot] = if is_inner { &CENTER } else { &ALL_OVER };
        for [dx, dy] in probes {
            let point = [f64::from(x) + dx, f64::from(y) + dy];
            assert!(
                any_holds(&parts, point, 1e-7),
                "{point:?} is outside {shape:?}"
            );
        }
    }
}

pub fn solid_pixels(mask: &Mask) -> Vec<(u32, u32)> {
    let (width, height) = mask.size();
    (0..height)
        .flat_map(|y| (0..width).map(move |x| (x, y)))
        .filter(|&(x, y)| mask.get(x, y))
        .collect()
}
