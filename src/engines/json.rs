//! Exports this crate's own hitbox file.

use std::collections::HashSet;
use std::path::Path;

use super::writer::{File, Format, Job, Output, Subject, TOP_LEFT, as_fitted};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::ShapeKind;
use crate::hitboxes::{ArtEntry, HitboxFile, frame_places};
use crate::options::{Group, Options};

pub(crate) const FORMAT: Format = Format {
    name: "json",
    title: "The hitbox file",
    extension: "json",
    shapes: ShapeKind::ALL,
    unites_shapes: true,
    adapt: as_fitted,
    leads_with_body: false,
    default_origin: TOP_LEFT,
    needs_images: None,
    write,
};

fn write(job: &Job, output: &mut Output) -> Result<()> {
    let path = job.single_file();
    let mut file = hitbox_file(job, paths::folder_of(&path));
    if let Ok(previous) = HitboxFile::read(&path) {
        if previous.is_of_project() {
            let error = Error::invalid("this is a project's hitbox file, which may hold edits");
            return Err(error
                .with_fix("run update, or give -o another name")
                .in_file(path));
        }
        let new_frames = file.frames.len();
        keep_unread(previous, &mut file, job, paths::folder_of(&path));
        output.note_kept(&path, file.frames.len() - new_frames);
    }
    file.make_keys_unique();
    output.files.push(File::text(path, file.to_text().into()));
    Ok(())
}

/// The job's hitboxes, for a file in `folder`.
pub(crate) fn hitbox_file(job: &Job, folder: &Path) -> HitboxFile {
    let spell = |art: &Path| paths::relative(art, folder);
    let mut file = HitboxFile::default();
    file.has_checksum = true;
    file.options = job.flags.clone();
    for input in job.inputs {
        let (path, frame) = paths::split_frame(input);
        let Some(stored) = job.hitbox_files.iter().find(|stored| *stored.path == path) else {
            file.inputs
                .push(spell(&path) + &frame.map_or(String::new(), |frame| format!("#{frame}")));
            continue;
        };
        // A hitbox file stands for the art that it is for.
        let respell = |written: &String| spell(&paths::beside(&stored.path, written));
        match frame.and_then(|frame| stored.entry(Some(&frame)).ok()) {
            Some(entry) => file
                .inputs
                .push(format!("{}#{}", respell(&entry.file), entry.name)),
            None if stored.file.inputs.is_empty() => file
                .inputs
                .extend(stored.art.iter().map(|art| spell(&art.path))),
            None => file.inputs.extend(stored.file.inputs.iter().map(respell)),
        }
        file.exclusions.extend(stored.file.exclusions.clone());
        file.options = stored
            .file
            .options
            .clone()
            .overlay(&job.flags.only(&[Group::Origin]));
    }
    for (root, glob) in &job.exclusions {
        // A project's globs start at its folder, which a leading dot says.
        let lead = root.map(|root| format!("./{}/", spell(paths::or_current(root))));
        file.exclusions.push(lead.unwrap_or_default() + glob);
    }

    for Subject { art, sprite, .. } in job.subjects {
        let stored = sprite.clone().into_stored(art, &spell);
        file.frames.extend(stored.frames);
        file.animations.extend(stored.animations);
        for frames in art.frames_by_file() {
            if let Some((path, _)) = frames[0].entry() {
                let mut all = job.hitbox_files.iter();
                file.has_copies |=
                    !all.any(|stored| *stored.path == *path && stored.file.is_all_fitted());
            }
            let art = ArtEntry::new(spell(&frames[0].file), &frames[0].options);
            if art.rules.difference(&file.options).is_some() || art.settled != Options::default() {
                file.art_rules.push(art);
            }
        }
    }
    file
}

/// Carries over the entries of art that could not be read.
fn keep_unread(mut previous: HitboxFile, file: &mut HitboxFile, job: &Job, folder: &Path) {
    let listed = previous.frames.iter().map(|entry| entry.file.clone());
    let mut unread: HashSet<String> = listed.collect();
    unread.retain(|art| job.unread.contains(&paths::resolve(folder, art)));
    file.has_copies |= previous.has_copies && !unread.is_empty();
    previous.art_rules.retain(|art| unread.contains(&art.file));
    file.art_rules.extend(previous.art_rules);

    let places = frame_places(&previous.animations, &previous.frames);
    for (animation, places) in previous.animations.into_iter().zip(places) {
        let mut played = places.values().map(|&place| &previous.frames[place]);
        if played.any(|entry| unread.contains(&entry.file)) {
            file.animations.push(animation);
        }
    }
    // Each kept frame goes back after the file that it followed, so that little else changes.
    let mut place = 0;
    let by_file = previous.frames.chunk_by(|a, b| a.file == b.file);
    for entries in by_file.filter(|_| !unread.is_empty()) {
        if unread.contains(&entries[0].file) {
            file.frames.splice(place..place, entries.iter().cloned());
        }
        place = file
            .frames
            .iter()
            .rposition(|entry| entry.file == entries[0].file)
            .map_or(place, |last| last + 1);
    }
}
