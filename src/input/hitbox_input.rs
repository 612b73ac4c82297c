//! A hitbox file as an input. Its art is read as it was for the export.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::job::{Job, join_numbered};
use crate::error::{Error, Result, WarningKind, list_names};
use crate::files::{paths, text};
use crate::hitboxes::{ArtEntry, Entries, FrameEntry, HitboxFile};
use crate::mask::Solid;
use crate::source::{ReadOptions, Source, SourceKind, sniff};

#[derive(Debug)]
pub(crate) struct HitboxInput {
    pub(crate) path: Arc<Path>,
    pub(crate) file: HitboxFile,
    /// See [`HitboxFile::is_all_fitted`].
    pub(crate) is_all_fitted: bool,
    /// How its art is read: as the file records, but for what the caller has set.
    pub(crate) read: Arc<ReadOptions>,
    pub(super) entries: Entries,
    pub(super) known_names: Arc<BTreeSet<String>>,
    /// Indices into the file's animations, by the [`paths::identity`] of their art.
    pub(super) animations: HashMap<PathBuf, Vec<usize>>,
    /// For art that has rules of its own, by its path as written.
    pub(super) solids: HashMap<String, Solid>,
}

impl HitboxInput {
    /// `None` if the file is not meant as a hitbox file, or cannot be opened at all.
    pub(crate) fn open(path: &Path, options: &ReadOptions) -> Result<Option<Self>> {
        let is_text = !sniff::is_named_as_picture(path)
            && sniff::open(path).is_ok_and(|opened| opened.is_text());
        // One with a comment at its top does not look like JSON, and the error should say why.
        let is_named_as_json = paths::extension(path) == "json" && path.is_file();
        if !is_text && !is_named_as_json {
            return Ok(None);
        }
        let text = text::read(path)?;
        HitboxFile::is_meant_by(&text)
            .then(|| Self::parse(path, &text, options))
            .transpose()
    }

    /// The hitbox file of the project whose rules `options` have, if its hitboxes are to be used.
    pub(crate) fn of_project(options: &ReadOptions) -> Result<Option<Self>> {
        let path = options
            .project_rules()
            .and_then(|rules| rules.hitbox_file.as_ref());
        let path = path.filter(|path| path.is_file());
        path.map(|path| Self::parse(path, &text::read(path)?, options))
            .transpose()
    }

    pub(crate) fn parse(path: &Path, text: &str, options: &ReadOptions) -> Result<Self> {
        let file = HitboxFile::parse(text).map_err(|error| error.in_file(path))?;
        let is_all_fitted = file.is_all_fitted(text);
        Ok(Self {
            is_all_fitted,
            ..Self::new(path, file, options)
        })
    }

    pub(crate) fn new(path: &Path, file: HitboxFile, options: &ReadOptions) -> Self {
        let folder = paths::folder_of(path);
        let mut animations: HashMap<PathBuf, Vec<usize>> = HashMap::new();
        for (index, animation) in file.animations.iter().enumerate() {
            let art = paths::identity(&paths::resolve(folder, &animation.file));
            animations.entry(art).or_default().push(index);
        }
        let names = file.frames.iter().flat_map(FrameEntry::hitbox_names);
        let mut read = options_for_art(&file.options.read, options);
        read.roles = file.options.choice.by_role.clone().unwrap_or_default();
        read.roles.roles.clear();
        read.skips_ruled_roles = true;
        let solid_of = |art: &ArtEntry| (art.file.clone(), art.settings().read_options().solid);
        // Each takes some system calls for every file.
        let (rules, entries) = rayon::join(
            || file.rules(folder, |recorded| options_for_art(recorded, options)),
            || Entries::new(&file.frames, folder),
        );
        read.rules = rules;
        Self {
            path: path.into(),
            is_all_fitted: false,
            read: Arc::new(read),
            entries,
            known_names: Arc::new(names.cloned().collect()),
            animations,
            solids: file.art_rules.iter().map(solid_of).collect(),
            file,
        }
    }

    pub(crate) fn art_files(&self) -> Vec<PathBuf> {
        self.entries
            .files()
            .iter()
            .map(|art| art.path.clone())
            .collect()
    }

    /// One for each source of its art.
    pub(super) fn jobs(&self) -> Vec<Job> {
        let jobs: Vec<Job> = self.art_files().into_iter().map(Job::Named).collect();
        if jobs.is_empty() {
            let error = Error::invalid("it lists no frames").with_fix("export the hitboxes again");
            return vec![Job::Failed(error.in_file(&self.path))];
        }
        join_numbered(jobs, &self.read)
    }

