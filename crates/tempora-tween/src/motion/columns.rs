//! Columns: the form in which kernels take their parameters and give their values.

use std::ops::Range;

use tempora_core::math::sin_cos;

use super::math::atan2;
use crate::field::{Raw, ValueKind};

/// One 32-bit parameter of `N` lanes. An `f64` takes two columns, low word first.
pub(crate) type Column<const N: usize> = [u32; N];

/// The words of the [`Raw`] values of `N` lanes.
pub(crate) type Value<const N: usize> = [Column<N>; 4];

/// Values of `N` lanes as vectors that can be scaled and summed. See [`ValueKind::widen`].
pub(super) type Vector<const N: usize> = [[f64; N]; 4];

/// The first few of `N` lanes, which a kernel loops over.
///
/// The count is deliberately no constant. The compiler unrolls a loop of a fixed length before it
/// vectorises, and then often leaves it scalar.
#[derive(Clone, Copy)]
pub(crate) struct InUse<const N: usize>(usize);

impl<const N: usize> InUse<N> {
    pub(crate) const ALL: Self = Self(N);

    /// At least the first `len`. Rounding up to whole vectors spares each loop a scalar tail.
    #[inline(always)]
    pub(crate) fn first(len: usize) -> Self {
        Self(len.min(N).next_multiple_of(8))
    }
}

impl<const N: usize> IntoIterator for InUse<N> {
    type Item = usize;
    type IntoIter = Range<usize>;

    #[inline(always)]
    fn into_iter(self) -> Range<usize> {
        0..self.0.min(N)
    }
}

#[inline(always)]
pub(super) fn float<const N: usize>(column: &Column<N>, lane: usize) -> f32 {
    f32::from_bits(column[lane])
}

/// The `f64` in the first two of `columns`.
#[inline(always)]
pub(super) fn wide<const N: usize>(columns: &[Column<N>], lane: usize) -> f64 {
    f64::from_bits(u64::from(columns[1][lane]) << 32 | u64::from(columns[0][lane]))
}

/// The value that `columns` begin with.
#[inline(always)]
pub(super) fn raw<const N: usize>(kind: ValueKind, columns: &[Column<N>], lane: usize) -> Raw {
    let word = |index: usize| if index < kind.words() { columns[index][lane] } else { 0 };
    Raw::from_words([word(0), word(1), word(2), word(3)])
}

#[inline(always)]
pub(super) fn set_raw<const N: usize>(
    kind: ValueKind,
    columns: &mut [Column<N>],
    lane: usize,
    value: Raw,
) {
    for (column, word) in columns[..kind.words()].iter_mut().zip(value.words()) {
        column[lane] = word;
    }
}

/// [`ValueKind::widen`] of the values that `columns` begin with.
#[inline(always)]
pub(super) fn widen<const N: usize>(
    lanes: InUse<N>,
    kind: ValueKind,
    columns: &[Column<N>],
    vector: &mut Vector<N>,
) {
    let columns = &columns[..kind.words()];
    if kind.is_wide() {
        return lanes.into_iter().for_each(|lane| vector[0][lane] = wide(columns, lane));
    }
    for (axis, column) in vector.iter_mut().zip(columns) {
        lanes.into_iter().for_each(|lane| axis[lane] = float(column, lane).into());
    }
    if kind == ValueKind::Quat {
        let [x, y, z, w] = vector;
        for lane in lanes {
            let sine = (x[lane] * x[lane] + y[lane] * y[lane] + z[lane] * z[lane]).sqrt();
            let scale = if sine > 0.0 { 2.0 * f64::from(atan2(sine, w[lane])) / sine } else { 0.0 };
            x[lane] *= scale;
            y[lane] *= scale;
            z[lane] *= scale;
        }
    }
}

/// [`ValueKind::narrow`] of each lane of `vector`, which is used up.
#[inline(always)]
pub(super) fn narrow<const N: usize>(
    lanes: InUse<N>,
    kind: ValueKind,
    vector: &mut Vector<N>,
    value: &mut Value<N>,
) {
    let [x, y, z, w] = &mut *vector;
    if kind.is_wide() {
        for lane in lanes {
            let bits =
                (if kind == ValueKind::Integer { x[lane].round() } else { x[lane] }).to_bits();
            value[0][lane] = bits as u32;
            value[1][lane] = (bits >> 32) as u32;
        }
        return;
    }
    if kind == ValueKind::Quat {
        for lane in lanes {
            let angle = (x[lane] * x[lane] + y[lane] * y[lane] + z[lane] * z[lane]).sqrt();
            let (sine, cosine) = sin_cos((angle / 2.0) as f32);
            let scale = if angle > 0.0 { f64::from(sine) / angle } else { 0.0 };
            x[lane] *= scale;
            y[lane] *= scale;
            z[lane] *= scale;
            w[lane] = cosine.into();
        }
    }
    for (column, axis) in value[..kind.width()].iter_mut().zip(&*vector) {
        lanes.into_iter().for_each(|lane| column[lane] = (axis[lane] as f32).to_bits());
    }
}

/// The columns of one lane, as they are put together.
#[derive(Clone, Debug)]
pub(crate) struct Params {
    /// A span and a spring of four floats that follows an entity take 31.
    columns: [Column<1>; 32],
    len: usize,
}

impl Params {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { columns: [[0]; _], len: 0 }
    }

    #[inline(always)]
    pub(crate) fn push_words(&mut self, words: &[u32]) {
        self.columns.as_flattened_mut()[self.len..][..words.len()].copy_from_slice(words);
        self.len += words.len();
    }

    #[inline(always)]
    pub(super) fn push_float(&mut self, float: f32) {
        self.push_words(&[float.to_bits()]);
    }

    #[inline(always)]
    pub(crate) fn push_bits(&mut self, bits: u64) {
        self.push_words(&[bits as u32, (bits >> 32) as u32]);
    }

    #[inline(always)]
    pub(super) fn push_wide(&mut self, wide: f64) {
        self.push_bits(wide.to_bits());
    }

    #[inline(always)]
    pub(super) fn push_value(&mut self, kind: ValueKind, value: Raw) {
        // Writing all four words takes no loop, and the next push covers those that are too many.
        self.push_words(&value.words());
        self.len -= 4 - kind.words();
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> &[Column<1>] {
        &self.columns[..self.len]
    }

    #[inline(always)]
    pub(super) fn columns_mut(&mut self) -> &mut [Column<1>] {
        &mut self.columns[..self.len]
    }
}
