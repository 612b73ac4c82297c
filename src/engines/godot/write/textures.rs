//! Where Godot finds each frame's pixels.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::folders::Folders;
use crate::engines::writer::{File, FreePaths, Output, sheets};
use crate::error::Result;
use crate::geometry::Rect;
use crate::mask::Region;
use crate::source::decode::first_picture;
use crate::source::{Frame, Turn};

pub(crate) const NEW_IMAGE_EXTENSION: &str = "frames.png";

/// The part of an image that shows one frame.
pub(crate) struct TextureRegion {
    pub(crate) image: PathBuf,
    pub(crate) region: Region,
    pub(crate) turn: Turn,
    /// Where those pixels lie on the canvas, once upright.
    pub(crate) content: Rect,
}

/// One for each of `frames`. Frames that Godot cannot draw from their own file go on new sheets,
/// and files that it would not import are copied. Both are named after `stem` and join the output.
pub(crate) fn find_or_make(
    frames: &[Frame],
    stem: &Path,

    folders: &Folders,
    free_paths: &mut FreePaths,
    output: &mut Output,
) -> Result<Vec<TextureRegion>> {
    let as_stored = |frame: &Frame| TextureRegion {
        image: frame.image_file().to_path_buf(),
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
            if !folders.is_importable(&image, stem) {
                let pixels = first_picture(&image, frame.options.pixel_limit())?;
                image = free_paths.take(stem, NEW_IMAGE_EXTENSION);
                output.files.push(File::image(image.clone(), &pixels));
            }
            usable.insert(texture.image.clone(), image);
        }
        texture.image = usable[&texture.image].clone();
    }
    Ok(textures)
}
