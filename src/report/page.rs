//! Puts the page together from the files in `web`.

use serde_json::{Value, json};

use crate::export::Target;
/// In the order in which they need each other.
const SCRIPTS: [&str; 11] = [
    include_str!("web/data.js"),
    include_str!("web/physics.js"),
    include_str!("web/offsets.js"),
    include_str!("web/draw.js"),
    include_str!("web/cards.js"),
    include_str!("web/plot.js"),
    include_str!("web/overview.js"),
    include_str!("web/gallery.js"),
    include_str!("web/detail.js"),
    include_str!("web/playground.js"),
    include_str!("web/main.js"),
];

/// The page, with the JSON `data` in it.
pub(super) fn with_data(data: &str) -> String {
    let style = format!("<style>\n{}</style>", include_str!("web/report.css"));
    let script = format!("<script>\n\"use strict\";\n{}</script>", SCRIPTS.concat());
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
        let extension = target.extension();
        json!({"name": target.name(), "extension": extension, "shapes": target.shapes()})
    };
    Target::ALL.iter().map(describe).collect()
}

fn json_element(id: &str, json: &str) -> String {
    // With no "<" in it, nothing in the data can end its element.
    let json = json.replace('<', "\\u003c");
    format!("<script id=\"{id}\" type=\"application/json\">{json}</script>")
}
