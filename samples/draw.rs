//! Redraws the sample art: `cargo run --example draw-samples`.

use std::f64::consts::TAU;

use image::{Rgba, RgbaImage, imageops};

/// A figure is the signed distance to its edge, negative inside.
trait Figure: Fn(f64, f64) -> f64 {}
impl<F: Fn(f64, f64) -> f64> Figure for F {}

fn disc(cx: f64, cy: f64, r: f64) -> impl Figure {
    move |x, y| (x - cx).hypot(y - cy) - r
}

fn stick([ax, ay]: [f64; 2], [bx, by]: [f64; 2], r: f64) -> impl Figure {
    move |x, y| {
        let along = (((x - ax) * (bx - ax) + (y - ay) * (by - ay))
            / ((bx - ax).powi(2) + (by - ay).powi(2)))
        .clamp(0.0, 1.0);
        (x - ax - along * (bx - ax)).hypot(y - ay - along * (by - ay)) - r
    }
}

fn polygon(points: Vec<[f64; 2]>) -> impl Figure {
    move |x, y| {
        let edges = || points.iter().zip(points.iter().cycle().skip(1));
        let distance = edges()
            .map(|(&a, &b)| stick(a, b, 0.0)(x, y))
            .fold(f64::INFINITY, f64::min);
        let crossings = edges().filter(|(a, b)| {
            (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
        });
        if crossings.count() % 2 == 1 {
            -distance
        } else {
            distance
        }
    }
}

fn square(from: f64, to: f64) -> impl Figure {
    polygon(vec![[from, from], [to, from], [to, to], [from, to]])
}

fn rgba(hex: u32, alpha: f64) -> Rgba<u8> {
    Rgba([
        (hex >> 16) as u8,
        (hex >> 8) as u8,
        hex as u8,
        (alpha.clamp(0.0, 1.0) * 255.0).round() as u8,
    ])
}

fn paint(image: &mut RgbaImage, color: u32, figure: impl Figure) {
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        if figure(f64::from(x) + 0.5, f64::from(y) + 0.5) < 0.0 {
            *pixel = rgba(color, 1.0);
        }
    }
}

/// A dark rim, a shaded lower right, and the lit face.
fn solid(image: &mut RgbaImage, [rim, shade, face]: [u32; 3], figure: impl Figure) {
    paint(image, rim, &figure);
    paint(image, shade, |x, y| figure(x, y) + 1.0);
    paint(image, face, |x, y| {
        figure(x, y).max(figure(x + 2.0, y + 3.0)) + 1.0
    });
}

const STEEL: [u32; 3] = [0x66759a, 0xa5b4cc, 0xe6edf7];
const CORAL: [u32; 3] = [0x7a2a3a, 0xc2414b, 0xee6461];
const GOLD: [u32; 3] = [0x8f5a12, 0xdc9a22, 0xffd04a];
const GLASS: [u32; 3] = [0x1d4e78, 0x2c86c2, 0x6cc8f2];
const WOOD: [u32; 3] = [0x5a3a22, 0xa06a38, 0xc98f52];

fn ship() -> RgbaImage {
    let mut image = RgbaImage::new(72, 56);
    let mirrored = |half: Vec<[f64; 2]>| {
        let half = polygon(half);
        move |x: f64, y: f64| half(x, 28.0 - (y - 28.0).abs())
    };
    solid(
        &mut image,
        GOLD,
        mirrored(vec![[2.0, 28.0], [13.0, 22.0], [16.0, 40.0]]),
    );
    solid(
        &mut image,
        CORAL,
        mirrored(vec![[8.0, 3.0], [19.0, 3.0], [44.0, 24.0], [18.0, 26.0]]),
    );
    solid(
        &mut image,
        STEEL,
        mirrored(vec![
            [11.0, 21.0],
            [24.0, 17.0],
            [46.0, 18.0],
            [59.0, 21.5],
            [70.0, 28.0],
            [59.0, 40.0],
            [11.0, 40.0],
        ]),
    );
    solid(&mut image, GLASS, stick([42.0, 28.0], [51.0, 28.0], 5.0));
    paint(&mut image, CORAL[2], stick([18.0, 28.0], [31.0, 28.0], 1.5));
    image
}

