//! Flags that several commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, value_parser};
use spritebounds::{
    CircleKind, Colors, Error, Fit, FitOptions, Picture, ReadOptions, ShapeKind, Slicing, Span,
    parse_pair,
};

/// A parser that takes one of these words; in any case, if the flag sets `ignore_case`.
pub fn choice<T: Clone + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(move |word| {
        choices
            .iter()
            .find(|choice| choice.0.eq_ignore_ascii_case(&word))
            .unwrap_or(&choices[0])
            .1
            .clone()
    })
}

/// A parser for a kind of shape, or for the word `other`, which gives `None`.
pub fn shape_or(other: &'static str) -> impl TypedValueParser<Value = Option<ShapeKind>> {
    choice(
        ShapeKind::ALL
            .iter()
            .map(|&kind| (kind.name(), Some(kind)))
            .chain([(other, None)])
            .collect(),
    )
}

/// The kinds that a `--shapes` list means, cheapest first.
pub fn shapes(listed: &[Option<ShapeKind>]) -> Vec<ShapeKind> {
    ShapeKind::ALL
        .iter()
        .copied()
        .filter(|&kind| listed.contains(&None) || listed.contains(&Some(kind)))
        .collect()
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a number from 0 to 1, such as 0.1")
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere", next_display_order = 900)]
pub struct Everywhere {
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Print the result's table as CSV
    #[arg(long, global = true, conflicts_with = "json")]
    pub csv: bool,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print no warnings, notes or progress
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", default_missing_value = "always", num_args = 0..=1)]
    pub color: ColorChoice,
}

#[derive(Args)]
#[command(next_help_heading = "Solid pixels")]
pub struct Solid {
    /// The least alpha that is solid, from 1 to 255
    #[arg(long, value_name = "ALPHA", default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    threshold: u8,
    /// A colour that is clear, such as ff00ff
    #[arg(long, value_name = "RRGGBB", alias = "colour-key", value_parser = color)]
    color_key: Option<[u8; 3]>,
    /// Drop groups of fewer than N pixels
    #[arg(long, value_name = "N")]
    min_island: Option<u32>,
    /// The most pixels in one image [default: 16384x16384]
    #[arg(long, value_name = "N", value_parser = pixel_count)]
    max_pixels: Option<u64>,
}

fn color(text: &str) -> Result<[u8; 3], &'static str> {
    let digits = Some(text.strip_prefix('#').unwrap_or(text))
        .filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
    let [_, rgb @ ..] = digits
        .and_then(|digits| u32::from_str_radix(digits, 16).ok())
        .ok_or("give six hex digits, such as ff00ff")?
        .to_be_bytes();
    Ok(rgb)
}

fn pixel_count(text: &str) -> Result<u64, &'static str> {
    let count = text.parse().ok().or_else(|| {
        parse_pair(text)
            .ok()
            .map(|[w, h]| u64::from(w) * u64::from(h))
    });
    count
        .filter(|&count| count > 0)
        .ok_or("give a number of pixels, or a size such as 20000x20000")
}

impl Solid {
    pub fn options(&self, draws: bool) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.solid.threshold = self.threshold;
        options.solid.color_key = self.color_key;
        options.solid.min_island = self.min_island.unwrap_or(0);
        options.max_pixels = self.max_pixels.unwrap_or(options.max_pixels);
        options.colors = if draws { Colors::Preview } else { Colors::Drop };
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Sheets")]
pub struct Reading {
    /// Cut still images into cells of this size, or find the grid with "auto"
    #[arg(long, value_name = "WxH", group = "slicing", value_parser = Slicing::parse_grid)]
    grid: Option<Slicing>,
    /// Cut still images into this many cells
    #[arg(long, value_name = "COLSxROWS", group = "slicing", value_parser = parse_pair)]
    cells: Option<[u32; 2]>,
    /// The border before the first cell: N or XxY
    #[arg(long, value_name = "N", value_parser = parse_pair, conflicts_with = "islands")]
    margin: Option<[u32; 2]>,
    /// The gap between cells: N or XxY
    #[arg(long, value_name = "N", value_parser = parse_pair, conflicts_with = "islands")]
    spacing: Option<[u32; 2]>,
    /// Make each island of solid pixels a frame
    #[arg(long, group = "slicing")]
    islands: bool,
    /// Keep islands together that are up to PX apart
    #[arg(long, value_name = "PX")]
    merge: Option<u32>,
    #[command(flatten)]
    solid: Solid,
}

impl Reading {
    /// For a scene, whose sprites may bring their own grid.
    pub fn scene_options(&self, draws: bool) -> Result<ReadOptions, Error> {
        if self.merge.is_some() && !self.islands {
            return Err(Error::invalid(
                "--merge has no effect without --islands; add that",
            ));
        }
        let mut options = self.solid.options(draws);
        let islands = self
            .islands
            .then(|| Slicing::Islands(self.merge.unwrap_or(0)));
        options.slicing = self
            .grid
            .or(self.cells.map(Slicing::Cells))
            .or(islands)
            .unwrap_or_default();
        options.margin = self.margin.unwrap_or_default();
        options.spacing = self.spacing.unwrap_or_default();
        Ok(options)
    }

