//! Reads the project file, whose format is in `docs/project.md`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::{Itertools, iproduct};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value};
use toml::Spanned;

use crate::engines::Target;
use crate::engines::writer::{GodotBody, WriteOptions};
use crate::error::{Context, Error, Result, unknown_name};
use crate::files::globs::Glob;
use crate::files::paths::{self, Anchor};
use crate::files::{json, text};
use crate::load::Loader;
use crate::options::{Options, Pattern, Rules};

/// It stays 1 while every change is an added key.
pub(super) const VERSION: u32 = 1;
pub(super) const DEFAULT_HITBOX_FILE: &str = "hitboxes.json";
/// The keys whose values are paths.
const PATH_KEYS: [&str; 5] = ["path", "exclude", "exempt", "hitboxes", "output"];

/// A project file as it was read.
///
/// ```
/// use spritebounds::{Project, Proposal, UpdateOptions};
///
/// let game = tempfile::tempdir().unwrap();
/// std::fs::copy("samples/coin.png", game.path().join("coin.png")).unwrap();
/// let project = Project::open(Proposal::for_folder(game.path(), &|_| {})?.save()?)?;
/// project.plan(&UpdateOptions::default(), &|_| {})?.write()?;
/// assert!(project.plan(&UpdateOptions::default(), &|_| {})?.changes.is_empty());
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) rules: Arc<Rules>,
    pub(super) exports: Vec<ExportRule>,
}

/// One `[[export]]` of the project file.
#[derive(Clone, Debug)]
pub(super) struct ExportRule {
    pub(super) target: Target,
    pub(super) options: WriteOptions,
    pub(super) output: PathBuf,
    /// The art that it is for. Without any, it is for all.
    pub(super) patterns: Vec<Pattern>,
}

impl Project {
    /// The project file's name.
    pub const FILE_NAME: &str = "spritebounds.toml";

    /// The project whose file is in `folder`, or in the nearest one above that has one.
    pub fn find(folder: impl AsRef<Path>) -> Result<Option<Self>> {
        let mut files =
            paths::folders_from(folder.as_ref()).map(|folder| folder.join(Self::FILE_NAME));
        files
            .find(|file| file.is_file())
            .map(Self::open)
            .transpose()
    }

    /// Reads a project file. Whatever is wrong in it is reported with its line.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&text::read(path.as_ref())?, path.as_ref())
    }

    pub(super) fn parse(text: &str, path: &Path) -> Result<Self> {
        let parser = Parser {
            text: with_forward_slashes(text.trim_start_matches('\u{feff}')),
            path,
        };
        parser.project().in_file(path)
    }

    /// Loads each file by its rules, which `flags` override. Unless those change how hitboxes are
    /// made, frames get the hitboxes of the hitbox file, wherever it is up to date.
    pub fn loader(&self, flags: Options) -> Loader {
        let mut loader = Loader::from(flags);
        loader.project = Some(self.rules.clone());
        loader
    }

    /// The folder that holds the project file; empty for the current one.
    pub(super) fn root(&self) -> &Path {
        paths::folder_of(&self.rules.file)
    }
}

#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    hitboxes: Option<String>,
    exclude: Option<Spanned<Value>>,
    exempt: Option<Spanned<Value>>,
    /// Their keys are those of [`Options`], with `path` and `box`.
    art: Vec<Spanned<BTreeMap<String, Spanned<Value>>>>,
    export: Vec<Spanned<WrittenExport>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenExport {
    to: Spanned<String>,
    output: String,
    path: Option<Spanned<Value>>,
    body: Option<Spanned<String>>,
    origin: Option<Spanned<Value>>,
    shape: Option<Spanned<Value>>,
}

struct Parser<'a> {
    text: String,
    path: &'a Path,
}

