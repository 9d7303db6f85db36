//! How one field moves: a pure function of the time and of the value that it started from.
//!
//! A [`Motion`] describes that. At any time it gives the [`Segment`] that holds there: a `kernel`,
//! its parameters in `columns`, and the `span` over which its progress runs. A lane runs a segment at every step,
//! and a seek runs it once, so playing and seeking cannot disagree. `mix`, `spring`, `shake`, `path`
//! and `keys` hold each kind of motion, and `aim` changes the goal of a lane that is running.

#![allow(clippy::needless_range_loop, reason = "a lane indexes several columns at once")]

pub(crate) mod aim;
mod columns;
mod kernel;
mod keys;
mod math;
mod mix;
mod path;
mod segment;
mod shake;
mod span;
mod spring;
mod vectors;

pub(crate) use columns::{Column, InUse};
use glam::DVec4;
pub(crate) use kernel::{Kernel, Program, Table};
pub use keys::Keyframe;
pub(crate) use keys::Keys;
pub(crate) use mix::Mixer;
pub use mix::Turn;
pub use path::Path;
pub(crate) use path::{CHORDS_PER_CURVE, Cubic};
pub(crate) use segment::{Cursor, Direction, Run, Segment};
pub(crate) use shake::{Shake, ShakeForm, seed_of_part};
pub(crate) use span::{OnClock, Precision, Span, span, split};
pub use spring::Spring;
pub(crate) use spring::SpringMotion;
use tempora_core::internal::CyclePoint;
use tempora_core::{ColorSpace, Ease, Time};
pub(crate) use vectors::{VECTOR, evaluate_lines};

use crate::error::TweenError;
use crate::field::{AnyField, Raw, ValueKind};
use crate::time_range::TimeRange;

/// One field of a tween, as it is described.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldMotion {
    pub(crate) field: AnyField,
    pub(crate) motion: Motion,
    /// What it starts from, in place of the value that it finds.
    pub(crate) start: Option<Raw>,
    pub(crate) mixer: Mixer,
}

/// The way that a field goes from its start value. The larger kinds are boxed to keep records small.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Motion {
    To(Raw),
    From(Raw),
    By(Raw),
    Keys(Keys),
    Along(Path),
    Facing(Path),
    Spring(Box<SpringMotion>),
    Shake(Box<Shake>),
}

/// The options that shape every field of one tween.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Curve {
    pub(crate) length: Time,
    pub(crate) ease: Ease,
    /// A yoyo returns along the same curve, rather than its mirror image.
    pub(crate) same_curve: bool,
    /// A relative tween starts each play where the one before ended.
    pub(crate) accumulate: bool,
    /// The values are offsets on top of the field.
    pub(crate) additive: bool,
    /// Its goal is another entity's field, so a spring outlasts its settling.
    pub(crate) follows: bool,
}

impl Curve {
    /// A curve with no options.
    #[inline(always)]
    pub(crate) fn plain(length: Time, ease: Ease) -> Self {
        Self { length, ease, same_curve: false, accumulate: false, additive: false, follows: false }
    }

    /// The motion's own time at `point`.
    #[inline]
    pub(crate) fn local(&self, point: CyclePoint) -> Time {
        if point.mirrored { self.length - point.elapsed } else { point.elapsed }
    }

    /// The share of the way through a play, before easing.
    pub(crate) fn progress(&self, point: CyclePoint) -> f64 {
        let length = self.length.ticks();
        let share = if length == 0 { 1.0 } else { point.elapsed.ticks() as f64 / length as f64 };
        if point.mirrored { 1.0 - share } else { share }
    }

    /// The share of the way from the start value to the end value.
    pub(crate) fn eased(&self, point: CyclePoint) -> f32 {
        let progress = self.progress(point);
        if self.retraces(point) {
            (1.0 - f64::from(self.ease.apply((1.0 - progress) as f32))) as f32
        } else {
            self.ease.apply(progress as f32)
        }
    }

