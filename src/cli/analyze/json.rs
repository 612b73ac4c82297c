//! What `analyze --json` prints.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroU32;

use serde::{Serialize, Serializer};
use spritebounds::{
    Analysis, AnimationBounds, Compound, Extremes, FrameBounds, Grid, Region, Shape, ShapeKind,
    SlicedSheet, Step,
};

use crate::console::Console;
use crate::shapes;
use crate::table::Streamed;

#[derive(Serialize)]
struct Fields<S, F, A> {
    sheets: S,
    frames: F,
    animations: A,
}

#[derive(Serialize)]
struct SheetRecord<'a> {
    file: Cow<'a, str>,
    layout: &'static str,
    #[serde(flatten)]
    grid: Option<GridRecord>,
    confident: bool,
    runners_up: Vec<GridRecord>,
}

#[derive(Serialize)]
struct GridRecord {
    #[serde(flatten)]
    grid: Grid,
    flags: String,
}

#[derive(Serialize)]
struct FrameRecord<'a> {
    file: Cow<'a, str>,
    name: &'a str,
    index: usize,
    size: (u32, u32),
    region: Region,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<Cow<'a, str>>,
    pixels: u64,
    extremes: Option<Extremes>,
    #[serde(flatten)]
    shapes: ShapesByKind<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hitbox: Option<&'a Compound>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    boxes: &'a BTreeMap<String, Compound>,
}

#[derive(Serialize)]
struct AnimationRecord<'a> {
    file: Cow<'a, str>,
    name: &'a str,
    frames: &'a [usize],
    steps: &'a [Step],
    repeat: Option<NonZeroU32>,
    #[serde(flatten)]
    shapes: ShapesByKind<'a>,
    jump: u32,
}

/// A field for each kind, which is `null` for an empty frame.
struct ShapesByKind<'a> {
    kinds: &'a [ShapeKind],
    shapes: &'a [Shape],
}

impl Serialize for ShapesByKind<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.kinds
                .iter()
                .map(|&kind| (kind, shapes::find(self.shapes, kind))),
        )
    }
}

pub fn print(analysis: &Analysis, kinds: &[ShapeKind], console: &mut Console) -> io::Result<()> {
    console.json(&Fields {
        sheets: Streamed(|| analysis.sheets.iter().map(sheet_record)),
        frames: Streamed(|| {
            analysis
                .frames
                .iter()
                .map(|frame| frame_record(frame, kinds))
        }),
        animations: Streamed(|| {
            analysis
                .animations
                .iter()
                .map(|each| animation_record(each, kinds))
        }),
    })
}

fn sheet_record(SlicedSheet { file, layout, .. }: &SlicedSheet) -> SheetRecord<'_> {
    let grid_record = |&grid: &Grid| GridRecord {
        grid,
        flags: grid.flags(),
    };
    SheetRecord {
        file: file.to_string_lossy(),
        layout: if layout.grid.is_some() {
            "grid"
        } else {
            "islands"
        },
        grid: layout.grid.as_ref().map(grid_record),
        confident: layout.confident,
        runners_up: layout.runners_up.iter().map(grid_record).collect(),
    }
}

fn frame_record<'a>(frame: &'a FrameBounds, kinds: &'a [ShapeKind]) -> FrameRecord<'a> {
    FrameRecord {
        file: frame.file.to_string_lossy(),
        name: &frame.name,
        index: frame.index,
        size: frame.size,
        region: frame.region,
        image: frame.image.as_ref().map(|image| image.to_string_lossy()),
        pixels: frame.pixels,
        extremes: frame.extremes,
        hitbox: frame.hitbox.as_ref(),
        boxes: &frame.boxes,
        shapes: ShapesByKind {
            kinds,
            shapes: &frame.shapes,
        },
    }
}

fn animation_record<'a>(
    bounds: &'a AnimationBounds,
    kinds: &'a [ShapeKind],
) -> AnimationRecord<'a> {
    AnimationRecord {
        file: bounds.file.to_string_lossy(),
        name: &bounds.animation.name,
        frames: &bounds.animation.frames,
        steps: &bounds.steps,
        repeat: bounds.animation.repeat,
        shapes: ShapesByKind {
            kinds,
            shapes: &bounds.shapes,
        },
        jump: bounds.jump,
    }
}
