//! How art is read, fitted and judged, in the words that flags and the project file share.
//!
//! `keys` lists those words, and `values` reads what they are set to.

mod clashes;
mod keys;
mod values;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

pub(crate) use keys::{Choices, Gates, ShapeChoice};
pub(crate) use values::color as parse_color;
pub use values::parse_origin;

use super::{ReadOptions, Role};
use crate::error::{Error, Result, unknown_name};
use crate::fit::FitOptions;
use keys::{KEYS, Key, Purpose};

/// What leads a key that is for one named hitbox, as in `box.hurt.shape`.
const BOX_PREFIX: &str = "box.";
/// Of each of these sets, a key takes the place of the others in earlier settings.
const ALTERNATIVES: [&[&str]; 2] = [&["grid", "cells", "islands"], &["role", "max-error"]];

/// Options by the names of their flags, such as `grid` and `max-overhang`.
///
/// ```
/// use spritebounds::{Settings, Slicing};
///
/// let mut settings = Settings::default();
/// settings.set("grid", &"16x24".into())?;
/// assert_eq!(settings.read_options().slicing, Slicing::Grid([16, 24]));
/// assert!(settings.set("gird", &"16".into()).is_err());
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    /// As they would be typed after the flag. Without any, the key goes back to its default.
    words: Vec<String>,
    /// Its line in the project file. A flag has none.
    line: Option<usize>,
    /// How many times settings had been laid over others when it came.
    layer: usize,
}

impl Settings {
    /// Sets `key` to some text, a number, `true`, or a list. `false` and an empty list set it back
    /// to its default. Fails for an unknown key and for a value that it cannot have.
    pub fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        self.set_on_line(key, value, None)
    }

    pub(crate) fn set_on_line(
        &mut self,
        name: &str,
        value: &Value,
        line: Option<usize>,
    ) -> Result<()> {
        let key = find_key(name)?;
        let words = key.words_of(value)?;
        key.apply(&mut Choices::default(), &words)?;
        self.entries.insert(
            name.into(),
            Entry {
                words,
                line,
                layer: 0,
            },
        );
        Ok(())
    }

    /// Whether `key` has a value.
    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries
            .get(key)
            .filter(|entry| !entry.words.is_empty())
    }

    /// The options for reading art, with its roles.
    pub fn read_options(&self) -> ReadOptions {
        self.choices().read
    }

    /// The options for fitting shapes.
    pub fn fit_options(&self) -> FitOptions {
        self.choices().shapes.fit
    }

    /// Overrides these key by key.
    pub(crate) fn overlay(&mut self, later: &Self) {
        let layer = self.entries.values().map(|entry| entry.layer + 1).max();
        for (name, entry) in later.entries.iter().filter(|(name, _)| later.has(name)) {
            let rivals = ALTERNATIVES.iter().find(|set| set.contains(&name.as_str()));
            // A flag speaks for every hitbox.
            let is_flag = entry.line.is_none();
            self.entries.retain(|old, _| {
                let is_rival = rivals.is_some_and(|rivals| rivals.contains(&old.as_str()));
                let is_for_a_box = split_box_key(old).is_some_and(|(_, key)| key == name);
                !(is_rival || is_flag && is_for_a_box)
            });
        }
        for (name, entry) in &later.entries {
            let entry = Entry {
                layer: layer.unwrap_or(0),
                ..entry.clone()
            };
            self.entries.insert(name.clone(), entry);
        }
    }

    /// What they all come to.
    pub(crate) fn choices(&self) -> Choices {
        let mut choices = self.choices_for(None);
        for &role in &choices.read.roles.roles.clone() {
            if self.box_names().any(|name| name == role.name()) {
                let own = self.choices_for(Some(role.name())).read.roles;
                choices.read.roles.overrides.push((role, own));
            }
        }
        choices
    }

    /// With the keys of the hitbox called `hitbox` in place of the general ones.
    fn choices_for(&self, hitbox: Option<&str>) -> Choices {
        let mut choices = Choices::default();
        for key in KEYS {
            let own = hitbox.and_then(|hitbox| self.entries.get(&box_key(hitbox, key.name)));
            if let Some(entry) = own.or(self.entries.get(key.name)) {
                // Each value was tried when it was set.
                let _ = key.apply(&mut choices, &entry.words);
            }
        }
        choices.settle(self.has("threshold"));
        choices
    }

    /// The limits that named hitboxes have of their own.
    pub(crate) fn box_gates(&self) -> BTreeMap<String, Gates> {
        let mut gates: BTreeMap<String, Choices> = BTreeMap::new();
        for (name, entry) in &self.entries {
            if let Some((hitbox, _)) = split_box_key(name)
                && let Ok(key) = find_key(name)
                && key.purpose == Purpose::Judging
            {
                let _ = key.apply(gates.entry(hitbox.into()).or_default(), &entry.words);
            }
        }
        let only_gates = |(hitbox, choices): (String, Choices)| (hitbox, choices.gates);
        gates.into_iter().map(only_gates).collect()
    }

    fn box_names(&self) -> impl Iterator<Item = &str> {
        self.entries
            .keys()
            .filter_map(|name| Some(split_box_key(name)?.0))
    }

    /// The keys that decide what the hitboxes are, as a hitbox file records them.
    pub(crate) fn to_record(&self) -> Map<String, Value> {
        let mut record = Map::new();
        for (name, entry) in &self.entries {
            let Ok(key) = find_key(name) else { continue };
            let value = match &entry.words[..] {
                _ if key.purpose == Purpose::Judging => continue,
                // For one hitbox, the default may be other than what the rest have.
                [] if name.starts_with(BOX_PREFIX) => false.into(),
                [] => continue,
                [only] if !only.contains(',') => only.as_str().into(),
                words => words.into(),
            };
            record.insert(name.clone(), value);
        }
        record
    }

    /// What [`Settings::to_record`] wrote. Keys and values that mean nothing are passed over.
    pub(crate) fn from_record(record: &Map<String, Value>) -> Self {
        let mut settings = Self::default();
        for (name, value) in record {
            let _ = settings.set(name, value);
        }
        settings
    }
}

