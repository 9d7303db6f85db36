//! Frames by their place in a sheet.

use std::fmt;

use crate::error::{LoadError, malformed};

/// Frames by their place in a sheet, counted from 0: `#3`, `#0-7`, or backwards as `#7-0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRange {
    /// The first frame.
    pub first: usize,
    /// The last frame, which is included.
    pub last: usize,
}

impl FrameRange {
    /// Splits text such as `hero#0-7` into the name of a sheet, which may be empty, and a range.
    pub fn split(text: &str) -> Option<(&str, Self)> {
        let (sheet, range) = text.rsplit_once('#')?;
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some((sheet, Self { first: first.parse().ok()?, last: last.parse().ok()? }))
    }

    /// The indices, in a sheet of `count` frames.
    ///
    /// # Errors
    ///
    /// If the range goes past the end of the sheet.
    pub fn indices(self, count: usize) -> Result<impl ExactSizeIterator<Item = usize>, LoadError> {
        let Self { first, last } = self;
        if first.max(last) >= count {
            return Err(malformed!(
                "there is no frame #{}: the sheet has {count}, counted from #0",
                first.max(last)
            ));
        }
        let nth = move |step| if first <= last { first + step } else { first - step };
        Ok((0..first.abs_diff(last) + 1).map(nth))
    }
}

impl fmt::Display for FrameRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first == self.last {
            true => write!(f, "#{}", self.first),
            false => write!(f, "#{}-{}", self.first, self.last),
        }
    }
}
