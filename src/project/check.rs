//! Checks a whole project: its hitboxes against the art and the limits, and that an update would
//! change nothing that matters.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::file::Project;
use super::update::{ChangeKind, FrameName, UpdateOptions};
use crate::check::Check;
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::paths;
use crate::files::unread::Unread;
use crate::hitboxes::{Finding, FrameEntry, HitboxFile, Status, StoredHitboxes};
use crate::load::{Loader, no_such_name};
use crate::parallel::Progress;

impl Project {
    /// Checks the hitbox file and the exports. Gates among the loader's flags override the rules'.
    pub fn check(&self, loader: impl Into<Loader>, progress: Progress) -> Result<Check> {
        let mut loader = loader.into();
        loader.project = Some(self.rules.clone());
        let update = self.plan(
            &UpdateOptions {
                colors: loader.base.colors,
                ..UpdateOptions::default()
            },
            progress,
        )?;
        let path = &self.rules.hitbox_file;
        let mut check = Check {
            has_doubtful_exports: update
                .reminders
                .iter()
                .any(|reminder| reminder.kind == WarningKind::Output),
            warnings: update.reminders,
            errors: update.errors,
            ..Check::default()
        };
        check
            .warnings
            .extend(self.unknown_box_warning(&update.previous));
        let stored = StoredHitboxes::new(path, update.previous);
        check.add_findings(
            &stored,
            &update.sources,
            &Unread::of_files(&update.unread),
            &loader,
        )?;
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
            let entries = art.entries.iter().map(|&index| &stored.file.frames[index]);
            outdated.extend(
                entries
                    .filter(|entry| entry.needs_mending)
                    .map(|entry| (paths::tidy(&art.path), &entry.name)),
            );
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
        let mut known: BTreeSet<String> = file
            .frames
            .iter()
            .flat_map(FrameEntry::hitbox_names)
            .cloned()
            .collect();
        for (_, options) in &self.rules.art {
            known.extend(
                options
                    .resolve()
                    .roles
                    .roles
                    .iter()
                    .map(|role| role.name().into()),
            );
        }
        let mut keys = self
            .rules
            .art
            .iter()
            .flat_map(|(_, options)| options.box_keys());
        let (name, _, line) = keys.find(|(name, ..)| !known.contains(*name))?;
        let error = no_such_name("hitbox", name, known.iter().collect()).at_line(line?);
        Some(Warning::from_error(error, &self.rules.file))
    }
}
