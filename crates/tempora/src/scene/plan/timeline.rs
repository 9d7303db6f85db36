//! Timelines whose targets are entries, to be built once those have entities.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use hecs::Entity;
use tempora_assets::document::{PlaybackDoc, Step, TimelineDoc};
use tempora_assets::limits;
use tempora_core::{Ease, Group, Name, Plays, Time, UnknownName};
use tempora_tween::{Anchor, At, Child, Playback, Slot, Target, Targets, Timeline, TimelineDef};

use super::cast::{Cast, Need};
use super::table::Table;
use super::tween::TweenPlan;
use super::{Scope, named_section, values};
use crate::scene::dice::{Dice, Draw};
use crate::scene::fault::{Blame, Budget, Fault, Origin, Result, each, require};

/// A timeline, or a group within one.
#[derive(PartialEq)]
pub(in crate::scene) struct TimelinePlan {
    /// Has the settings, and no children.
    empty: TimelineDef,
    steps: Vec<StepPlan>,
    target: Option<usize>,
    demands: Demands,
}

#[derive(PartialEq)]
struct StepPlan {
    at: At,
    /// An entry, if it names one.
    target: Option<usize>,
    action: Action,
}

#[derive(PartialEq)]
enum Action {
    /// The same for any target.
    Plain(Child),
    Tween(Box<TweenPlan>, Dice),
    Play(Name),
    Burst(Name, u32),
    Group(Arc<TimelinePlan>),
}

/// What steps ask of the limits, and of a target that they leave to whoever plays them.
#[derive(Clone, Default, PartialEq)]
struct Demands {
    needs: BTreeSet<Need>,
    fixed_size: usize,
    size_per_target: usize,
    depth: usize,
}

impl Demands {
    fn of_leaf(needs: impl IntoIterator<Item = Need>, size_per_target: usize) -> Self {
        Self { needs: needs.into_iter().collect(), size_per_target, ..Self::default() }
    }

    fn size(&self, targets: usize) -> usize {
        self.fixed_size.saturating_add(self.size_per_target.saturating_mul(targets))
    }

    fn add(&mut self, other: Self) {
        self.needs.extend(other.needs);
        self.fixed_size = self.fixed_size.saturating_add(other.fixed_size).saturating_add(1);
        self.size_per_target = self.size_per_target.saturating_add(other.size_per_target);
        self.depth = self.depth.max(other.depth + 1);
    }
}

impl TimelinePlan {
    /// Steps with no target are aimed at the first slot.
    pub(in crate::scene) fn build<'a>(
        &self,
        entities: impl Fn(usize) -> &'a [Entity],
    ) -> Result<Timeline> {
        self.def(&[Slot(0).into()], &entities).build().or_else(|error| {
            let inside = |fault: Result<_>, &index| fault.in_item(index).in_field("steps");
            error.child().iter().rev().fold(Err(Fault::new(error.cause())), inside)
        })
    }

    fn def<'a>(&self, outer: &[Target], entities: &dyn Fn(usize) -> &'a [Entity]) -> TimelineDef {
        let targets_of = |entry| entities(entry).iter().map(|&entity| entity.into()).collect();
        let own: Option<Vec<_>> = self.target.map(targets_of);
        self.steps.iter().fold(self.empty.clone(), |def, StepPlan { at, target, action }| {
            let named: Option<Vec<_>> = target.map(targets_of);
            let targets = named.as_deref().or(own.as_deref()).unwrap_or(outer);
            let on_each = |cue: &dyn Fn(Target) -> Child| match *targets {
                [target] => cue(target),
                _ => targets
                    .iter()
                    .copied()
                    .map(cue)
                    .fold(TimelineDef::parallel(), TimelineDef::then)
                    .into(),
            };
            let child = match action {
                Action::Plain(child) => child.clone(),
                Action::Tween(plan, dice) => {
                    let tween = plan.on(Targets::from(targets), *dice, Time::ZERO);
                    plan.stagger
                        .into_iter()
                        .fold(tween, |tween, stagger| tween.stagger(stagger))
                        .into()
                }
                Action::Play(clip) => on_each(&|target| Child::play_clip(target, clip)),
                Action::Burst(emitter, count) => {
                    on_each(&|target| Child::burst(target, emitter, *count))
                }
                Action::Group(group) => group.def(targets, entities).into(),
            };
            def.at(at.clone(), child)
        })
    }
}

/// A scene's named timelines.
pub(super) struct Timelines {
    pub(super) plans: Vec<(Origin, Arc<TimelinePlan>)>,
    pub(super) names: Table<usize>,
}

impl Timelines {
    pub(super) fn new(scope: &Scope<'_>, cast: &mut Cast) -> Result<Self> {
        let docs: Vec<_> = named_section(scope.loaded, "timelines", |doc| &doc.timelines).collect();
        let mut names = Table::new("timeline");
        for (index, &(origin, name, _)) in docs.iter().enumerate() {
            names.insert(name, index).at(origin)?;
        }
        let mut reader = Reader {
            scope,
            cast,
            docs: &docs,
            names: &names,
            done: vec![None; docs.len()],
            open: Vec::new(),
            depth: 0,
            budget: Budget::new("the number of steps in all timelines", limits::TIMELINE_STEPS),
        };
        let plans = (0..docs.len()).map(|index| Ok((docs[index].0, reader.named(index)?)));
        Ok(Self { plans: plans.collect::<Result<_>>()?, names })
    }