fn asteroid() -> RgbaImage {
    let mut image = RgbaImage::new(68, 64);
    let radii = [
        30.0, 31.0, 27.0, 30.0, 29.0, 30.0, 31.0, 34.0, 30.0, 27.0, 25.0,
    ];
    let corners = radii.iter().zip(0..).map(|(r, step)| {
        let (sin, cos) = (f64::from(step) * TAU / 11.0 + 0.2).sin_cos();
        [34.0 + r * cos, 32.0 + r * sin]
    });
    solid(
        &mut image,
        [0x5c5070, 0x75698a, 0x9a8fae],
        polygon(corners.collect()),
    );
    for (x, y, r) in [
        (25.0, 24.0, 6.5),
        (44.0, 38.0, 8.0),
        (23.0, 44.0, 4.0),
        (39.0, 16.0, 3.0),
    ] {
        paint(&mut image, 0xb4aac6, disc(x + 0.8, y + 1.2, r));
        paint(&mut image, 0x675b7c, disc(x, y, r));
    }
    image
}

fn coin() -> RgbaImage {
    let mut image = RgbaImage::new(28, 28);
    solid(&mut image, GOLD, disc(14.0, 14.0, 12.0));
    let ray = |step: u32| {
        let (sin, cos) = (f64::from(step) * TAU / 10.0).sin_cos();
        let r = [7.5, 3.2][step as usize % 2];
        [14.0 + r * sin, 14.0 - r * cos]
    };
    paint(&mut image, 0xc9841a, polygon((0..10).map(ray).collect()));
    image
}

fn wooden_crate() -> RgbaImage {
    let mut image = RgbaImage::new(48, 48);
    solid(&mut image, [WOOD[0], 0x7c5029, WOOD[1]], square(2.0, 46.0));
    for x in [17.0, 24.0, 31.0] {
        paint(&mut image, 0x7c5029, stick([x, 6.0], [x, 42.0], 0.6));
    }
    solid(&mut image, WOOD, stick([9.0, 39.0], [39.0, 9.0], 4.5));
    solid(&mut image, WOOD, |x, y| {
        square(2.0, 46.0)(x, y).max(-square(11.0, 37.0)(x, y))
    });
    image
}

fn sword() -> RgbaImage {
    let mut image = RgbaImage::new(80, 80);
    solid(
        &mut image,
        STEEL,
        polygon(vec![
            [19.0, 53.0],
            [64.0, 8.0],
            [77.0, 3.0],
            [72.0, 16.0],
            [27.0, 61.0],
        ]),
    );
    paint(&mut image, STEEL[1], stick([26.0, 54.0], [66.0, 14.0], 0.7));
    solid(&mut image, WOOD, stick([9.0, 71.0], [22.0, 58.0], 3.5));
    solid(&mut image, GOLD, stick([14.0, 50.0], [30.0, 66.0], 3.5));
    solid(&mut image, GOLD, disc(8.0, 72.0, 5.0));
    image
}

fn portal() -> RgbaImage {
    let mut image = RgbaImage::new(64, 64);
    solid(&mut image, [0x1d5c55, 0x2a9d8f, 0x52d3bd], |x, y| {
        disc(32.0, 32.0, 24.0)(x, y).abs() - 5.5
    });
    for (sin, cos) in (0..6).map(|step| (f64::from(step) * TAU / 6.0).sin_cos()) {
        paint(
            &mut image,
            0xe9fffa,
            disc(32.0 + 24.0 * cos, 32.0 + 24.0 * sin, 2.0),
        );
    }
    image
}

fn smoke() -> RgbaImage {
    let puffs = [
        (24.0, 32.0, 20.0),
        (40.0, 23.0, 20.0),
        (52.0, 34.0, 17.0),
        (36.0, 37.0, 16.0),
    ];
    RgbaImage::from_fn(72, 56, |x, y| {
        let density: f64 = puffs
            .iter()
            .map(|&(cx, cy, r)| {
                (-disc(cx, cy, r)(f64::from(x), f64::from(y)) / r)
                    .max(0.0)
                    .powf(1.3)
            })
            .sum();
        rgba(0xd8deea, density * 1.2)
    })
}

/// One frame of a hop, 16 px square, with no soft pixel.
fn slime(wide: f64, tall: f64, lift: f64) -> RgbaImage {
    let floor = 15.0 - lift;
    let inside = |x: f64, y: f64| {
        y < floor && ((x - 8.0) / wide).powi(2) + ((y - floor + 2.0) / tall).powi(2) < 1.0
    };
    RgbaImage::from_fn(16, 16, |x, y| {
        let column = x;
        let x = f64::from(x) + 0.5;
        let y = f64::from(y) + 0.5;
        let is_rim = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]
            .iter()
            .any(|(dx, dy)| !inside(x + dx, y + dy));
        let is_eye =
            matches!(column, 6 | 9) && (y - (floor - 1.0 - tall / 2.0).round()).abs() < 1.0;
        let color = [
            (is_rim, 0x2f7d46),
            (is_eye, 0x1c2b24),
            (y > floor - 3.0, 0x55b85e),
        ]
        .iter()
        .find(|part| part.0)
        .map_or(0x86e07a, |part| part.1);
        rgba(color, f64::from(u8::from(inside(x, y))))
    })
}

