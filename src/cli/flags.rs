//! Flags that several commands share.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ColorChoice, value_parser};
use spritebounds::{Colors, Error, Picture, ReadOptions, Slicing, Span, parse_pair};

use crate::console::{Console, Format};
use crate::fitting::Fitting;
use crate::parse;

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
    /// The least alpha that is solid, from 1 to 255, or "auto" to leave out glow and shadow
    /// [default: 1, or auto with --role]
    #[arg(long, value_name = "ALPHA", value_parser = parse::threshold)]
    threshold: Option<parse::AlphaOrAuto>,
    /// A colour that is clear, such as ff00ff. Repeatable
    #[arg(long, value_name = "RRGGBB", alias = "colour-key", value_parser = parse::color)]
    color_key: Vec<[u8; 3]>,
    /// The only colour that is solid
    #[arg(long, value_name = "RRGGBB", alias = "only-colour", value_parser = parse::color)]
    only_color: Option<[u8; 3]>,
    /// By how much each channel may differ from those colours
    #[arg(long, value_name = "N", alias = "colour-tolerance")]
    color_tolerance: Option<u8>,
    /// Only this Aseprite layer or group is solid, even if hidden. Repeatable
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// This Aseprite layer or group is not solid. Repeatable
    #[arg(long, value_name = "NAME")]
    skip_layer: Vec<String>,
    /// Drop groups of fewer than N pixels
    #[arg(long, value_name = "N")]
    min_island: Option<u32>,
    /// The most pixels in one image [default: 16384x16384]
    #[arg(long, value_name = "N", value_parser = parse::pixel_count)]
    max_pixels: Option<u64>,
}

impl Solid {
    pub fn options(&self) -> Result<ReadOptions, Error> {
        if self.color_tolerance.is_some() && self.color_key.is_empty() && self.only_color.is_none()
        {
            return Err(Error::invalid(
                "--color-tolerance has no effect without --color-key or --only-color; add one",
            ));
        }
        let mut options = ReadOptions::default();
        options.solid.threshold = self.threshold.flatten().unwrap_or(1);
        options.solid.auto_threshold = self.threshold == Some(None);
        options.solid.color_key = self.color_key.first().copied();
        options.solid.more_color_keys =
            Vec::from_iter(self.color_key.iter().skip(1).copied()).try_into()?;
        options.solid.only_color = self.only_color;
        options.solid.color_tolerance = self.color_tolerance.unwrap_or(0);
        options.solid.min_island = self.min_island.unwrap_or(0);
        options.max_pixels = self.max_pixels.unwrap_or(options.max_pixels);
        options.layers = self.layer.clone();
        options.skipped_layers = self.skip_layer.clone();
        Ok(options)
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
    /// Name frames FROM to TO as an animation, or join numbered names with "auto". Repeatable
    #[arg(long, value_name = "NAME=FROM-TO", value_parser = parse::animation)]
    animation: Vec<Option<Span>>,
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
    pub fn scene_options(&self, fitting: &Fitting) -> Result<ReadOptions, Error> {
        if self.merge.is_some() && !self.islands {
            return Err(Error::invalid(
                "--merge has no effect without --islands; add that",
            ));
        }
        let mut options = self.solid.options()?;
        options.animations = self.animation.iter().flatten().cloned().collect();
        options.numbered_animations = self.animation.contains(&None);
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
        options.roles = fitting.role_options()?;
        options.solid.auto_threshold |=
            !options.roles.roles.is_empty() && self.solid.threshold.is_none();
        Ok(options)
    }

    pub fn options(&self, fitting: &Fitting) -> Result<ReadOptions, Error> {
        let options = self.scene_options(fitting)?;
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
    /// Join all the PATHs into one sprite of this name, with an animation for each file
    #[arg(long, value_name = "NAME", help_heading = "Roles", value_parser = NonEmptyStringValueParser::new())]
    sprite: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

impl Art {
    pub fn options(&self, fitting: &Fitting) -> Result<ReadOptions, Error> {
        let mut options = self.reading.options(fitting)?;
        options.sprite = self.sprite.clone();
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
