//! The life of a tween: starting, taking over, advancing, being controlled and ending.

use hecs::Entity;
use smallvec::SmallVec;
use tempora_core::Time;
use tempora_core::internal::CyclePoint;

use super::{FieldState, Flags, Phase, TweenState, cycles_ending_at, schedule};
use crate::event::{CancelReason, Heading, Moment, TweenEvent, TweenEventKind, TweenId, repeats};
use crate::field::{Access, AnyField, FieldTable, Raw};
use crate::motion::Motion;
use crate::output::ChainNews;
use crate::slab::End;
use crate::storage::PageMut;

/// Changes the tween in `slot`, if there is one. It is freed if it has then ended, unless kept.
#[inline]
pub(crate) fn edit<R>(
    page: &mut PageMut<'_>,
    slot: u32,
    change: impl FnOnce(&mut OpenTween<'_, '_>) -> R,
) -> Option<R> {
    let state = page.page.tweens.get(slot)?;
    page.on_older_offsets(state.local_id, state.offset_serial(), |page| {
        let mut tween = OpenTween::open(page, slot)?;
        tween.read_goal();
        let result = change(&mut tween);
        tween.close();
        page.limit_events();
        Some(result)
    })
}

/// Cancels the tween in `slot` if its target is gone.
#[inline]
pub(crate) fn check_target(page: &mut PageMut<'_>, slot: u32) {
    let Some(state) = page.page.tweens.get(slot) else { return };
    if !has_target(page.fields, &mut page.access, state, page.page.entity(state.local_id)) {
        edit(page, slot, |tween| tween.lose_target());
    }
}

/// Whether `target` has the component of each field of `state`.
#[inline(always)]
pub(super) fn has_target(
    fields: &FieldTable,
    access: &mut Access<'_>,
    state: &TweenState,
    target: Entity,
) -> bool {
    let mut exists = |field: &FieldState| fields[field.field].exists(access, target);
    exists(&state.first_field) && (state.extras.is_none() || state.fields().skip(1).all(exists))
}

/// A tween that is out of its page to be changed, which leaves it free to change others there.
pub(crate) struct OpenTween<'p, 'a> {
    pub(crate) page: &'p mut PageMut<'a>,
    pub(crate) state: TweenState,
    pub(crate) id: TweenId,
    pub(crate) target: Entity,
    /// As it was opened, which is what its page has it down as.
    old_phase: Phase,
}

/// Coming out of the page, and going back.
impl<'p, 'a> OpenTween<'p, 'a> {
    /// Gives a new tween a slot.
    #[inline]
    pub(crate) fn add(page: &'p mut PageMut<'a>, state: TweenState) -> Self {
        let slot = page.page.tweens.reserve(state.local_id, End::Back);
        page.page.following += usize::from(state.is(Flags::FOLLOWS));
        Self { old_phase: Phase::Idle, ..Self::new(page, slot, state) }
    }

    #[inline]
    fn open(page: &'p mut PageMut<'a>, slot: u32) -> Option<Self> {
        let mut state = page.page.tweens.take(slot)?;
        schedule::recall_lanes(page, &mut state);
        Some(Self::new(page, slot, state))
    }

    #[inline]
    fn new(page: &'p mut PageMut<'a>, slot: u32, state: TweenState) -> Self {
        let id = TweenId { serial: state.serial, page: page.page.index, slot };
        Self { id, target: page.page.entity(state.local_id), old_phase: state.phase, page, state }
    }

    /// Puts it back with its lanes and its next wake, or frees it if it has ended and is not kept.
    #[inline]
    pub(crate) fn close(self) {
        let Self { page, mut state, id, old_phase, .. } = self;
        page.page.delays.count_change(old_phase, state.phase);
        schedule::plan(page, &mut state, id);
        let stored = &mut *page.page;
        if state.has_ended() && !state.is(Flags::KEPT) {
            stored.following -= usize::from(state.is(Flags::FOLLOWS));
            return stored.tweens.remove(id.slot, state.local_id);
        }
        if state.phase != old_phase {
            let end = if state.owns_scalars() { End::Front } else { End::Back };
            stored.tweens.move_to(id.slot, state.local_id, end);
        }
        stored.tweens.put(id.slot, state);
    }

