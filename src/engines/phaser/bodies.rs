//! The file of bodies that both of Phaser's engines get.

use std::path::Path;

use serde_json::{Map, Value};

use super::atlas;
use crate::engines::writer::{
    Applicant, EarlierEntry, File, Job, Output, RESERVED_KEY, Succession, applicants,
};
use crate::files::{checksum, json, paths, text};
use crate::geometry::Compound;
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

/// The field of a body that says which frame it is for.
const SOURCE: &str = "source";

/// Writes a line for each frame, with `null` for one that has no hitbox. `body` is never asked for
/// an empty one.
pub(crate) fn write(
    job: &Job,
    output: &mut Output,
    body: impl Fn(&Frame, &FrameEntry, &Compound) -> Value,
) {
    let path = job.single_file();
    let folder = paths::folder_of(&path);
    let subjects = job.subjects.iter().zip(job.subject_paths());
    let frames: Vec<Applicant> = subjects
        .flat_map(|(subject, stem)| applicants(subject, &stem, folder))
        .collect();
    let body_of = |((frame, entry), applicant): ((&Frame, &FrameEntry), &Applicant)| {
        let mut record = match &entry.hitbox {
            hitbox if !hitbox.is_empty() => body(frame, entry, hitbox),
            _ => entry.has_any_hitbox().then(Map::new)?.into(),
        };
        for (name, hitbox) in entry.boxes.iter().filter(|(_, hitbox)| !hitbox.is_empty()) {
            record["boxes"][name] = body(frame, entry, hitbox);
        }
        record[SOURCE] = applicant.source.as_str().into();
        Some(record)
    };
    let bodies: Vec<Value> = job
        .frames()
        .zip(&frames)
        .map(body_of)
        .map(Value::from)
        .collect();

    let (earlier, earlier_bodies) = read_earlier(&path);
    let likeness =
        |entry: usize, frame: usize| equal_fields(&earlier_bodies[entry], &bodies[frame]);
    let succession = Succession::new(job, folder, &earlier, &frames, likeness);

    let line =
        |key: &str, body: &Value| format!("  {}: {}", json::to_line(&key), json::to_line(body));
    let mut lines = vec![line(RESERVED_KEY, &checksum::BLANK.into())];
    lines.extend(
        succession
            .keys
            .iter()
            .zip(&bodies)
            .map(|(key, body)| line(key, body)),
    );
    let staying: Vec<usize> = (0..earlier.len())
        .filter(|&entry| succession.stays[entry])
        .collect();
    lines.extend(
        staying
            .iter()
            .map(|&entry| line(&earlier[entry].key, &earlier_bodies[entry])),
    );
    output.note_kept(&path, staying.len());

    let text = format!("{{\n{}\n}}\n", lines.join(",\n"));
    output.files.push(File::text(path, text));
    atlas::write_upright_copies(job, output);
}

/// Each entry and its body, or none if the file is not one of these.
fn read_earlier(path: &Path) -> (Vec<EarlierEntry>, Vec<Value>) {
    let parsed = text::read(path).and_then(|text| json::parse::<Map<String, Value>>(&text));
    let mut bodies = parsed.unwrap_or_default();
    if bodies.shift_remove(RESERVED_KEY).is_none() {
        return Default::default();
    }
    let entry = |(key, body): (String, Value)| {
        let source = body[SOURCE].as_str().map(String::from);
        (EarlierEntry { key, source }, body)
    };
    bodies.into_iter().map(entry).unzip()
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
