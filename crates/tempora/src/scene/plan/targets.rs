//! Checks that entries have what the tweens and timelines aimed at them need.

use std::any::TypeId;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::collections::{HashMap, HashSet};

use hecs::{Entity, EntityBuilder};
use tempora_assets::document::TweenDoc;
use tempora_core::{Name, Time, UnknownName};
use tempora_sprite::{Label, Transform};
use tempora_state::ParamKind;
use tempora_tween::TweenError;
use tempora_tween::internal::component_of;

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
    /// Just one clip of this name, between its clip set and the scene.
    Clip(Name),
    Param(Name, ParamKind),
    State(Name),
    Emitter(Name),
}

/// The entries, against which tweens are checked, so that the host's world never sees a bad one.
pub(super) struct TargetCheck {
    pub(super) entries: Vec<Entry>,
    pub(super) names: NameTable<usize>,
    /// The entries that have faults, so that what they lack may only follow from those.
    unsound: HashSet<usize>,
    /// The component types of each entry that has been asked about.
    components: HashMap<usize, Vec<TypeId>>,
}

impl TargetCheck {
    pub(super) fn new(
        entries: Vec<Entry>,
        names: NameTable<usize>,
        unsound: HashSet<usize>,
    ) -> Self {
        Self { entries, names, unsound, components: HashMap::new() }
    }

    /// Checks that an entry can be the target of a step.
    pub(super) fn require(
        &mut self,
        index: usize,
        need: &TargetNeed,
        scope: &Scope<'_>,
    ) -> Result<()> {
        if self.unsound.contains(&index) {
            return Ok(());
        }
        let entry = &self.entries[index];
        let who =
            entry.fixed.name.as_ref().map_or("this entity".into(), |name| format!("{name:?}"));
        let machine = || {
            let id = entry.fixed.animator.as_ref().and_then(|animator| animator.machine());
            let machine = id.and_then(|id| scope.staged.animators.machines().get(id));
            machine.ok_or_else(|| SceneError::new(format_args!("{who} has no state machine")))
        };
        match need {
            TargetNeed::Param(name, wanted) => {
                let params = &machine()?.def().params;
                let unknown =
                    || UnknownName::new("parameter", name, params.iter().map(|it| &it.name));
                let kind = params.iter().find(|it| it.name == *name).ok_or_else(unknown)?.kind;
                require(
                    kind == *wanted,
                    format_args!("parameter {name:?} is a {kind}, not a {wanted}"),
                )
            }
            TargetNeed::State(name) => Ok(machine()?.state(name).map(drop)?),
            TargetNeed::Animator => {
                require(entry.fixed.animator.is_some(), format_args!("{who} has no animator"))
            }
            TargetNeed::Clip(name) => {
                let set = entry.fixed.animator.as_ref().and_then(|animator| animator.clip_set);
                let own =
                    set.and_then(|set| scope.staged.animators.clips().clip_set(set)?.get(name));
                match (own, scope.assets.clip(name)) {
                    (Some(own), in_scene) => require(
                        in_scene.ok().is_none_or(|clip| clip.id == own),
                        format_args!(
                            "both `clips` and the clip set of {who} have a clip {name:?}: rename one"
                        ),
                    ),
                    (None, in_scene) => in_scene.map(drop),
                }
            }
            TargetNeed::Emitter(name) => {
                let has_it = entry.live.emitters.iter().any(|(known, _)| known == name);
                require(has_it, format_args!("{who} does not have the emitter {name:?}"))
            }
            TargetNeed::Field(name) => {
                let component = component_of(scope.registry.field(name)?);
                let Entry { fixed, live, .. } = &mut self.entries[index];
                let mut looks = fixed.looks.clone();
                if looks.bring(component) {
                    looks.check(live.has_sprite(), &who)?;
                    fixed.looks = looks;
                    return Ok(());
                }
                let moves = [Transform::POSITION.name(), Transform::X.name(), Transform::Y.name()];
                require(
                    fixed.socket.is_none() || !moves.contains(name),
                    format_args!("the socket of {who} sets its position: use \"visual_position\""),
                )?;
                self.entries[index].is_tweened = true;
                // `Label::ALL_CHARACTERS` is no count for a tween to start from or to run to.
                if let Some(label) = &mut self.entries[index].live.label
                    && (*name, label.shown) == (Label::SHOWN.name(), Label::ALL_CHARACTERS)
                {
                    label.shown = label.character_count();
                }
                let has_it = self.components_of(index)?.contains(&component);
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
        for version in plan.extremes() {
            let tween = version.on(Entity::DANGLING, VariationSeed(0), longest_wait);
            tween.check().map_err(|error| match error {
                TweenError::NoDuration => SceneError::new("the field `duration` is missing"),
                error => error.into(),
            })?;
        }
        Ok(plan)
    }

    fn components_of(&mut self, index: usize) -> Result<&[TypeId]> {
        Ok(match self.components.entry(index) {
            Occupied(known) => known.into_mut(),
            Vacant(place) => {
                let mut builder = EntityBuilder::new();
                self.entries[index].add_components(&mut builder, 0)?;
                place.insert(builder.component_types().collect())
            }
        })
    }
}
