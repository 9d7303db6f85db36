//! Working out, once, what runs when.
//!
//! From what the host has [`stated`], [`order`] settles the one order that each stage's systems must
//! appear to run in. Each system then goes in the earliest wave that follows all that it has to wait
//! for, so the waves give the same result as that order. [`overlap`] joins those that need
//! no barrier, and [`explain`] prints them.

mod explain;
mod order;
mod overlap;
mod rivals;
mod stated;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
pub(crate) use overlap::{EarlyStarts, Overlap, Step};
use rivals::{Rivals, pop_last};
use stated::Stated;

use crate::access::Access;
use crate::error::BuildError;
use crate::names::TypeInfo;
use crate::system::{Node, Sets, Stage};

/// What a [`Schedule`](crate::Schedule) runs when, and why.
///
/// Each stage is a series of waves. The systems of a wave may run together, and a wave starts when
/// the one before has finished, unless they [overlap](crate::Schedule::set_overlap). `Display` lists
/// the waves, with the reason for each wait.
///
/// ```
/// use tempora_schedule::{Query, Schedule};
///
/// struct Position;
/// struct Health;
/// fn walk(_: Query<&mut Position>) {}
/// fn heal(_: Query<&mut Health>) {}
/// fn draw(_: Query<&Position>) {}
///
/// assert_eq!(
///     Schedule::new().add(walk).add(heal).add(draw).plan()?.to_string(),
///     "stage main
///   wave 1
///     walk
///     heal
///   wave 2
///     draw: waits for walk (Position)
/// "
/// );
/// # Ok::<(), tempora_schedule::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan {
    /// In running order.
    pub(crate) stages: Vec<StagePlan>,
    /// The systems that read events.
    pub(crate) event_readers: Vec<usize>,
    /// In the order added, which is what every system index counts in. The bounds of sets follow.
    systems: Vec<PlannedSystem>,
}

#[derive(Clone, Debug)]
pub(crate) struct StagePlan {
    /// Its index among the stages, in the order added.
    pub(crate) stage: usize,
    name: String,
    /// One system after another in this order would give the same result as the waves.
    pub(crate) order: Vec<usize>,
    pub(crate) waves: Vec<Wave>,
    /// The sets that have members in this stage, and none in a later one.
    pub(crate) last_of_sets: Vec<usize>,
    /// The [bounds of sets](stated) that are ordered among its systems.
    bounds: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Wave {
    /// In the order added.
    pub(crate) systems: Vec<usize>,
    /// The systems whose commands are applied when this wave has finished.
    pub(crate) then_commands_of: Vec<usize>,
    /// Whether its systems may start before the previous wave has finished.
    pub(crate) starts_early: bool,
    /// Set in the wave that precedes some that start early, for all of them together.
    pub(crate) overlap: Option<Overlap>,
}

/// What a plan says of one system, or of a bound of a set, when it is printed.
#[derive(Clone, Debug, Default)]
struct PlannedSystem {
    name: Arc<str>,
    exclusive: bool,
    pinned: bool,
    is_start_of_set: bool,
    nested: Option<Plan>,
    /// Only the waits that no other wait implies.
    waits: Vec<Wait>,
}

#[derive(Clone, Copy, Debug)]
struct Wait {
    on: usize,
    reason: WaitReason,
}

#[derive(Clone, Copy, Debug)]
enum WaitReason {
    Conflict(TypeInfo),
    Stated,
    Commands,
}

impl Plan {
    pub(crate) fn new(
        nodes: &mut [Node],
        stages: &[Stage],
        sets: &Sets,
    ) -> Result<Self, BuildError> {
        nodes.iter().try_for_each(Node::check)?;
        stages.iter().try_for_each(|stage| stage.conditions.check(&stage.name))?;
        sets.all.iter().try_for_each(|set| set.conditions.check(&set.name))?;
        nodes.iter_mut().try_for_each(|node| node.join_sets(sets))?;
        let mut systems =
            nodes.iter_mut().map(PlannedSystem::new).collect::<Result<Vec<_>, _>>()?;
        let stated = Stated::new(nodes, sets)?;
        systems.extend((nodes.len()..stated.ahead.len()).map(|bound| PlannedSystem {
            name: stated.name(bound).into(),
            is_start_of_set: stated.is_start(bound),
            ..PlannedSystem::default()
        }));

        let (stage_indices, stage_order) = order::stage_order(stages)?;
        let stage_of = |node: &Node| match &node.system.stage {
            _ if node.system.has_two_stages => {
                Err(BuildError::TwoStages { system: node.name().to_owned() })
            }
            Some(name) => match (stage_indices.get(name.as_str()), node.system.state) {
                (Some(&index), _) => Ok(index),
                (None, None) => Err(Stage::unknown(stages, name, Some(node.name()))),
                (None, Some(state)) => Err(BuildError::UnknownState {
                    state: state.name(),
                    wanted_by: node.name().to_owned(),
                }),
            },
            None => Ok(node.open_stage),
        };
        let stage_of = nodes.iter().map(stage_of).collect::<Result<Vec<_>, _>>()?;
        let members = stated.by_stage(&stage_of, stages, &stage_order)?;

        let mut plan = Self {
            stages: Vec::new(),
            event_readers: (0..nodes.len()).filter(|&n| nodes[n].access.reads_events).collect(),
            systems,
        };
        for stage in stage_order {
            let order = order::system_order(&members[stage], &stated)?;
            let waves = plan.fill_waves(&order, &stated);
            let (order, bounds) = order.into_iter().partition(|&vertex| vertex < nodes.len());
            let name = stages[stage].name.clone();
            plan.stages.push(StagePlan {
                stage,
                name,
                order,
                waves,
                last_of_sets: Vec::new(),
                bounds,
            });
        }
        let mut seen = FixedBitSet::with_capacity(sets.all.len());
        for stage in plan.stages.iter_mut().rev() {
            let sets = stage.order.iter().flat_map(|&system| &nodes[system].sets);
            stage.last_of_sets.extend(sets.filter(|&&set| !seen.put(set)));
        }
        Ok(plan)
    }

