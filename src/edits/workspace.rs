//! Art with its hitboxes as they are now, and where each is kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::list::{Scope, base_of};
use super::parts::Parts;
use super::preview::Preview;
use crate::engines::games::is_scene;
use crate::error::{Error, Result, Warning, keep_errors};
use crate::files::paths;
use crate::geometry::Point;
use crate::hitboxes::{FrameEntry, Need, StoredHitboxes};
use crate::load::{Batch, Input, Loader};
use crate::options::Colors;
use crate::parallel;
use crate::project::Project;
use crate::source::{Frame, Source, SourceKind};

const TILED_EXTENSIONS: [&str; 4] = ["tsx", "tsj", "tmx", "tmj"];

/// What kind of file a frame's hitboxes are kept in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Home {
    /// The game's own scene or tileset.
    Game,
    /// A hitbox file that is no project's.
    File,
    /// The same, but the frame is not in it yet.
    Draft,
    Project,
}

pub(crate) struct Workspace {
    pub(crate) scope: Scope,
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) batch: Batch,
    pub(crate) sources: Vec<Source>,
    /// One for each frame of each source, in place of its colours.
    pub(crate) previews: Vec<Option<Preview>>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) errors: Vec<Error>,
    /// Whether the project's hitboxes are those that `update` has yet to write.
    pub(crate) awaits_update: bool,
    /// The hitbox file for art that is in none. A project has its own.
    draft_path: Option<PathBuf>,
    /// That file, if it is there.
    draft: Option<Arc<StoredHitboxes>>,
}

impl Workspace {
    /// Outside a project, plain art has its hitboxes in the `hitboxes.json` of `folder`.
    pub(crate) fn open(inputs: &[PathBuf], mut loader: Loader, folder: &Path) -> Self {
        loader.need = Need::Advice;
        loader.base.colors = Colors::Preview;
        let scope = Scope::new(inputs, &loader, folder);
        let mut warnings = Vec::new();
        let mut warn = |error: Error| {
            let file = error.file().unwrap_or(folder).to_path_buf();
            warnings.push(Warning::from_error(error, file));
        };

        let mut awaits_update = false;
        let (mut draft_path, mut draft) = (None, None);
        match loader.project.clone() {
            Some(rules) if rules.art.is_empty() => {}
            Some(rules) => match Project::updated_hitboxes(rules) {
                Ok(Some(updated)) => {
                    loader.use_project_file(updated);
                    awaits_update = true;
                }
                Ok(None) => {}
                Err(error) => warn(error),
            },
            None => match find_draft(folder) {
                Ok((path, stored)) => (draft_path, draft) = (Some(path), stored.map(Arc::new)),
                Err(error) => warn(error),
            },
        }
        let mut batch = Batch::find(inputs, loader);
        if let Some(draft) = &draft {
            batch = batch.with_inputs_replaced(|input, loader| as_drafted(input, draft, loader));
        }
        let mut errors = Vec::new();
        let with_previews = |mut source: Source| {
            let previews = parallel::map(&mut source.frames, |frame| {
                Some(Preview::of(&*frame.colors.take()?))
            });
            (source, previews)
        };
        let (sources, previews): (Vec<Source>, Vec<_>) =
            keep_errors(batch.read(with_previews), &mut errors)
                .into_iter()
                .unzip();
        Self {
            scope,
            inputs: inputs.into(),
            batch,
            sources,
            previews: previews.into_iter().flatten().collect(),
            warnings,
            errors,
            awaits_update,
            draft_path,
            draft,
        }
    }

    /// The workspace that a page was made from, as it is now.
    pub(crate) fn of_scope(scope: &Scope) -> Result<Self> {
        let (inputs, loader, folder) = scope.resolve()?;
        Ok(Self::open(&inputs, loader, &folder))
    }

    /// A path as a list of edits has it.
    pub(crate) fn spell(&self, path: &Path) -> String {
        paths::relative(path, base_of(&self.batch.loader))
    }