fn box_key(hitbox: &str, key: &str) -> String {
    format!("{BOX_PREFIX}{hitbox}.{key}")
}

/// The hitbox's name and the key, if `name` is for one hitbox.
fn split_box_key(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix(BOX_PREFIX)?.rsplit_once('.')
}

fn find_key(name: &str) -> Result<&'static Key> {
    let (hitbox, wanted) = match split_box_key(name) {
        Some((hitbox, key)) => (Some(hitbox), key),
        None => (None, name),
    };
    let is_allowed = |key: &&Key| hitbox.is_none() || key.purpose != Purpose::Reading;
    let allowed = || KEYS.iter().filter(is_allowed);
    let Some(key) = allowed().find(|key| key.name == wanted) else {
        if KEYS.iter().any(|key| key.name == wanted) {
            let cause = format!("\"{wanted}\" cannot differ between hitboxes");
            return Err(Error::invalid(cause).with_fix("set it for the art itself"));
        }
        return Err(unknown_name("key", wanted, allowed().map(|key| key.name)));
    };
    let roles = || Role::ALL.iter().map(|role| role.name());
    match hitbox {
        Some(hitbox) if key.purpose == Purpose::Fitting && !roles().any(|role| role == hitbox) => {
            Err(unknown_name("role", hitbox, roles()))
        }
        _ => Ok(key),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::geometry::ShapeKind;
    use crate::source::Slicing;

    fn on_line(line: Option<usize>, keys: Value) -> Settings {
        let mut settings = Settings::default();
        for (key, value) in keys.as_object().unwrap() {
            settings.set_on_line(key, value, line).unwrap();
        }
        settings
    }

    #[test]
    fn later_settings_override_key_by_key_and_flags_override_every_box() {
        let first =
            json!({"grid": 8, "margin": 1, "role": "body,hurt", "box.hurt.shape": "circle"});
        let mut settings = on_line(Some(1), first);
        settings.overlay(&on_line(Some(9), json!({"islands": true, "shape": "rect"})));
        settings.check().unwrap();
        let read = settings.read_options();
        assert_eq!(read.slicing, Slicing::Islands(0));
        assert_eq!(read.roles.of_role(Role::Body).shape, Some(ShapeKind::Rect));
        assert_eq!(
            read.roles.of_role(Role::Hurt).shape,
            Some(ShapeKind::Circle)
        );
        assert_eq!(
            Settings::from_record(&settings.to_record()).read_options(),
            read
        );

        settings.overlay(&on_line(None, json!({"shape": "hull"})));
        let roles = settings.read_options().roles;
        assert_eq!(roles.of_role(Role::Hurt).shape, Some(ShapeKind::Hull));
    }
}
