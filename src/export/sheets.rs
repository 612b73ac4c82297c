//! New sheets, for frames that an engine cannot draw as they are stored.
//!
//! Frames go on in their order, upright and untrimmed, in rows: shelf packing. An animation's
//! frames are all of one size, so nothing cleverer would save much.

use image::{RgbaImage, imageops};

use crate::mask::Region;
use crate::source::Frame;

/// In px: what any graphics card takes. A larger frame gets a sheet of its own.
const MAX_SIDE: u32 = 4096;
/// Clear px between frames, so that a filtered texture does not bleed from one to the next.
const PADDING: u32 = 2;

/// Frames, each with where its whole canvas lies.
#[derive(Default)]
pub(super) struct Sheet<'a> {
    pub(super) frames: Vec<(&'a Frame, Region)>,
    /// Where the next frame goes, if it fits in the current row.
    next_x: u32,
    row_top: u32,
    row_height: u32,
}

impl<'a> Sheet<'a> {
    /// Returns whether there was room. An empty sheet has room for anything.
    fn add(&mut self, frame: &'a Frame) -> bool {
        let (w, h) = frame.mask.size();
        if self.next_x > 0 && self.next_x + w > MAX_SIDE {
            self.next_x = 0;
            self.row_top += self.row_height + PADDING;
            self.row_height = 0;
        }
        if self.row_top > 0 && self.row_top + h > MAX_SIDE {
            return false;
        }
        self.frames
            .push((frame, Region::new(self.next_x, self.row_top, w, h)));
        self.next_x += w + PADDING;
        self.row_height = self.row_height.max(h);
        true
    }

    pub(super) fn draw(&self) -> RgbaImage {
        let regions = self.frames.iter().map(|&(_, region)| region);
        let size = regions.fold(Region::whole((1, 1)), Region::union);
        let mut pixels = RgbaImage::new(size.w, size.h);
        for (frame, region) in &self.frames {
            imageops::replace(
                &mut pixels,
                &frame.picture(),
                region.x.into(),
                region.y.into(),
            );
        }
        pixels
    }
}

pub(super) fn pack<'a>(frames: impl IntoIterator<Item = &'a Frame>) -> Vec<Sheet<'a>> {
    let mut sheets: Vec<Sheet> = Vec::new();
    for frame in frames {
        if !sheets.last_mut().is_some_and(|sheet| sheet.add(frame)) {
            let mut sheet = Sheet::default();
            sheet.add(frame);
            sheets.push(sheet);
        }
    }
    sheets
}
