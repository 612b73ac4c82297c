//! Textures, as parts of image files, and the animations of a `SpriteFrames`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::library::{Library, Target};
use super::value::{Resource, Value};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::{Point, Rect};
use crate::options::ReadOptions;
use crate::source::atlas::{Entry, Sheet};
use crate::source::{Frame, Turn, decode};

/// Frames a second, where an animation does not say.
const DEFAULT_SPEED: f64 = 5.0;
/// An `AtlasTexture` may be a part of another. More than this many in a chain are a loop.
const MAX_CHAIN: usize = 8;

/// A region of an image, on a canvas that may be larger.
#[derive(Clone, Debug)]
pub(crate) struct Texture {
    pub(crate) image: PathBuf,
    pub(crate) region: Rect,
    /// From the canvas's top-left to the region's.
    pub(crate) offset: Point,
    pub(crate) canvas: Point,
    /// Whether it is the image itself, which repeats past its edges.
    pub(crate) is_whole: bool,
    pub(crate) repeats: bool,
}

/// A [`Texture`] in a form that can be hashed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TextureKey(PathBuf, [u64; 8]);

impl Texture {
    /// `None` for `null`.
    pub(crate) fn of(value: &Value, library: &Library) -> Result<Option<Self>> {
        Self::follow(value, library, 0)
    }

    fn follow(value: &Value, library: &Library, depth: usize) -> Result<Option<Self>> {
        let resource = match library.follow(value)? {
            None => return Ok(None),
            Some(Target::File(image)) => {
                let canvas = Point::of_size(decode::dimensions(&image)?);
                let region = Rect::new(0.0, 0.0, canvas.x, canvas.y);
                return Ok(Some(Self {
                    image,
                    region,
                    offset: Point::default(),
                    canvas,
                    is_whole: true,
                    repeats: false,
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
        region.w = if region.w == 0.0 {
            whole.canvas.x
        } else {
            region.w
        };
        region.h = if region.h == 0.0 {
            whole.canvas.y
        } else {
            region.h
        };
        let mut part = Self {
            is_whole: false,
            ..whole
        }
        .part(region);
        part.offset = part.offset + Point::new(margin.x, margin.y);
        part.canvas = part.canvas + Point::new(margin.w, margin.h);
        Ok(Some(part))
    }

    /// `area` is on its canvas.
    pub(crate) fn part(&self, area: Rect) -> Self {
        let canvas = Point::new(area.w, area.h);
        let in_image = area.moved(Point::new(self.region.x, self.region.y) - self.offset);
        let region = if self.is_whole || self.repeats {
            in_image
        } else {
            in_image.within(self.region)
        };
        Self {
            image: self.image.clone(),
            region,
            offset: Point::new(region.x - in_image.x, region.y - in_image.y),
            canvas,
            is_whole: self.is_whole && region == self.region,
            repeats: self.is_whole || self.repeats,
        }
    }

    pub(crate) fn key(&self) -> TextureKey {
        let Self {
            region,
            offset,
            canvas,
            ..
        } = self;
        let numbers = [
            region.x, region.y, region.w, region.h, offset.x, offset.y, canvas.x, canvas.y,
        ];
        TextureKey(self.image.clone(), numbers.map(f64::to_bits))
    }

    /// Its file's name, if it is all of that file.
    pub(crate) fn own_name(&self) -> Option<String> {
        self.is_whole.then(|| paths::stem(&self.image))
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
        let listed = sprite_frames.get("animations").and_then(Value::items);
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
        let frames = animation.member("frames").and_then(|frames| frames.items());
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

/// The frames that have been cut for a whole project.
#[derive(Default)]
pub(crate) struct FrameStore(Mutex<HashMap<TextureKey, Result<Arc<Frame>>>>);

/// Cuts the frames of one scene. Its images are held only as long as it is.
pub(crate) struct Cutter<'a> {
    store: &'a FrameStore,
    options: &'a ReadOptions,
    sheets: HashMap<PathBuf, Result<Sheet>>,
}

impl<'a> Cutter<'a> {
    pub(crate) fn new(store: &'a FrameStore, options: &'a ReadOptions) -> Self {
        Self {
            store,
            options,
            sheets: HashMap::new(),
        }
    }

    pub(crate) fn frame_of(&mut self, texture: &Texture) -> Result<Arc<Frame>> {
        let known = || self.store.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(frame) = known().get(&texture.key()) {
            return frame.clone();
        }
        let sheet = self
            .sheets
            .entry(texture.image.clone())
            .or_insert_with_key(|image| Sheet::read(image, self.options));
        let frame = sheet
            .as_ref()
            .map_err(Error::clone)
            .and_then(|sheet| sheet.cut_entry(&Entry::of_texture(texture), self.options));
        known()
            .entry(texture.key())
            .or_insert(frame.map(Arc::new))
            .clone()
    }
}

impl Entry {
    pub(crate) fn of_texture(texture: &Texture) -> Self {
        Self {
            offset: texture.offset,
            canvas: Some(texture.canvas),
            may_overhang: true,
            repeats: texture.repeats,
            ..Self::new(String::new(), 0, texture.region, Turn::Upright)
        }
    }
}
