//! Looks at a folder of art, and proposes its project file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::survey::Survey;
use super::{characters, sheets, text};
use crate::error::{Error, Result};
use crate::files::Outputs;
use crate::parallel;
use crate::parallel::Progress;
use crate::project::file::Project;

/// A project file that is not written yet.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    /// Where it goes.
    pub file: PathBuf,
    /// What it holds.
    pub text: String,
    /// How many files of art it takes in.
    pub art: usize,
    /// How many of those it cuts into cells.
    pub sheets: usize,
    /// The images whose cut is in doubt, from its folder.
    pub doubtful: Vec<String>,
    /// The names of the sprites that it joins from several files.
    pub characters: Vec<String>,
    /// The globs that it excludes, each with the reason.
    pub excluded: Vec<(String, String)>,
    /// The folder that it exports Godot scenes to.
    pub export: Option<String>,
    /// The Godot project or the Unity prefabs whose own shapes it watches.
    pub(crate) watched: Option<String>,
}

impl Proposal {
    /// Reads all the art in `folder`, calling `progress(file count)` as each file is done.
    ///
    /// Fails if the folder has a project file already, or no art.
    pub fn for_folder(folder: impl AsRef<Path>, progress: Progress) -> Result<Self> {
        let folder = folder.as_ref();
        let file = crate::project::art::without_leading_dot(folder.join(Project::FILE_NAME));
        check_is_free(&file)?;
        let survey = Survey::of(folder)?;
        let look_at = |path: &String| {
            let verdict = sheets::look_at(path, &survey);
            progress(survey.art.len());
            (path.clone(), verdict)
        };
        let mut excluded: BTreeMap<String, String> = survey.skipped.clone();
        let mut art = Vec::new();
        for (path, verdict) in parallel::map(&survey.art, look_at) {
            match verdict {
                Ok(file) => art.push(file),
                Err(exclusion) => drop(excluded.insert(exclusion.glob(&path), exclusion.reason)),
            }
        }
        if art.is_empty() {
            let cause = match excluded.len() {
                0 => "this folder holds no image, animation or atlas",
                _ => "all in this folder looks like backgrounds, UI or fonts, or cannot be read",
            };
            return Err(Error::invalid(cause)
                .with_fix("name the folder of the game")
                .in_file(folder));
        }

        let characters = characters::join(&mut art, &survey);
        let names = characters
            .iter()
            .flat_map(|rule| rule.keys.first()?.1.as_str());
        let doubtful = art.iter().filter(|file| file.doubt.is_some());
        let mut proposal = Self {
            file,
            art: art.len(),
            sheets: art.iter().filter(|file| file.cut.is_some()).count(),
            doubtful: doubtful.map(|file| file.path.clone()).collect(),
            characters: names.map(String::from).collect(),
            excluded: excluded.into_iter().collect(),
            export: survey.godot.as_ref().and_then(|godot| godot.output.clone()),
            watched: survey.watched().next(),
            text: String::new(),
        };
        proposal.text = text::write(&proposal.excluded, &survey, &art, characters);
        Ok(proposal)
    }

    /// Writes the file, and returns its path. It never replaces one.
    pub fn save(&self) -> Result<PathBuf> {
        let mut outputs = Outputs::default();
        outputs.stage(&self.file, self.text.as_bytes())?;
        check_is_free(&self.file)?;
        outputs.commit()?;
        Ok(self.file.clone())
    }
}

fn check_is_free(file: &Path) -> Result<()> {
    if file.symlink_metadata().is_ok() {
        let error = Error::invalid("there is a project file already, and it is never replaced");
        return Err(error
            .with_fix("edit it and run update, or move it away first")
            .in_file(file));
    }
    Ok(())
}
