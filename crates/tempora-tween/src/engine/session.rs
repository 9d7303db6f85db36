//! The engine's state together with the world, for the length of one call.

use hecs::{Entity, World};
use smallvec::SmallVec;
use tempora_core::{Clocks, Time};

use super::chains::Chains;
use crate::error::TweenError;
use crate::event::{Output, TimelineId, TweenId};
use crate::field::{Access, AnyField, Raw};
use crate::lanes::PageLanes;
use crate::layers::{Layers, Scope};
use crate::page::{Launch, Page, PageMut, Run, Status, page_of};
use crate::saved::Directory;
use crate::timeline::{Player, SharedPlayers, Stage};
use crate::tween::{Spec, Timing, Tween};

/// Everything that the engine remembers, but for its lanes.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub(super) pages: Vec<Page>,
    pub(super) shared: SharedPlayers,
    pub(super) layers: Layers,
    pub(super) chains: Chains,
    /// One field of each component type that has been animated.
    pub(super) components: Vec<AnyField>,
    /// What has happened since the last step ended.
    pub(super) output: Output,
    pub(super) directory: Directory,
    pub(super) last_serial: u64,
    pub(super) steps: u64,
    pub(super) stepped_to: Time,
}

impl State {
    pub(super) fn player(&self, id: TimelineId) -> Option<&Player> {
        self.local_player(id).or_else(|| self.shared.get(id))
    }

    fn local_player(&self, id: TimelineId) -> Option<&Player> {
        self.pages.get(id.page as usize)?.players.get(id)
    }

    #[inline(always)]
    pub(super) fn note_component(&mut self, field: AnyField) {
        if !self.components.iter().any(|known| known.has_component_of(field)) {
            self.components.push(field);
        }
    }

    #[inline]
    fn next_serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }
}

pub(super) struct Session<'a> {
    pub(super) state: &'a mut State,
    /// One for each page.
    pub(super) lanes: &'a mut Vec<PageLanes>,
    pub(super) world: &'a mut World,
    pub(super) clocks: &'a Clocks,
    pub(super) in_step: bool,
}

/// Tweens.
impl Session<'_> {
    #[inline]
    pub(super) fn start(
        &mut self,
        target: Entity,
        spec: &Spec,
        timing: &Timing,
    ) -> Result<TweenId, TweenError> {
        self.on_base(Scope::Entity(target), |session| {
            let found = session.probe(target, spec, true)?;
            let serial = session.admit_tween(target, spec);
            Ok(session.page(page_of(target)).start(Launch { serial, target, spec, timing, found }))
        })
    }

    pub(super) fn create(&mut self, Tween { target, spec }: &Tween) -> Result<TweenId, TweenError> {
        let timing = spec.check()?;
        self.probe(*target, spec, false)?;
        let serial = self.admit_tween(*target, spec);
        Ok(self.page(page_of(*target)).create(serial, *target, spec, &timing))
    }

    /// Checks that `target` has every field of `spec`, and returns the value of the first.
    #[inline]
    pub(super) fn probe(
        &mut self,
        target: Entity,
        spec: &Spec,
        is_starting: bool,
    ) -> Result<Raw, TweenError> {
        let access = &mut Access::World(self.world);
        let reads_now = is_starting && spec.reads_at_once();
        spec.parts.iter().rev().try_fold(Raw::default(), |_, part| {
            let field = part.field.name();
            let found = part
                .field
                .read(access, target)
                .ok_or(TweenError::NoTarget { entity: target, field })?;
            let is_usable =
                part.field.kind().is_finite(found) || !(reads_now && part.needs_start());
            if is_usable { Ok(found) } else { Err(TweenError::NoStartValue(field)) }
        })
    }

    #[inline]
    fn admit_tween(&mut self, target: Entity, spec: &Spec) -> u64 {
        spec.parts.iter().for_each(|part| self.state.note_component(part.field));
        self.admit(target);
        self.state.next_serial()
    }

    /// How the tween `id` stands. Asking is one of the ways that it notices a lost target.
    pub(super) fn status(&mut self, id: TweenId) -> Result<Status, TweenError> {
        let (target, clocks) = (self.target(id).ok_or(TweenError::Ended)?, self.clocks);
        self.on_base(Scope::Entity(target), |session| session.page(id.page).check_target(id.slot));
        self.page(id.page)
            .view(id)
            .map(|run| run.status(clocks.now(run.group)))
            .ok_or(TweenError::Ended)
    }

    /// Changes the tween `id`, if it lives.
    pub(super) fn edit<R>(
        &mut self,
        id: TweenId,
        change: impl FnOnce(&mut PageMut<'_>, &mut Run) -> R,
    ) -> Option<R> {
        self.on_base(Scope::Entity(self.target(id)?), |session| {
            session.page(id.page).edit(id.slot, change)
        })
    }

    fn target(&self, id: TweenId) -> Option<Entity> {
        self.state.pages.get(id.page as usize)?.target(id)
    }
}

