//! The host's time, and the scaled clocks that animations follow.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::speed::{Ratio, Speed};
use crate::internal::NameIndex;
use crate::internal::saving::{Fault, ids, require};
use crate::{Name, SpeedError, Time, TimeError, UnknownName};

/// A set of animations that share a time scale and a pause. Made by [`Clocks::add_group`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Group(#[serde(with = "ids::group")] u16);

impl Group {
    /// The group of everything that names no other. Its name is `default`.
    pub const DEFAULT: Self = Self(0);

    /// A small number that identifies this group: groups count up from 0 in the order added.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The host's time, and one clock for each [`Group`].
///
/// *Host time* is the sum of the steps. A group's clock follows it at the global speed times the
/// group's own, and stands while the group is paused. Events are stamped in host time, so that
/// those of different groups compare. A group that these clocks do not have reads as the default
/// group, and cannot be changed.
///
/// ```
/// use tempora_core::{Clocks, Group, ms};
///
/// let mut clocks = Clocks::new();
/// let ui = clocks.add_group("ui");
/// clocks.set_group_speed(Group::DEFAULT, 0.1)?;
/// clocks.advance(ms(1000))?;
/// assert_eq!((clocks.now(Group::DEFAULT), clocks.now(ui)), (ms(100), ms(1000)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "UnindexedClocks")]
pub struct Clocks {
    host_before: Time,
    host_now: Time,
    speed: Speed,
    default: GroupClock,
    named: Vec<GroupClock>,
    /// Shared, since every snapshot copies the clocks.
    #[serde(skip)]
    by_name: Arc<NameIndex>,
}

#[derive(Deserialize)]
#[serde(rename = "Clocks")]
struct UnindexedClocks {
    host_before: Time,
    host_now: Time,
    speed: Speed,
    default: GroupClock,
    named: Vec<GroupClock>,
}

impl From<UnindexedClocks> for Clocks {
    fn from(clocks: UnindexedClocks) -> Self {
        let UnindexedClocks { host_before, host_now, speed, default, named } = clocks;
        let names = std::iter::once(&default).chain(&named).map(|clock| &clock.name);
        let by_name = Arc::new(names.take(1 << u16::BITS).enumerate().collect());
        Self { host_before, host_now, speed, default, named, by_name }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct GroupClock {
    name: Name,
    speed: Speed,
    paused: bool,
    now: Time,
    /// The fraction of a tick beyond `now`, as [`Ratio::scale`] counts it.
    carry: u64,
    last_step: ClockStep,
}

/// How a group's clock moved through one step, which is enough to convert times within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Stride")]
struct ClockStep {
    start: Time,
    carry: u64,
    rate: Ratio,
}

impl GroupClock {
    fn new(name: Name, now: Time) -> Self {
        let last_step = ClockStep { start: now, carry: 0, rate: Speed::ONE.times(Speed::ONE) };
        Self { name, speed: Speed::ONE, paused: false, now, carry: 0, last_step }
    }

    fn rate(&self, global: Speed) -> Ratio {
        global.times(if self.paused { Speed::ZERO } else { self.speed })
    }
}

impl Clocks {
    /// Clocks at zero, with only the default group.
    pub fn new() -> Self {
        let default = GroupClock::new("default".into(), Time::ZERO);
        Self::from(UnindexedClocks {
            host_before: Time::ZERO,
            host_now: Time::ZERO,
            speed: Speed::ONE,
            default,
            named: Vec::new(),
        })
    }

    /// Moves host time on by `dt`, and every group's clock with it.
    ///
    /// # Errors
    /// If `dt` is NaN or negative, or a clock would pass [`Time::LIMIT`]. Nothing moves then.
    pub fn advance(&mut self, dt: Time) -> Result<(), TimeError> {
        let host_now = (self.host_now + dt.check()?).check()?;
        let global = self.speed;
        // Every clock is tried before any moves, so that an error leaves them all as they were.
        for clock in std::iter::once(&self.default).chain(&self.named) {
            (clock.now + clock.rate(global).scale(dt, clock.carry).0).check()?;
        }
        self.host_before = self.host_now;
        self.host_now = host_now;
        for clock in std::iter::once(&mut self.default).chain(&mut self.named) {
            let rate = clock.rate(global);
            clock.last_step = ClockStep { start: clock.now, carry: clock.carry, rate };
            let (covered, carry) = rate.scale(dt, clock.carry);
            clock.now += covered;
            clock.carry = carry;
        }
        Ok(())
    }

    /// The sum of all steps.
    #[inline]
    pub fn host_now(&self) -> Time {
        self.host_now
    }

    /// The length of the last step, in host time.
    #[inline]
    pub fn host_dt(&self) -> Time {
        self.host_now - self.host_before
    }

    /// The time on a group's clock.
    #[inline]
    pub fn now(&self, group: Group) -> Time {
        self.clock(group).now
    }

    /// How far the last step moved a group's clock.
    #[inline]
    pub fn dt(&self, group: Group) -> Time {
        let clock = self.clock(group);
        clock.now - clock.last_step.start
    }

    /// The host time at which a group's clock reached `time`, clamped to the last step.
    #[inline]
    pub fn host_time(&self, group: Group, time: Time) -> Time {
        let step = self.clock(group).last_step;
        let elapsed = step.rate.time_to_cover(time - step.start, step.carry);
        (self.host_before + elapsed).min(self.host_now).max(self.host_before)
    }

    /// What a group's clock showed at `host_time`. Beyond the last step, its pace is extended.
    #[inline]
    pub fn group_time(&self, group: Group, host_time: Time) -> Time {
        let step = self.clock(group).last_step;
        step.start + step.rate.scale(host_time - self.host_before, step.carry).0
    }

    /// The group called `name`, which is added if new. It starts at the default group's time.
    ///
    /// There is room for 65,536 groups; further names give the default group.
    pub fn add_group(&mut self, name: &str) -> Group {
        if let Some(index) = self.by_name.get(name) {
            return Group(index as u16);
        }
        let Ok(index) = u16::try_from(self.named.len() + 1) else { return Group::DEFAULT };
        let mut clock = GroupClock::new(name.into(), self.default.now);
        // The new clock acts as if it had run through the last step, so times in that step convert.
        clock.last_step.start = clock.now - self.host_dt();
        Arc::make_mut(&mut self.by_name).add(&clock.name, index.into());
        self.named.push(clock);
        Group(index)
    }

    /// The group called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn group(&self, name: &str) -> Result<Group, UnknownName> {
        self.by_name.find("group", name).map(|index| Group(index as u16))
    }

    /// Every group, in the order added, starting with the default one.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Group> + use<> {
        (0..self.named.len() + 1).map(|index| Group(index as u16))
    }

