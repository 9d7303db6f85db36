//! Waking the records of a page that have come to a boundary.
//!
//! They are few and scattered, so what this costs is mostly waiting for memory. Two things shorten that.
//! Loads are started for a batch of records before any is needed. And a record that only leaves its
//! lane is put off until the lanes have written, which brings all that it touches into the cache.

use tempora_core::Simd;

use crate::event::TweenEvent;
use crate::storage::{Page, PageMut};
use crate::timeline::{Channel, hand_over_before_waking, is_contested};
use crate::tween;

/// How many records have their loads started together.
const BATCH: usize = 32;

/// Which of a page's tweens a pass is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Followers {
    Excluded,
    Only,
}

/// Wakes the due channels, but for those that come to rest, which it leaves in `due`.
pub(super) fn wake_channels(page: &mut PageMut<'_>, simd: Simd, due: &mut Vec<u32>) {
    page.page.channel_wakes.take_due(simd, page.clocks, due);
    // A hand-over takes all the channels of its entity through the step, so none may be at its end yet.
    for batch in due.chunks(BATCH) {
        prefetch_channels(page.page, batch);
        batch.iter().for_each(|&slot| hand_over_before_waking(page, slot));
    }
    due.retain(|&slot| {
        let now = page.clocks.now(page.page.channels[slot].group());
        if page.page.channel_wakes.get(slot) > now {
            return false;
        }
        let rests = !is_contested(page, slot) && Channel::comes_to_rest(page, slot);
        if !rests {
            Channel::wake(page, slot);
        }
        rests
    });
}

/// Wakes the due tweens, but for those that complete, which it leaves in `due`.
///
/// `repeats` gains events that count only if their tweens' lanes go on to find their targets.
pub(super) fn wake_tweens(
    page: &mut PageMut<'_>,
    simd: Simd,
    followers: Followers,
    due: &mut Vec<u32>,
    repeats: &mut Vec<TweenEvent>,
) {
    page.page.tween_wakes.take_due(simd, page.clocks, due);
    if page.page.following > 0 {
        due.retain(|&slot| {
            let is_its_pass =
                tween::is_following(page.page, slot) == (followers == Followers::Only);
            let Page { tweens, tween_wakes, .. } = &mut *page.page;
            if !is_its_pass {
                tween_wakes.set(slot, tweens[slot].group, tween_wakes.get(slot));
            }
            is_its_pass
        });
    }
    if page.page.offsets.records.len() > 0 {
        // The lane of an offset writes no component, and so would not notice one gone.
        due.iter().for_each(|&slot| page.page.tweens.prefetch(slot));
        due.iter().for_each(|&slot| tween::check_target(page, slot));
    }
    let mut completing = 0;
    for index in 0..due.len() {
        if index.is_multiple_of(BATCH) {
            prefetch_tweens(page.page, &due[index..due.len().min(index + BATCH)]);
        }
        let slot = due[index];
        if tween::run_on(page, slot, repeats).is_some() {
            continue;
        }
        if tween::has_arrived(page.page, page.clocks, slot) {
            due[completing] = slot;
            completing += 1;
        } else {
            tween::edit(page, slot, |tween| tween.advance());
        }
    }
    due.truncate(completing);
}

fn prefetch_channels(Page { channels, lanes, entities, .. }: &Page, slots: &[u32]) {
    slots.iter().for_each(|&slot| channels.prefetch(slot));
    slots.iter().for_each(|&slot| Channel::prefetch_parts(channels, slot, lanes, entities));
}

fn prefetch_tweens(Page { tweens, lanes, entities, .. }: &Page, slots: &[u32]) {
    slots.iter().for_each(|&slot| tweens.prefetch(slot));
    for state in slots.iter().filter_map(|&slot| tweens.get(slot)) {
        state.prefetch_parts();
        entities.prefetch(state.local_id);
        tween::visit_tracks(lanes, state, |track| track.prefetch_span(state.local_id));
    }
}
