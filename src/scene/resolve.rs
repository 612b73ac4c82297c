//! Turns a gathered scene into a world: reads its art, makes a body for each transformed frame, and
//! places the sprites.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::pending::{MAX_ERRORS, PendingScene, TransformedFrame};
use super::row::GROUP_SEPARATOR;
use super::{Scene, SceneOptions, art, hitbox};
use crate::collide::{Body, BodyId, World};
use crate::error::{Error, ErrorKind, Result, Setting, Warning, WarningKind, list_names, phrase};
use crate::files::text;
use crate::geometry::Compound;
use crate::input::HitboxInput;
use crate::source::Frame;

/// Bodies are made this many to a thread at a time, so that the world can drop pixels that it has
/// no room for before many more are made.
const BODIES_PER_THREAD: usize = 128;

pub(super) fn resolve(
    mut pending: PendingScene,
    options: &SceneOptions,
) -> Result<Scene, Vec<Error>> {
    pending.close();
    let hitbox_file = open_hitbox_file(options).map_err(|error| vec![error])?;
    let arts = std::mem::take(&mut pending.arts);
    let mut read = options.read.clone();
    read.skips_ruled_roles = options.hitboxes.is_none();
    let mut found = art::read(&arts, &mut pending, &read, hitbox_file.as_ref());
    pending.check()?;
    pending
        .files
        .extend(hitbox_file.iter().map(|file| file.path.to_path_buf()));
    let hitboxes = hitbox::choose(
        &arts,
        &mut found,
        hitbox_file.as_ref(),
        &mut pending,
        options,
    );
    pending.check()?;
    let frames = found.frames;

    let mut world = World::new();
    let bodies =
        add_bodies(&pending, &frames, &hitboxes, options, &mut world).map_err(first_few)?;
    place(&mut pending, &bodies, &mut world).map_err(|error| vec![error])?;
    let between = options
        .between
        .as_ref()
        .map(|groups| groups.each_ref().map(|group| members(&mut pending, group)));
    pending.check()?;

    pending.warnings.dedup();
    Ok(Scene {
        world,
        frames,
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

/// The one that the options name, or else the project's.
fn open_hitbox_file(options: &SceneOptions) -> Result<Option<HitboxInput>> {
    match options.hitboxes.as_ref().map(|hitboxes| &hitboxes.file) {
        Some(Some(path)) => HitboxInput::parse(path, &text::read(path)?, &options.read).map(Some),
        Some(None) => HitboxInput::of_project(&options.read),
        None => Ok(None),
    }
}

/// The body of each transformed frame.
fn add_bodies(
    pending: &PendingScene,
    frames: &[Frame],
    hitboxes: &[Option<Arc<Compound>>],
    options: &SceneOptions,
    world: &mut World,
) -> Result<Vec<BodyId>, Vec<Error>> {
    let make_body = |transformed: &TransformedFrame| {
        let frame = &frames[transformed.art as usize];
        let body = Body::with_limit(
            &frame.mask,
            &transformed.transform,
            options.circle,
            options.read.max_pixels,
        );
        let body = match &hitboxes[transformed.art as usize] {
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
        let made: Vec<Result<Body>> = batch.par_iter().map(make_body).collect();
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
        pending
            .warnings
            .push(Warning::new(WarningKind::Input, scene, message));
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
    let cause = phrase![
        Setting::Between,
        format!(" names the unknown group \"{group}\"")
    ];
    Error::new(ErrorKind::Invalid, cause)
        .with_fix(fix)
        .in_file(scene)
}
