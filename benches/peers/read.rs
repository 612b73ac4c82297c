//! Reading and scanning art.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use spritebounds::{Batch, CircleKind, Mask, ReadOptions, Slicing, Solid};

use crate::measure::*;

/// Finds, decodes and measures everything, and sums the rects' widths.
fn analyse(path: &Path, options: &ReadOptions) -> u64 {
    let width = |mask: &Mask| {
        black_box((
            mask.rect(),
            mask.count(),
            mask.extremes(),
            mask.circle(CircleKind::Min),
        ))
        .0
        .map_or(0, |rect| u64::from(rect.w))
    };
    Batch::find(&[path], options)
        .read(|source| {
            source
                .frames
                .iter()
                .map(|frame| width(&frame.mask))
                .sum::<u64>()
        })
        .into_iter()
        .map(Result::unwrap)
        .sum()
}

pub fn decoding(path: &Path) -> Runner<'static> {
    let batch = Batch::find(&[path], &ReadOptions::default());
    let files: Vec<PathBuf> = batch
        .read(|source| source.file)
        .into_iter()
        .flatten()
        .collect();
    timed(move || {
        files
            .par_iter()
            .with_max_len(4)
            .map(|file| u64::from(image::open(file).unwrap().width()))
            .sum()
    })
}

pub fn analysis(art: &Path, sheet: &Path) {
    let mut options = ReadOptions::default();
    let [ours, decode, opencv] = race(
        41,
        [
            timed(|| analyse(art, &options)),
            decoding(art),
            python(&[&"opencv", &art]),
        ],
    );
    print_cost("analysing the art", ours, "decoding", decode);
    print_speedup("analysing the art", ours, "OpenCV on 2 processes", opencv);
    options.slicing = Slicing::Grid([256, 256]);
    let [ours, decode] = race(15, [timed(|| analyse(sheet, &options)), decoding(sheet)]);
    print_cost("analysing the sheet", ours, "decoding", decode);
}

pub fn scan() {
    for (side, repeats) in [(4096, 1), (128, 1024)] {
        let image = image::RgbaImage::from_fn(side, side, |x, y| {
            [
                0,
                0,
                0,
                u8::from(x.abs_diff(side / 2) + y.abs_diff(side / 2) < side / 2),
            ]
            .into()
        });
        let scanning = |solid: Solid| {
            let image = &image;
            timed(move || {
                (0..repeats)
                    .map(|_| {
                        u64::from(Mask::from_image(black_box(image), &solid).rect().unwrap().w)
                    })
                    .sum()
            })
        };
        // A colour key takes the portable path.
        let mut keyed = Solid::default();
        keyed.color_keys = vec![[1, 2, 3]];
        let read = |_| {
            black_box(image.as_raw())
                .as_chunks::<8>()
                .0
                .iter()
                .fold(0, |all, word| all ^ u64::from_le_bytes(*word))
        };
        let [ours, portable, plain] = race(
            31,
            [
                scanning(Solid::default()),
                scanning(keyed),
                timed(|| (0..repeats).map(read).fold(0, u64::wrapping_add)),
            ],
        );
        print_cost(
            &format!("scanning {side} px square"),
            ours,
            "a plain read",
            plain,
        );
        print_speedup(
            &format!("scanning {side} px square"),
            ours,
            "the portable scan",
            portable,
        );
    }
}

const THING: &str = r#"[gd_scene format=3]
[ext_resource type="Texture2D" path="res://IMAGE.png" id="1"]
[sub_resource type="CapsuleShape2D" id="2"]
[node name="Thing" type="Area2D"]
[node name="Art" type="Sprite2D" parent="."]
texture = ExtResource("1")
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("2")
"#;

fn copies(files: &[PathBuf], count: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (index, file) in files.iter().cycle().take(count * files.len()).enumerate() {
        std::fs::copy(file, folder.path().join(format!("{index}.png"))).unwrap();
    }
    folder
}

fn print_growth(job: &str, [small, large]: [Time; 2]) {
    println!(
        "{job}: {:.0} ms and {} MB; ten times the art takes {:.1} times the time and {} MB",
        small.ms,
        small.count / 1000,
        large.ms / small.ms,
        large.count / 1000
    );
}

pub fn more_files(art: &Path) {
    let files: Vec<PathBuf> = frames(art)
        .iter()
        .map(|frame| frame.file.to_path_buf())
        .collect();
    let folders = [1, 10].map(|count| copies(&files, count));
    print_growth(
        "analyze",
        race(
            15,
            folders
                .each_ref()
                .map(|folder| binary("analyze --json", &[folder.path()])),
        ),
    );
    let huge = saved(&[Mask::from_fn(8192, 8192, |x, y| x > y)]);
    let [ours, decode] = race(
        5,
        [
            timed(|| analyse(huge.path(), &ReadOptions::default())),
            decoding(huge.path()),
        ],
    );
    print_cost("analysing 8192 px square", ours, "decoding", decode);
    let folders = [1, 10].map(|count| copies(&[huge.path().join("0000.png")], count));
    print_growth(
        "analyze, 8192 px square",
        race(
            1,
            folders
                .each_ref()
                .map(|folder| binary("analyze --json", &[folder.path()])),
        ),
    );
}

