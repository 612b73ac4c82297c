//! What an export format must say about itself, and what its writer is given.

use std::path::{Path, PathBuf};

use super::earlier::{Force, History};
use super::file::File;
use crate::error::{Error, Result, Warning};
use crate::files::unread::Unread;
use crate::fit::Fit;
use crate::format::count;
use crate::geometry::{Point, Shape, ShapeKind};
use crate::hitboxes::{FrameEntry, Sprite, StoredHitboxes};
use crate::options::{Options, ReadOptions, Role};
use crate::source::{Frame, Source};

pub(crate) const TOP_LEFT: Point = Point::new(0.0, 0.0);
pub(crate) const CENTER: Point = Point::new(0.5, 0.5);

/// All that the rest of the crate knows of a format. Each format's module has one.
pub(crate) struct Format {
    /// As it is typed after `--to`.
    pub(crate) name: &'static str,
    /// As a message calls it.
    pub(crate) title: &'static str,
    /// That of its main files.
    pub(crate) extension: &'static str,
    /// The shapes that it can hold, cheapest first.
    pub(crate) shapes: &'static [ShapeKind],
    /// Whether one hitbox may have several of them.
    pub(crate) unites_shapes: bool,
    /// The nearest shape that the engine can collide with, which encloses the art if it must.
    pub(crate) adapt: fn(Shape, Fit) -> Shape,
    /// Whether a hitbox called `body` must be the first, which is the one that moves the sprite.
    pub(crate) leads_with_body: bool,
    /// Where the engine puts a sprite's origin unless told otherwise, as fractions of the canvas.
    pub(crate) default_origin: Point,
    /// Whether the engine may need new images of this art, so that its colours must be kept. `None`
    /// if the format never has images.
    pub(crate) needs_images: Option<fn(&Source) -> bool>,
    /// Makes the files' contents. It writes nothing to disk.
    pub(crate) write: fn(&Job, &mut Output) -> Result<()>,
}

impl Format {
    /// A frame's origin, as fractions of its canvas.
    pub(crate) fn origin_of(&self, frame: &Frame, options: &WriteOptions) -> Point {
        options
            .origin
            .or(frame.pivot)
            .unwrap_or(self.default_origin)
    }
}

/// For [`Format::adapt`], in an engine that takes any numbers.
pub(crate) fn as_fitted(shape: Shape, _: Fit) -> Shape {
    shape
}

/// For [`Format::needs_images`]: whether any frame is other than a whole image file.
pub(crate) fn has_packed_frames(source: &Source) -> bool {
    !source.frames.iter().all(Frame::is_plain_image)
}

/// A sprite's hitboxes, beside the art that an engine draws for it.
#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) art: Source,
    pub(crate) sprite: Sprite,
    pub(crate) is_pixel_art: bool,
}

impl Subject {
    /// Whether its first hitbox is for `role`, be it fitted now or from a hitbox file.
    pub(crate) fn has_first_role(&self, role: Role) -> bool {
        self.sprite
            .frames
            .iter()
            .any(|entry| entry.hitbox_name.as_deref() == Some(role.name()))
    }

    pub(crate) fn frames(&self) -> impl Iterator<Item = (&Frame, &FrameEntry)> {
        self.art.frames.iter().zip(&self.sprite.frames)
    }
}

/// What a writer is asked to write, and where.
pub(crate) struct Job<'a> {
    pub(crate) format: &'static Format,
    pub(crate) options: &'a WriteOptions,
    /// The paths as the user gave them.
    pub(crate) inputs: &'a [PathBuf],
    /// The hitbox files among them.
    pub(crate) hitbox_files: Vec<&'a StoredHitboxes>,
    /// The flags, and the globs for art that was left out, each with the folder that it starts at.
    pub(crate) flags: Options,
    pub(crate) exclusions: Vec<(Option<&'a Path>, String)>,
    pub(crate) subjects: &'a [Subject],
    /// The files of art that gave no subject, as [`paths::identity`] spells them.
    pub(crate) failed_art: Vec<PathBuf>,
    /// The earlier output's entries for these must be kept.
    pub(crate) unread: Unread,
    pub(crate) output: &'a Path,
    pub(crate) is_folder: bool,
    /// A folder whose layout the outputs keep, whatever art there is in it.
    pub(crate) root: Option<&'a Path>,
    /// `None` outside a project.
    pub(crate) history: Option<&'a History<'a>>,
    pub(crate) force: Force,
}

