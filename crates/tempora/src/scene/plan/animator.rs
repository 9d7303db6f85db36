//! An entry's animator and state machine.

use glam::Vec2;
use hecs::EntityBuilder;
use tempora_assets::document::{AnimatorDoc, Value, Vary};
use tempora_core::{Group, UnknownName};
use tempora_state::{
    Animator, ClipId, Machine, MachineId, Param, ParamKind, StateMachine, Trigger,
};

use super::{Scope, values};
use crate::scene::dice::{Dice, Draw};
use crate::scene::fault::{Blame, Fault, Result, each, finite, require};

#[derive(PartialEq)]
pub(in crate::scene) struct AnimatorPlan {
    /// Has the settings that never vary, and no clip.
    settings: Animator,
    is_playing: bool,
    reports_frames: bool,
    clip: Option<Draw<ClipId>>,
    machine: Option<(MachineId, Vec<Setting>)>,
    speed: Draw<f64>,
    phase: Draw<f64>,
}

/// A parameter's first value.
#[derive(PartialEq)]
enum Setting {
    Bool(Param<bool>, Draw<bool>),
    Trigger(Param<Trigger>, Draw<bool>),
    Number(Param<f32>, Draw<f32>),
    Direction(Param<Vec2>, Draw<Vec2>),
}

impl AnimatorPlan {
    pub(super) fn new(doc: &AnimatorDoc, group: Group, scope: &Scope<'_>) -> Result<Self> {
        let is_alone = doc.clip.is_none() || doc.machine.is_none();
        require(is_alone, "an animator has a `clip` or a `machine`, not both")?;
        require(doc.machine.is_some() || doc.params.0.is_empty(), "only a machine has parameters")
            .in_field("params")?;
        let clip =
            doc.clip.as_ref().map(|clip| Draw::new(clip, |name| Ok(scope.art.clip(name)?.id)));
        let machine = doc.machine.as_ref().map(|name| {
            let id = *scope.machines.get(name).in_field("machine")?;
            let machine =
                scope.staged.animators.machines().get(id).expect("it has just been added");
            each("params", doc.params.iter(), |(name, value)| Setting::new(machine, name, value))
                .map(|settings| (id, settings))
        });
        let phase = |&phase: &f64| {
            require((0.0..=1.0).contains(&phase), "a phase is from 0 to 1").map(|()| phase)
        };
        Ok(Self {
            settings: Animator::default()
                .with_group(group)
                .with_looping(doc.looping)
                .with_enabled(doc.enabled),
            is_playing: doc.playing,
            reports_frames: doc.frame_events,
            clip: clip.transpose().in_field("clip")?,
            machine: machine.transpose()?,
            speed: values::speed(&doc.speed).in_field("speed")?,
            phase: Draw::new(&doc.phase, phase).in_field("phase")?,
        })
    }

    pub(super) fn first_clip(&self) -> Option<ClipId> {
        self.clip.as_ref().map(Draw::first)
    }

    pub(in crate::scene) fn is_enabled(&self) -> bool {
        self.settings.is_enabled()
    }

    /// Whether it decides what its sprite shows.
    pub(in crate::scene) fn sets_frame(&self) -> bool {
        self.is_enabled() && (self.clip.is_some() || self.machine.is_some())
    }

    pub(super) fn add_to(&self, entity: &mut EntityBuilder, dice: Dice) -> Result<()> {
        let animator = (self.clip.as_ref())
            .map_or_else(Animator::default, |clip| Animator::new(clip.get(dice, "clip")))
            .with_group(self.settings.group())
            .with_looping(self.settings.looping())
            .with_enabled(self.is_enabled())
            .with_playing(self.is_playing)
            .with_frame_events(self.reports_frames)
            .with_speed(self.speed.get(dice, "speed"))?;
        // The end of a cycle is the start of the next.
        let phase = self.phase.get(dice, "phase").fract();
        entity.add(if phase > 0.0 { animator.with_phase(phase)? } else { animator });
        if let Some((id, settings)) = &self.machine {
            let mut machine = StateMachine::new(*id);
            for (index, setting) in settings.iter().enumerate() {
                setting.apply(&mut machine, dice.nth(index))?;
            }
            entity.add(machine);
        }
        Ok(())
    }
}

impl Setting {
    fn new(machine: &Machine, name: &str, value: &Vary<Value>) -> Result<Self> {
        let params = &machine.def().params;
        let unknown =
            || UnknownName::new("parameter", name, params.iter().map(|param| &param.name));
        let kind = params.iter().find(|param| param.name == name).ok_or_else(unknown)?.kind;
        let wrong = || Fault::new(format_args!("parameter {name:?} is a {kind}"));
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
            ParamKind::Trigger => Self::Trigger(machine.param(name)?, Draw::new(value, flag)?),
            ParamKind::Number => Self::Number(machine.param(name)?, Draw::new(value, number)?),
            ParamKind::Direction => {
                Self::Direction(machine.param(name)?, Draw::new(value, direction)?)
            }
            _ => Self::Bool(machine.param(name)?, Draw::new(value, flag)?),
        })
    }

    fn apply(&self, machine: &mut StateMachine, dice: Dice) -> Result<()> {
        Ok(match self {
            Self::Bool(param, value) => machine.set(*param, value.get(dice, "params")),
            Self::Number(param, value) => machine.set(*param, value.get(dice, "params")),
            Self::Direction(param, value) => machine.set(*param, value.get(dice, "params")),
            Self::Trigger(param, is_set) if is_set.get(dice, "params") => machine.trigger(*param),
            Self::Trigger(..) => Ok(()),
        }?)
    }
}
