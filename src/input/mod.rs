//! What a path on the command line means: a file of art, one of its frames, a folder, or a hitbox
//! file, which stands for its art with the stored hitboxes attached.

mod attach;
mod batch;
mod hitbox_input;
mod job;
mod names;
mod sprite;
mod task;
mod unread;

use std::path::Path;

pub use batch::Batch;
pub(crate) use hitbox_input::HitboxInput;
pub(crate) use names::NameCheck;
pub(crate) use sprite::Parts;
pub(crate) use unread::Unread;

use crate::error::Result;
use crate::files::paths;
use crate::roles;
use crate::source::{ReadOptions, Slicing, Source};

impl Source {
    /// Reads an image, an animation, an atlas or a hitbox file, known by its content.
    ///
    /// An atlas with a bad entry is an error. A [`Batch`] gives its other frames as well.
    ///
    /// A hitbox file gives the frames of all its art, each with its [`Frame::hitbox`](crate::Frame::hitbox).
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
        let source = match HitboxInput::open(path, options)? {
            Some(hitboxes) => hitboxes.read_as_one()?,
            None => Self::read_with_roles(path, options)?.whole()?,
        };
        NameCheck::of(&source, options).result()?;
        Ok(source)
    }

    /// As [`Source::read`], for a picture in memory. `name` stands for its file, and names its frames.
    ///
    /// ```
    /// use spritebounds::{ReadOptions, Slicing, Source, image::RgbaImage};
    ///
    /// let sheet = RgbaImage::from_pixel(32, 16, [255; 4].into());
    /// let options = ReadOptions::default().with_slicing(Slicing::Grid([16, 16]));
    /// let tiles = Source::from_image("tiles", sheet, &options)?;
    /// assert_eq!(tiles.frames[1].name, "tiles_1");
    /// # Ok::<(), spritebounds::Error>(())
    /// ```
    pub fn from_image(name: &str, image: image::RgbaImage, options: &ReadOptions) -> Result<Self> {
        let mut source = Self::of_image(name.as_ref(), image, options)?;
        roles::apply(&mut source, options);
        NameCheck::of(&source, options).result()?;
        Ok(source)
    }

    /// Reads a file of art, and fits it for the roles in `options`.
    pub(crate) fn read_with_roles(path: &Path, options: &ReadOptions) -> Result<Self> {
        let mut source = Self::read_art(path, options)?;
        roles::apply(&mut source, options);
        Ok(source)
    }
    /// Reads the one frame that `FILE` or `FILE#FRAME` means. Slicing applies only when there is a
    /// `#`.
    pub fn read_one(sprite: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let source = read_frame(sprite.as_ref(), options)?;
        NameCheck::of(&source, options).of_hitbox_only().result()?;
        Ok(source)
    }
}

fn read_frame(sprite: &Path, options: &ReadOptions) -> Result<Source> {
    let (file, wanted) =
        paths::file_and_frame(sprite.as_os_str()).unwrap_or((sprite.into(), String::new()));
    let wanted = (!wanted.is_empty()).then_some(wanted.as_str());
    if let Some(hitboxes) = HitboxInput::open(file.as_ref(), options)? {
        return hitboxes.read_frame(wanted);
    }
    let options = options.for_file(file.as_ref())?.into_owned();
    let options = ReadOptions {
        slicing: if wanted.is_some() {
            options.slicing
        } else {
            Slicing::Whole
        },
        // Roles go by the whole sprite's animations.
        animations: if options.has_roles() {
            options.animations.clone()
        } else {
            Vec::new()
        },
        wanted_frames: wanted.map(String::from).into_iter().collect(),
        ..options.clone()
    };
    let mut source = Source::read_with_roles(file.as_ref(), &options)?;
    let frame = source.frame(wanted)?.clone();
    source.reduce_to(vec![frame]);
    Ok(source)
}
