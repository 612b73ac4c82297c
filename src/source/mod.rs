//! From files to frames. Every format becomes the same [`Frame`].

mod advice;
mod animated;
mod aseprite;
pub(crate) mod atlas;
mod batch;
mod color_key;
mod decode;
mod detect;
mod frame;
mod grid;
mod names;
mod options;
mod png;
mod sniff;
mod still;
pub(crate) mod tiled;

use std::path::Path;

pub use batch::Batch;
pub use frame::{Animation, Frame, Source};
pub(crate) use frame::{SourceKind, Turn};
pub use grid::{Grid, Layout};
pub(crate) use names::make_unique;
pub use options::{Colors, ReadOptions, Slicing, Span, parse_pair};

use crate::error::{Result, WarningKind, contain_panic};
use crate::files::paths;
use sniff::{Content, Reader};

impl Source {
    /// Reads an image, an animation or an atlas, known by its content.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        Self::read_opened(path.as_ref(), sniff::open(path.as_ref())?, options)
    }

    fn read_opened(path: &Path, opened: (Content, Reader), options: &ReadOptions) -> Result<Self> {
        let read = || match opened {
            (Content::Image(format), reader) => decode::read(path, format, reader, options),
            (Content::Aseprite, reader) => aseprite::read(path, reader, options),
            (Content::Text, _) => atlas::Atlas::read_named(path)?.cut(path, options),
            (Content::Other, _) => Err(sniff::no_art(path)),
        };
        let mut source = contain_panic(read).map_err(|error| error.in_file(path))?;
        names::settle(&mut source, options)?;
        Ok(source)
    }

    /// Reads the one frame that `FILE` or `FILE#FRAME` means. Slicing applies only when there is a `#`.
    pub fn read_one(sprite: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let (file, wanted) = paths::file_and_frame(sprite.as_ref().as_os_str())
            .unwrap_or((sprite.as_ref().into(), String::new()));
        let slicing = if wanted.is_empty() {
            Slicing::Whole
        } else {
            options.slicing
        };
        let mut source = Self::read(
            file,
            &ReadOptions {
                slicing,
                animations: Vec::new(),
                ..*options
            },
        )?;
        let frame = source
            .frame(Some(wanted.as_str()).filter(|wanted| !wanted.is_empty()))?
            .clone();
        source
            .warnings
            .retain(|warning| warning.kind != WarningKind::Empty || frame.mask.is_empty());
        let kind = if frame.is_whole_file && source.kind == SourceKind::Still {
            SourceKind::Still
        } else {
            SourceKind::Atlas
        };
        Ok(Self {
            frames: vec![frame],
            animations: Vec::new(),
            layout: None,
            kind,
            ..source
        })
    }
}
