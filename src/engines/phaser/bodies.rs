//! The file of bodies that both of Phaser's engines get.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::atlas;
use crate::engines::writer::mark::{MARK, State, art_in, former_mark, is_mark_of};
use crate::engines::writer::{
    Earlier, EarlierEntry, File, Job, Output, RESERVED_KEY, Succession, applicants,
};
use crate::error::{Error, Result};
use crate::files::json::{self, Members};
use crate::files::paths;
use crate::geometry::Compound;
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

/// The field of a body that says which frame it is for.
const SOURCE: &str = "source";
/// The fields that hold a body's shape. Any other is the user's to change.
const SHAPE_FIELDS: [&str; 12] = [
    "shape",
    "radius",
    "width",
    "height",
    "offsetX",
    "offsetY",
    "originX",
    "originY",
    "render",
    "originOffset",
    "fixtures",
    "boxes",
];

/// Writes a line for each frame, with `null` for one that has no hitbox. `body` is never asked for
/// an empty one.
pub(crate) fn write(
    job: &Job,
    output: &mut Output,
    body: impl Fn(&Frame, &FrameEntry, &Compound) -> Value,
) -> Result<()> {
    let path = job.single_file();
    let folder = paths::folder_of(&path);
    let subjects = job.subjects.iter().zip(job.subject_paths());
    let frames = applicants(job, subjects, folder);
    let body_of = |frame: &Frame, entry: &FrameEntry| -> Value {
        let mut record = match &entry.hitbox {
            hitbox if !hitbox.is_empty() => body(frame, entry, hitbox),
            _ => entry.has_any_hitbox().then(Map::new).into(),
        };
        for (name, hitbox) in entry.boxes.iter().filter(|(_, hitbox)| !hitbox.is_empty()) {
            record["boxes"][name] = body(frame, entry, hitbox);
        }
        record
    };
    let subjects: Vec<(&Frame, &FrameEntry)> = job.frames().collect();
    let fresh = |index: usize| body_of(subjects[index].0, subjects[index].1);

    let is_ours = |text: &str| {
        text.contains(&format!("\"{RESERVED_KEY}\"")) && text.contains(&format!("\"{MARK}"))
    };
    let earlier = job.earlier(&path, is_ours, output)?;
    let is_untouched = earlier.as_ref().is_some_and(Earlier::is_untouched);
    let read = earlier.as_ref().map(Bodies::read);
    let mut bodies = read.transpose()?.unwrap_or_default();
    let old = bodies.keys.iter().filter(|key| *key != RESERVED_KEY);
    let entries: Vec<EarlierEntry> = old.map(|key| entry_of(key, &bodies.get(key))).collect();
    let likeness =
        |entry: usize, frame: usize| equal_fields(&bodies.get(&entries[entry].key), &fresh(frame));
    // A game finds the body of a cell by the cell's number.
    let succession = Succession::new(job, folder, &entries, &frames, false, likeness);

    // Marks alone are no reason to touch a file that has none.
    let mut has_changed = false;
    bodies.set(RESERVED_KEY, &MARK.into());
    let mut states = Vec::new();
    for (index, (frame, entry)) in job.frames().enumerate() {
        let key = &succession.keys[index];
        let mut body = bodies.get(key);
        let before = bodies.texts.contains_key(key).then(|| without_mark(&body));
        let fresh = fresh(index);
        let found = shape_of(&body);
        let as_before = || Some(shape_of(&body_of(frame, &job.as_before(frame, entry)?)));
        let unmarked = || former_mark(&found, is_untouched, as_before);
        let mark = body[MARK].as_str().map(String::from).or_else(unmarked);
        let (state, mark) = job.judge(&path, frame, [&found, &shape_of(&fresh)], mark);
        if state.is_written() {
            replace_shape(&mut body, &fresh);
        }
        if body.is_object() {
            body[SOURCE] = frames[index].source.as_str().into();
            body[MARK] = mark.into();
        }
        has_changed |= before != Some(without_mark(&body));
        bodies.set(key, &body);
        states.extend((state != State::Current).then(|| (state, key.clone(), &*frame.file)));
    }
    job.report(&path, &states, output);

    let renewed: HashSet<&String> = succession.keys.iter().collect();
    for (entry, &stays) in entries.iter().zip(&succession.stays) {
        if stays || renewed.contains(&entry.key) {
            continue;
        }
        let body = bodies.get(&entry.key);
        let is_as_written = is_mark_of(body[MARK].as_str().unwrap_or_default(), &shape_of(&body));
        if is_untouched || is_as_written || body.is_null() {
            bodies.texts.remove(&entry.key);
            has_changed = true;
        }
    }
    output.note_kept(&path, succession.staying());
    output.files.push(match &earlier {
        None => File::text(path, bodies.laid_out()),
        Some(earlier) if !is_untouched => {
            earlier.changed_to(json::patched_object(&earlier.text, bodies.iter()))
        }
        Some(earlier) if has_changed => earlier.changed_to(bodies.laid_out()),
        Some(earlier) => earlier.changed_to(earlier.text.clone()),
    });
    atlas::write_upright_copies(job, output);
    Ok(())
}

