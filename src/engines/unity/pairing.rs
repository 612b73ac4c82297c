//! Puts each collider on the sprite that it stands for.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::UnityGame;
use super::meta::Importer;
use super::prefab::{Component, Prefab, Renderer};
use crate::engines::survey::{
    Collider, Cutter, Keyframe, NodeSource, PlaceFields, Placed, Purpose, SpriteNode, Survey,
    Texture, Unpaired,
};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{paths, text};
use crate::format::count;
use crate::geometry::{Affine, Point, Rect};

/// The custom physics shapes of an image's sprites.
pub(super) fn of_meta(file: &Arc<Path>, cutter: &mut Cutter) -> Result<Survey> {
    let mut survey = Survey::default();
    let text = text::read(file)?;
    let has_shape = text
        .split("physicsShape:")
        .skip(1)
        .any(|rest| !rest.trim_start().starts_with("[]"));
    if !has_shape {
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
            let keyframe = Keyframe::new(
                Texture::new(importer.image.clone(), sprite.region),
                0.0,
                cutter,
            )?;
            let mut node = SpriteNode::new(file, &name, None, vec![keyframe]);
            let to_parent =
                super::meta::shape_to_pixels(Point::new(sprite.region.w, sprite.region.h))
                    .inverse();
            let place = |ring| Placed::new(Collider::Polygon(ring), Affine::IDENTITY, to_parent?);
            for placed in sprite.rings.into_iter().filter_map(place) {
                node.add_shape(
                    &name,
                    ("physicsShape", Purpose::Own),
                    &Placed {
                        fields: PlaceFields::Corners,
                        ..placed
                    },
                );
            }
            survey.sprite_nodes.push(node);
        }
        Ok(())
    };
    if let Err(error) = add() {
        survey
            .unpaired
            .push(Unpaired::new(file, 0, "physicsShape", &unread(&error)));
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
    let mut unjudged = |node: &str, reason: &str| {
        let place = usize::MAX - survey.unpaired.len();
        survey
            .unpaired
            .push(Unpaired::new(file, place, node, reason));
    };
    if !text.contains("--- !u!") {
        unjudged(
            "",
            "it cannot be read as text; set Unity's Asset Serialization to Force Text",
        );
        return Ok(survey);
    }
    if paths::extension(file) == "unity" {
        let colliders = text.matches("Collider2D:").count();
        if colliders > 0 {
            unjudged(
                &count(colliders, "collider"),
                "scenes are not followed; make prefabs of their objects",
            );
        }
        return Ok(survey);
    }

    let prefab = Prefab::parse(&text);
    let mut arts = BTreeMap::new();
    for (index, object) in prefab
        .objects
        .iter()
        .enumerate()
        .filter(|_| !prefab.colliders.is_empty())
    {
        arts.extend(object.renderer.as_ref().map(|renderer| {
            (
                index,
                Art::of(renderer, prefab.to_world(index), game, cutter),
            )
        }));
    }
    let mut nodes: BTreeMap<usize, SpriteNode> = BTreeMap::new();
    for (place, collider) in prefab.colliders.iter().enumerate() {
        let Pair {
            sprite,
            art,
            shapes,
            companions,
            share_on_art,
        } = match pair(&prefab, collider, &arts) {
            Ok(pair) => pair,
            Err(reason) => {
                unjudged(&collider.path, &reason);
                continue;
            }
        };
        let new_node = || {
            let keyframe = Keyframe::new(art.texture.clone(), 0.0, cutter)?;
            Ok(SpriteNode::new(
                file,
                &prefab.objects[sprite].path,
                None,
                vec![keyframe],
            ))
        };
        let mut node = nodes
            .remove(&sprite)
            .map_or_else(new_node, Ok::<_, Error>)?;
        let purpose = purpose(&prefab, collider, sprite, share_on_art);
        let object = &prefab.objects[collider.object].path;
        let mut body = object
            .split_once('/')
            .map_or(&**object, |(_root, below)| below)
            .to_string();
        // Colliders on one object make one body, unless they are for different things.
        if node
            .bodies
            .iter()
            .any(|other| other.name == body && other.purpose != purpose)
        {
            body = collider.path.clone();
        }
        for placed in &shapes {
            node.add_shape(&collider.path, (&body, purpose), placed);
            node.sources.push(NodeSource {
                scene: file.clone(),
                place,
            });
        }
        node.bodies
            .iter_mut()
            .filter(|own| own.name == body)
            .for_each(|own| own.is_felt |= !collider.is_trigger);
        node.bodies.sort_by_key(|body| body.purpose);
        node.companions = node
            .companions
            .into_iter()
            .chain(companions)
            .reduce(Rect::union);
        nodes.insert(sprite, node);
    }
    let is_above_a_sprite = |index: &usize| {
        nodes
            .keys()
            .any(|&sprite| prefab.ancestry(sprite).any(|above| above == *index))
    };
    for index in (0..prefab.objects.len())
        .filter(|&index| prefab.objects[index].has_animator)
        .filter(is_above_a_sprite)
    {
        let node = format!("{}/Animator", prefab.objects[index].path);
        unjudged(
            &node,
            "animation clips are not followed, so only the prefab's own sprite is judged",
        );
    }
    for (node, reason) in &prefab.unfollowed {
        unjudged(node, reason);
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
}

/// The sprite is that of the collider's own object. Failing that it is the one whose art lies most
/// like the collider, in the nearest object that has any.
fn pair<'a>(
    prefab: &Prefab,
    collider: &Component,
    arts: &'a BTreeMap<usize, Result<Art, String>>,
) -> Result<Pair<'a>, String> {
    let colliders = collider
        .shapes
        .as_ref()
        .map_err(|reason| reason.to_string())?;
    let is_in = |sprite: usize, holder: usize| prefab.ancestry(sprite).any(|above| above == holder);
    let holder = prefab
        .ancestry(collider.object)
        .find(|&holder| arts.keys().any(|&sprite| is_in(sprite, holder)));
    let holder = holder.ok_or("it has no sprite")?;
    let unscaled = Affine::scaling(
        Point::new(1.0 / collider.scale.x, 1.0 / collider.scale.y),
        Point::default(),
    );
    let to_world = prefab.to_world(collider.object) * unscaled * collider.to_object;

    let mut pairs = Vec::new();
    let mut reason = "its shape has no area";
    for (&sprite, art) in arts.iter().filter(|&(&sprite, _)| is_in(sprite, holder)) {
        let art = match art {
            Ok(art) => art,
            // No other sprite stands in for its own, unless that is left empty.
            Err(own)
                if sprite == collider.object
                    && prefab.objects[sprite]
                        .renderer
                        .iter()
                        .any(|own| own.sprite.is_some()) =>
            {
                return Err(own.clone());
            }
            Err(other) => {
                reason = other;
                continue;
            }
        };
        let place = |shape: &Collider| {
            let placed = Placed::new(
                shape.clone(),
                art.world_to_pixels * to_world,
                collider.to_object,
            )?;
            Some(Placed {
                fields: PlaceFields::Offset(collider.scale),
                to_view: Affine::scaling(Point::new(1.0, -1.0), Point::default())
                    * art.world_to_pixels.inverse()?,
                ..placed
            })
        };
        let shapes = Vec::from_iter(colliders.iter().filter_map(place));
        if let Some(bounds) = shapes
            .iter()
            .map(|placed| placed.shape.bounds())
            .reduce(Rect::union)
        {
            let shared = bounds.shared_area(&art.bounds);
            let iou = bounds.iou(&art.bounds);
            pairs.push((
                iou,
                Pair {
                    sprite,
                    art,
                    shapes,
                    companions: None,
                    share_on_art: shared / (bounds.w * bounds.h),
                },
            ));
        }
    }
    let rank = |(iou, pair): &(f64, Pair)| iou + f64::from(pair.sprite == collider.object);
    let best = (0..pairs.len()).max_by(|&a, &b| rank(&pairs[a]).total_cmp(&rank(&pairs[b])));
    let (iou, mut chosen) = pairs.swap_remove(best.ok_or(reason)?);
    if iou == 0.0 && holder != collider.object {
        return Err("it has no sprite of its own".into());
    }
    if collider.follows_tiling
        && chosen.art.texture.borders.is_some()
        && collider.class != "BoxCollider2D"
    {
        return Err("its auto tiling is not followed".into());
    }
    let in_pixels = |other: &Art| {
        Some(
            (chosen.art.world_to_pixels * other.world_to_pixels.inverse()?).bounds_of(other.bounds),
        )
    };
    let others = pairs.iter().filter(|(iou, _)| *iou > 0.0);
    chosen.companions = others
        .filter_map(|(_, other)| in_pixels(other.art))
        .reduce(Rect::union);
    Ok(chosen)
}

