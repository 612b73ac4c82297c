//! Flags that several commands share.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, ColorChoice, value_parser};
use spritebounds::{
    CircleKind, Colors, Error, Fit, FitOptions, Picture, ReadOptions, Slicing, Span, Thickness,
    parse_pair,
};

use crate::console::{Console, Format};
use crate::parse::{self, choice};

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
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        default_missing_value = "always",
        num_args = 0..=1
    )]
    pub color: ColorChoice,
}

impl Everywhere {
    pub fn console(&self) -> Console {
        let format = match (self.json, self.csv) {
            (true, _) => Format::Json,
            (_, true) => Format::Csv,
            _ => Format::Text,
        };
        Console::new(format, self.color, self.quiet)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Solid pixels")]
pub struct Solid {
    /// The least alpha that is solid, from 1 to 255
    #[arg(
        long,
        value_name = "ALPHA",
        default_value_t = 1,
        value_parser = value_parser!(u8).range(1..)
    )]
    threshold: u8,
    /// A colour that is clear, such as ff00ff
    #[arg(long, value_name = "RRGGBB", alias = "colour-key", value_parser = parse::color)]
    color_key: Option<[u8; 3]>,
    /// Drop groups of fewer than N pixels
    #[arg(long, value_name = "N")]
    min_island: Option<u32>,
    /// The most pixels in one image [default: 16384x16384]
    #[arg(long, value_name = "N", value_parser = parse::pixel_count)]
    max_pixels: Option<u64>,
}

impl Solid {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.solid.threshold = self.threshold;
        options.solid.color_key = self.color_key;
        options.solid.min_island = self.min_island.unwrap_or(0);
        options.max_pixels = self.max_pixels.unwrap_or(options.max_pixels);

        options
    }
}

#[derive(Args)]
pub struct NamedHitbox {
    /// Use the stored hitbox of this name, in place of each frame's first
    #[arg(long = "box", value_name = "NAME", help_heading = "Stored hitboxes")]
    pub hitbox: Option<String>,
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
    /// Take these Aseprite slices as named hitboxes, or "all"
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        help_heading = "Stored hitboxes"
    )]
    slices: Vec<String>,
    #[command(flatten)]
    named: NamedHitbox,
    #[command(flatten)]
    solid: Solid,
}

impl Reading {
    /// For a scene, whose sprites may bring their own grid.
    pub fn scene_options(&self) -> Result<ReadOptions, Error> {
        if self.merge.is_some() && !self.islands {
            return Err(Error::invalid(
                "--merge has no effect without --islands; add that",
            ));
        }
        let mut options = self.solid.options();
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
        options.slices = self.slices.clone();
        options.hitbox = self.named.hitbox.clone();
        Ok(options)
    }

    pub fn options(&self) -> Result<ReadOptions, Error> {
        let options = self.scene_options()?;
        if self.margin.or(self.spacing).is_some()
            && matches!(options.slicing, Slicing::Whole | Slicing::Auto)
        {
            return Err(Error::invalid(
                "--margin and --spacing have no effect here; give the cells too, with --grid \
                 WxH or --cells",
            ));
        }
        Ok(options)
    }
}

/// The art that a command works on.
#[derive(Args)]
pub struct Art {
    /// Images, atlases, animations, hitbox files and folders, or single frames as FILE#FRAME
    #[arg(required = true, value_name = "PATH", help_heading = None)]
    pub paths: Vec<PathBuf>,
    /// Name frames FROM to TO as an animation, or join numbered names with "auto". Repeatable
    #[arg(
        long,
        value_name = "NAME=FROM-TO",
        value_parser = parse::animation,
        help_heading = "Sheets"
    )]
    animation: Vec<Option<Span>>,
    #[command(flatten)]
    reading: Reading,
}

impl Art {
    pub fn options(&self) -> Result<ReadOptions, Error> {
        let mut options = self.reading.options()?;
        options.animations = self.animation.iter().flatten().cloned().collect();
        options.numbered_animations = self.animation.contains(&None);
        Ok(options)
    }
}

#[derive(Args)]
pub struct Circle {
    /// The smallest circle, the one through the rect's corners, or the one as wide as its longer
    /// side
    #[arg(
        long,
        value_name = "KIND",
        default_value = "min",
        help_heading = "Shapes",
        value_parser = circle_kind()
    )]
    pub circle: CircleKind,
}

fn circle_kind() -> impl TypedValueParser<Value = CircleKind> {
    choice(vec![
        ("min", CircleKind::Min),
        ("corners", CircleKind::Corners),
        ("side", CircleKind::Side),
    ])
}

#[derive(Args)]
#[command(next_help_heading = "Shapes")]
pub struct Fitting {
    /// Cover every solid pixel, or seek the best overlap
    #[arg(long, default_value = "enclose", value_parser = fit())]
    fit: Fit,
    /// The most corners of a hull [default: 8] or a polygon [default: 16]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(3..=1024))]
    max_vertices: Option<u32>,
    /// The least thickness of a convex piece, for engines that weld near corners
    #[arg(long, value_name = "PX", value_parser = thickness)]
    min_thickness: Option<Thickness>,
    #[command(flatten)]
    circle: Circle,
}

fn thickness(text: &str) -> Result<Thickness, String> {
    Thickness::new(parse::distance(text)?).map_err(|error| error.message().into())
}
fn fit() -> impl TypedValueParser<Value = Fit> {
    choice(vec![("enclose", Fit::Enclose), ("balanced", Fit::Balanced)])
}

impl Fitting {
    pub fn options(&self) -> Result<FitOptions, Error> {
        if self.fit == Fit::Balanced && self.circle.circle != CircleKind::Min {
            return Err(Error::invalid(
                "--fit balanced chooses its own circle; drop --circle or --fit",
            ));
        }
        let mut options = FitOptions::default();
        options.fit = self.fit;
        options.circle = self.circle.circle;
        options.max_vertices = self.max_vertices;
        options.min_thickness = self.min_thickness;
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
    pub fn is_wanted(&self) -> Result<bool, Error> {
        if let Some(path) = &self.output {
            Picture::check_name(path)?;
        }
        Ok(self.output.is_some())
    }

    /// The colours that frames must keep for the picture.
    pub fn colors(&self) -> Result<Colors, Error> {
        Ok(if self.is_wanted()? {
            Colors::Preview
        } else {
            Colors::Drop
        })
    }

    /// Draws and writes the picture, if one is wanted. A failure does not keep the results from
    /// being printed.
    pub fn save(&self, console: &mut Console, inputs: &[PathBuf], draw: impl FnOnce() -> Picture) {
        let Some(path) = &self.output else { return };
        let picture = draw();
        match picture.save(path, inputs) {
            Ok(pages) => {
                console.collect(picture.warning(path).as_slice(), &[]);
                console.note_written(&pages);
            }
            Err(error) => console.collect(&[], &[error]),
        }
    }
}

#[derive(Args)]
pub struct Zoom {
    /// Picture pixels to one pixel of the art [default: chosen to fit]
    #[arg(
        long,
        value_name = "N",
        requires = "output",
        help_heading = "Picture",
        value_parser = value_parser!(u32).range(1..=8192)
    )]
    pub zoom: Option<u32>,
}
