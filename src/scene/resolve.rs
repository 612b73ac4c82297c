//! Turns a gathered scene into a world: reads its art, makes a body for each transformed frame, and
//! places the sprites.

use std::path::Path;

use super::art::{self, SceneArt};
use super::pending::{MAX_ERRORS, PendingScene, TransformedFrame};
use super::row::GROUP_SEPARATOR;
use super::{Scene, SceneOptions};
use crate::collide::{Body, BodyId, World};
use crate::error::{Error, Result, Warning, list_names};
use crate::parallel;

/// Bodies are made this many to a thread at a time, so that the world can drop pixels that it has
/// no room for before many more are made.
const BODIES_PER_THREAD: usize = 128;

pub(super) fn resolve(
    mut pending: PendingScene,
    options: &SceneOptions,
) -> Result<Scene, Vec<Error>> {
    pending.close();
    let art = art::load(&mut pending, options).map_err(|error| vec![error])?;
    pending.check()?;

    let mut world = World::new();
    let bodies = add_bodies(&pending, &art, &mut world).map_err(first_few)?;
    place(&mut pending, &bodies, &mut world).map_err(|error| vec![error])?;
    let between = options
        .between
        .as_ref()
        .map(|groups| groups.each_ref().map(|group| members(&mut pending, group)));
    pending.check()?;

    pending.warnings.dedup();
    Ok(Scene {
        world,
        frames: art.into_iter().map(|art| Some(art?.0)).collect(),
        frame_of_body: pending.transformed.iter().map(|each| each.art).collect(),
        sprites: pending.sprites,
        names: pending.names,
        places: pending.places,
        between,
        files: pending.files,
        warnings: pending.warnings,
    })
}

impl PendingScene {
    /// Fails with the errors so far, if there are any.
    fn check(&mut self) -> Result<(), Vec<Error>> {
        if self.errors.is_empty() {
            Ok(())
        } else {
            Err(first_few(std::mem::take(&mut self.errors)))
        }
    }
}

fn first_few(mut errors: Vec<Error>) -> Vec<Error> {
    errors.dedup();
    errors.truncate(MAX_ERRORS);
    errors
}

/// The body of each transformed frame.
fn add_bodies(
    pending: &PendingScene,
    art: &SceneArt,
    world: &mut World,
) -> Result<Vec<BodyId>, Vec<Error>> {
    let make_body = |transformed: &TransformedFrame| {
        let Some((frame, hitbox)) = &art[transformed.art as usize] else {
            return Err(Error::invalid("a sprite has no art"));
        };
        let options = &frame.options;
        let body = Body::with_limit(
            &frame.mask,
            &transformed.transform,
            options.roles.fitting.circle,
            options.pixel_limit(),
        );
        let body = match hitbox {
            Some(hitbox) => body.and_then(|body| body.with_hitbox(hitbox.clone())),
            None => body,
        };
        body.map_err(|error| pending.locate(error.in_file(&frame.file), transformed.location))
    };
    let mut bodies = Vec::with_capacity(pending.transformed.len());
    for batch in pending
        .transformed
        .chunks(BODIES_PER_THREAD * rayon::current_num_threads())
    {
        let made: Vec<Result<Body>> = parallel::map(batch, make_body);
        if made.iter().any(Result::is_err) {
            return Err(made.into_iter().filter_map(Result::err).collect());
        }
        bodies.extend(made.into_iter().flatten().map(|body| world.add_body(body)));
    }
    Ok(bodies)
}

fn place(pending: &mut PendingScene, bodies: &[BodyId], world: &mut World) -> Result<()> {
    let positions = std::mem::take(&mut pending.positions);
    for (index, (sprite, position)) in pending.sprites.iter().zip(positions).enumerate() {
        if let Err(mut error) = world.place(bodies[sprite.body as usize], position.x, position.y) {
            error = error.at(format!("sprite {index}"));
            if let Some(scene) = pending.files.first() {
                error = error.in_file(scene);
            }
            return Err(error);
        }
    }
    Ok(())
}

/// The indices of the sprites in `group`. An unknown group adds an error, and an empty one a
/// warning.
fn members(pending: &mut PendingScene, group: &str) -> Vec<usize> {
    let scene = pending.files.first().cloned().unwrap_or_default();
    if !pending.declared_groups.contains(group) {
        pending.errors.push(unknown_group(pending, group, &scene));
    }
    let mut list_has_group = vec![false; pending.group_lists.len()];
    for (list, &id) in &pending.group_lists {
        list_has_group[id as usize] = list.split(GROUP_SEPARATOR).any(|name| name == group);
    }
    let is_member = |&index: &usize| list_has_group[pending.sprites[index].groups as usize];
    let members: Vec<usize> = (0..pending.sprites.len()).filter(is_member).collect();
    if members.is_empty() {
        let message = format!("the group \"{group}\" has no sprite, so nothing can hit it");
        pending.warnings.push(Warning::input(scene, message));
    }
    members
}

fn unknown_group(pending: &PendingScene, group: &str, scene: &Path) -> Error {
    let known = list_names(pending.declared_groups.iter().map(String::as_str));
    let fix = if known.is_empty() {
        "no sprite has one, so add a group field".into()
    } else {
        format!("choose from {known}")
    };
    let cause = format!("--between names the unknown group \"{group}\"");
    Error::invalid(cause).with_fix(fix).in_file(scene)
}
