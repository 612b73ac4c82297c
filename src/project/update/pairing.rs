//! Finds each entry's frame, even if the art was renamed or moved.
//!
//! Entries and frames are paired in rounds, from the surest evidence to the least sure. Each round
//! has a key, and pairs those that are still free and agree on it.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use itertools::{Itertools, iproduct, izip};

use crate::sorting::Sorting;

/// Up to this many candidates for one key are ranked by their paths. More are taken in order.
const MAX_RANKED: usize = 64;

/// What is known of a frame, be it in the art or in the hitbox file.
#[derive(Clone, Debug, Default)]
pub(super) struct Identity {
    pub(super) file: String,
    pub(super) name: String,
    pub(super) index: usize,
    pub(super) fingerprint: String,
    /// A hash of its colours. The hitbox file has one only where it is needed.
    pub(super) colors: Option<String>,
    /// These two are known only of the art. A twin is a frame of its file with the same solid pixels.
    pub(super) has_twin: bool,
    pub(super) image: Option<Arc<Path>>,
}

impl Identity {
    pub(super) fn address(&self) -> (&str, &str) {
        (&self.file, &self.name)
    }

    pub(super) fn has_other_colors(&self, other: &Self) -> bool {
        self.colors.is_some() && other.colors.is_some() && self.colors != other.colors
    }

    fn exact_art(&self) -> (&str, &str, &Option<String>) {
        (&self.file, &self.fingerprint, &self.colors)
    }

    fn file_name(&self) -> &str {
        self.file.rsplit('/').next().unwrap_or_default()
    }
}

/// An entry that needs a frame.
pub(super) struct Candidate {
    pub(super) identity: Identity,
    pub(super) has_user_edits: bool,
    /// Whether its art was gone at an earlier update already.
    pub(super) is_orphan: bool,
    /// Whether it has the game's own shapes, which stay in their place whatever the art does.
    pub(super) is_games: bool,
}

struct Pairing<'a> {
    candidates: &'a [Candidate],
    frames: &'a [Identity],
    frame_at: HashMap<(&'a str, &'a str), usize>,
    frame_of: Vec<Option<usize>>,
    candidate_of: Vec<Option<usize>>,
}

/// For each frame, the index of its entry.
pub(super) fn pair(candidates: &[Candidate], frames: &[Identity]) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        candidates,
        frames,
        frame_at: frames.iter().map(Identity::address).zip(0..).collect(),
        frame_of: vec![None; candidates.len()],
        candidate_of: vec![None; frames.len()],
    };
    pairing.pair_in_place(|candidate, _| candidate.is_games);
    pairing.pair_twins();
    let is_same = |old: &Identity, frame: &Identity| {
        old.fingerprint == frame.fingerprint && !old.has_other_colors(frame)
    };
    pairing.pair_in_place(|candidate, frame| is_same(&candidate.identity, frame));
    if pairing.frame_of.contains(&None) {
        let free = pairing.free_candidates(|_| true);
        for (candidates, frames) in pairing.groups(&free, Identity::exact_art) {
            pairing.join_in_order(candidates, frames);
        }
        pairing.pair_shifted();
        // One rename may free the entry that had the new name, as in a to b and b to c.
        while pairing.pair_renamed(|candidate| candidate.has_user_edits && !candidate.is_orphan) {}
        pairing.pair_in_place(|_, _| true);
        pairing.pair_renamed(|_| true);
        pairing.pair_renamed_and_changed();
    }
    pairing.candidate_of
}

impl<'a> Pairing<'a> {
    fn join(&mut self, candidate: usize, frame: usize) -> bool {
        let are_free = self.frame_of[candidate].is_none() && self.candidate_of[frame].is_none();
        if are_free {
            self.frame_of[candidate] = Some(frame);
            self.candidate_of[frame] = Some(candidate);
        }
        are_free
    }

    /// Those with most to lose come first.
    fn free_candidates(&self, is_wanted: impl Fn(&Candidate) -> bool) -> Vec<usize> {
        let mut free = self
            .frame_of
            .iter()
            .positions(Option::is_none)
            .collect_vec();
        free.retain(|&index| is_wanted(&self.candidates[index]));
        free.order_by_key(|&index| {
            let candidate = &self.candidates[index];
            (!candidate.has_user_edits, candidate.is_orphan)
        });
        free
    }

    fn join_in_order(&mut self, candidates: Vec<usize>, frames: Vec<usize>) {
        for (candidate, frame) in candidates.into_iter().zip(frames) {
            self.join(candidate, frame);
        }
    }

    fn own_frame(&self, candidate: usize) -> Option<usize> {
        self.frame_at
            .get(&self.candidates[candidate].identity.address())
            .copied()
    }

    /// Whether no frame is left under its name. While one is, art like its own under another name
    /// is likelier to be a copy than to be it.
    fn has_lost_its_place(&self, candidate: usize) -> bool {
        self.own_frame(candidate)
            .is_none_or(|frame| self.candidate_of[frame].is_some())
    }

    fn pair_in_place(&mut self, agree: impl Fn(&Candidate, &Identity) -> bool) {
        let is_live_and_edited = |own: &Candidate| own.has_user_edits && !own.is_orphan;
        let address = |index: usize| self.candidates[index].identity.address();
        let edited = self.free_candidates(is_live_and_edited).into_iter();
        let spoken_for: HashSet<_> = edited.map(address).collect();
        for index in self.free_candidates(|_| true) {
            let candidate = &self.candidates[index];
            let must_yield = !is_live_and_edited(candidate)
                && spoken_for.contains(&candidate.identity.address());
            if let Some(frame) = self.own_frame(index)
                && !must_yield
                && agree(candidate, &self.frames[frame])
            {
                self.join(index, frame);
            }
        }
    }

