//! A frame's picture as the page holds it. It takes a tenth of the memory of its colours.

use image::{Pixel, RgbaImage};

use crate::files::own_images::encode_quick_png;

/// Art of a mean brightness beyond these would vanish on light checks, or on dark ones.
const PALE: u64 = 180;
const DARK: u64 = 75;

pub(crate) struct Preview {
    pub(crate) png: Box<[u8]>,
    /// `pale`, `dark` or nothing.
    pub(crate) tone: &'static str,
}

impl Preview {
    pub(super) fn of(colors: &RgbaImage) -> Self {
        let mut brightness = 0;
        let mut opacity = 0;
        for pixel in colors.pixels().filter(|pixel| pixel[3] > 0) {
            brightness += u64::from(pixel.to_luma()[0]) * u64::from(pixel[3]);
            opacity += u64::from(pixel[3]);
        }
        Self {
            png: encode_quick_png(colors).into(),
            tone: match brightness / opacity.max(1) {
                PALE.. => "pale",
                ..=DARK => "dark",
                _ => "",
            },
        }
    }
}
