//! The picture of a scene's collisions.

use super::canvas::{Canvas, Style};
use super::labels::Labels;
use super::legend::{self, LEAST_WIDTH, LINE, MARGIN, Mark, SAMPLE_WIDTH};
use super::theme::{self, Pen};
use super::view::{View, scale_to_fit};
use super::{Picture, PictureOptions};
use crate::collide::{Pair, Query, Test, Verdict};
use crate::geometry::{Point, Rect, Shape};
use crate::limits::MAX_PICTURE_SIDE;
use crate::mask::{Lattice, Mask, Runs};
use crate::scene::Scene;
use crate::words;

/// Room round the sprites, for their names.
const BORDER: f64 = 44.0;
const MOST_LABELS: usize = 120;
const MOST_ROWS: usize = 10;
/// A sprite smaller than this many picture pixels is drawn as a speck of its verdict's colour.
const SPECK: f64 = 10.0;
const TESTS: [Test; 3] = [Test::Rect, Test::Circle, Test::Pixel];
/// From the least telling to the most. A shape in several pairs shows its most telling verdict.
const RANKED: [Verdict; 5] = [Verdict::Miss, Verdict::Touching, Verdict::FalseHit, Verdict::Hit, Verdict::MissedHit];

fn rank(verdict: Verdict) -> u8 {
    RANKED.iter().position(|&each| each == verdict).unwrap_or(0) as u8
}

fn is_false(pair: &Pair) -> bool {
    TESTS.iter().any(|&test| pair.verdict(test) == Some(Verdict::FalseHit))
}

impl Picture {
    /// The sprites of `scene` with their shapes, marked by the `pairs` that `query` found among them.
    pub fn of_scene(scene: &Scene, query: &Query, pairs: &[Pair], options: &PictureOptions) -> Self {
        let world = scene.world();
        let reach = |sprite: usize| {
            let circle =
                world.circle(sprite).filter(|_| query.runs(Test::Circle)).map(|circle| Shape::Circle(circle).bounds());
            world.rect(sprite).map(|rect| circle.map_or(rect, |circle| circle.union(rect)))
        };
        let crop =
            options.crop.filter(|crop| crop.w > 0.0 && crop.h > 0.0 && (crop.right() + crop.bottom()).is_finite());
        let in_view = |sprite: usize| {
            sprite < world.len() && reach(sprite).is_some_and(|reach| crop.is_none_or(|crop| crop.overlaps(&reach)))
        };
        let sprites: Vec<usize> = (0..world.len()).filter(|&sprite| in_view(sprite)).collect();
        let pairs: Vec<Pair> =
            pairs.iter().copied().filter(|pair| in_view(pair.sprites().0) && in_view(pair.sprites().1)).collect();
        let subject =
            crop.or_else(|| sprites.iter().filter_map(|&sprite| reach(sprite)).reduce(Rect::union)).unwrap_or_default();
        let (scale, notice) = choose_scale(scene, &sprites, subject, options);

        let border = if crop.is_some() { 0.0 } else { BORDER };
        let (width, height) = (subject.w * scale + 2.0 * border, subject.h * scale + 2.0 * border);
        let mut stage = Canvas::checkered(if crop.is_some() { width } else { width.max(LEAST_WIDTH) }, height);
        let view = View::centered(subject, stage.bounds(), scale);
        let mut ranks = vec![[0; 3]; world.len()];
        for (pair, test) in pairs.iter().flat_map(|pair| TESTS.map(|test| (pair, test))) {
            for sprite in <[usize; 2]>::from(pair.sprites()) {
                ranks[sprite][test as usize] = ranks[sprite][test as usize].max(pair.verdict(test).map_or(0, rank));
            }
        }
        let drawing = Drawing { scene, query, view, sprites, pairs, ranks, label: &scene.labels() };
        drawing.draw(&mut stage);
        let width = stage.bounds().w.max(LEAST_WIDTH);
        let page =
            legend::stack(&[&legend::header(width, &drawing.title(), &drawing.key()), &stage, &drawing.table(width)]);
        Self::from_page(&page, notice)
    }
}

fn choose_scale(scene: &Scene, sprites: &[usize], subject: Rect, options: &PictureOptions) -> (f64, Option<String>) {
    let mut sides: Vec<f64> = sprites
        .iter()
        .take(1000)
        .filter_map(|&sprite| scene.world().rect(sprite))
        .map(|rect| rect.w.max(rect.h))
        .collect();
    sides.sort_by(f64::total_cmp);
    let legible =
        (40.0 / sides.get(sides.len() / 2).unwrap_or(&40.0)).ceil().min(scale_to_fit(subject, 2400.0, 2400.0));
    let wanted = options
        .zoom
        .map_or_else(|| scale_to_fit(subject, 1000.0, 720.0).max(legible).max(1.0), |zoom| zoom.max(1).into());
    // The header and the table need some of the page.
    let side =
        if options.zoom.is_some() || options.crop.is_some() { f64::from(MAX_PICTURE_SIDE) - 600.0 } else { 4000.0 };
    if subject.w.max(subject.h) * wanted <= side {
        return (wanted, None);
    }
    let scale = scale_to_fit(subject, side, side);
    let size = if scale >= 1.0 { format!("zoom {scale}") } else { format!("1:{}", words::number(1.0 / scale, 1)) };
    (
        scale,
        Some(format!(
            "the scene was scaled down to {size} to fit the picture; --crop X,Y,W,H shows a part at full detail"
        )),
    )
}

