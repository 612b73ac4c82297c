//! A hitbox file as a game uses it: loaded once, without its art, and then asked by name.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::path::Path;

use itertools::Itertools;

use super::animation_entry::{AnimationEntry, frame_places};
use super::file::HitboxFile;
use super::frame_entry::FrameEntry;
use crate::error::{Error, Result, list_names};
use crate::files::{paths, text};
use crate::geometry::{Compound, Point};
use crate::options::Options;
use crate::source::Step;

/// The contents of a hitbox file. Every shape in it has been checked, and every polygon has its
/// convex pieces.
///
/// ```
/// use spritebounds::Hitboxes;
///
/// let hitboxes = Hitboxes::read("examples/hitboxes.json")?;
/// let attack = hitboxes.animation("fighter", "attack")?;
/// assert!(attack.frame(0).named("attack").is_none());
/// let sword = attack.frame(1).named("attack").unwrap();
/// assert!(sword.bounds().unwrap().right() > 50.0);
///
/// let ship = hitboxes.frame("ship")?;
/// assert!(ship.hitbox().contains([36.0, 28.0].into()));
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hitboxes {
    frames: Vec<FrameHitboxes>,
    clips: Vec<StoredClip>,
    /// Indices into `frames`, under each key and each name.
    by_key: HashMap<String, usize>,
    by_name: HashMap<String, Vec<usize>>,
    /// Indices into `clips`, by the animation's name.
    clips_by_name: HashMap<String, Vec<usize>>,
}

/// One frame's hitboxes, in px on its canvas.
#[derive(Clone, Debug)]
pub struct FrameHitboxes(FrameEntry);

/// One animation of a [`Hitboxes`].
#[derive(Clone, Copy, Debug)]
pub struct Clip<'a> {
    entry: &'a AnimationEntry,
    frames: &'a [FrameHitboxes],
}

impl Hitboxes {
    /// Fails if the file cannot be read, is no hitbox file, or has a shape that makes no sense.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        HitboxFile::read(path.as_ref()).map(Self::new)
    }

    /// As [`Hitboxes::read`], for a file's content, as from `include_bytes!` or an asset loader.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        HitboxFile::parse(text::decode(bytes).into()).map(Self::new)
    }

    fn new(file: HitboxFile) -> Self {
        let clips = stored_clips(&file);
        let frames: Vec<FrameHitboxes> = file.frames.into_iter().map(FrameHitboxes).collect();
        let mut by_key = HashMap::new();
        for (index, frame) in frames.iter().enumerate() {
            by_key.entry(frame.key().into()).or_insert(index);
        }
        let by_name = (0..frames.len()).into_group_map_by(|&index| frames[index].name().into());
        let clips_by_name =
            (0..clips.len()).into_group_map_by(|&index| clips[index].entry.name.clone());
        Self {
            frames,
            clips,
            by_key,
            by_name,
            clips_by_name,
        }
    }

    /// Every frame, in the file's order.
    pub fn frames(&self) -> &[FrameHitboxes] {
        &self.frames
    }

    /// The frame with this key, or the only one with this name. The error lists what there is.
    pub fn frame(&self, key_or_name: &str) -> Result<&FrameHitboxes> {
        if let Some(&index) = self.by_key.get(key_or_name) {
            return Ok(&self.frames[index]);
        }
        match self.by_name.get(key_or_name).map_or(&[][..], Vec::as_slice) {
            [index] => Ok(&self.frames[*index]),
            [] => Err(none_of(
                format!("there is no frame \"{key_or_name}\""),
                self.frames.iter().map(FrameHitboxes::name),
            )),
            several => Err(none_of(
                format!("several frames are called \"{key_or_name}\""),
                several.iter().map(|&index| self.frames[index].key()),
            )),
        }
    }

    /// A sprite's animation. The sprite is its file as the hitbox file writes it, that file's name
    /// without its extension, or the name under which several files were joined.
    pub fn animation(&self, sprite: &str, name: &str) -> Result<Clip<'_>> {
        let indices = self.clips_by_name.get(name).into_iter().flatten();
        let namesakes = indices.map(|&index| &self.clips[index]);
        let is_of_sprite = |clip: &&StoredClip| clip.sprite_names.iter().any(|each| each == sprite);
        let found: Vec<&StoredClip> = namesakes.filter(is_of_sprite).collect();
        let known = || self.clips.iter().filter(is_of_sprite);
        match found[..] {
            [clip] => Ok(Clip {
                entry: &clip.entry,
                frames: &self.frames,
            }),
            [] if known().next().is_some() => Err(none_of(
                format!("\"{sprite}\" has no animation \"{name}\""),
                known().map(|clip| clip.entry.name.as_str()),
            )),
            [] => Err(none_of(
                format!("there is no animated sprite \"{sprite}\""),
                self.clips.iter().map(|clip| &*clip.sprite_names[0]).dedup(),
            )),
            _ => Err(none_of(
                format!("several sprites are called \"{sprite}\""),
                found.iter().map(|clip| clip.entry.file.as_str()),
            )),
        }
    }
}

