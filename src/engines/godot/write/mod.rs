//! Godot scenes: one for each sprite's animations, and one for each frame that is in none. In Godot
//! 4, tiles go to one `TileSet` instead.

mod animation;
mod collider;
mod folders;
mod pose;
mod scene;
mod slots;
mod syntax;
mod textures;
mod tileset;

use std::path::{Path, PathBuf};

use crate::engines::writer::{
    CENTER, File, Format, FreePaths, Job, Output, Subject, as_fitted, file_name, has_packed_frames,
};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::ShapeKind;
use crate::hitboxes::AnimationEntry;
use crate::options::Role;
use crate::source::Animation;
use folders::Folders;
use scene::ScenePlan;
use std::borrow::Cow;
use syntax::Version;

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
    let subjects: Vec<Cow<Subject>> = job
        .subjects
        .iter()
        .map(|subject| played_if_a_strip(subject, job))
        .collect();
    let plan = |subject| {
        if is_tiles(&subject) {
            Vec::new()
        } else {
            plan_scenes(subject)
        }
    };
    let plans: Vec<Vec<ScenePlan>> = subjects.iter().map(Cow::as_ref).map(plan).collect();
    let count: usize = plans.iter().map(Vec::len).sum();
    if !job.is_folder && (count != 1 || !tiles.is_empty()) {
        let error = Error::invalid(format!(
            "the art makes {count} scenes, which need a file each"
        ));
        return Err(error.with_fix("give -o a folder").in_file(job.output));
    }
    for ((subject, plans), path) in job.subjects.iter().zip(&plans).zip(job.subject_paths()) {
        if is_tiles(&subject) {
            continue;
        }
        let stem = if job.is_folder {
            job.output.join(path)
        } else {
            job.output.with_extension("")
        };
        let textures = textures::find_or_make(
            &subject.art.frames,
            &stem,
            &folders,
            &mut free_paths,
            output,
        )?;
        for plan in plans {
            let path = if job.is_folder {
                free_paths.take(&scene_stem(plan, plans.len(), &stem), job.format.extension)
            } else {
                job.output.into()
            };
            let text = scene::write(
                plan,
                &textures,
                &|image| folders.resource_path(image, &path),
                version,
                job.options.body,
            );
            output.files.push(File::text(path, text));
        }
    }
    Ok(())
}

/// A sheet without animations gets one of all its frames, if it must go into one file or was found to
/// be a strip. Otherwise each cell is a thing of its own, such as an item.
fn played_if_a_strip<'a>(subject: &'a Subject, job: &Job) -> Cow<'a, Subject> {
    let art = &subject.art;
    let grid = art
        .layout
        .as_ref()
        .and_then(|layout| layout.grid)
        .filter(|grid| grid.count() > 1);
    let is_strip = grid.is_some_and(|grid| {
        grid.rows.min(grid.columns) == 1
            && art.options().is_grid_found
            && !art.options().given.has("grid")
    });
    let drawn: Vec<usize> = (0..art.frames.len())
        .filter(|&index| !art.frames[index].mask.is_empty())
        .collect();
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

/// A scene that stands for its whole file takes the file's name. Others go in a folder of that
/// name.
fn scene_stem(plan: &ScenePlan, scene_count: usize, stem: &Path) -> PathBuf {
    let is_whole_file =
        plan.is_animated || plan.subject.art.frames[plan.resting_frame].is_whole_file;
    if scene_count == 1 && is_whole_file {
        stem.into()
    } else {
        stem.join(file_name(&plan.name))
    }
}

fn plan_scenes<'a>(subject: &'a Subject) -> Vec<ScenePlan<'a>> {
    let Subject { art, sprite, .. } = subject;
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
        });
        // A character is one scene. Frames that none of its animations shows are only spares.
        if subject.has_first_role(Role::Body) || !art.parts.is_empty() {
            return plans;
        }
    }

    let mut is_animated = vec![false; art.frames.len()];
    for &frame in sprite
        .animations
        .iter()
        .flat_map(|animation| &animation.frames)
    {
        is_animated[frame] = true;
    }
    for (index, (frame, entry)) in subject.frames().enumerate() {
        let is_spare_cell =
            frame.mask.is_empty() && !entry.has_any_hitbox() && art.frames.len() > 1;
        if !is_animated[index] && !is_spare_cell {
            let name = frame
                .name
                .strip_suffix(".png")
                .unwrap_or(&frame.name)
                .into();
            plans.push(ScenePlan {
                name,
                subject,
                resting_frame: index,
                is_animated: false,
            });
        }
    }
    plans
}
