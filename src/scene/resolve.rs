//! Turns a gathered scene into a world: reads its art, makes a body for each transformed frame, and
//! places the sprites.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::pending::{ArtRef, MAX_ERRORS, NamedArt, PendingScene, TransformedFrame};
use super::row::GROUP_SEPARATOR;
use super::{Scene, SceneOptions};
use crate::collide::{Body, BodyId, World};
use crate::error::{Error, ErrorKind, Result, Setting, Warning, WarningKind, list_names, phrase};
use crate::files::paths;
use crate::source::{Frame, ReadOptions, Source};

/// Bodies are made this many to a thread at a time, so that the world can drop pixels that it has
/// no room for before many more are made.
const BODIES_PER_THREAD: usize = 128;

pub(super) fn resolve(
    mut pending: PendingScene,
    options: &SceneOptions,
) -> Result<Scene, Vec<Error>> {
    pending.close();
    let frames = read_frames(&mut pending, &options.read);
    pending.check()?;

    let mut world = World::new();
    let bodies = add_bodies(&pending, &frames, options, &mut world).map_err(first_few)?;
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

/// The files that a scene names, each read once for each way that it is cut.
struct Sources {
    read: Vec<Result<Source>>,
    /// For each [`ArtRef::Named`] in turn, its index in `read`.
    indices: Vec<usize>,
}

impl Sources {
    fn read(arts: &[ArtRef], options: &ReadOptions) -> Self {
        let mut jobs: Vec<(&PathBuf, ReadOptions)> = Vec::new();
        let mut known = HashMap::new();
        let mut indices = Vec::new();
        for art in arts {
            let ArtRef::Named(art) = art else { continue };
            let options = art.cut.applied(options, art.frame.is_some());
            let key = (
                paths::identity(&art.file),
                options.slicing,
                options.margin,
                options.spacing,
            );
            let index = *known.entry(key).or_insert(jobs.len());
            if index == jobs.len() {
                jobs.push((&art.file, options));
            }
            let (_, options) = &mut jobs[index];
            options
                .wanted_frames
                .insert(art.frame.as_deref().unwrap_or_default().into());
            indices.push(index);
        }
        let read = jobs
            .par_iter()
            .map(|(file, options)| Source::read(file, options))
            .collect();
        Self { read, indices }
    }
}

/// The frame of each art, if no error is added.
fn read_frames(pending: &mut PendingScene, options: &ReadOptions) -> Vec<Frame> {
    let arts = std::mem::take(&mut pending.arts);
    let mut sources = Sources::read(&arts, options);
    for source in sources.read.iter_mut().flatten() {
        pending.files.extend(source.files());
        // Of a file's many frames, only those in use are worth a warning when they are empty.
        if source.frames.len() != 1 {
            source
                .warnings
                .retain(|warning| warning.kind != WarningKind::Empty);
        }
        pending.warnings.append(&mut source.warnings);
    }

    let mut frames = Vec::new();
    let mut indices = sources.indices.into_iter();
    for art in arts {
        match art {
            ArtRef::Loaded(frame) => frames.push(*frame),
            ArtRef::Named(art) => {
                let source = &sources.read[indices.next().unwrap_or_default()];
                match pick_frame(source, &art, &mut pending.warnings) {
                    Ok(frame) => frames.push(frame),
                    Err(error) => pending.errors.push(pending.locate(error, art.location)),
                }
            }
        }
    }
    frames
}

fn pick_frame(
    source: &Result<Source>,
    art: &NamedArt,
    warnings: &mut Vec<Warning>,
) -> Result<Frame> {
    let source = source.as_ref().map_err(Error::clone)?;
    let frame = source.frame(art.frame.as_deref())?;
    if frame.mask.is_empty() && source.frames.len() > 1 {
        let cause = format!("the frame \"{}\" is empty, so it hits nothing", frame.name);
        let fix = phrase!["check its index and ", Setting::Threshold];
        warnings.push(Warning::new(WarningKind::Empty, &art.file, cause).with_fix(fix));
    }
    // The source may have been read under another spelling of the file.
    Ok(Frame {
        file: art.file.as_path().into(),
        ..frame.clone()
    })
}

/// The body of each transformed frame.
fn add_bodies(
    pending: &PendingScene,
    frames: &[Frame],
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