    #[inline]
    pub(crate) fn now(&self) -> Moment {
        self.page.now(self.state.group)
    }

    #[inline]
    fn position(&self) -> Time {
        self.state.position(self.now().time)
    }

    #[inline]
    fn raise(&mut self, time: Time, kind: TweenEventKind) {
        let event = TweenEvent { time, tween: self.id, target: self.target, kind };
        self.page.output.tween_events.push(event);
    }

    /// Where the whole world is at hand, a run to another entity takes that as it is now.
    #[inline]
    fn read_goal(&mut self) {
        let mut index = 0;
        while let Some((entity, field)) = self.state.goal(index)
            && let access = &mut self.page.access
            && access.is_whole()
            && let Motion::To(goal) = &mut self.state.field_mut(index).motion
        {
            let field = self.page.fields[field];
            let found = field.read(access, entity).filter(|&found| field.kind().is_usable(found));
            *goal = found.unwrap_or(*goal);
            index += 1;
        }
    }
}

/// Beginning.
impl OpenTween<'_, '_> {
    /// Starts it afresh at `at`: it waits out its delay, then reads its start values.
    #[inline]
    pub(crate) fn launch(&mut self, at: Moment) {
        let (group, clocks) = (self.state.group, self.page.clocks);
        if self.state.has_read() {
            self.withdraw_offsets();
            // Its offset applies only to the first time that it starts.
            self.state.mark = Time::ZERO;
        }
        let TweenState { playhead, phase, mark, delay, .. } = &mut self.state;
        let time = at.on(clocks, group);
        playhead.set_backwards(time, false);
        playhead.set_paused(time, false);
        playhead.seek(time, *mark - *delay);
        *phase = Phase::Waiting;

        let begin = playhead.reaches(*mark);
        if begin > self.now().time {
            return self.hold_start();
        }
        self.begin(if begin == time {
            // On a standing clock, a time to come is now.
            Moment { host: at.host.min(clocks.host_now()), group, time }
        } else {
            Moment::within_step(clocks, group, begin)
        });
    }

    /// Shows the start values that it was given, if it is to show them while it waits.
    pub(super) fn hold_start(&mut self) {
        if !self.state.is(Flags::HOLDS_START) {
            return;
        }
        // A tween that has ended earlier in this step must not write its last value after these.
        let owners: SmallVec<[u32; 4]> = self
            .page
            .page
            .owners(self.state.local_id)
            .take_while(|_| self.page.in_step())
            .collect();
        for slot in owners {
            edit(self.page, slot, |owner| owner.catch_up());
        }
        for index in 0..self.state.field_count() {
            if self.waits_behind_another(index) {
                continue;
            }
            let held = self.state.field_mut(index);
            let (field, access) = (self.page.fields[held.field], &mut self.page.access);
            // The value that a `from` runs to is about to be covered.
            if let Some(found) = field.read(access, self.target) {
                held.keep_goal(found);
            }
            if held.start_is_given {
                field.write(access, self.target, held.start, field.full());
            }
        }
    }

    /// Whether an older tween has yet to finish with one of its fields. Holding a start value there
    /// would change what that tween starts from, and what this one runs to.
    fn waits_behind_another(&self, index: usize) -> bool {
        let (tweens, fields) = (&self.page.page.tweens, &self.page.fields);
        let field = fields[self.state.field(index).field];
        let others = tweens.ring(self.state.local_id).filter_map(|slot| tweens.get(slot));
        let older = others.filter(|it| it.serial < self.state.serial && !it.has_ended());
        let mut written = older.filter(|it| !it.is(Flags::ADDITIVE)).flat_map(|it| it.fields());
        written.any(|other| fields[other.field].meets(field))
    }

