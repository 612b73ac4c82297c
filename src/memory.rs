//! The one rule for memory: ask before a file's own numbers size anything, and refuse the file by name
//! if the system will not give that much. A failed allocation would abort the program.
//!
//! [`check_available`] asks for one buffer, and [`keep`] for many small things that add up. A
//! [`Reservation`] shares one budget for large, short-lived buffers among all threads. Without it, a
//! folder of huge images would take as many times the memory as there are threads.

use std::cell::Cell;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::cache::locked;
use crate::error::{Error, Result};

/// Room for three decoded 4096 × 4096 images at once.
const BUDGET_BYTES: u64 = 192 << 20;
/// Smaller buffers are not worth a lock.
const MIN_TRACKED_BYTES: u64 = 1 << 20;
/// The system is not asked ahead about buffers up to this size.
const MAX_UNCHECKED_BYTES: u64 = 32 << 20;

static BYTES_IN_USE: Mutex<u64> = Mutex::new(0);
static RELEASED: Condvar = Condvar::new();

thread_local! {
    /// Whether this thread only asks for memory, and can do without.
    pub(crate) static IS_ASKING: Cell<bool> = const { Cell::new(false) };
}

/// Fails if the system will not give `bytes`.
pub(crate) fn check_available(bytes: u64) -> Result<()> {
    if bytes > MAX_UNCHECKED_BYTES && !is_available(bytes) {
        let megabytes = bytes >> 20;
        let cause = format!("it needs {megabytes} MB, past the limit of the memory available");
        return Err(Error::limit(cause).with_fix("shrink it"));
    }
    Ok(())
}

fn is_available(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    IS_ASKING.set(true);
    let answer = trial.try_reserve_exact(usize::try_from(bytes).unwrap_or(usize::MAX));
    IS_ASKING.set(false);
    // The optimiser may drop an allocation that nothing looks at.
    std::hint::black_box(trial);
    answer.is_ok()
}

/// Notes that a reader keeps so many more bytes. Fails once the system has too little left for the
/// work to go on.
pub(crate) fn keep(bytes: u64) -> Result<()> {
    static KEPT: AtomicU64 = AtomicU64::new(0);

    let before = KEPT.fetch_add(bytes, Ordering::Relaxed);
    let is_due = before % MAX_UNCHECKED_BYTES + bytes >= MAX_UNCHECKED_BYTES;
    if is_due && !is_available(BUDGET_BYTES) {
        let cause = "its frames are past the limit of the memory available";
        return Err(Error::limit(cause).with_fix("split it or shrink it"));
    }
    Ok(())
}

/// A share of the budget, held until it is dropped. A job larger than the budget runs alone.
///
/// The holder must not call into rayon or reserve again: a stolen job could then wait on its own
/// thread.
pub(crate) struct Reservation {
    bytes: u64,
}

impl Reservation {
    /// Waits until there is room for `bytes`.
    pub(crate) fn new(bytes: u64) -> Self {
        if bytes < MIN_TRACKED_BYTES {
            return Self { bytes: 0 };
        }
        let bytes = bytes.min(BUDGET_BYTES);
        let in_use = locked(&BYTES_IN_USE);
        let mut in_use = RELEASED
            .wait_while(in_use, |used| *used + bytes > BUDGET_BYTES)
            .unwrap_or_else(PoisonError::into_inner);
        *in_use += bytes;
        Self { bytes }
    }

    /// As [`Reservation::new`], and then fails if the system will not give that much.
    pub(crate) fn checked(bytes: u64) -> Result<Self> {
        let reservation = Self::new(bytes);
        check_available(bytes)?;
        Ok(reservation)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            *locked(&BYTES_IN_USE) -= self.bytes;
            RELEASED.notify_all();
        }
    }
}

/// The file that has made the most frames or sprites, or is being read and may. If memory runs out, it is to blame.
pub(crate) struct Suspect {
    pub(crate) file: String,
    parts: usize,
}

pub(crate) static SUSPECT: Mutex<Suspect> = Mutex::new(Suspect {
    file: String::new(),
    parts: 0,
});

pub(crate) fn suspect(file: &Path, parts: usize) {
    if parts >= locked(&SUSPECT).parts {
        // The allocator takes the lock too, so nothing may be allocated under it.
        let file = file.to_string_lossy().replace(char::is_control, "?");
        *locked(&SUSPECT) = Suspect { file, parts };
    }
}
