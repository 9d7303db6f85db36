//! An entry's animator and state machine.

use glam::Vec2;
use hecs::EntityBuilder;
use tempora_assets::document::{AnimatorDoc, Value, Vary};
use tempora_core::{Group, Name, UnknownName};
use tempora_sprite::SolidFade;
use tempora_state::{
    Animator, ClipId, ClipSet, ClipSetId, Machine, MachineId, Param, ParamKind, StateMachine,
    Trigger,
};

use super::scope::Scope;
use super::values::{self, finite};
use crate::scene::error::{ErrorContext, Result, SceneError, all, each, require};
use crate::scene::variation::{VariationSeed, Varied};

#[derive(PartialEq)]
pub(in crate::scene) struct AnimatorPlan {
    /// Has the settings that never vary, and no clip.
    template: Animator,
    is_playing: bool,
    reports_frames: bool,
    fades_solid: bool,
    clip: Option<Varied<ClipId>>,
    pub(super) clip_set: Option<ClipSetId>,
    machine: Option<(MachineId, Vec<InitialParam>)>,
    speed: Varied<f64>,
    phase: Varied<f64>,
}

/// A parameter's first value.
#[derive(PartialEq)]
enum InitialParam {
    Bool(Param<bool>, Varied<bool>),
    Trigger(Param<Trigger>, Varied<bool>),
    Number(Param<f32>, Varied<f32>),
    Direction(Param<Vec2>, Varied<Vec2>),
}

impl AnimatorPlan {
    pub(super) fn new(doc: &AnimatorDoc, group: Group, scope: &Scope<'_>) -> Result<Self> {
        let has_one_source = doc.clip.is_none() || doc.machine.is_none();
        require(has_one_source, "an animator has a `clip` or a `machine`, not both")?;
        require(doc.machine.is_some() || doc.params.0.is_empty(), "only a machine has parameters")
            .in_field("params")?;
        let set = doc.clip_set.as_ref().map(|sheet| scope.assets.clip_set(sheet)).transpose();
        let (clip_set, set) = set.in_field("clip_set")?.map(|(id, set)| (*id, set)).unzip();
        let find_clip = |name: &Name| match set.and_then(|set| set.get(name)) {
            Some(id) => Ok(id),
            None => Ok(scope.assets.clip(name)?.id),
        };
        let clip = doc.clip.as_ref().map(|clip| Varied::new(clip, find_clip));
        let machine = doc.machine.as_ref().map(|name| {
            let misplaced = || scope.assets.misplaced(name, "machine");
            let found = scope
                .machines
                .get(name)
                .map_err(|error| SceneError::from(error).explained(misplaced));
            let id = *found.in_field("machine")?;
            let machine =
                scope.staged.animators.machines().get(id).expect("it has just been added");
            if let Some(set) = set {
                check_clip_set(machine, set, scope).in_field("clip_set")?;
            }
            each("params", doc.params.iter(), |(name, value)| {
                InitialParam::new(machine, name, value)
            })
            .map(|params| (id, params))
        });
        let phase = |&phase: &f64| {
            require((0.0..=1.0).contains(&phase), "a phase is from 0 to 1").map(|()| phase)
        };
        all! {
            clip = clip.transpose().in_field("clip");
            machine = machine.transpose();
            speed = values::speed(&doc.speed).in_field("speed");
            phase = Varied::new(&doc.phase, phase).in_field("phase");
        }
        let of_machine = machine
            .as_ref()
            .and_then(|&(id, _)| own_clip_set(scope.staged.animators.machines().get(id)?, scope));
        Ok(Self {
            template: Animator::default()
                .with_group(group)
                .with_looping(doc.looping)
                .with_enabled(doc.enabled),
            is_playing: doc.playing,
            reports_frames: doc.frame_events,
            fades_solid: doc.solid_fade,
            clip,
            clip_set: clip_set.or(of_machine),
            machine,
            speed,
            phase,
        })
    }

    pub(super) fn machine(&self) -> Option<MachineId> {
        self.machine.as_ref().map(|&(id, _)| id)
    }

    pub(super) fn first_clip(&self) -> Option<ClipId> {
        self.clip.as_ref().map(Varied::first)
    }

