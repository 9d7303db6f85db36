//! Finding the waves that need no barrier between them, and what their systems wait for.

use std::collections::BTreeMap;

use super::{PlannedSystem, Wave};
use crate::system::{Node, Sets};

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
}

/// Joins as many of a stage's `waves` as can overlap. `bounds` are its bounds of sets, in order.
pub(super) fn join_waves(
    waves: &mut [Wave],
    bounds: &[usize],
    planned: &[PlannedSystem],
    nodes: &[Node],
    sets: &Sets,
) {
    let mut vertices = Vec::from_iter(waves.iter().map(|wave| wave.systems.clone()));
    let mut wave_of = BTreeMap::new();
    for (wave, systems) in vertices.iter().enumerate() {
        wave_of.extend(systems.iter().map(|&system| (system, wave)));
    }
    for &bound in bounds {
        if let Some(&wave) = planned[bound].waits.iter().filter_map(|it| wave_of.get(&it.on)).max()
        {
            wave_of.insert(bound, wave);
            vertices[wave].push(bound);
        }
    }

    // The calling thread may be deep in a system when another's waits end. So what only that
    // thread can do needs a barrier: commands, conditions, and pinned or exclusive systems.
    let is_portable =
        |&system: &usize| !nodes[system].pinned && !nodes[system].access.is_exclusive();
    let can_join = |earlier: &Wave, later: &Wave| {
        earlier.then_commands_of.is_empty()
            && earlier.systems.iter().chain(&later.systems).all(is_portable)
            && later.systems.iter().all(|&system| !nodes[system].has_conditions(&sets.all))
    };
    let mut vertices = vertices.into_iter();
    for joined in waves.chunk_by_mut(can_join) {
        let vertices = Vec::from_iter(vertices.by_ref().take(joined.len()).flatten());
        // Waves of one system each are a chain, in which nothing can start early.
        if joined.len() > 1 && joined.iter().any(|wave| wave.systems.len() > 1) {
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
            steps.push(Step { system, waits, next: Vec::new() });
        }
        let (systems, system_steps) = step_of.range(..system_count).unzip();
        Self { steps, systems, system_steps }
    }
}
