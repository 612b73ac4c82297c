//! Solid pixels, rects and circles.

use fastrand::Rng;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::json;
use spritebounds::{CircleKind, Mask, Solid, Threshold};

use crate::support::*;

#[test]
fn a_pixel_is_a_whole_square() {
    let dot = mask(".... .... .#.. ....");
    assert_eq!(rect_of(&dot), Some([1, 2, 1, 1]));
    let circle = dot.circle(CircleKind::Min).unwrap();
    assert_eq!((circle.x, circle.y), (1.5, 2.5));
    assert_near(circle.r, 0.5_f64.sqrt(), 1e-9);
}

#[test]
fn a_thin_bar_has_a_circle_through_its_corners() {
    let bar = block(1, 18);
    let circle = bar.circle(CircleKind::Min).unwrap();
    assert_eq!(
        (rect_of(&bar), circle.x, circle.y),
        (Some([0, 0, 1, 18]), 0.5, 9.0)
    );
    assert_near(circle.r, 9.01388, 1e-5);
}

#[test]
fn the_other_circles_follow_the_rect() {
    let wedge = Mask::from_fn(6, 8, |x, y| x == 0 || y == 3);
    let [corners, side] = [CircleKind::Corners, CircleKind::Side]
        .map(|kind| wedge.circle(kind).map(|c| [c.x, c.y, c.r]));
    assert_eq!(
        (corners, side),
        (Some([3.0, 4.0, 5.0]), Some([3.0, 4.0, 4.0]))
    );
}

