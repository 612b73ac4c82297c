//! An XML element or a JSON object, read alike. Tiled gives most fields one name in both.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use roxmltree::Node;
use serde_json::value::RawValue;

use crate::error::{Context, Error, Result};
use crate::files::json::{self, Members};
use crate::files::{paths, text, xml};
use crate::geometry::Point;

/// What one of Tiled's files holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Map,
    Tileset,
    Template,
}

/// `None` for text that is not Tiled's, or too broken to tell.
pub(crate) fn kind_of(text: &str) -> Option<FileKind> {
    // Most text is ruled out without being parsed.
    if !text.contains("tile") && !text.contains("template") {
        return None;
    }
    with_root(text.into(), |root| Ok(root.kind())).ok()?
}

/// Hands the root of the file at `path`, which must be of this kind, to `read`.
pub(crate) fn read_file<T>(
    path: &Path,
    kind: FileKind,
    read: impl FnOnce(&Record) -> Result<T>,
) -> Result<T> {
    let checked = |root: &Record| {
        if root.kind() != Some(kind) {
            let cause = format!("this is no Tiled {}", format!("{kind:?}").to_lowercase());
            return Err(Error::invalid(cause).with_fix("check the path"));
        }
        read(root)
    };
    with_root(text::read(path)?, checked).in_file(path)
}

fn with_root<T>(text: String, read: impl FnOnce(&Record) -> Result<T>) -> Result<T> {
    if text.trim_start().starts_with('{') {
        let root = json::parse(&text)?;
        return read(&Record::of_json(&text, root));
    }
    let text = xml::without_declaration(text);
    read(&Record::Xml(xml::parse(&text)?.root_element()))
}

pub(crate) enum Record<'a> {
    Xml(Node<'a, 'a>),
    Json {
        /// Of the whole file.
        text: &'a str,
        whole: &'a RawValue,
        members: Members<'a>,
    },
}

impl<'a> Record<'a> {
    fn of_json(text: &'a str, whole: &'a RawValue) -> Self {
        let members = serde_json::from_str(whole.get()).unwrap_or_default();
        Self::Json {
            text,
            whole,
            members,
        }
    }

    /// Early JSON files do not state their type.
    fn kind(&self) -> Option<FileKind> {
        let has = |key: &str| self.json_value(key).is_some();
        match &*self.tag() {
            "map" if matches!(self, Self::Xml(_)) => Some(FileKind::Map),
            "tileset" if matches!(self, Self::Xml(_)) => Some(FileKind::Tileset),
            "template" if matches!(self, Self::Xml(_)) || has("object") => Some(FileKind::Template),
            _ if !has("tilewidth") => None,
            _ if has("layers") => Some(FileKind::Map),
            _ if has("image") || has("tiles") || has("tilecount") => Some(FileKind::Tileset),
            _ => None,
        }
    }

    /// An element's name, or an object's `type`.
    pub(crate) fn tag(&self) -> Cow<'a, str> {
        match self {
            Self::Xml(node) => node.tag_name().name().into(),
            Self::Json { .. } => self.text("type").unwrap_or_default(),
        }
    }

    /// The value under `key` as it is written. `None` for `null`, and always in XML.
    pub(crate) fn json_value(&self, key: &str) -> Option<&'a RawValue> {
        let Self::Json { members, .. } = self else {
            return None;
        };
        let (_, value) = members
            .0
            .iter()
            .rfind(|(name, _)| name.as_deref() == Some(key))?;
        (value.get() != "null").then_some(value)
    }

    pub(crate) fn text(&self, name: &str) -> Option<Cow<'a, str>> {
        if let Self::Xml(node) = self {
            return node.attribute(name).map(Cow::from);
        }
        let written = self.json_value(name)?.get();
        Some(serde_json::from_str(written).map_or(written.into(), Cow::Owned))
    }

    /// `None` if it is absent or empty.
    pub(crate) fn string(&self, name: &str) -> Option<String> {
        self.text(name)
            .filter(|text| !text.is_empty())
            .map(String::from)
    }

    /// The file that a field names. `holder` is the file that has the field.
    pub(crate) fn path(&self, name: &str, holder: &Path) -> Option<PathBuf> {
        Some(paths::beside(holder, &self.string(name)?))
    }

    /// Tiled 1.9 alone wrote `class` for `type`.
    pub(crate) fn class(&self) -> Option<String> {
        self.string("class").or_else(|| self.string("type"))
    }

    pub(crate) fn is(&self, name: &str, value: &str) -> bool {
        self.text(name).is_some_and(|text| text == value)
    }

    pub(crate) fn flag(&self, name: &str) -> Option<bool> {
        self.text(name).map(|text| !matches!(&*text, "0" | "false"))
    }

    pub(crate) fn number(&self, name: &str) -> Result<Option<f64>> {
        let Some(written) = self.text(name).filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        match text::finite_number(&written) {
            Some(number) => Ok(Some(number)),
            None => Err(self.fault(format!("{name}=\"{written}\" is no number"))),
        }
    }

    /// Two numbers, each 0 if it is absent.
    pub(crate) fn point(&self, x: &str, y: &str) -> Result<Point> {
        let or_zero = |name| self.number(name).map(Option::unwrap_or_default);
        Ok(Point::new(or_zero(x)?, or_zero(y)?))
    }

    /// A size, an id or the like. It is 0 if it is absent.
    pub(crate) fn count(&self, name: &str) -> Result<u32> {
        let number = self.number(name)?.unwrap_or_default();
        if !(0.0..=u32::MAX.into()).contains(&number) {
            return Err(self.fault(format!("{name}=\"{number}\" is out of range")));
        }
        Ok(number as u32)
    }

    /// The element or the object called `name`.
    pub(crate) fn child(&self, name: &str) -> Option<Self> {
        match self {
            Self::Xml(node) => node
                .children()
                .find(|child| child.has_tag_name(name))
                .map(Self::Xml),
            Self::Json { text, .. } => Some(Self::of_json(text, self.json_value(name)?)),
        }
    }

    /// The elements that have one of `tags`, or the items under `key`.
    pub(crate) fn list(&self, tags: &[&str], key: &str) -> Vec<Self> {
        self.keyed_list(tags, key)
            .into_iter()
            .map(|(_, item)| item)
            .collect()
    }

    /// As [`Record::list`], with each item's own key if JSON gives them in an object.
    pub(crate) fn keyed_list(&self, tags: &[&str], key: &str) -> Vec<(Option<String>, Self)> {
        match (self, self.child(key)) {
            (Self::Xml(node), _) => {
                let wanted = node
                    .children()
                    .filter(|child| tags.contains(&child.tag_name().name()));
                wanted.map(|child| (None, Self::Xml(child))).collect()
            }
            (_, Some(Self::Json { text, members, .. })) => {
                let items = members.0.into_iter();
                items
                    .map(|(key, item)| (key, Self::of_json(text, item)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn place(&self) -> String {
        match self {
            Self::Xml(node) => xml::place(*node),
            Self::Json { text, whole, .. } => format!("line {}", json::line_of(text, whole)),
        }
    }

    pub(crate) fn fault(&self, cause: impl Into<String>) -> Error {
        Error::invalid(cause)
            .with_fix("correct it, or save the file again from Tiled")
            .at(self.place())
    }
}
