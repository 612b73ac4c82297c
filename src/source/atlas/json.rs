//! TexturePacker's JSON in its hash, array and Phaser multiatlas forms, with Aseprite's and Pixi's additions.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;

use super::{Atlas, Entry, frame_place};
use crate::error::{Error, ErrorKind, Result, list_names};
use crate::files::json::{self, Members};
use crate::geometry::{Point, Rect};
use crate::source::{Animation, Turn};

#[derive(Default, Deserialize)]
#[serde(default)]
struct File<'a> {
    #[serde(borrow)]
    frames: Members<'a>,
    textures: Vec<Texture<'a>>,
    animations: Members<'a>,
    meta: Meta,
}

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
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
}

#[derive(Deserialize)]
struct Slice {
    keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
struct SliceKey {
    frame: usize,
    bounds: Rect,
    pivot: Option<Place>,
}

#[derive(Clone, Copy, Deserialize)]
struct Place {
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
struct Size {
    w: f64,
    h: f64,
}

#[derive(Deserialize)]
struct Trim {
    x: f64,
    y: f64,
    w: Option<f64>,
    h: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    filename: Option<serde_json::Value>,
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Trim>,
    source_size: Option<Size>,
    pivot: Option<Place>,
    anchor: Option<Place>,
    duration: Option<f64>,
    #[serde(default, rename = "verticesUV")]
    vertices_uv: Vec<Point>,
    #[serde(default)]
    triangles: Vec<[usize; 3]>,
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Option<Atlas>> {
    // Other JSON lists "frames" too, such as animation settings and our own results.
    let has_key = |key: &str, value: char| {
        text.match_indices(key).any(|(at, _)| {
            text[at + key.len()..]
                .trim_start()
                .trim_start_matches(':')
                .trim_start()
                .starts_with(value)
        })
    };
    let lists_frames = text.contains("\"frames\"");
    let meant = lists_frames && (has_key("\"frame\"", '{') || has_key("\"meta\"", '{'));
    let file: File = match json::parse::<Members>(text) {
        Ok(Members(members))
            if meant
                && members
                    .iter()
                    .any(|(key, _)| matches!(key.as_deref(), Some("frames" | "textures"))) =>
        {
            json::parse(text)?
        }
        Err(error) if lists_frames || error.kind() == ErrorKind::Limit => return Err(error),
        _ => return Ok(None),
    };

    let mut atlas = Atlas::default();
    let textures = if file.textures.is_empty() {
        vec![Texture {
            image: file.meta.image,
            frames: file.frames,
        }]
    } else {
        file.textures
    };
    let mut mismatched = Vec::new();
    for texture in &textures {
        let page = atlas.add_page(path, &texture.image, textures.len() == 1);
        for (key, value) in &texture.frames.0 {
            let broken = |cause| {
                let place = key
                    .as_deref()
                    .map_or_else(|| format!("frame {}", atlas.entries.len()), frame_place);
                Error::invalid(format!(
                    "line {}: {place}: {}; pack the atlas again",
                    json::line_of(text, value),
                    json::reason(&cause)
                ))
            };
            let described: Described = serde_json::from_str(value.get()).map_err(broken)?;
            let written = described
                .filename
                .as_ref()
                .map(|name| name.as_str().map_or_else(|| name.to_string(), String::from));
            let name = key
                .clone()
                .or(written)
                .unwrap_or_else(|| atlas.entries.len().to_string());
            if let Some(Trim {
                w: Some(w),
                h: Some(h),
                ..
            }) = described.sprite_source_size
                && (w, h) != (described.frame.w, described.frame.h)
            {
                mismatched.push(name.clone());
            }
            atlas.entries.push(
                entry(&name, page, &described).map_err(|error| error.at(frame_place(&name)))?,
            );
        }
    }
    if !mismatched.is_empty() {
        let names = list_names(mismatched.iter().map(String::as_str));
        atlas.warnings.push(format!(
            "\"frame\" and \"spriteSourceSize\" disagree on the size of {names}; \"frame\" was believed"
        ));
    }
    add_slice_pivots(&mut atlas, &file.meta.slices);
    add_tags(&mut atlas, file.meta.frame_tags);
    add_named_lists(&mut atlas, file.animations);
    Ok(Some(atlas))
}

fn entry(name: &str, page: usize, described: &Described) -> Result<Entry> {
    let mut entry = Entry::new(
        name.into(),
        page,
        described.frame,
        if described.rotated {
            Turn::Clockwise
        } else {
            Turn::Upright
        },
    );
    entry.offset = described
        .sprite_source_size
        .as_ref()
        .map_or(Point::default(), |trim| Point::new(trim.x, trim.y));
    entry.canvas = Some(
        described
            .source_size
            .as_ref()
            .map_or(entry.offset + entry.upright_size(), |size| {
                Point::new(size.w, size.h)
            }),
    );
    entry.pivot = described
        .pivot
        .or(described.anchor)
        .map(|pivot| Point::new(pivot.x, pivot.y));
    entry.duration = described.duration.map(|milliseconds| milliseconds as u32);
    entry.clip_to(&described.vertices_uv, &described.triangles)?;
    Ok(entry)
}

fn add_slice_pivots(atlas: &mut Atlas, slices: &[Slice]) {
    let pivots = slices
        .iter()
        .find(|slice| slice.keys.iter().any(|key| key.pivot.is_some()));
    for key in pivots.iter().flat_map(|slice| &slice.keys) {
        for entry in atlas.entries.iter_mut().skip(key.frame) {
            let shown = key
                .pivot
                .zip(entry.canvas)
                .filter(|(_, canvas)| key.bounds.w > 0.0 && canvas.x * canvas.y > 0.0);
            entry.pivot = shown.map(|(pivot, canvas)| {
                Point::new(
                    (key.bounds.x + pivot.x) / canvas.x,
                    (key.bounds.y + pivot.y) / canvas.y,
                )
            });
        }
    }
}

fn add_tags(atlas: &mut Atlas, tags: Vec<Tag>) {
    let count = atlas.entries.len();
    for Tag {
        name,
        from,
        to,
        direction,
    } in tags
    {
        if from > to || to >= count {
            atlas.warnings.push(format!(
                "the tag \"{name}\" runs from frame {from} to {to}, of {count}; the frames that exist were kept"
            ));
        }
        let (backwards, there_and_back) = (
            direction.ends_with("reverse"),
            direction.starts_with("pingpong"),
        );
        atlas.animations.push(Animation {
            backwards,
            there_and_back,
            ..Animation::new(name, from..count.min(to.saturating_add(1)))
        });
    }
}

/// Pixi's animations.
fn add_named_lists(atlas: &mut Atlas, lists: Members) {
    let indices: HashMap<&str, usize> = atlas
        .entries
        .iter()
        .enumerate()
        .rev()
        .map(|(index, entry)| (entry.name.as_str(), index))
        .collect();
    for (name, list) in lists.0 {
        let (Some(name), Ok(frames)) = (name, serde_json::from_str::<Vec<String>>(list.get()))
        else {
            continue;
        };
        if let Some(missing) = frames
            .iter()
            .find(|frame| !indices.contains_key(frame.as_str()))
        {
            atlas.warnings.push(format!(
                "the animation \"{name}\" lists \"{missing}\", which is not in this atlas; the other frames were kept"
            ));
        }
        atlas.animations.push(Animation::new(
            name,
            frames
                .iter()
                .filter_map(|frame| indices.get(frame.as_str()).copied()),
        ));
    }
}
