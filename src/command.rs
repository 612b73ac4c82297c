//! Command lines for the user to copy, quoted for a POSIX shell.

use std::fmt::Display;

use crate::fit::{CircleKind, Fit, FitOptions};
use crate::format::hex_color;
use crate::geometry::ShapeKind;
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::source::{Frame, ReadOptions, Slicing};

/// The hitbox that a sprite has in a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Worn {
    Fitted(ShapeKind),
    Stored,
    Pixels,
}

/// The command that places the second sprite at the offset `x`, `y` from the first. A project's
/// rules are not spelt out, since they reach that command too.
pub(crate) fn collide(
    sprites: [(&Frame, Worn); 2],
    [x, y]: [i32; 2],
    read: &ReadOptions,
    fit: &FitOptions,
) -> String {
    let [(frame, ours), (opponent, theirs)] = sprites;
    // The default tests show enclosing rects and circles, each against its own kind.
    let needs_hitbox_test = ours != theirs
        || fit.fit != Fit::Enclose
        || fit.inset.is_some()
        || !matches!(ours, Worn::Fitted(ShapeKind::Rect | ShapeKind::Circle));
    let argument = |frame: &Frame, worn: Worn, position: &str| {
        let field = if needs_hitbox_test {
            hitbox_field(frame, worn)
        } else {
            String::new()
        };
        quote(&format!("{}@{position}{field}", stored_argument(frame)))
    };
    let mut words = vec![
        argument(frame, ours, "0,0"),
        argument(opponent, theirs, &format!("{x},{y}")),
    ];
    if needs_hitbox_test {
        words.push("--tests hitbox,pixel".into());
    }
    if needs_slicing(frame) || needs_slicing(opponent) {
        words.extend(slicing_flags(read));
    }
    words.extend(solid_flags(read));
    if ours == Worn::Stored && frame.has_role_hitboxes() && read.has_roles() {
        words.extend(role_flags(read));
    } else if needs_hitbox_test {
        words.extend(fit_flags(fit));
    } else {
        words.extend(circle_flag(fit));
    }
    format!("spritebounds collide {}", words.join(" "))
}

/// The command that fits and exports one frame. It ends before `--shape`, `--to` and `-o`.
pub(crate) fn export(frame: &Frame, read: &ReadOptions, fit: &FitOptions) -> String {
    let read = frame
        .entry()
        .map_or(frame.read_or(read), |entry| &entry.read);
    let mut words = vec![quote(&art_argument(frame))];
    if !frame.is_whole_file {
        words.extend(slicing_flags(read));
    }
    // A project's roles would change the shape that is asked for.
    words.extend(frame.rules.as_ref().map(|_| "--no-project".into()));
    words.extend(solid_flags(read));
    words.extend(fit_flags(fit));
    format!("spritebounds export {}", words.join(" "))
}

/// The parts of a command that tests one frame's fitted shape, for the report to put together.
#[derive(serde::Serialize)]
pub(crate) struct CollideWords {
    /// What comes before its position. It is not quoted.
    sprite: String,
    flags: Vec<String>,
}

impl CollideWords {
    pub(crate) fn of(frame: &Frame, read: &ReadOptions, fit: &FitOptions) -> Self {
        let mut flags = Vec::new();
        if needs_slicing(frame) {
            flags.extend(slicing_flags(read));
        }
        flags.extend(solid_flags(read));
        flags.extend(fit_flags(fit));
        Self {
            sprite: stored_argument(frame),
            flags,
        }
    }
}

fn needs_slicing(frame: &Frame) -> bool {
    !frame.is_whole_file && frame.entry().is_none()
}

/// What follows a sprite's position to give it this hitbox.
fn hitbox_field(frame: &Frame, worn: Worn) -> String {
    match (worn, frame.measured_name()) {
        (Worn::Fitted(kind), _) => format!(",shape={kind}"),
        (Worn::Pixels, _) => ",shape=pixels".into(),
        (Worn::Stored, Some(name)) => format!(",box={}", name.replace(',', ",,")),
        (Worn::Stored, None) => String::new(),
    }
}

/// The frame as its hitbox file has it, if it comes from one.
fn stored_argument(frame: &Frame) -> String {
    match frame.entry() {
        Some(entry) => not_as_flag(format!("{}#{}", entry.file.display(), entry.key)),
        None => art_argument(frame),
    }
}

/// `FILE` or `FILE#FRAME`.
pub(crate) fn art_argument(frame: &Frame) -> String {
    let file = frame.file.display();
    not_as_flag(if frame.is_whole_file {
        file.to_string()
    } else {
        format!("{file}#{}", frame.name)
    })
}

