//! Chooses the shapes that stand for a sprite's art, and finds their new hitbox.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{GameFile, Request, is_picked};
use crate::engines::survey::{Body, Collider, Keyframe, Placed, Purpose, SpriteNode};
use crate::engines::writer::Skipped;
use crate::error::Result;
use crate::geometry::{Affine, Compound, Point, Rect, Shape, ShapeKind};
use crate::hitboxes::{Need, assign};
use crate::options::{Per, Role};
use crate::source::{Frame, Source, SourceKind};

/// A further area is taken to stand for the art if its sides are within these shares of the art's.
const LIKE_SIZES: std::ops::Range<f64> = 0.4..1.4;
/// In px. Less than this is an editor's rounding.
const SLACK: f64 = 2e-3;

/// Nodes that are to get one hitbox between them.
pub(crate) struct Target<'a> {
    pub(crate) sprite_node: &'a SpriteNode,
    body: &'a Body,
    /// Indices into the sprite node's shapes.
    shapes: Vec<usize>,
    /// Those at rest, or else of the first animation that has the shapes switched on.
    keyframes: Vec<(&'a Keyframe, &'a Placed)>,
}

/// The picks that name some shape go to `met`.
pub(super) fn refit<'p>(
    scene: &mut dyn GameFile,
    sprite_nodes: &[&SpriteNode],
    request: &Request<'p>,
    met: &mut BTreeSet<&'p String>,
) -> Result<Vec<Skipped>> {
    let mut skipped = Vec::new();
    for &sprite_node in sprite_nodes {
        for body in &sprite_node.bodies {
            let path_of = |shape: usize| sprite_node.shapes[shape].as_str();
            let mut shapes = body.shapes.clone();
            if !request.picks.is_empty() {
                let is_meant =
                    |shape: usize, pick: &str| is_picked(&scene.first_piece(path_of(shape)), pick);
                let is_met = |pick: &&String| shapes.iter().any(|&shape| is_meant(shape, pick));
                met.extend(request.picks.iter().filter(is_met));
                shapes.retain(|&shape| request.picks.iter().any(|pick| is_meant(shape, pick)));
            }
            let Some(target) = Target::new(sprite_node, body, shapes) else {
                continue;
            };
            let path = path_of(target.shapes[0]);
            let is_unasked = request.picks.is_empty();
            let reason = if is_unasked && scene.belongs_elsewhere(path) {
                None
            } else if is_unasked && (request.is_exempt)(&sprite_node.scene, path) {
                Some("the project file exempts it".into())
            } else if is_unasked && !target.stands_for_the_art() {
                Some(
                    "it seems to be a sensor or an attack; pick it as FILE#NODE to refit it".into(),
                )
            } else {
                match target.new_hitbox(scene, request)? {
                    Some((hitbox, to_parent)) => scene.write(&target, &hitbox, to_parent).err(),
                    None if request.supply.is_stored() => {
                        Some("the hitbox file has nothing for it".into())
                    }
                    None => Some("there is no art to fit it to".into()),
                }
            };
            skipped.extend(reason.map(|reason| Skipped::new(&sprite_node.scene, path, reason)));
        }
    }
    Ok(skipped)
}

/// Gives a body `hitbox`, which is in the pixels of `keyframe`. Fails with the reason if it cannot.
pub(super) fn set(
    scene: &mut dyn GameFile,
    sprite_node: &SpriteNode,
    body: &Body,
    keyframe: &Keyframe,
    hitbox: &Compound,
) -> Result<(), String> {
    let mut shapes = body.shapes.clone();
    shapes.retain(|&shape| keyframe.shapes[shape].is_some());
    // With a shape for each node, a node whose shape is untouched is left alone.
    let mut shares = vec![(shapes.clone(), hitbox.clone())];
    let paths = BTreeSet::from_iter(shapes.iter().map(|&shape| &sprite_node.shapes[shape]));
    if !sprite_node.is_tile() && [paths.len(), shapes.len()] == [hitbox.shapes().len(); 2] {
        let own = |(&node, shape): (&usize, &Shape)| (vec![node], Compound::of([shape.clone()]));
        shares = shapes.iter().zip(hitbox.shapes()).map(own).collect();
    }
    for (shapes, hitbox) in shares {
        let Some(placed) = &keyframe.shapes[shapes[0]] else {
            continue;
        };
        let target = Target {
            sprite_node,
            body,
            shapes,
            keyframes: vec![(keyframe, placed)],
        };
        if target.shapes.len() > 1 || !target.has(&hitbox) {
            scene.write(&target, &hitbox, placed.pixels_to_parent())?;
        }
    }
    Ok(())
}