    /// Puts each system in the earliest wave that keeps the effect of `order`, noting its waits.
    fn fill_waves(&mut self, order: &[usize], stated: &Stated<'_>) -> Vec<Wave> {
        let nodes = stated.nodes;
        let position_of = BTreeMap::from_iter(order.iter().copied().zip(0..));
        let mut waves: Vec<Wave> = Vec::new();
        // These go by position in `order`: the first wave after each, all that it waits for, and
        // the position of the recorder whose commands are seen by a system that follows it.
        let (mut wave_after, mut ahead) = (Vec::new(), Vec::<FixedBitSet>::new());
        let mut recorder_at: Vec<Option<usize>> = Vec::new();
        let mut rivals = Rivals::new(order.len());
        // The systems whose commands are still to be applied.
        let mut recorded: Vec<usize> = Vec::new();
        // The first wave after the latest commands were applied, and a system that recorded them.
        let mut barrier: Option<(usize, usize)> = None;
        // The resources that the commands so far change.
        let mut commanded = BTreeSet::new();

        for (position, &vertex) in order.iter().enumerate() {
            // A bound has no access, and waits only for what is stated.
            let access_of = |vertex: usize| nodes.get(vertex).map(|node| &node.access);
            let access = access_of(vertex);
            let mut follows = FixedBitSet::with_capacity(order.len());
            follows
                .extend(stated.ahead[vertex].iter().filter_map(|on| position_of.get(on).copied()));

            // Nearest first, so that a wait which another implies is seen to be settled already.
            let waits = &mut self.systems[vertex].waits;
            let mut settled = FixedBitSet::with_capacity(order.len());
            let mut open = access.map(|access| rivals.of(access)).unwrap_or_default();
            open.union_with(&follows);
            let mut wave = 0;
            while let Some(earlier) = pop_last(&mut open) {
                let on = order[earlier];
                let conflict = access.zip(access_of(on)).and_then(|(a, b)| a.conflict(b));
                // A bound with no system ahead of it is nothing to wait for.
                let is_stated = follows[earlier] && wave_after[earlier] > 0;
                let stated = is_stated.then_some(WaitReason::Stated);
                if let Some(reason) = conflict.map(WaitReason::Conflict).or(stated) {
                    settled.insert(earlier);
                    settled.union_with(&ahead[earlier]);
                    open.difference_with(&ahead[earlier]);
                    waits.push(Wait { on, reason });
                    wave = wave.max(wave_after[earlier]);
                }
            }
            waits.reverse();
            ahead.push(settled);

            let mut recorders = follows.ones().filter_map(|on| recorder_at[on]);
            let Some(access) = access else {
                recorder_at.push(recorders.max());
                wave_after.push(wave);
                rivals.add(&Access::default());
                continue;
            };
            // A system that could not tell whether commands have been applied never waits for them.
            let sees_commanded = commanded.iter().any(|&resource| access.sees(resource));
            let heeds_commands = access.touches_world()
                || sees_commanded
                || follows.ones().any(|on| recorder_at[on].is_some());
            // Waiting commands are applied first if this system was ordered after their recorder or
            // borrows a resource that they change, or if either of the two has the whole world. An
            // exclusive one waits alone.
            let cause = recorded.first().filter(|_| heeds_commands).and_then(|&oldest| {
                if access.is_exclusive() || nodes[oldest].access.is_exclusive() {
                    return Some(oldest);
                }
                let stated = recorders.find(|&on| on >= position_of[&oldest]).map(|on| order[on]);
                let is_seen =
                    |&on: &usize| nodes[on].access.commanded.iter().any(|&it| access.sees(it));
                stated.or_else(|| sees_commanded.then(|| recorded.iter().copied().find(is_seen))?)
            });
            if let Some(cause) = cause {
                barrier = Some((waves.len(), cause));
                end_with_commands(&mut waves, mem::take(&mut recorded));
            }
            let is_ahead = |&(first_wave, _): &(usize, usize)| heeds_commands && first_wave > wave;
            if let Some((first_wave, on)) = barrier.filter(is_ahead) {
                waits.retain(|wait| wait.on != on);
                waits.push(Wait { on, reason: WaitReason::Commands });
                wave = first_wave;
            }

            waves.resize_with(waves.len().max(wave + 1), Wave::default);
            waves[wave].systems.push(vertex);
            wave_after.push(wave + 1);
            recorder_at.push(access.records_commands.then_some(position));
            rivals.add(access);
            commanded.extend(access.commanded.iter().copied());
            recorded.extend(access.records_commands.then_some(vertex));
        }
        end_with_commands(&mut waves, recorded);
        waves.iter_mut().for_each(|wave| wave.systems.sort_unstable());
        waves
    }

