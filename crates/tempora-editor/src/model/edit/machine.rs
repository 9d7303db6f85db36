//! Changes a state machine, and whatever in its document names the parts that change.

use glam::Vec2;
use tempora::assets::document::{Document, EntityDoc, MachineDoc, StateDoc, Step, TransitionDoc};
use tempora::{Name, ParamKind};

use super::scene::{entity, set_clip, set_machine};
use super::{EditError, Linker, Result, Source, checked_name, follow, nth, rename_key, timeline};
use crate::model::history::Undo;
use crate::model::machines::{Condition, Node};
use crate::model::references::first;
use crate::model::{NameScope, default_with, paths, steps};

/// A change to one machine. States, transitions and parameters are given by their index.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum MachineEdit {
    /// Adds a state that plays a clip which the document knows.
    AddState { clip: Name, place: Vec2 },
    /// Adds a state that plays a clip from another file.
    ImportState { source: Source, place: Vec2 },
    /// Removes a state, the transitions to it and the steps that enter it.
    RemoveState(usize),
    /// Renames a state, also wherever the document names it.
    RenameState { state: usize, to: Name },
    /// Replaces a state, with its transitions.
    SetState { state: usize, to: StateDoc },
    /// Makes it begin in this state.
    SetInitial(usize),
    /// Names the sheet that its clips are looked up in.
    SetClipSet(Option<Name>),
    /// Moves a node in the graph.
    MoveNode { node: Node, to: Vec2 },
    /// Adds a transition that is taken as the clip finishes.
    AddTransition { from: Node, to: usize },
    /// Replaces a transition.
    SetTransition { from: Node, index: usize, to: TransitionDoc },
    /// Has a transition tried before the one that was before it.
    RaiseTransition { from: Node, index: usize },
    /// Removes a transition.
    RemoveTransition { from: Node, index: usize },
    /// Adds a parameter.
    AddParam(ParamKind),
    /// Renames a parameter, also wherever the document names it.
    RenameParam { param: usize, to: Name },
    /// Removes a parameter, and the conditions, values and steps that name it.
    RemoveParam(usize),
}

impl MachineEdit {
    pub(super) fn describe(&self) -> (&'static str, Undo) {
        match self {
            Self::AddState { .. } | Self::ImportState { .. } => ("add state", Undo::Alone),
            Self::RemoveState(_) => ("remove state", Undo::Alone),
            Self::RenameState { .. } => ("rename state", Undo::WithGesture),
            Self::SetState { .. } => ("change state", Undo::WithGesture),
            Self::SetInitial(_) | Self::SetClipSet(_) => ("change machine", Undo::Alone),
            Self::MoveNode { .. } => ("move state", Undo::WithGesture),
            Self::AddTransition { .. } => ("add transition", Undo::Alone),
            Self::SetTransition { .. } => ("change transition", Undo::WithGesture),
            Self::RaiseTransition { .. } => ("reorder transitions", Undo::Alone),
            Self::RemoveTransition { .. } => ("remove transition", Undo::Alone),
            Self::AddParam(_) => ("add parameter", Undo::Alone),
            Self::RenameParam { .. } => ("rename parameter", Undo::WithGesture),
            Self::RemoveParam(_) => ("remove parameter", Undo::Alone),
        }
    }

    pub(super) fn apply(
        self,
        document: &mut Document,
        name: &Name,
        mut linker: Linker<'_>,
    ) -> Result {
        let scope = linker.scope;
        let machine = named(document, name)?;
        match self {
            Self::AddState { clip, place } => add_state(machine, clip, place),
            Self::ImportState { source, .. } if !source.is_clip() => {
                return Err(EditError::WrongSource("a clip"));
            }
            Self::ImportState { source, place } => {
                let clip = linker.source(document, &source)?;
                add_state(named(document, name)?, clip, place);
            }
            Self::RemoveState(_) if machine.states.0.len() == 1 => {
                return Err(EditError::Refused("a machine needs at least one state".into()));
            }
            Self::RemoveState(state) => replace_state(document, name, state, None, scope)?,
            Self::RenameState { state, to } => {
                replace_state(document, name, state, Some(to), scope)?;
            }
            Self::SetState { state, to } => nth(&mut machine.states.0, state, "state")?.1 = to,
            Self::SetInitial(state) => {
                machine.initial = Some(nth(&mut machine.states.0, state, "state")?.0.clone());
            }
            Self::SetClipSet(set) => set_clip_set(machine, set),
            Self::MoveNode { node, to } => {
                keep_places(machine);
                match node {
                    Node::State(state) => nth(&mut machine.graph.states.0, state, "state")?.1 = to,
                    Node::Any => machine.graph.any_state = Some(to),
                }
            }
            Self::AddTransition { from, to } => {
                let to = nth(&mut machine.states.0, to, "state")?.0.clone();
                // With no condition and no time, the state that it leaves would never be seen.
                let new = default_with(|it: &mut TransitionDoc| (it.to, it.on_finish) = (to, true));
                transitions(machine, from)?.push(new);
            }
            Self::SetTransition { from, index, to } => {
                *nth(transitions(machine, from)?, index, "transition")? = to;
            }
            Self::RaiseTransition { from, index } => {
                let list = transitions(machine, from)?;
                nth(list, index, "transition")?;
                list.swap(index.saturating_sub(1), index);
            }
            Self::RemoveTransition { from, index } => {
                let list = transitions(machine, from)?;
                nth(list, index, "transition")?;
                list.remove(index);
            }
            Self::AddParam(kind) => {
                let name = paths::unused(&kind.to_string(), |it| machine.params.get(it).is_some());
                machine.params.insert(name, kind);
            }
            Self::RenameParam { param, to } => {
                replace_param(document, name, param, Some(to), scope)?;
            }
            Self::RemoveParam(param) => replace_param(document, name, param, None, scope)?,
        }
        Ok(())
    }
}

