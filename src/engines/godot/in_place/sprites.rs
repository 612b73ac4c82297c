//! Refits the collision nodes that stand for sprites.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::node::{NodeShape, SLACK};
use super::scene::Scene;
use super::{Request, below_root, is_picked};
use crate::engines::godot::read::parser;
use crate::engines::godot::read::{Body, Collider, Keyframe, Placed, Purpose, SpriteNode};
use crate::engines::godot::write::syntax::string;
use crate::engines::godot::write::tile_polygons::outlines;
use crate::engines::writer::mark::{MARK, are_alike};
use crate::error::Result;
use crate::geometry::{Affine, Compound, Convex, Point, Shape, ShapeKind};
use crate::hitboxes::{Need, assign};
use crate::options::{Per, Role};
use crate::source::{Frame, Source, SourceKind};

/// A further area is taken to stand for the art if its sides are within these shares of the art's.
const LIKE_SIZES: std::ops::Range<f64> = 0.4..1.4;
/// Starts the mark of a node that was added for a further piece. The first node's name follows.
const PIECE_OF: &str = "piece of ";

/// Nodes that are to get one hitbox between them.
struct Target<'a> {
    sprite_node: &'a SpriteNode,
    body: &'a Body,
    /// Indices into the sprite node's shapes.
    shapes: Vec<usize>,
    /// Those at rest, or else of the first animation that has the shapes switched on.
    keyframes: Vec<(&'a Keyframe, &'a Placed)>,
}

/// The picks that name some shape go to `met`.
pub(super) fn refit<'p>(
    scene: &mut Scene,
    sprite_nodes: &[&SpriteNode],
    request: &Request<'p>,
    met: &mut BTreeSet<&'p String>,
) -> Result<()> {
    for &sprite_node in sprite_nodes {
        for body in &sprite_node.bodies {
            let path_of = |shape: usize| sprite_node.shapes[shape].as_str();
            let mut shapes = body.shapes.clone();
            if !request.picks.is_empty() {
                let is_meant =
                    |shape: usize, pick: &str| is_picked(&first_piece(scene, path_of(shape)), pick);
                met.extend(
                    request
                        .picks
                        .iter()
                        .filter(|pick| shapes.iter().any(|&shape| is_meant(shape, pick))),
                );
                shapes.retain(|&shape| request.picks.iter().any(|pick| is_meant(shape, pick)));
            }
            let Some(target) = Target::new(sprite_node, body, shapes) else {
                continue;
            };
            let path = path_of(target.shapes[0]);
            let is_unasked = request.picks.is_empty();
            let is_instances = scene.tree.is_instanced(scene.node(path))
                && scene.document.node(below_root(path)).is_none();
            let reason = if is_unasked && is_instances {
                None
            } else if is_unasked && (request.is_exempt)(scene.path(), path) {
                Some("the project file exempts it".into())
            } else if is_unasked && !target.stands_for_the_art() {
                Some(
                    "it seems to be a sensor or an attack; pick it as FILE#NODE to refit it".into(),
                )
            } else {
                match target.new_hitbox(scene, request)? {
                    Some((hitbox, to_parent)) => target.write(scene, &hitbox, to_parent).err(),
                    None if request.supply.is_stored() => {
                        Some("the hitbox file has nothing for it".into())
                    }
                    None => Some("there is no art to fit it to".into()),
                }
            };
            if let Some(reason) = reason {
                scene.skip(path, reason);
            }
        }
    }
    Ok(())
}

/// Gives a body `hitbox`, which is in the pixels of `keyframe`. Fails with the reason if it cannot.
pub(super) fn set(
    scene: &mut Scene,
    sprite_node: &SpriteNode,
    body: &Body,
    keyframe: &Keyframe,
    hitbox: &Compound,
) -> Result<(), String> {
    let mut shapes = body.shapes.clone();
    shapes.retain(|&shape| keyframe.shapes[shape].is_some());
    // With a shape for each node, a node whose shape is untouched is left alone.
    let mut shares = vec![(shapes.clone(), hitbox.clone())];
    if shapes.len() == hitbox.shapes().len() {
        let own = |(&node, shape): (&usize, &Shape)| (vec![node], Compound::of([shape.clone()]));
        shares = shapes.iter().zip(hitbox.shapes()).map(own).collect();
    }
    for (shapes, hitbox) in shares {
        let Some(placed) = &keyframe.shapes[shapes[0]] else {
            continue;
        };
        if shapes.len() > 1 || !hitbox.is_near(&Compound::of([placed.shape.clone()]), SLACK) {
            let target = Target {
                sprite_node,
                body,
                shapes,
                keyframes: vec![(keyframe, placed)],
            };
            target.write(scene, &hitbox, pixels_to_parent(placed))?;
        }
    }
    Ok(())
}

/// The path itself, unless its node was added as a further piece of another.
fn first_piece(scene: &Scene, path: &str) -> String {
    let mark = scene
        .document
        .node(below_root(path))
        .and_then(|place| scene.document.blocks[place].metadata(MARK))
        .map(parser::string);
    let first = mark
        .as_deref()
        .and_then(|mark| mark.strip_prefix(PIECE_OF))
        .zip(path.rsplit_once('/'));
    first.map_or(path.into(), |(name, (parent, _))| {
        format!("{parent}/{name}")
    })
}