    /// Ends its delay. Its playhead is on its mark at `at`.
    #[inline]
    pub(super) fn begin(&mut self, at: Moment) {
        if !self.claim(at) {
            return;
        }
        self.raise(at.host, TweenEventKind::Started);
        let position = self.position();
        let point = self.state.cycles().locate(position);
        // Its own clock may be standing, and then could not tell when in the step this was.
        if self.pose(point) && self.page.in_step() && position == self.state.destination() {
            self.complete(at, position, point);
        }
    }

    /// Makes it the running owner of its scalars, or cancels it if its target is gone.
    #[inline]
    fn claim(&mut self, at: Moment) -> bool {
        if !has_target(self.page.fields, &mut self.page.access, &self.state, self.target) {
            self.lose_target();
            return false;
        }
        if !self.state.is(Flags::ADDITIVE) {
            (0..self.state.field_count()).for_each(|index| self.take_over(index, at));
        }
        self.state.phase = Phase::Running;
        true
    }

    #[inline]
    fn take_over(&mut self, index: usize, at: Moment) {
        let (id, table) = (self.state.field(index).field, self.page.fields);
        let field = table[id];
        self.yield_scalars(field, index);
        self.state.field_mut(index).owned = field.full();

        let stored = &*self.page.page;
        let is_rival = |&slot: &u32| stored.tweens[slot].owns_any(table, field, field.full());
        let mut inherited = None;
        if stored.owners(self.state.local_id).next().is_some() {
            let rivals: SmallVec<[u32; 4]> =
                stored.owners(self.state.local_id).filter(is_rival).collect();
            for slot in rivals {
                edit(self.page, slot, |rival| {
                    // The newcomer starts from where its rival is at this very instant.
                    rival.catch_up();
                    if let Some(same) = rival.state.fields().position(|it| it.field == id) {
                        let point = rival.state.cycles().locate(rival.position());
                        inherited = rival.state.velocity(same, point);
                    }
                    rival.yield_scalars(field, rival.state.field_count());
                    if rival.state.fields().all(|field| field.owned == 0) {
                        rival.cancel(
                            CancelReason::Overwritten,
                            Moment { host: at.host, ..rival.now() },
                        );
                    }
                });
            }
        }
        if !self.state.has_read() && !self.state.field(index).start_is_given {
            let holds_start = self.state.is(Flags::HOLDS_START);
            let ours = self.state.field_mut(index);
            ours.start = field.read(&mut self.page.access, self.target).unwrap_or_default();
            ours.motion.set_velocity(inherited.unwrap_or_default().as_vec4().to_array());
            if holds_start {
                ours.keep_goal(ours.start);
            }
        }
    }

    /// Gives up the scalars of `taken` in its first `count` fields.
    #[inline]
    fn yield_scalars(&mut self, taken: AnyField, count: usize) {
        for index in 0..count {
            let field = self.state.field_mut(index);
            field.owned &= !self.page.fields[field.field].overlap(taken, taken.full());
        }
    }
}

/// Running and ending.
impl OpenTween<'_, '_> {
    /// Within a step, brings it to the present instant, unless a hand-over has just done so.
    pub(super) fn catch_up(&mut self) {
        // Writing again would cover the timeline that the hand-over wrote after it.
        let was_handed_over = self.state.owns_scalars()
            && self.page.page.channels.first(self.state.local_id).is_some()
            && self.position() != self.state.destination();
        if self.page.in_step() && !was_handed_over {
            self.advance();
        }
    }

