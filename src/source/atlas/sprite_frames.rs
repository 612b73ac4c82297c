//! Godot's `SpriteFrames`, of version 3 or 4, in a resource of its own or within a scene.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::path::Path;

use super::entry::{Atlas, Entry};
use crate::error::{Error, Result};
use crate::files::godot::{self, Reference, Resources, Section};
use crate::files::paths;
use crate::files::text::{self, finite_number};
use crate::geometry::{Point, Rect};
use crate::source::{Animation, Step, Turn, decode};

const SAVE_AGAIN: &str = "save it again from Godot";
/// Frames a second, where an animation does not say.
const DEFAULT_SPEED: f64 = 5.0;
/// An `AtlasTexture` may be a part of another. More than this many in a chain are a loop.
const MAX_CHAIN: usize = 8;

pub(super) fn parse(text: &str, path: &Path) -> Result<Atlas> {
    let resources = Resources::new(text, path);
    let mut reader = Reader::default();
    for section in resources.of_type("SpriteFrames") {
        let listed = section.property("animations").map(godot::items);
        let broken = || Error::invalid("its list of animations is cut short").with_fix(SAVE_AGAIN);
        for animation in listed.unwrap_or(Some(Vec::new())).ok_or_else(broken)? {
            reader.add_animation(animation, &resources);
        }
    }
    if reader.atlas.entries.is_empty() {
        let error = Error::invalid("this Godot file has no SpriteFrames with a frame in it");
        return Err(error.with_fix("name its images, or run init on the game's folder"));
    }
    Ok(reader.atlas)
}

#[derive(Default)]
struct Reader {
    atlas: Atlas,
    /// Each entry's index, by its page and the bits of its numbers. Animations share frames.
    known: HashMap<(usize, [u64; 8]), usize>,
}

impl Reader {
    fn add_animation(&mut self, animation: &str, resources: &Resources) {
        let name = godot::member(animation, "name").map_or("default".into(), godot::string);
        let speed = godot::member(animation, "speed").and_then(finite_number);
        let step_time = 1000.0 / speed.filter(|&speed| speed > 0.0).unwrap_or(DEFAULT_SPEED);
        let frames = godot::member(animation, "frames")
            .and_then(godot::items)
            .unwrap_or_default();
        let mut steps = Vec::new();
        for (place, frame) in frames.into_iter().enumerate() {
            // Godot 3 lists bare textures, which all last one step.
            let texture = godot::member(frame, "texture").unwrap_or(frame);
            let length = godot::member(frame, "duration")
                .and_then(finite_number)
                .unwrap_or(1.0);
            let entry = match Reference::parse(texture) {
                Some(reference) => self.entry_of(reference, resources, 0),
                // A frame without a texture shows nothing.
                None => Ok(Entry {
                    canvas: Some(Point::new(1.0, 1.0)),
                    ..Entry::default()
                }),
            };
            steps.push(Step {
                frame: self.index_of(entry, format!("{name}_{place}")),
                duration: (step_time * length).round() as u32,
            });
        }
        let mut members = Vec::new();
        for step in &steps {
            self.atlas.entries[step.frame]
                .duration
                .get_or_insert(step.duration);
            if !members.contains(&step.frame) {
                members.push(step.frame);
            }
        }
        let plays_once = matches!(godot::member(animation, "loop"), Some("false" | "0"));
        let repeat = plays_once.then_some(NonZeroU32::MIN);
        self.atlas
            .animations
            .push(Animation::new(name, members).with_steps(&steps, repeat));
    }

    /// `name` is for an entry that is new and has none.
    fn index_of(&mut self, entry: Result<Entry>, name: String) -> usize {
        let next = self.atlas.entries.len();
        if let Ok(Entry {
            page,
            stored,
            offset,
            canvas,
            ..
        }) = &entry
        {
            let canvas = canvas.unwrap_or_default();
            let numbers = [
                stored.x, stored.y, stored.w, stored.h, offset.x, offset.y, canvas.x, canvas.y,
            ];
            let index = *self
                .known
                .entry((*page, numbers.map(f64::to_bits)))
                .or_insert(next);
            if index != next {
                return index;
            }
        }
        let named = |entry: Entry| {
            if entry.name.is_empty() {
                Entry {
                    name: name.clone(),
                    ..entry
                }
            } else {
                entry
            }
        };
        self.atlas.add_entry(&name, entry.map(named));
        next
    }

    /// A whole image is named after its file.
    fn entry_of(
        &mut self,
        texture: Reference,
        resources: &Resources,
        depth: usize,
    ) -> Result<Entry> {
        let missing = || Error::invalid("its texture is not in the file").with_fix(SAVE_AGAIN);
        if depth > MAX_CHAIN {
            return Err(Error::invalid("its texture is a part of itself").with_fix(SAVE_AGAIN));
        }
        let file = match texture {
            Reference::Internal(id) => {
                return self.part_of(
                    resources.internal(id).ok_or_else(missing)?,
                    resources,
                    depth,
                );
            }
            Reference::External(id) => resources.external(id).ok_or_else(missing)?,
        };
        if paths::extension(&file) == "tres" {
            let text = text::read(&file)?;
            let own = Resources::new(&text, &file);
            let entry = self.part_of(own.main().ok_or_else(missing)?, &own, depth)?;
            return Ok(Entry {
                name: paths::stem(&file),
                ..entry
            });
        }
        let size = Point::of_size(decode::dimensions(&file)?);
        let name = paths::stem(&file);
        Ok(Entry::new(
            name,
            self.atlas.page_for(file),
            Rect::new(0.0, 0.0, size.x, size.y),
            Turn::Upright,
        ))
    }

    /// `texture` should be an `AtlasTexture`.
    fn part_of(&mut self, texture: &Section, resources: &Resources, depth: usize) -> Result<Entry> {
        let Some(atlas) = texture.property("atlas").and_then(Reference::parse) else {
            let error = Error::invalid("its texture is neither an image file nor a part of one");
            return Err(error.with_fix("give the frame an image in Godot"));
        };
        let whole = self.entry_of(atlas, resources, depth + 1)?;
        let rect = |name: &str| match texture.property(name) {
            Some(_) => texture.numbers(name).ok_or_else(|| {
                Error::invalid(format!("its {name} is no rect")).with_fix(SAVE_AGAIN)
            }),
            None => Ok([0.0; 4]),
        };
        let [x, y, w, h] = rect("region")?;
        let [left, top, more_width, more_height] = rect("margin")?;
        // A side of 0 means all of the image.
        let w = if w == 0.0 { whole.stored.w } else { w };
        let h = if h == 0.0 { whole.stored.h } else { h };
        let corner = Point::new(whole.stored.x + x, whole.stored.y + y) - whole.offset;
        Ok(Entry {
            offset: Point::new(left, top),
            canvas: Some(Point::new(w + more_width, h + more_height)),
            may_overhang: true,
            ..Entry::new(
                String::new(),
                whole.page,
                Rect::new(corner.x, corner.y, w, h),
                Turn::Upright,
            )
        })
    }
}
