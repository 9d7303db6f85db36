//! Timelines whose targets are entries, to be built once those have entities.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use glam::Vec2;
use hecs::Entity;
use tempora_assets::document::{PlayStep, PlaybackDoc, Step, TimelineDoc, Value};
use tempora_assets::limits;
use tempora_core::{Group, Name, Plays, Time, UnknownName};
use tempora_state::{ParamKind, PlayOptions};
use tempora_tween::{
    Anchor, At, Child, CueValue, Slot, Target, Targets, Timeline, TimelineDef, Tween,
};

use super::budget::Budget;
use super::names::{NameTable, named_section};
use super::playback::PlaybackPlan;
use super::scope::Scope;
use super::targets::{TargetCheck, TargetNeed};
use super::tween::TweenPlan;
use super::values;
use crate::scene::error::{ErrorContext, Origin, Result, SceneError, all, each, require};
use crate::scene::faults::{Faults, Planned};
use crate::scene::variation::VariationSeed;

/// A timeline, or a group within one.
#[derive(PartialEq)]
pub(in crate::scene) struct TimelinePlan {
    /// Has the settings, and no children.
    template: TimelineDef,
    steps: Vec<StepPlan>,
    target: Option<usize>,
    requirements: Requirements,
}

#[derive(PartialEq)]
struct StepPlan {
    at: At,
    /// An entry, if it names one.
    target: Option<usize>,
    action: StepAction,
}

#[derive(PartialEq)]
enum StepAction {
    /// The same for any target.
    Plain(Child),
    Tween(Box<TweenPlan>, VariationSeed),
    Play(Name, PlayOptions),
    SetParam(Name, CueValue),
    Trigger(Name),
    Enter(Name),
    Burst(Name, u32),
    Group(Arc<TimelinePlan>),
}

/// What steps ask of the limits, and of a target that they leave to whoever plays them.
#[derive(Clone, Default, PartialEq)]
struct Requirements {
    needs: BTreeSet<TargetNeed>,
    /// How many steps there are once each is repeated for every copy of its named target.
    fixed_size: usize,
    /// How many more steps each of the player's targets adds.
    size_per_target: usize,
    depth: usize,
}

impl Requirements {
    fn of_leaf(needs: impl IntoIterator<Item = TargetNeed>, size_per_target: usize) -> Self {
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
    /// What stands in for a timeline that has faults.
    fn blank() -> Arc<Self> {
        let (steps, target, requirements) = Default::default();
        Arc::new(Self { template: TimelineDef::new(), steps, target, requirements })
    }

    /// Steps with no target are aimed at the first slot.
    pub(in crate::scene) fn build<'a>(
        &self,
        entities: impl Fn(usize) -> &'a [Entity],
    ) -> Result<Timeline> {
        self.def(&[Slot(0).into()], &entities).build().or_else(|error| {
            let inside = |error: Result<_>, &index| error.in_item(index).in_field("steps");
            error.child().iter().rev().fold(Err(SceneError::new(error.cause())), inside)
        })
    }

    /// `outer` are the targets of the steps for which neither they nor this timeline name any.
    fn def<'a>(&self, outer: &[Target], entities: &dyn Fn(usize) -> &'a [Entity]) -> TimelineDef {
        let targets_of = |entry| entities(entry).iter().map(|&entity| entity.into()).collect();
        let own: Option<Vec<_>> = self.target.map(targets_of);
        self.steps.iter().fold(self.template.clone(), |def, StepPlan { at, target, action }| {
            let named: Option<Vec<_>> = target.map(targets_of);
            let targets = named.as_deref().or(own.as_deref()).unwrap_or(outer);
            let on_each = |cue: &dyn Fn(Target) -> Child| match *targets {
                [target] => cue(target),
                _ => {
                    let cues = targets.iter().copied().map(cue);
                    cues.fold(TimelineDef::parallel(), TimelineDef::then).into()
                }
            };
            let child = match action {
                StepAction::Plain(child) => child.clone(),
                StepAction::Tween(plan, seed) => {
                    let tween = plan.on(Targets::from(targets), *seed, Time::ZERO);
                    plan.stagger.into_iter().fold(tween, Tween::stagger).into()
                }
                StepAction::Play(clip, options) => {
                    on_each(&|target| Child::play_clip_with(target, clip, *options))
                }
                StepAction::SetParam(param, value) => {
                    on_each(&|target| Child::set_param(target, param, *value))
                }
                StepAction::Trigger(param) => on_each(&|target| Child::trigger(target, param)),
                StepAction::Enter(state) => on_each(&|target| Child::enter(target, state)),
                StepAction::Burst(emitter, count) => {
                    on_each(&|target| Child::burst(target, emitter, *count))
                }
                StepAction::Group(group) => group.def(targets, entities).into(),
            };
            def.at(at.clone(), child)
        })
    }
}

