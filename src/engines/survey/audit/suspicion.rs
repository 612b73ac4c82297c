//! Tells the hitboxes that look like accidents from those that look meant.
//!
//! Designers make shapes small, put them at the feet and enlarge them, so a poor overlap says
//! little. What they seldom mean is a shape that sticks out on one side while it leaves art bare on
//! the other. All of this goes by the boxes round the shapes and the art. The limits were chosen on
//! the hand-made shapes of public games; `docs/godot.md` has how they do.

use serde::Serialize;

use crate::engines::survey::{
    Body, Collider, Keyframe, PlaceFields, Placed, Purpose, SceneAnimation, SpriteNode,
};
use crate::format::number;
use crate::geometry::{Point, Rect};

/// A shape is shifted if it both sticks out and leaves art bare by this share of its own size, and
/// by this many px.
const MIN_SHIFT: f64 = 0.1;
const MIN_SHIFT_PX: f64 = 1.25;
/// A shape with less than this share of the art's size along an axis is a part of it, such as its
/// feet. That may straddle the edge, and is shifted only if this share of it is outside.
const PART_SIZE: f64 = 0.7;
const PART_SHIFT: f64 = 0.6;
/// A further area is held to the art only if its size is within these shares of the art's.
const LIKE_SIZES: std::ops::Range<f64> = 0.7..1.4;
/// An animation has left a shape behind if its mean IoU is below this share of that at rest, and the
/// shape sticks out on one side by this share of its size more than it does there.
const MAX_KEPT_FIT: f64 = 0.75;
const MIN_LAG: f64 = 0.07;
/// In these a sprite is meant to leave its place, or is past being hit.
const PASSING: [&str; 24] = [
    "die", "dying", "death", "dead", "destroy", "explo", "hit", "hurt", "damage", "attack",
    "spawn", "appear", "vanish", "fade", "take", "pick", "collect", "open", "break", "roll",
    "dash", "slide", "shoot", "impact",
];

/// Why a hitbox looks like an accident.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Suspicion {
    /// It sticks out on one side of the art, and leaves the other bare.
    Shifted,
    /// It does not meet the art at all.
    OffArt,
    /// It suits the sprite at rest, and lies well outside the art of this animation.
    LeftBehind,
    /// It suits a region of the texture, but the sprite's region is switched off.
    RegionOff,
}

impl Suspicion {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shifted => "shifted",
            Self::OffArt => "off-art",
            Self::LeftBehind => "left-behind",
            Self::RegionOff => "region-off",
        }
    }
}

/// A change that can be made for the user.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fix {
    /// By this much, in the coordinates of the shape's parent.
    Move(Point),
    EnableRegion,
}

/// The box round a body, and that round all the art of one animation, as they lie at its first keyframe.
#[derive(Clone, Copy)]
struct Boxes {
    shape: Rect,
    art: Rect,
}

/// A range along one axis.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

impl Span {
    fn both(rect: Rect) -> [Self; 2] {
        [
            Self {
                start: rect.x,
                end: rect.right(),
            },
            Self {
                start: rect.y,
                end: rect.bottom(),
            },
        ]
    }

    fn length(self) -> f64 {
        self.end - self.start
    }
}

fn bounds_at(keyframe: &Keyframe, body: &Body) -> Option<Rect> {
    keyframe
        .shapes_of(body)
        .map(|placed| placed.shape.bounds())
        .reduce(Rect::union)
}

impl Boxes {
    /// `None` if the body never meets a frame with art.
    fn of(animation: &SceneAnimation, body: &Body) -> Option<Self> {
        let shape = animation
            .keyframes
            .iter()
            .find_map(|keyframe| bounds_at(keyframe, body))?;
        let beside_shape = |keyframe: &Keyframe| {
            let art = Rect::from(keyframe.frame.mask.rect()?);
            Some(art.moved(shape.center() - bounds_at(keyframe, body)?.center()))
        };
        Some(Self {
            shape,
            art: animation
                .keyframes
                .iter()
                .filter_map(beside_shape)
                .reduce(Rect::union)?,
        })
    }