impl<'a> Target<'a> {
    fn new(sprite_node: &'a SpriteNode, body: &'a Body, shapes: Vec<usize>) -> Option<Self> {
        let first = *shapes.first()?;
        let animations = sprite_node
            .animations
            .get(sprite_node.rest)
            .into_iter()
            .chain(&sprite_node.animations);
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

    fn stands_for_the_art(&self) -> bool {
        let is_of_like_size = |&(keyframe, _): &(&Keyframe, &Placed)| {
            let bounds = keyframe
                .shapes_of(self.body)
                .map(|placed| placed.shape.bounds())
                .reduce(|a, b| a.union(b));
            bounds
                .zip(keyframe.frame.mask.rect())
                .is_some_and(|(shape, art)| {
                    [shape.w / f64::from(art.w), shape.h / f64::from(art.h)]
                        .iter()
                        .all(|share| LIKE_SIZES.contains(share))
                })
        };
        self.body.purpose == Purpose::Own
            || (self.body.purpose == Purpose::Further && self.keyframes.iter().any(is_of_like_size))
    }

    /// With the transform from its coordinates to those of the nodes' parent.
    fn new_hitbox(&self, scene: &Scene, request: &Request) -> Result<Option<(Compound, Affine)>> {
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
                Some((
                    hitbox.filter(|hitbox| !hitbox.is_empty())?,
                    pixels_to_parent(placed),
                ))
            };
            return Ok(self.keyframes.iter().find_map(stored));
        }
        let placed = self.keyframes[0].1;
        let path = &self.sprite_node.shapes[self.shapes[0]];
        let has_pieces = self.shapes.iter().any(|&shape| {
            first_piece(scene, &self.sprite_node.shapes[shape]) != self.sprite_node.shapes[shape]
        });
        let own_kind = match (&placed.collider, &placed.shape) {
            _ if has_pieces || scene.tree.nodes[scene.node(path)].class == "CollisionPolygon2D" => {
                ShapeKind::Polygon
            }
            (Collider::Rectangle { .. }, Shape::Rect(_)) => ShapeKind::Rect,
            (Collider::Rectangle { .. }, _) => ShapeKind::Obb,
            (Collider::Circle { .. }, _) => ShapeKind::Circle,
            (Collider::Capsule { .. }, _) => ShapeKind::Capsule,
            (Collider::Polygon(_), _) => ShapeKind::Hull,
        };
        let roles = &request.for_sprites.roles;
        let kind = roles
            .shape
            .or(roles.max_error.is_none().then_some(own_kind));
        let fitted = self.fit(scene, request, kind)?;
        let Some((hitbox, to_parent)) = fitted
            .as_ref()
            .filter(|_| roles.shape.is_none() && own_kind < ShapeKind::Hull)
        else {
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
        scene: &Scene,
        request: &Request,
        kind: Option<ShapeKind>,
    ) -> Result<Option<(Compound, Affine)>> {
        let mut options = request.for_sprites.clone();
        let parent = scene.tree.nodes[scene.node(&self.sprite_node.shapes[self.shapes[0]])]
            .parent
            .unwrap_or(0);
        let walks = ["CharacterBody2D", "KinematicBody2D"]
            .contains(&scene.tree.nodes[parent].class.as_str())
            && self.sprite_node.animations.len() > 1;
        options.roles.roles.retain(|&role| role != Role::Tile);
        options.roles.roles.truncate(1);
        if walks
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
        let to_parent = pixels_to_parent(self.keyframes[0].1);
        let sides = Point::new(to_parent.x_axis.length(), to_parent.y_axis.length());
        let stays_true = to_parent.keeps_circles()
            || !matches!(
                kind,
                None | Some(ShapeKind::Circle | ShapeKind::Capsule | ShapeKind::Obb)
            );
        let scale = if stays_true {
            Point::new(1.0, 1.0)
        } else {
            sides * (1.0 / sides.x.min(sides.y))
        };
        let mut source = Source::new(scene.path(), SourceKind::Atlas);
        for (keyframe, placed) in self
            .keyframes
            .iter()
            .filter(|(keyframe, _)| !keyframe.frame.mask.is_empty())
        {
            let origin = pixels_to_parent(placed)
                .inverse()
                .map(|to_pixels| to_pixels.origin)
                .unwrap_or_default();
            let mut frame = Frame {
                scale,
                options: options.clone(),
                ..Frame::clone(&keyframe.frame)
            };
            if !stays_true {
                frame = frame.without_glow().at_game_scale()?;
            }
            let size = Point::of_size(frame.mask.size());
            frame.pivot = Some(
                origin
                    .scaled(scale)
                    .scaled(Point::new(1.0 / size.x, 1.0 / size.y)),
            );
            source.frames.push(frame);
        }
        source.number_frames();
        assign(&mut source, Need::Export)?;
        // Each frame's origin is the parent's.
        let of_frame = |frame: &Frame| {
            let origin = frame.pivot?.scaled(Point::of_size(frame.mask.size()));
            let unscaled =
                Affine::scaling(Point::new(1.0 / scale.x, 1.0 / scale.y), Point::default());
            let to_parent = Affine {
                origin: Point::default(),
                ..to_parent
            } * unscaled
                * Affine::shift(-origin);
            Some((
                frame.hitbox().filter(|hitbox| !hitbox.is_empty())?.clone(),
                to_parent,
            ))
        };
        Ok(source.frames.iter().find_map(of_frame))
    }