/// A scene's named timelines.
pub(super) struct TimelinePlans {
    pub(super) plans: Vec<(Origin, Arc<TimelinePlan>)>,
    pub(super) names: NameTable<usize>,
}

impl TimelinePlans {
    pub(super) fn new(
        scope: &Scope<'_>,
        targets: &mut TargetCheck,
        faults: &mut Faults<'_>,
    ) -> Planned<Self> {
        let docs: Vec<_> = named_section(scope.loaded, "timelines", |doc| &doc.timelines).collect();
        let mut names = NameTable::new("timeline");
        for (index, &(origin, name, _)) in docs.iter().enumerate() {
            faults.keep(names.insert(name, index).at(origin))?;
        }
        let mut planner = Planner {
            scope,
            targets,
            docs: &docs,
            names: &names,
            done: vec![None; docs.len()],
            open: Vec::new(),
            depth: 0,
            budget: Budget::new("the number of steps in all timelines", limits::TIMELINE_STEPS),
        };
        let plans = docs.iter().enumerate().map(|(index, &(origin, ..))| {
            // One that has lost a `target` would ask the wrong things of whoever plays it.
            let plan = faults.keep(planner.named(index))?.filter(|_| !faults.is_damaged(origin));
            Ok((origin, plan.unwrap_or_else(TimelinePlan::blank)))
        });
        Ok(Self { plans: plans.collect::<Planned<_>>()?, names })
    }

    /// Plans an item of the `play` list of the entry `player`, or with `None` of the scene.
    pub(super) fn playback(
        &self,
        doc: &PlaybackDoc,
        player: Option<usize>,
        scope: &Scope<'_>,
        targets: &mut TargetCheck,
    ) -> Result<PlaybackPlan> {
        let timeline = *self.names.get(&doc.timeline).in_field("timeline")?;
        for need in &self.plans[timeline].1.requirements.needs {
            let lacking = "this timeline has steps with no `target`, so only an entity can play it";
            targets.require(player.ok_or_else(|| SceneError::new(lacking))?, need, scope)?;
        }
        let group = match &doc.group {
            Some(name) => scope.staged.clocks.group(name).in_field("group")?,
            None => player.map_or(Group::DEFAULT, |player| targets.entries[player].fixed.group),
        };

        Ok(PlaybackPlan {
            name: doc.timeline.clone(),
            timeline,
            offset: values::time(&doc.offset).in_field("offset")?,
            speed: values::speed(&doc.speed).in_field("speed")?,
            group,
            paused: doc.paused,
        })
    }

    pub(super) fn size(&self, playback: &PlaybackPlan) -> usize {
        self.plans[playback.timeline].1.requirements.size(1).max(1)
    }
}

/// Plans each named timeline once, and those that it names before it.
struct Planner<'a> {
    scope: &'a Scope<'a>,
    targets: &'a mut TargetCheck,
    docs: &'a [(Origin, &'a Name, &'a TimelineDoc)],
    names: &'a NameTable<usize>,
    /// By index in `docs`.
    done: Vec<Option<Arc<TimelinePlan>>>,
    /// The named timelines that led here.
    open: Vec<usize>,
    /// The timelines and groups that led here.
    depth: usize,
    budget: Budget,
}

/// What a group passes down to its steps.
struct Inherited<'a> {
    target: Option<usize>,
    labels: &'a mut HashSet<Name>,
    seed: VariationSeed,
}

