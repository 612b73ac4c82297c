//! Defold's tile sources and atlases, which are text with a `key: value` or a brace to a line.

use std::path::{Path, PathBuf};

use crate::files::paths;
use crate::mask::Region;
use crate::source::atlas::{Atlas, Entry};
use crate::source::{Animation, Turn, decode};

pub(crate) const PROJECT_FILE: &str = "game.project";

/// Each line's key and value. A line with a brace has no value.
fn fields(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().map(|line| {
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        (key.trim(), value.trim().trim_matches('"'))
    })
}

/// Paths start at the game's folder.
fn locate(written: &str, named_in: &Path) -> PathBuf {
    let within = written.trim_start_matches('/');
    let is_root =
        |folder: &PathBuf| folder.join(PROJECT_FILE).is_file() || folder.join(within).is_file();
    let root = paths::folders_from(paths::folder_of(named_in)).find(is_root);
    paths::tidy(&paths::resolve(&root.unwrap_or_default(), within))
}

/// The image of the tile source at `path`, with its cell, its margin and its spacing as a grid has them.
pub(crate) fn tile_grid(text: &str, path: &Path) -> Option<(PathBuf, [[u32; 2]; 3])> {
    let value = |name: &str| {
        fields(text)
            .find(|(key, _)| *key == name)
            .map(|(_, value)| value)
    };
    let count = |name: &str| value(name).and_then(|value| value.parse::<u32>().ok());
    // Defold has a margin round every tile.
    let margin = count("tile_margin").unwrap_or(0);
    let spacing = margin
        .saturating_mul(2)
        .saturating_add(count("tile_spacing").unwrap_or(0));
    let cell = [count("tile_width")?, count("tile_height")?];
    let image = locate(value("image")?, path);
    Some((image, [cell, [margin; 2], [spacing; 2]]))
}

/// libGDX has another format with this extension, which starts with an image's name.
pub(crate) fn is_atlas(text: &str) -> bool {
    let starts = [
        "images {",
        "animations {",
        "margin",
        "extrude_borders",
        "inner_padding",
    ];
    fields(text)
        .find(|(key, _)| !key.is_empty())
        .is_some_and(|(key, _)| starts.contains(&key))
}

/// It lists loose images, some of them as the steps of animations.
pub(crate) fn parse_atlas(text: &str, path: &Path) -> Atlas {
    let mut atlas = Atlas::default();
    let mut animation: Option<Animation> = None;
    let mut depth = 0;
    for (key, value) in fields(text) {
        depth += i32::from(key.ends_with('{')) - i32::from(key == "}");
        match (key, &mut animation) {
            ("id", _) => animation = Some(Animation::new(value, [])),
            ("image", animation) => {
                let image = locate(value, path);
                let page = atlas.page_for(image.clone());
                if page == atlas.entries.len() {
                    let name = paths::stem(&image);
                    let whole = decode::dimensions(&image).map(|size| Region::whole(size).into());
                    let entry =
                        whole.map(|whole| Entry::new(name.clone(), page, whole, Turn::Upright));
                    atlas.add_entry(&name, entry);
                }
                if let Some(animation) = animation {
                    animation.frames.push(page);
                }
            }
            ("fps", Some(animation)) => {
                if let Ok(rate @ 1..) = value.parse::<u32>() {
                    animation.durations = vec![(1000 / rate).into(); animation.frames.len()];
                }
            }
            ("}", _) if depth == 0 => atlas.animations.extend(animation.take()),
            _ => {}
        }
    }
    atlas
}
