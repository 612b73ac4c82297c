//! New sheets, for frames that an engine cannot draw as they are stored.
//!
//! Frames go on in their order, upright, in rows: shelf packing. An animation's frames are much of
//! a size, so nothing cleverer would save much.

use image::{RgbaImage, imageops};

use crate::mask::Region;
use crate::source::Frame;

/// In px: what any graphics card takes. A larger frame gets a sheet of its own.
const MAX_SIDE: u32 = 4096;
/// Clear px between frames, so that a filtered texture does not bleed from one to the next.
const PADDING: u32 = 2;

/// A frame on a sheet.
pub(crate) struct Packed<'a> {
    pub(crate) frame: &'a Frame,
    /// The part of its canvas that is there.
    pub(crate) part: Region,
    /// Where on the sheet that part is.
    pub(crate) region: Region,
}

#[derive(Default)]
pub(crate) struct Sheet<'a> {
    pub(crate) frames: Vec<Packed<'a>>,
    /// Where the next frame goes, if it fits in the current row.
    next_x: u32,
    row_top: u32,
    row_height: u32,
}

impl<'a> Sheet<'a> {
    /// Returns whether there was room. An empty sheet has room for anything.
    fn add(&mut self, frame: &'a Frame, part: Region) -> bool {
        let Region { w, h, .. } = part;
        if self.next_x > 0 && self.next_x + w > MAX_SIDE {
            self.next_x = 0;
            self.row_top += self.row_height + PADDING;
            self.row_height = 0;
        }
        if self.row_top > 0 && self.row_top + h > MAX_SIDE {
            return false;
        }
        let region = Region::new(self.next_x, self.row_top, w, h);
        self.frames.push(Packed {
            frame,
            part,
            region,
        });
        self.next_x += w + PADDING;
        self.row_height = self.row_height.max(h);
        true
    }

    pub(crate) fn draw(&self) -> RgbaImage {
        let regions = self.frames.iter().map(|packed| packed.region);
        let size = regions.fold(Region::whole((1, 1)), Region::union);
        let mut pixels = RgbaImage::new(size.w, size.h);
        for packed in &self.frames {
            let Region { x, y, .. } = packed.region;
            let picture = packed.frame.picture(packed.part);
            imageops::replace(&mut pixels, &picture, x.into(), y.into());
        }
        pixels
    }
}

/// Canvases stay whole while they fit on one sheet, which is easiest to work with. Beyond that
/// they are trimmed, so that a small sprite on a large canvas does not fill the graphics card.
pub(crate) fn pack<'a>(frames: &[&'a Frame]) -> Vec<Sheet<'a>> {
    let whole_area: u64 = frames.iter().map(|frame| frame.canvas().area()).sum();
    let trims = whole_area > u64::from(MAX_SIDE).pow(2);
    let mut sheets: Vec<Sheet> = Vec::new();
    for &frame in frames {
        let part = if trims { frame.colored } else { frame.canvas() };
        if !sheets
            .last_mut()
            .is_some_and(|sheet| sheet.add(frame, part))
        {
            let mut sheet = Sheet::default();
            sheet.add(frame, part);
            sheets.push(sheet);
        }
    }
    sheets
}
