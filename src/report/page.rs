//! Puts the page together from the files in `web`.

use serde_json::{Value, json};

use crate::engines::Target;

const DATA_ELEMENT: &str = "<script id=\"data\" type=\"application/json\">";

/// Joins the scripts of these names.
macro_rules! scripts {
    ($($name:literal),* $(,)?) => {
        concat!($(include_str!(concat!("web/", $name, ".js"))),*)
    };
}

/// In the order in which they need each other: sums first, then drawing, then the views.
#[rustfmt::skip]
const SCRIPT: &str = scripts![
    "data", "words", "jobs", "geometry", "shapes", "runs", "fit", "offsets", "map", "handles",
    "enclose", "inspector", "edits", "hitboxes", "address", "dom", "draw", "commands", "cards", "player",
    "gallery", "plot", "overview", "animation", "picker", "field", "playground", "viewport", "easel",
    "pen", "fields", "timeline", "saving", "editor", "detail", "main",
];

/// A page that is being written. Its frames are most of it, so each goes straight in.
pub(super) struct Page {
    html: String,
    /// What follows the data.
    tail: String,
    pub(super) frames: usize,
}

impl Page {
    pub(super) fn new() -> Self {
        let style = format!("<style>\n{}</style>", include_str!("web/report.css"));
        let script = format!("<script>\n\"use strict\";\n{SCRIPT}</script>");
        let template = include_str!("web/report.html")
            .replacen("<!-- style -->", &style, 1)
            .replacen("<!-- script -->", &script, 1);
        let (head, tail) = template.split_once("<!-- data -->").unwrap_or_default();
        Self {
            html: format!("{head}{DATA_ELEMENT}{{\"frames\": ["),
            tail: tail.into(),
            frames: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.html.len()
    }

    pub(super) fn add_frame(&mut self, json: &str) {
        self.html += if self.frames == 0 { "\n" } else { ",\n" };
        self.html += &inert(json);
        self.frames += 1;
    }

    /// `about` is the JSON of all that is not a frame.
    pub(super) fn finish(self, about: &str) -> String {
        let formats = inert(&export_formats().to_string());
        let rest = format!("],\n\"about\": {}}}</script>\n", inert(about));
        let formats =
            format!("<script id=\"formats\" type=\"application/json\">{formats}</script>");
        self.html + &rest + &formats + &self.tail
    }
}

/// What the page needs to offer an export command for each format.
fn export_formats() -> Value {
    let describe = |target: &Target| {
        let format = target.format();
        json!({"name": format.name, "title": format.title, "extension": format.extension, "shapes": format.shapes})
    };
    Target::ALL.iter().map(describe).collect()
}

/// With no "<" in it, nothing in the data can end its element.
fn inert(json: &str) -> String {
    json.replace('<', "\\u003c")
}

pub(super) fn is_report(content: &[u8]) -> bool {
    let text = String::from_utf8_lossy(content);
    text.contains("<title>Hitbox report</title>") && text.contains(DATA_ELEMENT)
}
