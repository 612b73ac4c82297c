//! Coarse work on all of rayon's threads.
//!
//! Rayon's iterators are compiled anew for each use, which made up a tenth of the build. Here they
//! are compiled once, behind `&dyn Fn`.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;

use rayon::prelude::*;

use crate::error::Result;

/// Files and frames differ too much in size to be shared out in longer stretches.
const MAX_ITEMS_AT_A_TIME: usize = 4;

/// The result of `work` for each item, in their order.
pub(crate) fn map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let slot = |item: T| Mutex::new((Some(item), None));
    let slots: Vec<Mutex<(Option<T>, Option<U>)>> = items.into_iter().map(slot).collect();
    for_each_index(slots.len(), &|index| {
        if let Ok(mut slot) = slots[index].lock() {
            slot.1 = slot.0.take().map(&work);
        }
    });
    slots
        .into_iter()
        .filter_map(|slot| slot.into_inner().ok()?.1)
        .collect()
}

/// As [`map`], for work that can fail. The first error in the items' order is returned.
pub(crate) fn try_map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    map(items, work).into_iter().collect()
}

/// As [`map`], but items with equal keys get a copy of the first one's result.
pub(crate) fn map_distinct<T: Send, K: Eq + Hash, U: Send + Clone>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(&T) -> K,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let mut places_by_key = HashMap::new();
    let mut distinct = Vec::new();
    let mut places = Vec::new();
    for item in items {
        let place = *places_by_key.entry(key_of(&item)).or_insert(distinct.len());
        if place == distinct.len() {
            distinct.push(item);
        }
        places.push(place);
    }
    let results = map(distinct, work);
    places
        .into_iter()
        .map(|place| results[place].clone())
        .collect()
}

fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count)
        .into_par_iter()
        .with_max_len(MAX_ITEMS_AT_A_TIME)
        .for_each(work);
}

/// It is called with the total as each part of some long work is done.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);
