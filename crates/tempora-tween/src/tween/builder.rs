//! The description of a tween.

use glam::Vec2;
use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::{ColorSpace, Ease, Group, Plays, Time};

use super::{Goal, Stagger, TweenOptions};
use crate::error::TweenError;
use crate::field::{Field, Raw, Tweenable};
use crate::motion::{
    FieldMotion, Keyframe, Keys, Motion, Path, Shake, ShakeForm, Spring, SpringMotion, Turn,
    seed_of_part,
};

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
    pub(crate) options: TweenOptions,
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
        Self::new(target, field, |part| Motion::To(value.to_raw(part)), duration.into())
    }

    /// Moves `field` from `value`, to whatever it is when the tween begins.
    pub fn from<V: Tweenable>(
        target: T,
        field: Field<V>,
        value: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        Self::new(target, field, |part| Motion::From(value.to_raw(part)), duration.into())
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
        Self::to(target, field, to, duration).starting_from(from)
    }

    /// Moves `field` by `change`, from whatever it is when the tween begins.
    pub fn by<V: Tweenable>(
        target: T,
        field: Field<V>,
        change: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        Self::new(target, field, |part| Motion::By(change.to_raw(part)), duration.into())
    }

    /// Moves `field` through `keys`. The tween's own ease warps the time of the whole run.
    pub fn keyframes<V: Tweenable>(
        target: T,
        field: Field<V>,
        keys: impl IntoIterator<Item = Keyframe<V>>,
    ) -> Self {
        let keys = SmallVec::<[_; 8]>::from_iter(keys);
        let duration = keys.iter().fold(Time::ZERO, |sum, key| sum + key.duration);
        let motion = |part| Motion::Keys(Keys::new(&keys, part));
        Self::new(target, field, motion, Some(duration)).ease(Ease::Linear)
    }

    /// Moves `field` along `path`, at constant speed unless eased.
    ///
    /// For a field that holds two `f32`s in another type, see [`Field::cast`].
    pub fn along(
        target: T,
        field: Field<Vec2>,
        path: &Path,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        Self::new(target, field, |_| Motion::Along(path.clone()), duration.into())
    }

    /// Pulls `field` to `goal` on a spring. Taking over from another spring keeps the velocity.
    pub fn spring<V: Tweenable>(target: T, field: Field<V>, goal: V, spring: Spring) -> Self {
        let motion =
            |part| Motion::Spring(Box::new(SpringMotion::at_rest(spring, goal.to_raw(part))));
        Self::new(target, field, motion, Some(spring.settling_time()))
    }

    /// Pulls `field` on a spring towards `goal_field` of the entity `goal`, until it is stopped.
    ///
    /// The goal is read once a step, after other tweens and timelines have moved it. If its entity
    /// dies, the last goal holds. A tween that follows cannot repeat, be additive or be in a timeline.
    ///
    /// ```
    /// # use tempora_core::{Clocks, ms, secs};
    /// # use tempora_schedule::Serial;
    /// # use tempora_tween::{Spring, Tween, Tweens, field};
    /// # struct Body { x: f32 }
    /// # let (mut world, mut clocks, mut tweens) = (hecs::World::new(), Clocks::new(), Tweens::new());
    /// let (hero, camera) = (world.spawn((Body { x: 0.0 },)), world.spawn((Body { x: 0.0 },)));
    /// let (x, spring) = (field!(Body, x), Spring::with_bounce(ms(300), 0.0)?);
    /// tweens.start(&mut world, &clocks, Tween::follow(camera, x, hero, x, spring))?;
    ///
    /// world.get::<&mut Body>(hero)?.x = 80.0;
    /// clocks.advance(secs(1.0))?;
    /// tweens.step(&mut world, &clocks, &Serial);
    /// assert_eq!(world.get::<&Body>(camera)?.x, 80.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn follow<V: Tweenable>(
        target: T,
        field: Field<V>,
        goal: Entity,
        goal_field: Field<V>,
        spring: Spring,
    ) -> Self {
        let motion = |_| Motion::Spring(Box::new(SpringMotion::at_rest(spring, Raw::default())));
        Self::new(target, field, motion, Some(Time::LIMIT)).following(goal, goal_field)
    }

    /// Moves `field` to `goal_field` of the entity `goal`, and lands on that wherever it has gone.
    ///
    /// The goal is read as for [`follow`](Self::follow).
    pub fn follow_for<V: Tweenable>(
        target: T,
        field: Field<V>,
        goal: Entity,
        goal_field: Field<V>,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        Self::new(target, field, |_| Motion::To(Raw::default()), duration.into())
            .following(goal, goal_field)
    }

    /// Offsets `field` at random by up to `size` on each axis, dying away as the ease rises.
    pub fn shake<V: Tweenable>(
        target: T,
        field: Field<V>,
        size: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        let form = ShakeForm::Noise { seed: None };
        let shake = |part| Shake { size: size.to_raw(part), frequency: SHAKE_FREQUENCY, form };
        Self::new(target, field, |part| Motion::Shake(shake(part).into()), duration.into())
            .additive()
    }

    /// Knocks `field` towards `size` and lets it swing back, dying away as the ease rises.
    pub fn punch<V: Tweenable>(
        target: T,
        field: Field<V>,
        size: V,
        duration: impl Into<Option<Time>>,
    ) -> Self {
        let form = ShakeForm::Wave;
        let punch = |part| Shake { size: size.to_raw(part), frequency: PUNCH_FREQUENCY, form };
        Self::new(target, field, |part| Motion::Shake(punch(part).into()), duration.into())
            .additive()
    }

    /// A tween with one field for each part of a `V`, and the `motion` of that part.
    #[inline]
    fn new<V: Tweenable>(
        target: T,
        field: Field<V>,
        motion: impl Fn(usize) -> Motion,
        duration: Option<Time>,
    ) -> Self {
        let moved = |part| FieldMotion::new(field.part(part), motion(part));
        let fields = match const { V::KIND.parts() } {
            1 => SmallVec::from_buf([moved(0)]),
            parts => (0..parts).map(moved).collect(),
        };
        Self { target, options: TweenOptions::new(fields, duration) }
    }
}

