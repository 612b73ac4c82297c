//! Puts a verdict into words, with the numbers to type into the engine's inspector.

use itertools::Itertools;

use super::suspicion::{Suspicion, Verdict};
use crate::engines::survey::{Collider, PlaceFields, Placed, SceneAnimation};
use crate::format::number;
use crate::geometry::{Affine, Point, Rect};

impl Verdict {
    /// What is wrong, and what to type for one of the body's shapes.
    pub(crate) fn sentence(
        &self,
        placed: &Placed,
        is_alone: bool,
        animation: &SceneAnimation,
        overhang: f64,
    ) -> String {
        let shape = self.boxes.shape;
        let better = self.better_box().unwrap_or(shape);
        // It is in the art's pixels, but points as the editor shows it.
        let in_art = shape.center() - better.center();
        let in_view = placed.to_view.apply(in_art) - placed.to_view.origin;
        let shift = in_view * (in_art.length() / in_view.length().max(f64::MIN_POSITIVE));
        let px = |length: f64| format!("{} px", number(length.abs(), 1));
        let way = |length: f64, [less, more]: [&str; 2]| {
            (length.abs() >= 1.0)
                .then(|| format!("{} {}", px(length), if length < 0.0 { less } else { more }))
        };
        let ways = [
            way(shift.x, ["left", "right"]),
            way(shift.y, ["up", "down"]),
        ];
        let ways = ways.into_iter().flatten().join(" and ");
        let is_resized = matches!(
            self.suspicion,
            Suspicion::LeftBehind | Suspicion::TooLarge | Suspicion::Crosswise
        );
        let numbers = inspector_numbers(placed, shape, better, is_alone && is_resized);
        match self.suspicion {
            Suspicion::Shifted => format!("It is shifted {ways} from its art. Try {numbers}."),
            Suspicion::OffArt => format!("It lies off its art, {ways} from the middle. Try {numbers}."),
            Suspicion::LeftBehind => {
                let overhang = px(overhang);
                let animation = animation.name.as_deref().unwrap_or_default();
                format!("It fits \"{}\", but sticks out by up to {overhang} in \"{animation}\". For that, try {numbers}.", self.resting_animation)
            }
            Suspicion::TooLarge => format!("It reaches up to {} past its art, where a player can feel it. Try {numbers}.", px(overhang)),
            Suspicion::Crosswise => format!("It lies across its art. Try {numbers}."),
            Suspicion::Unusable => placed.flaw.unwrap_or("Another shape of its body cannot be used.").into(),
            Suspicion::RegionOff => "Its sprite shows the whole texture, though it has a region that the shape would suit. Turn on the sprite's Region.".into(),
        }
    }
}

/// For a shape whose numbers are too many to list, or are in other units.
const REFIT: &str = "refitting it with export --in-place";

fn pair(point: Point) -> String {
    format!("({}, {})", number(point.x, 1), number(point.y, 1))
}

/// What takes the body from the box `now` to the box `better`, for the node of `placed`.
fn inspector_numbers(placed: &Placed, now: Rect, better: Rect, resizes: bool) -> String {
    let to_own = placed.to_pixels.undone();
    let [own_now, own_better] = [now, better].map(|rect| to_own.bounds_of(rect));
    let place = placed
        .to_parent
        .apply(own_better.center() - own_now.center());
    match (placed.fields, &placed.collider) {
        (PlaceFields::OfSprite(to_parent, position), _) => {
            let shift = to_parent.apply(now.center()) - to_parent.apply(better.center());
            let position = pair(position + shift);
            format!("position {position} for the sprite, which moves with the shape")
        }
        (PlaceFields::Offset(_) | PlaceFields::Edges, _) if resizes => REFIT.into(),
        (PlaceFields::Offset(scale), _) => {
            let Point { x, y } = place.unscaled(scale);
            format!("offset ({}, {})", number(x, 3), number(y, 3))
        }
        (PlaceFields::Edges, _) => {
            let moved = placed.shape.bounds().moved(better.center() - now.center());
            let edges = [moved.x, moved.y, moved.right() - 1.0, moved.bottom() - 1.0];
            let [left, top, right, bottom] = edges.map(|edge| (edge + 0.5).floor());
            format!("left {left}, top {top}, right {right}, bottom {bottom}")
        }
        (fields, Collider::Polygon(points))
            if resizes || matches!(fields, PlaceFields::Corners) =>
        {
            const MAX_LISTED: usize = 8;
            if points.len() > MAX_LISTED {
                return REFIT.into();
            }
            let stretch = if resizes {
                better.size().unscaled(now.size())
            } else {
                Point::ONE
            };
            let to_better =
                Affine::scaling(stretch, better.center()) * Affine::shift(-now.center());
            let from_pixels = match fields {
                PlaceFields::Corners => placed.pixels_to_parent(),
                _ => to_own,
            };
            let change = from_pixels * to_better * placed.to_pixels;
            let mut moved = points.iter().map(|&point| pair(change.apply(point)));
            format!("the points {}", moved.join(", "))
        }
        _ if resizes => {
            let size = new_size(placed, own_better.size().unscaled(own_now.size()));
            format!("{size} and position {}", pair(place))
        }
        _ => format!("position {}", pair(place)),
    }
}

fn new_size(placed: &Placed, stretch: Point) -> String {
    let is_godot_3 = matches!(placed.fields, PlaceFields::Godot3);
    match placed.collider {
        Collider::Rectangle { size } if is_godot_3 => {
            format!("extents {}", pair(size.scaled(stretch) * 0.5))
        }
        Collider::Rectangle { size } => format!("size {}", pair(size.scaled(stretch))),
        Collider::Circle { radius } => {
            format!("radius {}", number(radius * stretch.x.min(stretch.y), 1))
        }
        Collider::Capsule { radius, height } => {
            let Point { x, y } = Point::new(2.0 * radius, height).scaled(stretch);
            let turn = if x > y { "a quarter turn, " } else { "" };
            let caps = if is_godot_3 { x.min(y) } else { 0.0 };
            let [radius, height] = [x.min(y) / 2.0, x.max(y) - caps].map(|px| number(px, 1));
            format!("{turn}radius {radius}, height {height}")
        }
        Collider::Polygon(_) => String::new(),
    }
}
