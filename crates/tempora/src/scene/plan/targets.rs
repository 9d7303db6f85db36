//! Checks that entries have what the tweens and timelines aimed at them need.

use std::collections::HashMap;

use glam::{Quat, Vec2, Vec3, Vec4};
use hecs::{Entity, EntityBuilder, World};
use tempora_assets::document::TweenDoc;
use tempora_core::{Clocks, Color, Name, Time};
use tempora_tween::{AnyField, Tween, TweenError, Tweenable, Tweens};

use super::entry::Entry;
use super::names::NameTable;
use super::scope::Scope;
use super::tween::TweenPlan;
use crate::scene::error::{ErrorContext, Result, SceneError, require};
use crate::scene::variation::VariationSeed;

/// What a step of a timeline needs its target to have.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TargetNeed {
    /// By its registered name.
    Field(&'static str),
    Animator,
    Emitter(Name),
}

/// The entries, with a mock world in which tweens are tried, so that the host's never sees a bad one.
pub(super) struct TargetCheck {
    pub(super) entries: Vec<Entry>,
    pub(super) names: NameTable<usize>,
    /// One entity for each entry that has been asked about.
    stand_ins: HashMap<usize, Entity>,
    world: World,
    clocks: Clocks,
    tweens: Tweens,
}

impl TargetCheck {
    pub(super) fn new(entries: Vec<Entry>, names: NameTable<usize>) -> Self {
        let (stand_ins, world, clocks, tweens) = Default::default();
        Self { entries, names, stand_ins, world, clocks, tweens }
    }

    /// Checks that an entry can be the target of a step.
    pub(super) fn require(
        &mut self,
        index: usize,
        need: &TargetNeed,
        scope: &Scope<'_>,
    ) -> Result<()> {
        let entry = &self.entries[index];
        let who =
            entry.fixed.name.as_ref().map_or("this entity".into(), |name| format!("{name:?}"));
        match need {
            TargetNeed::Animator => {
                require(entry.fixed.animator.is_some(), format_args!("{who} has no animator"))
            }
            TargetNeed::Emitter(name) => {
                let has_it = entry.live.emitters.iter().any(|(known, _)| known == name);
                require(has_it, format_args!("{who} does not have the emitter {name:?}"))
            }
            TargetNeed::Field(name) => {
                let probe = probe(self.stand_in(index)?, scope.registry.field(name)?);
                self.entries[index].is_tweened = true;
                let has_it = probe.is_some_and(|probe| self.check_tween(probe).is_ok());
                require(has_it, format_args!("{who} has no component with the field {name:?}"))
            }
        }
    }

    /// Plans and checks one of an entry's own tweens.
    pub(super) fn own_tween(
        &mut self,
        index: usize,
        doc: &TweenDoc,
        scope: &Scope<'_>,
    ) -> Result<TweenPlan> {
        let only_in_timelines = "only a tween in a timeline has this";
        require(doc.at.is_none(), only_in_timelines).in_field("at")?;
        require(doc.target.is_none(), only_in_timelines).in_field("target")?;
        let plan = TweenPlan::new(doc, scope)?;
        for field in plan.fields() {
            self.require(index, &TargetNeed::Field(field.name()), scope).in_field("field")?;
        }
        let each = doc.stagger.as_ref().map_or(Time::ZERO, |stagger| stagger.each);
        let longest_wait =
            (each * self.entries[index].fixed.total as i64).check().in_field("stagger")?;
        let stand_in = self.stand_in(index)?;
        for version in plan.extremes() {
            let tween = version.on(stand_in, VariationSeed(0), longest_wait);
            self.check_tween(tween).map_err(|error| match error {
                TweenError::NoDuration => SceneError::new("the field `duration` is missing"),
                error => error.into(),
            })?;
        }
        Ok(plan)
    }

    fn check_tween(&mut self, tween: Tween) -> std::result::Result<(), TweenError> {
        let id = self.tweens.create(&mut self.world, &self.clocks, tween)?;
        self.tweens.control(&mut self.world, &self.clocks, id)?.release();
        Ok(())
    }

    fn stand_in(&mut self, index: usize) -> Result<Entity> {
        if let Some(&entity) = self.stand_ins.get(&index) {
            return Ok(entity);
        }
        let mut builder = EntityBuilder::new();
        self.entries[index].add_components(&mut builder, 0)?;
        Ok(*self.stand_ins.entry(index).or_insert(self.world.spawn(builder.build())))
    }
}

/// A tween that is valid on any entity that has the field.
fn probe(entity: Entity, field: AnyField) -> Option<Tween> {
    fn of<V: Tweenable + Default>(entity: Entity, field: AnyField) -> Option<Tween> {
        Some(Tween::from_to(entity, field.typed()?, V::default(), V::default(), Time::ZERO))
    }
    let kinds = [
        of::<f32>,
        of::<Vec2>,
        of::<Color>,
        of::<i64>,
        of::<f64>,
        of::<Vec3>,
        of::<Vec4>,
        of::<Quat>,
    ];
    kinds.into_iter().find_map(|of| of(entity, field))
}
