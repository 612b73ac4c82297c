//! Annotated pictures.

mod audit;
mod canvas;
mod card;
mod comparison;
mod frames;
mod labels;
mod legend;
mod picture;
mod scatter;
mod scene;
mod theme;
mod view;

pub use picture::{Picture, PictureOptions};
