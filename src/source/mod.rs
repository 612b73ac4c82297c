//! Art as frames of solid pixels. Every format becomes the same [`Source`].
//!
//! `sniff` tells what a file is. An image goes through `decode`, and is then sliced by `still` or
//! played by its format's reader. An atlas is parsed by its format's file in `atlas`, and then cut.

mod animated;
mod animation;
pub(crate) mod aseprite;
pub(crate) mod atlas;
mod color_key;
mod contents;
pub(crate) mod decode;
mod decoded;
mod detect;
pub(crate) mod foreign;
mod frame;
mod gif_webp;
mod grid;
mod lints;
pub(crate) mod names;
mod png;
mod slices;
pub(crate) mod sniff;
mod still;
mod streamed;

pub use animation::{Animation, Step};
pub use contents::Source;
pub(crate) use contents::SourceKind;
pub use frame::Frame;
pub(crate) use frame::{Boxes, DEFAULT_MILLISECONDS, Maker, Turn};
pub use grid::{Grid, Layout};
pub(crate) use slices::ALL_SLICES;
