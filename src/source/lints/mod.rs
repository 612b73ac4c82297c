//! Notices art whose bounds are probably not what the artist means.

mod outliers;
mod sheet;

use super::{Frame, Source, SourceKind};
use crate::error::{Phrase, Setting, Warning, WarningKind, list_names, phrase};
use crate::mask::Solid;
use outliers::Outlier;
pub(super) use outliers::alpha_class;
pub(crate) use sheet::looks_like_a_sheet;

/// Collects what is odd about one file's frames, and makes one warning of each kind.
#[derive(Default)]
pub(super) struct ArtLints {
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
    pub(super) fn inspect(&mut self, frame: &Frame, alpha: impl Fn(u32, u32) -> u8, solid: &Solid) {
        let Some(rect) = frame.mask.rect() else {
            return self.empty.push(frame.name.clone());
        };
        let lint = |outlier| Lint {
            frame: frame.name.clone(),
            outlier,
        };
        if solid.threshold < outliers::FAINT
            && let Some(fringe) = outliers::faint_fringe(&frame.mask, rect, &alpha)
        {
            self.faint.push(lint(fringe));
        } else if let Some(speck) = outliers::speck(&frame.mask, rect) {
            self.specks.push(lint(speck));
        } else if solid.threshold <= 1 && !solid.auto_threshold {
            self.glow = self.glow.max(outliers::glow(&frame.mask, rect, alpha));
        }
    }

    /// Adds the warnings to `source`, which must have all its frames by now.
    pub(super) fn report(self, source: &mut Source, solid: &Solid) {
        let warnings = [
            self.empty_warning(source, solid),
            self.glow.map(|depth| glow_warning(source, depth)),
            sheet_warning(source),
            outlier_warning(
                source,
                &self.faint,
                WarningKind::Faint,
                "faint pixels set",
                Setting::Threshold,
            ),
            outlier_warning(
                source,
                &self.specks,
                WarningKind::Speck,
                "a speck sets",
                Setting::MinIsland,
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
        Some(warning(&cause).with_fix(phrase!["if that is not meant, ", fix_for_empty(solid)]))
    }
}

fn glow_warning(source: &Source, depth: u32) -> Warning {
    let cause =
        format!("a soft glow counts as solid, up to about {depth} px out from what a player sees");
    let fix = phrase![
        "add ",
        Setting::Role.to("object"),
        " or ",
        Setting::Threshold.to(128)
    ];
    Warning::new(WarningKind::Faint, &source.file, cause).with_fix(fix)
}

fn sheet_warning(source: &Source) -> Option<Warning> {
    let is_sheet =
        source.kind == SourceKind::Still && looks_like_a_sheet(&source.frames.first()?.mask);
    let cause = "it looks like a sheet, but is read as one sprite";
    is_sheet.then(|| {
        Warning::new(WarningKind::Layout, &source.file, cause)
            .with_fix(phrase!["add ", Setting::AutoGrid])
    })
}
/// Points to the setting that is likeliest to have cleared the art.
fn fix_for_empty(solid: &Solid) -> Phrase {
    if solid.threshold > 1 {
        phrase!["lower ", Setting::Threshold]
    } else if solid.min_island > 1 {
        phrase!["lower ", Setting::MinIsland]
    } else if solid.only_color.is_some() {
        phrase!["check ", Setting::OnlyColor]
    } else if solid.has_color_key() {
        phrase!["check ", Setting::ColorKey]
    } else {
        phrase![
            "check its alpha, which is 0 throughout and so below any ",
            Setting::Threshold
        ]
    }
}

/// Names the worst of `lints`, and the value of `setting` that cures them all.
fn outlier_warning(
    source: &Source,
    lints: &[Lint],
    kind: WarningKind,
    what_sets: &str,
    setting: Setting,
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
    Some(Warning::new(kind, &source.file, cause).with_fix(phrase!["add ", setting.to(cure)]))
}
