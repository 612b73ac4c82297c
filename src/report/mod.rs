//! The HTML report: one page that holds its pictures, its data and its code.

mod build;
mod data;
mod homes;
mod names;
mod packing;
mod page;

pub use build::Report;
