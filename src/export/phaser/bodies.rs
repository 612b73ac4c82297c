//! The file of bodies that both of Phaser's engines get.

use serde_json::Value;

use super::atlas;
use crate::export::file::File;
use crate::export::format::{Job, Output};
use crate::files::{json, stamp};
use crate::geometry::Shape;
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

/// PhysicsEditor's name for the one key that is no body.
const ABOUT: &str = "generator_info";

/// Writes a line for each frame, with `null` for one that has no hitbox.
pub(super) fn write(
    job: &Job,
    output: &mut Output,
    body: impl Fn(&Frame, &FrameEntry, &Shape) -> Value,
) {
    let line =
        |key: &str, value: Value| format!("  {}: {}", json::to_line(&key), json::to_line(&value));
    let mut lines = vec![line(ABOUT, stamp::BLANK.into())];
    for (key, (frame, entry)) in job.frame_keys(ABOUT).iter().zip(job.frames()) {
        let value = entry.hitbox.shape().map(|shape| body(frame, entry, shape));
        lines.push(line(key, value.into()));
    }
    let text = format!("{{\n{}\n}}\n", lines.join(",\n"));
    output.files.push(File::text(job.single_file(), text));
    atlas::write_upright_copies(job, output);
}
