//! The most telling pairs of a large scene, each enlarged. Sizes here are in picture px.

use super::captions::describe;
use super::drawing::{Drawing, most_telling_verdicts};
use crate::collide::{Pair, Verdict};
use crate::format::number;
use crate::geometry::{Point, Rect};
use crate::render::backdrop::Backdrop;
use crate::render::canvas::Canvas;
use crate::render::legend::MARGIN;
use crate::render::text::Style;
use crate::render::view::{View, scale_to_fit};

const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 240.0;
const NAME_WIDTH: f64 = 145.0;
const GUTTER: f64 = 14.0;
const LINE_HEIGHT: f64 = 19.0;
const MAX_INSETS: usize = 5;
/// An inset shows this share of the smaller sprite's side round where the two meet.
const SURROUNDINGS: f64 = 0.35;
/// It shows the whole of a sprite that is up to this many times as large as that part.
const MAX_WHOLE_RATIO: f64 = 3.0;

impl Drawing<'_> {
    /// A row of as many as fit in `width`.
    pub(super) fn insets(&self, width: f64, backdrop: Backdrop) -> Canvas {
        let fitting = ((width - 2.0 * MARGIN + GUTTER) / (WIDTH + GUTTER)) as usize;
        let pairs = &self.numbered[..self.numbered.len().min(fitting).min(MAX_INSETS)];
        let captions: Vec<Vec<String>> = pairs
            .iter()
            .zip(1..)
            .map(|(pair, number)| self.caption(pair, number))
            .collect();
        let Some(lines) = captions.iter().map(Vec::len).max() else {
            return Canvas::new(width, 0.0);
        };
        let mut canvas = Canvas::new(width, HEIGHT + lines as f64 * LINE_HEIGHT + MARGIN);
        for (column, (pair, caption)) in pairs.iter().zip(&captions).enumerate() {
            let left = MARGIN + column as f64 * (WIDTH + GUTTER);
            canvas.paste(&self.inset(pair, backdrop), left, 0.0);
            for (line, text) in caption.iter().enumerate() {
                let style = if line == 0 { Style::BOLD } else { Style::NOTE };
                let top = HEIGHT + 4.0 + line as f64 * LINE_HEIGHT;
                canvas.text_within(left, top, style, text, WIDTH);
            }
        }
        canvas
    }

    fn inset(&self, pair: &Pair, backdrop: Backdrop) -> Canvas {
        let (a, b) = pair.sprites();
        let rects = [a, b].map(|sprite| self.scene.bounds(sprite));
        let smaller_side = rects[0].longer_side().min(rects[1].longer_side());
        let around = self
            .scene
            .meeting_area(pair)
            .grown(SURROUNDINGS * smaller_side);
        let is_small = |rect: &Rect| rect.longer_side() <= MAX_WHOLE_RATIO * around.longer_side();
        let subject = rects.into_iter().filter(is_small).fold(around, Rect::union);

        let mut canvas = Canvas::checkered(WIDTH, HEIGHT, backdrop);
        let scale = scale_to_fit(subject, WIDTH - GUTTER, HEIGHT - GUTTER);
        let view = View::centered(subject, canvas.bounds(), scale).on(backdrop);
        let is_in_view = |&sprite: &usize| {
            view.rect(self.scene.bounds(sprite))
                .overlaps(&canvas.bounds())
        };
        let close_up = Drawing {
            view,
            sprites: (0..self.scene.world().len()).filter(is_in_view).collect(),
            pairs: vec![*pair],
            focus: Some([a, b].into()),
            numbered: Vec::new(),
            verdicts: most_telling_verdicts(&[*pair]),
            ..*self
        };
        close_up.draw(&mut canvas);
        canvas
    }

    fn caption(&self, pair: &Pair, place_in_list: usize) -> Vec<String> {
        let (a, b) = pair.sprites();
        let contact = self.scene.world().contacts(&[*pair])[0];
        let verdicts = self
            .tests()
            .filter_map(|test| Some((test, pair.verdict(test)?)));
        let mut telling: Vec<_> = verdicts
            .filter(|&(_, verdict)| verdict != Verdict::Miss)
            .collect();
        // Shapes that agree with the pixels are no news.
        if telling.iter().all(|&(_, verdict)| verdict == Verdict::Hit) {
            telling.drain(..telling.len().saturating_sub(1));
        }
        let words: Vec<String> = telling
            .iter()
            .map(|&(test, verdict)| {
                format!("{}: {}", test.name(), describe(test, verdict, &contact))
            })
            .collect();
        let Point { x, y } = self.scene.position_of(pair);
        let [first, second] = [a, b].map(|sprite| self.name(sprite, Style::BOLD, NAME_WIDTH));
        let mut lines = vec![
            format!("{place_in_list}. {first} + {second}"),
            words.join("; "),
            format!("at {},{}", number(x, 0), number(y, 0)),
        ];
        for sprite in [a, b] {
            lines.extend(
                self.scene
                    .place(sprite)
                    .map(|place| format!("{}: layer {place}", self.scene.name(sprite))),
            );
        }
        lines
    }
}
