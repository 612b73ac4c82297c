//! Notices a colour that stands in for transparency.
//!
//! A colour key surrounds the art, and covers a fair share of the image but not all of it. The less
//! a colour looks like a key, the more of the border and of the image it must cover to be
//! suspected. Where a key is given, what it leaves may show that it is not enough.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use image::{Rgba, RgbaImage};

use crate::error::{Setting, Warning, WarningKind, phrase};
use crate::format::hex_color;
use crate::mask::islands::Islands;
use crate::mask::{Mask, Region, Solid};

/// Pure magenta is hardly ever paint, so a little of it anywhere is enough.
const MAGENTA: [u8; 4] = [255, 0, 255, 255];
const MAGENTA_SHARE: Range<f64> = 0.02..1.0;

/// For the other colours that old tools used as keys, such as pure green and teal.
const GARISH_MIN_BORDER_SHARE: f64 = 0.5;
const GARISH_SHARE: Range<f64> = 0.1..1.0;

/// For any colour, in a file that has no other way to say "clear".
const PLAIN_MIN_BORDER_SHARE: f64 = 0.8;
const PLAIN_SHARE: Range<f64> = 0.35..0.97;

/// Art that is meant to be added to the screen lies on black, and fades into it. Compression adds
/// noise of about this much to a channel.
const NEAR_BLACK: u8 = 24;
const BLACK_SHARE: Range<f64> = 0.35..0.995;

/// JPEG leaves noise of up to about this much to a channel beside a sharp edge.
const NOISE: u8 = 96;
/// A key is noisy if this share of what it leaves is that near to it, in this many shades or more.
/// Paint that happens to be near has few.
const NOISY_SHARE: f64 = 0.2;
const NOISY_SHADES: usize = 32;

/// A second key fills boxes round the sprites. They must make up this share of what the first key
/// leaves, and the colour this share of each one's inside.
const BOXED_SHARE: f64 = 0.5;
const BOX_GROUND_SHARE: f64 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct Suspect {
    pub(super) color: [u8; 3],
    tolerance: u8,
}

pub(super) fn warning(file: &Path, suspect: Suspect) -> Warning {
    let key = hex_color(suspect.color);
    let mut fix = phrase!["add ", Setting::ColorKey.to(&key)];
    let mut cause = format!("it has no clear pixel, but #{key} looks like a colour key");
    if suspect.tolerance > 0 {
        cause = "it has no clear pixel, so the black around the art counts as solid".into();
        fix = phrase![fix, " ", Setting::ColorTolerance.to(suspect.tolerance)];
    }
    Warning::new(WarningKind::ColorKey, file, cause).with_fix(fix)
}

/// For an image whose keys leave some of its ground solid.
pub(super) fn shortfall_warning(file: &Path, image: &RgbaImage, solid: &Solid) -> Option<Warning> {
    if !solid.has_color_key() || image.pixels().any(|pixel| pixel[3] < 255) {
        return None;
    }
    let left = Mask::from_image(image, solid);
    let (cause, fix) = if is_noisy(image, &left, solid) {
        (
            "much of what is left is nearly the colour key, as after lossy compression".into(),
            Setting::ColorTolerance.to(NOISE),
        )
    } else {
        let key = hex_color(box_color(image, &left)?);
        (
            format!("the sprites lie in boxes of #{key}, which looks like a second colour key"),
            Setting::ColorKey.to(key),
        )
    };
    Some(Warning::new(WarningKind::ColorKey, file, cause).with_fix(phrase!["add ", fix]))
}

fn is_noisy(image: &RgbaImage, left: &Mask, solid: &Solid) -> bool {
    let tolerant = Solid {
        color_tolerance: NOISE,
        ..*solid
    };
    let mut shades = HashSet::new();
    let mut near = 0u64;
    for &Rgba(pixel) in image
        .pixels()
        .filter(|pixel| tolerant.is_keyed(pixel.0) && !solid.is_keyed(pixel.0))
    {
        near += 1;
        if shades.len() < NOISY_SHADES {
            shades.insert(pixel);
        }
    }
    shades.len() >= NOISY_SHADES && near as f64 >= NOISY_SHARE * left.count() as f64
}

fn box_color(image: &RgbaImage, left: &Mask) -> Option<[u8; 3]> {
    let mut areas: HashMap<[u8; 3], u64> = HashMap::new();
    for island in Islands::find(left, 0).list {
        if island.pixels == island.bounds.area()
            && let Some(color) = ground_of_box(image, island.bounds)
        {
            *areas.entry(color).or_default() += island.pixels;
        }
    }
    let (color, area) = areas
        .into_iter()
        .max_by_key(|&(color, area)| (area, color))?;
    (area as f64 >= BOXED_SHARE * left.count() as f64).then_some(color)
}

