//! Links entries to their parents, and counts the entities that they stand for.

use tempora_assets::document::EntityDoc;
use tempora_assets::limits;
use tempora_core::Group;
use tempora_sprite::CameraMask;

use super::budget::Budget;
use super::names::NameTable;
use super::scope::Scope;
use super::values;
use crate::scene::error::{ErrorContext, Origin, Result, SceneError, all, require};
use crate::scene::faults::{Faults, Planned};

/// What an entry has from its ancestors.
#[derive(Clone, Copy, Default)]
pub(super) struct Ancestry {
    pub(super) parent: Option<usize>,
    /// Its entities, over all the copies of its parent. Zero until it has been placed.
    pub(super) total: usize,
    pub(super) group: Group,
    pub(super) mask: Option<CameraMask>,
    pub(super) is_on_screen: bool,
    ancestors: usize,
}

/// All entries, related and counted before any memory is taken for their entities.
pub(super) struct Hierarchy {
    pub(super) names: NameTable<usize>,
    pub(super) ancestries: Vec<Ancestry>,
    /// The order written, but with each parent moved before its first child.
    pub(super) order: Vec<usize>,
}

impl Hierarchy {
    pub(super) fn new(
        entities: &[(Origin, &EntityDoc)],
        scope: &Scope<'_>,
        faults: &mut Faults<'_>,
    ) -> Planned<Self> {
        let ancestries = vec![Ancestry::default(); entities.len()];
        let mut hierarchy = Self { names: NameTable::new("entity"), ancestries, order: Vec::new() };
        for (index, &(origin, doc)) in entities.iter().enumerate() {
            if let Some(name) = &doc.name {
                faults.keep(hierarchy.names.insert(name, index).in_field("name").at(origin))?;
            }
        }
        for (ancestry, &(origin, doc)) in hierarchy.ancestries.iter_mut().zip(entities) {
            let parent = doc.parent.as_ref().map(|parent| hierarchy.names.get(parent));
            ancestry.parent =
                faults.keep(parent.transpose().in_field("parent").at(origin))?.flatten().copied();
        }
        let mut budget = Budget::new("the number of entities", limits::ENTITIES);
        for (index, &(origin, _)) in entities.iter().enumerate() {
            let unplaced = loop {
                match faults
                    .keep(hierarchy.unplaced_ancestors(index).in_field("parent").at(origin))?
                {
                    Some(unplaced) => break unplaced,
                    None => hierarchy.break_circle(index),
                }
            };
            for index in unplaced.into_iter().rev() {
                let (origin, doc) = entities[index];
                faults.keep(hierarchy.place(index, doc, scope, &mut budget).at(origin))?;
            }
        }
        Ok(hierarchy)
    }

    /// An entry and its ancestors, as far as the first that has been placed.
    fn unplaced_ancestors(&self, index: usize) -> Result<Vec<usize>> {
        let mut chain = Vec::new();
        let upwards = std::iter::successors(Some(index), |&child| self.ancestries[child].parent);
        for index in upwards.take_while(|&index| self.ancestries[index].total == 0) {
            require(!chain.contains(&index), "these parents go round in a circle")?;
            if chain.len() > limits::NESTING {
                return Err(too_deep());
            }
            chain.push(index);
        }
        Ok(chain)
    }

    /// Takes away a parent in the circle that an entry's ancestors lead to.
    fn break_circle(&mut self, index: usize) {
        let upwards = std::iter::successors(Some(index), |&child| self.ancestries[child].parent);
        let in_circle = upwards.take(limits::NESTING + 2).last().unwrap_or(index);
        self.ancestries[in_circle].parent = None;
    }

    /// Counts an entry whose parent has been placed, and puts it next in the order. Short of a
    /// limit, it is placed despite its faults.
    fn place(
        &mut self,
        index: usize,
        doc: &EntityDoc,
        scope: &Scope<'_>,
        budget: &mut Budget,
    ) -> Result<()> {
        let parent = self.ancestries[index].parent.map(|parent| self.ancestries[parent]);
        let (count, parents) = (doc.copies.count as usize, parent.map_or(1, |parent| parent.total));
        budget.spend(parents, count).in_field("copies")?;
        let ancestry = &mut self.ancestries[index];
        ancestry.total = parents * count.max(1);
        ancestry.ancestors = parent.map_or(0, |parent| parent.ancestors + 1);
        if ancestry.ancestors > limits::NESTING {
            return Err(too_deep()).in_field("parent");
        }
        ancestry.group = parent.map_or(Group::DEFAULT, |parent| parent.group);
        ancestry.is_on_screen = doc.screen_space || parent.is_some_and(|it| it.is_on_screen);
        self.order.push(index);
        all! {
            _copies = require(count > 0, "there must be at least one copy").in_field("copies");
            own = doc.group.as_ref().map(|name| scope.staged.clocks.group(name)).transpose().in_field("group");
            mask = doc.mask.as_deref().map(values::mask).transpose().in_field("mask");
        }
        ancestry.mask = mask.or(parent.and_then(|parent| parent.mask));
        ancestry.group = own.unwrap_or(ancestry.group);
        Ok(())
    }
}

fn too_deep() -> SceneError {
    SceneError::over_limit("the nesting of parents", limits::NESTING)
}