/// Has an entity run a new machine, whose one state plays the clip that the entity did.
pub(super) fn add(document: &mut Document, index: usize, scope: &NameScope) -> Result {
    let name = entity(document, index)?.name.clone().unwrap_or("machine".into());
    let name = paths::unused(&name, |name| scope.is_taken(document, |it| &it.machines, name));
    let no_clip = || EditError::Refused("a machine begins from an entity that plays a clip".into());
    let animator = entity(document, index)?.animator.as_mut().ok_or_else(no_clip)?;
    let clip = animator.clip.as_ref().and_then(first).ok_or_else(no_clip)?.clone();
    let mut machine = MachineDoc::default();
    machine.clip_set = animator.clip_set.clone();
    machine.graph.any_state = Some(Vec2::new(0.0, -120.0));
    add_state(&mut machine, clip, Vec2::ZERO);
    set_machine(animator, name.clone());
    document.machines.insert(name, machine);
    Ok(())
}

pub(super) fn rename(document: &mut Document, old: &Name, new: Name, scope: &NameScope) -> Result {
    let is_taken = new != *old && scope.is_taken(document, |it| &it.machines, &new);
    rename_key(&mut document.machines, old, checked_name(&new, is_taken, "machine")?);
    let animators = document.entities.iter_mut().flat_map(|it| &mut it.animator);
    for name in animators.flat_map(|it| &mut it.machine).filter(|it| *it == old) {
        *name = new.clone();
    }
    Ok(())
}

/// Removes a machine and the steps that steer it. What ran it plays the clip of its first state.
pub(super) fn remove(document: &mut Document, name: &Name, scope: &NameScope) {
    let runners = runners(document, name);
    let Some(machine) = document.machines.remove(name) else { return };
    timeline::prune(document, scope, &mut |step, target| {
        !matches!(step, Step::SetParam(_) | Step::Trigger(_) | Step::Enter(_))
            || target.is_none_or(|it| !runners.contains(it))
    });
    let Some((state, doc)) = machine.states.0.first() else { return };
    let clip = doc.clip.as_ref().or(doc.clips.first().map(|(_, clip)| clip)).unwrap_or(state);
    let animators = document.entities.iter_mut().flat_map(|it| &mut it.animator);
    for animator in animators.filter(|it| it.machine.as_ref() == Some(name)) {
        set_clip(animator, clip.clone());
        animator.clip_set = animator.clip_set.take().or(machine.clip_set.clone());
    }
}

fn named<'a>(document: &'a mut Document, name: &str) -> Result<&'a mut MachineDoc> {
    document.machines.get_mut(name).ok_or_else(|| EditError::Missing(format!("machine {name:?}")))
}

fn transitions(machine: &mut MachineDoc, node: Node) -> Result<&mut Vec<TransitionDoc>> {
    Ok(match node {
        Node::State(state) => &mut nth(&mut machine.states.0, state, "state")?.1.transitions,
        Node::Any => &mut machine.any_state,
    })
}

fn all_transitions(machine: &mut MachineDoc) -> impl Iterator<Item = &mut Vec<TransitionDoc>> {
    let of_states = machine.states.0.iter_mut().map(|(_, state)| &mut state.transitions);
    of_states.chain([&mut machine.any_state])
}

/// Writes down where every node is, in the order of the states. Those on the ring would otherwise
/// move whenever a state comes or goes.
fn keep_places(machine: &mut MachineDoc) {
    let places = Node::places(machine);
    machine.graph.states.0.clear();
    for (node, place) in places {
        match node {
            Node::State(index) => {
                machine.graph.states.0.push((machine.states.0[index].0.clone(), place));
            }
            Node::Any => machine.graph.any_state = Some(place),
        }
    }
}

fn add_state(machine: &mut MachineDoc, clip: Name, place: Vec2) {
    keep_places(machine);
    let name = paths::unused(steps::short(&clip), |name| machine.states.get(name).is_some());
    let clip = within_set(&clip, machine.clip_set.as_ref());
    let state = default_with(|it: &mut StateDoc| it.clip = Some(clip).filter(|clip| *clip != name));
    machine.states.insert(&name, state);
    machine.graph.states.insert(name, place);
}