/// The memory for an 8192 px image depends on how much of its alpha must be kept.
pub fn large_sheets() {
    let walk = image::open("samples/guard.png").unwrap().into_rgba8();
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = image::RgbaImage::from_fn(512, 512, |_, _| [0, 0, 0, rng.u8(..)].into());
    let smooth = image::imageops::blur(&walk, 1.0);
    for (name, tile) in [
        ("pixel art", walk),
        ("soft art", smooth),
        ("noise in alpha", noise),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let pixel = |x: u32, y: u32| *tile.get_pixel(x % tile.width(), y % tile.height());
        let sheet = image::RgbaImage::from_fn(8192, 8192, pixel);
        sheet.save(folder.path().join("sheet.png")).unwrap();
        let run = binary("analyze --json", &[folder.path()])();
        println!(
            "analyze, 8192 px tiled with {name}: {:.0} ms and {} MB",
            run.ms,
            run.count / 1000
        );
    }
}

/// Each scene has a picture of its own, and a level instances them all.
pub fn more_scenes(art: &Path) {
    let files: Vec<PathBuf> = frames(art)
        .iter()
        .step_by(2)
        .map(|frame| frame.file.to_path_buf())
        .collect();
    let games = [1, 10].map(|count| {
        let game = copies(&files, count);
        let write = |name: &str, text: &str| std::fs::write(game.path().join(name), text).unwrap();
        let mut externals = String::from("[gd_scene format=3]\n");
        let mut nodes = String::from("[node name=\"Level\" type=\"Node2D\"]\n");
        for index in 0..count * files.len() {
            write(
                &format!("{index}.tscn"),
                &THING.replace("IMAGE", &index.to_string()),
            );
            externals += &format!(
                "[ext_resource type=\"PackedScene\" path=\"res://{index}.tscn\" id=\"{index}\"]\n"
            );
            nodes += &format!(
                "[node name=\"N{index}\" parent=\".\" instance=ExtResource(\"{index}\")]\n"
            );
        }
        write("level.tscn", &(externals + &nodes));
        write("project.godot", "config_version=5\n");
        game
    });
    let audit =
        |game: &tempfile::TempDir| binary("check --json", &[&game.path().join("project.godot")]);
    print_growth(
        "check, a Godot project",
        race(5, games.each_ref().map(audit)),
    );
}

pub fn growth(art: &Path) {
    let files: Vec<PathBuf> = frames(art)
        .iter()
        .step_by(2)
        .map(|frame| frame.file.to_path_buf())
        .collect();
    let folders = [1, 10].map(|count| copies(&files, count));
    let outputs = [0; 2].map(|_| tempfile::tempdir().unwrap());
    let writing = |words: &str, name: &str| {
        [0, 1].map(|size| {
            binary(
                words,
                &[&outputs[size].path().join(name), folders[size].path()],
            )
        })
    };
    print_growth(
        "compare",
        race(
            3,
            folders
                .each_ref()
                .map(|folder| binary("compare --json", &[folder.path()])),
        ),
    );
    print_growth(
        "export",
        race(1, writing("export --to json -o", "hitboxes.json")),
    );
    print_growth(
        "check",
        race(
            1,
            outputs
                .each_ref()
                .map(|output| binary("check --json", &[&output.path().join("hitboxes.json")])),
        ),
    );
    print_growth("report", race(1, writing("report -o", "report.html")));
}

/// Art that makes a naive method slow, at two sizes. The larger has ten times the pixels or frames.
pub fn awkward_art() {
    let hollow = |side: u32| Mask::from_fn(side, side, |x, y| x.min(y) < 4 || x.max(y) >= side - 4);
    let dithered = |side: u32| Mask::from_fn(side, side, |x, y| (x + y).is_multiple_of(2));
    let cases = [
        (
            "a hollow frame",
            [600, 1897].map(|side| saved(&[hollow(side)])),
        ),
        (
            "a dithered overlay",
            [400, 1265].map(|side| saved(&[dithered(side)])),
        ),
        ("a long animation", [30, 300].map(saved_animation)),
    ];
    for (name, folders) in &cases {
        let outputs = [0; 2].map(|_| tempfile::tempdir().unwrap());
        let files = outputs
            .each_ref()
            .map(|output| output.path().join("hitboxes.json"));
        let export = |size: usize| {
            binary(
                "export --shape polygon --to json -o",
                &[&files[size], folders[size].path()],
            )
        };
        print_growth(&format!("export, {name}"), race(1, [0, 1].map(export)));
        let check = |size: usize| binary("check --json", &[&files[size]]);
        print_growth(&format!("check, {name}"), race(1, [0, 1].map(check)));
    }
}

/// A GIF of a ball that crosses a large canvas.
fn saved_animation(steps: u32) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let file = std::fs::File::create(folder.path().join("ball.gif")).unwrap();
    let mut encoder = image::codecs::gif::GifEncoder::new(std::io::BufWriter::new(file));
    for step in 0..steps {
        let canvas = image::RgbaImage::from_fn(640, 360, |x, y| {
            let is_ball = x.abs_diff(20 + 2 * step).pow(2) + y.abs_diff(180).pow(2) < 400;
            [255 * u8::from(is_ball); 4].into()
        });
        encoder.encode_frame(image::Frame::new(canvas)).unwrap();
    }
    folder
}
