//! Flags that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Args, ColorChoice, value_parser};

use super::console::{Console, Format};
use crate::error::{Error, Result};
use crate::files::globs::Glob;
use crate::load::Loader;
use crate::options::{Arity, Colors, FLAGS, Flag, Group, Options, ReadOptions};
use crate::project::Project;
use crate::render::{Background, Picture, PictureFormat, PictureOptions};

/// The command-line form of an option.
pub(super) fn argument(flag: &'static Flag) -> Arg {
    let heading = match flag.group {
        Group::Cutting | Group::Frames => "Sheets",
        Group::Solid => "Solid pixels",
        Group::Choice | Group::Fitting | Group::MaxError | Group::Origin => "Shapes",
        Group::Roles | Group::Poses | Group::Sprite => "Roles",
        Group::Limits => "Gates",
    };
    let mut argument = Arg::new(flag.name)
        .long(flag.name)
        .help(flag.help)
        .help_heading(heading);
    if flag.name.contains("color") {
        argument = argument.alias(&*flag.name.replace("color", "colour").leak());
    }
    argument = match flag.arity {
        Arity::Switch => return argument.action(ArgAction::SetTrue),
        Arity::One => argument,
        Arity::Repeated => argument
            .action(ArgAction::Append)
            .help(format!("{}. Repeatable", flag.help)),
        Arity::List => argument.action(ArgAction::Append).value_delimiter(','),
    };
    if flag.value.contains('|') {
        return argument
            .value_name("WORD")
            .value_parser(PossibleValuesParser::new(flag.value.split('|')));
    }
    let checked =
        |text: &str| (flag.set)(&mut ReadOptions::default(), text).map(|()| text.to_string());
    let may_be_negative = matches!(flag.group, Group::Fitting | Group::Origin);
    argument
        .value_name(flag.value)
        .value_parser(checked)
        .allow_hyphen_values(may_be_negative)
}

/// The options that were given to a command.
pub(super) fn options_in(matches: &ArgMatches) -> Result<Options> {
    let mut options = Options::default();
    for flag in FLAGS {
        if let Ok(Some(true)) = matches.try_get_one(flag.name) {
            options.set(flag.name, &true.into(), None)?;
        } else if let Ok(Some(words)) = matches.try_get_many::<String>(flag.name) {
            options.set(flag.name, &words.cloned().collect(), None)?;
        }
    }
    Ok(options)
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

#[derive(Args, Clone)]
pub struct Loading {
    /// Use the stored hitbox of this name, in place of each frame's first
    #[arg(long = "box", value_name = "NAME")]
    pub hitbox: Option<String>,
    /// Ignore any spritebounds.toml in this folder or above it
    #[arg(long)]
    no_project: bool,
}

impl Loading {
    /// The project that `folder` lies in.
    pub fn project(&self, folder: &Path) -> Result<Option<Project>> {
        if self.no_project {
            Ok(None)
        } else {
            Project::find(folder)
        }
    }

    pub fn loader(&self, flags: Options, project: Option<&Project>) -> Loader {
        let mut loader = project.map_or(flags.clone().into(), |project| project.loader(flags));
        loader.base.hitbox = self.hitbox.clone();
        loader
    }
}

/// For a command that was given nothing to work on.
pub fn no_project_error(alternative: &str) -> Error {
    let file = Project::FILE_NAME;
    let cause = format!("there is no {file} in use here or in a folder above");
    Error::invalid(cause).with_fix(alternative)
}

/// Puts the files that match in place of each path with a `*` or a `?`. The shells of Windows leave
/// that to the program. It is done for paths alone, since `--exclude` must keep its globs.
pub fn expand_wildcards(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    let mut expanded = Vec::new();
    for path in paths {
        let pattern = path
            .to_str()
            .filter(|text| text.contains(['*', '?']) && !path.exists());
        let found =
            pattern.and_then(|text| glob::glob_with(&text.replace('[', "[[]"), options).ok());
        let matches = Vec::from_iter(found.into_iter().flatten().flatten());
        expanded.extend(matches.is_empty().then_some(path));
        expanded.extend(matches);
    }
    expanded
}

/// The art that a command works on.
#[derive(Args, Clone)]
pub struct Art {
    /// Images, atlases, animations, hitbox files and folders; FILE#FRAME is one frame [default: the
    /// project's art]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Leave out the art that matches, such as "ui/**" or "*_normal.png". Repeatable
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    #[command(flatten)]
    loading: Loading,
}

impl Art {
    /// The paths, which without any are all the project's art, and how to load them.
    pub fn scope(
        self,
        flags: Options,
        colors: Colors,
        console: &mut Console,
    ) -> Result<(Vec<PathBuf>, Loader)> {
        let project = self.loading.project("".as_ref())?;
        let mut paths = expand_wildcards(self.paths);
        match &project {
            Some(project) if paths.is_empty() => {
                let warnings;
                (paths, warnings) = project.art()?;
                console.collect(&warnings, &[]);
            }
            None if paths.is_empty() => {
                return Err(no_project_error("name a PATH, or run spritebounds init"));
            }
            None => flags.check()?,
            // A rule may give a flag what it needs.
            Some(_) => {}
        }
        let mut loader = self.loading.loader(flags, project.as_ref());
        loader.base.colors = colors;
        for glob in &self.exclude {
            loader.exclusions.push(Glob::with_contents(glob)?);
        }
        Ok((paths, loader))
    }
}

#[derive(Args)]
pub struct Drawing {
    /// Draw the result as a PNG
    #[arg(short, long, value_name = "PICTURE", help_heading = "Picture")]
    pub output: Option<PathBuf>,
    /// What the art is drawn on: dark, light or RRGGBB [default: auto, whatever shows it]
    #[arg(
        long,
        value_name = "COLOR",
        requires = "output",
        help_heading = "Picture"
    )]
    background: Option<Background>,

    /// Replace a file that is no earlier picture
    #[arg(long, requires = "output", help_heading = "Picture")]
    force: bool,
}