    /// A group's name.
    pub fn group_name(&self, group: Group) -> &str {
        &self.clock(group).name
    }

    /// The global speed, which scales every group.
    pub fn speed(&self) -> f64 {
        self.speed.factor()
    }

    /// Sets the global speed for the steps to come.
    ///
    /// # Errors
    /// If `speed` is not from 0 to 5,000.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), SpeedError> {
        self.speed = Speed::new(speed)?;
        Ok(())
    }

    /// A group's own speed.
    pub fn group_speed(&self, group: Group) -> f64 {
        self.clock(group).speed.factor()
    }

    /// Sets a group's own speed for the steps to come.
    ///
    /// # Errors
    /// If `speed` is not from 0 to 5,000.
    pub fn set_group_speed(&mut self, group: Group, speed: f64) -> Result<(), SpeedError> {
        let speed = Speed::new(speed)?;
        self.change(group, |clock| clock.speed = speed);
        Ok(())
    }

    /// Stops a group's clock.
    pub fn pause(&mut self, group: Group) {
        self.change(group, |clock| clock.paused = true);
    }

    /// Lets a group's clock run again.
    pub fn resume(&mut self, group: Group) {
        self.change(group, |clock| clock.paused = false);
    }

    /// Whether a group is paused.
    #[inline]
    pub fn is_paused(&self, group: Group) -> bool {
        self.clock(group).paused
    }

    #[inline]
    fn clock(&self, group: Group) -> &GroupClock {
        // The default group's index wraps out of range, and so goes the way of an unknown one.
        self.named.get(group.index().wrapping_sub(1)).unwrap_or(&self.default)
    }

    fn change(&mut self, group: Group, change: impl FnOnce(&mut GroupClock)) {
        let clock = match group.index().checked_sub(1) {
            None => Some(&mut self.default),
            Some(index) => self.named.get_mut(index),
        };
        if let Some(clock) = clock {
            change(clock);
        }
    }
}

impl Default for Clocks {
    fn default() -> Self {
        Self::new()
    }
}

/// The `saved` clocks with their groups numbered as in `current`, and what became of each group.
///
/// Groups that only `saved` has come last. Those that only `current` has keep their speed and their
/// pause, and start at the default group's time.
///
/// # Errors
/// If no series of steps could have led to `saved`, or the two have too many groups together.
pub fn load_clocks(saved: &Clocks, current: &Clocks) -> Result<(Clocks, Vec<Group>), Fault> {
    check_saved(saved)?;
    let mut clocks = Clocks::from(UnindexedClocks {
        host_before: saved.host_before,
        host_now: saved.host_now,
        speed: saved.speed,
        default: saved.default.clone(),
        named: Vec::new(),
    });
    for &GroupClock { ref name, speed, paused, .. } in &current.named {
        let group = clocks.add_group(name);
        clocks.change(group, |clock| {
            clock.speed = speed;
            clock.paused = paused;
        });
    }
    let mut groups = vec![Group::DEFAULT];
    for saved in &saved.named {
        let group = clocks.add_group(&saved.name);
        require(group != Group::DEFAULT, "with this program's, there are too many groups")?;
        clocks.change(group, |clock| clock.clone_from(saved));
        groups.push(group);
    }
    Ok((clocks, groups))
}

/// Takes back all but the first `count` groups.
pub fn truncate_groups(clocks: &mut Clocks, count: usize) {
    clocks.named.truncate(count.saturating_sub(1));
    let names = clocks.groups().map(|group| (group.index(), &clocks.clock(group).name));
    clocks.by_name = Arc::new(names.collect());
}

fn check_saved(clocks: &Clocks) -> Result<(), Fault> {
    let is_span =
        |from: Time, to: Time| from.check_offset().is_ok() && from <= to && to.check().is_ok();
    let is_sound = |GroupClock { now, carry, last_step: step, .. }: &GroupClock| {
        is_span(step.start, *now) && step.rate.is_product_with(step.carry.max(*carry))
    };
    require(is_span(clocks.host_before, clocks.host_now), "the host's time is out of range")?;
    require(clocks.named.len() <= u16::MAX.into(), "there are too many groups")?;
    let is_found = |group| clocks.group(clocks.group_name(group)) == Ok(group);
    let are_named = clocks.default.name == "default" && clocks.groups().all(is_found);
    require(are_named, "two groups have one name, or the default group has another")?;
    let mut groups = std::iter::once(&clocks.default).chain(&clocks.named);
    require(groups.all(is_sound), "a group's clock is out of range")
}

/// Whether `group` was paused or at speed zero through the last step.
#[inline]
pub fn group_stood(clocks: &Clocks, group: Group) -> bool {
    clocks.clock(group).last_step.rate.is_zero()
}
