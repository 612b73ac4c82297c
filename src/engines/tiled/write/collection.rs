//! Loose frames as a tileset with an image for each tile.
//!
//! Tiled cannot undo a turn or a trim. So a frame that is not a plain image file gets one, in a
//! folder beside the tileset. Maps hold tile ids, so a frame keeps its id for good, and no other ever
//! gets that id.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::animations::animation_elements;
use super::element::Element;
use super::generated::{Generated, NAME, SOURCE, set_image, shapes_of};
use super::objects::{described, objects};
use crate::engines::writer::mark::{MARK, are_alike, art_in};
use crate::engines::writer::{
    Applicant, EarlierEntry, File, FreePaths, Output, Subject, Succession, applicants, file_name,
};
use crate::error::Result;
use crate::files::paths;
use crate::hitboxes::FrameEntry;
use crate::limits::MAX_FRAMES;
use crate::memory::check_available;
use crate::source::Frame;

/// With an id after it, the tileset's property that holds the key of a tile that is gone.
const RETIRED: &str = "retired tile ";

/// A sprite in the collection, with its path among the subjects.
pub(super) struct Member<'a> {
    pub(super) subject: &'a Subject,
    pub(super) stem: PathBuf,
}

/// An id that the tileset has given out.
struct EarlierTile {
    id: u32,
    /// `None` if it is retired, or was a cell of a sheet.
    element: Option<Element>,
}

pub(super) fn write<'a>(
    mut set: Generated<'a>,
    members: &[Member<'a>],
    output: &mut Output,
) -> Result<()> {
    let path = set.path.clone();
    let folder = paths::folder_of(&path);
    let copies = path.with_file_name(format!("{}-frames", paths::stem(&path)));
    let (entries, tiles): (Vec<EarlierEntry>, Vec<EarlierTile>) =
        earlier_tiles(&set.root, folder, &copies)
            .into_iter()
            .unzip();
    let frames: Vec<(&Frame, &FrameEntry)> = members
        .iter()
        .flat_map(|member| member.subject.frames())
        .collect();
    let applicants: Vec<Applicant> = members
        .iter()
        .flat_map(|member| applicants(set.job, member.subject, &member.stem, folder))
        .collect();
    let likeness =
        |tile: usize, frame: usize| {
            let shapes = tiles[tile].element.as_ref().map(shapes_of);
            usize::from(shapes.is_some_and(|shapes| {
                are_alike(&shapes, &described(&objects(frames[frame].1, 1..)))
            }))
        };
    let succession = Succession::new(set.job, folder, &entries, &applicants, true, likeness);
    // A new frame's id is higher than any that has been used.
    let mut free_ids = tiles
        .iter()
        .map(|tile| tile.id.saturating_add(1))
        .max()
        .unwrap_or(0)..=u32::MAX;
    let id_of = |predecessor: &Option<usize>| {
        predecessor
            .map(|tile| tiles[tile].id)
            .or_else(|| free_ids.next())
            .unwrap_or(u32::MAX)
    };
    let ids: Vec<u32> = succession.predecessors.iter().map(id_of).collect();

    let mut free_paths = FreePaths::default();
    let renewed: HashSet<&usize> = succession.predecessors.iter().flatten().collect();
    let mut retired = HashSet::new();
    for (index, (entry, tile)) in entries.iter().zip(&tiles).enumerate() {
        let is_renewed = renewed.contains(&index);
        let kept = tile.element.as_ref().filter(|element| {
            !is_renewed && (succession.stays[index] || !set.is_as_written(element))
        });
        let is_retired = !is_renewed && kept.is_none();
        set.root.set_property(
            &format!("{RETIRED}{}", tile.id),
            is_retired.then_some(&entry.key),
        );
        retired.extend(is_retired.then_some(tile.id));
        if let Some(image) = kept.and_then(image_of) {
            free_paths.reserve(&folder.join(image));
        }
    }
    set.root.children.retain(|child| {
        child.name != "image" && !child.number("id").is_some_and(|id| retired.contains(&id))
    });
    output.note_kept(
        &path,
        succession.stays.iter().filter(|&&stays| stays).count(),
    );

    let mut images = Vec::new();
    let mut index = 0;
    for Member { subject, .. } in members {
        let animations = animation_elements(
            &subject.sprite,
            &ids[index..index + subject.sprite.frames.len()],
            &path,
            output,
        );
        for ((frame, entry), animation) in subject.frames().zip(animations) {
            let key = &succession.keys[index];
            let mut file = frame.file.to_path_buf();
            if !frame.is_plain_image() {
                file = free_paths.take(
                    &copies.join(file_name(key.strip_suffix(".png").unwrap_or(key))),
                    "png",
                );
                check_available(8 * frame.canvas().area())
                    .map_err(|error| error.in_file(&frame.file))?;
                images.push(File::image(file.clone(), &frame.picture(frame.canvas())));
            }
            let tile = set.root.tile(ids[index]);
            tile.set_property(NAME, Some(key));
            tile.set_property(
                SOURCE,
                (!frame.is_plain_image()).then_some(&applicants[index].source),
            );
            set_image(tile, &file, frame.mask.size(), None, &path);
            set.write_tile(ids[index], frame, entry, animation);
            index += 1;
        }
    }
    describe_tiles(&mut set.root);
    set.finish(frames.iter().map(|&(frame, _)| frame), output);
    output.files.extend(images);
    Ok(())
}

