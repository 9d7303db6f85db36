//! Starting one tween when another completes.
//!
//! The two may be in different pages. Since a tween's end is known in advance, a step first runs
//! its chains on one thread, in order of time, and only then lets the pages run.

use std::collections::{BTreeMap, BTreeSet};

use educe::Educe;
use tempora_core::internal::Room;
use tempora_core::{Group, MAX_CYCLES_PER_STEP, Time};

use super::alarms::Alarms;
use super::{Flags, OpenTween, Phase, TweenState, begin_due, catch_up, check_target, edit};
use crate::engine::{Session, State, find_tween};
use crate::error::TweenError;
use crate::event::{CancelReason, Moment, TweenId};
use crate::output::ChainNews;
use crate::storage::{Page, When};

#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Chains {
    ends: Alarms,
    /// How often each kept tween has been started by a chain in this step. Only those can loop.
    laps: BTreeMap<TweenId, u64>,
    /// Tweens that have had their laps for one step, and start with the next.
    pub(crate) held_over: Vec<TweenId>,
    /// News being acted on, while more may arrive.
    reading: Vec<ChainNews>,
    /// Whether any tween may have several before it. One of those can then break its chain just
    /// before another starts it, so all that ends a tween must be taken in order of time.
    pub(crate) may_join: bool,
}

impl Chains {
    /// Makes `next` start whenever `first` completes.
    pub(crate) fn link(
        session: &mut Session<'_>,
        first: TweenId,
        next: TweenId,
    ) -> Result<(), TweenError> {
        let pages = &session.state.pages;
        find_tween(pages, first).and(find_tween(pages, next)).ok_or(TweenError::Ended)?;
        if leads_instantly(pages, next, first) {
            return Err(TweenError::EndlessLoopOfNoLength);
        }
        // Freed successors are dropped as the list doubles, or a kept tween would gather them for good.
        let known = find_tween(pages, first).map_or(&[][..], TweenState::successors);
        let living = known.len().is_power_of_two().then(|| {
            Vec::from_iter(known.iter().copied().filter(|&id| find_tween(pages, id).is_some()))
        });
        session.edit(first, |tween| {
            let successors = &mut tween.state.extras.get_or_insert_default().successors;
            if let Some(living) = living {
                *successors = living;
            }
            if let Err(index) = successors.binary_search(&next) {
                successors.insert(index, next);
            }
        });
        Ok(())
    }

    /// Completes every tween with successors whose end falls in this step, and starts those.
    pub(crate) fn step(session: &mut Session<'_>) {
        let clocks = session.clocks;
        let host = clocks.host_now() - clocks.host_dt();
        let at =
            Moment { host, group: Group::DEFAULT, time: clocks.group_time(Group::DEFAULT, host) };
        let State { chains, output, .. } = session.state;
        chains.laps.clear();
        let held_over =
            chains.held_over.drain(..).map(|successor| ChainNews::Due { at, successor });
        output.chain_news.extend(held_over);
        Self::read_news(session);

        // A saved game has no outdated alarms, so nothing here may depend on those.
        session.state.chains.ends.begin_step(clocks);
        let may_join = session.state.chains.may_join;
        if may_join {
            check_targets(session);
        }
        while let Some((at, id)) = session.state.chains.ends.take_due() {
            if may_join && is_expected(&session.state.pages, at.time, id) {
                (0..session.state.pages.len() as u32)
                    .for_each(|page| begin_due(&mut session.page(page), at.host));
                Self::read_news(session);
            }
            if is_expected(&session.state.pages, at.time, id) {
                edit_at(session, at, id, |tween| {
                    tween.state.extras.get_or_insert_default().expected_end = Time::NEVER;
                    tween.catch_up();
                });
                Self::read_news(session);
            }
        }
        let State { chains, pages, .. } = session.state;
        let tweens = pages.iter().map(|page| page.tweens.len()).sum();
        chains.ends.prune(tweens, |time, id| is_expected(pages, time, id));
    }

