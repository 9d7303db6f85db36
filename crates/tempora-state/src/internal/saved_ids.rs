//! The names of the clips, markers, machines and states whose ids are in the host's components.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tempora_core::Name;
use tempora_core::internal::saving::Fault;
use tempora_core::internal::saving::ids::{IdKind, UsedIds};

use crate::machine::SavedStateId;
use crate::{ClipId, ClipSetId, Clips, MachineId, Machines, MarkerId, StateId};

/// What each id meant when a game was saved.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SavedIds {
    clips: Vec<(u32, Name)>,
    markers: Vec<(u32, Name)>,
    machines: Vec<(u32, Name)>,
    states: Vec<(u32, SavedStateId)>,
    #[serde(default)]
    clip_sets: Vec<(u32, Name)>,
}

impl SavedIds {
    /// Names the `used` ids, except those that the registries do not have.
    pub fn of(used: &UsedIds, clips: &Clips, machines: &Machines) -> Self {
        let named = |kind, name: &dyn Fn(u32) -> Option<Name>| {
            used.of(kind).filter_map(|id| Some((id, name(id)?))).collect()
        };
        let states = used.of(IdKind::State).map(|number| (number, StateId::from_number(number)));
        let states = states.filter(|&(_, state)| machines.state_name(state).is_some());
        Self {
            clips: named(IdKind::Clip, &|id| Some(clips.get(ClipId(id))?.name().into())),
            clip_sets: named(IdKind::ClipSet, &|id| {
                Some(clips.clip_set(ClipSetId(id))?.name().into())
            }),
            markers: named(IdKind::Marker, &|id| Some(clips.marker_name(MarkerId(id))?.into())),
            machines: named(IdKind::Machine, &|id| {
                Some(machines.get(MachineId(id as u16))?.name().into())
            }),
            states: states.map(|(id, state)| (id, SavedStateId::of(state, machines))).collect(),
        }
    }

    /// What each id is in these registries, or why it is nothing.
    pub fn load(
        &self,
        clips: &Clips,
        machines: &Machines,
    ) -> BTreeMap<(IdKind, u32), Result<u32, Fault>> {
        let mut ids = BTreeMap::new();
        let mut add = |kind, named: &[(u32, Name)], find: &dyn Fn(&str) -> Result<u32, Fault>| {
            ids.extend(named.iter().map(|(id, name)| ((kind, *id), find(name))));
        };
        add(IdKind::Clip, &self.clips, &|name| Ok(clips.any_id(name)?.0));
        add(IdKind::ClipSet, &self.clip_sets, &|name| Ok(clips.clip_set_id(name)?.0));
        add(IdKind::Marker, &self.markers, &|name| Ok(clips.marker(name)?.0));
        add(IdKind::Machine, &self.machines, &|name| Ok(machines.id(name)?.0.into()));
        for (id, state) in &self.states {
            ids.insert((IdKind::State, *id), state.load(machines).map(StateId::number));
        }
        ids
    }
}
