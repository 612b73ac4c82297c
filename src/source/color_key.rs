//! Notices a colour that stands in for transparency.
//!
//! A colour key surrounds the art, and covers a fair share of the image but not all of it. The less
//! a colour looks like a key, the more of the border and of the image it must cover to be
//! suspected. Where a key is given, what it leaves may show that it is not enough.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use image::{Rgba, RgbaImage};
use itertools::{Itertools, iproduct};

use crate::error::{Warning, WarningKind};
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
const BLACK: [u8; 4] = [0, 0, 0, 255];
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Suspect {
    pub(crate) color: [u8; 3],
    pub(crate) tolerance: u8,
}

pub(crate) fn warning(file: &Path, suspect: Suspect) -> Warning {
    let key = hex_color(suspect.color);
    let mut fix = format!("add --color-key {key}");
    let mut cause = format!("it has no clear pixel, but #{key} looks like a colour key");
    if suspect.tolerance > 0 {
        cause = "it has no clear pixel, so the black around the art counts as solid".into();
        fix = format!("{fix} --color-tolerance {}", suspect.tolerance);
    }
    Warning::new(WarningKind::ColorKey, file, cause).with_fix(fix)
}

/// For an image whose keys leave some of its ground solid.
pub(crate) fn shortfall_warning(file: &Path, image: &RgbaImage, solid: &Solid) -> Option<Warning> {
    if !solid.has_color_key() || image.pixels().any(|pixel| pixel[3] < 255) {
        return None;
    }
    let left = Mask::from_image(image, solid);
    let (cause, fix) = if is_noisy(image, &left, solid) {
        (
            "much of what is left is nearly the colour key, as after lossy compression".into(),
            format!("--color-tolerance {NOISE}"),
        )
    } else {
        let key = hex_color(box_color(image, &left)?);
        (
            format!("the sprites lie in boxes of #{key}, which looks like a second colour key"),
            format!("--color-key {key}"),
        )
    };
    Some(Warning::new(WarningKind::ColorKey, file, cause).with_fix(format!("add {fix}")))
}

