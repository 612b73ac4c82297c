//! Tells where a sprite's hitbox is, how wrong it is, and what to use instead.
//!
//! Lengths are in px, the y axis points down, and a positive angle, in degrees, turns clockwise. A
//! pixel is a unit square named by its top-left corner, so a shape around it goes round all four
//! corners.
//!
//! A [`Mask`] holds a sprite's solid pixels, and fits shapes to them:
//!
//! ```
//! use spritebounds::{FitOptions, ReadOptions, ShapeKind, Source};
//!
//! let ship = Source::read("samples/ship.png", &ReadOptions::default())?;
//! let ship = &ship.frames[0].mask;
//! assert!(ship.overlaps(ship, 40.0, 0.0));
//!
//! let hull = ship.fit(ShapeKind::Hull, &FitOptions::default().with_max_vertices(6)).unwrap();
//! assert!(hull.contains([36.0, 28.0].into()));
//! # Ok::<(), spritebounds::Error>(())
//! ```
//!
//! A game needs no art to use a hitbox file:
//!
//! ```
//! use spritebounds::{Hitboxes, Point};
//!
//! let hitboxes = Hitboxes::read("examples/hitboxes.json")?;
//! let sword = hitboxes.animation("fighter", "attack")?.frame(1).named("attack").unwrap();
//! let coin = hitboxes.frame("coin")?.hitbox().clone();
//! assert!(sword.intersects(&coin.moved(Point::new(55.0, 12.0))));
//! # Ok::<(), spritebounds::Error>(())
//! ```
//!
//! | To | Start with | In |
//! |---|---|---|
//! | Load your hitboxes in a game | [`Hitboxes`] | [`hitbox_files`] |
//! | Find collisions among many sprites | [`World`], or [`SceneBuilder`] for scene files | [`collision`] |
//! | Read images, sheets, atlases and animations | [`Source`], or [`Batch`] for many | [`art`] |
//! | Get a body, a hurtbox, an attack or a tile | [`RoleOptions`] | [`art`] |
//! | Fit, make or test a shape | [`Mask::fit`] and [`Shape`] | [`shapes`] |
//! | Measure how wrong it is | [`AreaError`] and [`Duel`], or [`Contest`] for both | [`measure`] |
//! | Write hitboxes for an engine, and keep them true | [`Export`], [`Check`] and [`Project`] | [`hitbox_files`] |
//! | Draw | [`Picture`] and [`Report`] | [`pictures`] |
//!
//! Every name can also be imported from the crate's root. The repository's `examples` folder has a
//! game loop, and a hitbox file loaded into `parry2d`.
//!
//! Options start from `Default::default()`, and have `with_` methods. [`Options`] takes the command
//! line's own words. The last two rows need the `tools` feature, which is on by default.
//!
//! Nothing here prints: warnings and errors are returned.
//! Parallel work runs on rayon's current pool, and gives the same result on any number of threads.

#![warn(missing_docs)]
#![deny(unsafe_code)]
// The lower layers have helpers that only the tools or the command use.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod accuracy;
#[cfg(feature = "cli")]
mod analyze;
mod cache;
#[cfg(feature = "tools")]
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod collide;
#[cfg(feature = "tools")]
mod command;
mod compare;
#[cfg(feature = "tools")]
mod edits;
mod engines;
mod error;
#[cfg(feature = "tools")]
mod export;
mod files;
mod fit;
mod format;
mod geometry;
mod hitboxes;
#[cfg(feature = "cli")]
mod in_place;
mod limits;
mod load;
mod mask;
mod memory;
mod options;
mod parallel;
#[cfg(feature = "tools")]
mod project;
mod random;
#[cfg(feature = "tools")]
mod render;
#[cfg(feature = "tools")]
mod report;
mod scene;
mod setters;
mod sorting;
mod source;
mod union_find;

/// Reading images, sheets, atlases and animations into frames of solid pixels.
pub mod art {
    pub use crate::load::{Batch, Loader};
    pub use crate::mask::{Extremes, Mask, Region, Solid, Threshold};
    pub use crate::options::{
        Colors, Options, Per, ReadOptions, Role, RoleOptions, Slicing, Span, View,
    };
    pub use crate::source::{Animation, Frame, Grid, Layout, Source, Step};
}

/// Points and shapes, and how shapes are fitted and turned.
pub mod shapes {
    pub use crate::fit::{CircleKind, Fit, FitOptions, Inset, Thickness};
    pub use crate::geometry::{
        Capsule, Circle, Compound, Convex, Outline, Point, Polygon, Rect, Shape, ShapeKind,
    };
    pub use crate::mask::Transform;
}

/// Sprites at positions, and which of them hit.
pub mod collision {
    pub use crate::collide::{
        Body, BodyId, Contact, MissedHits, Pair, Query, ShapeCounts, Summary, Test, Touching,
        Verdict, World,
    };
    pub use crate::scene::{Scene, SceneBuilder, SceneOptions};
}

/// How wrong shapes are.
pub mod measure {
    pub use crate::accuracy::{AreaError, Duel, PlayError};
    pub use crate::compare::{Comparison, Contest, Measured, OpponentShape};
}

/// Loading, exporting, checking and updating stored hitboxes.
pub mod hitbox_files {
    pub use crate::hitboxes::{Clip, FrameHitboxes, Hitboxes};
    #[cfg(feature = "tools")]
    pub use crate::{
        check::Check,
        engines::{Target, writer::GodotBody},
        export::Export,
        hitboxes::{Finding, Status},
        project::{Change, ChangeKind, FrameName, Project, Proposal, Update, UpdateOptions},
    };
}

/// Annotated pictures, and the HTML report.
#[cfg(feature = "tools")]
pub mod pictures {
    pub use crate::render::{Background, Picture, PictureFormat, PictureOptions};
    pub use crate::report::Report;
}

pub use error::{Error, ErrorKind, Result, Warning, WarningKind};
pub use image;
pub use parallel::Progress;
#[cfg(feature = "tools")]
#[doc(no_inline)]
pub use pictures::*;
#[doc(no_inline)]
pub use {art::*, collision::*, hitbox_files::*, measure::*, shapes::*};
