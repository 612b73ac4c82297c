//! A sprite's frames, gathered by animation. Lengths here are in picture px.

use super::PictureOptions;
use super::card::Card;
use super::gallery::{Gallery, MAX_SECTION_WIDTH};
use super::theme::Pen;
use super::view::scale_to_fit;
use crate::format::{count, number};
use crate::geometry::{Point, ShapeKind};
use crate::hitboxes::roles::Stack;
use crate::source::{Animation, Source, Step};

/// A sprite's widest and tallest rows are enlarged up to about this size.
const MAX_CARD: [f64; 2] = [340.0, 280.0];
/// They are made smaller to keep a long animation to one row, but not below this share of that.
const MIN_CARD_SHARE: f64 = 0.75;

/// One animation, or the frames that are in none.
pub(super) struct Clip<'a> {
    pub(super) name: String,
    /// One for each of its frames.
    pub(super) cards: Vec<Card<'a>>,
    /// With indices into `cards`.
    pub(super) steps: Vec<Step>,
    pub(super) is_animation: bool,
}

/// `cards` has one for each frame of `source`. Those of an animation also get its stable shapes.
pub(super) fn clips<'a>(source: &Source, cards: &[Card<'a>], kinds: &[ShapeKind]) -> Vec<Clip<'a>> {
    let mut cards = cards.to_vec();
    // Frames of different sizes meet at their origins.
    for card in &mut cards {
        let origin = card
            .frame
            .pivot
            .unwrap_or_default()
            .scaled(Point::of_size(card.frame.mask.size()));
        card.offset = Point::new(-origin.x.round(), -origin.y.round());
    }
    let mut is_spare: Vec<bool> = cards
        .iter()
        .map(|card| !card.frame.mask.is_empty())
        .collect();
    let mut clips = Vec::new();
    for animation in &source.animations {
        for &frame in &animation.frames {
            is_spare[frame] = false;
        }
        clips.push(Clip::of_animation(source, animation, &cards, kinds));
    }
    let marked = cards.into_iter().zip(is_spare);
    let spare: Vec<Card> = marked
        .filter_map(|(card, is_spare)| is_spare.then_some(card))
        .collect();
    if !spare.is_empty() {
        let step = |(frame, card): (usize, &Card)| Step {
            frame,
            duration: card.frame.shown_for(),
        };
        clips.push(Clip {
            name: if clips.is_empty() {
                "all frames"
            } else {
                "in no animation"
            }
            .into(),
            steps: spare.iter().enumerate().map(step).collect(),
            cards: spare,
            is_animation: false,
        });
    }
    clips
}

impl<'a> Clip<'a> {
    fn of_animation(
        source: &Source,
        animation: &Animation,
        all: &[Card<'a>],
        kinds: &[ShapeKind],
    ) -> Self {
        let mut cards: Vec<Card> = animation
            .frames
            .iter()
            .map(|&frame| all[frame].clone())
            .collect();
        if !kinds.is_empty() && cards.len() > 1 {
            let stack = Stack::new(cards.iter().map(|card| card.frame), |frame| {
                frame.pivot.unwrap_or_default()
            });
            let union = stack.union_of(&stack.masks);
            let fit = cards[0].frame.options.fit_options();
            for stable in kinds.iter().filter_map(|&kind| union.fit(kind, &fit)) {
                for (index, card) in cards.iter_mut().enumerate() {
                    let shape = stack.on_own_canvas(stable.clone(), index);
                    card.stored.insert(0, (shape, Pen::stable(stable.kind())));
                }
            }
        }
        let among_cards = |step: Step| {
            let frame = animation
                .frames
                .iter()
                .position(|&frame| frame == step.frame)?;
            Some(Step { frame, ..step })
        };
        Self {
            name: animation.name.clone(),
            steps: source
                .steps_of(animation)
                .into_iter()
                .filter_map(among_cards)
                .collect(),
            cards,
            is_animation: true,
        }
    }

    fn heading(&self) -> String {
        let frames = count(self.cards.len(), "frame");
        if !self.is_animation {
            return format!("{}: {frames}", self.name);
        }
        let milliseconds: f64 = self.steps.iter().map(|step| step.duration).sum();
        format!(
            "{}: {frames}, {} s",
            self.name,
            number(milliseconds / 1000.0, 2)
        )
    }
}

/// A gallery for each of one sprite's clips, all at one scale. Each heading starts with `lead`.
pub(super) fn galleries<'a>(
    clips: Vec<Clip<'a>>,
    lead: &str,
    options: &PictureOptions,
) -> Vec<Gallery<'a>> {
    let scale_for = |clip: &Clip| {
        let [width, height] = MAX_CARD;
        let in_one_row =
            (MAX_SECTION_WIDTH / clip.cards.len() as f64).clamp(MIN_CARD_SHARE * width, width);
        // A scale is rounded down to a whole number, so it may aim a little high.
        scale_to_fit(Card::subject(&clip.cards), 1.2 * in_one_row, height)
    };
    // Spare frames may hold anything, and must not make the animations small.
    let scale = clips
        .iter()
        .filter(|clip| clip.is_animation)
        .map(scale_for)
        .reduce(f64::min);
    let gallery = |clip: Clip<'a>| Gallery {
        heading: Some(format!("{lead}{}", clip.heading())),
        scale: scale.map(|scale| scale.min(2.0 * scale_for(&clip))),
        ..Gallery::of(clip.cards, options)
    };
    clips.into_iter().map(gallery).collect()
}