struct Drawing<'a> {
    scene: &'a Scene,
    query: &'a Query,
    view: View,
    sprites: Vec<usize>,
    pairs: Vec<Pair>,
    /// For each sprite of the scene and each test, an index into [`RANKED`].
    ranks: Vec<[u8; 3]>,
    label: &'a dyn Fn(usize) -> String,
}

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
        Some(Turned { corner: self.scene.world().position(sprite)? + lattice.corner, lattice, mask })
    }

    fn on_stage(&self, sprite: usize) -> Rect {
        self.view.rect(self.scene.world().rect(sprite).unwrap_or_default())
    }

    fn side(&self, sprite: usize) -> f64 {
        self.on_stage(sprite).w.max(self.on_stage(sprite).h)
    }

    fn worst_rank(&self, sprite: usize) -> u8 {
        self.ranks[sprite].into_iter().max().unwrap_or(0)
    }

    fn draw(&self, stage: &mut Canvas) {
        let (mut large, mut specks): (Vec<usize>, Vec<usize>) =
            self.sprites.iter().partition(|&&sprite| self.side(sprite) >= SPECK);
        for &sprite in &large {
            if let Some((turned, frame)) = self.turned(sprite).zip(self.scene.frame(sprite)) {
                self.view.moved(turned.corner).pixels(stage, turned.mask.bounds().into(), |x, y| {
                    let (x, y) = turned.lattice.source(x, y);
                    frame.color_at(x, y)
                });
            }
        }
        specks.sort_by_key(|&sprite| self.worst_rank(sprite));
        for sprite in specks {
            let color = Some(self.worst_rank(sprite))
                .filter(|&rank| rank > 0)
                .map_or(theme::RULE, |rank| Pen::for_verdict(RANKED[rank as usize]).color);
            stage.fill(self.on_stage(sprite), color);
        }
        let visible = |pair: &&Pair| self.side(pair.sprites().0).min(self.side(pair.sprites().1)) >= SPECK;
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
        let Some((first, second)) = self.turned(a).zip(self.turned(b)) else { return };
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
        for (test, shape) in
            [(Test::Circle, world.circle(sprite).map(Shape::Circle)), (Test::Rect, world.rect(sprite).map(Shape::Rect))]
        {
            let shown = self.query.runs(test) || test == Test::Rect && !self.query.runs(Test::Circle);
            let rank = self.ranks[sprite][if self.query.runs(test) { test } else { Test::Pixel } as usize];
            let mut pen = Pen::for_verdict(RANKED[rank as usize]);
            if side < 48.0 || crowded && rank <= 1 {
                pen = pen.thin();
            }
            if let Some(shape) = shape.filter(|_| shown) {
                self.view.shape(stage, &shape, pen);
            }
        }
        let turned = (side >= 40.0 && !crowded).then(|| self.turned(sprite)).flatten();
        if let Some((extremes, corner)) = turned.and_then(|turned| Some((turned.mask.extremes()?, turned.corner))) {
            self.view.moved(corner).extremes(stage, extremes, if side >= 100.0 { 8.0 } else { 5.0 });
        }
    }

    fn names_and_gaps(&self, stage: &mut Canvas, sprites: &[usize]) {
        let mut labels = Labels::default();
        labels.art = sprites.iter().take(5000).map(|&sprite| self.on_stage(sprite)).collect();
        let style = if sprites.len() > 12 { Style::NOTE.colored(theme::TEXT) } else { Style::BODY };

        let mut gaps = Vec::new();
        for (a, b) in self
            .pairs
            .iter()
            .filter(|pair| is_false(pair))
            .map(Pair::sprites)
            .filter(|&(a, _)| self.side(a) >= 40.0)
            .take(60)
        {
            let Some((first, second)) = self.turned(a).zip(self.turned(b)) else { continue };
            let nearest = Runs::of(&first.mask).nearest(&Runs::of(&second.mask), second.corner - first.corner);
            if let Some(ends) = nearest.filter(|[from, to]| from != to) {
                let view = self.view.moved(first.corner);
                view.span(stage, ends, theme::YELLOW);
                gaps.push((Rect::around(&ends.map(|end| view.point(end))), (ends[1] - ends[0]).length()));
            }
        }
        if sprites.len() <= 12 {
            for (span, gap) in gaps {
                let middle = Rect { x: span.center().x, y: span.center().y, w: 0.0, h: 0.0 };
                labels.place(
                    stage,
                    middle,
                    Style::NOTE.colored(theme::YELLOW),
                    &format!("{} px", words::number(gap, 1)),
                );
            }
        }
        let named = sprites.iter().filter(|&&sprite| {
            self.side(sprite) >= 16.0 && (sprites.len() <= MOST_LABELS || self.worst_rank(sprite) > 1)
        });
        named
            .take(MOST_LABELS)
            .for_each(|&sprite| labels.place(stage, self.on_stage(sprite), style, &(self.label)(sprite)));
    }

    fn title(&self) -> String {
        let tally = |test: Test| {
            let hits = self.pairs.iter().filter(|pair| pair.hit(test) == Some(true)).count();
            match self.pairs.iter().filter(|pair| pair.verdict(test) == Some(Verdict::FalseHit)).count() {
                0 => format!("{hits} by {}", test.name()),
                wrong => format!("{hits} by {} ({wrong} false)", test.name()),
            }
        };
        let tallies: Vec<String> = TESTS.into_iter().filter(|&test| self.query.runs(test)).map(tally).collect();
        let sprites = words::count(self.sprites.len(), "sprite");
        if self.pairs.is_empty() {
            format!("{sprites}, no collisions")
        } else {
            format!("{sprites}. Hits: {}", tallies.join(", "))
        }
    }

    fn key(&self) -> Vec<(Mark, String)> {
        let checked = self.query.runs(Test::Pixel);
        let occurs = |verdict: Verdict| self.ranks.iter().flatten().any(|&other| other == rank(verdict));
        let lines = [
            (Verdict::Hit, if checked { "true hit" } else { "hit" }, true),
            (Verdict::FalseHit, "false hit", checked),
            (Verdict::Touching, "touching", occurs(Verdict::Touching)),
            (Verdict::MissedHit, "missed hit", occurs(Verdict::MissedHit)),
            (Verdict::Miss, "no hit", true),
        ];
        let lines = lines.map(|(verdict, meaning, shown)| (Mark::Line(Pen::for_verdict(verdict)), meaning, shown));
        let marks = [
            (Mark::Area(theme::TEXT, theme::RED), "shared pixels", checked),
            (Mark::Extreme, "extreme pixel", self.sprites.len() <= 100),
        ];
        lines
            .into_iter()
            .chain(marks)
            .filter(|entry| entry.2)
            .map(|(mark, meaning, _)| (mark, meaning.into()))
            .collect()
    }

    /// The verdicts of the most telling pairs.
    fn table(&self, width: f64) -> Canvas {
        let mut rows = self.pairs.clone();
        if rows.len() > MOST_ROWS {
            rows.sort_by_key(|pair| {
                std::cmp::Reverse(TESTS.iter().filter_map(|&test| pair.verdict(test)).map(rank).max())
            });
            // Half the rows are kept for false hits, which true ones would otherwise crowd out.
            let (wrong, others): (Vec<Pair>, Vec<Pair>) = rows.into_iter().partition(is_false);
            let room = (MOST_ROWS / 2).max(MOST_ROWS.saturating_sub(wrong.len()));
            rows = others.into_iter().take(room).chain(wrong).take(MOST_ROWS).collect();
        }
        let hidden = self.pairs.len() - rows.len();
        let lines = if rows.is_empty() { 0 } else { rows.len() + 1 + usize::from(hidden > 0) };
        let mut canvas = Canvas::new(width, if lines == 0 { 0.0 } else { lines as f64 * LINE + MARGIN + 4.0 });
        let room = (width - 2.0 * MARGIN - 500.0).min(420.0);
        let name = |sprite: usize| Style::BODY.shortened(&(self.label)(sprite), (room - 44.0) / 2.0);
        let names: Vec<String> =
            rows.iter().map(|pair| format!("{} + {}", name(pair.sprites().0), name(pair.sprites().1))).collect();
        let first_column = MARGIN + names.iter().map(|pair| Style::BODY.width(pair)).fold(0.0, f64::max) + 24.0;
        let contacts = self.scene.world().contacts(&rows);
        for (test, x) in TESTS
            .into_iter()
            .filter(|&test| self.query.runs(test) && lines > 0)
            .zip((0..).map(|column| first_column + f64::from(column) * 150.0))
        {
            canvas.text(x, 14.0, Style::NOTE, test.name());
            for ((pair, contact), y) in rows.iter().zip(&contacts).zip((1..).map(|row| 12.0 + f64::from(row) * LINE)) {
                let verdict = pair.verdict(test).unwrap_or(Verdict::Miss);
                Mark::Line(Pen::for_verdict(verdict)).draw(&mut canvas, x, y);
                let detail = match (test, verdict) {
                    (Test::Pixel, Verdict::Hit) => format!(", {} px² shared", words::number(contact.overlap, 2)),
                    (Test::Pixel, _) => format!(", {} px apart", words::number(contact.gap, 1)),
                    _ => String::new(),
                };
                canvas.text(x + SAMPLE_WIDTH, y, Style::BODY, &format!("{verdict}{detail}"));
            }
        }
        for (pair, row) in names.iter().zip(1..) {
            canvas.text(MARGIN, 12.0 + f64::from(row) * LINE, Style::BODY, pair);
        }
        if hidden > 0 {
            canvas.text(
                MARGIN,
                14.0 + (lines - 1) as f64 * LINE,
                Style::NOTE,
                &format!("and {}", words::count(hidden, "more pair")),
            );
        }
        canvas
    }
}
