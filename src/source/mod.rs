//! From files to frames. Every format becomes the same [`Frame`].
//!
//! `sniff` tells what a file is. An image goes through `decode`, and is then sliced by `still` or
//! played by its format's reader. An atlas is parsed by its format's file in `atlas`, and then cut.

mod animated;
mod animation;
mod aseprite;
pub(crate) mod atlas;
mod batch;
mod color_key;
mod contents;
mod decode;
mod decoded;
mod detect;
mod folder;
mod frame;
mod gif_webp;
mod grid;
mod lints;
mod names;
mod options;
mod png;
mod slivers;
mod sniff;
mod still;
pub(crate) mod tiled;
mod unread;

use std::path::Path;

pub(crate) use animation::Direction;
pub use animation::{Animation, Step};
pub use batch::Batch;
pub use contents::Source;
pub(crate) use contents::SourceKind;
pub(crate) use decode::first_picture;
pub use frame::Frame;
pub(crate) use frame::Turn;
pub use grid::{Grid, Layout};
pub(crate) use names::make_unique;
pub use options::{Colors, ReadOptions, Slicing, Span, parse_pair};
pub(crate) use unread::Unread;

use crate::error::{Result, WarningKind, contain_panic};
use crate::files::paths;
use sniff::{Content, Opened};

impl Source {
    /// Reads an image, an animation or an atlas, known by its content.
    ///
    /// ```
    /// use spritebounds::{ReadOptions, Slicing, Source};
    ///
    /// let options = ReadOptions::default().with_slicing(Slicing::Grid([16, 16]));
    /// let sheet = Source::read("samples/slime-hop.png", &options)?;
    /// assert_eq!(sheet.frames[2].name, "slime-hop_2");
    /// # Ok::<(), spritebounds::Error>(())
    /// ```
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        Self::read_opened(path, sniff::open(path)?, options)
    }

    fn read_opened(path: &Path, opened: Opened, options: &ReadOptions) -> Result<Self> {
        let read = || match opened.content {
            Content::Image(format) => decode::read(path, format, opened.reader, options),
            Content::Aseprite => aseprite::read(path, opened.reader, options),
            Content::Text => atlas::Atlas::read_named(path)?.cut(path, options),
            Content::Other => Err(sniff::no_art(path)),
        };
        let mut source = contain_panic(read).map_err(|error| error.in_file(path))?;
        names::settle(&mut source, options)?;
        Ok(source)
    }

    /// Reads the one frame that `FILE` or `FILE#FRAME` means. Slicing applies only when there is a
    /// `#`.
    pub fn read_one(sprite: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let sprite = sprite.as_ref();
        let (file, wanted) =
            paths::file_and_frame(sprite.as_os_str()).unwrap_or((sprite.into(), String::new()));
        let wanted = (!wanted.is_empty()).then_some(wanted.as_str());
        let options = ReadOptions {
            slicing: if wanted.is_some() {
                options.slicing
            } else {
                Slicing::Whole
            },
            animations: Vec::new(),
            wanted_frames: wanted.map(String::from).into_iter().collect(),
            ..*options
        };
        let mut source = Self::read(file, &options)?;
        let frame = source.frame(wanted)?.clone();

        // That other frames are empty is of no concern.
        if !frame.mask.is_empty() {
            source
                .warnings
                .retain(|warning| warning.kind != WarningKind::Empty);
        }
        if source.kind != SourceKind::Still {
            source.kind = SourceKind::Atlas;
        }
        source.frames = vec![frame];
        source.animations.clear();
        source.layout = None;
        Ok(source)
    }
}