/// More fields, of any of the target's components, and options for the field added last.
impl<T> Tween<T> {
    /// Also moves `field` to `value`.
    pub fn and_to<V: Tweenable>(self, field: Field<V>, value: V) -> Self {
        self.and(field, |part| Motion::To(value.to_raw(part)))
    }

    /// Also moves `field` from `value`.
    pub fn and_from<V: Tweenable>(self, field: Field<V>, value: V) -> Self {
        self.and(field, |part| Motion::From(value.to_raw(part)))
    }

    /// Also moves `field` from one value to another.
    pub fn and_from_to<V: Tweenable>(self, field: Field<V>, from: V, to: V) -> Self {
        self.and_to(field, to).starting_from(from)
    }

    /// Also moves `field` by `change`.
    pub fn and_by<V: Tweenable>(self, field: Field<V>, change: V) -> Self {
        self.and(field, |part| Motion::By(change.to_raw(part)))
    }

    /// Also turns `rotation` to face along the path of a tween made by [`along`](Self::along).
    pub fn facing(self, rotation: Field<f32>) -> Self {
        match self.options.fields[0].motion.clone() {
            Motion::Along(path) => self.and(rotation, |_| Motion::Facing(path.clone())),
            _ => self.misused("only a tween along a path can face along it"),
        }
    }

    /// Treats the field added last as an angle in radians, which goes this way round.
    pub fn turn(mut self, turn: Turn) -> Self {
        if turn != Turn::Plain && self.last_field().field.is_axis() {
            return self.misused("only an f32 or f64 field can be an angle");
        }
        self.last_field().mixer.turn = turn;
        self
    }

    /// Mixes the colour added last in this space. The default is sRGB.
    pub fn color_space(mut self, space: ColorSpace) -> Self {
        self.last_field().mixer.space = space;
        self
    }

    /// Sets how many times a second a shake (24 by default) or a punch (6) swings.
    pub fn frequency(mut self, hertz: f32) -> Self {
        if self.shakes().next().is_none() {
            return self.misused("only a shake or a punch has a frequency");
        }
        self.shakes().for_each(|shake| shake.frequency = hertz);
        self
    }

    /// Makes a shake the same every time. Without a seed, each one that is started differs.
    pub fn seed(mut self, value: u64) -> Self {
        if self.shakes().all(|shake| shake.form == ShakeForm::Wave) {
            return self.misused("only a shake has a seed");
        }
        for (part, shake) in self.shakes().enumerate() {
            shake.form = ShakeForm::Noise { seed: Some(seed_of_part(value, part)) };
        }
        self
    }

    /// If it is a shake or a punch, that of each part of its value.
    fn shakes(&mut self) -> impl Iterator<Item = &mut Shake> {
        self.options.fields.iter_mut().map_while(|field| match &mut field.motion {
            Motion::Shake(shake) => Some(&mut **shake),
            _ => None,
        })
    }

    fn and<V: Tweenable>(mut self, field: Field<V>, motion: impl Fn(usize) -> Motion) -> Self {
        for part in 0..V::KIND.parts() {
            self.options.fields.push(FieldMotion::new(field.part(part), motion(part)));
        }
        self
    }

    #[inline]
    fn starting_from<V: Tweenable>(mut self, value: V) -> Self {
        let first = self.options.fields.len() - V::KIND.parts();
        for part in 0..V::KIND.parts() {
            self.options.fields[first + part].start = Some(value.to_raw(part));
        }
        self
    }

