//! The file of bodies that both of Phaser's engines get.

use serde_json::{Map, Value};

use super::atlas;
use crate::engines::writer::Earlier;
use crate::engines::writer::mark::{MARK, Part, art_in, is_mark_of, mark_of};
use crate::engines::writer::{
    Applicant, EarlierEntry, File, Job, Output, RESERVED_KEY, Succession, applicants,
};
use crate::error::Result;
use crate::files::{json, paths};
use crate::geometry::Compound;
use crate::hitboxes::FrameEntry;
use crate::source::Frame;
use std::collections::HashSet;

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
    let frames: Vec<Applicant> = subjects
        .flat_map(|(subject, stem)| applicants(job, subject, &stem, folder))
        .collect();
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
    let fresh: Vec<Value> = job
        .frames()
        .map(|(frame, entry)| body_of(frame, entry))
        .collect();

    let is_ours = |text: &str| {
        text.contains(&format!("\"{RESERVED_KEY}\"")) && text.contains(&format!("\"{MARK}"))
    };
    let earlier = job.earlier(&path, is_ours, output)?;
    let is_untouched = earlier.as_ref().is_some_and(Earlier::is_untouched);
    let mut bodies = earlier.as_ref().map_or(Ok(Map::new()), read_bodies)?;
    let old: Vec<(EarlierEntry, Value)> = bodies
        .iter()
        .filter(|(key, _)| *key != RESERVED_KEY)
        .map(|(key, body)| (entry_of(key, body), body.clone()))
        .collect();
    let (entries, old_bodies): (Vec<EarlierEntry>, Vec<Value>) = old.into_iter().unzip();
    let likeness = |entry: usize, frame: usize| equal_fields(&old_bodies[entry], &fresh[frame]);
    // A game finds the body of a cell by the cell's number.
    let succession = Succession::new(job, folder, &entries, &frames, false, likeness);

    let as_found = bodies.clone();
    bodies.insert(RESERVED_KEY.into(), MARK.into());
    let mut states = Vec::new();
    for (index, (frame, entry)) in job.frames().enumerate() {
        let key = &succession.keys[index];
        let body = bodies.entry(key).or_insert(Value::Null);
        let found = shape_of(body);
        let mark = match body[MARK].as_str() {
            Some(mark) => Some(mark.into()),
            None if is_untouched => Some(mark_of(&found, "")),
            None => job
                .as_before(frame, entry)
                .map(|before| mark_of(&shape_of(&body_of(frame, &before)), ""))
                .filter(|_| !found.is_empty()),
        };
        let part = Part {
            found: &found,
            mark: mark.as_deref(),
            fresh: &shape_of(&fresh[index]),
            art: &frames[index].art,
        };
        let (state, mark) = part.judge(job.intent(&path, [frame]));
        if state.is_written() {
            replace_shape(body, &fresh[index]);
        }
        if body.is_object() {
            body[SOURCE] = frames[index].source.as_str().into();
            body[MARK] = mark.into();
        }
        states.push((state, key.clone(), &*frame.file));
    }
    job.report(&path, &states, output);

    let renewed: HashSet<&String> = succession.keys.iter().collect();
    for ((entry, body), &stays) in entries.iter().zip(&old_bodies).zip(&succession.stays) {
        let is_as_written = body[MARK]
            .as_str()
            .is_some_and(|mark| is_mark_of(mark, &shape_of(body)));
        if !stays
            && !renewed.contains(&entry.key)
            && (is_untouched || is_as_written || body.is_null())
        {
            bodies.shift_remove(&entry.key);
        }
    }
    output.note_kept(
        &path,
        succession.stays.iter().filter(|&&stays| stays).count(),
    );
    output.files.push(match earlier {
        None => File::text(path, laid_out(&bodies)),
        Some(earlier) if !is_untouched => {
            earlier.changed_to(json::patched(&earlier.text, &bodies.into()))
        }
        Some(earlier) if without_marks(&bodies) == without_marks(&as_found) => {
            earlier.changed_to(earlier.text.clone())
        }
        Some(earlier) => earlier.changed_to(laid_out(&bodies)),
    });
    atlas::write_upright_copies(job, output);
    Ok(())
}

fn read_bodies(earlier: &Earlier) -> Result<Map<String, Value>> {
    json::parse(earlier.text.trim_start_matches('\u{feff}')).map_err(|error| earlier.broken(error))
}

fn entry_of(key: &str, body: &Value) -> EarlierEntry {
    EarlierEntry {
        key: key.into(),
        source: body[SOURCE].as_str().map(String::from),
        art: body[MARK].as_str().and_then(art_in).map(String::from),
    }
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

fn without_marks(bodies: &Map<String, Value>) -> String {
    let mut bodies = bodies.clone();
    bodies.shift_remove(RESERVED_KEY);
    for body in bodies.values_mut().filter_map(Value::as_object_mut) {
        body.shift_remove(MARK);
    }
    json::to_line(&bodies)
}

fn laid_out(bodies: &Map<String, Value>) -> String {
    let line = |(key, body): (&String, &Value)| {
        format!("  {}: {}", json::to_line(key), json::to_line(body))
    };
    // Git merges two changes only if a line that neither touches lies between them.
    format!(
        "{{\n{}\n}}\n",
        Vec::from_iter(bodies.iter().map(line)).join("\n  ,\n")
    )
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
