//! Gathers sprites from arguments and files.

use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;

use super::argument::SpriteArgument;
use super::number::DecimalMark;
use super::pending::{PendingScene, SourceLocation};
use super::{Scene, SceneOptions, csv, json, ldtk, resolve, tiled};
use crate::engines::tiled::read::{FileKind, kind_of};
use crate::error::{Context, Error, Result, contain_panic};
use crate::files::{paths, text};
use crate::geometry::Point;
use crate::load::no_effect;
use crate::memory;
use crate::options::Group;
use crate::source::foreign::LdtkFile;

/// Collects sprites from arguments and scene files. Errors are kept until [`SceneBuilder::build`].
///
/// ```
/// use spritebounds::{Query, SceneBuilder, SceneOptions};
///
/// let mut builder = SceneBuilder::new(&SceneOptions::default());
/// builder.add_sprite("samples/ship.png@20,30");
/// builder.add_sprite("samples/coin.png@30,40,rotation=45");
/// let scene = builder.build().expect("the samples are there");
/// assert_eq!(scene.world().summary(&Query::default()).rect, Some(1));
/// ```
pub struct SceneBuilder {
    options: SceneOptions,
    pending: PendingScene,
}

impl SceneBuilder {
    /// A builder with no sprites.
    pub fn new(options: &SceneOptions) -> Self {
        let mut options = options.clone();
        options.loader.base.has_hitboxes = options.has_hitboxes;
        Self {
            pending: PendingScene::new(options.has_hitboxes),
            options,
        }
    }

    /// Adds one sprite, written as `FILE[#FRAME][@X,Y[,FIELD[=VALUE]]...]` with the fields of a
    /// scene file.
    pub fn add_sprite(&mut self, text: impl AsRef<OsStr>) {
        if let Err(error) = self.add_argument(text.as_ref()) {
            self.pending.errors.push(error);
        }
    }

    fn add_argument(&mut self, text: &OsStr) -> Result<()> {
        let SpriteArgument { file, row } = SpriteArgument::parse(text)?;
        let placement = row.placement(self.options.origin, &|| DecimalMark::Point);
        let added = placement.and_then(|placement| {
            self.pending
                .add_row(&row, &file, placement, SourceLocation::Argument)
        });
        added.in_file(file)
    }

    /// Adds the sprites of a CSV or JSON scene, a Tiled map or an LDtk file, known by its content.
    /// `FILE#LEVEL` picks one level of an LDtk project.
    pub fn add_file(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let (file, level) = paths::split_frame(path);
        self.add_text(
            text::read(&file),
            &file,
            Channel::Disk {
                level: level.as_deref(),
            },
        );
    }

    /// Adds the sprites of a CSV or JSON scene that is read as if it were the file `path`.
    pub fn add_reader(&mut self, reader: impl Read, path: impl AsRef<Path>) {
        let path = path.as_ref();
        self.add_text(text::read_from(reader, 0, path), path, Channel::Pipe);
    }

    fn add_text(&mut self, text: Result<String>, path: &Path, channel: Channel) {
        self.pending.files.push(path.into());
        let before = self.pending.sprites.len();
        memory::suspect(path, 1);
        if let Err(error) = text.and_then(|text| self.parse(&text, path, channel)) {
            self.pending.errors.push(error.in_file(path));
        }
        memory::suspect(path, self.pending.sprites.len() - before);
    }

