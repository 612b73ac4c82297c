//! One Godot 4 `TileSet` with physics polygons, and a source in it for each file of tiles.
//!
//! A map names a tile by its source's id and its cell. So cells keep their places, and a source
//! keeps the id that it had in the earlier output.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use image::{RgbaImage, imageops};

use super::folders::Folders;
use super::syntax::{Property, SceneText, Version, call, string};
use super::textures::NEW_IMAGE_EXTENSION;
use crate::engines::writer::{File, FreePaths, Job, Output, Subject};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::{paths, text};
use crate::geometry::{Compound, Point};
use crate::limits;
use crate::sorting::Sorting;
use crate::source::Grid;

const EXTENSION: &str = "tres";
/// A tile has only polygons, so a curve gets this many chords to a full turn.
const CURVE_STEPS: usize = 24;
/// The property in which the set remembers each source's id, even once the source is gone.
const IDS: &str = "metadata/source_ids";

/// An image that is cut into cells, with a subject's frames in them row by row.
struct TileSheet {
    image: PathBuf,
    grid: Grid,
}

pub(crate) fn write(
    job: &Job,
    subjects: &[&Subject],
    free_paths: &mut FreePaths,
    output: &mut Output,
) -> Result<()> {
    let path = output_path(job, subjects, free_paths)?;
    if job.unread.has_errors() && path.exists() {
        let warning = Warning::new(
            WarningKind::Output,
            &path,
            "it was left as it is, since some art could not be read",
        );
        output
            .warnings
            .push(warning.with_fix("mend that art and export again"));
        return Ok(());
    }
    let entries = subjects.iter().flat_map(|subject| &subject.sprite.frames);
    let further: BTreeSet<&String> = entries.flat_map(|entry| entry.boxes.keys()).collect();
    let mut ids = earlier_ids(&path);
    let mut document = SceneText::new(Version::Godot4);
    let mut sources = Vec::new();
    let mut tile_size = None;
    for subject in subjects {
        let sheet = tile_sheet(subject, &path, free_paths, output)?;
        tile_size.get_or_insert(sheet.grid.cell);
        let name = paths::relative(&subject.art.file, paths::folder_of(&path));
        let mut properties = vec![
            Property::new("resource_name", string(&name)),
            Property::new(
                "texture",
                document.texture(Folders::default().resource_path(&sheet.image, &path)),
            ),
            Property::new("margins", whole_vector(sheet.grid.margin)),
            Property::new("separation", whole_vector(sheet.grid.spacing)),
            Property::new("texture_region_size", whole_vector(sheet.grid.cell)),
        ];
        properties.extend(tiles(subject, sheet.grid.columns, &further));
        let free_id = ids.values().max().map_or(0, |highest| highest + 1);
        let id = *ids.entry(name).or_insert(free_id);
        sources.push(Property::new(
            format!("sources/{id}"),
            document.resource("TileSetAtlasSource", &properties),
        ));
    }

    let mut properties = vec![Property::new(
        "tile_size",
        whole_vector(tile_size.unwrap_or_default()),
    )];
    // Each further hitbox has a physics layer, and a collision layer, of its own.
    let collision_layer = |layer: usize| {
        Property::new(
            format!("physics_layer_{layer}/collision_layer"),
            (1u32 << layer.min(31)).to_string(),
        )
    };
    properties.extend((0..=further.len()).map(collision_layer));
    properties.extend(sources);
    properties.push(Property::new(IDS, ids_as_text(&ids)));
    output.files.push(File::text(
        path,
        document.finish_as_resource("TileSet", &properties),
    ));
    Ok(())
}

fn output_path(job: &Job, subjects: &[&Subject], free_paths: &mut FreePaths) -> Result<PathBuf> {
    if job.is_folder {
        // A folder of loose tiles must not change its set's name as its tiles come and go.
        let is_one_file = job.inputs.len() == 1 && !job.inputs[0].is_dir() && subjects.len() == 1;
        let stem = if is_one_file {
            paths::stem(&subjects[0].art.file)
        } else {
            "tiles".into()
        };
        return Ok(free_paths.take(&job.output.join(stem), EXTENSION));
    }
    if paths::extension(job.output) != EXTENSION {
        let fix = "give -o a name that ends in .tres, or a folder";
        return Err(Error::invalid("tiles go to a TileSet, which is no scene")
            .with_fix(fix)
            .in_file(job.output));
    }
    Ok(job.output.into())
}

