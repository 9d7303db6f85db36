//! Registers a scene's state machines.

use std::collections::HashSet;

use glam::Vec2;
use tempora_assets::LoadedScene;
use tempora_assets::document::{GraphDoc, MachineDoc, StateDoc, TransitionDoc, Value};
use tempora_core::{Name, UnknownName};
use tempora_state::{
    ClipChoice, ClipSet, Compare, Condition, MachineDef, MachineError, MachineId, ParamDef,
    ParamKind, Transition,
};

use super::assets::SceneAssets;
use super::names::{NameTable, named_section};
use super::values::finite;
use crate::scene::error::{ErrorContext, Result, SceneError, all, each, require};
use crate::scene::faults::{Faults, Planned};
use crate::scene::host::StagedAssets;

pub(super) fn install(
    loaded: &LoadedScene,
    assets: &SceneAssets,
    staged: &mut StagedAssets,
    faults: &mut Faults<'_>,
) -> Planned<NameTable<MachineId>> {
    let mut machines = NameTable::new("machine");
    for (origin, name, doc) in named_section(loaded, "machines", |doc| &doc.machines) {
        let added = machine(format!("{}{name}", assets.prefix), doc, assets)
            .and_then(|def| staged.animators.add_machine(def).or_else(|error| locate(error, doc)))
            .and_then(|id| machines.insert(name, id));
        faults.keep(added.at(origin))?;
    }
    Ok(machines)
}

fn machine(name: String, doc: &MachineDoc, assets: &SceneAssets) -> Result<MachineDef> {
    let mut def = MachineDef::new(name);
    let set = doc.clip_set.as_ref().map(|sheet| assets.clip_set(sheet)).transpose();
    let set = set.in_field("clip_set")?.map(|(_, set)| set);
    def.clip_set = set.map(|set| set.name().into());
    let mut params = NameTable::new("parameter");
    def.params = each("params", doc.params.iter(), |(name, &kind)| {
        params.insert(name, kind).map(|()| ParamDef::new(name, kind))
    })?;
    let names: HashSet<_> = doc.states.iter().map(|(name, _)| name).collect();
    let known_state = |name: &Name| match names.contains(name) {
        true => Ok(name.clone()),
        false => Err(SceneError::from(UnknownName::new("state", name, &names))),
    };
    let way_out = |doc: &TransitionDoc| {
        all! {
            _target = known_state(&doc.to);
            transition = transition(doc, &params);
        }
        Ok(transition)
    };
    all! {
        initial = doc.initial.as_ref().map(known_state).transpose().in_field("initial");
        _graph = graph(&doc.graph).in_field("graph");
        any_state = each("any_state", &doc.any_state, way_out);
        states = each("states", doc.states.iter(), |(name, state)| {
            all! {
                transitions = each("transitions", &state.transitions, way_out);
                clip = choice(name, state, &params, set, assets);
            }
            Ok((name, clip, transitions))
        });
    }
    def.initial = initial;
    def.any_state = any_state;
    Ok(states
        .into_iter()
        .fold(def, |def, (name, clip, transitions)| def.state(name, clip, transitions)))
}

/// Playing ignores the places of the nodes, but an editor must be able to draw them.
fn graph(doc: &GraphDoc) -> Result<()> {
    each("states", doc.states.iter(), |(_, place)| finite(place))?;
    doc.any_state.as_ref().map(finite).transpose().map(drop).in_field("any_state")
}

/// Gives an error the path to the state or transition that it is about.
fn locate<T>(error: MachineError, doc: &MachineDoc) -> Result<T> {
    let state = doc.states.iter().position(|(name, _)| Some(name) == error.state.as_ref());
    let failure = Err(SceneError::new(error.fault));
    match (state, error.transition) {
        (Some(state), Some(index)) => {
            failure.in_item(index).in_field("transitions").in_item(state).in_field("states")
        }
        (Some(state), None) => failure.in_item(state).in_field("states"),
        (None, Some(index)) => failure.in_item(index).in_field("any_state"),
        (None, None) => failure,
    }
}