    /// Brings a running tween to the present instant: its values, its repeats and its end.
    pub(crate) fn advance(&mut self) {
        if self.state.phase != Phase::Running || !self.state.is_moving() {
            return;
        }
        let position = self.position();
        let point = self.state.cycles().locate(position);
        if !self.pose(point) {
            return;
        }
        self.report_repeats(position, point);
        if position == self.state.destination() {
            let end = self.state.playhead.reaches(position).min(self.now().time);
            self.complete(
                Moment::within_step(self.page.clocks, self.state.group, end),
                position,
                point,
            );
        }
    }

    /// Raises an event for each play that it has entered on its way to `position`, which is `point`.
    #[inline]
    fn report_repeats(&mut self, position: Time, point: CyclePoint) {
        let (cycles, playhead) = (self.state.cycles(), self.state.playhead);
        let reported = cycles.locate(std::mem::replace(&mut self.state.mark, position)).play;
        if playhead.is_backwards() != (point.play < reported) {
            return;
        }
        for (play, count) in repeats(reported, point.play) {
            let entry = if playhead.is_backwards() {
                cycles.start_of(play + 1) - Time::TICK
            } else {
                cycles.start_of(play)
            };
            let host = self.page.clocks.host_time(self.state.group, playhead.reaches(entry));
            self.raise(host, TweenEventKind::Repeated(count));
        }
    }

    /// Writes the values at `point`, or cancels it if its target is gone.
    #[inline]
    fn pose(&mut self, point: CyclePoint) -> bool {
        let Self { page, state, target, .. } = self;
        let curve = state.curve();
        // A single write reports a missing component by itself.
        let mut is_there = !(curve.additive || state.field_count() > 1)
            || has_target(page.fields, &mut page.access, state, *target);
        for (index, field) in state.fields().enumerate() {
            let value = field.sampler(&curve, state.seed(index)).value(point);
            if curve.additive {
                page.page.offsets.entry(schedule::offset(state, *target, index)).value.offset =
                    value;
            } else {
                let written = page.fields[field.field];
                is_there = is_there && written.write(&mut page.access, *target, value, field.owned);
            }
        }
        if !is_there {
            self.lose_target();
        }
        is_there
    }

    /// Ends it at `position`, where it has been posed at `point`.
    #[inline]
    fn complete(&mut self, at: Moment, position: Time, point: CyclePoint) {
        if self.state.is(Flags::REPORTS_UPDATES) {
            self.raise(at.host, TweenEventKind::Updated(self.state.curve().eased(point)));
        }
        self.raise(at.host, TweenEventKind::Completed);
        self.withdraw_offsets();
        self.state.phase = Phase::Complete;
        self.state.mark = position;
        let news =
            self.state.successors().iter().map(|&successor| ChainNews::Due { at, successor });
        self.page.output.chain_news.extend(news);
    }

    /// Ends it early, unless it has ended already. Unless it is kept, its chain breaks.
    pub(crate) fn cancel(&mut self, reason: CancelReason, at: Moment) {
        if !self.state.has_ended() {
            self.raise(at.host, TweenEventKind::Cancelled(reason));
            self.withdraw_offsets();
            if self.state.has_read() {
                self.state.mark = self.state.position(at.time);
            }
            self.state.phase =
                if self.state.has_read() { Phase::Stopped } else { Phase::Withdrawn };
        }
        if !self.state.is(Flags::KEPT)
            && let Some(extras) = &mut self.state.extras
        {
            let news =
                extras.successors.drain(..).map(|successor| ChainNews::Broken { at, successor });
            self.page.output.chain_news.extend(news);
        }
    }

    /// Cancels and frees it, kept or not: there is nothing left for it to play on.
    pub(crate) fn lose_target(&mut self) {
        self.state.flags.remove(Flags::KEPT);
        self.cancel(CancelReason::TargetGone, Moment { host: self.page.host_turn(), ..self.now() });
    }

    #[inline]
    fn withdraw_offsets(&mut self) {
        if self.state.is(Flags::ADDITIVE) {
            for index in 0..self.state.field_count() {
                self.page.page.offsets.withdraw(schedule::offset(&self.state, self.target, index));
            }
        }
    }
}