/// What Tiled itself says of a collection.
fn describe_tiles(root: &mut Element) {
    let images = || root.children.iter().filter_map(|tile| tile.child("image"));
    let [width, height] = ["width", "height"].map(|side| {
        images()
            .filter_map(|image| image.number(side))
            .max()
            .unwrap_or(1)
    });
    let count = images().count();
    root.set("tilewidth", width);
    root.set("tileheight", height);
    root.set("tilecount", count);
    root.set("columns", 0);
    if root.child("grid").is_none() {
        root.add(
            Element::ours("<grid orientation=\"orthogonal\" width=\"1\" height=\"1\"/>"),
            &["properties", "tile"],
        );
    }
}

fn image_of(owner: &Element) -> Option<&str> {
    owner.child("image")?.get("source")
}

/// `copies` is the folder of the tileset's own images.
fn earlier_tiles(root: &Element, folder: &Path, copies: &Path) -> Vec<(EarlierEntry, EarlierTile)> {
    let without_element = |id: u32, key: String, source: Option<String>| {
        (
            EarlierEntry {
                key,
                source,
                art: None,
            },
            EarlierTile { id, element: None },
        )
    };
    if let Some(sheet) = image_of(root) {
        let cell = |id: u32| {
            let key = format!("{}_{id}", paths::stem(sheet.as_ref()));
            without_element(id, key.clone(), Some(format!("{sheet}#{key}")))
        };
        return (0..root.number("tilecount").unwrap_or(0).min(MAX_FRAMES as u32))
            .map(cell)
            .collect();
    }
    let of_tile = |tile: &Element| {
        let image = image_of(tile)?;
        let source = if folder.join(image).starts_with(copies) {
            tile.property(SOURCE)
        } else {
            Some(image)
        };
        let entry = EarlierEntry {
            key: tile
                .property(NAME)
                .map_or_else(|| paths::stem(image.as_ref()), String::from),
            source: source.map(String::from),
            art: tile.property(MARK).and_then(art_in).map(String::from),
        };
        Some((
            entry,
            EarlierTile {
                id: tile.number("id")?,
                element: Some(tile.clone()),
            },
        ))
    };
    let retired = |(name, key): (&str, &str)| {
        Some(without_element(
            name.strip_prefix(RETIRED)?.parse().ok()?,
            key.into(),
            None,
        ))
    };
    root.children
        .iter()
        .filter_map(of_tile)
        .chain(root.properties().filter_map(retired))
        .collect()
}
