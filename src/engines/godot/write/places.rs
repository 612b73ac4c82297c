//! Where each scene goes. A game refers to a scene by its path, so a scene stays where it is, whatever
//! becomes of its art.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::parts::{HITBOX, marks_of};
use super::scene::ScenePlan;
use crate::engines::godot::format::document::Document;
use crate::engines::godot::format::parser;
use crate::engines::writer::mark::{art_in, art_summary};
use crate::engines::writer::{FreePaths, Job, file_name};
use crate::files::paths::{self, Anchor};
use crate::files::text;
use crate::parallel;

/// The mark that says what a scene is for: its art's path from the scene, and after a `#` the frame's
/// name, unless it holds the animations.
pub(super) const SOURCE: &str = "source";

/// Every scene of ours has this metadata on its root.
pub(crate) fn is_our_scene(text: &str) -> bool {
    text.contains("metadata/sprite_name = ") || text.contains("\"sprite_name\": ")
}

/// What the `SOURCE` mark of its scene says, given the art's file and the frame's name.
pub(super) fn source_of(plan: &ScenePlan, file: &Path, name: &str, folder: &Path) -> String {
    let file = paths::relative(file, folder);
    if plan.is_whole_file() {
        file
    } else {
        format!("{file}#{name}")
    }
}

pub(super) fn current_source(plan: &ScenePlan, folder: &Path) -> String {
    let frame = plan.resting();
    source_of(plan, &frame.file, &frame.name, folder)
}

/// A scene in the output folder.
struct Found {
    path: PathBuf,
    /// From the output folder.
    source: Option<String>,
    name: String,
    art: Option<String>,
}

/// The path of each scene. Each comes with its subject's path in the output folder, and the number of
/// that subject's scenes.
pub(super) fn assign(
    plans: &[(&ScenePlan, PathBuf, usize)],
    job: &Job,
    free_paths: &mut FreePaths,
) -> Vec<PathBuf> {
    let found = scenes_in(job.output);
    let mut by_source: HashMap<&str, Vec<&Found>> = HashMap::new();
    let mut of_lost_art: HashMap<&str, Vec<&Found>> = HashMap::new();
    let art_file = |source: &String| paths::split_frame(&paths::tidy(&job.output.join(source))).0;
    let is_lost = |scene: &Found| !scene.source.iter().any(|source| art_file(source).exists());
    for scene in &found {
        let Some(source) = &scene.source else {
            continue;
        };
        by_source.entry(source).or_default().push(scene);
        if let Some(art) = scene.art.as_deref().filter(|_| is_lost(scene)) {
            of_lost_art.entry(art).or_default().push(scene);
        }
    }
    let unmarked: HashMap<&Path, &Found> = found
        .iter()
        .filter(|scene| scene.source.is_none())
        .map(|scene| (&*scene.path, scene))
        .collect();
    let without_mark = |stem: &Path, name: &str| {
        let stems = [stem.into(), stem.join(file_name(name))];
        let numbers = (2..10).map(|number| format!("-{number}"));
        let mut candidates = [String::new()]
            .into_iter()
            .chain(numbers)
            .cartesian_product(&stems);
        candidates.find_map(|(number, stem): (String, &PathBuf)| {
            let path = format!("{}{number}.tscn", stem.display());
            let scene = *unmarked.get(Path::new(&path))?;
            (scene.name == name).then_some(scene)
        })
    };
    // A scene that is no longer written may name the same frame as one that is.
    let with_source = |source: &str, plan: &ScenePlan| match &by_source.get(source)?[..] {
        [only] => Some(*only),
        several => several
            .iter()
            .copied()
            .min_by_key(|scene| scene.art != Some(art_summary(plan.frames()))),
    };
    let by_former_art = |plan: &ScenePlan, _: &Path| {
        let frame = plan.resting();
        let (file, name) = job.past(frame).former?;
        let stem = job.output.join(job.path_in_root(&file)?);
        let old_name = if plan.is_animated {
            paths::stem(&file)
        } else {
            name.clone()
        };
        with_source(&source_of(plan, &file, &name, job.output), plan)
            .or_else(|| without_mark(&stem, &old_name))
            // Within one sheet, a scene goes along with its frame only if it has that frame's art.
            .filter(|scene| {
                file != paths::tidy(&frame.file) || scene.art == Some(art_summary(plan.frames()))
            })
    };
    let by_art = |plan: &ScenePlan, stem: &Path| {
        with_source(&current_source(plan, job.output), plan)
            .or_else(|| without_mark(stem, &plan.name))
    };

    // From the surest evidence to the least sure.
    let mut places: Vec<Option<PathBuf>> = vec![None; plans.len()];
    let mut taken = HashSet::new();
    for round in 0..3 {
        for ((plan, stem, _), place) in plans.iter().zip(&mut places) {
            let candidates = match round {
                _ if place.is_some() => continue,
                0 => Vec::from_iter(by_former_art(plan, stem)),
                1 => Vec::from_iter(by_art(plan, stem)),
                _ if of_lost_art.is_empty() => Vec::new(),
                _ => of_lost_art
                    .get(&*art_summary(plan.frames()))
                    .cloned()
                    .unwrap_or_default(),
            };
            let free = candidates.iter().find(|scene| taken.insert(&scene.path));
            *place = free.map(|scene| scene.path.clone());
        }
    }
    // New art may take the place of art that is gone, as when a PNG becomes a GIF.
    for scene in &found {
        if taken.contains(&scene.path) || !is_lost(scene) {
            free_paths.reserve(&scene.path);
        }
    }
    let new_place = |(plan, stem, count): &(&ScenePlan, PathBuf, usize),
                     free_paths: &mut FreePaths| {
        // A scene that stands for its whole file takes the file's name. Others go in a folder of that name.
        let stem = if *count == 1 && plan.is_whole_file() {
            stem.clone()
        } else {
            stem.join(file_name(&plan.name))
        };
        free_paths.take(&stem, "tscn")
    };
    plans
        .iter()
        .zip(places)
        .map(|(plan, place)| place.unwrap_or_else(|| new_place(plan, free_paths)))
        .collect()
}

fn scenes_in(folder: &Path) -> Vec<Found> {
    let files = paths::all_with_extension(folder, "tscn");
    let output = Anchor::new(folder);
    let read = |path: PathBuf| {
        let text = text::read(&path).ok().filter(|text| is_our_scene(text))?;
        // Only its heading and its root node are needed, and they are a small part of it.
        let root = text.split("\n[node ").nth(1).unwrap_or_default();
        let heading = text.lines().find(|line| line.contains("[gd_scene"));
        let head = format!("{}\n[node {root}", heading.unwrap_or_default());
        // It may have a conflict, which is reported when it is written.
        let is_content = |line: &&str| !line.starts_with(['<', '=', '>', '|']);
        let sides = head.lines().filter(is_content).join("\n");
        let document = Document::parse(&sides).ok();
        let root = document
            .as_ref()
            .and_then(|document| Some(&document[document.node(".")?]));
        let mut marks = root.map(marks_of).unwrap_or_default();
        let name = root
            .and_then(|root| root.metadata("sprite_name"))
            .map_or_else(|| paths::stem(&path), parser::string);
        let art = marks
            .get(HITBOX)
            .and_then(|mark| art_in(mark))
            .map(String::from);
        Some(Found {
            source: marks.remove(SOURCE).map(|source| {
                paths::with_slashes(&output.path_to(&paths::folder_of(&path).join(source)))
            }),
            name,
            art,
            path,
        })
    };
    parallel::map(files, read).into_iter().flatten().collect()
}
