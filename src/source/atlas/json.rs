//! TexturePacker's JSON in its hash, array and Phaser multiatlas forms, with Aseprite's and Pixi's
//! additions.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::entry::{Atlas, Entry, PACK_AGAIN};
use crate::error::{Error, ErrorKind, Result, list_names};
use crate::files::json::{self, Members};
use crate::geometry::{Point, Rect};
use crate::source::slices::{Slice, SliceKey};
use crate::source::{Animation, Direction, Turn};

#[derive(Default, Deserialize)]
#[serde(default)]
struct AtlasFile<'a> {
    #[serde(borrow)]
    frames: Members<'a>,
    textures: Vec<Texture<'a>>,
    animations: Members<'a>,
    meta: Meta,
}

/// One page of a Phaser multiatlas.
#[derive(Deserialize)]
struct Texture<'a> {
    image: String,
    #[serde(borrow)]
    frames: Members<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: String,
    frame_tags: Vec<Tag>,
    slices: Vec<SliceFields>,
}

/// One of Aseprite's animations.
#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
    #[serde(default)]
    repeat: serde_json::Value,
}

#[derive(Deserialize)]
struct SliceFields {
    #[serde(default, deserialize_with = "json::or_default")]
    name: String,
    keys: Vec<SliceKeyFields>,
}

#[derive(Deserialize)]
struct SliceKeyFields {
    center: Option<IgnoredAny>,
    frame: usize,
    bounds: Rect,
    pivot: Option<Position>,
}

#[derive(Clone, Copy, Deserialize)]
struct Position {
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
struct Size {
    w: f64,
    h: f64,
}

/// Where the trimmed content lies on the canvas.
#[derive(Deserialize)]
struct Trim {
    x: f64,
    y: f64,
    w: Option<f64>,
    h: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameFields {
    filename: Option<serde_json::Value>,
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Trim>,
    source_size: Option<Size>,
    pivot: Option<Position>,
    anchor: Option<Position>,
    duration: Option<f64>,
    #[serde(default, rename = "verticesUV")]
    vertices_uv: Vec<Point>,
    #[serde(default)]
    triangles: Vec<[usize; 3]>,
}

/// `None` for JSON that is no atlas.
pub(super) fn parse(text: &str, path: &Path) -> Result<Option<Atlas>> {
    if !is_atlas(text)? {
        return Ok(None);
    }
    let file: AtlasFile = json::parse(text)?;
    let textures = if file.textures.is_empty() {
        vec![Texture {
            image: file.meta.image,
            frames: file.frames,
        }]
    } else {
        file.textures
    };

    let mut atlas = Atlas::default();
    let mut mismatched = Vec::new();
    for texture in &textures {
        let page = atlas.add_page(path, &texture.image, textures.len() == 1);
        for (key, value) in &texture.frames.0 {
            let index = atlas.entries.len();
            let fields: FrameFields = serde_json::from_str(value.get()).map_err(|cause| {
                broken_frame(cause, key.as_deref(), index).at_line(json::line_of(text, value))
            })?;
            let name = key
                .clone()
                .or_else(|| fields.name())
                .unwrap_or_else(|| index.to_string());
            if fields.sizes_disagree() {
                mismatched.push(name.clone());
            }
            let entry = fields
                .to_entry(&name, page)
                .map_err(|error| error.at_frame(&name))?;
            atlas.entries.push(entry);
        }
    }
    if !mismatched.is_empty() {
        let names = list_names(mismatched.iter().map(String::as_str));
        let cause = format!("\"frame\" and \"spriteSourceSize\" disagree on the size of {names}");
        atlas.warn(path, format!("{cause}; \"frame\" was believed"));
    }
    atlas.slices = file.meta.slices.into_iter().map(Slice::from).collect();
    add_tags(&mut atlas, file.meta.frame_tags, path);
    add_named_lists(&mut atlas, file.animations, path);
    Ok(Some(atlas))
}

/// Broken JSON is an error only if it seems to be meant as an atlas.
fn is_atlas(text: &str) -> Result<bool> {
    let mentions_frames = text.contains("\"frames\"");
    let members = match json::parse(text) {
        Ok(Members(members)) => members,
        Err(error) if mentions_frames || error.kind() == ErrorKind::Limit => return Err(error),
        Err(_) => return Ok(false),
    };
    let lists_frames = members
        .iter()
        .any(|(key, _)| matches!(key.as_deref(), Some("frames" | "textures")));
    // Other JSON lists "frames" too, such as animation settings and our own results.
    let describes_them = has_object(text, "\"frame\"") || has_object(text, "\"meta\"");
    Ok(mentions_frames && lists_frames && describes_them)
}

/// Whether `key` has an object as its value anywhere in the text.
fn has_object(text: &str, key: &str) -> bool {
    text.match_indices(key).any(|(at, _)| {
        let after_key = text[at + key.len()..].trim_start();
        after_key
            .trim_start_matches(':')
            .trim_start()
            .starts_with('{')
    })
}

fn broken_frame(cause: serde_json::Error, key: Option<&str>, index: usize) -> Error {
    let error = Error::invalid(json::reason(&cause))
        .with_fix(PACK_AGAIN)
        .caused_by(cause);
    match key {
        Some(name) => error.at_frame(name),
        None => error.at(format!("frame {index}")),
    }
}

impl FrameFields {
    /// Some packers write the name as a number.
    fn name(&self) -> Option<String> {
        let name = self.filename.as_ref()?;
        Some(name.as_str().map_or_else(|| name.to_string(), String::from))
    }