    /// Whether this play runs the ease forwards, from the end value to the start value.
    #[inline]
    fn retraces(&self, point: CyclePoint) -> bool {
        self.same_curve && point.mirrored
    }
}

impl Motion {
    /// Gives a spring, or a run to a value, another goal.
    pub(crate) fn set_goal(&mut self, goal: Raw) {
        match self {
            Self::To(to) => *to = goal,
            Self::Spring(spring) => spring.goal = goal,
            _ => {}
        }
    }

    /// Sets the velocity that a spring starts with.
    pub(crate) fn set_velocity(&mut self, velocity: [f32; 4]) {
        if let Self::Spring(spring) = self {
            spring.velocity = velocity;
        }
    }
}

impl FieldMotion {
    #[inline]
    pub(crate) fn new(field: AnyField, motion: Motion) -> Self {
        let mixer = Mixer { kind: field.kind(), turn: Turn::Plain, space: ColorSpace::Srgb };
        Self { field, motion, start: None, mixer }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), TweenError> {
        let Mixer { kind, turn, space } = self.mixer;
        if turn != Turn::Plain && !matches!(kind, ValueKind::F32 | ValueKind::F64) {
            return Err(TweenError::Unsuitable("only an f32 or f64 field can be an angle"));
        }
        if space != ColorSpace::Srgb && kind != ValueKind::Color {
            return Err(TweenError::Unsuitable("only a colour field has a colour space"));
        }
        let check = |value: Raw| kind.check(value, self.field.name());
        match &self.motion {
            Motion::To(value) | Motion::From(value) | Motion::By(value) => check(*value)?,
            Motion::Keys(keys) => keys.check().and_then(|()| keys.values().try_for_each(check))?,
            Motion::Along(_) | Motion::Facing(_) => {}
            Motion::Spring(spring) => check(spring.goal)?,
            Motion::Shake(shake) if shake.frequency.is_finite() => check(shake.size)?,
            Motion::Shake(_) => return Err(TweenError::NotFinite(self.field.name())),
        }
        self.start.map_or(Ok(()), check)
    }

    /// The value that a `from` or a `from_to` shows first.
    pub(crate) fn given_start(&self) -> Option<Raw> {
        if let Motion::From(from) = self.motion { Some(from) } else { self.start }
    }

    /// Whether it cannot run at all from a value that is not finite.
    #[inline]
    pub(crate) fn needs_start(&self) -> bool {
        self.start.is_none()
            && matches!(
                self.motion,
                Motion::To(_) | Motion::From(_) | Motion::By(_) | Motion::Spring(_)
            )
    }
}

/// A motion with everything that its values depend on, but the time.
#[derive(Clone, Copy)]
pub(crate) struct Sampler<'a> {
    pub(crate) motion: &'a Motion,
    pub(crate) mixer: Mixer,
    pub(crate) curve: &'a Curve,
    pub(crate) start: Raw,
    /// Tells this playing apart from others, for shakes that have no seed.
    pub(crate) seed: u64,
}

