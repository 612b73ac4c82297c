//! One sprite's fields, and what they mean.

use std::borrow::Cow;

use super::field::Field;
use super::number;
use super::number::DecimalMark;
use crate::error::{Error, Result};
use crate::geometry::{Point, ShapeKind};
use crate::limits::check_position;
use crate::mask::Transform;
use crate::options::{ReadOptions, Slicing, values};

/// Parts a `group` value that holds several groups. It is a control code that nobody types.
pub(super) const GROUP_SEPARATOR: char = '\u{1f}';

/// Where a sprite is, and how it is turned.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) position: Point,
    pub(super) transform: Transform,
}

/// How one sprite's sheet is cut, where that differs from the scene's options.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    pub(super) slicing: Option<Slicing>,
    pub(super) margin: Option<[u32; 2]>,
    pub(super) spacing: Option<[u32; 2]>,
}

impl Cut {
    pub(super) fn apply(&self, options: &mut ReadOptions) {
        options.slicing = self.slicing.unwrap_or(options.slicing);
        options.margin = self.margin.unwrap_or(options.margin);
        options.spacing = self.spacing.unwrap_or(options.spacing);
    }
}

/// Which hitbox one sprite has.
#[derive(Clone, Debug, Default)]
pub(super) enum HitboxChoice {
    /// Whichever the scene's options say.
    #[default]
    Usual,
    Fitted(ShapeKind),
    /// Its solid pixels themselves.
    Pixels,
    Named(String),
}
/// One sprite's fields as written. A blank one is absent.
#[derive(Clone, Debug, Default)]
pub(super) struct Row<'a>([Cow<'a, str>; Field::ALL.len()]);

impl<'a> Row<'a> {
    pub(super) fn set(&mut self, field: Field, value: impl Into<Cow<'a, str>>) {
        self.0[field as usize] = value.into();
    }

    pub(super) fn get(&self, field: Field) -> Option<&str> {
        Some(&*self.0[field as usize]).filter(|value| !value.is_empty())
    }

    fn parsed<T>(&self, field: Field, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.get(field)
            .map(parse)
            .transpose()
            .map_err(|error| error.at(field.name()))
    }

    pub(super) fn required(&self, field: Field) -> Result<&str> {
        self.get(field).ok_or_else(|| {
            Error::invalid(format!(
                "{} is missing; every sprite needs file, x and y",
                field.name()
            ))
        })
    }

    pub(super) fn cut(&self) -> Result<Cut> {
        Ok(Cut {
            slicing: self.parsed(Field::Grid, values::grid)?,
            margin: self.parsed(Field::Margin, values::pair)?,
            spacing: self.parsed(Field::Spacing, values::pair)?,
        })
    }

    pub(super) fn hitbox_choice(&self) -> Result<HitboxChoice> {
        let parse_shape = |text: &str| match text {
            "pixels" => Ok(HitboxChoice::Pixels),
            _ => text.parse().map(HitboxChoice::Fitted),
        };
        match (
            self.parsed(Field::Shape, parse_shape)?,
            self.get(Field::Box),
        ) {
            (None, None) => Ok(HitboxChoice::Usual),
            (Some(fitted), None) => Ok(fitted),
            (None, Some(name)) => Ok(HitboxChoice::Named(name.into())),
            (Some(_), Some(_)) => Err(Error::invalid(
                "shape fits a hitbox, and box picks a stored one",
            )
            .with_fix("give only one of them")),
        }
    }
    /// The position and the transform; `origin` holds where the row has none.
    pub(super) fn placement(
        &self,
        origin: Point,
        mark: &dyn Fn() -> DecimalMark,
    ) -> Result<Placement> {
        let number = |field: Field| self.parsed(field, |text| number::parse(text, mark));
        self.required(Field::X)?;
        self.required(Field::Y)?;
        let position = Point::new(
            number(Field::X)?.unwrap_or(0.0),
            number(Field::Y)?.unwrap_or(0.0),
        );
        check_position(position.x, position.y)?;
        let scale = number(Field::Scale)?.unwrap_or(1.0);
        let transform = Transform {
            origin: Point::new(
                number(Field::OriginX)?.unwrap_or(origin.x),
                number(Field::OriginY)?.unwrap_or(origin.y),
            ),
            flip_x: self.parsed(Field::FlipX, yes_or_no)?.unwrap_or(false),
            flip_y: self.parsed(Field::FlipY, yes_or_no)?.unwrap_or(false),
            scale: Point::new(
                number(Field::ScaleX)?.unwrap_or(scale),
                number(Field::ScaleY)?.unwrap_or(scale),
            ),
            rotation: number(Field::Rotation)?.unwrap_or(0.0),
        };
        transform.check()?;
        Ok(Placement {
            position,
            transform,
        })
    }
}

fn yes_or_no(text: &str) -> Result<bool> {
    match text.to_lowercase().as_str() {
        "true" | "1" | "1.0" | "yes" | "y" | "t" | "on" => Ok(true),
        "false" | "0" | "0.0" | "no" | "n" | "f" | "off" => Ok(false),
        _ => Err(Error::invalid(format!("\"{text}\" is neither yes nor no"))
            .with_fix("write true or false")),
    }
}
