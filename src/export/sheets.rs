//! New sheets, for frames that an engine cannot draw as they are stored.

use image::{RgbaImage, imageops};

use crate::mask::Region;
use crate::source::Frame;

/// What any graphics card takes. A larger frame gets a sheet of its own.
const SIDE: u32 = 4096;
const PADDING: u32 = 2;

pub(super) struct Sheet<K> {
    pub(super) pixels: RgbaImage,
    /// Where each frame's whole canvas lies, under the key that it came with.
    pub(super) regions: Vec<(K, Region)>,
}

/// Upright and untrimmed, in rows.
pub(super) fn pack<K>(frames: Vec<(K, &Frame)>) -> Vec<Sheet<K>> {
    let mut pages: Vec<Vec<(K, &Frame, Region)>> = Vec::new();
    let (mut x, mut y, mut row_height) = (0, 0, 0);
    for (key, frame) in frames {
        let (w, h) = frame.mask.size();
        if x > 0 && x + w > SIDE {
            (x, y, row_height) = (0, y + row_height + PADDING, 0);
        }
        match pages.last_mut().filter(|_| y == 0 || y + h <= SIDE) {
            Some(page) => page.push((key, frame, Region { x, y, w, h })),
            None => {
                (x, y, row_height) = (0, 0, 0);
                pages.push(vec![(key, frame, Region { x, y, w, h })]);
            }
        }
        (x, row_height) = (x + w + PADDING, row_height.max(h));
    }
    let draw = |page: Vec<(K, &Frame, Region)>| {
        let size = page
            .iter()
            .fold(Region::whole((1, 1)), |size, placed| size.union(placed.2));
        let mut pixels = RgbaImage::new(size.w, size.h);
        page.iter().for_each(|(_, frame, region)| {
            imageops::replace(
                &mut pixels,
                &frame.picture(),
                region.x.into(),
                region.y.into(),
            )
        });
        Sheet {
            pixels,
            regions: page
                .into_iter()
                .map(|(key, _, region)| (key, region))
                .collect(),
        }
    };
    pages.into_iter().map(draw).collect()
}
