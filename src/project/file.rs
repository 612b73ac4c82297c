//! Reads the project file, whose format is in `docs/project.md`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::{ExportRule, Project};
use crate::error::{Error, Result, unknown_name};
use crate::export::{ExportOptions, GodotBody, Target, check_shape};
use crate::files::globs::{Glob, Globs};
use crate::files::paths::{self, Anchor};
use crate::files::text::line_at;
use crate::source::Settings;
use crate::source::rules::{Pattern, RuleBook};

/// It stays 1 while every change is an added key.
pub(super) const VERSION: u32 = 1;
pub(super) const DEFAULT_HITBOX_FILE: &str = "hitboxes.json";
/// The keys whose values are paths.
const PATH_KEYS: [&str; 5] = ["path", "exclude", "exempt", "hitboxes", "output"];

pub(super) fn parse(text: &str, path: &Path) -> Result<Project> {
    let text = &with_forward_slashes(text);
    let table = DeTable::parse(text).map_err(|cause| {
        let line = line_at(text, cause.span().map_or(0, |span| span.start));
        Error::invalid(format!("broken TOML: {}", cause.message().trim_end()))
            .with_fix(
                "correct it; each key is set once, and text goes in quotes, as in grid = \"16x16\"",
            )
            .at_line(line)
    })?;
    let fields = fields_of(table.get_ref(), text);
    check_version(&fields)?;

    let root = paths::folder_of(path);
    let mut hitbox_file = root.join(DEFAULT_HITBOX_FILE);
    let mut exclusions = Vec::new();
    let mut exempt = Vec::new();
    let mut rules = Vec::new();
    let mut exports = Vec::new();
    for field in &fields {
        match field.key {
            "version" => {}
            "hitboxes" => hitbox_file = field.path_from(root)?,
            "exclude" => exclusions = field.patterns(Glob::with_contents)?,
            "exempt" => {
                exempt =
                    field.patterns(|written| Glob::with_contents(&written.replacen('#', "/", 1)))?
            }
            "art" => {
                for entry in field.entries()? {
                    rules.extend(art_rules(&entry)?);
                }
            }
            "export" => {
                for entry in field.entries()? {
                    exports.push(export_rule(&entry, root)?);
                }
            }
            _ => return Err(field.unknown_at_top()),
        }
    }
    if rules.is_empty() && exempt.is_empty() {
        let fix = "add an [[art]] entry with a path, such as path = \"art/**\"";
        return Err(Error::invalid("it names no art").with_fix(fix));
    }
    check_outputs(&exports, &hitbox_file)?;
    let book = RuleBook {
        file: path.into(),
        root: Anchor::new(root),
        paths: Globs::new(rules.iter().map(|(pattern, _)| &pattern.glob))?,
        excluded: Globs::new(exclusions.iter().map(|pattern| &pattern.glob))?,
        exempt: Globs::new(exempt.iter().map(|pattern| &pattern.glob))?,
        rules,
        exclusions,
    };
    Ok(Project {
        book: Arc::new(book),
        hitbox_file,
        exports,
    })
}

/// People on Windows write `"art\new\*.png"`, which TOML would refuse, or take to hold a line
/// break. So in a path's quotes a backslash is a slash, unless it spells a letter by
/// its number. Each line keeps its number.
fn with_forward_slashes(text: &str) -> String {
    let mut is_in_path = false;
    let mut fixed = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        // A line that starts with a quote goes on with a list.
        if !line.trim_start().starts_with(['"', '\'', '#']) && !line.trim().is_empty() {
            let key = line.split_once('=').map(|(key, _)| key.trim());
            is_in_path = key.is_some_and(|key| PATH_KEYS.contains(&key));
        }
        if !is_in_path {
            fixed.push_str(line);
            continue;
        }
        let mut pieces = line.split('\\');
        fixed.extend(pieces.next());
        for piece in pieces {
            let is_hex = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_hexdigit());
            let is_numbered_letter = piece.starts_with('u') && piece.get(1..5).is_some_and(is_hex);
            fixed.push(if is_numbered_letter { '\\' } else { '/' });
            fixed.push_str(piece);
        }
    }
    fixed
}

/// A key with its value and its line.
struct Field<'a> {
    key: &'a str,
    value: &'a DeValue<'a>,
    line: usize,
    text: &'a str,
}

/// One `[[art]]` or `[[export]]`.
struct Entry<'a> {
    fields: Vec<Field<'a>>,
    line: usize,
}

