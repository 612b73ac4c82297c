//! Annotated pictures.
//!
//! A `Canvas` draws in the picture's pixels, and a `View` draws on it in the art's. Each kind of
//! picture is put together from those, with a header from `legend`.

mod animations;
mod audit;
mod backdrop;
mod canvas;
mod card;
mod comparison;
mod encode;
mod frames;
mod gallery;
mod islands;
mod labels;
mod legend;
mod movie;
mod nodes;
mod picture;
mod scene;
mod stroke;
mod text;
mod theme;
mod view;

pub use backdrop::Background;
pub use picture::{Picture, PictureFormat, PictureOptions};
