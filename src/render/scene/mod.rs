//! The picture of a scene's collisions. Sizes here are in picture px.

mod captions;
mod drawing;
mod insets;
mod sprites;

use drawing::{Drawing, most_telling_verdicts};

use super::backdrop::{Backdrop, Background};
use super::canvas::Canvas;
use super::text::Names;
use super::view::{View, scale_to_fit};
use super::{Picture, PictureOptions, legend};
use crate::collide::{Pair, Query, Test, World};
use crate::format::number;
use crate::geometry::{Rect, Shape};
use crate::limits::MAX_PICTURE_SIDE;
use crate::scene::Scene;
use crate::sorting::middle;
use crate::source::Frame;

/// Room round the sprites, for their names.
const BORDER: f64 = 44.0;
/// A scene is enlarged to fill about this much of a screen.
const PREFERRED_WIDTH: f64 = 1000.0;
const PREFERRED_HEIGHT: f64 = 720.0;
/// It is enlarged further until a typical sprite has this size, as long as it stays within the
/// second.
const LEGIBLE_SPRITE_SIDE: f64 = 40.0;
const MAX_ENLARGED_SIDE: f64 = 2400.0;
/// The typical sprite is the median of the first so many.
const SAMPLED_SPRITES: usize = 1000;
/// A scene is shrunk to fit this. One with a zoom or a crop may take all that the header and the
/// table leave of the largest page.
const MAX_SIDE: f64 = 4000.0;
const MAX_ASKED_SIDE: f64 = MAX_PICTURE_SIDE as f64 - 1000.0;
/// Beside a larger scene, the insets and the title that hold the answer would be lost.
const MAX_SIDE_WITH_FOCUS: f64 = 1700.0;
/// A large scene's table also has numbers and positions, and its title a hint.
const LARGE_EXTRA_WIDTH: f64 = 340.0;

impl Picture {
    /// The sprites of `scene` with their shapes, marked by the `pairs` that `query` found among
    /// them.
    pub fn of_scene(
        scene: &Scene,
        query: &Query,
        pairs: &[Pair],
        options: &PictureOptions,
    ) -> Self {
        let world = scene.world();
        let is_usable = |crop: &Rect| {
            crop.w > 0.0 && crop.h > 0.0 && (crop.right() + crop.bottom()).is_finite()
        };
        let crop = options.crop.filter(is_usable);
        let extent = |sprite: usize| drawn_extent(world, query, sprite);
        let is_in_view = |sprite: usize| {
            extent(sprite).is_some_and(|extent| crop.is_none_or(|crop| crop.overlaps(&extent)))
        };
        let sprites: Vec<usize> = (0..world.len())
            .filter(|&sprite| is_in_view(sprite))
            .collect();
        // A sprite is hit even if what hits it is out of view.
        let concerns_the_view = |pair: &Pair| {
            let (a, b) = pair.sprites();
            a.max(b) < world.len() && (is_in_view(a) || is_in_view(b))
        };
        let found: Vec<Pair> = pairs.iter().copied().filter(concerns_the_view).collect();
        let is_large = sprites.len() > sprites::FEW_SPRITES;
        let pairs: Vec<Pair> = found
            .iter()
            .copied()
            .filter(|pair| !(is_large && scene.is_among_tiles(pair)))
            .collect();
        let verdicts = most_telling_verdicts(&pairs);
        let numbered = if is_large {
            captions::most_telling_pairs(scene, &pairs)
        } else {
            Vec::new()
        };
        // With nothing found and nothing asked about, the scene itself is the answer.
        let focus =
            (is_large && (!found.is_empty() || scene.smaller_group().is_some())).then(|| {
                let asked_about = scene.smaller_group().unwrap_or_default();
                verdicts.keys().chain(asked_about).copied().collect()
            });
        let mut frames: Vec<&Frame> = sprites
            .iter()
            .filter_map(|&sprite| scene.frame(sprite))
            .collect();
        frames.dedup_by(|a, b| std::ptr::eq(*a, *b));
        // A level's dark tiles are told by their neighbours, and need no lighter ground.
        let background = match options.background {
            Background::Auto if is_large && scene.is_level() => Background::Dark,
            asked => asked,
        };
        let backdrop = Backdrop::for_art(frames, background);

        let whole_scene = || {
            sprites
                .iter()
                .filter_map(|&sprite| extent(sprite))
                .reduce(Rect::union)
        };
        let subject = crop.or_else(whole_scene).unwrap_or_default();
        let mut picture = Self::default();
        let scale = picture.choose_scale(world, &sprites, subject, focus.is_some(), options);
        let least_width =
            captions::least_width(query) + if is_large { LARGE_EXTRA_WIDTH } else { 0.0 };
        let mut canvas = match crop {
            Some(_) => Canvas::checkered(subject.w * scale, subject.h * scale, backdrop),
            None => Canvas::checkered(
                (subject.w * scale + 2.0 * BORDER).max(least_width),
                subject.h * scale + 2.0 * BORDER,
                backdrop,
            ),
        };
        let label = scene.labels();
        let names = Names::of(
            sprites
                .iter()
                .take(SAMPLED_SPRITES)
                .map(|&sprite| label(sprite)),
        );
        let drawing = Drawing {
            scene,
            query,
            view: View::centered(subject, canvas.bounds(), scale).on(backdrop),
            verdicts,
            focus,
            numbered,
            sprites,
            pairs,
            label: &label,
            names: &names,
        };
        drawing.draw(&mut canvas);

        let width = canvas.bounds().w.max(least_width);
        let header = legend::header(
            width,
            &drawing.title(&found, crop.is_some()),
            &drawing.key(),
        );
        let mut parts = vec![header, canvas, drawing.table(width)];
        if !drawing.numbered.is_empty() {
            parts.insert(1, drawing.insets(width, backdrop));
        }
        picture.add_page(legend::stack(&parts), options);
        picture
    }

