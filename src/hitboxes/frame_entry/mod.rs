//! One frame's entry in a hitbox file.
//!
//! An entry has parts that people edit: its hitboxes and its origin. In a project's file, its
//! `provenance` has a hash of what was last written in each. A part that no longer matches its hash
//! was edited, and is marked hand-made for good.

mod fields;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::record::{Fields, content_hash, fields_of};
use crate::files::checksum;
use crate::geometry::{Compound, Point, Shape};
use crate::mask::{Mask, Runs};
use crate::options::Role;
use crate::source::{Boxes, Frame};

/// The names, as parts, of a first hitbox that has none and of the origin.
const UNNAMED: &str = "@shape";
const ORIGIN: &str = "@origin";

#[derive(Clone, Debug, Default)]
pub(crate) struct FrameEntry {
    /// Unique in its file, and the same whatever other art comes and goes.
    pub(crate) key: String,
    /// This and the name say which frame of the art it is.
    pub(crate) file: String,
    pub(crate) name: String,
    pub(crate) index: usize,
    /// The canvas's width and height, or zeros if the file does not say.
    pub(crate) size: (u32, u32),
    /// In px on the canvas, as the hitboxes are.
    pub(crate) origin: Point,
    /// The [`fingerprint`] of the art that it was last written for. Without one, the art is not watched.
    pub(crate) fingerprint: Option<String>,
    /// A hash of its colours, where its solid pixels do not tell it from other frames.
    pub(crate) colors: Option<String>,
    /// If its hitboxes are the game's own: the fingerprint of the art that they are for.
    pub(crate) game_shapes_for: Option<String>,
    /// Whether the game fits those by itself, so that new art needs no review. It is not stored.
    pub(crate) follows_art: bool,
    /// The first hitbox's error by play.
    pub(crate) error: Option<f64>,
    pub(crate) hitbox_name: Option<String>,
    pub(crate) hitbox: Compound,
    pub(crate) boxes: BTreeMap<String, Compound>,
    /// By the name of the part. One that was deleted is among them.
    hand_made: BTreeMap<String, HandMade>,
    /// Whether some part has been edited since the last update.
    pub(crate) is_edited: bool,
    /// Whether a game that loads the file as it is would miss an edit.
    pub(crate) needs_mending: bool,
    /// The user's own fields, and those in each further hitbox.
    own_fields: Fields,
    own_box_fields: BTreeMap<String, Fields>,
    pub(crate) span: Option<Range<usize>>,
}

#[derive(Clone, Debug)]
struct HandMade {
    /// The fingerprint of the art that it is for.
    made_for: Option<String>,
    typed: Fields,
}

/// What a person has changed in one frame.
#[derive(Clone, Debug)]
pub(crate) struct EntryEdit {
    /// The frame's art, and its name there.
    pub(crate) file: PathBuf,
    pub(crate) name: String,
    pub(crate) before: Boxes,
    pub(crate) after: Boxes,
    /// If it has moved.
    pub(crate) origin: Option<Point>,
}

impl FrameEntry {
    /// The entry for a frame with its assigned hitboxes. `file` is the frame's, as the hitbox file
    /// spells it, and `origin` is in fractions of the canvas.
    pub(crate) fn new(frame: &Frame, file: &str, origin: Point) -> Self {
        let size = frame.mask.size();
        Self {
            key: frame_key(frame, file),
            file: file.into(),
            name: frame.name.clone(),
            index: frame.index,
            size,
            origin: origin.scaled(Point::of_size(size)),
            fingerprint: Some(fingerprint(&frame.mask)),
            hitbox_name: frame.hitbox_name().map(String::from),
            hitbox: frame.hitbox().cloned().unwrap_or_default(),
            boxes: frame.boxes().clone(),
            ..Self::default()
        }
    }

    fn first_name(&self) -> &str {
        self.hitbox_name.as_deref().unwrap_or(UNNAMED)
    }

    /// Empty for the top-left.
    fn origin_fields(&self) -> Fields {
        let is_chosen = self.origin != Point::default();
        fields_of(json!(is_chosen.then(|| json!({"origin": self.origin}))))
    }

    /// Its hitboxes that are not empty, by their names as parts.
    fn hitboxes(&self) -> BTreeMap<String, Compound> {
        let mut all = self.boxes.clone();
        all.insert(self.first_name().into(), self.hitbox.clone());
        all.retain(|_, hitbox| !hitbox.is_empty());
        all
    }

    /// Its parts as they are written. One with nothing in it is left out.
    fn parts(&self) -> BTreeMap<String, Fields> {
        let mut parts = BTreeMap::from([(ORIGIN.into(), self.origin_fields())]);
        for (name, hitbox) in self.hitboxes() {
            let typed = self.hand_made.get(&name).map(|part| part.typed.clone());
            parts.insert(name, typed.unwrap_or_else(|| fields_of(json!(hitbox))));
        }
        parts.retain(|_, part| !part.is_empty());
        parts
    }