    fn axes(self) -> impl Iterator<Item = (Span, Span)> {
        Span::both(self.shape).into_iter().zip(Span::both(self.art))
    }

    /// Along x and y: whether it is shifted.
    fn shifts(self) -> Vec<bool> {
        let is_shifted = |(shape, art): (Span, Span)| {
            let [near, far] = [shape.start - art.start, shape.end - art.end];
            let sticks_out = if near > 0.0 { far } else { -near };
            let least = if near * far > 0.0 {
                near.abs().min(far.abs())
            } else {
                0.0
            };
            let is_part = shape.length() < PART_SIZE * art.length();
            least >= (MIN_SHIFT * shape.length()).max(MIN_SHIFT_PX)
                && (!is_part || sticks_out >= PART_SHIFT * shape.length())
        };
        self.axes().map(is_shifted).collect()
    }

    fn is_of_like_size(self) -> bool {
        self.axes()
            .all(|(shape, art)| LIKE_SIZES.contains(&(shape.length() / art.length())))
    }

    /// By what share of its size the shape sticks out at the left, the right, the top and the bottom.
    fn overhangs(self) -> impl Iterator<Item = f64> {
        let both_ends = |(shape, art): (Span, Span)| {
            [art.start - shape.start, shape.end - art.end].map(|px| px.max(0.0) / shape.length())
        };
        self.axes().flat_map(both_ends)
    }

    fn misplacement(self, purpose: Purpose) -> Option<Suspicion> {
        if !self.shape.overlaps(&self.art) {
            (purpose == Purpose::Own).then_some(Suspicion::OffArt)
        } else {
            let is_held_to_art = purpose == Purpose::Own || self.is_of_like_size();
            (is_held_to_art && self.shifts().contains(&true)).then_some(Suspicion::Shifted)
        }
    }
}

/// What looks wrong with a body in one animation.
pub(crate) struct Verdict {
    pub(crate) suspicion: Suspicion,
    boxes: Boxes,
    at_rest: Boxes,
    resting_animation: String,
}

/// `kept_fit` is the body's mean IoU in the animation, as a share of that at rest.
pub(crate) fn judge(
    sprite_node: &SpriteNode,
    body: &Body,
    animation: &SceneAnimation,
    kept_fit: f64,
) -> Option<Verdict> {
    let rest = &sprite_node.animations[sprite_node.rest];
    let at_rest = Boxes::of(rest, body).filter(|_| body.purpose != Purpose::Reach)?;
    let boxes = Boxes::of(animation, body)?;
    let with_companions = Boxes {
        art: sprite_node
            .companions
            .map_or(at_rest.art, |others| others.union(at_rest.art)),
        ..at_rest
    };
    let suits_region = |region: Rect| {
        let spans = [at_rest.shape.w / region.w, at_rest.shape.h / region.h];
        spans.iter().all(|&share| share < LIKE_SIZES.end)
            && 2.0 * region.w * region.h <= at_rest.art.w * at_rest.art.h
    };
    let is_passing = animation.name.as_ref().is_some_and(|name| {
        PASSING
            .iter()
            .any(|word| name.to_lowercase().contains(word))
    });
    let lags = boxes
        .overhangs()
        .zip(at_rest.overhangs())
        .any(|(now, before)| now - before >= MIN_LAG);

    let suspicion = if sprite_node.unused_region.is_some_and(suits_region) {
        Suspicion::RegionOff
    } else if with_companions
        .misplacement(body.purpose)
        .and(at_rest.misplacement(body.purpose))
        .is_some()
    {
        // An animation that it does suit is likely the one that it was made for.
        boxes.misplacement(body.purpose)?
    } else if lags
        && kept_fit < MAX_KEPT_FIT
        && animation.loops
        && !is_passing
        && at_rest.is_of_like_size()
    {
        Suspicion::LeftBehind
    } else {
        return None;
    };
    Some(Verdict {
        suspicion,
        boxes,
        at_rest,
        resting_animation: rest.name.clone().unwrap_or("rest".into()),
    })
}

