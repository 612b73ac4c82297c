//! TexturePacker's JSON in its hash, array and Phaser multiatlas forms, with Aseprite's and Pixi's
//! additions.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::entry::{Atlas, Entry, PACK_AGAIN};
use crate::error::{Error, ErrorKind, Result, list_names};
use crate::files::json;
use crate::files::json::Members;
use crate::geometry::{Point, Rect};
use crate::limits::check_parts;
use crate::source::Animation;
use crate::source::animation::Direction;
use crate::source::frame::Turn;
use crate::source::slices::{Slice, SliceKey};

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
    #[serde(default, deserialize_with = "json::or_default")]
    size: Option<Size>,
    #[serde(borrow)]
    frames: Members<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    #[serde(deserialize_with = "json::or_default")]
    app: String,
    image: String,
    #[serde(deserialize_with = "json::or_default")]
    size: Option<Size>,
    frame_tags: Option<Vec<Tag>>,
    slices: Option<Vec<SliceFields>>,
}

/// One of Aseprite's animations.
#[derive(Deserialize)]
struct Tag {
    #[serde(default)]
    name: String,
    from: i64,
    to: i64,
    #[serde(default)]
    direction: String,
    #[serde(default)]
    repeat: serde_json::Value,
}

#[derive(Deserialize)]
struct SliceFields {
    #[serde(default, deserialize_with = "json::or_default")]
    name: String,
    #[serde(default)]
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
    #[serde(default, deserialize_with = "json::or_default")]
    trimmed: Option<bool>,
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
pub(crate) fn parse(text: &str, path: &Path) -> Result<Option<Atlas>> {
    if !is_atlas(text)? {
        return Ok(None);
    }
    let file: AtlasFile = json::parse(text)?;
    let textures = if file.textures.is_empty() {
        vec![Texture {
            image: file.meta.image,
            size: file.meta.size,
            frames: file.frames,
        }]
    } else {
        file.textures
    };

    let mut atlas = Atlas::default();
    let mut mismatched = Vec::new();
    let is_from_aseprite = ["aseprite", "libresprite"]
        .iter()
        .any(|name| file.meta.app.to_lowercase().contains(name));
    for texture in &textures {
        let page = atlas.add_page(path, &texture.image, textures.len() == 1);
        atlas.pages[page].declared_size =
            texture.size.as_ref().map(|size| Point::new(size.w, size.h));
        for (key, value) in &texture.frames.0 {
            let index = atlas.entries.len();
            let fields = serde_json::from_str::<FrameFields>(value.get());
            let name = key
                .clone()
                .or_else(|| fields.as_ref().ok()?.name())
                .unwrap_or_else(|| index.to_string());
            let entry = fields
                .map_err(|cause| broken_frame(cause, text, value))
                .and_then(|mut fields| {
                    if is_from_aseprite {
                        fields.remove_inner_padding();
                    }
                    if fields.sizes_disagree() {
                        mismatched.push(name.clone());
                    }
                    fields.to_entry(&name, page)
                });
            atlas.add_entry(&name, entry);
        }
    }
    if !mismatched.is_empty() {
        let names = list_names(mismatched.iter().map(String::as_str));
        let cause = format!("\"frame\" and \"spriteSourceSize\" disagree on the size of {names}");
        atlas.warn(path, format!("{cause}; \"frame\" was believed"));
    }
    let tags = file.meta.frame_tags.unwrap_or_default();
    let frames_in = |tag: &Tag| tag.to.abs_diff(tag.from).min(atlas.entries.len() as u64);
    check_parts(tags.iter().map(frames_in).sum())?;
    let by_name = tags_by_name(&atlas, &tags).filter(|_| is_from_aseprite);
    let numbers = match &by_name {
        Some(groups) => numbers_of(groups, &tags, atlas.entries.len()),
        None => timeline_numbers(&atlas, &tags).filter(|_| is_from_aseprite),
    };
    atlas.slices = file
        .meta
        .slices
        .into_iter()
        .flatten()
        .map(Slice::from)
        .collect();
    if let Some(numbers) = &numbers {
        for key in atlas.slices.iter_mut().flat_map(|slice| &mut slice.keys) {
            key.frame = numbers.partition_point(|&number| number < key.frame as i64);
        }
    }
    match by_name {
        Some(groups) => atlas.animations.extend(
            tags.iter()
                .zip(groups)
                .map(|(tag, frames)| tag.animation(frames)),
        ),
        None => add_tags(&mut atlas, tags, numbers.as_deref(), path),
    }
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

/// `frame` is the part of `text` that could not be read.
pub(crate) fn broken_frame(cause: serde_json::Error, text: &str, frame: &RawValue) -> Error {
    Error::invalid(json::reason(&cause))
        .with_fix(PACK_AGAIN)
        .at_line(json::line_of(text, frame))
}

impl FrameFields {
    /// Some packers write the name as a number.
    fn name(&self) -> Option<String> {
        let name = self.filename.as_ref()?;
        Some(name.as_str().map_or_else(|| name.to_string(), String::from))
    }

    /// Aseprite's "inner padding" is a clear border that `frame` includes and nothing else does.
    fn remove_inner_padding(&mut self) {
        if let Some(Trim {
            w: Some(w),
            h: Some(h),
            ..
        }) = self.sprite_source_size
        {
            let padding = (self.frame.w - w) / 2.0;
            if padding > 0.0 && padding.fract() == 0.0 && self.frame.h - h == 2.0 * padding {
                self.frame = self.frame.grown(-padding);
            }
        }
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
        // Phaser and Pixi ignore the trim of a frame that says it has none.
        if self.trimmed != Some(false) {
            if let Some(trim) = &self.sprite_source_size {
                entry.offset = Point::new(trim.x, trim.y);
            }
            entry.canvas = Some(match &self.source_size {
                Some(size) => Point::new(size.w, size.h),
                None => entry.offset + entry.upright_size(),
            });
        }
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

/// Each entry's place in Aseprite's timeline, if some frames were left out of the export. Tags
/// still count those, and only the numbers in the frames' names tell which they were.
fn timeline_numbers(atlas: &Atlas, tags: &[Tag]) -> Option<Vec<i64>> {
    let last_number = |entry: &Entry| {
        let mut runs = entry.name.rsplit(|letter: char| !letter.is_ascii_digit());
        runs.find(|digits| !digits.is_empty())?
            .parse::<u32>()
            .ok()
            .map(i64::from)
    };
    let numbers: Vec<i64> = atlas
        .entries
        .iter()
        .map(last_number)
        .collect::<Option<_>>()?;
    let (&first, &last) = numbers.first().zip(numbers.last())?;
    let count = numbers.len() as i64;
    let last_tagged = tags.iter().map(|tag| tag.to).max().unwrap_or(-1);
    let has_gaps = last - first >= count;
    let is_timeline = numbers.is_sorted_by(|a, b| a < b) && (has_gaps || last_tagged >= count);
    // The name format `{frame1}` counts from 1.
    let start = i64::from(first > 0 && last - 1 == last_tagged);
    is_timeline.then(|| numbers.iter().map(|number| number - start).collect())
}

/// `numbers` are the [`timeline_numbers`], if there are any.
fn add_tags(atlas: &mut Atlas, tags: Vec<Tag>, numbers: Option<&[i64]>, path: &Path) {
    let count = atlas.entries.len() as i64;
    let entries_before = |frame: i64| match numbers {
        Some(numbers) => numbers.partition_point(|&number| number < frame),
        None => frame.clamp(0, count) as usize,
    };
    for tag in tags {
        let Tag {
            ref name, from, to, ..
        } = tag;
        let frames = entries_before(from)..entries_before(to.saturating_add(1));
        if frames.is_empty() {
            atlas.warn(
                path,
                format!("the tag \"{name}\" has no frame in this atlas, and was left out"),
            );
        } else if numbers.is_none() && (from < 0 || to >= count) {
            let cause = format!("the tag \"{name}\" runs from frame {from} to {to}, of {count}");
            atlas.warn(path, format!("{cause}; the frames that exist were kept"));
        }
        atlas.animations.push(tag.animation(frames.collect()));
    }
}

impl Tag {
    fn animation(&self, frames: Vec<usize>) -> Animation {
        // Aseprite writes the count as text.
        let plays = self
            .repeat
            .to_string()
            .trim_matches('"')
            .parse()
            .unwrap_or(0);
        Animation::new(&self.name, frames).playing(Direction::named(&self.direction), plays)
    }
}

/// Each tag's entries, if the frames were exported tag by tag. The file still lists every tag with its
/// place in the timeline then, and only the frames' names tell whose they are.
fn tags_by_name(atlas: &Atlas, tags: &[Tag]) -> Option<Vec<Vec<usize>>> {
    let mut groups = vec![Vec::new(); tags.len()];
    for (index, entry) in atlas.entries.iter().enumerate() {
        // The default name has the tag after a `#`, and the file's title before that.
        let name = entry.name.rsplit('#').next().unwrap_or_default();
        let is_whole_word = |(at, word): (usize, &str)| {
            !name[..at].ends_with(char::is_alphabetic)
                && !name[at + word.len()..].starts_with(char::is_alphabetic)
        };
        let is_named = |&tag: &usize| {
            !tags[tag].name.is_empty() && name.match_indices(&tags[tag].name).any(is_whole_word)
        };
        let tag = (0..tags.len())
            .filter(is_named)
            .max_by_key(|&tag| tags[tag].name.len())?;
        groups[tag].push(index);
    }
    let pairs = || tags.iter().zip(&groups);
    let fits = pairs().all(|(tag, group)| {
        group.len() as i64 <= tag.to.saturating_sub(tag.from).saturating_add(1)
    });
    let is_in_place = pairs().all(|(tag, group)| {
        group
            .iter()
            .all(|&index| (tag.from..=tag.to).contains(&(index as i64)))
    });
    (fits && !is_in_place).then_some(groups)
}

/// The places in the timeline of the entries in `groups`, if they are in its order.
fn numbers_of(groups: &[Vec<usize>], tags: &[Tag], count: usize) -> Option<Vec<i64>> {
    let mut numbers = vec![0; count];
    for (tag, group) in tags.iter().zip(groups) {
        for (step, &index) in group.iter().enumerate() {
            numbers[index] = tag.from.saturating_add(step as i64);
        }
    }
    numbers.is_sorted().then_some(numbers)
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
