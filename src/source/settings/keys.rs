//! Each key, and the option that it sets.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::values::{self, choice, parse_origin};
use crate::error::{Error, Result};
use crate::fit::{CircleKind, Fit, FitOptions, Thickness};
use crate::geometry::{Point, ShapeKind};
use crate::source::{Per, ReadOptions, Role, RoleOptions, Slicing, parse_pair};

/// All that settings can choose.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    pub(crate) read: ReadOptions,
    pub(crate) shapes: ShapeChoice,
    pub(crate) gates: Gates,
}

/// These are as in [`ExportOptions`](crate::ExportOptions).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ShapeChoice {
    #[serde(flatten)]
    pub(crate) fit: FitOptions,
    pub(crate) shape: Option<ShapeKind>,
    pub(crate) max_error: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) by_max_error: bool,
    pub(crate) per: Per,
    pub(crate) origin: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) by_role: Option<RoleOptions>,
}

/// These are as in [`CheckOptions`](crate::CheckOptions).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gates {
    pub(crate) min_iou: Option<f64>,
    pub(crate) max_distance: Option<f64>,
    pub(crate) max_overhang: Option<f64>,
    pub(crate) max_exposed: Option<f64>,
}

impl Choices {
    /// Roles are fitted as the art is read, so they need their own copy of how shapes are chosen.
    pub(super) fn settle(&mut self, has_threshold: bool) {
        let has_roles = self.read.has_roles();
        self.read.solid.auto_threshold |= has_roles && !has_threshold;
        self.shapes.fit.fit = self.read.roles.fit.unwrap_or_default();
        self.shapes.per = self.read.roles.per.unwrap_or_default();
        self.read.roles.shape = self.shapes.shape;
        self.read.roles.fitting = self.shapes.fit;
        self.read.roles.origin = self.shapes.origin;
        self.shapes.by_role = has_roles.then(|| self.read.roles.clone());
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It holds for all of a file's hitboxes alike.
    Reading,
    Fitting,
    Judging,
}

pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) purpose: Purpose,
    setter: Setter,
}

enum Setter {
    One(fn(&mut Choices, &str) -> Result<()>),
    /// For a flag that may be repeated.
    Many(fn(&mut Choices, &[String]) -> Result<()>),
    /// The same, and one word may hold several with commas between.
    List(fn(&mut Choices, &[String]) -> Result<()>),
}

impl Key {
    const fn reading(name: &'static str, setter: Setter) -> Self {
        Self {
            name,
            purpose: Purpose::Reading,
            setter,
        }
    }

    const fn fitting(name: &'static str, set: fn(&mut Choices, &str) -> Result<()>) -> Self {
        Self {
            name,
            purpose: Purpose::Fitting,
            setter: One(set),
        }
    }

    const fn judging(name: &'static str, set: fn(&mut Choices, &str) -> Result<()>) -> Self {
        Self {
            name,
            purpose: Purpose::Judging,
            setter: One(set),
        }
    }

    pub(super) fn words_of(&self, value: &Value) -> Result<Vec<String>> {
        let word = |value: &Value| match value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let words: Vec<String> = match (value, &self.setter) {
            (Value::Null | Value::Bool(false), _) => Vec::new(),
            (Value::String(text), List(_)) => {
                text.split(',').map(|part| part.trim().into()).collect()
            }
            // As in `grid = [16, 24]` and `origin = [0.5, 1]`.
            (Value::Array(pair), One(_))
                if pair.len() == 2 && pair.iter().all(Value::is_number) =>
            {
                let between = if self.name == "origin" { "," } else { "x" };
                vec![format!("{}{between}{}", pair[0], pair[1])]
            }
            (Value::Array(items), _) => items.iter().map(word).collect(),
            // As in `animation = { walk = "0-7" }`.
            (Value::Object(members), _) => {
                let pair = |(name, value)| format!("{name}={}", word(value));
                members.iter().map(pair).collect()
            }
            _ => vec![word(value)],
        };
        if words.len() > 1 && matches!(self.setter, One(_)) {
            let cause = format!("\"{}\" has {} values", self.name, words.len());
            return Err(Error::invalid(cause).with_fix("give it one"));
        }
        Ok(words)
    }

    pub(super) fn apply(&self, choices: &mut Choices, words: &[String]) -> Result<()> {
        match (&self.setter, words) {
            (_, []) => Ok(()),
            (One(set), [word, ..]) => set(choices, word),
            (Many(set) | List(set), _) => set(choices, words),
        }
    }
}

/// An assignment that a setter can return.
fn put<T>(option: &mut T, value: impl Into<T>) -> Result<()> {
    *option = value.into();
    Ok(())
}

use Setter::{List, Many, One};

