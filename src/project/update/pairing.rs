//! Finds each entry's frame, even if the art was renamed or moved.
//!
//! Entries and frames are paired in rounds, from the surest evidence to the least sure. Each round
//! has a key, and pairs those that are still free and agree on it.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

/// Up to this many candidates for one key are ranked by their paths. More are taken in order.
const MAX_RANKED: usize = 64;

/// What is known of a frame, be it in the art or in the hitbox file.
#[derive(Clone, Debug, Default)]
pub(super) struct Identity {
    pub(super) file: String,
    pub(super) name: String,
    pub(super) index: usize,
    pub(super) fingerprint: String,
}

impl Identity {
    fn address(&self) -> (&str, &str) {
        (&self.file, &self.name)
    }

    fn file_name(&self) -> &str {
        self.file.rsplit('/').next().unwrap_or_default()
    }
}

/// An entry that needs a frame.
pub(super) struct Seeker {
    pub(super) identity: Identity,
    pub(super) is_precious: bool,
    /// Whether its art was gone at an earlier update already.
    pub(super) is_orphan: bool,
}

struct Pairing<'a> {
    seekers: &'a [Seeker],
    frames: &'a [Identity],
    frame_at: HashMap<(&'a str, &'a str), usize>,
    frame_of: Vec<Option<usize>>,
    seeker_of: Vec<Option<usize>>,
}

/// For each frame, the index of its entry.
pub(super) fn pair(seekers: &[Seeker], frames: &[Identity]) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        seekers,
        frames,
        frame_at: frames.iter().map(Identity::address).zip(0..).collect(),
        frame_of: vec![None; seekers.len()],
        seeker_of: vec![None; frames.len()],
    };
    pairing.pair_in_place(|seeker, frame| seeker.identity.fingerprint == frame.fingerprint);
    if pairing.frame_of.contains(&None) {
        pairing.pair_shifted();
        // One rename may free the entry that had the new name, as in a to b and b to c.
        while pairing.pair_renamed(|seeker| seeker.is_precious && !seeker.is_orphan) {}
        pairing.pair_in_place(|_, _| true);
        pairing.pair_renamed(|_| true);
        pairing.pair_renamed_and_changed();
    }
    pairing.seeker_of
}

impl<'a> Pairing<'a> {
    fn join(&mut self, seeker: usize, frame: usize) -> bool {
        let are_free = self.frame_of[seeker].is_none() && self.seeker_of[frame].is_none();
        if are_free {
            self.frame_of[seeker] = Some(frame);
            self.seeker_of[frame] = Some(seeker);
        }
        are_free
    }

    /// Those with most to lose come first.
    fn free_seekers(&self) -> Vec<usize> {
        let mut free: Vec<usize> = (0..self.seekers.len())
            .filter(|&seeker| self.frame_of[seeker].is_none())
            .collect();
        free.sort_by_key(|&seeker| {
            (
                !self.seekers[seeker].is_precious,
                self.seekers[seeker].is_orphan,
            )
        });
        free
    }

    fn own_frame(&self, seeker: usize) -> Option<usize> {
        self.frame_at
            .get(&self.seekers[seeker].identity.address())
            .copied()
    }

    /// Whether no frame is left under its name. While one is, art like its own under another name
    /// is likelier to be a copy than to be it.
    fn is_homeless(&self, seeker: usize) -> bool {
        self.own_frame(seeker)
            .is_none_or(|frame| self.seeker_of[frame].is_some())
    }

    fn pair_in_place(&mut self, agree: impl Fn(&Seeker, &Identity) -> bool) {
        let free = self.free_seekers();
        let is_live_and_precious = |seeker: &Seeker| seeker.is_precious && !seeker.is_orphan;
        let precious = free
            .iter()
            .map(|&seeker| &self.seekers[seeker])
            .filter(|seeker| is_live_and_precious(seeker));
        let spoken_for: HashSet<_> = precious.map(|seeker| seeker.identity.address()).collect();
        for index in free {
            let seeker = &self.seekers[index];
            let must_yield =
                !is_live_and_precious(seeker) && spoken_for.contains(&seeker.identity.address());
            if let Some(frame) = self.own_frame(index)
                && !must_yield
                && agree(seeker, &self.frames[frame])
            {
                self.join(index, frame);
            }
        }
    }

