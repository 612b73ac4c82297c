//! Fits a set of tiles together, so that they meet.

use std::collections::HashMap;

use crate::fit::TileFitter;
use crate::geometry::{Convex, Polygon, Shape, ShapeKind, convex, pieces};
use crate::mask::Mask;
use crate::options::RoleOptions;
use crate::parallel;
use crate::source::{Frame, Source};

/// Whether a tile that is flush with its cell can be of this kind. `None` is any kind.
pub(crate) fn can_give(kind: Option<ShapeKind>) -> bool {
    matches!(
        kind,
        None | Some(ShapeKind::Rect | ShapeKind::Hull | ShapeKind::Polygon)
    )
}

/// Its two ends, if an entry of the list of solid tiles is an index or a range.
fn as_range(entry: &str) -> Option<[usize; 2]> {
    let (first, last) = entry.split_once('-').unwrap_or((entry, entry));
    Some([first.trim().parse().ok()?, last.trim().parse().ok()?])
}

/// The name or the number of the first tile that an entry of that list means.
pub(crate) fn first_tile_of(entry: &str) -> String {
    as_range(entry).map_or(entry.into(), |[first, last]| first.min(last).to_string())
}

fn is_solid(frame: &Frame, options: &RoleOptions) -> bool {
    let number = frame.tile_id.map_or(frame.index, |id| id as usize);
    let means_it = |entry: &String| {
        *entry == frame.name
            || as_range(entry)
                .is_some_and(|[first, last]| (first.min(last)..=first.max(last)).contains(&number))
    };
    options.solid_tiles.is_empty() || options.solid_tiles.iter().any(means_it)
}

/// `masks`, with those of tiles that are not solid made empty.
pub(crate) fn solid_masks(source: &Source, masks: &[Mask], options: &RoleOptions) -> Vec<Mask> {
    let if_solid = |(frame, mask): (&Frame, &Mask)| {
        if is_solid(frame, options) {
            mask.clone()
        } else {
            Mask::from_fn(0, 0, |_, _| false)
        }
    };
    source.frames.iter().zip(masks).map(if_solid).collect()
}

/// One for each frame.
pub(crate) fn shapes(source: &Source, options: &RoleOptions) -> Vec<Option<Shape>> {
    let lacks_polygons = options
        .kinds
        .is_some_and(|kinds| !kinds.contains(&ShapeKind::Polygon));
    let only_rects = lacks_polygons || options.shape == Some(ShapeKind::Rect);
    let draft = |frame: &Frame| {
        let needs_one = !frame.mask.is_empty() && is_solid(frame, options);
        needs_one.then(|| TileFitter::draft(&frame.mask, only_rects))
    };
    let drafts: Vec<_> = parallel::map(&source.frames, draft);

    let mut by_size: HashMap<(u32, u32), Vec<_>> = HashMap::new();
    for (frame, draft) in source.frames.iter().zip(&drafts) {
        by_size.entry(frame.mask.size()).or_default().extend(draft);
    }
    let mut fitters: HashMap<(u32, u32), TileFitter> = by_size
        .into_iter()
        .map(|(size, drafts)| (size, TileFitter::new(size, drafts.into_iter())))
        .collect();
    let finish = |(frame, draft): (&Frame, &Option<_>)| {
        let shape = fitters
            .get_mut(&frame.mask.size())?
            .finish(draft.as_ref()?, &frame.mask);
        Some(options.fitting.inset_applied(as_kind(shape, options.shape)))
    };
    source.frames.iter().zip(&drafts).map(finish).collect()
}

fn as_kind(shape: Shape, kind: Option<ShapeKind>) -> Shape {
    match kind.filter(|&kind| kind != shape.kind()) {
        Some(ShapeKind::Polygon) => {
            Shape::Polygon(Polygon::from_rings(shape.rings(0), pieces::MIN_THICKNESS))
        }
        Some(ShapeKind::Hull) => Shape::Hull(Convex {
            points: convex::hull(shape.rings(0).concat()),
        }),
        _ => shape,
    }
}
