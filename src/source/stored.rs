//! The hitboxes that come with a frame: from a hitbox file, Aseprite's slices, a Tiled tile or its
//! roles.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::{Frame, ReadOptions};
use crate::error::{Error, Result, Setting, list_names, phrase};
use crate::geometry::Compound;

/// One frame's hitboxes as they were written. Each is validated only when it is used, so that a
/// fault in one does not keep the art from being read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stored {
    /// `None` if the first hitbox is left to be fitted.
    pub(crate) first: Option<Compound>,
    pub(crate) first_name: Option<String>,
    pub(crate) further: BTreeMap<String, Compound>,
    /// The names on any frame of the same file, which tell an absent hitbox from a typo.
    pub(crate) known_names: Arc<BTreeSet<String>>,
    /// The name that [`ReadOptions::hitbox`] asked for.
    pub(crate) picked: Option<String>,
    /// Whether they were fitted for their roles just now.
    pub(crate) is_by_role: bool,
    /// `None` if they come from the art's own file, or from roles.
    pub(crate) entry: Option<EntryRef>,
}

/// A frame's entry in a hitbox file.
#[derive(Clone, Debug)]
pub(crate) struct EntryRef {
    pub(crate) file: Arc<Path>,
    pub(crate) key: String,
    /// How that file had the art read.
    pub(crate) read: Arc<ReadOptions>,
}

impl Frame {
    /// The hitbox that is stored for it: the one that [`ReadOptions::hitbox`] named, or else the
    /// first. It is `None` if the hitbox is left to be fitted, and empty if this frame goes without.
    ///
    /// Fails for a shape that makes no sense, such as a ring that crosses itself.
    pub fn hitbox(&self) -> Result<Option<Compound>> {
        self.hitbox_named(self.picked_name())
    }

    /// Its further hitboxes, by name. There are none if [`ReadOptions::hitbox`] picked one.
    pub fn boxes(&self) -> Result<BTreeMap<String, Compound>> {
        let Some(stored) = self
            .stored
            .as_ref()
            .filter(|stored| stored.picked.is_none())
        else {
            return Ok(BTreeMap::new());
        };
        let present = stored
            .further
            .iter()
            .filter(|(_, hitbox)| **hitbox != Compound::default());
        present
            .map(|(name, hitbox)| Ok((name.clone(), self.validated(hitbox, Some(name))?)))
            .collect()
    }

    /// As [`Frame::hitbox`], for this name, or with `None` for the first.
    pub(crate) fn hitbox_named(&self, name: Option<&str>) -> Result<Option<Compound>> {
        match self.hitbox_as_written(name) {
            Some(hitbox) => self.validated(hitbox, name).map(Some),
            None if name.is_some() && self.stored.is_some() => Ok(Some(Compound::default())),
            None => Ok(None),
        }
    }

    pub(crate) fn hitbox_as_written(&self, name: Option<&str>) -> Option<&Compound> {
        let stored = self.stored.as_ref()?;
        match name {
            Some(name) if stored.first_name.as_deref() != Some(name) => stored.further.get(name),
            _ => stored.first.as_ref(),
        }
    }

    /// As [`Frame::hitbox`], if the user asked for it by a hitbox file, a name or a role. A tile's
    /// own shapes are not asked for merely by naming its tileset.
    pub(crate) fn requested_hitbox(&self) -> Result<Option<Compound>> {
        if self.has_requested_hitbox() {
            self.hitbox()
        } else {
            Ok(None)
        }
    }

    /// The same for [`Frame::boxes`]. Slices are there only if they were asked for.
    pub(crate) fn requested_boxes(&self) -> Result<BTreeMap<String, Compound>> {
        let are_tiles_own = self.tile_id.is_some() && !self.has_requested_hitbox();
        if are_tiles_own {
            Ok(BTreeMap::new())
        } else {
            self.boxes()
        }
    }
    pub(crate) fn has_requested_hitbox(&self) -> bool {
        self.entry().is_some() || self.picked_name().is_some() || self.has_role_hitboxes()
    }

    pub(crate) fn has_role_hitboxes(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.is_by_role)
    }

    pub(crate) fn picked_name(&self) -> Option<&str> {
        self.stored.as_ref()?.picked.as_deref()
    }

    /// The name of the hitbox that is measured beside the fitted ones, unless that is the first. A
    /// file's only slice needs no picking.
    pub(crate) fn measured_name(&self) -> Option<&str> {
        let stored = self.stored.as_ref()?;
        let is_only_slice = stored.first.is_none() && stored.known_names.len() == 1;
        let only_slice = stored.known_names.first().filter(|_| is_only_slice);
        stored.picked.as_ref().or(only_slice).map(String::as_str)
    }
    /// The name of the hitbox that [`Frame::hitbox`] gives, if it has one.
    pub(crate) fn hitbox_name(&self) -> Option<&str> {
        self.picked_name()
            .or(self.stored.as_ref()?.first_name.as_deref())
    }

    pub(crate) fn entry(&self) -> Option<&EntryRef> {
        self.stored.as_ref()?.entry.as_ref()
    }

    /// The names of hitboxes on any frame of its file.
    pub(crate) fn known_hitbox_names(&self) -> Option<&BTreeSet<String>> {
        Some(&self.stored.as_ref()?.known_names)
    }

    /// The file in which its hitboxes are written.
    pub(crate) fn hitbox_file(&self) -> &Path {
        self.entry().map_or(&self.file, |entry| &entry.file)
    }

    fn validated(&self, hitbox: &Compound, name: Option<&str>) -> Result<Compound> {
        if hitbox.is_validated() {
            return Ok(hitbox.clone());
        }
        hitbox.validated().map_err(|error| {
            error
                .at_hitbox(&self.name, name)
                .in_file(self.hitbox_file())
        })
    }
}

/// The error for a name that is not among the `known` ones.
pub(crate) fn unknown_hitbox(name: &str, known: &BTreeSet<String>) -> Error {
    let error = Error::invalid(format!("there is no hitbox called \"{name}\""));
    if known.is_empty() {
        return error.with_fix(phrase!["none has a name, so drop ", Setting::Hitbox]);
    }
    error.with_fix(format!(
        "choose from {}",
        list_names(known.iter().map(String::as_str))
    ))
}
