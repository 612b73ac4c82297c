//! Godot scenes: one for each sprite's animations, and one for each frame that is in none. In Godot
//! 4, tiles go to one `TileSet` instead.

mod animation;
pub(super) mod collider;
pub(super) mod facing;
mod folders;
mod merge;
mod parts;
mod places;
mod pose;
mod scene;
mod slots;
mod text;
mod textures;
pub(super) mod tile_polygons;
mod tile_sheet;
mod tileset;
mod tracks;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use folders::Folders;
use merge::Merge;
use scene::ScenePlan;

use super::format::document::Document;
use super::format::syntax::Version;
use crate::engines::writer::mark::{Intent, State, art_summary};
use crate::engines::writer::{
    CENTER, File, Format, FreePaths, Job, Output, Subject, as_fitted, has_packed_frames,
};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::ShapeKind;
use crate::hitboxes::{AnimationEntry, FrameEntry};
use crate::options::Role;
use crate::parallel;
use crate::source::{Animation, Frame};

pub(crate) const GODOT_4: Format = Format {
    name: "godot",
    title: "Godot 4",
    extension: "tscn",
    shapes: ShapeKind::ALL,
    unites_shapes: true,
    adapt: as_fitted,
    leads_with_body: true,
    default_origin: CENTER,
    needs_images: Some(has_packed_frames),
    write: |job, output| write(job, output, Version::Godot4),
};

pub(crate) const GODOT_3: Format = Format {
    name: "godot3",
    title: "Godot 3",
    write: |job, output| write(job, output, Version::Godot3),
    ..GODOT_4
};

fn write(job: &Job, output: &mut Output, version: Version) -> Result<()> {
    let is_tiles = |subject: &&Subject| {
        matches!(version, Version::Godot4) && subject.has_first_role(Role::Tile)
    };
    let mut free_paths = FreePaths::default();
    let folders = Folders::default();
    let tiles: Vec<&Subject> = job.subjects.iter().filter(is_tiles).collect();
    if !tiles.is_empty() {
        tileset::write(job, &tiles, &mut free_paths, output)?;
    }
    if tiles.len() == job.subjects.len() {
        return Ok(());
    }
    let played = |subject| played_if_a_strip(subject, job);
    let subjects: Vec<Cow<Subject>> = job.subjects.iter().map(played).collect();
    let plans = subjects
        .iter()
        .map(|subject| match is_tiles(&&**subject) {
            true => Vec::new(),
            false => plan_scenes(subject),
        })
        .collect_vec();
    let count: usize = plans.iter().map(Vec::len).sum();
    if !job.is_folder && (count != 1 || !tiles.is_empty()) {
        let error = Error::invalid(format!(
            "the art makes {count} scenes, which need a file each"
        ));
        return Err(error.with_fix("give -o a folder").in_file(job.output));
    }
    let stem_of = |path: PathBuf| {
        if job.is_folder {
            job.output.join(path)
        } else {
            job.output.with_extension("")
        }
    };
    let stems: Vec<PathBuf> = job.subject_paths().into_iter().map(stem_of).collect();
    let with_stems = plans
        .iter()
        .zip(&stems)
        .flat_map(|(plans, stem)| plans.iter().map(|plan| (plan, stem.clone(), plans.len())));
    let mut places = match job.is_folder {
        true => places::assign(&Vec::from_iter(with_stems), job, &mut free_paths),
        false => vec![job.output.into()],
    }
    .into_iter();
    let mut scenes = Vec::new();
    for (plans, stem) in plans.iter().zip(&stems) {
        let Some(first) = plans.first() else { continue };
        let frames = &first.subject.art.frames;
        let textures = textures::find_or_make(frames, stem, &folders, &mut free_paths, output)?;
        let textures = Arc::new(textures);
        let placed = plans.iter().zip(&mut places);
        scenes.extend(placed.map(|(plan, path)| (plan, path, textures.clone())));
    }
    let of_scenes = parallel::map(scenes, |(plan, path, textures)| {
        let draw = |plan: &ScenePlan| {
            let resource_path = |image: &Path| folders.resource_path(image, &path);
            let text = scene::write(plan, &textures, &resource_path, version, job.options.body);
            Document::parse(&text)
        };
        let mut own = Output::default();
        match scene_file(plan, &draw, &path, job, &mut own) {
            Ok(file) => own.files.push(file),
            Err(error) => own.errors.push(error),
        }
        own
    });
    for own in of_scenes {
        output.files.extend(own.files);
        output.warnings.extend(own.warnings);
        output.reminders.extend(own.reminders);
        output.errors.extend(own.errors);
    }
    Ok(())
}

