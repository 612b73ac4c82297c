//! The hitbox file, whose format is in `docs/hitbox-file.md`: its one reader, and its one writer.
//!
//! An entry that has not changed keeps its bytes, however it was formatted.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::animation_entry::AnimationEntry;
use super::frame_entry::{FrameEntry, frame_key};
use super::migrate::{migrate_fit, migrate_options};
use super::record::{Fields, Listed, Record, fields_of, members_in};
use crate::error::{Context, Error, Result, Warning, list_names};
use crate::files::{checksum, json, text};
use crate::geometry::Point;
use crate::options::{Options, ReadOptions};
use crate::parallel;
use crate::sorting::Sorting;
use crate::source::names::make_unique;
use crate::source::{Frame, Source};

const FORMAT: &str = "spritebounds-hitboxes";
/// It stays 1 while every change is an added field.
const VERSION: u32 = 1;
const OUR_FIELDS: [&str; 11] = [
    "format",
    "version",
    "checksum",
    "has_copies",
    "inputs",
    "excluded_inputs",
    "options",
    "art_rules",
    "frames",
    "animations",
    "orphans",
];

/// Sprites with their hitboxes, and how to make those again. Paths in it are relative to the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct HitboxFile {
    /// Whether `export` wrote it. A project's file has no checksum, since every change to it would
    /// then touch one line.
    pub(crate) has_checksum: bool,
    /// Whether some hitboxes were taken from a hitbox file that may have been edited.
    pub(crate) has_copies: bool,
    /// The paths that were exported, and the globs for art in them that was left out.
    pub(crate) inputs: Vec<String>,
    pub(crate) exclusions: Vec<String>,
    /// How the art was read and fitted, but for that in `art_rules`.
    pub(crate) options: Options,
    pub(crate) art_rules: Vec<ArtEntry>,
    pub(crate) frames: Vec<FrameEntry>,
    pub(crate) animations: Vec<AnimationEntry>,
    /// Edited entries whose art is gone.
    pub(crate) orphans: Vec<FrameEntry>,
    /// What had to be mended, and in which frame.
    notes: Vec<(&'static str, String)>,
    own_options: Fields,
    /// What it was read from, and where the value of each top-level field is in that.
    pub(crate) text: Arc<String>,
    members: Vec<(String, Range<usize>)>,
}

/// The options by which one file of art was read and fitted.
#[derive(Clone, Debug, Default)]
pub(crate) struct ArtEntry {
    pub(crate) file: String,
    /// A hash of all in the art that its sprite's hitboxes depend on.
    pub(crate) digest: Option<String>,
    pub(crate) rules: Options,
    /// What the rules leave open, and must not change by itself: the grid that was found, or the fit.
    pub(crate) settled: Options,
    /// The names of its sprite's animations, so that one that was deleted is not taken for new.
    pub(crate) animations: Vec<String>,
    pub(crate) own_fields: Fields,
    pub(crate) span: Option<Range<usize>>,
}

impl ArtEntry {
    pub(crate) fn new(file: String, options: &ReadOptions) -> Self {
        Self {
            file,
            rules: options.given.clone(),
            settled: options.settled(),
            ..Self::default()
        }
    }

    fn parse(mut record: Record) -> Result<Self> {
        let mut rules: Fields = record.required("rules")?;
        let mut settled: Fields = record.take("settled")?.unwrap_or_default();
        let mut entry = Self {
            file: record.required("file")?,
            digest: record.take("digest")?,
            animations: record.take("animations")?.unwrap_or_default(),
            rules: Options::from_record(&mut rules).map_err(|error| record.at("rules", error))?,
            settled: Options::from_record(&mut settled)
                .map_err(|error| record.at("settled", error))?,
            span: Some(record.span),
            own_fields: record.fields,
        };
        migrate_fit(entry.digest.as_deref(), &entry.rules, &mut entry.settled)?;
        Ok(entry)
    }
}

impl Listed for ArtEntry {
    fn file(&self) -> &str {
        &self.file
    }

    fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    fn fields(&self, _: bool) -> Fields {
        let settled = Some(self.settled.to_record()).filter(|settled| !settled.is_empty());
        let mut fields = fields_of(
            json!({"file": self.file, "digest": self.digest, "rules": self.rules.to_record(), "settled": settled,
"animations": (!self.animations.is_empty()).then_some(&self.animations)}),
        );
        fields.retain(|_, value| !value.is_null());
        fields.extend(self.own_fields.clone());
        fields
    }
}

