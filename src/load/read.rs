//! One file to its frames, whatever its format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::atlas_format::read_atlas;
use super::names::NameCheck;
use crate::engines::games::read_scene;
use crate::error::{Context, Result, Warning, WarningKind, contain_panic};
use crate::hitboxes::{Need, assign};
use crate::memory;
use crate::options::{Options, ReadOptions, Slicing};
use crate::source::sniff::{self, Content, Opened};
use crate::source::{Source, SourceKind, aseprite, decode, names};

impl Source {
    /// Reads an image, an animation or an atlas, known by its content. An atlas with a bad entry is
    /// an error; a [`Batch`](crate::Batch) gives its other frames as well.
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
        let mut source = read_file(path.as_ref(), &Arc::new(options.clone()))?;
        if let Some((_, fault)) = source.faults.pop_first() {
            return Err(fault);
        }
        NameCheck::of(&source).result()?;
        assign(&mut source, Need::IfAsked)?;
        Ok(source)
    }
}

/// Its frames have the hitboxes that the file stores, and have been assigned none.
pub(crate) fn read_file(path: &Path, options: &Arc<ReadOptions>) -> Result<Source> {
    read_opened(path, sniff::open(path)?, options)
}

pub(super) fn read_opened(
    path: &Path,
    opened: Opened,
    options: &Arc<ReadOptions>,
) -> Result<Source> {
    memory::suspect(path, 1);
    let mut source = read_content(path, opened, options)?;
    let is_guessed = options.slicing == Slicing::IfSheet && source.kind == SourceKind::Sheet;
    if is_guessed && is_among_single_frames(&source, options) {
        let mut whole = ReadOptions::clone(options);
        whole.is_one_sprite = true;
        source = read_content(path, sniff::open(path)?, &whole)?;
    }
    memory::suspect(path, source.frames.len());
    let mut options = options.clone();
    if let Some(grid) = source.grid()
        && source.kind != SourceKind::Tileset
    {
        let was_asked_for = options.slicing == Slicing::Auto;
        if matches!(options.slicing, Slicing::Auto | Slicing::IfSheet) {
            grid.pin(Arc::make_mut(&mut options));
        }
        if options.is_grid_found && !was_asked_for {
            let [width, height] = grid.cell;
            let note = format!("{} frames of {width}x{height}", grid.count());
            source
                .warnings
                .push(Warning::new(WarningKind::Cut, path, note));
        }
    }
    names::settle(&mut source, &options)?;
    Ok(source)
}

fn read_content(path: &Path, opened: Opened, options: &ReadOptions) -> Result<Source> {
    let read = || match opened.content {
        Content::Image(format) => decode::read(path, format, opened.reader, options),
        Content::Aseprite => aseprite::read(path, opened.reader, options),
        Content::Text => read_text(path, options),
        Content::Other => Err(sniff::no_art(path)),
    };
    contain_panic(read).in_file(path)
}

/// Whether what looks like a sheet is a step of an animation, as when a blast has burst into four
/// sparks. The files that are numbered next to it then have its size, and are plainly one frame each.
fn is_among_single_frames(sheet: &Source, options: &ReadOptions) -> bool {
    const MIN_NEIGHBORS: usize = 2;

    let name = sheet.file.file_name().unwrap_or_default().to_string_lossy();
    let size = sheet.layout.as_ref().map(|layout| layout.size);
    let names = names::neighbors_of(&name).into_iter();
    let mut neighbors = names
        .map(|name| sheet.file.with_file_name(name))
        .collect_vec();
    neighbors.retain(|file| decode::dimensions(file).ok() == size);
    let is_single = |file: &PathBuf| {
        let read = sniff::open(file).and_then(|opened| read_content(file, opened, options));
        read.is_ok_and(|source| {
            let is_in_doubt = source
                .warnings
                .iter()
                .any(|each| each.kind == WarningKind::Layout);
            source.kind == SourceKind::Still && !is_in_doubt
        })
    };
    neighbors.len() >= MIN_NEIGHBORS && neighbors.iter().all(is_single)
}

/// A Godot scene without collision shapes is still an atlas of its `SpriteFrames`.
fn read_text(path: &Path, options: &ReadOptions) -> Result<Source> {
    if let Some(source) = read_scene(path, options)? {
        return Ok(source);
    }
    read_atlas(path)?.cut(path, options)
}

/// Says which of the flags can do nothing to this file.
pub(super) fn warn_of_idle_flags(source: &mut Source, flags: &Options) {
    let cuts_itself = match source.kind {
        SourceKind::Animated => Some("is an animation of whole frames"),
        SourceKind::Atlas | SourceKind::Tileset | SourceKind::Scene => {
            Some("says itself where its frames are")
        }
        SourceKind::Still | SourceKind::Sheet => None,
    };
    for (flag, value) in flags.flags() {
        let reason = match flag {
            "grid" | "cells" | "islands" if value != "none" => cuts_itself,
            "animation" if value != "auto" && source.frames.len() == 1 => {
                Some("has only one frame")
            }
            "layer" | "skip-layer" if source.layer_names.is_empty() => Some("is no Aseprite file"),
            _ => None,
        };
        source
            .warnings
            .extend(reason.map(|reason| no_effect(&source.file, flag, reason)));
    }
    source.warnings.dedup();
}

/// `reason` goes on from "it".
pub(crate) fn no_effect(file: &Path, flag: &str, reason: &str) -> Warning {
    let cause = format!("--{flag} has no effect on it, as it {reason}");
    Warning::new(WarningKind::IdleOption, file, cause)
}
