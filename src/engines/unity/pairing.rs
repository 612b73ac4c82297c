//! Puts each collider on the sprite that it stands for.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::UnityGame;
use super::meta::{Importer, shape_to_pixels};
use super::prefab::{Component, Prefab, Renderer};
use crate::engines::survey::{
    Collider, Cutter, Keyframe, NodeSource, PlaceFields, Placed, Purpose, SpriteNode, Survey,
    Texture,
};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{paths, text};
use crate::format::count;
use crate::geometry::{Affine, Point, Rect};

/// The custom physics shapes of an image's sprites.
pub(super) fn of_meta(file: &Arc<Path>, cutter: &mut Cutter) -> Result<Survey> {
    let mut survey = Survey::default();
    let text = text::read(file)?;
    let mut shapes = text.split("physicsShape:").skip(1);
    if shapes.all(|rest| rest.trim_start().starts_with("[]")) {
        return Ok(survey);
    }
    // A shape that cannot be judged is no fault of the game's, as in a Photoshop document.
    let mut add = || {
        let importer = Importer::parse(&text, file)?;
        for (name, sprite) in importer.sprites {
            let sprite = sprite.map_err(|error| error.at_frame(&name))?;
            if sprite.rings.is_empty() {
                continue;
            }
            let texture = Texture::new(importer.image.clone(), sprite.region);
            let keyframe = Keyframe::new(texture, 0.0, cutter)?;
            let mut node = SpriteNode::new(file, &name, None, vec![keyframe]);
            let transforms = [Affine::IDENTITY, shape_to_pixels(sprite.region).undone()];
            let place =
                |ring| Placed::new(Collider::Polygon(ring), transforms, PlaceFields::Corners);
            for placed in sprite.rings.into_iter().filter_map(place) {
                node.add_shape(&name, ("physicsShape", Purpose::Own), &placed);
            }
            survey.sprite_nodes.push(node);
        }
        Ok(())
    };
    if let Err(error) = add() {
        survey.unjudged(file, "physicsShape", &unread(&error));
    }
    Ok(survey)
}

fn unread(error: &Error) -> String {
    format!("its sprite cannot be read: {}", error.message())
}

pub(super) fn of_prefab(file: &Arc<Path>, game: &UnityGame, cutter: &mut Cutter) -> Result<Survey> {
    let mut survey = Survey::default();
    let text = match text::read(file) {
        Err(error) if error.kind() == ErrorKind::Invalid => String::new(),
        text => text?,
    };
    if !text.contains("--- !u!") {
        let reason = "it cannot be read as text; set Unity's Asset Serialization to Force Text";
        survey.unjudged(file, "", reason);
        return Ok(survey);
    }
    if paths::extension(file) == "unity" {
        let colliders = text.matches("Collider2D:").count();
        if colliders > 0 {
            let reason = "scenes are not followed; make prefabs of their objects";
            survey.unjudged(file, &count(colliders, "collider"), reason);
        }
        return Ok(survey);
    }

    let prefab = Prefab::parse(&text);
    let mut arts = BTreeMap::new();
    for (index, object) in prefab.objects.iter().enumerate() {
        if let Some(renderer) = &object.renderer
            && !prefab.colliders.is_empty()
        {
            let art = Art::of(renderer, prefab.to_world(index), game, cutter);
            arts.insert(index, art);
        }
    }
    let mut nodes: BTreeMap<usize, SpriteNode> = BTreeMap::new();
    for (place, collider) in prefab.colliders.iter().enumerate() {
        let pair = match pair(&prefab, collider, &arts) {
            Ok(pair) => pair,
            Err(reason) => {
                survey.unjudged(file, &collider.path, &reason);
                continue;
            }
        };
        let keyframe = Keyframe::new(pair.art.texture.clone(), 0.0, cutter)?;
        let sprite = &prefab.objects[pair.sprite].path;
        let new_node = || SpriteNode::new(file, sprite, None, vec![keyframe]);
        let node = nodes.entry(pair.sprite).or_insert_with(new_node);
        let purpose = purpose(&prefab, collider, pair.sprite, pair.share_on_art);
        let object = &prefab.objects[collider.object].path;
        let (_root, mut body) = object.split_once('/').unwrap_or(("", object));
        // Colliders on one object make one body, unless they are for different things.
        let mut namesakes = node.bodies.iter().filter(|other| other.name == body);
        if namesakes.any(|other| other.purpose != purpose) {
            body = &collider.path;
        }
        for placed in &pair.shapes {
            let body = node.add_shape(&collider.path, (body, purpose), placed);
            body.is_felt |= !collider.is_trigger;
            let scene = file.clone();
            node.sources.push(NodeSource { scene, place });
        }
        node.bodies.sort_by_key(|body| body.purpose);
        let companions = node.companions.into_iter().chain(pair.companions);
        node.companions = companions.reduce(Rect::union);
    }
    for (index, object) in prefab.objects.iter().enumerate() {
        if object.has_animator && nodes.keys().any(|&sprite| prefab.is_within(sprite, index)) {
            let reason =
                "animation clips are not followed, so only the prefab's own sprite is judged";
            survey.unjudged(file, &format!("{}/Animator", object.path), reason);
        }
    }
    for (node, reason) in &prefab.unfollowed {
        survey.unjudged(file, node, reason);
    }
    survey.sprite_nodes = nodes.into_values().collect();
    Ok(survey)
}

