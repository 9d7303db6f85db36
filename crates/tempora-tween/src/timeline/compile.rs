//! From a description to a layout: resolving positions, and giving what repeats a scope.

use std::collections::BTreeMap;

use tempora_core::internal::{ColdSort, Cycles, Speed};
use tempora_core::{Ease, Group, Name, Plays, Time};

use super::channel_plan::plan_channels;
use super::def::{Kind, TimelineDef};
use super::layout::{FieldTween, Layout, LoopScope, Signal};
use super::{Anchor, Target, Targets};
use crate::error::{TimelineError, TweenError, span};
use crate::field::AnyField;
use crate::motion::Curve;
use crate::time_range::TimeRange;
use crate::tween::{Timing, TweenOptions, check_cycles};

pub(crate) const DEEPEST: usize = 64;

/// Where a timeline's children are being put, and what they inherit.
#[derive(Clone, Copy)]
struct Site {
    scope: usize,
    /// In the scope's time.
    origin: Time,
    depth: usize,
    default_duration: Option<Time>,
    default_ease: Option<Ease>,
}

/// Labels, in the time of the scope that they are used in.
type Labels = BTreeMap<Name, Time>;

pub(super) fn compile(def: TimelineDef) -> Result<Layout, TimelineError> {
    let mut layout = Layout::default();
    let mut labels = Labels::new();
    let scope = layout.open_scope(0, Time::ZERO);
    let site =
        Site { scope, origin: Time::ZERO, depth: 0, default_duration: None, default_ease: None };
    let length = layout.place_children(&def, site, &mut labels)?;
    layout.close_scope(scope, check_cycles(cycles_of(&def, length))?);
    layout.find_reaches();
    layout.settle_held_starts();
    layout.find_targets();
    Ok(Layout { def, labels, channels: plan_channels(&layout), ..layout })
}

fn cycles_of(def: &TimelineDef, length: Time) -> Cycles {
    Cycles { length, gap: def.gap, plays: def.plays, yoyo: def.yoyo }
}

fn finite(cycles: Cycles) -> Result<Cycles, TweenError> {
    if cycles.plays == Plays::Forever {
        Err(TweenError::EndlessChild)
    } else {
        check_cycles(cycles)
    }
}

impl Layout {
    /// Returns the time from the site's origin to the end of the last child.
    fn place_children(
        &mut self,
        def: &TimelineDef,
        site: Site,
        labels: &mut Labels,
    ) -> Result<Time, TimelineError> {
        if site.depth > DEEPEST {
            return Err(TweenError::TooDeep.into());
        }
        let site = Site {
            default_duration: def.default_duration.or(site.default_duration),
            default_ease: def.default_ease.or(site.default_ease),
            ..site
        };
        let (mut end, mut previous) = (site.origin, (site.origin, site.origin));
        for (index, (position, child)) in def.children.iter().enumerate() {
            let mut place = || {
                let position = position.as_ref().map_err(TweenError::clone)?;
                let so_far = if def.is_parallel { site.origin } else { end };
                let anchor = match &position.anchor {
                    Anchor::End => so_far,
                    Anchor::Start => site.origin,
                    Anchor::PreviousStart => previous.0,
                    Anchor::PreviousEnd => previous.1,
                    Anchor::Label(name) => *labels.entry(name.clone()).or_insert(so_far),
                };
                let what = "position";
                let offset = position
                    .offset
                    .check_offset()
                    .map_err(|cause| TweenError::Time { what, cause })?;
                let origin = span(what, anchor + offset)?;
                let (start, end) = self.place_child(&child.0, Site { origin, ..site }, labels)?;
                Ok((start, span("end", end)?))
            };
            let placed = place().map_err(|mut error: TimelineError| {
                error.child.insert(0, index);
                error
            })?;
            if site.depth == 0 {
                self.child_spans.push(placed);
            }
            if !matches!(child.0, Kind::Label(_)) {
                end = end.max(placed.1);
                previous = placed;
            }
        }
        Ok(end - site.origin)
    }

    /// Returns the child's start and end.
    fn place_child(
        &mut self,
        child: &Kind,
        site: Site,
        labels: &mut Labels,
    ) -> Result<(Time, Time), TimelineError> {
        let start = site.origin;
        let length = match child {
            Kind::Tween(targets, options) => return Ok(self.place_tween(targets, options, site)?),
            Kind::Wait(duration) => span("wait", *duration)?,
            Kind::Call(name) => self.add_signal(site, Signal::Call(start, name.clone())),
            Kind::Cue(target, cue) => {
                cue.check()?;
                self.targets.push(*target);
                self.add_signal(site, Signal::Cue(start, *target, cue.clone()))
            }
            Kind::Label(name) => {
                labels.insert(name.clone(), start);
                Time::ZERO
            }
            Kind::Timeline(def) => {
                self.place_nested(def, Site { depth: site.depth + 1, ..site }, labels)?
            }
        };
        Ok((start, start + length))
    }

    fn add_signal(&mut self, site: Site, signal: Signal) -> Time {
        self.scopes[site.scope].signal_times.push(site.origin);
        self.scopes[site.scope].signals.push(signal);
        Time::ZERO
    }

