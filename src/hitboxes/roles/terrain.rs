//! Fits a set of tiles together, so that they meet.

use std::collections::HashMap;

use crate::fit::TileFitter;
use crate::geometry::{Point, Polygon, Rect, Shape, ShapeKind, convex, pieces};
use crate::mask::Mask;
use crate::options::RoleOptions;
use crate::parallel;
use crate::sorting::middle;
use crate::source::{Frame, Source};

/// An underside slopes if one half of it is lower than the other by this share of the cell.
const MAX_TILT_SHARE: f64 = 0.18;
/// Two edges match if this share of their solid pixels does, and a tile spans its cell with this share of its width.
const MIN_SHARED: f64 = 0.7;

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
            Mask::nothing()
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
        let fitter = fitters.get_mut(&frame.mask.size())?;
        Some(fitter.finish(draft.as_ref()?, &frame.mask))
    };
    let mut shapes = Vec::from_iter(source.frames.iter().zip(&drafts).map(finish));
    level_platforms(&source.frames, &mut shapes);
    let delivered = |shape: Shape| options.fitting.inset_applied(as_kind(shape, options.shape));
    shapes
        .into_iter()
        .map(|shape| shape.map(delivered))
        .collect()
}

/// Gives the tiles of one platform one underside, so that no tooth catches a head that jumps along
/// it. They lie side by side in their file, and their art runs on from each into the next.
fn level_platforms(frames: &[Frame], shapes: &mut [Option<Shape>]) {
    let slab = |index: usize| {
        let slab = Slab::of(&frames[index].mask, shapes[index].as_ref()?)?;
        Some((index, slab))
    };
    let slabs = Vec::from_iter((0..frames.len()).filter_map(slab));
    let are_joined = |(left, ours): &(usize, Slab), (right, theirs): &(usize, Slab)| {
        left + 1 == *right
            && ours.top == theirs.top
            && runs_into(&frames[*left].mask, &frames[*right].mask)
    };
    for platform in slabs.chunk_by(are_joined).filter(|tiles| tiles.len() > 1) {
        let depths = platform.iter().flat_map(|(_, slab)| &slab.depths);
        let bottom = f64::from(*middle(depths).unwrap_or(&0));
        for &(index, _) in platform {
            let level =
                |Rect { x, y, w, .. }| Shape::Rect(Rect::new(x, y, w, (bottom - y).max(1.0)));
            shapes[index] = shapes[index].as_ref().map(Shape::bounds).map(level);
        }
    }
}

/// A tile with a flat top, and an underside that may be ragged but is clear of the cell's bottom and does not slope.
struct Slab {
    top: f64,
    /// Where the art ends, in each column that has some.
    depths: Vec<u32>,
}

impl Slab {
    fn of(mask: &Mask, shape: &Shape) -> Option<Self> {
        let (width, height) = mask.size();
        let bounds = shape.bounds();
        let depth = |x: u32| Some((0..height).rfind(|&y| mask.get(x, y))? + 1);
        let depths = Vec::from_iter((0..width).filter_map(depth));
        let mean = |depths: &[u32]| f64::from(depths.iter().sum::<u32>()) / depths.len() as f64;
        let (left, right) = depths.split_at(depths.len() / 2);
        let is_level = (mean(left) - mean(right)).abs() < MAX_TILT_SHARE * f64::from(height);
        let is_under =
            |share: f64| shape.contains(Point::new(bounds.x + share * bounds.w, bounds.y + 0.5));
        let hangs = 2 * depths.iter().filter(|&&depth| depth < height).count() > depths.len();
        let spans_cell = bounds.w >= MIN_SHARED * f64::from(width);
        (is_level && hangs && spans_cell && is_under(0.1) && is_under(0.9)).then_some(Self {
            top: bounds.y,
            depths,
        })
    }
}

/// Whether the last column of one tile is much like the first of the next.
fn runs_into(left: &Mask, right: &Mask) -> bool {
    let (width, height) = left.size();
    let rows = Vec::from_iter((0..height).map(|y| [left.get(width - 1, y), right.get(0, y)]));
    let in_both = rows.iter().filter(|&&row| row == [true; 2]).count();
    let in_either = rows.iter().filter(|row| row.contains(&true)).count();
    left.size() == right.size() && in_both as f64 > MIN_SHARED * in_either as f64
}

fn as_kind(shape: Shape, kind: Option<ShapeKind>) -> Shape {
    match kind.filter(|&kind| kind != shape.kind()) {
        Some(ShapeKind::Polygon) => {
            Shape::Polygon(Polygon::from_rings(shape.rings(0), pieces::MIN_THICKNESS))
        }
        Some(ShapeKind::Hull) => Shape::ring(convex::hull(shape.rings(0).concat())),
        _ => shape,
    }
}