/// What a renderer shows.
struct Art {
    texture: Texture,
    world_to_pixels: Affine,
    /// The box round its solid pixels.
    bounds: Rect,
}

impl Art {
    fn of(
        renderer: &Renderer,
        to_world: Affine,
        game: &UnityGame,
        cutter: &mut Cutter,
    ) -> Result<Self, String> {
        let (guid, id) = renderer
            .sprite
            .as_ref()
            .ok_or("its renderer has no sprite, unless a script gives it one")?;
        let importer = game
            .importer(guid)
            .ok_or("its sprite is built in, from a package or missing")?;
        let importer = importer.map_err(|error| unread(&error))?;
        let (name, sprite) = importer
            .sprite(id)
            .ok_or("its sprite is no longer among the slices of its image")?;
        let pivot = sprite.pivot.unwrap_or(Point::new(0.5, 0.5));
        let mut texture = Texture::new(importer.image.clone(), sprite.region);
        texture.name = Some(name.clone());
        texture.pivot = Some(pivot);
        let mut size = texture.canvas;
        if let Some((units, is_tiled)) = renderer.fills {
            size = units * importer.pixels_per_unit;
            texture.canvas = Point::new(size.x.round().max(1.0), size.y.round().max(1.0));
            texture.borders = Some(sprite.borders);
            texture.repeats = is_tiled;
        }
        let frame = cutter.frame_of(&texture).map_err(|error| unread(&error))?;
        let scale = renderer.flips.scaled(Point::new(1.0, -1.0)) * importer.pixels_per_unit;
        let to_own = to_world.inverse().ok_or("its sprite has a scale of 0")?;
        Ok(Self {
            texture,
            world_to_pixels: Affine::scaling(scale, pivot.scaled(size)) * to_own,
            bounds: frame.mask.rect().unwrap_or(frame.canvas()).into(),
        })
    }
}

struct Pair<'a> {
    /// The index of the object that has the renderer.
    sprite: usize,
    art: &'a Art,
    shapes: Vec<Placed>,
    /// The box round the other sprites that the collider lies on.
    companions: Option<Rect>,
    /// Of the collider's box, on that of the art.
    share_on_art: f64,
    iou: f64,
}

