//! Fits each frame a hitbox for each role, or one plain hitbox if there are no roles.
//!
//! A role is a [`Rule`]: which pixels count, which forms may serve, the fit, and what one shape is
//! for. Frames that share an animation get one form, so that a hitbox does not change its nature in
//! mid-stride.

mod character;
mod hurt;
pub(crate) mod poses;
mod stack;
mod strike;
mod terrain;

use std::borrow::Cow;
use std::sync::Arc;

use character::{bodies, hurtboxes};
use poses::Side;
pub(crate) use stack::Stack;
use stack::{steadiest, typical};
pub(crate) use terrain::first_tile_of;

use crate::accuracy::Duel;
use crate::error::Result;
use crate::fit::advice::{Advice, Advised, SIMPLE_FORMS};
use crate::fit::{Fit, FitOptions, Form, advice};
use crate::geometry::{Point, Shape, ShapeKind};
use crate::mask::Mask;
use crate::options::{Per, Role, RoleOptions};
use crate::source::{Frame, Source};
use crate::{fit, parallel};

const CENTER: Point = Point::new(0.5, 0.5);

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
    /// Whether it has a fit of its own: a body on its feet, or a hurtbox on a character's trunk.
    is_special: bool,
}

impl<'a> Rule<'a> {
    fn all(options: &'a RoleOptions, source: &Source) -> Vec<Self> {
        if options.roles.is_empty() {
            return vec![Self::new(options.default_role(), options)];
        }
        let mut rules = Vec::new();
        for &role in &options.roles {
            let own = options.of_role(role);
            let mut rule = Self::new(Some(role), own);
            rule.is_special &= role == Role::Body || poses::is_character(source, options);
            match role {
                Role::Hurt if rule.is_special => rule.per = own.per.unwrap_or(Per::Frame),
                // Among several roles, `--per` is meant for the others. A body that changes catches on ledges.
                Role::Body if options.roles.len() > 1 && own.per == options.per => {
                    rule.per = Per::Sprite
                }
                _ => {}
            }
            rules.push(rule);
        }
        rules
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
            is_special: matches!(role, Some(Role::Body | Role::Hurt))
                && is_simple
                && options.fit.is_none(),
            forms,
            fit: options.fitting.with_fit(options.fit.unwrap_or(fit)),
            per: options.per.unwrap_or(per),
        }
    }

    /// `known` are shapes of this form that need not be fitted again. A balanced hitbox is symmetric if
    /// its art is.
    fn fit(&self, pose: &Mask, form: Form, known: &[(Mask, Shape)]) -> Option<Shape> {
        let mut shape = match known.iter().find(|(mask, _)| mask == pose) {
            Some((_, shape)) => shape.clone(),
            None => pose.fit_form(form, &self.fit.with_inset(None))?,
        };
        if self.fit.fit == Fit::Balanced && self.fit.min_thickness.is_none() {
            shape = fit::symmetric(pose, shape, &self.fit);
        }
        Some(self.fit.inset_applied(shape))
    }

    /// Whether frames are laid over each other for it.
    fn compares_frames(&self) -> bool {
        self.per != Per::Frame || self.is_special || self.role == Some(Role::Attack)
    }
}

