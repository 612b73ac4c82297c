//! Every flag, and what it sets. To add one, give it a field in [`ReadOptions`] and a row in [`FLAGS`].
//! The command line, the project file, the hitbox file's record and the printed commands all go by
//! that table.

use super::choices::{Per, Role, Slicing, View};
use super::read::ReadOptions;
use super::values::choice;
use super::values::{self, whole};
use crate::error::Result;
use crate::fit::{CircleKind, Fit};

/// A flag, which is also a key of the project file.
pub(crate) struct Flag {
    pub(crate) name: &'static str,
    pub(crate) group: Group,
    pub(crate) arity: Arity,
    /// What the help calls its value, or its choices with bars between them.
    pub(crate) value: &'static str,
    pub(crate) help: &'static str,
    /// Takes one value, as it is typed.
    pub(crate) set: fn(&mut ReadOptions, &str) -> Result<()>,
}

/// What a flag is about. Commands take, print and record flags by the group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Group {
    Cutting,
    Frames,
    Solid,
    /// Which hitbox is fitted.
    Choice,
    /// How any shape is fitted.
    Fitting,
    MaxError,
    Origin,
    Roles,
    Poses,
    Sprite,
    Limits,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arity {
    /// It has no value on the command line, and `true` in a file.
    Switch,
    One,
    Repeated,
    /// It may be repeated, and one word may hold several values with commas between them.
    List,
}

fn put<T>(option: &mut T, value: impl Into<T>) -> Result<()> {
    *option = value.into();
    Ok(())
}

fn push<T: PartialEq>(list: &mut Vec<T>, value: impl Into<T>) -> Result<()> {
    let value = value.into();
    if !list.contains(&value) {
        list.push(value);
    }
    Ok(())
}

