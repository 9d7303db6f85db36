//! One step of one page.
//!
//! | Pass | Does |
//! |---|---|
//! | [`move_base_values`] | Takes offsets off, ends delays, wakes whatever has come to a boundary, and writes the lanes of tweens and then of timelines |
//! | [`read_goals`] | Aims the lanes that follow other entities, once every page has made the first pass |
//! | [`finish`] | Writes those lanes, puts offsets on again, and reports updates |

use smallvec::SmallVec;
use tempora_core::internal::Room;
use tempora_core::{Clocks, Group, Simd};

use super::waking::{self, Followers};
use crate::event::{TweenEvent, TweenEventKind, TweenId};
use crate::field::{Access, CHUNK, Delivery, Liveness, PAGE_SIZE, PageValues, Reader};
use crate::storage::{Entities, Page, PageMut, Pass};
use crate::timeline::{Channel, Player};
use crate::tween::{self, SWEEP_STEPS};

/// What every page needs to know about a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepPlan {
    pub(super) simd: Simd,
    /// How many steps came before.
    pub(super) number: u64,
    /// Whether any tween, in any page, follows another entity.
    pub(super) reads_goals: bool,
}

/// Working space, one for each thread.
#[derive(Debug)]
pub(super) struct Buffers {
    due: Vec<u32>,
    /// The channels that come to rest in this step.
    resting: Vec<u32>,
    /// The local ids on which a tween has found a component gone.
    missed: Vec<u16>,
    /// Repeats that count only if their tweens' lanes find their targets.
    repeats: Vec<TweenEvent>,
    values: Box<PageValues>,
    liveness: [Liveness; PAGE_SIZE / CHUNK],
}

impl Default for Buffers {
    fn default() -> Self {
        let values = Box::new(PageValues { low: [0; _], high: [0; _] });
        Self {
            due: Vec::new(),
            resting: Vec::new(),
            missed: Vec::new(),
            repeats: Vec::new(),
            values,
            liveness: [Liveness::Unknown; _],
        }
    }
}

impl Buffers {
    /// Gives back what a page with many records on each entity took.
    pub(super) fn trim(&mut self, Room(events): Room) {
        // Keys and timelines wake with no event, so there is always room for one on each entity.
        let room = Room(events.max(PAGE_SIZE));
        room.trim(&mut self.due);
        room.trim(&mut self.resting);
        room.trim(&mut self.missed);
        room.trim(&mut self.repeats);
    }
}

/// Roughly what a step of `page` costs, which decides only whether it is worth sharing among threads.
pub(super) fn estimated_nanos(page: &Page) -> usize {
    const PER_LANE: usize = 5;
    const PER_OFFSET: usize = 8;
    const PER_CHANNEL: usize = 2;
    lane_count(page) * PER_LANE
        + page.offsets.records.len() * PER_OFFSET
        + page.channels.len() * PER_CHANNEL
}

pub(super) fn lane_count(page: &Page) -> usize {
    page.lanes.iter().map(|(_, track)| track.len()).sum()
}

pub(super) fn move_base_values(page: &mut PageMut<'_>, plan: StepPlan, buffers: &mut Buffers) {
    let mut groups = page.page.tween_wakes.groups().chain(page.page.channel_wakes.groups());
    // A goal is read beneath its offsets, even paused ones.
    let needs_base = plan.reads_goals || groups.any(|group| !page.stands(group));
    drop(groups);
    if needs_base {
        page.remove_offsets();
    }
    tween::begin_due(page, page.clocks.host_now());
    page.page.delays.end_step();
    sweep(page, plan.number, &mut buffers.due);

    // From here on no tween begins, so each owns its scalars alone and their order does not matter.
    buffers.liveness.fill(Liveness::Unknown);
    let mut resting = std::mem::take(&mut buffers.resting);
    waking::wake_channels(page, plan.simd, &mut resting);
    step_tweens(page, plan.simd, buffers, Followers::Excluded);
    write_timelines(page, plan.simd, buffers);
    resting.iter().for_each(|&slot| Channel::wake(page, slot));
    buffers.resting = resting;

    page.page.player_wakes.take_due(plan.simd, page.clocks, &mut buffers.due);
    buffers.due.iter().for_each(|&slot| page.page.players.prefetch(slot));
    buffers.due.iter().for_each(|&slot| Player::wake(page, slot));
    Player::sweep(page, plan.number);
}

