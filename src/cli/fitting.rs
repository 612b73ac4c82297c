//! The flags that say how shapes are fitted, and for which roles.

use clap::Args;
use clap::builder::PossibleValuesParser;
use serde::Serialize;
use spritebounds::{CircleKind, Error, Fit, Per, Role, ShapeKind};

use crate::parse::setting;

#[derive(Args, Serialize)]
#[command(next_help_heading = "Shapes")]
#[serde(rename_all = "kebab-case")]
pub struct Fitting {
    /// The kind of hitbox to fit [default: auto, the recommended one]
    #[arg(long, value_name = "KIND", value_parser = shape_or_auto())]
    shape: Option<String>,
    /// Cover every solid pixel, seek the best overlap, or stay within the art [default: enclose]
    #[arg(long, value_parser = one_of(Fit::ALL, Fit::name))]
    fit: Option<String>,
    /// Move every edge inwards by px, or by N% of the shorter side; a negative value grows the shape
    #[arg(long, value_name = "PX", allow_hyphen_values = true, value_parser = setting("inset"))]
    inset: Option<String>,
    /// Fit each frame, or one stable shape to each animation or sprite [default: frame]
    #[arg(long, value_name = "UNIT", value_parser = one_of(Per::ALL, Per::name))]
    pub per: Option<String>,
    /// The most corners of a hull [default: 8] or a polygon [default: 16]
    #[arg(long, value_name = "N", value_parser = setting("max-vertices"))]
    max_vertices: Option<String>,
    /// The least thickness of a convex piece, for engines that weld near corners
    #[arg(long, value_name = "PX", value_parser = setting("min-thickness"))]
    min_thickness: Option<String>,
    /// The smallest circle, the one through the rect's corners, or the one as wide as its longer
    /// side [default: min]
    #[arg(long, value_name = "KIND", value_parser = one_of(CircleKind::ALL, CircleKind::name))]
    circle: Option<String>,

    /// What the hitboxes are for; each role gives a frame one, under its name
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of(Role::ALL, Role::name), help_heading = "Roles")]
    role: Vec<String>,
    /// The animations that are attacks [default: those named like attack, slash or kick]
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        help_heading = "Roles"
    )]
    attack: Vec<String>,
    /// The animation that is the resting pose [default: one named like idle]
    #[arg(long, value_name = "NAME", help_heading = "Roles")]
    rest: Option<String>,
    /// The tiles that are solid: indices, ranges such as 4-9, or names [default: all]
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        help_heading = "Roles"
    )]
    solid: Vec<String>,
}

fn one_of<T: Copy>(choices: &[T], name: fn(T) -> &'static str) -> PossibleValuesParser {
    PossibleValuesParser::new(choices.iter().copied().map(name))
}

fn shape_or_auto() -> PossibleValuesParser {
    let kinds = ShapeKind::ALL.iter().map(|kind| kind.name());
    PossibleValuesParser::new(kinds.chain(["auto"]))
}

impl Fitting {
    pub fn has_roles(&self) -> bool {
        !self.role.is_empty()
    }

    /// For a command that has several shapes for each frame, and so heeds these only for roles.
    pub fn check_needs_role(&self) -> Result<(), Error> {
        match (&self.shape, &self.per) {
            _ if self.has_roles() => Ok(()),
            (Some(_), _) => Err(Error::invalid(
                "--shape is for a --role here; to choose the shapes shown, use --shapes",
            )),
            (_, Some(_)) => Err(Error::invalid(
                "--per has no effect here without --role; add that",
            )),
            (None, None) => Ok(()),
        }
    }
}
