//! The description of the whole engine, and laying one out again.
//!
//! Both directions work on a [`TweenSnapshot`] beside an empty world, so neither can disturb the
//! real one.

use std::collections::BTreeSet;

use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tempora_core::internal::saving::{Fault, Table, counter, require};
use tempora_core::{Clocks, Time};
use tempora_schedule::Serial;

use super::session::{Session, State};
use super::{TweenSnapshot, Tweens};
use crate::event::{Output, TimelineEvent, TimelineId, TweenEvent, TweenId};
use crate::field::Registry;
use crate::lanes::PageLanes;
use crate::layers::{Layer, LayerKey};
use crate::motion::SavedPath;
use crate::page::{Page, Run, SavedTween, page_of};
use crate::saved::{Describer, Directory, FieldName, Resolver, SavedValue};
use crate::timeline::{Player, SavedPlayer, SavedTimeline, Timelines};

/// How far beyond the ids of its world a dead target's may be. Pages are allocated up to there.
const SPARE_IDS: u32 = 1 << 20;

/// Every tween and timeline, with no trace of how they are stored. For the `tempora` crate.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedTweens {
    /// The entity that the engine has taken for itself.
    home: Option<Entity>,
    last_serial: u64,
    steps: u64,
    stepped_to: Time,
    paths: Vec<SavedPath>,
    timelines: Vec<SavedTimeline>,
    /// In order of serial, as are the players.
    tweens: Vec<SavedTween>,
    players: Vec<SavedPlayer>,
    offsets: Vec<SavedOffset>,
    /// The chained tweens that start with the next step.
    held_over: Vec<u64>,
    events: Events,
    /// Those of calls since the last step.
    pending: Events,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedOffset {
    key: LayerKey,
    field: FieldName,
    offset: SavedValue,
    /// The value beneath it, and the value that it left.
    laid: Option<(SavedValue, SavedValue)>,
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
        tweens.snapshot(world, &mut copy, &Serial);
        let TweenSnapshot { mut state, mut lanes, home, tween_events, timeline_events } = copy;
        if home.is_none() {
            state.cancel_everything(clocks);
        }
        state.layers.update(&mut state.output.offsets);

        let mut describer = Describer::new(registry);
        let mut ids: Vec<_> = state.pages.iter().flat_map(Page::tweens).map(|(id, _)| id).collect();
        ids.sort_unstable();
        let world = &mut World::new();
        let mut session =
            Session { state: &mut state, lanes: &mut lanes, world, clocks, in_step: false };
        let tweens = Vec::from_iter(ids.into_iter().filter_map(|id| {
            session.page(id.page).view(id).map(|run| SavedTween::of(&run, clocks, &mut describer))
        }));

        let local = state.pages.iter().flat_map(|page| page.players.iter());
        let mut players: Vec<_> = local.chain(state.shared.iter()).collect();
        players.sort_unstable_by_key(|player| player.id);
        let mut timelines = Table::default();
        let describe = |player: &Player| {
            let is_alone = state.shared.get(player.id).is_none();
            SavedPlayer::of(player, is_alone, clocks, &mut timelines, &mut describer)
        };
        let players = players.into_iter().map(describe).collect();

        let offsets = state.layers.0.iter().map(|(&key, layer)| {
            let value = |raw| SavedValue::of(layer.field.kind(), raw);
            let laid = layer.laid.map(|(beneath, left)| (value(beneath), value(left)));
            let field = describer.field(layer.field);
            SavedOffset { key, field, offset: value(layer.offset), laid }
        });
        Self {
            home,
            last_serial: state.last_serial,
            steps: state.steps,
            stepped_to: state.stepped_to,
            offsets: offsets.collect(),
            paths: describer.paths.into_entries(),
            timelines: timelines.into_entries(),
            tweens,
            players,
            held_over: state.chains.held_over.iter().map(|id| id.serial).collect(),
            events: Events::new(tween_events, timeline_events),
            pending: Events::new(state.output.tween_events, state.output.timeline_events),
        }
    }

    /// Lays out what this describes, for a world that has issued `ids` entity ids.
    ///
    /// # Errors
    /// If a field or an ease is not in `registry`, or no engine could have been in this state.
    pub fn load(
        &self,
        ids: u32,
        clocks: &Clocks,
        registry: &Registry,
    ) -> Result<TweenSnapshot, Fault> {
        let is_empty = self.tweens.is_empty() && self.players.is_empty() && self.offsets.is_empty();
        require(self.home.is_some() || is_empty, "there are tweens, and no entity to hold them")?;
        let mut state = State {
            last_serial: counter(self.last_serial)?,
            steps: counter(self.steps)?,
            stepped_to: self.stepped_to.check().map_err(Fault::invalid)?,
            ..State::default()
        };
        let (mut lanes, world) = (Vec::new(), &mut World::new());
        let session =
            Session { state: &mut state, lanes: &mut lanes, world, clocks, in_step: false };
        let resolver = Resolver::new(registry, &self.paths)?;
        let ids = ids.saturating_add(SPARE_IDS);
        let mut loader = Loader { session, resolver, ids, places: Vec::new() };
        loader.add_tweens(self)?;
        loader.add_players(self)?;
        loader.link(self)?;

        for SavedOffset { key, field, offset, laid } in &self.offsets {
            let field = registry.field(field)?;
            let value = |saved: &SavedValue| saved.load(field.kind());
            let laid = laid.as_ref().map(|(a, b)| value(a).and_then(|a| Ok((a, value(b)?))));
            let layer = Layer { field, offset: value(offset)?, laid: laid.transpose()? };
            state.layers.0.insert(*key, layer);
        }
        // This also drops the starts that laying out has reported.
        state.output = Output {
            tween_events: self.pending.tweens.clone(),
            timeline_events: self.pending.timelines.clone(),
            ..Output::default()
        };
        let (tween_events, timeline_events) =
            (self.events.tweens.clone(), self.events.timelines.clone());
        Ok(TweenSnapshot { state, lanes, home: self.home, tween_events, timeline_events })
    }
}

