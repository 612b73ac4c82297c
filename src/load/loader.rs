//! Resolves each file's options, and gives art that was read its hitboxes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::iproduct;

use super::known;
use super::names::NameCheck;
use super::read::read_file;
use super::stated::{Games, atlas_beside};
use crate::error::{Context, Error, Result, Warning};
use crate::files::globs::Glob;
use crate::files::paths;
use crate::hitboxes::{HitboxFile, Need, StoredArt, StoredHitboxes, assign};
use crate::options::{Group, Options, ReadOptions, Rules, Slicing};
use crate::source::{Frame, Source, SourceKind, aseprite, sniff};

/// All that says how art is loaded: flags, a project's rules, and what the caller needs of it.
///
/// It is made from [`Options`], from [`ReadOptions`], or by [`Project::loader`](crate::Project::loader).
#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// What holds where no flag or rule says otherwise.
    pub(crate) base: ReadOptions,
    pub(crate) flags: Options,
    pub(crate) project: Option<Arc<Rules>>,
    /// Art to leave out. Each glob may match from any folder of its path.
    pub(crate) exclusions: Vec<Glob>,
    pub(crate) need: Need,
    /// The project's hitbox file, once it has been needed.
    project_file: Arc<OnceLock<Result<Option<StoredHitboxes>>>>,
    pub(crate) games: Arc<Games>,
}

impl From<Options> for Loader {
    fn from(flags: Options) -> Self {
        Self {
            base: ReadOptions::default().with_slicing(Slicing::IfSheet),
            flags,
            ..Self::default()
        }
    }
}

impl From<&ReadOptions> for Loader {
    fn from(options: &ReadOptions) -> Self {
        Self {
            base: options.clone(),
            ..Self::default()
        }
    }
}

/// One file to read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    /// The one frame that is wanted.
    pub(crate) frame: Option<String>,
    pub(crate) options: Arc<ReadOptions>,
    /// The hitbox file that was named in its place.
    pub(crate) stored: Option<Arc<StoredHitboxes>>,
    /// Whether a search found it. It may then yet prove to be one of this crate's own pictures.
    pub(crate) is_found: bool,
    /// Whether frames that `stored` does not list are wanted too.
    pub(crate) wants_unlisted: bool,
}

impl Loader {
    /// The options for one file: the project's rules, overridden by the flags. Fails if they clash.
    pub(crate) fn options_for(&self, file: &Path) -> Result<Arc<ReadOptions>> {
        let mut options = self.flags.clone();
        if let Some(rules) = &self.project {
            options = rules
                .options(&rules.reaching(file), file)?
                .overlay(&self.flags);
            options.check_for_scene().in_file(file)?;
        }
        let mut options = options.applied_to(&self.base);
        options.has_hitboxes |= self.need != Need::IfAsked;
        options.skips_instances = self.project.is_some();
        let known = self.project_file().ok().flatten();
        let is_settled = known.is_some_and(|known| known::settle(known, file, &mut options));
        let is_open = !is_settled && matches!(options.slicing, Slicing::IfSheet | Slicing::Auto);
        if is_open && let Some((grid, _)) = self.games.cut_of(file) {
            grid.pin(&mut options);
        }
        // The library's own default is to read an image as it is.
        if self.base.slicing == Slicing::IfSheet
            && let Some(pivot) = self.games.single_pivot(file)
        {
            options.origin = options.origin.or(Some(pivot));
            options.is_one_sprite = true;
        }
        Ok(Arc::new(options))
    }

    /// Whether the project's hitbox file has this art.
    pub(super) fn knows(&self, file: &Path) -> bool {
        matches!(self.project_file(), Ok(Some(known)) if known.art_of(file).is_some())
    }

    /// For a file that the user has named. An image that has an atlas beside it stands for that atlas.
    pub(crate) fn named_input(&self, file: &Path, frame: Option<&str>) -> Result<Input> {
        let mut input = self.input(file)?;
        let is_undecided =
            input.options.slicing == Slicing::IfSheet && sniff::is_named_as_picture(file);
        // In a project, the rules say which files are art.
        let is_art = |file: &Path| self.project.iter().any(|rules| rules.reaches(file));
        if is_undecided
            && let Some(atlas) = atlas_beside(file)
            && (is_art(&atlas) || !is_art(file))
        {
            input = self.input(&atlas)?;
        }
        if is_undecided && frame.is_some_and(|frame| aseprite::has_slice(&input.path, frame)) {
            let options = Arc::make_mut(&mut input.options);
            options.slicing = Slicing::Slices;
            options.is_grid_found = true;
        }
        input.frame = frame.map(String::from);
        Ok(input)
    }