impl HitboxFile {
    /// Whether `text` is meant as a hitbox file, even if it is broken. An atlas may mention the
    /// format's name, but not as the value of `format`.
    pub(crate) fn is_meant_by(text: &str) -> bool {
        let follows_format_key = |(at, _): (usize, &str)| {
            let before = text[..at].trim_end_matches(['"', ':', ' ', '\t', '\r', '\n']);
            before.ends_with("\"format")
        };
        text.match_indices(FORMAT).any(follows_format_key)
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(text::read(path)?).in_file(path)
    }

    pub(crate) fn parse(text: String) -> Result<Self> {
        let mut file = Self {
            members: members_in(&text, 0..text.len())?,
            text: text.into(),
            ..Self::default()
        };
        file.check_header()?;
        file.has_checksum = file.span_of("checksum").is_some();
        file.has_copies = file.field("has_copies")?;
        file.inputs = file.field("inputs")?;
        file.exclusions = file.field("excluded_inputs")?;
        file.art_rules = file.records("art_rules", ArtEntry::parse)?;
        file.animations = file.records("animations", AnimationEntry::parse)?;
        file.frames = file.frame_list("frames")?;
        file.orphans = file.frame_list("orphans")?;

        let has_keys = file.frames.iter().any(|entry| !entry.key.is_empty());
        for entry in file.entries_mut().filter(|entry| entry.key.is_empty()) {
            entry.key = entry.default_key();
        }
        if let Some(span) = file.span_of("options") {
            let mut record = Record::parse(&file.text, span)?;
            migrate_options(&mut record.fields, has_keys);
            file.options =
                Options::from_record(&mut record.fields).map_err(|error| record.at("", error))?;
            file.own_options = record.fields;
        }
        Ok(file)
    }

    /// A file of another kind or version should be called that, and not malformed.
    fn check_header(&self) -> Result<()> {
        if self.field::<Value>("format")? != FORMAT {
            let fix = "make one with export --to json, or name a Tiled .tsx";
            return Err(Error::invalid("this is no hitbox file").with_fix(fix));
        }
        let error = match self.field::<Value>("version")?.as_f64() {
            None => Error::invalid("its \"version\" is no number")
                .with_fix(format!("set it to {VERSION}, or export the hitboxes again")),
            Some(version) if version != f64::from(VERSION) => {
                let cause =
                    format!("its version is {version}, and this release reads version {VERSION}");
                Error::invalid(cause).with_fix("install a newer spritebounds")
            }
            Some(_) if self.span_of("frames").is_none() => {
                Error::invalid("it has no \"frames\"").with_fix("export the hitboxes again")
            }
            Some(_) => return Ok(()),
        };
        Err(error)
    }

    fn span_of(&self, name: &str) -> Option<Range<usize>> {
        let (_, span) = self.members.iter().find(|(other, _)| other == name)?;
        Some(span.clone())
    }

    fn unusable(&self, name: &str, span: &Range<usize>, reason: &str) -> Error {
        Error::invalid(format!("\"{name}\" cannot be used: {reason}"))
            .with_fix("correct it, or give it another name if it is your own")
            .at_line(text::line_at(&self.text, span.start))
    }