impl<'a> Target<'a> {
    fn new(sprite_node: &'a SpriteNode, body: &'a Body, shapes: Vec<usize>) -> Option<Self> {
        let first = *shapes.first()?;
        let all = &sprite_node.animations;
        let animations = all.get(sprite_node.rest).into_iter().chain(all);
        let with_shape =
            |keyframe: &'a Keyframe| Some((keyframe, keyframe.shapes[first].as_ref()?));
        let keyframes = animations
            .map(|animation| Vec::from_iter(animation.keyframes.iter().filter_map(with_shape)))
            .find(|keyframes| !keyframes.is_empty())?;
        Some(Self {
            sprite_node,
            body,
            shapes,
            keyframes,
        })
    }

    /// The path of its first node.
    pub(crate) fn path(&self) -> &'a str {
        &self.sprite_node.shapes[self.shapes[0]]
    }

    /// Each node's path and shape, on its first keyframe.
    pub(crate) fn nodes(&self) -> Vec<(&'a String, &'a Placed)> {
        let keyframe = self.keyframes[0].0;
        let node = |&shape: &usize| {
            let path = &self.sprite_node.shapes[shape];
            Some((path, keyframe.shapes[shape].as_ref()?))
        };
        self.shapes.iter().filter_map(node).collect()
    }

    /// The kind of its first shape.
    pub(crate) fn kind(&self) -> ShapeKind {
        let placed = self.keyframes[0].1;
        match (&placed.collider, &placed.shape) {
            (Collider::Rectangle { .. }, Shape::Rect(_)) => ShapeKind::Rect,
            (Collider::Rectangle { .. }, _) => ShapeKind::Obb,
            (Collider::Circle { .. }, _) => ShapeKind::Circle,
            (Collider::Capsule { .. }, _) => ShapeKind::Capsule,
            (Collider::Polygon(_), _) => ShapeKind::Hull,
        }
    }

    /// Whether its nodes have this hitbox already. That is in the pixels of its first keyframe.
    pub(crate) fn has(&self, hitbox: &Compound) -> bool {
        let own = self
            .nodes()
            .into_iter()
            .map(|(_, placed)| placed.shape.clone());
        hitbox.is_near(&Compound::of(own), SLACK)
    }

    /// The reason to give for a body of so many nodes that one hitbox cannot replace.
    pub(crate) fn too_many(nodes: usize) -> String {
        format!("its body is made of {nodes} shapes; pick one as FILE#NODE to refit it")
    }

    fn stands_for_the_art(&self) -> bool {
        let is_of_like_size = |&(keyframe, _): &(&Keyframe, &Placed)| {
            let shape = keyframe.bounds_of(self.body).unwrap_or_default();
            let art = keyframe
                .frame
                .mask
                .rect()
                .map(Rect::from)
                .unwrap_or_default();
            LIKE_SIZES.contains(&(shape.w / art.w)) && LIKE_SIZES.contains(&(shape.h / art.h))
        };
        match self.body.purpose {
            Purpose::Own => true,
            Purpose::Further => self.keyframes.iter().any(is_of_like_size),
            Purpose::Reach => false,
        }
    }

    /// With the transform from its coordinates to those of the nodes' parent.
    fn new_hitbox(
        &self,
        scene: &dyn GameFile,
        request: &Request,
    ) -> Result<Option<(Compound, Affine)>> {
        if request.supply.is_stored() {
            let stored = |&(keyframe, placed): &(&Keyframe, &Placed)| {
                let boxes = request.supply.stored_for(&keyframe.frame)?;
                let own_name = self.body.name.to_lowercase();
                let name = boxes
                    .names()
                    .find(|name| own_name.contains(&name.to_lowercase()));
                let may_take_first = self.body.purpose == Purpose::Own || !request.picks.is_empty();
                let hitbox = match name {
                    Some(name) => boxes.picked(name).first,
                    None => boxes.first.clone().filter(|_| may_take_first),
                };
                let hitbox = hitbox.filter(|hitbox| !hitbox.is_empty())?;
                Some((hitbox, placed.pixels_to_parent()))
            };
            return Ok(self.keyframes.iter().find_map(stored));
        }
        let own_kind = scene.kind_of(self);
        let roles = &request.for_sprites.roles;
        let kind = roles
            .shape
            .or(roles.max_error.is_none().then_some(own_kind));
        let fitted = self.fit(scene, request, kind)?;
        let keeps_kind = roles.shape.is_none() && own_kind < ShapeKind::Hull;
        let (Some((hitbox, to_parent)), true) = (&fitted, keeps_kind) else {
            return Ok(fitted);
        };
        // A second run goes by the kind that is written, and must agree. A skew makes any shape a hull,
        // and a box may come out upright.
        let shape = &hitbox.shapes()[0];
        if to_parent.apply_to_shape(shape).kind() == ShapeKind::Hull {
            self.fit(scene, request, Some(ShapeKind::Hull))
        } else if own_kind == ShapeKind::Obb
            && shape.bounds().w * shape.bounds().h < shape.area() * 1.001
        {
            self.fit(scene, request, Some(ShapeKind::Rect))
        } else {
            Ok(fitted)
        }
    }

    fn fit(
        &self,
        scene: &dyn GameFile,
        request: &Request,
        kind: Option<ShapeKind>,
    ) -> Result<Option<(Compound, Affine)>> {
        let mut options = request.for_sprites.clone();
        options.roles.roles.retain(|&role| role != Role::Tile);
        options.roles.roles.truncate(1);
        if scene.walks(self)
            && !options.has_roles()
            && options.roles.fit.is_none()
            && matches!(kind, Some(ShapeKind::Rect | ShapeKind::Capsule))
        {
            options.roles.roles.push(Role::Body);
        }
        options.roles.shape = kind;
        options.roles.per = Some(Per::Sprite);
        let options = Arc::new(options);

        // A circle must be round in the game, so art that is drawn stretched is fitted so.
        let to_parent = self.keyframes[0].1.pixels_to_parent();
        let sides = to_parent.scale();
        let stays_true = to_parent.keeps_circles()
            || !matches!(
                kind,
                None | Some(ShapeKind::Circle | ShapeKind::Capsule | ShapeKind::Obb)
            );
        let scale = if stays_true {
            Point::ONE
        } else {
            sides * (1.0 / sides.x.min(sides.y))
        };
        let mut source = Source::new(&self.sprite_node.scene, SourceKind::Atlas);
        for (keyframe, placed) in &self.keyframes {
            if keyframe.frame.mask.is_empty() {
                continue;
            }
            let origin = placed.pixels_to_parent().undone().origin;
            let mut frame = Frame {
                scale,
                options: options.clone(),
                ..Frame::clone(&keyframe.frame)
            };
            if !stays_true {
                frame = frame.without_glow().at_game_scale()?;
            }
            let size = Point::of_size(frame.mask.size());
            frame.pivot = Some(origin.scaled(scale).scaled(Point::ONE.unscaled(size)));
            source.frames.push(frame);
        }
        source.number_frames();
        assign(&mut source, Need::Export)?;
        // Each frame's origin is the parent's.
        let of_frame = |frame: &Frame| {
            let origin = frame.pivot?.scaled(Point::of_size(frame.mask.size()));
            let unscaled = Affine::scaling(Point::ONE.unscaled(scale), Point::default());
            let unmoved = Affine::shift(-to_parent.origin) * to_parent;
            let hitbox = frame.hitbox().filter(|hitbox| !hitbox.is_empty())?;
            Some((hitbox.clone(), unmoved * unscaled * Affine::shift(-origin)))
        };
        Ok(source.frames.iter().find_map(of_frame))
    }
}
