//! A timeline at one position: where each of its tweens stands, and for how long.

use tempora_core::Time;
use tempora_core::internal::{CyclePoint, Cycles};

use super::layout::{FieldTween, Layout, LoopScope};
use crate::motion::{Cursor, Direction};
use crate::time_range::TimeRange;

/// Where the playhead is within one scope.
#[derive(Clone, Copy, Debug)]
struct ScopePose {
    point: CyclePoint,
    /// The time within the play. Negative if the scope has not begun.
    local: Time,
    /// The time since the play began, which goes on through the gap after it.
    since_play: Time,
    /// Whether its parent has passed its end.
    over: bool,
    /// Whether its plays and gaps are passing as the playhead moves.
    ticking: bool,
    /// Whether its plays pass backwards as the playhead moves forwards.
    flipped: bool,
}

impl ScopePose {
    #[inline]
    fn new(cycles: &Cycles, time: Time, parent: Option<&Self>) -> Self {
        let point = cycles.locate(time);
        let (begun, ended) = (time >= Time::ZERO, time > cycles.total());
        Self {
            point,
            local: if begun { cycles.local(point) } else { -Time::TICK },
            since_play: time - cycles.start_of(point.play),
            over: ended || parent.is_some_and(|parent| parent.over),
            ticking: begun && !ended && parent.is_none_or(Self::is_moving),
            flipped: parent.is_some_and(Self::runs_backwards),
        }
    }

    /// Whether its local time changes as the playhead moves.
    #[inline]
    fn is_moving(&self) -> bool {
        self.ticking && self.since_play == self.point.elapsed
    }

    /// Whether its local time falls as the playhead moves forwards.
    #[inline]
    fn runs_backwards(&self) -> bool {
        self.flipped != self.point.mirrored
    }

    /// How far the playhead can move before the local time leaves `steady`, or a play ends or begins.
    #[inline]
    fn clearance(&self, cycles: &Cycles, steady: TimeRange, backwards: bool) -> Time {
        let distance = if !self.ticking {
            Time::NEVER
        } else if self.since_play >= cycles.length {
            let rewinding = backwards != self.flipped;
            if rewinding {
                self.since_play - cycles.length
            } else {
                cycles.period() - self.since_play
            }
        } else if backwards != self.runs_backwards() {
            self.local - (steady.first - Time::TICK).max(Time::ZERO)
        } else {
            (steady.last + Time::TICK).min(cycles.length) - self.local
        };
        distance.max(Time::TICK)
    }

    /// The local times around the present one that lie on the same side of `extent`, or within it.
    #[inline]
    fn steady_about(&self, extent: TimeRange) -> TimeRange {
        if self.local < extent.first {
            TimeRange { first: Time::ZERO, last: extent.first - Time::TICK }
        } else if self.local > extent.last {
            TimeRange { first: extent.last + Time::TICK, last: Time::NEVER }
        } else {
            extent
        }
    }
}

/// Where a tween stands relative to the playhead. Its ends count as within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Placement {
    Ahead,
    Behind,
    Within,
}

pub(super) struct Pose<'a> {
    layout: &'a Layout,
    position: Time,
    root: ScopePose,
}

impl<'a> Pose<'a> {
    /// The pose at `time` in the first play, even if that is its very end.
    pub(super) fn in_first_play(layout: &'a Layout, time: Time) -> Self {
        Self::new(layout, &Cycles::once(layout.cycles().length), time)
    }

    /// The pose at `position` over all plays, given the timeline's cycles.
    #[inline]
    pub(super) fn new(layout: &'a Layout, cycles: &Cycles, position: Time) -> Self {
        Self { layout, position, root: ScopePose::new(cycles, position, None) }
    }

    /// Worked out on demand: a stagger may have thousands of scopes, and few are asked about.
    #[inline]
    fn scope(&self, index: usize) -> ScopePose {
        if index == 0 { self.root } else { self.nested(&self.layout.scopes[index]) }
    }

    fn nested(&self, scope: &LoopScope) -> ScopePose {
        let parent = self.scope(scope.parent);
        ScopePose::new(&scope.cycles, parent.local - scope.start, Some(&parent))
    }

    /// The timeline's own play, and its time within that.
    #[inline]
    pub(super) fn root(&self) -> (u64, Time) {
        (self.root.point.play, self.root.local)
    }

    /// How far the playhead can move before the timeline's own time leaves `steady`, or its play.
    #[inline]
    pub(super) fn clearance(&self, steady: TimeRange, backwards: bool) -> Time {
        self.root.clearance(self.layout.cycles(), steady, backwards)
    }

    /// How far the playhead can move before the repeats around `tween` change its placement or play.
    #[inline]
    pub(super) fn clearance_in_repeats(&self, tween: &FieldTween, backwards: bool) -> Time {
        let (mut index, mut extent, mut clearance) = (tween.scope, tween.extent(), Time::NEVER);
        while index != 0 {
            let (scope, pose) = (&self.layout.scopes[index], self.scope(index));
            clearance =
                clearance.min(pose.clearance(&scope.cycles, pose.steady_about(extent), backwards));
            index = scope.parent;
            extent = scope.extent();
        }
        clearance
    }

    /// How far the playhead can move before a call or a cue fires, or a play ends.
    #[inline]
    pub(super) fn clearance_of_signals(&self, backwards: bool) -> Time {
        let clearances = self.layout.signal_scopes.iter().map(|&index| {
            let (LoopScope { cycles, signal_times: times, .. }, pose) =
                (&self.layout.scopes[index], self.scope(index));
            let steady = match times.binary_search(&pose.local) {
                Ok(_) => TimeRange::between(pose.local, pose.local),
                Err(next) => TimeRange {
                    first: next.checked_sub(1).map_or(Time::ZERO, |last| times[last] + Time::TICK),
                    last: times.get(next).map_or(Time::NEVER, |&time| time - Time::TICK),
                },
            };
            pose.clearance(cycles, steady, backwards)
        });
        clearances.min().unwrap_or(Time::NEVER)
    }

    #[inline]
    pub(super) fn placement(&self, tween: &FieldTween) -> Placement {
        let (scope, extent) = (self.scope(tween.scope), tween.extent());
        if scope.local < extent.first {
            Placement::Ahead
        } else if scope.over || scope.local > extent.last {
            Placement::Behind
        } else {
            Placement::Within
        }
    }

    /// The place within `tween`, which the playhead has reached.
    #[inline]
    pub(super) fn point(&self, tween: &FieldTween) -> CyclePoint {
        let scope = self.scope(tween.scope);
        let elapsed = (scope.local - tween.start).min(tween.curve.length);
        if tween.fills_scope {
            scope.point
        } else {
            CyclePoint { play: 0, elapsed, mirrored: false }
        }
    }

    /// Where the playhead is in `tween`, which it is within, unless a repeat delay holds that still.
    #[inline]
    pub(super) fn cursor(&self, tween: &FieldTween) -> Option<Cursor> {
        let scope = self.scope(tween.scope);
        let direction = Direction::falling_if(scope.runs_backwards());
        let cursor =
            Cursor { position: self.position, local: scope.local - tween.start, direction };
        scope.is_moving().then_some(cursor)
    }
}
