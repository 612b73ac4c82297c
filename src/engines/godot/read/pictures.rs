//! Textures, as parts of image files, and the animations of a `SpriteFrames`.

use std::path::Path;

use super::library::{Library, Target, size_limit};
use super::value::{Resource, Value};
use crate::engines::survey::Texture;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::source::decode;

/// Frames a second, where an animation does not say.
const DEFAULT_SPEED: f64 = 5.0;
/// An `AtlasTexture` may be a part of another. More than this many in a chain are a loop.
const MAX_CHAIN: usize = 8;

impl Texture {
    /// `None` for `null`.
    pub(crate) fn of(value: Option<&Value>, library: &Library) -> Result<Option<Self>> {
        value.map_or(Ok(None), |value| Self::follow(value, library, 0))
    }

    fn follow(value: &Value, library: &Library, depth: usize) -> Result<Option<Self>> {
        let resource = match library.follow(value)? {
            None => return Ok(None),
            Some(Target::File(image)) => {
                let (width, height) = decode::dimensions(&image)?;
                let longer = width.max(height);
                let limit = size_limit(&image).filter(|&limit| limit < longer);
                let shrunk = |limit: u32| {
                    [width, height].map(|side| {
                        ((u64::from(side) * u64::from(limit) / u64::from(longer)) as u32).max(1)
                    })
                };
                let image_size = limit.map(shrunk);
                let [width, height] = image_size.unwrap_or([width, height]).map(f64::from);
                return Ok(Some(Self {
                    image_size,
                    ..Self::new(image, Rect::new(0.0, 0.0, width, height))
                }));
            }
            Some(Target::Resource(resource)) => resource,
        };
        let inner = resource.get("atlas").or(resource.get("diffuse_texture"));
        let Some(inner) = inner.filter(|_| depth < MAX_CHAIN) else {
            let cause = format!(
                "its texture is a {}, and not from an image file",
                resource.class
            );
            return Err(Error::invalid(cause).with_fix("give it an image in Godot"));
        };
        let Some(whole) = Self::follow(inner, library, depth + 1)? else {
            return Ok(None);
        };
        let [mut region, margin] = ["region", "margin"]
            .map(|name| resource.get(name).and_then(Value::rect).unwrap_or_default());
        // A side of 0 means all of the image.
        if region.w == 0.0 {
            region.w = whole.canvas.x;
        }
        if region.h == 0.0 {
            region.h = whole.canvas.y;
        }
        let mut part = Self {
            is_whole: false,
            ..whole
        }
        .part(region);
        part.offset = part.offset + Point::new(margin.x, margin.y);
        part.canvas = part.canvas + margin.size();
        Ok(Some(part))
    }
}

/// One animation of a `SpriteFrames`.
pub(crate) struct FrameList {
    pub(crate) name: String,
    pub(crate) loops: bool,
    /// Each one's texture and seconds.
    pub(crate) frames: Vec<(Value, f64)>,
}

impl FrameList {
    pub(crate) fn all_in(sprite_frames: &Resource) -> Vec<Self> {
        let listed = sprite_frames.get("animations").map(Value::items);
        listed.iter().flatten().map(Self::of).collect()
    }

    fn of(animation: &Value) -> Self {
        let speed = animation.member("speed").and_then(|speed| speed.number());
        let step = 1.0 / speed.filter(|&speed| speed > 0.0).unwrap_or(DEFAULT_SPEED);
        let frame = |frame: Value| {
            let steps = frame
                .member("duration")
                .and_then(|steps| steps.number())
                .unwrap_or(1.0);
            // Godot 3 lists bare textures.
            (frame.member("texture").unwrap_or(frame), step * steps)
        };
        let frames = animation.member("frames").map(|frames| frames.items());
        Self {
            name: animation
                .member("name")
                .map_or("default".into(), |name| name.string()),
            loops: animation.member("loop").is_none_or(|loops| loops.is_true()),
            frames: frames.into_iter().flatten().map(frame).collect(),
        }
    }
}

/// Those of every `SpriteFrames` that the file holds.
pub(crate) fn animations_in(file: &Path, library: &Library) -> Result<Vec<FrameList>> {
    let document = library.document(file)?;
    let resources = document.resources.iter().map(|(_, resource)| resource);
    Ok(resources
        .filter(|resource| resource.class == "SpriteFrames")
        .flat_map(FrameList::all_in)
        .collect())
}
