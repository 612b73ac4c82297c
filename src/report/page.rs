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

/// The page, with the JSON of the whole and that of each frame in it.
pub(super) fn with_data(about: &str, frames: Vec<String>) -> String {
    let style = format!("<style>\n{}</style>", include_str!("web/report.css"));
    let script = format!("<script>\n\"use strict\";\n{SCRIPT}</script>");
    let template = include_str!("web/report.html")
        .replacen("<!-- style -->", &style, 1)
        .replacen("<!-- script -->", &script, 1);
    let (head, tail) = template.split_once("<!-- data -->").unwrap_or_default();
    let mut page = format!(
        "{head}{DATA_ELEMENT}{{\"about\": {},\n\"frames\": [",
        inert(about)
    );
    // The frames are most of the page, so each is dropped once it is copied.
    for (index, frame) in frames.into_iter().enumerate() {
        page += if index == 0 { "\n" } else { ",\n" };
        page += &inert(&frame);
    }
    let formats = inert(&export_formats().to_string());
    page + &format!(
        "]}}</script>\n<script id=\"formats\" type=\"application/json\">{formats}</script>{tail}"
    )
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
