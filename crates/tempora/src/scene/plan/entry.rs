//! One entry of `entities`, and how the entries hang together.

use std::sync::Arc;

use hecs::EntityBuilder;
use tempora_assets::document::{EntityDoc, RawRon};
use tempora_assets::limits;
use tempora_core::{Group, Name, UnknownName};
use tempora_sprite::{EmitterDef, Sprite, Transform};

use super::Scope;
use super::animator::AnimatorPlan;
use super::looks::Looks;
use super::table::Table;
use super::timeline::PlaybackPlan;
use super::tween::TweenPlan;
use crate::scene::dice::Dice;
use crate::scene::fault::{Blame, Budget, Fault, Origin, Result, each, require};
use crate::scene::options::AddComponent;

pub(in crate::scene) struct Entry {
    pub(in crate::scene) origin: Origin,
    pub(in crate::scene) role: Role,
    pub(in crate::scene) looks: Looks,
    /// Whether any tween or timeline writes to it.
    pub(in crate::scene) is_tweened: bool,
    /// For each of the role's components.
    adders: Vec<AddComponent>,
}

/// What cannot change without spawning the entry again.
#[derive(PartialEq)]
pub(in crate::scene) struct Role {
    pub(super) name: Option<Name>,
    pub(in crate::scene) parent: Option<usize>,
    pub(in crate::scene) per_parent: usize,
    /// Its entities, over all the copies of its parent. At least one.
    pub(in crate::scene) total: usize,
    pub(in crate::scene) group: Group,
    pub(in crate::scene) dice: Dice,
    pub(in crate::scene) animator: Option<AnimatorPlan>,
    pub(in crate::scene) tweens: Vec<TweenPlan>,
    pub(in crate::scene) playbacks: Vec<PlaybackPlan>,
    components: Vec<(Name, RawRon)>,
}

impl Entry {
    /// It has no tweens or playbacks yet, since those are checked against the entries.
    pub(super) fn new(
        doc: &EntityDoc,
        origin: Origin,
        member: Member,
        scope: &Scope<'_>,
    ) -> Result<Self> {
        let Member { parent, total, group, .. } = member;
        let dice = match (doc.copies.seed, &doc.name) {
            (Some(seed), _) => Dice(seed),
            (None, Some(name)) => scope.dice(origin).of(name),
            (None, None) => scope.dice(origin).nth(origin.index),
        };
        let animator = doc.animator.as_ref().map(|doc| AnimatorPlan::new(doc, group, scope));
        let animator = animator.transpose().in_field("animator")?;
        let adders = each("components", doc.components.iter(), |(name, raw)| {
            let known = &scope.options.components;
            let read =
                known.get(name).ok_or_else(|| UnknownName::new("component", name, known.keys()))?;
            read(raw).map_err(|error| Fault::new(error.message()))
        })?;
        let looks = Looks::new(doc, animator.as_ref(), group, scope)?;
        let role = Role {
            name: doc.name.clone(),
            parent,
            per_parent: doc.copies.count as usize,
            total,
            group,
            dice,
            animator,
            tweens: Vec::new(),
            playbacks: Vec::new(),
            components: doc.components.0.clone(),
        };
        Ok(Self { origin, role, looks, is_tweened: false, adders })
    }

    /// Adds what one of its entities is spawned with, but for its parent.
    pub(in crate::scene) fn add_components(
        &self,
        entity: &mut EntityBuilder,
        copy: usize,
    ) -> Result<()> {
        entity.add(self.transform(copy));
        if let Some(sprite) = self.sprite(copy) {
            entity.add(sprite);
        }
        if let Some(camera) = self.looks.camera {
            entity.add(camera);
        }
        if let Some(animator) = &self.role.animator {
            animator.add_to(entity, self.role.dice.nth(copy)).in_field("animator")?;
        }
        self.adders.iter().for_each(|add| add(entity));
        Ok(())
    }

