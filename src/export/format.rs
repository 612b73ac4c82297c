//! What an export format must say about itself, and what its writer is given.

use std::path::{Path, PathBuf};

use super::ExportOptions;
use super::file::File;
use crate::error::{Result, Warning, WarningKind};
use crate::files::paths;
use crate::fit::Fit;
use crate::format::count;
use crate::geometry::{Point, Shape, ShapeKind};
use crate::hitboxes::{FrameEntry, Sprite};
use crate::input::{HitboxInput, Unread};
use crate::mask::Solid;
use crate::source::{Frame, Role, Source};

pub(super) const TOP_LEFT: Point = Point::new(0.0, 0.0);
pub(super) const CENTER: Point = Point::new(0.5, 0.5);

/// All that the rest of the crate knows of a format. Each format's module has one.
pub(super) struct Format {
    /// As it is typed after `--to`.
    pub(super) name: &'static str,
    /// As a message calls it.
    pub(super) title: &'static str,
    /// That of its main files.
    pub(super) extension: &'static str,
    /// The shapes that it can hold, cheapest first.
    pub(super) shapes: &'static [ShapeKind],
    /// Whether one hitbox may have several of them.
    pub(super) unites_shapes: bool,
    /// The nearest shape that the engine can collide with, which encloses the art if it must.
    pub(super) adapt: fn(Shape, Fit) -> Shape,
    /// Whether a hitbox called `body` must be the first, which is the one that moves the sprite.
    pub(super) leads_with_body: bool,
    /// Where the engine puts a sprite's origin unless told otherwise, as fractions of the canvas.
    pub(super) default_origin: Point,
    /// Whether the engine may need new images of this art, so that its colours must be kept. `None`
    /// if the format never has images.
    pub(super) needs_images: Option<fn(&Source) -> bool>,
    /// Makes the files' contents. It writes nothing to disk.
    pub(super) write: fn(&Job, &mut Output) -> Result<()>,
}

impl Format {
    /// A frame's origin, as fractions of its canvas.
    pub(super) fn origin_of(&self, frame: &Frame, options: &ExportOptions) -> Point {
        options
            .origin
            .or(frame.pivot)
            .unwrap_or(self.default_origin)
    }
}

/// For [`Format::adapt`], in an engine that takes any numbers.
pub(super) fn as_fitted(shape: Shape, _: Fit) -> Shape {
    shape
}

/// For [`Format::needs_images`]: whether any frame is other than a whole image file.
pub(super) fn has_packed_frames(source: &Source) -> bool {
    !source.frames.iter().all(Frame::is_plain_image)
}

/// A sprite's hitboxes, beside the art that an engine draws for it.
pub(super) struct Subject<'a> {
    pub(super) art: &'a Source,
    pub(super) sprite: Sprite,
    pub(super) is_pixel_art: bool,
}

impl Subject<'_> {
    /// Whether its first hitbox is for `role`, be it fitted now or from a hitbox file.
    pub(super) fn has_first_role(&self, role: Role) -> bool {
        self.sprite
            .frames
            .iter()
            .any(|entry| entry.hitbox_name.as_deref() == Some(role.name()))
    }
    /// Each frame's file, as a path from `folder`.
    pub(super) fn files_from(&self, folder: &Path) -> Vec<String> {
        let mut files = Vec::new();
        // Working a path out takes system calls, and most frames share their file.
        for frames in self.art.frames.chunk_by(|a, b| a.file == b.file) {
            let file = paths::relative(&frames[0].file, folder);
            files.extend(std::iter::repeat_n(file, frames.len()));
        }
        files
    }
    pub(super) fn frames(&self) -> impl Iterator<Item = (&Frame, &FrameEntry)> {
        self.art.frames.iter().zip(&self.sprite.frames)
    }
}

/// What a writer is asked to write, and where.
pub(super) struct Job<'a> {
    pub(super) format: &'static Format,
    pub(super) options: &'a ExportOptions,
    /// The paths as the user gave them.
    pub(super) inputs: &'a [PathBuf],
    /// The hitbox files among them.
    pub(super) hitbox_files: Vec<&'a HitboxInput>,
    pub(super) subjects: Vec<Subject<'a>>,
    /// The files of art that gave no subject, as [`paths::identity`] spells them.
    pub(super) failed_art: Vec<PathBuf>,
    /// The earlier output's entries for these must be kept.
    pub(super) unread: Unread,
    pub(super) output: &'a Path,
    pub(super) is_folder: bool,
    /// A folder whose layout the outputs keep, whatever art there is in it.
    pub(super) root: Option<&'a Path>,
}

impl Job<'_> {
    pub(super) fn frames(&self) -> impl Iterator<Item = (&Frame, &FrameEntry)> {
        self.subjects.iter().flat_map(Subject::frames)
    }

    /// What made the subject's pixels solid: its hitbox file's rule, or else this export's.
    pub(super) fn solid_of(&self, subject: &Subject) -> Solid {
        let entry = subject.art.frames.first().and_then(Frame::entry);
        entry.map_or(self.options.read.solid, |entry| entry.read.solid)
    }
    /// The path for a format that has one file.
    pub(super) fn single_file(&self) -> PathBuf {
        if self.is_folder {
            self.output
                .join("hitboxes")
                .with_extension(self.format.extension)
        } else {
            self.output.into()
        }
    }
}

/// What a writer makes.
#[derive(Default)]
pub(super) struct Output {
    pub(super) files: Vec<File>,
    /// What could not be honoured.
    pub(super) warnings: Vec<Warning>,
}

impl Output {
    /// Says that the file at `path` keeps so many earlier `entries`, if it keeps any.
    pub(super) fn note_kept(&mut self, path: &Path, entries: usize) {
        if entries > 0 {
            let frames = count(entries, "frame");
            let cause =
                format!("kept the earlier hitboxes of {frames} whose art could not be read");
            let warning = Warning::new(WarningKind::Output, path, cause);
            self.warnings
                .push(warning.with_fix("mend that art and export again"));
        }
    }
}
