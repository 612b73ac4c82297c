//! Tiled tilesets with collision shapes.

mod objects;
mod update;

use std::path::{Path, PathBuf};

use super::file::File;
use super::naming::{FreePaths, file_name};
use super::{Export, Fitted};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::xml::DECLARATION;
use crate::files::{paths, stamp, xml};
use crate::geometry::Point;
use crate::source::{Frame, Grid, SourceKind};
use objects::object_group;
use update::update;

/// A tileset or a sheet makes a file of its own; all other frames share one collection of images.
pub(super) fn write(
    export: &Export,
    output: &Path,
    is_folder: bool,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<File>> {
    let (mut files, mut loose, mut free) = (Vec::new(), Vec::new(), FreePaths::default());
    let mut keys = export.frame_keys("").into_iter();
    for (fitted, path) in export.sources.iter().zip(export.source_paths()) {
        let keys: Vec<String> = keys.by_ref().take(fitted.hitboxes.len()).collect();
        let has_room = is_folder || export.sources.len() == 1;
        let mut own_file = || {
            if is_folder {
                free.take(&output.join(&path), "tsx")
            } else {
                output.into()
            }
        };
        match (fitted.source.kind, sheet_grid(fitted)) {
            (SourceKind::Tileset, _) if has_room => files.push(
                update(fitted, own_file()).map_err(|error| error.in_file(&fitted.source.file))?,
            ),
            (SourceKind::Tileset, _) => {
                return Err(Error::invalid(
                    "a tileset keeps a file of its own, and there are other inputs; give -o a folder",
                )
                .in_file(&fitted.source.file));
            }
            (_, Some(grid)) if has_room => {
                files.push(sheet(export, fitted, grid, own_file(), warnings))
            }
            _ => loose.push((fitted, keys)),
        }
    }
    if !loose.is_empty() {
        let path = if is_folder {
            free.take(&output.join("sprites"), "tsx")
        } else {
            output.into()
        };
        files.extend(collection(export, &loose, path, warnings));
    }
    Ok(files)
}

/// The source's grid, if Tiled can read its image and would cut it the same way.
fn sheet_grid(fitted: &Fitted) -> Option<Grid> {
    let layout = fitted.source.layout.as_ref()?;
    let grid = layout
        .grid
        .filter(|grid| grid.margin[0] == grid.margin[1] && grid.spacing[0] == grid.spacing[1])?;
    let readable = ["png", "bmp", "gif", "jpg", "jpeg"]
        .contains(&paths::extension(&fitted.source.file).as_str());
    (readable
        && Grid::of_cells(layout.size, grid.cell, grid.margin, grid.spacing, u64::MAX) == Ok(grid))
    .then_some(grid)
}

/// A tile's shapes, and the animation that starts with it. `first_id` is that of its source's first frame.
fn tile_content(fitted: &Fitted, index: usize, first_id: usize) -> String {
    let mut content = fitted.hitboxes[index]
        .shape
        .iter()
        .map(|shape| format!("  {}\n", object_group(shape)))
        .collect::<String>();
    if let Some(animation) = fitted
        .source
        .animations
        .iter()
        .find(|animation| animation.frames.len() > 1 && animation.frames[0] == index)
    {
        let step = |frame: usize| {
            format!(
                "   <frame tileid=\"{}\" duration=\"{}\"/>\n",
                first_id + frame,
                fitted.source.frames[frame].shown_for()
            )
        };
        content += &format!(
            "  <animation>\n{}  </animation>\n",
            animation
                .playback()
                .into_iter()
                .map(step)
                .collect::<String>()
        );
    }
    content
}

/// Tiled has one origin for a whole tileset, at one of nine places.
fn alignment<'a>(
    export: &Export,
    mut frames: impl Iterator<Item = &'a Frame>,
    path: &Path,
    warnings: &mut Vec<Warning>,
) -> String {
    const PLACES: [&str; 9] = [
        "topleft",
        "top",
        "topright",
        "left",
        "center",
        "right",
        "bottomleft",
        "bottom",
        "bottomright",
    ];
    let origin = |frame: &Frame| export.options.origin.or(frame.pivot);
    let first = frames.next().and_then(origin);
    let place = (0..9)
        .find(|&place| first == Some(Point::new((place % 3) as f64, (place / 3) as f64) * 0.5));
    match (frames.all(|frame| origin(frame) == first), first, place) {
        (true, None, _) => {}
        (true, _, Some(place)) => return format!(" objectalignment=\"{}\"", PLACES[place]),
        _ => {
            let message = "Tiled has one origin for a tileset, at a corner, an edge's middle or the centre, so these were left out; pick one with --origin";
            warnings.push(Warning::new(WarningKind::Output, path, message));
        }
    }
    String::new()
}

