//! Colours and line styles. The colours follow Okabe and Ito's palette for colour blindness, some
//! brightened for the dark ground. No two verdicts share a line style.

use image::Rgba;

use crate::collide::Verdict;
use crate::geometry::ShapeKind;

pub(super) type Color = Rgba<u8>;

pub(super) const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgba([red, green, blue, 255])
}

pub(super) const CLEAR: Color = Rgba([0; 4]);
pub(super) const PAGE: Color = rgb(0x1a1d24);
pub(super) const CHECKS: [Color; 2] = [rgb(0x2b303b), rgb(0x313744)];
pub(super) const PANEL: Color = rgb(0x21252e);
pub(super) const RULE: Color = rgb(0x4a5263);
pub(super) const TEXT: Color = rgb(0xeef1f6);
pub(super) const MUTED: Color = rgb(0xa3acbd);
pub(super) const SKY: Color = rgb(0x56b4e9);
pub(super) const BLUE: Color = rgb(0x0072b2);
pub(super) const ORANGE: Color = rgb(0xe69f00);
pub(super) const YELLOW: Color = rgb(0xf0e442);
pub(super) const RED: Color = rgb(0xff6e32);
pub(super) const GREEN: Color = rgb(0x2cc29a);
pub(super) const PINK: Color = rgb(0xe48ebd);

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) color: Color,
    pub(super) width: f64,
    /// Lengths drawn and skipped in turn; none for an unbroken line.
    pub(super) dashes: &'static [f64],
}

impl Pen {
    pub(super) const fn solid(color: Color, width: f64) -> Self {
        Self {
            color,
            width,
            dashes: &[],
        }
    }

    const fn dashed(color: Color, dashes: &'static [f64]) -> Self {
        Self {
            color,
            width: 2.0,
            dashes,
        }
    }

    pub(super) fn for_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Hit => Self::solid(RED, 2.0),
            Verdict::FalseHit => Self::dashed(YELLOW, &[9.0, 6.0]),
            Verdict::Touching => Self::dashed(GREEN, &[10.0, 4.0, 2.0, 4.0]),
            Verdict::MissedHit => Self::dashed(PINK, &[20.0, 4.0]),
            Verdict::Miss => Self::dashed(SKY, &[2.0, 4.0]),
        }
    }

    pub(super) fn for_shape(kind: ShapeKind) -> Self {
        match kind {
            ShapeKind::Rect => Self::solid(SKY, 2.0),
            ShapeKind::Circle => Self::solid(ORANGE, 2.0),
            ShapeKind::Capsule => Self::dashed(GREEN, &[12.0, 3.0]),
            ShapeKind::Obb => Self::dashed(PINK, &[6.0, 3.0]),
            ShapeKind::Hull => Self::dashed(YELLOW, &[12.0, 3.0, 2.0, 3.0]),
            ShapeKind::Polygon => Self::solid(RED, 2.0),
        }
    }

    /// A stored hitbox, whatever its kind.
    pub(super) const STORED: Self = Self::solid(TEXT, 2.0);
    /// For a further hitbox. A role's always looks the same, and any other goes by its `place`
    /// among the names in the picture that are no role's.
    pub(super) fn for_named(name: &str, place: usize) -> Self {
        const PENS: [Pen; 5] = [
            Pen::dashed(YELLOW, &[12.0, 3.0]),
            Pen::dashed(PINK, &[3.0, 2.0]),
            Pen::dashed(rgb(0x4ee6e6), &[9.0, 3.0, 3.0, 3.0]),
            Pen::dashed(rgb(0xb99cff), &[16.0, 5.0]),
            Pen::dashed(rgb(0xb6e35a), &[5.0, 5.0]),
        ];
        match name {
            "attack" => Self::solid(RED, 2.0),
            "hurt" => Self::dashed(GREEN, &[6.0, 2.0]),
            _ => PENS[place % PENS.len()],
        }
    }

    /// For the shape that holds all of an animation's frames.
    pub(super) fn stable(kind: ShapeKind) -> Self {
        Self {
            dashes: &[2.0, 4.0],
            ..Self::for_shape(kind)
        }
    }

    /// What goes under it where it might not show by itself.
    pub(super) fn edge(self) -> Self {
        Self {
            color: faded(PAGE, self.color[3].min(200)),
            width: self.width + 2.0,
            ..self
        }
    }
    /// For small drawings, where a line must not hide the art.
    pub(super) fn thin(self) -> Self {
        Self { width: 1.0, ..self }
    }
}

/// Black and white show on art of any colour, and the art shows through them.
pub(super) const SHARED_STRIPES: [Color; 2] = [faded(TEXT, 215), faded(PAGE, 130)];
/// Stripes, so that a tinted area differs from its surroundings by more than colour.
pub(super) fn stripes(x: u32, y: u32, [first, second]: [Color; 2]) -> Color {
    if (x + y) % 8 < 4 { first } else { second }
}

/// The colour with another alpha.
pub(super) const fn faded(color: Color, alpha: u8) -> Color {
    let [red, green, blue, _] = color.0;
    Rgba([red, green, blue, alpha])
}

/// The colour of the same hue and the opposite lightness. Doing it twice changes nothing.
pub(super) fn inverted(color: Color) -> Color {
    let [red, green, blue, alpha] = color.0;
    let shift = 255 - i16::from(red.max(green).max(blue)) - i16::from(red.min(green).min(blue));
    let [red, green, blue] = [red, green, blue].map(|level| (i16::from(level) + shift) as u8);
    Rgba([red, green, blue, alpha])
}

/// What a pixel becomes on a light page. Inversion alone would leave the paper grey, and orange and
/// yellow too pale on it.
pub(super) fn on_light_page(color: Color) -> Color {
    match color {
        PAGE => rgb(0xffffff),
        PANEL => rgb(0xf5f6f8),
        _ if color == CHECKS[0] => rgb(0xebedf1),
        _ if color == CHECKS[1] => rgb(0xdfe2e8),
        ORANGE => rgb(0xb86200),
        YELLOW => rgb(0x8f7400),
        _ => inverted(color),
    }
}
