//! A hitbox file beside its art: it finds each frame's entry, and gives the frame what that holds.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::AnimationEntry;
use super::animation_entry::frame_places;
use super::file::HitboxFile;
use super::frame_entry::FrameEntry;
use crate::error::{Context, Error, Result, Warning, WarningKind, list_names};
use crate::files::{paths, text};
use crate::fit::Fit;
use crate::geometry::Point;
use crate::hitboxes::roles::poses;
use crate::options::{Group, Options, ReadOptions, Slicing};
use crate::source::{Animation, Boxes, Frame, Maker, Source, Step, sniff};

const EXPORT_AGAIN: &str = "export this art's hitboxes again, or in a project run update";

/// A hitbox file at its path, with its entries found by their art.
#[derive(Debug)]
pub(crate) struct StoredHitboxes {
    pub(crate) path: Arc<Path>,
    pub(crate) file: HitboxFile,
    /// Each file of art, in the order in which the entries first name them.
    pub(crate) art: Vec<StoredArt>,
    /// Indices into `art`, by [`paths::identity`] and by their paths, which saves working that out.
    art_by_path: HashMap<PathBuf, usize>,
    /// See [`frame_places`].
    animation_frames: Vec<Arc<HashMap<usize, usize>>>,
    names: BTreeSet<String>,
    /// Indices into `art`, of the files that are not there.
    missing: OnceLock<Vec<usize>>,
}

#[derive(Debug, Default)]
pub(crate) struct StoredArt {
    pub(crate) path: PathBuf,
    /// Indices into the file's frames, and the first of each name.
    pub(crate) entries: Vec<usize>,
    by_name: HashMap<String, usize>,
    /// Indices into the file's animations that start with one of its frames.
    animations: Vec<usize>,
    /// An index into the file's `art_rules`.
    rules: Option<usize>,
}

impl StoredHitboxes {
    /// `None` if the file is not meant as a hitbox file, or cannot be opened at all.
    pub(crate) fn open(path: &Path) -> Result<Option<Self>> {
        let is_text = !sniff::is_named_as_picture(path)
            && sniff::open(path).is_ok_and(|opened| opened.is_text());
        // One with a comment at its top does not look like JSON, and the error should say why.
        let is_named_as_json = paths::extension(path) == "json" && path.is_file();
        if !is_text && !is_named_as_json {
            return Ok(None);
        }
        let text = text::read(path)?;
        if !HitboxFile::is_meant_by(&text) {
            return Ok(None);
        }
        let file = HitboxFile::parse(text).in_file(path)?;
        Ok(Some(Self::new(path, file)))
    }

    pub(crate) fn new(path: &Path, file: HitboxFile) -> Self {
        let mut art: Vec<StoredArt> = Vec::new();
        let mut art_by_path = HashMap::new();
        // People and their tools write `./`, backslashes, another case or the whole path. Working
        // each spelling out takes system calls, so it is done once.
        let mut by_spelling: HashMap<&str, usize> = HashMap::new();
        for (index, entry) in file.frames.iter().enumerate() {
            let place = *by_spelling.entry(&entry.file).or_insert_with(|| {
                let path = paths::beside(path, &entry.file);
                let identity = paths::identity(&path);
                let place = *art_by_path.entry(identity).or_insert(art.len());
                art_by_path.insert(path.clone(), place);
                if place == art.len() {
                    art.push(StoredArt {
                        path,
                        ..StoredArt::default()
                    });
                }
                place
            });
            let own = &mut art[place];
            own.entries.push(index);
            own.by_name.entry(entry.name.clone()).or_insert(index);
        }
        for (index, rules) in file.art_rules.iter().enumerate() {
            let by_identity =
                || art_by_path.get(&paths::identity(&paths::beside(path, &rules.file)));
            if let Some(&place) = by_spelling.get(rules.file.as_str()).or_else(by_identity) {
                art[place].rules = Some(index);
            }
        }
        let animation_frames = frame_places(&file.animations, &file.frames);
        for (index, (animation, places)) in
            file.animations.iter().zip(&animation_frames).enumerate()
        {
            if let Some(&entry) = animation.frames.iter().find_map(|frame| places.get(frame)) {
                art[by_spelling[file.frames[entry].file.as_str()]]
                    .animations
                    .push(index);
            }
        }
        let names = file.hitbox_names();
        Self {
            path: path.into(),
            file,
            art,
            art_by_path,
            animation_frames,
            names,
            missing: OnceLock::new(),
        }
    }

    /// This takes system calls, so it is asked once for each file and not for each frame.
    pub(crate) fn art_of(&self, file: &Path) -> Option<&StoredArt> {
        let place = self.art_by_path.get(file);
        Some(&self.art[*place.or_else(|| self.art_by_path.get(&paths::identity(file)))?])
    }

