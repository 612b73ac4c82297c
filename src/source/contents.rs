//! What one file holds.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::color_key::Suspect;
use super::{Animation, Frame, Grid, Layout, Step};
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::mask::{Mask, Region};
use crate::options::ReadOptions;
use crate::sorting::Sorting;
use crate::union_find::UnionFind;

/// How a file stores its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SourceKind {
    /// One image that is one frame.
    #[default]
    Still,
    /// One image that was sliced.
    Sheet,
    /// A GIF, APNG, WebP or Aseprite file.
    Animated,
    /// Named frames: those of an atlas, a run of numbered files, or one frame that was picked.
    Atlas,
    Tileset,
    /// The sprites of a game's scene that have collision shapes.
    Scene,
}

/// The frames of one file, or of one run of numbered files.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The file as it was named; for a run of numbered files, their folder.
    pub file: PathBuf,
    /// Its frames, empty ones included.
    pub frames: Vec<Frame>,
    /// Its animations.
    pub animations: Vec<Animation>,
    /// How it was cut, if it is a sheet.
    pub layout: Option<Layout>,
    /// What looks wrong in it.
    pub warnings: Vec<Warning>,
    pub(crate) kind: SourceKind,
    /// All the images that an atlas names, whether or not a frame is taken from them.
    pub(crate) pages: Vec<PathBuf>,
    /// An atlas's bad entries, by the indices of the blank frames that hold their places.
    pub(crate) faults: BTreeMap<usize, Error>,
    /// Whether some of its frames could not be read, and are left out.
    pub(crate) is_incomplete: bool,
    /// The names of the stored hitboxes on any of its frames.
    pub(crate) hitbox_names: BTreeSet<String>,
    /// Whether it is one image with many sprites, on no grid that was found.
    pub(crate) is_scattered: bool,
    /// Whether the game fits its own shapes to this art by itself.
    pub(crate) has_automatic_shapes: bool,
    /// The colour key that it seems to need.
    pub(crate) suspected_key: Option<Suspect>,
    /// The names of all its Aseprite slices, whether or not they were taken as hitboxes.
    pub(crate) slice_names: Vec<String>,
    /// The names of its Aseprite layers.
    pub(crate) layer_names: Vec<String>,
    /// For a sprite that was joined from several files: each one, and the index of its first frame.
    pub(crate) parts: Vec<(PathBuf, usize)>,
}

impl Source {
    pub(crate) fn new(file: &Path, kind: SourceKind) -> Self {
        Self {
            file: file.into(),
            kind,
            ..Self::default()
        }
    }

    /// How its first frame was read. Its hitboxes are chosen by these.
    pub(crate) fn options(&self) -> Arc<ReadOptions> {
        let first = self.frames.first();
        first.map(|frame| frame.options.clone()).unwrap_or_default()
    }

    /// Its frames, a file at a time.
    pub(crate) fn frames_by_file(&self) -> impl Iterator<Item = &[Frame]> {
        self.frames.chunk_by(|a, b| a.file == b.file)
    }

    /// The frames that have a solid pixel.
    pub(crate) fn drawn(&self) -> impl Iterator<Item = &Frame> + Clone {
        self.frames.iter().filter(|frame| frame.is_drawn())
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.layout.as_ref()?.grid
    }

    /// Gives each frame its index.
    pub(crate) fn number_frames(&mut self) {
        for (index, frame) in self.frames.iter_mut().enumerate() {
            frame.index = index;
        }
    }

    pub(crate) fn drop_warnings(&mut self, kinds: &[WarningKind]) {
        self.warnings.retain(|each| !kinds.contains(&each.kind));
    }

    /// Leaves out its bad entries, and returns their errors.
    pub(crate) fn take_faults(&mut self) -> Vec<Error> {
        let faults = std::mem::take(&mut self.faults);
        if !faults.is_empty() {
            self.retain(|frame| !faults.contains_key(&frame.index));
            self.number_frames();
            self.is_incomplete = true;
        }
        let mut errors: Vec<Error> = faults.into_values().collect();
        // All the frames of a missing image have the same one.
        errors.dedup();
        errors
    }

