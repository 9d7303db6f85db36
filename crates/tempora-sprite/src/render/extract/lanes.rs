//! Masks over the rows or quads that are worked on together.

/// As many as a mask has bits.
pub(super) const LANES: usize = u64::BITS as usize;

/// A bit for each of the first `len` lanes.
#[inline(always)]
pub(super) fn first_lanes(len: usize) -> u64 {
    u64::MAX.unbounded_shr((LANES - len) as u32)
}

/// A bit for each lane that passes a test.
#[inline(always)]
pub(super) fn lanes_where<T>(lanes: &[T; LANES], test: impl Fn(&T) -> bool) -> u64 {
    let mut passed = [0; LANES];
    for (passed, lane) in passed.iter_mut().zip(lanes) {
        *passed = u8::from(test(lane));
    }
    // The product has the low bit of each of the eight bytes, in order, in its top byte.
    let pack =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    passed.as_chunks().0.iter().rfold(0, |bits, bytes| bits << 8 | pack(bytes))
}
