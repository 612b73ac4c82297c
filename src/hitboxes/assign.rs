//! Gives each frame its hitboxes. Every command gets them here, so all commands agree.
//!
//! A hitbox file's come first. Next are the game's own, such as a Tiled tile's, unless the user asks
//! for others. The rest are fitted.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::roles;
use crate::error::{Result, Warning, WarningKind, list_names};
use crate::geometry::{Compound, Shape};
use crate::options::Role;
use crate::source::{Boxes, Frame, Maker, Source};

/// What a command needs of a frame that has no stored hitbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Need {
    /// A hitbox only if the options ask for one.
    #[default]
    IfAsked,
    /// A hitbox. Frames that have a stored one are told which kind would be fitted, too.
    Advice,
    /// A hitbox, also in place of the game's own, which an export is there to replace.
    Export,
    /// A hitbox. The game's own holds whatever was asked for, as it does in play.
    Play,
}

/// Fails if a stored hitbox that is needed makes no sense, or if a frame is too large to measure.
pub(crate) fn assign(source: &mut Source, need: Need) -> Result<()> {
    let options = source.options();
    let is_asked = options.roles.is_asked_for();
    let roles = &options.roles.roles;
    let has_names = !source.hitbox_names.is_empty() || !roles.is_empty();
    let pick = options.hitbox.as_deref().filter(|_| has_names);
    let keeps_games_own = match need {
        Need::Play => true,
        _ if pick.is_some() => roles.is_empty(),
        Need::Export => false,
        Need::IfAsked | Need::Advice => !is_asked,
    };

    let mut stored: Vec<Option<Arc<Boxes>>> = Vec::new();
    for frame in &source.frames {
        stored.push(match frame.stored.clone().filter(|_| frame.is_wanted) {
            Some(Ok(boxes)) if boxes.maker == Maker::Game && boxes.first.is_some() => {
                keeps_games_own.then_some(boxes)
            }
            Some(Ok(boxes)) => Some(boxes),
            Some(Err(error)) if need == Need::Play || pick.is_some() => {
                return Err(error.at_frame(&frame.name).in_file(&frame.file));
            }
            Some(Err(error)) if keeps_games_own => {
                let warning = Warning::from_error(error.at_frame(&frame.name), &*frame.file);
                source.warnings.push(warning);
                None
            }
            Some(Err(_)) | None => None,
        });
    }

    let fits = (is_asked || need != Need::IfAsked) && (pick.is_none() || !roles.is_empty());
    let lacks_first =
        |stored: &Option<Arc<Boxes>>| stored.as_ref().is_none_or(|boxes| boxes.first.is_none());
    let mut to_fit = Vec::new();
    for (frame, stored) in source.frames.iter().zip(&stored) {
        to_fit.push(frame.is_wanted && (need == Need::Advice || (fits && lacks_first(stored))));
    }
    if source.frames.iter().all(|frame| frame.entry().is_none()) && to_fit.contains(&true) {
        roles::prepare(source);
    }
    let fitted = roles::fit(source, &to_fit)?;
    // These are about the bounding rect, which an export with a role does not use.
    if need == Need::Export
        && options.roles.default_role().is_some()
        && options.needs_visible_pixels()
    {
        source.drop_warnings(&[WarningKind::Faint, WarningKind::Speck]);
    }

    // A slice that has a role's name takes its place.
    let is_slice = |name: &str| {
        source.hitbox_names.contains(name) && source.slice_names.iter().any(|slice| slice == name)
    };
    for ((frame, mut boxes), fitted) in source.frames.iter_mut().zip(stored).zip(fitted) {
        if fits && frame.is_wanted && lacks_first(&boxes) {
            let slices = boxes.map(|boxes| boxes.further.clone()).unwrap_or_default();
            let fitted = fitted_boxes(fitted.shapes, roles, slices, &is_slice);
            boxes = Some(Arc::new(fitted));
        }
        if let Some(name) = pick {
            boxes = Some(Arc::new(boxes.unwrap_or_default().picked(name)));
        }
        frame.hitboxes = boxes;
        frame.advice = fitted.advice;
    }
    Ok(())
}

/// `shapes` has one for each role, or only one if there are no roles.
fn fitted_boxes(
    mut shapes: Vec<Option<Shape>>,
    roles: &[Role],
    mut further: BTreeMap<String, Compound>,
    is_slice: &dyn Fn(&str) -> bool,
) -> Boxes {
    for (role, shape) in roles.iter().zip(&mut shapes) {
        if shape.is_some() && !is_slice(role.name()) {
            further.insert(role.name().into(), Compound::of(shape.take()));
        }
    }
    let first_name = roles.first().map(|role| role.name().to_string());
    let first = match &first_name {
        Some(name) => further.remove(name).unwrap_or_default(),
        None => Compound::of(shapes.pop().flatten()),
    };
    Boxes {
        first: Some(first),
        first_name,
        further,
        maker: Maker::Fitted,
    }
}

/// The warning about those of one file's shapes that have pieces under 1 px thick, if any do.
pub(crate) fn sliver_warning<'a>(
    shapes: impl IntoIterator<Item = (&'a Frame, &'a Shape)>,
) -> Option<Warning> {
    let mut frames: Vec<&Frame> = Vec::new();
    for (frame, shape) in shapes {
        if matches!(shape, Shape::Polygon(polygon) if polygon.slivers() > 0) {
            frames.push(frame);
        }
    }
    let file = &*frames.first()?.file;
    let names = list_names(frames.iter().map(|frame| &frame.name));
    let cause = format!(
        "thin art forces polygon pieces under 1 px thick in {names}, which an engine may drop"
    );
    Some(
        Warning::new(WarningKind::Sliver, file, cause)
            .with_fix("set --min-thickness 1, or use a hull"),
    )
}
