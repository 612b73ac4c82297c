//! The nodes' properties while one frame shows.

use std::f64::consts::{FRAC_PI_2, PI};

use super::textures::TextureRegion;
use crate::engines::godot::format::syntax::{Property, call, float, vector};
use crate::geometry::Point;
use crate::source::Turn;

/// The properties of the sprite, and then of each shape node.
pub(crate) struct Pose {
    pub(crate) nodes: Vec<Vec<Property>>,
}

/// The sprite is centred on its stored pixels, so a turn needs no further shift. `reference` is how
/// the scene refers to the texture's image.
pub(crate) fn sprite_properties(
    texture: &TextureRegion,
    origin: Point,
    reference: &str,
) -> Vec<Property> {
    let rotation = match texture.turn {
        Turn::Upright => 0.0,
        Turn::Clockwise => -FRAC_PI_2,
        Turn::Half => PI,
        Turn::Anticlockwise => FRAC_PI_2,
    };
    let region = texture.region;
    vec![
        Property::new("position", vector(texture.content.center() - origin)),
        Property::new("rotation", float(rotation)),
        Property::new("texture", reference),
        Property::new("region_enabled", "true"),
        Property::new(
            "region_rect",
            call(
                "Rect2",
                [region.x, region.y, region.w, region.h].map(f64::from),
            ),
        ),
    ]
}

/// Has a sprite that moves from frame to frame do so by its offset, which its scale mirrors and its
/// position would not be. A sprite that turns must keep its position.
pub(crate) fn place_by_offset(poses: &mut [Vec<Pose>]) {
    const POSITION: usize = 0;
    const ROTATION: usize = 1;

    let sprites = || poses.iter().flatten().map(|pose| &pose.nodes[0]);
    let moves = sprites().any(|sprite| sprite[POSITION] != poses[0][0].nodes[0][POSITION]);
    if moves && sprites().all(|sprite| sprite[ROTATION].value == float(0.0)) {
        for pose in poses.iter_mut().flatten() {
            pose.nodes[0][POSITION].name = "offset".into();
        }
    }
}
