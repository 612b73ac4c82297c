//! A Godot project around the art, whose own shapes are watched. If it has none, it gets an export.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::engines::Target;
use crate::engines::godot::read::Library;
use crate::engines::survey::Survey;
use crate::files::paths;
use crate::mask::Region;
use crate::options::ReadOptions;
use crate::project::art::scenes_with_shapes;

const PROJECT_FILE: &str = "project.godot";

pub(super) struct GodotProject {
    pub(super) target: Target,
    /// From the folder that was surveyed: its project file, and where its scenes should go.
    pub(super) file: String,
    pub(super) output: Option<String>,
    /// By the [`paths::identity`] of each image: the animations that the scenes make of it, and its tiles that have collision.
    pub(super) animations: HashMap<PathBuf, Vec<Played>>,
    pub(super) solid_tiles: HashMap<PathBuf, Vec<Region>>,
}

/// An animation of a scene whose frames are all in one image.
pub(super) struct Played {
    pub(super) name: String,
    pub(super) regions: Vec<Region>,
    /// How long its first frame shows.
    pub(super) seconds: f64,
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
        let library = Library::around(&root.join(PROJECT_FILE));
        Some(Self {
            animations: animations_in(&library),
            solid_tiles: solid_tiles_in(&library),
            target: Target::godot_for(&root.join(PROJECT_FILE)),
            file: paths::relative(&root.join(PROJECT_FILE), &whole),
            output: scenes_with_shapes(&root.join(PROJECT_FILE))
                .iter()
                .all(Result::is_err)
                .then(|| paths::relative(&output, &whole) + "/"),
        })
    }
}

fn animations_in(library: &Library) -> HashMap<PathBuf, Vec<Played>> {
    let mut by_image: HashMap<PathBuf, Vec<Played>> = HashMap::new();
    for animation in Survey::animated_sprites(library)
        .iter()
        .flat_map(|sprite| &sprite.animations)
    {
        let keyframes = &animation.keyframes;
        let image = keyframes[0].image();
        let Some(name) = animation
            .name
            .clone()
            .filter(|_| keyframes.iter().all(|each| each.image() == image))
        else {
            continue;
        };
        let known = by_image.entry(paths::identity(image)).or_default();
        if known.iter().all(|other| other.name != name) {
            let regions = keyframes
                .iter()
                .map(|keyframe| keyframe.frame.region)
                .collect();
            known.push(Played {
                name,
                regions,
                seconds: keyframes[0].seconds,
            });
        }
    }
    by_image
}

fn solid_tiles_in(library: &Library) -> HashMap<PathBuf, Vec<Region>> {
    let survey = Survey::of(
        &library.root.join(PROJECT_FILE),
        library,
        &ReadOptions::default(),
    );
    let mut by_image: HashMap<PathBuf, Vec<Region>> = HashMap::new();
    for tile in survey.sprite_nodes.iter().filter(|node| node.is_tile()) {
        let keyframe = &tile.animations[0].keyframes[0];
        by_image
            .entry(paths::identity(keyframe.image()))
            .or_default()
            .push(keyframe.frame.region);
    }
    by_image
}
