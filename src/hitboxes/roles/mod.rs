//! Fits each frame a hitbox for each role, or one plain hitbox if there are no roles.
//!
//! A role is a [`Rule`]: which pixels count, which forms may serve, the fit, and what one shape is
//! for. Frames that share an animation get one form, so that a hitbox does not change its nature in
//! mid-stride.

pub(crate) mod poses;
mod stack;
mod strike;
mod terrain;

pub(crate) use stack::Stack;
pub(crate) use terrain::first_tile_of;

use std::sync::Arc;

use crate::accuracy::Duel;
use crate::error::Result;
use crate::fit::advice::{Advice, SIMPLE_FORMS};
use crate::fit::{Fit, FitOptions, Form, advice};
use crate::geometry::{Point, Shape, ShapeKind};
use crate::mask::Mask;
use crate::options::{Per, Role, RoleOptions};
use crate::source::{Frame, Source};
use crate::{fit, parallel};
use stack::{steadiest, typical};
use std::borrow::Cow;

const CENTER: Point = Point::new(0.5, 0.5);

/// In IoU. A body is a rect unless a rounder shape fits it better by this much.
const RECT_BODY_BONUS: f64 = 0.03;

/// What was fitted to one frame.
#[derive(Clone, Default)]
pub(crate) struct Fitted {
    /// One for each role.
    pub(crate) shapes: Vec<Option<Shape>>,
    /// For the first.
    pub(crate) advice: Option<Arc<Advice>>,
}

/// A role's defaults, with the user's overrides.
struct Rule<'a> {
    role: Option<Role>,
    options: &'a RoleOptions,
    forms: Vec<Form>,
    fit: FitOptions,
    per: Per,
    /// Whether its shapes are made to stand on the art's feet.
    stands: bool,
}

impl<'a> Rule<'a> {
    fn all(options: &'a RoleOptions) -> Vec<Self> {
        if options.roles.is_empty() {
            return vec![Self::new(options.default_role(), options)];
        }
        let of_role = |&role: &Role| Self::new(Some(role), options.of_role(role));
        options.roles.iter().map(of_role).collect()
    }

    fn new(role: Option<Role>, options: &'a RoleOptions) -> Self {
        // A blade points any way, and a hull round a slash would be a nuisance to adjust.
        let for_weapons = [ShapeKind::Rect, ShapeKind::Circle, ShapeKind::Capsule];
        let (mut forms, fit, per) = match role {
            None => (advice::forms_of(ShapeKind::ALL), Fit::Enclose, Per::Frame),
            Some(Role::Object | Role::Tile) => {
                (advice::forms_of(ShapeKind::ALL), Fit::Balanced, Per::Frame)
            }
            Some(Role::Body) => (SIMPLE_FORMS.into(), Fit::Balanced, Per::Sprite),
            Some(Role::Hurt) => (SIMPLE_FORMS.into(), Fit::Inside, Per::Animation),
            Some(Role::Attack) => (advice::forms_of(&for_weapons), Fit::Enclose, Per::Frame),
        };
        let engine_has = |kind: &ShapeKind| options.kinds.is_none_or(|kinds| kinds.contains(kind));
        forms.retain(|form| engine_has(&form.kind));
        // A project's rule may be for another engine.
        if let Some(kind) = options.shape.filter(engine_has) {
            forms.retain(|form| form.kind == kind && role.is_some());
            if forms.is_empty() {
                forms.push(Form::of(kind));
            }
        }
        let is_simple = forms.iter().all(|form| SIMPLE_FORMS.contains(form));
        Self {
            role,
            options,
            stands: role == Some(Role::Body) && is_simple && options.fit.is_none(),
            forms,
            fit: options.fitting.with_fit(options.fit.unwrap_or(fit)),
            per: options.per.unwrap_or(per),
        }
    }

    /// Whether frames are laid over each other for it.
    fn compares_frames(&self) -> bool {
        self.per != Per::Frame || self.role == Some(Role::Attack)
    }
}

/// Gives a character what a game needs besides hitboxes: its resting pose first, attacks that end,
/// and origins at which frames of different sizes meet as they did for the fit.
pub(crate) fn prepare(source: &mut Source) {
    let options = source.options();
    if !options.has_roles() || !Rule::all(&options.roles).iter().any(Rule::compares_frames) {
        return;
    }
    poses::rest_first(source, &options.roles);
    poses::play_attacks_once(source, &options.roles);
    if source
        .frames
        .windows(2)
        .any(|pair| pair[0].mask.size() != pair[1].mask.size())
    {
        for frame in &mut source.frames {
            frame.pivot = frame.pivot.or(Some(CENTER));
        }
    }
}