    fn place_nested(
        &mut self,
        def: &TimelineDef,
        site: Site,
        labels: &mut Labels,
    ) -> Result<Time, TimelineError> {
        let own_labels = &mut Labels::new();
        if def.plays == Plays::ONCE {
            span("repeat delay", def.gap)?;
            return self.place_children(
                def,
                site,
                if def.is_parallel { labels } else { own_labels },
            );
        }
        let scope = self.open_scope(site.scope, site.origin);
        let length =
            self.place_children(def, Site { scope, origin: Time::ZERO, ..site }, own_labels)?;
        Ok(self.close_scope(scope, finite(cycles_of(def, length))?))
    }

    fn place_tween(
        &mut self,
        targets: &Targets,
        options: &TweenOptions,
        site: Site,
    ) -> Result<(Time, Time), TweenError> {
        let mut options = options.clone();
        options.duration = options.duration.or(site.default_duration);
        options.ease = options.ease.or(site.default_ease);
        let Timing { curve, cycles, speed } = options.check()?;
        if options.goal.is_some() {
            return Err(TweenError::Unsuitable("a tween in a timeline cannot follow an entity"));
        }
        let has_own_life = options.kept || options.reports_updates || options.begin_at.is_some();
        if has_own_life
            || options.offset != Time::ZERO
            || options.group != Group::DEFAULT
            || speed == Speed::ZERO
        {
            return Err(TweenError::Unsuitable(
                "a tween in a timeline cannot be kept, report updates, or have an offset, a time to begin at, a group or speed 0",
            ));
        }
        let real = |time| span("duration", speed.time_to_cover(time, 0));
        let cycles =
            finite(Cycles { length: real(cycles.length)?, gap: real(cycles.gap)?, ..cycles })?;
        let curve = Curve { length: cycles.length, ..curve };

        let first = span("position", site.origin + real(options.delay)?)?;
        let delays =
            options.stagger.as_deref().copied().unwrap_or_default().delays(targets.0.len())?;
        let mut end = first + cycles.total();
        for (&target, delay) in targets.0.iter().zip(delays) {
            let fills_scope = cycles.plays != Plays::ONCE;
            let (mut scope, mut start) = (site.scope, first + delay);
            end = end.max(start + cycles.total());
            if fills_scope {
                scope = self.open_scope(scope, start);
                start = Time::ZERO;
                self.close_scope(scope, cycles);
            }
            self.targets.push(target);
            self.tweens.extend(options.fields.iter().map(|motion| FieldTween {
                target,
                motion: motion.clone(),
                curve,
                scope,
                start,
                fills_scope,
                first_start: start,
                reach: TimeRange::between(start, start + curve.length),
                held_start: motion.given_start().filter(|_| options.holds_start),
            }));
        }
        Ok((first, end))
    }

    fn open_scope(&mut self, parent: usize, start: Time) -> usize {
        let cycles = Cycles::once(Time::ZERO);
        self.scopes.push(LoopScope {
            parent,
            start,
            cycles,
            signals: Vec::new(),
            signal_times: Vec::new(),
        });
        self.scopes.len() - 1
    }

    /// Returns the scope's whole length.
    fn close_scope(&mut self, index: usize, cycles: Cycles) -> Time {
        let scope = &mut self.scopes[index];
        scope.cycles = cycles;
        scope.signal_times.cold_sort();
        scope.signal_times.dedup();
        let (parent, extent, has_signals) =
            (scope.parent, scope.extent(), !scope.signals.is_empty());
        if index != 0 && has_signals {
            self.scopes[parent].signal_times.extend([extent.first, extent.last]);
            self.scopes[parent].signals.push(Signal::Scope(index));
        }
        self.signal_scopes.extend((index == 0 || has_signals).then_some(index));
        cycles.total()
    }

    /// Takes each tween's times out through its scopes, to the timeline's own.
    fn find_reaches(&mut self) {
        for tween in &mut self.tweens {
            let mut index = tween.scope;
            while index != 0 {
                let scope = &self.scopes[index];
                tween.first_start += scope.start;
                tween.reach = scope.extent();
                index = scope.parent;
            }
        }
    }

    /// Leaves a held start only to the first tween on its scalars. A later one waits under what the
    /// earlier ones show.
    fn settle_held_starts(&mut self) {
        if self.tweens.iter().all(|tween| tween.held_start.is_none()) {
            return;
        }
        let mut tweens = Vec::from_iter(self.tweens.iter_mut().filter(|it| !it.curve.additive));
        tweens.cold_sort_by_key(|tween| (tween.target, tween.first_start));
        for on_target in tweens.chunk_by_mut(|a, b| a.target == b.target) {
            let mut written: Vec<AnyField> = Vec::new();
            for tween in on_target {
                let field = tween.motion.field;
                tween.held_start.take_if(|_| written.iter().any(|other| other.meets(field)));
                if !written.contains(&field) {
                    written.push(field);
                }
            }
        }
    }

    fn find_targets(&mut self) {
        self.targets.cold_sort();
        self.targets.dedup();
        self.slots = match self.targets.last() {
            Some(Target::Slot(highest)) => usize::from(highest.0) + 1,
            _ => 0,
        };
    }
}