    fn following<V: Tweenable>(self, entity: Entity, field: Field<V>) -> Self {
        let fields = (0..V::KIND.parts()).map(|part| field.part(part)).collect();
        self.with(|options| options.goal = Some(Box::new(Goal { entity, fields })))
    }

    #[inline]
    fn last_field(&mut self) -> &mut FieldMotion {
        self.options.fields.last_mut().expect("every constructor adds a field")
    }

    fn misused(self, why: &'static str) -> Self {
        self.with(|options| options.misuse = options.misuse.or(Some(why)))
    }

    #[inline]
    fn with(mut self, change: impl FnOnce(&mut TweenOptions)) -> Self {
        change(&mut self.options);
        self
    }
}

/// Timing and life cycle.
impl<T> Tween<T> {
    /// Sets the ease. The default is linear, or the timeline's.
    #[inline]
    pub fn ease(self, ease: Ease) -> Self {
        self.with(|options| options.ease = Some(ease))
    }

    /// Waits this long before it begins. Start values are read after the wait.
    #[inline]
    pub fn delay(self, delay: Time) -> Self {
        self.with(|options| options.delay = delay)
    }

    /// Shows the value that it runs from while it waits: out a delay or a stagger, in a chain, or
    /// for its turn in each play of a timeline. It must have a [`from`](Self::from) or a
    /// [`from_to`](Self::from_to), and not be additive.
    ///
    /// A `from` then runs to what the field held before the wait, and keeps that goal if it is
    /// started again. In a timeline, only the first tween on a field holds it.
    pub fn hold_start(self) -> Self {
        self.with(|options| options.holds_start = true)
    }

    /// Sets the total number of plays. Each leg of a yoyo is one.
    #[inline]
    pub fn plays(self, plays: impl Into<Plays>) -> Self {
        self.with(|options| options.plays = plays.into())
    }

    /// Plays until stopped.
    #[inline]
    pub fn forever(self) -> Self {
        self.plays(Plays::Forever)
    }

    /// Holds the pose this long between plays.
    pub fn repeat_delay(self, delay: Time) -> Self {
        self.with(|options| options.gap = delay)
    }

    /// Runs every second play backwards in time, so that an out-ease returns as an in-ease.
    #[inline]
    pub fn yoyo(self) -> Self {
        self.with(|options| options.yoyo = true)
    }

    /// A [`yoyo`](Self::yoyo) that returns with the same ease that it went out with.
    pub fn yoyo_same_curve(self) -> Self {
        self.yoyo().with(|options| options.same_curve = true)
    }

    /// Starts each play of a [`by`](Self::by) where the one before ended. A yoyo never adds up.
    pub fn accumulate(self) -> Self {
        self.with(|options| options.accumulate = true)
    }

    /// Makes the values offsets from zero that lie on top of the field, and go when the tween ends.
    ///
    /// It takes over from no other tween, and none takes over from it.
    pub fn additive(self) -> Self {
        self.with(|options| options.additive = true)
    }

    /// Sets how fast its time runs, the delay's included.
    pub fn speed(self, speed: f64) -> Self {
        self.with(|options| options.speed = speed)
    }

    /// Spreads the starts of several targets over time.
    pub fn stagger(self, stagger: impl Into<Stagger>) -> Self {
        self.with(|options| options.stagger = Some(Box::new(stagger.into())))
    }

    /// Begins this far in, the first time that it starts. Not for use in a timeline.
    #[inline]
    pub fn offset(self, offset: Time) -> Self {
        self.with(|options| options.offset = offset)
    }

    /// Counts from this host time rather than from now. Not for use in a timeline.
    ///
    /// Give it the time of the event that it answers, and the rest of that step is not lost.
    #[inline]
    pub fn begin_at(self, host_time: Time) -> Self {
        self.with(|options| options.begin_at = Some(host_time))
    }

    /// Follows this group's clock. Not for use in a timeline.
    pub fn group(self, group: Group) -> Self {
        self.with(|options| options.group = group)
    }

    /// Outlives its end, so that it can play again, until it is released. Not for use in a timeline.
    pub fn kept(self) -> Self {
        self.with(|options| options.kept = true)
    }

    /// Raises an event with its eased progress at every step. Not for use in a timeline.
    pub fn report_updates(self) -> Self {
        self.with(|options| options.reports_updates = true)
    }
}

/// Checking ahead of time.
impl<T> Tween<T> {
    /// Makes the checks that starting it would, but for those that need its target.
    ///
    /// # Errors
    /// If a time, a value, the speed or the number of plays is bad, or an option does not suit it.
    pub fn check(&self) -> Result<(), TweenError> {
        self.options.stagger.iter().try_for_each(|stagger| stagger.delays(0).map(drop))?;
        self.options.check().map(drop)
    }
}