    /// The default if it is missing or `null`.
    fn field<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let Some(span) = self.span_of(name) else {
            return Ok(T::default());
        };
        let value: serde_json::Result<Option<T>> = serde_json::from_str(&self.text[span.clone()]);
        value
            .map(Option::unwrap_or_default)
            .map_err(|cause| self.unusable(name, &span, &json::reason(&cause)))
    }

    /// Where each item of a list is.
    fn list(&self, name: &str) -> Result<Vec<Range<usize>>> {
        let Some(span) = self.span_of(name) else {
            return Ok(Vec::new());
        };
        match &self.text[span.clone()] {
            "null" => Ok(Vec::new()),
            list if list.starts_with('[') => {
                let items = members_in(&self.text, span)?.into_iter();
                Ok(items.map(|(_, item)| item).collect())
            }
            _ => Err(self.unusable(name, &span, "it is no list")),
        }
    }

    fn records<T: Send>(&self, name: &str, parse: fn(Record) -> Result<T>) -> Result<Vec<T>> {
        let spans = self.list(name)?;
        parallel::try_map(spans, |span| parse(Record::parse(&self.text, span)?))
    }

    fn frame_list(&mut self, name: &str) -> Result<Vec<FrameEntry>> {
        let parsed = self.records(name, FrameEntry::parse)?;
        let mut entries: Vec<FrameEntry> = Vec::with_capacity(parsed.len());
        for (mut entry, note, has_index) in parsed {
            if let Some(previous) = entries.last()
                && !has_index
                && previous.file == entry.file
            {
                entry.index = previous.index + 1;
            }
            self.notes
                .extend(note.map(|note| (note, entry.name.clone())));
            entries.push(entry);
        }
        Ok(entries)
    }

    /// What had to be mended, for the file at `path`.
    pub(crate) fn warnings(&self, path: &Path) -> Vec<Warning> {
        let by_note = self.notes.iter().cloned().into_group_map();
        let warning =
            |(note, frames)| Warning::input(path, format!("in {}, {note}", list_names(frames)));
        by_note.into_iter().sorted().map(warning).collect()
    }

    /// Whether `update` keeps it.
    pub(crate) fn is_of_project(&self) -> bool {
        self.inputs.is_empty() && !self.has_checksum
    }

    pub(crate) fn make_keys_unique(&mut self) {
        make_unique(self.frames.iter_mut().map(|entry| &mut entry.key), "~");
    }

    pub(crate) fn hitbox_names(&self) -> BTreeSet<String> {
        let names = self.frames.iter().flat_map(FrameEntry::hitbox_names);
        names.cloned().collect()
    }

    /// The frames' entries, and then the orphans.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &FrameEntry> {
        self.frames.iter().chain(&self.orphans)
    }

    pub(crate) fn entries_mut(&mut self) -> impl Iterator<Item = &mut FrameEntry> {
        self.frames.iter_mut().chain(&mut self.orphans)
    }

    /// A project's file with no entries, that keeps the text and all that is the user's own.
    pub(crate) fn emptied_for_project(&self) -> Self {
        Self {
            own_options: self.own_options.clone(),
            text: self.text.clone(),
            members: self.members.clone(),
            ..Self::default()
        }
    }

    /// With the frames of `other` that it lacks. Art that it knows keeps its animations and its rules.
    pub(crate) fn extended_by(mut self, mut other: Self) -> Self {
        let entries = self.frames.iter();
        let known: HashSet<_> = entries.map(|entry| (&entry.file, &entry.name)).collect();
        let files: HashSet<&String> = known.iter().map(|&(file, _)| file).collect();
        other
            .frames
            .retain(|entry| !known.contains(&(&entry.file, &entry.name)));
        other.art_rules.retain(|art| !files.contains(&art.file));
        other.animations.retain(|new| {
            let is_same = |old: &AnimationEntry| old.file == new.file && old.name == new.name;
            !files.contains(&new.file) && !self.animations.iter().any(is_same)
        });
        other
            .inputs
            .retain(|input| !self.inputs.contains(input) && !self.is_of_project());
        self.frames.extend(other.frames);
        self.art_rules.extend(other.art_rules);
        self.animations.extend(other.animations);
        self.inputs.extend(other.inputs);
        self
    }

    /// Whether it is known to hold nothing hand-made.
    pub(crate) fn is_all_fitted(&self) -> bool {
        checksum::is_intact(&self.text) && !self.has_copies
    }

    /// The whole file. An export's checksum is still to be filled in.
    pub(crate) fn to_text(&self) -> Cow<'_, str> {
        let is_of_project = self.is_of_project();
        let lists = [
            ("frames", listed(&self.frames)),
            ("animations", listed(&self.animations)),
            ("orphans", listed(&self.orphans)),
            ("art_rules", listed(&self.art_rules)),
        ];
        let was_of_project = self.span_of("checksum").is_none()
            && self.list("inputs").is_ok_and(|inputs| inputs.is_empty());
        let old_spans: Option<Vec<Range<usize>>> =
            lists.iter().map(|(name, _)| self.span_of(name)).collect();
        if let Some(spans) = old_spans.filter(|_| was_of_project) {
            let mut changed = lists.iter().zip(spans).collect_vec();
            changed.retain(|((name, items), _)| self.differs(name, items));
            // From the end, so that the places before stay true.
            changed.order_by_key(|(_, span)| span.start);
            let mut text = Cow::from(self.text.as_str());
            for ((_, items), span) in changed.into_iter().rev() {
                text.to_mut().replace_range(span, &self.list_text(items));
            }
            return text;
        }

        let mut options = self.options.to_record();
        options.extend(self.own_options.clone());
        let header = json!({
            "format": FORMAT,
            "version": VERSION,
            "checksum": self.has_checksum.then_some(checksum::BLANK),
            "has_copies": self.has_copies.then_some(true),
            "inputs": self.inputs,
            "excluded_inputs": (!self.exclusions.is_empty()).then_some(&self.exclusions),
            "options": (!is_of_project || !options.is_empty()).then_some(options),
        });
        let mut header = fields_of(header);
        header.retain(|_, value| !value.is_null());
        let end = self.line_end();
        let mut text = json::to_string(&header)
            .trim_end_matches("\n}\n")
            .replace('\n', end);
        for (name, span) in &self.members {
            if !OUR_FIELDS.contains(&name.as_str()) {
                let value = &self.text[span.clone()];
                text += &format!(",{end}  {}: {value}", json::to_line(name));
            }
        }
        for (name, items) in &lists {
            if is_of_project || !items.is_empty() || *name == "animations" || *name == "frames" {
                text += &format!(",{end}  \"{name}\": {}", self.list_text(items));
            }
        }
        format!("{text}{end}}}{end}").into()
    }

    /// Another order is no difference.
    fn differs(&self, name: &str, items: &[&dyn Listed]) -> bool {
        let old: HashSet<Range<usize>> = self.list(name).unwrap_or_default().into_iter().collect();
        old.len() != items.len()
            || items
                .iter()
                .any(|item| item.span().is_none_or(|span| !old.contains(&span)))
    }

    fn line_end(&self) -> &'static str {
        let first_line = self.text.split('\n').next().unwrap_or_default();
        if first_line.ends_with('\r') {
            "\r\n"
        } else {
            "\n"
        }
    }

    fn list_text(&self, items: &[&dyn Listed]) -> String {
        let is_of_project = self.is_of_project();
        let mut items = items.to_vec();
        if is_of_project {
            items.order_by(|a, b| Path::new(a.file()).cmp(Path::new(b.file())));
        }
        let end = self.line_end();
        let mut text = String::from("[");
        let mut previous: Option<&dyn Listed> = None;
        for &item in &items {
            let span = item.span().filter(|_| is_of_project);
            let neighbours = previous.and_then(Listed::span).zip(span.as_ref());
            let between = neighbours.and_then(|(before, own)| self.text.get(before.end..own.start));
            text += &match (previous, between) {
                (_, Some(between)) if between.trim() == "," => between.into(),
                (None, _) => format!("{end}    "),
                // Git merges two changes only if a line that neither touches lies between them.
                (Some(previous), _) if is_of_project && previous.file() != item.file() => {
                    format!("{end}    ,{end}    ")
                }
                (Some(_), _) => format!(",{end}    "),
            };
            match span {
                Some(span) => text += &self.text[span],
                None => text += &json::to_line(&item.fields(is_of_project)),
            }
            previous = Some(item);
        }
        if items.is_empty() {
            text + "]"
        } else {
            text + end + "  ]"
        }
    }
}

