//! Tells the hitboxes that look like accidents from those that look meant.
//!
//! Designers make shapes small, put them at the feet and enlarge them, so a poor overlap says
//! little. What they seldom mean is a shape that sticks out on one side while it leaves art bare on
//! the other. All of this goes by the boxes round the shapes and the art. The limits were chosen on
//! the hand-made shapes of public games; `docs/real-art.md` has how they do.

use serde::Serialize;

use crate::engines::survey::{
    Body, Keyframe, Placed, Purpose, SceneAnimation, SpriteNode, contains_any,
};
use crate::geometry::{Point, Rect};

/// A shape is shifted if it both sticks out and leaves art bare by this share of its own size, and
/// by this many px.
const MIN_SHIFT: f64 = 0.14;
const MIN_SHIFT_PX: f64 = 1.25;
/// The same for a further area or a tile, which designers draw more loosely.
const LOOSE_SHIFT: f64 = 0.25;
/// A shape with less than this share of the art's size along an axis is a part of it, such as its
/// feet. That may straddle the edge, and is shifted only if this share of it is outside.
const PART_SIZE: f64 = 0.7;
const PART_SHIFT: f64 = 0.6;
/// A further area is held to the art only if its size is within these shares of the art's.
const LIKE_SIZES: std::ops::Range<f64> = 0.7..1.4;
/// The same for an object's own body.
const OWN_SIZES: std::ops::Range<f64> = 0.5..1.6;
/// An animation has left a shape behind if its mean IoU is below this share of that at rest, and the
/// shape sticks out on one side by this share of its size more than it does there.
const MAX_KEPT_FIT: f64 = 0.75;
const MIN_LAG: f64 = 0.12;
/// A solid body is too large if both its sides are this many times the art's.
const TOO_LARGE: f64 = 1.6;
/// A shape or a sprite is long if one side is this many times the other.
const LONG: f64 = 1.5;
/// Spikes fill at most this share of their tile's depth, and that share of the box round them.
const SPIKE_DEPTH: f64 = 0.65;
const SPIKE_FILL: f64 = 0.7;
/// In these a sprite is meant to leave its place, or is past being hit.
const PASSING: [&str; 27] = [
    "jump", "fall", "splash", "die", "dying", "death", "dead", "destroy", "explo", "hit", "hurt",
    "damage", "attack", "spawn", "appear", "vanish", "fade", "take", "pick", "collect", "open",
    "break", "roll", "dash", "slide", "shoot", "impact",
];
/// One body serves a character from every side.
const DIRECTIONS: [&str; 7] = ["up", "down", "left", "right", "side", "back", "front"];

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
    /// It is solid or harmful, and reaches far past the art.
    TooLarge,
    /// It is long one way, and the art the other.
    Crosswise,
    /// The engine cannot use it as it stands.
    Unusable,
}

impl Suspicion {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shifted => "shifted",
            Self::OffArt => "off-art",
            Self::LeftBehind => "left-behind",
            Self::RegionOff => "region-off",
            Self::TooLarge => "too-large",
            Self::Crosswise => "crosswise",
            Self::Unusable => "unusable",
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
pub(super) struct Boxes {
    pub(super) shape: Rect,
    art: Rect,
}

impl Boxes {
    /// `None` if the body never meets a frame with art.
    fn of(animation: &SceneAnimation, body: &Body) -> Option<Self> {
        let keyframes = || animation.keyframes.iter();
        let shape = keyframes().find_map(|keyframe| keyframe.bounds_of(body))?;
        let beside_shape = |keyframe: &Keyframe| {
            let art = Rect::from(keyframe.frame.mask.rect()?);
            Some(art.moved(shape.center() - keyframe.bounds_of(body)?.center()))
        };
        let art = keyframes().filter_map(beside_shape).reduce(Rect::union)?;
        Some(Self { shape, art })
    }

    /// By how much the shape's left, right, top and bottom lie past the art's, to the right or down.
    fn offsets(self) -> [[f64; 2]; 2] {
        let Self { shape, art } = self;
        [
            [shape.x - art.x, shape.right() - art.right()],
            [shape.y - art.y, shape.bottom() - art.bottom()],
        ]
    }

    /// The widths of the shape and the art, and then their heights.
    fn lengths(self) -> [(f64, f64); 2] {
        [(self.shape.w, self.art.w), (self.shape.h, self.art.h)]
    }