fn tileset(path: PathBuf, [width, height]: [u32; 2], attributes: &str, content: &str) -> File {
    let (name, stamp) = (xml::escape(&paths::stem(&path)), stamp::BLANK);
    let start = format!(
        "<tileset version=\"1.8\" name=\"{name}\" tilewidth=\"{width}\" tileheight=\"{height}\" {attributes}>"
    );
    File::text(
        path,
        format!("{DECLARATION}\n<!-- {stamp} -->\n{start}\n{content}</tileset>\n"),
    )
}

fn image(
    file: &Path,
    (width, height): (u32, u32),
    color_key: Option<[u8; 3]>,
    tileset: &Path,
) -> String {
    let source = xml::escape(&paths::relative(file, paths::folder_of(tileset)));
    let trans = color_key
        .map(|[red, green, blue]| format!(" trans=\"{red:02x}{green:02x}{blue:02x}\""))
        .unwrap_or_default();
    format!("<image source=\"{source}\"{trans} width=\"{width}\" height=\"{height}\"/>\n")
}

fn sheet(
    export: &Export,
    fitted: &Fitted,
    grid: Grid,
    path: PathBuf,
    warnings: &mut Vec<Warning>,
) -> File {
    let (size, count) = (
        fitted
            .source
            .layout
            .as_ref()
            .map_or((0, 0), |layout| layout.size),
        fitted.hitboxes.len(),
    );
    let mut content = format!(
        " {}",
        image(
            &fitted.source.file,
            size,
            export.options.read.solid.color_key,
            &path
        )
    );
    for (id, tile) in (0..count)
        .map(|id| (id, tile_content(fitted, id, 0)))
        .filter(|(_, tile)| !tile.is_empty())
    {
        content += &format!(" <tile id=\"{id}\">\n{tile} </tile>\n");
    }
    let aligned = alignment(export, fitted.source.frames.iter(), &path, warnings);
    let attributes = format!(
        "spacing=\"{}\" margin=\"{}\" tilecount=\"{count}\" columns=\"{}\"{aligned}",
        grid.spacing[0], grid.margin[0], grid.columns
    );
    tileset(path, grid.cell, &attributes, &content)
}

/// Tiled cannot undo a turn or a trim, so a frame that is not a plain image gets one, in a folder beside the tileset.
fn collection(
    export: &Export,
    sources: &[(&Fitted, Vec<String>)],
    path: PathBuf,
    warnings: &mut Vec<Warning>,
) -> Vec<File> {
    let folder = path.with_file_name(format!("{}-frames", paths::stem(&path)));
    let (mut files, mut free, mut largest, mut first_id) =
        (Vec::new(), FreePaths::default(), [1, 1], 0);
    let mut content = " <grid orientation=\"orthogonal\" width=\"1\" height=\"1\"/>\n".to_string();
    for (fitted, keys) in sources {
        for (index, (frame, key)) in fitted.source.frames.iter().zip(keys).enumerate() {
            let mut file = frame.file.to_path_buf();
            if !frame.is_plain_image() {
                file = free.take(
                    &folder.join(file_name(key.strip_suffix(".png").unwrap_or(key))),
                    "png",
                );
                files.push(File::image(file.clone(), &frame.picture()));
            }
            let (width, height) = frame.mask.size();
            largest = [largest[0].max(width), largest[1].max(height)];
            let name = format!(
                "  <properties>\n   <property name=\"name\" value=\"{}\"/>\n  </properties>\n",
                xml::escape(key)
            );
            let (picture, rest) = (
                image(&file, (width, height), None, &path),
                tile_content(fitted, index, first_id),
            );
            content += &format!(
                " <tile id=\"{}\">\n{name}  {picture}{rest} </tile>\n",
                first_id + index
            );
        }
        first_id += keys.len();
    }
    let aligned = alignment(
        export,
        sources.iter().flat_map(|(fitted, _)| &fitted.source.frames),
        &path,
        warnings,
    );
    files.insert(
        0,
        tileset(
            path,
            largest,
            &format!("tilecount=\"{first_id}\" columns=\"0\"{aligned}"),
            &content,
        ),
    );
    files
}
