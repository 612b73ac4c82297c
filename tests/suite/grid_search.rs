//! `--grid auto` on sheets assembled from loose sprites.

use fastrand::Rng;
use image::{Rgba, RgbaImage, imageops};
use rayon::prelude::*;
use spritebounds::{ReadOptions, Slicing, Source};

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Gutter {
    None,
    Spaced(u32, u32),
    Extruded,
    Keyed,
    /// With a clear strip left over at the right and the bottom.
    Padded,
}

/// A sheet, and the columns and rows that it has.
struct Case {
    name: String,
    sheet: RgbaImage,
    counts: [u32; 2],
}

impl Case {
    fn single(name: String, sheet: RgbaImage) -> Self {
        Self {
            name,
            sheet,
            counts: [1, 1],
        }
    }
}

/// Lays frames out on a grid, each in the middle of its cell or at the bottom.
fn assemble(
    frames: &[&RgbaImage],
    [columns, rows]: [u32; 2],
    [width, height]: [u32; 2],
    gutter: Gutter,
    at_bottom: bool,
) -> RgbaImage {
    let (margin, spacing) = match gutter {
        Gutter::Spaced(margin, spacing) => (margin, spacing),
        Gutter::Extruded => (1, 2),
        _ => (0, 0),
    };
    let side = |count: u32, cell: u32| {
        let padding = if gutter == Gutter::Padded {
            cell / 3
        } else {
            0
        };
        2 * margin + count * (cell + spacing) - spacing + padding
    };
    let mut sheet = RgbaImage::new(side(columns, width), side(rows, height));
    for (frame, index) in frames.iter().zip(0..) {
        let mut cell = RgbaImage::new(width, height);
        let spare_height = height - frame.height();
        let above = if at_bottom {
            spare_height
        } else {
            spare_height / 2
        };
        imageops::replace(
            &mut cell,
            *frame,
            ((width - frame.width()) / 2).into(),
            above.into(),
        );
        let mut left = margin + index % columns * (width + spacing);
        let mut top = margin + index / columns * (height + spacing);
        if gutter == Gutter::Extruded {
            cell = extruded(&cell);
            left -= 1;
            top -= 1;
        }
        imageops::replace(&mut sheet, &cell, left.into(), top.into());
    }
    if gutter == Gutter::Keyed {
        for pixel in sheet.pixels_mut() {
            *pixel = if pixel[3] < 128 {
                Rgba([255, 0, 255, 255])
            } else {
                Rgba([pixel[0], pixel[1], pixel[2], 255])
            }
        }
    }
    sheet
}

/// With its edge pixels repeated one px outwards.
fn extruded(cell: &RgbaImage) -> RgbaImage {
    let (width, height) = cell.dimensions();
    RgbaImage::from_fn(width + 2, height + 2, |x, y| {
        *cell.get_pixel(x.clamp(1, width) - 1, y.clamp(1, height) - 1)
    })
}

#[derive(Debug, PartialEq)]
struct Guess {
    counts: [u32; 2],
    confident: bool,
}

fn search(sheet: &RgbaImage) -> Guess {
    let mut options = ReadOptions::default();
    options.slicing = Slicing::Auto;
    let source = Source::read(Folder::new().image("sheet.png", sheet), &options).unwrap();
    let layout = source.layout.unwrap();
    let grid = layout.grid.unwrap();
    assert!(layout.confident || !layout.runners_up.is_empty() || grid.columns == 1);
    Guess {
        counts: [grid.columns, grid.rows],
        confident: layout.confident,
    }
}

/// Asserts the share that is right, and that at most 1 in 20 is wrong and confident.
fn score(kind: &str, cases: Vec<Case>, min_right: f64) {
    let guesses: Vec<Guess> = cases.par_iter().map(|case| search(&case.sheet)).collect();
    let mut right = 0;
    let mut sure_and_wrong = 0;
    for (
        Case {
            name,
            sheet,
            counts,
        },
        guess,
    ) in cases.iter().zip(&guesses)
    {
        if guess.counts == *counts {
            right += 1;
        } else {
            sure_and_wrong += usize::from(guess.confident);
            println!(
                "  {name}: {:?} is {counts:?}, not {guess:?}",
                sheet.dimensions()
            );
        }
    }
    let total = cases.len();
    let sure = guesses.iter().filter(|guess| guess.confident).count();
    println!("{kind}: {right} of {total} right; {sure} confident, {sure_and_wrong} of them wrong");
    assert!(f64::from(right) >= min_right * total as f64);
    assert!(sure_and_wrong * 20 <= total);
}

/// Strips and grids of sprites of like size, taken from each pack in turn. Half have a gutter.
fn random_sheets(packs: &[(String, Vec<RgbaImage>)], count: usize, seed: u64) -> Vec<Case> {
    let mut rng = Rng::with_seed(seed);
    let sheet = |index: usize| {
        let (name, pack) = &packs[index % packs.len()];
        let lead = &pack[rng.usize(..pack.len())];
        let fits = |side: u32, own: u32| side <= own && side * 2 > own;
        let alike: Vec<&RgbaImage> = pack
            .iter()
            .filter(|other| {
                fits(other.width(), lead.width()) && fits(other.height(), lead.height())
            })
            .collect();
        let max_count = (1600 / lead.width().max(lead.height())).clamp(3, 10);
        let counts = match rng.u8(..8) {
            0..=2 => [rng.u32(2..=max_count), 1],
            3 => [1, rng.u32(3..=max_count)],
            _ => [rng.u32(2..=max_count), rng.u32(2..=max_count.min(6))],
        };
        let spare = if counts[1] > 1 && rng.bool() {
            rng.u32(..counts[0])
        } else {
            0
        };
        let frames: Vec<&RgbaImage> = (0..counts[0] * counts[1] - spare)
            .map(|_| alike[rng.usize(..alike.len())])
            .collect();
        let cell = if rng.u8(..4) == 0 {
            [lead.width().max(lead.height()).next_multiple_of(8); 2]
        } else {
            lead.dimensions().into()
        };
        let gutters = [
            Gutter::Spaced(0, 1),
            Gutter::Spaced(2, 2),
            Gutter::Spaced(0, 4),
            Gutter::Extruded,
            Gutter::Keyed,
            Gutter::Padded,
        ];
        let gutter = gutters
            .get(rng.usize(..12))
            .copied()
            .unwrap_or(Gutter::None);
        Case {
            name: format!("{name} {index} {cell:?} {gutter:?}"),
            sheet: assemble(&frames, counts, cell, gutter, rng.bool()),
            counts,
        }
    };
    (0..count).map(sheet).collect()
}

