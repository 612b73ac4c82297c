//! Finds faint fringes and loose specks that set a rect far out from the art.
//!
//! Every frame is inspected, so each search starts with a test that clears ordinary art after a few
//! pixels. Both look at the rect's rows and columns from each side inwards.

use crate::mask::islands::without_small;
use crate::mask::{Mask, Region};

/// An alpha below this is faint beside solid art.
pub(crate) const FAINT: u8 = 16;
/// An alpha below this cannot be seen at all, even as the edge of a glow.
const INVISIBLE: u8 = 3;
/// Art that reaches this alpha within [`EDGE_WIDTH`] px of being faint has an edge. A glow has
/// none.
const PLAINLY_SOLID: u8 = 4 * FAINT;
const EDGE_WIDTH: u32 = 3;

const HALF_OPAQUE: u8 = 128;
/// A glow misleads if it is this many px deep, and the core's rect has at most this share of the area.
const MIN_GLOW_DEPTH: u32 = 3;
const MAX_CORE_SHARE: f64 = 0.5;
/// A speck has at most this many pixels.
const MAX_SPECK: u64 = 8;
/// The rest of the art must have this many times the specks' pixels, or the specks are the art, as
/// in a burst of sparks. One lone pixel is a speck beside even a small body.
const MIN_BODY_RATIO: u64 = 25;
const MIN_BODY_BESIDE_ONE_PIXEL: u64 = 4;

/// From the first of these on, nothing here tells an alpha from the highest one that it reaches.
pub(crate) const ALPHA_STEPS: [u8; 3] = [FAINT, PLAINLY_SOLID, HALF_OPAQUE];

/// Pixels that push a rect out.
#[derive(Clone, Copy)]
pub(crate) struct Outlier {
    /// How far, in px.
    pub(crate) distance: u32,
    /// The lowest value of the setting that leaves them out.
    pub(crate) cure: u64,
}

#[derive(Clone, Copy)]
enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

/// A mask's rect, seen from one of its edges. A line is a row or a column, counted from that edge.
#[derive(Clone, Copy)]
struct Side<'a> {
    mask: &'a Mask,
    rect: Region,
    edge: Edge,
}

impl<'a> Side<'a> {
    fn all(mask: &'a Mask, rect: Region) -> [Self; 4] {
        [Edge::Top, Edge::Bottom, Edge::Left, Edge::Right].map(|edge| Self { mask, rect, edge })
    }

    /// How many lines there are, and how long each is.
    fn size(self) -> (u32, u32) {
        match self.edge {
            Edge::Top | Edge::Bottom => (self.rect.h, self.rect.w),
            Edge::Left | Edge::Right => (self.rect.w, self.rect.h),
        }
    }

    fn lines(self) -> u32 {
        let (lines, _) = self.size();
        lines
    }

    /// How many lines count as far: a quarter of them, and at least two.
    fn far(self) -> u32 {
        self.lines().div_ceil(4).max(2)
    }

    /// How many lines lie between this edge and `inner`.
    fn distance_to(self, inner: Region) -> u32 {
        match self.edge {
            Edge::Top => inner.y - self.rect.y,
            Edge::Bottom => self.rect.bottom() - inner.bottom(),
            Edge::Left => inner.x - self.rect.x,
            Edge::Right => self.rect.right() - inner.right(),
        }
    }

    /// The solid pixels of one line, from its middle on, where art is likeliest.
    fn solid_pixels(self, line: u32) -> impl Iterator<Item = (u32, u32)> {
        let Self { mask, rect, edge } = self;
        let pixel = move |along: u32| match edge {
            Edge::Top => (rect.x + along, rect.y + line),
            Edge::Bottom => (rect.x + along, rect.bottom() - 1 - line),
            Edge::Left => (rect.x + line, rect.y + along),
            Edge::Right => (rect.right() - 1 - line, rect.y + along),
        };
        let (_, length) = self.size();
        let from_the_middle = (length / 2..length).chain(0..length / 2);
        from_the_middle
            .map(pixel)
            .filter(move |&(x, y)| mask.get(x, y))
    }