impl Planner<'_> {
    fn named(&mut self, index: usize) -> Result<Arc<TimelinePlan>> {
        if let Some(plan) = &self.done[index] {
            return Ok(plan.clone());
        }
        let name = self.docs[index].1;
        let is_open = self.open.contains(&index);
        require(!is_open, format_args!("the timeline {name:?} would be inside itself"))?;
        self.open.push(index);
        let plan = self.checked(index);
        self.open.pop();
        // Its faults are reported once, however often it is named.
        self.done[index] = Some(plan.as_ref().map_or_else(|_| TimelinePlan::blank(), Arc::clone));
        plan
    }

    fn checked(&mut self, index: usize) -> Result<Arc<TimelinePlan>> {
        let (origin, name, doc) = self.docs[index];
        require(doc.at.is_none(), "only a step has a position").in_field("at").at(origin)?;
        let seed = self.scope.seed(origin).named(name);
        let inherited = Inherited { target: None, labels: &mut HashSet::new(), seed };
        let plan = Arc::new(self.group(doc, TimelineDef::new(), inherited).at(origin)?);

        self.budget.spend(1, plan.requirements.size(1)).at(origin)?;
        // Building the timeline checks it. It gets as many made-up entities as there will be real
        // ones, since a stagger's length depends on their number.
        let ids = 0..plan.requirements.fixed_size as u64;
        let targets: Vec<_> = ids.filter_map(|id| Entity::from_bits(1 << 32 | id)).collect();
        let entities =
            |entry: usize| &targets[..self.targets.entries[entry].fixed.total.min(targets.len())];
        plan.build(entities).at(origin)?;
        Ok(plan)
    }

    fn group(
        &mut self,
        doc: &TimelineDoc,
        template: TimelineDef,
        outer: Inherited<'_>,
    ) -> Result<TimelinePlan> {
        let too_deep = || SceneError::over_limit("the nesting of timelines", limits::NESTING);
        if self.depth == limits::NESTING {
            return Err(too_deep());
        }
        self.depth += 1;
        let named = self.target(doc.target.as_ref());
        let target = named.as_ref().ok().copied().flatten();
        let fixed_size = target.map_or(0, |entry| self.targets.entries[entry].fixed.total);
        let mut requirements = Requirements { fixed_size, ..Requirements::default() };
        let steps = each("steps", doc.steps.iter().enumerate(), |(index, step)| {
            let inherited = Inherited {
                target: target.or(outer.target.filter(|_| doc.target.is_none())),
                labels: outer.labels,
                seed: outer.seed.nth(index),
            };
            let (step, own) = self.step(step, inherited)?;
            requirements.add(own);
            Ok(step)
        });
        self.depth -= 1;
        let ease = doc.default_ease.as_ref().map(|name| self.scope.registry.ease(name));
        all! {
            _target = named;
            steps = steps;
            repeat_delay = doc.repeat_delay.check().in_field("repeat_delay");
            duration = doc.default_duration.map(Time::check).transpose().in_field("default_duration");
            ease = ease.transpose().in_field("default_ease");
        }
        if requirements.depth > limits::NESTING {
            return Err(too_deep());
        }

        let template = template.plays(doc.plays.0).repeat_delay(repeat_delay);
        let template = duration.into_iter().fold(template, TimelineDef::default_duration);
        let template = ease.into_iter().fold(template, TimelineDef::default_ease);
        Ok(TimelinePlan {
            template: if doc.yoyo { template.yoyo() } else { template },
            steps,
            target,
            requirements,
        })
    }

    fn step(&mut self, step: &Step, inherited: Inherited<'_>) -> Result<(StepPlan, Requirements)> {
        let (at, target) = match step {
            Step::Tween(doc) => (&doc.at, doc.target.as_ref()),
            Step::Play(doc) => (&doc.at, doc.target.as_ref()),
            Step::Burst(doc) => (&doc.at, doc.target.as_ref()),
            Step::SetParam(doc) => (&doc.at, doc.target.as_ref()),
            Step::Trigger(doc) => (&doc.at, doc.target.as_ref()),
            Step::Enter(doc) => (&doc.at, doc.target.as_ref()),
            Step::Wait(doc) => (&doc.at, None),
            Step::Call(doc) | Step::Label(doc) | Step::Timeline(doc) => (&doc.at, None),
            Step::Sequence(doc) | Step::Together(doc) => (&doc.at, None),
            _ => (&None, None),
        };
        let outer_target = inherited.target;
        all! {
            at = position(at.as_deref().unwrap_or_default(), inherited.labels).in_field("at");
            target = self.target(target);
            action = self.action(step, inherited);
        }
        let (target_entry, (action, mut requirements)) = (target.or(outer_target), action);
        // A step with a known target is checked against it now, and asks nothing of the player.
        if let Some(entry) = target_entry {
            for need in std::mem::take(&mut requirements.needs) {
                self.targets.require(entry, &need, self.scope)?;
            }
            requirements.fixed_size = requirements.size(self.targets.entries[entry].fixed.total);
            requirements.size_per_target = 0;
        }
        // This step is over the limit by itself, so fail here, where the error can point at it.
        if requirements.size(1) > limits::TIMELINE_STEPS {
            self.budget.spend(1, requirements.size(1))?;
        }
        Ok((StepPlan { at, target, action }, requirements))
    }

    fn action(
        &mut self,
        step: &Step,
        inherited: Inherited<'_>,
    ) -> Result<(StepAction, Requirements)> {
        let plain = |child| (StepAction::Plain(child), Requirements::default());
        let group =
            |plan: Arc<TimelinePlan>| (StepAction::Group(plan.clone()), plan.requirements.clone());
        Ok(match step {
            Step::Tween(doc) => {
                let plan = TweenPlan::new(doc, self.scope)?;
                let needs = plan.fields().map(|field| TargetNeed::Field(field.name()));
                let requirements = Requirements::of_leaf(needs, plan.size());
                (StepAction::Tween(Box::new(plan), inherited.seed), requirements)
            }
            Step::Wait(doc) => plain(Child::wait(doc.duration)),
            Step::Call(doc) => plain(Child::call(&doc.name)),
            Step::Label(doc) => {
                inherited.labels.insert(doc.name.clone());
                plain(Child::label(&doc.name))
            }
            Step::Play(doc) => {
                // Each target's clip set settles a name that several sheets have.
                let clip = match self.scope.assets.is_ambiguous_clip(&doc.clip) {
                    true => &doc.clip,
                    false => &self.scope.assets.clip(&doc.clip).in_field("clip")?.registered,
                };
                let needs = [TargetNeed::Animator, TargetNeed::Clip(doc.clip.clone())];
                (StepAction::Play(clip.clone(), clip_options(doc)), Requirements::of_leaf(needs, 1))
            }
            Step::SetParam(doc) => {
                let (value, kind) = cue_value(&doc.value).in_field("value")?;
                let needs = [TargetNeed::Param(doc.param.clone(), kind)];
                (StepAction::SetParam(doc.param.clone(), value), Requirements::of_leaf(needs, 1))
            }
            Step::Trigger(doc) => {
                let needs = [TargetNeed::Param(doc.param.clone(), ParamKind::Trigger)];
                (StepAction::Trigger(doc.param.clone()), Requirements::of_leaf(needs, 1))
            }
            Step::Enter(doc) => {
                let needs = [TargetNeed::State(doc.state.clone())];
                (StepAction::Enter(doc.state.clone()), Requirements::of_leaf(needs, 1))
            }
            Step::Burst(doc) => {
                self.scope.emitters.get(&doc.emitter).in_field("emitter")?;
                let needs = [TargetNeed::Emitter(doc.emitter.clone())];
                (StepAction::Burst(doc.emitter.clone(), doc.count), Requirements::of_leaf(needs, 1))
            }
            Step::Sequence(doc) | Step::Together(doc) => {
                let is_parallel = matches!(step, Step::Together(_));
                // Steps that start together and play once are laid out in their parent's time, so
                // they share its labels. Any other group has its own.
                let own = &mut HashSet::new();
                let labels =
                    if is_parallel && doc.plays.0 == Plays::ONCE { inherited.labels } else { own };
                let template =
                    if is_parallel { TimelineDef::parallel() } else { TimelineDef::new() };
                group(Arc::new(self.group(doc, template, Inherited { labels, ..inherited })?))
            }
            Step::Timeline(doc) => group(self.named(*self.names.get(&doc.name).in_field("name")?)?),
            _ => return Err(SceneError::new("this kind of step is not supported")),
        })
    }

    fn target(&self, name: Option<&Name>) -> Result<Option<usize>> {
        name.map(|name| self.targets.names.get(name).copied()).transpose().in_field("target")
    }
}

fn clip_options(doc: &PlayStep) -> PlayOptions {
    let mut options = PlayOptions::new();
    options.backwards = doc.backwards;
    options.then_resume = doc.then_resume;
    options
}

/// A parameter's value, and the kind of parameter that takes it.
fn cue_value(value: &Value) -> Result<(CueValue, ParamKind)> {
    Ok(match value {
        Value::Bool(flag) => ((*flag).into(), ParamKind::Bool),
        Value::Number(number) => (values::finite(&(*number as f32))?.into(), ParamKind::Number),
        Value::Vector(way) if way.len() == 2 => {
            (values::finite(&Vec2::from_slice(way))?.into(), ParamKind::Direction)
        }
        _ => return Err(SceneError::new("a parameter takes true, false, a number or (x, y)")),
    })
}

/// Parses an `at`, more strictly than code has to: a label must be set, and a time name its unit.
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
