//! A scene at one moment: where its nodes are, what its sprites show, and what its shapes are.

use std::collections::HashSet;

use itertools::Itertools;

use super::clip::Keyed;
use super::library::{Library, import_setting};
use super::pictures::FrameList;
use super::tree::{NodeId, Tree};
use super::value::{Resource, Value};
use crate::engines::survey::{Collider, Texture};
use crate::error::Result;
use crate::geometry::{Affine, Point, Rect};

/// What a sprite shows.
pub(crate) struct Showing {
    pub(crate) texture: Texture,
    /// From the sprite's own coordinates to the texture's pixels.
    pub(crate) to_pixels: Affine,
}

#[derive(Clone, Copy)]
pub(crate) struct Pose<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) library: &'a Library,
    keyed: Option<&'a Keyed>,
}

impl<'a> Pose<'a> {
    /// As the file has it.
    pub(crate) fn at_rest(tree: &'a Tree, library: &'a Library) -> Self {
        Self {
            tree,
            library,
            keyed: None,
        }
    }

    /// With what some tracks have set.
    pub(super) fn with(self, keyed: &'a Keyed) -> Self {
        let keyed = Some(keyed);
        Self { keyed, ..self }
    }

    fn keyed(&self, node: NodeId, property: &str) -> Option<&Value> {
        self.keyed?.get(&node)?.get(property)
    }

    pub(super) fn resource(&self, node: NodeId, property: &str) -> Result<Option<Resource>> {
        let value = self.get(node, property);
        value.map_or(Ok(None), |value| self.library.resource(value))
    }

    pub(crate) fn get(&self, node: NodeId, property: &str) -> Option<&Value> {
        self.keyed(node, property)
            .or_else(|| self.tree[node].get(property))
    }

    pub(super) fn is_keyed(&self, node: NodeId, property: &str) -> bool {
        self.keyed(node, property).is_some()
    }

    /// The sprite's own, or the one that it inherits.
    pub(super) fn texture_repeat(&self, sprite: NodeId) -> Option<&Value> {
        self.carriers(sprite).into_iter().find_map(|node| {
            self.get(node, "texture_repeat")
                .filter(|mode| mode.is_true())
        })
    }

    pub(crate) fn is_set(&self, node: NodeId, property: &str) -> bool {
        self.get(node, property).is_some_and(Value::is_true)
    }

    pub(super) fn is_visible(&self, node: NodeId) -> bool {
        self.get(node, "visible").is_none_or(Value::is_true)
    }

    fn number(&self, node: NodeId, property: &str) -> Option<f64> {
        self.get(node, property)?.number()
    }

    /// A track may set one axis alone.
    pub(crate) fn point(&self, node: NodeId, property: &str, usual: Point) -> Point {
        let whole = self.get(node, property).and_then(Value::point);
        let Point { x, y } = whole.unwrap_or(usual);
        let axis = |name: &str| self.number(node, &format!("{property}:{name}"));
        Point::new(axis("x").unwrap_or(x), axis("y").unwrap_or(y))
    }

    /// From the node's coordinates to its parent's.
    pub(crate) fn own_transform(&self, node: NodeId) -> Affine {
        let degrees = self
            .number(node, "rotation_degrees")
            .filter(|_| !self.is_keyed(node, "rotation"))
            .map(f64::to_radians);
        let rotation = degrees.or(self.number(node, "rotation")).unwrap_or(0.0);
        let skewed = Point::heading(rotation + self.number(node, "skew").unwrap_or(0.0));
        let scale = self.point(node, "scale", Point::ONE);
        Affine {
            x_axis: Point::heading(rotation) * scale.x,
            y_axis: Point::new(-skewed.y, skewed.x) * scale.y,
            origin: self.point(node, "position", Point::default()),
        }
    }

    /// The node, and each above it that it moves with.
    fn carriers(&self, node: NodeId) -> Vec<NodeId> {
        let carrier = |&node: &NodeId| {
            let parent = self.tree[node]
                .parent
                .filter(|_| !self.is_set(node, "top_level"))?;
            (!self.tree[parent].is_unplaced()).then_some(parent)
        };
        std::iter::successors(Some(node), carrier).collect()
    }

    /// From the node's coordinates to the scene's.
    pub(crate) fn to_scene(self, node: NodeId) -> Affine {
        self.chained(self.carriers(node))
    }

