//! The description of a tween.

use glam::Vec2;
use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::internal::{Cycles, Speed};
use tempora_core::{Clocks, ColorSpace, Ease, Group, Plays, Time};

use crate::error::{TweenError, span};
use crate::event::Moment;
use crate::field::{Field, Tweenable};
use crate::motion::{Keyframe, Keys, Motion, Part, Path, Shape, Spring, Turn};
use crate::stagger::Stagger;

const SHAKE_FREQUENCY: f32 = 24.0;
const PUNCH_FREQUENCY: f32 = 6.0;

/// A description of how fields of a target change over time.
///
/// The target `T` is an entity for [`Tweens::start`](crate::Tweens::start), a list of them for
/// [`Tweens::start_each`](crate::Tweens::start_each), or any [`Targets`](crate::Targets) in a
/// timeline. A duration of `None` takes the timeline's default. Building never fails: everything
/// is checked when the tween is started, or its timeline built.
///
/// ```
/// # use tempora_core::{Ease, ms};
/// # use tempora_tween::{Tween, field};
/// # struct Light { radius: f32, power: u8 }
/// # let lamp = hecs::World::new().spawn(());
/// let pulse = Tween::to(lamp, field!(Light, radius), 8.0, ms(400))
///     .and_from_to(field!(Light, power), 0, 255)
///     .ease(Ease::SineInOut)
///     .yoyo()
///     .forever();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a tween does nothing until it is started"]
pub struct Tween<T = Entity> {
    pub(crate) target: T,
    pub(crate) spec: Spec,
}

/// Everything about a tween but its target.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spec {
    pub(crate) parts: SmallVec<[Part; 1]>,
    pub(crate) duration: Option<Time>,
    pub(crate) ease: Option<Ease>,
    pub(crate) delay: Time,
    pub(crate) offset: Time,
    pub(crate) begin_at: Option<Time>,
    pub(crate) stagger: Option<Box<Stagger>>,
    pub(crate) group: Group,
    pub(crate) kept: bool,
    pub(crate) reports_updates: bool,
    pub(crate) gap: Time,
    pub(crate) plays: Plays,
    pub(crate) speed: f64,
    pub(crate) yoyo: bool,
    pub(crate) same_curve: bool,
    pub(crate) accumulate: bool,
    pub(crate) additive: bool,
    /// The first option that was used where it makes no sense.
    pub(crate) misuse: Option<&'static str>,
}

/// The timing of a tween that has passed its checks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub(crate) shape: Shape,
    pub(crate) cycles: Cycles,
    pub(crate) speed: Speed,
}

impl Spec {
    /// When a tween that is started now counts from.
    #[inline]
    pub(crate) fn beginning(&self, clocks: &Clocks) -> Moment {
        let group = self.group;
        match self.begin_at.filter(|&host| host != clocks.host_now()) {
            Some(host) => Moment { host, group, time: clocks.group_time(group, host) },
            None => Moment::now(clocks, group),
        }
    }

    /// Whether the values that it starts from are those that the fields have as it is started.
    #[inline]
    pub(crate) fn reads_at_once(&self) -> bool {
        self.delay == Time::ZERO && !self.additive
    }

    /// A tween with no options.
    #[inline]
    pub(crate) fn new(parts: SmallVec<[Part; 1]>, duration: Option<Time>) -> Self {
        Self {
            parts,
            duration,
            ease: None,
            delay: Time::ZERO,
            offset: Time::ZERO,
            begin_at: None,
            stagger: None,
            group: Group::DEFAULT,
            kept: false,
            reports_updates: false,
            gap: Time::ZERO,
            plays: Plays::ONCE,
            speed: 1.0,
            yoyo: false,
            same_curve: false,
            accumulate: false,
            additive: false,
            misuse: None,
        }
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<Timing, TweenError> {
        if let Some(misuse) = self.misuse {
            return Err(TweenError::Unsuitable(misuse));
        }
        for part in &self.parts {
            part.check()?;
        }
        let Some(length) = self.duration else { return Err(TweenError::NoDuration) };
        span("duration", length)?;
        span("delay", self.delay)?;
        span("offset", self.offset)?;
        span("time to begin at", self.begin_at.unwrap_or_default())?;
        let cycles =
            check_cycles(Cycles { length, gap: self.gap, plays: self.plays, yoyo: self.yoyo })?;
        let shape = Shape {
            length,
            ease: self.ease.unwrap_or_default(),
            same_curve: self.same_curve,
            accumulate: self.accumulate && !self.yoyo,
            additive: self.additive,
        };
        let speed = if self.speed == 1.0 { Speed::ONE } else { Speed::new(self.speed)? };
        Ok(Timing { shape, cycles, speed })
    }
}

/// Checks everything about `cycles` but its length.
#[inline(always)]
pub(crate) fn check_cycles(cycles: Cycles) -> Result<Cycles, TweenError> {
    span("repeat delay", cycles.gap)?;
    match cycles.plays {
        Plays::Times(0) => Err(TweenError::NoPlays),
        Plays::Times(_) => span("total duration", cycles.total()).map(|_| cycles),
        Plays::Forever if cycles.period() == Time::ZERO => Err(TweenError::EndlessLoopOfNoLength),
        Plays::Forever => Ok(cycles),
    }
}

/// Endless `cycles` cut short, so that the play at `position` is the last.
///
/// Going to that play's end would not do: a boundary shows the start of the next.
pub(crate) fn cycles_ending_at(cycles: Cycles, position: Time) -> Cycles {
    let plays = cycles.locate(position).play + 1;
    let same_parity = u32::MAX - u32::from(plays.is_multiple_of(2));
    Cycles { plays: Plays::Times(plays.try_into().unwrap_or(same_parity)), ..cycles }
}

/// Ways to begin.
impl<T> Tween<T> {
    /// Moves `field` to `value`, from whatever it is when the tween begins.
    #[inline]
    pub fn to<V: Tweenable>(
        target: T,
        field: Field<V>,
        value: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        Self::new(target, field, Motion::To(value.to_raw()), duration.into())
    }