/// Gives a character what a game needs besides hitboxes: its resting pose first, attacks that end,
/// and origins at which frames of different sizes meet as they did for the fit.
pub(crate) fn prepare(source: &mut Source) {
    let options = source.options();
    poses::play_events_once(source, &options.roles);
    if !options.has_roles()
        || !Rule::all(&options.roles, source)
            .iter()
            .any(Rule::compares_frames)
    {
        return;
    }
    poses::rest_first(source, &options.roles);
    let frames = &source.frames;
    if frames
        .windows(2)
        .any(|pair| pair[0].mask.size() != pair[1].mask.size())
    {
        let resting = poses::resting_frames(source, &options.roles);
        let stands = options
            .roles
            .roles
            .iter()
            .any(|role| role.is_of_characters());
        let rest = resting
            .first()
            .filter(|_| stands)
            .map(|&frame| &frames[frame]);
        let pivots = stack::pivots_by_feet(frames, rest);
        for (frame, pivot) in source.frames.iter_mut().zip(pivots) {
            frame.pivot = frame.pivot.or(Some(pivot));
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
    let mut sides = Vec::new();
    for rule in Rule::all(&options.roles, source) {
        let of_rule = fit_rule(&rule, source, wanted, &mut sides)?;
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
    for (fitted, side) in all.iter_mut().zip(sides) {
        keep_blow_clear(&mut fitted.shapes, &options.roles.roles, side);
    }
    Ok(all)
}

/// `shapes` has one for each of `roles`.
fn keep_blow_clear(shapes: &mut [Option<Shape>], roles: &[Role], side: Side) {
    if let Some(place) = roles.iter().position(|&role| role == Role::Attack) {
        let blow = shapes[place].take();
        let is_own = |(_, role): &(_, &Role)| matches!(role, Role::Body | Role::Hurt);
        let own = shapes
            .iter()
            .zip(roles)
            .filter(is_own)
            .flat_map(|(shape, _)| shape);
        let own = Vec::from_iter(own.map(Shape::bounds));
        shapes[place] = blow.and_then(|blow| side.clear_of(blow, &own));
    }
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

/// One for each frame. For an attack, `sides` gets the side on which each strikes.
fn fit_rule(
    rule: &Rule,
    source: &Source,
    wanted: &[bool],
    sides: &mut Vec<Side>,
) -> Result<Vec<Choice>> {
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
        Some(Role::Attack) => {
            let strikes;
            (strikes, *sides) = strike::masks(source, &stack, &stack.masks, &resting, options);
            strikes
        }
        Some(Role::Object | Role::Body | Role::Hurt) => {
            parallel::map(&stack.masks, Mask::without_specks)
        }
    };
    let mut groups = match rule.per {
        Per::Sprite => vec![Vec::from_iter(0..source.frames.len())],
        Per::Frame | Per::Animation => source.groups(),
    };
    groups.retain(|group| group.iter().any(|&frame| wanted[frame]));

    if rule.role == Some(Role::Hurt) && rule.is_special {
        let idle = poses::idle_frames(source, options);
        if let Some(trunk) = hurt::Trunk::new(&frames, &stack, &pixels, [&resting, &idle]) {
            let shapes = hurtboxes(&trunk, rule, &groups).into_iter().enumerate();
            return Ok(shapes
                .map(|(frame, shape)| (shape.map(|shape| stack.on_own_canvas(shape, frame)), None))
                .collect());
        }
    }
    let fitter = Fitter {
        rule,
        source,
        stack: &stack,
        pixels: &pixels,
        resting: &resting,
        wanted,
    };
    // An object's shapes depend on its pixels alone, and a sheet often has the same frame many times.
    let art_of = |group: &&Vec<usize>| {
        let frames = Vec::from_iter(group.iter().map(|&frame| (&pixels[frame], wanted[frame])));
        (
            frames,
            (rule.role != Some(Role::Object)).then_some(group[0]),
        )
    };
    let of_groups = parallel::map_distinct(&groups, art_of, |group| fitter.fit_group(group));
    let mut choices = vec![(None, None); source.frames.len()];
    let is_animated = poses::animated_frames(source);
    for (group, fitted) in groups.iter().zip(of_groups) {
        let (shapes, advice) = fitted?;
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
        if rule.role == Some(Role::Body) && rule.is_special {
            let middle = self.stack.middle_of(&self.source.frames[group[0]]);
            let view = poses::view_of(self.source, rule.options);
            return Ok((bodies(&subjects, &poses, rule, (middle, view)), None));
        }

        let advised = self.advise(group, &poses)?;
        let (advice, known) = advised
            .map(|advised| (advised.advice, advised.fitted))
            .unzip();
        let known = known.unwrap_or_default();
        let form = advice.as_ref().map_or(rule.forms[0], |advice| advice.form);
        let is_wanted = |frame: usize| self.wanted[frame] || rule.per != Per::Frame;
        let wanted = poses
            .iter()
            .zip(group)
            .map(|(pose, &frame)| is_wanted(frame).then_some(pose));
        let shapes =
            parallel::map_distinct(wanted, |&pose| pose, |pose| rule.fit(pose?, form, &known));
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
            (_, Fit::Balanced) if self.rule.is_special => typical(masks),
            (_, Fit::Balanced) => typical(masks).with_holes_filled(),
        }
    }

    /// `None` if there is no choice to make, or no art to make it by.
    fn advise(&self, group: &[usize], poses: &[Mask]) -> Result<Option<Advised>> {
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
    ) -> Result<Option<Advised>> {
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
        Ok(chosen.map(|(kind, error)| Advised {
            advice: advice::by_max_error(kind, error, limit),
            fitted: Vec::new(),
        }))
    }
}