/// What the host can do between steps.
impl OpenTween<'_, '_> {
    pub(super) fn restart(&mut self) {
        let now = self.now();
        self.state.playhead.set_backwards(now.time, false);
        self.state.playhead.set_paused(now.time, false);
        self.state.playhead.seek(now.time, Time::ZERO);
        self.state.mark = Time::ZERO;
        self.begin(now);
    }

    pub(super) fn play(&mut self) {
        match self.state.phase {
            Phase::Idle | Phase::Withdrawn => self.launch(self.now()),
            Phase::Complete if !self.state.playhead.is_backwards() => self.restart(),
            Phase::Waiting => self.state.playhead.set_paused(self.now().time, false),
            _ => self.head(Heading::Forwards),
        }
    }

    /// Sets it going in a direction, from where it is.
    pub(super) fn head(&mut self, heading: Heading) {
        let now = self.now().time;
        self.revive();
        // A spring that follows starts afresh at each step, and so has no way back.
        let has_past = !(self.state.is(Flags::FOLLOWS)
            && matches!(self.state.first_field.motion, Motion::Spring { .. }));
        self.state.playhead.set_backwards(now, heading == Heading::Backwards && has_past);
        self.state.playhead.set_paused(now, false);
    }

    pub(super) fn seek(&mut self, position: Time) {
        let (now, cycles) = (self.now().time, self.state.cycles());
        let holds_still =
            matches!(self.state.phase, Phase::Idle | Phase::Withdrawn | Phase::Stopped);
        if self.revive() {
            if holds_still {
                self.state.playhead.set_paused(now, true);
            }
            self.state.mark = position.min(cycles.total());
            self.state.playhead.seek(now, self.state.mark);
            self.pose(cycles.locate(self.state.mark));
        }
    }

    pub(super) fn finish(&mut self) {
        if self.state.has_ended() || !self.revive() {
            return;
        }
        let mut cycles = self.state.cycles();
        if self.state.destination() == Time::NEVER {
            cycles = cycles_ending_at(cycles, self.position());
        }
        let position = self.state.destination().min(cycles.total());
        if self.pose(cycles.locate(position)) {
            self.complete(self.now(), position, cycles.locate(position));
        }
    }

    pub(crate) fn stop(&mut self) {
        self.cancel(CancelReason::Stopped, self.now());
    }

    /// Gives the springs in its first fields the parts of a new goal.
    pub(crate) fn retarget(&mut self, goal: &[Raw]) {
        let (point, curve) = (self.state.cycles().locate(self.position()), self.state.curve());
        let is_running = self.state.phase == Phase::Running;
        for (index, &part) in goal.iter().enumerate() {
            let velocity = self.state.velocity(index, point).unwrap_or_default();
            let field = self.state.field_mut(index);
            if is_running {
                field.start = field.sampler(&curve, 0).value(point);
            }
            field.motion.set_goal(part);
            field.motion.set_velocity(velocity.as_vec4().to_array());
        }
        match self.state.phase {
            Phase::Running => self.seek(Time::ZERO),
            Phase::Waiting => {}
            _ => self.launch(self.now()),
        }
    }

    /// Makes it a running tween at the position that it shows, unless its target is gone.
    fn revive(&mut self) -> bool {
        let (now, position) = (self.now(), self.position());
        if self.state.phase == Phase::Running {
            // A tween started late may be past its end until the next step completes it.
            if self.state.playhead.at(now.time) != position {
                self.state.playhead.seek(now.time, position);
            }
            return true;
        }
        self.state.playhead.seek(now.time, self.state.mark);
        if !self.state.has_read() {
            self.begin(now);
        } else if self.claim(now) {
            self.pose(self.state.cycles().locate(position));
        }
        self.state.phase == Phase::Running
    }
}
