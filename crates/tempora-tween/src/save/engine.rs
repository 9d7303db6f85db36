//! The description of the whole engine, and laying one out again.
//!
//! Both directions work on a [`TweenSnapshot`] beside an empty world, so neither can disturb the
//! real one.

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::{Fault, Table, counter, require};
use tempora_core::{Clocks, Time};
use tempora_schedule::Serial;

use super::motion::SavedPath;
use super::player::SavedPlayer;
use super::timeline::{SavedTimeline, Timelines};
use super::tween::SavedTween;
use super::{Describer, Directory, FieldName, Resolver, SavedValue};
use crate::engine::{Session, State, TweenSnapshot, Tweens};
use crate::event::{TimelineEvent, TimelineId, TweenEvent, TweenId};
use crate::field::{Offset, OffsetState, OffsetValue, Registry};
use crate::storage::{local_id_of, page_of};
use crate::timeline::{add_player, readings, schedule_channels};
use crate::tween::{Chains, OpenTween, TweenState, current};

/// How far beyond the ids of its world a dead target's may be. Pages are allocated up to there.
const SPARE_IDS: u32 = 1 << 20;

/// Every tween and timeline, with no trace of how they are stored.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedTweens {
    /// The entity that the engine has taken for itself.
    #[serde(rename = "home")]
    marker: Option<Entity>,
    last_serial: u64,
    steps: u64,
    stepped_to: Time,
    paths: Vec<SavedPath>,
    pub(super) timelines: Vec<SavedTimeline>,
    /// In order of serial, as are the players.
    pub(super) tweens: Vec<SavedTween>,
    pub(super) players: Vec<SavedPlayer>,
    pub(super) offsets: Vec<SavedOffset>,
    /// The chained tweens that start with the next step.
    held_over: Vec<u64>,
    /// Version 1 lacks this, and its chains show it well enough.
    #[serde(default)]
    may_join: bool,
    events: Events,
    /// Those of calls since the last step.
    pending: Events,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedOffset {
    /// The entity, the serial of the tween or timeline, and which of its fields.
    key: (Entity, u64, u32),
    pub(super) field: FieldName,
    offset: SavedValue,
    /// The value beneath it, and the value that it left.
    pub(super) laid: Option<(SavedValue, SavedValue)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Events {
    tweens: Vec<TweenEvent>,
    timelines: Vec<TimelineEvent>,
}

impl Events {
    /// In the order that a step reports them, and with no hints in their handles.
    fn new(mut tweens: Vec<TweenEvent>, mut timelines: Vec<TimelineEvent>) -> Self {
        tweens.sort_by_key(|event| (event.time, event.tween));
        timelines.sort_by_key(|event| (event.time, event.timeline));
        tweens.iter_mut().for_each(|e| e.tween = TweenId::unplaced(e.tween.serial));
        timelines.iter_mut().for_each(|e| e.timeline = TimelineId::unplaced(e.timeline.serial));
        Self { tweens, timelines }
    }
}

impl SavedTweens {
    /// Describes `tweens`. Fields go by the names that `registry` has for them.
    pub fn of(tweens: &Tweens, world: &World, clocks: &Clocks, registry: &Registry) -> Self {
        let mut copy = TweenSnapshot::default();
        copy.take(tweens, world, &Serial);
        let TweenSnapshot { mut state, marker, loss, tween_events, timeline_events } = copy;
        if let Some(reason) = loss {
            state.cancel_everything(clocks, reason);
        }
        let (describer, table) = (&mut Describer::new(registry), &state.fields);

        let mut tweens = Vec::from_iter(state.pages.iter().flat_map(|page| page.all_tweens()));
        tweens.sort_unstable_by_key(|&(id, _)| id);
        let tweens = Vec::from_iter(tweens.into_iter().map(|(id, tween)| {
            let page = &state.pages[id.page as usize];
            SavedTween::of(
                &current(page, tween),
                page.entity(tween.local_id),
                clocks,
                table,
                describer,
            )
        }));

        // Channels and offsets on dead entities linger until they are noticed, and mean nothing.
        let lives = |entity| world.contains(entity);
        let (mut players, mut timelines) = (Vec::from_iter(state.players()), Table::default());
        players.sort_unstable_by_key(|player| player.id);
        let players = Vec::from_iter(players.into_iter().map(|player| {
            let readings = readings(&state.pages, player, clocks, lives);
            let wake = state.pages[player.id.page as usize].player_wakes.get(player.id.slot);
            SavedPlayer::of(player, &readings, wake, clocks, &mut timelines, describer)
        }));

        let mut offsets = Vec::new();
        for page in &state.pages {
            for (_, &Offset { serial, index, entity, field, value, .. }) in
                page.offsets.records.iter()
            {
                let (key, field) = ((entity, serial, index), table[field]);
                let saved = |raw| SavedValue::of(field.kind(), raw);
                let laid = (value.state == OffsetState::Applied)
                    .then(|| (saved(value.beneath), saved(value.left)));
                offsets.push(SavedOffset {
                    key,
                    field: describer.field(field),
                    offset: saved(value.offset),
                    laid,
                });
            }
        }
        offsets.retain(|offset| lives(offset.key.0));
        offsets.sort_unstable_by_key(|offset| offset.key);

        Self {
            marker,
            last_serial: state.last_serial,
            steps: state.steps,
            stepped_to: state.stepped_to,
            paths: std::mem::take(&mut describer.paths).into_entries(),
            timelines: timelines.into_entries(),
            tweens,
            players,
            offsets,
            may_join: state.chains.may_join,
            held_over: state.chains.held_over.iter().map(|id| id.serial).collect(),
            events: Events::new(tween_events, timeline_events),
            pending: Events::new(state.output.tween_events, state.output.timeline_events),
        }
    }

    /// Lays out what this describes, for a world that has issued `ids` entity ids, of which some `lives`.
    ///
    /// # Errors
    /// If a field or an ease is not in `registry`, or no engine could have been in this state.
    pub fn load(
        &self,
        ids: u32,
        lives: &dyn Fn(Entity) -> bool,
        clocks: &Clocks,
        registry: &Registry,
    ) -> Result<TweenSnapshot, Fault> {
        let mut state = State::default();
        state.last_serial = counter(self.last_serial)?;
        state.steps = counter(self.steps)?;
        state.stepped_to = self.stepped_to.check().map_err(Fault::invalid)?;
        let world = &mut World::new();
        let mut loader = Loader {
            session: Session::between_steps(&mut state, world, clocks),
            resolver: Resolver::new(registry, &self.paths)?,
            ids: ids.saturating_add(SPARE_IDS),
            lives,
            places: Vec::new(),
        };
        for tween in &self.tweens {
            loader
                .add_tween(tween)
                .map_err(|fault| fault.within(format_args!("tween {}", tween.serial)))?;
        }
        loader.add_players(self)?;
        loader.link(self)?;
        self.offsets.iter().try_for_each(|offset| loader.add_offset(offset))?;

        state.output.tween_events.clone_from(&self.pending.tweens);
        state.output.timeline_events.clone_from(&self.pending.timelines);
        let (tween_events, timeline_events) =
            (self.events.tweens.clone(), self.events.timelines.clone());
        Ok(TweenSnapshot { state, marker: self.marker, loss: None, tween_events, timeline_events })
    }
}

struct Loader<'a> {
    session: Session<'a>,
    resolver: Resolver<'a>,
    /// No page is made for an entity id from here on.
    ids: u32,
    lives: &'a dyn Fn(Entity) -> bool,
    places: Vec<(u64, (u32, u32))>,
}