/// For commands whose main output is something else.
#[derive(Args)]
pub struct ExtraDrawing {
    /// Draw the hitboxes that are written, as a PNG, or playing as a .gif or .apng
    #[arg(long, value_name = "PICTURE", help_heading = "Picture")]
    picture: Option<PathBuf>,
    /// What the art is drawn on: dark, light or RRGGBB [default: auto, whatever shows it]
    #[arg(
        long,
        value_name = "COLOR",
        requires = "picture",
        help_heading = "Picture"
    )]
    background: Option<Background>,
}

impl ExtraDrawing {
    pub fn drawing(&self, force: bool) -> Drawing {
        Drawing {
            force,
            output: self.picture.clone(),
            background: self.background,
        }
    }
}

impl Drawing {
    /// The colours that frames must keep. A name that will not do fails before any work is done.
    pub fn colors(&self, may_play: bool) -> Result<Colors> {
        let Some(path) = &self.output else {
            return Ok(Colors::Drop);
        };
        if !may_play {
            PictureFormat::Png.check_name(path)?;
        } else if PictureFormat::of(path).is_none() {
            let error = Error::invalid("a picture is a PNG, or plays as a GIF or an APNG");
            return Err(error
                .with_fix("give it a name that ends in .png, .gif or .apng")
                .in_file(path));
        }
        Ok(Colors::Preview)
    }

    /// Draws and writes the picture, if one is wanted. It never replaces one of `inputs`, and a
    /// failure does not keep the results from being printed.
    pub fn save(
        &self,
        console: &mut Console,
        inputs: &dyn Fn() -> Vec<PathBuf>,
        draw: &dyn Fn(PictureOptions) -> Picture,
    ) {
        let Some(path) = &self.output else { return };
        let picture = draw(PictureOptions {
            background: self.background.unwrap_or_default(),
            format: PictureFormat::of(path).unwrap_or_default(),
            ..PictureOptions::default()
        });
        match picture.write(path, &inputs(), self.force) {
            Ok(pages) => {
                console.collect(picture.warning(path).as_slice(), &[]);
                console.note_written(&pages, false);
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
