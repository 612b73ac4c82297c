//! Fits each frame a hitbox for each role.
//!
//! A role is a [`Rule`]: which pixels count, which forms may serve, the fit, and what one shape is
//! for. The hitboxes are attached to the frames as stored ones are, so every command takes them as
//! it takes those.

pub(crate) mod poses;
mod stack;
mod strike;
mod terrain;

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use poses::{play_attacks_once, rest_first};
use stack::typical;
pub(crate) use stack::{Stack, steadiest};
pub(crate) use terrain::first_tile_of;

use crate::advice::{self, SIMPLE_FORMS};
use crate::fit::{self, Fit, FitOptions, Form};
use crate::geometry::{Compound, Point, Shape, ShapeKind};
use crate::mask::Mask;
use crate::source::{Per, ReadOptions, Role, RoleOptions, Source, Stored};

const CENTER: Point = Point::new(0.5, 0.5);
/// In IoU. A body is a rect unless a rounder shape fits it better by this much.
const RECT_BODY_BONUS: f64 = 0.03;

/// A role's defaults, with the user's overrides.
struct Rule {
    role: Role,
    forms: Vec<Form>,
    fit: FitOptions,
    per: Per,
    /// Whether its shapes are made to stand on the art's feet.
    stands: bool,
}

impl Rule {
    fn new(role: Role, options: &RoleOptions) -> Self {
        let any_form = advice::forms_of(ShapeKind::ALL);
        // A blade points any way, and a hull round a slash would be a nuisance to adjust.
        let for_weapons =
            advice::forms_of(&[ShapeKind::Rect, ShapeKind::Circle, ShapeKind::Capsule]);
        let (mut forms, fit, per) = match role {
            Role::Object | Role::Tile => (any_form, Fit::Balanced, Per::Frame),
            Role::Body => (SIMPLE_FORMS.into(), Fit::Balanced, Per::Sprite),
            Role::Hurt => (SIMPLE_FORMS.into(), Fit::Inside, Per::Animation),
            Role::Attack => (for_weapons, Fit::Enclose, Per::Frame),
        };
        forms.retain(|form| options.kinds.is_none_or(|kinds| kinds.contains(&form.kind)));
        if let Some(kind) = options.shape {
            forms.retain(|form| form.kind == kind);
            forms.extend(forms.is_empty().then_some(Form::of(kind)));
        }
        let is_simple = forms.iter().all(|form| SIMPLE_FORMS.contains(form));
        Self {
            role,
            stands: role == Role::Body && is_simple && options.fit.is_none(),
            forms,
            fit: options.fitting.with_fit(options.fit.unwrap_or(fit)),
            per: options.per.unwrap_or(per),
        }
    }

    /// Whether frames are laid over each other for it.
    fn compares_frames(&self) -> bool {
        self.per != Per::Frame || self.role == Role::Attack
    }
}

/// Gives the frames of `source` the hitboxes that `options` ask for, if they ask for any.
pub(crate) fn apply(source: &mut Source, options: &ReadOptions) {
    let options = &options.for_source(source);
    let wanted = &options.roles;
    let rules: Vec<Rule> = wanted
        .roles
        .iter()
        .map(|&role| Rule::new(role, &wanted.of_role(role)))
        .collect();
    if rules.is_empty() {
        return;
    }
    if rules.iter().any(Rule::compares_frames) {
        rest_first(source, wanted);
        play_attacks_once(source, wanted);
        settle_origins(source, wanted);
    }
    let mut shapes = Vec::new();
    for rule in &rules {
        let of_role = shapes_for(rule, source, &wanted.of_role(rule.role));
        if rule.role == Role::Attack && of_role.iter().all(Option::is_none) {
            source.warnings.push(strike::none_found(source, wanted));
        }
        shapes.push(of_role);
    }
    attach(source, &shapes, options);
}

/// Frames of different sizes must go on meeting where they met for the fit, in any engine.
fn settle_origins(source: &mut Source, options: &RoleOptions) {
    let has_one_size = source
        .frames
        .windows(2)
        .all(|pair| pair[0].mask.size() == pair[1].mask.size());
    if !has_one_size {
        for frame in &mut source.frames {
            frame.pivot = options.origin.or(frame.pivot).or(Some(CENTER));
        }
    }
}

