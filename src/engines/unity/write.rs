//! Changes a prefab's colliders, or the physics shapes in a `.meta` file, and only their lines.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::meta::{self, Importer};
use super::prefab::{Component, Prefab, paths_key};
use super::yaml::{self, Block, Change, DECIMALS, Line};
use crate::engines::survey::in_place::{GameFile, Request, Target};
use crate::engines::writer::{Draft, Refit};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::format::number;
use crate::geometry::{Affine, Compound, Point, Rect, Shape, ShapeKind};
use crate::source::{Frame, names};

pub(super) fn open(file: &Path) -> Result<Box<dyn GameFile>> {
    let draft = Draft::open(file)?;
    Ok(match paths::extension(file).as_str() {
        "meta" => Box::new(MetaFile(draft)),
        _ => Box::new(PrefabFile {
            prefab: Prefab::parse(&draft.text),
            draft,
        }),
    })
}

/// Makes each node's changes, which are for the draft's text as it is now.
fn apply(draft: &mut Draft, by_node: Vec<(&str, Vec<Change>)>) {
    let mut all = Vec::new();
    for (node, changes) in by_node {
        let old = on_one_line(changes.iter().map(|(range, _)| &draft.text[range.clone()]));
        let new = on_one_line(changes.iter().map(|(_, new)| new.as_str()));
        if old != new {
            draft.note_change(node, old, new);
        }
        all.extend(changes);
    }
    draft.text = yaml::changed(&draft.text, all);
}

/// Parts of a file without their indents and dashes, for a list of changes.
fn on_one_line<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let words = texts.flat_map(str::split_whitespace);
    words.filter(|word| *word != "-").join(" ")
}

struct PrefabFile {
    draft: Draft,
    prefab: Prefab,
}

impl PrefabFile {
    fn collider(&self, node: &str) -> Option<&Component> {
        self.prefab
            .colliders
            .iter()
            .find(|collider| collider.path == node)
    }
}

impl GameFile for PrefabFile {
    fn write(
        &mut self,
        target: &Target,
        hitbox: &Compound,
        to_parent: Affine,
    ) -> Result<(), String> {
        let node = target.path();
        let nodes = BTreeSet::from_iter(target.nodes().into_iter().map(|(path, _)| path));
        if nodes.len() > 1 {
            return Err(Target::too_many(nodes.len()));
        }
        if let Some(reason) = self.obstacle(node) {
            return Err(reason);
        }
        let collider = self
            .collider(node)
            .ok_or("the prefab has no such collider")?;
        let lines = Line::all_in(&self.draft.text);
        let document = Block(&lines)
            .documents()
            .find(|document| document.id == collider.id);
        let document = document.ok_or("the prefab has no such collider")?;
        if !target.has(hitbox) {
            let changes = new_fields(collider, document.fields, hitbox, to_parent)?;
            apply(&mut self.draft, vec![(node, changes)]);
        }
        Ok(())
    }

    fn finish(self: Box<Self>, refit: &mut Refit) {
        self.draft.finish(refit);
    }

    fn kind_of(&self, target: &Target) -> ShapeKind {
        match target.kind() {
            ShapeKind::Hull => ShapeKind::Polygon,
            kind => kind,
        }
    }

    fn walks(&self, target: &Target) -> bool {
        let art = target.sprite_node.animations[0].keyframes[0]
            .frame
            .mask
            .bounds();
        let is_solid = self
            .collider(target.path())
            .is_some_and(|collider| !collider.is_trigger);
        target.kind() == ShapeKind::Capsule && is_solid && art.h >= art.w
    }

    fn obstacle(&self, node: &str) -> Option<String> {
        let collider = self.collider(node)?;
        collider
            .follows_tiling
            .then(|| "its auto tiling has Unity size it".into())
    }
}

