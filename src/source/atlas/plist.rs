//! The XML property lists of cocos2d, formats 0 to 3.

use std::path::Path;

use roxmltree::Node;

use super::entry::{Atlas, Entry, PACK_AGAIN};
use crate::error::{Error, Result};
use crate::files::text::finite_number;
use crate::files::xml;
use crate::geometry::{Point, Rect};
use crate::source::Turn;

/// A `dict` element's keys, each with the element that follows it.
fn members<'a>(dict: Node<'a, 'a>) -> impl Iterator<Item = (&'a str, Node<'a, 'a>)> {
    let keys = dict.children().filter(|node| node.has_tag_name("key"));
    keys.filter_map(|key| Some((key.text().unwrap_or_default(), key.next_sibling_element()?)))
}

/// The value under the first of `keys` that is there.
fn get<'a>(dict: Node<'a, 'a>, keys: &[&str]) -> Option<Node<'a, 'a>> {
    keys.iter()
        .find_map(|wanted| members(dict).find(|(key, _)| key == wanted))
        .map(|(_, value)| value)
}

/// The numbers in a string such as `{{2,2},{135,191}}`, in groups of `N`.
fn groups<const N: usize>(dict: Node, keys: &[&str]) -> Result<Vec<[f64; N]>> {
    let Some(value) = get(dict, keys) else {
        return Ok(Vec::new());
    };
    let text = value.text().unwrap_or_default();
    let parts = text
        .split(|letter: char| "{},".contains(letter) || letter.is_whitespace())
        .filter(|part| !part.is_empty());
    let numbers: Option<Vec<f64>> = parts.map(finite_number).collect();
    if let Some(numbers) = numbers
        && let (groups, []) = numbers.as_chunks()
    {
        return Ok(groups.to_vec());
    }
    let cause = format!("\"{text}\" should hold {N} numbers");
    Err(Error::invalid(cause)
        .with_fix(PACK_AGAIN)
        .at(xml::place(value)))
}

/// `None` for a property list that is no atlas.
pub(super) fn parse(root: Node, path: &Path) -> Result<Option<Atlas>> {
    let Some(top) = root.first_element_child() else {
        return Ok(None);
    };
    let Some(frames) = get(top, &["frames"]).filter(|frames| frames.has_tag_name("dict")) else {
        return Ok(None);
    };
    let metadata = |key: &str| get(get(top, &["metadata"])?, &[key])?.text();
    let image = metadata("realTextureFileName").or(metadata("textureFileName"));
    let mut atlas = Atlas::default();
    let page = atlas.add_page(path, image.unwrap_or_default(), true);
    let size = get(top, &["metadata"]).and_then(|metadata| groups::<2>(metadata, &["size"]).ok());
    atlas.pages[page].declared_size = size.and_then(|size| size.first().copied().map(Point::from));
    for (name, dict) in members(frames) {
        for name in std::iter::once(name).chain(aliases(dict)) {
            atlas.add_entry(name, entry(name, dict, page));
        }
    }
    Ok(Some(atlas))
}

/// Further names for a frame. The packer stores equal sprites once.
fn aliases<'a>(dict: Node<'a, 'a>) -> impl Iterator<Item = &'a str> {
    let items = get(dict, &["aliases"])
        .into_iter()
        .flat_map(|list| list.children());
    items
        .filter(Node::is_element)
        .filter_map(|alias| alias.text())
}

/// Format 0 has a key for each number.
fn plain_numbers<const N: usize>(dict: Node, keys: [&str; N]) -> Result<Option<[f64; N]>> {
    let mut numbers = [0.0; N];
    for (number, key) in numbers.iter_mut().zip(keys) {
        let Some(&[found]) = groups::<1>(dict, &[key])?.first() else {
            return Ok(None);
        };
        *number = found;
    }
    Ok(Some(numbers))
}

/// Most fields have one name in formats 1 and 2, and another in format 3.
fn entry(name: &str, dict: Node, page: usize) -> Result<Entry> {
    let point = |keys: &[&str]| {
        groups::<2>(dict, keys).map(|found| found.first().copied().map(Point::from))
    };
    let oldest_region = plain_numbers(dict, ["x", "y", "width", "height"])?;
    let region = groups(dict, &["frame", "textureRect"])?.first().copied();
    let Some([x, y, w, h]) = region.or(oldest_region) else {
        return Err(Error::invalid("it has no \"frame\" or \"textureRect\"")
            .with_fix(PACK_AGAIN)
            .at(xml::place(dict)));
    };
    // Zwoptex gives a turned frame's region as it is stored, and cocos2d goes by this size alone.
    let Point { x: w, y: h } = point(&["spriteSize"])?.unwrap_or(Point::new(w, h));
    let turned =
        get(dict, &["rotated", "textureRotated"]).is_some_and(|value| value.has_tag_name("true"));
    let mut entry = Entry::new(
        name.into(),
        page,
        Rect { x, y, w, h },
        Turn::clockwise_if(turned),
    );
    let oldest_canvas = plain_numbers(dict, ["originalWidth", "originalHeight"])?;
    let oldest_canvas = oldest_canvas
        .filter(|size| !size.contains(&0.0))
        .map(|size| Point::from(size.map(f64::abs)));
    let canvas = point(&["sourceSize", "spriteSourceSize"])?
        .or(oldest_canvas)
        .unwrap_or(Point::new(w, h));
    let oldest_shift = plain_numbers(dict, ["offsetX", "offsetY"])?.map(Point::from);
    // The offset runs from centre to centre, and here y points up.
    let shift = point(&["offset", "spriteOffset"])?
        .or(oldest_shift)
        .unwrap_or_default();
    entry.offset = Point::new(
        (canvas.x - w) / 2.0 + shift.x,
        (canvas.y - h) / 2.0 - shift.y,
    );
    entry.canvas = Some(canvas);
    entry.pivot = point(&["anchor"])?.map(|anchor| Point::new(anchor.x, 1.0 - anchor.y));
    let points: Vec<Point> = groups::<2>(dict, &["verticesUV"])?
        .into_iter()
        .map(Point::from)
        .collect();
    let triangles: Vec<[usize; 3]> = groups(dict, &["triangles"])?
        .into_iter()
        .map(|corners| corners.map(|index| index as usize))
        .collect();
    entry.clip_to(&points, &triangles)?;
    Ok(entry)
}
