//! Finds a character's head and trunk on each frame.
//!
//! At rest they are the bulk of the art, without what is held out beside it. On any other frame they
//! are the window of that size with the most pixels in the colours that they have at rest. So a smear,
//! which has other colours, does not draw the hurtbox away, and a lunge does. The numbers here were
//! chosen on public games other than those of `docs/real-art.md`.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use super::stack::{Color, Stack, typical};
use crate::fit::{self, Fit, FitOptions};
use crate::geometry::{Rect, ShapeKind};
use crate::mask::{Mask, Region};
use crate::parallel;
use crate::source::Frame;

/// A part that is thinner than this share of the thickest is a weapon, a tail or a cape's end.
const MIN_THICKNESS_SHARE: f64 = 0.6;
/// Designers leave this share of the width free on each side.
const MARGIN_SHARE: f64 = 0.05;
/// A row with less than this share of the trunk's width is a raised weapon or a plume, and no head.
const MIN_ROW_SHARE: f64 = 0.2;
/// A frame with less than this share of the colours at rest is a flash, and goes by its outline.
const MIN_COLOR_SHARE: f64 = 0.35;
/// A colour that has grown by half, and by this share of the character besides, is a smear's.
const MAX_GROWTH_SHARE: f64 = 0.1;
/// A character that rears up may be this many times as tall as at rest, in rows that fill this share of its width.
const MAX_STRETCH: f64 = 1.5;
const MIN_STRETCH_SHARE: f64 = 0.3;
/// The hurtbox stays put while it holds this share of what the best place would.
const STAYING_SHARE: f64 = 0.88;
/// Nor does its top or its bottom move by less than this share of its height.
const BOB_SHARE: f64 = 0.12;
/// A character that is lower than this share of its height at rest is lying down.
const LYING_SHARE: f64 = 0.6;

pub(super) struct Trunk<'a> {
    frames: &'a [Frame],
    stack: &'a Stack,
    masks: &'a [Mask],
    /// On the stack's canvas: the pose at rest, and its head and trunk.
    pub(super) pose: Mask,
    pub(super) at_rest: Region,
    /// The trunk's colours, each with its pixels in a frame at rest.
    colors: HashMap<Color, f64>,
}

impl<'a> Trunk<'a> {
    /// `masks` lie on the stack's canvas. `idle` are the frames at rest in every direction, and
    /// `resting` those in one. `None` if these are empty.
    pub(super) fn new(
        frames: &'a [Frame],
        stack: &'a Stack,
        masks: &'a [Mask],
        [resting, idle]: [&[usize]; 2],
    ) -> Option<Self> {
        let pose = typical(&Vec::from_iter(
            resting.iter().map(|&frame| masks[frame].clone()),
        ));
        let at_rest = drawn_rows(&pose, columns_of(&pose)?, u32::MAX)?;
        let mut trunk = Self {
            frames,
            stack,
            masks,
            pose,
            at_rest,
            colors: HashMap::new(),
        };
        let mut leads: HashMap<Color, i64> = HashMap::new();
        let mut counts: HashMap<Color, f64> = HashMap::new();
        for &frame in idle {
            for (x, y, color) in trunk.pixels_of(frame) {
                let is_inside = (at_rest.x..at_rest.right()).contains(&x) && y >= at_rest.y;
                *leads.entry(color).or_default() += if is_inside { 1 } else { -1 };
                *counts.entry(color).or_default() += 1.0 / idle.len() as f64;
            }
        }
        // A colour that lies mostly outside is a weapon's.
        counts.retain(|color, _| leads[color] > 0);
        trunk.colors = counts;
        Some(trunk)
    }

    fn pixels_of(&self, frame: usize) -> impl Iterator<Item = (u32, u32, Color)> {
        let solid = self.masks[frame].solid_pixels();
        solid.map(move |(x, y)| (x, y, self.color_at(frame, x, y)))
    }

    /// The pixels of a frame that have the trunk's colours.
    fn own_pixels(&self, frame: usize) -> Mask {
        let mut counts = self.pixels_of(frame).counts_by(|(_, _, color)| color);
        let allowed = MAX_GROWTH_SHARE * self.pose.count() as f64;
        counts.retain(|color, count| {
            let at_rest = self.colors.get(color);
            at_rest.is_some_and(|at_rest| *count as f64 <= 1.5 * at_rest + allowed)
        });
        let mask = &self.masks[frame];
        let own = mask.filtered(|x, y| counts.contains_key(&self.color_at(frame, x, y)));
        let is_flash =
            (own.count() as f64) < MIN_COLOR_SHARE * self.pose.count().min(mask.count()) as f64;
        if is_flash { mask.clone() } else { own }
    }