/// In the order in which they are written.
fn fields_of<'a>(table: &'a DeTable<'a>, text: &'a str) -> Vec<Field<'a>> {
    let mut members: Vec<_> = table.iter().collect();
    members.sort_by_key(|(key, _)| key.span().start);
    let mut fields = Vec::new();
    for (key, value) in members {
        let line = line_at(text, key.span().start);
        fields.push(Field {
            key: key.get_ref(),
            value: value.get_ref(),
            line,
            text,
        });
    }
    fields
}

impl<'a> Field<'a> {
    fn refusal(&self, wanted: &str, example: &str) -> Error {
        Error::invalid(format!("\"{}\" must be {wanted}", self.key))
            .with_fix(format!("write it like {example}"))
            .at_line(self.line)
    }

    fn unknown_at_top(&self) -> Error {
        let is_for_art =
            self.key == "path" || Settings::default().set(self.key, &Value::Null).is_ok();
        let error = if is_for_art {
            Error::invalid(format!("\"{}\" is for some art", self.key))
                .with_fix("move it into an [[art]] entry")
        } else {
            let known = ["version", "hitboxes", "exclude", "exempt", "art", "export"];
            unknown_name("key", self.key, known.into_iter())
        };
        error.at_line(self.line)
    }

    fn word(&self) -> Result<&'a str> {
        let word = self.value.as_str().filter(|word| !word.is_empty());
        word.ok_or_else(|| self.refusal("text in quotes", &format!("{} = \"…\"", self.key)))
    }

    fn path_from(&self, root: &Path) -> Result<PathBuf> {
        Ok(root.join(self.word()?.replace('\\', "/")))
    }

    /// The value that goes with its word.
    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.word()?;
        let found = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word));
        let unknown = || unknown_name("value", word, choices.iter().map(|(name, _)| *name));
        found
            .map(|&(_, value)| value)
            .ok_or_else(|| unknown().at_line(self.line))
    }

    /// One glob, or a list of them.
    fn patterns(&self, read: fn(&str) -> Result<Glob>) -> Result<Vec<Pattern>> {
        let line_of = |span: Range<usize>| line_at(self.text, span.start);
        let items = match self.value.as_array() {
            Some(items) => items
                .iter()
                .map(|item| (item.get_ref(), line_of(item.span())))
                .collect(),
            None => vec![(self.value, self.line)],
        };
        let pattern = |(value, line): (&DeValue, usize)| {
            let example = format!("{} = [\"art/*.png\"]", self.key);
            let written = value.as_str().filter(|written| !written.is_empty());
            let written =
                written.ok_or_else(|| self.refusal("a glob or a list of them", &example))?;
            if Path::new(written).has_root() {
                let error = Error::invalid(format!("\"{written}\" starts at the root of the disk"));
                return Err(error
                    .with_fix("write it from this file's folder")
                    .at_line(line));
            }
            let glob = read(written).map_err(|error| error.at_line(line))?;
            Ok(Pattern { glob, line })
        };
        items.into_iter().map(pattern).collect()
    }

    fn entries(&self) -> Result<Vec<Entry<'a>>> {
        let refusal = || {
            self.refusal(
                "a list of tables",
                &format!("[[{}]], with two brackets", self.key),
            )
        };
        let mut entries = Vec::new();
        for item in self.value.as_array().ok_or_else(refusal)?.iter() {
            let table = item.get_ref().as_table().ok_or_else(refusal)?;
            let line = line_at(self.text, item.span().start);
            entries.push(Entry {
                fields: fields_of(table, self.text),
                line,
            });
        }
        Ok(entries)
    }

    fn members(&self, example: &str) -> Result<Vec<Field<'a>>> {
        let table = self
            .value
            .as_table()
            .ok_or_else(|| self.refusal("a table", example))?;
        Ok(fields_of(table, self.text))
    }

    /// Sets `name` to its value.
    fn set(&self, name: &str, settings: &mut Settings) -> Result<()> {
        let value = as_json(self.value, self.text);
        let result = settings.set_on_line(name, &value, Some(self.line));
        result.map_err(|error| error.at_line(self.line))
    }
}

fn as_json(value: &DeValue, text: &str) -> Value {
    match value {
        DeValue::String(word) => word.as_ref().into(),
        DeValue::Boolean(is_on) => (*is_on).into(),
        DeValue::Array(items) => items
            .iter()
            .map(|item| as_json(item.get_ref(), text))
            .collect(),
        DeValue::Table(table) => {
            let member = |field: Field| (field.key.to_string(), as_json(field.value, text));
            fields_of(table, text).into_iter().map(member).collect()
        }
        // TOML takes `0x16` for a number, which as a size is likelier to be meant as written.
        DeValue::Integer(number) => number_or_text(number.to_string()),
        DeValue::Float(number) => number_or_text(number.to_string()),
        DeValue::Datetime(time) => time.to_string().into(),
    }
}

