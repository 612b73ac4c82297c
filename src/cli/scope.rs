//! What a command works on: its PATHs or its project, and the flags that override the rules.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};
use spritebounds::{Error, Project, ReadOptions, Settings};

use crate::console::Console;

/// The settings that some flags give. Each field is named after its flag.
pub fn settings_of(flags: &impl Serialize) -> Result<Settings, Error> {
    let mut settings = Settings::default();
    add_flags(&json!(flags), &mut settings)?;
    Ok(settings)
}

/// Several sets of flags come as a list.
fn add_flags(flags: &Value, settings: &mut Settings) -> Result<(), Error> {
    for set in flags.as_array().into_iter().flatten() {
        add_flags(set, settings)?;
    }
    let is_given = |value: &Value| ![json!(null), json!(false), json!([])].contains(value);
    for (key, value) in flags.as_object().into_iter().flatten() {
        if is_given(value) {
            settings.set(key, value)?;
        }
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct ProjectChoice {
    /// Ignore any spritebounds.toml in this folder or above it
    #[arg(long, help_heading = None)]
    no_project: bool,
}

impl ProjectChoice {
    pub fn project(&self) -> Result<Option<Project>, Error> {
        if self.no_project {
            Ok(None)
        } else {
            Project::find()
        }
    }

    /// The project that `file` lies in, or else the current folder's.
    pub fn project_around(&self, file: &Path) -> Result<Option<Project>, Error> {
        let folder = file.parent().filter(|_| !self.no_project);
        match folder.map(Project::find_from).transpose()?.flatten() {
            Some(project) => Ok(Some(project)),
            None => self.project(),
        }
    }
}

/// For a command that was given nothing to work on.
pub fn no_project_error(alternative: &str) -> Error {
    let name = Project::FILE_NAME;
    Error::invalid(format!(
        "there is no {name} in use here or in a folder above; {alternative}"
    ))
}

/// The options by which a project's art is read, or any art if there is none.
pub fn read_options(project: Option<&Project>, settings: &Settings) -> ReadOptions {
    project.map_or_else(
        || settings.read_options(),
        |project| project.read_options(settings),
    )
}

pub struct Scope {
    pub paths: Vec<PathBuf>,
    pub read: ReadOptions,
    pub settings: Settings,
    pub has_project: bool,
}

impl Scope {
    /// With no `paths`, it is all the project's art.
    pub fn new(
        paths: &[PathBuf],
        project: Option<Project>,
        settings: Settings,
        console: &mut Console,
    ) -> Result<Self, Error> {
        let paths = match &project {
            Some(project) if paths.is_empty() => {
                let (art, warnings) = project.art()?;
                console.collect(&warnings, &[]);
                art
            }
            None if paths.is_empty() => {
                return Err(no_project_error("name a PATH, or run spritebounds init"));
            }
            _ => paths.into(),
        };
        // In a project, a rule may give a flag what it needs.
        if project.is_none() {
            settings.check()?;
        }
        Ok(Self {
            paths,
            read: read_options(project.as_ref(), &settings),
            settings,
            has_project: project.is_some(),
        })
    }
}
