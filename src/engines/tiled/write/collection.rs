//! Loose frames as a tileset with an image for each tile.
//!
//! Tiled cannot undo a turn or a trim. So a frame that is not a plain image file gets one, in a
//! folder beside the tileset. A frame keeps its tile id for good, and no other ever gets that id.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::animations::animation_elements;
use super::earlier::{EarlierTileset, NAME, RETIRED, SOURCE};
use super::objects::object_group;
use super::syntax::{alignment, image, properties, shapes, tileset};
use crate::engines::writer::{
    Applicant, File, FreePaths, Job, Output, Subject, Succession, applicants, file_name,
};
use crate::files::paths;
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

/// A sprite in the collection, with its path among the subjects.
pub(crate) struct Member<'a> {
    pub(crate) subject: &'a Subject,
    pub(crate) stem: PathBuf,
}

/// The folder for the images of the tileset at `path`.
pub(crate) fn image_folder(path: &Path) -> PathBuf {
    path.with_file_name(format!("{}-frames", paths::stem(path)))
}

pub(crate) fn write(job: &Job, members: &[Member], path: PathBuf, output: &mut Output) {
    let folder = paths::folder_of(&path);
    let earlier = EarlierTileset::read(&path, &image_folder(&path));
    let frames: Vec<(&Frame, &FrameEntry)> = members
        .iter()
        .flat_map(|member| member.subject.frames())
        .collect();
    let applicants: Vec<Applicant> = members
        .iter()
        .flat_map(|member| applicants(member.subject, &member.stem, folder))
        .collect();
    let likeness = |tile: usize, frame: usize| {
        let group = object_group(frames[frame].1);
        usize::from(group.is_some_and(|group| earlier.tiles[tile].text.contains(&group)))
    };
    let succession = Succession::new(job, folder, &earlier.entries, &applicants, likeness);
    let ids = assign_ids(&earlier, &succession);

    let mut collection = Collection::new(&path);
    collection.carry_over(&earlier, &succession);
    output.note_kept(&path, collection.tiles.len());
    let mut index = 0;
    for Member { subject, .. } in members {
        let own_ids = &ids[index..index + subject.sprite.frames.len()];
        let animations = animation_elements(&subject.sprite, own_ids, &path, output);
        for ((frame, entry), animation) in subject.frames().zip(animations) {
            let head =
                collection.tile_head(frame, &succession.keys[index], &applicants[index].source);
            let id = ids[index];
            let tile = format!(
                " <tile id=\"{id}\">\n{head}{}{animation} </tile>\n",
                shapes(entry)
            );
            collection.tiles.insert(id, tile);
            index += 1;
        }
    }
    let aligned = alignment(job, frames.iter().map(|&(frame, _)| frame), &path, output);
    collection.finish(&aligned, output);
}

/// A new frame's id is higher than any that has been used.
fn assign_ids(earlier: &EarlierTileset, succession: &Succession) -> Vec<usize> {
    let mut next_id = earlier
        .tiles
        .iter()
        .map(|tile| tile.id + 1)
        .max()
        .unwrap_or(0);
    let mut ids = Vec::new();
    for &predecessor in &succession.predecessors {
        match predecessor {
            Some(tile) => ids.push(earlier.tiles[tile].id),
            None => {
                ids.push(next_id);
                next_id += 1;
            }
        }
    }
    ids
}

/// The tileset as it is put together.
struct Collection<'a> {
    path: &'a Path,
    /// Their elements, by id.
    tiles: BTreeMap<usize, String>,
    /// The keys of tiles that are gone, by id.
    retired: BTreeMap<usize, &'a str>,
    largest: [u32; 2],
    images: Vec<File>,
    free_paths: FreePaths,
}

impl<'a> Collection<'a> {
    fn new(path: &'a Path) -> Self {
        Self {
            path,
            tiles: BTreeMap::new(),
            retired: BTreeMap::new(),
            largest: [1, 1],
            images: Vec::new(),
            free_paths: FreePaths::default(),
        }
    }

    /// Keeps or retires each earlier tile that has no successor.
    fn carry_over(&mut self, earlier: &'a EarlierTileset, succession: &Succession) {
        let renewed: HashSet<&usize> = succession.predecessors.iter().flatten().collect();
        for (index, tile) in earlier.tiles.iter().enumerate() {
            if succession.stays[index] && !tile.text.is_empty() {
                self.tiles.insert(tile.id, tile.text.clone());
                self.free_paths.reserve(&tile.image);
                self.make_room_for(tile.size);
            } else if !renewed.contains(&index) {
                self.retired.insert(tile.id, &earlier.entries[index].key);
            }
        }
    }

    fn make_room_for(&mut self, [width, height]: [u32; 2]) {
        self.largest = [self.largest[0].max(width), self.largest[1].max(height)];
    }

    /// A tile's properties and its image, which is made here if the frame has no file of its own.
    fn tile_head(&mut self, frame: &Frame, key: &str, source: &str) -> String {
        let mut fields = vec![(NAME.to_string(), key)];
        let mut file = frame.file.to_path_buf();
        if !frame.is_plain_image() {
            let name = file_name(key.strip_suffix(".png").unwrap_or(key));
            file = self
                .free_paths
                .take(&image_folder(self.path).join(name), "png");
            self.images
                .push(File::image(file.clone(), &frame.picture(frame.canvas())));
            fields.push((SOURCE.into(), source));
        }
        let size = frame.mask.size();
        self.make_room_for(size.into());
        format!(
            "{}  {}",
            properties("  ", &fields),
            image(&file, size, None, self.path)
        )
    }

    fn finish(self, alignment: &str, output: &mut Output) {
        let retired = self
            .retired
            .iter()
            .map(|(id, &key)| (format!("{RETIRED}{id}"), key));
        let mut content =
            " <grid orientation=\"orthogonal\" width=\"1\" height=\"1\"/>\n".to_string();
        content += &properties(" ", &Vec::from_iter(retired));
        let attributes = format!(
            "tilecount=\"{}\" columns=\"0\"{alignment}",
            self.tiles.len()
        );
        content.extend(self.tiles.into_values());
        output.files.push(tileset(
            self.path.into(),
            self.largest,
            &attributes,
            &content,
        ));
        output.files.extend(self.images);
    }
}
