//! A tileset that an export has made. It is the user's to edit, so only the parts that still match
//! their marks are changed. Marks are custom properties, which Tiled keeps.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::element::Element;
use super::objects::{described, in_words, is_replaceable, objects_of, replace_objects};
use crate::engines::tiled::read::ALIGNMENTS;
use crate::engines::writer::mark::{MARK, Part, State, former_mark, is_mark_of};
use crate::engines::writer::{Earlier, File, Job, Output};
use crate::error::{Result, Warning};
use crate::files::{checksum, paths, xml};
use crate::format::hex_color;
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

const ANIMATION_MARK: &str = "spritebounds animation";
/// The property of a tile that holds its key.
pub(super) const NAME: &str = "name";
/// The property of a tile that says which frame its image is a copy of.
pub(super) const SOURCE: &str = "source";
const NO_ALIGNMENT: &str = "unspecified";

pub(super) struct Generated<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) path: PathBuf,
    pub(super) root: Element,
    earlier: Option<Earlier>,
    /// Whether it has no marks, and is known to hold no edit.
    is_untouched: bool,
    states: Vec<(State, String, &'a Path)>,
}

impl<'a> Generated<'a> {
    /// The tileset at `path` if it is ours, or else an empty one.
    pub(super) fn open(job: &'a Job, path: PathBuf, output: &mut Output) -> Result<Self> {
        // Tiled drops a checksum. In a project, the project file says whose the tileset is.
        let is_ours = |text: &str| {
            text.contains(&format!("name=\"{MARK}\""))
                || checksum::is_present(text)
                || (job.history.is_some() && text.contains("<tileset"))
        };
        let earlier = job.earlier(&path, is_ours, output)?;
        let name = xml::escape(&paths::stem(&path));
        let empty = format!(
            "{}\n<tileset version=\"1.8\" name=\"{name}\"/>\n",
            xml::DECLARATION
        );
        let root = match &earlier {
            Some(earlier) => {
                Element::parse(&earlier.text).map_err(|error| earlier.broken(error))?
            }
            None => Element::parse(&empty)?,
        };
        let is_untouched = earlier.as_ref().is_some_and(Earlier::is_untouched);
        Ok(Self {
            job,
            path,
            root,
            earlier,
            is_untouched,
            states: Vec::new(),
        })
    }

    pub(super) fn is_collection(&self) -> bool {
        self.root.child("image").is_none() && self.root.child("tile").is_some()
    }

    /// Gives a tile the shapes of `entry` and this animation, unless its own are hand-made.
    pub(super) fn write_tile(
        &mut self,
        id: u32,
        frame: &'a Frame,
        entry: &FrameEntry,
        animation: Option<Element>,
    ) {
        let has_marks = self.root.property(MARK).is_some();
        let tile = self.root.tile(id);
        let found = shapes_of(tile);
        let as_before = || {
            let before = self.job.as_before(frame, entry).filter(|_| !has_marks)?;
            Some(in_words(&before))
        };
        let mark = tile.property(MARK).map(String::from);
        let mark = mark.or_else(|| former_mark(&found, self.is_untouched, as_before));
        let fresh = in_words(entry);
        let (state, mark) = self.job.judge(&self.path, frame, [&found, &fresh], mark);
        if state.is_written() {
            replace_objects(tile, entry, &|_| true);
        }
        let has_shapes = !fresh.is_empty() || !shapes_of(tile).is_empty();
        tile.set_property(MARK, has_shapes.then_some(&mark));
        self.states.push((state, frame.name.clone(), &frame.file));

        let found = steps_of(tile.child("animation"));
        let fresh = steps_of(animation.as_ref());
        let mark = tile.property(ANIMATION_MARK).map(String::from);
        let mark = mark.or_else(|| former_mark(&found, self.is_untouched, || None));
        let part = Part {
            found: &found,
            mark: mark.as_deref(),
            fresh: &fresh,
            art: "",
        };
        let (state, mark) = part.judge(self.job.intent(&self.path, []));
        tile.set_property(ANIMATION_MARK, animation.is_some().then_some(&mark));
        if state.is_written() {
            tile.children.retain(|child| child.name != "animation");
            if let Some(animation) = animation {
                tile.add(animation, &[]);
            }
            self.states.push((state, frame.name.clone(), &frame.file));
        }
    }