    /// Moves `field` from `value`, to whatever it is when the tween begins.
    pub fn from<V: Tweenable>(
        target: T,
        field: Field<V>,
        value: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        Self::new(target, field, Motion::From(value.to_raw()), duration.into())
    }

    /// Moves `field` from one value to another.
    #[inline]
    pub fn from_to<V: Tweenable>(
        target: T,
        field: Field<V>,
        from: V,
        to: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        Self::new(target, field, Motion::FromTo(from.to_raw(), to.to_raw()), duration.into())
    }

    /// Moves `field` by `change`, from whatever it is when the tween begins.
    pub fn by<V: Tweenable>(
        target: T,
        field: Field<V>,
        change: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        Self::new(target, field, Motion::By(change.to_raw()), duration.into())
    }

    /// Moves `field` through `keys`. The tween's own ease warps the time of the whole run.
    pub fn keyframes<V: Tweenable>(
        target: T,
        field: Field<V>,
        keys: impl IntoIterator<Item = Keyframe<V>>,
    ) -> Self {
        let keys = Keys::new(keys);
        let duration = keys.duration();
        Self::new(target, field, Motion::Keys(keys), Some(duration)).ease(Ease::Linear)
    }

    /// Moves `field` along `path`, at constant speed unless eased.
    pub fn along(
        target: T,
        field: Field<Vec2>,
        path: &Path,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        Self::new(target, field, Motion::Along(path.clone()), duration.into())
    }

    /// Pulls `field` to `goal` on a spring. Taking over from another spring keeps the velocity.
    pub fn spring<V: Tweenable>(target: T, field: Field<V>, goal: V, spring: Spring) -> Self {
        let motion = Motion::Spring { spring, goal: goal.to_raw(), velocity: [0.0; 4] };
        Self::new(target, field, motion, Some(spring.settling_time()))
    }

    /// Offsets `field` at random by up to `size` on each axis, dying away as the ease rises.
    pub fn shake<V: Tweenable>(
        target: T,
        field: Field<V>,
        size: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        let motion = Motion::Shake { size: size.to_raw(), frequency: SHAKE_FREQUENCY, seed: None };
        Self::new(target, field, motion, duration.into()).additive()
    }

    /// Knocks `field` towards `size` and lets it swing back, dying away as the ease rises.
    pub fn punch<V: Tweenable>(
        target: T,
        field: Field<V>,
        size: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        let motion = Motion::Punch { size: size.to_raw(), frequency: PUNCH_FREQUENCY };
        Self::new(target, field, motion, duration.into()).additive()
    }

    #[inline]
    fn new<V>(target: T, field: Field<V>, motion: Motion, duration: Option<Time>) -> Self {
        let parts = SmallVec::from_buf([Part::new(field.into(), motion)]);
        Self { target, spec: Spec::new(parts, duration) }
    }
}

/// More fields, of any of the target's components, and options for the field added last.
impl<T> Tween<T> {
    /// Also moves `field` to `value`.
    pub fn and_to<V: Tweenable>(self, field: Field<V>, value: V) -> Self {
        self.and(field, Motion::To(value.to_raw()))
    }

    /// Also moves `field` from `value`.
    pub fn and_from<V: Tweenable>(self, field: Field<V>, value: V) -> Self {
        self.and(field, Motion::From(value.to_raw()))
    }

    /// Also moves `field` from one value to another.
    pub fn and_from_to<V: Tweenable>(self, field: Field<V>, from: V, to: V) -> Self {
        self.and(field, Motion::FromTo(from.to_raw(), to.to_raw()))
    }

    /// Also moves `field` by `change`.
    pub fn and_by<V: Tweenable>(self, field: Field<V>, change: V) -> Self {
        self.and(field, Motion::By(change.to_raw()))
    }

    /// Also turns `rotation` to face along the path of a tween made by [`along`](Self::along).
    pub fn facing(self, rotation: Field<f32>) -> Self {
        match self.spec.parts[0].motion.clone() {
            Motion::Along(path) => self.and(rotation, Motion::Facing(path)),
            _ => self.misused("only a tween along a path can face along it"),
        }
    }