    /// Marks the frames at these indices as the ones in use. Bad entries among the others do no harm.
    pub(crate) fn want_only(&mut self, indices: &[usize]) {
        for frame in &mut self.frames {
            frame.is_wanted = false;
        }
        for &index in indices {
            self.frames[index].is_wanted = true;
        }
        self.faults.clear();
    }

    /// Drops the frames that are not in use. One frame by itself is no animation.
    pub(crate) fn keep_wanted(&mut self) {
        if self.frames.len() > 1 && self.frames.iter().filter(|frame| frame.is_wanted).count() == 1
        {
            self.animations.clear();
        }
        self.retain(|frame| frame.is_wanted);
    }

    /// Keeps some of its frames, and the steps of its animations that show them.
    fn retain(&mut self, keep: impl Fn(&Frame) -> bool) {
        let kept = self.frames.iter().positions(&keep);
        let new_places: HashMap<usize, usize> = kept.zip(0..).collect();
        if new_places.len() == self.frames.len() {
            return;
        }
        let renumber =
            |animation| self.renumbered(animation, &|place| new_places.get(&place).copied());
        self.animations = self.animations.iter().filter_map(renumber).collect();
        self.frames.retain(keep);
        // Animations go by place. Without any, a frame keeps the index that it has in its art.
        if !self.animations.is_empty() {
            self.number_frames();
        }
        // That other frames are empty is of no concern.
        if !self.frames.iter().any(|frame| frame.mask.is_empty()) {
            self.drop_warnings(&[WarningKind::Empty]);
        }
        if self.kind == SourceKind::Sheet {
            self.kind = SourceKind::Atlas;
        }
        self.layout = None;
    }

    /// The animation once its frames have other places. `None` if none has one.
    fn renumbered(
        &self,
        animation: &Animation,
        place: &dyn Fn(usize) -> Option<usize>,
    ) -> Option<Animation> {
        Animation::placed(
            &animation.name,
            &animation.frames,
            &self.steps_of(animation),
            animation.repeat,
            place,
        )
    }

    /// Takes on the frames and animations of `other`, after its own.
    pub(crate) fn append(&mut self, mut other: Self) {
        let shift = self.frames.len();
        for animation in &other.animations {
            self.animations
                .extend(other.renumbered(animation, &|place| Some(place + shift)));
        }
        for mut frame in other.frames {
            frame.index = self.frames.len();
            self.frames.push(frame);
        }
        self.warnings.append(&mut other.warnings);
        self.pages.append(&mut other.pages);
        self.slice_names.append(&mut other.slice_names);
        self.hitbox_names.append(&mut other.hitbox_names);
        self.layer_names.append(&mut other.layer_names);
    }

    /// The file that gave the frame at `index`, and the index of that file's first frame.
    pub(crate) fn part_of(&self, index: usize) -> (&Path, usize) {
        let reached = self.parts.partition_point(|&(_, first)| first <= index);
        self.parts[..reached]
            .last()
            .map_or((&self.file, 0), |(file, first)| (file, *first))
    }