    /// A playing by an entry, or by the scene.
    pub(super) fn playback(
        &self,
        doc: &PlaybackDoc,
        player: Option<usize>,
        scope: &Scope<'_>,
        cast: &mut Cast,
    ) -> Result<PlaybackPlan> {
        let timeline = *self.names.get(&doc.timeline).in_field("timeline")?;
        for need in &self.plans[timeline].1.demands.needs {
            let lacking = "this timeline has steps with no `target`, so only an entity can play it";
            cast.meet(player.ok_or_else(|| Fault::new(lacking))?, need, scope)?;
        }
        let group = match &doc.group {
            Some(name) => scope.staged.clocks.group(name).in_field("group")?,
            None => player.map_or(Group::DEFAULT, |player| cast.entries[player].role.group),
        };
        let (offset, speed) = (
            values::time(&doc.offset).in_field("offset")?,
            values::speed(&doc.speed).in_field("speed")?,
        );
        Ok(PlaybackPlan {
            name: doc.timeline.clone(),
            timeline,
            offset,
            speed,
            group,
            paused: doc.paused,
        })
    }

    pub(super) fn size(&self, playback: &PlaybackPlan) -> usize {
        self.plans[playback.timeline].1.demands.size(1).max(1)
    }
}

#[derive(PartialEq)]
pub(in crate::scene) struct PlaybackPlan {
    pub(in crate::scene) name: Name,
    timeline: usize,
    offset: Draw<Time>,
    speed: Draw<f64>,
    group: Group,
    paused: bool,
}

impl PlaybackPlan {
    pub(in crate::scene) fn of(
        &self,
        timelines: &[Timeline],
        player: Option<Entity>,
        dice: Dice,
    ) -> Playback {
        let timeline = &timelines[self.timeline];
        let playback = timeline.on(player.filter(|_| timeline.slots() > 0)).group(self.group);
        let playback =
            playback.offset(self.offset.get(dice, "offset")).speed(self.speed.get(dice, "speed"));
        if self.paused { playback.paused() } else { playback }
    }
}

struct Reader<'a> {
    scope: &'a Scope<'a>,
    cast: &'a mut Cast,
    docs: &'a [(Origin, &'a Name, &'a TimelineDoc)],
    names: &'a Table<usize>,
    done: Vec<Option<Arc<TimelinePlan>>>,
    /// The named timelines that led here.
    open: Vec<usize>,
    /// The timelines and groups that led here.
    depth: usize,
    budget: Budget,
}

/// What a group passes down to its steps.
struct Context<'a> {
    target: Option<usize>,
    labels: &'a mut HashSet<Name>,
    dice: Dice,
}