impl Verdict {
    /// The box that the body would better have.
    pub(crate) fn better_box(&self) -> Option<Rect> {
        let Boxes { shape, art } = self.boxes;
        let to_middle = art.center() - shape.center();
        let only_along =
            |is_shifted: &[bool]| Point::new(f64::from(is_shifted[0]), f64::from(is_shifted[1]));
        match self.suspicion {
            Suspicion::Shifted => {
                Some(shape.moved(to_middle.scaled(only_along(&self.boxes.shifts()))))
            }
            Suspicion::OffArt => Some(shape.moved(to_middle)),
            // It is to lie on this art as it lies on that at rest.
            Suspicion::LeftBehind => {
                let before = self.at_rest.art;
                let stretch = Point::new(art.w / before.w, art.h / before.h);
                let follow =
                    |corner: Point| art.center() + (corner - before.center()).scaled(stretch);
                Some(Rect::around(&self.at_rest.shape.corners().map(follow)))
            }
            Suspicion::RegionOff => None,
        }
    }

    /// The change for one of the body's shapes, unless it would suit only some animations.
    pub(crate) fn fix(&self, placed: &Placed) -> Option<Fix> {
        let to_parent = placed.to_parent * placed.to_pixels.inverse()?;
        match self.suspicion {
            Suspicion::Shifted | Suspicion::OffArt => Some(Fix::Move(
                to_parent.apply(self.better_box()?.center())
                    - to_parent.apply(self.boxes.shape.center()),
            )),
            Suspicion::RegionOff => Some(Fix::EnableRegion),
            Suspicion::LeftBehind => None,
        }
    }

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
        let shift = shape.center() - better.center();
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
            is_alone && self.suspicion == Suspicion::LeftBehind,
        );
        match self.suspicion {
            Suspicion::Shifted => format!("It is shifted {ways} from its art. Try {numbers}."),
            Suspicion::OffArt => format!("It lies off its art, {ways} from the middle. Try {numbers}."),
            Suspicion::LeftBehind => {
                let overhang = px(overhang);
                let animation = animation.name.as_deref().unwrap_or_default();
                format!("It fits \"{}\", but sticks out by up to {overhang} in \"{animation}\". For that, try {numbers}.", self.resting_animation)
            }
            Suspicion::RegionOff => "Its sprite shows the whole texture, though it has a region that the shape would suit. Turn on the sprite's Region.".into(),
        }
    }
}

/// What takes the body from the box `now` to the box `better`, for the node of `placed`.
fn inspector_numbers(placed: &Placed, now: Rect, better: Rect, resizes: bool) -> String {
    let pair = |point: Point| format!("({}, {})", number(point.x, 1), number(point.y, 1));
    let moved = placed.shape.bounds().moved(better.center() - now.center());
    let to_own = placed.to_pixels.inverse().unwrap_or(placed.to_pixels);
    let [now, better] = [now, better].map(|rect| to_own.bounds_of(rect));
    let place = placed.to_parent.apply(better.center() - now.center());
    let position = match placed.fields {
        PlaceFields::Position => format!("position {}", pair(place)),
        PlaceFields::Offset(scale) => format!(
            "offset ({}, {})",
            number(place.x / scale.x, 3),
            number(place.y / scale.y, 3)
        ),
        PlaceFields::Corners => format!(
            "moving each corner by {}",
            pair(place - placed.to_parent.origin)
        ),
        PlaceFields::Edges => {
            let edges = [moved.x, moved.y, moved.right() - 1.0, moved.bottom() - 1.0];
            let [left, top, right, bottom] = edges.map(|edge| (edge + 0.5).floor());
            format!("left {left}, top {top}, right {right}, bottom {bottom}")
        }
    };
    let stretch = Point::new(better.w / now.w, better.h / now.h);
    let size = match placed.collider {
        _ if !resizes => return position,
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
                number(width.max(height), 1)
            )
        }
        Collider::Polygon(_) => return position,
    };
    format!("{size} and {position}")
}
