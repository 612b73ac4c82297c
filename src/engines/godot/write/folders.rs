//! How files lie in a Godot project. Thousands of scenes may share a few folders, so each folder is
//! looked at once.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::ImageFormat;

use super::super::read::size_limit;
use crate::cache::Cache;
use crate::engines::godot::read::PROJECT_FILE;
use crate::files::paths;
use crate::source::decode;

/// Its paths are [`paths::identity`]s.
struct Folder {
    path: PathBuf,
    /// The folder of the project that it lies in.
    project: Option<PathBuf>,
    /// The nearest folder, from itself up, that Godot's importer passes over.
    skipped: Option<PathBuf>,
}

#[derive(Default)]
pub(crate) struct Folders {
    known: Cache<PathBuf, Arc<Folder>>,
}

impl Folders {
    fn holding(&self, file: &Path) -> Arc<Folder> {
        let folder = paths::folder_of(file);
        self.known.get(folder.into(), || {
            let path = paths::identity(folder);
            let nearest = |is_it: fn(&Path) -> bool| {
                path.ancestors()
                    .find(|folder| is_it(folder))
                    .map(PathBuf::from)
            };
            Arc::new(Folder {
                project: nearest(|folder| folder.join(PROJECT_FILE).is_file()),
                skipped: nearest(|folder| {
                    paths::is_hidden(folder) || folder.join(".gdignore").exists()
                }),
                path,
            })
        })
    }

    /// Whether Godot would import `image` for a scene at `scene`. Outside any project, it is taken
    /// that the two will be moved into one together.
    pub(crate) fn is_importable(&self, image: &Path, scene: &Path) -> bool {
        let of_image = self.holding(image);
        let of_scene = self.holding(scene);
        // The folders that hold the scene as well are the user's concern.
        let is_skipped = of_image
            .skipped
            .as_ref()
            .is_some_and(|skipped| !of_scene.path.starts_with(skipped));
        let is_elsewhere = of_scene.project.is_some() && of_image.project != of_scene.project;
        !is_skipped
            && !paths::is_hidden(image)
            && !is_elsewhere
            && is_named_truly(image)
            && !is_shrunk_on_import(image)
    }

    /// How the scene at `scene` names `image`: from the project's root if it lies in a project, and
    /// otherwise from its own folder.
    pub(crate) fn resource_path(&self, image: &Path, scene: &Path) -> String {
        let image = self
            .holding(image)
            .path
            .join(image.file_name().unwrap_or_default());
        let from = |folder: &Path| {
            paths::with_slashes(&pathdiff::diff_paths(&image, folder).unwrap_or(image.clone()))
        };
        let of_scene = self.holding(scene);
        match &of_scene.project {
            Some(project) => format!("res://{}", from(project)),
            None => from(&of_scene.path),
        }
    }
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

/// The regions of such an image would not be those of the art.
fn is_shrunk_on_import(image: &Path) -> bool {
    let is_over = |limit: u32| {
        decode::dimensions(image).is_ok_and(|(width, height)| width.max(height) > limit)
    };
    size_limit(image).is_some_and(is_over)
}
