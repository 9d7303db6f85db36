//! How one field moves: a pure function of the time and of the value that the tween found.
//!
//! Tweens and timelines both evaluate through [`Part`]. SIMD lanes are a faster way to the same
//! bits for the parts that [`Part::line`] accepts.

mod keys;
mod mix;
mod path;
mod saved;
mod spring;

use glam::{DVec4, Vec4};
pub use keys::Keyframe;
pub(crate) use keys::Keys;
pub(crate) use mix::Mixer;
pub use mix::Turn;
pub use path::Path;
pub(crate) use saved::{SavedPart, SavedPath};
pub use spring::Spring;
use tempora_core::internal::CyclePoint;
use tempora_core::math::sin_turns;
use tempora_core::{ColorSpace, Ease, Rng, Time};

use crate::error::TweenError;
use crate::field::{AnyField, Raw, ValueKind};
use crate::lanes;

/// One field of a tween, and its way.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub(crate) field: AnyField,
    pub(crate) motion: Motion,
    pub(crate) mixer: Mixer,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Motion {
    To(Raw),
    From(Raw),
    FromTo(Raw, Raw),
    By(Raw),
    Keys(Keys),
    Along(Path),
    Facing(Path),
    Spring { spring: Spring, goal: Raw, velocity: [f32; 4] },
    Shake { size: Raw, frequency: f32, seed: Option<u64> },
    Punch { size: Raw, frequency: f32 },
}

/// The options that shape every part of one tween.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub(crate) length: Time,
    pub(crate) ease: Ease,
    /// A yoyo returns along the same curve, rather than its mirror image.
    pub(crate) same_curve: bool,
    /// A relative tween starts each play where the one before ended.
    pub(crate) accumulate: bool,
    /// The values are offsets on top of the field.
    pub(crate) additive: bool,
}

impl Shape {
    /// The share of the way through a play, before easing.
    pub(crate) fn progress(&self, point: CyclePoint) -> f64 {
        let length = self.length.ticks();
        let share = if length == 0 { 1.0 } else { point.elapsed.ticks() as f64 / length as f64 };
        if point.mirrored { 1.0 - share } else { share }
    }

    /// The share of the way from the start value to the end value.
    pub(crate) fn eased(&self, point: CyclePoint) -> f64 {
        if self.retraces(point) {
            1.0 - eased(&self.ease, 1.0 - self.progress(point))
        } else {
            eased(&self.ease, self.progress(point))
        }
    }

    /// Whether this play runs the ease forwards, from the end value to the start value.
    #[inline]
    pub(crate) fn retraces(&self, point: CyclePoint) -> bool {
        self.same_curve && point.mirrored
    }
}

/// Linear progress stays in double precision, which integers and keyframes need at boundaries.
fn eased(ease: &Ease, progress: f64) -> f64 {
    if *ease == Ease::Linear { progress } else { ease.apply(progress as f32).into() }
}

impl Part {
    #[inline]
    pub(crate) fn new(field: AnyField, motion: Motion) -> Self {
        let mixer = Mixer { kind: field.kind(), turn: Turn::Plain, space: ColorSpace::Srgb };
        Self { field, motion, mixer }
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), TweenError> {
        let Mixer { kind, turn, space } = self.mixer;
        if turn != Turn::Plain && !matches!(kind, ValueKind::F32 | ValueKind::F64) {
            return Err(TweenError::Unsuitable("only an f32 or f64 field can be an angle"));
        }
        if space != ColorSpace::Srgb && kind != ValueKind::Color {
            return Err(TweenError::Unsuitable("only a colour field has a colour space"));
        }
        let finite = match self.motion {
            Motion::To(value) | Motion::From(value) | Motion::By(value) => kind.is_finite(value),
            Motion::FromTo(from, to) => kind.is_finite(from) && kind.is_finite(to),
            Motion::Keys(ref keys) => {
                keys.check().map(|()| keys.values().all(|key| kind.is_finite(key)))?
            }
            Motion::Along(_) | Motion::Facing(_) => true,
            Motion::Spring { goal, .. } => kind.is_finite(goal),
            Motion::Shake { size, frequency, .. } | Motion::Punch { size, frequency } => {
                kind.is_finite(size) && frequency.is_finite()
            }
        };
        if finite { Ok(()) } else { Err(TweenError::NotFinite(self.field.name())) }
    }

