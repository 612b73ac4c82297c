//! Changes the shapes in a Godot game's own scenes and tile sets, and nothing else in them.
//!
//! `scene` is one file as it is changed, and `node` one collision node in it. `sprites` and `tiles`
//! write its shapes, and `fix` makes the changes that an audit advises.

mod fix;
mod node;
mod scene;
mod sprites;
mod tiles;

use std::collections::BTreeSet;

use super::read::TileSource;
use super::write::facing;
use crate::engines::survey::audit::NodeAudit;
use crate::engines::survey::in_place::{GameFile, Request, Target};
use crate::engines::writer::Refit;
use crate::error::Result;
use crate::geometry::{Affine, Compound, ShapeKind};

pub(super) use scene::Scene;

impl GameFile for Scene<'_> {
    fn write(
        &mut self,
        target: &Target,
        hitbox: &Compound,
        to_parent: Affine,
    ) -> Result<(), String> {
        if !target.sprite_node.is_tile() {
            return sprites::write(self, target, hitbox, to_parent);
        }
        let sources = TileSource::all_in(self.draft.path(), self.library, &mut Vec::new())
            .unwrap_or_default();
        let (source, layer) =
            tiles::layer_at(target.path(), &sources).ok_or("the scene has no such tile")?;
        let to_tile = target.nodes()[0].1.to_pixels.undone();
        let polygons = to_tile.apply_to_rings(hitbox.outlines());
        tiles::write(self, source, &layer, &polygons).map_err(|error| error.message().into())
    }

    fn finish(mut self: Box<Self>, refit: &mut Refit) {
        facing::follow_shapes(&mut self.document);
        self.draft.text = self.document.finish();
        self.draft.finish(refit);
    }

    fn kind_of(&self, target: &Target) -> ShapeKind {
        let mut paths = target.nodes().into_iter().map(|(path, _)| path);
        let has_pieces = paths.any(|path| self.first_piece(path) != *path);
        if has_pieces || self.at(target.path()).class == "CollisionPolygon2D" {
            ShapeKind::Polygon
        } else {
            target.kind()
        }
    }

    fn walks(&self, target: &Target) -> bool {
        let parent = self.at(target.path()).parent.unwrap_or(0);
        let class = self.tree[parent].class.as_str();
        ["CharacterBody2D", "KinematicBody2D"].contains(&class)
            && target.sprite_node.animations.len() > 1
    }

    fn obstacle(&self, node: &str) -> Option<String> {
        Self::obstacle(self, node, false)
    }

    fn belongs_elsewhere(&self, node: &str) -> bool {
        self.leaves_to_instance(node)
    }

    fn first_piece(&self, node: &str) -> String {
        sprites::first_piece(self, node)
    }

    fn refit_tiles<'p>(
        &mut self,
        request: &Request<'p>,
        met: &mut BTreeSet<&'p String>,
    ) -> Result<()> {
        tiles::refit(self, request, met)
    }

    fn fix(&mut self, audits: &[NodeAudit]) -> Option<Result<()>> {
        Some(fix::fix(self, audits))
    }
}

fn below_root(path: &str) -> &str {
    path.split_once('/').map_or(".", |(_root, below)| below)
}
