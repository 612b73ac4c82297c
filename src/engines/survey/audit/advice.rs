//! Puts a verdict into words, with the numbers to type into the engine's inspector.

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
        let ways = ways.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        let numbers = inspector_numbers(
            placed,
            shape,
            better,
            is_alone
                && matches!(
                    self.suspicion,
                    Suspicion::LeftBehind | Suspicion::TooLarge | Suspicion::Crosswise
                ),
        );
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

/// What takes the body from the box `now` to the box `better`, for the node of `placed`.
fn inspector_numbers(placed: &Placed, now: Rect, better: Rect, resizes: bool) -> String {
    let pair = |point: Point| format!("({}, {})", number(point.x, 1), number(point.y, 1));
    let moved = placed.shape.bounds().moved(better.center() - now.center());
    if let PlaceFields::OfSprite(to_parent, position) = placed.fields {
        let shift = to_parent.apply(now.center()) - to_parent.apply(better.center());
        return format!(
            "position {} for the sprite, which moves with the shape",
            pair(position + shift)
        );
    }
    if let (Collider::Polygon(points), true) = (
        &placed.collider,
        resizes || matches!(placed.fields, PlaceFields::Corners),
    ) {
        const MAX_LISTED: usize = 8;
        let stretch = if resizes {
            Point::new(better.w / now.w, better.h / now.h)
        } else {
            Point::new(1.0, 1.0)
        };
        let to_better = Affine::scaling(stretch, better.center())
            * Affine::shift(-now.center())
            * placed.to_pixels;
        let from_pixels = match placed.fields {
            PlaceFields::Corners => placed.pixels_to_parent(),
            _ => placed.to_pixels.inverse().unwrap_or(Affine::IDENTITY),
        };
        let moved = points
            .iter()
            .map(|&point| pair((from_pixels * to_better).apply(point)));
        return match placed.fields {
            PlaceFields::Position | PlaceFields::Godot3 | PlaceFields::Corners
                if points.len() <= MAX_LISTED =>
            {
                format!("the points {}", Vec::from_iter(moved).join(", "))
            }
            _ => "refitting it with export --in-place".into(),
        };
    }
    let to_own = placed.to_pixels.inverse().unwrap_or(placed.to_pixels);
    let [now, better] = [now, better].map(|rect| to_own.bounds_of(rect));
    let place = placed.to_parent.apply(better.center() - now.center());
    let position = match placed.fields {
        PlaceFields::Offset(scale) => format!(
            "offset ({}, {})",
            number(place.x / scale.x, 3),
            number(place.y / scale.y, 3)
        ),
        PlaceFields::Edges => {
            let edges = [moved.x, moved.y, moved.right() - 1.0, moved.bottom() - 1.0];
            let [left, top, right, bottom] = edges.map(|edge| (edge + 0.5).floor());
            format!("left {left}, top {top}, right {right}, bottom {bottom}")
        }
        _ => format!("position {}", pair(place)),
    };
    let stretch = Point::new(better.w / now.w, better.h / now.h);
    let is_godot_3 = matches!(placed.fields, PlaceFields::Godot3);
    let size = match placed.collider {
        _ if !resizes => return position,
        _ if matches!(placed.fields, PlaceFields::Offset(_) | PlaceFields::Edges) => {
            return "refitting it with export --in-place".into();
        }
        Collider::Rectangle { size } if is_godot_3 => {
            format!("extents {}", pair(size.scaled(stretch) * 0.5))
        }
        Collider::Rectangle { size } => format!("size {}", pair(size.scaled(stretch))),
        Collider::Circle { radius } => {
            format!("radius {}", number(radius * stretch.x.min(stretch.y), 1))
        }
        Collider::Capsule { radius, height } => {
            let [width, height] = [2.0 * radius * stretch.x, height * stretch.y];
            let turn = if width > height {
                "a quarter turn, "
            } else {
                ""
            };
            format!(
                "{turn}radius {}, height {}",
                number(width.min(height) / 2.0, 1),
                number(
                    width.max(height) - if is_godot_3 { width.min(height) } else { 0.0 },
                    1
                )
            )
        }
        Collider::Polygon(_) => return position,
    };
    format!("{size} and {position}")
}
