//! Where Godot finds each frame's pixels.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use image::ImageFormat;

use crate::error::Result;
use crate::export::file::File;
use crate::export::format::{Job, Output};
use crate::export::naming::FreePaths;
use crate::export::sheets;
use crate::files::paths;
use crate::geometry::Rect;
use crate::mask::Region;
use crate::source::{Frame, Turn, first_picture};

const PROJECT_FILE: &str = "project.godot";
pub(super) const NEW_IMAGE_EXTENSION: &str = "frames.png";

/// The part of an image that shows one frame.
pub(super) struct TextureRegion {
    pub(super) image: PathBuf,
    pub(super) region: Region,
    pub(super) turn: Turn,
    /// Where those pixels lie on the canvas, once upright.
    pub(super) content: Rect,
}

/// One for each of `frames`. Frames that Godot cannot draw from their own file go on new sheets,
/// and files that it would not import are copied. Both are named after `stem` and join the output.
pub(super) fn find_or_make(
    frames: &[Frame],
    stem: &Path,
    job: &Job,
    free_paths: &mut FreePaths,
    output: &mut Output,
) -> Result<Vec<TextureRegion>> {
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
    for sheet in sheets::pack(&Vec::from_iter(redrawn.iter().map(|&index| &frames[index]))) {
        let image = free_paths.take(stem, NEW_IMAGE_EXTENSION);
        for (packed, &index) in sheet.frames.iter().zip(&mut indices) {
            textures[index] = TextureRegion {
                image: image.clone(),
                region: packed.region,
                turn: Turn::Upright,
                content: packed.part.into(),
            };
        }
        output.files.push(File::image(image, &sheet.draw()));
    }

    let mut usable: HashMap<PathBuf, PathBuf> = HashMap::new();
    for (texture, frame) in textures.iter_mut().zip(frames) {
        if !frame.stored_plainly {
            continue;
        }
        if !usable.contains_key(&texture.image) {
            let mut image = texture.image.clone();
            if !is_importable(&image, stem) {
                let pixels = first_picture(&image, job.options.read.max_pixels)?;
                image = free_paths.take(stem, NEW_IMAGE_EXTENSION);
                output.files.push(File::image(image.clone(), &pixels));
            }
            usable.insert(texture.image.clone(), image);
        }
        texture.image = usable[&texture.image].clone();
    }
    Ok(textures)
}

/// The folder of the project that a file lies in.
fn project_of(file: &Path) -> Option<PathBuf> {
    let folder = paths::identity(paths::folder_of(file));
    folder
        .ancestors()
        .find(|folder| folder.join(PROJECT_FILE).is_file())
        .map(PathBuf::from)
}

/// Whether Godot would import `image` for a scene at `scene`. Outside any project, it is taken that
/// the two will be moved into one together.
pub(super) fn is_importable(image: &Path, scene: &Path) -> bool {
    let scene_folder = paths::identity(paths::folder_of(scene));
    let image_folder = paths::identity(paths::folder_of(image));
    let is_hidden = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    // The folders that hold the scene as well are the user's concern.
    let mut own_folders = image_folder
        .ancestors()
        .take_while(|folder| !scene_folder.starts_with(folder));
    let is_skipped = is_hidden(image)
        || own_folders.any(|folder| is_hidden(folder) || folder.join(".gdignore").exists());
    let project = project_of(scene);
    let is_elsewhere = project.is_some() && project_of(image) != project;
    !is_skipped && !is_elsewhere && is_named_truly(image)
}

/// Godot picks its decoder by the extension alone.
fn is_named_truly(image: &Path) -> bool {
    const SIGNATURE_BYTES: u64 = 16;

    let mut head = Vec::new();
    let read = std::fs::File::open(image)
        .and_then(|file| file.take(SIGNATURE_BYTES).read_to_end(&mut head));
    let content = read.ok().and_then(|_| image::guess_format(&head).ok());
    matches!(
        (paths::extension(image).as_str(), content),
        ("png", Some(ImageFormat::Png))
            | ("jpg" | "jpeg", Some(ImageFormat::Jpeg))
            | ("webp", Some(ImageFormat::WebP))
    )
}

/// How the scene at `scene` names `image`: from the project's root if it lies in a project, and
/// otherwise from its own folder.
pub(super) fn resource_path(image: &Path, scene: &Path) -> String {
    match project_of(scene) {
        Some(project) => format!("res://{}", paths::relative(image, &project)),
        None => paths::relative(image, paths::folder_of(scene)),
    }
}
