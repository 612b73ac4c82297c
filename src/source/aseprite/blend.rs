//! Lays one pixel over another.
//!
//! Alpha decides what is solid, so it is worked out in Aseprite's own whole numbers; no blend mode
//! changes it. The modes' colours follow the W3C's compositing formulas, as Aseprite's do to within
//! rounding where the backdrop is opaque.

type Rgb = [f32; 3];

const NORMAL: u16 = 0;

/// The product of two shares of 255, rounded.
pub(crate) fn times(a: u8, b: u8) -> u8 {
    let product = u32::from(a) * u32::from(b) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

/// `mode` is the file's number for it.
pub(crate) fn over(backdrop: [u8; 4], mut source: [u8; 4], opacity: u8, mode: u16) -> [u8; 4] {
    let alpha = times(source[3], opacity);
    if alpha == 0 {
        return backdrop;
    }
    if mode != NORMAL {
        let shares = |pixel: [u8; 4]| [0, 1, 2].map(|channel| f32::from(pixel[channel]) / 255.0);
        let blended = blend(shares(backdrop), shares(source), mode);
        let weight = f32::from(backdrop[3]) / 255.0;
        for (level, blended) in source.iter_mut().zip(blended) {
            *level = (f32::from(*level) * (1.0 - weight) + 255.0 * blended * weight).round() as u8;
        }
    }
    let united = i32::from(alpha) + i32::from(backdrop[3]) - i32::from(times(alpha, backdrop[3]));
    let mixed = |channel: usize| {
        let [under, above] = [backdrop[channel], source[channel]].map(i32::from);
        (under + (above - under) * i32::from(alpha) / united) as u8
    };
    [mixed(0), mixed(1), mixed(2), united as u8]
}

fn blend(under: Rgb, above: Rgb, mode: u16) -> Rgb {
    const HUE: u16 = 12;
    const SATURATION: u16 = 13;
    const COLOR: u16 = 14;
    const LUMINOSITY: u16 = 15;

    match mode {
        HUE => with_luminosity(with_saturation(above, saturation(under)), luminosity(under)),
        SATURATION => with_luminosity(with_saturation(under, saturation(above)), luminosity(under)),
        COLOR => with_luminosity(above, luminosity(under)),
        LUMINOSITY => with_luminosity(under, luminosity(above)),
        _ => [0, 1, 2]
            .map(|channel| blend_channel(under[channel], above[channel], mode).clamp(0.0, 1.0)),
    }
}

fn blend_channel(under: f32, above: f32, mode: u16) -> f32 {
    const NAMES: [&str; 19] = [
        "normal",
        "multiply",
        "screen",
        "overlay",
        "darken",
        "lighten",
        "dodge",
        "burn",
        "hard light",
        "soft light",
        "difference",
        "exclusion",
        "hue",
        "saturation",
        "color",
        "luminosity",
        "addition",
        "subtract",
        "divide",
    ];

    let screen = |a: f32, b: f32| a + b - a * b;
    let hard_light = |a: f32, b: f32| {
        if b < 0.5 {
            2.0 * a * b
        } else {
            screen(a, 2.0 * b - 1.0)
        }
    };
    let ratio = |a: f32, b: f32| if a == 0.0 { 0.0 } else { (a / b).min(1.0) };
    match NAMES.get(usize::from(mode)).copied().unwrap_or_default() {
        "multiply" => under * above,
        "screen" => screen(under, above),
        "overlay" => hard_light(above, under),
        "darken" => under.min(above),
        "lighten" => under.max(above),
        "dodge" => ratio(under, 1.0 - above),
        "burn" => 1.0 - ratio(1.0 - under, above),
        "hard light" => hard_light(under, above),
        "soft light" if above <= 0.5 => under - (1.0 - 2.0 * above) * under * (1.0 - under),
        "soft light" => {
            let lifted = if under <= 0.25 {
                ((16.0 * under - 12.0) * under + 4.0) * under
            } else {
                under.sqrt()
            };
            under + (2.0 * above - 1.0) * (lifted - under)
        }
        "difference" => (under - above).abs(),
        "exclusion" => under + above - 2.0 * under * above,
        "addition" => under + above,
        "subtract" => under - above,
        "divide" => ratio(under, above),
        _ => above,
    }
}

fn luminosity([red, green, blue]: Rgb) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn least_and_most([red, green, blue]: Rgb) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn saturation(color: Rgb) -> f32 {
    let (least, most) = least_and_most(color);
    most - least
}

fn with_saturation(color: Rgb, wanted: f32) -> Rgb {
    let (least, most) = least_and_most(color);
    color.map(|level| {
        if most > least {
            (level - least) * wanted / (most - least)
        } else {
            0.0
        }
    })
}

/// A colour that would leave the range is drawn towards its grey.
fn with_luminosity(color: Rgb, wanted: f32) -> Rgb {
    let shifted = color.map(|level| level + wanted - luminosity(color));
    let (least, most) = least_and_most(shifted);
    let kept = if least < 0.0 {
        wanted / (wanted - least)
    } else if most > 1.0 {
        (1.0 - wanted) / (most - wanted)
    } else {
        1.0
    };
    shifted.map(|level| wanted + (level - wanted) * kept)
}