    /// `nodes` has each one before its parent.
    fn chained(&self, nodes: Vec<NodeId>) -> Affine {
        nodes.into_iter().fold(Affine::IDENTITY, |inner, node| {
            self.own_transform(node) * inner
        })
    }

    /// The nodes that move one of the two and not the other.
    fn apart(&self, a: NodeId, b: NodeId) -> [Vec<NodeId>; 2] {
        let [mut first, mut second] = [a, b].map(|node| self.carriers(node));
        while first.last().is_some() && first.last() == second.last() {
            first.pop();
            second.pop();
        }
        [first, second]
    }

    /// Those that move some shape against some sprite.
    pub(super) fn moving_apart(&self, shapes: &[NodeId], sprites: &[NodeId]) -> HashSet<NodeId> {
        let pairs = shapes.iter().cartesian_product(sprites);
        pairs
            .flat_map(|(&a, &b)| self.apart(a, b).concat())
            .collect()
    }

    /// From the coordinates of `from` to those of `to`. `None` if either is scaled to nothing.
    pub(crate) fn between(&self, from: NodeId, to: NodeId) -> Option<Affine> {
        let [from, to] = self.apart(from, to).map(|nodes| self.chained(nodes));
        from.inverse().and(to.inverse()).map(|undone| undone * from)
    }

    /// The animations of an `AnimatedSprite2D`.
    pub(crate) fn frame_lists(&self, sprite: NodeId) -> Result<Vec<FrameList>> {
        let resource = match self.resource(sprite, "sprite_frames")? {
            None => self.resource(sprite, "frames")?,
            found => found,
        };
        Ok(resource.as_ref().map(FrameList::all_in).unwrap_or_default())
    }

    /// `None` if it shows nothing. `lists` are its [`Pose::frame_lists`].
    pub(crate) fn showing(&self, sprite: NodeId, lists: &[FrameList]) -> Result<Option<Showing>> {
        let frame = self.number(sprite, "frame").unwrap_or(0.0).round().max(0.0);
        let texture = if self.tree[sprite].is_animated_sprite() {
            let name = self
                .get(sprite, "animation")
                .map_or("default".into(), Value::string);
            let playable = || lists.iter().filter(|list| !list.frames.is_empty());
            let list = playable()
                .find(|list| list.name == name)
                .or_else(|| playable().next());
            let value =
                list.map(|list| &list.frames[(frame as usize).min(list.frames.len() - 1)].0);
            Texture::of(value, self.library)?
        } else {
            let whole = Texture::of(self.get(sprite, "texture"), self.library)?;
            whole.map(|whole| self.part_shown(sprite, frame, &whole))
        };
        let Some(texture) =
            texture.filter(|texture| texture.canvas.x >= 1.0 && texture.canvas.y >= 1.0)
        else {
            return Ok(None);
        };

        let is_centered = self.get(sprite, "centered").is_none_or(Value::is_true);
        let half = texture.canvas * 0.5;
        let middle = self.point(sprite, "offset", Point::default())
            + if is_centered { Point::default() } else { half };
        let [x, y] =
            ["flip_h", "flip_v"].map(|flip| if self.is_set(sprite, flip) { -1.0 } else { 1.0 });
        let to_pixels = Affine::scaling(Point::new(x, y), half) * Affine::shift(-middle);
        Ok(Some(Showing { texture, to_pixels }))
    }

    fn part_shown(&self, sprite: NodeId, frame: f64, whole: &Texture) -> Texture {
        const ENABLED: &str = "2";
        let mut part = whole.part(self.cell_of(sprite, frame, whole.canvas));
        let overhangs = part.region.within(whole.region) != part.region;
        // Godot 3 has it among the import settings.
        let is_imported_so = || import_setting(&whole.image, &["flags/repeat"]) > Some(0);
        part.clamps = overhangs
            && match self.texture_repeat(sprite) {
                Some(mode) => &*mode.text != ENABLED,
                None => !self.library.repeats_textures() && !is_imported_so(),
            };
        part
    }