impl Reader<'_> {
    fn named(&mut self, index: usize) -> Result<Arc<TimelinePlan>> {
        if let Some(plan) = &self.done[index] {
            return Ok(plan.clone());
        }
        let (origin, name, doc) = self.docs[index];
        require(
            !self.open.contains(&index),
            format_args!("the timeline {name:?} would be inside itself"),
        )?;
        require(doc.at.is_none(), "only a step has a position").in_field("at").at(origin)?;
        self.open.push(index);
        let dice = self.scope.dice(origin).of(name);
        let context = Context { target: None, labels: &mut HashSet::new(), dice };
        let plan = Arc::new(self.group(doc, TimelineDef::new(), context).at(origin)?);
        self.open.pop();

        self.budget.spend(1, plan.demands.size(1)).at(origin)?;
        // As many targets as there will be, since a stagger's length depends on that.
        let ids = 0..plan.demands.fixed_size as u64;
        let targets: Vec<_> = ids.filter_map(|id| Entity::from_bits(1 << 32 | id)).collect();
        let entities =
            |entry: usize| &targets[..self.cast.entries[entry].role.total.min(targets.len())];
        plan.build(entities).at(origin)?;
        Ok(self.done[index].insert(plan).clone())
    }

    fn group(
        &mut self,
        doc: &TimelineDoc,
        empty: TimelineDef,
        outer: Context<'_>,
    ) -> Result<TimelinePlan> {
        let too_deep = || Fault::over_limit("the nesting of timelines", limits::NESTING);
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(too_deep());
        }
        let target = self.target(doc.target.as_ref())?;
        let fixed_size = target.map_or(0, |entry| self.cast.entries[entry].role.total);
        let mut demands = Demands { fixed_size, ..Demands::default() };
        let steps = each("steps", doc.steps.iter().enumerate(), |(index, step)| {
            let context = Context {
                target: target.or(outer.target),
                labels: outer.labels,
                dice: outer.dice.nth(index),
            };
            let (step, own) = self.step(step, context)?;
            demands.add(own);
            Ok(step)
        })?;
        self.depth -= 1;
        if demands.depth > limits::NESTING {
            return Err(too_deep());
        }

        let mut empty = empty
            .plays(doc.plays.0)
            .repeat_delay(doc.repeat_delay.check().in_field("repeat_delay")?);
        if let Some(duration) = doc.default_duration {
            empty = empty.default_duration(duration.check().in_field("default_duration")?);
        }
        if let Some(name) = &doc.default_ease {
            let ease: Ease = self.scope.registry.ease(name).in_field("default_ease")?;
            empty = empty.default_ease(ease);
        }
        Ok(TimelinePlan {
            empty: if doc.yoyo { empty.yoyo() } else { empty },
            steps,
            target,
            demands,
        })
    }

    fn step(&mut self, step: &Step, context: Context<'_>) -> Result<(StepPlan, Demands)> {
        let (at, target) = match step {
            Step::Tween(doc) => (&doc.at, doc.target.as_ref()),
            Step::Play(doc) => (&doc.at, doc.target.as_ref()),
            Step::Burst(doc) => (&doc.at, doc.target.as_ref()),
            Step::Wait(doc) => (&doc.at, None),
            Step::Call(doc) | Step::Label(doc) | Step::Timeline(doc) => (&doc.at, None),
            Step::Sequence(doc) | Step::Together(doc) => (&doc.at, None),
            _ => (&None, None),
        };
        let at = position(at.as_deref().unwrap_or_default(), context.labels).in_field("at")?;
        let target = self.target(target)?;
        let aim = target.or(context.target);
        let (action, mut demands) = self.action(step, context)?;
        if let Some(entry) = aim {
            for need in std::mem::take(&mut demands.needs) {
                self.cast.meet(entry, &need, self.scope)?;
            }
            demands.fixed_size = demands.size(self.cast.entries[entry].role.total);
            demands.size_per_target = 0;
        }
        if demands.size(1) > limits::TIMELINE_STEPS {
            self.budget.spend(1, demands.size(1))?;
        }
        Ok((StepPlan { at, target, action }, demands))
    }

    fn action(&mut self, step: &Step, context: Context<'_>) -> Result<(Action, Demands)> {
        let plain = |child| (Action::Plain(child), Demands::default());
        let group = |plan: Arc<TimelinePlan>| (Action::Group(plan.clone()), plan.demands.clone());
        Ok(match step {
            Step::Tween(doc) => {
                let plan = TweenPlan::new(doc, self.scope)?;
                let demands = Demands::of_leaf(
                    plan.fields().map(|field| Need::Field(field.name())),
                    plan.size(),
                );
                (Action::Tween(Box::new(plan), context.dice), demands)
            }
            Step::Wait(doc) => plain(Child::wait(doc.duration)),
            Step::Call(doc) => plain(Child::call(&doc.name)),
            Step::Label(doc) => {
                context.labels.insert(doc.name.clone());
                plain(Child::label(&doc.name))
            }
            Step::Play(doc) => {
                let clip = self.scope.art.clip(&doc.clip).in_field("clip")?;
                (Action::Play(clip.registered.clone()), Demands::of_leaf([Need::Animator], 1))
            }
            Step::Burst(doc) => {
                self.scope.emitters.get(&doc.emitter).in_field("emitter")?;
                let needs = [Need::Emitter(doc.emitter.clone())];
                (Action::Burst(doc.emitter.clone(), doc.count), Demands::of_leaf(needs, 1))
            }
            Step::Sequence(doc) | Step::Together(doc) => {
                let is_parallel = matches!(step, Step::Together(_));
                let own = &mut HashSet::new();
                let labels =
                    if is_parallel && doc.plays.0 == Plays::ONCE { context.labels } else { own };
                let empty = if is_parallel { TimelineDef::parallel() } else { TimelineDef::new() };
                group(Arc::new(self.group(doc, empty, Context { labels, ..context })?))
            }
            Step::Timeline(doc) => group(self.named(*self.names.get(&doc.name).in_field("name")?)?),
            _ => return Err(Fault::new("this kind of step is not supported")),
        })
    }

    fn target(&self, name: Option<&Name>) -> Result<Option<usize>> {
        name.map(|name| self.cast.names.get(name).copied()).transpose().in_field("target")
    }
}

/// Stricter than code has to be: a label must have been set, and a time must name its unit.
fn position(text: &str, labels: &HashSet<Name>) -> Result<At> {
    let at: At = text.parse()?;
    let is_bare_number =
        text.rsplit('=').next().is_some_and(|end| end.trim().parse::<f64>().is_ok());
    let is_label = matches!(at.anchor, Anchor::Label(_)) && !text.contains('=');
    require(is_label || !is_bare_number, r#"a time names its unit, as in "250ms" or "1.5s""#)?;
    match &at.anchor {
        Anchor::Label(name) if !labels.contains(name) => {
            Err(UnknownName::new("earlier label", name, labels).into())
        }
        _ => Ok(at),
    }
}