/// By the path of each source's art.
fn earlier_ids(path: &Path) -> HashMap<String, u32> {
    let text = text::read(path).unwrap_or_default();
    let written = text
        .split_once(&format!("\n{IDS} = "))
        .map_or("", |(_, rest)| rest);
    // Godot saves the dictionary over several lines, and it is JSON either way.
    let mut values = serde_json::Deserializer::from_str(written).into_iter();
    let ids: HashMap<String, u16> = values.next().and_then(|ids| ids.ok()).unwrap_or_default();
    ids.into_iter()
        .map(|(name, id)| (name, id.into()))
        .collect()
}

fn ids_as_text(ids: &HashMap<String, u32>) -> String {
    let mut entries: Vec<(&u32, &String)> = ids.iter().map(|(name, id)| (id, name)).collect();
    entries.order_by(Ord::cmp);
    let entries: Vec<String> = entries
        .iter()
        .map(|(id, name)| format!("{}: {id}", string(name)))
        .collect();
    format!("{{{}}}", entries.join(", "))
}

/// The art's own image if Godot can cut and draw that, and otherwise a new one.
fn tile_sheet(
    subject: &Subject,
    path: &Path,
    free_paths: &mut FreePaths,
    output: &mut Output,
) -> Result<TileSheet> {
    let frames = &subject.art.frames;
    let sizes = || frames.iter().map(|frame| frame.mask.size());
    let cell = [
        sizes().map(|(width, _)| width).max(),
        sizes().map(|(_, height)| height).max(),
    ]
    .map(|side| side.unwrap_or(1).max(1));
    let own_grid = subject.art.layout.as_ref().and_then(|layout| layout.grid);
    let columns = own_grid.map_or(frames.len().isqrt().max(1) as u32, |grid| grid.columns);
    let grid = Grid {
        columns,
        rows: (frames.len() as u32).div_ceil(columns),
        cell,
        margin: [0; 2],
        spacing: [0; 2],
    };

    let own_image = frames[0].image.as_ref().unwrap_or(&frames[0].file);
    let is_cut_plainly = own_grid.is_some() || (frames.len() == 1 && frames[0].is_plain_image());
    if is_cut_plainly
        && frames.iter().all(|frame| frame.stored_plainly)
        && Folders::default().is_importable(own_image, path)
    {
        return Ok(TileSheet {
            image: own_image.to_path_buf(),
            grid: own_grid.unwrap_or(grid),
        });
    }

    let [width, height] = [
        u64::from(columns) * u64::from(cell[0]),
        u64::from(grid.rows) * u64::from(cell[1]),
    ];
    limits::check_pixels(
        "the sheet of its tiles",
        width,
        height,
        frames[0].options.pixel_limit(),
    )
    .map_err(|error| error.in_file(&subject.art.file))?;
    let mut pixels = RgbaImage::new(width as u32, height as u32);
    for (frame, place) in frames.iter().zip(0..) {
        // Godot centres a tile on its cell, so a smaller one is centred here too.
        let (frame_width, frame_height) = frame.mask.size();
        let left = place % columns * cell[0] + (cell[0] - frame_width) / 2;
        let top = place / columns * cell[1] + (cell[1] - frame_height) / 2;
        imageops::replace(
            &mut pixels,
            &frame.picture(frame.canvas()),
            left.into(),
            top.into(),
        );
    }
    let image = free_paths.take(
        &paths::folder_of(path).join(paths::stem(&subject.art.file)),
        NEW_IMAGE_EXTENSION,
    );
    output.files.push(File::image(image.clone(), &pixels));
    Ok(TileSheet { image, grid })
}

/// A tile for each frame that has art or a hitbox, and its polygons.
fn tiles(subject: &Subject, columns: u32, further: &BTreeSet<&String>) -> Vec<Property> {
    let mut properties = Vec::new();
    for ((frame, entry), place) in subject.frames().zip(0..) {
        if frame.mask.is_empty() && !entry.has_any_hitbox() {
            continue;
        }
        let tile = format!("{}:{}/0", place % columns, place / columns);
        properties.push(Property::new(&tile, "0"));
        let center = Point::of_size(entry.size) * 0.5;
        let hitboxes = [Some(&entry.hitbox)]
            .into_iter()
            .chain(further.iter().map(|name| entry.boxes.get(*name)));
        for (layer, hitbox) in hitboxes.enumerate() {
            for (number, part) in hitbox.into_iter().flat_map(Compound::parts).enumerate() {
                let corners = part.flattened(CURVE_STEPS).into_iter();
                let points = call(
                    "PackedVector2Array",
                    corners.flat_map(|corner| <[f64; 2]>::from(corner - center)),
                );
                properties.push(Property::new(
                    format!("{tile}/physics_layer_{layer}/polygon_{number}/points"),
                    points,
                ));
            }
        }
    }
    properties
}

fn whole_vector(pair: [u32; 2]) -> String {
    call("Vector2i", pair.map(f64::from))
}