    /// Reads one of [`HitboxInput::jobs`].
    pub(super) fn read_job(&self, job: &Job) -> Vec<Result<Source>> {
        let attach = |art: Result<Source>| {
            let mut source = art.map_err(|error| self.art_error(error))?;
            self.attach(&mut source)?;
            Ok(source)
        };
        job.read(&self.read).into_iter().map(attach).collect()
    }

    /// The frames and animations of all its art.
    pub(super) fn read_as_one(&self) -> Result<Source> {
        let mut all = Source::new(&self.path, SourceKind::Atlas);
        for source in self.jobs().iter().flat_map(|job| self.read_job(job)) {
            all.append(source?);
        }
        Ok(all)
    }

    /// The frame with this key, name or index, or with `None` the only frame.
    pub(crate) fn read_frame(&self, wanted: Option<&str>) -> Result<Source> {
        let entry = self.entry(wanted)?;
        let options = ReadOptions {
            wanted_frames: HashSet::from([entry.name.clone()]),
            ..ReadOptions::clone(&self.read)
        };
        let art = Source::read_art(&self.art_of(entry), &options);
        let mut source = art.map_err(|error| self.art_error(error))?;
        let (frame, warnings) = self.frame_of(entry, &source)?;
        source.reduce_to(vec![frame]);
        drop_slice_hints(&mut source);
        source.warnings.extend(warnings);
        Ok(source)
    }

    pub(crate) fn art_of(&self, entry: &FrameEntry) -> PathBuf {
        paths::resolve(paths::folder_of(&self.path), &entry.file)
    }

    /// The entry with this key, name or index, or with `None` the only one.
    pub(crate) fn entry(&self, wanted: Option<&str>) -> Result<&FrameEntry> {
        let all = &self.file.frames;
        let matching = |is_match: &dyn Fn(&FrameEntry) -> bool| -> Vec<&FrameEntry> {
            all.iter().filter(|entry| is_match(entry)).collect()
        };
        let mut found =
            matching(&|entry| wanted.is_none_or(|wanted| entry.key_or_default() == wanted));
        if found.is_empty() {
            found = matching(&|entry| Some(entry.name.as_str()) == wanted);
        }
        if found.is_empty() {
            found.extend(wanted.and_then(|wanted| all.get(wanted.parse::<usize>().ok()?)));
        }
        let (cause, choices) = match (wanted, &found[..]) {
            (_, [only]) => return Ok(only),
            (None, _) => (format!("it has {} frames", all.len()), found),
            (Some(wanted), []) => (
                format!("it has no frame \"{wanted}\""),
                all.iter().collect(),
            ),
            (Some(wanted), _) => (
                format!("{} frames are called \"{wanted}\"", found.len()),
                found,
            ),
        };
        let keys: Vec<String> = choices
            .into_iter()
            .map(FrameEntry::key_or_default)
            .collect();
        let fix = format!(
            "pick one as FILE#KEY from {}",
            list_names(keys.iter().map(String::as_str))
        );
        Err(Error::invalid(cause).with_fix(fix).in_file(&self.path))
    }

    /// Says which entry led to art that cannot be read.
    pub(crate) fn art_error(&self, error: Error) -> Error {
        let art = error.file().and_then(|file| self.entries.of_file(file));
        match art {
            Some(art) => error
                .at_frame(&self.file.frames[art.entries[0]].name)
                .in_file(&self.path),
            None => error,
        }
    }
}

fn options_for_art(recorded: &ReadOptions, asked: &ReadOptions) -> ReadOptions {
    // A role's threshold comes with fitting, and nothing of a hitbox file is fitted.
    let without_roles = Solid {
        auto_threshold: asked.solid.auto_threshold && !asked.has_roles(),
        ..asked.solid
    };
    let has_own_rule = without_roles != Solid::default();
    ReadOptions {
        solid: if has_own_rule {
            asked.solid
        } else {
            recorded.solid
        },
        max_pixels: if asked.max_pixels == ReadOptions::default().max_pixels {
            recorded.max_pixels
        } else {
            asked.max_pixels
        },
        colors: asked.colors,
        hitbox: asked.hitbox.clone(),
        ..recorded.clone()
    }
}

/// The hitbox file has taken the place of the art's slices.
pub(super) fn drop_slice_hints(source: &mut Source) {
    source.slice_names.clear();
    source
        .warnings
        .retain(|warning| warning.kind != WarningKind::Slices);
}