fn number_or_text(written: String) -> Value {
    written.parse().map_or(written.into(), Value::Number)
}

fn check_version(fields: &[Field]) -> Result<()> {
    let Some(field) = fields.iter().find(|field| field.key == "version") else {
        return Ok(());
    };
    let in_quotes = field.value.as_str().and_then(|text| text.parse().ok());
    match as_json(field.value, field.text).as_u64().or(in_quotes) {
        Some(version) if version == u64::from(VERSION) => Ok(()),
        Some(version @ 1..) => {
            let cause =
                format!("its version is {version}, and this release reads version {VERSION}");
            Err(Error::invalid(cause)
                .with_fix("install a newer spritebounds")
                .at_line(field.line))
        }
        _ => Err(field.refusal("a number from 1", &format!("version = {VERSION}"))),
    }
}

impl Entry<'_> {
    fn lacks(&self, key: &str, example: &str) -> Error {
        Error::invalid(format!("this entry has no \"{key}\""))
            .with_fix(format!("add one, such as {key} = \"{example}\""))
            .at_line(self.line)
    }
}

/// A rule for each of the entry's paths.
fn art_rules(entry: &Entry) -> Result<Vec<(Pattern, Settings)>> {
    const BOX_EXAMPLE: &str = "box.hurt = { shape = \"capsule\" }";

    let mut patterns = Vec::new();
    let mut settings = Settings::default();
    for field in &entry.fields {
        match field.key {
            "path" => patterns = field.patterns(Glob::new)?,
            "box" => {
                for hitbox in field.members(BOX_EXAMPLE)? {
                    for own in hitbox.members(BOX_EXAMPLE)? {
                        own.set(&format!("box.{}.{}", hitbox.key, own.key), &mut settings)?;
                    }
                }
            }
            "version" | "hitboxes" | "exclude" => {
                let error = Error::invalid(format!("\"{}\" is for the whole project", field.key));
                return Err(error
                    .with_fix("move it above the first [[art]]")
                    .at_line(field.line));
            }
            key if strsim::osa_distance(key, "path") == 1 => {
                return Err(unknown_name("key", key, ["path"].into_iter()).at_line(field.line));
            }
            key => field.set(key, &mut settings)?,
        }
    }
    if patterns.is_empty() {
        return Err(entry.lacks("path", "art/**"));
    }
    Ok(patterns
        .into_iter()
        .map(|pattern| (pattern, settings.clone()))
        .collect())
}

fn export_rule(entry: &Entry, root: &Path) -> Result<ExportRule> {
    // The hitbox file is written in any case.
    let engines = Target::ALL.iter().filter(|&&target| target != Target::Json);
    let engines: Vec<(&str, Target)> = engines.map(|&target| (target.name(), target)).collect();
    let mut target = None;
    let mut output = None;
    let mut body = GodotBody::ByRole;
    let mut patterns = Vec::new();
    let mut settings = Settings::default();
    for field in &entry.fields {
        match field.key {
            "to" => target = Some(field.choice(&engines)?),
            "output" => output = Some(field.path_from(root)?),
            "path" => patterns = field.patterns(Glob::new)?,
            "body" => body = field.choice(GodotBody::NAMES)?,
            "origin" | "shape" => field.set(field.key, &mut settings)?,
            key => {
                let known = ["to", "output", "path", "body", "origin", "shape"];
                return Err(unknown_name("key", key, known.into_iter()).at_line(field.line));
            }
        }
    }
    let options = ExportOptions {
        target: target.ok_or_else(|| entry.lacks("to", "godot"))?,
        body,
        ..ExportOptions::from(&settings)
    };
    check_shape(&options).map_err(|error| error.at_line(entry.line))?;
    Ok(ExportRule {
        options,
        output: output.ok_or_else(|| entry.lacks("output", "game/hitboxes/"))?,
        globs: Globs::new(patterns.iter().map(|pattern| &pattern.glob))?,
        patterns,
        line: entry.line,
    })
}

fn check_outputs(exports: &[ExportRule], hitbox_file: &Path) -> Result<()> {
    for (index, export) in exports.iter().enumerate() {
        let output = paths::tidy(&export.output);
        let has_same_output = |other: &&ExportRule| paths::tidy(&other.output) == output;
        let cause = match exports[..index].iter().find(has_same_output) {
            Some(other) => format!(
                "this export has the same output as that on line {}",
                other.line
            ),
            None if output == paths::tidy(hitbox_file) => {
                "this export's output is the hitbox file".into()
            }
            None => continue,
        };
        return Err(Error::invalid(cause)
            .with_fix("give it an output of its own")
            .at_line(export.line));
    }
    Ok(())
}
