//! Writes this crate's own hitbox file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::ExportOptions;
use super::file::File;
use super::format::{Format, Job, Output, Subject, TOP_LEFT, as_fitted};
use super::keys::source_of;
use crate::error::{Error, Result, Setting, phrase};
use crate::files::{json, paths, text};
use crate::geometry::ShapeKind;
use crate::hitboxes::{ArtEntry, HitboxFile, Recipe, Sprite};
use crate::input::HitboxInput;
use crate::source::{ReadOptions, ShapeChoice, make_unique};

pub(super) const FORMAT: Format = Format {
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
    let folder = paths::folder_of(&path);
    let inputs = art_inputs(job)?;
    let inputs = inputs.iter().map(|input| relative_input(input, folder));
    let mut file = HitboxFile::new(inputs.collect(), shared_recipe(job)?);
    file.exclude = exclusions(job);
    let is_all_fitted = |path: &Path| {
        job.hitbox_files
            .iter()
            .any(|each| *each.path == *path && each.is_all_fitted)
    };
    for subject in &job.subjects {
        let spell = |art: &Path| paths::relative(art, folder);
        file.add(as_stored(subject, &spell));
        for frames in subject.art.frames.chunk_by(|a, b| a.file == b.file) {
            file.has_copies |= frames[0]
                .entry()
                .is_some_and(|entry| !is_all_fitted(&entry.file));
            file.art_rules
                .extend(frames[0].rules.iter().map(|rules| ArtEntry {
                    file: spell(&frames[0].file),
                    digest: String::new(),
                    rules: rules.settings.to_record(),
                }));
        }
    }
    if let Ok(earlier) = text::read(&path).and_then(|text| HitboxFile::parse(&text)) {
        if earlier.is_of_project() {
            let error = Error::invalid("this is a project's hitbox file, which may hold edits");
            let fix = phrase!["run update, or give ", Setting::Output, " another name"];
            return Err(error.with_fix(fix).in_file(path));
        }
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

/// What `check` must leave out too, or it would find that art new.
fn exclusions(job: &Job) -> Vec<String> {
    let read = &job.options.read;
    let mut globs = Vec::new();
    globs.extend(read.exclusions.iter().flat_map(|given| given.texts.clone()));
    globs.extend(
        job.hitbox_files
            .iter()
            .flat_map(|each| each.file.exclude.clone()),
    );
    if let Some(rules) = read.project_rules() {
        globs.extend(
            rules
                .book
                .exclusions
                .iter()
                .map(|pattern| pattern.glob.text().into()),
        );
    }
    globs
}
/// The subject as a hitbox file has it. `spell` gives a path from that file's folder.
pub(super) fn as_stored(subject: &Subject, spell: &dyn Fn(&Path) -> String) -> Sprite {
    let mut sprite = subject.sprite.clone();
    let mut entries = sprite.frames.iter_mut();
    for frames in subject.art.frames.chunk_by(|a, b| a.file == b.file) {
        let file = spell(&frames[0].file);
        for (frame, entry) in frames.iter().zip(&mut entries) {
            entry.key = source_of(frame, &file);
            entry.file.clone_from(&file);
            // In the file an index counts within one file of art, even if a sprite joins several.
            entry.index -= subject.art.part_of(frame.index).1;
        }
    }
    for animation in &mut sprite.animations {
        let (art, first_frame) = subject.art.part_of(animation.frames[0]);
        animation.file = spell(art);
        let steps = animation.steps.iter_mut().map(|step| &mut step.frame);
        for frame in animation.frames.iter_mut().chain(steps) {
            *frame -= first_frame;
        }
    }
    sprite
}
/// Carries over the entries of art that could not be read. Returns how many frames that is.
fn keep_unread(mut earlier: HitboxFile, file: &mut HitboxFile, job: &Job, folder: &Path) -> usize {
    let files: HashSet<&String> = earlier.frames.iter().map(|entry| &entry.file).collect();
    let is_unread = |file: &&String| job.unread.contains(&paths::resolve(folder, file));
    let unread: HashSet<String> = files.into_iter().filter(is_unread).cloned().collect();
    let new_frames = file.frames.len();
    earlier.art_rules.retain(|art| unread.contains(&art.file));
    file.art_rules.append(&mut earlier.art_rules);
    file.has_copies |= earlier.has_copies && !unread.is_empty();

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
            entry.key = entry.key_or_default();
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

/// The hitbox file that `input` names, if it names one, and the frame of it or nothing.
fn as_hitbox_file<'a>(input: &Path, job: &Job<'a>) -> Option<(&'a HitboxInput, String)> {
    let (file, frame) = paths::file_and_frame(input.as_os_str())?;
    let found = job
        .hitbox_files
        .iter()
        .find(|each| *each.path == *Path::new(&file))?;
    Some((found, frame))
}

/// The inputs, with each hitbox file replaced by the art that it is for.
fn art_inputs(job: &Job) -> Result<Vec<PathBuf>> {
    let mut inputs = Vec::new();
    for input in job.inputs {
        match as_hitbox_file(input, job) {
            None => inputs.push(input.clone()),
            Some((hitboxes, frame)) if frame.is_empty() => {
                let folder = paths::folder_of(&hitboxes.path);
                inputs.extend(
                    hitboxes
                        .file
                        .art_inputs()
                        .into_iter()
                        .map(|own| paths::resolve(folder, own)),
                );
            }
            Some((hitboxes, frame)) => {
                let entry = hitboxes.entry(Some(&frame))?;
                let mut art = hitboxes.art_of(entry).into_os_string();
                art.push(format!("#{}", entry.name));
                inputs.push(art.into());
            }
        }
    }
    Ok(inputs)
}

/// A hitbox file has one way to read all its art, so the inputs must agree on that.
fn shared_recipe(job: &Job) -> Result<Recipe> {
    let of_input = |input: &PathBuf| match as_hitbox_file(input, job) {
        None => recipe(job.options),
        Some((hitboxes, _)) => {
            let mut stored = hitboxes.file.options.clone();
            stored.read = ReadOptions::clone(&hitboxes.read);
            stored.choice.origin = job.options.origin.or(stored.choice.origin);
            stored
        }
    };
    let mut recipes = job.inputs.iter().map(of_input);
    let first = recipes.next().unwrap_or_default();
    let reading = json::to_line(&first.read);
    match job.hitbox_files.first() {
        Some(hitboxes) if recipes.any(|other| json::to_line(&other.read) != reading) => {
            let error = Error::invalid("its art is read with other options than the other inputs");
            Err(error
                .with_fix("give each a hitbox file of its own")
                .in_file(&hitboxes.path))
        }
        _ => Ok(first),
    }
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
        by_max_error,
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
            by_max_error,
            per,
            origin,
            by_role: options.read.has_roles().then(|| options.read.roles.clone()),
        },
    }
}
