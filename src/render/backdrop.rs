//! What art is drawn on, and how its solid pixels are shown where the eye cannot tell them.

use std::str::FromStr;

use image::Rgba;
use imageproc::pixelops::interpolate;

use super::theme;
use super::theme::{Color, rgb};
use crate::error::{Error, Result};
use crate::options::values::parse_color;
use crate::source::Frame;

/// A frame is judged by up to this many pixels each way.
const SAMPLES: u32 = 48;
/// So many frames speak for a whole picture.
const MAX_SAMPLED_FRAMES: usize = 200;
/// A pixel shows if some channel differs from the backdrop's by this much.
const MIN_CONTRAST: u8 = 64;
/// A backdrop will do if it hides no more than this share of the art. Dark outlines are less.
const MAX_HIDDEN_SHARE: f64 = 0.45;
/// Below this alpha a pixel is faint.
const FAINT: u8 = 128;
/// Art is soft if the eye would misjudge this share of its pixels. A smoothed edge is less.
const MIN_SOFT_SHARE: f64 = 0.2;

/// What faint pixels are drawn over if they are solid.
pub(super) const SOLID_TINT: Color = rgb(0x7a52c7);
/// Pixels that are not solid are drawn with this part of their alpha.
const NOT_SOLID_ALPHA: f32 = 0.45;

/// What a picture's art is drawn on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Background {
    /// Dark checks, or lighter ones for art that would vanish on those.
    #[default]
    Auto,
    /// Dark checks.
    Dark,
    /// Light checks, on a light page.
    Light,
    /// One colour.
    Plain([u8; 3]),
}

impl Background {
    /// Whether the page is light too.
    ///
    /// There is only one theme, which is dark. A light page is drawn in it with the lightness of the
    /// art inverted, and at the end the whole page is inverted. That brings the art back as it was.
    pub(super) fn is_light(self) -> bool {
        match self {
            Self::Plain(color) => color.iter().all(|&level| level >= 200),
            other => other == Self::Light,
        }
    }
}

impl FromStr for Background {
    type Err = Error;

    /// Reads `auto`, `dark`, `light`, `black`, `white` or `RRGGBB`.
    fn from_str(text: &str) -> Result<Self> {
        Ok(match text {
            "auto" => Self::Auto,
            "dark" => Self::Dark,
            "light" => Self::Light,
            "black" => Self::Plain([0; 3]),
            "white" => Self::Plain([255; 3]),
            _ => Self::Plain(parse_color(text).map_err(|error| {
                error.with_fix("give auto, dark, light, or six hex digits such as 5c94fc")
            })?),
        })
    }
}

/// What art is drawn on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Backdrop {
    pub(super) checks: [Color; 2],
    /// See [`Background::is_light`].
    pub(super) inverts_art: bool,
}

impl Backdrop {
    pub(super) const DARK: Self = Self::of(theme::CHECKS);
    const GREY: Self = Self::of([rgb(0x7d8594), rgb(0x868e9d)]);
    const LIGHT: Self = Self::of([rgb(0xd5d9e0), rgb(0xe2e5ea)]);

    const fn of(checks: [Color; 2]) -> Self {
        Self {
            checks,
            inverts_art: false,
        }
    }

    pub(super) fn for_art<'a>(
        frames: impl IntoIterator<Item = &'a Frame>,
        asked: Background,
    ) -> Self {
        match asked {
            Background::Dark => return Self::DARK,
            Background::Light => {
                return Self {
                    inverts_art: true,
                    ..Self::DARK
                };
            }
            Background::Plain([red, green, blue]) => {
                let color = Rgba([red, green, blue, 255]);
                let inverts_art = asked.is_light();
                let checks = [if inverts_art {
                    theme::inverted(color)
                } else {
                    color
                }; 2];
                return Self {
                    checks,
                    inverts_art,
                };
            }
            Background::Auto => {}
        }
        let choices = [Self::DARK, Self::GREY, Self::LIGHT];
        // One sprite that vanishes is reason enough, however many others show.
        let mut worst = [0.0f64; 3];
        for frame in frames.into_iter().take(MAX_SAMPLED_FRAMES) {
            let solid: Vec<Color> = samples(frame)
                .filter(|&(_, is_solid)| is_solid)
                .map(|(color, _)| color)
                .collect();
            for (worst, choice) in worst.iter_mut().zip(choices) {
                let hidden = solid
                    .iter()
                    .filter(|&&color| color[3] >= FAINT && choice.hides(color))
                    .count();
                *worst = worst.max(hidden as f64 / solid.len().max(1) as f64);
            }
        }
        let ranked = choices
            .into_iter()
            .zip(worst.map(|share| share.max(MAX_HIDDEN_SHARE)));
        ranked
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map_or(Self::DARK, |(choice, _)| choice)
    }

    fn hides(self, color: Color) -> bool {
        (0..3).all(|channel| color[channel].abs_diff(self.checks[0][channel]) < MIN_CONTRAST)
    }

    /// The pens are bright, so on anything but the dark checks they need a dark edge.
    pub(super) fn needs_edged_lines(self) -> bool {
        self.checks != theme::CHECKS
    }
}

/// Some of the frame's pixels, each with whether it is solid.
fn samples(frame: &Frame) -> impl Iterator<Item = (Color, bool)> {
    let area = frame.content;
    let along = |start: u32, length: u32| {
        (start..start + length).step_by(length.div_ceil(SAMPLES).max(1) as usize)
    };
    let places =
        along(area.y, area.h).flat_map(move |y| along(area.x, area.w).map(move |x| (x, y)));
    places.map(|(x, y)| (Rgba(frame.color_at(x, y)), frame.mask.get(x, y)))
}

/// Whether much of the frame is faint and solid, or shows and is not.
pub(super) fn is_soft(frame: &Frame) -> bool {
    let mut shown = 0;
    let mut misleading = 0;
    for (color, is_solid) in samples(frame).filter(|(color, _)| color[3] > 0) {
        shown += 1;
        misleading += usize::from(!is_solid || color[3] < FAINT);
    }
    misleading as f64 >= MIN_SOFT_SHARE * f64::from(shown.max(1))
}

/// The colour to draw for a pixel of a frame. If that [`is_soft`], it tells what is solid.
pub(super) fn shown_color(frame: &Frame, is_soft: bool, x: u32, y: u32) -> [u8; 4] {
    let color = Rgba(frame.color_at(x, y));
    let alpha = f32::from(color[3]);
    match is_soft {
        false => color.0,
        true if frame.mask.get(x, y) => {
            theme::faded(interpolate(color, SOLID_TINT, alpha / 255.0), 255).0
        }
        true => theme::faded(color, (alpha * NOT_SOLID_ALPHA) as u8).0,
    }
}
