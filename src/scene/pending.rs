//! A scene as it is gathered, before its art is read.
//!
//! A scene may have millions of sprites and few distinct pictures. So whatever sprites can share is
//! interned: held once, and referred to by its index.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::field::Field;
use super::number::DecimalMark;
use super::place::Places;
use super::row::{Cut, GROUP_SEPARATOR, HitboxChoice, Placement, Row};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::files::paths;
use crate::geometry::Point;
use crate::limits::{MAX_SPRITES, check_sprite_count};
use crate::mask::Transform;
use crate::source::Source;

/// After this many errors the rest of a file is not read.
pub(super) const MAX_ERRORS: usize = 20;

/// Where a sprite was written. A file is an index into [`PendingScene::files`].
#[derive(Clone, Copy, Debug)]
pub(super) enum SourceLocation {
    Argument,
    Line {
        file: u32,
        line: u32,
    },
    /// Some tile of a Tiled map.
    Tile {
        file: u32,
    },
}

impl SourceLocation {
    fn file(self) -> Option<u32> {
        match self {
            Self::Argument => None,
            Self::Line { file, .. } | Self::Tile { file } => Some(file),
        }
    }
}

/// The picture that some sprites show.
pub(super) enum ArtRef {
    Named(NamedArt),
    /// A frame of one of [`PendingScene::tilesets`].
    Tile {
        tileset: usize,
        frame: usize,
    },
}

/// A frame that is still to be read.
pub(super) struct NamedArt {
    pub(super) file: PathBuf,
    pub(super) frame: Option<String>,
    pub(super) cut: Cut,
    pub(super) hitbox: HitboxChoice,
}

/// Art under one transform, which becomes one body.
pub(super) struct TransformedFrame {
    /// An index into [`PendingScene::arts`].
    pub(super) art: u32,
    pub(super) transform: Transform,
    pub(super) location: SourceLocation,
}

/// A [`TransformedFrame`] in a form that can be hashed.
#[derive(PartialEq, Eq, Hash)]
struct TransformKey {
    art: u32,
    numbers: [u64; 5],
    flips: [bool; 2],
}

impl TransformKey {
    fn new(art: u32, transform: &Transform) -> Self {
        let Transform { origin, scale, .. } = transform;
        let numbers = [
            origin.x,
            origin.y,
            scale.x,
            scale.y,
            transform.rotation.rem_euclid(360.0),
        ];
        Self {
            art,
            // Adding zero turns -0 into 0.
            numbers: numbers.map(|number| (number + 0.0).to_bits()),
            flips: [transform.flip_x, transform.flip_y],
        }
    }
}

/// What a sprite is called, and its groups, parted by [`GROUP_SEPARATOR`]. Either may be empty.
pub(super) struct Labels<'a> {
    pub(super) name: &'a str,
    pub(super) groups: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sprite {
    /// An index into [`PendingScene::transformed`].
    pub(super) body: u32,
    /// A number from [`PendingScene::group_lists`].
    pub(super) groups: u32,
    /// Where its name ends in [`PendingScene::names`]; it starts where the last one ended.
    pub(super) name_end: usize,
}

#[derive(Default)]
pub(super) struct PendingScene {
    /// Every file read so far. The last is the scene file that is being added.
    pub(super) files: Vec<PathBuf>,
    pub(super) arts: Vec<ArtRef>,
    pub(super) transformed: Vec<TransformedFrame>,
    pub(super) sprites: Vec<Sprite>,
    /// One for each sprite. They are apart, so that they can be freed once the world has them.
    pub(super) positions: Vec<Point>,
    /// All the sprites' names, end to end.
    pub(super) names: String,
    /// Each distinct list of groups, with its number.
    pub(super) group_lists: HashMap<String, u32>,
    /// Groups that exist, though they may have no sprite.
    pub(super) declared_groups: BTreeSet<String>,
    pub(super) places: Places,
    pub(super) warnings: Vec<Warning>,
    pub(super) errors: Vec<Error>,
    /// Whether the sprites will get hitboxes.
    pub(super) has_hitboxes: bool,
    /// A level's tilesets, which had to be read to place their tiles.
    pub(super) tilesets: Vec<Source>,
    art_ids: HashMap<Vec<u8>, u32>,
    transformed_ids: HashMap<TransformKey, u32>,
    /// The latest row's key into `art_ids`, kept for its memory.
    art_key: Vec<u8>,
}

impl PendingScene {
    pub(super) fn new(has_hitboxes: bool) -> Self {
        Self {
            has_hitboxes,
            ..Self::default()
        }
    }

    /// The index of the scene file that is being added.
    pub(super) fn current_file(&self) -> u32 {
        self.files.len() as u32 - 1
    }

