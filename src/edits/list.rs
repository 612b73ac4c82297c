//! The list of edits that the page makes, whose format is in `docs/report.md`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::files::globs::Glob;
use crate::files::{json, paths};
use crate::load::Loader;
use crate::options::Options;
use crate::project::Project;

const FORMAT: &str = "spritebounds-edits";
/// It stays 1 while every change is an added field.
const VERSION: u32 = 1;

#[derive(Deserialize)]
pub(crate) struct EditList {
    pub(crate) scope: Scope,
    pub(crate) edits: Vec<Edit>,
}

/// One part of one frame, with what it started from.
#[derive(Deserialize)]
pub(crate) struct Edit {
    /// The frame's art, its name there, and the file that its hitboxes are kept in.
    pub(crate) file: String,
    pub(crate) name: String,
    pub(super) home: String,
    pub(crate) part: String,
    /// Of the art that it was made on.
    pub(super) fingerprint: String,
    /// The values that it may replace: the page's, and those of earlier downloads.
    pub(super) from: Vec<Value>,
    pub(super) to: Value,
    /// If an earlier download had it too: when that was, in ms since 1970.
    pub(super) downloaded: Option<f64>,
}

/// How to load the page's art again. Paths start at the project's folder, or else at the current one.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Scope {
    in_project: bool,
    paths: Vec<String>,
    /// Where art that has no hitbox file gets one.
    folder: String,
    options: Map<String, Value>,
    exclude: Vec<String>,
    #[serde(rename = "box")]
    hitbox: Option<String>,
}

impl EditList {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let header: Value = json::parse(text)?;
        if header["format"] != FORMAT {
            return Err(Error::invalid("this is no list of edits")
                .with_fix("name the file that Save downloads in a report"));
        }
        if header["version"].as_f64() != Some(VERSION.into()) {
            let cause = format!("this release reads only version {VERSION} of a list of edits");
            return Err(Error::invalid(cause).with_fix("install a newer spritebounds"));
        }
        json::parse(text)
    }
}

impl Scope {
    pub(super) fn new(inputs: &[PathBuf], loader: &Loader, folder: &Path) -> Self {
        let base = base_of(loader);
        let spell = |input: &PathBuf| match paths::split_frame(input) {
            (file, Some(frame)) => format!("{}#{frame}", paths::relative(&file, base)),
            (file, None) => paths::relative(&file, base),
        };
        let globs = loader.exclusions.iter();
        Self {
            in_project: loader.project.is_some(),
            paths: inputs.iter().map(spell).collect(),
            folder: paths::relative(paths::or_current(folder), base),
            options: loader.flags.to_record(),
            exclude: globs.map(|glob| glob.text.clone()).collect(),
            hitbox: loader.base.hitbox.clone(),
        }
    }

    /// The paths, their loader, and the folder for a new hitbox file.
    pub(super) fn resolve(&self) -> Result<(Vec<PathBuf>, Loader, PathBuf)> {
        let flags = Options::from_record(&mut self.options.clone())?;
        let mut loader = if self.in_project {
            let missing = Error::invalid("these edits are for a project, and there is none here")
                .with_fix("run this in the project's folder");
            Project::find("")?.ok_or(missing)?.loader(flags)
        } else {
            Loader::from(flags)
        };
        loader.base.hitbox.clone_from(&self.hitbox);
        for glob in &self.exclude {
            loader.exclusions.push(Glob::with_contents(glob)?);
        }
        let path_of = |written: &String| paths::resolve(base_of(&loader), written);
        let inputs = self.paths.iter().map(path_of).collect();
        let folder = path_of(&self.folder);
        Ok((inputs, loader, folder))
    }
}

/// The folder at which the paths in a list start.
pub(super) fn base_of(loader: &Loader) -> &Path {
    let project_file = loader.project.as_ref().map(|rules| &rules.file);
    project_file.map_or(Path::new(""), |file| paths::folder_of(file))
}