    /// For one sprite that the user has named. Without a frame, flags that cut sheets pass it by, so
    /// that a loose image can stand beside a cell of a sheet.
    pub(crate) fn sprite_input(&self, file: &Path, frame: Option<&str>) -> Result<Input> {
        if frame.is_some() || self.flag_options().slicing == Slicing::Whole {
            return self.named_input(file, frame);
        }
        let loader = Self {
            flags: self.flags.without(&[Group::Cutting]),
            ..self.clone()
        };
        let mut input = loader.named_input(file, None)?;
        if input.path != file {
            input.frame = Some("0".into());
        }
        Ok(input)
    }

    /// The options that the flags alone come to.
    pub(crate) fn flag_options(&self) -> ReadOptions {
        self.flags.applied_to(&self.base)
    }

    pub(crate) fn input(&self, path: &Path) -> Result<Input> {
        Ok(Input::new(path, self.options_for(path)?))
    }

    /// For files that a search has found.
    pub(crate) fn found_inputs(&self, files: Vec<Result<PathBuf>>) -> Vec<Result<Input>> {
        let input = |file: Result<PathBuf>| {
            let mut input = self.input(&file?)?;
            input.is_found = true;
            Ok(input)
        };
        files.into_iter().map(input).collect()
    }

    /// Whether the project file says that this shape of a game is right as it is.
    pub(crate) fn exempts(&self, scene: &Path, node: &str) -> bool {
        self.project.iter().any(|rules| rules.exempts(scene, node))
    }

    /// Whether some flag changes how hitboxes are made.
    pub(crate) fn has_flags(&self) -> bool {
        !self.flags.to_record().is_empty()
    }

    /// Art is read as its hitbox file records, but for flags that leave its frames as they are.
    pub(crate) fn stored_input(&self, stored: &Arc<StoredHitboxes>, art: &StoredArt) -> Input {
        use crate::options::Group::{Cutting, Frames, Origin, Poses, Roles, Solid, Sprite};
        let recorded = stored.options_of(art);
        let reading = recorded.only(&[Cutting, Frames, Solid, Origin, Poses, Sprite]);
        let flags = self.flags.without(&[Cutting, Frames, Roles]);
        let mut options = reading.overlay(&flags).applied_to(&self.base);
        stored.pin_cut(art, &mut options);
        options.has_hitboxes = true;
        options.skips_instances = stored.file.is_of_project();
        // A copy of the file must go on saying how its hitboxes were fitted.
        options.given = recorded
            .clone()
            .overlay(&flags.only(&[Solid, Origin, Sprite]));
        let mut input = Input::new(&art.path, options.into());
        input.stored = Some(stored.clone());
        input
    }

    /// What a named file stands for: itself, or if it is a hitbox file the art that it lists.
    pub(crate) fn inputs(&self, file: &Path, frame: Option<&str>) -> Result<Vec<Input>> {
        let Some(stored) = StoredHitboxes::open(file)?.map(Arc::new) else {
            return Ok(vec![self.named_input(file, frame)?]);
        };
        if frame.is_some() {
            return Ok(vec![self.entry_input(&stored, frame)?]);
        }
        if stored.art.is_empty() {
            return Err(Error::invalid("it lists no frames")
                .with_fix("export the hitboxes again")
                .in_file(file));
        }
        let input = |art: &StoredArt| self.stored_input(&stored, art);
        Ok(stored.art.iter().map(input).collect())
    }

    /// One frame of a hitbox file, by its key, its name or its place, or with `None` the only one.
    pub(crate) fn entry_input(
        &self,
        stored: &Arc<StoredHitboxes>,
        frame: Option<&str>,
    ) -> Result<Input> {
        let entry = stored.entry(frame)?;
        let file = paths::beside(&stored.path, &entry.file);
        let art = stored
            .art_of(&file)
            .ok_or_else(|| stored.error(&entry.name, "its art is gone".into()))?;
        Ok(Input {
            frame: Some(entry.name.clone()),
            ..self.stored_input(stored, art)
        })
    }

    /// Loads the one frame that `FILE` or `FILE#FRAME` means.
    pub(crate) fn load_frame(&self, sprite: &Path) -> Result<Source> {
        let (file, frame) = paths::split_frame(sprite);
        let input = match StoredHitboxes::open(&file)? {
            Some(stored) => self.entry_input(&Arc::new(stored), frame.as_deref())?,
            None => self.sprite_input(&file, frame.as_deref())?,
        };
        let mut source = input.read()?;
        source.want_only(&[shown_frame(&source, input.frame.as_deref())?.index]);
        self.give_hitboxes(&mut source, input.stored.as_deref())?;
        NameCheck::of(&source).of_hitbox_only().result()?;
        source.keep_wanted();
        Ok(source)
    }

