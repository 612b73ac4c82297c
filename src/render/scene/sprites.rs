//! The sprites, their shapes and their names. Sizes here are in picture px.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::drawing::{Drawing, has_false_hit, is_notable, rank};
use crate::collide::{Pair, Test, Verdict};
use crate::format::number;
use crate::geometry::{Circle, Rect, Shape};
use crate::mask::Runs;
use crate::render::backdrop::{is_soft, shown_color};
use crate::render::canvas::Canvas;
use crate::render::labels::{Labels, MAX_TEXT_WIDTH};
use crate::render::text::Style;
use crate::render::theme;
use crate::render::theme::Pen;
use crate::sorting::Sorting;
use crate::source::Frame;

/// What a sprite gets as it is drawn larger. Below the first it is a speck of its verdict's colour.
const MIN_SIDE_FOR_ART: f64 = 10.0;
const MIN_SIDE_FOR_TILES: f64 = 2.0;
const MIN_SIDE_FOR_NAME: f64 = 16.0;
const MIN_SIDE_FOR_DETAILS: f64 = 40.0;
const MIN_SIDE_FOR_FULL_LINES: f64 = 48.0;
const MIN_SIDE_FOR_LARGE_ARROWS: f64 = 100.0;

/// More of these would only be clutter, and take long to draw.
const MAX_NAMES: usize = 120;

const MAX_GAP_LINES: usize = 60;
const MAX_SHADED_PAIRS: usize = 50_000;
const MAX_AVOIDED_SPRITES: usize = 5000;
/// Up to this many sprites have large names, and their gaps in figures.
pub(super) const FEW_SPRITES: usize = 12;

/// How much of the page's colour is laid over what recedes.
const VEIL_ALPHA: u8 = 125;
/// The least and the most for the ring round a numbered pair.
const RING_RADII: [f64; 2] = [16.0, 48.0];

