//! One record of a hitbox file, taken apart field by field.
//!
//! People edit these files, and their tools write them again. So `500.0` is as good as `500`, and
//! fields of their own are kept. A value that makes no sense is an error with its line.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::files::json::Members;
use crate::files::{checksum, json, text};

pub(crate) type Fields = Map<String, Value>;

/// An object in the file's text. The fields that nobody takes are the user's own.
pub(crate) struct Record<'a> {
    text: &'a str,
    pub(crate) span: Range<usize>,
    pub(crate) fields: Fields,
}

impl<'a> Record<'a> {
    pub(crate) fn parse(text: &'a str, span: Range<usize>) -> Result<Self> {
        let mut record = Self {
            text,
            span: span.clone(),
            fields: Fields::new(),
        };
        match serde_json::from_str(&text[span]).map(with_whole_numbers) {
            Ok(Value::Object(fields)) => record.fields = fields,
            _ => {
                let error = Error::invalid("this is no record").with_fix("write it as {…}");
                return Err(record.at("", error));
            }
        }
        Ok(record)
    }

    /// `None` if the field is missing or `null`.
    pub(crate) fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let value = self.fields.shift_remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|cause| {
            let error = Error::invalid(format!("\"{name}\" cannot be used: {cause}"));
            self.at(name, error.with_fix("correct it"))
        })
    }

    pub(crate) fn required<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        let missing = Error::invalid(format!("this record has no \"{name}\"")).with_fix("add it");
        self.take(name)?.ok_or_else(|| self.at(name, missing))
    }

    /// The error with the line of the field `name`, or else that of the record.
    pub(crate) fn at(&self, name: &str, error: Error) -> Error {
        let members = members_in(self.text, self.span.clone()).unwrap_or_default();
        let field = members.into_iter().find(|(key, _)| key == name);
        let start = field.map_or(self.span.start, |(_, value)| value.start);
        error.at_line(text::line_at(self.text, start))
    }
}

/// The members of the object or the list at `span`, each with where its value is.
pub(crate) fn members_in(text: &str, span: Range<usize>) -> Result<Vec<(String, Range<usize>)>> {
    let Members(members) = json::parse(&text[span])?;
    let with_span =
        |(key, value): (Option<String>, _)| (key.unwrap_or_default(), json::span_of(text, value));
    Ok(members.into_iter().map(with_span).collect())
}

fn with_whole_numbers(value: Value) -> Value {
    match value {
        Value::Number(number) => match number.as_f64() {
            Some(float) if number.is_f64() && float == float as i32 as f64 => (float as i32).into(),
            _ => number.into(),
        },
        Value::Array(items) => items.into_iter().map(with_whole_numbers).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| (name, with_whole_numbers(value)))
            .collect(),
        other => other,
    }
}

/// The fields of an object, or none for anything else.
pub(crate) fn fields_of(value: Value) -> Fields {
    match value {
        Value::Object(fields) => fields,
        _ => Fields::new(),
    }
}

/// A hash that no reformatting changes. Stored files depend on it, so it must never change.
pub(crate) fn content_hash(mut value: Value) -> String {
    value.sort_all_objects();
    checksum::hash(json::to_line(&value).into_bytes())
}

/// An item of one of the file's lists.
pub(crate) trait Listed {
    /// The art that it is for.
    fn file(&self) -> &str;
    /// Where it is in the text that was read, if it has not changed since.
    fn span(&self) -> Option<Range<usize>>;
    /// Only a project's file has `provenance`.
    fn fields(&self, has_provenance: bool) -> Fields;
}
