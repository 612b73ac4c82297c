//! Where Godot finds each frame's pixels.

use std::path::{Path, PathBuf};

use crate::export::file::File;
use crate::export::format::Output;
use crate::export::naming::FreePaths;
use crate::export::sheets;
use crate::files::paths;
use crate::geometry::Rect;
use crate::mask::Region;
use crate::source::{Frame, Turn};

/// The part of an image that shows one frame.
pub(super) struct TextureRegion {
    pub(super) image: PathBuf,
    pub(super) region: Region,
    pub(super) turn: Turn,
    /// Where those pixels lie on the canvas, once upright.
    pub(super) content: Rect,
}

/// One for each of `frames`. Frames that Godot cannot draw from their own file go on new sheets,
/// which are named after `stem` and join the output.
pub(super) fn find_or_make(
    frames: &[Frame],
    stem: &Path,
    free_paths: &mut FreePaths,
    output: &mut Output,
) -> Vec<TextureRegion> {
    let as_stored = |frame: &Frame| TextureRegion {
        image: frame.image.as_ref().unwrap_or(&frame.file).to_path_buf(),
        region: frame.region,
        turn: frame.turn,
        content: frame.content.into(),
    };
    let mut textures: Vec<TextureRegion> = frames.iter().map(as_stored).collect();

    let redrawn: Vec<usize> = (0..frames.len())
        .filter(|&index| !frames[index].stored_plainly)
        .collect();
    // The sheets keep the frames in their order.
    let mut indices = redrawn.iter();
    for sheet in sheets::pack(redrawn.iter().map(|&index| &frames[index])) {
        let image = free_paths.take(stem, "frames.png");
        for (&(frame, region), &index) in sheet.frames.iter().zip(&mut indices) {
            let content = Region::whole(frame.mask.size()).into();
            textures[index] = TextureRegion {
                image: image.clone(),
                region,
                turn: Turn::Upright,
                content,
            };
        }
        output.files.push(File::image(image, &sheet.draw()));
    }
    textures
}

/// How the scene at `scene` names `image`: from the project's root if it lies in a project, and
/// otherwise from its own folder.
pub(super) fn resource_path(image: &Path, scene: &Path) -> String {
    let folder = paths::identity(paths::folder_of(scene));
    let project = folder
        .ancestors()
        .find(|folder| folder.join("project.godot").is_file());
    match project {
        Some(project) => format!("res://{}", paths::relative(image, project)),
        None => paths::relative(image, &folder),
    }
}
