//! What a scene sets outside its entities: its groups' clocks, and sorting by y.

use tempora_assets::document::{GroupDoc, ViewDoc};
use tempora_assets::{LoadedScene, limits};
use tempora_core::Group;
use tempora_core::internal::Speed;

use super::names::{NameTable, named_section};
use super::values::finite;
use crate::scene::error::{ErrorContext, Result, SceneError, all, each, require};
use crate::scene::faults::{Faults, Planned};
use crate::scene::host::{Host, StagedAssets};

/// Clocks look their groups up one by one, and advance them all at every step.
const MOST_GROUPS: usize = 1024;

pub(in crate::scene) struct Settings {
    pub(in crate::scene) view: ViewDoc,
    groups: Vec<(Group, GroupDoc)>,
}

impl Settings {
    pub(super) fn new(
        loaded: &LoadedScene,
        view: &ViewDoc,
        staged: &mut StagedAssets,
        faults: &mut Faults<'_>,
    ) -> Planned<Self> {
        faults.keep(check(view).in_field("view"))?;
        let (mut names, mut groups) = (NameTable::new("group"), Vec::new());
        for (origin, name, doc) in named_section(loaded, "groups", |doc| &doc.groups) {
            if groups.len() == MOST_GROUPS {
                let over = SceneError::over_limit("the number of groups", MOST_GROUPS);
                faults.keep::<()>(Err(over).at(origin))?;
            }
            faults.keep(names.insert(name, ()).at(origin))?;
            faults.keep(Speed::new(doc.speed).in_field("speed").at(origin))?;
            groups.push((staged.clocks.add_group(name), doc.clone()));
        }
        Ok(Self { view: view.clone(), groups })
    }

    /// Sets what differs from an `earlier` version, so that a host's own pause outlasts a reload.
    pub(in crate::scene) fn apply(&self, host: &mut Host<'_>, earlier: Option<&Self>) {
        let clocks = &mut host.animations.clocks;
        let is_new = |group: &&_| earlier.is_none_or(|earlier| !earlier.groups.contains(group));
        for (group, doc) in self.groups.iter().filter(is_new) {
            clocks.set_group_speed(*group, doc.speed).expect("the speed has been checked");
            if doc.paused { clocks.pause(*group) } else { clocks.resume(*group) }
        }
        for &depth in earlier.iter().flat_map(|earlier| &earlier.view.sort_by_y) {
            host.order.sort_by_y(depth, false);
        }
        for &depth in &self.view.sort_by_y {
            host.order.sort_by_y(depth, true);
        }
    }
}

fn check(view: &ViewDoc) -> Result<()> {
    const MOST_DEPTHS: usize = 1024;
    let fits = view.size.min_element() > 0 && view.size.max_element() <= limits::SIDE;
    all! {
        _size = require(fits, format_args!("each side must be from 1 to {}", limits::SIDE)).in_field("size");
        _background = finite(&view.background.0).in_field("background");
        _duration = view.duration.unwrap_or_default().check().in_field("duration");
    }
    if view.sort_by_y.len() > MOST_DEPTHS {
        return Err(SceneError::over_limit("the number of depths", MOST_DEPTHS))
            .in_field("sort_by_y");
    }
    each("sort_by_y", &view.sort_by_y, finite).map(drop)
}
