//! Frames' names, and the animations that names and indices make.

use std::collections::{HashMap, HashSet};

use super::{Animation, ReadOptions, Source, SourceKind};
use crate::error::{Error, Result, Warning, WarningKind, list_names};

/// Numbers the frames, makes names unique and adds the animations that `options` ask for.
pub(super) fn settle(source: &mut Source, options: &ReadOptions) -> Result<()> {
    source
        .frames
        .iter_mut()
        .enumerate()
        .for_each(|(index, frame)| frame.index = index);
    if source.frames.len() < 2 {
        source
            .frames
            .iter_mut()
            .for_each(|only| only.is_whole_file = source.kind != SourceKind::Sheet);
        return Ok(());
    }
    let renamed = make_unique(
        source
            .frames
            .iter_mut()
            .map(|frame| &mut frame.name)
            .collect(),
        "~",
    );
    if !renamed.is_empty() {
        let message = format!(
            "some frames share a name, so later ones got a suffix: {}",
            list_names(renamed.iter().map(String::as_str))
        );
        source
            .warnings
            .push(Warning::new(WarningKind::Input, &source.file, message));
    }
    for span in &options.animations {
        let last = source.frames.len() - 1;
        if span.from.max(span.to) > last {
            let message = format!(
                "--animation {}={}-{} runs past its last frame; end it at {last} or before",
                span.name, span.from, span.to
            );
            return Err(Error::invalid(message).in_file(&source.file));
        }
        let frames = span.from.min(span.to)..=span.from.max(span.to);
        source.animations.push(Animation {
            backwards: span.from > span.to,
            ..Animation::new(&span.name, frames)
        });
    }
    if options.numbered_animations && source.animations.is_empty() {
        let shown = source
            .frames
            .iter()
            .filter(|frame| !frame.mask.is_empty() || source.layout.is_none());
        let runs = numbered_runs(shown.map(|frame| (frame.index, (), frame.name.as_str())));
        source.animations = runs
            .into_iter()
            .map(|(name, frames)| Animation::new(name, frames))
            .collect();
    }
    source
        .animations
        .retain(|animation| !animation.frames.is_empty());
    make_unique(
        source
            .animations
            .iter_mut()
            .map(|animation| &mut animation.name)
            .collect(),
        "~",
    );
    Ok(())
}

/// Gives each repeat of a name `separator` and the lowest number from 2 that is free. Returns the new names.
pub(crate) fn make_unique(names: Vec<&mut String>, separator: &str) -> Vec<String> {
    let mut taken: HashSet<&str> = HashSet::with_capacity(names.len());
    let repeats: Vec<usize> = (0..names.len())
        .filter(|&index| !taken.insert(names[index]))
        .collect();
    let mut next: HashMap<&str, usize> = HashMap::new();
    let free_name = |&index: &usize| {
        let number = next.entry(names[index]).or_insert(1);
        loop {
            *number += 1;
            let name = format!("{}{separator}{number}", names[index]);
            if !taken.contains(name.as_str()) {
                return name;
            }
        }
    };
    let renamed: Vec<String> = repeats.iter().map(free_name).collect();
    let mut names = names;
    repeats
        .into_iter()
        .zip(&renamed)
        .for_each(|(index, name)| names[index].clone_from(name));
    renamed
}

/// Groups of two or more items in one scope whose names differ only in their last number, each in that number's order.
pub(super) fn numbered_runs<'a, S: Eq + std::hash::Hash>(
    items: impl Iterator<Item = (usize, S, &'a str)>,
) -> Vec<(String, Vec<usize>)> {
    let mut runs: HashMap<_, Vec<(u64, usize)>> = HashMap::new();
    for (index, scope, name) in items {
        let is_extension = |end: &str| end.chars().all(|letter| letter.is_ascii_alphabetic());
        let (stem, extension) = name
            .rsplit_once('.')
            .filter(|(_, end)| is_extension(end))
            .unwrap_or((name, ""));
        let stem = stem.strip_suffix(')').unwrap_or(stem);
        let prefix = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if let Ok(number) = stem[prefix.len()..].parse() {
            runs.entry((scope, prefix, extension))
                .or_default()
                .push((number, index));
        }
    }
    let mut found: Vec<(String, Vec<usize>)> = Vec::new();
    for ((_, prefix, _), mut members) in runs.into_iter().filter(|(_, members)| members.len() > 1) {
        members.sort_unstable();
        let name = Some(prefix.trim_end_matches(['_', '-', ' ', '.', '/', ':', '(']))
            .filter(|name| !name.is_empty());
        found.push((
            name.unwrap_or("default").into(),
            members.into_iter().map(|(_, index)| index).collect(),
        ));
    }
    found.sort_by_key(|(_, members)| members.iter().min().copied());
    found
}
