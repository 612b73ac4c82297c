//! Flags that several commands share. Those that are settings too are kept as they were typed, and
//! the library reads them.

use std::path::PathBuf;

use clap::{Args, ColorChoice, value_parser};
use serde::Serialize;
use spritebounds::{
    Background, Colors, Error, FitOptions, Picture, PictureFormat, PictureOptions, Source,
};

use crate::console::{Console, Format};
use crate::fitting::Fitting;
use crate::parse::setting;
use crate::scope::{ProjectChoice, Scope, settings_of};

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

#[derive(Args, Serialize)]
#[command(next_help_heading = "Solid pixels")]
#[serde(rename_all = "kebab-case")]
pub struct Solid {
    /// The least alpha that is solid, from 1 to 255, or "auto" to leave out glow and shadow
    /// [default: 1, or auto with --role]
    #[arg(long, value_name = "ALPHA", value_parser = setting("threshold"))]
    threshold: Option<String>,
    /// A colour that is clear, such as ff00ff. Repeatable
    #[arg(long, value_name = "RRGGBB", alias = "colour-key", value_parser = setting("color-key"))]
    color_key: Vec<String>,
    /// The only colour that is solid
    #[arg(long, value_name = "RRGGBB", alias = "only-colour", value_parser = setting("only-color"))]
    only_color: Option<String>,
    /// By how much each channel may differ from those colours
    #[arg(long, value_name = "N", alias = "colour-tolerance", value_parser = setting("color-tolerance"))]
    color_tolerance: Option<String>,
    /// Only this Aseprite layer or group is solid, even if hidden. Repeatable
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// This Aseprite layer or group is not solid. Repeatable
    #[arg(long, value_name = "NAME")]
    skip_layer: Vec<String>,
    /// Drop groups of fewer than N pixels
    #[arg(long, value_name = "N", value_parser = setting("min-island"))]
    min_island: Option<String>,
    /// The most pixels in one image [default: 16384x16384]
    #[arg(long, value_name = "N", value_parser = setting("max-pixels"))]
    max_pixels: Option<String>,
}

#[derive(Args)]
pub struct NamedHitbox {
    /// Use the stored hitbox of this name, in place of each frame's first
    #[arg(long = "box", value_name = "NAME", help_heading = "Stored hitboxes")]
    pub hitbox: Option<String>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Sheets")]
pub struct Reading {
    /// Cut still images into cells of this size, or find the grid with "auto"
    #[arg(long, value_name = "WxH", group = "slicing", value_parser = setting("grid"))]
    grid: Option<String>,
    /// Cut still images into this many cells
    #[arg(long, value_name = "COLSxROWS", group = "slicing", value_parser = setting("cells"))]
    cells: Option<String>,
    /// The border before the first cell: N or XxY
    #[arg(long, value_name = "N", value_parser = setting("margin"), conflicts_with = "islands")]
    margin: Option<String>,
    /// The gap between cells: N or XxY
    #[arg(long, value_name = "N", value_parser = setting("spacing"), conflicts_with = "islands")]
    spacing: Option<String>,
    /// Make each island of solid pixels a frame
    #[arg(long, group = "slicing")]
    islands: bool,
    /// Keep islands together that are up to PX apart
    #[arg(long, value_name = "PX", value_parser = setting("merge"))]
    merge: Option<String>,
    /// Name frames FROM to TO as an animation, or join numbered names with "auto". Repeatable
    #[arg(long, value_name = "NAME=FROM-TO", value_parser = setting("animation"))]
    animation: Vec<String>,
    /// Take these Aseprite slices as named hitboxes, or "all"
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        help_heading = "Stored hitboxes"
    )]
    slices: Vec<String>,
    #[command(flatten)]
    #[serde(skip)]
    pub named: NamedHitbox,
    #[command(flatten)]
    #[serde(flatten)]
    solid: Solid,
}

