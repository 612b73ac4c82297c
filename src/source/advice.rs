//! Notices art whose bounds are probably not what the artist means.

use super::{Frame, Source, SourceKind};
use crate::error::{Warning, WarningKind, list_names};
use crate::mask::islands::without_small;
use crate::mask::{Mask, Region, Solid};

/// An alpha below this is faint beside solid art.
const FAINT: u8 = 16;
/// An alpha below this cannot be seen at all, even as the edge of a glow.
const INVISIBLE: u8 = 3;
/// A speck has at most this many pixels.
const SPECK: u64 = 8;

/// The findings for one file, which become one warning of each kind.
#[derive(Default)]
pub(super) struct Advice {
    empty: Vec<String>,
    faint: Vec<Finding>,
    specks: Vec<Finding>,
}

struct Finding {
    frame: String,
    /// How far the rect is pushed out, in px.
    reach: u32,
    /// The value of the flag that cures it.
    cure: u64,
}

impl Advice {
    /// `alpha` is asked only about solid pixels of the frame's canvas.
    pub(super) fn inspect(&mut self, frame: &Frame, alpha: impl Fn(u32, u32) -> u8, solid: &Solid) {
        let Some(rect) = frame.mask.rect() else {
            return self.empty.push(frame.name.clone());
        };
        let finding = |(reach, cure)| Finding {
            frame: frame.name.clone(),
            reach,
            cure,
        };
        if let Some(found) = (solid.threshold < FAINT)
            .then(|| faint_fringe(&frame.mask, rect, alpha))
            .flatten()
        {
            self.faint.push(finding(found));
        } else if let Some(found) = speck(&frame.mask, rect) {
            self.specks.push(finding(found));
        }
    }

    pub(super) fn report(self, source: &mut Source, solid: &Solid) {
        let several = source.frames.len() > 1;
        let all_empty = self.empty.len() == source.frames.len();
        let mut warn = |kind, message: String| {
            source
                .warnings
                .push(Warning::new(kind, &source.file, message))
        };
        let cure = match *solid {
            Solid { threshold: 2.., .. } => "lower --threshold",
            Solid {
                min_island: 2.., ..
            } => "lower --min-island",
            Solid {
                color_key: Some(_), ..
            } => "check --color-key",
            _ => "check its alpha, which is 0 throughout and so below any --threshold",
        };
        // Spare cells are part of any sheet.
        if all_empty {
            warn(
                WarningKind::Empty,
                format!("it is empty, so it has no shapes and hits nothing; {cure}"),
            );
        } else if !self.empty.is_empty()
            && !matches!(source.kind, SourceKind::Sheet | SourceKind::Tileset)
        {
            let names = list_names(self.empty.iter().map(String::as_str));
            warn(
                WarningKind::Empty,
                format!(
                    "empty frames have no shapes and hit nothing: {names}; if that is not meant, {cure}"
                ),
            );
        }
        let kinds = [
            (
                WarningKind::Faint,
                self.faint,
                "faint pixels set",
                "--threshold",
            ),
            (
                WarningKind::Speck,
                self.specks,
                "a speck sets",
                "--min-island",
            ),
        ];
        for (kind, findings, cause, flag) in kinds {
            let Some(worst) = findings.iter().max_by_key(|finding| finding.reach) else {
                continue;
            };
            let place = match findings.len() {
                _ if !several => String::new(),
                1 => format!(" in \"{}\"", worst.frame),
                count => format!(" in \"{}\", the worst of {count} frames", worst.frame),
            };
            let cure = findings
                .iter()
                .map(|finding| finding.cure)
                .max()
                .unwrap_or(worst.cure);
            warn(
                kind,
                format!(
                    "{cause} the rect {} px out{place}; add {flag} {cure}",
                    worst.reach
                ),
            );
        }
    }
}

/// How many px count as far along a side of this length.
fn far(side: u32) -> u32 {
    side.div_ceil(4).max(2)
}

/// The rect's lines from each of its four sides inwards.
fn lines_inwards(rect: Region) -> [(u32, impl Fn(u32) -> Region); 4] {
    [(true, false), (true, true), (false, false), (false, true)].map(|(rows, from_end)| {
        let count = if rows { rect.h } else { rect.w };
        (count, move |step: u32| {
            let at = if from_end { count - 1 - step } else { step };
            if rows {
                Region {
                    y: rect.y + at,
                    h: 1,
                    ..rect
                }
            } else {
                Region {
                    x: rect.x + at,
                    w: 1,
                    ..rect
                }
            }
        })
    })
}

/// The solid pixels of one row or column, from its middle on, where art is likeliest.
fn solid_in(mask: &Mask, line: Region) -> impl Iterator<Item = (u32, u32)> + Clone {
    let length = line.w.max(line.h);
    let pixel = move |step: u32| {
        if line.h == 1 {
            (line.x + step, line.y)
        } else {
            (line.x, line.y + step)
        }
    };
    (length / 2..length)
        .chain(0..length / 2)
        .map(pixel)
        .filter(|&(x, y)| mask.get(x, y))
}

/// A soft glow fades out everywhere and is meant; a fringe is faint pixels around art that is plainly solid.
fn faint_fringe(mask: &Mask, rect: Region, alpha: impl Fn(u32, u32) -> u8) -> Option<(u32, u64)> {
    let fringes = lines_inwards(rect).into_iter().filter_map(|(count, line)| {
        // Nearly all art is cleared by one pixel here.
        if solid_in(mask, line(far(count).min(count) - 1)).any(|(x, y)| alpha(x, y) >= FAINT) {
            return None;
        }
        let mut strongest = 0;
        let is_visible = |&step: &u32| {
            let alphas = solid_in(mask, line(step)).map(|(x, y)| alpha(x, y));
            let visible = alphas.clone().any(|alpha| alpha >= FAINT);
            if !visible {
                strongest = alphas.fold(strongest, u8::max);
            }
            visible
        };
        let depth = (0..count)
            .find(is_visible)
            .filter(|&depth| depth >= far(count))?;
        let reaches =
            |step: u32, least: u8| solid_in(mask, line(step)).any(|(x, y)| alpha(x, y) >= least);
        let is_fringe = (depth..count.min(depth + 3)).any(|step| reaches(step, 4 * FAINT));
        let is_unseen = !(0..far(count)).any(|step| reaches(step, INVISIBLE));
        (is_fringe || is_unseen).then_some((depth, u64::from(strongest) + 1))
    });
    fringes.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
}

fn speck(mask: &Mask, rect: Region) -> Option<(u32, u64)> {
    // Finding islands is slow, so first see whether some side is nearly bare.
    let nearly_bare = lines_inwards(rect).iter().any(|(count, line)| {
        far(*count) < *count
            && (0..far(*count))
                .rev()
                .flat_map(|step| solid_in(mask, line(step)))
                .nth(2 * SPECK as usize)
                .is_none()
    });
    if !nearly_bare {
        return None;
    }
    (2..=SPECK + 1).find_map(|least| {
        let body = without_small(mask, least);
        let (core, lost) = (body.rect()?, mask.count() - body.count());
        let sides = [
            (core.x - rect.x, rect.w),
            (rect.right() - core.right(), rect.w),
            (core.y - rect.y, rect.h),
            (rect.bottom() - core.bottom(), rect.h),
        ];
        let reach = sides
            .into_iter()
            .filter(|&(reach, side)| reach >= far(side))
            .map(|(reach, _)| reach)
            .max()?;
        (lost == 1 && body.count() >= 4 || lost * 25 <= body.count()).then_some((reach, least))
    })
}
