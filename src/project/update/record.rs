//! One entry of the hitbox file as JSON, so that all that people have put in it is kept.
//!
//! An entry has parts that people edit: its hitboxes and its origin. Its `provenance` has a hash of
//! what was last written in each. A part that no longer matches its hash was edited, and is marked
//! hand-made for good.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::canonical;
use crate::hitboxes::HAND_MADE;
use crate::source::Role;

pub(super) const PROVENANCE: &str = "provenance";
/// The names in the provenance of a first hitbox that has none, and of the origin.
const UNNAMED: &str = "@shape";
const ORIGIN: &str = "@origin";

const SHAPE_FIELDS: [&str; 7] = [
    "shape", "rect", "circle", "capsule", "obb", "hull", "polygon",
];
const OTHER_FIELDS: [&str; 11] = [
    "key",
    "file",
    "name",
    "index",
    "size",
    "origin",
    "fingerprint",
    PROVENANCE,
    "error",
    "box",
    "boxes",
];

type Fields = Map<String, Value>;
/// By name. A part with nothing in it is left out.
type Parts = BTreeMap<String, Fields>;

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub(super) fields: Fields,
    /// Its hand-made parts, each with the fingerprint of the art that it is for.
    hand_made: BTreeMap<String, String>,
}

impl Record {
    /// An entry that was fitted just now.
    pub(super) fn fitted(fields: Fields) -> Self {
        let mut record = Self {
            fields,
            hand_made: BTreeMap::new(),
        };
        record.write_provenance();
        record
    }

    /// An entry as it was found, and whether it has been edited since it was written.
    pub(super) fn found(fields: Fields) -> (Self, bool) {
        let mut record = Self {
            fields,
            hand_made: BTreeMap::new(),
        };
        let parts = record.parts();
        let marks = record.fields.get(PROVENANCE).and_then(Value::as_object);
        let names: BTreeSet<&String> = parts
            .keys()
            .chain(marks.into_iter().flat_map(Map::keys))
            .collect();
        let mut hand_made = BTreeMap::new();
        let mut is_edited = false;
        for name in names {
            let mark = marks.and_then(|marks| marks.get(name)?.as_str());
            let hash = parts.get(name).map(|part| record.hash_of(part));
            if let Some(made_for) = mark.and_then(|mark| mark.strip_prefix(HAND_MADE)) {
                hand_made.insert(name.clone(), made_for.into());
            } else if mark != hash.as_deref() {
                hand_made.insert(name.clone(), record.text("fingerprint").into());
                is_edited = true;
            }
        }
        record.hand_made = hand_made;
        if is_edited {
            record.write_provenance();
        }
        (record, is_edited)
    }

    /// A field's text, or nothing.
    pub(super) fn text(&self, field: &str) -> &str {
        self.fields
            .get(field)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    pub(super) fn index(&self) -> usize {
        self.fields
            .get("index")
            .and_then(Value::as_f64)
            .unwrap_or_default() as usize
    }

    pub(super) fn is_hand_made(&self) -> bool {
        !self.hand_made.is_empty()
    }

    /// Whether it holds anything that could not be made again.
    pub(super) fn is_precious(&self) -> bool {
        let mut in_boxes = self
            .boxes()
            .filter_map(|(_, hitbox)| hitbox.as_object())
            .flatten();
        self.is_hand_made()
            || self.unknown_fields().next().is_some()
            || in_boxes.any(|(field, _)| !SHAPE_FIELDS.contains(&field.as_str()))
    }

    /// Whether a hand-made part is for other art than the entry is.
    pub(super) fn awaits_review(&self) -> bool {
        let now = self.text("fingerprint");
        !now.is_empty()
            && self
                .hand_made
                .values()
                .any(|then| !then.is_empty() && then != now)
    }

    pub(super) fn has_same_hitboxes(&self, other: &Self) -> bool {
        canonical::equal(&json!(self.parts()), &json!(other.parts()))
    }

    /// Takes its hand-made parts to be right for the art as it is.
    pub(super) fn accept(&mut self) {
        let now = self.text("fingerprint").to_string();
        self.hand_made
            .values_mut()
            .for_each(|then| then.clone_from(&now));
        self.write_provenance();
    }

    /// Lets the next fit replace all its parts.
    pub(super) fn give_up_edits(&mut self) {
        self.hand_made.clear();
    }

    /// For art that is the same, and has another fingerprint only because of a new rule.
    pub(super) fn translate_fingerprint(&mut self, old: &str, new: &str) {
        for then in self.hand_made.values_mut().filter(|then| *then == old) {
            *then = new.into();
        }
        if self.text("fingerprint") == old {
            self.fields.insert("fingerprint".into(), new.into());
        }
    }

    /// The `fresh` entry for its frame, with this one's hand-made parts and unknown fields.
    pub(super) fn renewed(&self, fresh: Fields) -> Self {
        let mut new = Self {
            fields: fresh,
            hand_made: self.hand_made.clone(),
        };
        let mut parts = new.parts();
        let mut first = new.first_name().to_string();
        let mut own_parts = self.parts();

        // A game reads the first hitbox, so a hand-made one stays there when the roles change.
        let own_first = self.first_name();
        if self.hand_made.contains_key(own_first)
            && own_first != first
            && !parts.contains_key(own_first)
        {
            let is_our_name =
                own_first == UNNAMED || Role::ALL.iter().any(|role| role.name() == own_first);
            if is_our_name && !self.hand_made.contains_key(&first) {
                rename(&mut new.hand_made, own_first, &first);
                rename(&mut own_parts, own_first, &first);
            } else {
                first = own_first.into();
            }
        }
        parts.retain(|name, _| {
            !new.hand_made.contains_key(name) && (name != UNNAMED || first == UNNAMED)
        });
        own_parts.retain(|name, _| new.hand_made.contains_key(name));
        parts.append(&mut own_parts);
        new.set_parts(parts, &first, self);

        let is_in_place = ["file", "name"]
            .iter()
            .all(|field| self.text(field) == new.text(field));
        if let Some(key) = self
            .fields
            .get("key")
            .filter(|_| is_in_place && !self.has_usual_key())
        {
            new.fields.insert("key".into(), key.clone());
        }
        // Whoever removed it does not want the art watched.
        if self.text("fingerprint").is_empty() {
            new.fields.insert("fingerprint".into(), Value::Null);
        }
        new.fields.extend(
            self.unknown_fields()
                .map(|(field, value)| (field.clone(), value.clone())),
        );
        new.write_provenance();
        new
    }

    fn has_usual_key(&self) -> bool {
        let [key, file, name] = ["key", "file", "name"].map(|field| self.text(field));
        key.is_empty() || key == file || key == format!("{file}#{name}")
    }

    fn first_name(&self) -> &str {
        self.fields
            .get("box")
            .and_then(Value::as_str)
            .unwrap_or(UNNAMED)
    }

    fn boxes(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.fields
            .get("boxes")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
    }

    /// Files from before there were named hitboxes may use those fields for something else.
    fn unknown_fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.fields
            .iter()
            .filter(|(field, value)| match field.as_str() {
                "box" => !value.is_string(),
                "boxes" => !value
                    .as_object()
                    .is_some_and(|boxes| boxes.values().all(Value::is_object)),
                field => !SHAPE_FIELDS.contains(&field) && !OTHER_FIELDS.contains(&field),
            })
    }

