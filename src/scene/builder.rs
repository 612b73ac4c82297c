//! Gathers sprites from arguments and files.

use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;

use super::argument::SpriteArgument;
use super::number::DecimalMark;
use super::pending::{PendingScene, SourceLocation};
use super::{Scene, SceneOptions, csv, json, resolve, tmx};
use crate::error::{Error, Result, contain_panic};
use crate::files::text;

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
        Self {
            options: options.clone(),
            pending: PendingScene::new(options.hitboxes.is_some()),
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
        added.map_err(|error| error.in_file(file))
    }

    /// Adds the sprites of a CSV, JSON or Tiled scene, known by its content.
    pub fn add_file(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        self.add_text(text::read(path), path, true);
    }

    /// Adds the sprites of a CSV or JSON scene that is read as if it were the file `path`.
    pub fn add_reader(&mut self, reader: impl Read, path: impl AsRef<Path>) {
        let path = path.as_ref();
        self.add_text(text::read_from(reader, 0, path), path, false);
    }

    fn add_text(&mut self, text: Result<String>, path: &Path, is_on_disk: bool) {
        self.pending.files.push(path.into());
        if let Err(error) = text.and_then(|text| self.parse(&text, path, is_on_disk)) {
            self.pending.errors.push(error.in_file(path));
        }
    }

    fn parse(&mut self, text: &str, path: &Path, is_on_disk: bool) -> Result<()> {
        match text.trim_start().as_bytes() {
            [] => Err(Error::invalid("the file is empty")
                .with_fix("list sprites in it under a header such as file,x,y")),
            [b'<', ..] if !text.contains("<map") => Err(Error::invalid("this XML is no Tiled map")
                .with_fix("give the scene as a .tmx, CSV or JSON file")),
            [b'<', ..] if !is_on_disk => Err(Error::invalid(
                "a Tiled map cannot come from a pipe, as it refers to other files",
            )
            .with_fix("give its path")),
            [b'<', ..] => contain_panic(|| tmx::read(path, &self.options, &mut self.pending)),
            _ if looks_like_json(text) => json::read(text, self.options.origin, &mut self.pending),
            _ => csv::read(text, self.options.origin, &mut self.pending),
        }
    }

    /// Reads each distinct file once, in parallel, and places the sprites. Any bad sprite fails the
    /// whole scene.
    pub fn build(self) -> Result<Scene, Vec<Error>> {
        resolve::resolve(self.pending, &self.options)
    }
}

fn looks_like_json(text: &str) -> bool {
    match text.trim_start().as_bytes() {
        [b'{', ..] => true,
        // CSV may start with a title such as "[Level 1]".
        [b'[', b'{' | b']' | b' ' | b'\r' | b'\n' | b'\t', ..] => true,
        // JSON has no comments, but the error should say so.
        [b'/', b'/' | b'*', ..] => text.contains("\"sprites\""),
        _ => false,
    }
}
