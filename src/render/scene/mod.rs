//! The picture of a scene's collisions.

mod captions;
mod drawing;
mod stage;

use super::canvas::Canvas;
use super::legend::{self, LEAST_WIDTH};
use super::view::{View, scale_to_fit};
use super::{Picture, PictureOptions};
use crate::collide::{Pair, Query, Test};
use crate::geometry::{Rect, Shape};
use crate::limits::MAX_PICTURE_SIDE;
use crate::scene::Scene;
use crate::words;
use drawing::{Drawing, rank};

/// Room round the sprites, for their names.
const BORDER: f64 = 44.0;

impl Picture {
    /// The sprites of `scene` with their shapes, marked by the `pairs` that `query` found among them.
    pub fn of_scene(
        scene: &Scene,
        query: &Query,
        pairs: &[Pair],
        options: &PictureOptions,
    ) -> Self {
        let world = scene.world();
        let reach = |sprite: usize| {
            let circle = world
                .circle(sprite)
                .filter(|_| query.runs(Test::Circle))
                .map(|circle| Shape::Circle(circle).bounds());
            world
                .rect(sprite)
                .map(|rect| circle.map_or(rect, |circle| circle.union(rect)))
        };
        let crop = options.crop.filter(|crop| {
            crop.w > 0.0 && crop.h > 0.0 && (crop.right() + crop.bottom()).is_finite()
        });
        let in_view = |sprite: usize| {
            sprite < world.len()
                && reach(sprite).is_some_and(|reach| crop.is_none_or(|crop| crop.overlaps(&reach)))
        };
        let sprites: Vec<usize> = (0..world.len()).filter(|&sprite| in_view(sprite)).collect();
        let pairs: Vec<Pair> = pairs
            .iter()
            .copied()
            .filter(|pair| in_view(pair.sprites().0) && in_view(pair.sprites().1))
            .collect();
        let subject = crop
            .or_else(|| {
                sprites
                    .iter()
                    .filter_map(|&sprite| reach(sprite))
                    .reduce(Rect::union)
            })
            .unwrap_or_default();
        let (scale, notice) = choose_scale(scene, &sprites, subject, options);

        let border = if crop.is_some() { 0.0 } else { BORDER };
        let (width, height) = (
            subject.w * scale + 2.0 * border,
            subject.h * scale + 2.0 * border,
        );
        let mut stage = Canvas::checkered(
            if crop.is_some() {
                width
            } else {
                width.max(LEAST_WIDTH)
            },
            height,
        );
        let view = View::centered(subject, stage.bounds(), scale);
        let mut ranks = vec![[0; 3]; world.len()];
        for (pair, test) in pairs
            .iter()
            .flat_map(|pair| Test::ALL.map(|test| (pair, test)))
        {
            for sprite in <[usize; 2]>::from(pair.sprites()) {
                ranks[sprite][test as usize] =
                    ranks[sprite][test as usize].max(pair.verdict(test).map_or(0, rank));
            }
        }
        let drawing = Drawing {
            scene,
            query,
            view,
            sprites,
            pairs,
            ranks,
            label: &scene.labels(),
        };
        drawing.draw(&mut stage);
        let width = stage.bounds().w.max(LEAST_WIDTH);
        let page = legend::stack(&[
            &legend::header(width, &drawing.title(), &drawing.key()),
            &stage,
            &drawing.table(width),
        ]);
        Self::from_page(&page, notice)
    }
}

fn choose_scale(
    scene: &Scene,
    sprites: &[usize],
    subject: Rect,
    options: &PictureOptions,
) -> (f64, Option<String>) {
    let mut sides: Vec<f64> = sprites
        .iter()
        .take(1000)
        .filter_map(|&sprite| scene.world().rect(sprite))
        .map(|rect| rect.w.max(rect.h))
        .collect();
    sides.sort_by(f64::total_cmp);
    let legible = (40.0 / sides.get(sides.len() / 2).unwrap_or(&40.0))
        .ceil()
        .min(scale_to_fit(subject, 2400.0, 2400.0));
    let wanted = options.zoom.map_or_else(
        || scale_to_fit(subject, 1000.0, 720.0).max(legible).max(1.0),
        |zoom| zoom.max(1).into(),
    );
    // The header and the table need some of the page.
    let side = if options.zoom.is_some() || options.crop.is_some() {
        f64::from(MAX_PICTURE_SIDE) - 600.0
    } else {
        4000.0
    };
    if subject.w.max(subject.h) * wanted <= side {
        return (wanted, None);
    }
    let scale = scale_to_fit(subject, side, side);
    let size = if scale >= 1.0 {
        format!("zoom {scale}")
    } else {
        format!("1:{}", words::number(1.0 / scale, 1))
    };
    (
        scale,
        Some(format!(
            "the scene was scaled down to {size} to fit the picture; --crop X,Y,W,H shows a part at full detail"
        )),
    )
}