impl<'a> Job<'a> {
    /// `output` is a folder if it is one already, ends in a slash or has no extension.
    pub(crate) fn new(
        format: &'static Format,
        options: &'a WriteOptions,
        subjects: &'a [Subject],
        output: &'a Path,
    ) -> Self {
        let last_byte = output.as_os_str().as_encoded_bytes().last();
        let ends_in_slash = last_byte.is_some_and(|&byte| std::path::is_separator(byte.into()));
        Self {
            format,
            options,
            subjects,
            output,
            is_folder: output.is_dir()
                || ends_in_slash
                || (output.extension().is_none() && !output.exists()),
            inputs: &[],
            hitbox_files: Vec::new(),
            flags: Options::default(),
            exclusions: Vec::new(),
            failed_art: Vec::new(),
            unread: Unread::default(),
            root: None,
            history: None,
            force: Force::default(),
        }
    }

    pub(crate) fn frames(&self) -> impl Iterator<Item = (&Frame, &FrameEntry)> {
        self.subjects.iter().flat_map(Subject::frames)
    }

    /// The path for a format that has one file.
    pub(crate) fn single_file(&self) -> PathBuf {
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
pub(crate) struct Output {
    pub(crate) files: Vec<File>,
    /// What could not be honoured.
    pub(crate) warnings: Vec<Warning>,
    /// Hand-made shapes that need a decision.
    pub(crate) reminders: Vec<Warning>,
    /// For files that were left as they are, though the rest could be made.
    pub(crate) errors: Vec<Error>,
}

impl Output {
    /// Says that the file at `path` keeps so many earlier `entries`, if it keeps any.
    pub(crate) fn note_kept(&mut self, path: &Path, entries: usize) {
        if entries > 0 {
            let frames = count(entries, "frame");
            let cause =
                format!("kept the earlier hitboxes of {frames} whose art could not be read");
            let warning = Warning::output(path, cause);
            self.warnings
                .push(warning.with_fix("mend that art and export again"));
        }
    }
}

/// What an export is asked for, besides hitboxes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WriteOptions {
    /// Every frame's origin as fractions of its canvas, whatever its pivot or its entry says.
    pub(crate) origin: Option<Point>,
    /// What stands in for a shape that the engine lacks.
    pub(crate) shape: Option<ShapeKind>,
    pub(crate) body: Option<GodotBody>,
}

impl WriteOptions {
    pub(crate) fn of(options: &ReadOptions) -> Self {
        Self {
            origin: options.origin,
            shape: options.roles.shape,
            body: None,
        }
    }
}

/// The root node of a Godot scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GodotBody {
    /// `Area2D`.
    Area,
    /// `StaticBody2D`.
    Static,
    /// `RigidBody2D`.
    Rigid,
    /// `CharacterBody2D`, or in Godot 3 `KinematicBody2D`.
    Character,
}

impl GodotBody {
    /// The words for each in flags and project files. Godot's own class names are among them.
    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("area", Self::Area),
        ("static", Self::Static),
        ("rigid", Self::Rigid),
        ("character", Self::Character),
        ("Area2D", Self::Area),
        ("StaticBody2D", Self::Static),
        ("RigidBody2D", Self::Rigid),
        ("CharacterBody2D", Self::Character),
        ("KinematicBody2D", Self::Character),
    ];
}