    /// Fails with the reason if the nodes cannot take it.
    fn write(&self, scene: &mut Scene, hitbox: &Compound, to_parent: Affine) -> Result<(), String> {
        let keyframe = self.keyframes[0].0;
        let nodes: Vec<(&String, &Placed)> = self
            .shapes
            .iter()
            .filter_map(|&shape| {
                Some((
                    &self.sprite_node.shapes[shape],
                    keyframe.shapes[shape].as_ref()?,
                ))
            })
            .collect();
        let class_of = |path: &str| scene.tree.nodes[scene.node(path)].class.clone();
        let (first_path, first) = nodes[0];
        let class = class_of(first_path);
        let is_polygon_node = class == "CollisionPolygon2D";
        let pieces = pieces(hitbox, is_polygon_node);
        let is_users = |path: &&String| first_piece(scene, path) == **path;
        let users: Vec<&String> = nodes
            .iter()
            .map(|&(path, _)| path)
            .filter(is_users)
            .collect();
        if users.len() > pieces.len() || users.iter().any(|path| class_of(path) != class) {
            return Err(format!(
                "its body is made of {} shapes; pick one as FILE#NODE to refit it",
                users.len()
            ));
        }
        let mut new = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let old = nodes
                .get(index)
                .map(|&(path, placed)| (path, NodeShape::of(placed)));
            let transform = nodes
                .get(index)
                .map_or(first.to_parent, |(_, placed)| placed.to_parent);
            let shape =
                NodeShape::new(&to_parent.apply_to_shape(piece), transform, is_polygon_node);
            if let Some(reason) = old
                .as_ref()
                .and_then(|(path, old)| scene.obstacle(path, shape.lies_elsewhere(old)))
            {
                return Err(reason);
            }
            new.push((old, shape));
        }
        for (old, shape) in new {
            let before = old
                .as_ref()
                .map(|(_, old)| old.described())
                .unwrap_or_default();
            if are_alike(&before, &shape.described()) {
                continue;
            }
            let path = old.as_ref().map_or_else(
                || add_piece(scene, first_path, &class),
                |(path, _)| path.to_string(),
            );
            shape.write(scene, &path, old.as_ref().map(|(_, old)| old));
            scene.note_change(&path, before, shape.described());
        }
        for &(path, placed) in nodes.iter().skip(pieces.len()) {
            if let Some(place) = scene
                .document
                .node(below_root(path))
                .filter(|_| scene.obstacle(path, true).is_none())
            {
                scene.document.blocks.remove(place);
                scene.note_change(path, NodeShape::of(placed).described(), String::new());
            }
        }
        Ok(())
    }
}

pub(super) fn pixels_to_parent(placed: &Placed) -> Affine {
    placed.to_parent * placed.to_pixels.inverse().unwrap_or(Affine::IDENTITY)
}

/// What one node can hold: any outline if it is a polygon node, and otherwise something convex.
fn pieces(hitbox: &Compound, is_polygon_node: bool) -> Vec<Shape> {
    let ring = |points: Vec<Point>| Shape::Hull(Convex { points });
    if is_polygon_node {
        return outlines(hitbox).into_iter().map(ring).collect();
    }
    let of_shape = |shape: &Shape| match shape {
        Shape::Polygon(polygon) => polygon.pieces.iter().cloned().map(ring).collect(),
        _ => vec![shape.clone()],
    };
    hitbox.shapes().iter().flat_map(of_shape).collect()
}

/// Adds a node beside the one at `first`, with its settings, and returns its path.
fn add_piece(scene: &mut Scene, first: &str, class: &str) -> String {
    let (parent, name) = first.rsplit_once('/').unwrap_or_default();
    let is_free = |path: &String| {
        scene.document.node(below_root(path)).is_none()
            && scene.tree.find(0, below_root(path)).is_none()
    };
    let path = (2..)
        .map(|number| format!("{first}_{number}"))
        .find(is_free)
        .unwrap_or_default();
    let place = scene
        .document
        .add_node(below_root(parent), &path[parent.len() + 1..], Some(class));
    let version = scene.document.version;
    for setting in [
        "disabled",
        "one_way_collision",
        "one_way_collision_margin",
        "debug_color",
    ] {
        if let Some(value) = scene.tree.nodes[scene.node(first)].properties.get(setting) {
            scene.document.blocks[place].set(setting, &value.text);
        }
    }
    scene.document.blocks[place].set_metadata(
        MARK,
        Some(&string(&format!("{PIECE_OF}{name}"))),
        version,
    );
    path
}
