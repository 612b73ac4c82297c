//! The hitbox file as text. Entries that have not changed keep their bytes, however they were
//! formatted.

use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::canonical;
use crate::error::{Error, Result};
use crate::files::json::{self, Members};
use crate::hitboxes::{FORMAT, HitboxFile, VERSION};

/// The lists that an update keeps, in the order in which a new file has them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum List {
    Frames,
    Animations,
    Orphans,
    Rules,
}

impl List {
    const ALL: [Self; 4] = [Self::Frames, Self::Animations, Self::Orphans, Self::Rules];

    fn key(self) -> &'static str {
        match self {
            Self::Frames => "frames",
            Self::Animations => "animations",
            Self::Orphans => "orphans",
            Self::Rules => "art_rules",
        }
    }
}

/// An entry of a list.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub(super) fields: Map<String, Value>,
    /// The place in the same list of the entry that it comes from.
    pub(super) place: Option<usize>,
}

impl Item {
    pub(super) fn text(&self, field: &str) -> &str {
        self.fields
            .get(field)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }
}

/// An entry as it was read.
struct Written {
    span: Range<usize>,
    fields: Map<String, Value>,
}

/// It is empty if there is no file yet.
#[derive(Default)]
pub(super) struct Document {
    pub(super) text: String,
    /// The top-level fields, and where their values are.
    members: Vec<(String, Range<usize>)>,
    /// In the order of [`List::ALL`].
    lists: [Vec<Written>; 4],
}

impl Document {
    pub(super) fn parse(text: String) -> Result<Self> {
        let mut document = Self::default();
        for (key, span) in members_in(&text, 0..text.len())? {
            document.members.push((key.unwrap_or_default(), span));
        }
        for list in List::ALL {
            let Some(span) = document.span_of(list.key()) else {
                continue;
            };
            let unusable = || {
                Error::invalid(format!("\"{}\" is no list of records", list.key()))
                    .with_fix("correct it, or give it another name if it is your own")
                    .at_line(crate::files::text::line_at(&text, span.start))
            };
            let entry = |(key, span): (Option<String>, Range<usize>)| {
                let fields = serde_json::from_str(&text[span.clone()])
                    .ok()
                    .filter(|_| key.is_none());
                Ok(Written {
                    fields: fields.ok_or_else(unusable)?,
                    span,
                })
            };
            let entries = members_in(&text, span.clone()).map_err(|_| unusable())?;
            document.lists[list as usize] =
                entries.into_par_iter().map(entry).collect::<Result<_>>()?;
        }
        Ok(Self { text, ..document })
    }

    fn span_of(&self, key: &str) -> Option<Range<usize>> {
        Some(
            self.members
                .iter()
                .find(|(other, _)| other == key)?
                .1
                .clone(),
        )
    }

    pub(super) fn items(&self, list: List) -> Vec<Item> {
        let item = |(place, written): (usize, &Written)| Item {
            fields: written.fields.clone(),
            place: Some(place),
        };
        self.lists[list as usize]
            .par_iter()
            .enumerate()
            .map(item)
            .collect()
    }

    /// The text with these lists, which are in the order of [`List`], or `None` if nothing differs.
    /// `stored` is what the text says now.
    pub(super) fn with_lists(
        &self,
        mut lists: [Vec<Item>; 4],
        stored: &HitboxFile,
    ) -> Option<String> {
        let is_in_form = stored.is_of_project()
            && List::ALL
                .iter()
                .all(|list| self.span_of(list.key()).is_some());
        let mut changed = Vec::new();
        for (list, items) in List::ALL.into_iter().zip(&mut lists) {
            if !is_in_form || self.differs(list, items) {
                items.sort_by(|a, b| Path::new(a.text("file")).cmp(Path::new(b.text("file"))));
                changed.push((list.key(), self.list_text(list, items, is_in_form)));
            }
        }
        if !is_in_form {
            return Some(self.rebuilt(&changed, stored));
        }
        // From the end, so that the places before stay true.
        changed.sort_by_key(|(key, _)| self.span_of(key).map(|span| span.start));
        let mut text = self.text.clone();
        for (key, list) in changed.iter().rev() {
            text.replace_range(self.span_of(key)?, list);
        }
        (!changed.is_empty()).then_some(text)
    }

    /// The old entry, if `item` says the same.
    fn unchanged(&self, list: List, item: &Item) -> Option<&Written> {
        let old = &self.lists[list as usize][item.place?];
        let is_same =
            old.fields == item.fields || canonical::equal(&json!(old.fields), &json!(item.fields));
        is_same.then_some(old)
    }

    /// Another order is no difference.
    fn differs(&self, list: List, items: &[Item]) -> bool {
        items.len() != self.lists[list as usize].len()
            || items
                .par_iter()
                .any(|item| self.unchanged(list, item).is_none())
    }

    fn line_end(&self) -> &'static str {
        if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        }
    }

    fn list_text(&self, list: List, items: &[Item], keeps_layout: bool) -> String {
        let old = &self.lists[list as usize];
        let end = self.line_end();
        let mut text = String::from("[");
        let mut previous: Option<&Item> = None;
        for item in items {
            let places = previous.and_then(|previous| previous.place.zip(item.place));
            match (previous, places) {
                (_, Some((before, place))) if keeps_layout && before + 1 == place => {
                    text += &self.text[old[before].span.end..old[place].span.start];
                }
                (None, _) => text += &format!("{end}    "),
                (Some(previous), _) if previous.text("file") == item.text("file") => {
                    text += &format!(",{end}    ")
                }
                // Git merges two changes only if a line that neither touches lies between them.
                (Some(_), _) => text += &format!("{end}    ,{end}    "),
            }
            match self.unchanged(list, item) {
                Some(old) => text += &self.text[old.span.clone()],
                None => text += &json::to_line(&item.fields),
            }
            previous = Some(item);
        }
        if items.is_empty() {
            text + "]"
        } else {
            text + end + "  ]"
        }
    }

    /// A new file, with whatever the old one has that is not ours.
    fn rebuilt(&self, lists: &[(&str, String)], stored: &HitboxFile) -> String {
        let mut members = vec![
            ("format", json::to_line(&FORMAT)),
            ("version", VERSION.to_string()),
            ("inputs", "[]".into()),
        ];
        let replaced = canonical::fields_of(stored);
        for (key, span) in &self.members {
            let value = &self.text[span.clone()];
            if key == "options" {
                let mut options: Map<String, Value> =
                    serde_json::from_str(value).unwrap_or_default();
                options.retain(|option, _| replaced["options"].get(option).is_none());
                members.extend((!options.is_empty()).then(|| ("options", json::to_line(&options))));
            } else if !replaced.contains_key(key) && !lists.iter().any(|(list, _)| list == key) {
                members.push((key, value.into()));
            }
        }
        members.extend_from_slice(lists);
        let line = |(key, value): &(&str, String)| format!("  {}: {value}", json::to_line(key));
        let lines: Vec<String> = members.iter().map(line).collect();
        let end = self.line_end();
        format!("{{{end}{}{end}}}{end}", lines.join(&format!(",{end}")))
    }
}

/// The members of the object or the list at `span`, each with where its value is.
fn members_in(text: &str, span: Range<usize>) -> Result<Vec<(Option<String>, Range<usize>)>> {
    let Members(members) = json::parse(&text[span])?;
    let mut spans = Vec::new();
    for (key, value) in members {
        let start = json::offset_of(text, value);
        spans.push((key, start..start + value.get().len()));
    }
    Ok(spans)
}
