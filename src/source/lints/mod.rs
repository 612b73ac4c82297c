//! Notices art whose bounds are probably not what the artist means.

mod outliers;

pub(crate) use outliers::ALPHA_STEPS;
use outliers::Outlier;

use super::contents::SourceKind;
use super::{Frame, Source};
use crate::error::{Warning, WarningKind, list_names};
use crate::mask::{Solid, Threshold};

/// Collects what is odd about one file's frames, and makes one warning of each kind.
#[derive(Default)]
pub(crate) struct ArtLints {
    /// The names of empty frames.
    empty: Vec<String>,
    faint: Vec<Lint>,
    specks: Vec<Lint>,
    /// In px: the farthest that a glow reaches.
    glow: Option<u32>,
}

struct Lint {
    frame: String,
    outlier: Outlier,
}

impl ArtLints {
    /// `alpha` is asked only about solid pixels of the frame's canvas.
    pub(crate) fn inspect(&mut self, frame: &Frame, alpha: impl Fn(u32, u32) -> u8, solid: &Solid) {
        let Some(rect) = frame.mask.rect() else {
            return self.empty.push(frame.name.clone());
        };
        let lint = |outlier| Lint {
            frame: frame.name.clone(),
            outlier,
        };
        if solid.least_alpha() < outliers::FAINT
            && let Some(fringe) = outliers::faint_fringe(&frame.mask, rect, &alpha)
        {
            self.faint.push(lint(fringe));
        } else if let Some(speck) = outliers::speck(&frame.mask, rect) {
            self.specks.push(lint(speck));
        } else if solid.threshold == Threshold::default() {
            self.glow = self.glow.max(outliers::glow(&frame.mask, rect, alpha));
        }
    }

    /// Adds the warnings to `source`, which must have all its frames by now.
    pub(crate) fn report(self, source: &mut Source, solid: &Solid) {
        let warnings = [
            self.empty_warning(source, solid),
            self.glow
                .filter(|_| source.frames.iter().all(|frame| frame.visible.is_none()))
                .map(|depth| glow_warning(source, depth)),
            outlier_warning(
                source,
                &self.faint,
                WarningKind::Faint,
                "faint pixels set",
                "--threshold",
            ),
            outlier_warning(
                source,
                &self.specks,
                WarningKind::Speck,
                "a speck sets",
                "--min-island",
            ),
        ];
        source.warnings.extend(warnings.into_iter().flatten());
    }

    fn empty_warning(&self, source: &Source, solid: &Solid) -> Option<Warning> {
        let warning = |cause: &str| Warning::new(WarningKind::Empty, &source.file, cause);
        if self.empty.len() == source.frames.len() {
            return Some(
                warning("it is empty, so it has no shapes and hits nothing")
                    .with_fix(fix_for_empty(solid)),
            );
        }
        // Spare cells are part of any sheet.
        if self.empty.is_empty() || matches!(source.kind, SourceKind::Sheet | SourceKind::Tileset) {
            return None;
        }
        let names = list_names(self.empty.iter().map(String::as_str));
        let cause = format!("empty frames have no shapes and hit nothing: {names}");
        Some(warning(&cause).with_fix(format!("if that is not meant, {}", fix_for_empty(solid))))
    }
}

fn glow_warning(source: &Source, depth: u32) -> Warning {
    let cause =
        format!("a soft glow counts as solid, up to about {depth} px out from what a player sees");
    Warning::new(WarningKind::Faint, &source.file, cause)
        .with_fix("a fitted hitbox leaves it out, as does --threshold auto")
}

/// Points to the setting that is likeliest to have cleared the art.
fn fix_for_empty(solid: &Solid) -> &'static str {
    if solid.least_alpha() > 1 {
        "lower --threshold"
    } else if solid.min_island > 1 {
        "lower --min-island"
    } else if solid.only_color.is_some() {
        "check --only-color"
    } else if solid.has_color_key() {
        "check --color-key"
    } else {
        "check its alpha, which is 0 throughout and so below any --threshold"
    }
}

/// Names the worst of `lints`, and the value of `flag` that cures them all.
fn outlier_warning(
    source: &Source,
    lints: &[Lint],
    kind: WarningKind,
    what_sets: &str,
    flag: &str,
) -> Option<Warning> {
    let worst = lints.iter().max_by_key(|lint| lint.outlier.distance)?;
    let cure = lints.iter().map(|lint| lint.outlier.cure).max()?;
    let place = match lints.len() {
        _ if source.frames.len() == 1 => String::new(),
        1 => format!(" in \"{}\"", worst.frame),
        count => format!(" in \"{}\", the worst of {count} frames", worst.frame),
    };
    let cause = format!(
        "{what_sets} the rect {} px out{place}",
        worst.outlier.distance
    );
    Some(Warning::new(kind, &source.file, cause).with_fix(format!("add {flag} {cure}")))
}