    fn parts(&self) -> Parts {
        let shape_of = |fields: &Fields| -> Fields {
            let own = fields.iter().filter(|(field, value)| {
                SHAPE_FIELDS.contains(&field.as_str()) && !value.is_null()
            });
            own.map(|(field, value)| (field.clone(), value.clone()))
                .collect()
        };
        let mut parts = Parts::new();
        for (name, hitbox) in self.boxes() {
            parts.extend(
                hitbox
                    .as_object()
                    .map(|fields| (name.clone(), shape_of(fields))),
            );
        }
        parts.insert(self.first_name().into(), shape_of(&self.fields));
        let origin = self.fields.get("origin");
        if let Some(origin) = origin.filter(|origin| !canonical::equal(origin, &json!([0, 0]))) {
            parts.insert(
                ORIGIN.into(),
                Map::from_iter([("origin".into(), origin.clone())]),
            );
        }
        parts.retain(|_, part| !part.is_empty());
        parts
    }

    /// Replaces all its parts. Each further hitbox keeps the unknown fields that it has in `old`.
    fn set_parts(&mut self, mut parts: Parts, first: &str, old: &Self) {
        let no_shape = || Map::from_iter([("shape".into(), Value::Null)]);
        self.fields.retain(|field, _| {
            !SHAPE_FIELDS.contains(&field.as_str()) && field != "box" && field != "boxes"
        });
        self.fields.insert("origin".into(), json!([0, 0]));
        self.fields.extend(parts.remove(ORIGIN).unwrap_or_default());
        if first != UNNAMED {
            self.fields.insert("box".into(), first.into());
        }
        self.fields
            .extend(parts.remove(first).unwrap_or_else(no_shape));
        for (name, hitbox) in old.boxes() {
            for (field, value) in hitbox.as_object().into_iter().flatten() {
                if !SHAPE_FIELDS.contains(&field.as_str()) {
                    parts
                        .entry(name.clone())
                        .or_insert_with(no_shape)
                        .insert(field.clone(), value.clone());
                }
            }
        }
        if !parts.is_empty() {
            self.fields.insert("boxes".into(), json!(parts));
        }
    }

    /// It takes in the frame's name, so that a line that was copied from another frame is an edit.
    fn hash_of(&self, part: &Fields) -> String {
        canonical::hash(&json!([self.text("file"), self.text("name"), part]))
    }

    fn write_provenance(&mut self) {
        let mut marks: BTreeMap<String, String> = BTreeMap::new();
        for (name, part) in self.parts() {
            marks.insert(name, self.hash_of(&part));
        }
        for (name, made_for) in &self.hand_made {
            marks.insert(name.clone(), format!("{HAND_MADE}{made_for}"));
        }
        // A further edit would not be noticed, and would leave a wrong figure.
        if self.hand_made.contains_key(self.first_name()) {
            self.fields.insert("error".into(), Value::Null);
        }
        self.fields.shift_remove(PROVENANCE);
        if !marks.is_empty() {
            // The shapes stay at the end of the line, where they are easy to find.
            let place = self.fields.keys().position(|field| field == "error");
            self.fields.shift_insert(
                place.unwrap_or(self.fields.len()),
                PROVENANCE.into(),
                json!(marks),
            );
        }
    }
}

fn rename<T>(by_name: &mut BTreeMap<String, T>, old: &str, new: &str) {
    if let Some(value) = by_name.remove(old) {
        by_name.insert(new.into(), value);
    }
}
