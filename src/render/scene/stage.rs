//! The sprites, their shapes and their names.

use super::drawing::{Drawing, RANKED, is_false};
use crate::collide::{Pair, Test};
use crate::geometry::{Point, Rect, Shape};
use crate::mask::{Lattice, Mask, Runs};
use crate::render::canvas::{Canvas, Style};
use crate::render::labels::Labels;
use crate::render::theme::{self, Pen};
use crate::words;

const MOST_LABELS: usize = 120;
/// A sprite smaller than this many picture pixels is drawn as a speck of its verdict's colour.
const SPECK: f64 = 10.0;

/// A sprite's transformed pixels, and where their canvas lies in the scene.
struct Turned {
    lattice: Lattice,
    mask: Mask,
    corner: Point,
}

impl Turned {
    fn is_solid(&self, point: Point) -> bool {
        let Point { x, y } = point - self.corner;
        x >= 0.0 && y >= 0.0 && self.mask.get(x as u32, y as u32)
    }
}

impl Drawing<'_> {
    fn turned(&self, sprite: usize) -> Option<Turned> {
        let (lattice, mask) = self.scene.world().body_of(sprite)?.turned()?;
        Some(Turned {
            corner: self.scene.world().position(sprite)? + lattice.corner,
            lattice,
            mask,
        })
    }

    fn on_stage(&self, sprite: usize) -> Rect {
        self.view
            .rect(self.scene.world().rect(sprite).unwrap_or_default())
    }

    fn side(&self, sprite: usize) -> f64 {
        self.on_stage(sprite).w.max(self.on_stage(sprite).h)
    }

    fn worst_rank(&self, sprite: usize) -> u8 {
        self.ranks[sprite].into_iter().max().unwrap_or(0)
    }

    pub(super) fn draw(&self, stage: &mut Canvas) {
        let (mut large, mut specks): (Vec<usize>, Vec<usize>) = self
            .sprites
            .iter()
            .partition(|&&sprite| self.side(sprite) >= SPECK);
        for &sprite in &large {
            if let Some((turned, frame)) = self.turned(sprite).zip(self.scene.frame(sprite)) {
                self.view.moved(turned.corner).pixels(
                    stage,
                    turned.mask.bounds().into(),
                    |x, y| {
                        let (x, y) = turned.lattice.source(x, y);
                        frame.color_at(x, y)
                    },
                );
            }
        }
        specks.sort_by_key(|&sprite| self.worst_rank(sprite));
        for sprite in specks {
            let color = Some(self.worst_rank(sprite))
                .filter(|&rank| rank > 0)
                .map_or(theme::RULE, |rank| {
                    Pen::for_verdict(RANKED[rank as usize]).color
                });
            stage.fill(self.on_stage(sprite), color);
        }
        let visible =
            |pair: &&Pair| self.side(pair.sprites().0).min(self.side(pair.sprites().1)) >= SPECK;
        self.pairs
            .iter()
            .filter(|pair| pair.hit(Test::Pixel) == Some(true))
            .filter(visible)
            .take(50_000)
            .for_each(|pair| self.shared_pixels(stage, pair));
        large.sort_by_key(|&sprite| self.worst_rank(sprite));
        large.iter().for_each(|&sprite| self.shapes(stage, sprite));
        large.sort_by_key(|&sprite| std::cmp::Reverse(self.worst_rank(sprite)));
        self.names_and_gaps(stage, &large);
    }

    fn shared_pixels(&self, stage: &mut Canvas, pair: &Pair) {
        let (a, b) = pair.sprites();
        let Some((first, second)) = self.turned(a).zip(self.turned(b)) else {
            return;
        };
        let smaller = if self.side(a) < self.side(b) { a } else { b };
        stage.shade(self.on_stage(smaller), |x, y| {
            let point = self.view.source(x, y);
            if first.is_solid(point) && second.is_solid(point) {
                theme::stripes(x, y, theme::TEXT, theme::RED)
            } else {
                [0; 4].into()
            }
        });
    }

    fn shapes(&self, stage: &mut Canvas, sprite: usize) {
        let (world, side) = (self.scene.world(), self.side(sprite));
        let crowded = self.sprites.len() > 100;
        for (test, shape) in [
            (Test::Circle, world.circle(sprite).map(Shape::Circle)),
            (Test::Rect, world.rect(sprite).map(Shape::Rect)),
        ] {
            let shown =
                self.query.runs(test) || test == Test::Rect && !self.query.runs(Test::Circle);
            let rank = self.ranks[sprite][if self.query.runs(test) {
                test
            } else {
                Test::Pixel
            } as usize];
            let mut pen = Pen::for_verdict(RANKED[rank as usize]);
            if side < 48.0 || crowded && rank <= 1 {
                pen = pen.thin();
            }
            if let Some(shape) = shape.filter(|_| shown) {
                self.view.shape(stage, &shape, pen);
            }
        }
        let turned = (side >= 40.0 && !crowded)
            .then(|| self.turned(sprite))
            .flatten();
        if let Some((extremes, corner)) =
            turned.and_then(|turned| Some((turned.mask.extremes()?, turned.corner)))
        {
            self.view.moved(corner).extremes(
                stage,
                extremes,
                if side >= 100.0 { 8.0 } else { 5.0 },
            );
        }
    }

    fn names_and_gaps(&self, stage: &mut Canvas, sprites: &[usize]) {
        let mut labels = Labels::default();
        labels.art = sprites
            .iter()
            .take(5000)
            .map(|&sprite| self.on_stage(sprite))
            .collect();
        let style = if sprites.len() > 12 {
            Style::NOTE.colored(theme::TEXT)
        } else {
            Style::BODY
        };

        let mut gaps = Vec::new();
        for (a, b) in self
            .pairs
            .iter()
            .filter(|pair| is_false(pair))
            .map(Pair::sprites)
            .filter(|&(a, _)| self.side(a) >= 40.0)
            .take(60)
        {
            let Some((first, second)) = self.turned(a).zip(self.turned(b)) else {
                continue;
            };
            let nearest = Runs::of(&first.mask)
                .nearest(&Runs::of(&second.mask), second.corner - first.corner);
            if let Some(ends) = nearest.filter(|[from, to]| from != to) {
                let view = self.view.moved(first.corner);
                view.span(stage, ends, theme::YELLOW);
                gaps.push((
                    Rect::around(&ends.map(|end| view.point(end))),
                    (ends[1] - ends[0]).length(),
                ));
            }
        }
        if sprites.len() <= 12 {
            for (span, gap) in gaps {
                let middle = Rect {
                    x: span.center().x,
                    y: span.center().y,
                    w: 0.0,
                    h: 0.0,
                };
                labels.place(
                    stage,
                    middle,
                    Style::NOTE.colored(theme::YELLOW),
                    &format!("{} px", words::number(gap, 1)),
                );
            }
        }
        let named = sprites.iter().filter(|&&sprite| {
            self.side(sprite) >= 16.0
                && (sprites.len() <= MOST_LABELS || self.worst_rank(sprite) > 1)
        });
        named.take(MOST_LABELS).for_each(|&sprite| {
            labels.place(stage, self.on_stage(sprite), style, &(self.label)(sprite))
        });
    }
}