fn load_pack(folder: &std::path::Path) -> (String, Vec<RgbaImage>) {
    let mut files: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    (
        folder.file_name().unwrap().display().to_string(),
        files
            .iter()
            .filter_map(|file| Some(image::open(file).ok()?.into_rgba8()))
            .collect(),
    )
}

fn corpus_packs() -> Vec<(String, Vec<RgbaImage>)> {
    let mut packs: Vec<_> = std::fs::read_dir(corpus("art"))
        .unwrap()
        .map(|entry| load_pack(&entry.unwrap().path()))
        .collect();
    packs.sort_by(|a, b| a.0.cmp(&b.0));
    packs
}

#[test]
fn sheets_of_the_samples_are_found() {
    let (name, mut images) = load_pack(&project("samples"));
    // The wider ones and the large ones are sheets.
    images.retain(|image| 2 * image.width() < 5 * image.height() && image.width() < 200);
    score(
        "single samples",
        images
            .iter()
            .map(|image| Case::single(name.clone(), image.clone()))
            .collect(),
        1.0,
    );
    score(
        "sheets of samples",
        random_sheets(&[(name, images)], 40, 1),
        0.9,
    );
}

#[test]
fn the_flags_that_are_printed_reproduce_the_choice() {
    let folder = Folder::with_samples();
    let found = folder.json("analyze samples/slime-hop.png --grid auto");
    assert_eq!(
        (
            &found["sheets"][0]["flags"],
            &found["sheets"][0]["confident"]
        ),
        (&"--grid 16x16".into(), &true.into())
    );
    assert_eq!(
        found["frames"],
        folder.json("analyze samples/slime-hop.png --grid 16x16")["frames"]
    );
}

#[test]
#[ignore = "needs ../shared"]
fn sheets_of_real_sprites_are_found() {
    score(
        "assembled sheets",
        random_sheets(&corpus_packs(), 390, 2),
        0.92,
    );
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_sprite_is_one_cell() {
    let singles = corpus_packs().into_iter().flat_map(|(name, pack)| {
        pack.into_iter()
            .enumerate()
            .map(move |(index, image)| Case::single(format!("{name} {index}"), image))
    });
    score("single sprites", singles.collect(), 0.97);
}

#[test]
#[ignore = "needs ../shared"]
fn touching_tiles_and_thin_smoke_are_found() {
    let sheets = [
        ("rpg-urban", 16, 0, 1),
        ("roguelike-dungeon-magenta", 16, 0, 1),
        ("roguelike-indoor-alpha", 16, 0, 1),
        ("medieval-rts", 64, 32, 32),
        ("platformer-tiles", 128, 0, 0),
        ("explosion", 256, 0, 0),
    ];
    let mut rng = Rng::with_seed(3);
    let mut cases = Vec::new();
    for (name, cell, margin, spacing) in sheets {
        let sheet = image::open(corpus(&format!("sheets/{name}.png")))
            .unwrap()
            .into_rgba8();
        let [across, down] = [sheet.width(), sheet.height()]
            .map(|side| (side - margin + spacing) / (cell + spacing));
        for index in 0..25 {
            // A block of neighbours, which often carry on into each other.
            let counts = [
                rng.u32(3..=across.min(2048 / cell)),
                if index % 3 == 0 {
                    1
                } else {
                    rng.u32(2..down.min(1280 / cell))
                },
            ];
            let left = rng.u32(..=across - counts[0]);
            let top = rng.u32(..down - counts[1]);
            let tile = |at: u32| {
                imageops::crop_imm(
                    &sheet,
                    margin + (left + at % counts[0]) * (cell + spacing),
                    margin + (top + at / counts[0]) * (cell + spacing),
                    cell,
                    cell,
                )
                .to_image()
            };
            let tiles: Vec<RgbaImage> = (0..counts[0] * counts[1]).map(tile).collect();
            let gutter = if index % 5 == 4 {
                Gutter::Extruded
            } else {
                Gutter::None
            };
            let frames: Vec<&RgbaImage> = tiles.iter().collect();
            cases.push(Case {
                name: format!("{name} {index} {gutter:?}"),
                sheet: assemble(&frames, counts, [cell; 2], gutter, false),
                counts,
            });
        }
    }
    score("repacked tiles and smoke", cases, 0.88);
}

#[test]
fn terrain_without_seams_is_never_confidently_one_cell() {
    let hill = spritebounds::Mask::from_fn(256, 192, |x, y| {
        f64::from(y) > 110.0 + 50.0 * (f64::from(x) / 47.0).sin()
    });
    assert_ne!(
        search(&image_of(&hill)),
        Guess {
            counts: [1, 1],
            confident: true
        }
    );
}