    /// Whether a tile holds nothing of the user's.
    pub(super) fn is_as_written(&self, tile: &Element) -> bool {
        let matches = |name: &str, values: String| {
            tile.property(name)
                .map_or(values.is_empty(), |mark| is_mark_of(mark, &values))
        };
        let has_only_ours = tile.attributes().count() == 1
            && tile
                .properties()
                .all(|(name, _)| [NAME, SOURCE, MARK, ANIMATION_MARK].contains(&name))
            && objects_of(tile).all(|object| is_replaceable(object, &|_| true))
            && (tile.child("image").is_none() || tile.property(NAME).is_some());
        self.is_untouched
            || (has_only_ours
                && matches(MARK, shapes_of(tile))
                && matches(ANIMATION_MARK, steps_of(tile.child("animation"))))
    }

    /// `frames` are all that it holds.
    pub(super) fn finish(mut self, frames: impl Iterator<Item = &'a Frame>, output: &mut Output) {
        self.root.children.retain(|child| {
            child.name != "tile" || !child.children.is_empty() || child.attributes().count() > 1
        });
        // The tileset's own mark is the alignment that it was given.
        let had_marks = self.root.property(MARK).is_some();
        let alignment = self.alignment(frames, output);
        let found = self.root.get("objectalignment").unwrap_or(NO_ALIGNMENT);
        if self.is_untouched || self.root.property(MARK).unwrap_or(NO_ALIGNMENT) == found {
            self.root
                .set_unless("objectalignment", alignment, NO_ALIGNMENT);
        }
        self.root.set_property(MARK, Some(alignment));
        self.root.set_checksum(false);
        self.job.report(&self.path, &self.states, output);
        let is_current = self.states.iter().all(|part| part.0 == State::Current);
        let is_like = |old: Element| without_marks(old) == without_marks(self.root.clone());
        output.files.push(match &self.earlier {
            None => File::text(self.path, self.root.finish("")),
            // Marks alone are no reason to touch a file.
            Some(old)
                if !had_marks && is_current && Element::parse(&old.text).is_ok_and(is_like) =>
            {
                old.changed_to(old.text.clone())
            }
            Some(old) => old.changed_to(self.root.finish(&old.text)),
        });
    }

    /// Tiled has one origin for a whole tileset, at one of nine places. Anything else gets a warning.
    fn alignment(
        &self,
        frames: impl Iterator<Item = &'a Frame>,
        output: &mut Output,
    ) -> &'static str {
        let origins = frames.map(|frame| self.job.options.origin.or(frame.pivot));
        let origins = origins.dedup().collect_vec();
        let index = |fraction: f64| [0.0, 0.5, 1.0].iter().position(|&place| place == fraction);
        let name = match origins[..] {
            [] | [None] => Some(NO_ALIGNMENT),
            [Some(origin)] => index(origin.y)
                .zip(index(origin.x))
                .map(|(row, column)| ALIGNMENTS[row][column]),
            _ => None,
        };
        if name.is_none() {
            let cause = "Tiled has one origin for a tileset, at a corner, an edge's middle or the centre, so these were left out";
            output
                .warnings
                .push(Warning::output(&self.path, cause).with_fix("pick one with --origin"));
        }
        name.unwrap_or(NO_ALIGNMENT)
    }
}

/// Gives a tile, or the tileset at `tileset`, this image.
pub(super) fn set_image(
    owner: &mut Element,
    file: &Path,
    (width, height): (u32, u32),
    color_key: Option<[u8; 3]>,
    tileset: &Path,
) {
    let image = owner.child_or_new("image", &["objectgroup", "animation", "tile", "wangsets"]);
    image.set("source", paths::relative(file, paths::folder_of(tileset)));
    if let Some(key) = color_key {
        image.set("trans", hex_color(key));
    }
    image.set("width", width);
    image.set("height", height);
}

pub(super) fn shapes_of(tile: &Element) -> String {
    described(objects_of(tile).filter(|object| is_replaceable(object, &|_| true)))
}

fn steps_of(animation: Option<&Element>) -> String {
    let steps = animation.into_iter().flat_map(|own| &own.children);
    let values = steps.flat_map(|step| [step.get("tileid"), step.get("duration")]);
    values.map(Option::unwrap_or_default).join(" ")
}

fn without_marks(mut root: Element) -> String {
    root.set_checksum(false);
    root.set_property(MARK, None);
    for tile in &mut root.children {
        tile.set_property(MARK, None);
        tile.set_property(ANIMATION_MARK, None);
    }
    root.finish("").replace('\r', "")
}