    /// Frames of one file that are alike in every pixel keep their order, if none has come or gone.
    fn pair_twins(&mut self) {
        let mut live = self.free_candidates(|own| !own.is_orphan && own.identity.colors.is_some());
        live.order_by_key(|&candidate| self.candidates[candidate].identity.index);
        for (candidates, frames) in self.groups(&live, Identity::exact_art) {
            let keep_their_names = candidates.iter().all(|&candidate| {
                self.own_frame(candidate)
                    .is_some_and(|frame| frames.binary_search(&frame).is_ok())
            });
            if candidates.len() == frames.len() && !keep_their_names {
                self.join_in_order(candidates, frames);
            }
        }
    }

    /// A frame that is put into a sheet moves all those after it by the same step.
    fn pair_shifted(&mut self) {
        let live = self.free_candidates(|own| !own.is_orphan && own.identity.colors.is_none());
        let mut proposed = Vec::new();
        for (candidates, frames) in self.groups(&live, |each| (&each.file, &each.fingerprint)) {
            proposed.extend(candidates.into_iter().sorted().zip(frames));
        }
        let shift = |&(candidate, frame): &(usize, usize)| {
            let [old, new] = [&self.candidates[candidate].identity, &self.frames[frame]];
            (&new.file, new.index.wrapping_sub(old.index))
        };
        let counts = proposed.iter().counts_by(shift);
        proposed.retain(|pair| counts[&shift(pair)] > 1);
        for (candidate, frame) in proposed {
            self.join(candidate, frame);
        }
    }

    /// Returns whether it paired any.
    fn pair_renamed(&mut self, may_move: impl Fn(&Candidate) -> bool + Copy) -> bool {
        let by_colors = self.pair_by(may_move, |each| {
            (each.index, &each.fingerprint, &each.colors)
        }) | self.pair_by(may_move, |each| (&each.fingerprint, &each.colors));
        let by_name = self.pair_by(may_move, |each| {
            (each.file_name(), &each.name, &each.fingerprint)
        });
        // Solid pixels are no evidence for a frame that needed its colours to be known by.
        let has_own_outline =
            |candidate: &Candidate| may_move(candidate) && candidate.identity.colors.is_none();
        let by_index = self.pair_by(has_own_outline, |each| (each.index, &each.fingerprint));
        let by_art = self.pair_by(has_own_outline, |each| &each.fingerprint);
        by_colors || by_name || by_index || by_art
    }

    /// The other frames of its file show where an entry went, or else the file's name does.
    fn pair_renamed_and_changed(&mut self) {
        let mut new_files: HashMap<&str, &str> = HashMap::new();
        for (candidate, frame) in self.candidates.iter().zip(&self.frame_of) {
            if let Some(frame) = frame {
                new_files
                    .entry(&candidate.identity.file)
                    .or_insert(&self.frames[*frame].file);
            }
        }
        let frames = self
            .frames
            .iter()
            .map(|frame| (frame.file.as_str(), frame.index));
        let by_index: HashMap<(&str, usize), usize> = frames.zip(0..).collect();
        for candidate in self.free_candidates(|_| true) {
            let Identity { file, index, .. } = &self.candidates[candidate].identity;
            let new_file = new_files
                .get(file.as_str())
                .filter(|new_file| *new_file != file);
            if let Some(&frame) = new_file.and_then(|new_file| by_index.get(&(*new_file, *index))) {
                self.join(candidate, frame);
            }
        }
        self.pair_by(
            |candidate| !candidate.is_orphan,
            |each| (each.file_name(), &each.name),
        );
    }

    /// Pairs entries that have lost their places with the free frames that have their key, the most alike in path first.
    fn pair_by<K: Eq + Hash>(
        &mut self,
        may_move: impl Fn(&Candidate) -> bool,
        key: impl Fn(&'a Identity) -> K,
    ) -> bool {
        let mut movers = self.free_candidates(may_move);
        movers.retain(|&candidate| self.has_lost_its_place(candidate));
        let mut has_paired = false;
        for (candidates, frames) in self.groups(&movers, key) {
            let mut pairs = izip!(candidates.clone(), frames.clone()).collect_vec();
            if (2..=MAX_RANKED).contains(&candidates.len().max(frames.len())) {
                pairs = iproduct!(candidates, frames).collect();
                pairs.order_by_key(|&(candidate, frame)| {
                    let [old, new] = [&self.candidates[candidate].identity, &self.frames[frame]];
                    strsim::levenshtein(&old.file, &new.file)
                        + strsim::levenshtein(&old.name, &new.name)
                });
            }
            for (candidate, frame) in pairs {
                has_paired |= self.join(candidate, frame);
            }
        }
        has_paired
    }

    /// For each key that both have: those of `candidates` with it, and the free frames with it.
    fn groups<K: Eq + Hash>(
        &self,
        candidates: &[usize],
        key: impl Fn(&'a Identity) -> K,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let key_of = |&candidate: &usize| key(&self.candidates[candidate].identity);
        let mut groups = candidates.iter().copied().into_group_map_by(key_of);
        let free = self.candidate_of.iter().positions(Option::is_none);
        let keyed = free.map(|frame| (key(&self.frames[frame]), frame));
        let frames = keyed
            .filter(|(key, _)| groups.contains_key(key))
            .into_group_map();
        let with_candidates = |(key, frames)| Some((groups.remove(&key)?, frames));
        frames.into_iter().filter_map(with_candidates).collect()
    }
}