    pub(in crate::scene) fn transform(&self, copy: usize) -> Transform {
        self.looks.place.get(copy % self.role.per_parent, self.role.dice.nth(copy))
    }

    pub(in crate::scene) fn sprite(&self, copy: usize) -> Option<Sprite> {
        self.looks.sprite(self.role.dice.nth(copy))
    }

    /// Seeded from the document and not from the entity, so that every spawning looks the same.
    pub(in crate::scene) fn emitters(
        &self,
        copy: usize,
    ) -> impl Iterator<Item = (&Name, Arc<EmitterDef>)> {
        self.looks.emitters.iter().map(move |(name, shared)| {
            let mut def = EmitterDef::clone(shared);
            def.seed = def.seed.or(Some(self.role.dice.nth(copy).of("emitters").of(name).0));
            def.group = self.role.group;
            (name, Arc::new(def))
        })
    }
}

/// What an entry has from its ancestors.
#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    parent: Option<usize>,
    /// Zero until it has been placed.
    total: usize,
    group: Group,
    ancestors: usize,
}

/// All entries, related and counted before any memory is taken for their entities.
pub(super) struct Family {
    pub(super) names: Table<usize>,
    pub(super) members: Vec<Member>,
    /// The order written, but with each parent moved before its first child.
    pub(super) order: Vec<usize>,
}

impl Family {
    pub(super) fn new(entities: &[(Origin, &EntityDoc)], scope: &Scope<'_>) -> Result<Self> {
        let members = vec![Member::default(); entities.len()];
        let mut family = Self { names: Table::new("entity"), members, order: Vec::new() };
        for (index, &(origin, doc)) in entities.iter().enumerate() {
            if let Some(name) = &doc.name {
                family.names.insert(name, index).in_field("name").at(origin)?;
            }
        }
        for (member, &(origin, doc)) in family.members.iter_mut().zip(entities) {
            let parent = doc.parent.as_ref().map(|parent| family.names.get(parent));
            member.parent = parent.transpose().in_field("parent").at(origin)?.copied();
        }
        let mut budget = Budget::new("the number of entities", limits::ENTITIES);
        for (index, &(origin, _)) in entities.iter().enumerate() {
            for index in
                family.unplaced_line(index).in_field("parent").at(origin)?.into_iter().rev()
            {
                let (origin, doc) = entities[index];
                family.place(index, doc, scope, &mut budget).at(origin)?;
            }
        }
        Ok(family)
    }

    /// An entry and its ancestors, as far as the first that has been placed.
    fn unplaced_line(&self, index: usize) -> Result<Vec<usize>> {
        let mut line = Vec::new();
        let ancestry = std::iter::successors(Some(index), |&child| self.members[child].parent);
        for index in ancestry.take_while(|&index| self.members[index].total == 0) {
            require(!line.contains(&index), "these parents go round in a circle")?;
            if line.len() > limits::NESTING {
                return Err(too_deep());
            }
            line.push(index);
        }
        Ok(line)
    }

    fn place(
        &mut self,
        index: usize,
        doc: &EntityDoc,
        scope: &Scope<'_>,
        budget: &mut Budget,
    ) -> Result<()> {
        let parent = self.members[index].parent.map(|parent| self.members[parent]);
        let (count, parents) = (doc.copies.count as usize, parent.map_or(1, |parent| parent.total));
        require(count > 0, "there must be at least one copy").in_field("copies")?;
        budget.spend(parents, count).in_field("copies")?;
        let member = &mut self.members[index];
        member.total = parents * count;
        member.ancestors = parent.map_or(0, |parent| parent.ancestors + 1);
        if member.ancestors > limits::NESTING {
            return Err(too_deep()).in_field("parent");
        }
        member.group = match &doc.group {
            Some(name) => scope.staged.clocks.group(name).in_field("group")?,
            None => parent.map_or(Group::DEFAULT, |parent| parent.group),
        };
        self.order.push(index);
        Ok(())
    }
}

fn too_deep() -> Fault {
    Fault::over_limit("the nesting of parents", limits::NESTING)
}
