//! Puts the page together from the files in `web`.

/// In the order in which they need each other.
const SCRIPTS: [&str; 8] = [
    include_str!("web/data.js"),
    include_str!("web/physics.js"),
    include_str!("web/draw.js"),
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
    // With no "<" in it, nothing in the data can end its element.
    let data = data.replace('<', "\\u003c");
    let data = format!("<script id=\"data\" type=\"application/json\">{data}</script>");
    include_str!("web/report.html")
        .replacen("<!-- style -->", &style, 1)
        .replacen("<!-- script -->", &script, 1)
        // The data goes in last, so that nothing in it is replaced.
        .replacen("<!-- data -->", &data, 1)
}
