//! Aseprite's own files.

mod chunks;
mod layers;

use std::io::Read;
use std::path::Path;

use ah_asefile::AsepriteFile;

use super::animated::FrameCollector;
use super::decoded::damaged;
use super::slices::{self, Slice, SliceKey};
use super::sniff::Reader;
use super::{Animation, ReadOptions, Source};
use crate::error::Result;
use crate::geometry::{Point, Rect};

pub(super) fn read(path: &Path, mut reader: Reader, options: &ReadOptions) -> Result<Source> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(damaged)?;
    let header = chunks::Header::read(&bytes)?;
    let mut collector = FrameCollector::new(path, header.size, header.frames as u64, options)?;
    let contents = chunks::prepare(&mut bytes, &header, options.max_pixels)?;

    let file = AsepriteFile::read(&bytes[..]).map_err(damaged)?;
    let switched = layers::chosen(&bytes, &contents.layers, options);
    let solid_file = switched
        .map(|bytes| AsepriteFile::read(&bytes[..]))
        .transpose()
        .map_err(damaged)?;
    for index in 0..file.num_frames() {
        let frame = file.frame(index);
        let shown = frame.image();
        // The choice of layers is about hitboxes, so the game still gets the art as it looks.
        let solid = solid_file.as_ref().map(|file| file.frame(index).image());
        collector.push_layers(solid.as_ref().unwrap_or(&shown), &shown, frame.duration())?;
    }
    let mut source = collector.finish(tags(&file, &contents.playbacks), 0);
    source.layer_names = contents
        .layers
        .into_iter()
        .map(|layer| layer.name)
        .collect();
    slices::apply(
        file.slices().iter().map(slice).collect(),
        &mut source,
        options,
    );
    Ok(source)
}

fn slice(slice: &ah_asefile::Slice) -> Slice {
    let key = |key: &ah_asefile::SliceKey| {
        let (left, top) = key.origin;
        let (width, height) = key.size;
        SliceKey {
            frame: key.from_frame as usize,
            bounds: Rect::new(left.into(), top.into(), width.into(), height.into()),
            pivot: key.pivot.map(|(x, y)| Point::new(x.into(), y.into())),
        }
    };
    Slice {
        name: slice.name.clone(),
        keys: slice.keys.iter().map(key).collect(),
        has_borders: slice.keys.iter().any(|key| key.slice9.is_some()),
    }
}

/// Each tag as an animation of those of its frames that exist.
fn tags(file: &AsepriteFile, playbacks: &[chunks::Playback]) -> Vec<Animation> {
    let mut animations = Vec::new();
    for (index, playback) in (0..file.num_tags()).zip(playbacks) {
        let tag = file.tag(index);
        let end = file.num_frames().min(tag.to_frame() + 1);
        if tag.from_frame() < file.num_frames() {
            let animation = Animation::new(tag.name(), tag.from_frame() as usize..end as usize);
            animations.push(animation.playing(playback.direction, playback.plays));
        }
    }
    animations
}
