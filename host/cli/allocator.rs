//! The command line's allocator. glibc's grows each thread's heap page by page, which stalls the other threads.

use mimalloc::{MiMalloc, sys};

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// By default it reserves a gigabyte at once, which under `ulimit -v` can leave the rules none.
const RESERVE_KIB: std::ffi::c_long = 64 << 10;

/// Must come before the first allocation.
pub fn set_up() {
    // SAFETY: it only sets a number, and no other thread runs yet.
    unsafe { sys::mi_option_set(sys::mi_option_arena_reserve, RESERVE_KIB) };
}