    /// Along x and y: whether it is shifted by this share of its size.
    fn shifts(self, share: f64) -> [bool; 2] {
        [0, 1].map(|axis| {
            let [near, far] = self.offsets()[axis];
            let (length, art) = self.lengths()[axis];
            let sticks_out = if near > 0.0 { far } else { -near };
            let is_part = length < PART_SIZE * art;
            near * far > 0.0
                && near.abs().min(far.abs()) >= (share * length).max(MIN_SHIFT_PX)
                && (!is_part || sticks_out >= PART_SHIFT * length)
        })
    }

    /// Whether both its sides are within these shares of the art's.
    fn is_sized_within(self, shares: std::ops::Range<f64>) -> bool {
        let is_within = |(shape, art): (f64, f64)| shares.contains(&(shape / art));
        self.lengths().into_iter().all(is_within)
    }

    /// By what share of its size the shape sticks out at the left, the right, the top and the bottom.
    fn overhangs(self) -> impl Iterator<Item = f64> {
        let axes = self.offsets().into_iter().zip(self.lengths());
        axes.flat_map(|([near, far], (length, _))| [-near, far].map(|px| px.max(0.0) / length))
    }

    fn is_too_large(self) -> bool {
        let least = |art: f64| (TOO_LARGE * art).max(art + 4.0 * MIN_SHIFT_PX);
        self.shape.w >= least(self.art.w) && self.shape.h >= least(self.art.h)
    }

    /// Whether it sticks out of the art's long sides, and would suit it after a quarter turn.
    fn is_crosswise(self) -> bool {
        let Self { shape, art } = self;
        let lies_across = |[long, short]: [f64; 2], [art_long, art_short]: [f64; 2]| {
            long >= LONG * short.max(art_short)
                && art_long >= LONG * art_short.max(short)
                && (0.5..2.0).contains(&(long / art_long))
        };
        lies_across([shape.w, shape.h], [art.h, art.w])
            || lies_across([shape.h, shape.w], [art.w, art.h])
    }

    /// Whether it is what a character that is seen from above stands on: a small shape round the feet.
    fn is_footprint(self) -> bool {
        let Self { shape, art } = self;
        // What flies stands on its shadow, which may lie well below it.
        let is_at_feet = shape.center().y > art.center().y && shape.y <= art.bottom() + art.h;
        is_at_feet
            && (shape.h <= 0.8 * art.h || shape.w >= LONG * shape.h && shape.h <= 0.9 * art.h)
            && shape.w >= 0.9 * shape.h
            && !self.shifts(MIN_SHIFT)[0]
    }

