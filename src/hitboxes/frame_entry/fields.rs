//! An entry from its fields in the file, and back.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use super::{FrameEntry, HandMade, ORIGIN, UNNAMED};
use crate::error::{Error, Result};
use crate::hitboxes::record::{Fields, Listed, Record, content_hash, fields_of};
use crate::hitboxes::stored_shape::{StoredShape, take_shape_fields};

/// Starts the provenance of a hand-made part. The fingerprint of the art that it is for follows.
const HAND_MADE: &str = "hand:";

impl FrameEntry {
    /// Also returns what had to be mended in it, and whether it gave its index.
    pub(crate) fn parse(mut record: Record) -> Result<(Self, Option<&'static str>, bool)> {
        let index = record.take("index")?;
        let mut entry = Self {
            key: record.take("key")?.unwrap_or_default(),
            file: record.required("file")?,
            name: record.required("name")?,
            index: index.unwrap_or_default(),
            size: record.take("size")?.unwrap_or_default(),
            origin: record.take("origin")?.unwrap_or_default(),
            fingerprint: record.take("fingerprint")?,
            error: record.take("error")?,
            colors: record.take("color_hash")?,
            game_shapes_for: record.take("game_shapes_for")?,
            span: Some(record.span.clone()),
            ..Self::default()
        };
        let marks: BTreeMap<String, String> = record.take("provenance")?.unwrap_or_default();
        let mut parts = entry.take_parts(&mut record)?;
        let mut note = None;
        for name in marks.keys() {
            parts.entry(name.clone()).or_default();
        }
        for (name, mut typed) in parts {
            let mark = marks.get(&name);
            let is_as_fitted = |fields: &Fields| match mark {
                Some(mark) => *mark == entry.hash_of(fields),
                None => fields.is_empty(),
            };
            let is_fitted = is_as_fitted(&typed);
            if name != ORIGIN {
                let is_first = name == entry.first_name();
                let shape = StoredShape::parse(typed.clone(), &is_as_fitted).map_err(|error| {
                    let field = if is_first { "shape" } else { "boxes" };
                    let name = Some(&*name).filter(|&name| name != UNNAMED);
                    record.at(field, error.at_hitbox(&entry.name, name))
                })?;
                entry.needs_mending |= !is_fitted && shape.fields != typed;
                note = note.or(shape.note);
                typed = shape.fields;
                if is_first {
                    entry.hitbox = shape.hitbox;
                } else if !shape.hitbox.is_empty() {
                    entry.boxes.insert(name.clone(), shape.hitbox);
                }
            }
            let made_for = match mark.and_then(|mark| mark.strip_prefix(HAND_MADE)) {
                Some(made_for) => Some(made_for.to_string()).filter(|art| !art.is_empty()),
                None if is_fitted => continue,
                None => {
                    entry.is_edited = true;
                    entry.fingerprint.clone()
                }
            };
            entry.hand_made.insert(name, HandMade { made_for, typed });
        }
        entry.own_fields = record.fields;
        Ok((entry, note, index.is_some()))
    }

    /// Takes the hitboxes out of `record`. Where `box` or `boxes` has another form, it is the user's
    /// own field, from before there were named hitboxes.
    fn take_parts(&mut self, record: &mut Record) -> Result<BTreeMap<String, Fields>> {
        let mut parts = BTreeMap::from([(ORIGIN.into(), self.origin_fields())]);
        if record.fields.get("box").is_some_and(Value::is_string) {
            self.hitbox_name = record.take("box")?;
        }
        let boxes = record.fields.get("boxes").and_then(Value::as_object);
        if boxes.is_some_and(|boxes| boxes.values().all(Value::is_object)) {
            for (name, mut fields) in record.required::<BTreeMap<String, Fields>>("boxes")? {
                if name == self.first_name() {
                    let cause =
                        format!("\"{name}\" is in \"boxes\", and is the first hitbox's name too");
                    let error = Error::invalid(cause).with_fix("rename one of them");
                    return Err(record.at("boxes", error));
                }
                parts.insert(name.clone(), take_shape_fields(&mut fields));
                if !fields.is_empty() {
                    self.own_box_fields.insert(name, fields);
                }
            }
        }
        let first = take_shape_fields(&mut record.fields);
        parts.insert(self.first_name().into(), first);
        Ok(parts)
    }

    /// It takes in the frame's name, so that a line that was copied from another frame is an edit.
    fn hash_of(&self, part: &Fields) -> String {
        content_hash(json!([self.file, self.name, part]))
    }
}

impl Listed for FrameEntry {
    fn file(&self) -> &str {
        &self.file
    }

    fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    fn fields(&self, has_provenance: bool) -> Fields {
        let mut parts = self.parts();
        let mut fields = fields_of(json!({
            "key": self.key,
            "file": self.file,
            "name": self.name,
            "index": self.index,
            "size": self.size,
            "origin": self.origin,
            "fingerprint": self.fingerprint,
        }));
        let mut put = |name: &str, value: &Option<String>| {
            fields.extend(value.iter().map(|value| (name.into(), json!(value))));
        };
        put("color_hash", &self.colors);
        put("game_shapes_for", &self.game_shapes_for);
        let mut marks: BTreeMap<&String, String> = BTreeMap::new();
        for (name, part) in &parts {
            marks.insert(name, self.hash_of(part));
        }
        for (name, part) in &self.hand_made {
            let made_for = part.made_for.as_deref().unwrap_or_default();
            marks.insert(name, format!("{HAND_MADE}{made_for}"));
        }
        if has_provenance && !marks.is_empty() {
            fields.insert("provenance".into(), json!(marks));
        }
        // A further edit to a hand-made hitbox would not be noticed, and would leave a wrong figure.
        let is_measured = !has_provenance || !self.hand_made.contains_key(self.first_name());
        fields.insert("error".into(), json!(self.error.filter(|_| is_measured)));

        let no_shape = || fields_of(json!({"shape": null}));
        if let Some(name) = &self.hitbox_name {
            fields.insert("box".into(), json!(name));
        }
        fields.extend(parts.remove(self.first_name()).unwrap_or_else(no_shape));
        parts.remove(ORIGIN);
        for (name, own) in &self.own_box_fields {
            parts
                .entry(name.clone())
                .or_insert_with(no_shape)
                .extend(own.clone());
        }
        if !parts.is_empty() {
            fields.insert("boxes".into(), json!(parts));
        }
        fields.extend(self.own_fields.clone());
        fields
    }
}
