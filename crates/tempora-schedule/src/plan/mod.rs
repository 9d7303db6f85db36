//! Working out, once, what runs when.
//!
//! For each stage, [`order`] settles the one order that its systems must appear to run in. Each
//! system then goes in the earliest wave that follows all that it has to wait for, so the waves
//! give the same result as that order. [`explain`] prints them.

mod explain;
mod order;
mod rivals;

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rivals::{Rivals, pop_last};

use crate::error::BuildError;
use crate::names::TypeInfo;
use crate::system::{Node, Stage};

/// What a [`Schedule`](crate::Schedule) runs when, and why.
///
/// Each stage is a series of waves. The systems of a wave may run together, and a wave starts when
/// the one before has finished. `Display` lists the waves, with the reason for each wait.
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
    /// In the order added, which is what every system index counts in.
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
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Wave {
    /// In the order added.
    pub(crate) systems: Vec<usize>,
    /// The systems whose commands are applied when this wave has finished.
    pub(crate) then_commands_of: Vec<usize>,
}

/// What a plan says of one system when it is printed.
#[derive(Clone, Debug)]
struct PlannedSystem {
    name: Arc<str>,
    exclusive: bool,
    pinned: bool,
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
    pub(crate) fn new(nodes: &[Node], stages: &[Stage]) -> Result<Self, BuildError> {
        nodes.iter().try_for_each(Node::check)?;
        stages.iter().try_for_each(|stage| stage.conditions.check(&stage.name))?;
        let stated = order::stated_order(nodes)?;
        let (stage_indices, stage_order) = order::stage_order(stages)?;
        let stage_of = |node: &Node| match &node.system.stage {
            Some(name) => stage_indices
                .get(name.as_str())
                .copied()
                .ok_or_else(|| Stage::unknown(stages, name, Some(node.name()))),
            None => Ok(node.open_stage),
        };
        let stage_of = nodes.iter().map(stage_of).collect::<Result<Vec<_>, _>>()?;
        let mut members = vec![Vec::new(); stages.len()];
        stage_of.iter().enumerate().for_each(|(system, &stage)| members[stage].push(system));

        let mut plan = Self {
            stages: Vec::new(),
            event_readers: (0..nodes.len()).filter(|&n| nodes[n].access.reads_events).collect(),
            systems: nodes.iter().map(PlannedSystem::new).collect(),
        };
        let mut is_to_come = vec![true; stages.len()];
        for stage in stage_order {
            is_to_come[stage] = false;
            for &then in &members[stage] {
                if let Some(&first) = stated[then].iter().find(|&&it| is_to_come[stage_of[it]]) {
                    return Err(BuildError::AgainstStages {
                        first: nodes[first].name().to_owned(),
                        stage: stages[stage_of[first]].name.clone(),
                        then: nodes[then].name().to_owned(),
                    });
                }
            }
            let order = order::system_order(&members[stage], nodes, &stated)?;
            let waves = plan.fill_waves(&order, nodes, &stated);
            plan.stages.push(StagePlan { stage, name: stages[stage].name.clone(), order, waves });
        }
        Ok(plan)
    }

    /// Puts each system in the earliest wave that keeps the effect of `order`, noting its waits.
    fn fill_waves(&mut self, order: &[usize], nodes: &[Node], stated: &[Vec<usize>]) -> Vec<Wave> {
        let position_of = BTreeMap::from_iter(order.iter().copied().zip(0..));
        let mut waves: Vec<Wave> = Vec::new();
        // These go by position in `order`: each system's wave, and all that it waits for.
        let (mut wave_at, mut ahead) = (Vec::new(), Vec::<FixedBitSet>::new());
        let mut rivals = Rivals::new(order.len());
        // The systems whose commands are still to be applied.
        let mut recorded: Vec<usize> = Vec::new();
        // The first wave after the latest commands were applied, and a system that recorded them.
        let mut barrier: Option<(usize, usize)> = None;

        for &system in order {
            let access = &nodes[system].access;
            let mut follows = FixedBitSet::with_capacity(order.len());
            follows.extend(stated[system].iter().filter_map(|on| position_of.get(on).copied()));
            // Waiting commands are applied first if this system was ordered after their recorder,
            // or if either of the two has the whole world. An exclusive one waits alone.
            let cause = recorded.first().and_then(|&oldest| {
                if access.is_exclusive() || nodes[oldest].access.is_exclusive() {
                    return Some(oldest);
                }
                let mut recorders = follows.intersection(&rivals.recorders);
                recorders.find(|&on| on >= position_of[&oldest]).map(|on| order[on])
            });
            if let Some(cause) = cause {
                barrier = Some((waves.len(), cause));
                end_with_commands(&mut waves, mem::take(&mut recorded));
            }

            // Nearest first, so that a wait which another implies is seen to be settled already.
            let waits = &mut self.systems[system].waits;
            let (mut open, mut settled) =
                (rivals.of(access), FixedBitSet::with_capacity(order.len()));
            open.union_with(&follows);
            let mut wave = 0;
            while let Some(position) = pop_last(&mut open) {
                let on = order[position];
                let conflict = access.conflict(&nodes[on].access).map(WaitReason::Conflict);
                if let Some(reason) = conflict.or(follows[position].then_some(WaitReason::Stated)) {
                    settled.insert(position);
                    settled.union_with(&ahead[position]);
                    open.difference_with(&ahead[position]);
                    waits.push(Wait { on, reason });
                    wave = wave.max(wave_at[position] + 1);
                }
            }
            waits.reverse();
            if let Some((first_wave, on)) = barrier.filter(|&(first_wave, _)| first_wave > wave) {
                waits.retain(|wait| wait.on != on);
                waits.push(Wait { on, reason: WaitReason::Commands });
                wave = first_wave;
            }

            waves.resize_with(waves.len().max(wave + 1), Wave::default);
            waves[wave].systems.push(system);
            wave_at.push(wave);
            ahead.push(settled);
            rivals.add(access);
            recorded.extend(access.records_commands.then_some(system));
        }
        end_with_commands(&mut waves, recorded);
        waves.iter_mut().for_each(|wave| wave.systems.sort_unstable());
        waves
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
    fn new(node: &Node) -> Self {
        Self {
            name: Arc::clone(&node.system.name),
            exclusive: node.access.is_exclusive(),
            pinned: node.pinned,
            waits: Vec::new(),
        }
    }
}