/// Scripts name a collider by its class, so that never changes.
fn new_fields(
    collider: &Component,
    fields: Block,
    hitbox: &Compound,
    to_object: Affine,
) -> Result<Vec<Change>, String> {
    let scale = collider.scale;
    let unscaled = |point: Point| point.unscaled(scale);
    let mut changes = Vec::new();
    let mut set = |key: &str, value: String| changes.extend(fields.set(key, &value, &[]));
    if collider.class == "PolygonCollider2D" {
        let to_own = Affine::scaling(scale, collider.to_object.origin).undone() * to_object;
        let rings = to_own.apply_to_rings(hitbox.outlines());
        let paths = fields.nested(paths_key(fields));
        return Ok(Vec::from_iter(paths.set_rings("m_Paths", &rings)));
    }
    let shape = match hitbox.shapes() {
        [Shape::Polygon(_)] | [] | [_, _, ..] => None,
        [shape] => Some(to_object.apply_to_shape(shape)),
    };
    let bounds: Rect = shape.as_ref().map(Shape::bounds).unwrap_or_default();
    let size = bounds.size();
    let fills_its_box = |shape: &Shape| shape.area() > 0.999 * bounds.w * bounds.h;
    match (collider.class.as_str(), &shape) {
        ("BoxCollider2D", Some(shape)) if fills_its_box(shape) => {
            set("m_Size", yaml::written(unscaled(size)))
        }
        ("BoxCollider2D", Some(Shape::Obb(_))) => {
            return Err("the box would have to turn against its object".into());
        }
        ("CircleCollider2D", Some(Shape::Circle(circle))) => set(
            "m_Radius",
            number(circle.r / scale.x.max(scale.y), DECIMALS),
        ),
        ("CapsuleCollider2D", Some(Shape::Capsule(_) | Shape::Circle(_))) => {
            set("m_Size", yaml::written(unscaled(size)));
            if (size.x - size.y).abs() > 1e-6 * size.x {
                set("m_Direction", u8::from(size.x > size.y).to_string());
            }
        }
        (class, _) => {
            return Err(format!(
                "a {class} cannot hold this shape; give the object another collider in Unity"
            ));
        }
    }
    let key = fields.text("m_Center").map_or("m_Offset", |_| "m_Center");
    set(key, yaml::written(unscaled(bounds.center())));
    Ok(changes)
}

fn as_hitbox(rings: &[Vec<Point>]) -> Compound {
    Compound::of(rings.iter().cloned().map(Shape::ring))
}

struct MetaFile(Draft);

impl MetaFile {
    /// Each hitbox comes with the index of its sprite, and is in that one's pixels.
    fn set(&mut self, hitboxes: &[(usize, &Compound)]) -> Result<()> {
        /// In px. Less than this is rounding.
        const SLACK: f64 = 1e-3;
        let importer = Importer::parse(&self.0.text, self.0.path())?;
        let lines = Line::all_in(&self.0.text);
        let blocks = meta::shape_blocks(&lines);
        let mut changes = Vec::new();
        for &(index, hitbox) in hitboxes {
            let Some((name, Ok(sprite))) = importer.sprites.get(index) else {
                continue;
            };
            let rings = hitbox.outlines();
            if as_hitbox(&sprite.rings).is_near(&as_hitbox(&rings), SLACK) {
                continue;
            }
            let from_pixels = meta::shape_to_pixels(sprite.region).undone();
            let rings = from_pixels.apply_to_rings(rings);
            let no_place = || {
                Error::invalid("it has no spriteSheet").with_fix("import the image again in Unity")
            };
            let change = blocks[index].set_rings("physicsShape", &rings);
            changes.push((name.as_str(), vec![change.ok_or_else(no_place)?]));
        }
        apply(&mut self.0, changes);
        Ok(())
    }

    fn set_frames(&mut self, frames: &[Frame]) -> Result<()> {
        let hitboxes = frames.iter().map(|frame| (frame.index, frame.hitbox()));
        let present = hitboxes.filter_map(|(index, hitbox)| Some((index, hitbox?)));
        self.set(&present.collect_vec())
    }
}

impl GameFile for MetaFile {
    fn write(
        &mut self,
        target: &Target,
        hitbox: &Compound,
        _to_parent: Affine,
    ) -> Result<(), String> {
        let mut write = || {
            let importer = Importer::parse(&self.0.text, self.0.path())?;
            let index = importer
                .sprites
                .iter()
                .position(|(name, _)| name == target.path());
            self.set(&Vec::from_iter(index.map(|index| (index, hitbox))))
        };
        write().map_err(|error| error.message().into())
    }

    fn finish(self: Box<Self>, refit: &mut Refit) {
        self.0.finish(refit);
    }

    fn refit_tiles<'p>(
        &mut self,
        request: &Request<'p>,
        met: &mut BTreeSet<&'p String>,
    ) -> Result<()> {
        let mut options = request.for_sprites.clone();
        // Any other kind would become a polygon too.
        if options.roles.max_error.is_none() && !options.has_roles() {
            options.roles.shape.get_or_insert(ShapeKind::Polygon);
        }
        let path = self.0.path().to_path_buf();
        let mut slices = meta::parse(&self.0.text, &path)?.cut(&path, &options)?;
        names::settle(&mut slices, &Arc::new(options))?;
        if !request.picks.is_empty() {
            let mut picked = Vec::new();
            for pick in request.picks {
                if let Ok(frame) = slices.frame(Some(pick)) {
                    met.insert(pick);
                    picked.push(frame.index);
                }
            }
            slices.want_only(&picked);
        }
        request.supply.give_tiles(&mut slices)?;
        self.set_frames(&slices.frames)
    }
}

/// Writes the hitboxes of `frames`, which are sprites of the `.meta` file at `path`.
pub(crate) fn physics_shapes(path: &Path, frames: &[Frame], refit: &mut Refit) -> Result<()> {
    let mut file = MetaFile(Draft::open(path)?);
    file.set_frames(frames)?;
    file.0.finish(refit);
    Ok(())
}