    /// The part of a texture of this size that a `Sprite2D` shows.
    fn cell_of(&self, sprite: NodeId, frame: f64, size: Point) -> Rect {
        let mut area = Rect::new(0.0, 0.0, size.x, size.y);
        if self.is_set(sprite, "region_enabled") {
            let region = self.get(sprite, "region_rect").and_then(Value::rect);
            area = region.unwrap_or_default();
        }
        let [columns, rows] = ["hframes", "vframes"]
            .map(|count| self.number(sprite, count).unwrap_or(1.0).floor().max(1.0));
        let frame = frame.min(columns * rows - 1.0);
        let counted = Point::new(frame % columns, (frame / columns).floor());
        let place = if self.is_keyed(sprite, "frame") {
            counted
        } else {
            self.point(sprite, "frame_coords", counted)
        };
        let [width, height] = [area.w / columns, area.h / rows];
        Rect::new(
            area.x + place.x.round() * width,
            area.y + place.y.round() * height,
            width,
            height,
        )
    }

    /// Why Godot cannot use the node's polygon, if it cannot.
    pub(super) fn flaw(&self, node: NodeId, collider: &Collider) -> Option<&'static str> {
        let Collider::Polygon(points) = collider else {
            return None;
        };
        if self.tree[node].class == "CollisionPolygon2D" {
            return collider
                .crossing()
                .filter(|_| !self.is_set(node, "build_mode"));
        }
        let class = self.resource(node, "shape").ok()??.class;
        let turn = |at: usize| {
            let [a, b, c] = [0, 1, 2].map(|step| points[(at + step) % points.len()]);
            (b - a).cross(c - b) / (c - a).length()
        };
        let bends = |sign: f64| (0..points.len()).any(|at| sign * turn(at) > 0.1);
        (class == "ConvexPolygonShape2D" && bends(1.0) && bends(-1.0)).then_some("It is a convex shape whose points are not convex, so it collides wrongly. Use a CollisionPolygon2D.")
    }

    /// `None` if it has no shape, or one that is only lines.
    pub(crate) fn collider(&self, node: NodeId) -> Result<Option<Collider>> {
        if self.tree[node].class == "CollisionPolygon2D" {
            return Ok(self
                .get(node, "polygon")
                .map(|polygon| Collider::Polygon(polygon.points())));
        }
        let Some(shape) = self.resource(node, "shape")? else {
            return Ok(None);
        };
        let get = |name: &str| self.get(node, &format!("shape:{name}")).or(shape.get(name));
        let number = |name: &str, usual: f64| get(name).and_then(Value::number).unwrap_or(usual);
        let points = |name: &str| get(name).map(Value::points).unwrap_or_default();
        // The numbers here are Godot's defaults, which a file leaves out.
        let mut radius = number("radius", 10.0);
        Ok(Some(match shape.class.as_str() {
            "RectangleShape2D" => {
                let point = |name: &str| get(name)?.point();
                let doubled = point("extents").map(|extents| extents * 2.0);
                let saved = point("size").or(doubled).unwrap_or(Point::new(20.0, 20.0));
                Collider::Rectangle {
                    size: self.point(node, "shape:size", saved),
                }
            }
            "CircleShape2D" => Collider::Circle { radius },
            "CapsuleShape2D" if shape.is_godot_3 => Collider::Capsule {
                radius,
                height: number("height", 20.0) + 2.0 * radius,
            },
            "CapsuleShape2D" => {
                // Each of the two makes room for itself as it is set, and a file sets the radius first.
                let saved_radius = shape.number("radius").unwrap_or(10.0);
                let mut height = number("height", 30.0_f64.max(2.0 * saved_radius));
                if self.is_keyed(node, "shape:radius") {
                    height = height.max(2.0 * radius);
                } else {
                    let saved_height = shape.number("height").unwrap_or(height);
                    radius = radius.min(height.min(saved_height) / 2.0);
                }
                Collider::Capsule { radius, height }
            }
            "ConvexPolygonShape2D" => Collider::Polygon(points("points")),
            "ConcavePolygonShape2D" => Collider::Polygon(closed_ring(&points("segments"))),
            _ => return Ok(None),
        }))
    }
}

/// The corners of segments, given end by end, if each leads to the next and the last to the first.
fn closed_ring(ends: &[Point]) -> Vec<Point> {
    let (segments, _) = ends.as_chunks::<2>();
    let mut joints = segments.iter().circular_tuple_windows();
    if joints.any(|([_, end], [start, _])| end != start) {
        return Vec::new();
    }
    segments.iter().map(|&[start, _]| start).collect()
}
