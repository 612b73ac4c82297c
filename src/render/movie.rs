//! Animations that play with their hitboxes, one after another. Lengths here are in picture px.

use super::animations::Clip;
use super::backdrop::Backdrop;
use super::canvas::Canvas;
use super::card::Card;
use super::encode::Showing;
use super::legend::{KeyEntry, MARGIN};
use super::text::Style;
use super::view::{View, scale_to_fit};
use super::{Picture, PictureOptions, legend};
use crate::geometry::Rect;
use crate::parallel;

/// About what a chat or a pull request shows without shrinking it.
const MAX_STAGE: [f64; 2] = [560.0, 380.0];
const MAX_ZOOMED_SIDE: f64 = 1200.0;
const MIN_STAGE_WIDTH: f64 = 380.0;
const INSET: f64 = 10.0;
const CAPTION_HEIGHT: f64 = 40.0;
/// All steps are in memory at once, and may have this many pixels together.
const MAX_PIXELS: f64 = 100e6;

/// One sprite's clips, with the view that they share, so that it stays put between them.
struct Act<'c, 'a> {
    title: &'c str,
    clips: &'c [Clip<'a>],
    subject: Rect,
    scale: f64,
    backdrop: Backdrop,
}

/// `sprites` holds each one's name and clips.
pub(super) fn draw(
    sprites: &[(String, Vec<Clip>)],
    key: &[KeyEntry],
    options: &PictureOptions,
) -> Picture {
    let acts: Vec<Act> = sprites
        .iter()
        .map(|(title, clips)| Act::new(title, clips, options))
        .collect();
    let mut stage = Rect::new(MARGIN, 0.0, MIN_STAGE_WIDTH, 0.0);
    for act in &acts {
        stage.w = stage
            .w
            .max((act.subject.w * act.scale + 2.0 * INSET).ceil());
        stage.h = stage
            .h
            .max((act.subject.h * act.scale + 2.0 * INSET).ceil());
    }
    let width = stage.w + 2.0 * MARGIN;
    let all_clips = acts
        .iter()
        .flat_map(|act| act.clips.iter().map(move |clip| (act, clip)));
    let mut steps: Vec<_> = all_clips
        .flat_map(|(act, clip)| (0..clip.steps.len()).map(move |step| (act, clip, step)))
        .collect();
    let total = steps.len();
    let height = legend::header(width, "", key).bounds().h + stage.h + CAPTION_HEIGHT;
    steps.truncate((MAX_PIXELS / (width * height)) as usize);

    let show = |&(act, clip, step): &(&Act, &Clip, usize)| {
        let header = legend::header(width, act.title, key);
        let page = legend::stack(&[header, act.draw_step(clip, step, stage)]);
        Showing {
            image: page.into_image(options.background),
            milliseconds: clip.steps[step].duration.round() as u32,
        }
    };
    let mut showings: Vec<Showing> = parallel::map(&steps, show);
    if showings.is_empty() {
        showings.push(Showing {
            image: legend::header(width, "Every frame is empty", &[])
                .into_image(options.background),
            milliseconds: 1000,
        });
    }
    let mut picture = Picture::playing(&showings, options.format);
    if steps.len() < total {
        let cause = format!("only the first {} of {total} steps were drawn", steps.len());
        picture.set_notice(cause, Some("give fewer files at a time"));
    }
    picture
}

impl<'c, 'a> Act<'c, 'a> {
    fn new(title: &'c str, clips: &'c [Clip<'a>], options: &PictureOptions) -> Self {
        let cards: Vec<Card> = clips.iter().flat_map(|clip| clip.cards.clone()).collect();
        let subject = Card::subject(&cards);
        let scale = match options.zoom {
            Some(zoom) => {
                f64::from(zoom.max(1)).min(scale_to_fit(subject, MAX_ZOOMED_SIDE, MAX_ZOOMED_SIDE))
            }
            None => scale_to_fit(subject, MAX_STAGE[0], MAX_STAGE[1]),
        };
        let backdrop = Backdrop::for_art(cards.iter().map(|card| card.frame), options.background);
        Self {
            title,
            clips,
            subject,
            scale,
            backdrop,
        }
    }

    fn draw_step(&self, clip: &Clip, step: usize, stage: Rect) -> Canvas {
        let card = &clip.cards[clip.steps[step].frame];
        let mut panel = Canvas::checkered(stage.w, stage.h, self.backdrop);
        let view = View::centered(self.subject, panel.bounds(), self.scale);
        card.draw(&mut panel, view.moved(card.offset).on(self.backdrop));

        let mut canvas = Canvas::new(stage.w + 2.0 * MARGIN, stage.h + CAPTION_HEIGHT);
        canvas.paste(&panel, stage.x, 0.0);
        let place = format!("{} of {}", step + 1, clip.steps.len());
        let room = stage.w - Style::NOTE.width(&place) - MARGIN;
        canvas.text_within(stage.x, stage.h + 8.0, Style::BODY, &clip.name, room);
        canvas.text(
            stage.right() - Style::NOTE.width(&place),
            stage.h + 10.0,
            Style::NOTE,
            &place,
        );
        canvas
    }
}
