//! The order that the host has stated, as a graph.
//!
//! Its vertices are the systems, and after them two *bounds* for each set: its start and its end.
//! Whatever is ordered against a set is ordered against a bound, so many systems on either side take
//! one edge each, and not one for each member.

use crate::error::BuildError;
use crate::system::{ErasedLabel, LabelIndex, Node, Sets, Stage};

pub(super) struct Stated<'a> {
    pub(super) nodes: &'a [Node],
    sets: &'a Sets,
    /// For each vertex, those that are directly ahead of it.
    pub(super) ahead: Vec<Vec<usize>>,
}

impl<'a> Stated<'a> {
    pub(super) fn new(nodes: &'a [Node], sets: &'a Sets) -> Result<Self, BuildError> {
        let labels = LabelIndex::new(nodes, sets);
        let start_of = |set: usize| nodes.len() + 2 * set;
        let end_of = |set: usize| start_of(set) + 1;
        let mut ahead = vec![Vec::new(); start_of(sets.all.len())];
        for (index, node) in nodes.iter().enumerate() {
            ahead[index].extend(node.follows_previous.then(|| index - 1));
            for &set in &node.sets {
                ahead[index].push(start_of(set));
                ahead[end_of(set)].push(index);
            }
        }
        // This orders the two sides of an empty set.
        (0..sets.all.len()).for_each(|set| ahead[end_of(set)].push(start_of(set)));

        let mut state = |name, start: usize, end, after: &'a [ErasedLabel], before: &'a [_]| {
            for label in after {
                let (systems, set) = labels.find(label, name)?;
                ahead[start].extend(systems.iter().copied().chain(set.map(end_of)));
            }
            for label in before {
                let (systems, set) = labels.find(label, name)?;
                let later = systems.iter().copied().chain(set.map(start_of));
                later.for_each(|then| ahead[then].push(end));
            }
            Ok::<_, BuildError>(())
        };
        for (index, Node { system, .. }) in nodes.iter().enumerate() {
            state(system.name(), index, index, &system.after, &system.before)?;
        }
        for (index, set) in sets.all.iter().enumerate() {
            state(&set.name, start_of(index), end_of(index), &set.after, &set.before)?;
        }
        Ok(Self { nodes, sets, ahead })
    }

    pub(super) fn name(&self, vertex: usize) -> String {
        let Some(bound) = vertex.checked_sub(self.nodes.len()) else {
            return self.nodes[vertex].name().to_owned();
        };
        let side = if self.is_start(vertex) { "start of " } else { "" };
        format!("{side}set {}", self.sets.all[bound / 2].name)
    }

    pub(super) fn is_start(&self, vertex: usize) -> bool {
        vertex.checked_sub(self.nodes.len()).is_some_and(|bound| bound % 2 == 0)
    }

    /// The vertices of each stage, ascending, given the stage of each system and the stages'
    /// running `order`. A bound is in the latest stage of the systems ahead of it.
    pub(super) fn by_stage(
        &self,
        stage_of: &[usize],
        stages: &[Stage],
        order: &[usize],
    ) -> Result<Vec<Vec<usize>>, BuildError> {
        let mut rank = vec![0; stages.len()];
        order.iter().enumerate().for_each(|(position, &stage)| rank[stage] = position);
        let rank_of = |system: usize| rank[stage_of[system]];
        let latest = self.latest_systems(rank_of);
        for (then, ahead) in self.ahead[..self.nodes.len()].iter().enumerate() {
            let mut firsts = ahead.iter().filter_map(|&vertex| latest[vertex]);
            if let Some(first) = firsts.find(|&first| rank_of(first) > rank_of(then)) {
                return Err(BuildError::AgainstStages {
                    first: self.name(first),
                    stage: stages[stage_of[first]].name.clone(),
                    then: self.name(then),
                });
            }
        }
        let mut vertices = vec![Vec::new(); stages.len()];
        for (vertex, latest) in latest.into_iter().enumerate() {
            if let Some(stage) = latest.map(|system| stage_of[system]).or(order.first().copied()) {
                vertices[stage].push(vertex);
            }
        }
        Ok(vertices)
    }

    /// For each system itself, and for each bound the system of highest rank that leads to it through
    /// bounds alone.
    fn latest_systems(&self, rank_of: impl Fn(usize) -> usize) -> Vec<Option<usize>> {
        let systems = self.nodes.len();
        let mut bounds_behind = vec![Vec::new(); self.ahead.len()];
        for (bound, ahead) in self.ahead.iter().enumerate().skip(systems) {
            ahead.iter().for_each(|&vertex| bounds_behind[vertex].push(bound));
        }
        let mut latest =
            Vec::from_iter((0..self.ahead.len()).map(|it| (it < systems).then_some(it)));
        // As a stack, this passes the highest rank on first, and so each bound is settled once.
        let mut open = Vec::from_iter(0..systems);
        open.sort_by_key(|&system| rank_of(system));
        while let Some(vertex) = open.pop() {
            for &bound in &bounds_behind[vertex] {
                if latest[bound].is_none() {
                    latest[bound] = latest[vertex];
                    open.push(bound);
                }
            }
        }
        latest
    }
}
