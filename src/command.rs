//! Command lines for the user to copy, quoted for a POSIX shell.

use crate::fit::{CircleKind, Fit, FitOptions};
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::source::{Frame, ReadOptions, Slicing};

/// Places `opponent` at `offset` from `frame`.
pub(crate) fn collide(
    frame: &Frame,
    opponent: &Frame,
    [x, y]: [i32; 2],
    read: &ReadOptions,
    fit: &FitOptions,
) -> String {
    let sprites = [(frame, "@0,0".into()), (opponent, format!("@{x},{y}"))]
        .map(|(frame, place)| quote(&(sprite(frame) + &place)));
    let sliced = !(frame.is_whole_file && opponent.is_whole_file);
    format!(
        "spritebounds collide {}{}{}",
        sprites.join(" "),
        read_flags(read, sliced),
        circle_flag(fit)
    )
}

/// Exports one frame. It ends before `--shape`, `--to` and `-o`.
pub(crate) fn export(frame: &Frame, read: &ReadOptions, fit: &FitOptions) -> String {
    let balanced = if fit.fit == Fit::Balanced {
        " --fit balanced"
    } else {
        ""
    };
    let vertices = fit
        .max_vertices
        .map(|most| format!(" --max-vertices {most}"))
        .unwrap_or_default();
    let flags = read_flags(read, !frame.is_whole_file) + circle_flag(fit) + balanced + &vertices;
    format!("spritebounds export {}{flags}", quote(&sprite(frame)))
}

fn sprite(frame: &Frame) -> String {
    let file = frame.file.to_string_lossy();
    let lead = if file.starts_with('-') { "./" } else { "" };
    if frame.is_whole_file {
        format!("{lead}{file}")
    } else {
        format!("{lead}{file}#{}", frame.name)
    }
}

fn circle_flag(fit: &FitOptions) -> &'static str {
    match fit.circle {
        CircleKind::Min => "",
        CircleKind::Corners => " --circle corners",
        CircleKind::Side => " --circle side",
    }
}

fn read_flags(read: &ReadOptions, sliced: bool) -> String {
    let pair = |name: &str, [x, y]: [u32; 2]| {
        (sliced && x.max(y) > 0).then(|| format!(" --{name} {x}x{y}"))
    };
    let slicing = match read.slicing {
        Slicing::Grid(cell) => pair("grid", cell),
        Slicing::Cells(counts) => pair("cells", counts),
        Slicing::Auto if sliced => Some(" --grid auto".into()),
        Slicing::Islands(merge) if sliced => Some(format!(" --islands --merge {merge}")),
        _ => None,
    };
    let flags = [
        slicing,
        pair("margin", read.margin),
        pair("spacing", read.spacing),
        (read.solid.threshold > 1).then(|| format!(" --threshold {}", read.solid.threshold)),
        read.solid
            .color_key
            .map(|[red, green, blue]| format!(" --color-key {red:02x}{green:02x}{blue:02x}")),
        (read.solid.min_island > 1).then(|| format!(" --min-island {}", read.solid.min_island)),
        (read.max_pixels != DEFAULT_MAX_PIXELS)
            .then(|| format!(" --max-pixels {}", read.max_pixels)),
    ];
    flags.into_iter().flatten().collect()
}

fn quote(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-./@,+:".contains(letter);
    if word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}
