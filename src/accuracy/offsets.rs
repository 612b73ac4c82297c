//! Sets of whole-pixel offsets of an opponent against a frame.

use super::spectrum;
use crate::geometry::Rect;
use crate::geometry::rounded::Rounded;
use crate::mask::{Bitmap, Mask, Runs};

/// The offsets from `left`, `top` onwards whose bit is set.
#[derive(Clone, Debug)]
pub(crate) struct OffsetSet {
    pub(crate) left: i32,
    pub(crate) top: i32,
    pub(crate) bits: Bitmap,
}

impl OffsetSet {
    /// Where the pixels of two masks, neither empty, share area.
    pub(super) fn of_pixels(frame: &Mask, opponent: &Mask) -> Self {
        let (ours, theirs) = (frame.bounds(), opponent.bounds());
        let bits = by_runs(frame.bits(), opponent.bits())
            .unwrap_or_else(|| spectrum::hits(frame.bits(), opponent.bits()));
        Self {
            left: ours.x as i32 + 1 - theirs.right() as i32,
            top: ours.y as i32 + 1 - theirs.bottom() as i32,
            bits,
        }
    }

    /// Where some part of `ours` overlaps some part of `theirs`, within `window`.
    pub(super) fn of_parts(ours: &[Rounded], theirs: &[Rounded], window: Rect) -> Self {
        let (left, top) = (window.x as i32, window.y as i32);
        let mut bits = Bitmap::new(window.w as usize, window.h as usize);
        for (a, b) in ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
            a.offsets_meeting(b).lattice_rows(|y, first, last| {
                if (top..top + window.h as i32).contains(&y) {
                    bits.fill(
                        (y - top) as usize,
                        (first - left).max(0) as usize
                            ..(last + 1 - left).clamp(0, window.w as i32) as usize,
                    );
                }
            });
        }
        Self { left, top, bits }
    }

    /// The same set in a `window` that holds all of it, with each offset grown by `spread` on every side.
    pub(super) fn within(&self, window: Rect, spread: usize) -> Self {
        let (left, top) = (window.x as i32, window.y as i32);
        let (dx, dy) = ((self.left - left) as usize, (self.top - top) as usize);
        let mut bits = Bitmap::new(window.w as usize, window.h as usize);
        for y in 0..self.bits.height() {
            for run in self.bits.runs(y) {
                (y + dy - spread..=y + dy + spread)
                    .for_each(|y| bits.fill(y, run.start + dx - spread..run.end + dx + spread));
            }
        }
        Self { left, top, bits }
    }

    /// The block of offsets that has bits, each offset standing for the unit square right of and below it.
    pub(crate) fn window(&self) -> Rect {
        Rect {
            x: self.left.into(),
            y: self.top.into(),
            w: self.bits.width() as f64,
            h: self.bits.height() as f64,
        }
    }

    pub(crate) fn contains(&self, x: i32, y: i32) -> bool {
        self.bits.get(
            x.wrapping_sub(self.left) as usize,
            y.wrapping_sub(self.top) as usize,
        )
    }
}

/// Each pair of runs hits over one interval of one row of offsets. Gives up when a Fourier transform would be quicker.
fn by_runs(ours: &Bitmap, theirs: &Bitmap) -> Option<Bitmap> {
    let (a, b) = (
        Runs::placed(ours, theirs.width() as i32 - 1, 0),
        Runs::placed(theirs, 0, 0),
    );
    let extents = |runs: &Runs| -> Vec<(i32, i32)> {
        let extent = |y| {
            runs.row(y)
                .first()
                .zip(runs.row(y).last())
                .map(|(first, last)| (first.start, last.end - 1))
        };
        // An empty row gets an extent that lies inside any interval.
        runs.rows()
            .map(|y| extent(y).unwrap_or((1 << 20, -(1 << 20))))
            .collect()
    };
    let (a_extents, b_extents) = (extents(&a), extents(&b));
    let mut bits = Bitmap::new(
        ours.width() + theirs.width() - 1,
        ours.height() + theirs.height() - 1,
    );
    let height = bits.height();
    let allowance = 4 * bits.width() + 512;
    let mut credit = (allowance * (height / 16 + 16)) as i64;
    // Rows are taken in a scattered order, so that a hopeless mask shows itself early.
    for row in (0..8).flat_map(|phase| (phase..height).step_by(8).rev()) {
        let dy = row as i32 + 1 - theirs.height() as i32;
        let rows =
            dy.max(0) as usize..(theirs.height() as i32 + dy).min(ours.height() as i32) as usize;
        let (own, other) = (
            &a_extents[rows.clone()],
            &b_extents[(rows.start as i32 - dy) as usize..][..rows.len()],
        );
        let reach = |i: usize| (own[i].0 - other[i].1, own[i].1 - other[i].0);
        let (least, most) = (0..own.len())
            .map(reach)
            .fold((i32::MAX, i32::MIN), |all, each| {
                (all.0.min(each.0), all.1.max(each.1))
            });
        // The longest stretch known to hit, from its first offset to its last. It is written out at the end.
        let mut known = (0, -1);
        let farthest = [
            (0..own.len()).find(|&i| reach(i).0 == least),
            (0..own.len()).find(|&i| reach(i).1 == most),
        ];
        for i in farthest.into_iter().flatten().chain(0..own.len()) {
            if known.0 <= reach(i).0 && reach(i).1 <= known.1 {
                if known == (least, most) {
                    break;
                }
                continue;
            }
            let y = (rows.start + i) as i32;
            for p in a.row(y) {
                credit -= 1;
                if known.0 <= p.start - other[i].1 && p.end - 1 - other[i].0 <= known.1 {
                    continue;
                }
                credit -= b.row(y - dy).len() as i64;
                for q in b.row(y - dy) {
                    let mut span = (p.start - q.end + 1, p.end - 1 - q.start);
                    if span.0 <= known.1 + 1 && known.0 <= span.1 + 1 {
                        known = (known.0.min(span.0), known.1.max(span.1));
                        continue;
                    }
                    if span.1 - span.0 > known.1 - known.0 {
                        std::mem::swap(&mut span, &mut known);
                    }
                    bits.fill(row, span.0 as usize..(span.1 + 1) as usize);
                }
            }
            if credit < 0 {
                return None;
            }
        }
        bits.fill(row, known.0 as usize..(known.1 + 1) as usize);
        credit += allowance as i64;
    }
    Some(bits)
}