pub(crate) const FLAGS: &[Flag] = &[
    Flag {
        name: "grid",
        group: Group::Cutting,
        arity: Arity::One,
        value: "WxH",
        help: "Cut still images into cells of this size; \"auto\" takes the likeliest grid, \"slices\" Aseprite's slices, and \"none\" \
               keeps them whole [default: cut only what is plainly a sheet]",
        set: |to, text| put(&mut to.slicing, values::grid(text)?),
    },
    Flag {
        name: "cells",
        group: Group::Cutting,
        arity: Arity::One,
        value: "COLSxROWS",
        help: "Cut still images into this many cells",
        set: |to, text| put(&mut to.slicing, Slicing::Cells(values::pair(text)?)),
    },
    Flag {
        name: "islands",
        group: Group::Cutting,
        arity: Arity::Switch,
        value: "",
        help: "Make each island of solid pixels a frame",
        set: |to, text| {
            put(
                &mut to.slicing,
                choice(text, &[Slicing::Islands], |_| "true")?,
            )
        },
    },
    Flag {
        name: "merge",
        group: Group::Cutting,
        arity: Arity::One,
        value: "PX",
        help: "Keep islands together that are up to PX apart",
        set: |to, text| put(&mut to.merge, whole(text, 0..=u32::MAX)?),
    },
    Flag {
        name: "margin",
        group: Group::Cutting,
        arity: Arity::One,
        value: "N",
        help: "The border before the first cell: N or XxY",
        set: |to, text| put(&mut to.margin, values::pair(text)?),
    },
    Flag {
        name: "spacing",
        group: Group::Cutting,
        arity: Arity::One,
        value: "N",
        help: "The gap between cells: N or XxY",
        set: |to, text| put(&mut to.spacing, values::pair(text)?),
    },
    Flag {
        name: "animation",
        group: Group::Frames,
        arity: Arity::Repeated,
        value: "NAME=FROM-TO",
        help: "Name frames FROM to TO as an animation; \"auto\" joins numbered names",
        set: |to, text| match text {
            "auto" => put(&mut to.numbered_animations, true),
            _ => push(&mut to.animations, values::span(text)?),
        },
    },
    Flag {
        name: "fps",
        group: Group::Frames,
        arity: Arity::One,
        value: "N",
        help: "Frames a second, where the file gives no durations [default: 10]",
        set: |to, text| put(&mut to.fps, values::rate(text)?),
    },
    Flag {
        name: "slices",
        group: Group::Frames,
        arity: Arity::List,
        value: "LIST",
        help: "Take these Aseprite slices as named hitboxes, or \"all\"",
        set: |to, text| push(&mut to.slices, text),
    },
    Flag {
        name: "threshold",
        group: Group::Solid,
        arity: Arity::One,
        value: "ALPHA",
        help: "The least alpha that is solid, from 1 to 255; \"auto\" leaves out glow and \
               shadow [default: auto for a hitbox, 1 for bounds]",
        set: |to, text| put(&mut to.solid.threshold, values::threshold(text)?),
    },
    Flag {
        name: "color-key",
        group: Group::Solid,
        arity: Arity::Repeated,
        value: "RRGGBB",
        help: "A colour that is clear, such as ff00ff",
        set: |to, text| push(&mut to.solid.color_keys, values::parse_color(text)?),
    },
    Flag {
        name: "skip-color",
        group: Group::Solid,
        arity: Arity::Repeated,
        value: "RRGGBB",
        help: "A colour that is drawn but is not solid, such as that of grass",
        set: |to, text| push(&mut to.solid.skipped_colors, values::parse_color(text)?),
    },
    Flag {
        name: "only-color",
        group: Group::Solid,
        arity: Arity::One,
        value: "RRGGBB",
        help: "The only colour that is solid",
        set: |to, text| put(&mut to.solid.only_color, values::parse_color(text)?),
    },
    Flag {
        name: "color-tolerance",
        group: Group::Solid,
        arity: Arity::One,
        value: "N",
        help: "By how much each channel may differ from those colours",
        set: |to, text| put(&mut to.solid.color_tolerance, whole(text, 0..=u8::MAX)?),
    },
    Flag {
        name: "layer",
        group: Group::Solid,
        arity: Arity::Repeated,
        value: "NAME",
        help: "Only this Aseprite layer or group is solid, even if hidden",
        set: |to, text| push(&mut to.layers, text),
    },
    Flag {
        name: "skip-layer",
        group: Group::Solid,
        arity: Arity::Repeated,
        value: "NAME",
        help: "This Aseprite layer or group is not solid",
        set: |to, text| push(&mut to.skipped_layers, text),
    },
    Flag {
        name: "min-island",
        group: Group::Solid,
        arity: Arity::One,
        value: "N",
        help: "Drop groups of fewer than N pixels",
        set: |to, text| put(&mut to.solid.min_island, whole(text, 0..=u32::MAX)?),
    },
    Flag {
        name: "max-pixels",
        group: Group::Solid,
        arity: Arity::One,
        value: "N",
        help: "The most pixels in one image [default: 16384x16384]",
        set: |to, text| put(&mut to.max_pixels, values::pixel_count(text)?),
    },
    Flag {
        name: "shape",
        group: Group::Choice,
        arity: Arity::One,
        value: "KIND",
        help: "The kind of hitbox: rect, circle, capsule, obb, hull or polygon \
               [default: auto, whichever suits the art]",
        set: |to, text| put(&mut to.roles.shape, values::kind_or_auto(text)?),
    },
    Flag {
        name: "per",
        group: Group::Choice,
        arity: Arity::One,
        value: "frame|animation|sprite",
        help: "What one shape is fitted to [default: frame]",
        set: |to, text| put(&mut to.roles.per, choice(text, Per::ALL, Per::name)?),
    },
    Flag {
        name: "circle",
        group: Group::Fitting,
        arity: Arity::One,
        value: "min|corners|side",
        help: "The smallest circle, the one through the rect's corners, or the one as wide as \
               its longer side [default: min]",
        set: |to, text| {
            put(
                &mut to.roles.fitting.circle,
                choice(text, CircleKind::ALL, CircleKind::name)?,
            )
        },
    },
    Flag {
        name: "fit",
        group: Group::Fitting,
        arity: Arity::One,
        value: "enclose|balanced|inside",
        help: "Cover every solid pixel, seek the best overlap, or stay within the art \
               [default: balanced for a hitbox, enclose for bounds]",
        set: |to, text| put(&mut to.roles.fit, choice(text, Fit::ALL, Fit::name)?),
    },
    Flag {
        name: "inset",
        group: Group::Fitting,
        arity: Arity::One,
        value: "PX",
        help: "Move every edge inwards by px, or by N% of the shorter side; a negative value \
               grows the shape",
        set: |to, text| put(&mut to.roles.fitting.inset, Some(text.parse()?)),
    },
    Flag {
        name: "max-vertices",
        group: Group::Fitting,
        arity: Arity::One,
        value: "N",
        help: "The most corners of a hull [default: 8] or a polygon [default: 16]",
        set: |to, text| put(&mut to.roles.fitting.max_vertices, whole(text, 3..=1024)?),
    },
    Flag {
        name: "min-thickness",
        group: Group::Fitting,
        arity: Arity::One,
        value: "PX",
        help: "The least thickness of a convex piece, for engines that weld near corners",
        set: |to, text| {
            put(
                &mut to.roles.fitting.min_thickness,
                values::thickness(text)?,
            )
        },
    },
    Flag {
        name: "max-error",
        group: Group::MaxError,
        arity: Arity::One,
        value: "SHARE",
        help: "Take the cheapest shape with at most this share of wrong hits",
        set: |to, text| put(&mut to.roles.max_error, values::share(text)?),
    },
    Flag {
        name: "origin",
        group: Group::Origin,
        arity: Arity::One,
        value: "ORIGIN",
        help: "Each sprite's origin: center, or fractions FX,FY [default: its pivot, or else \
               the engine's own]",
        set: |to, text| put(&mut to.origin, values::parse_origin(text)?),
    },
    Flag {
        name: "role",
        group: Group::Roles,
        arity: Arity::List,
        value: "object|body|hurt|attack|tile",
        help: "What the hitboxes are for; each role in the list gives a frame one",
        set: |to, text| push(&mut to.roles.roles, choice(text, Role::ALL, Role::name)?),
    },
    Flag {
        name: "attack",
        group: Group::Poses,
        arity: Arity::List,
        value: "LIST",
        help: "The animations that are attacks [default: those named like attack or kick]",
        set: |to, text| push(&mut to.roles.attacks, text),
    },
    Flag {
        name: "rest",
        group: Group::Poses,
        arity: Arity::One,
        value: "NAME",
        help: "The animation that is the resting pose [default: one named like idle]",
        set: |to, text| put(&mut to.roles.rest, text.to_string()),
    },
    Flag {
        name: "view",
        group: Group::Poses,
        arity: Arity::One,
        value: "side|top",
        help: "From where characters are seen [default: top if they rest or walk both up and down]",
        set: |to, text| put(&mut to.roles.view, choice(text, View::ALL, View::name)?),
    },
    Flag {
        name: "solid",
        group: Group::Roles,
        arity: Arity::List,
        value: "LIST",
        help: "The tiles that are solid: indices, ranges such as 4-9, or names [default: all]",
        set: |to, text| push(&mut to.roles.solid_tiles, text),
    },
    Flag {
        name: "sprite",
        group: Group::Sprite,
        arity: Arity::One,
        value: "NAME",
        help: "Join all the PATHs into one sprite of this name, with an animation for each file",
        set: |to, text| put(&mut to.sprite, values::name(text)?),
    },
    Flag {
        name: "min-iou",
        group: Group::Limits,
        arity: Arity::One,
        value: "SHARE",
        help: "Fail a hitbox whose overlap with the art is less than this",
        set: |to, text| put(&mut to.gates.min_iou, values::share(text)?),
    },
    Flag {
        name: "max-distance",
        group: Group::Limits,
        arity: Arity::One,
        value: "PX",
        help: "Fail a hitbox that reaches farther than this past the art, or the art past it",
        set: |to, text| put(&mut to.gates.max_distance, values::distance(text)?),
    },
    Flag {
        name: "max-overhang",
        group: Group::Limits,
        arity: Arity::One,
        value: "PX",
        help: "Fail a hitbox that reaches farther than this past the art",
        set: |to, text| put(&mut to.gates.max_overhang, values::distance(text)?),
    },
    Flag {
        name: "max-exposed",
        group: Group::Limits,
        arity: Arity::One,
        value: "PX",
        help: "Fail a hitbox that leaves art farther out than this",
        set: |to, text| put(&mut to.gates.max_exposed, values::distance(text)?),
    },
];
