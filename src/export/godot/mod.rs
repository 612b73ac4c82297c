//! Godot scenes: one for each source's animations, and one for each frame that is in none.

mod scene;
mod syntax;

use std::path::{Path, PathBuf};

use super::file::File;
use super::naming::{FreePaths, file_name};
use super::sheets::{self, Sheet};
use super::{Export, Fitted};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::Rect;
use crate::mask::Region;
use crate::source::{Animation, Frame, Turn};

/// Where Godot finds a frame's pixels.
#[derive(Clone)]
struct Stored {
    image: PathBuf,
    region: Region,
    turn: Turn,
    /// Where they lie on the canvas.
    content: Rect,
}

/// What one scene holds.
struct Plan<'a> {
    name: String,
    fitted: &'a Fitted,
    /// The frame that it shows at rest.
    frame: usize,
    animated: bool,
}

pub(super) fn write(export: &Export, output: &Path, is_folder: bool) -> Result<Vec<File>> {
    let plans: Vec<Vec<Plan>> = export.sources.iter().map(plans).collect();
    let count: usize = plans.iter().map(Vec::len).sum();
    if !is_folder && count != 1 {
        return Err(Error::invalid(format!(
            "the art makes {count} scenes, which need a file each; give -o a folder"
        ))
        .in_file(output));
    }
    let (mut files, mut free) = (Vec::new(), FreePaths::default());
    for ((fitted, plans), path) in export.sources.iter().zip(&plans).zip(export.source_paths()) {
        let stem = if is_folder {
            output.join(path)
        } else {
            output.with_extension("")
        };
        let stored = store(&fitted.source.frames, &stem, &mut free, &mut files);
        for plan in plans {
            let path = match plans.len() {
                _ if !is_folder => output.into(),
                1 if plan.animated || fitted.source.frames[plan.frame].is_whole_file => {
                    free.take(&stem, "tscn")
                }
                _ => free.take(&stem.join(file_name(&plan.name)), "tscn"),
            };
            let text = scene::write(plan, &stored, &export.options, &|image| {
                resource_path(image, &path)
            });
            files.push(File::text(path, text));
        }
    }
    Ok(files)
}

fn plans(fitted: &Fitted) -> Vec<Plan<'_>> {
    let source = &fitted.source;
    let mut animated = vec![false; source.frames.len()];
    source
        .animations
        .iter()
        .flat_map(|animation| &animation.frames)
        .for_each(|&frame| animated[frame] = true);
    let name = |first: &Animation| {
        if source.file.is_dir() {
            first.name.clone()
        } else {
            paths::stem(&source.file)
        }
    };
    let together = source.animations.first().map(|first| Plan {
        name: name(first),
        fitted,
        frame: first.playback()[0],
        animated: true,
    });
    let alone = source.frames.iter().enumerate().filter(|&(index, frame)| {
        !animated[index] && (!frame.mask.is_empty() || animated.len() == 1)
    });
    let alone = alone.map(|(index, frame)| Plan {
        name: frame
            .name
            .strip_suffix(".png")
            .unwrap_or(&frame.name)
            .into(),
        fitted,
        frame: index,
        animated: false,
    });
    together.into_iter().chain(alone).collect()
}

/// Frames that Godot cannot draw from their own file go on new sheets, which join `files`.
fn store(
    frames: &[Frame],
    stem: &Path,
    free: &mut FreePaths,
    files: &mut Vec<File>,
) -> Vec<Stored> {
    let mut stored: Vec<Stored> = frames
        .iter()
        .map(|frame| Stored {
            image: frame.image.as_ref().unwrap_or(&frame.file).to_path_buf(),
            region: frame.region,
            turn: frame.turn,
            content: frame.content.into(),
        })
        .collect();
    let unfit = frames
        .iter()
        .enumerate()
        .filter(|(_, frame)| !frame.stored_plainly);
    for Sheet { pixels, regions } in sheets::pack(unfit.collect()) {
        let image = free.take(stem, "frames.png");
        for (index, region) in regions {
            stored[index] = Stored {
                image: image.clone(),
                region,
                turn: Turn::Upright,
                content: Region::whole((region.w, region.h)).into(),
            };
        }
        files.push(File::image(image, &pixels));
    }
    stored
}

/// From the project's root if the scene lies in a project, and otherwise from the scene.
fn resource_path(image: &Path, scene: &Path) -> String {
    let folder = paths::identity(paths::folder_of(scene));
    match folder
        .ancestors()
        .find(|folder| folder.join("project.godot").is_file())
    {
        Some(project) => format!("res://{}", paths::relative(image, project)),
        None => paths::relative(image, &folder),
    }
}
