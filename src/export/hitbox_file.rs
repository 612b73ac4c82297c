//! Writes this crate's own hitbox file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::ExportOptions;
use super::file::File;
use super::format::{Format, Job, Output, TOP_LEFT, as_fitted};
use super::keys::source_of;
use crate::error::Result;
use crate::files::{json, paths, text};
use crate::geometry::ShapeKind;
use crate::hitboxes::{HitboxFile, Recipe, ShapeChoice};
use crate::source::make_unique;

pub(super) const FORMAT: Format = Format {
    name: "json",
    title: "The hitbox file",
    extension: "json",
    shapes: ShapeKind::ALL,
    adapt: as_fitted,
    default_origin: TOP_LEFT,
    needs_images: None,
    write,
};

fn write(job: &Job, output: &mut Output) -> Result<()> {
    let path = job.single_file();
    let folder = paths::folder_of(&path);
    let inputs = job.inputs.iter().map(|input| relative_input(input, folder));
    let mut file = HitboxFile::new(inputs.collect(), recipe(job.options));
    for subject in &job.subjects {
        let mut sprite = subject.sprite.clone();
        let frames = subject.art.frames.iter().zip(subject.files_from(folder));
        for (entry, (frame, file)) in sprite.frames.iter_mut().zip(frames) {
            entry.key = source_of(frame, &file);
            entry.file = file;
        }
        for animation in &mut sprite.animations {
            animation.file = paths::relative(&subject.art.file, folder);
        }
        file.add(sprite);
    }
    if let Ok(earlier) = text::read(&path).and_then(|text| HitboxFile::parse(&text)) {
        let kept = keep_unread(earlier, &mut file, job, folder);
        output.note_kept(&path, kept);
    }
    make_unique(
        file.frames.iter_mut().map(|entry| &mut entry.key).collect(),
        "~",
    );
    output.files.push(File::text(path, json::to_string(&file)));
    Ok(())
}

/// Carries over the entries of art that could not be read. Returns how many frames that is.
fn keep_unread(mut earlier: HitboxFile, file: &mut HitboxFile, job: &Job, folder: &Path) -> usize {
    let files: HashSet<&String> = earlier.frames.iter().map(|entry| &entry.file).collect();
    let is_unread = |file: &&String| job.unread.contains(&paths::resolve(folder, file));
    let unread: HashSet<String> = files.into_iter().filter(is_unread).cloned().collect();
    let new_frames = file.frames.len();

    // The file of a run of numbered files' animation is their folder.
    let unread_folders: HashSet<&Path> = unread
        .iter()
        .map(|file| paths::or_current(paths::folder_of(file.as_ref())))
        .collect();
    let renewed: HashSet<(String, String)> = file
        .animations
        .iter()
        .map(|each| (each.file.clone(), each.name.clone()))
        .collect();
    earlier.animations.retain(|each| {
        let is_of_unread_run = unread_folders.contains(Path::new(&each.file))
            && !renewed.contains(&(each.file.clone(), each.name.clone()));
        unread.contains(&each.file) || is_of_unread_run
    });
    file.animations.append(&mut earlier.animations);

    // Each kept frame goes back after the file that it followed, so that little else changes.
    let mut kept_after: HashMap<Option<String>, Vec<_>> = HashMap::new();
    let still_there: HashSet<String> = file.frames.iter().map(|entry| entry.file.clone()).collect();
    let mut previous = None;
    for mut entry in earlier.frames {
        if unread.contains(&entry.file) {
            if entry.key.is_empty() {
                entry.key = format!("{}#{}", entry.file, entry.name);
            }
            kept_after.entry(previous.clone()).or_default().push(entry);
        } else if still_there.contains(&entry.file) {
            previous = Some(entry.file);
        }
    }
    let mut frames = kept_after.remove(&None).unwrap_or_default();
    for of_one_file in file.frames.chunk_by(|a, b| a.file == b.file) {
        frames.extend_from_slice(of_one_file);
        frames.extend(
            kept_after
                .remove(&Some(of_one_file[0].file.clone()))
                .unwrap_or_default(),
        );
    }
    file.frames = frames;
    file.frames.len() - new_frames
}
/// An input may be `FILE#FRAME`, of which only the file is a path.
fn relative_input(input: &Path, folder: &Path) -> String {
    match paths::file_and_frame(input.as_os_str()) {
        Some((file, frame)) if !frame.is_empty() => {
            format!("{}#{frame}", paths::relative(file.as_ref(), folder))
        }
        _ => paths::relative(input, folder),
    }
}

fn recipe(options: &ExportOptions) -> Recipe {
    let ExportOptions {
        fit,
        shape,
        max_error,
        per,
        origin,
        ..
    } = *options;
    Recipe {
        read: options.read.clone(),
        choice: ShapeChoice {
            fit,
            shape,
            max_error,
            per,
            origin,
        },
    }
}
