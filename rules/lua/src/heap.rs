//! Lua's memory, apart from Rust's, so that all of it can be put back as it was.

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::cell::RefCell;
use std::ptr::null_mut;

/// Up to `SMALL`, blocks come in steps of this; above it, in powers of two.
const STEP: usize = 16;
const SMALL: usize = 512;
const LARGEST: usize = 1 << 30;
const CLASSES: usize = SMALL / STEP + (LARGEST / SMALL).ilog2() as usize + 1;
const CHUNK_BYTES: usize = 128 << 10;

struct Heap {
    chunks: Vec<(*mut u8, Layout)>,
    unused: Unused,
}

#[derive(Clone, Copy)]
struct Unused {
    /// For each size, the first block that was freed. Each holds the address of the next.
    freed: [*mut u8; CLASSES],
    /// What is left of the last chunk.
    next: *mut u8,
    left: usize,
}

thread_local! {
    static HEAP: RefCell<Heap> = const {
        RefCell::new(Heap { chunks: Vec::new(), unused: Unused { freed: [null_mut(); CLASSES], next: null_mut(), left: 0 } })
    };
}

/// The class of a size, and the size of that class's blocks.
fn class_of(bytes: usize) -> (usize, usize) {
    if bytes <= SMALL {
        return (bytes.div_ceil(STEP), bytes.next_multiple_of(STEP));
    }
    let size = bytes.min(LARGEST).next_power_of_two();
    (SMALL / STEP + (size / SMALL).ilog2() as usize, size)
}

impl Heap {
    fn allocate(&mut self, bytes: usize) -> *mut u8 {
        let (class, size) = class_of(bytes);
        let freed = self.unused.freed[class];
        let block = if freed.is_null() {
            self.cut(size)
        } else {
            // SAFETY: `free` wrote the next address there.
            self.unused.freed[class] = unsafe { freed.cast::<*mut u8>().read() };
            freed
        };
        // Only now, so that the host's memory limit is the error wherever that is the lower.
        assert!(bytes <= LARGEST, "the script needs a value of more than 1 GiB");
        block
    }

    fn cut(&mut self, size: usize) -> *mut u8 {
        if size > self.unused.left {
            self.add_chunk(size.max(CHUNK_BYTES));
        }
        let block = self.unused.next;
        (self.unused.next, self.unused.left) = (block.wrapping_add(size), self.unused.left - size);
        block
    }

    #[cold]
    fn add_chunk(&mut self, size: usize) {
        let layout = Layout::from_size_align(size, STEP).expect("a block is at most 1 GiB");
        // SAFETY: the size is not zero.
        let start = unsafe { alloc(layout) };
        if start.is_null() {
            handle_alloc_error(layout);
        }
        self.chunks.push((start, layout));
        (self.unused.next, self.unused.left) = (start, size);
    }

    /// # Safety
    /// `block` must be from `allocate(bytes)`, and no longer in use.
    unsafe fn free(&mut self, block: *mut u8, bytes: usize) {
        let first = &mut self.unused.freed[class_of(bytes).0];
        // SAFETY: every block has room for an address, and is aligned for one.
        unsafe { block.cast::<*mut u8>().write(std::mem::replace(first, block)) }
    }
}

/// Lua's allocator. It never fails: the host ends a run that needs too much.
///
/// # Safety
/// `block` must be null, or what an earlier call for `old_size` bytes gave.
#[unsafe(no_mangle)]
unsafe extern "C" fn kh_reallocate(_: *mut u8, block: *mut u8, old_size: usize, new_size: usize) -> *mut u8 {
    HEAP.with_borrow_mut(|heap| {
        if !block.is_null() && new_size <= LARGEST && class_of(old_size) == class_of(new_size) {
            return block;
        }
        let moved = if new_size == 0 { null_mut() } else { heap.allocate(new_size) };
        if !block.is_null() {
            // SAFETY: both blocks are at least as long as what is copied, and Lua gives up the old one.
            unsafe {
                if new_size > 0 {
                    moved.copy_from_nonoverlapping(block, old_size.min(new_size));
                }
                heap.free(block, old_size);
            }
        }
        moved
    })
}

/// The heap at one moment.
pub struct Snapshot {
    /// The part in use of each chunk that there was.
    contents: Vec<Box<[std::mem::MaybeUninit<u8>]>>,
    unused: Unused,
}

impl Snapshot {
    pub fn take() -> Self {
        HEAP.with_borrow(|heap| {
            let contents = heap.chunks.iter().enumerate().map(|(index, (start, layout))| {
                let left = if index + 1 == heap.chunks.len() { heap.unused.left } else { 0 };
                // SAFETY: that much of the chunk is allocated, and Lua is not running.
                unsafe { std::slice::from_raw_parts(start.cast_const().cast(), layout.size() - left) }.into()
            });
            Self { contents: contents.collect(), unused: heap.unused }
        })
    }

    pub fn restore(&self) {
        HEAP.with_borrow_mut(|heap| {
            for (start, layout) in heap.chunks.drain(self.contents.len()..) {
                // SAFETY: nothing from before the snapshot points into a later chunk.
                unsafe { dealloc(start, layout) }
            }
            for ((start, _), saved) in heap.chunks.iter().zip(&self.contents) {
                // SAFETY: it was copied from this chunk, and Lua is not running.
                unsafe { start.copy_from_nonoverlapping(saved.as_ptr().cast(), saved.len()) }
            }
            heap.unused = self.unused;
        })
    }
}
