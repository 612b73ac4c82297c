//! Makes the changes that an audit advises.

use super::scene::{Scene, pair};
use super::tiles;
use crate::engines::godot::read::{Keyed, Pose, TileSource};
use crate::engines::godot::write::syntax::vector;
use crate::engines::survey::audit::{Fix, NodeAudit};
use crate::error::Result;
use crate::geometry::Point;

/// `audits` are those of this scene.
pub(super) fn fix(scene: &mut Scene, audits: &[NodeAudit]) -> Result<()> {
    let sources = TileSource::all_in(scene.path(), scene.library, &mut Vec::new())?;
    for of_body in audits
        .chunk_by(NodeAudit::shares_body_with)
        .filter(|audits| audits.iter().any(|audit| audit.suspicion.is_some()))
    {
        let fixes: Vec<(&NodeAudit, Fix)> = of_body
            .iter()
            .filter_map(|audit| Some((audit, audit.fix?)))
            .collect();
        match (fixes.first(), tiles::layer_at(&of_body[0].node, &sources)) {
            (None, _) => scene.skip(
                &of_body[0].node,
                "its advice is more than a move, so it is left to you",
            ),
            (Some((audit, Fix::EnableRegion)), _) => enable_region(scene, &audit.sprite),
            (Some(&(_, Fix::Move(shift))), Some((source, layer))) => {
                let mut polygons = tiles::polygons_in(scene, source, &layer)?;
                polygons
                    .iter_mut()
                    .flatten()
                    .for_each(|point| *point = *point + shift);
                tiles::write(scene, source, &layer, &polygons)?;
            }
            (Some(_), None) => move_body(scene, &fixes),
        }
    }
    Ok(())
}

fn enable_region(scene: &mut Scene, sprite: &str) {
    if let Some(reason) = scene.obstacle(sprite, false) {
        return scene.skip(sprite, reason);
    }
    if scene.block(sprite).get("region_enabled") != Some("true") {
        scene
            .block(sprite)
            .set_before("region_enabled", "true", &["region_rect"]);
        scene.note_change(sprite, "region off".into(), "region on".into());
    }
}

/// All its shapes move, or none.
fn move_body(scene: &mut Scene, fixes: &[(&NodeAudit, Fix)]) {
    if let Some((node, reason)) = fixes
        .iter()
        .find_map(|(audit, _)| Some((&audit.node, scene.obstacle(&audit.node, true)?)))
    {
        return scene.skip(node, reason);
    }
    for &(audit, fix) in fixes {
        let Fix::Move(shift) = fix else { continue };
        let rest = Pose {
            tree: &scene.tree,
            library: scene.library,
            keyed: &Keyed::new(),
        };
        let old = rest.point(scene.node(&audit.node), "position", Point::default());
        scene.block(&audit.node).set_before(
            "position",
            &vector(old + shift),
            &["rotation", "scale", "shape", "polygon"],
        );
        scene.note_change(
            &audit.node,
            format!("position {}", pair(old)),
            format!("position {}", pair(old + shift)),
        );
    }
}
