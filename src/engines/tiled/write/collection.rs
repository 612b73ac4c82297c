//! Loose frames as a tileset with an image for each tile.
//!
//! Tiled cannot undo a turn or a trim. So a frame that is not a plain image file gets one, in a
//! folder beside the tileset. Maps hold tile ids, so a frame keeps its id for good, and no other ever
//! gets that id.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::animations::animation_elements;
use super::element::Element;
use super::generated::{Generated, NAME, SOURCE, set_image, shapes_of};
use super::objects::in_words;
use crate::engines::writer::mark::{MARK, are_alike, art_in};
use crate::engines::writer::{
    EarlierEntry, File, FreePaths, Output, Subject, Succession, applicants, file_name,
};
use crate::error::{Context, Result};
use crate::files::paths;
use crate::limits::MAX_FRAMES;
use crate::memory::check_available;

/// With an id after it, the tileset's property that holds the key of a tile that is gone.
const RETIRED: &str = "retired tile ";

/// An id that the tileset has given out.
struct EarlierTile {
    id: u32,
    /// `None` if it is retired, or was a cell of a sheet.
    element: Option<Element>,
}

/// Each of the `members` comes with its path among the subjects.
pub(super) fn write<'a>(
    mut set: Generated<'a>,
    members: &[(&'a Subject, PathBuf)],
    output: &mut Output,
) -> Result<()> {
    let path = set.path.clone();
    let folder = paths::folder_of(&path);
    let copies = path.with_file_name(format!("{}-frames", paths::stem(&path)));
    let earlier = earlier_tiles(&set.root, folder, &copies);
    let (entries, tiles): (Vec<EarlierEntry>, Vec<EarlierTile>) = earlier.into_iter().unzip();
    let subjects = members.iter().map(|(subject, _)| subject);
    let frames = subjects.flat_map(|subject| subject.frames()).collect_vec();
    let applicants = applicants(set.job, members.iter().cloned(), folder);
    let likeness = |tile: usize, frame: usize| {
        let shapes = tiles[tile].element.as_ref().map(shapes_of);
        usize::from(shapes.is_some_and(|own| are_alike(&own, &in_words(frames[frame].1))))
    };
    let succession = Succession::new(set.job, folder, &entries, &applicants, true, likeness);
    // A new frame's id is higher than any that has been used.
    let highest = tiles.iter().map(|tile| tile.id).max();
    let mut free_ids = highest.map_or(0, |id| id.saturating_add(1))..=u32::MAX;
    let id_of = |predecessor: &Option<usize>| match predecessor {
        Some(tile) => tiles[*tile].id,
        None => free_ids.next().unwrap_or(u32::MAX),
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
        let key = is_retired.then_some(entry.key.as_str());
        set.root.set_property(&format!("{RETIRED}{}", tile.id), key);
        retired.extend(is_retired.then_some(tile.id));
        if let Some(image) = kept.and_then(image_of) {
            free_paths.reserve(&folder.join(image));
        }
    }
    set.root.children.retain(|child| {
        child.name != "image" && !child.number("id").is_some_and(|id| retired.contains(&id))
    });
    output.note_kept(&path, succession.staying());

    let mut images = Vec::new();
    let mut index = 0;
    for (subject, _) in members {
        let animations = animation_elements(&subject.sprite, &ids[index..], &path, output);
        for ((frame, entry), animation) in subject.frames().zip(animations) {
            let key = &succession.keys[index];
            let mut file = frame.file.to_path_buf();
            if !frame.is_plain_image() {
                let name = file_name(key.strip_suffix(".png").unwrap_or(key));
                file = free_paths.take(&copies.join(name), "png");
                check_available(8 * frame.canvas().area()).in_file(&frame.file)?;
                images.push(File::image(file.clone(), &frame.picture(frame.canvas())));
            }
            let tile = set.root.tile(ids[index]);
            tile.set_property(NAME, Some(key));
            let source = applicants[index].source.as_str();
            tile.set_property(SOURCE, (!frame.is_plain_image()).then_some(source));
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
    let largest = |side: &str| images().filter_map(|image| image.number(side)).max();
    let [width, height] = ["width", "height"].map(|side| largest(side).unwrap_or(1));
    let count = images().count();
    root.set("tilewidth", width);
    root.set("tileheight", height);
    root.set("tilecount", count);
    root.set("columns", 0);
    if root.child("grid").is_none() {
        let grid = Element::ours("<grid orientation=\"orthogonal\" width=\"1\" height=\"1\"/>");
        root.add(grid, &["properties", "tile"]);
    }
}

fn image_of(owner: &Element) -> Option<&str> {
    owner.child("image")?.get("source")
}

/// `copies` is the folder of the tileset's own images.
fn earlier_tiles(root: &Element, folder: &Path, copies: &Path) -> Vec<(EarlierEntry, EarlierTile)> {
    let mut all = Vec::new();
    let mut add = |id: u32, key: &str, source: Option<&str>, element: Option<&Element>| {
        let art = element.and_then(|tile| art_in(tile.property(MARK)?));
        let element = element.cloned();
        all.push((
            EarlierEntry::new(key, source, art),
            EarlierTile { id, element },
        ));
    };
    if let Some(sheet) = image_of(root) {
        for id in 0..root.number("tilecount").unwrap_or(0).min(MAX_FRAMES as u32) {
            let key = format!("{}_{id}", paths::stem(sheet.as_ref()));
            add(id, &key, Some(&format!("{sheet}#{key}")), None);
        }
        return all;
    }
    for tile in &root.children {
        if let Some((id, image)) = tile.number("id").zip(image_of(tile)) {
            let is_copy = folder.join(image).starts_with(copies);
            let source = if is_copy {
                tile.property(SOURCE)
            } else {
                Some(image)
            };
            let stem = paths::stem(image.as_ref());
            add(id, tile.property(NAME).unwrap_or(&stem), source, Some(tile));
        }
    }
    for (name, key) in root.properties() {
        if let Some(Ok(id)) = name.strip_prefix(RETIRED).map(str::parse) {
            add(id, key, None, None);
        }
    }
    all
}
