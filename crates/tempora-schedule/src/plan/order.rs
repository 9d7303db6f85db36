//! Settling the one order that a stage's systems appear to run in.
//!
//! Whatever concerns pairs of systems is a set of bits, so that it takes 64 pairs at a time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use fixedbitset::FixedBitSet;

use super::rivals::{Rivals, pop_last};
use super::stated::Stated;
use crate::error::BuildError;
use crate::system::{Node, Stage, StageKind};

/// The index of each stage by name, and the indices in the order that they run.
pub(super) fn stage_order(
    stages: &[Stage],
) -> Result<(BTreeMap<&str, usize>, Vec<usize>), BuildError> {
    let (mut indices, mut order) = (BTreeMap::new(), Vec::new());
    for (index, stage) in stages.iter().enumerate() {
        if indices.insert(&*stage.name, index).is_some() {
            return Err(BuildError::DuplicateStage { name: stage.name.clone() });
        }
        let earlier = &stages[..index];
        let next = stage.before.as_ref().map(|name| Stage::find(earlier, name, Some(&stage.name)));
        let next = next.transpose()?;
        let place = match stage.kind {
            StageKind::Leading => {
                let last = order.iter().rposition(|&it: &usize| stages[it].kind == stage.kind);
                Some(last.map_or(0, |last| last + 1))
            }
            _ => next.and_then(|next| order.iter().position(|&it| it == next)),
        };
        order.insert(place.unwrap_or(order.len()), index);
    }
    Ok((indices, order))
}

/// Orders the `members` of a stage, which are its systems and then the bounds of sets: as stated,
/// and otherwise as added wherever it could matter.
pub(super) fn system_order(
    members: &[usize],
    stated: &Stated<'_>,
) -> Result<Vec<usize>, BuildError> {
    let nodes = stated.nodes;
    let systems = &members[..members.partition_point(|&vertex| vertex < nodes.len())];
    let within_stage = |vertex: &usize| members.binary_search(vertex).ok();
    let ahead =
        members.iter().map(|&it| stated.ahead[it].iter().filter_map(within_stage).collect());
    let mut precedence = Precedence::new(&Vec::from_iter(ahead)).map_err(|cycle| {
        let systems = cycle.into_iter().map(|member| stated.name(members[member]));
        BuildError::Cycle { systems: systems.collect() }
    })?;
    let mut rivals = Rivals::new(members.len());
    for (then, &system) in systems.iter().enumerate() {
        let access = &nodes[system].access;
        let mut open = rivals.of(access);
        if access.records_commands {
            open.union_with(&rivals.recorders);
        }
        open.difference_with(&precedence.ahead[then]);
        open.difference_with(&precedence.stated_behind[then]);
        // Nearest first, since that usually settles the pairs further back as well.
        while let Some(first) = pop_last(&mut open) {
            if !precedence.ahead[first][then]
                && order_matters(&nodes[members[first]], &nodes[system])
            {
                precedence.require(first, then);
                open.difference_with(&precedence.ahead[first]);
            }
        }
        rivals.add(access);
    }
    Ok(sort(&precedence.next, systems.len()).into_iter().map(|member| members[member]).collect())
}

/// Systems with commands may run together, but their order decides the ids of new entities.
fn order_matters(a: &Node, b: &Node) -> bool {
    (a.access.records_commands && b.access.records_commands)
        || a.access.conflict(&b.access).is_some()
}

/// A transitive "runs before" among the members of a stage.
struct Precedence {
    /// For each, those that have been put directly behind it.
    next: Vec<Vec<usize>>,
    /// For each, all that run before it.
    ahead: Vec<FixedBitSet>,
    /// For each, all that run after it by `before` and `after` alone.
    stated_behind: Vec<FixedBitSet>,
}

impl Precedence {
    /// From those that are `stated` to be directly ahead of each. The error is a cycle.
    fn new(stated: &[Vec<usize>]) -> Result<Self, Vec<usize>> {
        let mut next = vec![Vec::new(); stated.len()];
        for (then, firsts) in stated.iter().enumerate() {
            firsts.iter().for_each(|&first| next[first].push(then));
        }
        let order = sort(&next, next.len());
        if order.len() < stated.len() {
            return Err(cycle(stated, &order));
        }
        let ahead = reach(stated, order.iter().copied());
        let stated_behind = reach(&next, order.iter().copied().rev());
        Ok(Self { next, ahead, stated_behind })
    }

    fn require(&mut self, first: usize, then: usize) {
        self.next[first].push(then);
        let mut gained = self.ahead[first].clone();
        gained.insert(first);
        let mut open = vec![then];
        while let Some(member) = open.pop() {
            if !self.ahead[member][first] {
                self.ahead[member].union_with(&gained);
                open.extend(&self.next[member]);
            }
        }
    }
}

/// For each member, all that its `links` lead to. `order` has each after those that it links to.
fn reach(links: &[Vec<usize>], order: impl Iterator<Item = usize>) -> Vec<FixedBitSet> {
    let mut reached = vec![FixedBitSet::new(); links.len()];
    for member in order {
        let mut all = FixedBitSet::with_capacity(links.len());
        for &linked in &links[member] {
            all.union_with(&reached[linked]);
            all.insert(linked);
        }
        reached[member] = all;
    }
    reached
}

/// Repeatedly takes the earliest-added member that has nothing left ahead of it. That leaves out
/// those that are in a cycle or behind one.
///
/// Members from `systems` on are bounds of sets. They go as soon as they can, or they would hold back
/// the systems that follow them.
fn sort(next: &[Vec<usize>], systems: usize) -> Vec<usize> {
    let key = |member| Reverse((member < systems, member));
    let mut waits = vec![0_usize; next.len()];
    next.iter().flatten().for_each(|&then| waits[then] += 1);
    let mut ready = BinaryHeap::from_iter((0..next.len()).filter(|&it| waits[it] == 0).map(key));
    Vec::from_iter(std::iter::from_fn(|| {
        let Reverse((_, member)) = ready.pop()?;
        for &then in &next[member] {
            waits[then] -= 1;
            ready.extend((waits[then] == 0).then_some(key(then)));
        }
        Some(member)
    }))
}

/// A cycle among the members that could not be `sorted`, from its latest-added one round to that.
fn cycle(stated: &[Vec<usize>], sorted: &[usize]) -> Vec<usize> {
    let mut is_stuck = vec![true; stated.len()];
    sorted.iter().for_each(|&member| is_stuck[member] = false);
    let back = |&member: &usize| stated[member].iter().copied().find(|&first| is_stuck[first]);
    // Each has another ahead of it, so a walk of as many steps as there are members ends in a cycle.
    let walk = std::iter::successors(is_stuck.iter().position(|&stuck| stuck), back);
    let lap = walk.skip(stated.len()).take(stated.len());
    let latest = lap.max().expect("some member is stuck");
    let between = std::iter::successors(back(&latest), back).take_while(|&it| it != latest);
    let mut cycle = Vec::from_iter([latest].into_iter().chain(between).chain([latest]));
    cycle.reverse();
    cycle
}