    /// Attaches the hitboxes of `stored`, or else the project's, and assigns each wanted frame its own.
    pub(crate) fn give_hitboxes(
        &self,
        source: &mut Source,
        stored: Option<&StoredHitboxes>,
    ) -> Result<()> {
        match (stored, self.project_hitboxes()?) {
            (Some(stored), _) => stored.attach(source)?,
            (None, Some(stored)) if stored.is_current_for(source) => stored.attach(source)?,
            (None, Some(stored)) if stored.entries_of(source).iter().any(Option::is_some) => {
                let path = stored.path.display();
                let cause = format!("{path} is out of date for it, so it was fitted afresh");
                let warning = Warning::input(&source.file, cause).with_fix("run update");
                source.warnings.push(warning);
            }
            (None, _) => {}
        }
        assign(source, self.need)
    }

    /// The project's hitbox file, unless a flag changes how hitboxes are made.
    pub(crate) fn project_hitboxes(&self) -> Result<Option<&StoredHitboxes>> {
        if self.has_flags() {
            return Ok(None);
        }
        self.project_file()
    }

    /// In place of the one on disk.
    pub(crate) fn use_project_file(&mut self, stored: StoredHitboxes) {
        self.project_file = Arc::new(OnceLock::from(Ok(Some(stored))));
    }

    /// Hands over the project's hitbox file, if it has been read. It is read again if it is needed.
    pub(crate) fn take_project_file(&mut self) -> Option<HitboxFile> {
        let known = Arc::into_inner(std::mem::take(&mut self.project_file))?;
        Some(known.into_inner()?.ok()??.file)
    }

    fn project_file(&self) -> Result<Option<&StoredHitboxes>> {
        let read = || match self.project.as_ref().map(|rules| &rules.hitbox_file) {
            Some(path) if path.is_file() => {
                Ok(Some(StoredHitboxes::new(path, HitboxFile::read(path)?)))
            }
            _ => Ok(None),
        };
        let known = self.project_file.get_or_init(read).as_ref();
        known.map(Option::as_ref).map_err(Error::clone)
    }

    /// Whether the exclusions cover `path`, which is `searched` or lies in it. A glob must name
    /// something within `searched`, or the search of `ui/game` would find nothing without `ui`.
    pub(crate) fn excludes(&self, path: &Path, searched: &Path, is_folder: bool) -> bool {
        if self.exclusions.is_empty() {
            return false;
        }
        let absolute = paths::tidy(&std::path::absolute(path).unwrap_or_default());
        let depth = path
            .strip_prefix(searched)
            .map_or(0, |own| own.iter().count());
        let starts = absolute.ancestors().skip(1).chain([Path::new("")]);
        let tails = starts.filter_map(|start| absolute.strip_prefix(start).ok());
        iproduct!(tails, &self.exclusions).any(|(tail, glob)| {
            let above = tail.ancestors().nth(depth).unwrap_or(Path::new(""));
            let is_too_wide = above != Path::new("") && glob.covers(above, true);
            glob.covers(tail, is_folder) && !is_too_wide
        })
    }
}

impl Input {
    pub(crate) fn new(path: &Path, options: Arc<ReadOptions>) -> Self {
        Self {
            path: path.into(),
            options,
            ..Self::default()
        }
    }

    /// All its file's frames.
    pub(crate) fn read(&self) -> Result<Source> {
        read_file(&self.path, &self.options).map_err(|error| self.blame(error))
    }

    pub(crate) fn hitbox_file(&self) -> Option<Arc<Path>> {
        Some(self.stored.as_ref()?.path.clone())
    }

    /// Says which entry led to art that cannot be read.
    pub(crate) fn blame(&self, error: Error) -> Error {
        let Some(stored) = &self.stored else {
            return error;
        };
        let first = stored
            .art_of(&self.path)
            .map(|art| &stored.file.frames[art.entries[0]].name);
        let frame = self.frame.as_ref().or(first).cloned().unwrap_or_default();
        error.at_frame(&frame).in_file(&stored.path)
    }
}

/// The frame that a placed sprite shows. As in an engine, a sheet shows its first if none is named.
pub(crate) fn shown_frame<'a>(source: &'a Source, wanted: Option<&str>) -> Result<&'a Frame> {
    match (wanted, source.kind) {
        (None, SourceKind::Sheet) => source.frame(Some("0")),
        _ => source.frame(wanted),
    }
}
