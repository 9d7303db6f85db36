//! Walking the lanes that a mask selects.

use std::num::NonZeroU64;

/// The indices of the bits that are set in a mask of `WIDTH` bits, lowest first.
///
/// The compiler can see that each is below `WIDTH`, so it indexes an array of that length with no
/// bounds check.
///
/// ```
/// use tempora_core::internal::SetBits;
///
/// assert!(SetBits::<16>(0b1000_0101).eq([0, 2, 7]));
/// ```
#[derive(Clone, Debug)]
pub struct SetBits<const WIDTH: usize>(pub u64);

impl<const WIDTH: usize> Iterator for SetBits<WIDTH> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let bits = NonZeroU64::new(self.0)?;
        self.0 &= self.0 - 1;
        Some(bits.trailing_zeros() as usize % WIDTH)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl<const WIDTH: usize> ExactSizeIterator for SetBits<WIDTH> {}
