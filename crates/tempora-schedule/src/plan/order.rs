//! Settling the one order that a stage's systems appear to run in.

use fixedbitset::FixedBitSet;

use crate::error::BuildError;
use crate::system::{Node, Stage};

/// Stage indices in the order that they run.
pub(super) fn stage_order(stages: &[Stage]) -> Result<Vec<usize>, BuildError> {
    let mut order = Vec::new();
    for (index, stage) in stages.iter().enumerate() {
        let earlier = &stages[..index];
        if earlier.iter().any(|other| other.name == stage.name) {
            return Err(BuildError::DuplicateStage { name: stage.name.clone() });
        }
        let next = stage.before.as_ref().map(|name| Stage::find(earlier, name, Some(&stage.name)));
        let next = next.transpose()?;
        let place = order.iter().position(|&other| Some(other) == next);
        order.insert(place.unwrap_or(order.len()), index);
    }
    Ok(order)
}

/// For each system, those that `before` and `after` put directly ahead of it.
pub(super) fn stated_order(nodes: &[Node]) -> Result<Vec<Vec<usize>>, BuildError> {
    let systems = nodes.iter().map(|node| &node.system);
    let mut ahead = vec![Vec::new(); nodes.len()];
    for (index, system) in systems.clone().enumerate() {
        for target in &system.after {
            ahead[index].extend(target.find(systems.clone(), Some(system.name()))?);
        }
        for target in &system.before {
            for later in target.find(systems.clone(), Some(system.name()))? {
                ahead[later].push(index);
            }
        }
    }
    Ok(ahead)
}

/// Orders the `members` of a stage: as stated, and otherwise as added wherever it could matter.
pub(super) fn system_order(
    members: &[usize],
    nodes: &[Node],
    stated: &[Vec<usize>],
) -> Result<Vec<usize>, BuildError> {
    let mut precedence = Precedence::new(nodes.len());
    for &then in members {
        for &first in stated[then].iter().filter(|first| members.binary_search(first).is_ok()) {
            if first == then || precedence.holds(then, first) {
                return Err(cycle(first, then, nodes, stated, &precedence));
            }
            precedence.require(first, then);
        }
    }
    for (position, &then) in members.iter().enumerate() {
        // Nearest first, since that usually settles the pairs further back as well.
        for &first in members[..position].iter().rev() {
            let is_settled = precedence.holds(first, then) || precedence.holds(then, first);
            if !is_settled && order_matters(&nodes[first], &nodes[then]) {
                precedence.require(first, then);
            }
        }
    }
    Ok(precedence.sort(members))
}

/// Systems with commands may run together, but their order decides the ids of new entities.
fn order_matters(a: &Node, b: &Node) -> bool {
    (a.access.records_commands && b.access.records_commands)
        || a.access.conflict(&b.access).is_some()
}

/// The cycle that putting `first` before `then` would close.
fn cycle(
    first: usize,
    then: usize,
    nodes: &[Node],
    stated: &[Vec<usize>],
    precedence: &Precedence,
) -> BuildError {
    let towards_then = |&system: &usize| {
        let is_between = |ahead| ahead == then || precedence.holds(then, ahead);
        let mut ahead = stated[system].iter().copied();
        ahead.find(|&ahead| precedence.holds(ahead, system) && is_between(ahead))
    };
    let mut path: Vec<_> = std::iter::successors(Some(first), towards_then).collect();
    path.reverse();
    path.push(then);
    BuildError::Cycle { systems: path.iter().map(|&index| nodes[index].name().into()).collect() }
}

/// A transitive "runs before" among systems.
pub(super) struct Precedence {
    /// For each system, all that run before it.
    ahead: Vec<FixedBitSet>,
}

impl Precedence {
    pub(super) fn new(systems: usize) -> Self {
        Self { ahead: vec![FixedBitSet::with_capacity(systems); systems] }
    }

    pub(super) fn holds(&self, first: usize, then: usize) -> bool {
        self.ahead[then].contains(first)
    }

    pub(super) fn require(&mut self, first: usize, then: usize) {
        let mut gained = self.ahead[first].clone();
        gained.insert(first);
        for (system, ahead) in self.ahead.iter_mut().enumerate() {
            if system == then || ahead.contains(then) {
                ahead.union_with(&gained);
            }
        }
    }

    /// Repeatedly takes the earliest-added member that has nothing left ahead of it.
    fn sort(&self, members: &[usize]) -> Vec<usize> {
        let mut placed = FixedBitSet::with_capacity(self.ahead.len());
        std::iter::from_fn(|| {
            let is_ready =
                |&system: &usize| !placed[system] && self.ahead[system].is_subset(&placed);
            let next = members.iter().copied().find(is_ready)?;
            placed.insert(next);
            Some(next)
        })
        .collect()
    }
}