    /// Sets the notice if the scene has to be smaller than is wanted.
    fn choose_scale(
        &mut self,
        world: &World,
        sprites: &[usize],
        subject: Rect,
        has_focus: bool,
        options: &PictureOptions,
    ) -> f64 {
        let wanted = match options.zoom {
            Some(zoom) => zoom.max(1).into(),
            None => legible_scale(world, sprites, subject),
        };
        let max_side = if options.zoom.is_some() || options.crop.is_some() {
            MAX_ASKED_SIDE
        } else if has_focus {
            MAX_SIDE_WITH_FOCUS
        } else {
            MAX_SIDE
        };
        if subject.longer_side() * wanted <= max_side {
            return wanted;
        }
        let scale = scale_to_fit(subject, max_side, max_side);
        // Less enlargement than would be nice is no loss.
        if scale >= 1.0 && options.zoom.is_none() {
            return scale;
        }
        let size = if scale >= 1.0 {
            format!("zoom {scale}")
        } else {
            format!("1:{}", number(1.0 / scale, 1))
        };
        let fix = "--crop X,Y,W,H shows a part at full detail";
        self.set_notice(
            format!("the scene was scaled down to {size} to fit the picture"),
            Some(fix),
        );
        scale
    }
}

/// The rect around all that is drawn for a sprite, or `None` if that is nothing.
fn drawn_extent(world: &World, query: &Query, sprite: usize) -> Option<Rect> {
    let circle = world.circle(sprite).filter(|_| query.runs(Test::Circle));
    let hitbox = query
        .runs(Test::Hitbox)
        .then(|| world.hitbox(sprite)?.bounds());
    let rects = [
        world.rect(sprite),
        circle.map(|circle| Shape::Circle(circle).bounds()),
        hitbox.flatten(),
    ];
    rects.into_iter().flatten().reduce(Rect::union)
}

fn legible_scale(world: &World, sprites: &[usize], subject: Rect) -> f64 {
    let rects = sprites
        .iter()
        .take(SAMPLED_SPRITES)
        .filter_map(|&sprite| world.rect(sprite));
    let median = middle(rects.map(|rect| rect.longer_side())).unwrap_or(LEGIBLE_SPRITE_SIDE);
    let for_sprites = (LEGIBLE_SPRITE_SIDE / median).ceil().min(scale_to_fit(
        subject,
        MAX_ENLARGED_SIDE,
        MAX_ENLARGED_SIDE,
    ));
    scale_to_fit(subject, PREFERRED_WIDTH, PREFERRED_HEIGHT)
        .max(for_sprites)
        .max(1.0)
}
