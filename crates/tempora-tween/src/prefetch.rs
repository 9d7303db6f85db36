//! Starting to load memory before it is needed.

use prefetch_index::prefetch_index;

const CACHE_LINE: usize = 64;

/// Starts loading the cache line that `value` begins in.
#[inline(always)]
pub(crate) fn prefetch_first_line<T: ?Sized>(value: &T) {
    prefetch(std::ptr::from_ref(value).addr());
}

/// Starts loading every cache line that `value` lies in.
#[inline(always)]
pub(crate) fn prefetch_whole<T: ?Sized>(value: &T) {
    // Counting from the size alone makes this a fixed number of hints for a sized type.
    let (address, size) = (std::ptr::from_ref(value).addr(), size_of_val(value));
    (0..size.div_ceil(CACHE_LINE)).for_each(|line| prefetch(address + line * CACHE_LINE));
    if align_of_val(value) < size.min(CACHE_LINE) {
        prefetch(address + size - 1);
    }
}

#[inline(always)]
fn prefetch(address: usize) {
    // A prefetch never reads, so any slice will do as a base for the address.
    let base: &[u8] = &[];
    prefetch_index(base, address.wrapping_sub(base.as_ptr().addr()));
}