    fn faint_fringe(self, alpha: impl Fn(u32, u32) -> u8) -> Option<Outlier> {
        let alphas = |line: u32| self.solid_pixels(line).map(|(x, y)| alpha(x, y));
        let reaches = |line: u32, min_alpha: u8| alphas(line).any(|alpha| alpha >= min_alpha);
        // Nearly all art is cleared by the first pixel looked at here.
        if reaches(self.far().min(self.lines()) - 1, FAINT) {
            return None;
        }
        let distance = (self.far()..self.lines()).find(|&line| reaches(line, FAINT))?;
        let mut edge_lines = distance..self.lines().min(distance + EDGE_WIDTH);
        let has_edge = edge_lines.any(|line| reaches(line, PLAINLY_SOLID));
        // From the inside out, since a glow is strongest there and is cleared at once.
        let least = if has_edge { FAINT } else { INVISIBLE };
        let is_fringe = !(0..self.far()).rev().any(|line| reaches(line, least));
        is_fringe.then(|| Outlier {
            distance,
            cure: u64::from((0..distance).flat_map(alphas).max().unwrap_or(0)) + 1,
        })
    }

    /// Whether a pixel that is plainly seen lies too near the edge for there to be a glow.
    fn has_hard_edge(self, alpha: impl Fn(u32, u32) -> u8) -> bool {
        let lines = (0..MIN_GLOW_DEPTH.min(self.lines())).rev();
        lines
            .flat_map(|line| self.solid_pixels(line))
            .any(|(x, y)| alpha(x, y) >= HALF_OPAQUE)
    }
    /// Whether the outer lines hold no more than two specks would.
    fn is_nearly_bare(self) -> bool {
        if self.far() >= self.lines() {
            return false;
        }
        let mut pixels = (0..self.far())
            .rev()
            .flat_map(|line| self.solid_pixels(line));
        pixels.nth(2 * MAX_SPECK as usize).is_none()
    }
}

/// Faint pixels around art that is plainly solid. A soft glow has no such edge.
pub(crate) fn faint_fringe(
    mask: &Mask,
    rect: Region,
    alpha: impl Fn(u32, u32) -> u8,
) -> Option<Outlier> {
    let fringes = Side::all(mask, rect)
        .into_iter()
        .filter_map(|side| side.faint_fringe(&alpha));
    fringes.reduce(|a, b| Outlier {
        distance: a.distance.max(b.distance),
        cure: a.cure.max(b.cure),
    })
}

/// Tiny islands far from the rest of the art.
pub(crate) fn speck(mask: &Mask, rect: Region) -> Option<Outlier> {
    let sides = Side::all(mask, rect);
    // Finding islands is slow, so first see whether some side is nearly bare.
    if !sides.iter().any(|side| side.is_nearly_bare()) {
        return None;
    }
    (2..=MAX_SPECK + 1).find_map(|min_island| {
        let body = without_small(mask, min_island);
        let body_rect = body.rect()?;
        let far_sides = sides
            .iter()
            .filter(|side| side.distance_to(body_rect) >= side.far());
        let distance = far_sides.map(|side| side.distance_to(body_rect)).max()?;

        let lost = mask.count() - body.count();
        let min_body = if lost == 1 {
            MIN_BODY_BESIDE_ONE_PIXEL
        } else {
            lost * MIN_BODY_RATIO
        };
        (body.count() >= min_body).then_some(Outlier {
            distance,
            cure: min_island,
        })
    })
}

/// About how many px a soft glow reaches past the art's core, if that makes much of the rect.
pub(crate) fn glow(mask: &Mask, rect: Region, alpha: impl Fn(u32, u32) -> u8) -> Option<u32> {
    /// Glows are large and smooth, so this many samples along each side are enough.
    const SAMPLES: u32 = 32;

    let sides = Side::all(mask, rect);
    if sides.iter().all(|side| side.has_hard_edge(&alpha)) {
        return None;
    }
    let [across, down] = [rect.w, rect.h].map(|side| side.div_ceil(SAMPLES));
    let mut core: Option<Region> = None;
    for y in (rect.y + down / 2..rect.bottom()).step_by(down as usize) {
        for x in (rect.x + across / 2..rect.right()).step_by(across as usize) {
            if mask.get(x, y) && alpha(x, y) >= HALF_OPAQUE {
                let sample = Region::new(x, y, 1, 1);
                core = Some(core.map_or(sample, |core| core.union(sample)));
            }
        }
    }
    let core = core?;
    let deepest = sides.into_iter().map(|side| side.distance_to(core)).max()?;
    // The core may reach up to the next sample on each side.
    let core_area = u64::from(core.w + 2 * (across - 1)) * u64::from(core.h + 2 * (down - 1));
    (core_area as f64 <= MAX_CORE_SHARE * rect.area() as f64).then_some(deepest)
}