/// A file's bodies, kept as text. Parsed, they would take ten times the memory.
#[derive(Default)]
struct Bodies<'a> {
    /// In the file's order. One that has no text has been removed.
    keys: Vec<String>,
    texts: HashMap<String, Cow<'a, str>>,
}

impl<'a> Bodies<'a> {
    fn read(earlier: &'a Earlier) -> Result<Self> {
        let text = earlier.text.trim_start_matches('\u{feff}');
        let Members(members) = json::parse(text).map_err(|error| earlier.broken(error))?;
        let mut bodies = Self::default();
        for (key, body) in members {
            let key = key.ok_or_else(|| {
                earlier.broken(Error::invalid("it is a list").with_fix("restore the file"))
            })?;
            bodies.insert(&key, body.get().into());
        }
        Ok(bodies)
    }

    fn insert(&mut self, key: &str, text: Cow<'a, str>) {
        if self.texts.insert(key.into(), text).is_none() {
            self.keys.push(key.into());
        }
    }

    /// `null` if there is none.
    fn get(&self, key: &str) -> Value {
        let parsed = self.texts.get(key).and_then(|text| json::parse(text).ok());
        parsed.unwrap_or_default()
    }

    fn set(&mut self, key: &str, body: &Value) {
        let text = json::to_line(body);
        if self.texts.get(key).is_none_or(|old| *old != text) {
            self.insert(key, text.into());
        }
    }

    fn iter(&self) -> impl Iterator<Item = (String, Value)> {
        let present = self.keys.iter().filter(|&key| self.texts.contains_key(key));
        present.map(|key| (key.clone(), self.get(key)))
    }

    fn laid_out(&self) -> String {
        let mut text = String::from("{\n");
        for (index, (key, body)) in self.iter().enumerate() {
            // Git merges two changes only if a line that neither touches lies between them.
            text += if index == 0 { "" } else { "  ,\n" };
            text += &format!("  {}: {}\n", json::to_line(&key), json::to_line(&body));
        }
        text + "}\n"
    }
}

fn entry_of(key: &str, body: &Value) -> EarlierEntry {
    let art = body[MARK].as_str().and_then(art_in);
    EarlierEntry::new(key, body[SOURCE].as_str(), art)
}

/// Empty if it has none.
fn shape_of(body: &Value) -> String {
    let field = |name: &str| {
        let mut value = body.get(name)?.clone();
        value.sort_all_objects();
        Some(format!("{name} {} ", json::to_line(&value)))
    };
    SHAPE_FIELDS.into_iter().filter_map(field).collect()
}

fn replace_shape(body: &mut Value, fresh: &Value) {
    let (Some(old), Some(new)) = (body.as_object_mut(), fresh.as_object()) else {
        return body.clone_from(fresh);
    };
    old.retain(|name, _| !SHAPE_FIELDS.contains(&name.as_str()) || new.contains_key(name));
    for (name, value) in new {
        if SHAPE_FIELDS.contains(&name.as_str()) || !old.contains_key(name) {
            old.insert(name.clone(), value.clone());
        }
    }
}

fn without_mark(body: &Value) -> String {
    let mut body = body.clone();
    if let Some(fields) = body.as_object_mut() {
        fields.shift_remove(MARK);
    }
    json::to_line(&body)
}

/// Two frames without a body count as having one equal field.
fn equal_fields(earlier: &Value, body: &Value) -> usize {
    let Some(fields) = earlier.as_object() else {
        return usize::from(body.is_null());
    };
    // As text, since a whole number is read back as another type than it was made with.
    let is_equal =
        |(name, value): &(&String, &Value)| json::to_line(value) == json::to_line(&body[name]);
    fields.iter().filter(is_equal).count()
}
