//! Audits the collision shapes of a Tiled tileset, or of those that a map embeds.

use std::path::Path;

use rayon::prelude::*;

use super::readings::readings;
use super::{Check, CheckOptions, Finding};
use crate::error::{Error, Result, Setting, Warning, WarningKind, phrase};
use crate::files::mentioned_files;
use crate::format;
use crate::geometry::Compound;
use crate::input::NameCheck;
use crate::source::Frame;
use crate::source::atlas::Atlas;

/// Tiles without shapes are scenery, and are left out.
pub(super) fn check(path: &Path, options: &CheckOptions) -> Result<Check> {
    let atlas = Atlas::read_named(path)?;
    let skipped = atlas.objects_without_area;
    let mut source = atlas.cut(path, &*options.read.for_file(path)?)?;
    let mut errors = Vec::from_iter(std::mem::take(&mut source.faults).into_values());
    errors.dedup();
    NameCheck::of(&source, &options.read)
        .of_hitbox_only()
        .result()?;
    let mut check = Check {
        files: [source.files(), mentioned_files(path)].concat(),
        errors,
        ..Check::default()
    };
    let with_hitbox = |frame: Frame| {
        let hitbox = frame.hitbox_as_written(frame.picked_name())?.clone();
        // A tile whose image cannot be read has no canvas, and its error says so.
        (!hitbox.is_empty() && frame.mask.size() != (0, 0)).then_some((frame, hitbox))
    };
    let drawn: Vec<(Frame, Compound)> = source.frames.into_iter().filter_map(with_hitbox).collect();
    if drawn.is_empty() && check.errors.is_empty() {
        let fix = phrase![
            "draw some in Tiled, or add them with export ",
            Setting::Target.to("tiled")
        ];
        return Err(Error::invalid("no tile has a collision shape to check").with_fix(fix));
    }
    check.warnings.extend(skipped_warning(skipped, path));
    let findings: Vec<_> = drawn
        .into_par_iter()
        .map(|(frame, hitbox)| {
            let gates = options.gates_for(&frame, frame.hitbox_name());
            Finding::measured(frame, readings(&hitbox), gates)
        })
        .collect();
    check.findings = findings.into_iter().collect::<Result<_>>()?;
    Ok(check)
}

fn skipped_warning(skipped: usize, path: &Path) -> Option<Warning> {
    let objects = format::count(skipped, "collision object");
    let message = format!("skipped {objects} without area, such as points and open lines");
    (skipped > 0).then(|| Warning::new(WarningKind::Input, path, message))
}
