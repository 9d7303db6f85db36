//! The order that the host has stated, as a graph.
//!
//! Its vertices are the systems, and after them one for the *end* of each set. Whatever follows a
//! set follows its end, so two sets take as many edges as they have members, and not the product.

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
        let end_of = |set: usize| nodes.len() + set;
        let mut ahead = vec![Vec::new(); end_of(sets.all.len())];
        let mut members = vec![Vec::new(); sets.all.len()];
        for (index, node) in nodes.iter().enumerate() {
            node.sets.iter().for_each(|&set| members[set].push(index));
            ahead[index].extend(node.follows_previous.then(|| index - 1));
        }
        // To precede a set is to precede its end too, which orders both sides of an empty one.
        let with_end = |set: usize| members[set].iter().copied().chain([end_of(set)]);
        let mut state = |name, whole: &[usize], end, after: &'a [ErasedLabel], before: &'a [_]| {
            for label in after {
                let (systems, set) = labels.find(label, name)?;
                for &then in whole {
                    ahead[then].extend(systems.iter().copied().chain(set.map(end_of)));
                }
            }
            for label in before {
                let (systems, set) = labels.find(label, name)?;
                let later = systems.iter().copied().chain(set.into_iter().flat_map(with_end));
                later.for_each(|then| ahead[then].push(end));
            }
            Ok::<_, BuildError>(())
        };
        for (index, Node { system, .. }) in nodes.iter().enumerate() {
            state(system.name(), &[index], index, &system.after, &system.before)?;
        }
        for (index, set) in sets.all.iter().enumerate() {
            let whole = Vec::from_iter(with_end(index));
            state(&set.name, &whole, end_of(index), &set.after, &set.before)?;
        }
        ahead[nodes.len()..].iter_mut().zip(members).for_each(|(end, members)| end.extend(members));
        Ok(Self { nodes, sets, ahead })
    }

    pub(super) fn name(&self, vertex: usize) -> String {
        match self.nodes.get(vertex) {
            Some(node) => node.name().to_owned(),
            None => format!("set {}", self.sets.all[vertex - self.nodes.len()].name),
        }
    }

    /// The vertices of each stage, ascending, given the stage of each system and the stages'
    /// running `order`. The end of a set is in the latest stage of the systems ahead of it.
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

    /// For each system itself, and for each end the system of highest rank that leads to it through
    /// ends alone.
    fn latest_systems(&self, rank_of: impl Fn(usize) -> usize) -> Vec<Option<usize>> {
        let systems = self.nodes.len();
        let mut ends_behind = vec![Vec::new(); self.ahead.len()];
        for (end, ahead) in self.ahead.iter().enumerate().skip(systems) {
            ahead.iter().for_each(|&vertex| ends_behind[vertex].push(end));
        }
        let mut latest =
            Vec::from_iter((0..self.ahead.len()).map(|it| (it < systems).then_some(it)));
        // As a stack, this passes the highest rank on first, and so each end is settled once.
        let mut open = Vec::from_iter(0..systems);
        open.sort_by_key(|&system| rank_of(system));
        while let Some(vertex) = open.pop() {
            for &end in &ends_behind[vertex] {
                if latest[end].is_none() {
                    latest[end] = latest[vertex];
                    open.push(end);
                }
            }
        }
        latest
    }
}