    pub(crate) fn missing_art(&self) -> impl Iterator<Item = &StoredArt> {
        let is_gone = |art: &StoredArt| !art.path.exists();
        let find = || self.art.iter().positions(is_gone).collect();
        let indices = self.missing.get_or_init(find);
        indices.iter().map(|&index| &self.art[index])
    }

    pub(crate) fn entries_for(&self, art: &StoredArt) -> impl Iterator<Item = &FrameEntry> {
        art.entries.iter().map(|&index| &self.file.frames[index])
    }

    /// The options by which the art was read and fitted.
    pub(crate) fn options_of(&self, art: &StoredArt) -> &Options {
        art.rules.map_or(&self.file.options, |index| {
            &self.file.art_rules[index].rules
        })
    }

    pub(crate) fn settled_fit(&self, art: &StoredArt) -> Option<Fit> {
        self.settled(art)?.resolve().roles.fit
    }

    fn settled(&self, art: &StoredArt) -> Option<&Options> {
        art.rules.map(|index| &self.file.art_rules[index].settled)
    }

    /// Makes `options` cut the art into the frames that are listed, whatever rule first found them.
    pub(crate) fn pin_cut(&self, art: &StoredArt, options: &mut ReadOptions) {
        let first = &self.file.frames[art.entries[0]];
        let is_whole = art.entries.len() == 1 && first.name == paths::stem(&art.path);
        if let Some(cut) = self.settled(art).filter(|cut| cut.has("grid")) {
            let found = cut.resolve();
            options.slicing = found.slicing;
            options.margin = found.margin;
            options.spacing = found.spacing;
            options.is_grid_found = true;
        } else if is_whole || options.slicing == Slicing::IfSheet {
            options.slicing = Slicing::Whole;
        } else if options.slicing == Slicing::Auto && first.size != (0, 0) {
            options.known_cells = Some((first.size.into(), art.entries.len()));
        }
    }

    /// For each frame of `source`, the index of its entry.
    pub(crate) fn entries_of(&self, source: &Source) -> Vec<Option<usize>> {
        let mut entries = Vec::new();
        for frames in source.frames_by_file() {
            let art = self.art_of(&frames[0].file);
            let entry_of = |frame: &Frame| art?.by_name.get(&frame.name).copied();
            entries.extend(frames.iter().map(entry_of));
        }
        entries
    }

    pub(crate) fn entry_of(&self, frame: &Frame) -> Option<&FrameEntry> {
        Some(&self.file.frames[*self.art_of(&frame.file)?.by_name.get(&frame.name)?])
    }

    /// The entry of the frame that has this `name` in the art at `file`.
    pub(crate) fn entry_mut(&mut self, file: &Path, name: &str) -> Result<&mut FrameEntry> {
        let art = self.art_of(file);
        match art.and_then(|art| art.by_name.get(name).copied()) {
            Some(index) => Ok(&mut self.file.frames[index]),
            None => Err(self.error(name, "it has no entry".into())),
        }
    }

    /// Whether its entries for `source` were made for this art, by these options.
    pub(crate) fn is_current_for(&self, source: &Source) -> bool {
        source.frames_by_file().all(|frames| {
            let Some(art) = self.art_of(&frames[0].file) else {
                return false;
            };
            let has_entry = |frame: &Frame| {
                let entry = art.by_name.get(&frame.name);
                entry.is_some_and(|&entry| self.file.frames[entry].is_for(&frame.mask))
            };
            let difference = self.options_of(art).difference(&frames[0].options.given);
            difference.is_none()
                && art.entries.len() == frames.len()
                && frames.iter().all(has_entry)
        })
    }

    /// Gives the wanted frames that have an entry its hitboxes and its origin, and gives `source`
    /// the file's animations. Fails for art of another size.
    pub(crate) fn attach(&self, source: &mut Source) -> Result<()> {
        let entries = self.entries_of(source);
        if entries.iter().all(Option::is_none) {
            return Ok(());
        }
        let mut changed = Vec::new();
        for (frame, entry) in source.frames.iter_mut().zip(&entries) {
            if let Some(index) = entry.filter(|_| frame.is_wanted) {
                let entry = &self.file.frames[index];
                self.attach_entry(entry, frame)?;
                if entry.awaits_review() || !entry.is_for(&frame.mask) {
                    changed.push(&entry.name);
                }
            }
        }
        // The hitbox file has taken the place of the art's slices, and has settled its cut.
        source.slice_names.clear();
        source.drop_warnings(&[WarningKind::Slices, WarningKind::Cut]);
        source.hitbox_names.clone_from(&self.names);
        self.attach_animations(source, &entries);
        if !changed.is_empty() && self.has_same_solid(source) {
            let cause = format!(
                "in {}, the art has changed since its hitbox was made",
                list_names(changed)
            );
            let fix = match self.file.is_of_project() {
                true => "see that the hitbox still fits, and run update --accept or update --refit",
                false => "see that the hitbox still fits, or export this art's hitboxes again",
            };
            source
                .warnings
                .push(Warning::input(&*self.path, cause).with_fix(fix));
        }
        Ok(())
    }

