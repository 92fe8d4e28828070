//! An allocator that starts in memory that the instance already has.
//!
//! Rust's own grows the memory for its first allocation. In a fresh instance, that costs the host
//! more than most rules take to run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::ptr::null_mut;

const ARENA_BYTES: usize = 128 << 10;

/// Blocks have 16 bytes, or twice that up to eleven times.
const SMALLEST: usize = 16;
const SIZES: usize = 12;

/// What is too large for the arena, or no longer fits, goes to Rust's allocator.
#[repr(C, align(16))]
struct Heap {
    /// For each size, the last freed block, which holds the address of the one before.
    freed: [Cell<*mut u8>; SIZES],
    used: Cell<usize>,
    arena: Arena,
}

#[repr(align(16))]
struct Arena(UnsafeCell<[u8; ARENA_BYTES]>);

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static HEAP: Heap = Heap::new();

// SAFETY: a rule has one thread.
#[cfg(target_arch = "wasm32")]
unsafe impl Sync for Heap {}

impl Heap {
    const fn new() -> Self {
        let arena = Arena(UnsafeCell::new([0; ARENA_BYTES]));
        Self { freed: [const { Cell::new(null_mut()) }; SIZES], used: Cell::new(0), arena }
    }

    fn start(&self) -> *mut u8 {
        self.arena.0.get().cast()
    }

    fn holds(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.start().addr()) < ARENA_BYTES
    }

    fn take(&self, size: usize) -> Option<*mut u8> {
        let freed = self.freed.get(size)?;
        if !freed.get().is_null() {
            // SAFETY: `dealloc` stored an address in this block, and nothing has used it since.
            return Some(freed.replace(unsafe { freed.get().cast::<*mut u8>().read() }));
        }
        let end = self.used.get() + (SMALLEST << size);
        (end <= ARENA_BYTES).then(|| self.start().wrapping_add(self.used.replace(end)))
    }
}

/// The smallest size of block that holds so many bytes.
fn size_for(bytes: usize) -> usize {
    (usize::BITS - (bytes.saturating_sub(1) / SMALLEST).leading_zeros()) as usize
}

// SAFETY: the arena's blocks are disjoint and aligned to 16, and each is either handed out or in
// the one list of its size. All other blocks are `System`'s from first to last.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let own = if layout.align() <= SMALLEST { self.take(size_for(layout.size())) } else { None };
        // SAFETY: the caller keeps the same contract.
        own.unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives up the block, and one of the arena has room for an address.
        unsafe {
            match self.holds(block) {
                true => block.cast::<*mut u8>().write(self.freed[size_for(layout.size())].replace(block)),
                false => System.dealloc(block, layout),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and a new block cannot overlap a live one.
        unsafe {
            if !self.holds(block) {
                return System.realloc(block, layout, bytes);
            }
            if size_for(bytes) == size_for(layout.size()) {
                return block;
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(bytes, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, bytes.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_keep_their_content_in_and_beyond_the_arena() {
        let (heap, mut seed) = (Box::new(Heap::new()), 1_u32);
        let mut random = |below: usize| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 8) as usize % below
        };
        let (mut blocks, mut in_arena) = ([None::<(*mut u8, Layout)>; 64], 0);
        for _ in 0..5000 {
            let (at, scale) = (random(blocks.len()), random(17));
            let (bytes, mark) = (1 + random(1 << scale), [at as u8; 1 << 16]);
            // SAFETY: each block is used within its layout, and not after it is given back.
            unsafe {
                let (block, layout, kept) = match blocks[at].take() {
                    Some((block, layout)) if random(2) == 0 => {
                        assert_eq!(std::slice::from_raw_parts(block, layout.size()), &mark[..layout.size()]);
                        heap.dealloc(block, layout);
                        continue;
                    }
                    Some((block, old)) => {
                        let layout = Layout::from_size_align(bytes, old.align()).unwrap();
                        (heap.realloc(block, old, bytes), layout, bytes.min(old.size()))
                    }
                    None => {
                        let layout = Layout::from_size_align(bytes, 1 << random(7)).unwrap();
                        (heap.alloc(layout), layout, 0)
                    }
                };
                assert_eq!(
                    (block.addr() % layout.align(), std::slice::from_raw_parts(block, kept)),
                    (0, &mark[..kept])
                );
                block.write_bytes(at as u8, bytes);
                blocks[at] = Some((block, layout));
                in_arena += usize::from(heap.holds(block));
            }
        }
        assert!((1000..3500).contains(&in_arena), "{in_arena}");
    }
}
