//! Finding the waves that need no barrier between them, and what their systems wait for.

use std::collections::BTreeMap;

use super::{PlannedSystem, StagePlan, Wave};
use crate::system::{Node, Sets};

/// Which waves may start before the one ahead of them has finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EarlyStarts {
    /// Those of one exclusive system. That waits for all that touch the world, so it can pass only
    /// those that do not.
    #[default]
    Exclusive,
    All,
}

/// Consecutive waves as a graph, in which each system starts when its own waits are over.
#[derive(Clone, Debug)]
pub(crate) struct Overlap {
    /// Wave by wave, so each step comes after those that it waits for.
    pub(crate) steps: Vec<Step>,
    /// The systems of the waves, ascending.
    pub(crate) systems: Vec<usize>,
    /// The step of each of `systems`.
    pub(crate) system_steps: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// None for a bound of a set.
    pub(crate) system: Option<usize>,
    /// How many steps this one waits for.
    pub(crate) waits: usize,
    /// The steps that wait for this one.
    pub(crate) next: Vec<usize>,
    /// Whether its system is exclusive, so that only the calling thread may take it.
    pub(crate) is_exclusive: bool,
    /// Whether it is exclusive, or an exclusive step waits for it through any others.
    pub(crate) leads_to_exclusive: bool,
}

/// Joins as many of a stage's waves as can overlap.
pub(super) fn join_waves(
    StagePlan { waves, bounds, .. }: &mut StagePlan,
    allowed: EarlyStarts,
    planned: &[PlannedSystem],
    nodes: &[Node],
    sets: &Sets,
) {
    let mut vertices = Vec::from_iter(waves.iter().map(|wave| wave.systems.clone()));
    let mut wave_of = BTreeMap::new();
    for (wave, systems) in vertices.iter().enumerate() {
        wave_of.extend(systems.iter().map(|&system| (system, wave)));
    }
    for &bound in &*bounds {
        if let Some(&wave) = planned[bound].waits.iter().filter_map(|it| wave_of.get(&it.on)).max()
        {
            wave_of.insert(bound, wave);
            vertices[wave].push(bound);
        }
    }

    // Commands, conditions, pinned systems and nested schedules need what only the calling thread
    // has, and it has that only between forks.
    let is_portable =
        |&system: &usize| !nodes[system].access.is_pinned && !nodes[system].access.runs_alone;
    let is_allowed = |wave: &Wave| {
        allowed == EarlyStarts::All || matches!(wave.systems[..], [only] if planned[only].exclusive)
    };
    let can_join = |earlier: &Wave, later: &Wave| {
        is_allowed(later)
            && earlier.then_commands_of.is_empty()
            && earlier.systems.iter().chain(&later.systems).all(is_portable)
            && later.systems.iter().all(|&system| !nodes[system].has_conditions(&sets.all))
    };
    let mut vertices = vertices.into_iter();
    for joined in waves.chunk_by_mut(can_join) {
        let vertices = Vec::from_iter(vertices.by_ref().take(joined.len()).flatten());
        // Nothing can start early where each system waits for the whole wave before its own.
        let passes = |earlier: &Wave, &system: &usize| {
            let waits = planned[system].waits.iter();
            let awaited = waits.filter(|wait| earlier.systems.binary_search(&wait.on).is_ok());
            awaited.count() < earlier.systems.len()
        };
        let mut pairs = joined.iter().zip(&joined[1..]);
        let is_chain = joined.iter().all(|wave| wave.systems.len() == 1);
        if !is_chain
            && pairs.any(|(earlier, later)| later.systems.iter().any(|it| passes(earlier, it)))
        {
            joined[0].overlap = Some(Overlap::new(&vertices, planned, nodes.len()));
            joined[1..].iter_mut().for_each(|wave| wave.starts_early = true);
        }
    }
}

impl Overlap {
    /// `vertices` below `system_count` are systems. Waits for any that are not listed are over
    /// before the first wave starts.
    fn new(vertices: &[usize], planned: &[PlannedSystem], system_count: usize) -> Self {
        let step_of = BTreeMap::from_iter(vertices.iter().copied().zip(0_usize..));
        let mut steps = Vec::<Step>::new();
        for (step, &vertex) in vertices.iter().enumerate() {
            let mut waits = 0;
            for &earlier in planned[vertex].waits.iter().filter_map(|wait| step_of.get(&wait.on)) {
                steps[earlier].next.push(step);
                waits += 1;
            }
            let system = (vertex < system_count).then_some(vertex);
            let (next, is_exclusive) = (Vec::new(), planned[vertex].exclusive);
            steps.push(Step {
                system,
                waits,
                next,
                is_exclusive,
                leads_to_exclusive: is_exclusive,
            });
        }
        for step in (0..steps.len()).rev() {
            let leads = steps[step].next.iter().any(|&next| steps[next].leads_to_exclusive);
            steps[step].leads_to_exclusive |= leads;
        }
        let (systems, system_steps) = step_of.range(..system_count).unzip();
        Self { steps, systems, system_steps }
    }
}