    fn misplacement(self, purpose: Purpose, is_tile: bool) -> Option<Suspicion> {
        let is_own = purpose == Purpose::Own;
        // A shape that has slipped keeps its size. One of another size is for a part, or is a sensor.
        let sizes = if is_own { OWN_SIZES } else { LIKE_SIZES };
        if !self.is_sized_within(sizes) || (self.is_footprint() && !is_tile) {
            return None;
        }
        if !self.shape.overlaps(&self.art) {
            return is_own.then_some(Suspicion::OffArt);
        }
        let share = if is_own && !is_tile {
            MIN_SHIFT
        } else {
            LOOSE_SHIFT
        };
        let is_shifted = self.shifts(share).contains(&true);
        is_shifted.then_some(Suspicion::Shifted)
    }
}

/// What looks wrong with a body in one animation.
pub(crate) struct Verdict {
    pub(crate) suspicion: Suspicion,
    pub(super) boxes: Boxes,
    at_rest: Boxes,
    pub(super) resting_animation: String,
}

/// `kept_fit` is the body's mean IoU in the animation, as a share of that at rest.
pub(crate) fn judge(
    sprite_node: &SpriteNode,
    body: &Body,
    animation: &SceneAnimation,
    kept_fit: f64,
) -> Option<Verdict> {
    let rest = &sprite_node.animations[sprite_node.rest];
    let boxes = Boxes::of(animation, body)?;
    let mut shapes = animation
        .keyframes
        .iter()
        .flat_map(|keyframe| keyframe.shapes_of(body));
    if shapes.any(|placed| placed.flaw.is_some()) {
        return Some(Verdict {
            suspicion: Suspicion::Unusable,
            boxes,
            at_rest: boxes,
            resting_animation: String::new(),
        });
    }
    let at_rest = Boxes::of(rest, body).filter(|_| body.purpose != Purpose::Reach)?;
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
    let name = animation.name.as_deref().unwrap_or_default();
    let is_passing = is_passing(animation);
    let is_turned = contains_any(name, &DIRECTIONS);
    let misplacement = |boxes: Boxes| boxes.misplacement(body.purpose, sprite_node.is_tile());
    let lags = boxes
        .overhangs()
        .zip(at_rest.overhangs())
        .any(|(now, before)| now - before >= MIN_LAG);

    let is_at_rest = std::ptr::eq(animation, rest);
    // A bullet may grow, or a body be made for its largest frame.
    let widest = || {
        let animations = sprite_node.animations.iter();
        let arts = animations.filter_map(|each| Some(Boxes::of(each, body)?.art));
        let art = arts.fold(with_companions.art, Rect::union);
        Boxes { art, ..at_rest }
    };
    let is_own = is_at_rest && body.purpose == Purpose::Own;

    let suspicion = if sprite_node.unused_region.is_some_and(suits_region) {
        Suspicion::RegionOff
    } else if is_own && body.is_felt && is_too_large(sprite_node, widest()) {
        Suspicion::TooLarge
    } else if is_own && body.shapes.len() == 1 && !sprite_node.is_tile() && widest().is_crosswise()
    {
        Suspicion::Crosswise
    } else if misplacement(with_companions).is_some() && misplacement(at_rest).is_some() {
        // An animation that it does suit is likely the one that it was made for.
        if is_passing && !is_at_rest {
            return None;
        }
        misplacement(boxes)?
    } else if lags
        && kept_fit < MAX_KEPT_FIT
        && animation.loops
        && !is_passing
        && !is_turned
        && at_rest.is_sized_within(LIKE_SIZES)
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

pub(super) fn is_passing(animation: &SceneAnimation) -> bool {
    contains_any(animation.name.as_deref().unwrap_or_default(), &PASSING)
}

/// A tile is often solid all over on purpose, but not round spikes that fill only half of it.
fn is_too_large(sprite_node: &SpriteNode, boxes: Boxes) -> bool {
    if !sprite_node.is_tile() {
        return boxes.is_too_large();
    }
    let Boxes { shape, art } = boxes;
    let keyframe = &sprite_node.animations[0].keyframes[0];
    let mask = &keyframe.frame.mask;
    let cell = Rect::from(keyframe.frame.canvas());
    let shapes = keyframe.shapes.iter().flatten();
    let area: f64 = shapes.map(|placed| placed.shape.area()).sum();
    let is_whole_cell = area >= 0.9 * cell.w * cell.h;
    let stands_on_floor =
        art.bottom() >= cell.bottom() && art.h <= SPIKE_DEPTH * shape.h && art.w >= 0.7 * shape.w;
    // Spikes come to points, so their top row is nearly bare and their bottom row nearly full.
    let in_row = |y: f64| {
        (0..mask.size().0)
            .filter(|&x| mask.get(x, y as u32))
            .count() as f64
            / art.w
    };
    is_whole_cell
        && stands_on_floor
        && mask.count() as f64 <= SPIKE_FILL * art.w * art.h
        && in_row(art.y) <= 0.5
        && in_row(art.bottom() - 1.0) >= 0.6
}

impl Verdict {
    /// The box that the body would better have.
    pub(crate) fn better_box(&self) -> Option<Rect> {
        let Boxes { shape, art } = self.boxes;
        let to_middle = art.center() - shape.center();
        match self.suspicion {
            Suspicion::Shifted => {
                let axes = Point::from(self.boxes.shifts(MIN_SHIFT).map(f64::from));
                Some(shape.moved(to_middle.scaled(axes)))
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
            Suspicion::TooLarge | Suspicion::Crosswise => Some(art),
            Suspicion::RegionOff | Suspicion::Unusable => None,
        }
    }

    /// The change for one of the body's shapes, unless it is a matter of choice.
    pub(crate) fn fix(&self, placed: &Placed) -> Option<Fix> {
        let to_parent = placed.to_parent * placed.to_pixels.inverse()?;
        match self.suspicion {
            Suspicion::Shifted | Suspicion::OffArt => Some(Fix::Move(
                to_parent.apply(self.better_box()?.center())
                    - to_parent.apply(self.boxes.shape.center()),
            )),
            Suspicion::RegionOff => Some(Fix::EnableRegion),
            _ => None,
        }
    }
}
