//! Objects, of a map's layer or of a tile, with what their templates give them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::cells::Gid;
use super::record::{FileKind, Record, read_file};
use crate::error::Result;
use crate::files::text;
use crate::geometry::Point;

#[derive(Clone, Default)]
pub(crate) struct Object {
    pub(crate) id: u32,
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) position: Point,
    pub(crate) size: Point,
    /// In degrees, clockwise about `position`.
    pub(crate) rotation: f64,
    pub(crate) is_hidden: bool,
    pub(crate) outline: Outline,
    /// The tile that it shows, if any.
    pub(crate) gid: Gid,
    /// If `gid` is its template's: that one's tileset, and the number of its first tile there.
    pub(crate) own_tileset: Option<(PathBuf, u32)>,
}

#[derive(Clone, Default)]
pub(crate) enum Outline {
    #[default]
    Rect,
    Ellipse,
    Capsule,
    /// The points count from the object's position.
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
    /// A point or a text.
    Nothing,
}

/// Reads the objects of one file.
pub(crate) struct ObjectReader<'a> {
    file: &'a Path,
    pub(crate) templates: HashMap<PathBuf, Result<Object>>,
}

impl<'a> ObjectReader<'a> {
    pub(crate) fn for_file(file: &'a Path) -> Self {
        Self {
            file,
            templates: HashMap::new(),
        }
    }

    /// `group` is an object layer, or a tile's collision shapes.
    pub(crate) fn read_all(&mut self, group: &Record) -> Result<Vec<Object>> {
        let records = group.list(&["object"], "objects");
        records.iter().map(|record| self.read(record)).collect()
    }

    fn read(&mut self, record: &Record) -> Result<Object> {
        let Some(path) = record.path("template", self.file) else {
            return Object::default().overridden_by(record);
        };
        let known = self.templates.entry(path);
        let template = known.or_insert_with_key(|path| read_template(path));
        template.clone()?.overridden_by(record)
    }
}

/// As in Tiled, a template has no template of its own.
fn read_template(path: &Path) -> Result<Object> {
    read_file(path, FileKind::Template, |root| {
        let record = root
            .child("object")
            .ok_or_else(|| root.fault("the template has no object"))?;
        let mut object = Object::default().overridden_by(&record)?;
        if let Some(tileset) = root.child("tileset")
            && let Some(file) = tileset.path("source", path)
        {
            object.own_tileset = Some((file, tileset.count("firstgid")?.max(1)));
        }
        Ok(object)
    })
}

impl Object {
    fn overridden_by(self, record: &Record) -> Result<Self> {
        let size = record.point("width", "height")?;
        let gid = Gid(record.count("gid")?);
        let has_own_tile = gid.number() != 0;
        Ok(Self {
            id: record.count("id")?,
            name: record.string("name").unwrap_or(self.name),
            class: record.class().unwrap_or(self.class),
            position: record.point("x", "y")?,
            size: if size == Point::default() {
                self.size
            } else {
                size
            },
            rotation: record.number("rotation")?.unwrap_or(self.rotation),
            is_hidden: record
                .flag("visible")
                .map_or(self.is_hidden, |is_visible| !is_visible),
            outline: outline_of(record)?.unwrap_or(self.outline),
            gid: if has_own_tile { gid } else { self.gid },
            own_tileset: self.own_tileset.filter(|_| !has_own_tile),
        })
    }
}

fn outline_of(object: &Record) -> Result<Option<Outline>> {
    let is_a = |name: &str| object.child(name).is_some() && object.flag(name) != Some(false);
    let outline = if is_a("polygon") {
        Outline::Polygon(points_of(object, "polygon")?)
    } else if is_a("polyline") {
        Outline::Polyline(points_of(object, "polyline")?)
    } else if is_a("ellipse") {
        Outline::Ellipse
    } else if is_a("capsule") {
        Outline::Capsule
    } else if is_a("point") || is_a("text") {
        Outline::Nothing
    } else {
        return Ok(None);
    };
    Ok(Some(outline))
}

fn points_of(object: &Record, name: &str) -> Result<Vec<Point>> {
    let Some(written) = object
        .child(name)
        .and_then(|outline| outline.text("points"))
    else {
        let points = object.list(&[], name);
        return points.iter().map(|point| point.point("x", "y")).collect();
    };
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point::new(text::finite_number(x)?, text::finite_number(y)?))
    };
    let checked =
        |pair: &str| point(pair).ok_or_else(|| object.fault(format!("\"{pair}\" is no point")));
    written.split_whitespace().map(checked).collect()
}