    /// The names of its hitboxes, the first one's included if it has one.
    pub(crate) fn hitbox_names(&self) -> impl Iterator<Item = &String> {
        self.hitbox_name.iter().chain(self.boxes.keys())
    }

    /// The hitbox with this name, or with `None` the first.
    pub(crate) fn hitbox_named(&self, name: Option<&str>) -> Option<&Compound> {
        match name {
            Some(name) if self.hitbox_name.as_deref() != Some(name) => self.boxes.get(name),
            _ => Some(&self.hitbox),
        }
    }

    /// Those of a further hitbox, or with `None` of the first.
    pub(crate) fn shapes_of(&self, further: Option<&str>) -> &[Shape] {
        let hitbox = further.map_or(Some(&self.hitbox), |name| self.boxes.get(name));
        hitbox.map_or(&[], Compound::shapes)
    }

    pub(crate) fn has_any_hitbox(&self) -> bool {
        !self.hitbox.is_empty() || !self.boxes.is_empty()
    }

    pub(crate) fn has_same_parts(&self, other: &Self) -> bool {
        content_hash(json!(self.parts())) == content_hash(json!(other.parts()))
    }

    /// Whether this is the art that it was last written for, as far as it says.
    pub(crate) fn is_for(&self, mask: &Mask) -> bool {
        self.fingerprint
            .as_ref()
            .is_none_or(|old| *old == fingerprint(mask))
    }

    pub(crate) fn is_hand_made(&self) -> bool {
        !self.hand_made.is_empty()
    }

    /// Whether it holds anything that could not be made again.
    pub(crate) fn has_user_edits(&self) -> bool {
        self.is_hand_made() || !self.own_fields.is_empty() || !self.own_box_fields.is_empty()
    }

    /// Whether a hand-made part was kept when the art changed, and has not been accepted since.
    pub(crate) fn awaits_review(&self) -> bool {
        let is_for_other_art =
            |part: &HandMade| part.made_for.is_some() && part.made_for != self.fingerprint;
        self.fingerprint.is_some()
            && (self.hand_made.values().any(is_for_other_art) || self.game_awaits_review())
    }

    /// The same, for the game's own shapes.
    pub(crate) fn game_awaits_review(&self) -> bool {
        self.game_shapes_for.is_some() && self.game_shapes_for != self.fingerprint
    }

    /// Makes it await a review, since its frame may be another with the same solid pixels.
    pub(crate) fn doubt(&mut self) {
        let of_parts = self.hand_made.values_mut().map(|part| &mut part.made_for);
        let all = of_parts.chain([&mut self.game_shapes_for]).flatten();
        for made_for in all.filter(|made_for| !made_for.ends_with('?')) {
            made_for.push('?');
        }
    }

    fn mark_hand_made(&mut self, name: String, typed: Fields) {
        let made_for = self.fingerprint.clone();
        self.hand_made.insert(name, HandMade { made_for, typed });
    }

    /// Whether the game's shapes are as in `other`. A canvas that grows moves those of a centred sprite.
    pub(crate) fn has_shapes_of(&self, other: &Self) -> bool {
        let growth = Point::of_size(self.size) - Point::of_size(other.size);
        let rounded = |entry: &Self, shift: Point| {
            let numbers = |hitbox: &Compound| {
                let rings = hitbox.shapes().iter().flat_map(|shape| shape.rings(8));
                let corners = rings.flatten().map(|corner| (corner + shift) * 100.0);
                corners.map(|at| [at.x.round(), at.y.round()]).collect_vec()
            };
            entry.hitboxes().values().map(numbers).collect_vec()
        };
        let own = rounded(self, Point::default());
        own == rounded(other, Point::default()) || own == rounded(other, growth * 0.5)
    }

    /// Takes its hand-made parts to be right for the art as it is.
    pub(crate) fn accept(&mut self) {
        for part in self.hand_made.values_mut() {
            part.made_for.clone_from(&self.fingerprint);
        }
        self.game_shapes_for = self.game_shapes_for.as_ref().and(self.fingerprint.clone());
    }

    /// The parts that `edit` changes are hand-made from now on, for the art as it is.
    pub(crate) fn edit(&mut self, edit: &EntryEdit) {
        let [before, after] = [&edit.before, &edit.after].map(|boxes| {
            let first_name = boxes.first_name.clone().unwrap_or(UNNAMED.into());
            let mut all = boxes.further.clone();
            all.insert(first_name, boxes.first.clone().unwrap_or_default());
            all
        });
        let mut all = self.hitboxes();
        let mut typed = BTreeMap::new();
        let names = before.keys().chain(after.keys());
        for name in names.filter(|&name| before.get(name) != after.get(name)) {
            let hitbox = after.get(name).cloned().unwrap_or_default();
            let fields = fields_of(json!((!hitbox.is_empty()).then_some(&hitbox)));
            typed.insert(name.clone(), fields);
            all.insert(name.clone(), hitbox);
        }
        if typed.contains_key(self.first_name()) {
            self.hitbox_name.clone_from(&edit.after.first_name);
            self.error = None;
        }
        self.hitbox = all.remove(self.first_name()).unwrap_or_default();
        all.retain(|_, hitbox| !hitbox.is_empty());
        self.boxes = all;
        if let Some(origin) = edit.origin {
            self.origin = origin;
            typed.insert(ORIGIN.into(), self.origin_fields());
        }
        for (name, typed) in typed {
            self.mark_hand_made(name, typed);
        }
        self.span = None;
    }