impl Loader<'_> {
    fn add_tween(&mut self, saved: &SavedTween) -> Result<(), Fault> {
        let state =
            saved.load(self.session.clocks, &mut self.session.state.fields, &mut self.resolver)?;
        require(
            has_room_for(&self.session, saved.target, self.ids),
            "its target cannot have existed",
        )?;
        self.session.admit(saved.target);
        let mut page = self.session.page(page_of(saved.target));
        let is_rival = |other: &TweenState| {
            state
                .fields()
                .any(|field| other.owns_any(page.fields, page.fields[field.field], field.owned))
        };
        let is_contested =
            page.page.owners(state.local_id).any(|slot| is_rival(&page.page.tweens[slot]));
        require(!is_contested, "it owns a scalar that another tween owns")?;
        // Closing a tween is what gives it its lanes and its wake.
        let tween = OpenTween::add(&mut page, state);
        self.places.push((tween.id.serial, (tween.id.page, tween.id.slot)));
        tween.close();
        Ok(())
    }

    fn add_players(&mut self, saved: &SavedTweens) -> Result<(), Fault> {
        let (mut timelines, lives, ids) = (Timelines::new(&saved.timelines), self.lives, self.ids);
        for saved in &saved.players {
            let (player, readings) = saved
                .load(self.session.clocks, &mut timelines, &mut self.resolver)
                .map_err(|fault| fault.within(format_args!("timeline {}", saved.serial)))?;
            // A tween on a dead holder of a target's id would have been cancelled as the timeline started.
            let lives =
                |session: &Session<'_>, target| lives(target) && has_room_for(session, target, ids);
            let id = add_player(&mut self.session, player, &readings, lives);
            if let Some(player) = self.session.state.player(id).cloned() {
                schedule_channels(&mut self.session, &player, None);
            }
            self.places.push((id.serial, (id.page, id.slot)));
        }
        Ok(())
    }

    /// Joins the chains, now that everything has its place.
    fn link(&mut self, saved: &SavedTweens) -> Result<(), Fault> {
        let are_issued = self.places.iter().all(|&(serial, _)| serial <= saved.last_serial);
        let directory = Directory::new(std::mem::take(&mut self.places)).filter(|_| are_issued);
        let directory =
            directory.ok_or(Fault::invalid("a handle is in use twice, or not issued"))?;
        let handle = |serial: &u64| TweenId::unplaced(*serial).redirected(&directory);
        for tween in saved.tweens.iter().filter(|tween| !tween.successors.is_empty()) {
            let mut successors = Vec::from_iter(tween.successors.iter().map(handle));
            successors.sort_unstable();
            self.session.edit(handle(&tween.serial), |tween| {
                tween.state.extras.get_or_insert_default().successors = successors;
            });
        }
        let mut all = Vec::from_iter(saved.tweens.iter().flat_map(|tween| &tween.successors));
        all.sort_unstable();
        self.session.state.chains.may_join =
            saved.may_join || all.windows(2).any(|pair| pair[0] == pair[1]);
        Chains::read_news(&mut self.session);
        self.session.state.chains.held_over = saved.held_over.iter().map(handle).collect();
        self.session.state.directory = directory;
        Ok(())
    }

    fn add_offset(&mut self, saved: &SavedOffset) -> Result<(), Fault> {
        let (entity, serial, index) = saved.key;
        let field = self.resolver.field(&saved.field)?;
        let mut value =
            OffsetValue { offset: saved.offset.load(field.kind())?, ..OffsetValue::default() };
        if let Some((beneath, left)) = &saved.laid {
            value.beneath = beneath.load(field.kind())?;
            value.left = left.load(field.kind())?;
            value.state = OffsetState::Applied;
        }
        if !(self.lives)(entity) {
            return Ok(());
        }
        let state = &mut *self.session.state;
        let tween = state.tween(state.locate(TweenId::unplaced(serial))).map(|tween| tween.group);
        let player = state.player(state.locate_timeline(TimelineId::unplaced(serial)));
        let is_known = state
            .pages
            .get(page_of(entity) as usize)
            .is_some_and(|page| page.entities.contains(entity));
        let group = tween.or(player.map(|player| player.group)).filter(|_| is_known);
        let group = group
            .ok_or(Fault::invalid("an offset belongs to no tween or timeline on its entity"))?;
        let offset =
            Offset::new(entity, (serial, index), (state.fields.add(field), field.kind()), group);
        self.session.state.pages[page_of(entity) as usize].offsets.entry(offset).value = value;
        Ok(())
    }
}

/// Whether the page of `entity` can be made, and has no tweens on another holder of its id.
fn has_room_for(session: &Session<'_>, entity: Entity, ids: u32) -> bool {
    let page = session.state.pages.get(page_of(entity) as usize);
    entity.id() < ids
        && page.is_none_or(|page| {
            page.entities.contains(entity) || page.tweens.first(local_id_of(entity)).is_none()
        })
}