    fn sizes_disagree(&self) -> bool {
        let trimmed_size = self
            .sprite_source_size
            .as_ref()
            .and_then(|trim| trim.w.zip(trim.h));
        trimmed_size.is_some_and(|size| size != (self.frame.w, self.frame.h))
    }

    fn to_entry(&self, name: &str, page: usize) -> Result<Entry> {
        let mut entry = Entry::new(
            name.into(),
            page,
            self.frame,
            Turn::clockwise_if(self.rotated),
        );
        if let Some(trim) = &self.sprite_source_size {
            entry.offset = Point::new(trim.x, trim.y);
        }
        entry.canvas = Some(match &self.source_size {
            Some(size) => Point::new(size.w, size.h),
            None => entry.offset + entry.upright_size(),
        });
        entry.pivot = self
            .pivot
            .or(self.anchor)
            .map(|pivot| Point::new(pivot.x, pivot.y));
        entry.duration = self.duration.map(|milliseconds| milliseconds as u32);
        entry.clip_to(&self.vertices_uv, &self.triangles)?;
        Ok(entry)
    }
}

impl From<SliceFields> for Slice {
    fn from(SliceFields { name, keys }: SliceFields) -> Self {
        let key = |key: &SliceKeyFields| SliceKey {
            frame: key.frame,
            bounds: key.bounds,
            pivot: key.pivot.map(|pivot| Point::new(pivot.x, pivot.y)),
        };
        Self {
            name,
            has_borders: keys.iter().any(|key| key.center.is_some()),
            keys: keys.iter().map(key).collect(),
        }
    }
}
fn add_tags(atlas: &mut Atlas, tags: Vec<Tag>, path: &Path) {
    let count = atlas.entries.len();
    for tag in tags {
        let Tag { name, from, to, .. } = tag;
        if from > to || to >= count {
            let cause = format!("the tag \"{name}\" runs from frame {from} to {to}, of {count}");
            atlas.warn(path, format!("{cause}; the frames that exist were kept"));
        }
        // Aseprite writes the count as text.
        let plays = tag
            .repeat
            .to_string()
            .trim_matches('"')
            .parse()
            .unwrap_or(0);
        let animation = Animation::new(name, from..count.min(to.saturating_add(1)));
        atlas
            .animations
            .push(animation.playing(Direction::named(&tag.direction), plays));
    }
}

/// Pixi's animations, each a list of frames' names. Members of any other form are passed over.
fn add_named_lists(atlas: &mut Atlas, Members(lists): Members, path: &Path) {
    if lists.is_empty() {
        return;
    }
    // Of frames that share a name, the first is meant.
    let mut indices: HashMap<String, usize> = HashMap::new();
    for (index, entry) in atlas.entries.iter().enumerate() {
        indices.entry(entry.name.clone()).or_insert(index);
    }
    for (name, list) in lists {
        let (Some(name), Ok(frames)) = (name, serde_json::from_str::<Vec<String>>(list.get()))
        else {
            continue;
        };
        if let Some(missing) = frames.iter().find(|&frame| !indices.contains_key(frame)) {
            let cause =
                format!("the animation \"{name}\" lists \"{missing}\", which is not in this atlas");
            atlas.warn(path, format!("{cause}; the other frames were kept"));
        }
        let found = frames
            .iter()
            .filter_map(|frame| indices.get(frame).copied());
        atlas.animations.push(Animation::new(name, found));
    }
}
