//! Takes corners out of a polygon, cheapest first.
//!
//! It is like Visvalingam's method, but the cost of losing a corner is measured against the art,
//! and there are several ways to lose one. A whole island or hole may go too, if that costs less
//! for each corner saved. The time is in the square of the corners.

use super::{Anchor, Areas, Edit, PolygonEditor};
use crate::geometry::ring;

/// Two edges that meet farther off than this many times the length of the three would make a spike.
const MAX_SPIKE: f64 = 4.0;

/// A way to save one of the corners after an anchor.
#[derive(Clone, Copy)]
enum Method {
    /// Drop the first.
    Drop,
    /// Merge the first two where the edges on either side of them meet.
    Extend,
    /// Merge the first two halfway between them.
    Average,
}

const METHODS: [Method; 3] = [Method::Drop, Method::Extend, Method::Average];

/// The cheapest way to save a corner at one anchor.
#[derive(Clone, Copy)]
struct Offer {
    /// Infinite if no method is left.
    cost: f64,
    method: Method,
    /// The methods that were found to tangle the rings here.
    refused: [bool; METHODS.len()],
}

/// What is known of one contour during a pass.
struct ContourOffers {
    /// One for each corner.
    offers: Vec<Offer>,
    /// Dropping the whole contour has been refused.
    must_stay: bool,
}

enum Step {
    DropContour(usize),
    SaveCorner(Anchor),
}

impl PolygonEditor<'_> {
    /// The area that a change puts wrong: solid area lost, plus clear area gained.
    fn cost(&self, change: Areas) -> f64 {
        let weight = self.art.waste_weight;
        weight * change.total - (1.0 + weight) * change.solid
    }
    /// Brings the corners down to `budget`, and returns whether it could.
    pub(in crate::fit) fn simplify(&mut self, budget: usize) -> bool {
        while self.corner_count() > budget {
            let before = self.corner_count();
            // A pass takes a third at most. The next forgets which edits were refused, since what
            // stood in their way may have gone.
            self.simplify_pass(budget.max(before * 2 / 3));
            if self.corner_count() == before {
                return false;
            }
        }
        true
    }

    fn simplify_pass(&mut self, budget: usize) {
        let offers_of = |contour: usize| ContourOffers {
            offers: self
                .anchors_of(contour)
                .map(|anchor| self.fresh_offer(anchor))
                .collect(),
            must_stay: false,
        };
        let mut known: Vec<ContourOffers> = (0..self.contours.len()).map(offers_of).collect();
        while self.corner_count() > budget {
            match self.cheapest_step(&known) {
                None => return,
                Some(Step::DropContour(index)) if self.may_drop(index) => {
                    self.areas -= self.contours.remove(index).areas;
                    known.remove(index);
                }
                Some(Step::DropContour(index)) => known[index].must_stay = true,
                Some(Step::SaveCorner(anchor)) => {
                    self.take_offer(anchor, &mut known[anchor.contour].offers)
                }
            }
        }
    }

    fn cheapest_step(&self, known: &[ContourOffers]) -> Option<Step> {
        let mut cheapest = None;
        let mut lowest_cost = f64::INFINITY;
        for (index, (contour, known)) in self.contours.iter().zip(known).enumerate() {
            let cost_per_corner = -self.cost(contour.areas) / contour.len() as f64;
            if !known.must_stay && cost_per_corner < lowest_cost {
                lowest_cost = cost_per_corner;
                cheapest = Some(Step::DropContour(index));
            }
            for (corner, offer) in known.offers.iter().enumerate() {
                if offer.cost < lowest_cost {
                    lowest_cost = offer.cost;
                    cheapest = Some(Step::SaveCorner(Anchor {
                        contour: index,
                        corner,
                    }));
                }
            }
        }
        cheapest
    }

    /// Makes the offered edit if it is allowed, and otherwise offers the next best.
    fn take_offer(&mut self, anchor: Anchor, offers: &mut Vec<Offer>) {
        let Offer {
            method,
            mut refused,
            ..
        } = offers[anchor.corner];
        let saving = self.saving(anchor, method);
        let Some((edit, change)) = saving.filter(|(edit, change)| self.allows(edit, *change))
        else {
            refused[method as usize] = true;
            offers[anchor.corner] = self.offer(anchor, refused);
            return;
        };
        self.apply(&edit, change);

        // The anchor is now corner 0, and the offers that looked at the changed corners are stale.
        offers.rotate_left(anchor.corner);
        offers.remove(1);
        for corner in [offers.len() - 2, offers.len() - 1, 0, 1] {
            offers[corner] = self.fresh_offer(Anchor { corner, ..anchor });
        }
    }

    fn fresh_offer(&self, anchor: Anchor) -> Offer {
        self.offer(anchor, [false; METHODS.len()])
    }

    fn offer(&self, anchor: Anchor, refused: [bool; METHODS.len()]) -> Offer {
        let mut best = Offer {
            cost: f64::INFINITY,
            method: Method::Drop,
            refused,
        };
        for method in METHODS {
            if !refused[method as usize]
                && let Some((_, change)) = self.saving(anchor, method)
                && self.cost(change) < best.cost
            {
                best.cost = self.cost(change);
                best.method = method;
            }
        }
        best
    }

    /// The edit that saves a corner by `method`, and what it changes.
    #[inline(always)]
    fn saving(&self, anchor: Anchor, method: Method) -> Option<(Edit, Areas)> {
        let [a, b, c, d] = self.window(anchor);
        let edit = match method {
            Method::Drop => self.edit(anchor, 1, &[]),
            Method::Extend => {
                let length = (b - a).length() + (c - b).length() + (d - c).length();
                let merged = ring::lines_meet(a, b - a, d, d - c)?;
                if (merged - b).length() >= MAX_SPIKE * length {
                    return None;
                }
                self.edit(anchor, 2, &[merged])
            }
            // It nearly always cuts the art.
            Method::Average if self.rules.enclose => return None,
            Method::Average => self.edit(anchor, 2, &[b.midpoint(c)]),
        };
        Some((edit, self.change(&edit)?))
    }
}
