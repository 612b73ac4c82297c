//! The fields that describe a sprite, the same in CSV, in JSON and on the command line.

use std::borrow::Cow;

use super::number::{self, DecimalMark};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::limits::check_position;
use crate::mask::Transform;
use crate::source::{ReadOptions, Slicing, parse_pair};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    File,
    X,
    Y,
    Name,
    Frame,
    Grid,
    Margin,
    Spacing,
    Group,
    Rotation,
    Scale,
    ScaleX,
    ScaleY,
    FlipX,
    FlipY,
    OriginX,
    OriginY,
}

/// In the order of the enum: each field, its name, and what people write by mistake.
const FIELDS: [(Field, &str, &[&str]); 17] = [
    (
        Field::File,
        "file",
        &["filename", "path", "image", "sprite"],
    ),
    (Field::X, "x", &["posx", "xpos"]),
    (Field::Y, "y", &["posy", "ypos"]),
    (Field::Name, "name", &[]),
    (Field::Frame, "frame", &[]),
    (Field::Grid, "grid", &[]),
    (Field::Margin, "margin", &[]),
    (Field::Spacing, "spacing", &[]),
    (Field::Group, "group", &[]),
    (Field::Rotation, "rotation", &["rot", "rotate", "angle"]),
    (Field::Scale, "scale", &[]),
    (Field::ScaleX, "scale_x", &["xscale"]),
    (Field::ScaleY, "scale_y", &["yscale"]),
    (Field::FlipX, "flip_x", &["fliph", "hflip", "flip"]),
    (Field::FlipY, "flip_y", &["flipv", "vflip"]),
    (Field::OriginX, "origin_x", &["pivotx", "anchorx", "origin"]),
    (Field::OriginY, "origin_y", &["pivoty", "anchory"]),
];

/// Parts a `group` value that holds several groups.
pub(super) const GROUP_SEPARATOR: char = '\u{1f}';

/// Lower case, letters and digits only.
fn bare(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

impl Field {
    pub(super) const REQUIRED: [Self; 3] = [Self::File, Self::X, Self::Y];

    pub(super) fn name(self) -> &'static str {
        FIELDS[self as usize].1
    }

    pub(super) fn is_number(self) -> bool {
        matches!(
            self,
            Self::X
                | Self::Y
                | Self::Rotation
                | Self::Scale
                | Self::ScaleX
                | Self::ScaleY
                | Self::OriginX
                | Self::OriginY
        )
    }

    /// Forgives case, spaces and hyphens.
    pub(super) fn named(written: &str) -> Option<Self> {
        let exact = FIELDS.iter().find(|field| field.1 == written);
        let loose = || {
            let written = bare(written);
            FIELDS.iter().find(|field| bare(field.1) == written)
        };
        exact.or_else(loose).map(|field| field.0)
    }

    /// The field that an unknown name is probably a slip for, among those that are not `present`.
    pub(super) fn meant_by(written: &str, present: impl Fn(Self) -> bool) -> Option<Self> {
        let written = bare(written);
        let slips = |(field, name, others): &(Self, &str, &[&str])| {
            let distance = if others.contains(&written.as_str()) {
                0
            } else {
                strsim::osa_distance(&bare(name), &written)
            };
            // A unit may follow, as in "rotation (deg)".
            let distance = if name.len() > 4 && written.starts_with(&bare(name)) {
                distance.min(1)
            } else {
                distance
            };
            (distance <= (name.len() + 1) / 4 && !present(*field))
                .then_some((distance, *field as usize))
        };
        FIELDS
            .iter()
            .filter_map(slips)
            .min()
            .map(|(_, index)| FIELDS[index].0)
    }
}

/// A cell of a sheet may be cut otherwise than the flags say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    pub(super) slicing: Option<Slicing>,
    pub(super) margin: Option<[u32; 2]>,
    pub(super) spacing: Option<[u32; 2]>,
}

impl Cut {
    /// The flags' slicing reaches only sprites that pick a frame.
    pub(super) fn applied(&self, options: &ReadOptions, picks_frame: bool) -> ReadOptions {
        ReadOptions {
            slicing: self.slicing.unwrap_or(if picks_frame {
                options.slicing
            } else {
                Slicing::Whole
            }),
            margin: self.margin.unwrap_or(options.margin),
            spacing: self.spacing.unwrap_or(options.spacing),
            animations: Vec::new(),
            ..*options
        }
    }
}

/// One sprite's fields as written. A blank one is absent.
#[derive(Clone, Debug, Default)]
pub(super) struct Row<'a>([Cow<'a, str>; FIELDS.len()]);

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
            slicing: self.parsed(Field::Grid, Slicing::parse_grid)?,
            margin: self.parsed(Field::Margin, parse_pair)?,
            spacing: self.parsed(Field::Spacing, parse_pair)?,
        })
    }

    /// The position and the transform; `origin` holds where the row has none.
    pub(super) fn placing(
        &self,
        origin: Point,
        mark: &dyn Fn() -> DecimalMark,
    ) -> Result<(Point, Transform)> {
        let number = |field: Field| self.parsed(field, |text| number::parse(text, mark));
        self.required(Field::X).and(self.required(Field::Y))?;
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
        transform.check().map(|()| (position, transform))
    }
}

fn yes_or_no(text: &str) -> Result<bool> {
    match text.to_lowercase().as_str() {
        "true" | "1" | "1.0" | "yes" | "y" | "t" | "on" => Ok(true),
        "false" | "0" | "0.0" | "no" | "n" | "f" | "off" => Ok(false),
        _ => Err(Error::invalid(format!(
            "\"{text}\" is neither yes nor no; write true or false"
        ))),
    }
}

/// Reads an origin: `center`, `top-left`, or `FX,FY` as fractions of the canvas.
pub fn parse_origin(text: &str) -> Result<Point> {
    let number = |part: &str| {
        part.trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
    };
    let origin = match bare(text).as_str() {
        "center" | "centre" => Some(Point::new(0.5, 0.5)),
        "topleft" => Some(Point::default()),
        _ => text
            .split_once(',')
            .and_then(|(x, y)| Some(Point::new(number(x)?, number(y)?))),
    };
    origin.ok_or_else(|| {
        Error::invalid(format!(
            "\"{text}\" is no origin; write center, or fractions of the canvas such as 0.5,1"
        ))
    })
}
