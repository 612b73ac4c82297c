//! The values of properties, left as text until they are needed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::files::godot;
use crate::geometry::{Point, Rect};

/// A value knows its file, since the ids by which it names resources count only there.
#[derive(Clone)]
pub(in crate::source) struct Value {
    pub(super) text: Arc<str>,
    pub(super) file: Arc<Path>,
}

pub(super) type Properties = HashMap<String, Value>;

/// A resource that is held as text.
#[derive(Clone)]
pub(in crate::source) struct Resource {
    pub(super) class: String,
    pub(super) properties: Arc<Properties>,
    pub(super) is_godot_3: bool,
}

impl Resource {
    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.properties.get(name)
    }
}

impl Value {
    /// Another value of the same file.
    pub(super) fn beside(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            file: self.file.clone(),
        }
    }

    pub(super) fn numbers<const COUNT: usize>(&self) -> Option<[f64; COUNT]> {
        godot::numbers(&self.text)?.try_into().ok()
    }

    pub(super) fn number(&self) -> Option<f64> {
        self.numbers().map(|[number]| number)
    }

    pub(super) fn point(&self) -> Option<Point> {
        self.numbers::<2>().map(Point::from)
    }

    pub(super) fn rect(&self) -> Option<Rect> {
        self.numbers().map(|[x, y, w, h]| Rect { x, y, w, h })
    }

    pub(super) fn points(&self) -> Vec<Point> {
        let numbers = godot::numbers(&self.text).unwrap_or_default();
        numbers
            .as_chunks::<2>()
            .0
            .iter()
            .copied()
            .map(Point::from)
            .collect()
    }

    pub(super) fn is_true(&self) -> bool {
        !matches!(&*self.text, "false" | "0")
    }

    pub(super) fn string(&self) -> String {
        godot::string(&self.text)
    }

    /// `None` if it is no list, or is cut short.
    pub(super) fn items(&self) -> Option<Vec<Self>> {
        Some(
            godot::items(&self.text)?
                .into_iter()
                .map(|item| self.beside(item))
                .collect(),
        )
    }

    pub(super) fn member(&self, key: &str) -> Option<Self> {
        godot::member(&self.text, key).map(|member| self.beside(member))
    }

    pub(super) fn members(&self) -> Vec<(String, Self)> {
        let members = godot::members(&self.text).into_iter();
        members
            .map(|(key, member)| (key, self.beside(member)))
            .collect()
    }
}