/// `readers` has one for each field that is followed, by id. Only the groups that `moves` take goals.
pub(super) fn read_goals(
    page: &mut Page,
    clocks: &Clocks,
    readers: &[Option<Reader<'_>>],
    moves: impl Fn(Group) -> bool,
) {
    let mut may_have_axes = false;
    for (key, track) in page.lanes.iter_mut().filter(|(key, _)| moves(key.group)) {
        if let Pass::Following(goal) = key.pass
            && let Some(reader) = &readers[usize::from(goal.0)]
        {
            // A goal counts for the whole of the step at whose end it is read.
            track.read_goals(reader, clocks.now(key.group) - clocks.dt(key.group));
            may_have_axes |= track.has_wide_springs();
        }
    }
    if may_have_axes {
        tween::aim_axes_together(page, clocks);
    }
}

pub(super) fn finish(page: &mut PageMut<'_>, plan: StepPlan, buffers: &mut Buffers) {
    if page.page.following > 0 {
        let is_under_timeline = follows_under_timeline(page.page);
        // Other pages may have used the buffers since the first pass.
        buffers.liveness.fill(Liveness::Unknown);
        step_tweens(page, plan.simd, buffers, Followers::Only);
        if is_under_timeline {
            write_timelines(page, plan.simd, buffers);
        }
    }
    if page.page.offsets.are_off() {
        evaluate_offsets(page, plan.simd, &mut buffers.values);
        page.apply_offsets(&mut buffers.missed);
    }
    cancel_missed(page, &mut buffers.missed);
    report_updates(page);
}

/// Wakes the due tweens, and writes the lanes of all.
fn step_tweens(page: &mut PageMut<'_>, simd: Simd, buffers: &mut Buffers, followers: Followers) {
    waking::wake_tweens(page, simd, followers, &mut buffers.due, &mut buffers.repeats);
    write_lanes(page, simd, buffers, |pass| match followers {
        Followers::Excluded => pass == Pass::Tweens,
        Followers::Only => matches!(pass, Pass::Following(_)),
    });
    if !buffers.missed.is_empty() {
        cancel_missed(page, &mut buffers.missed);
        buffers.repeats.retain(|repeat| page.page.tween(repeat.tween).is_some());
    }
    page.output.tween_events.append(&mut buffers.repeats);
    for &slot in &buffers.due {
        if tween::complete_line(page, slot).is_none() {
            tween::edit(page, slot, |tween| tween.advance());
        }
    }
}

/// Evaluates the lanes of the `wanted` passes, and writes them into their components.
fn write_lanes(
    page: &mut PageMut<'_>,
    simd: Simd,
    buffers: &mut Buffers,
    wanted: impl Fn(Pass) -> bool,
) {
    let Buffers { values, missed, liveness, .. } = buffers;
    let mut lanes = std::mem::take(&mut page.page.lanes);
    for (key, track) in lanes.iter_mut().filter(|(key, _)| wanted(key.pass)) {
        if page.stands(key.group) {
            continue;
        }
        let field = page.fields[key.field];
        track.evaluate(simd, page.clocks.now(key.group), values);
        if let Access::Range(writer) = &mut page.access
            && key.scalars == field.full()
        {
            let (&Entities { first_id, ref generations }, chunks) =
                (&page.page.entities, track.chunks());
            let delivery = Delivery { first_id, generations, chunks, values, liveness, missed };
            field.accessor().deliver(writer, delivery);
        } else {
            for id in track.ids() {
                let (entity, value) = (page.page.entity(id as u16), values.get(field.kind(), id));
                if !field.write(&mut page.access, entity, value, key.scalars) {
                    missed.push(id as u16);
                }
            }
        }
    }
    page.page.lanes = lanes;
}

fn write_timelines(page: &mut PageMut<'_>, simd: Simd, buffers: &mut Buffers) {
    write_lanes(page, simd, buffers, |pass| matches!(pass, Pass::Timelines(_)));
    // A timeline skips dead targets.
    buffers.missed.clear();
}

/// Whether an entity that follows another also has a timeline, which must have the last word.
fn follows_under_timeline(page: &Page) -> bool {
    let tracks = page.lanes.iter().filter(|(key, _)| matches!(key.pass, Pass::Following(_)));
    page.channels.len() > 0
        && tracks
            .flat_map(|(_, track)| track.ids())
            .any(|id| page.channels.first(id as u16).is_some())
}

fn evaluate_offsets(page: &mut PageMut<'_>, simd: Simd, values: &mut PageValues) {
    let mut lanes = std::mem::take(&mut page.page.lanes);
    for (key, track) in lanes.iter_mut() {
        if let Pass::Offsets(range) = key.pass
            && !page.stands(key.group)
        {
            track.evaluate(simd, page.clocks.now(key.group), values);
            page.page.offsets.take_values(range, track, values);
        }
    }
    page.page.lanes = lanes;
}

/// Checks the targets of the moving tweens on each `missed` local id.
///
/// Those that rest are left to the sweep. Whether anything misses beside them depends on what a saved
/// game leaves out, such as the offsets on dead entities.
fn cancel_missed(page: &mut PageMut<'_>, missed: &mut Vec<u16>) {
    missed.sort_unstable();
    missed.dedup();
    for local_id in missed.drain(..) {
        let slots: SmallVec<[u32; 8]> =
            page.page.tweens.ring(local_id).filter(|&slot| !rests(page, slot)).collect();
        slots.into_iter().for_each(|slot| tween::check_target(page, slot));
    }
}

fn report_updates(page: &mut PageMut<'_>) {
    let (stored, clocks) = (&*page.page, page.clocks);
    for group in stored.reporters.groups() {
        let (stands, now) = (page.stands(group), clocks.now(group));
        for slot in stored.reporters.due(group, now).take_while(|_| !stands) {
            let state = tween::current(stored, &stored.tweens[slot]);
            let eased = state.curve().eased(state.cycles().locate(state.position(now)));
            page.output.tween_events.push(TweenEvent {
                time: clocks.host_now(),
                tween: TweenId { serial: state.serial, page: stored.index, slot },
                target: stored.entity(state.local_id),
                kind: TweenEventKind::Updated(eased),
            });
        }
    }
}

/// Whether the tween in `slot` writes nothing in this step.
fn rests(page: &PageMut<'_>, slot: u32) -> bool {
    let tween = &page.page.tweens[slot];
    !tween.has_lanes() || page.stands(tween.group)
}

/// Checks the targets of a share of the tweens that nothing else will look at.
///
/// The share goes by entity, not by slot, so that a loaded game notices a loss at the same step.
/// Neighbours go together, so that the sweep streams through memory.
fn sweep(page: &mut PageMut<'_>, step: u64, slots: &mut Vec<u32>) {
    const IDS: u16 = (PAGE_SIZE / SWEEP_STEPS as usize) as u16;
    if page.page.sweeps_left == 0 && !page.page.tween_wakes.groups().any(|group| page.stands(group))
    {
        return;
    }
    let (first, tweens) = ((step % u64::from(SWEEP_STEPS)) as u16 * IDS, &page.page.tweens);
    let rests = |&slot: &u32| rests(page, slot);
    slots.clear();
    (first..first + IDS).for_each(|local_id| slots.extend(tweens.ring(local_id).filter(rests)));
    page.page.sweeps_left =
        if slots.is_empty() { page.page.sweeps_left.saturating_sub(1) } else { SWEEP_STEPS };
    slots.iter().for_each(|&slot| tween::check_target(page, slot));
}
