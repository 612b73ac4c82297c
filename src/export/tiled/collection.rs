//! Loose frames as a tileset with an image for each tile.
//!
//! Tiled cannot undo a turn or a trim. So a frame that is not a plain image file gets one, in a
//! folder beside the tileset.

use std::path::PathBuf;

use super::syntax::{alignment, image, tile_content, tileset};
use crate::export::file::File;
use crate::export::format::{Job, Output, Subject};
use crate::export::naming::{FreePaths, file_name};
use crate::files::{paths, xml};

/// A sprite in the collection, with the key of each of its frames.
pub(super) struct Member<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) keys: Vec<String>,
}

pub(super) fn write(job: &Job, members: &[Member], path: PathBuf, output: &mut Output) {
    let image_folder = path.with_file_name(format!("{}-frames", paths::stem(&path)));
    let mut free_paths = FreePaths::default();
    let mut images = Vec::new();
    let mut largest = [1, 1];
    let mut first_id = 0;
    let mut content = " <grid orientation=\"orthogonal\" width=\"1\" height=\"1\"/>\n".to_string();
    for Member { subject, keys } in members {
        for (index, (frame, key)) in subject.art.frames.iter().zip(keys).enumerate() {
            let mut file = frame.file.to_path_buf();
            if !frame.is_plain_image() {
                let name = file_name(key.strip_suffix(".png").unwrap_or(key));
                file = free_paths.take(&image_folder.join(name), "png");
                images.push(File::image(file.clone(), &frame.picture()));
            }
            let (width, height) = frame.mask.size();
            largest = [largest[0].max(width), largest[1].max(height)];

            content += &format!(" <tile id=\"{}\">\n", first_id + index);
            content += &name_property(key);
            content += &format!("  {}", image(&file, (width, height), None, &path));
            content += &tile_content(&subject.sprite, index, first_id);
            content += " </tile>\n";
        }
        first_id += keys.len();
    }
    let frames = members.iter().flat_map(|member| &member.subject.art.frames);
    let aligned = alignment(job, frames, &path, output);
    let attributes = format!("tilecount=\"{first_id}\" columns=\"0\"{aligned}");
    output
        .files
        .push(tileset(path, largest, &attributes, &content));
    output.files.extend(images);
}

fn name_property(key: &str) -> String {
    let name = xml::escape(key);
    format!("  <properties>\n   <property name=\"name\" value=\"{name}\"/>\n  </properties>\n")
}