    /// Whether its way depends on the value that it finds.
    #[inline]
    pub(crate) fn needs_start(&self) -> bool {
        matches!(
            self.motion,
            Motion::To(_) | Motion::From(_) | Motion::By(_) | Motion::Spring { .. }
        )
    }

    /// The values that a play runs between, in the order of its ease, if it is a simple run.
    #[inline]
    fn ends(&self, shape: &Shape, found: Raw, point: CyclePoint) -> Option<(Raw, Raw)> {
        let Mixer { kind, .. } = self.mixer;
        let turned = |from, to| (self.mixer.start(from, to), to);
        let (from, to) = match self.motion {
            Motion::To(to) => turned(found, to),
            Motion::From(from) => turned(from, found),
            Motion::FromTo(from, to) => turned(from, to),
            Motion::By(step) => {
                let done = if shape.accumulate { point.play as f64 } else { 0.0 };
                let after = |steps: f64| kind.add(found, kind.narrow(kind.widen(step) * steps));
                (after(done), after(done + 1.0))
            }
            _ => return None,
        };
        Some(if shape.retraces(point) { (to, from) } else { (from, to) })
    }

    /// The ends of this play, if a SIMD lane can run between them.
    #[inline]
    pub(crate) fn line(&self, shape: &Shape, found: Raw, point: CyclePoint) -> Option<(Raw, Raw)> {
        if self.mixer.is_lerp() && !shape.additive { self.ends(shape, found, point) } else { None }
    }

    /// The value at `point`. `own_seed` tells this playing apart from others, for shakes.
    pub(crate) fn sample(
        &self,
        shape: &Shape,
        found: Raw,
        point: CyclePoint,
        own_seed: u64,
    ) -> Raw {
        let Mixer { kind, .. } = self.mixer;
        if let Some((from, to)) = self.ends(shape, found, point) {
            let point = CyclePoint { mirrored: point.mirrored && !shape.same_curve, ..point };
            let t = if self.mixer.is_lerp() {
                shape.ease.apply(lanes::progress(point, shape.length)).into()
            } else {
                shape.eased(point)
            };
            return self.mixer.mix(from, to, t);
        }
        let t = shape.eased(point);
        let cycles =
            |frequency: f32| shape.progress(point) * shape.length.as_secs() * f64::from(frequency);
        match self.motion {
            Motion::Keys(ref keys) => keys.sample(self.mixer, found, t),
            Motion::Along(ref path) => Raw::from_floats(&path.point(t as f32).to_array()),
            Motion::Facing(ref path) => Raw::from_floats(&[path.heading(t as f32)]),
            Motion::Shake { size, frequency, seed } => {
                let noise = noise(seed.unwrap_or(own_seed), cycles(frequency).abs());
                kind.narrow(kind.widen(size) * noise * (1.0 - t))
            }
            Motion::Punch { size, frequency } => {
                let swing = f64::from(sin_turns(cycles(frequency).fract() as f32));
                kind.narrow(kind.widen(size) * swing * (1.0 - t))
            }
            _ => self.spring_state(shape, found, point).map_or(found, |(value, _)| value),
        }
    }

    /// The value and the velocity per second at `point`, if this is a spring.
    pub(crate) fn spring_state(
        &self,
        shape: &Shape,
        found: Raw,
        point: CyclePoint,
    ) -> Option<(Raw, DVec4)> {
        let Motion::Spring { spring, goal, velocity } = self.motion else { return None };
        let (kind, t) = (self.mixer.kind, shape.progress(point));
        if t == 1.0 {
            return Some((goal, DVec4::ZERO));
        }
        let displacement = kind.widen(self.mixer.start(found, goal)) - kind.widen(goal);
        let seconds = t * spring.settling_time().as_secs();
        let (displacement, velocity) =
            spring.advance(displacement, Vec4::from(velocity).as_dvec4(), seconds);
        Some((kind.narrow(kind.widen(goal) + displacement), velocity))
    }
}

/// Smooth noise from -1 to 1 on each axis, which starts at zero and has a random value each cycle.
fn noise(seed: u64, cycles: f64) -> DVec4 {
    let knot = |index: u64| {
        let mut rng = Rng::keyed(seed, index);
        let axes = std::array::from_fn(|_| f64::from(rng.between(-1.0, 1.0)));
        if index == 0 { DVec4::ZERO } else { DVec4::from_array(axes) }
    };
    let (index, share) = (cycles as u64, cycles.fract());
    let smooth = share * share * (3.0 - 2.0 * share);
    knot(index) * (1.0 - smooth) + knot(index.wrapping_add(1)) * smooth
}
