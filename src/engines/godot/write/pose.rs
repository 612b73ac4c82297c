//! The nodes' properties while one frame shows.

use std::f64::consts::{FRAC_PI_2, PI};

use super::syntax::{Property, call, float, vector};
use super::textures::TextureRegion;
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
