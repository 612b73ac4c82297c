//! Tells where a sprite's hitbox is, how wrong it is, and what to use instead.
//!
//! Lengths are in px, the y axis points down, and a positive angle, in degrees, turns clockwise. A
//! pixel is a unit square named by its top-left corner, so a shape around it goes round all four
//! corners.
//!
//! A [`Mask`] holds a sprite's solid pixels and fits shapes to them. A [`World`] finds collisions
//! among placed masks, with no files involved:
//!
//! ```
//! use spritebounds::{Body, CircleKind, Mask, Query, Test, Transform, Verdict, World};
//!
//! let ring = Mask::from_fn(9, 9, |x, y| x % 8 == 0 || y % 8 == 0);
//! let dot = Mask::from_fn(1, 1, |_, _| true);
//!
//! let mut world = World::new();
//! let ring = world.add_body(Body::new(&ring, &Transform::default(), CircleKind::Min)?);
//! let dot = world.add_body(Body::new(&dot, &Transform::default(), CircleKind::Min)?);
//! world.place(ring, 0.0, 0.0)?;
//! world.place(dot, 4.0, 4.0)?;
//!
//! // The dot is in the ring's hole: their rects overlap, and their pixels are 3 px apart.
//! let (pairs, _summary) = world.pairs(&Query::default())?;
//! assert_eq!(pairs[0].verdict(Test::Rect), Some(Verdict::FalseHit));
//! assert_eq!(world.contacts(&pairs)[0].gap, 3.0);
//! # Ok::<(), spritebounds::Error>(())
//! ```
//!
//! | To | Start with |
//! |---|---|
//! | Read images, sheets, atlases and animations | [`Source`], or [`Batch`] for many |
//! | Read sprite arguments and scene files | [`SceneBuilder`] |
//! | Fit a shape | [`Mask::fit`], or [`Analysis`] for a batch |
//! | Get a body, a hurtbox, an attack or a tile | [`RoleOptions`] |
//! | Measure how wrong it is | [`AreaError`] and [`Duel`], or [`Contest`] for both |
//! | Write hitboxes for an engine, and check them later | [`Export`] and [`Check`] |
//! | Keep a whole game's hitboxes up to date | [`Project`] |
//! | Draw | [`Picture`] and [`Report`] |
//!
//! Options start from `Default::default()`. Nothing here prints: warnings and errors are returned.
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
mod source;
mod union_find;

pub use accuracy::{AreaError, Duel, PlayError};
pub use advice::Advice;
pub use analyze::{Analysis, AnimationBounds, FrameBounds, SlicedSheet};
pub use check::{Check, CheckOptions, Finding, NodeAudit, Status, Suspicion, UnpairedNode};
pub use collide::{
    Body, BodyId, Contact, MissedHits, Pair, Query, ShapeCounts, Summary, Test, Touching, Verdict,
    World,
};
pub use compare::{Comparison, Comparisons, Contest, Measured, Standing, Wears};
pub use error::{Error, ErrorKind, Fix, Hint, Result, Setting, Warning, WarningKind};
pub use export::{Export, ExportOptions, Fitted, GodotBody, Hitbox, Target};
pub use files::write_json;
pub use fit::{CircleKind, Fit, FitOptions, Inset, Thickness};
pub use geometry::{
    Capsule, Circle, Compound, Convex, Outline, Point, Polygon, Rect, Shape, ShapeKind,
};

pub use image;
pub use input::Batch;
pub use mask::{ColorKeys, Extremes, Mask, Region, Solid, Transform};
pub use project::{Change, ChangeKind, Project, Proposal, Update, UpdateOptions};
pub use render::{Background, Picture, PictureFormat, PictureOptions};
pub use report::{Report, ReportOptions};
pub use scene::{HitboxOptions, Place, Scene, SceneBuilder, SceneOptions};
pub use source::{
    Animation, Colors, Frame, Grid, Layout, Per, ReadOptions, Role, RoleOptions, Settings, Slicing,
    Source, Span, Step, parse_origin, parse_pair,
};
