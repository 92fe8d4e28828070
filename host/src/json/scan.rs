//! Finds the ends of strings and containers many bytes at a time. Most time in reading JSON goes here.

#[cfg(not(target_arch = "x86_64"))]
use portable::Lanes;
#[cfg(target_arch = "x86_64")]
use sse2::Lanes;

/// The position of the first quote, backslash or control character from `at` on, else the length.
#[inline(always)]
pub(super) fn string_stop(bytes: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let lanes = Lanes::new(chunk);
        let hits = lanes.equal(b'"') | lanes.equal(b'\\') | lanes.controls();
        if hits != 0 {
            return at + hits.trailing_zeros() as usize;
        }
        at += chunk.len();
    }
    while bytes.get(at).is_some_and(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')) {
        at += 1;
    }
    at.min(bytes.len())
}

/// The position of the first byte from `at` on that is not white space, else the length.
#[inline]
pub(crate) fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    while matches!(bytes.get(at), Some(b' ' | b'\n' | b'\r' | b'\t')) {
        at += 1;
        // Indentation is passed in one step.
        if let Some(chunk) = bytes[at..].first_chunk() {
            at += Lanes::new(chunk).equal(b' ').trailing_ones() as usize;
        }
    }
    at
}

/// The position after the valid object or array that opens at `at`.
pub(super) fn container_end(bytes: &[u8], mut at: usize) -> usize {
    let (mut depth, mut in_string, mut starts_escaped) = (0_u32, false, false);
    while at < bytes.len() {
        let mut block = bytes[at..].first_chunk().map_or_else(|| Block::of_last(&bytes[at..]), Block::new);
        starts_escaped = block.drop_escaped_quotes(starts_escaped);
        let strings = running_parity(block.quotes) ^ if in_string { u64::MAX } else { 0 };
        in_string = strings >> 63 == 1;
        let mut brackets = (block.opening | block.closing) & !strings;
        while brackets != 0 {
            let place = brackets.trailing_zeros();
            depth = (depth + 2 * (block.opening >> place & 1) as u32).saturating_sub(1);
            if depth == 0 {
                return at + place as usize + 1;
            }
            brackets &= brackets - 1;
        }
        at += 64;
    }
    bytes.len()
}

/// For each bit, whether the number of set bits up to it is odd.
fn running_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ (bits << shift))
}

/// One bit for each of 64 bytes.
#[derive(Default)]
struct Block {
    quotes: u64,
    backslashes: u64,
    opening: u64,
    closing: u64,
}

impl Block {
    #[inline(always)]
    fn new(bytes: &[u8; 64]) -> Self {
        let mut block = Self::default();
        for (chunk, shift) in bytes.as_chunks().0.iter().zip([0, 16, 32, 48]) {
            let lanes = Lanes::new(chunk);
            // `[` and `]` differ from `{` and `}` in this bit alone.
            let braces = lanes.with_bits(0x20);
            block.quotes |= u64::from(lanes.equal(b'"')) << shift;
            block.backslashes |= u64::from(lanes.equal(b'\\')) << shift;
            block.opening |= u64::from(braces.equal(b'{')) << shift;
            block.closing |= u64::from(braces.equal(b'}')) << shift;
        }
        block
    }

    fn of_last(bytes: &[u8]) -> Self {
        let mut padded = [0; 64];
        padded[..bytes.len()].copy_from_slice(bytes);
        Self::new(&padded)
    }

    /// Returns whether the first byte of the next block is escaped.
    #[inline(always)]
    fn drop_escaped_quotes(&mut self, starts_escaped: bool) -> bool {
        let mut escapes = self.backslashes & !u64::from(starts_escaped);
        self.quotes &= !u64::from(starts_escaped);
        // Most often no backslash follows another, and each escapes the next byte.
        if escapes & (escapes << 1) == 0 {
            self.quotes &= !(escapes << 1);
            return escapes >> 63 == 1;
        }
        let mut first = 0;
        while escapes != 0 {
            first = escapes & escapes.wrapping_neg();
            escapes &= !(first | first << 1);
            self.quotes &= !(first << 1);
        }
        first >> 63 == 1
    }
}

#[cfg(target_arch = "x86_64")]
mod sse2 {
    use std::arch::x86_64::{__m128i, _mm_cmpeq_epi8, _mm_loadu_si128, _mm_movemask_epi8, _mm_or_si128, _mm_set1_epi8};

    /// Sixteen bytes. Each test gives one bit for each.
    #[derive(Clone, Copy)]
    pub(super) struct Lanes(__m128i);

    impl Lanes {
        #[inline(always)]
        pub(super) fn new(bytes: &[u8; 16]) -> Self {
            // SAFETY: every x86-64 has SSE2, and the load takes 16 bytes at any alignment.
            Self(unsafe { _mm_loadu_si128(bytes.as_ptr().cast()) })
        }

        #[inline(always)]
        pub(super) fn with_bits(self, bits: u8) -> Self {
            // SAFETY: every x86-64 has SSE2.
            Self(unsafe { _mm_or_si128(self.0, _mm_set1_epi8(bits as i8)) })
        }

        #[inline(always)]
        pub(super) fn equal(self, byte: u8) -> u16 {
            // SAFETY: every x86-64 has SSE2.
            unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(self.0, _mm_set1_epi8(byte as i8))) as u16 }
        }
    }
}

#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);

    /// Sixteen bytes. Each test gives one bit for each.
    #[derive(Clone, Copy)]
    pub(super) struct Lanes([u64; 2]);

    impl Lanes {
        #[inline(always)]
        pub(super) fn new(bytes: &[u8; 16]) -> Self {
            let both = u128::from_le_bytes(*bytes);
            Self([both as u64, (both >> 64) as u64])
        }

        #[inline(always)]
        pub(super) fn with_bits(self, bits: u8) -> Self {
            Self(self.0.map(|word| word | (ONES * u64::from(bits))))
        }

        #[inline(always)]
        pub(super) fn equal(self, byte: u8) -> u16 {
            u16::from_le_bytes(self.0.map(|word| {
                let difference = word ^ (ONES * u64::from(byte));
                let is_zero = !(((difference & (ONES * 0x7f)) + ONES * 0x7f) | difference) >> 7 & ONES;
                // The product gathers the lowest bit of each byte in its highest byte.
                (is_zero.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
            }))
        }
    }
}

impl Lanes {
    #[inline(always)]
    fn controls(self) -> u16 {
        self.with_bits(0x1f).equal(0x1f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_tell_each_byte_apart() {
        for (first, wanted) in (0..=255_u8).flat_map(|first| [0, b'"', b'{', 0xff].map(|wanted| (first, wanted))) {
            let bytes: [u8; 16] = std::array::from_fn(|at| first.wrapping_add(at as u8 / 2));
            let expected: u16 = (0..16).map(|at| u16::from(bytes[at] | 2 == wanted | 2) << at).sum();
            assert_eq!(Lanes::new(&bytes).with_bits(2).equal(wanted | 2), expected);
            assert_eq!(portable::Lanes::new(&bytes).with_bits(2).equal(wanted | 2), expected);
        }
    }

    #[test]
    fn escapes_and_brackets_in_strings_may_straddle_blocks() {
        for (padding, tail) in
            (0..140).flat_map(|padding| [r#"\"]"#, r"\\", r#"\\\"}\\"#, "[{"].map(|tail| (padding, tail)))
        {
            let value = format!(r#"[{{"{}{tail}":["]"]}}]"#, "x".repeat(padding));
            assert_eq!(container_end(format!("{value},[]]").as_bytes(), 0), value.len(), "{value}");
        }
    }
}