/// One frame of a swordsman who faces right, 64 by 48 px. His hips are at `hips`, his feet so far to
/// either side, and his sword runs from `hand` to `tip`.
fn fighter(hips: [f64; 2], stride: f64, hand: [f64; 2], tip: [f64; 2]) -> RgbaImage {
    const SKIN: [u32; 3] = [0x8a5a3c, 0xe0a878, 0xf7cfa4];
    const FLOOR: f64 = 46.0;

    let mut image = RgbaImage::new(64, 48);
    let [x, y] = hips;
    solid(
        &mut image,
        CORAL,
        stick([x - 3.0, y - 16.0], [x - 12.0, y - 11.0], 1.8),
    );
    for foot in [24.0 - stride, 24.0 + stride] {
        let leg = stick(hips, [foot, FLOOR - 1.0], 2.8);
        solid(&mut image, WOOD, |x, y| leg(x, y).max(y - FLOOR));
    }
    solid(&mut image, GLASS, stick([x, y - 1.0], [x, y - 9.0], 6.0));
    solid(&mut image, SKIN, disc(x + 0.5, y - 18.0, 5.2));
    solid(&mut image, STEEL, |px, py| {
        disc(x + 0.5, y - 18.5, 5.8)(px, py).max(py - (y - 18.5))
    });
    paint(&mut image, 0x1c2b24, disc(x + 3.0, y - 17.3, 0.9));
    solid(&mut image, STEEL, stick(hand, tip, 1.7));
    solid(&mut image, GLASS, stick([x + 1.0, y - 9.0], hand, 2.0));
    solid(&mut image, GOLD, disc(hand[0], hand[1], 2.4));
    image
}

/// Four frames at rest, and four of a thrust: its wind-up, two that strike, and its recovery.
fn fighter_sheet() -> RgbaImage {
    let frames = [
        fighter([24.0, 34.0], 4.0, [32.0, 30.0], [38.0, 14.0]),
        fighter([24.0, 34.5], 4.0, [32.0, 31.0], [38.0, 15.0]),
        fighter([24.0, 35.0], 4.0, [32.0, 31.0], [39.0, 15.0]),
        fighter([24.0, 34.5], 4.0, [32.0, 30.0], [39.0, 14.0]),
        fighter([21.0, 35.0], 5.0, [22.0, 28.0], [38.0, 24.0]),
        fighter([28.0, 37.0], 9.0, [42.0, 27.0], [61.0, 27.0]),
        fighter([27.0, 37.0], 9.0, [40.0, 28.0], [58.0, 31.0]),
        fighter([25.0, 35.0], 6.0, [33.0, 31.0], [43.0, 17.0]),
    ];
    sheet_of(&frames, 4)
}

/// A guard seen from above, who faces along `ahead` and holds a spear `reach` px out that way.
fn guard(ahead: [f64; 2], bob: f64, reach: f64) -> RgbaImage {
    let mut image = RgbaImage::new(48, 48);
    let [x, y] = [24.0, 26.0 + bob];
    let [dx, dy] = ahead;
    let hand = [
        x + 5.0 * dy + dx * reach.max(6.0),
        y + dx.abs() + dy * reach,
    ];
    // At rest the spear stands upright.
    let tip = if reach > 0.0 {
        [hand[0] + 10.0 * dx, hand[1] + 10.0 * dy]
    } else {
        [hand[0], hand[1] - 8.0]
    };
    let arm = |image: &mut RgbaImage| {
        solid(
            image,
            WOOD,
            stick([hand[0] - dx * reach, hand[1] - dy * reach], tip, 1.2),
        );
        solid(image, STEEL, disc(tip[0], tip[1], 2.0));
    };
    if dy < 0.0 {
        arm(&mut image);
    }
    for foot in [x - 3.0, x + 3.0] {
        solid(&mut image, WOOD, disc(foot, 32.0, 2.4));
    }
    solid(&mut image, CORAL, stick([x, y - 2.0], [x, y + 1.0], 5.2));
    solid(&mut image, GOLD, disc(x, y - 8.0, 5.4));
    for eye in [-2.0, 2.0].into_iter().filter(|_| dy >= 0.0) {
        paint(
            &mut image,
            0x1c2b24,
            disc(x + 2.5 * dx + eye * dy, y - 7.5, 0.9),
        );
    }
    if dy >= 0.0 {
        arm(&mut image);
    }
    image
}

