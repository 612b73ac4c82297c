//! A mask under a transform, whose pixels are worked out only where they are asked for.
//!
//! Each look at a pixel also tells how far round it all pixels are alike. So finding the rect, a
//! row's ends or a hit takes a few looks near the art's edge, in place of one for every pixel.

use std::ops::Range;

use super::clearance::Clearance;
use super::sampler::Sampler;
use super::span::Span;
use super::strips::whole_offsets;
use super::{Bitmap, Lattice, Mask, Region, Transform, hull};
use crate::error::Result;
use crate::geometry::{Point, Rect, ring};

/// What turning needs to know of a mask's bits. It is worked out once for all its turns.
#[derive(Debug)]
pub(super) struct Survey {
    pub(super) clearance: Clearance,
    /// From the rect's corner.
    hull: Vec<Point>,
}

impl Survey {
    pub(super) fn of(bits: &Bitmap) -> Self {
        Self {
            clearance: Clearance::of(bits),
            hull: hull::of_bits(bits, Point::default()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TurnedMask {
    pub(crate) source: Mask,
    pub(crate) transform: Transform,
    pub(crate) lattice: Lattice,
    /// The rect of its solid pixels, on the lattice. It is of size 0 if there are none.
    pub(crate) bounds: Region,
}

impl TurnedMask {
    /// Fails as [`Lattice::new`] does.
    pub(crate) fn new(mask: &Mask, transform: &Transform, max_pixels: u64) -> Result<Self> {
        let mut turned = Self {
            source: mask.clone(),
            transform: *transform,
            lattice: Lattice::new(mask, transform, max_pixels)?,
            bounds: Region::default(),
        };
        if turned.is_unturned() {
            turned.bounds = Region::whole(turned.lattice.size);
        } else if !mask.is_empty() {
            turned.bounds = turned.find_bounds().unwrap_or_default();
        }
        Ok(turned)
    }

    /// Whether its pixels are just those of its source.
    pub(crate) fn is_unturned(&self) -> bool {
        self.lattice.only_crops(&self.source)
    }

    fn sampler(&self) -> Sampler<'_> {
        Sampler::new(&self.source, &self.lattice)
    }

    /// The hull of its source, on a scale where the middles of the lattice's pixels are whole numbers.
    /// No pixel outside it is solid.
    fn source_hull(&self) -> Vec<Point> {
        let place = self.transform.placing(self.source.size());
        let corner = self.source.bounds().corner();
        let first_middle = self.lattice.corner + Point::new(0.5, 0.5);
        let on_lattice = |&point: &Point| place(point + corner) - first_middle;
        self.source.survey().hull.iter().map(on_lattice).collect()
    }

    /// Looks along each side's lines from where the hull starts, until one has a solid pixel.
    fn find_bounds(&self) -> Option<Region> {
        let sampler = self.sampler();
        let hull = self.source_hull();
        let reach = Rect::around(&hull);
        let (width, height) = self.lattice.size;

        let in_row = |&y: &u32| {
            let span = Span::on_line(ring::edges(&hull), y);
            span.whole_numbers(width).any(|x| sampler.is_solid(x, y))
        };
        let in_column = |&x: &u32| {
            let transposed = |point: Point| Point::new(point.y, point.x);
            let edges = ring::edges(&hull).map(|(start, end)| (transposed(start), transposed(end)));
            Span::on_line(edges, x)
                .whole_numbers(height)
                .any(|y| sampler.is_solid(x, y))
        };
        let rows = Span::between(reach.y, reach.bottom()).whole_numbers(height);
        let columns = Span::between(reach.x, reach.right()).whole_numbers(width);
        let top = rows.clone().find(in_row)?;
        let bottom = rows.rev().find(in_row)?;
        let left = columns.clone().find(in_column)?;
        let right = columns.rev().find(in_column)?;
        Some(Region::new(left, top, right + 1 - left, bottom + 1 - top))
    }

    /// Whether `point`, from its rect's corner, lies in a solid pixel.
    pub(crate) fn covers(&self, point: Point) -> bool {
        let Region { x, y, w, h } = self.bounds;
        let is_in_rect = (0.0..w.into()).contains(&point.x) && (0.0..h.into()).contains(&point.y);
        is_in_rect && {
            let (x, y) = self.lattice.source(x + point.x as u32, y + point.y as u32);
            self.source.get(x, y)
        }
    }

    /// All its pixels, on a canvas that is its lattice.
    pub(crate) fn to_mask(&self) -> Mask {
        let bits = if self.is_unturned() {
            self.source.bits.clone()
        } else {
            self.to_bits().into()
        };
        Mask {
            size: self.lattice.size,
            bounds: self.bounds,
            bits,
        }
    }

    fn to_bits(&self) -> Bitmap {
        let Region {
            x: left,
            y: top,
            w,
            h,
        } = self.bounds;
        let sampler = self.sampler();
        let mut bits = Bitmap::new(w as usize, h as usize);
        for y in 0..h {
            let mut x = 0;
            while x < w {
                let look = sampler.look(left + x, top + y);
                let end = w.min(x.saturating_add(sampler.stride(look)));
                if look.is_solid {
                    bits.fill(y as usize, x as usize..end as usize);
                }
                x = end;
            }
        }
        bits
    }

    /// The clockwise convex hull of its solid squares, on the lattice.
    pub(crate) fn hull(&self) -> Vec<Point> {
        if self.is_unturned() {
            return hull::of_bits(self.source.bits(), Point::default());
        }
        let (width, height) = self.lattice.size;
        let mut spans = vec![Span::EMPTY; height as usize];
        for (start, end) in ring::edges(&self.source_hull()) {
            for y in Span::between(start.y, end.y).whole_numbers(height) {
                spans[y as usize].take_in(start, end, y);
            }
        }
        let sampler = self.sampler();
        let extent = |y: u32| {
            let Range { start, end } = spans[y as usize].whole_numbers(width);
            let count = end.saturating_sub(start);
            let before = sampler.clear_steps(count, |step| (start + step, y))?;
            let after = sampler.clear_steps(count, |step| (end - 1 - step, y))?;
            Some((
                y as usize,
                (start + before) as usize..(end - after) as usize,
            ))
        };
        let mut rows = Vec::with_capacity(self.bounds.h as usize);
        rows.extend((self.bounds.y..self.bounds.bottom()).filter_map(extent));
        hull::of_rows(&rows, Point::default())
    }

    /// Whether any area is shared with `other`, whose rect's corner is `dx`, `dy` subpixels from ours.
    pub(crate) fn hits(&self, other: &Self, dx: i64, dy: i64) -> bool {
        let ours = self.sampler();
        let theirs = other.sampler();
        // From our lattice to theirs, for each whole offset that the fractional one covers.
        let mut shifts = whole_offsets(dx, dy).map(|offset| {
            let x = i64::from(other.bounds.x) - i64::from(self.bounds.x) - i64::from(offset.x);
            let y = i64::from(other.bounds.y) - i64::from(self.bounds.y) - i64::from(offset.y);
            [x, y]
        });
        let mut search = HitSearch {
            ours,
            theirs,
            shift: [0; 2],
        };
        let area = |shift: [i64; 2]| shared_region(self.bounds, other.bounds, shift);
        shifts.any(|shift| {
            search.shift = shift;
            area(shift).is_some_and(|area| search.finds_hit_in(area))
        })
    }
}

/// The part of `ours` that lies in `theirs` once it is moved by `shift`.
fn shared_region(ours: Region, theirs: Region, [dx, dy]: [i64; 2]) -> Option<Region> {
    let left = i64::from(ours.x).max(i64::from(theirs.x) - dx);
    let top = i64::from(ours.y).max(i64::from(theirs.y) - dy);
    let right = i64::from(ours.right()).min(i64::from(theirs.right()) - dx);
    let bottom = i64::from(ours.bottom()).min(i64::from(theirs.bottom()) - dy);
    let [x, y, w, h] = [left, top, right - left, bottom - top].map(|px| px as u32);
    (left < right && top < bottom).then(|| Region::new(x, y, w, h))
}

/// Looks for a pixel that is solid in two masks.
struct HitSearch<'a> {
    ours: Sampler<'a>,
    theirs: Sampler<'a>,
    /// From our lattice to theirs.
    shift: [i64; 2],
}

impl HitSearch<'_> {
    /// The middle of `area` may show a hit, or that there is none in it. Otherwise it is halved.
    fn finds_hit_in(&self, area: Region) -> bool {
        let x = area.x + area.w / 2;
        let y = area.y + area.h / 2;
        let ours = self.ours.look(x, y);
        let theirs = self.theirs.look(
            (i64::from(x) + self.shift[0]) as u32,
            (i64::from(y) + self.shift[1]) as u32,
        );
        if ours.is_solid & theirs.is_solid {
            return true;
        }
        if self.ours.is_clear_all_over(ours, area) | self.theirs.is_clear_all_over(theirs, area) {
            return false;
        }
        let [first, second] = area.halves();
        self.finds_hit_in(first) || self.finds_hit_in(second)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::mask::Strips;

    /// Blobs with holes and specks. A few are large enough for a field of wide cells.
    fn random_mask(rng: &mut Rng) -> Mask {
        let max_side = if rng.u8(..20) == 0 { 600 } else { 40 };
        let (width, height) = (rng.u32(1..max_side), rng.u32(1..60));
        let discs = [0; 4].map(|_| (rng.u32(..width), rng.u32(..height), rng.u32(..max_side / 2)));
        let speck_rate = rng.choice([0.0, 0.0, 0.003, 0.2]).unwrap();
        Mask::from_fn(width, height, |x, y| {
            let is_in = |disc: &&(u32, u32, u32)| {
                x.abs_diff(disc.0).pow(2) + y.abs_diff(disc.1).pow(2) < disc.2.pow(2)
            };
            (discs.iter().filter(is_in).count() % 2 == 1) ^ (rng.f64() < speck_rate)
        })
    }

    fn random_turn(rng: &mut Rng) -> TurnedMask {
        let mut factor = || {
            rng.choice([1.0, 1.0, 1.0, -1.0, 2.0, 0.5, 0.13, -2.7])
                .unwrap()
        };
        let scale = Point::new(factor(), factor());
        let any_angle = rng.f64() * 360.0;
        let transform = Transform {
            origin: rng
                .choice([[0.0, 0.0], [0.5, 0.5], [0.37, -1.2]])
                .unwrap()
                .into(),
            flip_x: rng.bool(),
            flip_y: rng.bool(),
            scale,
            rotation: rng
                .choice([0.0, 90.0, 45.0, 180.001, any_angle, any_angle])
                .unwrap(),
        };
        TurnedMask::new(&random_mask(rng), &transform, u64::MAX).unwrap()
    }

    fn sampled_in_full(turned: &TurnedMask) -> Mask {
        let (width, height) = turned.lattice.size;
        Mask::from_fn(width, height, |x, y| {
            let (x, y) = turned.lattice.source(x, y);
            turned.source.get(x, y)
        })
    }

    #[test]
    fn a_few_looks_give_what_sampling_every_pixel_gives() {
        let mut rng = Rng::with_seed(1);
        let mut verdicts = [0; 2];
        for _ in 0..600 {
            let pair = [random_turn(&mut rng), random_turn(&mut rng)];
            let masks = pair.each_ref().map(sampled_in_full);
            assert_eq!(pair[0].to_mask(), masks[0], "{:?}", pair[0].transform);
            if masks.iter().any(Mask::is_empty) {
                continue;
            }
            assert_eq!(pair[0].hull(), masks[0].hull());
            let [ours, theirs] = masks.each_ref().map(|mask| Strips::new(mask.bits()));
            let [our_size, their_size] = pair
                .each_ref()
                .map(|turned| [turned.bounds.w, turned.bounds.h].map(i64::from));
            for _ in 0..40 {
                let [dx, dy] = [0, 1].map(|axis| {
                    256 * rng.i64(-their_size[axis]..=our_size[axis])
                        + rng.choice([0, 0, 1, 200]).unwrap()
                });
                let expected = ours.hits(&theirs, dx, dy);
                assert_eq!(pair[0].hits(&pair[1], dx, dy), expected);
                verdicts[usize::from(expected)] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 3000), "{verdicts:?}");
    }
}
