//! What the readers of levels share: which layers count, and how a tileset becomes art.

use std::sync::Arc;

use super::SceneOptions;
use super::pending::{ArtRef, PendingScene};
use crate::error::{Result, Warning, list_names};
use crate::geometry::Point;
use crate::options::ReadOptions;
use crate::source::{Source, names};

/// A tile that sprites can show.
#[derive(Clone, Copy)]
pub(super) struct TileArt {
    /// An index into [`PendingScene::arts`].
    pub(super) art: u32,
    pub(super) size: Point,
}

impl SceneOptions {
    /// Whether the layer or group is asked for, and so counts even if it is hidden.
    pub(super) fn names_group(&self, name: &str) -> bool {
        self.between.iter().flatten().any(|group| group == name)
    }
}

impl PendingScene {
    /// Adds each frame of a level's tileset as art, and returns them with their tile ids.
    pub(super) fn add_tiles(
        &mut self,
        mut source: Source,
        options: &Arc<ReadOptions>,
    ) -> Result<Vec<(Option<u32>, TileArt)>> {
        // The art's own animations are of no use here, so a range past its last frame does no harm.
        let options = Arc::new(ReadOptions {
            animations: Vec::new(),
            ..ReadOptions::clone(options)
        });
        names::settle(&mut source, &options)?;
        let mut tiles = Vec::new();
        for frame in &source.frames {
            let art = self.add_art(ArtRef::Tile {
                tileset: self.tilesets.len(),
                frame: frame.index,
            });
            tiles.push((
                frame.tile_id,
                TileArt {
                    art,
                    size: Point::of_size(frame.mask.size()),
                },
            ));
        }
        self.tilesets.push(source);
        Ok(tiles)
    }
}

/// For hidden layers that hold sprites. Collision layers are often hidden, so a gate could pass
/// only because they were left out.
pub(super) fn hidden_layers_warning(
    path: &std::path::Path,
    names: &[String],
    options: &SceneOptions,
) -> Option<Warning> {
    // Whoever names two groups has said which layers matter.
    let first = names.first().filter(|_| options.between.is_none())?;
    let cause = format!(
        "hidden layers were left out: {}",
        list_names(names.iter().map(String::as_str))
    );
    let fix =
        format!("to test one, name it, as in --between {first},OTHER, or show it in the editor");
    Some(Warning::input(path, cause).with_fix(fix))
}
