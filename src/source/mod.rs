//! From files to frames. Every format becomes the same [`Frame`].
//!
//! `sniff` tells what a file is. An image goes through `decode`, and is then sliced by `still` or
//! played by its format's reader. An atlas is parsed by its format's file in `atlas`, and then cut.

mod animated;
mod animation;
mod aseprite;
pub(crate) mod atlas;

mod color_key;
mod contents;
mod decode;
mod decoded;
mod detect;
pub(crate) mod folder;
pub(crate) mod foreign;
mod frame;
mod gif_webp;
pub(crate) mod godot;
mod grid;
pub(crate) mod idle_options;
mod lints;
pub(crate) mod names;
mod options;
mod png;
mod role_options;
pub(crate) mod rules;
pub(crate) mod settings;
mod slices;
mod slivers;
pub(crate) mod sniff;
mod still;
mod stored;
mod streamed;
pub(crate) mod tiled;

use std::path::Path;

use image::RgbaImage;

pub(crate) use animation::Direction;
pub use animation::{Animation, Step};

pub use contents::Source;
pub(crate) use contents::SourceKind;
pub(crate) use decode::first_picture;
pub use frame::Frame;
pub(crate) use frame::{DEFAULT_MILLISECONDS, Turn};
pub use grid::{Grid, Layout};
pub(crate) use lints::looks_like_a_sheet;
pub(crate) use names::make_unique;
pub use options::{Colors, ReadOptions, Slicing, Span, parse_pair};
pub use role_options::{Per, Role, RoleOptions};
pub(crate) use rules::{FileRules, Rules};
pub(crate) use settings::{Gates, ShapeChoice};
pub use settings::{Settings, parse_origin};
pub(crate) use slices::ALL_SLICES;
pub(crate) use stored::{EntryRef, Stored, unknown_hitbox};

use crate::error::{Result, contain_panic};
use crate::limits;
use decoded::Decoded;
use sniff::{Content, Opened};

impl Source {
    /// Reads an image, an animation or an atlas, known by its content.
    pub(crate) fn read_art(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::read_opened(path, sniff::open(path)?, options)
    }

    pub(crate) fn read_opened(path: &Path, opened: Opened, options: &ReadOptions) -> Result<Self> {
        let options = &*options.for_file(path)?;
        let read = || match opened.content {
            Content::Image(format) => decode::read(path, format, opened.reader, options),
            Content::Aseprite => aseprite::read(path, opened.reader, options),
            Content::Text => Self::read_text(path, options),
            Content::Other => Err(sniff::no_art(path)),
        };
        let mut source = contain_panic(read).map_err(|error| error.in_file(path))?;
        names::settle(&mut source, options)?;
        idle_options::warn(&mut source, options);
        Ok(source)
    }

    /// As if `image` had been read from `path`.
    pub(crate) fn of_image(path: &Path, image: RgbaImage, options: &ReadOptions) -> Result<Self> {
        let (width, height) = image.dimensions();
        let cut = || {
            limits::check_pixels("the image", width.into(), height.into(), options.max_pixels)?;
            still::check_size((width, height), options)?;
            still::slice(path, &Decoded::drawn(image)?, options)
        };
        let mut source = contain_panic(cut).map_err(|error| error.in_file(path))?;
        names::settle(&mut source, options)?;
        Ok(source)
    }

    /// A Godot scene without collision shapes is still an atlas of its `SpriteFrames`.
    fn read_text(path: &Path, options: &ReadOptions) -> Result<Self> {
        if godot::Library::is_named_as_godots(path)
            && let Some(source) = godot::read(path, options)?
        {
            return Ok(source);
        }
        atlas::Atlas::read_named(path)?.cut(path, options)
    }
}