fn purpose(prefab: &Prefab, collider: &Component, sprite: usize, share_on_art: f64) -> Purpose {
    let object = &prefab.objects[collider.object];
    let holds_sprite = |object: usize| prefab.ancestry(sprite).any(|above| above == object);
    let is_beside = !holds_sprite(collider.object);
    // A collider that lies mostly off the art, beside one that is the body, feels for walls or ledges.
    let is_other = |other: &Component| other.id != collider.id && holds_sprite(other.object);
    let is_solid_body = |other: &Component| is_other(other) && (is_beside || !other.is_trigger);
    let is_feeler = share_on_art < 0.5 && prefab.colliders.iter().any(is_other);
    // A sprite that has its own collider is an object by itself, and one next to it stands for something else.
    let is_below_sprite = prefab
        .ancestry(collider.object)
        .any(|above| above == sprite);
    let is_neighbour = is_beside
        && !is_below_sprite
        && prefab.colliders.iter().any(|other| other.object == sprite);
    if is_feeler
        || is_neighbour
        || !collider.is_enabled
        || (is_beside && (!object.is_active || Purpose::is_named_to_reach(object.name())))
    {
        Purpose::Reach
    } else if (is_beside || collider.is_trigger) && prefab.colliders.iter().any(is_solid_body) {
        Purpose::Further
    } else {
        Purpose::Own
    }
}