    /// Treats the field added last as an angle in radians, which goes this way round.
    pub fn turn(mut self, turn: Turn) -> Self {
        self.last_part().mixer.turn = turn;
        self
    }

    /// Mixes the colour added last in this space. The default is sRGB.
    pub fn color_space(mut self, space: ColorSpace) -> Self {
        self.last_part().mixer.space = space;
        self
    }

    /// Sets how many times a second a shake (24 by default) or a punch (6) swings.
    pub fn frequency(mut self, hertz: f32) -> Self {
        match &mut self.spec.parts[0].motion {
            Motion::Shake { frequency, .. } | Motion::Punch { frequency, .. } => *frequency = hertz,
            _ => return self.misused("only a shake or a punch has a frequency"),
        }
        self
    }

    /// Makes a shake the same every time. Without a seed, each one that is started differs.
    pub fn seed(mut self, value: u64) -> Self {
        match &mut self.spec.parts[0].motion {
            Motion::Shake { seed, .. } => *seed = Some(value),
            _ => return self.misused("only a shake has a seed"),
        }
        self
    }

    fn and<V>(self, field: Field<V>, motion: Motion) -> Self {
        self.with(|spec| spec.parts.push(Part::new(field.into(), motion)))
    }

    fn last_part(&mut self) -> &mut Part {
        self.spec.parts.last_mut().expect("every constructor adds a part")
    }

    fn misused(self, why: &'static str) -> Self {
        self.with(|spec| spec.misuse = spec.misuse.or(Some(why)))
    }

    #[inline]
    fn with(mut self, change: impl FnOnce(&mut Spec)) -> Self {
        change(&mut self.spec);
        self
    }
}

/// Timing and life cycle.
impl<T> Tween<T> {
    /// Sets the ease. The default is linear, or the timeline's.
    #[inline]
    pub fn ease(self, ease: Ease) -> Self {
        self.with(|spec| spec.ease = Some(ease))
    }

    /// Waits this long before it begins. Start values are read after the wait.
    #[inline]
    pub fn delay(self, delay: Time) -> Self {
        self.with(|spec| spec.delay = delay)
    }

    /// Sets the total number of plays. Each leg of a yoyo is one.
    #[inline]
    pub fn plays(self, plays: impl Into<Plays>) -> Self {
        self.with(|spec| spec.plays = plays.into())
    }

    /// Plays until stopped.
    #[inline]
    pub fn forever(self) -> Self {
        self.plays(Plays::Forever)
    }

    /// Holds the pose this long between plays.
    pub fn repeat_delay(self, delay: Time) -> Self {
        self.with(|spec| spec.gap = delay)
    }

    /// Runs every second play backwards in time, so that an out-ease returns as an in-ease.
    #[inline]
    pub fn yoyo(self) -> Self {
        self.with(|spec| spec.yoyo = true)
    }

    /// A [`yoyo`](Self::yoyo) that returns with the same ease that it went out with.
    pub fn yoyo_same_curve(self) -> Self {
        self.yoyo().with(|spec| spec.same_curve = true)
    }

    /// Starts each play of a [`by`](Self::by) where the one before ended. A yoyo never adds up.
    pub fn accumulate(self) -> Self {
        self.with(|spec| spec.accumulate = true)
    }

    /// Makes the values offsets from zero that lie on top of the field, and go when the tween ends.
    ///
    /// It takes over from no other tween, and none takes over from it.
    pub fn additive(self) -> Self {
        self.with(|spec| spec.additive = true)
    }

    /// Sets how fast its time runs, the delay's included.
    pub fn speed(self, speed: f64) -> Self {
        self.with(|spec| spec.speed = speed)
    }

    /// Spreads the starts of several targets over time.
    pub fn stagger(self, stagger: impl Into<Stagger>) -> Self {
        self.with(|spec| spec.stagger = Some(Box::new(stagger.into())))
    }

    /// Begins this far in, the first time that it starts. Not for use in a timeline.
    #[inline]
    pub fn offset(self, offset: Time) -> Self {
        self.with(|spec| spec.offset = offset)
    }

    /// Counts from this host time rather than from now. Not for use in a timeline.
    ///
    /// Give it the time of the event that it answers, and the rest of that step is not lost.
    #[inline]
    pub fn begin_at(self, host_time: Time) -> Self {
        self.with(|spec| spec.begin_at = Some(host_time))
    }

    /// Follows this group's clock. Not for use in a timeline.
    pub fn group(self, group: Group) -> Self {
        self.with(|spec| spec.group = group)
    }

    /// Outlives its end, so that it can play again, until it is released. Not for use in a timeline.
    pub fn kept(self) -> Self {
        self.with(|spec| spec.kept = true)
    }

    /// Raises an event with its eased progress at every step. Not for use in a timeline.
    pub fn report_updates(self) -> Self {
        self.with(|spec| spec.reports_updates = true)
    }
}
