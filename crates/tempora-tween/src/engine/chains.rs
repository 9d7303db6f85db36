//! Starting one tween when another completes.
//!
//! The two may be in different pages. Since a tween's end is known in advance, a step first follows
//! its chains on one thread, in order of time, and only then lets the pages run.

use std::collections::{BTreeMap, BTreeSet};

use educe::Educe;
use tempora_core::{Group, MAX_CYCLES_PER_STEP, Time};

use super::session::{Session, State};
use crate::alarms::Alarms;
use crate::error::TweenError;
use crate::event::{CancelReason, ChainNews, Moment, TweenId};
use crate::page::{Page, Phase, Run};

#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(super) struct Chains {
    ends: Alarms,
    /// How often each kept tween has been started by a chain in this step. Only those can loop.
    laps: BTreeMap<TweenId, u64>,
    /// Tweens that have had their laps for one step, and start with the next.
    pub(super) held_over: Vec<TweenId>,
    /// News being acted on, while more may arrive.
    reading: Vec<ChainNews>,
}

fn run(pages: &[Page], id: TweenId) -> Option<&Run> {
    pages.get(id.page as usize)?.run(id)
}

impl Session<'_> {
    /// Makes `next` start whenever `first` completes.
    pub(super) fn link(&mut self, first: TweenId, next: TweenId) -> Result<(), TweenError> {
        // Unpacking both lets the search below see them.
        self.edit(next, |_, _| ()).and(self.edit(first, |_, _| ())).ok_or(TweenError::Ended)?;
        if self.leads_instantly(next, first) {
            return Err(TweenError::EndlessLoopOfNoLength);
        }
        self.edit(first, |_, run| {
            if !run.followers.contains(&next) {
                run.followers.push(next);
            }
        });
        Ok(())
    }

    /// Whether starting `from` completes `to` with no time passing.
    fn leads_instantly(&self, from: TweenId, to: TweenId) -> bool {
        let (mut seen, mut unvisited) = (BTreeSet::new(), vec![from]);
        while let Some(id) = unvisited.pop() {
            if let Some(run) =
                run(&self.state.pages, id).filter(|run| run.is_instant() && seen.insert(id))
            {
                unvisited.extend(&run.followers);
            }
        }
        seen.contains(&to)
    }

    /// Completes every tween with followers whose end falls in this step, and starts those.
    pub(super) fn step_chains(&mut self) {
        let host = self.clocks.host_now() - self.clocks.host_dt();
        let at = Moment {
            host,
            group: Group::DEFAULT,
            time: self.clocks.group_time(Group::DEFAULT, host),
        };
        let State { chains, output, .. } = self.state;
        chains.laps.clear();
        output
            .chain_news
            .extend(chains.held_over.drain(..).map(|follower| ChainNews::Due { at, follower }));
        self.follow_chains();

        let is_expected = |pages: &[Page], time: Time, id| {
            run(pages, id).is_some_and(|run| run.expected_end == time)
        };
        while let Some((at, leader)) =
            self.state.chains.ends.take_due(self.clocks, self.clocks.host_now())
        {
            if is_expected(&self.state.pages, at.time, leader) {
                self.page(leader.page).ring_alarms(at.host);
                self.edit(leader, |page, run| {
                    run.expected_end = Time::NEVER;
                    page.advance(run, at.time);
                });
                self.follow_chains();
            }
        }
        let State { chains, pages, .. } = self.state;
        chains.ends.prune(|time, id| is_expected(pages, time, id));
    }

    /// Acts on what pages have reported, and on whatever that leads to.
    pub(super) fn follow_chains(&mut self) {
        let mut news = std::mem::take(&mut self.state.chains.reading);
        while !self.state.output.chain_news.is_empty() {
            news.append(&mut self.state.output.chain_news);
            // Threads report in no particular order.
            news.sort_unstable();
            news.drain(..).for_each(|item| self.follow(item));
        }
        self.state.chains.reading = news;
    }

    fn follow(&mut self, news: ChainNews) {
        match news {
            ChainNews::Expected { leader, group, time } => {
                self.state.chains.ends.set(group, time, leader);
            }
            ChainNews::Due { at, follower } => self.start_follower(at, follower),
            ChainNews::Broken { at, follower } => {
                self.edit(follower, |page, run| {
                    if run.phase == Phase::Idle && !run.kept {
                        page.cancel(run, CancelReason::ChainBroken, at);
                    }
                });
            }
        }
    }

    fn start_follower(&mut self, at: Moment, follower: TweenId) {
        let State { pages, chains, .. } = self.state;
        let Some(run) = run(pages, follower) else { return };
        if run.kept && self.in_step {
            let laps = chains.laps.entry(follower).or_default();
            *laps += 1;
            if *laps > MAX_CYCLES_PER_STEP {
                return chains.held_over.push(follower);
            }
        }
        if self.in_step {
            self.page(follower.page).ring_alarms(at.host);
        }
        self.edit(follower, |page, run| {
            if page.in_step {
                page.advance(run, at.on(page.clocks, run.group));
            }
            if run.kept || !run.has_ended() {
                page.launch(run, at);
            }
        });
    }
}