/// A path that starts with a dash would be taken for a flag.
fn not_as_flag(path: String) -> String {
    if path.starts_with('-') {
        format!("./{path}")
    } else {
        path
    }
}

fn fit_flags(fit: &FitOptions) -> Vec<String> {
    let mut flags = Vec::from_iter(circle_flag(fit));
    if fit.fit != Fit::Enclose {
        flags.push(format!("--fit {}", fit.fit.name()));
    }
    flags.extend(fit.inset.map(|inset| format!("--inset={inset}")));
    if let Some(max_vertices) = fit.max_vertices {
        flags.push(format!("--max-vertices {max_vertices}"));
    }
    if let Some(thickness) = fit.min_thickness {
        flags.push(format!("--min-thickness {}", thickness.px()));
    }
    flags
}

fn role_flags(read: &ReadOptions) -> Vec<String> {
    let options = &read.roles;
    let roles: Vec<&str> = options.roles.iter().map(|role| role.name()).collect();
    let mut flags = vec![format!("--role {}", roles.join(","))];
    flags.extend(options.shape.map(|kind| format!("--shape {kind}")));
    flags.extend(options.fit.map(|fit| format!("--fit {}", fit.name())));
    flags.extend(fit_flags(&options.fitting.with_fit(Fit::Enclose)));
    flags.extend(options.per.map(|per| format!("--per {}", per.name())));
    if read.solid.threshold <= 1 && !read.solid.auto_threshold {
        flags.push("--threshold 1".into());
    }
    let spans = read
        .animations
        .iter()
        .map(|span| format!("{}={}-{}", span.name, span.from, span.to));
    flags.extend(repeated(
        "animation",
        spans.chain(read.numbered_animations.then(|| "auto".into())),
    ));
    flags.extend(repeated("attack", &options.attacks));
    flags.extend(repeated("rest", &options.rest));
    flags.extend(repeated("solid", &options.solid_tiles));
    flags.extend(repeated("slices", &read.slices));
    flags
}

/// The flag once for each value.
fn repeated(flag: &str, values: impl IntoIterator<Item: Display>) -> impl Iterator<Item = String> {
    values
        .into_iter()
        .map(move |value| quote(&format!("--{flag}={value}")))
}
fn circle_flag(fit: &FitOptions) -> Option<String> {
    (fit.circle != CircleKind::Min).then(|| format!("--circle {}", fit.circle.name()))
}

/// The flags that cut a sheet into frames.
fn slicing_flags(read: &ReadOptions) -> impl Iterator<Item = String> {
    let size_flag =
        |name: &str, [x, y]: [u32; 2]| (x.max(y) > 0).then(|| format!("--{name} {x}x{y}"));
    let slicing = match read.slicing {
        Slicing::Grid(cell) => size_flag("grid", cell),
        Slicing::Cells(counts) => size_flag("cells", counts),
        Slicing::Auto => Some("--grid auto".into()),
        Slicing::Islands(merge) => Some(format!("--islands --merge {merge}")),
        _ => None,
    };
    let flags = [
        slicing,
        size_flag("margin", read.margin),
        size_flag("spacing", read.spacing),
    ];
    flags.into_iter().flatten()
}

/// The flags that decide which pixels are read and are solid, where they differ from the defaults.
fn solid_flags(read: &ReadOptions) -> Vec<String> {
    let mut flags = Vec::new();
    if read.solid.auto_threshold {
        flags.push("--threshold auto".into());
    } else if read.solid.threshold > 1 {
        flags.push(format!("--threshold {}", read.solid.threshold));
    }
    flags.extend(
        read.solid
            .color_keys()
            .map(|key| format!("--color-key {}", hex_color(key))),
    );
    flags.extend(
        read.solid
            .only_color
            .map(|color| format!("--only-color {}", hex_color(color))),
    );
    if read.solid.color_tolerance > 0 {
        flags.push(format!("--color-tolerance {}", read.solid.color_tolerance));
    }
    flags.extend(repeated("layer", &read.layers));
    flags.extend(repeated("skip-layer", &read.skipped_layers));
    if read.solid.min_island > 1 {
        flags.push(format!("--min-island {}", read.solid.min_island));
    }
    if read.max_pixels != DEFAULT_MAX_PIXELS {
        flags.push(format!("--max-pixels {}", read.max_pixels));
    }
    flags
}

fn quote(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-./@,+:=".contains(letter);
    if word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}