    fn parse(&mut self, text: &str, path: &Path, channel: Channel) -> Result<()> {
        let format = SceneFormat::of(text)?;
        let Self { options, pending } = self;
        match (format, channel) {
            (SceneFormat::Tiled | SceneFormat::Ldtk(_), Channel::Pipe) => {
                let error = Error::invalid(
                    "a Tiled map or an LDtk level cannot come from a pipe, as it refers to other files",
                );
                return Err(error.with_fix("give its path"));
            }
            (SceneFormat::Ldtk(kind @ LdtkFile::Project), Channel::Disk { level }) => {
                contain_panic(|| ldtk::read((path, kind), text, level, options, pending))?
            }
            (_, Channel::Disk { level: Some(level) }) => {
                return Err(
                    Error::invalid("only an LDtk project has levels to pick from")
                        .with_fix(format!("drop #{level}")),
                );
            }
            (SceneFormat::Ldtk(kind), _) => {
                contain_panic(|| ldtk::read((path, kind), text, None, options, pending))?
            }
            (SceneFormat::Tiled, _) => contain_panic(|| tiled::read(path, options, pending))?,
            (SceneFormat::Json, _) => return json::read(text, options.origin, pending),
            (SceneFormat::Csv, _) => return csv::read(text, options.origin, pending),
        }
        let flags = options
            .loader
            .flags
            .only(&[Group::Cutting])
            .flags()
            .first()
            .map(|&(flag, _)| flag);
        for flag in flags
            .into_iter()
            .chain((options.origin != Point::default()).then_some("origin"))
        {
            pending
                .warnings
                .push(no_effect(path, flag, "cuts and places its own tiles"));
        }
        Ok(())
    }

    /// Reads each distinct file once, in parallel, and places the sprites. Any bad sprite fails the
    /// whole scene.
    pub fn build(self) -> Result<Scene, Vec<Error>> {
        resolve::resolve(self.pending, &self.options)
    }
}

/// Where a scene's text comes from.
#[derive(Clone, Copy)]
enum Channel<'a> {
    Disk { level: Option<&'a str> },
    Pipe,
}

#[derive(Clone, Copy)]
enum SceneFormat {
    Csv,
    Json,
    Tiled,
    Ldtk(LdtkFile),
}

impl SceneFormat {
    fn of(text: &str) -> Result<Self> {
        let start = text.trim_start();
        if start.is_empty() {
            return Err(Error::invalid("the file is empty")
                .with_fix("list sprites in it under a header such as file,x,y"));
        }
        if start.starts_with('<') {
            let error = Error::invalid("this XML is no Tiled map")
                .with_fix("give the scene as a .tmx, CSV or JSON file");
            return text.contains("<map").then_some(Self::Tiled).ok_or(error);
        }
        if !looks_like_json(text) {
            return Ok(Self::Csv);
        }
        // Our own scenes can be large, and mostly say at once what they are.
        if start[1..].trim_start().starts_with("\"sprites\"") {
            return Ok(Self::Json);
        }
        match (kind_of(text), LdtkFile::of(text)) {
            (Some(FileKind::Map), _) => Ok(Self::Tiled),
            (Some(_), _) => Err(Error::invalid("this is a Tiled tileset or template")
                .with_fix("name a map that uses it")),
            (None, Some(kind)) => Ok(Self::Ldtk(kind)),
            (None, None) => Ok(Self::Json),
        }
    }
}

fn looks_like_json(text: &str) -> bool {
    match text.trim_start().as_bytes() {
        [b'{', ..] => true,
        // CSV may start with a title such as "[Level 1]".
        [b'[', b'{' | b']' | b' ' | b'\r' | b'\n' | b'\t', ..] => true,
        // JSON has no comments, but the error should say so.
        [b'/', b'/' | b'*', ..] => ["\"sprites\"", "\"layers\"", "\"levels\""]
            .iter()
            .any(|key| text.contains(key)),
        _ => false,
    }
}

/// Whether `path` names a scene or a level, and not art.
pub(crate) fn is_scene(path: &Path) -> bool {
    let (file, frame) = paths::split_frame(path);
    let format = || SceneFormat::of(&text::read(&file)?);
    match paths::extension(&file).as_str() {
        "csv" | "tsv" | "ldtk" | "ldtkl" => true,
        // With a frame, a map stands for its tiles.
        "tmx" | "tmj" => frame.is_none(),
        "json" => match format() {
            Ok(SceneFormat::Json) => {
                frame.is_none()
                    && text::read(&file).is_ok_and(|text| {
                        text.trim_start().starts_with('[') || text.contains("\"sprites\"")
                    })
            }
            other => {
                other.is_ok_and(|format| frame.is_none() || matches!(format, SceneFormat::Ldtk(_)))
            }
        },
        _ => path == Path::new("-"),
    }
}
