//! The sprites, their shapes and their names. Sizes here are in picture px.

use std::cmp::Reverse;

use super::drawing::{Drawing, has_false_hit, is_notable, rank};
use crate::collide::{Pair, Test, Verdict};
use crate::format::number;
use crate::geometry::{Rect, Shape};
use crate::mask::Runs;
use crate::render::canvas::Canvas;
use crate::render::labels::Labels;
use crate::render::text::Style;
use crate::render::theme::{self, Pen};

/// What a sprite gets as it is drawn larger. Below the first it is a speck of its verdict's colour.
const MIN_SIDE_FOR_ART: f64 = 10.0;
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
const FEW_SPRITES: usize = 12;

impl Drawing<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let is_large = |sprite: usize| self.drawn_side(sprite) >= MIN_SIDE_FOR_ART;
        let (mut large, mut specks): (Vec<usize>, Vec<usize>) =
            self.sprites.iter().partition(|&&sprite| is_large(sprite));
        for &sprite in &large {
            self.draw_art(canvas, sprite);
        }
        // The most telling are drawn last, so that they are on top.
        specks.sort_by_key(|&sprite| rank(self.verdict(sprite)));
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
        large.sort_by_key(|&sprite| rank(self.verdict(sprite)));
        for &sprite in &large {
            self.draw_shapes(canvas, sprite);
            self.draw_extremes(canvas, sprite);
        }

        // The most telling are named first, while there is room.
        large.sort_by_key(|&sprite| Reverse(rank(self.verdict(sprite))));
        let avoided = large.iter().take(MAX_AVOIDED_SPRITES);
        let mut labels = Labels::avoiding(avoided.map(|&sprite| self.drawn_rect(sprite)).collect());
        let gaps = self.draw_gaps(canvas);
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

    fn draw_art(&self, canvas: &mut Canvas, sprite: usize) {
        let Some((pixels, frame)) = self.pixels(sprite).zip(self.scene.frame(sprite)) else {
            return;
        };
        self.view
            .moved(pixels.corner)
            .pixels(canvas, pixels.mask.bounds().into(), |x, y| {
                let (x, y) = pixels.lattice.source(x, y);
                frame.color_at(x, y)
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
                theme::stripes(x, y, [theme::TEXT, theme::RED])
            } else {
                theme::CLEAR
            }
        });
    }

    fn draw_shapes(&self, canvas: &mut Canvas, sprite: usize) {
        let world = self.scene.world();
        let mut draw = |shape: Option<Shape>, test: Test| {
            let verdict = self.verdicts[sprite][test as usize];
            let is_faint = self.drawn_side(sprite) < MIN_SIDE_FOR_FULL_LINES
                || (self.is_crowded() && !is_notable(verdict));
            let pen = Pen::for_verdict(verdict);
            if let Some(shape) = shape {
                self.view
                    .shape(canvas, &shape, if is_faint { pen.thin() } else { pen });
            }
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
        let false_hits = self
            .pairs
            .iter()
            .filter(|pair| has_false_hit(pair))
            .map(Pair::sprites);
        let visible = false_hits.filter(|&(a, _)| self.drawn_side(a) >= MIN_SIDE_FOR_DETAILS);
        visible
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

    fn draw_names(&self, canvas: &mut Canvas, sprites: &[usize], labels: &mut Labels) {
        let style = if sprites.len() > FEW_SPRITES {
            Style::NOTE.colored(theme::TEXT)
        } else {
            Style::BODY
        };
        let deserves_name = |&&sprite: &&usize| {
            self.drawn_side(sprite) >= MIN_SIDE_FOR_NAME
                && (sprites.len() <= MAX_NAMES || is_notable(self.verdict(sprite)))
        };
        for &sprite in sprites.iter().filter(deserves_name).take(MAX_NAMES) {
            labels.place(
                canvas,
                self.drawn_rect(sprite),
                style,
                &(self.label)(sprite),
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