fn is_noisy(image: &RgbaImage, left: &Mask, solid: &Solid) -> bool {
    let tolerant = Solid {
        color_tolerance: NOISE,
        ..solid.clone()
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
    let inside = || iproduct!(top + 1..bottom, left + 1..right).map(|(y, x)| image.get_pixel(x, y));
    let share = inside().filter(|&pixel| pixel == ground).count() as f64 / inside().count() as f64;
    (has_corners && (BOX_GROUND_SHARE..1.0).contains(&share)).then_some([red, green, blue])
}

/// The colour that stands for "clear" in an image that has no clear pixel, if one seems to and
/// `solid` has no rule about colours yet.
pub(crate) fn suspect(image: &RgbaImage, has_alpha: bool, solid: &Solid) -> Option<Suspect> {
    let (pixels, _) = image.as_raw().as_chunks::<4>();
    let has_rule = solid.has_color_key() || solid.limits_colors();
    if has_rule || pixels.is_empty() || pixels.iter().any(|&[.., alpha]| alpha < 255) {
        return None;
    }
    let mut census = Census::new(image.dimensions(), commonest(border(image)));
    for row in pixels.chunks(image.width() as usize) {
        census.add_row(row);
    }
    census.suspect(has_alpha)
}

fn border(image: &RgbaImage) -> impl Iterator<Item = [u8; 4]> {
    let (width, height) = image.dimensions();
    let top_and_bottom = (0..width).flat_map(move |x| [(x, 0), (x, height - 1)]);
    let left_and_right = (0..height).flat_map(move |y| [(0, y), (width - 1, y)]);
    top_and_bottom
        .chain(left_and_right)
        .map(|(x, y)| image.get_pixel(x, y).0)
}

pub(crate) fn commonest(pixels: impl Iterator<Item = [u8; 4]>) -> [u8; 4] {
    let counts = pixels.counts().into_iter();
    // The colour itself breaks a tie, so that every run agrees.
    let most = counts.map(|(color, count)| (count, color)).max();
    most.unwrap_or_default().1
}

/// Counts the colours that could be a key in an opaque image, a row at a time.
pub(crate) struct Census {
    size: (u32, u32),
    rows_seen: u32,
    /// The likeliest key, apart from magenta and black.
    ground: [u8; 4],
    on_border: Counts,
    in_all: Counts,
}

#[derive(Default)]
struct Counts {
    pixels: u64,
    magenta: u64,
    ground: u64,
    near_black: u64,
    black: u64,
}

impl Counts {
    fn add(&mut self, pixels: &[[u8; 4]], ground: [u8; 4]) {
        // In 32 bits and without branches, these loops are vectorised.
        let of_color = |color: [u8; 4]| {
            pixels
                .iter()
                .map(|&pixel| u32::from(u32::from_le_bytes(pixel) == u32::from_le_bytes(color)))
                .sum::<u32>()
        };
        let is_dark =
            |&[red, green, blue, _]: &[u8; 4]| u32::from(red.max(green).max(blue) <= NEAR_BLACK);
        self.pixels += pixels.len() as u64;
        self.magenta += u64::from(of_color(MAGENTA));
        self.ground += u64::from(of_color(ground));
        self.black += u64::from(of_color(BLACK));
        self.near_black += u64::from(pixels.iter().map(is_dark).sum::<u32>());
    }

    fn share(&self, count: u64) -> f64 {
        count as f64 / self.pixels as f64
    }
}

impl Census {
    pub(crate) fn new(size: (u32, u32), ground: [u8; 4]) -> Self {
        Self {
            size,
            rows_seen: 0,
            ground,
            on_border: Counts::default(),
            in_all: Counts::default(),
        }
    }

    pub(crate) fn add_row(&mut self, row: &[[u8; 4]]) {
        let (_, height) = self.size;
        for edge in [0, height - 1] {
            if self.rows_seen == edge {
                self.on_border.add(row, self.ground);
            }
        }
        self.on_border
            .add(&[row[0], row[row.len() - 1]], self.ground);
        self.in_all.add(row, self.ground);
        self.rows_seen += 1;
    }

    pub(crate) fn suspect(&self, has_alpha: bool) -> Option<Suspect> {
        let exact = self.exact_key(has_alpha).filter(|&color| color != BLACK);
        let suspect = |[red, green, blue, _]: [u8; 4]| Suspect {
            color: [red, green, blue],
            tolerance: 0,
        };
        exact.map(suspect).or_else(|| self.black_ground())
    }

    fn exact_key(&self, has_alpha: bool) -> Option<[u8; 4]> {
        let Self {
            on_border, in_all, ..
        } = self;
        if MAGENTA_SHARE.contains(&in_all.share(in_all.magenta)) {
            return Some(MAGENTA);
        }
        let border_share = on_border.share(on_border.ground);
        let share = in_all.share(in_all.ground);
        let is_garish_key = is_garish(self.ground)
            && border_share >= GARISH_MIN_BORDER_SHARE
            && GARISH_SHARE.contains(&share);
        let is_plain_key =
            !has_alpha && border_share >= PLAIN_MIN_BORDER_SHARE && PLAIN_SHARE.contains(&share);
        (is_garish_key || is_plain_key).then_some(self.ground)
    }

    fn black_ground(&self) -> Option<Suspect> {
        let Self {
            on_border, in_all, ..
        } = self;
        let is_ground = on_border.share(on_border.near_black) >= PLAIN_MIN_BORDER_SHARE
            && BLACK_SHARE.contains(&in_all.share(in_all.near_black));
        let is_pure = in_all.black == in_all.near_black;
        is_ground.then_some(Suspect {
            color: [0; 3],
            tolerance: if is_pure { 0 } else { NEAR_BLACK },
        })
    }
}

/// Each channel is off, half or full, and the colour is no grey.
fn is_garish([red, green, blue, _]: [u8; 4]) -> bool {
    let is_grey = red == green && green == blue;
    !is_grey
        && [red, green, blue]
            .iter()
            .all(|level| matches!(level, 0 | 128 | 255))
}
