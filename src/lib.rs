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
//! Options start from `Default::default()`, and have a `with_` method for each field.
//! Nothing here prints: warnings and errors are returned.
//! Parallel work runs on rayon's current pool, and gives the same result on any number of threads.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod accuracy;
mod advice;
mod analyze;
mod check;
mod collide;
mod command;
mod compare;
mod error;
mod export;
mod files;
mod fit;
pub mod format;
mod geometry;
mod hitboxes;
mod input;
mod limits;
mod mask;
mod memory;
mod project;
mod random;
mod render;
mod report;
mod roles;
mod scene;
mod setters;
mod source;
mod union_find;

/// Reading images, sheets, atlases and animations into frames of solid pixels.
pub mod art {
    pub use crate::input::Batch;
    pub use crate::mask::{ColorKeys, Extremes, Mask, Region, Solid};
    pub use crate::source::{
        Animation, Colors, Frame, Grid, Layout, Per, ReadOptions, Role, RoleOptions, Settings,
        Slicing, Source, Span, Step, parse_origin, parse_pair,
    };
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
    pub use crate::scene::{HitboxOptions, Place, Scene, SceneBuilder, SceneOptions};
}

/// Where art is, how wrong its shapes are, and which to use.
pub mod measure {
    pub use crate::accuracy::{AreaError, Duel, PlayError};
    pub use crate::advice::Advice;
    pub use crate::analyze::{Analysis, AnimationBounds, FrameBounds, SlicedSheet};
    pub use crate::compare::{Comparison, Comparisons, Contest, Measured, Standing, Wears};
}

/// Loading, exporting, checking and updating stored hitboxes.
pub mod hitbox_files {
    pub use crate::check::{
        Check, CheckOptions, Finding, NodeAudit, Status, Suspicion, UnpairedNode,
    };
    pub use crate::export::{Export, ExportOptions, Fitted, GodotBody, Hitbox, Target};
    pub use crate::files::write_json;
    pub use crate::hitboxes::{Clip, FrameHitboxes, Hitboxes};
    pub use crate::project::{Change, ChangeKind, Project, Proposal, Update, UpdateOptions};
}

/// Annotated pictures, and the HTML report.
pub mod pictures {
    pub use crate::render::{Background, Picture, PictureFormat, PictureOptions};
    pub use crate::report::{Report, ReportOptions};
}

/// What went wrong or looks wrong, and how to fix it.
pub mod errors {
    pub use crate::error::{Error, ErrorKind, Fix, Hint, Result, Setting, Warning, WarningKind};
}

pub use image;
#[doc(no_inline)]
pub use {art::*, collision::*, errors::*, hitbox_files::*, measure::*, pictures::*, shapes::*};
