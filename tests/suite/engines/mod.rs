//! Exports and maps, held against the programs that use them.

mod box2d;
mod duels;
mod godot;
mod godot_audit;
mod godot_motion;
mod in_place;
mod maps;
mod phaser;
mod python;
mod tiled;

use image::{RgbaImage, imageops};
use serde_json::json;
use spritebounds::{FitOptions, Mask, ShapeKind};

use crate::support::*;
use crate::validity::{Part, Spot, any_holds};

/// Probes cover this many px each way from the origin.
const REACH: i32 = 64;
const CANVAS: [u32; 2] = [60, 48];
/// In px on the canvas.
const PIVOT: [i32; 2] = [15, 36];
/// In px. Engines work in 32-bit floats, and some need a probe to have a size.
const PROBE_SIZE: f64 = 0.02;

/// Three lopsided frames, so that a mirrored or shifted shape shows.
fn art() -> [(&'static str, Mask); 3] {
    let [width, height] = CANVAS;
    let hook = Mask::from_fn(width, height, |x, y| {
        (20..53).contains(&x) && (4..25).contains(&y) && (x < 28 || y > 17)
    });
    let bar = Mask::from_fn(width, height, |x, y| {
        (x + 8).abs_diff(y) < 5 && (20..70).contains(&(x + y))
    });
    let ring = Mask::from_fn(width, height, |x, y| {
        (30..190).contains(&(x.abs_diff(40).pow(2) + y.abs_diff(30).pow(2)))
    });
    [("hook \"é\" [1]", hook), ("bar", bar), ("ring", ring)]
}

/// `atlas.json`, with trimmed frames of which the first two may be turned.
fn with_atlas(has_turns: bool) -> Folder {
    let folder = Folder::new();
    let mut page = RgbaImage::new(200, 64);
    let mut frames = json!({});
    let pivot = [0, 1].map(|axis| f64::from(PIVOT[axis]) / f64::from(CANVAS[axis]));
    for ((name, mask), place) in art().into_iter().zip(0..) {
        let rect = mask.rect().unwrap();
        let mut stored =
            imageops::crop_imm(&image_of(&mask), rect.x, rect.y, rect.w, rect.h).to_image();
        let is_turned = has_turns && place < 2;
        if is_turned {
            stored = imageops::rotate90(&stored);
        }
        let left = 2 + 64 * place;
        imageops::replace(&mut page, &stored, left, 3);
        frames[name] = json!({
            "frame": {"x": left, "y": 3, "w": rect.w, "h": rect.h},
            "rotated": is_turned,
            "trimmed": true,
            "spriteSourceSize": rect,
            "sourceSize": {"w": CANVAS[0], "h": CANVAS[1]},
            "pivot": {"x": pivot[0], "y": pivot[1]},
        });
    }
    folder.image("atlas.png", &page);
    let atlas = json!({"frames": frames, "meta": {"image": "atlas.png"}});
    folder.write("atlas.json", atlas.to_string());
    folder
}

/// Each pixel within [`REACH`] of `origin`, row by row. A probe has a `#` or a `.` for each.
fn probed_pixels(origin: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    let around = move |axis: usize| origin[axis] - REACH..origin[axis] + REACH;
    around(1).flat_map(move |y| around(0).map(move |x| [x, y]))
}

fn center_of(pixel: [i32; 2]) -> Spot {
    pixel.map(|at| f64::from(at) + 0.5)
}

fn probe_of(cells: impl Iterator<Item = bool>) -> String {
    cells.map(|is_set| if is_set { '#' } else { '.' }).collect()
}

fn fitted_parts(mask: &Mask, kind: ShapeKind) -> Vec<Part> {
    Part::all_of(&mask.fit(kind, &FitOptions::default()).unwrap())
}

/// The engine must have drawn `mask`, with `origin` at its own origin.
#[track_caller]
fn assert_drawn(probe: &str, mask: &Mask, origin: [i32; 2]) {
    let is_solid = |[x, y]: [i32; 2]| mask.get(x as u32, y as u32);
    let expected = probe_of(probed_pixels(origin).map(is_solid));
    assert!(probe == expected, "the art is drawn in the wrong place");
}

/// The engine's body must hold all that `parts` hold, and reach at most `growth` px past them.
#[track_caller]
fn assert_held(probe: &str, parts: &[Part], origin: [i32; 2], growth: f64) {
    assert_eq!(probe.len(), probed_pixels(origin).count());
    let is_wrong = |&(pixel, cell): &([i32; 2], char)| {
        let [x, y] = center_of(pixel);
        if cell == '#' {
            return !any_holds(parts, [x, y], growth + PROBE_SIZE);
        }
        // A point on a seam between two pieces is in neither, so the inside of one must hold it.
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
        let corners = corners.map(|[dx, dy]| [x + dx * PROBE_SIZE, y + dy * PROBE_SIZE]);
        parts
            .iter()
            .any(|part| corners.iter().all(|&corner| part.holds(corner, 0.0)))
    };
    let wrong: Vec<_> = probed_pixels(origin)
        .zip(probe.chars())
        .filter(is_wrong)
        .collect();
    assert!(
        wrong.is_empty(),
        "{} probes are wrong, such as {:?}, for {parts:?}",
        wrong.len(),
        wrong[0]
    );
}