impl Drawing<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let is_large = |sprite: usize| self.drawn_side(sprite) >= self.min_side_for_art();
        let (mut large, mut specks): (Vec<usize>, Vec<usize>) =
            self.sprites.iter().partition(|&&sprite| is_large(sprite));
        // What recedes goes under the rest, whatever their order in the scene.
        let (behind, in_front): (Vec<usize>, Vec<usize>) =
            large.iter().partition(|&&sprite| self.recedes(sprite));
        let mut softness = HashMap::new();
        for &sprite in &behind {
            self.draw_art(canvas, sprite, &mut softness);
        }
        if self.focus.as_ref().is_some_and(|focus| !focus.is_empty()) {
            canvas.shade(canvas.bounds(), |_, _| {
                theme::faded(theme::PAGE, VEIL_ALPHA)
            });
        }
        // A box round each of a level's tiles would hide it, and an inset is about one pair.
        let is_inset = self.numbered.is_empty() && !self.pairs.is_empty();
        for &sprite in behind
            .iter()
            .filter(|&&sprite| !is_inset && !self.scene.is_tile(sprite))
        {
            self.draw_shapes(canvas, sprite);
        }
        large = in_front;
        // The smaller of a pair would otherwise be lost behind the larger.
        if self.focus.is_some() {
            large.order_by(|&a, &b| self.drawn_side(b).total_cmp(&self.drawn_side(a)));
        }
        for &sprite in &large {
            self.draw_art(canvas, sprite, &mut softness);
        }
        // The most telling are drawn last, so that they are on top.
        specks.order_by_key(|&sprite| rank(self.verdict(sprite)));
        for sprite in specks {
            let color = match self.verdict(sprite) {
                Verdict::Miss => theme::RULE,
                verdict => Pen::for_verdict(verdict).color,
            };
            canvas.fill(self.drawn_rect(sprite), color);
        }

        let hits = self
            .pairs
            .iter()
            .filter(|pair| pair.hit(Test::Pixel) == Some(true));
        let visible = hits
            .map(Pair::sprites)
            .filter(|&(a, b)| is_large(a) && is_large(b));
        for (a, b) in visible.take(MAX_SHADED_PAIRS) {
            self.draw_shared_pixels(canvas, a, b);
        }
        large.order_by_key(|&sprite| rank(self.verdict(sprite)));
        for &sprite in &large {
            self.draw_shapes(canvas, sprite);
            self.draw_extremes(canvas, sprite);
        }

        // The most telling are named first, while there is room.
        large.order_by_key(|&sprite| Reverse(rank(self.verdict(sprite))));
        let avoided = large.iter().take(MAX_AVOIDED_SPRITES);
        let mut labels = Labels::avoiding(avoided.map(|&sprite| self.drawn_rect(sprite)).collect());
        labels.may_hide_art = self.focus.is_some();
        let gaps = self.draw_gaps(canvas);
        self.draw_numbers(canvas, &mut labels);
        if large.len() <= FEW_SPRITES {
            for gap in gaps {
                let text = format!("{} px", number(gap.length, 1));
                labels.place(
                    canvas,
                    gap.middle,
                    Style::NOTE.colored(theme::YELLOW),
                    &text,
                );
            }
        }
        self.draw_names(canvas, &large, &mut labels);
    }

    /// In a level even tiny tiles make up a picture, while in a swarm specks say more.
    fn min_side_for_art(&self) -> f64 {
        if self.scene.is_level() {
            MIN_SIDE_FOR_TILES
        } else {
            MIN_SIDE_FOR_ART
        }
    }

    /// `softness` keeps what is known of each frame, by its address.
    fn draw_art(
        &self,
        canvas: &mut Canvas,
        sprite: usize,
        softness: &mut HashMap<*const Frame, bool>,
    ) {
        let Some((pixels, frame)) = self.pixels(sprite).zip(self.scene.frame(sprite)) else {
            return;
        };
        let is_soft =
            !self.recedes(sprite) && *softness.entry(frame).or_insert_with(|| is_soft(frame));
        self.view
            .moved(pixels.corner)
            .pixels(canvas, pixels.mask.bounds().into(), |x, y| {
                let (x, y) = pixels.lattice.source(x, y);
                shown_color(frame, is_soft, x, y)
            });
    }

    fn draw_shared_pixels(&self, canvas: &mut Canvas, a: usize, b: usize) {
        let Some((first, second)) = self.pixels(a).zip(self.pixels(b)) else {
            return;
        };
        let smaller = if self.drawn_side(a) < self.drawn_side(b) {
            a
        } else {
            b
        };
        canvas.shade(self.drawn_rect(smaller), |x, y| {
            let point = self.view.source(x, y);
            if first.mask.covers(point - first.corner) && second.mask.covers(point - second.corner)
            {
                theme::stripes(x, y, theme::SHARED_STRIPES)
            } else {
                theme::CLEAR
            }
        });
    }

    fn draw_shapes(&self, canvas: &mut Canvas, sprite: usize) {
        let world = self.scene.world();
        let mut draw = |shape: Option<Shape>, test: Test| {
            let verdict = self.verdict_by(sprite, test);
            let is_faint = self.drawn_side(sprite) < MIN_SIDE_FOR_FULL_LINES
                || (self.is_crowded() && !is_notable(verdict));
            let pen = self.pen_for(verdict);
            let Some(shape) = shape else {
                return;
            };
            let pen = if is_faint { pen.thin() } else { pen };
            if test == Test::Hitbox && !is_faint {
                // It may lie on its own art, where dots need an unbroken edge to show.
                let edge = Pen::solid(pen.color, pen.width).edge();
                self.view.shape(canvas, &shape, edge);
            } else if self.focus.is_some() && is_notable(verdict) {
                // In a level a line lies on other art, which may have the same colour.
                self.view.shape(canvas, &shape, pen.edge());
            }
            self.view.shape(canvas, &shape, pen);
        };
        let rect = world.rect(sprite).map(Shape::Rect);
        if self.query.runs(Test::Circle) {
            draw(world.circle(sprite).map(Shape::Circle), Test::Circle);
        }
        if self.query.runs(Test::Rect) {
            draw(rect, Test::Rect);
        } else if !self.query.runs(Test::Circle) && !self.query.runs(Test::Hitbox) {
            // The pixel test has no shape of its own, so the rect carries its verdict.
            draw(rect, Test::Pixel);
        }
        if self.query.runs(Test::Hitbox) {
            draw(
                world.hitbox(sprite).and_then(|hitbox| hitbox.merged()),
                Test::Hitbox,
            );
        }
    }

    fn draw_extremes(&self, canvas: &mut Canvas, sprite: usize) {
        let side = self.drawn_side(sprite);
        if side >= MIN_SIDE_FOR_DETAILS
            && self.marks_extremes()
            && let Some(pixels) = self.pixels(sprite)
            && let Some(extremes) = pixels.mask.extremes()
        {
            let arrow_length = if side >= MIN_SIDE_FOR_LARGE_ARROWS {
                8.0
            } else {
                5.0
            };
            self.view
                .moved(pixels.corner)
                .extremes(canvas, extremes, arrow_length);
        }
    }

    /// Draws a line across the gap of each false hit, and returns those gaps.
    fn draw_gaps(&self, canvas: &mut Canvas) -> Vec<Gap> {
        let is_visible = |pair: &&Pair| {
            !self.numbered.contains(pair)
                && self.drawn_side(pair.sprites().0) >= MIN_SIDE_FOR_DETAILS
        };
        let pairs = self
            .numbered
            .iter()
            .chain(self.pairs.iter().filter(is_visible));
        pairs
            .filter(|pair| has_false_hit(pair))
            .map(Pair::sprites)
            .take(MAX_GAP_LINES)
            .filter_map(|(a, b)| self.draw_gap(canvas, a, b))
            .collect()
    }

    /// `None` if the sprites touch.
    fn draw_gap(&self, canvas: &mut Canvas, a: usize, b: usize) -> Option<Gap> {
        let first = self.pixels(a)?;
        let second = self.pixels(b)?;
        let nearest =
            Runs::of(&first.mask).nearest(&Runs::of(&second.mask), second.corner - first.corner);
        let [from, to] = nearest.filter(|[from, to]| from != to)?;
        let view = self.view.moved(first.corner);
        view.span(canvas, [from, to], theme::YELLOW);
        let line = Rect::around(&[view.point(from), view.point(to)]);
        Some(Gap {
            middle: Rect::at_point(line.center()),
            length: (to - from).length(),
        })
    }

    /// A ring round each numbered pair's meeting place, and its number.
    fn draw_numbers(&self, canvas: &mut Canvas, labels: &mut Labels) {
        for (pair, number) in self.numbered.iter().zip(1..) {
            let area = self.view.rect(self.scene.meeting_area(pair));
            let radius = (0.75 * area.longer_side()).clamp(RING_RADII[0], RING_RADII[1]);
            let ring = Shape::Circle(Circle::at(area.center(), radius));
            let pen = Pen::solid(theme::TEXT, 3.0);
            for points in ring.rings(48) {
                canvas.ring(&points, pen.edge());
                canvas.ring(&points, pen);
            }
            labels.place(
                canvas,
                ring.bounds(),
                Style::TITLE.sized(26.0),
                &number.to_string(),
            );
        }
    }

    /// `sprites` has the most telling first.
    fn draw_names(&self, canvas: &mut Canvas, sprites: &[usize], labels: &mut Labels) {
        let style = if sprites.len() > FEW_SPRITES {
            Style::NOTE.colored(theme::TEXT)
        } else {
            Style::BODY
        };
        if self.focus.is_some() {
            // The numbers stand for the names of all but the first pair.
            let first_pair = self.numbered.first().map(Pair::sprites);
            for sprite in first_pair.into_iter().flat_map(|(a, b)| [a, b]) {
                labels.place(
                    canvas,
                    self.drawn_rect(sprite),
                    style,
                    &self.name(sprite, style, MAX_TEXT_WIDTH),
                );
            }
            return;
        }
        let deserves_name = |&&sprite: &&usize| self.drawn_side(sprite) >= MIN_SIDE_FOR_NAME;
        for &sprite in sprites.iter().filter(deserves_name).take(MAX_NAMES) {
            labels.place(
                canvas,
                self.drawn_rect(sprite),
                style,
                &self.name(sprite, style, MAX_TEXT_WIDTH),
            );
        }
    }
}

/// The distance between two sprites.
struct Gap {
    /// Where its line's middle is in the picture.
    middle: Rect,
    /// In px of the scene.
    length: f64,
}