/// Timelines.
impl Session<'_> {
    pub(super) fn add_player(&mut self, mut player: Player) -> TimelineId {
        player.timeline.fields().iter().for_each(|&field| self.state.note_component(field));
        let serial = self.state.next_serial();
        let Some(page) = self.page_for(&player) else {
            player.id = TimelineId { serial, page: u32::MAX, slot: 0 };
            let id = player.id;
            self.state.shared.insert(player);
            return id;
        };
        player.id = TimelineId { serial, page, slot: 0 };
        self.state.pages[page as usize].players.insert(player)
    }

    /// The page that holds all the targets of `player`, if they live and have no other timeline.
    fn page_for(&mut self, player: &Player) -> Option<u32> {
        let mut targets: SmallVec<[Entity; 4]> = player.targets().collect();
        targets.sort_unstable();
        let page = page_of(*targets.first()?);
        let is_free = |target: &Entity| {
            page_of(*target) == page
                && self.world.contains(*target)
                && !self.state.shared.aims_at(*target)
        };
        if !targets.iter().all(is_free) || targets.windows(2).any(|pair| pair[0] == pair[1]) {
            return None;
        }
        targets.iter().for_each(|&target| self.admit(target));
        // Admitting may have moved a timeline that is on one of these targets among the shared ones.
        let State { pages, shared, .. } = &*self.state;
        let is_taken = |&target| {
            pages[page as usize].players.slot_at(target).is_some() || shared.aims_at(target)
        };
        (!targets.iter().any(is_taken)).then_some(page)
    }

    /// Changes the player `id`, if it lives. Its targets must stay the same.
    pub(super) fn edit_player<R>(
        &mut self,
        id: TimelineId,
        change: impl FnOnce(&mut Player, &mut Stage<'_>) -> R,
    ) -> Option<R> {
        let targets: SmallVec<[Entity; 4]> = self.state.player(id)?.targets().collect();
        targets.iter().for_each(|&target| self.lift(Scope::Entity(target)));
        let result = if self.state.local_player(id).is_some() {
            let mut page = self.page(id.page);
            let (players, mut stage) = page.timelines();
            players.edit(id.slot, &mut stage, change)
        } else {
            let (shared, mut stage) = self.shared();
            shared.edit(id, &mut stage, change)
        };
        targets.iter().for_each(|&target| self.lay(Scope::Entity(target)));
        result
    }

    /// Changes the player `id` in a way that may give it more targets, and so makes it shared.
    pub(super) fn rebuild_player<R>(
        &mut self,
        id: TimelineId,
        change: impl FnOnce(&mut Player) -> R,
    ) -> Option<R> {
        if self.state.local_player(id).is_some() {
            self.share_player(id.page, id.slot);
        }
        let (shared, mut stage) = self.shared();
        // If it is asleep, its position must catch up before the change wakes it.
        shared.edit(id, &mut stage, |_, _| ());
        let mut player = shared.remove(id)?;
        let result = change(&mut player);
        player.timeline.fields().iter().for_each(|&field| self.state.note_component(field));
        self.state.shared.insert(player);
        Some(result)
    }

    fn share_player(&mut self, page: u32, slot: u32) {
        let mut page = self.page(page);
        let (players, mut stage) = page.timelines();
        if let Some(player) = players.remove(slot, &mut stage) {
            self.state.shared.insert(player);
        }
    }

    /// The shared players, and the stage that they play on.
    pub(super) fn shared(&mut self) -> (&mut SharedPlayers, Stage<'_>) {
        let State { shared, output, .. } = self.state;
        (
            shared,
            Stage { access: Access::World(self.world), clocks: self.clocks, output, lanes: None },
        )
    }
}

/// Pages and offsets.
impl Session<'_> {
    #[inline]
    pub(super) fn page(&mut self, index: u32) -> PageMut<'_> {
        PageMut {
            page: &mut self.state.pages[index as usize],
            lanes: &mut self.lanes[index as usize],
            access: Access::World(self.world),
            clocks: self.clocks,
            output: &mut self.state.output,
            in_step: self.in_step,
        }
    }

    /// Readies the cell of a living entity for it.
    #[inline]
    fn admit(&mut self, entity: Entity) {
        if !self.state.pages.get(page_of(entity) as usize).is_some_and(|page| page.knows(entity)) {
            self.admit_new(entity);
        }
    }

    fn admit_new(&mut self, entity: Entity) {
        let index = page_of(entity);
        let missing = self.state.pages.len() as u32..=index;
        self.state.pages.extend(missing.map(Page::new));
        self.lanes.resize_with(self.state.pages.len(), PageLanes::default);

        // Whatever is in the cell was aimed at an earlier holder of this id.
        let mut page = self.page(index);
        while let Some(stale) = { page.page.tweens_at(entity).next() } {
            page.edit(stale.slot, PageMut::lose_target);
        }
        if let Some(slot) = page.page.players.slot_at(entity) {
            self.share_player(index, slot);
        }
        self.state.pages[index as usize].adopt(entity);
    }

    /// Runs `work` with the offsets in `scope` lifted off. A step has them all off throughout.
    #[inline]
    pub(super) fn on_base<R>(&mut self, scope: Scope, work: impl FnOnce(&mut Self) -> R) -> R {
        if self.in_step {
            return work(self);
        }
        self.lift(scope);
        let result = work(self);
        self.lay(scope);
        result
    }

    #[inline]
    pub(super) fn lift(&mut self, scope: Scope) {
        if !self.state.layers.is_empty() {
            self.state.layers.lift(self.world, scope);
        }
    }

    #[inline]
    pub(super) fn lay(&mut self, scope: Scope) {
        let State { layers, output, .. } = self.state;
        if !(layers.is_empty() && output.offsets.is_empty()) {
            layers.update(&mut output.offsets);
            layers.lay(self.world, scope);
        }
    }
}