/// The sprite is that of the collider's own object. Failing that it is the one whose art lies most
/// like the collider, in the nearest object that has any.
fn pair<'a>(
    prefab: &Prefab,
    collider: &Component,
    arts: &'a BTreeMap<usize, Result<Art, String>>,
) -> Result<Pair<'a>, String> {
    let colliders = collider.shapes.clone()?;
    let is_in = |sprite: usize, holder: usize| prefab.is_within(sprite, holder);
    let holder = prefab
        .ancestry(collider.object)
        .find(|&holder| arts.keys().any(|&sprite| is_in(sprite, holder)));
    let holder = holder.ok_or("it has no sprite")?;
    let unscaled = Affine::scaling(Point::ONE.unscaled(collider.scale), Point::default());
    let to_world = prefab.to_world(collider.object) * unscaled * collider.to_object;

    let mut pairs = Vec::new();
    let mut reason = "its shape has no area";
    for (&sprite, art) in arts.iter().filter(|&(&sprite, _)| is_in(sprite, holder)) {
        let renderer = prefab.objects[sprite].renderer.as_ref();
        let is_filled = renderer.is_some_and(|own| own.sprite.is_some());
        let art = match art {
            Ok(art) => art,
            // No other sprite stands in for its own, unless that is left empty.
            Err(own) if sprite == collider.object && is_filled => return Err(own.clone()),
            Err(other) => {
                reason = other;
                continue;
            }
        };
        let place = |shape: &Collider| {
            let transforms = [art.world_to_pixels * to_world, collider.to_object];
            let fields = PlaceFields::Offset(collider.scale);
            let mut placed = Placed::new(shape.clone(), transforms, fields)?;
            let y_down = Affine::scaling(Point::new(1.0, -1.0), Point::default());
            placed.to_view = y_down * art.world_to_pixels.inverse()?;
            Some(placed)
        };
        let shapes = Vec::from_iter(colliders.iter().filter_map(place));
        let boxes = shapes.iter().map(|placed| placed.shape.bounds());
        if let Some(bounds) = boxes.reduce(Rect::union) {
            pairs.push(Pair {
                sprite,
                art,
                shapes,
                companions: None,
                share_on_art: bounds.shared_area(&art.bounds) / (bounds.w * bounds.h),
                iou: bounds.iou(&art.bounds),
            });
        }
    }
    let rank = |pair: &Pair| pair.iou + f64::from(pair.sprite == collider.object);
    let best = (0..pairs.len()).max_by(|&a, &b| rank(&pairs[a]).total_cmp(&rank(&pairs[b])));
    let mut chosen = pairs.swap_remove(best.ok_or(reason)?);
    if chosen.iou == 0.0 && holder != collider.object {
        return Err("it has no sprite of its own".into());
    }
    if collider.follows_tiling
        && chosen.art.texture.borders.is_some()
        && collider.class != "BoxCollider2D"
    {
        return Err("its auto tiling is not followed".into());
    }
    let in_pixels = |Pair { art, .. }: &Pair| {
        let to_pixels = chosen.art.world_to_pixels * art.world_to_pixels.inverse()?;
        Some(to_pixels.bounds_of(art.bounds))
    };
    let others = pairs.iter().filter(|other| other.iou > 0.0);
    chosen.companions = others.filter_map(in_pixels).reduce(Rect::union);
    Ok(chosen)
}

fn purpose(prefab: &Prefab, collider: &Component, sprite: usize, share_on_art: f64) -> Purpose {
    let object = &prefab.objects[collider.object];
    let holds_sprite = |object: usize| prefab.is_within(sprite, object);
    let is_beside = !holds_sprite(collider.object);
    // A collider that lies mostly off the art, beside one that is the body, feels for walls or ledges.
    let is_other = |other: &Component| other.id != collider.id && holds_sprite(other.object);
    let is_solid_body = |other: &Component| is_other(other) && (is_beside || !other.is_trigger);
    let is_feeler = share_on_art < 0.5 && prefab.colliders.iter().any(is_other);
    // A sprite that has its own collider is an object by itself, and one next to it stands for something else.
    let is_below_sprite = prefab.is_within(collider.object, sprite);
    let is_neighbour = is_beside
        && !is_below_sprite
        && prefab.colliders.iter().any(|other| other.object == sprite);
    if is_feeler
        || is_neighbour
        || !collider.is_enabled
        || (is_beside && (!object.is_active || Purpose::is_named_to_reach(&object.name)))
    {
        Purpose::Reach
    } else if (is_beside || collider.is_trigger) && prefab.colliders.iter().any(is_solid_body) {
        Purpose::Further
    } else {
        Purpose::Own
    }
}