    /// Adds a row of the current file. Returns whether reading should go on.
    pub(super) fn add_scene_row(
        &mut self,
        row: Result<Row>,
        line: usize,
        origin: Point,
        mark: &dyn Fn() -> DecimalMark,
    ) -> bool {
        let location = SourceLocation::Line {
            file: self.current_file(),
            line: line as u32,
        };
        let added = row.and_then(|row| {
            let file = row.required(Field::File)?;
            self.add_row(&row, file.as_ref(), row.placement(origin, mark)?, location)
        });
        let Err(error) = added else { return true };
        let is_full = error.kind() == ErrorKind::Limit && self.sprites.len() >= MAX_SPRITES;
        self.errors.push(self.locate(error, location));
        !is_full && self.errors.len() < MAX_ERRORS
    }

    /// `file` is as written: relative to the scene file, if there is one.
    pub(super) fn add_row(
        &mut self,
        row: &Row,
        file: &Path,
        placement: Placement,
        location: SourceLocation,
    ) -> Result<()> {
        let art = self.intern_art(row, file, location)?;
        let labels = Labels {
            name: row.get(Field::Name).unwrap_or_default(),
            groups: row.get(Field::Group).unwrap_or_default(),
        };
        self.add_sprite(art, placement, labels, location)
    }

    /// Art is told apart by its fields as written, so that a repeat costs no parsing and no file
    /// access.
    fn intern_art(&mut self, row: &Row, file: &Path, location: SourceLocation) -> Result<u32> {
        self.art_key.clear();
        self.art_key
            .extend(location.file().unwrap_or(u32::MAX).to_le_bytes());
        self.art_key.extend(file.as_os_str().as_encoded_bytes());
        for field in [
            Field::Frame,
            Field::Grid,
            Field::Margin,
            Field::Spacing,
            Field::Shape,
            Field::Box,
        ] {
            self.art_key.push(0);
            self.art_key
                .extend(row.get(field).unwrap_or_default().as_bytes());
        }
        if let Some(&art) = self.art_ids.get(&self.art_key) {
            return Ok(art);
        }
        let file = match location.file() {
            Some(scene) => paths::beside(&self.files[scene as usize], &file.to_string_lossy()),
            None => file.into(),
        };
        let named = NamedArt {
            file,
            frame: row.get(Field::Frame).map(String::from),
            cut: row.cut()?,
            hitbox: row.hitbox_choice()?,
        };
        let art = self.add_art(ArtRef::Named(named));
        self.art_ids.insert(self.art_key.clone(), art);
        Ok(art)
    }

    /// Returns its index.
    pub(super) fn add_art(&mut self, art: ArtRef) -> u32 {
        self.arts.push(art);
        self.arts.len() as u32 - 1
    }

    pub(super) fn add_sprite(
        &mut self,
        art: u32,
        placement: Placement,
        labels: Labels,
        location: SourceLocation,
    ) -> Result<()> {
        check_sprite_count(self.sprites.len() + 1)?;
        let Placement {
            position,
            transform,
        } = placement;
        let key = TransformKey::new(art, &transform);
        let body = *self.transformed_ids.entry(key).or_insert_with(|| {
            self.transformed.push(TransformedFrame {
                art,
                transform,
                location,
            });
            self.transformed.len() as u32 - 1
        });
        let groups = self.intern_groups(labels.groups);
        self.names.push_str(labels.name);
        self.sprites.push(Sprite {
            body,
            groups,
            name_end: self.names.len(),
        });
        self.positions.push(position);
        Ok(())
    }

    fn intern_groups(&mut self, list: &str) -> u32 {
        if let Some(&id) = self.group_lists.get(list) {
            return id;
        }
        let groups = list
            .split(GROUP_SEPARATOR)
            .filter(|group| !group.is_empty());
        self.declared_groups.extend(groups.map(String::from));
        let id = self.group_lists.len() as u32;
        self.group_lists.insert(list.into(), id);
        id
    }

    /// Frees what only adding needs.
    pub(super) fn close(&mut self) {
        self.art_ids = HashMap::new();
        self.transformed_ids = HashMap::new();
    }

    /// Warns of an ignored field of the current file, if it looks like a typo for one that is not
    /// `present`.
    pub(super) fn warn_of_typo(
        &mut self,
        unknown: &str,
        line: usize,
        present: impl Fn(Field) -> bool,
    ) {
        let is_ruled_out =
            |field: Field| present(field) || (field.is_for_hitboxes() && !self.has_hitboxes);
        if let Some(field) = Field::meant_by(unknown, is_ruled_out)
            && let Some(file) = self.files.last()
        {
            let cause = format!("line {line}: the field \"{unknown}\" is ignored");
            let fix = format!("did you mean \"{}\"?", field.name());
            self.warnings
                .push(Warning::input(file, cause).with_fix(fix));
        }
    }

    /// Says in `error` where its sprite was written.
    pub(super) fn locate(&self, error: Error, location: SourceLocation) -> Error {
        let (error, file) = match location {
            SourceLocation::Argument => return error,
            SourceLocation::Line { file, line } => (error.at_line(line), file),
            SourceLocation::Tile { file } => (error.at("a tile"), file),
        };
        error.in_file(&self.files[file as usize])
    }
}