    /// Acts on what pages have reported, and on whatever that leads to.
    pub(crate) fn read_news(session: &mut Session<'_>) {
        let mut news = std::mem::take(&mut session.state.chains.reading);
        while !session.state.output.chain_news.is_empty() {
            news.append(&mut session.state.output.chain_news);
            // Threads report in no particular order.
            news.sort_unstable();
            news.drain(..).for_each(|item| act_on(session, item));
        }
        session.state.chains.reading = news;
    }

    /// Gives back what a burst of chains took.
    pub(crate) fn trim(&mut self, room: Room) {
        self.ends.trim();
        room.trim(&mut self.reading);
        room.trim(&mut self.held_over);
    }
}

/// Cancels the tweens with successors whose targets the host has taken away before this step.
fn check_targets(session: &mut Session<'_>) {
    for id in Vec::from_iter(session.state.chains.ends.tweens()) {
        let extras = session.state.tween(id).and_then(|tween| tween.extras.as_ref());
        if extras.is_some_and(|extras| extras.expected_end != Time::NEVER) {
            check_target(&mut session.page(id.page), id.slot);
        }
    }
    Chains::read_news(session);
}

fn is_expected(pages: &[Page], time: Time, id: TweenId) -> bool {
    let extras = find_tween(pages, id).and_then(|tween| tween.extras.as_ref());
    extras.is_some_and(|extras| extras.expected_end == time)
}

/// Whether starting `from` completes `to` with no time passing.
fn leads_instantly(pages: &[Page], from: TweenId, to: TweenId) -> bool {
    let is_instant = |tween: &&TweenState| tween.delay + tween.cycles().total() == Time::ZERO;
    let (mut seen, mut unvisited) = (BTreeSet::new(), vec![from]);
    while let Some(id) = unvisited.pop() {
        if let Some(tween) =
            find_tween(pages, id).filter(|tween| is_instant(tween) && seen.insert(id))
        {
            unvisited.extend(tween.successors());
        }
    }
    seen.contains(&to)
}

fn act_on(session: &mut Session<'_>, news: ChainNews) {
    match news {
        ChainNews::Expected { tween, group, time } => {
            session.state.chains.ends.set(session.clocks, group, time, tween);
        }
        ChainNews::Due { at, successor } => start_successor(session, at, successor),
        ChainNews::Broken { at, successor } => {
            let is_stranded =
                |tween: &TweenState| tween.phase == Phase::Idle && !tween.is(Flags::KEPT);
            if find_tween(&session.state.pages, successor).is_some_and(is_stranded) {
                session.edit(successor, |tween| tween.cancel(CancelReason::ChainBroken, at));
            }
        }
    }
}

fn start_successor(session: &mut Session<'_>, at: Moment, id: TweenId) {
    let State { pages, chains, .. } = session.state;
    let is_kept = find_tween(pages, id).is_some_and(|tween| tween.is(Flags::KEPT));
    if is_kept && session.when != When::BetweenSteps {
        let laps = chains.laps.entry(id).or_default();
        *laps += 1;
        if *laps > MAX_CYCLES_PER_STEP {
            return chains.held_over.push(id);
        }
    }
    edit_at(session, at, id, |tween| {
        tween.catch_up();
        if is_kept || !tween.state.has_ended() {
            tween.launch(at);
        }
    });
}

/// Changes a tween. Within a step, that is at `at`, once all that comes before it has happened.
fn edit_at(
    session: &mut Session<'_>,
    at: Moment,
    id: TweenId,
    change: impl FnOnce(&mut OpenTween<'_, '_>),
) {
    let Some(local_id) = find_tween(&session.state.pages, id).map(|tween| tween.local_id) else {
        return;
    };
    let mut page = session.page(id.page);
    if page.in_step() {
        page.when = When::Within(at);
        catch_up(&mut page, local_id);
    }
    if page.page.tween(id).is_some() {
        edit(&mut page, id.slot, change);
    }
}
