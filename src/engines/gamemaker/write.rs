//! Gives a sprite a manual mask, and changes only those numbers in its file.

use std::path::Path;

use super::sprite::{DIAMOND, ELLIPSE, MANUAL, RECTANGLE, Sprite, TURNING_RECTANGLE, as_json};
use crate::engines::survey::in_place::{GameFile, Target};
use crate::engines::writer::{Draft, Refit};
use crate::error::Result;
use crate::files::json::{self, Members};
use crate::geometry::{Affine, Compound, Rect, Shape, ShapeKind};

pub(super) struct SpriteFile {
    draft: Draft,
    kind: u8,
}

impl SpriteFile {
    pub(super) fn open(file: &Path) -> Result<Self> {
        let draft = Draft::open(file)?;
        let kind = Sprite::parse(&draft.text)?.and_then(|sprite| sprite.collision_kind);
        Ok(Self {
            draft,
            kind: kind.unwrap_or(RECTANGLE),
        })
    }

    /// Sets members of the outermost object. Each has its names, old and new.
    fn set(&mut self, values: &[(&[&str], i64)]) -> Result<()> {
        let json = as_json(&self.draft.text);
        let Members(members) = json::parse(&json)?;
        for (key, old) in members.iter().rev() {
            let key = key.as_deref().unwrap_or_default();
            if let Some((_, new)) = values.iter().find(|(names, _)| names.contains(&key)) {
                let span = json::span_of(&json, old);
                self.draft.text.replace_range(span, &new.to_string());
            }
        }
        Ok(())
    }
}

/// The first and last column and row of the whole pixels that come nearest to it.
fn edges(bounds: Rect) -> [i64; 4] {
    let [left, top, right, bottom] = [bounds.x, bounds.y, bounds.right(), bounds.bottom()]
        .map(|edge| (edge + 0.5).floor() as i64);
    [left, top, (right - 1).max(left), (bottom - 1).max(top)]
}

fn described(kind: u8, [left, top, right, bottom]: [i64; 4]) -> String {
    let kind = match kind {
        ELLIPSE => "ellipse",
        DIAMOND => "diamond",
        _ => "rectangle",
    };
    format!("{kind}, left {left}, top {top}, right {right}, bottom {bottom}")
}

impl GameFile for SpriteFile {
    fn write(
        &mut self,
        target: &Target,
        hitbox: &Compound,
        _to_parent: Affine,
    ) -> Result<(), String> {
        // The mask's parent is the frame, so that the hitbox is in its coordinates already.
        let kind = match (hitbox.shapes(), self.kind) {
            ([Shape::Rect(_)], TURNING_RECTANGLE) => TURNING_RECTANGLE,
            ([Shape::Rect(_)], _) => RECTANGLE,
            ([Shape::Circle(_)], _) => ELLIPSE,
            ([Shape::Hull(_) | Shape::Polygon(_)], ELLIPSE | DIAMOND) => self.kind,
            _ => return Err("GameMaker takes one rectangle or one circle".into()),
        };
        let new = edges(hitbox.bounds().unwrap_or_default());
        let old = edges(target.nodes()[0].1.shape.bounds());
        if (kind, new) == (self.kind, old) {
            return Ok(());
        }
        let [left, top, right, bottom] = new;
        let values: [(&[&str], i64); 6] = [
            (&["bboxMode", "bboxmode"], MANUAL.into()),
            (&["collisionKind", "colkind"], kind.into()),
            (&["bbox_left"], left),
            (&["bbox_top"], top),
            (&["bbox_right"], right),
            (&["bbox_bottom"], bottom),
        ];
        self.set(&values)
            .map_err(|error| error.message().to_string())?;
        let [old, new] = [described(self.kind, old), described(kind, new)];
        self.draft.note_change(target.path(), old, new);
        Ok(())
    }

    fn finish(self: Box<Self>, refit: &mut Refit) {
        self.draft.finish(refit);
    }

    /// An ellipse or a diamond fills the box round the art's hull.
    fn kind_of(&self, _target: &Target) -> ShapeKind {
        match self.kind {
            ELLIPSE | DIAMOND => ShapeKind::Hull,
            _ => ShapeKind::Rect,
        }
    }
}
