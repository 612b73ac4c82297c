//! Odd images, ripped sheets, and the signs by which a grid is found.

use fastrand::Rng;
use image::{Rgb, RgbImage, Rgba, RgbaImage, imageops};

use super::*;

fn found_grid(folder: &Folder, file: &str) -> Value {
    let sheet = &folder.json(&format!("analyze {file} --grid auto"))["sheets"][0];
    json!([sheet["columns"], sheet["rows"]])
}

/// An 8-bit RGBA file of the size of [`two_cells`].
fn write_png(folder: &Folder, write: impl FnOnce(png::Encoder<&mut Vec<u8>>)) {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 32, 16);
    encoder.set_color(png::ColorType::Rgba);
    write(encoder);
    folder.write("a.png", bytes);
}

#[test]
fn a_gifs_screen_grows_to_its_first_frame() {
    let folder = Folder::new();
    for frames in [1, 2] {
        let mut bytes = crate::fixtures::gif(&vec![image_of(&two_cells()); frames]);
        bytes[6..10].fill(0);
        folder.write("a.gif", bytes);
        assert_eq!(
            column(&folder.json("analyze a.gif"), "frames", "size"),
            json!(vec![[32, 16]; frames])
        );
    }
}

#[test]
fn an_apngs_one_frame_is_read_and_not_its_fallback() {
    let folder = Folder::new();
    write_png(&folder, |mut encoder| {
        encoder.set_animated(1, 0).unwrap();
        encoder.set_sep_def_img(true).unwrap();
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(&image_of(&block(32, 16))).unwrap();
        writer.write_image_data(&image_of(&two_cells())).unwrap();
    });
    assert_eq!(frame_rects(&folder, "a.png --grid 16"), two_frames());
}

#[test]
fn exif_that_turns_an_image_gets_a_warning() {
    let folder = Folder::new();
    write_png(&folder, |encoder| {
        let mut writer = encoder.write_header().unwrap();
        let quarter_turn = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
        writer.write_chunk(png::chunk::eXIf, quarter_turn).unwrap();
        writer.write_image_data(&image_of(&two_cells())).unwrap();
    });
    assert_eq!(frame_rects(&folder, "a.png --grid 16"), two_frames());
    assert_warns(&folder, "analyze a.png", &["Exif", "browsers", "Godot"]);
}

#[test]
fn a_plain_bitmap_with_an_alpha_mask_has_alpha_if_it_uses_any() {
    const COMPRESSION: usize = 30;

    let folder = Folder::new();
    for (art, expected) in [
        (mask(".... .#.."), rect(1, 1, 1, 1)),
        (mask(".... ...."), rect(0, 0, 4, 2)),
    ] {
        let path = folder.path("a.bmp");
        image_of(&art).save(&path).unwrap();
        let mut bytes = std::fs::read(&path).unwrap();
        bytes[COMPRESSION] = 0;
        folder.write("a.bmp", bytes);
        assert_eq!(frame_rects(&folder, "a.bmp"), json!([expected]));
    }
}

#[test]
fn a_key_that_leaves_boxes_or_noise_gets_a_hint_that_works() {
    let folder = Folder::new();
    let mut rng = Rng::with_seed(1);
    let painted = |ground: &mut dyn FnMut(u32, u32) -> [u8; 3]| {
        let mut pixel = |x: u32, y: u32| {
            if (6..10).contains(&(x % 16)) && (4..12).contains(&y) {
                [250, 220, 10]
            } else {
                ground(x % 16, y)
            }
        };

        RgbImage::from_fn(32, 16, |x, y| Rgb(pixel(x, y)))
    };
    let boxed = painted(&mut |x, y| {
        if x.min(y) < 2 {
            [0, 0, 255]
        } else {
            [60, 10, 90]
        }
    });
    let noisy = painted(&mut |_, _| [rng.u8(..30), rng.u8(..30), 255]);
    for (image, hint) in [
        (boxed, "--color-key 3c0a5a"),
        (noisy, "--color-tolerance 96"),
    ] {
        image.save(folder.path("a.png")).unwrap();
        let flags = "a.png --islands --color-key 0000ff";
        assert_warns(&folder, &format!("analyze {flags}"), &[hint]);
        assert_eq!(
            frame_rects(&folder, &format!("{flags} {hint}")),
            json!([rect(0, 0, 4, 8), rect(0, 0, 4, 8)])
        );
        assert_eq!(folder.run(&format!("analyze {flags} {hint}")).ok().err, "");
    }
}

#[test]
fn a_name_settles_a_grid_that_the_pixels_do_not_show() {
    let folder = Folder::new();
    let cases = [
        ("run_32x48", [3, 1]),
        ("Wall(24X24)", [4, 2]),
        ("fire_strip4", [4, 1]),
        ("walk_6x2", [6, 2]),
        ("lava_96x48", [1, 1]),
        ("sea_12px", [8, 4]),
    ];
    for (name, counts) in cases {
        folder.png(format!("{name}.png"), &block(96, 48));
        assert_eq!(
            found_grid(&folder, &format!("{name}.png")),
            json!(counts),
            "{name}"
        );
    }
}

#[test]
fn the_pixels_of_enlarged_art_are_no_cells() {
    let folder = Folder::new();
    let rows = [
        "#..###..#..#.#.#..",
        "#########.#######.",
        ".##.#.##.###...###",
        "#########.#.###.#.",
        "..#...#..#########",
        "###.#.####..#.#..#",
        "#.#####.#.###.###.",
    ];
    let two_figures = image_of(&mask(&rows.join(" ")));
    for factor in [1, 8, 10, 16] {
        let enlarged = imageops::resize(
            &two_figures,
            18 * factor,
            7 * factor,
            imageops::FilterType::Nearest,
        );
        folder.image("a.png", &enlarged);
        assert_eq!(
            found_grid(&folder, "a.png"),
            json!([2, 1]),
            "{factor} times"
        );
    }
}

#[test]
fn an_opaque_picture_without_seams_is_one_picture() {
    let folder = Folder::new();
    let mut rng = Rng::with_seed(2);
    let wave = |at: u32, period: f64| (100.0 + 70.0 * (f64::from(at) / period).sin()) as u8;
    let sky = RgbaImage::from_fn(320, 192, |x, y| {
        Rgba([
            wave(x + y, 23.0),
            wave(y, 31.0),
            wave(x, 9.0) + rng.u8(..40),
            255,
        ])
    });
    folder.image("sky.png", &sky);
    image::DynamicImage::from(sky)
        .into_rgb8()
        .save(folder.path("sky.jpg"))
        .unwrap();
    for file in ["sky.png", "sky.jpg"] {
        assert_eq!(found_grid(&folder, file), json!([1, 1]), "{file}");
    }
}