/// They are applied in this order.
#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    Key::reading("threshold", One(set_threshold)),
    Key::reading("color-key", Many(set_color_keys)),
    Key::reading("only-color", One(|to, text| put(&mut to.read.solid.only_color, values::color(text)?))),
    Key::reading("color-tolerance", One(|to, text| put(&mut to.read.solid.color_tolerance, values::whole(text, 0..=255)? as u8))),
    Key::reading("layer", Many(|to, names| put(&mut to.read.layers, names))),
    Key::reading("skip-layer", Many(|to, names| put(&mut to.read.skipped_layers, names))),
    Key::reading("min-island", One(|to, text| put(&mut to.read.solid.min_island, values::whole(text, 0..=u32::MAX)?))),
    Key::reading("max-pixels", One(|to, text| put(&mut to.read.max_pixels, values::pixel_count(text)?))),

    Key::reading("grid", One(|to, text| put(&mut to.read.slicing, Slicing::parse_grid(text)?))),
    Key::reading("cells", One(|to, text| put(&mut to.read.slicing, Slicing::Cells(parse_pair(text)?)))),
    Key::reading("islands", One(|to, text| put(&mut to.read.slicing, choice(text, [("true", Slicing::Islands(0))])?))),
    Key::reading("merge", One(set_merge)),
    Key::reading("margin", One(|to, text| put(&mut to.read.margin, parse_pair(text)?))),
    Key::reading("spacing", One(|to, text| put(&mut to.read.spacing, parse_pair(text)?))),
    Key::reading("animation", Many(set_animations)),
    Key::reading("slices", List(|to, names| put(&mut to.read.slices, names))),

    Key::reading("sprite", One(|to, text| put(&mut to.read.sprite, values::name(text)?))),
    Key::reading("role", List(set_roles)),
    Key::reading("attack", List(|to, names| put(&mut to.read.roles.attacks, names))),
    Key::reading("rest", One(|to, text| put(&mut to.read.roles.rest, text.to_string()))),
    Key::reading("solid", List(|to, tiles| put(&mut to.read.roles.solid_tiles, tiles))),
    Key::reading("origin", One(|to, text| put(&mut to.shapes.origin, parse_origin(text)?))),
    Key::reading("max-error", One(set_max_error)),

    Key::fitting("shape", |to, text| put(&mut to.shapes.shape, values::kind_or_auto(text)?)),
    Key::fitting("fit", |to, text| put(&mut to.read.roles.fit, choice(text, Fit::ALL.iter().map(|&fit| (fit.name(), fit)))?)),
    Key::fitting("per", |to, text| put(&mut to.read.roles.per, choice(text, Per::ALL.iter().map(|&per| (per.name(), per)))?)),
    Key::fitting("circle", |to, text| put(&mut to.shapes.fit.circle, choice(text, CircleKind::ALL.iter().map(|&kind| (kind.name(), kind)))?)),
    Key::fitting("inset", |to, text| put(&mut to.shapes.fit.inset, Some(text.parse()?))),
    Key::fitting("max-vertices", |to, text| put(&mut to.shapes.fit.max_vertices, values::whole(text, 3..=1024)?)),
    Key::fitting("min-thickness", |to, text| put(&mut to.shapes.fit.min_thickness, Thickness::new(values::distance(text)?)?)),

    Key::judging("min-iou", |to, text| put(&mut to.gates.min_iou, values::share(text)?)),
    Key::judging("max-distance", |to, text| put(&mut to.gates.max_distance, values::distance(text)?)),
    Key::judging("max-overhang", |to, text| put(&mut to.gates.max_overhang, values::distance(text)?)),
    Key::judging("max-exposed", |to, text| put(&mut to.gates.max_exposed, values::distance(text)?)),
];

fn set_threshold(to: &mut Choices, text: &str) -> Result<()> {
    match text.parse() {
        Ok(alpha @ 1..) => to.read.solid.threshold = alpha,
        _ if text == "auto" => to.read.solid.auto_threshold = true,
        _ => {
            return Err(values::refusal(
                text,
                "threshold",
                "give an alpha from 1 to 255, or auto",
            ));
        }
    }
    Ok(())
}

fn set_color_keys(to: &mut Choices, words: &[String]) -> Result<()> {
    let colors = words.iter().map(|word| values::color(word));
    let mut colors: Vec<[u8; 3]> = colors.collect::<Result<_>>()?;
    to.read.solid.color_key = Some(colors.remove(0));
    to.read.solid.more_color_keys = colors.try_into()?;
    Ok(())
}

fn set_merge(to: &mut Choices, text: &str) -> Result<()> {
    let px = values::whole(text, 0..=u32::MAX)?;
    if let Slicing::Islands(merge) = &mut to.read.slicing {
        *merge = px;
    }
    Ok(())
}

fn set_animations(to: &mut Choices, words: &[String]) -> Result<()> {
    for word in words {
        if word == "auto" {
            to.read.numbered_animations = true;
        } else {
            to.read.animations.push(values::span(word)?);
        }
    }
    Ok(())
}

fn set_roles(to: &mut Choices, words: &[String]) -> Result<()> {
    for word in words {
        let role = choice(word, Role::ALL.iter().map(|&role| (role.name(), role)))?;
        if !to.read.roles.roles.contains(&role) {
            to.read.roles.roles.push(role);
        }
    }
    Ok(())
}

fn set_max_error(to: &mut Choices, text: &str) -> Result<()> {
    to.shapes.max_error = values::share(text)?;
    to.shapes.by_max_error = true;
    Ok(())
}