/// One for each frame. A frame that is not `wanted` gets nothing.
pub(crate) fn fit(source: &mut Source, wanted: &[bool]) -> Result<Vec<Fitted>> {
    let options = source.options();
    let mut all = vec![Fitted::default(); source.frames.len()];
    if !wanted.contains(&true) {
        return Ok(all);
    }
    for rule in Rule::all(&options.roles) {
        let of_rule = fit_rule(&rule, source, wanted)?;
        let found_none = of_rule.iter().all(|(shape, _)| shape.is_none());
        if rule.role == Some(Role::Attack) && found_none && !wanted.contains(&false) {
            source
                .warnings
                .push(strike::none_found(source, rule.options));
        }
        for (fitted, (shape, advice)) in all.iter_mut().zip(of_rule) {
            if let (Some(shape), []) = (&shape, &fitted.shapes[..]) {
                fitted.advice = advice.or_else(|| {
                    Some(Arc::new(given_advice(
                        shape,
                        rule.role.filter(|_| options.has_roles()),
                    )))
                });
            }
            fitted.shapes.push(shape);
        }
    }
    Ok(all)
}

/// For a kind that a role or an option has settled.
fn given_advice(shape: &Shape, role: Option<Role>) -> Advice {
    let reason = match role {
        Some(role) => format!("It is the shape that suits the role \"{}\".", role.name()),
        None => "It is the kind that was asked for.".into(),
    };
    Advice::new(Form::of(shape.kind()), reason)
}

/// A shape, and the advice by which a plain hitbox got its kind.
type Choice = (Option<Shape>, Option<Arc<Advice>>);

/// One for each frame.
fn fit_rule(rule: &Rule, source: &Source, wanted: &[bool]) -> Result<Vec<Choice>> {
    let options = rule.options;
    if rule.role == Some(Role::Tile) && options.fit.is_none() && terrain::can_give(options.shape) {
        return Ok(terrain::shapes(source, options)
            .into_iter()
            .map(|shape| (shape, None))
            .collect());
    }
    let default_origin = if source.options().has_roles() {
        CENTER
    } else {
        options.default_origin
    };
    let frames: Cow<[Frame]> = match rule.role {
        Some(_) if source.frames.iter().any(|frame| frame.visible.is_some()) => {
            source.frames.iter().map(Frame::without_glow).collect()
        }
        _ => Cow::Borrowed(&source.frames),
    };
    let stack = if rule.compares_frames() {
        Stack::new(frames.iter(), |frame| frame.pivot.unwrap_or(default_origin))
    } else {
        Stack::apart(frames.iter())
    };
    let resting = poses::resting_frames(source, options);
    let pixels: Vec<Mask> = match rule.role {
        None => stack.masks.clone(),
        Some(Role::Tile) => terrain::solid_masks(source, &stack.masks, options),
        Some(Role::Attack) => strike::masks(source, &stack.masks, &resting, options),
        Some(Role::Object | Role::Body | Role::Hurt) => {
            parallel::map(&stack.masks, Mask::without_specks)
        }
    };
    let mut groups = match rule.per {
        Per::Sprite => vec![Vec::from_iter(0..source.frames.len())],
        Per::Frame | Per::Animation => source.groups(),
    };
    groups.retain(|group| group.iter().any(|&frame| wanted[frame]));

    let fitter = Fitter {
        rule,
        source,
        stack: &stack,
        pixels: &pixels,
        resting: &resting,
        wanted,
    };
    let of_groups = parallel::try_map(&groups, |group| fitter.fit_group(group))?;
    let mut choices = vec![(None, None); source.frames.len()];
    let is_animated = poses::animated_frames(source);
    for (group, (shapes, advice)) in groups.iter().zip(of_groups) {
        for (&frame, shape) in group.iter().zip(shapes.iter().cycle()) {
            // A body that blinks out for a frame must not fall through the floor.
            let needs_one =
                !pixels[frame].is_empty() || (rule.role == Some(Role::Body) && is_animated[frame]);
            if let Some(shape) = shape.clone().filter(|_| needs_one) {
                choices[frame] = (Some(stack.on_own_canvas(shape, frame)), advice.clone());
            }
        }
    }
    Ok(choices)
}

/// Fits groups of frames by one rule. Its shapes lie on the stack's canvas.
struct Fitter<'a> {
    rule: &'a Rule<'a>,
    source: &'a Source,
    stack: &'a Stack,
    /// The pixels of each frame that count.
    pixels: &'a [Mask],
    resting: &'a [usize],
    wanted: &'a [bool],
}

/// A shape for each frame of a group, or one for them all, and the advice that chose their kind.
type FittedGroup = (Vec<Option<Shape>>, Option<Arc<Advice>>);

