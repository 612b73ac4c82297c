//! A scene's figures as a source, whose frames have the game's own shapes as stored hitboxes.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use super::figure::{Body, Figure, Moment};
use super::library::Library;
use super::scene::Survey;
use crate::error::Result;
use crate::files::paths;
use crate::geometry::Compound;
use crate::source::{Animation, Frame, ReadOptions, Source, SourceKind, Step, Stored};

/// `None` if no shape in the file has a sprite.
pub(in crate::source) fn read(path: &Path, options: &ReadOptions) -> Result<Option<Source>> {
    let library = Library::around(path);
    let survey = Survey::of(path, &library, options);
    if let Some(error) = survey.errors.into_iter().next() {
        return Err(error);
    }
    let mut source = Source::new(path, SourceKind::Atlas);
    for figure in &survey.figures {
        let (_root, within) = figure
            .sprite
            .split_once('/')
            .unwrap_or(("", &figure.sprite));
        let lead = if survey.figures.len() > 1 { within } else { "" };
        add_figure(&mut source, figure, lead, options);
    }
    source.warnings = survey.warnings;
    source.pages = library.files_read();
    Ok((!source.frames.is_empty()).then_some(source))
}

/// The names of its frames and animations start with `lead`.
fn add_figure(source: &mut Source, figure: &Figure, lead: &str, options: &ReadOptions) {
    let led = |name: &str| {
        [lead, name]
            .iter()
            .filter(|part| !part.is_empty())
            .copied()
            .collect::<Vec<_>>()
            .join("/")
    };
    let file: Arc<Path> = source.file.as_path().into();
    let known_names = Arc::new(BTreeSet::from_iter(
        figure.bodies.iter().map(|body| body.name.clone()),
    ));
    let mut indices = HashMap::new();
    for take in &figure.takes {
        let mut steps = Vec::new();
        for (place, moment) in take.moments.iter().enumerate() {
            let index = *indices
                .entry(moment.outline())
                .or_insert(source.frames.len());
            let duration = (1000.0 * moment.seconds).round() as u32;
            steps.push(Step {
                frame: index,
                duration,
            });
            if index < source.frames.len() {
                continue;
            }
            let name = match (&take.animation, moment.texture.own_name()) {
                (None, _) if !lead.is_empty() => lead.into(),
                (_, Some(own)) => led(&own),
                (Some(animation), None) => led(&format!("{animation}_{place}")),
                (None, None) => paths::stem(&file),
            };
            let stored = Stored {
                known_names: known_names.clone(),
                picked: options.hitbox.clone(),
                ..stored_at(moment, &figure.bodies)
            };
            source.frames.push(Frame {
                file: file.clone(),
                name,
                duration: (duration > 0).then_some(duration),
                stored: Some(stored.into()),
                ..Frame::clone(&moment.frame)
            });
        }
        if let Some(name) = &take.animation {
            source.animations.push(Animation::of_steps(
                led(name),
                &steps,
                (!take.loops).then_some(NonZeroU32::MIN),
            ));
        }
    }
}

fn stored_at(moment: &Moment, bodies: &[Body]) -> Stored {
    let hitbox = |body: &Body| {
        (
            body.name.clone(),
            Compound::as_written(moment.shapes_of(body).map(|placed| placed.shape.clone())),
        )
    };
    let mut hitboxes = bodies.iter().map(hitbox);
    let (first_name, first) = hitboxes.next().unzip();
    Stored {
        first,
        first_name,
        further: hitboxes.collect(),
        ..Stored::default()
    }
}
