//! From a description to a layout: resolving positions, and finding which tweens compete.

use std::collections::BTreeMap;

use tempora_core::internal::{Cycles, Speed};
use tempora_core::{Ease, Group, Name, Plays, Time};

use super::def::{Kind, TimelineDef};
use super::layout::{Channel, Layout, Leaf, Level, Member, Signal, Stretch};
use super::position::Anchor;
use crate::error::{TimelineError, TweenError, span};
use crate::motion::Shape;
use crate::target::{Target, Targets};
use crate::tween::{Spec, Timing, check_cycles};

pub(super) const DEEPEST: usize = 64;

/// Where a timeline's children are being put, and what they inherit.
#[derive(Clone, Copy)]
struct Site {
    level: usize,
    /// In the level's time.
    origin: Time,
    depth: usize,
    default_duration: Option<Time>,
    default_ease: Option<Ease>,
}

/// Labels, in the time of the level that they are used in.
type Labels = BTreeMap<Name, Time>;

pub(super) fn compile(def: TimelineDef) -> Result<Layout, TimelineError> {
    let mut layout = Layout::default();
    let mut labels = Labels::new();
    let level = layout.open_level(0, Time::ZERO);
    let site =
        Site { level, origin: Time::ZERO, depth: 0, default_duration: None, default_ease: None };
    let length = layout.place_children(&def, site, &mut labels)?;
    layout.close_level(level, check_cycles(cycles_of(&def, length))?);
    layout.find_reaches();
    layout.find_channels();
    layout.find_targets();
    Ok(Layout { def, labels, ..layout })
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
                (end, previous) = (end.max(placed.1), placed);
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
            Kind::Tween(targets, spec) => return Ok(self.place_tween(targets, spec, site)?),
            Kind::Wait(duration) => span("wait", *duration)?,
            Kind::Call(name) => self.add_signal(site, Signal::Call(start, name.clone())),
            Kind::Cue(target, cue) => {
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
        self.levels[site.level].marks.push(site.origin);
        self.levels[site.level].signals.push(signal);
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
        let level = self.open_level(site.level, site.origin);
        let length =
            self.place_children(def, Site { level, origin: Time::ZERO, ..site }, own_labels)?;
        Ok(self.close_level(level, finite(cycles_of(def, length))?))
    }

    fn place_tween(
        &mut self,
        targets: &Targets,
        spec: &Spec,
        site: Site,
    ) -> Result<(Time, Time), TweenError> {
        let mut spec = spec.clone();
        spec.duration = spec.duration.or(site.default_duration);
        spec.ease = spec.ease.or(site.default_ease);
        let Timing { shape, cycles, speed } = spec.check()?;
        let has_own_life = spec.kept || spec.reports_updates || spec.begin_at.is_some();
        if has_own_life
            || spec.offset != Time::ZERO
            || spec.group != Group::DEFAULT
            || speed == Speed::ZERO
        {
            return Err(TweenError::Unsuitable(
                "a tween in a timeline cannot be kept, report updates, or have an offset, a time to begin at, a group or speed 0",
            ));
        }
        let real = |time| span("duration", speed.time_to_cover(time, 0));
        let cycles =
            finite(Cycles { length: real(cycles.length)?, gap: real(cycles.gap)?, ..cycles })?;
        let shape = Shape { length: cycles.length, ..shape };

        let first = span("position", site.origin + real(spec.delay)?)?;
        let delays =
            spec.stagger.as_deref().copied().unwrap_or_default().delays(targets.0.len())?;
        let mut end = first + cycles.total();
        for (&target, delay) in targets.0.iter().zip(delays) {
            let fills_level = cycles.plays != Plays::ONCE;
            let (mut level, mut start) = (site.level, first + delay);
            end = end.max(start + cycles.total());
            if fills_level {
                (level, start) = (self.open_level(level, start), Time::ZERO);
                self.close_level(level, cycles);
            } else {
                self.levels[level].marks.extend([start, start + shape.length]);
            }
            self.targets.push(target);
            self.leaves.extend(spec.parts.iter().map(|part| Leaf {
                target,
                part: part.clone(),
                shape,
                level,
                start,
                fills_level,
                first_start: start,
                reach: Stretch::between(start, start + shape.length),
                channel: 0,
            }));
        }
        Ok((first, end))
    }

    fn open_level(&mut self, parent: usize, start: Time) -> usize {
        let cycles = Cycles::once(Time::ZERO);
        self.levels.push(Level { parent, start, cycles, marks: Vec::new(), signals: Vec::new() });
        self.levels.len() - 1
    }

    /// Returns the level's whole length.
    fn close_level(&mut self, index: usize, cycles: Cycles) -> Time {
        let level = &mut self.levels[index];
        level.cycles = cycles;
        level.marks.extend([Time::ZERO, cycles.length]);
        level.marks.sort_unstable();
        level.marks.dedup();
        let (parent, start, has_signals) = (level.parent, level.start, !level.signals.is_empty());
        if index != 0 {
            self.levels[parent].marks.extend([start, start + cycles.total()]);
            self.levels[parent].signals.extend(has_signals.then_some(Signal::Level(index)));
        }
        cycles.total()
    }

    /// Takes each leaf's times out through its levels, to the timeline's own.
    fn find_reaches(&mut self) {
        for leaf in &mut self.leaves {
            let mut index = leaf.level;
            while index != 0 {
                let level = &self.levels[index];
                leaf.first_start += level.start;
                leaf.reach = Stretch::between(level.start, level.start + level.cycles.total());
                index = level.parent;
            }
        }
        (self.additive, self.by_start) =
            (0..self.leaves.len()).partition(|&leaf| self.leaves[leaf].shape.additive);
        self.by_start.sort_by_key(|&leaf| self.leaves[leaf].first_start);
    }

    fn find_channels(&mut self) {
        let mut by_place = self.by_start.clone();
        by_place.sort_by_key(|&leaf| {
            (self.leaves[leaf].target, self.leaves[leaf].part.field.nesting_order())
        });
        let mut target = None;
        for index in by_place {
            let leaf = &mut self.leaves[index];
            let field = leaf.part.field;
            let is_within = |channel: &Channel| channel.field.overlap(field, field.full()) != 0;
            if target.replace(leaf.target) != Some(leaf.target)
                || !self.channels.last().is_some_and(is_within)
            {
                self.channels.push(Channel {
                    field,
                    reach: leaf.reach,
                    by_start: Vec::new(),
                    by_end: Vec::new(),
                });
            }
            leaf.channel = self.channels.len() - 1;
        }
        for &index in &self.by_start {
            let leaf = &self.leaves[index];
            let channel = &mut self.channels[leaf.channel];
            let scalars = channel.field.overlap(leaf.part.field, leaf.part.field.full());
            channel.reach = channel.reach.union(leaf.reach);
            channel.by_start.push(Member { leaf: index, scalars });
        }
        for channel in &mut self.channels {
            channel.by_end.clone_from(&channel.by_start);
            channel.by_end.sort_by_key(|member| {
                let leaf = &self.leaves[member.leaf];
                (leaf.reach.last, leaf.first_start + leaf.shape.length)
            });
        }
    }

    fn find_targets(&mut self) {
        self.targets.sort_unstable();
        self.targets.dedup();
        self.slots = match self.targets.last() {
            Some(Target::Slot(highest)) => usize::from(highest.0) + 1,
            _ => 0,
        };
        for field in self.leaves.iter().map(|leaf| leaf.part.field) {
            if !self.components.iter().any(|known| known.has_component_of(field)) {
                self.components.push(field);
            }
        }
    }
}