    /// Lets the waves start early that can, and are `allowed` to.
    pub(crate) fn join_waves(&mut self, allowed: EarlyStarts, nodes: &[Node], sets: &Sets) {
        for stage in &mut self.stages {
            overlap::join_waves(stage, allowed, &self.systems, nodes, sets);
        }
    }

    /// Every stage in running order, or `only` one.
    pub(crate) fn chosen_stages(&self, only: Option<usize>) -> impl Iterator<Item = &StagePlan> {
        self.stages.iter().filter(move |plan| only.is_none_or(|only| plan.stage == only))
    }

    /// The names of the systems that may run together, wave by wave through all stages.
    pub fn waves(&self) -> impl Iterator<Item = Vec<&str>> {
        self.stages.iter().flat_map(|stage| &stage.waves).map(|wave| self.names(&wave.systems))
    }

    /// The names of all systems, in an order that gives the same result one at a time.
    pub fn order(&self) -> impl Iterator<Item = &str> {
        self.stages.iter().flat_map(|stage| self.names(&stage.order))
    }

    fn names(&self, systems: &[usize]) -> Vec<&str> {
        systems.iter().map(|&system| &*self.systems[system].name).collect()
    }
}

fn end_with_commands(waves: &mut [Wave], recorded: Vec<usize>) {
    if let Some(last) = waves.last_mut() {
        last.then_commands_of.extend(recorded);
    }
}

impl PlannedSystem {
    fn new(node: &mut Node) -> Result<Self, BuildError> {
        let nested = node.system.nested.as_mut().map(|nested| nested.plan().cloned());
        Ok(Self {
            name: Arc::clone(&node.system.name),
            exclusive: node.access.is_exclusive(),
            pinned: node.access.is_pinned,
            is_start_of_set: false,
            nested: nested.transpose()?,
            waits: Vec::new(),
        })
    }
}
