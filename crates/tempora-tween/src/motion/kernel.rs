//! Kernels: the arithmetic of every motion, written once for any number of lanes.
//!
//! A step runs a kernel on a block of lanes, and a seek runs the same code on one. Each is a
//! series of plain loops over columns, with no branch that depends on a lane, so the compiler
//! vectorises them for whichever instruction set they are inlined into.

use tempora_core::Ease;

use super::columns::{Column, InUse, Value, raw, set_raw};
use super::math::atan2;
use super::span::{Precision, Progress};
use super::spring::kernel::SpringState;
use super::{Keys, Mixer, Path, mix, shake};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernel {
    /// A constant.
    Hold,
    /// A straight run of `f32`s.
    Line,
    /// A run between colours, in linear light or Oklab.
    Color,
    /// An arc between quaternions.
    Rotation,
    /// A straight run of an `f64` or an integer.
    Wide,
    /// A spring that is under-damped.
    Swing,
    /// A spring that is critically damped or more.
    Settle,
    /// A shake.
    Noise,
    /// A punch.
    Wave,
    /// A point on a path.
    Along,
    /// The heading of a path.
    Facing,
    /// Keyframes whose time is warped by an ease, so that their boundaries cannot be foreseen.
    WarpedKeys,
}

impl Kernel {
    #[inline(always)]
    pub(crate) const fn precision(self) -> Precision {
        match self {
            Self::Hold | Self::Line | Self::Color | Self::Rotation | Self::Along | Self::Facing => {
                Precision::Single
            }
            _ => Precision::Double,
        }
    }

    #[inline(always)]
    pub(crate) const fn is_spring(self) -> bool {
        matches!(self, Self::Swing | Self::Settle)
    }
}

/// What a lane looks values up in, and shares with others.
#[derive(Clone, Debug)]
pub(crate) enum Table {
    Path(Path),
    Keys(Keys),
}

/// Everything that decides which code a lane runs. Lanes with one program can share a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Program {
    pub(crate) kernel: Kernel,
    pub(crate) mixer: Mixer,
    pub(crate) ease: Ease,
    /// Whether the ease is turned half a circle, as on the way back of a yoyo that keeps its curve.
    pub(crate) is_reflected: bool,
}

impl Program {
    /// The program of a straight line.
    #[inline(always)]
    pub(crate) fn line(mixer: Mixer, ease: Ease) -> Self {
        Self { kernel: Kernel::Line, mixer, ease, is_reflected: false }
    }

    /// The values of `N` lanes. `tables` has one for each lane in use, if the kernel needs them.
    ///
    /// `ease` applies an ease to each of some shares.
    #[inline(always)]
    pub(crate) fn evaluate<const N: usize>(
        &self,
        lanes: InUse<N>,
        progress: &impl Progress<N>,
        ease: impl Fn(&Ease, &mut [f32]),
        params: &[Column<N>],
        tables: &[Table],
        value: &mut Value<N>,
    ) {
        let Self { kernel, mixer: Mixer { kind, space, .. }, .. } = *self;
        if kernel.precision() == Precision::Double {
            return self.evaluate_double(
                lanes,
                &progress.double(lanes),
                ease,
                params,
                tables,
                value,
            );
        }
        let mut t = progress.single(lanes);
        self.ease(ease, &mut t[lanes.into_iter()]);
        match kernel {
            Kernel::Line => mix::line(lanes, kind.width(), &t, params, value),
            Kernel::Color => mix::color(lanes, space, &t, params, value),
            Kernel::Rotation => mix::rotation(lanes, &t, params, value),
            Kernel::Along => along(&t, tables, value),
            Kernel::Facing => facing(lanes, &t, tables, value),
            _ => value[..kind.words()].copy_from_slice(&params[..kind.words()]),
        }
    }

    #[inline(always)]
    fn evaluate_double<const N: usize>(
        &self,
        lanes: InUse<N>,
        progress: &[f64; N],
        ease: impl Fn(&Ease, &mut [f32]),
        params: &[Column<N>],
        tables: &[Table],
        value: &mut Value<N>,
    ) {
        let kind = self.mixer.kind;
        if self.kernel.is_spring() {
            return SpringState::new(lanes, self, params).set_time(progress).value(value);
        }
        // Linear progress stays in double precision, which integers and keys need at boundaries.
        let mut t = *progress;
        if !matches!(self.ease, Ease::Linear) {
            let mut single = [0.0; N];
            lanes.into_iter().for_each(|lane| single[lane] = progress[lane] as f32);
            self.ease(ease, &mut single[lanes.into_iter()]);
            lanes.into_iter().for_each(|lane| t[lane] = single[lane].into());
        }
        match self.kernel {
            Kernel::Wide => mix::wide_line(lanes, kind, &t, params, value),
            Kernel::Noise => shake::noise(lanes, kind, progress, &t, params, value),
            Kernel::Wave => shake::wave(lanes, kind, progress, &t, params, value),
            _ => warped_keys(lanes, self.mixer, &t, params, tables, value),
        }
    }

    #[inline(always)]
    fn ease(&self, ease: impl Fn(&Ease, &mut [f32]), shares: &mut [f32]) {
        if self.is_reflected {
            shares.iter_mut().for_each(|share| *share = 1.0 - *share);
        }
        ease(&self.ease, shares);
        if self.is_reflected {
            shares.iter_mut().for_each(|share| *share = 1.0 - *share);
        }
    }
}

#[inline(always)]
fn paths(tables: &[Table]) -> impl Iterator<Item = &Path> {
    tables.iter().map_while(|table| if let Table::Path(path) = table { Some(path) } else { None })
}

#[inline(always)]
fn along<const N: usize>(t: &[f32; N], tables: &[Table], value: &mut Value<N>) {
    let places = Path::locate_each(|| paths(tables), t);
    for (lane, path) in (0..N).zip(paths(tables)) {
        let point = path.point_at(t[lane], places[lane]);
        value[0][lane] = point.x.to_bits();
        value[1][lane] = point.y.to_bits();
    }
}

#[inline(always)]
fn facing<const N: usize>(lanes: InUse<N>, t: &[f32; N], tables: &[Table], value: &mut Value<N>) {
    let places = Path::locate_each(|| paths(tables), t);
    let (mut x, mut y) = ([0.0; N], [0.0; N]);
    for (lane, path) in (0..N).zip(paths(tables)) {
        [x[lane], y[lane]] = path.tangent_at(t[lane], places[lane]).to_array();
    }
    for lane in lanes {
        value[0][lane] = atan2(y[lane], x[lane]).to_bits();
    }
}

/// Each lane is between keys with an ease of their own, so these go one by one.
#[inline(never)]
fn warped_keys<const N: usize>(
    lanes: InUse<N>,
    mixer: Mixer,
    t: &[f64; N],
    params: &[Column<N>],
    tables: &[Table],
    value: &mut Value<N>,
) {
    for (lane, table) in lanes.into_iter().zip(tables) {
        if let Table::Keys(keys) = table {
            let found = raw(mixer.kind, params, lane);
            set_raw(mixer.kind, value, lane, keys.value_at(mixer, found, t[lane]));
        }
    }
}
