//! Handles that are issued before what they name is started.
//!
//! Such a handle cannot know its slot. It says which ring of its page to search instead, so the
//! engine stores nothing for it, and snapshots and saved games need nothing more.

use hecs::World;
use tempora_core::Clocks;

use super::{State, Tweens};
use crate::error::TweenError;
use crate::event::{TimelineId, TweenId};
use crate::storage::{local_id_of, page_of};
use crate::timeline::{Playback, Player};
use crate::tween::Tween;

/// A reserved handle's slot is this, plus a tween's local id. No page has so many records.
const RESERVED: u32 = 0xffff_0000;

/// A reserved timeline's target may be no entity at all, and must not make pages without end.
const MOST_PAGES: u32 = 1024;

/// Issues the handle that `tween` is to have. Start it within [`with_reserved_tween`].
pub fn reserve_tween(tweens: &mut Tweens, tween: &Tween) -> TweenId {
    let slot = RESERVED + u32::from(local_id_of(tween.target));
    TweenId { serial: tweens.state.next_serial(), page: page_of(tween.target), slot }
}

/// Issues the handle that `playback` is to have. Start it with [`start_reserved_timeline`].
pub fn reserve_timeline(tweens: &mut Tweens, playback: &Playback) -> TimelineId {
    let page = playback.first_target().map(page_of).filter(|&page| page < MOST_PAGES);
    TimelineId { serial: tweens.state.next_serial(), page: page.unwrap_or(0), slot: RESERVED }
}

/// Calls `add`, which adds at most one tween, and has that take the handle `id`.
pub fn with_reserved_tween<R>(
    tweens: &mut Tweens,
    id: TweenId,
    add: impl FnOnce(&mut Tweens) -> R,
) -> R {
    /// Winds the serial forward again, even if a user's ease panics.
    struct Rewound<'a>(&'a mut Tweens, u64);

    impl Drop for Rewound<'_> {
        fn drop(&mut self) {
            self.0.state.last_serial = self.1;
        }
    }

    let last = std::mem::replace(&mut tweens.state.last_serial, id.serial - 1);
    let rewound = Rewound(tweens, last.max(id.serial));
    add(rewound.0)
}

/// [`Tweens::start_timeline`], with the handle `id`.
///
/// # Errors
/// As for that.
pub fn start_reserved_timeline(
    tweens: &mut Tweens,
    world: &mut World,
    clocks: &Clocks,
    id: TimelineId,
    playback: Playback,
) -> Result<(), TweenError> {
    let mut player = Player::new(playback, clocks)?;
    player.id = id;
    tweens.state.last_serial = tweens.state.last_serial.max(id.serial);
    tweens.start_player(world, clocks, player);
    Ok(())
}

impl TimelineId {
    /// The page that a reserved handle looks in, and so the one that its player must go to.
    pub(crate) fn reserved_page(self) -> Option<u32> {
        (self.slot == RESERVED).then_some(self.page)
    }
}

impl State {
    pub(super) fn find_reserved(&self, id: TweenId) -> Option<TweenId> {
        let local_id = id.slot.checked_sub(RESERVED)?.try_into().ok()?;
        let page = self.pages.get(id.page as usize)?;
        let mut places = page.tweens.ring(local_id).map(|slot| TweenId { slot, ..id });
        places.find(|&place| page.tween(place).is_some())
    }

    pub(super) fn find_reserved_timeline(&self, id: TimelineId) -> Option<TimelineId> {
        let page = self.pages.get(id.reserved_page()? as usize)?;
        let ring = page.players.ring(Player::ring_of(id.serial));
        ring.map(|slot| TimelineId { slot, ..id }).find(|&place| page.player(place).is_some())
    }
}
