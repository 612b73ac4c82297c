//! Checks a whole project: its hitboxes against the art and the limits, and that an update would
//! change nothing that matters.

use std::collections::HashSet;
use std::path::PathBuf;

use super::file::Project;
use super::update::{ChangeKind, FrameName, UpdateOptions};
use crate::check::Check;
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::paths;
use crate::files::unread::Unread;
use crate::hitboxes::{Finding, HitboxFile, Status, StoredHitboxes};
use crate::load::{Loader, no_such_name};
use crate::parallel::Progress;

impl Project {
    /// Checks the hitbox file and the exports. Gates among the loader's flags override the rules'.
    pub fn check(&self, loader: impl Into<Loader>, progress: Progress) -> Result<Check> {
        let mut loader = loader.into();
        loader.project = Some(self.rules.clone());
        let options = UpdateOptions::default().with_colors(loader.base.colors);
        let update = self.plan(&options, progress)?;
        let path = &self.rules.hitbox_file;
        let is_of_export = |reminder: &Warning| reminder.kind == WarningKind::Output;
        let mut check = Check {
            has_doubtful_exports: update.reminders.iter().any(is_of_export),
            warnings: update.reminders,
            errors: update.errors,
            ..Check::default()
        };
        check
            .warnings
            .extend(self.unknown_box_warning(&update.previous));
        let stored = StoredHitboxes::new(path, update.previous);
        let unread = Unread::of_files(&update.unread);
        check.add_findings(&stored, &update.sources, &unread, &loader)?;
        check.files.extend(update.batch.protected_files());
        check.files.push(self.rules.file.clone());

        // An edit is no fault, though an update would take note of it.
        let changes = update
            .changes
            .iter()
            .filter(|change| change.kind != ChangeKind::Edited);
        let mut outdated: HashSet<(PathBuf, &String)> = changes
            .map(|change| (paths::tidy(&change.frame.file), &change.frame.name))
            .collect();
        for art in &stored.art {
            for entry in stored.entries_for(art).filter(|entry| entry.needs_mending) {
                outdated.insert((paths::tidy(&art.path), &entry.name));
            }
        }
        for finding in &mut check.findings {
            let is_outdated = outdated.contains(&(paths::tidy(&finding.file), &finding.name));
            if is_outdated && matches!(finding.status, Status::Ok | Status::Failed) {
                finding.status = Status::Changed;
            }
        }
        check.is_outdated = !outdated.is_empty();
        let gone = |frame: &FrameName| Finding::without_art(&frame.file, &frame.name, Status::Gone);
        check
            .findings
            .extend(update.earlier_orphans.iter().map(gone));
        let stale = update.exports.iter().map(|file| file.path.as_path());
        check.stale_exports = stale
            .chain(update.refusals.iter().filter_map(Error::file))
            .map(PathBuf::from)
            .collect();
        Ok(check.concluded(path))
    }

    /// Limits for a hitbox that nothing has check nothing. It is no error, as somebody may yet add it.
    fn unknown_box_warning(&self, file: &HitboxFile) -> Option<Warning> {
        let mut known = file.hitbox_names();
        let mut keys = Vec::new();
        for (_, options) in &self.rules.art {
            let roles = options.resolve().roles.roles;
            known.extend(roles.iter().map(|role| role.name().into()));
            keys.extend(options.box_keys());
        }
        let (name, _, line) = keys.into_iter().find(|(name, ..)| !known.contains(*name))?;
        let error = no_such_name("hitbox", name, known).at_line(line?);
        Some(Warning::from_error(error, &self.rules.file))
    }
}