    /// A frame that is put into a sheet moves all those after it by the same step.
    fn pair_shifted(&mut self) {
        let live: Vec<usize> = self
            .free_seekers()
            .into_iter()
            .filter(|&seeker| !self.seekers[seeker].is_orphan)
            .collect();
        let mut proposed = Vec::new();
        for (mut seekers, frames) in self.groups(&live, |each| {
            (each.file.as_str(), each.fingerprint.as_str())
        }) {
            seekers.sort_unstable();
            proposed.extend(seekers.into_iter().zip(frames));
        }
        let shift = |&(seeker, frame): &(usize, usize)| {
            let frame: &Identity = &self.frames[frame];
            (
                frame.file.as_str(),
                frame
                    .index
                    .wrapping_sub(self.seekers[seeker].identity.index),
            )
        };
        let mut counts: HashMap<_, usize> = HashMap::new();
        for pair in &proposed {
            *counts.entry(shift(pair)).or_default() += 1;
        }
        proposed.retain(|pair| counts[&shift(pair)] > 1);
        for (seeker, frame) in proposed {
            self.join(seeker, frame);
        }
    }

    /// Returns whether it paired any.
    fn pair_renamed(&mut self, may_move: impl Fn(&Seeker) -> bool + Copy) -> bool {
        let by_name = self.pair_by(may_move, |each| {
            (each.file_name(), &each.name, &each.fingerprint)
        });
        let by_index = self.pair_by(may_move, |each| (each.index, &each.fingerprint));
        let by_art = self.pair_by(may_move, |each| &each.fingerprint);
        by_name || by_index || by_art
    }

    /// The other frames of its file show where an entry went, or else the file's name does.
    fn pair_renamed_and_changed(&mut self) {
        let mut new_files: HashMap<&str, &str> = HashMap::new();
        for (seeker, frame) in self.seekers.iter().zip(&self.frame_of) {
            if let Some(frame) = frame {
                new_files
                    .entry(&seeker.identity.file)
                    .or_insert(&self.frames[*frame].file);
            }
        }
        let frames = self
            .frames
            .iter()
            .map(|frame| (frame.file.as_str(), frame.index));
        let by_index: HashMap<(&str, usize), usize> = frames.zip(0..).collect();
        for seeker in self.free_seekers() {
            let Identity { file, index, .. } = &self.seekers[seeker].identity;
            let new_file = new_files
                .get(file.as_str())
                .filter(|new_file| *new_file != file);
            if let Some(&frame) = new_file.and_then(|new_file| by_index.get(&(*new_file, *index))) {
                self.join(seeker, frame);
            }
        }
        self.pair_by(
            |seeker| !seeker.is_orphan,
            |each| (each.file_name(), &each.name),
        );
    }

    /// Pairs homeless entries with the free frames that have their key, the most alike in path first.
    fn pair_by<K: Eq + Hash>(
        &mut self,
        may_move: impl Fn(&Seeker) -> bool,
        key: impl Fn(&'a Identity) -> K,
    ) -> bool {
        let mut movers = self.free_seekers();
        movers.retain(|&seeker| may_move(&self.seekers[seeker]) && self.is_homeless(seeker));
        let mut has_paired = false;
        for (seekers, frames) in self.groups(&movers, key) {
            let mut candidates: Vec<(usize, usize)> = seekers
                .iter()
                .copied()
                .zip(frames.iter().copied())
                .collect();
            if (2..=MAX_RANKED).contains(&seekers.len().max(frames.len())) {
                candidates = seekers
                    .iter()
                    .flat_map(|&seeker| frames.iter().map(move |&frame| (seeker, frame)))
                    .collect();
                candidates.sort_by_cached_key(|&(seeker, frame)| {
                    let [old, new] = [&self.seekers[seeker].identity, &self.frames[frame]];
                    strsim::levenshtein(&old.file, &new.file)
                        + strsim::levenshtein(&old.name, &new.name)
                });
            }
            for (seeker, frame) in candidates {
                has_paired |= self.join(seeker, frame);
            }
        }
        has_paired
    }

    /// For each key that both have: those of `seekers` with it, and the free frames with it.
    fn groups<K: Eq + Hash>(
        &self,
        seekers: &[usize],
        key: impl Fn(&'a Identity) -> K,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut groups: HashMap<K, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for &seeker in seekers {
            groups
                .entry(key(&self.seekers[seeker].identity))
                .or_default()
                .0
                .push(seeker);
        }
        for (index, frame) in self.frames.iter().enumerate() {
            if let Some((_, frames)) = groups
                .get_mut(&key(frame))
                .filter(|_| self.seeker_of[index].is_none())
            {
                frames.push(index);
            }
        }
        groups
            .into_values()
            .filter(|(_, frames)| !frames.is_empty())
            .collect()
    }
}