impl Fitter<'_> {
    fn fit_group(&self, group: &[usize]) -> Result<FittedGroup> {
        let rule = self.rule;
        // Each subject is the frames that one shape is for.
        let subjects: Vec<Vec<Mask>> = match rule.per {
            Per::Frame => group.chunks(1).map(|frame| self.masks(frame)).collect(),
            Per::Sprite if rule.role == Some(Role::Body) => vec![self.masks(self.resting)],
            Per::Animation | Per::Sprite => vec![self.masks(group)],
        };
        let poses: Vec<Mask> = subjects.iter().map(|masks| self.combined(masks)).collect();
        if rule.stands {
            let middle = self.stack.middle_of(&self.source.frames[group[0]]);
            return Ok((bodies(&subjects, &poses, rule, middle), None));
        }

        let advice = self.advise(group, &poses)?;
        let form = advice.as_ref().map_or(rule.forms[0], |advice| advice.form);
        let shapes = parallel::map(poses.iter().zip(group), |(pose, &frame)| {
            let is_wanted = self.wanted[frame] || rule.per != Per::Frame;
            is_wanted.then(|| pose.fit_form(form, &rule.fit))?
        });
        Ok((
            shapes,
            advice
                .filter(|_| matches!(rule.role, None | Some(Role::Object)))
                .map(Arc::new),
        ))
    }

    fn masks(&self, frames: &[usize]) -> Vec<Mask> {
        frames
            .iter()
            .map(|&frame| self.pixels[frame].clone())
            .collect()
    }

    /// Some frames as the one mask that a shape is fitted to.
    fn combined(&self, masks: &[Mask]) -> Mask {
        match (self.rule.role, self.rule.fit.fit) {
            (None, _) if self.rule.per == Per::Frame => masks[0].clone(),
            // A shape within the union could lie outside every one of the frames.
            (_, Fit::Inside) => steadiest(masks),
            (_, Fit::Enclose) | (None, _) => self.stack.union_of(masks),
            (_, Fit::Balanced) if self.rule.stands => typical(masks),
            (_, Fit::Balanced) => typical(masks).with_holes_filled(),
        }
    }

    /// `None` if there is no choice to make, or no art to make it by.
    fn advise(&self, group: &[usize], poses: &[Mask]) -> Result<Option<Advice>> {
        let Rule {
            role,
            options,
            forms,
            fit,
            per,
            ..
        } = self.rule;
        if forms.len() == 1 && (role.is_some() || options.shape.is_some()) {
            return Ok(None);
        }
        let sample = match (role, options.max_error, per) {
            (None, Some(limit), _) => return self.advise_by_error(group, poses, limit),
            (None, None, Per::Frame) => advice::sample(
                group
                    .iter()
                    .map(|&frame| self.source.frames[frame].as_seen()),
            ),
            _ => advice::sample(poses),
        };
        Ok(advice::advise(&sample, forms, fit))
    }

    /// The cheapest kind whose worst frame has at most this error by play, or else the best.
    fn advise_by_error(
        &self,
        group: &[usize],
        poses: &[Mask],
        limit: f64,
    ) -> Result<Option<Advice>> {
        let duels = parallel::try_map(group, |&index| {
            let Frame {
                mask, name, file, ..
            } = &self.source.frames[index];
            let duel = (!mask.is_empty())
                .then(|| Duel::new(mask, mask))
                .transpose();
            duel.map_err(|error| {
                error
                    .with_fix("or name a --shape")
                    .at_frame(name)
                    .in_file(file)
            })
        })?;
        let worst_error = |form: Form| {
            let shapes = parallel::map(poses, |pose| pose.fit_form(form, &self.rule.fit));
            let frames = group.iter().zip(&duels).zip(shapes.iter().cycle());
            let errors = parallel::map(frames, |((&frame, duel), shape)| {
                let shape = self.stack.on_own_canvas(shape.clone()?, frame);
                Some(duel.as_ref()?.error(&shape, Some(&shape)).unwrap_or(1.0))
            });
            errors.into_iter().flatten().fold(0.0, f64::max)
        };
        let forms = self.rule.forms.iter().filter(|form| !form.is_upright);
        let candidates = forms.map(|&form| (form.kind, worst_error(form)));
        let chosen = advice::cheapest_within(candidates, |&(_, error)| error, limit);
        Ok(chosen.map(|(kind, error)| advice::by_max_error(kind, error, limit)))
    }
}

/// An upright shape for each subject. `middle` is the x on which a body is likely to be centred.
fn bodies(subjects: &[Vec<Mask>], poses: &[Mask], rule: &Rule, middle: f64) -> Vec<Option<Shape>> {
    let of_kind = |kind: ShapeKind| {
        let bonus = if kind == ShapeKind::Rect {
            RECT_BODY_BONUS
        } else {
            0.0
        };
        let mut score = 0.0;
        let body = |(masks, pose): (&Vec<Mask>, &Mask)| {
            let ground = poses::ground(masks)?;
            let (shape, iou) = fit::standing(pose, kind, ground, middle);
            // A capsule that lies on its side would be no upright body.
            let lies_down = kind == ShapeKind::Capsule && shape.bounds().w > shape.bounds().h;
            score += if lies_down { 0.0 } else { iou + bonus };
            // However far it is inset, it still stands on the ground.
            let shape = rule.fit.inset_applied(shape);
            let drop = Point::new(0.0, ground - shape.bounds().bottom());
            Some(shape.moved(drop))
        };
        let shapes: Vec<Option<Shape>> = subjects.iter().zip(poses).map(body).collect();
        (score, shapes)
    };
    // Of equal scores, the last is taken, so the cheapest kind comes last.
    let candidates = rule.forms.iter().rev().map(|form| of_kind(form.kind));
    candidates
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .unwrap_or_default()
        .1
}