/// A row each for down, up and right: two frames at rest, and three of a thrust whose middle one strikes.
fn guard_sheet() -> RgbaImage {
    let poses = [(0.0, 0.0), (1.0, 0.0), (1.0, 0.0), (0.0, 9.0), (0.0, 0.0)];
    let row = |ahead| poses.map(|(bob, reach)| guard(ahead, bob, reach));
    sheet_of(&[[0.0, 1.0], [0.0, -1.0], [1.0, 0.0]].map(row).concat(), 5)
}

/// Ground whose surface runs from the height `left` to `right`, in px from the top of its 16 px cell.
fn ground(left: f64, right: f64) -> RgbaImage {
    RgbaImage::from_fn(16, 16, |x, y| {
        let surface = left + (right - left) * (f64::from(x) + 0.5) / 16.0;
        let depth = f64::from(y) + 1.0 - surface;
        let is_pebble = (x * 7 + y * 11) % 23 == 0;
        let color = match depth {
            ..2.0 => 0x86e07a,
            ..4.5 => 0x55b85e,
            _ if is_pebble => WOOD[2],
            _ => WOOD[1],
        };
        rgba(color, f64::from(u8::from(depth > 0.0)))
    })
}

/// A hill with a gentle side and a steep one, half-high ground, a rounded block, a plank and a bush.
fn terrain() -> RgbaImage {
    let surfaces = [(16.0, 8.0), (8.0, 0.0), (0.0, 0.0), (0.0, 16.0), (8.0, 8.0)];
    let mut tiles = Vec::from(surfaces.map(|(left, right)| ground(left, right)));
    let mut add = |colors: [u32; 3], figure: &dyn Fn(f64, f64) -> f64| {
        let mut tile = RgbaImage::new(16, 16);
        solid(&mut tile, colors, figure);
        tiles.push(tile);
    };
    add(STEEL, &|x, y| square(3.0, 13.0)(x, y) - 3.0);
    add(WOOD, &stick([2.5, 2.5], [13.5, 2.5], 2.6));
    add([0x2f7d46, 0x55b85e, 0x86e07a], &|x, y| {
        disc(6.0, 13.0, 5.0)(x, y).min(disc(11.0, 14.0, 4.0)(x, y))
    });
    sheet_of(&tiles, 4)
}

fn sheet_of(frames: &[RgbaImage], columns: u32) -> RgbaImage {
    let (width, height) = frames[0].dimensions();
    let mut sheet = RgbaImage::new(
        width * columns,
        height * (frames.len() as u32).div_ceil(columns),
    );
    for (frame, index) in frames.iter().zip(0..) {
        imageops::replace(
            &mut sheet,
            frame,
            (index % columns * width).into(),
            (index / columns * height).into(),
        );
    }
    sheet
}
fn main() -> image::ImageResult<()> {
    let poses = [
        (6.0, 7.0, 0.0),
        (7.2, 5.0, 0.0),
        (4.6, 9.0, 2.0),
        (5.4, 7.5, 4.0),
        (4.8, 8.5, 2.0),
        (7.0, 5.6, 0.0),
    ];
    let hop = sheet_of(&poses.map(|(wide, tall, lift)| slime(wide, tall, lift)), 6);
    let samples = [
        ("ship", ship()),
        ("asteroid", asteroid()),
        ("coin", coin()),
        ("crate", wooden_crate()),
        ("sword", sword()),
        ("portal", portal()),
        ("smoke", smoke()),
        ("slime", slime(6.0, 7.0, 0.0)),
        ("slime-hop", hop),
        ("fighter", fighter_sheet()),
        ("guard", guard_sheet()),
        ("terrain", terrain()),
    ];
    let root = env!("CARGO_MANIFEST_DIR");
    for (name, image) in samples {
        image.save(format!("{root}/samples/{name}.png"))?;
        // A Godot project cannot use art outside its own folder.
        if ["ship", "asteroid", "coin"].contains(&name) {
            image.save(format!("{root}/examples/godot/{name}.png"))?;
        }
    }
    Ok(())
}
