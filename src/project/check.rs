//! Checks a whole project: its hitboxes against the art and the limits, and that an update would
//! change nothing that matters.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{ChangeKind, Project, UpdateOptions};
use crate::check::{Check, CheckOptions, Finding, Status};
use crate::error::Result;
use crate::files::{paths, text};
use crate::hitboxes::{HitboxFile, Recipe};
use crate::input::Batch;
use crate::source::{ReadOptions, Settings};

impl Project {
    /// Checks the hitbox file and the exports. The gates in `options` override those of the rules,
    /// and of its other options only `colors` and `hitbox` are used.
    pub fn check(&self, options: &CheckOptions, progress: impl Fn(usize) + Sync) -> Result<Check> {
        let update = self.plan(&UpdateOptions::default(), progress)?;
        let stored = if update.has_earlier_file() {
            HitboxFile::parse(&text::read(&self.hitbox_file)?)?
        } else {
            HitboxFile::new(Vec::new(), Recipe::default())
        };
        let read = ReadOptions {
            colors: options.read.colors,
            hitbox: options.read.hitbox.clone(),
            ..self.options_with(&Settings::default(), None)
        };
        let options = CheckOptions {
            read,
            ..options.clone()
        };
        let batch = Batch::of_found(self.find_art()?.files, &options.read);
        let mut check =
            Check::of_batch(&self.hitbox_file, &stored, &batch, &update.unread, &options)?;
        check.files.push(self.file().into());

        // An edit is no fault, though an update would take note of it.
        let outdated = update
            .changes
            .iter()
            .filter(|change| change.kind != ChangeKind::Edited);
        let outdated: HashSet<(PathBuf, &String)> = outdated
            .map(|change| (paths::tidy(&change.file), &change.name))
            .collect();
        for finding in &mut check.findings {
            let is_outdated = outdated.contains(&(paths::tidy(&finding.file), &finding.name));
            if is_outdated && matches!(finding.status, Status::Ok | Status::Failed) {
                finding.status = Status::Changed;
            }
        }
        for (file, name) in &update.earlier_orphans {
            check
                .findings
                .push(Finding::without_art(file, name, Status::Gone));
        }
        check.stale_exports = update.stale_exports();
        check.is_outdated = !outdated.is_empty();
        check.warnings.extend(update.reminders);
        let is_new = |error: &_| !check.errors.contains(error);
        let errors: Vec<_> = update.errors.into_iter().filter(is_new).collect();
        check.errors.extend(errors);
        Ok(check)
    }
}
