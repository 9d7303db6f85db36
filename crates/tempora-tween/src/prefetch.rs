//! Starting to load memory before it is needed.

use prefetch_index::prefetch_index;

const CACHE_LINE: usize = 64;

/// Starts loading every cache line that `value` lies in.
#[inline(always)]
pub(crate) fn prefetch_whole<T: ?Sized>(value: &T) {
    // A prefetch never reads, so any slice will do as a base for the address.
    let (address, base): (usize, &[u8]) = (std::ptr::from_ref(value).addr(), &[]);
    let first = address - address % CACHE_LINE;
    for line in (first..address + size_of_val(value)).step_by(CACHE_LINE) {
        prefetch_index(base, line.wrapping_sub(base.as_ptr().addr()));
    }
}
