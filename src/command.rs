//! Command lines for the user to copy, quoted for a POSIX shell.

use crate::fit::{CircleKind, Fit, FitOptions};
use crate::format::hex_color;
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::source::{Frame, ReadOptions, Slicing};

/// The command that places `opponent` at the offset `x`, `y` from `frame`.
pub(crate) fn collide(
    frame: &Frame,
    opponent: &Frame,
    [x, y]: [i32; 2],
    read: &ReadOptions,
    fit: &FitOptions,
) -> String {
    let mut words = vec![
        quote(&format!("{}@0,0", sprite_argument(frame))),
        quote(&format!("{}@{x},{y}", sprite_argument(opponent))),
    ];
    if !(frame.is_whole_file && opponent.is_whole_file) {
        words.extend(slicing_flags(read));
    }
    words.extend(solid_flags(read));
    words.extend(circle_flag(fit));
    format!("spritebounds collide {}", words.join(" "))
}

/// The command that exports one frame. It ends before `--shape`, `--to` and `-o`.
pub(crate) fn export(frame: &Frame, read: &ReadOptions, fit: &FitOptions) -> String {
    let mut words = vec![quote(&sprite_argument(frame))];
    if !frame.is_whole_file {
        words.extend(slicing_flags(read));
    }
    words.extend(solid_flags(read));
    words.extend(circle_flag(fit));
    if fit.fit == Fit::Balanced {
        words.push("--fit balanced".into());
    }
    if let Some(max_vertices) = fit.max_vertices {
        words.push(format!("--max-vertices {max_vertices}"));
    }
    if let Some(thickness) = fit.min_thickness {
        words.push(format!("--min-thickness {}", thickness.px()));
    }
    format!("spritebounds export {}", words.join(" "))
}

/// `FILE` or `FILE#FRAME`.
fn sprite_argument(frame: &Frame) -> String {
    let file = frame.file.to_string_lossy();
    // A name that starts with a dash would be taken for a flag.
    let prefix = if file.starts_with('-') { "./" } else { "" };
    if frame.is_whole_file {
        format!("{prefix}{file}")
    } else {
        format!("{prefix}{file}#{}", frame.name)
    }
}

fn circle_flag(fit: &FitOptions) -> Option<String> {
    match fit.circle {
        CircleKind::Min => None,
        CircleKind::Corners => Some("--circle corners".into()),
        CircleKind::Side => Some("--circle side".into()),
    }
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
    if read.solid.threshold > 1 {
        flags.push(format!("--threshold {}", read.solid.threshold));
    }
    if let Some(key) = read.solid.color_key {
        flags.push(format!("--color-key {}", hex_color(key)));
    }
    if read.solid.min_island > 1 {
        flags.push(format!("--min-island {}", read.solid.min_island));
    }
    if read.max_pixels != DEFAULT_MAX_PIXELS {
        flags.push(format!("--max-pixels {}", read.max_pixels));
    }
    flags
}

fn quote(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-./@,+:".contains(letter);
    if word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}