    /// Takes all its parts to be fitted, so that the next fit replaces them.
    pub(crate) fn give_up_edits(&mut self) {
        self.hand_made.clear();
        self.is_edited = false;
    }

    /// For an entry without provenance: only the parts in which it differs from `fitted` are hand-made.
    pub(crate) fn compare_with(&mut self, fitted: &Self) {
        let [mut ours, theirs] = [self, fitted].map(Self::parts);
        for name in theirs.keys() {
            ours.entry(name.clone()).or_default();
        }
        self.hand_made.clear();
        for (name, typed) in ours {
            if content_hash(json!(typed)) != content_hash(json!(theirs.get(&name))) {
                self.mark_hand_made(name, typed);
            }
        }
        self.is_edited = self.is_hand_made();
    }

    /// For art that is the same, and has another fingerprint only because of a new rule.
    pub(crate) fn translate_fingerprint(&mut self, old: &str, new: &str) {
        let of_parts = self.hand_made.values_mut().map(|part| &mut part.made_for);
        let own = [&mut self.fingerprint, &mut self.game_shapes_for];
        for known in of_parts.chain(own).flatten().filter(|known| *known == old) {
            *known = new.into();
            self.span = None;
        }
    }

    /// The `fresh` entry for its frame, with this one's hand-made parts and the user's own fields.
    pub(crate) fn merged_into(&self, mut fresh: Self) -> Self {
        if fresh.game_shapes_for.is_some()
            && !fresh.follows_art
            && self.game_shapes_for.is_some()
            && fresh.has_shapes_of(self)
        {
            fresh.game_shapes_for.clone_from(&self.game_shapes_for);
        }
        let mut hand_made = self.hand_made.clone();
        let mut own = self.hitboxes();
        let mut all = fresh.hitboxes();
        let mut first = fresh.first_name().to_string();

        // A game reads the first hitbox, so a hand-made one stays there when the roles change.
        let own_first = self.first_name();
        let is_free = !all.contains_key(own_first) || hand_made.contains_key(&first);
        if hand_made.contains_key(own_first) && own_first != first && is_free {
            let is_our_name = own_first == UNNAMED || Role::named(own_first).is_some();
            if is_our_name && !hand_made.contains_key(&first) {
                rename(&mut hand_made, own_first, &first);
                rename(&mut own, own_first, &first);
            } else {
                first = own_first.into();
            }
        }
        all.retain(|name, _| {
            !hand_made.contains_key(name) && (name != UNNAMED || first == UNNAMED)
        });
        own.retain(|name, _| hand_made.contains_key(name));
        all.extend(own);

        fresh.hitbox = all.remove(&first).unwrap_or_default();
        fresh.hitbox_name = Some(first).filter(|name| name != UNNAMED);
        fresh.boxes = all;
        if hand_made.contains_key(ORIGIN) {
            fresh.origin = self.origin;
        }
        let is_in_place = self.file == fresh.file && self.name == fresh.name;
        if is_in_place && self.key != self.file && self.key != self.default_key() {
            fresh.key.clone_from(&self.key);
        }
        Self {
            // Whoever removed it does not want the art watched.
            fingerprint: self.fingerprint.as_ref().and(fresh.fingerprint),
            hand_made,
            own_fields: self.own_fields.clone(),
            own_box_fields: self.own_box_fields.clone(),
            ..fresh
        }
    }

    /// The key of an entry that has none in its file.
    pub(crate) fn default_key(&self) -> String {
        format!("{}#{}", self.file, self.name)
    }
}

fn rename<T>(by_name: &mut BTreeMap<String, T>, old: &str, new: &str) {
    if let Some(value) = by_name.remove(old) {
        by_name.insert(new.into(), value);
    }
}

/// The frame as `FILE` or `FILE#FRAME`, given how its file is spelt.
pub(crate) fn frame_key(frame: &Frame, file: &str) -> String {
    if frame.is_lone_image() {
        file.into()
    } else {
        format!("{file}#{}", frame.name)
    }
}

/// A hash of the canvas's size and of each run of solid pixels. Stored files depend on it, so it
/// must never change.
pub(crate) fn fingerprint(mask: &Mask) -> String {
    let (width, height) = mask.size();
    let runs = Runs::of(mask);
    let of_runs = runs
        .iter()
        .flat_map(|(y, run)| [y, run.start, run.end].map(|number| number as u32));
    let numbers = [width, height].into_iter().chain(of_runs);
    checksum::hash(numbers.flat_map(u32::to_le_bytes))
}
