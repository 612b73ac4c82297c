//! Results that threads share, each worked out when it is first needed.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Debug)]
pub(crate) struct Cache<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash + Clone, V: Clone> Cache<K, V> {
    /// No lock is held during `work`, so it may use rayon. Two threads may both do it.
    pub(crate) fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        if let Some(known) = locked(&self.0).get(&key) {
            return known.clone();
        }
        let value = work();
        locked(&self.0).entry(key).or_insert(value).clone()
    }

    pub(crate) fn keys(&self) -> Vec<K> {
        locked(&self.0).keys().cloned().collect()
    }
}

/// A reader's panic is turned into an error, and must not fail the other threads too.
pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
