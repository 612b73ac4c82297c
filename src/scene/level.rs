//! What the readers of levels share: which layers count, and how a tileset becomes art.

use super::SceneOptions;
use super::pending::{ArtRef, PendingScene};
use crate::error::{Setting, Warning, WarningKind, list_names, phrase};
use crate::geometry::Point;
use crate::roles;
use crate::source::Source;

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
        options: &SceneOptions,
    ) -> Vec<(Option<u32>, TileArt)> {
        // A tile's own shapes come before any that would be fitted.
        let own: Vec<_> = source
            .frames
            .iter()
            .map(|frame| frame.stored.clone())
            .collect();
        let has_collision = own.iter().flatten().any(|own| own.first.is_some());
        roles::apply(&mut source, &options.read);
        for (frame, own) in source.frames.iter_mut().zip(own) {
            frame.stored = own
                .filter(|own| own.first.is_some())
                .or(frame.stored.take());
        }
        self.files.extend(source.files());
        self.warnings.append(&mut source.warnings);

        let mut tiles = Vec::new();
        for frame in source.frames {
            let id = frame.tile_id;
            let size = Point::of_size(frame.mask.size());
            let is_passable = has_collision && frame.hitbox_as_written(None).is_none();
            let art = self.add_art(ArtRef::Loaded(Box::new(frame)));
            if is_passable {
                self.passable_tiles.insert(art);
            }
            tiles.push((id, TileArt { art, size }));
        }
        tiles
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
    let fix = phrase![
        "to test one, name it, as in ",
        Setting::Between.to(format!("{first},OTHER")),
        ", or show it in the editor"
    ];
    Some(Warning::new(WarningKind::Input, path, cause).with_fix(fix))
}