    /// A fingerprint says nothing of a mask that was made by another rule.
    fn has_same_solid(&self, source: &Source) -> bool {
        let solid_rule = |options: &Options| options.only(&[Group::Solid]).resolve().solid;
        let art = self.art_of(&source.frames[0].file);
        art.is_some_and(|art| solid_rule(self.options_of(art)) == source.options().solid)
    }

    fn attach_entry(&self, entry: &FrameEntry, frame: &mut Frame) -> Result<()> {
        let (width, height) = frame.mask.size();
        if entry.size != (0, 0) && entry.size != (width, height) {
            let (old_width, old_height) = entry.size;
            let file = frame.file.display();
            let cause = format!(
                "its hitbox was made for other art, of {old_width}x{old_height} px, and {file} is {width}x{height}"
            );
            return Err(self.error(&entry.name, cause));
        }
        // The top-left is what a file holds when nobody chose an origin, so each engine keeps its own.
        if (entry.origin != Point::default() || frame.pivot.is_some()) && width.min(height) > 0 {
            frame.pivot = Some(entry.origin.unscaled(Point::of_size((width, height))));
        }
        frame.stored = Some(Ok(Arc::new(Boxes {
            first: Some(entry.hitbox.clone()),
            first_name: entry.hitbox_name.clone(),
            further: entry.boxes.clone(),
            maker: Maker::HitboxFile(self.path.clone(), entry.key.clone()),
        })));
        Ok(())
    }

    /// `entries` has the index of each frame's entry.
    fn attach_animations(&self, source: &mut Source, entries: &[Option<usize>]) {
        let mut frame_of_entry: HashMap<usize, usize> = HashMap::new();
        for (place, entry) in entries.iter().enumerate() {
            frame_of_entry.extend(entry.map(|entry| (entry, place)));
        }
        let files = source.frames_by_file();
        let art = files.filter_map(|frames| self.art_of(&frames[0].file));
        let indices: BTreeSet<usize> = art.flat_map(|art| art.animations.clone()).collect();
        let own = std::mem::take(&mut source.animations);
        for index in indices {
            let entry @ AnimationEntry {
                name,
                frames,
                steps,
                ..
            } = &self.file.animations[index];
            let listed = &self.animation_frames[index];
            if let Some(Step { frame, .. }) =
                steps.iter().find(|step| !listed.contains_key(&step.frame))
            {
                let cause =
                    format!("the animation \"{name}\" plays frame {frame}, which has no entry");
                let warning = Warning::input(&*self.path, cause).with_fix("correct its steps");
                source.warnings.push(warning);
            }
            let place = |frame: usize| frame_of_entry.get(listed.get(&frame)?).copied();
            if let Some(stored) = Animation::placed(name, frames, steps, entry.repeat, &place) {
                let is_same =
                    |own: &&Animation| own.name == stored.name && own.frames == stored.frames;
                let own = own.iter().find(is_same).filter(|_| entry.has_default_steps);
                source.animations.push(own.cloned().unwrap_or(stored));
            }
        }
        if !source.parts.is_empty() {
            // The file lists each part's animations in turn.
            poses::rest_first(source, &source.options().roles);
        }
    }

    /// For an entry that does not suit the art.
    pub(crate) fn error(&self, frame: &str, cause: String) -> Error {
        Error::invalid(cause)
            .with_fix(EXPORT_AGAIN)
            .at_frame(frame)
            .in_file(&self.path)
    }

    /// The entry with this key, name or index, or with `None` the only one.
    pub(crate) fn entry(&self, wanted: Option<&str>) -> Result<&FrameEntry> {
        let all = &self.file.frames;
        let mut found = all.iter().collect_vec();
        found.retain(|entry| wanted.is_none_or(|key| entry.key == key));
        if found.is_empty() {
            found.extend(all.iter().filter(|entry| Some(&*entry.name) == wanted));
        }
        if found.is_empty() {
            found.extend(wanted.and_then(|wanted| all.get(wanted.parse::<usize>().ok()?)));
        }
        let cause = match (wanted, &found[..]) {
            (_, [only]) => return Ok(only),
            (None, _) => format!("it has {} frames", all.len()),
            (Some(wanted), []) => format!("it has no frame \"{wanted}\""),
            (Some(wanted), _) => format!("{} frames are called \"{wanted}\"", found.len()),
        };
        if found.is_empty() {
            found.extend(all);
        }
        let keys = list_names(found.iter().map(|entry| &entry.key));
        Err(Error::invalid(cause)
            .with_fix(format!("pick one as FILE#KEY from {keys}"))
            .in_file(&self.path))
    }
}
