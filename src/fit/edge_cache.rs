//! Remembers the solid area left of the edges that were measured last.
//!
//! The polygon editor tries the same edge again and again: whenever a neighbour has moved, and once
//! more when it takes an edit. Each edge has one slot, which a later edge may take over.

use std::cell::Cell;

use crate::geometry::Point;

/// There are 256 slots, which stay in the processor's nearest cache.
const SLOT_BITS: u32 = 8;
/// In rows. A lower edge is measured about as quickly as it is looked up.
const MIN_HEIGHT: f64 = 4.0;

/// An unused slot holds an edge of no length, whose area is rightly 0.
#[derive(Clone, Copy, Default)]
struct Slot {
    edge: [Point; 2],
    area: f64,
}

pub(super) struct EdgeCache {
    slots: Vec<Cell<Slot>>,
}

impl EdgeCache {
    pub(super) fn new() -> Self {
        Self {
            slots: vec![Cell::default(); 1 << SLOT_BITS],
        }
    }

    pub(super) fn get_or(&self, a: Point, b: Point, measure: impl FnOnce() -> f64) -> f64 {
        if (a.y - b.y).abs() < MIN_HEIGHT {
            return measure();
        }
        let edge = [a, b];
        let slot = &self.slots[slot_of(a, b)];
        if slot.get().edge != edge {
            slot.set(Slot {
                edge,
                area: measure(),
            });
        }
        slot.get().area
    }
}

/// Irrational weights keep edges on a lattice apart, and Fibonacci hashing spreads the sums.
fn slot_of(a: Point, b: Point) -> usize {
    use std::f64::consts::{E, PI, SQRT_2};
    const GOLDEN_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

    let sum = a.x + a.y * SQRT_2 + b.x * E + b.y * PI;
    (sum.to_bits().wrapping_mul(GOLDEN_MULTIPLIER) >> (u64::BITS - SLOT_BITS)) as usize
}
