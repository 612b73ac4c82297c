//! Aseprite's own files.

mod chunks;

use std::io::Read;
use std::path::Path;

use ah_asefile::AsepriteFile;

use super::animated::FrameCollector;
use super::decoded::damaged;
use super::sniff::Reader;
use super::{Animation, Frame, ReadOptions, Source};
use crate::error::Result;
use crate::geometry::Point;

pub(super) fn read(path: &Path, mut reader: Reader, options: &ReadOptions) -> Result<Source> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(damaged)?;
    let header = chunks::Header::read(&bytes)?;
    let mut collector = FrameCollector::new(path, header.size, header.frames as u64, options)?;
    let playbacks = chunks::prepare(&mut bytes, &header, options.max_pixels)?;

    let file = AsepriteFile::read(&bytes[..]).map_err(damaged)?;
    for index in 0..file.num_frames() {
        let frame = file.frame(index);
        collector.push(&frame.image(), frame.duration())?;
    }
    set_pivots(
        &file,
        &mut collector.source.frames,
        Point::of_size(header.size),
    );
    Ok(collector.finish(tags(&file, &playbacks), 0))
}

/// From the first slice that has a pivot. A key holds from its frame until the next key.
fn set_pivots(file: &AsepriteFile, frames: &mut [Frame], canvas: Point) {
    let mut slices = file.slices().iter();
    let Some(slice) = slices.find(|slice| slice.keys.iter().any(|key| key.pivot.is_some())) else {
        return;
    };
    for key in &slice.keys {
        let (left, top) = key.origin;
        let (width, _) = key.size;
        let as_fractions = |(x, y): (i32, i32)| {
            Point::new(
                (f64::from(left) + f64::from(x)) / canvas.x,
                (f64::from(top) + f64::from(y)) / canvas.y,
            )
        };
        // A key of no width hides the slice.
        let pivot = key.pivot.filter(|_| width > 0).map(as_fractions);
        for frame in frames.iter_mut().skip(key.from_frame as usize) {
            frame.pivot = pivot;
        }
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
