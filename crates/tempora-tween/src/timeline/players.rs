//! Where players live.
//!
//! A player whose targets are all in one page, and are no other timeline's, lives in that page: it
//! uses lanes and runs in parallel with the rest. Any other is *shared*, and those run afterwards on
//! one thread, oldest first. Either way, of two timelines on one field the newer has the last word.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use educe::Educe;
use hecs::Entity;
use tempora_core::{Group, Time};

use super::player::{Player, Stage};
use crate::event::TimelineId;
use crate::page::cell_of;
use crate::prefetch::prefetch_whole;

const NONE: u32 = u32::MAX;
const LOOK_AHEAD: usize = 2;

/// The players of one page.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct LocalPlayers {
    slots: Vec<Option<Player>>,
    /// Each slot's wake, apart from the rest so that a step scans little memory.
    wakes: Vec<(Time, Group)>,
    free: Vec<u32>,
    /// For each cell, the slot of the player aimed at it.
    slot_of: Vec<u32>,
}

impl LocalPlayers {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Player> {
        self.slots.iter().flatten()
    }

    pub(crate) fn get(&self, id: TimelineId) -> Option<&Player> {
        self.slots.get(id.slot as usize)?.as_ref().filter(|player| player.id == id)
    }

    /// The slot of the player aimed at the cell of `entity`.
    #[inline]
    pub(crate) fn slot_at(&self, entity: Entity) -> Option<u32> {
        self.slot_of.get(usize::from(cell_of(entity))).copied().filter(|&slot| slot != NONE)
    }

    /// Takes in a player whose cells have none, and gives it a slot.
    pub(crate) fn insert(&mut self, mut player: Player) -> TimelineId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.wakes.push((Time::NEVER, player.group));
            self.slots.len() as u32 - 1
        });
        for cell in player.targets().map(cell_of).map(usize::from) {
            self.slot_of.resize(self.slot_of.len().max(cell + 1), NONE);
            self.slot_of[cell] = slot;
        }
        player.id.slot = slot;
        self.wakes[slot as usize] = (player.wake, player.group);
        self.slots[slot as usize].insert(player).id
    }

    pub(crate) fn remove(&mut self, slot: u32, stage: &mut Stage<'_>) -> Option<Player> {
        let mut player = self.slots[slot as usize].take()?;
        player.interrupt(stage);
        player.targets().for_each(|target| self.slot_of[usize::from(cell_of(target))] = NONE);
        self.wakes[slot as usize].0 = Time::NEVER;
        self.free.push(slot);
        Some(player)
    }

    /// Changes the player in `slot` between steps. Its targets must stay the same.
    pub(crate) fn edit<R>(
        &mut self,
        slot: u32,
        stage: &mut Stage<'_>,
        change: impl FnOnce(&mut Player, &mut Stage<'_>) -> R,
    ) -> Option<R> {
        self.update(slot, stage, |player, stage| {
            player.interrupt(stage);
            change(player, stage)
        })
    }

    /// Steps the players that are due. `due` is working space, and is left empty.
    pub(crate) fn step(&mut self, stage: &mut Stage<'_>, due: &mut Vec<u32>) {
        // Without branches, since which are due cannot be predicted.
        due.resize(self.wakes.len(), 0);
        let (list, mut count) = (due.as_mut_slice(), 0);
        let mut clock = (Group::DEFAULT, stage.clocks.now(Group::DEFAULT));
        for (&(wake, group), slot) in self.wakes.iter().zip(0..) {
            if group != clock.0 {
                clock = (group, stage.clocks.now(group));
            }
            list[count] = slot;
            count += usize::from(wake <= clock.1);
        }
        due.truncate(count);

        // A player's memory is scattered, so loads for those to come start while one is stepped.
        let upcoming = |index: usize| due.get(index).map(|&slot| slot as usize);
        for (index, &slot) in due.iter().enumerate() {
            if let Some(later) = upcoming(index + 2 * LOOK_AHEAD) {
                prefetch_whole(&self.slots[later]);
            }
            if let Some(player) =
                upcoming(index + LOOK_AHEAD).and_then(|next| self.slots[next].as_ref())
            {
                player.prefetch(stage);
            }
            self.update(slot, stage, Player::step);
        }
        due.clear();
    }

    #[inline]
    fn update<R>(
        &mut self,
        slot: u32,
        stage: &mut Stage<'_>,
        change: impl FnOnce(&mut Player, &mut Stage<'_>) -> R,
    ) -> Option<R> {
        let player = self.slots[slot as usize].as_mut()?;
        let result = change(player, stage);
        self.wakes[slot as usize].0 = player.wake;
        if player.is_spent() {
            self.remove(slot, stage);
        }
        Some(result)
    }
}

/// The players that belong to no page.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedPlayers {
    pub(crate) players: BTreeMap<TimelineId, Player>,
    /// How many of them are aimed at each entity.
    pub(crate) aimed_at: BTreeMap<Entity, usize>,
}

impl SharedPlayers {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Player> {
        self.players.values()
    }

    pub(crate) fn get(&self, id: TimelineId) -> Option<&Player> {
        self.players.get(&id)
    }

    pub(crate) fn aims_at(&self, entity: Entity) -> bool {
        self.aimed_at.contains_key(&entity)
    }

    pub(crate) fn insert(&mut self, player: Player) {
        player.targets().for_each(|target| *self.aimed_at.entry(target).or_default() += 1);
        self.players.insert(player.id, player);
    }

    pub(crate) fn remove(&mut self, id: TimelineId) -> Option<Player> {
        self.players.remove(&id).inspect(|player| forget(&mut self.aimed_at, player))
    }

    /// Changes the player `id` between steps. Its targets must stay the same.
    pub(crate) fn edit<R>(
        &mut self,
        id: TimelineId,
        stage: &mut Stage<'_>,
        change: impl FnOnce(&mut Player, &mut Stage<'_>) -> R,
    ) -> Option<R> {
        let player = self.players.get_mut(&id)?;
        player.interrupt(stage);
        let result = change(player, stage);
        if player.is_spent() {
            self.remove(id);
        }
        Some(result)
    }

    pub(crate) fn step(&mut self, stage: &mut Stage<'_>) {
        self.players.retain(|_, player| {
            if player.wake <= stage.clocks.now(player.group) {
                player.step(stage);
            }
            if player.is_spent() {
                forget(&mut self.aimed_at, player);
            }
            !player.is_spent()
        });
    }
}

fn forget(aimed_at: &mut BTreeMap<Entity, usize>, player: &Player) {
    for target in player.targets() {
        if let Entry::Occupied(mut count) = aimed_at.entry(target) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
