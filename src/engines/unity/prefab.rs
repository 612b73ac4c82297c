//! What a prefab holds: its objects, their sprite renderers and their 2D colliders.

use std::collections::HashMap;

use itertools::Itertools;

use super::yaml::{Block, Document, Line};
use crate::engines::survey::Collider;
use crate::geometry::{Affine, Point};
use crate::source::names::make_unique;

/// Objects that are nested deeper than this are a loop.
const MAX_DEPTH: usize = 256;
/// An instance that overrides one of these may have another sprite or shape than its prefab.
const SHAPING: [&str; 6] = [
    "m_Sprite",
    "m_Size",
    "m_Offset",
    "m_Radius",
    "m_Points",
    "m_Direction",
];

#[derive(Default)]
pub(super) struct Prefab {
    pub(super) objects: Vec<Object>,
    pub(super) colliders: Vec<Component>,
    /// What is not followed, each with its name and the reason.
    pub(super) unfollowed: Vec<(String, &'static str)>,
}

pub(super) struct Object {
    pub(super) name: String,
    /// Unique in the prefab.
    pub(super) path: String,
    parent: Option<usize>,
    to_parent: Affine,
    pub(super) is_active: bool,
    pub(super) has_animator: bool,
    pub(super) renderer: Option<Renderer>,
}

pub(super) struct Renderer {
    /// The guid of the image, and the sprite's id in it.
    pub(super) sprite: Option<(String, String)>,
    /// 1 or -1 for each axis.
    pub(super) flips: Point,
    /// The size in units that it fills, and whether it does so with tiles.
    pub(super) fills: Option<(Point, bool)>,
}

pub(super) struct Component {
    pub(super) id: String,
    pub(super) class: String,
    /// Unique in the prefab.
    pub(super) path: String,
    pub(super) object: usize,
    pub(super) is_trigger: bool,
    pub(super) is_enabled: bool,
    pub(super) follows_tiling: bool,
    /// How large the game draws its object. Unity stretches a circle or a capsule by that without
    /// bending it, so shapes are kept in the object's coordinates times this.
    pub(super) scale: Point,
    /// From each shape's own coordinates to those.
    pub(super) to_object: Affine,
    /// One for each path of a polygon, or why it is not judged.
    pub(super) shapes: Result<Vec<Collider>, &'static str>,
}

impl Prefab {
    pub(super) fn parse(text: &str) -> Self {
        let lines = Line::all_in(text);
        let mut documents = Block(&lines).documents().collect_vec();
        documents.retain(|document| !document.is_stripped);
        let mut prefab = Self::default();
        let mut by_id = HashMap::new();
        for document in documents.iter().filter(|each| each.class == "GameObject") {
            by_id.insert(document.id, prefab.objects.len());
            prefab.objects.push(Object::new(document.fields));
        }
        let mut owners: HashMap<&str, usize> = HashMap::new();
        for Document { id, fields, .. } in &documents {
            let owner = fields.member("m_GameObject", "fileID");
            owners.extend(owner.and_then(|owner| Some((*id, *by_id.get(owner)?))));
        }
        for document in &documents {
            let fields = document.fields;
            let object = owners
                .get(document.id)
                .map(|&object| &mut prefab.objects[object]);
            match (document.class, object) {
                ("Transform" | "RectTransform", Some(object)) => {
                    object.parent = fields
                        .member("m_Father", "fileID")
                        .and_then(|id| owners.get(id).copied());
                    object.to_parent = transform(fields);
                }
                ("SpriteRenderer", Some(object)) => object.renderer = Some(Renderer::new(fields)),
                ("Animator" | "Animation", Some(object)) => object.has_animator = true,
                ("PrefabInstance", _) => prefab.unfollowed.extend(unfollowed_instance(fields)),
                (class, None) if class.ends_with("Collider2D") => {
                    prefab
                        .unfollowed
                        .push((class.into(), "it is added to an object of another prefab"));
                }
                _ => {}
            }
        }
        for object in 0..prefab.objects.len() {
            let above = prefab.ancestry(object).collect_vec();
            let mut names = above.iter().rev().map(|&each| &prefab.objects[each].name);
            prefab.objects[object].path = names.join("/");
        }
        make_unique(prefab.objects.iter_mut().map(|each| &mut each.path), "~");
        for document in &documents {
            if document.class.ends_with("Collider2D")
                && let Some(&object) = owners.get(document.id)
            {
                prefab.colliders.push(prefab.component(document, object));
            }
        }
        make_unique(prefab.colliders.iter_mut().map(|each| &mut each.path), "~");
        prefab
    }

    /// The object, and each above it.
    pub(super) fn ancestry(&self, object: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(object), |&below| self.objects[below].parent).take(MAX_DEPTH)
    }

    /// Whether `object` is `top`, or is below it.
    pub(super) fn is_within(&self, object: usize, top: usize) -> bool {
        self.ancestry(object).contains(&top)
    }

    pub(super) fn to_world(&self, object: usize) -> Affine {
        self.ancestry(object)
            .fold(Affine::IDENTITY, |inner, above| {
                self.objects[above].to_parent * inner
            })
    }

