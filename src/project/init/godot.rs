//! A Godot project around the art, whose own shapes are watched. If it has none, it gets an export.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::engines::Target;
use crate::engines::godot::read::{Library, PROJECT_FILE};
use crate::engines::survey::{Keyframe, SceneAnimation, SpriteNode, Survey};
use crate::files::paths;
use crate::mask::Region;
use crate::options::ReadOptions;
use crate::project::art::scenes_with_shapes;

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
        let inner = within
            .map(|file| paths::identity(paths::folder_of(file)))
            .next();
        let file = around.or(inner.as_deref())?.join(PROJECT_FILE);
        let output = around
            .map_or(paths::folder_of(&file), |_| &whole)
            .join("hitboxes");
        let has_shapes = scenes_with_shapes(&file).iter().any(Result::is_ok);
        let library = Library::around(&file);
        Some(Self {
            animations: animations_in(&library),
            solid_tiles: solid_tiles_in(&file, &library),
            target: Target::godot_for(&file),
            file: paths::relative(&file, &whole),
            output: (!has_shapes).then(|| paths::relative(&output, &whole) + "/"),
        })
    }
}

fn animations_in(library: &Library) -> HashMap<PathBuf, Vec<Played>> {
    let mut by_image: HashMap<PathBuf, Vec<Played>> = HashMap::new();
    let sprites = Survey::animated_sprites(library).into_iter();
    for SceneAnimation {
        name, keyframes, ..
    } in sprites.flat_map(|sprite| sprite.animations)
    {
        let image = keyframes.iter().map(Keyframe::image).all_equal_value();
        let (Some(name), Ok(image)) = (name, image) else {
            continue;
        };
        let known = by_image.entry(paths::identity(image)).or_default();
        if known.iter().all(|other| other.name != name) {
            let regions = keyframes.iter().map(|each| each.frame.region).collect();
            known.push(Played {
                name,
                regions,
                seconds: keyframes[0].seconds,
            });
        }
    }
    by_image
}

fn solid_tiles_in(project_file: &Path, library: &Library) -> HashMap<PathBuf, Vec<Region>> {
    let survey = Survey::of(project_file, library, &ReadOptions::default());
    let tiles = survey.sprite_nodes.iter().filter(|node| node.is_tile());
    let place = |tile: &Keyframe| (paths::identity(tile.image()), tile.frame.region);
    tiles
        .flat_map(SpriteNode::keyframes)
        .map(place)
        .into_group_map()
}
