//! Decides which edits still apply. One whose start has changed is a conflict, and changes nothing.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::UNIX_EPOCH;

use super::list::Edit;
use super::parts::{NAME, ORIGIN, Parts};
use super::workspace::{Home, Workspace};
use crate::hitboxes::fingerprint;
use crate::source::{Frame, Source};

/// A frame that some edits are for.
pub(super) struct EditedFrame<'a> {
    pub(super) source: &'a Source,
    pub(super) frame: &'a Frame,
    pub(super) home: Home,
    pub(super) path: &'a Path,
    pub(super) before: Parts,
    pub(super) after: Parts,
    /// The edits that change it, each with its index in the list.
    pub(super) edits: Vec<(usize, &'a Edit)>,
}

/// Why each edit that was not taken was not, by its index in the list.
pub(super) type Conflicts = BTreeMap<usize, String>;

/// `is_forced` says whether an edit of some frame is to be taken though its start has changed.
pub(super) fn merge<'a>(
    workspace: &'a Workspace,
    edits: &'a [Edit],
    is_forced: &dyn Fn(&Frame) -> bool,
) -> (Vec<EditedFrame<'a>>, Conflicts) {
    let mut by_art: HashMap<(String, &String), Vec<(&Source, &Frame)>> = HashMap::new();
    for source in &workspace.sources {
        for frames in source.frames_by_file() {
            let file = workspace.spell(&frames[0].file);
            for frame in frames {
                let alike = by_art.entry((file.clone(), &frame.name)).or_default();
                alike.push((source, frame));
            }
        }
    }
    // A name must be given up before it can be taken again.
    let mut in_order = Vec::from_iter(edits.iter().enumerate());
    in_order.sort_by_key(|(_, edit)| {
        let removes = edit.to.as_array().is_some_and(Vec::is_empty);
        (!removes, edit.part != NAME)
    });

    let mut frames: Vec<EditedFrame> = Vec::new();
    let mut conflicts = Conflicts::new();
    for (index, edit) in in_order {
        let candidates = by_art.get(&(edit.file.clone(), &edit.name));
        let outcome = frame_for(workspace, edit, candidates).and_then(|found| {
            let is_it = |known: &EditedFrame| std::ptr::eq(known.frame, found.frame);
            let place = frames.iter().rposition(is_it).unwrap_or(frames.len());
            if place == frames.len() {
                frames.push(found);
            }
            frames[place].take(index, edit, is_forced)
        });
        conflicts.extend(outcome.err().map(|reason| (index, reason)));
    }
    (frames, conflicts)
}

/// The same art may be in several hitbox files, so the one that the edit was made in comes first.
fn frame_for<'a>(
    workspace: &'a Workspace,
    edit: &Edit,
    candidates: Option<&Vec<(&'a Source, &'a Frame)>>,
) -> Result<EditedFrame<'a>, String> {
    let has_other_home = |&&(source, frame): &&(&Source, &Frame)| {
        let home = workspace.home_of(source, frame);
        !home.is_ok_and(|(_, path)| workspace.spell(path) == edit.home)
    };
    let found = candidates.into_iter().flatten().min_by_key(has_other_home);
    let &(source, frame) = found.ok_or("its art is not here, or cannot be read")?;
    let (home, path) = workspace.home_of(source, frame)?;
    let parts = Workspace::parts_of(frame, Some(home));
    Ok(EditedFrame {
        source,
        frame,
        home,
        path,
        before: parts.clone(),
        after: parts,
        edits: Vec::new(),
    })
}

impl<'a> EditedFrame<'a> {
    fn take(
        &mut self,
        index: usize,
        edit: &'a Edit,
        is_forced: &dyn Fn(&Frame) -> bool,
    ) -> Result<(), String> {
        if self.after.has(&edit.part, &edit.to) {
            return Ok(());
        }
        if let Some(reason) = self.change_since(edit).filter(|_| !is_forced(self.frame)) {
            return Err(reason.into());
        }
        let is_shape = ![NAME, ORIGIN].contains(&edit.part.as_str());
        let removes = edit.to.as_array().is_some_and(Vec::is_empty);
        if self.home == Home::Game && (!is_shape || removes) {
            return Err("only a shape can be changed in the game's own file".into());
        }
        let result = self.after.set(&edit.part, &edit.to);
        result.map_err(|error| error.message().to_string())?;
        self.edits.push((index, edit));
        Ok(())
    }

    /// What is no longer as the edit found it.
    fn change_since(&self, edit: &Edit) -> Option<&'static str> {
        let is_start = |value| self.before.has(&edit.part, value);
        if edit.fingerprint != fingerprint(&self.frame.mask) {
            Some("its art has changed since the edit was made")
        } else if !edit.from.iter().any(is_start) {
            Some("it has been changed elsewhere since the edit was made")
        } else if edit.downloaded.is_some_and(|then| self.written() > then) {
            // It may have been taken in from that download, and then given up with `--refit`.
            Some("an earlier download had it, and its file has been written without it since")
        } else {
            None
        }
    }

    /// When its home was last written, in ms since 1970.
    fn written(&self) -> f64 {
        let time = self.path.metadata().and_then(|file| file.modified()).ok();
        let age = time.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        age.unwrap_or_default().as_secs_f64() * 1000.0
    }
}
