//! The values of properties, left as text until they are needed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::engines::godot::format::parser;
use crate::geometry::{Point, Rect};

/// A value knows its file, since the ids by which it names resources count only there.
#[derive(Clone)]
pub(crate) struct Value {
    pub(crate) text: Arc<str>,
    pub(crate) file: Arc<Path>,
}

pub(crate) type Properties = HashMap<String, Value>;

/// A resource that is held as text.
#[derive(Clone)]
pub(crate) struct Resource {
    pub(crate) class: String,
    pub(crate) properties: Arc<Properties>,
    pub(crate) is_godot_3: bool,
}

impl Resource {
    pub(crate) fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.number()
    }

    pub(crate) fn point(&self, name: &str) -> Option<Point> {
        self.get(name)?.point()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.properties.get(name)
    }
}

impl Value {
    /// Another value of the same file.
    pub(crate) fn beside(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            file: self.file.clone(),
        }
    }

    pub(crate) fn numbers<const COUNT: usize>(&self) -> Option<[f64; COUNT]> {
        parser::numbers(&self.text)?.try_into().ok()
    }

    pub(crate) fn number(&self) -> Option<f64> {
        self.numbers().map(|[number]| number)
    }

    pub(crate) fn point(&self) -> Option<Point> {
        self.numbers::<2>().map(Point::from)
    }

    pub(crate) fn rect(&self) -> Option<Rect> {
        self.numbers().map(|[x, y, w, h]| Rect { x, y, w, h })
    }

    pub(crate) fn points(&self) -> Vec<Point> {
        parser::points(&self.text)
    }

    pub(crate) fn is_true(&self) -> bool {
        !matches!(&*self.text, "false" | "0")
    }

    pub(crate) fn string(&self) -> String {
        parser::string(&self.text)
    }

    /// None if it is no list, or is cut short.
    pub(crate) fn items(&self) -> Vec<Self> {
        let items = parser::items(&self.text).into_iter().flatten();
        items.map(|item| self.beside(item)).collect()
    }

    pub(crate) fn member(&self, key: &str) -> Option<Self> {
        parser::member(&self.text, key).map(|member| self.beside(member))
    }

    pub(crate) fn members(&self) -> Vec<(String, Self)> {
        let members = parser::members(&self.text).into_iter();
        members
            .map(|(key, member)| (key, self.beside(member)))
            .collect()
    }
}
