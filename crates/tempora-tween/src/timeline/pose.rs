//! What a timeline shows at a position: which leaf decides each scalar, and for how long.

use tempora_core::Time;
use tempora_core::internal::{CyclePoint, Cycles};

use super::layout::{Channel, Layout, Leaf, Level, Member, Stretch};
use crate::field::{Mask, Raw};

/// Where the playhead is within one level.
#[derive(Clone, Copy, Debug)]
struct LevelPose {
    point: CyclePoint,
    /// The time within the play. Negative if the level has not begun.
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

impl LevelPose {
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

    /// How far the playhead can move before anything in `level` starts, ends or fires.
    #[inline]
    fn clearance(&self, level: &Level, backwards: bool) -> Time {
        let Cycles { length, .. } = level.cycles;
        if self.since_play >= length {
            let rewinding = backwards != self.flipped;
            return if rewinding {
                self.since_play - length
            } else {
                level.cycles.period() - self.since_play
            };
        }
        // The marks include both ends of the play, so there is one on each side.
        match level.marks.binary_search(&self.local) {
            Ok(_) => Time::ZERO,
            Err(next) if backwards != self.runs_backwards() => self.local - level.marks[next - 1],
            Err(next) => level.marks[next] - self.local,
        }
    }
}

/// Where a leaf stands relative to the playhead. Its ends count as within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Ahead,
    Within,
    Behind,
}

/// A timeline at one position.
pub(super) struct Pose<'a> {
    layout: &'a Layout,
    root: LevelPose,
}

impl<'a> Pose<'a> {
    /// The pose at `time` in the first play, even if that is its very end.
    pub(super) fn in_first_play(layout: &'a Layout, time: Time) -> Self {
        Self::within(layout, &Cycles::once(layout.cycles().length), time)
    }

    /// The pose at `position` over all plays, given the timeline's cycles.
    #[inline]
    pub(super) fn within(layout: &'a Layout, cycles: &Cycles, position: Time) -> Self {
        Self { layout, root: LevelPose::new(cycles, position, None) }
    }

    /// Worked out on demand: a stagger may have thousands of levels, and few are asked about.
    #[inline]
    fn level(&self, index: usize) -> LevelPose {
        if index == 0 { self.root } else { self.nested(&self.layout.levels[index]) }
    }

    fn nested(&self, level: &Level) -> LevelPose {
        let parent = self.level(level.parent);
        LevelPose::new(&level.cycles, parent.local - level.start, Some(&parent))
    }

    /// The timeline's own play, and its time within that.
    #[inline]
    pub(super) fn root(&self) -> (u64, Time) {
        (self.root.point.play, self.root.local)
    }

    /// How far the playhead must move for anything to start, end or fire. At least a tick.
    #[inline]
    pub(super) fn clearance(&self, backwards: bool) -> Time {
        let poses = (0..self.layout.levels.len()).map(|index| self.level(index));
        poses
            .zip(&self.layout.levels)
            .filter(|(pose, _)| pose.ticking)
            .map(|(pose, level)| pose.clearance(level, backwards))
            .min()
            .unwrap_or_default()
            .max(Time::TICK)
    }

    #[inline]
    pub(super) fn standing(&self, leaf: &Leaf) -> Standing {
        let level = self.level(leaf.level);
        if level.local < leaf.start {
            Standing::Ahead
        } else if level.over || level.local > leaf.start + leaf.shape.length {
            Standing::Behind
        } else {
            Standing::Within
        }
    }

    /// The place within `leaf`, which the playhead has reached.
    #[inline]
    pub(super) fn point(&self, leaf: &Leaf) -> CyclePoint {
        let level = self.level(leaf.level);
        let elapsed = (level.local - leaf.start).min(leaf.shape.length);
        if leaf.fills_level {
            level.point
        } else {
            CyclePoint { play: 0, elapsed, mirrored: false }
        }
    }

    /// The value that `leaf` gives its field, having found `found` there. Not for offsets.
    #[inline]
    pub(super) fn value(&self, leaf: &Leaf, found: Raw) -> Raw {
        match self.standing(leaf) {
            Standing::Ahead => found,
            _ => leaf.part.sample(&leaf.shape, found, self.point(leaf), 0),
        }
    }

    /// If `leaf` is in mid-run: how far from the playhead its ease is at 0, and at 1.
    #[inline]
    pub(super) fn run(&self, leaf: &Leaf) -> Option<(Time, Time)> {
        let level = self.level(leaf.level);
        let (to_start, to_end) =
            (leaf.start - level.local, leaf.start + leaf.shape.length - level.local);
        let is_running = level.is_moving() && to_start < Time::ZERO && to_end > Time::ZERO;
        let (zero, one) = if leaf.shape.retraces(self.point(leaf)) {
            (to_end, to_start)
        } else {
            (to_start, to_end)
        };
        is_running.then(|| if level.runs_backwards() { (-zero, -one) } else { (zero, one) })
    }

    /// Calls `show` with the leaf that decides each scalar of `channel`, and those scalars of its field.
    ///
    /// Only scalars that a leaf within `swept` writes are shown, so the rest are the host's to change.
    /// The latest starter among running leaves wins; failing that, the one that ended last; failing
    /// that, the first one ahead puts back what it found. Leaves that have found nothing are passed over.
    #[inline]
    pub(super) fn decide(
        &self,
        channel: &Channel,
        swept: Stretch,
        found: &[Option<Raw>],
        mut show: impl FnMut(&Leaf, Raw, Mask),
    ) {
        let leaves = &self.layout.leaves;
        let touched = channel.by_start.iter().filter(|member| {
            leaves[member.leaf].reach.meets(swept) && found[member.leaf].is_some()
        });
        let mut undecided = touched.fold(0, |scalars, member| scalars | member.scalars);
        let mut offer = |member: &Member, wanted: Standing| {
            let leaf = &leaves[member.leaf];
            if undecided & member.scalars != 0
                && self.standing(leaf) == wanted
                && let Some(found) = found[member.leaf]
            {
                show(leaf, found, leaf.part.field.overlap(channel.field, undecided));
                undecided &= !member.scalars;
            }
            undecided == 0
        };
        let _ = channel.by_start.iter().rev().any(|member| offer(member, Standing::Within))
            || channel.by_end.iter().rev().any(|member| offer(member, Standing::Behind))
            || channel.by_start.iter().any(|member| offer(member, Standing::Ahead));
    }
}