impl Sampler<'_> {
    /// The value at `point`.
    #[inline]
    pub(crate) fn value(self, point: CyclePoint) -> Raw {
        let local = self.curve.local(point);
        match self.motion {
            // Most values are asked for at the end, where no kernel is needed to find them.
            &Motion::To(to) if point.elapsed == self.curve.length && !point.mirrored => to,
            // As a vector, a quaternion would come back a little off.
            Motion::Spring(spring) if self.curve.progress(point) == 1.0 => spring.goal,
            _ => self.segment(point).value_at(local, Direction::falling_if(point.mirrored)),
        }
    }

    /// The velocity per second at `point`, if this is a spring.
    pub(crate) fn velocity(self, point: CyclePoint) -> Option<DVec4> {
        let is_spring = matches!(self.motion, Motion::Spring(_));
        is_spring.then(|| self.segment(point).velocity_at(self.curve.local(point)))
    }

    /// The segment that holds at `point`.
    #[inline(always)]
    pub(crate) fn segment(self, point: CyclePoint) -> Segment {
        let play = TimeRange { first: Time::ZERO, last: self.curve.length };
        let mut segment = Segment::new(self.mixer, self.curve.ease, play);
        self.fill(&mut segment, point);
        segment
    }

    /// The segment that holds at `point`, if it is a straight line that [`Run::place`] can place.
    #[inline(always)]
    pub(crate) fn line(self, point: CyclePoint) -> Option<Run> {
        if self.mixer.kernel() != Kernel::Line || self.curve.retraces(point) {
            return None;
        }
        self.run(point)
    }

    /// The run between two values that holds at `point`, if the motion is made of those.
    #[inline(always)]
    fn run(self, point: CyclePoint) -> Option<Run> {
        let Self { mixer, curve, start, .. } = self;
        let (from, to) = match *self.motion {
            Motion::To(to) => (mixer.start(start, to), to),
            Motion::From(from) => (mixer.start(from, start), start),
            Motion::By(change) => self.ends_of_change(change, point),
            Motion::Keys(ref keys) if matches!(curve.ease, Ease::Linear) => {
                return Some(keys.run(mixer, start, curve.length, curve.local(point)));
            }
            _ => return None,
        };
        let span = TimeRange { first: Time::ZERO, last: curve.length };
        Some(Run { from, to, ease: curve.ease, span, last_valid: curve.length })
    }

    fn fill(self, segment: &mut Segment, point: CyclePoint) {
        let Some(mut run) = self.run(point) else { return self.fill_shaped(segment, point) };
        if self.curve.retraces(point) && !matches!(self.motion, Motion::Keys(_)) {
            std::mem::swap(&mut run.from, &mut run.to);
            segment.direction = Direction::Falling;
        }
        segment.take_run(run);
    }

    /// The values that a relative motion runs between in the play of `point`.
    #[inline]
    fn ends_of_change(self, change: Raw, point: CyclePoint) -> (Raw, Raw) {
        let (kind, done) = (self.mixer.kind, if self.curve.accumulate { point.play } else { 0 });
        if done == 0 && !kind.is_wide() && kind != ValueKind::Quat {
            return (self.start, kind.add(self.start, change));
        }
        let after = |plays: f64| kind.add(self.start, kind.narrow(kind.widen(change) * plays));
        (after(done as f64), after(done as f64 + 1.0))
    }

    /// Fills in the segment of a motion that is more than a run between two values.
    fn fill_shaped(self, segment: &mut Segment, point: CyclePoint) {
        let Self { mixer, curve, start, .. } = self;
        let Segment { program, params, table, span, .. } = segment;
        program.is_reflected = curve.retraces(point) && curve.ease != Ease::Linear;
        program.kernel = match self.motion {
            Motion::Keys(keys) => {
                params.push_value(mixer.kind, start);
                *table = Some(Table::Keys(keys.clone()));
                Kernel::WarpedKeys
            }
            Motion::Along(path) | Motion::Facing(path) => {
                *table = Some(Table::Path(path.clone()));
                if matches!(self.motion, Motion::Along(_)) { Kernel::Along } else { Kernel::Facing }
            }
            Motion::Spring(spring) => {
                program.ease = Ease::Linear;
                if curve.follows {
                    // Even at the highest speed this is a span, which a lane needs to take goals.
                    span.last = spring.spring.settling_time().max(Time::frames(1, 4000));
                }
                let kernel = spring.prepare(mixer.kind, start, params);
                aim::push_unaimed(mixer.kind, params);
                kernel
            }
            Motion::Shake(shake) => {
                params.push_value(mixer.kind, shake.size);
                params.push_wide(curve.length.as_secs());
                params.push_float(shake.frequency);
                match shake.form {
                    ShakeForm::Noise { seed } => {
                        params.push_bits(seed.unwrap_or(self.seed));
                        Kernel::Noise
                    }
                    ShakeForm::Wave => Kernel::Wave,
                }
            }
            Motion::To(_) | Motion::From(_) | Motion::By(_) => unreachable!("these are plain runs"),
        };
    }
}
