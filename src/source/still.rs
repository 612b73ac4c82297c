//! Cuts a still image into frames.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::advice::Advice;
use super::decode::Decoded;
use super::{Frame, Grid, Layout, ReadOptions, Slicing, Source, SourceKind, color_key, detect};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::paths;
use crate::limits;
use crate::mask::islands::Islands;
use crate::mask::{Mask, Region, Solid};

/// Refuses a grid that does not suit an image of this size, before the image is decoded.
pub(super) fn check_size(width: u32, height: u32, options: &ReadOptions) -> Result<()> {
    const MOST_SEARCHED: u32 = 65536;
    if options.slicing == Slicing::Auto && width.max(height) > MOST_SEARCHED {
        return Err(Error::limit(format!(
            "it is past the limit of {MOST_SEARCHED} px a side for --grid auto; give the cell's size"
        )));
    }
    Grid::declared((width, height), options).map(drop)
}

pub(super) fn slice(path: &Path, decoded: &Decoded, options: &ReadOptions) -> Result<Source> {
    let (image, solid) = (&decoded.image, &options.solid);
    let (size, whole) = (image.dimensions(), options.slicing == Slicing::Whole);
    let mut source = Source::new(
        path,
        if whole {
            SourceKind::Still
        } else {
            SourceKind::Sheet
        },
    );
    let suspected_key = if solid.color_key.is_none() {
        color_key::suspect(image, decoded.has_alpha)
    } else {
        None
    };
    source.layout = match options.slicing {
        Slicing::Whole => None,
        Slicing::Auto => Some(detect::layout(
            image,
            &Solid {
                color_key: solid.color_key.or(suspected_key),
                ..*solid
            },
        )),
        _ => Some(Layout {
            size,
            grid: Grid::declared(size, options)?,
            confident: true,
            runners_up: Vec::new(),
        }),
    };
    let scan = |region: Region| (region, Mask::from_region(image, region, solid));
    let parts = match (
        options.slicing,
        source.layout.as_ref().and_then(|layout| layout.grid),
    ) {
        (Slicing::Islands(merge), _) => {
            islands(&Mask::from_image(image, solid), merge, options.max_pixels)?
        }
        (_, Some(grid)) => grid
            .checked(options.max_pixels)?
            .regions()
            .map(scan)
            .collect(),
        (_, None) => vec![scan(Region::whole(size))],
    };

    let (file, stem): (Arc<Path>, _) = (path.into(), paths::stem(path));
    let mut advice = Advice::default();
    for (index, (region, mask)) in parts.into_iter().enumerate() {
        let mut frame = Frame::new(
            &file,
            if whole {
                stem.clone()
            } else {
                format!("{stem}_{index}")
            },
            mask,
            region,
        );
        frame.stored_plainly = decoded.common_format && solid.color_key.is_none();
        frame.keep_colors(image, region, solid, options.colors);
        advice.inspect(
            &frame,
            |x, y| image.get_pixel(region.x + x, region.y + y)[3],
            solid,
        );
        source.frames.push(frame);
    }
    advice.report(&mut source, solid);
    source
        .warnings
        .extend(suspected_key.map(|key| color_key::warning(path, key)));
    let about_layout = source
        .layout
        .iter()
        .flat_map(|layout| [doubt(layout), leftover(layout, image, solid)])
        .flatten();
    source
        .warnings
        .extend(about_layout.map(|message| Warning::new(WarningKind::Layout, path, message)));
    Ok(source)
}

fn doubt(layout: &Layout) -> Option<String> {
    let grid = layout.grid.filter(|_| !layout.confident)?;
    let others: String = layout
        .runners_up
        .iter()
        .map(|other| {
            format!(
                "{} ({}x{} cells), ",
                other.flags(),
                other.columns,
                other.rows
            )
        })
        .collect();
    Some(format!(
        "the layout is in doubt: took {} ({}x{} cells); if that is wrong, try {others}or --islands",
        grid.flags(),
        grid.columns,
        grid.rows
    ))
}

fn leftover(layout: &Layout, image: &RgbaImage, solid: &Solid) -> Option<String> {
    let ([right, bottom], (width, height)) = (layout.grid?.end(), layout.size);
    let (right, bottom) = (right.min(width), bottom.min(height));
    let strips = [
        Region {
            x: right,
            y: 0,
            w: width - right,
            h: height,
        },
        Region {
            x: 0,
            y: bottom,
            w: right,
            h: height - bottom,
        },
    ];
    let count: u64 = strips
        .iter()
        .map(|&strip| Mask::from_region(image, strip, solid).count())
        .sum();
    (count > 0).then(|| {
        format!("{count} solid px lie past the last cell and are in no frame; check --grid, --margin and --spacing")
    })
}

/// In reading order: an island is in a row if they share half the height of the shorter of the two.
fn islands(mask: &Mask, merge: u32, max_pixels: u64) -> Result<Vec<(Region, Mask)>> {
    let islands = Islands::find(mask, merge);
    let bounds = islands.list.iter().map(|island| island.bounds);
    limits::check_frames(
        bounds.len() as u64,
        bounds
            .clone()
            .map(|each| u64::from(each.w) * u64::from(each.h))
            .sum(),
        max_pixels,
    )?;
    let mut parts: Vec<(Region, Mask)> = bounds.zip(islands.masks()).collect();
    let mut rest = &mut parts[..];
    while let Some(mut band) = rest.first().map(|part| part.0) {
        let in_row = |part: &&(Region, Mask)| {
            let joins = 2 * band.bottom().min(part.0.bottom()).saturating_sub(part.0.y)
                >= band.h.min(part.0.h);
            band = band.union(part.0);
            joins
        };
        let (row, below) = rest.split_at_mut(rest.iter().take_while(in_row).count());
        row.sort_by_key(|part| part.0.x);
        rest = below;
    }
    Ok(parts)
}
