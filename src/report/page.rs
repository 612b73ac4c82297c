//! Puts the page together from the files in `web`.

use serde_json::{Value, json};

use crate::engines::Target;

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

/// The page, with the JSON `data` in it.
pub(super) fn with_data(data: &str) -> String {
    let style = format!("<style>\n{}</style>", include_str!("web/report.css"));
    let script = format!("<script>\n\"use strict\";\n{SCRIPT}</script>");
    let data =
        json_element("data", data) + "\n" + &json_element("formats", &export_formats().to_string());
    include_str!("web/report.html")
        .replacen("<!-- style -->", &style, 1)
        .replacen("<!-- script -->", &script, 1)
        // The data goes in last, so that nothing in it is replaced.
        .replacen("<!-- data -->", &data, 1)
}

/// What the page needs to offer an export command for each format.
fn export_formats() -> Value {
    let describe = |target: &Target| {
        let format = target.format();
        json!({"name": format.name, "title": format.title, "extension": format.extension, "shapes": format.shapes})
    };
    Target::ALL.iter().map(describe).collect()
}

fn json_element(id: &str, json: &str) -> String {
    // With no "<" in it, nothing in the data can end its element.
    let json = json.replace('<', "\\u003c");
    format!("<script id=\"{id}\" type=\"application/json\">{json}</script>")
}

pub(super) fn is_report(content: &[u8]) -> bool {
    let text = String::from_utf8_lossy(content);
    text.contains("<title>Hitbox report</title>")
        && text.contains("<script id=\"data\" type=\"application/json\">")
}
