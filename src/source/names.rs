//! Frames' names, and the animations that names and indices make.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::animation::Direction;
use super::contents::SourceKind;
use super::{Animation, Source};
use crate::error::{Context, Error, Result, Warning, list_names};
use crate::options::{ReadOptions, Span};
use crate::sorting::Sorting;

/// The name of a run whose members' names are only numbers.
pub(crate) const UNNAMED_RUN: &str = "default";
/// Numbers the frames, gives them their options, makes names unique and adds the animations that
/// `options` ask for.
pub(crate) fn settle(source: &mut Source, options: &Arc<ReadOptions>) -> Result<()> {
    source.number_frames();
    for frame in &mut source.frames {
        frame.options = options.clone();
        frame.pivot = options.origin.or(frame.pivot);
        if let Some(Ok(stored)) = &frame.stored {
            source.hitbox_names.extend(stored.names().cloned());
        }
    }
    if let [only] = &mut source.frames[..] {
        only.is_whole_file = source.kind != SourceKind::Sheet;
    }
    // A one-frame file is never given animations, so that flags meant for sheets pass it by.
    if source.frames.len() > 1 {
        rename_repeats(source);
        add_animations(source, options)?;
    }
    source
        .animations
        .retain(|animation| !animation.frames.is_empty());
    let names = source
        .animations
        .iter_mut()
        .map(|animation| &mut animation.name);
    make_unique(names, "~");
    Ok(())
}

fn rename_repeats(source: &mut Source) {
    let renamed = make_unique(source.frames.iter_mut().map(|frame| &mut frame.name), "~");
    // A scene's frames are named by us, after their images.
    if !renamed.is_empty() && source.kind != SourceKind::Scene {
        let names = list_names(renamed.iter().map(String::as_str));
        let message = format!("some frames share a name, so later ones got a suffix: {names}");
        source.warnings.push(Warning::input(&source.file, message));
    }
}

fn add_animations(source: &mut Source, options: &ReadOptions) -> Result<()> {
    for span in &options.animations {
        let animation = span_animation(span, source.frames.len() - 1);
        source.animations.push(animation.in_file(&source.file)?);
    }
    if options.numbered_animations && source.animations.is_empty() {
        source.animations = numbered_animations(source);
    }
    Ok(())
}

fn span_animation(Span { name, from, to }: &Span, last_frame: usize) -> Result<Animation> {
    let frames = *from.min(to)..=*from.max(to);
    if *frames.end() > last_frame {
        let cause = format!("--animation {name}={from}-{to} runs past its last frame");
        return Err(Error::invalid(cause).with_fix(format!("end it at {last_frame} or before")));
    }
    let direction = if from > to {
        Direction::Reverse
    } else {
        Direction::Forward
    };
    Ok(Animation::new(name, frames).playing(direction, 0))
}

fn numbered_animations(source: &Source) -> Vec<Animation> {
    // A sheet's empty cells are spare, but an atlas's empty frame is a blink in its animation.
    let is_sheet = source.layout.is_some();
    let shown = source
        .frames
        .iter()
        .filter(|frame| !(is_sheet && frame.mask.is_empty()));
    let runs = numbered_runs(shown.map(|frame| (frame.index, (), frame.name.as_str())));
    runs.into_iter()
        .map(|run| Animation::new(run.name, run.members))
        .collect()
}

/// Gives each repeat of a name `separator` and the lowest number from 2 that is free. Returns the
/// new names.
pub(crate) fn make_unique<'a>(
    names: impl IntoIterator<Item = &'a mut String>,
    separator: &str,
) -> Vec<String> {
    let mut names = Vec::from_iter(names);
    let mut taken: HashSet<&str> = HashSet::with_capacity(names.len());
    let repeats: Vec<usize> = (0..names.len())
        .filter(|&index| !taken.insert(names[index]))
        .collect();

    let mut last_numbers: HashMap<&str, usize> = HashMap::new();
    let free_name = |&index: &usize| {
        let number = last_numbers.entry(names[index]).or_insert(1);
        loop {
            *number += 1;
            let name = format!("{}{separator}{number}", names[index]);
            if !taken.contains(name.as_str()) {
                return name;
            }
        }
    };
    let renamed: Vec<String> = repeats.iter().map(free_name).collect();
    for (index, name) in repeats.into_iter().zip(&renamed) {
        names[index].clone_from(name);
    }
    renamed
}

