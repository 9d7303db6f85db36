//! The steps that suit an entity, each ready to play.

use glam::Vec2;
use tempora::assets::document::{
    BurstStep, EnterStep, EntityDoc, NameStep, PlayStep, SetParamStep, Step, TriggerStep, Value,
    WaitStep,
};
use tempora::{Name, ParamKind, ms};

use super::short;
use crate::model::{NameScope, default_with, tweens};

/// What steps can name, if they are aimed at one entity.
pub(crate) struct TargetOffers {
    pub(crate) clips: Vec<Name>,
    pub(crate) emitters: Vec<Name>,
    /// All but the triggers, each with a value that it takes.
    pub(crate) params: Vec<(Name, Value)>,
    pub(crate) triggers: Vec<Name>,
    pub(crate) states: Vec<Name>,
}

impl TargetOffers {
    /// With no entity, it could be any, so all that the scene has is offered.
    pub(crate) fn of(scope: &NameScope, entity: Option<&EntityDoc>) -> Self {
        let animator = entity.map(|it| it.animator.as_ref());
        let runs = |name: &&Name| {
            animator.is_none_or(|it| it.and_then(|it| it.machine.as_ref()) == Some(name))
        };
        let machines = scope.names(|it| &it.machines).filter(runs);
        let machines: Vec<_> =
            machines.filter_map(|name| Some(scope.find(|it| &it.machines, name)?.1)).collect();
        let params = || machines.iter().flat_map(|machine| machine.params.iter());
        let value = |kind: &ParamKind| match kind {
            ParamKind::Bool => Some(Value::Bool(true)),
            ParamKind::Number => Some(Value::Number(1.0)),
            ParamKind::Direction => Some(Vec2::X.into()),
            _ => None,
        };
        let all_emitters = || scope.names(|it| &it.emitters).cloned().collect();
        Self {
            clips: if animator == Some(None) { Vec::new() } else { scope.clips() },
            emitters: entity.map_or_else(all_emitters, |it| it.emitters.clone()),
            params: params()
                .filter_map(|(name, kind)| Some((name.clone(), value(kind)?)))
                .collect(),
            triggers: params()
                .filter(|(_, kind)| value(kind).is_none())
                .map(|(name, _)| name.clone())
                .collect(),
            states: machines
                .iter()
                .flat_map(|it| it.states.iter())
                .map(|(name, _)| name.clone())
                .collect(),
        }
    }
}

/// The steps that can be added to `timeline`, by kind and then by name. None has a target yet.
pub(crate) fn new_steps(
    scope: &NameScope,
    timeline: &Name,
    entity: Option<&EntityDoc>,
) -> Vec<(&'static str, Vec<(String, Step)>)> {
    fn named(
        names: impl IntoIterator<Item = Name>,
        step: impl Fn(Name) -> Step,
    ) -> Vec<(String, Step)> {
        names.into_iter().map(|name| (short(&name).into(), step(name))).collect()
    }
    let just = |name: Name| default_with(|it: &mut NameStep| it.name = name);
    let mut kinds = Vec::new();
    if let Some(entity) = entity {
        let offers = TargetOffers::of(scope, Some(entity));
        let of_fields = |motion| {
            let tweens = tweens::FIELDS.iter().filter(|field| field.suits(entity));
            let tween = |field| Step::Tween(Box::new(tweens::new(field, motion, entity)));
            tweens.map(|field| (field.name.to_owned(), tween(field))).collect()
        };
        let burst = |emitter| {
            Step::Burst(default_with(|it: &mut BurstStep| (it.emitter, it.count) = (emitter, 12)))
        };
        let set = |(param, value): (Name, Value)| {
            let text = param.to_string();
            (
                text,
                Step::SetParam(default_with(|it: &mut SetParamStep| {
                    (it.param, it.value) = (param, value);
                })),
            )
        };
        let play = |clip| Step::Play(default_with(|it: &mut PlayStep| it.clip = clip));
        let trigger = |param| Step::Trigger(default_with(|it: &mut TriggerStep| it.param = param));
        let enter = |state| Step::Enter(default_with(|it: &mut EnterStep| it.state = state));
        kinds.extend([
            ("Tween", of_fields(tweens::Motion::To)),
            ("Keyframes", of_fields(tweens::Motion::Keyframes)),
            ("Play a clip", named(offers.clips, play)),
            ("Burst", named(offers.emitters, burst)),
            ("Set a parameter", offers.params.into_iter().map(set).collect()),
            ("Fire a trigger", named(offers.triggers, trigger)),
            ("Enter a state", named(offers.states, enter)),
        ]);
    }
    let can_nest = |name: &&Name| {
        *name != timeline
            && scope
                .find(|it| &it.timelines, name)
                .is_some_and(|(_, it)| it.plays.0.count().is_some())
    };
    let others = scope.names(|it| &it.timelines).filter(can_nest).cloned();
    kinds.push(("Another timeline", named(others, |name| Step::Timeline(just(name)))));
    let wait = Step::Wait(default_with(|it: &mut WaitStep| it.duration = ms(500)));
    let plain = [
        ("Call", Step::Call(just("event".into()))),
        ("Label", Step::Label(just("label".into()))),
        ("Wait", wait),
    ];
    kinds.extend(plain.map(|(kind, step)| (kind, vec![(String::new(), step)])));
    kinds.retain(|(_, steps)| !steps.is_empty());
    kinds
}