struct Loader<'a> {
    session: Session<'a>,
    resolver: Resolver<'a>,
    /// No page is made for an entity id from here on.
    ids: u32,
    places: Vec<(u64, (u32, u32))>,
}

impl Loader<'_> {
    fn add_tweens(&mut self, saved: &SavedTweens) -> Result<(), Fault> {
        let followers = saved.tweens.iter().flat_map(|tween| &tween.followers);
        let followers: BTreeSet<_> = followers.chain(&saved.held_over).collect();
        for tween in &saved.tweens {
            let is_chained = !tween.followers.is_empty() || followers.contains(&tween.serial);
            let run = tween.load(self.session.clocks, &mut self.resolver);
            run.and_then(|run| self.add_tween(run, is_chained))
                .map_err(|fault| fault.within(format_args!("tween {}", tween.serial)))?;
        }
        Ok(())
    }

    fn add_tween(&mut self, run: Run, is_chained: bool) -> Result<(), Fault> {
        require(self.has_room_for(run.target), "its target cannot have existed")?;
        self.adopt(run.target);
        run.strands.iter().for_each(|strand| self.session.state.note_component(strand.part.field));
        let id = self.session.page(page_of(run.target)).settle(run, is_chained)?;
        self.places.push((id.serial, (id.page, id.slot)));
        Ok(())
    }

    fn add_players(&mut self, saved: &SavedTweens) -> Result<(), Fault> {
        let mut timelines = Timelines::new(&saved.timelines);
        for saved in &saved.players {
            let mut player = saved
                .load(self.session.clocks, &mut timelines, &mut self.resolver)
                .map_err(|fault| fault.within(format_args!("timeline {}", saved.serial)))?;
            player.timeline.fields().iter().for_each(|&f| self.session.state.note_component(f));
            let mut id = player.id;
            if let Some(page) = self.page_for(&player).filter(|_| saved.is_alone) {
                player.targets().for_each(|target| self.adopt(target));
                player.id.page = page;
                id = self.session.state.pages[page as usize].players.insert(player);
            } else {
                self.session.state.shared.insert(player);
            }
            self.places.push((id.serial, (id.page, id.slot)));
        }
        Ok(())
    }

    /// Joins the chains, now that everything has its place.
    fn link(self, saved: &SavedTweens) -> Result<(), Fault> {
        let Self { mut session, places, .. } = self;
        let are_issued = places.iter().all(|&(serial, _)| serial <= saved.last_serial);
        let directory = Directory::new(places).filter(|_| are_issued);
        let directory =
            directory.ok_or(Fault::invalid("a handle is in use twice, or not issued"))?;
        let handle = |serial: &u64| TweenId::unplaced(*serial).redirected(&directory);
        for tween in saved.tweens.iter().filter(|tween| !tween.followers.is_empty()) {
            let followers = tween.followers.iter().map(handle).collect();
            session.edit(handle(&tween.serial), |_, run| run.followers = followers);
        }
        session.follow_chains();
        session.state.chains.held_over = saved.held_over.iter().map(handle).collect();
        session.state.directory = directory;
        Ok(())
    }

    /// The page that holds all the targets of `player`, if their cells are free.
    fn page_for(&self, player: &Player) -> Option<u32> {
        let mut targets: SmallVec<[Entity; 4]> = player.targets().collect();
        targets.sort_unstable();
        let index = page_of(*targets.first()?);
        let page = self.session.state.pages.get(index as usize);
        let is_free = |&target: &Entity| {
            page_of(target) == index
                && self.has_room_for(target)
                && page.is_none_or(|page| page.players.slot_at(target).is_none())
        };
        let are_distinct = targets.is_sorted_by(|a, b| a.id() < b.id());
        (are_distinct && targets.iter().all(is_free)).then_some(index)
    }

    /// Whether the cell of `entity` can be made, and has no tweens on another holder of its id.
    fn has_room_for(&self, entity: Entity) -> bool {
        let page = self.session.state.pages.get(page_of(entity) as usize);
        entity.id() < self.ids
            && page.is_none_or(|page| page.knows(entity) || page.tweens_at(entity).next().is_none())
    }

    fn adopt(&mut self, entity: Entity) {
        let pages = &mut self.session.state.pages;
        pages.extend((pages.len() as u32..=page_of(entity)).map(Page::new));
        self.session.lanes.resize_with(pages.len(), PageLanes::default);
        pages[page_of(entity) as usize].adopt(entity);
    }
}

/// Finding what a handle from before a load names.
impl State {
    #[inline]
    pub(super) fn holds(&self, id: TweenId) -> bool {
        self.pages.get(id.page as usize).is_some_and(|page| page.contains(id))
    }

    #[inline]
    pub(super) fn locate(&self, id: TweenId) -> TweenId {
        if self.holds(id) { id } else { id.redirected(&self.directory) }
    }

    pub(super) fn locate_timeline(&self, id: TimelineId) -> TimelineId {
        if self.player(id).is_some() { id } else { id.redirected(&self.directory) }
    }
}
