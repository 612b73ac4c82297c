//! Makes the changes that an audit advises.

use super::scene::{Scene, pair};
use super::tiles;
use crate::engines::godot::format::syntax::vector;
use crate::engines::godot::read::TileSource;
use crate::engines::survey::audit::{Fix, NodeAudit};
use crate::error::Result;
use crate::geometry::Affine;

/// `audits` are those of this scene.
pub(super) fn fix(scene: &mut Scene, audits: &[NodeAudit]) -> Result<()> {
    let sources = TileSource::all_in(scene.draft.path(), scene.library, &mut Vec::new())?;
    for of_body in audits.chunk_by(NodeAudit::shares_body_with) {
        if of_body.iter().all(|audit| audit.suspicion.is_none()) {
            continue;
        }
        let fixes: Vec<(&NodeAudit, Fix)> = of_body
            .iter()
            .filter_map(|audit| Some((audit, audit.fix?)))
            .collect();
        match (fixes.first(), tiles::layer_at(&of_body[0].node, &sources)) {
            (None, _) => scene.draft.skip(
                &of_body[0].node,
                "its advice is more than a move, so it is left to you",
            ),
            (Some((audit, Fix::EnableRegion)), _) => enable_region(scene, &audit.sprite),
            (Some(&(_, Fix::Move(shift))), Some((source, layer))) => {
                let polygons = tiles::polygons_in(scene, source, &layer)?;
                let polygons = Affine::shift(shift).apply_to_rings(polygons);
                tiles::write(scene, source, &layer, &polygons)?;
            }
            (Some(_), None) => move_body(scene, &fixes),
        }
    }
    Ok(())
}

fn enable_region(scene: &mut Scene, sprite: &str) {
    if let Some(reason) = scene.obstacle(sprite, false) {
        return scene.draft.skip(sprite, reason);
    }
    if scene.block(sprite).get("region_enabled") != Some("true") {
        scene
            .block(sprite)
            .set_before("region_enabled", "true", &["region_rect"]);
        scene
            .draft
            .note_change(sprite, "region off".into(), "region on".into());
    }
}

/// All its shapes move, or none.
fn move_body(scene: &mut Scene, fixes: &[(&NodeAudit, Fix)]) {
    for (audit, _) in fixes {
        if let Some(reason) = scene.obstacle(&audit.node, true) {
            return scene.draft.skip(&audit.node, reason);
        }
    }
    for &(NodeAudit { node, .. }, fix) in fixes {
        let Fix::Move(shift) = fix else { continue };
        let old = scene.at(node).get("position").and_then(|old| old.point());
        let old = old.unwrap_or_default();
        let later = ["rotation", "scale", "shape", "polygon"];
        let block = scene.block(node);
        block.set_before("position", &vector(old + shift), &later);
        let [old, new] = [old, old + shift].map(|place| format!("position {}", pair(place)));
        scene.draft.note_change(node, old, new);
    }
}
