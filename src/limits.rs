//! Size limits, and the memory that threads share.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::error::{Error, Result};

pub(crate) const DEFAULT_MAX_PIXELS: u64 = 16384 * 16384;
pub(crate) const MAX_FRAMES: u64 = 1_000_000;
pub(crate) const MAX_SPRITES: usize = 10_000_000;
pub(crate) const MAX_COORDINATE: f64 = 8_000_000.0;
pub(crate) const MAX_PAIRS: usize = 20_000_000;
pub(crate) const MAX_PLAY_SIDE: u32 = 4096;
pub(crate) const MAX_PICTURE_SIDE: u32 = 8192;
pub(crate) const MAX_NESTING: usize = 100;
pub(crate) const MAX_TEXT_BYTES: u64 = 2 << 30;

/// Refuses a picture of `width` by `height`, before any memory is spent on it.
pub(crate) fn check_pixels(what: &str, width: u64, height: u64, max_pixels: u64) -> Result<()> {
    if width.saturating_mul(height) > max_pixels {
        return Err(Error::limit(format!(
            "{what} is {width}x{height}, past the limit of {max_pixels} pixels; shrink it or raise --max-pixels"
        )));
    }
    if width.max(height) as f64 > MAX_COORDINATE {
        return Err(Error::limit(format!(
            "{what} is {width}x{height}, past the limit of {MAX_COORDINATE} px a side; shrink it"
        )));
    }
    Ok(())
}

/// Refuses a file of `count` frames whose canvases hold `pixels` in all.
pub(crate) fn check_frames(count: u64, pixels: u64, max_pixels: u64) -> Result<()> {
    if count > MAX_FRAMES {
        return Err(Error::limit(format!(
            "{count} frames are past the limit of {MAX_FRAMES} from one file; split the file or use larger cells"
        )));
    }
    let allowed = max_pixels.saturating_mul(16);
    if pixels > allowed {
        return Err(Error::limit(format!(
            "its frames hold {pixels} pixels, past the limit of {allowed} for one file; split it or raise --max-pixels"
        )));
    }
    Ok(())
}

pub(crate) fn check_position(x: f64, y: f64) -> Result<()> {
    if !(x.is_finite() && y.is_finite()) {
        return Err(Error::invalid("a position must be two finite numbers"));
    }
    if x.abs().max(y.abs()) > MAX_COORDINATE {
        return Err(Error::limit(format!(
            "the position {x:?},{y:?} is past the limit of ±{MAX_COORDINATE} px; move it nearer to 0,0"
        )));
    }
    Ok(())
}

pub(crate) fn check_count(sprites: usize) -> Result<()> {
    if sprites > MAX_SPRITES {
        return Err(Error::limit(format!(
            "the scene is past the limit of {MAX_SPRITES} sprites; split it"
        )));
    }
    Ok(())
}

const SHARED_BYTES: u64 = 192 << 20;
/// Smaller buffers are not worth a lock.
const TRIFLE: u64 = 1 << 20;
static IN_USE: Mutex<u64> = Mutex::new(0);
static RELEASED: Condvar = Condvar::new();

/// A share of the memory for large, short-lived buffers. A job larger than the whole runs alone.
///
/// The holder must not call into rayon or reserve again: a stolen job could then wait on its own thread.
pub(crate) struct Reservation(u64);

impl Reservation {
    /// Fails, instead of aborting later, if the system will not give that much.
    pub(crate) fn checked(bytes: u64) -> Result<Self> {
        let reservation = Self::new(bytes);
        if bytes > 32 << 20
            && Vec::<u8>::new()
                .try_reserve_exact(usize::try_from(bytes).unwrap_or(usize::MAX))
                .is_err()
        {
            return Err(Error::limit(format!(
                "it needs {} MB, past the limit of the memory available; shrink it",
                bytes >> 20
            )));
        }
        Ok(reservation)
    }

    pub(crate) fn new(bytes: u64) -> Self {
        if bytes < TRIFLE {
            return Self(0);
        }
        let bytes = bytes.min(SHARED_BYTES);
        let in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        let room = RELEASED.wait_while(in_use, |used| *used + bytes > SHARED_BYTES);
        *room.unwrap_or_else(PoisonError::into_inner) += bytes;
        Self(bytes)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.0 > 0 {
            *IN_USE.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
            RELEASED.notify_all();
        }
    }
}
