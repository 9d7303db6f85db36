//! Giving a lane a new goal without waking its tween.
//!
//! A run between two values just gets another end. A spring must start afresh from where it is, at
//! the velocity that it has, which costs as much as evaluating it. So [`aim`] only notes the goal in
//! the lane, and [`steer`] restarts a whole block at once. The lane then knows more than its tween's
//! record, until that is brought up to date from its [`Course`].
//!
//! These functions take all the columns of a block, the span's included. After a spring's own come
//! the goal that it has been aimed at, the time of that, and its flags.

use tempora_core::Time;

use super::columns::{Column, InUse, Params, float, raw, set_raw, wide};
use super::span::{OnClock, Precision, Progress, join, split};
use super::spring::kernel::{self as spring, SpringState};
use super::{Kernel, Program, Turn};
use crate::field::{Raw, Reader, ValueKind};

const SPAN: usize = Precision::Double.columns();

/// A spring has a new goal that it has yet to start for.
const AIMED: u32 = 1;
/// A spring has started afresh since its lane was made, at the time that it was last aimed.
const RESTARTED: u32 = 2;
/// A spring has taken a new goal since its lane was made.
const REDIRECTED: u32 = 4;

/// Where a lane that may have been aimed runs from and to.
pub(crate) struct Course {
    pub(crate) from: Raw,
    pub(crate) goal: Raw,
    /// A spring's, at its start.
    pub(crate) velocity: [f32; 4],
    /// When a spring last started afresh, on its group's clock.
    pub(crate) restart: Option<Time>,
}

/// Adds the columns that follow a spring's own.
#[inline]
pub(super) fn push_unaimed(kind: ValueKind, params: &mut Params) {
    params.push_value(kind, Raw::default());
    params.push_words(&[0; 3]);
}

/// The first column of a spring's new goal, of the time that it was aimed, and of its flags.
#[inline(always)]
fn places(kind: ValueKind) -> [usize; 3] {
    let goal = SPAN + spring::columns(kind);
    [goal, goal + kind.words(), goal + kind.words() + 2]
}

/// The goal that a lane is heading for.
#[inline(always)]
pub(crate) fn goal<const N: usize>(program: &Program, block: &[Column<N>], lane: usize) -> Raw {
    let kind = program.mixer.kind;
    raw(kind, &block[program.kernel.precision().columns() + kind.words()..], lane)
}

/// Gives a spring a new goal from the time `now` on its clock.
#[inline(always)]
pub(crate) fn aim_spring<const N: usize>(
    program: &Program,
    block: &mut [Column<N>],
    lane: usize,
    (kind, goal): (ValueKind, Raw),
    now: Time,
) {
    let ([new_goal, time, flags], now) = (places(kind), split(now));
    let block = &mut block[..=flags];
    if block[flags][lane] & AIMED != 0 && [block[time][lane], block[time + 1][lane]] != now {
        steer_now(program, block);
    }
    set_raw(kind, &mut block[new_goal..], lane, goal);
    [block[time][lane], block[time + 1][lane]] = now;
    block[flags][lane] |= AIMED;
}

/// Gives a run between two values a new end.
#[inline(always)]
fn aim_run<const N: usize>(program: &Program, block: &mut [Column<N>], lane: usize, goal: Raw) {
    let Program { kernel, mixer, .. } = *program;
    let params = &mut block[kernel.precision().columns()..];
    if matches!(kernel, Kernel::Line | Kernel::Wide) && mixer.turn == Turn::Plain {
        return set_raw(mixer.kind, &mut params[mixer.kind.words()..], lane, goal);
    }
    let mut prepared = Params::new();
    mixer.prepare(mixer.start(raw(mixer.kind, params, lane), goal), goal, &mut prepared);
    params.iter_mut().zip(prepared.columns()).for_each(|(column, &[word])| column[lane] = word);
}

/// Aims the first `len` lanes at what `reader` finds on the entities in their last two columns.
///
/// Where that is gone or not finite, the last goal holds.
#[inline]
pub(crate) fn follow<const N: usize>(
    program: &Program,
    block: &mut [Column<N>],
    len: usize,
    reader: &Reader<'_>,
    now: Time,
) {
    // Nearly all that follows is a position, which so gets a loop in which its kind is a constant.
    match program.mixer.kind {
        ValueKind::Vec2 => follow_as(ValueKind::Vec2, program, block, len, reader, now),
        kind => follow_as(kind, program, block, len, reader, now),
    }
}

#[inline(always)]
fn follow_as<const N: usize>(
    kind: ValueKind,
    program: &Program,
    block: &mut [Column<N>],
    len: usize,
    reader: &Reader<'_>,
    now: Time,
) {
    let (block, entities) = block.split_at_mut(block.len() - 2);
    let entities: [u64; N] = std::array::from_fn(|lane| wide(entities, lane).to_bits());
    let mut goals = [None; N];
    reader(&entities[..len], &mut goals);
    let old_goals = program.kernel.precision().columns() + kind.words();
    for (lane, &goal) in goals.iter().enumerate() {
        let Some(goal) = goal else { continue };
        if goal == raw(kind, &block[old_goals..], lane) || !kind.is_usable(goal) {
            continue;
        }
        match program.kernel.is_spring() {
            true => aim_spring(program, block, lane, (kind, goal), now),
            false => aim_run(program, block, lane, goal),
        }
    }
}

