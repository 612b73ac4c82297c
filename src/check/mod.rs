//! Checks stored hitboxes against the art as it is now.

mod finding;
mod godot;
mod readings;
mod result;
mod stored;
mod tileset;

use std::path::{Path, PathBuf};

pub use finding::{CheckOptions, Finding, Status};
pub use godot::{NodeAudit, Suspicion, UnpairedNode};
pub use result::Check;

use crate::error::{Error, Result, Setting, Warning, WarningKind, list_names, phrase};
use crate::files::text;
use crate::hitboxes::HitboxFile;
use crate::input::Batch;
use crate::source::godot::Library;
use crate::source::tiled::{self, Document};

impl Check {
    /// Checks the file at `path`: a hitbox file, a Tiled tileset or map, or Godot's `project.godot`,
    /// `.tscn` or `.tres`.
    pub fn run(path: impl AsRef<Path>, options: &CheckOptions) -> Result<Self> {
        let path = path.as_ref();
        if Self::is_for_godot(path) {
            return Ok(godot::check(path, options)
                .map_err(|error| error.in_file(path))?
                .concluded(path));
        }
        let text = text::read(path)?;
        let is_tiled = matches!(
            tiled::kind_of(&text),
            Some(Document::Tileset | Document::Map)
        );
        let check = match text.trim_start().chars().next() {
            _ if is_tiled => tileset::check(path, options),
            Some('{' | '/') => stored::check(path, &text, options),
            Some('<') if text.contains("<tileset") => tileset::check(path, options),
            _ if text.starts_with("RSRC") || text.starts_with("RSCC") => Err(Error::invalid(
                "this is a binary Godot file, and is not read",
            )
            .with_fix("save it from Godot as .tscn or .tres")),
            _ => Err(
                Error::invalid("this is no hitbox file, Tiled tileset or Godot scene")
                    .with_fix(phrase!["make one with export ", Setting::Target.to("json")]),
            ),
        };
        Ok(check.map_err(|error| error.in_file(path))?.concluded(path))
    }

    /// Whether [`Check::run`] gives [`Check::nodes`] for this file, and no [`Check::findings`].
    pub fn is_for_godot(path: impl AsRef<Path>) -> bool {
        Library::is_named_as_godots(path.as_ref())
    }

    /// Checks the entries of `stored`, which is at `path`, against the art in `batch`. The art in
    /// `unread` is known to be there, even if the batch does not give it.
    pub(crate) fn of_batch(
        path: &Path,
        stored: &HitboxFile,
        batch: &Batch,
        unread: &[PathBuf],
        options: &CheckOptions,
    ) -> Result<Self> {
        let check = stored::check_batch(path, stored, batch, unread, options);
        Ok(check.map_err(|error| error.in_file(path))?.concluded(path))
    }

    fn concluded(mut self, path: &Path) -> Self {
        self.files.push(path.into());
        self.warnings
            .extend(no_overlap_warning(&self.findings, path));
        self
    }
}

fn no_overlap_warning(findings: &[Finding], path: &Path) -> Option<Warning> {
    let apart = findings
        .iter()
        .filter(|finding| finding.passed_without_overlap() && !finding.has_gate);
    let names: Vec<&str> = apart.map(|finding| finding.name.as_str()).collect();
    if names.is_empty() {
        return None;
    }
    let cause = format!(
        "the hitbox and the art do not overlap at all in {}",
        list_names(names.into_iter())
    );
    let fix = phrase![
        "set ",
        Setting::MinIou,
        " or ",
        Setting::MaxDistance,
        " to fail on that"
    ];
    Some(Warning::new(WarningKind::Shape, path, cause).with_fix(fix))
}