/// One for each frame.
fn shapes_for(rule: &Rule, source: &Source, options: &RoleOptions) -> Vec<Option<Shape>> {
    let stack = if rule.compares_frames() {
        Stack::new(&source.frames, |frame| {
            options.origin.or(frame.pivot).unwrap_or(CENTER)
        })
    } else {
        Stack::apart(&source.frames)
    };
    let resting = poses::resting_frames(source, options);
    let pixels: Vec<Mask> = match rule.role {
        Role::Tile if options.fit.is_none() && terrain::can_give(options.shape) => {
            return terrain::shapes(source, options);
        }
        Role::Tile => terrain::solid_masks(source, &stack.masks, options),
        Role::Attack => strike::masks(source, &stack.masks, &resting, options),
        Role::Object | Role::Body | Role::Hurt => {
            stack.masks.par_iter().map(Mask::without_specks).collect()
        }
    };

    let groups = match rule.per {
        Per::Sprite => vec![Vec::from_iter(0..source.frames.len())],
        Per::Frame | Per::Animation => source.groups(),
    };
    let fit_group = |group: &Vec<usize>| {
        let of = |frames: &[usize]| -> Vec<Mask> {
            frames.iter().map(|&frame| pixels[frame].clone()).collect()
        };
        let subjects: Vec<Vec<Mask>> = match rule.per {
            Per::Frame => group.chunks(1).map(of).collect(),
            Per::Sprite if rule.role == Role::Body => vec![of(&resting)],
            Per::Animation | Per::Sprite => vec![of(group)],
        };
        fit_alike(
            &subjects,
            rule,
            &stack,
            stack.middle_of(&source.frames[group[0]]),
        )
    };
    let fitted: Vec<Vec<Option<Shape>>> = groups.par_iter().map(fit_group).collect();

    let mut shapes = vec![None; source.frames.len()];
    let is_animated = poses::animated_frames(source);
    for (group, fitted) in groups.iter().zip(&fitted) {
        for (&frame, shape) in group.iter().zip(fitted.iter().cycle()) {
            // A body that blinks out for a frame must not fall through the floor.
            let needs_one =
                !pixels[frame].is_empty() || (rule.role == Role::Body && is_animated[frame]);
            shapes[frame] = shape
                .clone()
                .filter(|_| needs_one)
                .map(|shape| stack.on_own_canvas(shape, frame));
        }
    }
    shapes
}

/// A shape for each subject, which is some frames laid over each other. They all get one form.
/// `middle` is the x on which a body is likely to be centred.
fn fit_alike(
    subjects: &[Vec<Mask>],
    rule: &Rule,
    stack: &Stack,
    middle: f64,
) -> Vec<Option<Shape>> {
    let combined = |masks: &Vec<Mask>| match rule.fit.fit {
        Fit::Enclose => stack.union_of(masks),
        Fit::Balanced if rule.stands => typical(masks),
        Fit::Balanced => typical(masks).with_holes_filled(),
        Fit::Inside => steadiest(masks),
    };
    let poses: Vec<Mask> = subjects.iter().map(combined).collect();
    if rule.stands {
        return bodies(subjects, &poses, rule, middle);
    }
    let form = match rule.forms[..] {
        [only] => Some(only),
        _ => advice::advise(&advice::sample(&poses), &rule.forms, &rule.fit)
            .map(|advice| advice.form),
    };
    poses
        .par_iter()
        .map(|pose| pose.fit_form(form?, &rule.fit))
        .collect()
}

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

/// `shapes` has those of each role in turn. A slice that has a role's name takes its place.
fn attach(source: &mut Source, shapes: &[Vec<Option<Shape>>], options: &ReadOptions) {
    let roles = &options.roles.roles;
    let of_slices = source
        .frames
        .iter()
        .filter(|frame| frame.tile_id.is_none())
        .find_map(|frame| frame.known_hitbox_names());
    let slice_names = of_slices.cloned().unwrap_or_default();
    let mut names: BTreeSet<String> = slice_names.clone();
    names.extend(roles.iter().map(|role| role.name().into()));
    let known_names = Arc::new(names);

    for (index, frame) in source.frames.iter_mut().enumerate() {
        let slices = frame.stored.as_ref().filter(|_| frame.tile_id.is_none());
        let mut further = slices
            .map(|stored| stored.further.clone())
            .unwrap_or_default();
        for (role, shapes) in roles.iter().zip(shapes) {
            if let Some(shape) = shapes[index]
                .clone()
                .filter(|_| !slice_names.contains(role.name()))
            {
                further.insert(role.name().into(), Compound::of([shape]));
            }
        }
        frame.stored = Some(Arc::new(Stored {
            first: Some(further.remove(roles[0].name()).unwrap_or_default()),
            first_name: Some(roles[0].name().into()),
            further,
            known_names: known_names.clone(),
            picked: options.hitbox.clone(),
            is_by_role: true,
            entry: None,
        }));
    }
}