/// The art that a command works on.
#[derive(Args, Serialize)]
pub struct Art {
    /// Images, atlases, animations, hitbox files and folders, or single frames as FILE#FRAME
    /// [default: the project's art]
    #[arg(value_name = "PATH", help_heading = None)]
    #[serde(skip)]
    paths: Vec<PathBuf>,
    /// Leave out the art that matches, such as 'ui/**' or '*_normal.png'. Repeatable
    #[arg(long, value_name = "GLOB", help_heading = None)]
    #[serde(skip)]
    exclude: Vec<String>,
    #[command(flatten)]
    #[serde(skip)]
    pub project: ProjectChoice,
    /// Join all the PATHs into one sprite of this name, with an animation for each file
    #[arg(long, value_name = "NAME", help_heading = "Roles", value_parser = setting("sprite"))]
    sprite: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
}

impl Art {
    /// `more` holds the command's other flags that are settings.
    pub fn scope(&self, more: impl Serialize, console: &mut Console) -> Result<Scope, Error> {
        let settings = settings_of(&(self, more))?;
        let mut scope = Scope::new(&self.paths, self.project.project()?, settings, console)?;
        scope.read = scope.read.with_exclusions(&self.exclude)?;
        scope.read.hitbox = self.reading.named.hitbox.clone();
        Ok(scope)
    }

    /// For a command that has several shapes for each frame.
    pub fn scope_to_measure(
        &self,
        fitting: &Fitting,
        console: &mut Console,
    ) -> Result<Scope, Error> {
        let scope = self.scope(fitting, console)?;
        if !scope.has_project {
            fitting.check_needs_role()?;
        }
        Ok(scope)
    }
}

#[derive(Args)]
pub struct Drawing {
    /// Draw the result as a PNG
    #[arg(short, long, value_name = "PICTURE", help_heading = "Picture")]
    pub output: Option<PathBuf>,
    /// What the art is drawn on: dark, light or RRGGBB [default: auto, whatever shows it]
    #[arg(long, value_name = "COLOR", requires = "output", help_heading = "Picture", value_parser = background)]
    background: Option<Background>,
}

/// For commands whose main output is something else.
#[derive(Args)]
#[command(next_help_heading = "Picture")]
pub struct ExtraDrawing {
    /// Draw the hitboxes that are written, as a PNG, or playing as a .gif or .apng
    #[arg(long, value_name = "PICTURE")]
    picture: Option<PathBuf>,
    /// What the art is drawn on: dark, light or RRGGBB [default: auto, whatever shows it]
    #[arg(long, value_name = "COLOR", requires = "picture", value_parser = background)]
    background: Option<Background>,
}

impl ExtraDrawing {
    pub fn drawing(&self) -> Drawing {
        Drawing {
            output: self.picture.clone(),
            background: self.background,
        }
    }
}

fn background(text: &str) -> Result<Background, String> {
    text.parse().map_err(|error: Error| error.message().into())
}

impl Drawing {
    /// Whether a still picture is wanted. A name that will not do fails before any work is done.
    pub fn is_wanted(&self) -> Result<bool, Error> {
        if let Some(path) = &self.output {
            Picture::check_name(path)?;
        }
        Ok(self.output.is_some())
    }

    /// The colours that frames must keep for a still picture.
    pub fn colors(&self) -> Result<Colors, Error> {
        Ok(if self.is_wanted()? {
            Colors::Preview
        } else {
            Colors::Drop
        })
    }

    /// The same, for a picture that may play.
    pub fn colors_for_frames(&self) -> Result<Colors, Error> {
        match &self.output {
            Some(path) if PictureFormat::of(path).is_none() => {
                let message = "a picture is a PNG, or plays as a GIF or an APNG; give it a name that ends in .png, .gif or .apng";
                Err(Error::invalid(message).in_file(path))
            }
            Some(_) => Ok(Colors::Preview),
            None => Ok(Colors::Drop),
        }
    }

    pub fn options(&self) -> PictureOptions {
        let mut options = PictureOptions::default();
        options.background = self.background.unwrap_or_default();
        options.format = self
            .output
            .as_deref()
            .and_then(PictureFormat::of)
            .unwrap_or_default();
        options
    }

    /// Draws the stored hitboxes of `sources`, if a picture is wanted.
    pub fn save_hitboxes(&self, console: &mut Console, inputs: &[PathBuf], sources: &[Source]) {
        self.save(console, inputs, || {
            Picture::of_frames(sources, &[], &FitOptions::default(), &self.options())
        });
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