    fn color_at(&self, frame: usize, x: u32, y: u32) -> Color {
        self.stack.color_at(&self.frames[frame], frame, x, y)
    }

    /// Where it is on each frame. `None` on one that is empty.
    pub(super) fn on_each_frame(&self) -> Vec<Option<Region>> {
        parallel::map(0..self.masks.len(), |frame| self.on_frame(frame))
    }

    fn on_frame(&self, frame: usize) -> Option<Region> {
        let rest = self.at_rest;
        let own = self.own_pixels(frame);
        let bounds = own.rect()?;
        let mut columns = vec![0; own.size().0 as usize];
        for (x, _) in own.solid_pixels() {
            columns[x as usize] = (columns[x as usize] + 1).min(rest.h as usize);
        }
        let place = |width: u32| drawn_rows(&own, fullest_window(&columns, rest.x, width), rest.h);
        let mut found = place(rest.w)?;
        if f64::from(found.h) < LYING_SHARE * f64::from(rest.h) {
            found = place(rest.h.min(bounds.w).max(rest.w))?;
        }
        // Moving legs show other colours than resting ones, so the feet go by the outline.
        let outline = drawn_rows(&self.masks[frame], found.x..found.right(), u32::MAX)?;
        found.h = found.bottom().max(outline.bottom().min(rest.bottom())) - found.y;
        let bob = (BOB_SHARE * f64::from(rest.h)).max(1.0);
        let is_near = |a: u32, b: u32| f64::from(a.abs_diff(b)) <= bob;
        if is_near(found.y, rest.y) && is_near(found.bottom(), rest.bottom()) {
            (found.y, found.h) = (rest.y, rest.h);
        }
        Some(found)
    }
}

/// Halfway between the bulk of the pose and its balanced rect, which takes in more of the arms.
fn columns_of(pose: &Mask) -> Option<Range<u32>> {
    let options = FitOptions::default().with_fit(Fit::Balanced);
    let balanced = fit::symmetric(pose, pose.fit(ShapeKind::Rect, &options)?, &options).bounds();
    let bulk = Rect::from(pose.with_holes_filled().bulk(MIN_THICKNESS_SHARE).bounds());
    let [left, right] = [
        bulk.x.midpoint(balanced.x),
        bulk.right().midpoint(balanced.right()),
    ];
    let margin = MARGIN_SHARE * (right - left);
    // Both sides round a half outwards, so that symmetric art keeps a symmetric hurtbox.
    Some((left - margin - 0.5).ceil() as u32..(right + margin + 0.5).floor() as u32)
}

/// The stretch of this `length` that has the most of `counts`, unless that from `usual` has nearly as much.
fn fullest_window(counts: &[usize], usual: u32, length: u32) -> Range<u32> {
    let mut sums = vec![0];
    for count in counts {
        sums.push(sums[sums.len() - 1] + count);
    }
    let sum_to = |end: u32| sums[(end as usize).min(counts.len())];
    let held = |start: u32| sum_to(start.saturating_add(length)) - sum_to(start);
    let most = (0..counts.len() as u32).map(held).max().unwrap_or_default();
    // Where the art is shorter than the window, many places hold all of it, and the middle one is meant.
    let best = Vec::from_iter((0..counts.len() as u32).filter(|&start| held(start) == most));
    let stays = held(usual) as f64 >= STAYING_SHARE * most as f64;
    let start = if stays { usual } else { best[best.len() / 2] };
    start..start.saturating_add(length)
}

/// The part of these `columns` from the top of the head to the feet, for a character that is about `height` high.
fn drawn_rows(mask: &Mask, columns: Range<u32>, height: u32) -> Option<Region> {
    let in_row = |y: u32| columns.clone().filter(|&x| mask.get(x, y)).count();
    let counts = Vec::from_iter((0..mask.bounds().bottom()).map(in_row));
    let feet = counts.iter().rposition(|&count| count > 0)? as u32 + 1;
    let window = fullest_window(&counts, feet.saturating_sub(height), height);
    let mut rows = window.start..window.end.min(feet);
    let is_wide = |y: u32| counts[y as usize] as f64 >= MIN_STRETCH_SHARE * columns.len() as f64;
    while rows.start > 0
        && is_wide(rows.start - 1)
        && (rows.len() as f64) < MAX_STRETCH * f64::from(height)
    {
        rows.start -= 1;
    }
    let widest = rows.clone().map(|y| counts[y as usize]).max()?;
    let top = rows
        .clone()
        .find(|&y| counts[y as usize] as f64 >= MIN_ROW_SHARE * widest as f64)?;
    let bottom = rows.rev().find(|&y| counts[y as usize] > 0)? + 1;
    let width = columns.len() as u32;
    Some(Region::new(columns.start, top, width, bottom - top))
}