/// Only a clip that is named without its sheet is looked up in each entity's own set.
fn within_set(clip: &Name, set: Option<&Name>) -> Name {
    let short = set.and_then(|set| clip.strip_prefix(set.as_str())?.strip_prefix('/'));
    short.map_or_else(|| clip.clone(), Name::from)
}

fn set_clip_set(machine: &mut MachineDoc, set: Option<Name>) {
    for (_, state) in &mut machine.states.0 {
        for clip in state.clip.iter_mut().chain(state.clips.iter_mut().map(|(_, clip)| clip)) {
            *clip = within_set(clip, set.as_ref());
        }
    }
    machine.clip_set = set;
}

/// The names of the entities that run a machine.
fn runners(document: &Document, machine: &Name) -> Vec<Name> {
    let runs = |it: &&EntityDoc| {
        it.animator.as_ref().is_some_and(|it| it.machine.as_ref() == Some(machine))
    };
    document.entities.iter().filter(runs).filter_map(|it| it.name.clone()).collect()
}

/// Has the steps that steer a machine [`follow`] a part of it, whose name `part` finds in them.
fn follow_in_steps(
    document: &mut Document,
    machine: &Name,
    (old, new): (&Name, Option<&Name>),
    scope: &NameScope,
    part: fn(&mut Step) -> Option<&mut Name>,
) {
    let runners = runners(document, machine);
    // A step with no target is for whoever plays it, which may run another machine.
    let lacks_it = |it: &MachineDoc| it.params.get(old).is_none() && it.states.get(old).is_none();
    let is_unique = document.machines.iter().all(|(name, it)| name == machine || lacks_it(it));
    timeline::prune(document, scope, &mut |step, target| {
        let is_ours = target.map_or(is_unique, |target| runners.contains(target));
        part(step).filter(|_| is_ours).is_none_or(|name| follow(name, old, new))
    });
}

/// Renames a state, or with no `new` name removes it.
fn replace_state(
    document: &mut Document,
    name: &Name,
    state: usize,
    new: Option<Name>,
    scope: &NameScope,
) -> Result {
    let machine = named(document, name)?;
    let (old, new) = (nth(&mut machine.states.0, state, "state")?.0.clone(), new.as_ref());
    if let Some(new) = new {
        checked_name(new, *new != old && machine.states.get(new).is_some(), "state")?;
        let doc = &mut machine.states.0[state].1;
        // A state with no clip plays the one that has its name.
        let clip = doc.clip.take().or(doc.by.is_none().then(|| old.clone()));
        doc.clip = clip.filter(|clip| clip != new);
    } else {
        keep_places(machine);
    }
    machine.states.0.retain_mut(|(name, _)| follow(name, &old, new));
    machine.graph.states.0.retain_mut(|(name, _)| follow(name, &old, new));
    machine.initial.take_if(|name| !follow(name, &old, new));
    all_transitions(machine).for_each(|list| list.retain_mut(|it| follow(&mut it.to, &old, new)));
    follow_in_steps(document, name, (&old, new), scope, |step| match step {
        Step::Enter(enter) => Some(&mut enter.state),
        _ => None,
    });
    Ok(())
}

/// Renames a parameter, or with no `new` name removes it.
fn replace_param(
    document: &mut Document,
    name: &Name,
    param: usize,
    new: Option<Name>,
    scope: &NameScope,
) -> Result {
    let machine = named(document, name)?;
    let (old, new) = (nth(&mut machine.params.0, param, "parameter")?.0.clone(), new.as_ref());
    if let Some(new) = new {
        checked_name(new, *new != old && machine.params.get(new).is_some(), "parameter")?;
        if new.contains(['<', '>', '=', '(', '!']) || new.starts_with("not ") {
            return Err(EditError::Refused(format!("{new:?} would be read as a condition")));
        }
    }
    machine.params.0.retain_mut(|(name, _)| follow(name, &old, new));
    for transition in all_transitions(machine).flatten() {
        transition.when.retain_mut(|text| {
            let mut condition = Condition::parse(text);
            if condition.reads(&old) {
                let Some(new) = new else { return false };
                condition.subject = new.clone();
                *text = condition.to_string();
            }
            true
        });
    }
    for (_, state) in &mut machine.states.0 {
        if state.by.take_if(|by| !follow(by, &old, new)).is_some() {
            state.clip = state.clips.drain(..).next().map(|(_, clip)| clip);
        }
    }
    let animators = document.entities.iter_mut().flat_map(|it| &mut it.animator);
    for animator in animators.filter(|it| it.machine.as_ref() == Some(name)) {
        animator.params.0.retain_mut(|(name, _)| follow(name, &old, new));
    }
    follow_in_steps(document, name, (&old, new), scope, |step| match step {
        Step::SetParam(set) => Some(&mut set.param),
        Step::Trigger(trigger) => Some(&mut trigger.param),
        _ => None,
    });
    Ok(())
}