/// Whether a lane is a spring's that has been aimed since it was made.
#[inline(always)]
pub(crate) fn is_aimed<const N: usize>(
    program: &Program,
    block: &[Column<N>],
    lane: usize,
) -> bool {
    program.kernel.is_spring() && block[places(program.mixer.kind)[2]][lane] != 0
}

/// Whether a lane is a spring's that has been aimed, and has yet to be [steered](steer).
#[inline]
pub(crate) fn awaits_restart<const N: usize>(
    program: &Program,
    block: &[Column<N>],
    lane: usize,
) -> bool {
    program.kernel.is_spring() && block[places(program.mixer.kind)[2]][lane] & AIMED != 0
}

/// Starts afresh each spring of a block that has been aimed.
#[inline(always)]
pub(crate) fn steer<const N: usize>(lanes: InUse<N>, program: &Program, block: &mut [Column<N>]) {
    let kind = program.mixer.kind;
    let [new_goal, time, flags] = places(kind);
    let old_flags = block[flags];
    if old_flags.iter().fold(0, |any, flags| any | flags) & AIMED == 0 {
        return;
    }
    let now = [block[time], block[time + 1]];
    let clock = OnClock { span: &block[..SPAN], now: |lane: usize| [now[0][lane], now[1][lane]] };
    let (mut value, mut velocity) = ([[0; N]; 4], [[0; N]; 4]);
    let mut state = SpringState::new(lanes, program, &block[SPAN..]);
    state.set_time(&clock.double(lanes)).value(&mut value);
    state.velocity(&mut velocity);

    // Masks of all bits or none. A spring that was aimed before it began only takes the goal.
    let (mut aimed, mut restarts) = ([0; N], [0; N]);
    for lane in lanes {
        aimed[lane] = (old_flags[lane] & AIMED).wrapping_neg();
        restarts[lane] = if clock.ticks_since_origin(lane) >= 0.0 { aimed[lane] } else { 0 };
    }
    for word in 0..kind.words() {
        let goal = block[new_goal + word];
        blend(lanes, &mut block[SPAN + word], &value[word], &restarts);
        blend(lanes, &mut block[SPAN + kind.words() + word], &goal, &aimed);
    }
    for (axis, speeds) in velocity[..kind.axes()].iter().enumerate() {
        blend(lanes, &mut block[SPAN + 2 * kind.words() + axis], speeds, &restarts);
    }
    // The span now begins exactly on a tick, so it has no lateness.
    for (column, words) in [(0, now[0]), (1, now[1]), (4, [0; N]), (5, [0; N])] {
        blend(lanes, &mut block[column], &words, &restarts);
    }
    let flags = &mut block[flags];
    for lane in lanes {
        flags[lane] =
            old_flags[lane] & !AIMED | restarts[lane] & RESTARTED | aimed[lane] & REDIRECTED;
    }
}

#[inline(never)]
fn steer_now<const N: usize>(program: &Program, block: &mut [Column<N>]) {
    steer(InUse::ALL, program, block);
}

#[inline(always)]
fn blend<const N: usize>(
    lanes: InUse<N>,
    column: &mut Column<N>,
    new: &Column<N>,
    mask: &Column<N>,
) {
    lanes
        .into_iter()
        .for_each(|lane| column[lane] = column[lane] & !mask[lane] | new[lane] & mask[lane]);
}

/// The course of a lane, unless it is a spring that has never been aimed.
pub(crate) fn course<const N: usize>(
    program: &Program,
    block: &[Column<N>],
    lane: usize,
) -> Option<Course> {
    let kind = program.mixer.kind;
    if program.kernel == Kernel::Hold {
        return None;
    }
    if !program.kernel.is_spring() {
        let from = raw(kind, &block[program.kernel.precision().columns()..], lane);
        let goal = goal(program, block, lane);
        return Some(Course { from, goal, velocity: [0.0; 4], restart: None });
    }
    let [_, time, flags] = places(kind);
    is_aimed(program, block, lane).then(|| {
        let mut copy = Params::new();
        block.iter().for_each(|column| copy.push_words(&[column[lane]]));
        let copy = copy.columns_mut();
        steer_now(program, copy);
        let mut velocity = [0.0; 4];
        let speeds = &copy[SPAN + 2 * kind.words()..][..kind.axes()];
        velocity.iter_mut().zip(speeds).for_each(|(speed, column)| *speed = float(column, 0));
        let has_restarted = copy[flags][0] & RESTARTED != 0;
        let restart = has_restarted.then(|| join([copy[time][0], copy[time + 1][0]]));
        Course {
            from: raw(kind, &copy[SPAN..], 0),
            goal: goal(program, copy, 0),
            velocity,
            restart,
        }
    })
}
