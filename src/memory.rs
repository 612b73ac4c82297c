//! One budget for the large, short-lived buffers of all threads.
//!
//! Without it, a folder of huge images would take as many times the memory as there are threads. A
//! job reserves what it needs first, and waits while the others hold too much.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::error::{Error, Result};

/// Room for three decoded 4096 × 4096 images at once.
const BUDGET_BYTES: u64 = 192 << 20;
/// Smaller buffers are not worth a lock.
const MIN_TRACKED_BYTES: u64 = 1 << 20;
/// The system is not asked ahead about buffers up to this size.
const MAX_UNCHECKED_BYTES: u64 = 32 << 20;

static BYTES_IN_USE: Mutex<u64> = Mutex::new(0);
static RELEASED: Condvar = Condvar::new();

/// Fails if the system will not give `bytes`. A failed allocation later would abort the program.
pub(crate) fn check_available(bytes: u64) -> Result<()> {
    let wanted = usize::try_from(bytes).unwrap_or(usize::MAX);
    if bytes > MAX_UNCHECKED_BYTES && Vec::<u8>::new().try_reserve_exact(wanted).is_err() {
        let megabytes = bytes >> 20;
        let cause = format!("it needs {megabytes} MB, past the limit of the memory available");
        return Err(Error::limit(cause).with_fix("shrink it"));
    }
    Ok(())
}

/// Watches memory that is taken a little at a time and kept.
#[derive(Default)]
pub(crate) struct Tally {
    unchecked_bytes: u64,
}

impl Tally {
    /// Fails once the system has too little left for the work to go on.
    pub(crate) fn add(&mut self, bytes: u64) -> Result<()> {
        self.unchecked_bytes += bytes;
        if self.unchecked_bytes > MAX_UNCHECKED_BYTES {
            self.unchecked_bytes = 0;
            if check_available(BUDGET_BYTES).is_err() {
                let cause = "its frames are past the limit of the memory available";
                return Err(Error::limit(cause).with_fix("split it or shrink it"));
            }
        }
        Ok(())
    }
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
        let in_use = BYTES_IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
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
            *BYTES_IN_USE.lock().unwrap_or_else(PoisonError::into_inner) -= self.bytes;
            RELEASED.notify_all();
        }
    }
}