    pub fn options(&self, draws: bool) -> Result<ReadOptions, Error> {
        let options = self.scene_options(draws)?;
        if self.margin.or(self.spacing).is_some()
            && matches!(options.slicing, Slicing::Whole | Slicing::Auto)
        {
            return Err(Error::invalid(
                "--margin and --spacing have no effect here; give the cells too, with --grid WxH or --cells",
            ));
        }
        Ok(options)
    }
}

/// The art that a command works on.
#[derive(Args)]
pub struct Art {
    /// Images, atlases, animations and folders, or single frames as FILE#FRAME
    #[arg(required = true, value_name = "PATH", help_heading = None)]
    pub paths: Vec<PathBuf>,
    /// Name frames FROM to TO as an animation, or join numbered names with "auto". Repeatable
    #[arg(long, value_name = "NAME=FROM-TO", value_parser = span, help_heading = "Sheets")]
    animation: Vec<Option<Span>>,
    #[command(flatten)]
    reading: Reading,
}

fn span(text: &str) -> Result<Option<Span>, &'static str> {
    let parse = || {
        let (name, range) = text.rsplit_once('=').filter(|(name, _)| !name.is_empty())?;
        let (from, to) = range.split_once('-').unwrap_or((range, range));
        Some(Span {
            name: name.into(),
            from: from.trim().parse().ok()?,
            to: to.trim().parse().ok()?,
        })
    };
    if text == "auto" {
        Ok(None)
    } else {
        parse()
            .map(Some)
            .ok_or("give a name and two frame indices, such as walk=0-7, or auto")
    }
}

impl Art {
    pub fn options(&self, draws: bool) -> Result<ReadOptions, Error> {
        let mut options = self.reading.options(draws)?;
        options.animations = self.animation.iter().flatten().cloned().collect();
        options.numbered_animations = self.animation.contains(&None);
        Ok(options)
    }
}

#[derive(Args)]
pub struct Circle {
    /// The smallest circle, the one through the rect's corners, or the one as wide as its longer side
    #[arg(long, value_name = "KIND", default_value = "min", help_heading = "Shapes", value_parser = choice(vec![
        ("min", CircleKind::Min), ("corners", CircleKind::Corners), ("side", CircleKind::Side),
    ]))]
    pub circle: CircleKind,
}

#[derive(Args)]
#[command(next_help_heading = "Shapes")]
pub struct Fitting {
    /// Cover every solid pixel, or seek the best overlap
    #[arg(long, default_value = "enclose", value_parser = choice(vec![("enclose", Fit::Enclose), ("balanced", Fit::Balanced)]))]
    fit: Fit,
    /// The most corners of a hull [default: 8] or a polygon [default: 16]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(3..=1024))]
    max_vertices: Option<u32>,
    #[command(flatten)]
    circle: Circle,
}

impl Fitting {
    pub fn options(&self) -> Result<FitOptions, Error> {
        if self.fit == Fit::Balanced && self.circle.circle != CircleKind::Min {
            return Err(Error::invalid(
                "--fit balanced chooses its own circle; drop --circle or --fit",
            ));
        }
        let mut options = FitOptions::default();
        (options.fit, options.circle, options.max_vertices) =
            (self.fit, self.circle.circle, self.max_vertices);
        Ok(options)
    }
}

#[derive(Args)]
pub struct Drawing {
    /// Draw the result as a PNG
    #[arg(short, long, value_name = "PICTURE", help_heading = "Picture")]
    pub output: Option<PathBuf>,
}

impl Drawing {
    /// Whether a picture is wanted. A name that will not do fails before any work is done.
    pub fn wanted(&self) -> Result<bool, Error> {
        self.output
            .as_deref()
            .map(Picture::check_name)
            .transpose()
            .map(|checked| checked.is_some())
    }
}

#[derive(Args)]
pub struct Zoom {
    /// Picture pixels to one pixel of the art [default: chosen to fit]
    #[arg(long, value_name = "N", requires = "output", help_heading = "Picture", value_parser = value_parser!(u32).range(1..=8192))]
    pub zoom: Option<u32>,
}