fn choice(
    name: &Name,
    doc: &StateDoc,
    params: &NameTable<ParamKind>,
    set: Option<&ClipSet>,
    assets: &SceneAssets,
) -> Result<ClipChoice> {
    // A name in the machine's set stays short, so that each entity's set can give it a meaning.
    let registered = |clip: &Name| match set.and_then(|set| set.get(clip)) {
        Some(_) => Ok(clip.clone()),
        None => assets.clip(clip).map(|clip| clip.registered.clone()),
    };
    let Some(by) = &doc.by else {
        require(doc.clips.is_empty(), "say which parameter chooses among these, with `by`")
            .in_field("clips")?;
        return registered(doc.clip.as_ref().unwrap_or(name)).map(ClipChoice::One).in_field("clip");
    };
    require(doc.clip.is_none(), "a state has one `clip`, or `clips` to choose among")
        .in_field("clip")?;
    match params.get(by).in_field("by")? {
        ParamKind::Number => each("clips", &doc.clips, |(key, clip)| match key {
            Value::Number(threshold) => Ok((*threshold as f32, registered(clip)?)),
            _ => Err(SceneError::new(r#"expected a threshold and a clip, such as (90, "run")"#)),
        })
        .map(|clips| ClipChoice::by_number(by, clips)),
        ParamKind::Direction => each("clips", &doc.clips, |(key, clip)| match key {
            Value::Vector(way) if way.len() == 2 => Ok((Vec2::from_slice(way), registered(clip)?)),
            _ => {
                Err(SceneError::new(r#"expected a direction and a clip, such as ((1, 0), "east")"#))
            }
        })
        .map(|clips| ClipChoice::by_direction(by, clips)),
        _ => Err(SceneError::new("only a number or a direction can choose among clips"))
            .in_field("by"),
    }
}

fn transition(doc: &TransitionDoc, params: &NameTable<ParamKind>) -> Result<Transition> {
    let mut transition = Transition::to(&doc.to).fade(doc.fade);
    transition.conditions = each("when", &doc.when, |text| condition(text.trim(), params))?;
    transition.keep_phase = doc.keep_phase;
    transition.reenter = doc.reenter;
    match (doc.on_finish, doc.at) {
        (true, Some(_)) => {
            Err(SceneError::new("give `on_finish` or `at`, not both")).in_field("at")
        }
        (true, None) => Ok(transition.on_finish()),
        (false, Some(time)) => Ok(transition.at(time)),
        (false, None) => Ok(transition),
    }
}

/// Parses one item of `when`: `alert()`, `speed > 0.1`, `not grounded` or `jump`.
fn condition(text: &str, params: &NameTable<ParamKind>) -> Result<Condition> {
    const COMPARISONS: [(&str, Compare); 6] = [
        (">=", Compare::Gte),
        ("<=", Compare::Lte),
        ("==", Compare::Eq),
        (">", Compare::Gt),
        ("<", Compare::Lt),
        ("=", Compare::Eq),
    ];
    refuse_operators(text, params)?;
    if let Some(function) = text.strip_suffix("()") {
        return Ok(Condition::Function(function.trim().into()));
    }
    let comparison =
        COMPARISONS.iter().find_map(|&(sign, compare)| Some((text.split_once(sign)?, compare)));
    if let Some(((param, value), compare)) = comparison {
        let advice = "there is no `!=`: use one transition for `<` and one for `>`";
        require(!param.ends_with('!'), advice)?;
        let not_a_number = |_| SceneError::new(format_args!("{:?} is not a number", value.trim()));
        let value = value.trim().parse().map_err(not_a_number)?;
        params.get(param.trim())?;
        return Ok(Condition::Number { param: param.trim().into(), compare, value });
    }
    let negated = text.strip_prefix("not ").map(str::trim);
    let param = negated.unwrap_or(text);
    Ok(match (params.get(param)?, negated) {
        (ParamKind::Trigger, None) => Condition::Trigger(param.into()),
        _ => Condition::Bool { param: param.into(), value: negated.is_none() },
    })
}

/// Says what to write in place of another language's `!`, `&&` and `||`.
fn refuse_operators(text: &str, params: &NameTable<ParamKind>) -> Result<()> {
    // A parameter may be called anything, and so may a function.
    let subject = text.split(['<', '>', '=']).next().unwrap_or(text).trim();
    let is_function = text.ends_with("()") && text.matches("()").count() == 1;
    let has = |signs: [&str; 2]| text.contains(signs[0]) || !is_function && text.contains(signs[1]);
    let value = text[subject.len()..].trim_start_matches([' ', '<', '>', '=']);
    let is_sound =
        |name| params.find(name).is_some() && (value.is_empty() || value.parse::<f32>().is_ok());
    if is_sound(subject) || is_sound(subject.trim_start_matches("not ").trim()) {
        Ok(())
    } else if has(["&&", " and "]) {
        let parts = text.split("&&").flat_map(|part| part.split(" and ")).map(str::trim);
        let parts: Vec<_> = parts.collect();
        Err(SceneError::new(format_args!(
            "all of `when` must hold, so give each condition by itself: `when: {parts:?}`"
        )))
    } else if has(["||", " or "]) {
        Err(SceneError::new("there is no \"or\": give each condition a transition of its own"))
    } else if let Some(negated) = text.strip_prefix('!').filter(|_| !is_function) {
        Err(SceneError::new(format_args!("there is no `!`: write \"not {}\"", negated.trim())))
    } else {
        Ok(())
    }
}