    /// The indices of its frames, with those that share an animation together.
    pub(crate) fn groups(&self) -> Vec<Vec<usize>> {
        let mut sets = UnionFind::new(self.frames.len());
        for animation in &self.animations {
            for pair in animation.frames.windows(2) {
                sets.join(pair[0], pair[1]);
            }
        }
        let mut groups = vec![Vec::new(); self.frames.len()];
        for index in 0..self.frames.len() {
            groups[sets.find(index)].push(index);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// Every file that it is made from, all of an atlas's images and its hitbox file included.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<&Path> = self
            .frames
            .iter()
            .flat_map(|frame| {
                [
                    Some(&*frame.file),
                    frame.image.as_deref(),
                    Some(frame.hitbox_file()),
                ]
            })
            .flatten()
            .chain(self.pages.iter().map(PathBuf::as_path))
            .collect();
        files.order_by_key(|file| file.as_os_str());
        files.dedup_by_key(|file| file.as_os_str());
        files.into_iter().map(Path::to_path_buf).collect()
    }

    fn masks_of<'a>(&'a self, animation: &'a Animation) -> impl Iterator<Item = &'a Mask> {
        animation
            .frames
            .iter()
            .filter_map(|&index| self.frames.get(index))
            .map(|frame| &frame.mask)
    }

    /// One pass of `animation`, in the order in which it plays. A step whose file gives it no
    /// duration lasts a tenth of a second.
    pub fn steps_of(&self, animation: &Animation) -> Vec<Step> {
        let step = |(place, frame): (usize, usize)| {
            let own = animation
                .durations
                .get(place)
                .copied()
                .filter(|&duration| duration > 0.0);
            let duration = own.unwrap_or(self.frames.get(frame)?.shown_for());
            Some(Step { frame, duration })
        };
        animation
            .playback()
            .into_iter()
            .enumerate()
            .filter_map(step)
            .collect()
    }

    /// Every pixel that is solid in some frame of `animation`. A shape fitted to it is stable.
    pub fn union_of(&self, animation: &Animation) -> Mask {
        Mask::union(self.masks_of(animation))
    }

    /// The farthest, in px, that an edge of the per-frame rect moves from one frame of `animation`
    /// to the next, the step from its end to its start included. Empty frames are passed over.
    pub fn jump_of(&self, animation: &Animation) -> u32 {
        let edges = |rect: Region| [rect.x, rect.y, rect.right(), rect.bottom()];
        let rects: Vec<Region> = self.masks_of(animation).filter_map(Mask::rect).collect();
        // A ping-pong turns back at its end, and never steps from there to its start.
        let steps = rects
            .len()
            .saturating_sub(animation.direction.is_ping_pong().into());
        let mut jump = 0;
        for step in 0..steps {
            let from = edges(rects[step]);
            let to = edges(rects[(step + 1) % rects.len()]);
            for (from, to) in from.into_iter().zip(to) {
                jump = jump.max(from.abs_diff(to));
            }
        }
        jump
    }

    /// The frame with this name, or else this index, or with `None` the only frame.
    pub fn frame(&self, wanted: Option<&str>) -> Result<&Frame> {
        let found = match (wanted, &self.frames[..]) {
            (Some(wanted), _) => self.find_frame(wanted),
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        let frame = found.ok_or_else(|| self.no_such_frame(wanted).in_file(&self.file))?;
        self.faults
            .get(&frame.index)
            .map_or(Ok(frame), |fault| Err(fault.clone()))
    }

    /// Whether its own file is where the game keeps hitboxes.
    pub(crate) fn is_games(&self) -> bool {
        let has_own = |frame: &Frame| matches!(&frame.stored, Some(Ok(boxes)) if boxes.maker == super::Maker::Game && boxes.first.is_some());
        matches!(self.kind, SourceKind::Scene | SourceKind::Tileset)
            || self.frames.iter().any(has_own)
    }

    fn find_frame(&self, wanted: &str) -> Option<&Frame> {
        let by_name = self.frames.iter().find(|frame| frame.name == wanted);
        let by_index = || {
            // Spreadsheets write 3 as 3.0.
            let index: usize = wanted.strip_suffix(".0").unwrap_or(wanted).parse().ok()?;
            self.frames.get(index)
        };
        // Packers often keep the original file's extension in the name.
        let has_stem = |frame: &&Frame| {
            frame
                .name
                .rsplit_once('.')
                .is_some_and(|(stem, _)| stem == wanted)
        };
        by_name
            .or_else(by_index)
            .or_else(|| self.frames.iter().find(has_stem))
    }

    fn no_such_frame(&self, wanted: Option<&str>) -> Error {
        let names = list_names(self.frames.iter().map(|frame| frame.name.as_str()));
        let count = self.frames.len();
        match wanted {
            None => Error::invalid(format!("it has {count} frames"))
                .with_fix(format!("pick one as FILE#NAME or FILE#INDEX from {names}")),
            Some(wanted) if self.kind == SourceKind::Still => {
                Error::invalid(format!("it has no frame \"{wanted}\", being one image"))
                    .with_fix("slice it with --grid")
            }
            Some(wanted) => Error::invalid(format!("it has no frame \"{wanted}\"")).with_fix(
                format!("pick an index below {count} or a name from {names}"),
            ),
        }
    }
}
