//! Running out of memory, as an error like any other.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use super::Status;

/// The system's allocator, except that a refusal ends the command with a message and status 2.
/// Rust would abort, and has no stable hook to say otherwise.
pub struct Allocator;

// SAFETY: each call is passed to `System` as it is, and its result is returned as it is or not at all.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { give_up() } else { block }
}

/// This must not allocate.
#[cold]
fn give_up() -> ! {
    let message =
        "error: out of memory; use fewer bodies, as by a lower `count` in a swarm, or allow more memory\n";
    io::stderr().write_all(message.as_bytes()).ok();
    std::process::exit(Status::Broken as i32)
}
