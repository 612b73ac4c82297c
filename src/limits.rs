//! The largest inputs that are accepted. Each is checked before memory is spent on it.

use crate::error::{Error, Result};
use crate::memory::check_available;

/// The largest texture that common graphics cards hold. It takes 1 GB once decoded.
pub(crate) const DEFAULT_MAX_PIXELS: u64 = 16384 * 16384;
/// Frames from one file.
pub(crate) const MAX_FRAMES: u64 = 1_000_000;
/// A sprite's index must fit in the 24 bits that a pair has for it.
pub(crate) const MAX_SPRITES: usize = 10_000_000;
/// In px. A position in 256ths of a pixel must fit in an `i32`.
pub(crate) const MAX_COORDINATE: f64 = 8_000_000.0;
/// Pairs in one list, at 8 bytes each. Counting them has no limit.
pub(crate) const MAX_PAIRS: usize = 20_000_000;
/// In px. Error by play looks at four times as many offsets as the frame has pixels.
pub(crate) const MAX_PLAY_SIDE: u32 = 4096;
/// Of one shape. Splitting a polygon into pieces takes time in the cube of its corners.
pub(crate) const MAX_CORNERS: u32 = 1024;
/// In px. Image viewers struggle with more.
pub(crate) const MAX_PICTURE_SIDE: u32 = 8192;
/// Levels of JSON or XML. The parsers recurse, so deeper files could overflow the stack.
pub(crate) const MAX_NESTING: usize = 100;
/// A text file is held in memory whole.
pub(crate) const MAX_TEXT_BYTES: u64 = 2 << 30;

/// A file's frames are decoded one at a time, so together they may hold this many times the pixels
/// of the largest image.
const IMAGES_PER_FILE: u64 = 16;

/// About what a command holds for a frame and its results, however few pixels it has.
pub(crate) const BYTES_PER_FRAME: u64 = 2048;
const BYTES_PER_PART: u64 = 512;

/// Refuses an image of `width` by `height`. `what` names it in the message.
pub(crate) fn check_pixels(what: &str, width: u64, height: u64, max_pixels: u64) -> Result<()> {
    if width.saturating_mul(height) > max_pixels {
        let cause = format!("{what} is {width}x{height}, past the limit of {max_pixels} pixels");
        return Err(Error::limit(cause).with_fix("shrink it or raise --max-pixels"));
    }
    if width.max(height) as f64 > MAX_COORDINATE {
        let cause =
            format!("{what} is {width}x{height}, past the limit of {MAX_COORDINATE} px a side");
        return Err(Error::limit(cause).with_fix("shrink it"));
    }
    Ok(())
}

/// Refuses a file of `count` frames whose canvases hold `pixels` in all.
pub(crate) fn check_frames(count: u64, pixels: u64, max_pixels: u64) -> Result<()> {
    if count > MAX_FRAMES {
        let cause = format!("{count} frames are past the limit of {MAX_FRAMES} from one file");
        return Err(Error::limit(cause).with_fix("split the file or use larger cells"));
    }
    let allowed = max_pixels.saturating_mul(IMAGES_PER_FILE);
    if pixels > allowed {
        let cause =
            format!("its frames hold {pixels} pixels, past the limit of {allowed} for one file");
        return Err(Error::limit(cause).with_fix("split it or raise --max-pixels"));
    }
    check_available(count * BYTES_PER_FRAME)
}

/// Refuses a file whose hitboxes, or whose animations' steps, come to `count` and would not fit in
/// memory. One line of a file can stand for one on every frame.
pub(crate) fn check_parts(count: u64) -> Result<()> {
    check_available(count.saturating_mul(BYTES_PER_PART))
}

/// Refuses to keep the colours of more pixels from one file than the largest image has.
pub(crate) fn check_kept_pixels(pixels: u64, max_pixels: u64) -> Result<()> {
    if pixels > max_pixels {
        let cause = format!("its frames are past the limit of {max_pixels} pixels held in colour");
        return Err(Error::limit(cause).with_fix("split it or raise --max-pixels"));
    }
    Ok(())
}

#[inline]
pub(crate) fn check_position(x: f64, y: f64) -> Result<()> {
    if x.abs() <= MAX_COORDINATE && y.abs() <= MAX_COORDINATE {
        return Ok(());
    }
    Err(bad_position(x, y))
}

#[cold]
fn bad_position(x: f64, y: f64) -> Error {
    if !(x.is_finite() && y.is_finite()) {
        return Error::invalid("a position must be two finite numbers");
    }
    let cause = format!("the position {x:?},{y:?} is past the limit of ±{MAX_COORDINATE} px");
    Error::limit(cause).with_fix("move it nearer to 0,0")
}

#[inline]
pub(crate) fn check_sprite_count(sprites: usize) -> Result<()> {
    if sprites > MAX_SPRITES {
        let cause = format!("the scene is past the limit of {MAX_SPRITES} sprites");
        return Err(Error::limit(cause).with_fix("split it"));
    }
    Ok(())
}