/// The new scene, or the one at `path` with its shapes renewed.
fn scene_file(
    plan: &ScenePlan,
    draw: &dyn Fn(&ScenePlan) -> Result<Document>,
    path: &Path,
    job: &Job,
    output: &mut Output,
) -> Result<File> {
    let art = art_summary(plan.frames());
    let source = places::current_source(plan, paths::folder_of(path));
    let signed = |mut scene: Document, mut marks: BTreeMap<String, String>| {
        marks.insert(places::SOURCE.into(), source.clone());
        if let Some(root) = scene.node(".") {
            parts::set_marks(&mut scene, root, &marks);
        }
        scene.drop_checksum();
        scene.finish()
    };
    let mut new = draw(plan)?;
    let version = new.version;
    let mut marks = merge::marks_for(&new, &art);
    if plan.is_character {
        facing::renew(&mut new, &mut marks, Intent::Keep);
    }
    let new = signed(new, marks);
    let Some(earlier) = job.earlier(path, places::is_our_scene, output)? else {
        return Ok(File::text(path.into(), new));
    };
    // Most scenes are just as they would be written, and there is nothing to merge.
    if earlier.text == new {
        return Ok(earlier.changed_to(new));
    }
    let mut scene = match Document::parse(&earlier.text) {
        Ok(scene) if scene.version == version => scene,
        Err(error) if !job.force.covers(path) => return Err(earlier.broken(error)),
        _ => return Ok(File::text(path.into(), new)),
    };
    let fresh = draw(plan)?;
    let mut marks = scene
        .node(".")
        .map(|root| parts::marks_of(&scene[root]))
        .unwrap_or_default();
    let had_marks = !marks.is_empty();
    // A scene without marks was written without the parts of a character.
    let mut plain = plan.clone();
    plain.is_character = false;
    if !had_marks && plan.is_character && job.history.is_some() && !job.force.covers(path) {
        // An update gives such a scene its `Facing` only when it has another reason to write it.
        let file = scene_file(&plain, draw, path, job, &mut Output::default())?;
        if file.is_saved() {
            return scene_file(&plain, draw, path, job, output);
        }
    }
    if !had_marks {
        let mut before = plan.subject.clone();
        for (frame, entry) in before.art.frames.iter().zip(&mut before.sprite.frames) {
            *entry = job.as_before(frame, entry).unwrap_or(entry.clone());
        }
        let before = draw(&ScenePlan {
            subject: &before,
            ..plain
        })?;
        merge::assign_roles(&mut scene, &[&fresh, &before], earlier.is_untouched());
        let model = if earlier.is_untouched() {
            &scene
        } else {
            &before
        };
        marks = merge::marks_for(model, "");
    }
    let intents = [job.intent(path, plan.frames()), job.intent(path, [])];
    let mut merge = Merge {
        scene: &mut scene,
        fresh: &fresh,
        marks,
        art: &art,
        intents,
    };
    let mut states = merge.run();
    let mut marks = merge.marks;
    if plan.is_character {
        let state = facing::renew(&mut scene, &mut marks, intents[1]);
        states.extend(state.is_written().then(|| (state, facing::FACING.into())));
    }
    let art_file = &*plan.resting().file;
    let is_current = states.iter().all(|(state, _)| *state == State::Current);
    let with_art = |(state, name)| (state, name, art_file);
    job.report(
        path,
        &Vec::from_iter(states.into_iter().map(with_art)),
        output,
    );
    // Marks alone are no reason to touch a file.
    Ok(earlier.changed_to(if is_current && !had_marks {
        earlier.text.clone()
    } else {
        signed(scene, marks)
    }))
}

/// A sheet without animations gets one of all its frames, if it must go into one file or was found to
/// be a strip. Otherwise each cell is a thing of its own, such as an item.
fn played_if_a_strip<'a>(subject: &'a Subject, job: &Job) -> Cow<'a, Subject> {
    let art = &subject.art;
    let grid = art.grid().filter(|grid| grid.count() > 1);
    let is_strip = grid.is_some_and(|grid| {
        grid.rows.min(grid.columns) == 1
            && art.options().is_grid_found
            && !art.options().given.has("grid")
    });
    let drawn = art.frames.iter().positions(Frame::is_drawn).collect_vec();
    if grid.is_none()
        || drawn.len() < 2
        || !art.animations.is_empty()
        || (job.is_folder && !is_strip)
    {
        return Cow::Borrowed(subject);
    }
    let mut played = subject.clone();
    played
        .sprite
        .animations
        .push(AnimationEntry::new(art, &Animation::new("default", drawn)));
    Cow::Owned(played)
}

fn plan_scenes<'a>(subject: &'a Subject) -> Vec<ScenePlan<'a>> {
    let Subject { art, sprite, .. } = subject;
    let mut names = sprite.frames.iter().flat_map(FrameEntry::hitbox_names);
    let is_character = names.any(|name| Role::named(name).is_some_and(Role::is_of_characters));
    let mut plans = Vec::new();
    if let Some(first) = sprite.animations.first() {
        // A run of numbered files has their folder as its file, and is better named by what they
        // share.
        let name = if art.file.is_dir() {
            first.name.clone()
        } else {
            paths::stem(&art.file)
        };
        plans.push(ScenePlan {
            name,
            subject,
            resting_frame: first.steps[0].frame,
            is_animated: true,
            is_character,
        });
        // A character is one scene. Frames that none of its animations shows are only spares.
        if subject.has_first_role(Role::Body) || !art.parts.is_empty() {
            return plans;
        }
    }

    let played = sprite.animations.iter().flat_map(|each| &each.frames);
    let played: HashSet<&usize> = played.collect();
    for (index, (frame, entry)) in subject.frames().enumerate() {
        let is_spare_cell =
            frame.mask.is_empty() && !entry.has_any_hitbox() && art.frames.len() > 1;
        if !played.contains(&index) && !is_spare_cell {
            let name = frame.name.strip_suffix(".png").unwrap_or(&frame.name);
            plans.push(ScenePlan {
                name: name.into(),
                subject,
                resting_frame: index,
                is_animated: false,
                is_character,
            });
        }
    }
    plans
}