    fn component(&self, document: &Document, object: usize) -> Component {
        let Document { class, fields, .. } = *document;
        let scale = self.to_world(object).scale();
        // Before Unity 5 the offset was called the centre.
        let offset = fields.point("m_Offset").or(fields.point("m_Center"));
        let mut to_object = Affine::shift(offset.unwrap_or_default().scaled(scale));
        let size = fields.point("m_Size").map(|size| size.scaled(scale));
        let shapes = match class {
            _ if fields.is_set("m_EdgeRadius") => Err("its edge radius is not followed"),
            "BoxCollider2D" => Ok(size.map(|size| vec![Collider::Rectangle { size }])),
            "CircleCollider2D" => {
                let radius = fields
                    .number("m_Radius")
                    .map(|radius| radius * scale.x.max(scale.y));
                Ok(radius.map(|radius| vec![Collider::Circle { radius }]))
            }
            "CapsuleCollider2D" => {
                let lies_flat = fields.is_set("m_Direction");
                if lies_flat {
                    (to_object.x_axis, to_object.y_axis) =
                        (Point::new(0.0, 1.0), Point::new(-1.0, 0.0));
                }
                let sides = size.map(|Point { x, y }| if lies_flat { [y, x] } else { [x, y] });
                let halved = sides.map(|[width, height]| (width / 2.0, height));
                Ok(halved.map(|(radius, height)| vec![Collider::Capsule { radius, height }]))
            }
            "PolygonCollider2D" => {
                let scaled = |ring: Vec<Point>| {
                    Collider::Polygon(ring.into_iter().map(|point| point.scaled(scale)).collect())
                };
                let rings = fields.nested(paths_key(fields)).rings("m_Paths");
                Ok(rings.map(|rings| rings.into_iter().map(scaled).collect()))
            }
            _ => Err("only box, circle, capsule and polygon colliders are read"),
        };
        Component {
            id: document.id.into(),
            class: class.into(),
            path: format!("{}/{class}", self.objects[object].path),
            object,
            is_trigger: fields.is_set("m_IsTrigger"),
            is_enabled: fields.number("m_Enabled") != Some(0.0),
            follows_tiling: fields.is_set("m_AutoTiling"),
            scale,
            to_object,
            shapes: shapes.and_then(|shapes| {
                shapes.ok_or("its size cannot be read; save the prefab again from Unity")
            }),
        }
    }
}

/// The field of a polygon collider that holds its paths. Old versions have another name for it.
pub(super) fn paths_key(fields: Block) -> &'static str {
    if fields.text("m_Poly").is_some() {
        "m_Poly"
    } else {
        "m_Points"
    }
}

impl Object {
    fn new(fields: Block) -> Self {
        Self {
            name: fields.text("m_Name").unwrap_or_default(),
            path: String::new(),
            parent: None,
            to_parent: Affine::IDENTITY,
            is_active: fields.number("m_IsActive") != Some(0.0),
            has_animator: false,
            renderer: None,
        }
    }
}

impl Renderer {
    fn new(fields: Block) -> Self {
        const TILED: f64 = 2.0;
        let [guid, id] =
            ["guid", "fileID"].map(|name| fields.member("m_Sprite", name).map(String::from));
        let flips = ["m_FlipX", "m_FlipY"].map(|key| if fields.is_set(key) { -1.0 } else { 1.0 });
        let size = fields
            .point("m_Size")
            .filter(|_| fields.is_set("m_DrawMode"));
        Self {
            sprite: guid.zip(id),
            flips: flips.into(),
            fills: size.map(|size| (size, fields.number("m_DrawMode") == Some(TILED))),
        }
    }
}

/// As it looks from the front, so that half a turn about y is a flip.
fn transform(fields: Block) -> Affine {
    let [x, y, z, w] = fields
        .numbers("m_LocalRotation", ["x", "y", "z", "w"])
        .unwrap_or([0.0, 0.0, 0.0, 1.0]);
    let scale = fields.point("m_LocalScale").unwrap_or(Point::ONE);
    Affine {
        x_axis: Point::new(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w)) * scale.x,
        y_axis: Point::new(2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z)) * scale.y,
        origin: fields.point("m_LocalPosition").unwrap_or_default(),
    }
}

/// An instance that is just as its own prefab has it is judged there.
fn unfollowed_instance(fields: Block) -> Option<(String, &'static str)> {
    let modification = fields.nested("m_Modification");
    let mut name = "PrefabInstance".to_string();
    let mut is_reshaped = false;
    for item in modification.nested("m_Modifications").items() {
        let property = item.text("propertyPath").unwrap_or_default();
        is_reshaped |= SHAPING.contains(&property.split('.').next().unwrap_or_default());
        if property == "m_Name" {
            name = item.text("value").unwrap_or_default();
        }
    }
    if modification.member("m_TransformParent", "fileID") == Some("0") {
        Some((name, "it is a variant, whose overrides are not followed"))
    } else {
        is_reshaped.then_some((
            name,
            "it is a nested prefab, whose overrides are not followed",
        ))
    }
}
