//! A Godot project around the art, whose own shapes are watched. If it has none, it gets an export.

use std::path::{Path, PathBuf};

use crate::engines::Target;
use crate::files::paths;
use crate::project::art::scenes_with_shapes;

const PROJECT_FILE: &str = "project.godot";

pub(super) struct GodotProject {
    pub(super) target: Target,
    /// From the folder that was surveyed: its project file, and where its scenes should go.
    pub(super) file: String,
    pub(super) output: Option<String>,
}

impl GodotProject {
    /// The project that `folder` is, lies in or holds. `files` are all in it, the shallowest first.
    pub(super) fn find(folder: &Path, files: &[PathBuf]) -> Option<Self> {
        let whole = paths::identity(folder);
        let around = whole
            .ancestors()
            .find(|above| above.join(PROJECT_FILE).is_file());
        let within = files.iter().filter(|file| file.ends_with(PROJECT_FILE));
        let roots: Vec<PathBuf> = within
            .map(|file| paths::identity(paths::folder_of(file)))
            .collect();
        let root = around.or(roots.first().map(PathBuf::as_path))?;

        let output = if around.is_some() {
            whole.join("hitboxes")
        } else {
            root.join("hitboxes")
        };
        Some(Self {
            target: Target::godot_for(&root.join(PROJECT_FILE)),
            file: paths::relative(&root.join(PROJECT_FILE), &whole),
            output: scenes_with_shapes(&root.join(PROJECT_FILE))
                .iter()
                .all(Result::is_err)
                .then(|| paths::relative(&output, &whole) + "/"),
        })
    }
}
