//! The options that a user gave, as they were typed.

use std::collections::BTreeMap;

/// What leads a key that is for one named hitbox, as in `box.hurt.shape`.
pub(super) const BOX_PREFIX: &str = "box.";

/// Of each of these sets of keys, only one can hold.
pub(super) const SLICINGS: &[&str] = &["grid", "cells", "islands"];
pub(super) const CHOOSERS: &[&str] = &["role", "max-error"];

/// Options by the names of their flags, which are also the keys of a project file.
///
/// ```
/// use spritebounds::{Options, Slicing};
///
/// let options = Options::default().with("grid", "16x24")?;
/// assert_eq!(options.resolve().slicing, Slicing::Grid([16, 24]));
/// assert!(Options::default().with("gird", "16").is_err());
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(pub(super) BTreeMap<String, Setting>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    /// As they would be typed after the flag. Without any, the key goes back to its default.
    pub(super) words: Vec<String>,
    /// Its line in the project file. A flag has none.
    pub(super) line: Option<usize>,
    /// How many times options had been laid over others when it came.
    pub(super) layer: usize,
}

impl Options {
    pub(crate) fn has(&self, key: &str) -> bool {
        self.0
            .get(key)
            .is_some_and(|setting| !setting.words.is_empty())
    }

    /// These options, overridden key by key.
    pub(crate) fn overlay(mut self, later: &Self) -> Self {
        let layer = self.0.values().map(|setting| setting.layer + 1).max();
        for (key, setting) in later.0.iter().filter(|(key, _)| later.has(key)) {
            let rivals = [SLICINGS, CHOOSERS]
                .into_iter()
                .find(|set| set.contains(&key.as_str()));
            self.0
                .retain(|old, _| !rivals.unwrap_or_default().contains(&old.as_str()));
            // A flag speaks for every hitbox.
            if setting.line.is_none() {
                self.0
                    .retain(|old, _| split_box_key(old).is_none_or(|(_, own)| own != key));
            }
        }
        for (key, mut setting) in later.0.clone() {
            setting.layer = layer.unwrap_or(0);
            self.0.insert(key, setting);
        }
        self
    }
}

/// The hitbox's name and the flag's, if `key` is for one hitbox.
pub(super) fn split_box_key(key: &str) -> Option<(&str, &str)> {
    key.strip_prefix(BOX_PREFIX)?.rsplit_once('.')
}