impl Parser<'_> {
    fn project(&self) -> Result<Project> {
        self.check_version(self.parse()?)?;
        let written: Written = self.parse()?;
        let mut art = Vec::new();
        for entry in &written.art {
            let options = self.options(entry.get_ref())?;
            let patterns = self.patterns(entry.get_ref().get("path"), Glob::new)?;
            if patterns.is_empty() {
                let error = Error::invalid("this entry has no \"path\"")
                    .with_fix("add one, such as path = \"art/**\"");
                return Err(error.at_line(self.line(entry, "")));
            }
            art.extend(iproduct!(patterns, [options]));
        }
        let root = paths::folder_of(self.path);
        let rules = Rules {
            file: self.path.into(),
            root: Anchor::new(root),
            hitbox_file: root.join(written.hitboxes.unwrap_or(DEFAULT_HITBOX_FILE.into())),
            art,
            exclusions: self.patterns(written.exclude.as_ref(), Glob::with_contents)?,
            exempt: self.patterns(written.exempt.as_ref(), |node| {
                Glob::with_contents(&node.replacen('#', "/", 1))
            })?,
        };
        if rules.art.is_empty() && rules.exempt.is_empty() {
            let fix = "add an [[art]] entry with a path, such as path = \"art/**\"";
            return Err(Error::invalid("it names no art").with_fix(fix));
        }

        let mut exports = Vec::new();
        let mut owners =
            HashMap::from([(paths::tidy(&rules.hitbox_file), "the hitbox file".into())]);
        for entry in &written.export {
            let export = self.export(entry.get_ref())?;
            let line = self.line(entry, "");
            if let Some(other) =
                owners.insert(paths::tidy(&export.output), format!("that on line {line}"))
            {
                let error = Error::invalid(format!("this export has the same output as {other}"));
                return Err(error.with_fix("give it an output of its own").at_line(line));
            }
            exports.push(export);
        }
        Ok(Project {
            rules: Arc::new(rules),
            exports,
        })
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|cause| {
            let fix = "correct it; each key is set once, text goes in quotes, \
                       and the keys for art go in an [[art]] entry, with two brackets";
            let line = text::line_at(&self.text, cause.span().map_or(0, |span| span.start));
            Error::invalid(format!("broken TOML: {}", cause.message().trim_end()))
                .with_fix(fix)
                .at_line(line)
        })
    }

    /// The line of `value`, or of the first `word` from there on. A list may have many lines.
    fn line<T>(&self, value: &Spanned<T>, word: &str) -> usize {
        let start = value.span().start;
        let within = self.text[start..].find(word).unwrap_or(0);
        text::line_at(&self.text, start + within)
    }

    fn check_version(&self, header: Header) -> Result<()> {
        let Some(version) = header.version else {
            return Ok(());
        };
        let error = match json::to_word(version.get_ref()).parse::<u64>().ok() {
            Some(number) if number == u64::from(VERSION) => return Ok(()),
            Some(number @ 1..) => Error::invalid(format!(
                "its version is {number}, and this release reads version {VERSION}"
            ))
            .with_fix("install a newer spritebounds"),
            _ => Error::invalid("\"version\" must be a number from 1")
                .with_fix(format!("write version = {VERSION}")),
        };
        Err(error.at_line(self.line(&version, "")))
    }

    /// One glob, or a list of them.
    fn patterns(
        &self,
        value: Option<&Spanned<Value>>,
        read: fn(&str) -> Result<Glob>,
    ) -> Result<Vec<Pattern>> {
        let Some(value) = value else {
            return Ok(Vec::new());
        };
        let items = match value.get_ref() {
            Value::Array(items) => items,
            only => std::slice::from_ref(only),
        };
        let mut patterns = Vec::new();
        for written in items.iter().map(|item| item.as_str().unwrap_or_default()) {
            let line = self.line(value, written);
            let glob = match written {
                "" => Err(Error::invalid("this must be a glob or a list of them")
                    .with_fix("write it like [\"art/*.png\"]")),
                _ if Path::new(written).has_root() => Err(Error::invalid(format!(
                    "\"{written}\" starts at the root of the disk"
                ))
                .with_fix("write it from this file's folder")),
                _ => read(written),
            };
            let glob = glob.at_line(line)?;
            patterns.push(Pattern { glob, line });
        }
        Ok(patterns)
    }

    fn options(&self, entry: &BTreeMap<String, Spanned<Value>>) -> Result<Options> {
        let mut options = Options::default();
        for (key, value) in entry {
            let refuse = |cause: &str, fix: &str| {
                Error::invalid(format!("\"{key}\" {cause}"))
                    .with_fix(fix)
                    .at_line(self.line(value, ""))
            };
            match key.as_str() {
                "path" => {}
                "version" | "hitboxes" | "exclude" => {
                    let fix = "move it above the first [[art]]";
                    return Err(refuse("is for the whole project", fix));
                }
                "box" => {
                    let boxes =
                        BTreeMap::<String, Map<String, Value>>::deserialize(value.get_ref());
                    let fix = "write it like box.hurt = { shape = \"capsule\" }";
                    let boxes = boxes.map_err(|_| refuse("must be a table", fix))?;
                    for (name, keys) in boxes {
                        let line = self.line(value, &name);
                        for (key, value) in keys {
                            options
                                .set(&format!("box.{name}.{key}"), &value, Some(line))
                                .at_line(line)?;
                        }
                    }
                }
                _ => self.set(&mut options, key, value)?,
            }
        }
        Ok(options)
    }

    fn set(&self, options: &mut Options, key: &str, value: &Spanned<Value>) -> Result<()> {
        let line = self.line(value, "");
        // TOML takes `0x16` for a number, which as a size is meant as written.
        let as_written = Some(&self.text[value.span()]).filter(|text| text.starts_with("0x"));
        let value = as_written.map_or(value.get_ref().clone(), Value::from);
        options.set(key, &value, Some(line)).at_line(line)
    }

    fn choice<T: Copy>(&self, word: &Spanned<String>, choices: &[(&str, T)]) -> Result<T> {
        let found = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word.get_ref()));
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        let unknown = || unknown_name("value", word.get_ref(), &names).at_line(self.line(word, ""));
        found.map(|&(_, value)| value).ok_or_else(unknown)
    }

    fn export(&self, written: &WrittenExport) -> Result<ExportRule> {
        // The hitbox file is written in any case.
        let engines = Target::ALL.iter().filter(|&&target| target != Target::Json);
        let engines = engines.map(|&target| (target.name(), target)).collect_vec();
        let target = self.choice(&written.to, &engines)?;
        let mut given = Options::default();
        for (key, value) in [("origin", &written.origin), ("shape", &written.shape)] {
            if let Some(value) = value {
                self.set(&mut given, key, value)?;
            }
        }
        let mut options = WriteOptions::of(&given.resolve());
        if let Some(body) = &written.body {
            options.body = Some(self.choice(body, GodotBody::NAMES)?);
        }
        target
            .check_shape(options.shape)
            .at_line(self.line(&written.to, ""))?;
        Ok(ExportRule {
            target,
            options,
            output: paths::folder_of(self.path).join(&written.output),
            patterns: self.patterns(written.path.as_ref(), Glob::new)?,
        })
    }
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
