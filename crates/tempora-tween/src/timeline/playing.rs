//! Keeping a player and its channels in step, across whichever pages they are in.

use hecs::Entity;
use tempora_core::{Clocks, Time};

use super::player::Show;
use super::{Channel, Player, Readings, Timeline};
use crate::engine::Session;
use crate::error::TweenError;
use crate::event::TimelineId;
use crate::output::Output;
use crate::slab::End;
use crate::storage::{Page, local_id_of, page_of};

/// Gives `player` a place, and a channel on each target that `lives`. They have yet to be scheduled.
pub(crate) fn add_player(
    session: &mut Session<'_>,
    mut player: Player,
    readings: &Readings,
    lives: impl Fn(&Session<'_>, Entity) -> bool,
) -> TimelineId {
    let page = player.id.reserved_page().unwrap_or_else(|| {
        player.targets().find(|&target| lives(session, target)).map_or(0, page_of)
    });
    session.state.add_pages_through(page);
    let slot = session.state.pages[page as usize]
        .players
        .reserve(Player::ring_of(player.id.serial), End::Back);
    player.id = TimelineId { serial: player.id.serial, page, slot };
    add_channels(session, &mut player, readings, lives);
    let (id, page) = (player.id, &mut session.state.pages[page as usize]);
    page.player_wakes.set(slot, player.group, Time::ZERO);
    page.players.put(slot, player);
    id
}

/// Changes the player `id` between steps, if it lives, and has its channels follow.
pub(crate) fn edit_player<R>(
    session: &mut Session<'_>,
    id: TimelineId,
    change: impl FnOnce(&mut Player, &Clocks, &mut Output) -> (Show, R),
) -> Option<R> {
    let mut player = take_player(session, id)?;
    let (show, result) = change(&mut player, session.clocks, &mut session.state.output);
    put_player(session, player, show);
    Some(result)
}

/// Stops the player `id`, if it lives.
pub(crate) fn stop_player(session: &mut Session<'_>, id: TimelineId) {
    edit_player(session, id, |player, clocks, output| (player.stop(clocks, output), ()));
}

/// Takes `entities`, which are in order, out of every timeline. One that has no other living target
/// is stopped instead.
pub(crate) fn drop_targets(session: &mut Session<'_>, entities: &[Entity]) {
    let is_leaving = |target: Entity| entities.binary_search(&target).is_ok();
    let players = session.state.players().filter(|player| player.targets().any(is_leaving));
    for id in Vec::from_iter(players.map(|player| player.id)) {
        let Some(mut player) = take_player(session, id) else { continue };
        if player.targets().any(|target| !is_leaving(target) && session.access.contains(target)) {
            let leaving = player.targets().filter(|&target| is_leaving(target));
            player.dropped = leaving.chain(player.dropped.iter().copied()).collect();
            player.dropped.sort_unstable();
            remove_dropped_channels(session, &player);
        } else {
            player.stop(session.clocks, &mut session.state.output);
        }
        put_player(session, player, None);
    }
}

/// Has the player `id` go on with `timeline`, which is its own with more children at the end.
pub(super) fn extend_player(
    session: &mut Session<'_>,
    id: TimelineId,
    timeline: Timeline,
) -> Result<(), TweenError> {
    timeline.check_slots(&session.state.player(id).ok_or(TweenError::Ended)?.slots)?;
    let mut player = take_player(session, id).ok_or(TweenError::Ended)?;
    // The new children may start before those that have been reached, so all are reached anew.
    let readings = Readings {
        reached: 0,
        ..readings(&session.state.pages, &player, session.clocks, |_| true)
    };
    remove_channels(session, &mut player);
    player.timeline = timeline;
    add_channels(session, &mut player, &readings, |session, target| {
        session.access.contains(target)
    });
    let show = player.show_additions(session.clocks);
    put_player(session, player, show);
    Ok(())
}

/// What the channels of `player` have read and shown, on the targets that `lives`.
pub(crate) fn readings(
    pages: &[Page],
    player: &Player,
    clocks: &Clocks,
    lives: impl Fn(Entity) -> bool,
) -> Readings {
    let layout = &player.timeline.0;
    let shown = player.shown_at(clocks.now(player.group)).unwrap_or_default();
    let mut readings = Readings { found: vec![None; layout.tweens.len()], reached: 0, shown };
    for &id in &player.channels {
        let Some(Channel { state, .. }) = pages[id.page as usize].channel(player.id, id) else {
            continue;
        };
        let plan = &layout.channels[state.index as usize];
        if !plan.is_offset && lives(plan.target.resolve(&player.slots)) {
            for (member, &found) in plan.members.iter().zip(&state.found) {
                readings.found[member.tween] = found;
            }
            let last = plan.members[..state.reached as usize].last();
            readings.reached = readings.reached.max(last.map_or(0, |member| member.start_rank + 1));
        }
    }
    readings
}

fn take_player(session: &mut Session<'_>, id: TimelineId) -> Option<Player> {
    session.state.player(id)?;
    let page = &mut session.state.pages[id.page as usize];
    let mut player = page.players.take(id.slot)?;
    player.interrupt(session.clocks, page.player_wakes.get(id.slot));
    Some(player)
}

fn put_player(session: &mut Session<'_>, mut player: Player, show: Show) {
    schedule_channels(session, &player, show);
    let id = player.id;
    if player.is_spent() {
        remove_channels(session, &mut player);
    }
    let page = &mut session.state.pages[id.page as usize];
    if player.is_spent() {
        page.player_wakes.clear(id.slot);
        page.players.remove(id.slot, Player::ring_of(id.serial));
    } else {
        page.player_wakes.set(id.slot, player.group, Time::ZERO);
        page.players.put(id.slot, player);
    }
}

/// Gives each channel of `player` its playhead, and with that its lanes and its wake.
pub(crate) fn schedule_channels(session: &mut Session<'_>, player: &Player, show: Show) {
    for &channel in &player.channels {
        let mut page = session.page(channel.page);
        if page.page.channel(player.id, channel).is_some() {
            Channel::obey(&mut page, channel.slot, player, show);
        }
    }
}

fn add_channels(
    session: &mut Session<'_>,
    player: &mut Player,
    readings: &Readings,
    lives: impl Fn(&Session<'_>, Entity) -> bool,
) {
    let layout = &player.timeline.0;
    layout.tweens.iter().for_each(|tween| _ = session.state.fields.add(tween.motion.field));
    for (index, plan) in layout.channels.iter().enumerate() {
        let target = plan.target.resolve(&player.slots);
        if lives(session, target) && !player.has_dropped(target) {
            session.admit(target);
            let mut page = session.page(page_of(target));
            let channel = Channel::add(&mut page, player, index, local_id_of(target), readings);
            player.channels.push(channel);
        }
    }
}

fn remove_channels(session: &mut Session<'_>, player: &mut Player) {
    player.channels.drain(..).for_each(|channel| session.remove_channel(player.id, channel));
}

fn remove_dropped_channels(session: &mut Session<'_>, player: &Player) {
    for &id in &player.channels {
        let channel = session.state.pages[id.page as usize].channel(player.id, id);
        if channel.is_some_and(|it| player.has_dropped(it.plan().target.resolve(&player.slots))) {
            session.remove_channel(player.id, id);
        }
    }
}