/// Items whose names differ only in their last number.
pub(crate) struct NumberedRun {
    /// What the names have in common.
    pub(crate) name: String,
    /// The items' indices, in the order of their numbers.
    pub(crate) members: Vec<usize>,
}

impl NumberedRun {
    /// The lowest index.
    pub(crate) fn first(&self) -> usize {
        self.members.iter().copied().min().unwrap_or_default()
    }
}

/// A name such as `walk_03.png` or `walk (3).png`, in parts.
struct NumberedName<'a> {
    prefix: &'a str,
    number: u64,
    extension: &'a str,
}

impl<'a> NumberedName<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        let is_extension = |end: &str| end.chars().all(|letter| letter.is_ascii_alphabetic());
        let (stem, extension) = name
            .rsplit_once('.')
            .filter(|(_, end)| is_extension(end))
            .unwrap_or((name, ""));
        let stem = stem.strip_suffix(')').unwrap_or(stem);
        let prefix = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some(Self {
            prefix,
            number: stem[prefix.len()..].parse().ok()?,
            extension,
        })
    }
}

/// The runs of two or more among `items`, each an index, a scope and a name. No run spans two
/// scopes.
pub(crate) fn numbered_runs<'a, S: Eq + Hash>(
    items: impl Iterator<Item = (usize, S, &'a str)>,
) -> Vec<NumberedRun> {
    let keyed = items.filter_map(|(index, scope, name)| {
        let name = NumberedName::parse(name)?;
        Some(((scope, name.prefix, name.extension), (name.number, index)))
    });
    let groups = keyed.into_group_map();
    let mut runs = Vec::new();
    for ((_, prefix, _), mut numbered) in groups {
        if numbered.len() < 2 {
            continue;
        }
        numbered.order_by(Ord::cmp);
        let name = prefix.trim_end_matches(['_', '-', ' ', '.', '/', ':', '(']);
        runs.push(NumberedRun {
            name: if name.is_empty() { UNNAMED_RUN } else { name }.into(),
            members: numbered.into_iter().map(|(_, index)| index).collect(),
        });
    }
    runs.order_by_key(NumberedRun::first);
    runs
}

/// What the name has in common with the others of its run, if it ends in a number.
pub(crate) fn run_of(name: &str) -> Option<String> {
    NumberedName::parse(name).map(|name| format!("{}.{}", name.prefix, name.extension))
}

/// The names that come up to two before and after this one, if it ends in a number.
pub(crate) fn neighbors_of(name: &str) -> Vec<String> {
    let Some(NumberedName { prefix, number, .. }) = NumberedName::parse(name) else {
        return Vec::new();
    };
    let rest = &name[prefix.len()..];
    let ending = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let digits = rest.len() - ending.len();
    let numbers = [-2, -1, 1, 2].map(|step| number.checked_add_signed(step));
    // `10` may follow `09` or `9`.
    let spellings = iproduct!(numbers.into_iter().flatten(), [digits, 1]);
    let names = spellings.map(|(number, width)| format!("{prefix}{number:0width$}{ending}"));
    names.unique().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_suffix_steps_round_names_that_are_taken() {
        let mut names = ["a", "a", "a~2", "a"].map(String::from);
        make_unique(names.iter_mut(), "~");
        assert_eq!(names, ["a", "a~3", "a~2", "a~4"]);
    }

    #[test]
    fn runs_follow_their_numbers_and_not_the_alphabet() {
        let names = ["walk (10).png", "idle_1.png", "walk (9).png"];
        let runs = numbered_runs(
            names
                .into_iter()
                .enumerate()
                .map(|(index, name)| (index, (), name)),
        );
        assert_eq!(runs.len(), 1);
        assert_eq!(runs[0].name, "walk");
        assert_eq!(runs[0].members, [2, 0]);
    }
}
