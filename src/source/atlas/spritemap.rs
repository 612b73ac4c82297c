//! The `spritemap1.json` of Adobe Animate's texture atlases. Its frames are the pieces of a puppet;
//! the `Animation.json` that assembles them is not read.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::entry::{Atlas, Entry};
use super::json::broken_frame;
use crate::error::Result;
use crate::files::json;
use crate::geometry::Rect;
use crate::source::frame::Turn;

#[derive(Deserialize)]
struct SpritemapFile<'a> {
    #[serde(borrow, rename = "ATLAS")]
    atlas: Sprites<'a>,
    #[serde(default, deserialize_with = "json::or_default")]
    meta: Meta,
}

#[derive(Deserialize)]
struct Sprites<'a> {
    #[serde(borrow, rename = "SPRITES")]
    items: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct Meta {
    image: String,
}

#[derive(Deserialize)]
struct Item {
    #[serde(rename = "SPRITE")]
    sprite: Sprite,
}

#[derive(Deserialize)]
struct Sprite {
    name: String,
    /// As stored, even if it is turned.
    #[serde(flatten)]
    region: Rect,
    #[serde(default)]
    rotated: bool,
}

pub(crate) fn parse(text: &str, path: &Path) -> Result<Atlas> {
    let file: SpritemapFile = json::parse(text)?;
    let mut atlas = Atlas::default();
    atlas.add_page(path, &file.meta.image, true);
    for (index, item) in file.atlas.items.into_iter().enumerate() {
        match serde_json::from_str(item.get()) {
            Ok(Item { sprite }) => atlas.entries.push(Entry {
                name: sprite.name,
                stored: sprite.region,
                turn: Turn::clockwise_if(sprite.rotated),
                ..Entry::default()
            }),
            Err(cause) => atlas.add_entry(&index.to_string(), Err(broken_frame(cause, text, item))),
        }
    }
    Ok(atlas)
}
