//! The property lists of cocos2d, formats 0 to 3, as XML or binary.

use std::path::Path;

use plist::stream::{Event, Reader};
use plist::{Dictionary, Value};

use super::entry::{Atlas, Entry, PACK_AGAIN};
use crate::error::{Error, Result};
use crate::files::text::finite_number;
use crate::geometry::{Point, Rect};
use crate::limits::MAX_NESTING;
use crate::memory::check_available;
use crate::source::frame::Turn;

/// A binary list can refer to one value many times, and so stand for far more than its size. A real
/// atlas stays well below this many bytes in memory for each byte of its file.
const MAX_GROWTH: usize = 200;

/// `None` for a property list that is no atlas.
pub(crate) fn parse(bytes: &[u8], path: &Path) -> Result<Option<Atlas>> {
    let root = read(bytes)?;
    let section = |name: &str| root.as_dictionary()?.get(name)?.as_dictionary();
    let Some(frames) = section("frames") else {
        return Ok(None);
    };
    let nothing = Dictionary::new();
    let metadata = section("metadata").unwrap_or(&nothing);
    let image =
        get(metadata, &["realTextureFileName", "textureFileName"]).and_then(Value::as_string);

    let mut atlas = Atlas::default();
    let page = atlas.add_page(path, image.unwrap_or_default(), true);
    atlas.pages[page].declared_size = point(metadata, &["size"]).unwrap_or_default();
    for (name, fields) in frames {
        let fields = fields.as_dictionary().unwrap_or(&nothing);
        atlas.add_entry(name, entry(name, fields, page));
        // The packer stores equal sprites once.
        let aliases = fields.get("aliases").and_then(Value::as_array);
        for alias in aliases.into_iter().flatten().filter_map(Value::as_string) {
            atlas.add_entry(alias, entry(alias, fields, page));
        }
    }
    Ok(Some(atlas))
}

fn read(bytes: &[u8]) -> Result<Value> {
    let broken = |cause| {
        Error::invalid(format!("the property list is broken ({cause})")).with_fix(PACK_AGAIN)
    };
    let mut events = Vec::new();
    let mut size = 0;
    let mut depth: usize = 0;
    for event in Reader::new(std::io::Cursor::new(bytes)) {
        let event = event.map_err(broken)?;
        size += size_of::<Event>();
        match &event {
            Event::String(text) => size += text.len(),
            Event::Data(data) => size += data.len(),
            Event::StartArray(_) | Event::StartDictionary(_) => depth += 1,
            Event::EndCollection => depth = depth.saturating_sub(1),
            _ => {}
        }
        if size > MAX_GROWTH * bytes.len() || depth > MAX_NESTING {
            let cause = "the property list is past the limit of its nesting or its repeats";
            return Err(Error::limit(cause).with_fix(PACK_AGAIN));
        }
        if events.len().is_power_of_two() {
            // The list is about to double, and the values that are made of it are larger still.
            check_available(6 * size as u64)?;
        }
        events.push(Ok(event));
    }
    Value::from_events(events).map_err(broken)
}

/// The value under the first of `keys` that is there.
fn get<'a>(fields: &'a Dictionary, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().find_map(|key| fields.get(key))
}

/// A number, or the numbers in a string such as `{{2,2},{135,191}}`, in groups of `N`.
fn groups<const N: usize>(fields: &Dictionary, keys: &[&str]) -> Result<Vec<[f64; N]>> {
    let text = match get(fields, keys) {
        Some(Value::String(text)) => text.clone(),
        Some(Value::Integer(number)) => number.to_string(),
        Some(Value::Real(number)) => number.to_string(),
        _ => return Ok(Vec::new()),
    };
    let parts = text.split(|letter: char| "{},".contains(letter) || letter.is_whitespace());
    let numbers: Option<Vec<f64>> = parts
        .filter(|part| !part.is_empty())
        .map(finite_number)
        .collect();
    if let Some(numbers) = numbers
        && let (groups, []) = numbers.as_chunks()
    {
        return Ok(groups.to_vec());
    }
    Err(Error::invalid(format!("\"{text}\" should hold {N} numbers")).with_fix(PACK_AGAIN))
}

fn point(fields: &Dictionary, keys: &[&str]) -> Result<Option<Point>> {
    Ok(groups::<2>(fields, keys)?.first().copied().map(Point::from))
}

/// Format 0 has a key for each number.
fn plain_numbers<const N: usize>(fields: &Dictionary, keys: [&str; N]) -> Result<Option<[f64; N]>> {
    let mut numbers = [0.0; N];
    for (number, key) in numbers.iter_mut().zip(keys) {
        let Some(&[found]) = groups::<1>(fields, &[key])?.first() else {
            return Ok(None);
        };
        *number = found;
    }
    Ok(Some(numbers))
}

/// Most fields have one name in formats 1 and 2, and another in format 3.
fn entry(name: &str, fields: &Dictionary, page: usize) -> Result<Entry> {
    let oldest_region = plain_numbers(fields, ["x", "y", "width", "height"])?;
    let region = groups(fields, &["frame", "textureRect"])?.first().copied();
    let Some([x, y, w, h]) = region.or(oldest_region) else {
        return Err(Error::invalid("it has no \"frame\" or \"textureRect\"").with_fix(PACK_AGAIN));
    };
    // Zwoptex gives a turned frame's region as it is stored, and cocos2d goes by this size alone.
    let Point { x: w, y: h } = point(fields, &["spriteSize"])?.unwrap_or(Point::new(w, h));
    let turned = get(fields, &["rotated", "textureRotated"]) == Some(&Value::Boolean(true));
    let mut entry = Entry::new(
        name.into(),
        page,
        Rect { x, y, w, h },
        Turn::clockwise_if(turned),
    );
    let oldest_canvas = plain_numbers(fields, ["originalWidth", "originalHeight"])?;
    let oldest_canvas = oldest_canvas
        .filter(|size| !size.contains(&0.0))
        .map(|size| Point::from(size.map(f64::abs)));
    let canvas = point(fields, &["sourceSize", "spriteSourceSize"])?
        .or(oldest_canvas)
        .unwrap_or(Point::new(w, h));
    let oldest_shift = plain_numbers(fields, ["offsetX", "offsetY"])?.map(Point::from);
    // The offset runs from centre to centre, and here y points up.
    let shift = point(fields, &["offset", "spriteOffset"])?
        .or(oldest_shift)
        .unwrap_or_default();
    entry.offset = Point::new(
        (canvas.x - w) / 2.0 + shift.x,
        (canvas.y - h) / 2.0 - shift.y,
    );
    entry.canvas = Some(canvas);
    entry.pivot = point(fields, &["anchor"])?.map(|anchor| Point::new(anchor.x, 1.0 - anchor.y));
    let points: Vec<Point> = groups::<2>(fields, &["verticesUV"])?
        .into_iter()
        .map(Point::from)
        .collect();
    let triangles: Vec<[usize; 3]> = groups(fields, &["triangles"])?
        .into_iter()
        .map(|corners| corners.map(|index| index as usize))
        .collect();
    entry.clip_to(&points, &triangles)?;
    Ok(entry)
}
