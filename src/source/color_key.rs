//! Notices a colour that stands in for transparency.

use std::collections::HashMap;
use std::path::Path;

use image::RgbaImage;

use crate::error::{Warning, WarningKind};

pub(super) fn warning(file: &Path, [red, green, blue]: [u8; 3]) -> Warning {
    let key = format!("{red:02x}{green:02x}{blue:02x}");
    Warning::new(
        WarningKind::ColorKey,
        file,
        format!("it has no clear pixel, but #{key} looks like a colour key; add --color-key {key}"),
    )
}

/// The colour that stands for "clear" in an image that has no clear pixel, if one seems to.
pub(super) fn suspect(image: &RgbaImage, has_alpha: bool) -> Option<[u8; 3]> {
    const MAGENTA: [u8; 4] = [255, 0, 255, 255];
    let (pixels, (width, height)) = (image.as_raw().as_chunks::<4>().0, image.dimensions());
    if pixels.is_empty() || pixels.iter().any(|pixel| pixel[3] < 255) {
        return None;
    }
    let share = |color: [u8; 4]| {
        pixels.iter().filter(|&&pixel| pixel == color).count() as f64 / pixels.len() as f64
    };
    let border = (0..width)
        .flat_map(|x| [(x, 0), (x, height - 1)])
        .chain((0..height).flat_map(|y| [(0, y), (width - 1, y)]));
    let mut counts: HashMap<[u8; 4], u32> = HashMap::new();
    border.for_each(|(x, y)| *counts.entry(image.get_pixel(x, y).0).or_default() += 1);
    let (commonest, count) = counts
        .into_iter()
        .max_by_key(|&(color, count)| (count, color))?;
    let of_border = f64::from(count) / f64::from(2 * (width + height));
    let garish = commonest[..3]
        .iter()
        .all(|level| matches!(level, 0 | 128 | 255))
        && commonest[..2] != commonest[1..3];
    let key = if (0.02..1.0).contains(&share(MAGENTA)) {
        MAGENTA
    } else if garish && of_border >= 0.5 && (0.1..1.0).contains(&share(commonest))
        || !has_alpha && of_border >= 0.8 && (0.35..0.97).contains(&share(commonest))
    {
        commonest
    } else {
        return None;
    };
    Some([key[0], key[1], key[2]])
}