#[test]
fn a_clear_image_is_empty_and_says_so() {
    let folder = Folder::new();
    folder.png("clear.png", &mask(".. .."));
    let result = folder.json("analyze clear.png --shapes all");
    for field in ["rect", "circle", "extremes", "polygon"] {
        assert_eq!(result["frames"][0].get(field), Some(&json!(null)));
    }
    assert!(
        result["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("empty")
    );
}

#[test]
fn a_faint_speck_sets_the_rect_and_is_warned_of() {
    let folder = Folder::new();
    let mut image = image_of(&Mask::from_fn(8, 8, |x, y| {
        (3..5).contains(&x) && (3..5).contains(&y)
    }));
    image.put_pixel(0, 0, Rgba([0, 0, 0, 1]));
    folder.image("a.png", &image);
    let loose = folder.json("analyze a.png");
    let tight = folder.json("analyze a.png --threshold 2");
    assert_eq!(
        loose["frames"][0]["rect"],
        json!({"x": 0, "y": 0, "w": 5, "h": 5})
    );
    assert!(
        loose["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("--threshold 2")
    );
    assert_eq!(
        (&tight["frames"][0]["rect"], &tight["warnings"]),
        (&json!({"x": 3, "y": 3, "w": 2, "h": 2}), &json!([]))
    );
}

#[test]
fn an_opaque_speck_is_cured_by_the_flag_that_is_offered() {
    let folder = Folder::new();
    folder.png(
        "a.png",
        &Mask::from_fn(40, 40, |x, y| x < 12 && y < 12 || x > 37 && y == 30),
    );
    assert!(
        folder
            .run("analyze a.png")
            .ok()
            .err
            .contains("--min-island 3")
    );
    assert_eq!(
        folder.json("analyze a.png --min-island 3")["frames"][0]["pixels"],
        144
    );
}

fn raw_png(color: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(vec![9; 6]);
        encoder.set_trns(vec![0]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    bytes
}

#[test]
fn palette_and_deep_alpha_are_read() {
    use png::BitDepth::*;
    use png::ColorType::*;
    let folder = Folder::new();
    let files = [
        raw_png(Indexed, Eight, &[0, 1]),
        raw_png(Rgba, Sixteen, &[[0; 8], [255; 8]].concat()),
        // 128/65535 rounds to 0 and 129/65535 to 1.
        raw_png(GrayscaleAlpha, Sixteen, &[0, 0, 0, 128, 0, 0, 0, 129]),
    ];
    for bytes in files {
        assert_eq!(
            rect_of(&read(folder.write("a.png", bytes)).frames[0].mask),
            Some([1, 0, 1, 1])
        );
    }
}

#[test]
fn a_color_key_is_hinted_at_and_honoured() {
    let folder = Folder::new();
    RgbImage::from_fn(3, 1, |x, _| Rgb([255, 0, if x == 1 { 0 } else { 255 }]))
        .save(folder.path("a.png"))
        .unwrap();
    let plain = folder.json("analyze a.png");
    assert_eq!(plain["frames"][0]["rect"]["w"], 3);
    assert!(
        plain["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("--color-key ff00ff")
    );
    assert_eq!(
        folder.json("analyze a.png --color-key #FF00ff")["frames"][0]["rect"],
        json!({"x": 1, "y": 0, "w": 1, "h": 1})
    );
}

#[test]
fn a_black_border_is_no_background() {
    let folder = Folder::new();
    let border = mask("#### #..# #..# ####");
    let source = read(folder.image(
        "a.png",
        &RgbaImage::from_fn(4, 4, |x, y| {
            Rgba([0, 0, 0, 255 * u8::from(border.get(x, y))])
        }),
    ));
    assert_eq!(
        (rect_of(&source.frames[0].mask), source.warnings.len()),
        (Some([0, 0, 4, 4]), 0)
    );
}

#[test]
fn formats_are_known_by_content_and_refused_when_cut_short() {
    use ImageFormat::*;
    let folder = Folder::new();
    let art = disc(40);
    for format in [Png, Gif, WebP, Bmp, Qoi, Tga, Jpeg] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        let image = DynamicImage::from(image_of(&art));
        if format == Jpeg {
            image.to_rgb8().into()
        } else {
            image
        }
        .write_to(&mut bytes, format)
        .unwrap();
        let name = if format == Tga { "a.TGA" } else { "a.dat" };
        let bytes = bytes.into_inner();
        assert_eq!(
            read(folder.write(name, &bytes)).frames[0].mask,
            if format == Jpeg {
                block(40, 40)
            } else {
                art.clone()
            },
            "{format:?}"
        );
        folder.write(name, &bytes[..bytes.len() * 2 / 3]);
        folder
            .run(&format!("analyze {name}"))
            .refused(&[name, "damaged"]);
    }
}

/// Floods each island to find its size.
fn naive_solid(image: &RgbaImage, solid: &Solid) -> Mask {
    let is_solid = |x: u32, y: u32| {
        image.get_pixel_checked(x, y).is_some_and(|p| {
            matches!(solid.threshold, Threshold::Alpha(least) if p[3] >= least)
                && !solid.color_keys.contains(&[p[0], p[1], p[2]])
        })
    };
    Mask::from_fn(image.width(), image.height(), |x, y| {
        let mut island = vec![(x, y)];
        let mut next = 0;
        while next < island.len() && island.len() < solid.min_island as usize {
            for step in 0..9 {
                let near = (
                    (island[next].0 + step % 3).wrapping_sub(1),
                    (island[next].1 + step / 3).wrapping_sub(1),
                );
                if is_solid(near.0, near.1) && !island.contains(&near) {
                    island.push(near);
                }
            }
            next += 1;
        }
        is_solid(x, y) && island.len() >= solid.min_island as usize
    })
}

#[test]
fn masks_agree_with_a_naive_scan() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let image = RgbaImage::from_fn(rng.u32(1..200), rng.u32(1..6), |_, _| {
            Rgba([rng.u8(..3), 0, 7, rng.u8(..)])
        });
        let mut solid = Solid::default();
        solid.threshold = rng.u8(1..).into();
        solid.color_keys.extend(rng.bool().then_some([1, 0, 7]));
        solid.min_island = rng.u32(..5);
        let mask = Mask::from_image(&image, &solid);
        assert_eq!(mask, naive_solid(&image, &solid));

        let pixels = solid_pixels(&mask);
        let least = |key: fn(i64, i64) -> (i64, i64)| {
            pixels
                .iter()
                .min_by_key(|p| key(p.0.into(), p.1.into()))
                .map(|&(x, y)| [x, y])
        };
        let naive = [
            least(|x, y| (y, x)),
            least(|x, y| (-y, x)),
            least(|x, y| (x, y)),
            least(|x, y| (-x, y)),
        ];
        let found = mask
            .extremes()
            .map_or([None; 4], |e| [e.top, e.bottom, e.left, e.right].map(Some));
        assert_eq!((found, mask.count()), (naive, pixels.len() as u64));
        assert_eq!(
            rect_of(&mask),
            mask.extremes().map(|e| [
                e.left[0],
                e.top[1],
                e.right[0] - e.left[0] + 1,
                e.bottom[1] - e.top[1] + 1
            ])
        );
    }
}

#[test]
fn the_circle_is_the_smallest() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..60 {
        let mask = random_mask(&mut rng, 9);
        let corners: Vec<_> = solid_pixels(&mask)
            .iter()
            .flat_map(|&(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)])
            .collect();
        let radius = |cx: f64, cy: f64| {
            corners
                .iter()
                .map(|&(x, y)| (f64::from(x) - cx).powi(2) + (f64::from(y) - cy).powi(2))
                .fold(0.0, f64::max)
                .sqrt()
        };
        // The radius is convex in the centre, so thirds can be ruled out along each axis.
        let least = |value: &dyn Fn(f64) -> f64| {
            let narrow = |(low, high): (f64, f64), _| {
                let third = (high - low) / 3.0;
                if value(low + third) < value(high - third) {
                    (low, high - third)
                } else {
                    (low + third, high)
                }
            };
            value((0..36).fold((0.0, 9.0), narrow).0)
        };
        let circle = mask.circle(CircleKind::Min).unwrap();
        assert_near(circle.r, radius(circle.x, circle.y), 1e-9);
        assert_near(circle.r, least(&|x| least(&|y| radius(x, y))), 1e-4);
    }
}

#[test]
fn an_animation_on_a_color_key_gets_the_hint_too() {
    let folder = Folder::new();
    let step = |at: u32| {
        RgbaImage::from_fn(3, 3, |x, y| {
            Rgba([255, 0, if x + y == at { 0 } else { 255 }, 255])
        })
    };
    let warnings = read(folder.write("a.gif", crate::fixtures::gif(&[step(1), step(2)]))).warnings;
    assert!(warnings.len() == 1 && warnings[0].message.contains("--color-key ff00ff"));
}