fn none_of<'a>(cause: String, choices: impl Iterator<Item = &'a str>) -> Error {
    match list_names(choices) {
        names if names.is_empty() => {
            Error::invalid(cause).with_fix("the file has none, so export it again")
        }
        names => Error::invalid(cause).with_fix(format!("choose from {names}")),
    }
}

impl FrameHitboxes {
    /// `FILE`, or `FILE#NAME` for one frame of several. It is unique in its hitbox file.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    /// Its name within its art's file.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The canvas's width and height.
    pub fn size(&self) -> (u32, u32) {
        self.0.size
    }

    /// In px on the canvas. Subtract it from a hitbox to have that about the sprite's position.
    pub fn origin(&self) -> Point {
        self.0.origin
    }

    /// Its first hitbox, which is empty if the frame goes without.
    pub fn hitbox(&self) -> &Compound {
        &self.0.hitbox
    }

    /// The hitbox of this name, such as "attack", or `None` if this frame goes without it.
    pub fn named(&self, name: &str) -> Option<&Compound> {
        self.0
            .hitbox_named(Some(name))
            .filter(|hitbox| !hitbox.is_empty())
    }

    /// The names for which [`FrameHitboxes::named`] gives a hitbox.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0
            .hitbox_names()
            .map(String::as_str)
            .filter(|name| self.named(name).is_some())
    }
}

impl<'a> Clip<'a> {
    /// One pass, in playing order. Each step's frame is an index into [`Hitboxes::frames`].
    pub fn steps(&self) -> &'a [Step] {
        &self.entry.steps
    }

    /// How many passes it makes, or `None` if it loops for ever.
    pub fn repeat(&self) -> Option<NonZeroU32> {
        self.entry.repeat
    }

    /// The frame of a step. Steps past the last start again from the first.
    pub fn frame(&self, step: usize) -> &'a FrameHitboxes {
        &self.frames[self.steps()[step % self.steps().len()].frame]
    }

    /// The step on show after so many milliseconds. After its last pass, that is its last step.
    pub fn step_at(&self, milliseconds: u64) -> usize {
        let durations = || self.steps().iter().map(|step| step.duration);
        let pass: f64 = durations().sum();
        let milliseconds = milliseconds as f64;
        let last = self.steps().len() - 1;
        let passes = self.repeat().map_or(f64::INFINITY, |own| own.get().into());
        if milliseconds / pass >= passes {
            return last;
        }
        let mut end = 0.0;
        let is_current = |duration: f64| {
            end += duration;
            milliseconds % pass < end
        };
        durations().position(is_current).unwrap_or(last)
    }
}

#[derive(Clone, Debug)]
struct StoredClip {
    /// Its steps have indices into all the file's frames, and there is at least one.
    entry: AnimationEntry,
    /// What its sprite may be called, the likeliest first.
    sprite_names: Vec<String>,
}

/// An animation none of whose frames is in the file is left out.
fn stored_clips(file: &HitboxFile) -> Vec<StoredClip> {
    let rules = file.art_rules.iter().map(|art| (&art.file, &art.rules));
    let rules: HashMap<&String, &Options> = rules.collect();
    let places = frame_places(&file.animations, &file.frames);
    let mut clips = Vec::new();
    for (mut entry, places) in file.animations.iter().cloned().zip(places) {
        entry.steps = Step::renumbered(&entry.steps, &|frame| places.get(&frame).copied());
        let Some(first) = entry.steps.first() else {
            continue;
        };
        let own = rules.get(&file.frames[first.frame].file).copied();
        let mut sprite_names = Vec::from_iter(own.unwrap_or(&file.options).resolve().sprite);
        sprite_names.extend([paths::stem(entry.file.as_ref()), entry.file.clone()]);
        clips.push(StoredClip {
            entry,
            sprite_names,
        });
    }
    clips
}
