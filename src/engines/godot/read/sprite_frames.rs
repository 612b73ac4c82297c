//! Godot's `SpriteFrames`, of version 3 or 4, in a resource of its own or within a scene.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::path::Path;

use super::library::Library;
use super::pictures::animations_in;
use crate::engines::survey::Texture;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::source::atlas::{Atlas, Entry};
use crate::source::{Animation, Step};

pub(crate) fn read_sprite_frames(path: &Path) -> Result<Atlas> {
    let library = Library::around(path);
    let mut atlas = Atlas::default();
    // Animations share frames.
    let mut indices = HashMap::new();
    for list in animations_in(path, &library)? {
        let mut steps = Vec::new();
        for (place, (texture, seconds)) in list.frames.iter().enumerate() {
            let texture = Texture::of(Some(texture), &library);
            let next = atlas.entries.len();
            let frame = match &texture {
                Ok(texture) => *indices
                    .entry(texture.as_ref().map(Texture::key))
                    .or_insert(next),
                Err(_) => next,
            };
            let duration = (1000.0 * seconds).round() as u32;
            if frame == next {
                let name = format!("{}_{place}", list.name);
                let entry = texture.map(|texture| atlas.entry_for(texture, &name));
                atlas.add_entry(
                    &name,
                    entry.map(|entry| Entry {
                        duration: Some(duration),
                        ..entry
                    }),
                );
            }
            steps.push(Step {
                frame,
                duration: duration.into(),
            });
        }
        atlas.animations.push(Animation::of_steps(
            list.name,
            &steps,
            (!list.loops).then_some(NonZeroU32::MIN),
        ));
    }
    if atlas.entries.is_empty() {
        let error = Error::invalid(
            "this Godot file has no SpriteFrames, and no sprite with a collision shape",
        );
        return Err(error.with_fix("name its images, or run init on the game's folder"));
    }
    Ok(atlas)
}

impl Atlas {
    /// `name` is for one that is no whole image. A frame without a texture shows nothing.
    fn entry_for(&mut self, texture: Option<Texture>, name: &str) -> Entry {
        let Some(texture) = texture else {
            return Entry {
                name: name.into(),
                canvas: Some(Point::ONE),
                ..Entry::default()
            };
        };
        Entry {
            name: texture.own_name().unwrap_or(name.into()),
            page: self.page_for(texture.image.clone()),
            ..Entry::of_texture(&texture)
        }
    }
}