fn listed(items: &[impl Listed]) -> Vec<&dyn Listed> {
    items.iter().map(|item| item as &dyn Listed).collect()
}

/// A sprite's entries. Each animation's indices count the sprite's frames.
#[derive(Clone, Debug)]
pub(crate) struct Sprite {
    pub(crate) frames: Vec<FrameEntry>,
    pub(crate) animations: Vec<AnimationEntry>,
}

impl Sprite {
    /// From art that has its hitboxes. `origin_of` gives fractions of the canvas.
    pub(crate) fn new(art: &Source, origin_of: &dyn Fn(&Frame) -> Point) -> Self {
        let entry = |frame: &Frame| FrameEntry::new(frame, "", origin_of(frame));
        Self {
            frames: art.frames.iter().map(entry).collect(),
            animations: art
                .animations
                .iter()
                .map(|animation| AnimationEntry::new(art, animation))
                .collect(),
        }
    }

    /// As a hitbox file has it, where an index counts within one file of art even if a sprite joins
    /// several. `spell` gives a path from that file's folder.
    pub(crate) fn into_stored(mut self, art: &Source, spell: &dyn Fn(&Path) -> String) -> Self {
        let mut entries = self.frames.iter_mut();
        for frames in art.frames_by_file() {
            let file = spell(&frames[0].file);
            for (frame, entry) in frames.iter().zip(&mut entries) {
                entry.key = frame_key(frame, &file);
                entry.file.clone_from(&file);
                entry.index -= art.part_of(frame.index).1;
            }
        }
        for animation in &mut self.animations {
            let (part, first_frame) = art.part_of(animation.frames[0]);
            animation.file = spell(part);
            let steps = animation.steps.iter_mut().map(|step| &mut step.frame);
            for frame in animation.frames.iter_mut().chain(steps) {
                *frame -= first_frame;
            }
        }
        self
    }
}
