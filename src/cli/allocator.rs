//! Ends the program with a message if memory runs out, where Rust would abort.
//!
//! Readers refuse a file that is too large before they spend memory on it. What a command then needs
//! for each frame can only be estimated, and this catches the rest. No file is left half written,
//! since each takes its place only once it is whole.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

use super::console::EXIT_ERROR;
use crate::cache::locked;
use crate::memory::{IS_ASKING, SUSPECT};

/// The system's allocator, which does not return if it has nothing to give.
pub struct Allocator;

// SAFETY: each call goes to `System` as it is, and so does its answer.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() && !IS_ASKING.get() {
        give_up();
    }
    block
}

/// Nothing here may allocate. The lock also keeps a second thread from saying the same.
#[cold]
fn give_up() -> ! {
    let suspect = locked(&SUSPECT);
    let separator = if suspect.file.is_empty() { "" } else { ": " };
    let cause = "the work is past the limit of the memory available; split the file or shrink it\n";
    for part in ["error: ", &suspect.file, separator, cause] {
        // There is nobody to tell if this fails too.
        let _ = std::io::stderr().write_all(part.as_bytes());
    }
    std::process::exit(EXIT_ERROR.into())
}