    /// Where the frame's hitboxes are kept, or why they cannot be changed.
    pub(crate) fn home_of<'a>(
        &'a self,
        source: &Source,
        frame: &'a Frame,
    ) -> Result<(Home, &'a Path), String> {
        let loader = &self.batch.loader;
        let is_games = source.is_games();
        if let Some((file, _)) = frame.entry() {
            return Ok(match self.project_entry(frame) {
                Some(entry) if entry.game_shapes_for.is_some() => (Home::Game, &frame.file),
                Some(_) => (Home::Project, file),
                None => (Home::File, file),
            });
        }
        if is_games && !frame.options.roles.is_asked_for() {
            if source.kind == SourceKind::Scene && frame.stored.is_none() {
                return Err("The game follows this sprite's pixels. To edit a mask, choose one there first.".into());
            }
            return Ok((Home::Game, &frame.file));
        }
        if loader.project.is_some() {
            return Err(match !loader.has_flags() {
                true => "This art is not in the project. To edit it, add it to spritebounds.toml.",
                false => {
                    "These are not the project's hitboxes. To edit those, leave out the flags."
                }
            }
            .into());
        }
        let path = self.draft_path.as_deref();
        let path = path.ok_or("The hitbox file cannot be read. The overview says why.")?;
        let is_listed = |draft: &Arc<StoredHitboxes>| draft.art_of(&frame.file).is_some();
        if self.draft.as_ref().is_some_and(is_listed) && !self.is_drafted(&frame.file) {
            let path = path.display();
            return Err(format!(
                "{path} has this art at another size or with other flags, so it cannot be edited here."
            ));
        }
        Ok((Home::Draft, path))
    }

    /// Whether the art was read as the draft has it.
    fn is_drafted(&self, file: &Path) -> bool {
        let mut inputs = self.batch.inputs();
        inputs.any(|input| input.path == file && input.wants_unlisted)
    }

    /// The frame's entry, if its hitboxes come from the project's hitbox file.
    pub(super) fn project_entry(&self, frame: &Frame) -> Option<&FrameEntry> {
        let stored = self.batch.loader.project_hitboxes().ok()??;
        let (file, _) = frame.entry()?;
        let is_projects =
            *stored.path == *file || paths::identity(&stored.path) == paths::identity(file);
        is_projects.then(|| stored.entry_of(frame))?
    }

    /// All that the frame has, whichever hitbox `--box` picks.
    pub(crate) fn parts_of(frame: &Frame, home: Option<Home>) -> Parts {
        let stored = frame.stored.clone().and_then(Result::ok);
        let stored = stored.filter(|_| home.is_some_and(|home| home != Home::Draft));
        let boxes = stored.or(frame.hitboxes.clone()).unwrap_or_default();
        let size = Point::of_size(frame.mask.size());
        Parts {
            boxes: Arc::unwrap_or_clone(boxes),
            origin: frame.pivot.map(|pivot| pivot.scaled(size)),
        }
    }

    /// The files and folders in which a change could change the page.
    pub(crate) fn watched(&self) -> Vec<PathBuf> {
        let mut files = self.batch.protected_files();
        files.extend(self.sources.iter().flat_map(Source::files));
        files.extend(self.errors.iter().filter_map(Error::file).map(Into::into));
        files.extend(self.inputs.iter().cloned());
        files.extend(self.draft_path.clone());
        if let Some(rules) = &self.batch.loader.project {
            files.extend([rules.file.clone(), rules.hitbox_file.clone()]);
        }
        // A folder changes when art is added to it.
        let top = paths::identity(base_of(&self.batch.loader));
        let mut all = std::collections::BTreeSet::new();
        for file in files.iter().map(|file| paths::identity(file)) {
            let folders = file.ancestors().skip(1).enumerate();
            let near = folders.take_while(|&(up, folder)| up == 0 || folder.starts_with(&top));
            all.extend(near.map(|(_, folder)| folder.to_path_buf()));
            all.insert(file);
        }
        all.into_iter().collect()
    }
}

/// `hitboxes.json`, unless another kind of file has that name, as a Phaser export does.
fn find_draft(folder: &Path) -> Result<(PathBuf, Option<StoredHitboxes>)> {
    let mut path = paths::tidy(&folder.join("hitboxes.json"));
    for number in 2.. {
        match StoredHitboxes::open(&path)? {
            None if path.exists() => path.set_file_name(format!("hitboxes-{number}.json")),
            stored => return Ok((path, stored)),
        }
    }
    Ok((path, None))
}

/// The input that reads the same art with the hitboxes in `draft`, if those are for it.
fn as_drafted(input: &Input, draft: &Arc<StoredHitboxes>, loader: &Loader) -> Option<Input> {
    let is_games =
        is_scene(&input.path) || TILED_EXTENSIONS.contains(&paths::extension(&input.path).as_str());
    if input.stored.is_some() || (is_games && !input.options.roles.is_asked_for()) {
        return None;
    }
    let art = draft.art_of(&input.path)?;
    let has_flags = loader.has_flags();
    if has_flags && draft.options_of(art).difference(&loader.flags).is_some() {
        return None;
    }
    let drafted = Input {
        path: input.path.clone(),
        frame: input.frame.clone(),
        wants_unlisted: true,
        ..loader.stored_input(draft, art)
    };
    let source = drafted.read().ok()?;
    let has_frame = |&entry: &usize| {
        let entry = &draft.file.frames[entry];
        let frame = source.frame(Some(&entry.name));
        frame.is_ok_and(|frame| [frame.mask.size(), (0, 0)].contains(&entry.size))
    };
    art.entries.iter().all(has_frame).then_some(drafted)
}
