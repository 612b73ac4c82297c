//! The flags that say how shapes are fitted, and for which roles.

use clap::builder::TypedValueParser;
use clap::{Args, value_parser};
use spritebounds::{
    CircleKind, Error, Fit, FitOptions, Hint, Inset, Per, Role, RoleOptions, ShapeKind, Thickness,
};

use crate::parse::{self, choice};

#[derive(Args)]
#[command(next_help_heading = "Shapes")]
pub struct Fitting {
    /// The kind of hitbox to fit [default: auto, the recommended one]
    #[arg(long, value_name = "KIND", value_parser = parse::shape_or("auto"))]
    shape: Option<parse::KindOrAuto>,
    /// Cover every solid pixel, seek the best overlap, or stay within the art [default: enclose]
    #[arg(long, value_parser = fit())]
    fit: Option<Fit>,
    /// Move every edge inwards by px, or by N% of the shorter side; a negative value grows the shape
    #[arg(long, value_name = "PX", allow_hyphen_values = true, value_parser = inset)]
    inset: Option<Inset>,
    /// Fit each frame, or one stable shape to each animation or sprite [default: frame]
    #[arg(long, value_name = "UNIT", value_parser = per())]
    pub per: Option<Per>,
    /// The most corners of a hull [default: 8] or a polygon [default: 16]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(3..=1024))]
    max_vertices: Option<u32>,
    /// The least thickness of a convex piece, for engines that weld near corners
    #[arg(long, value_name = "PX", value_parser = thickness)]
    min_thickness: Option<Thickness>,
    /// The smallest circle, the one through the rect's corners, or the one as wide as its longer
    /// side
    #[arg(long, value_name = "KIND", default_value = "min", value_parser = circle_kind())]
    circle: CircleKind,

    /// What the hitboxes are for; each role gives a frame one, under its name
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = role(), help_heading = "Roles")]
    role: Vec<Role>,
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

fn fit() -> impl TypedValueParser<Value = Fit> {
    choice(
        [Fit::Enclose, Fit::Balanced, Fit::Inside]
            .map(|fit| (fit.name(), fit))
            .into(),
    )
}

fn per() -> impl TypedValueParser<Value = Per> {
    choice(
        [Per::Frame, Per::Animation, Per::Sprite]
            .map(|per| (per.name(), per))
            .into(),
    )
}

fn role() -> impl TypedValueParser<Value = Role> {
    choice(Role::ALL.iter().map(|&role| (role.name(), role)).collect())
}

fn circle_kind() -> impl TypedValueParser<Value = CircleKind> {
    choice(vec![
        ("min", CircleKind::Min),
        ("corners", CircleKind::Corners),
        ("side", CircleKind::Side),
    ])
}

fn inset(text: &str) -> Result<Inset, String> {
    text.parse()
        .map_err(|error: Error| error.message_with(Hint::as_flag))
}

fn thickness(text: &str) -> Result<Thickness, String> {
    Thickness::new(parse::distance(text)?).map_err(|error| error.message().into())
}

impl Fitting {
    pub fn shape(&self) -> Option<ShapeKind> {
        self.shape.flatten()
    }

    pub fn has_roles(&self) -> bool {
        !self.role.is_empty()
    }

    pub fn options(&self) -> Result<FitOptions, Error> {
        let mut options = FitOptions::default();
        options.fit = self.fit.unwrap_or_default();
        if options.fit != Fit::Enclose && self.circle != CircleKind::Min {
            let fit = options.fit.name();
            return Err(Error::invalid(format!(
                "--fit {fit} chooses its own circle; drop --circle or --fit"
            )));
        }
        options.circle = self.circle;
        options.max_vertices = self.max_vertices;
        options.min_thickness = self.min_thickness;
        options.inset = self.inset;
        Ok(options)
    }

    /// For a command that has several shapes for each frame, and so heeds these only for roles.
    pub fn check_needs_role(&self) -> Result<(), Error> {
        match (self.shape, self.per) {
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

    pub fn role_options(&self) -> Result<RoleOptions, Error> {
        if !self.solid.is_empty() && !self.role.contains(&Role::Tile) {
            return Err(Error::invalid(
                "--solid has no effect without --role tile; add that",
            ));
        }
        let mut options = RoleOptions::default();
        for &role in &self.role {
            if !options.roles.contains(&role) {
                options.roles.push(role);
            }
        }
        options.shape = self.shape();
        options.fit = self.fit;
        options.fitting = self.options()?;
        options.per = self.per;
        options.attacks = self.attack.clone();
        options.rest = self.rest.clone();
        options.solid_tiles = self.solid.clone();
        Ok(options)
    }
}