/// The colour of all four corners of the box, if it also fills much of the inside, but not all.
fn ground_of_box(image: &RgbaImage, bounds: Region) -> Option<[u8; 3]> {
    let [left, top, right, bottom] = [bounds.x, bounds.y, bounds.right() - 1, bounds.bottom() - 1];
    let ground @ &Rgba([red, green, blue, _]) = image.get_pixel(left, top);
    let has_corners = [(right, top), (left, bottom), (right, bottom)]
        .iter()
        .all(|&(x, y)| image.get_pixel(x, y) == ground);
    let inside =
        || (top + 1..bottom).flat_map(|y| (left + 1..right).map(move |x| image.get_pixel(x, y)));
    let share = inside().filter(|&pixel| pixel == ground).count() as f64 / inside().count() as f64;
    (has_corners && (BOX_GROUND_SHARE..1.0).contains(&share)).then_some([red, green, blue])
}

/// The colour that stands for "clear" in an image that has no clear pixel, if one seems to and
/// `solid` has no rule about colours yet.
pub(super) fn suspect(image: &RgbaImage, has_alpha: bool, solid: &Solid) -> Option<Suspect> {
    let (pixels, _) = image.as_raw().as_chunks::<4>();
    let has_rule = solid.has_color_key() || solid.only_color.is_some();
    if has_rule || pixels.is_empty() || pixels.iter().any(|&[.., alpha]| alpha < 255) {
        return None;
    }
    let exact = exact_key(image, has_alpha).filter(|&color| color != [0; 3]);
    exact
        .map(|color| Suspect {
            color,
            tolerance: 0,
        })
        .or_else(|| black_ground(image))
}

fn black_ground(image: &RgbaImage) -> Option<Suspect> {
    let is_dark = |pixel: &[u8; 4]| pixel[..3].iter().all(|&level| level <= NEAR_BLACK);
    let on_border = border(image).filter(is_dark).count() as f64 / border(image).count() as f64;
    if on_border < PLAIN_MIN_BORDER_SHARE {
        return None;
    }
    let (pixels, _) = image.as_raw().as_chunks::<4>();
    let dark = || pixels.iter().copied().filter(is_dark);
    let is_pure = dark().all(|pixel| pixel[..3] == [0; 3]);
    let suspect = Suspect {
        color: [0; 3],
        tolerance: if is_pure { 0 } else { NEAR_BLACK },
    };
    BLACK_SHARE
        .contains(&(dark().count() as f64 / pixels.len() as f64))
        .then_some(suspect)
}

fn border(image: &RgbaImage) -> impl Iterator<Item = [u8; 4]> {
    let (width, height) = image.dimensions();
    let top_and_bottom = (0..width).flat_map(move |x| [(x, 0), (x, height - 1)]);
    let left_and_right = (0..height).flat_map(move |y| [(0, y), (width - 1, y)]);
    top_and_bottom
        .chain(left_and_right)
        .map(|(x, y)| image.get_pixel(x, y).0)
}

fn exact_key(image: &RgbaImage, has_alpha: bool) -> Option<[u8; 3]> {
    let (pixels, _) = image.as_raw().as_chunks::<4>();
    let covers = |color: [u8; 4], shares: Range<f64>| {
        let count = pixels.iter().filter(|&&pixel| pixel == color).count();
        shares.contains(&(count as f64 / pixels.len() as f64))
    };
    let without_alpha = |[red, green, blue, _]: [u8; 4]| [red, green, blue];
    if covers(MAGENTA, MAGENTA_SHARE) {
        return Some(without_alpha(MAGENTA));
    }
    let (color, border_share) = commonest_on_border(image)?;
    let is_garish_key =
        is_garish(color) && border_share >= GARISH_MIN_BORDER_SHARE && covers(color, GARISH_SHARE);
    let is_plain_key =
        || !has_alpha && border_share >= PLAIN_MIN_BORDER_SHARE && covers(color, PLAIN_SHARE);
    (is_garish_key || is_plain_key()).then_some(without_alpha(color))
}

/// The colour, and its share of the border.
fn commonest_on_border(image: &RgbaImage) -> Option<([u8; 4], f64)> {
    let (width, height) = image.dimensions();
    let mut counts: HashMap<[u8; 4], u32> = HashMap::new();
    for color in border(image) {
        *counts.entry(color).or_default() += 1;
    }
    // The colour itself breaks a tie, so that every run agrees.
    let (color, count) = counts
        .into_iter()
        .max_by_key(|&(color, count)| (count, color))?;
    Some((color, f64::from(count) / f64::from(2 * (width + height))))
}

/// Each channel is off, half or full, and the colour is no grey.
fn is_garish([red, green, blue, _]: [u8; 4]) -> bool {
    let is_grey = red == green && green == blue;
    !is_grey
        && [red, green, blue]
            .iter()
            .all(|level| matches!(level, 0 | 128 | 255))
}
