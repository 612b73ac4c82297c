//! A scene as it is gathered, with everything that sprites can share held once.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::number::DecimalMark;
use super::row::{Cut, Field, GROUP_SEPARATOR, Row};
use crate::error::{Error, ErrorKind, Result, Warning, WarningKind};
use crate::files::paths;
use crate::geometry::Point;
use crate::limits::check_count;
use crate::mask::Transform;
use crate::source::Frame;

/// After this many errors the rest of a file is not read.
pub(super) const MOST_ERRORS: usize = 20;

/// Where something was written: a file of [`Draft::files`] and a line, or the command line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Written(pub(super) Option<(u32, u32)>);

pub(super) enum Art {
    Named {
        file: PathBuf,
        frame: Option<String>,
        cut: Cut,
        written: Written,
    },
    Loaded(Box<Frame>),
}

/// Art under one transform.
pub(super) struct Look {
    pub(super) art: u32,
    pub(super) transform: Transform,
    pub(super) written: Written,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sprite {
    pub(super) look: u32,
    pub(super) groups: u32,
    /// Where its name ends in [`Draft::names`]; it starts where the last one ended.
    pub(super) name_end: usize,
}

#[derive(Default)]
pub(super) struct Draft {
    pub(super) files: Vec<PathBuf>,
    pub(super) arts: Vec<Art>,
    pub(super) looks: Vec<Look>,
    pub(super) sprites: Vec<Sprite>,
    pub(super) positions: Vec<Point>,
    pub(super) names: String,
    /// Each distinct list of groups, parted by [`GROUP_SEPARATOR`], with its number.
    pub(super) group_lists: HashMap<String, u32>,
    /// Groups that exist, though they may have no sprite.
    pub(super) declared_groups: BTreeSet<String>,
    pub(super) warnings: Vec<Warning>,
    pub(super) errors: Vec<Error>,
    art_ids: HashMap<Vec<u8>, u32>,
    look_ids: HashMap<(u32, [u64; 5], [bool; 2]), u32>,
    key: Vec<u8>,
}

impl Draft {
    /// `file` is as written: relative to the scene file, if there is one.
    pub(super) fn add_row(
        &mut self,
        row: &Row,
        file: &Path,
        placing: (Point, Transform),
        written: Written,
    ) -> Result<()> {
        self.key.clear();
        self.key
            .extend(written.0.map_or(u32::MAX, |(file, _)| file).to_le_bytes());
        self.key.extend(file.as_os_str().as_encoded_bytes());
        for field in [Field::Frame, Field::Grid, Field::Margin, Field::Spacing] {
            self.key.push(0);
            self.key
                .extend(row.get(field).unwrap_or_default().as_bytes());
        }
        let art = match self.art_ids.get(&self.key) {
            Some(&art) => art,
            None => {
                let (frame, cut) = (row.get(Field::Frame).map(String::from), row.cut()?);
                self.art_ids
                    .insert(self.key.clone(), self.arts.len() as u32);
                let in_scene = |(scene, _): (u32, u32)| {
                    paths::resolve(
                        paths::folder_of(&self.files[scene as usize]),
                        &file.to_string_lossy(),
                    )
                };
                let file = written.0.map_or_else(|| file.into(), in_scene);
                self.add_art(Art::Named {
                    file,
                    frame,
                    cut,
                    written,
                })
            }
        };
        self.add_sprite(
            art,
            placing,
            [Field::Name, Field::Group].map(|field| row.get(field).unwrap_or_default()),
            written,
        )
    }

    /// Adds a row of the last of [`Draft::files`]. Returns whether reading should go on.
    pub(super) fn add_scene_row(
        &mut self,
        row: Result<Row>,
        line: usize,
        origin: Point,
        mark: &dyn Fn() -> DecimalMark,
    ) -> bool {
        let written = Written(Some((self.files.len() as u32 - 1, line as u32)));
        let added = row.and_then(|row| {
            self.add_row(
                &row,
                row.required(Field::File)?.as_ref(),
                row.placing(origin, mark)?,
                written,
            )
        });
        let Err(error) = added else { return true };
        let is_full =
            error.kind() == ErrorKind::Limit && check_count(self.sprites.len() + 1).is_err();
        self.errors.push(self.locate(error, written));
        !is_full && self.errors.len() < MOST_ERRORS
    }

    pub(super) fn add_art(&mut self, art: Art) -> u32 {
        self.arts.push(art);
        self.arts.len() as u32 - 1
    }

    pub(super) fn add_sprite(
        &mut self,
        art: u32,
        (position, transform): (Point, Transform),
        [name, groups]: [&str; 2],
        written: Written,
    ) -> Result<()> {
        check_count(self.sprites.len() + 1)?;
        let Transform {
            origin,
            flip_x,
            flip_y,
            scale,
            rotation,
        } = transform;
        let numbers = [
            origin.x,
            origin.y,
            scale.x,
            scale.y,
            rotation.rem_euclid(360.0),
        ]
        .map(|number| (number + 0.0).to_bits());
        let look = *self
            .look_ids
            .entry((art, numbers, [flip_x, flip_y]))
            .or_insert_with(|| {
                self.looks.push(Look {
                    art,
                    transform,
                    written,
                });
                self.looks.len() as u32 - 1
            });
        let groups = self.group_lists.get(groups).copied().unwrap_or_else(|| {
            self.declared_groups.extend(
                groups
                    .split(GROUP_SEPARATOR)
                    .filter(|group| !group.is_empty())
                    .map(String::from),
            );
            self.group_lists
                .insert(groups.into(), self.group_lists.len() as u32);
            self.group_lists.len() as u32 - 1
        });
        self.names.push_str(name);
        self.sprites.push(Sprite {
            look,
            groups,
            name_end: self.names.len(),
        });
        self.positions.push(position);
        Ok(())
    }

    /// Frees what only adding needs.
    pub(super) fn close(&mut self) {
        (self.art_ids, self.look_ids) = Default::default();
    }

    /// Warns of a field of the last of [`Draft::files`] that is ignored, if it looks like a slip for a real one.
    pub(super) fn warn_of_slip(
        &mut self,
        unknown: &str,
        line: usize,
        present: impl Fn(Field) -> bool,
    ) {
        if let Some((field, file)) = Field::meant_by(unknown, present).zip(self.files.last()) {
            let message = format!(
                "line {line}: the field \"{unknown}\" is ignored; did you mean \"{}\"?",
                field.name()
            );
            self.warnings
                .push(Warning::new(WarningKind::Input, file, message));
        }
    }

    pub(super) fn locate(&self, error: Error, written: Written) -> Error {
        let Written(Some((file, line))) = written else {
            return error;
        };
        let file: &Path = &self.files[file as usize];
        if line == 0 {
            error.at("a tile").in_file(file)
        } else {
            error.at(format!("line {line}")).in_file(file)
        }
    }
}