    pub(in crate::scene) fn is_enabled(&self) -> bool {
        self.template.is_enabled()
    }

    /// Whether it decides what its sprite shows.
    pub(in crate::scene) fn sets_frame(&self) -> bool {
        self.is_enabled() && (self.clip.is_some() || self.machine.is_some())
    }

    pub(super) fn add_to(&self, entity: &mut EntityBuilder, seed: VariationSeed) -> Result<()> {
        let animator = (self.clip.as_ref())
            .map_or_else(Animator::default, |clip| Animator::new(clip.sample(seed, "clip")))
            .with_group(self.template.group())
            .with_looping(self.template.looping())
            .with_enabled(self.is_enabled())
            .with_playing(self.is_playing)
            .with_frame_events(self.reports_frames)
            .with_speed(self.speed.sample(seed, "speed"))?;
        // The end of a cycle is the start of the next.
        let phase = self.phase.sample(seed, "phase").fract();
        entity.add(if phase > 0.0 { animator.with_phase(phase)? } else { animator });
        if self.fades_solid {
            entity.add(SolidFade);
        }
        if let Some(set) = self.clip_set {
            entity.add(set);
        }
        if let Some((id, params)) = &self.machine {
            let mut machine = StateMachine::new(*id);
            for (index, param) in params.iter().enumerate() {
                param.apply(&mut machine, seed.nth(index))?;
            }
            entity.add(machine);
        }
        Ok(())
    }
}

/// The set whose clips `machine` names.
fn own_clip_set(machine: &Machine, scope: &Scope<'_>) -> Option<ClipSetId> {
    scope.staged.animators.clips().clip_set_id(machine.def().clip_set.as_ref()?).ok()
}

/// Checks that an entity's `set` has all that `machine` takes from its own.
fn check_clip_set(machine: &Machine, set: &ClipSet, scope: &Scope<'_>) -> Result<()> {
    let own =
        own_clip_set(machine, scope).and_then(|id| scope.staged.animators.clips().clip_set(id));
    let own = own.ok_or_else(|| {
        SceneError::new("the machine needs a `clip_set` too, which says whose clips it names")
    })?;
    match machine.clips_missing_from(set).into_iter().find(|name| own.get(name).is_some()) {
        Some(name) => Err(SceneError::new(format_args!(
            "this sheet has no clip {name:?}, which the machine plays"
        ))),
        None => Ok(()),
    }
}

impl InitialParam {
    fn new(machine: &Machine, name: &str, value: &Vary<Value>) -> Result<Self> {
        let params = &machine.def().params;
        let unknown =
            || UnknownName::new("parameter", name, params.iter().map(|param| &param.name));
        let kind = params.iter().find(|param| param.name == name).ok_or_else(unknown)?.kind;
        let wrong = || SceneError::new(format_args!("parameter {name:?} is a {kind}"));
        let flag =
            |value: &Value| if let Value::Bool(flag) = value { Ok(*flag) } else { Err(wrong()) };
        let number = |value: &Value| match value {
            Value::Number(number) => finite(&(*number as f32)),
            _ => Err(wrong()),
        };
        let direction = |value: &Value| match value {
            Value::Vector(way) if way.len() == 2 => finite(&Vec2::from_slice(way)),
            _ => Err(wrong()),
        };
        Ok(match kind {
            ParamKind::Trigger => Self::Trigger(machine.param(name)?, Varied::new(value, flag)?),
            ParamKind::Number => Self::Number(machine.param(name)?, Varied::new(value, number)?),
            ParamKind::Direction => {
                Self::Direction(machine.param(name)?, Varied::new(value, direction)?)
            }
            _ => Self::Bool(machine.param(name)?, Varied::new(value, flag)?),
        })
    }

    fn apply(&self, machine: &mut StateMachine, seed: VariationSeed) -> Result<()> {
        Ok(match self {
            Self::Bool(param, value) => machine.set(*param, value.sample(seed, "params")),
            Self::Number(param, value) => machine.set(*param, value.sample(seed, "params")),
            Self::Direction(param, value) => machine.set(*param, value.sample(seed, "params")),
            Self::Trigger(param, is_set) if is_set.sample(seed, "params") => {
                machine.trigger(*param)
            }
            Self::Trigger(..) => Ok(()),
        }?)
    }
}
