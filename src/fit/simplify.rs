//! Takes corners out of a sketch, cheapest first.

use super::sketch::{Change, Edit, Sketch};
use crate::geometry::ring;

/// The ways to save a corner at one place: drop it, or merge it with the next where their outer edges meet, or midway.
const WAYS: u8 = 3;

/// The cheapest way to save one corner, among those not yet found to tangle the rings.
#[derive(Clone, Copy)]
struct Offer {
    cost: f64,
    way: u8,
    refused: u8,
}

/// The area that a change puts wrong: solid area lost, plus clear area gained.
fn cost(change: Change) -> f64 {
    change.area - 2.0 * change.inside
}

impl Sketch<'_> {
    /// Whether the corners could be brought down to `budget`.
    pub(super) fn simplify(&mut self, budget: usize) -> bool {
        while self.corners() > budget {
            let before = self.corners();
            // Each pass forgets which edits were refused: what stood in their way may have gone.
            self.simplify_pass(budget.max(before * 2 / 3));
            if self.corners() == before {
                return false;
            }
        }
        true
    }

    fn simplify_pass(&mut self, budget: usize) {
        let offers_of = |ring: usize| {
            (0..self.loops[ring].points.len())
                .map(|after| self.offer(ring, after, 0))
                .collect()
        };
        let mut offers: Vec<Vec<Offer>> = (0..self.loops.len()).map(offers_of).collect();
        let mut kept = vec![false; self.loops.len()];
        while self.corners() > budget {
            let mut cheapest = (f64::INFINITY, 0, None);
            for (ring, (each, offers)) in self.loops.iter().zip(&offers).enumerate() {
                let per_corner = -cost(each.total) / each.points.len() as f64;
                if !kept[ring] && per_corner < cheapest.0 {
                    cheapest = (per_corner, ring, None);
                }
                for (after, offer) in offers.iter().enumerate() {
                    if offer.cost < cheapest.0 {
                        cheapest = (offer.cost, ring, Some(after));
                    }
                }
            }
            match cheapest {
                (f64::INFINITY, ..) => return,
                (_, ring, None) if self.may_drop(ring) => {
                    self.drop_ring(ring);
                    offers.remove(ring);
                    kept.remove(ring);
                }
                (_, ring, None) => kept[ring] = true,
                (_, ring, Some(after)) => self.take_offer(ring, after, &mut offers[ring]),
            }
        }
    }

    fn take_offer(&mut self, ring: usize, after: usize, offers: &mut Vec<Offer>) {
        let Offer { way, refused, .. } = offers[after];
        match self
            .saving(ring, after, way)
            .filter(|(edit, change)| self.allows(edit, *change))
        {
            Some((edit, change)) => {
                self.apply(&edit, change);
                offers.rotate_left(after);
                offers.remove(1);
                for after in [offers.len() - 2, offers.len() - 1, 0, 1] {
                    offers[after] = self.offer(ring, after, 0);
                }
            }
            None => offers[after] = self.offer(ring, after, refused | 1 << way),
        }
    }

    fn offer(&self, ring: usize, after: usize, refused: u8) -> Offer {
        let open = (0..WAYS).filter(|way| refused >> way & 1 == 0);
        let offers = open.filter_map(|way| {
            Some(Offer {
                cost: cost(self.saving(ring, after, way)?.1),
                way,
                refused,
            })
        });
        offers.fold(
            Offer {
                cost: f64::INFINITY,
                way: 0,
                refused,
            },
            |best, other| if other.cost < best.cost { other } else { best },
        )
    }

    fn saving(&self, ring: usize, after: usize, way: u8) -> Option<(Edit, Change)> {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| self.loops[ring].at(after + step));
        let edit = match way {
            0 => self.edit(ring, after, 1, &[]),
            1 => {
                let reach = 4.0 * ((b - a).length() + (c - b).length() + (d - c).length());
                let merged = ring::lines_meet(a, b - a, d, d - c)
                    .filter(|&merged| (merged - b).length() < reach)?;
                self.edit(ring, after, 2, &[merged])
            }
            _ if self.rules.enclose => return None,
            _ => self.edit(ring, after, 2, &[b.midpoint(c)]),
        };
        Some((edit, self.change(&edit)?))
    }
}
