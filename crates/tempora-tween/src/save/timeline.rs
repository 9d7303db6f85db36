//! The description of a timeline.
//!
//! A timeline is described rather than named. It has no name, games build them on the spot, and a
//! playing one can be added to. A player's start values also belong to one exact list of children.

use serde::{Deserialize, Serialize};
use tempora_core::internal::saving::{Fault, entry, incidental_if_default, require};
use tempora_core::{Name, Plays, Time};

use super::motion::SavedFieldMotion;
use super::{Describer, Resolver, SavedEase};
use crate::error::TweenError;
use crate::event::Cue;
use crate::timeline::{Anchor, At, Child, DEEPEST, Kind, Target, Targets, Timeline, TimelineDef};
use crate::tween::{Stagger, TweenOptions};

/// Flat, so that no file can nest deeply enough to overflow the stack.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedTimeline {
    root: SavedGroup,
    /// Depth first: each group is followed by its children.
    items: Vec<SavedItem>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedGroup {
    children: u32,
    is_parallel: bool,
    default_duration: Option<Time>,
    default_ease: Option<SavedEase>,
    plays: Plays,
    yoyo: bool,
    repeat_delay: Time,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedItem {
    anchor: Anchor,
    offset: Time,
    child: SavedChild,
}

#[derive(Debug, Serialize, Deserialize)]
enum SavedChild {
    Tween(SavedChildTween),
    Wait(Time),
    Call(Name),
    Cue(Target, Cue),
    Label(Name),
    Group(SavedGroup),
}

/// A tween, with the options that it can have in a timeline.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedChildTween {
    pub(super) targets: Vec<Target>,
    pub(super) parts: Vec<SavedFieldMotion>,
    duration: Option<Time>,
    ease: Option<SavedEase>,
    delay: Time,
    stagger: Option<Stagger>,
    repeat_delay: Time,
    plays: Plays,
    speed: f64,
    yoyo: bool,
    same_curve: bool,
    accumulate: bool,
    pub(super) additive: bool,
    #[serde(default, serialize_with = "incidental_if_default")]
    holds_start: bool,
}

impl SavedTimeline {
    pub(super) fn of(timeline: &Timeline, describer: &mut Describer<'_>) -> Self {
        let mut saved = Self { root: SavedGroup::of(timeline.def()), items: Vec::new() };
        saved.add_children(timeline.def(), describer);
        saved
    }

    fn add_children(&mut self, def: &TimelineDef, describer: &mut Describer<'_>) {
        for (position, Child(kind)) in &def.children {
            let At { anchor, offset } = position.clone().expect("the timeline was built");
            let child = match kind {
                Kind::Tween(targets, options) => {
                    SavedChild::Tween(SavedChildTween::of(targets, options, describer))
                }
                Kind::Wait(duration) => SavedChild::Wait(*duration),
                Kind::Call(name) => SavedChild::Call(name.clone()),
                Kind::Cue(target, cue) => SavedChild::Cue(*target, cue.clone()),
                Kind::Label(name) => SavedChild::Label(name.clone()),
                Kind::Timeline(def) => SavedChild::Group(SavedGroup::of(def)),
            };
            self.items.push(SavedItem { anchor, offset, child });
            if let Kind::Timeline(def) = kind {
                self.add_children(def, describer);
            }
        }
    }

    /// Its tweens, in the order added.
    pub(super) fn tweens_mut(&mut self) -> impl Iterator<Item = &mut SavedChildTween> {
        self.items.iter_mut().filter_map(|item| match &mut item.child {
            SavedChild::Tween(tween) => Some(tween),
            _ => None,
        })
    }

    /// How many fields of targets its tweens have in all.
    fn field_tweens(&self) -> u64 {
        let tweens = self.items.iter().map(|item| match &item.child {
            SavedChild::Tween(options) => options.targets.len() as u64 * options.parts.len() as u64,
            _ => 0,
        });
        tweens.sum()
    }

    fn load(&self, resolver: &mut Resolver<'_>) -> Result<Timeline, Fault> {
        let items = &mut self.items.iter();
        let def = self.root.load(items, 0, resolver)?;
        require(items.len() == 0, "its timeline has a child in no group")?;
        def.build().map_err(Fault::invalid)
    }
}

impl SavedGroup {
    fn of(def: &TimelineDef) -> Self {
        Self {
            children: def.children.len() as u32,
            is_parallel: def.is_parallel,
            default_duration: def.default_duration,
            default_ease: def.default_ease.map(SavedEase::of),
            plays: def.plays,
            yoyo: def.yoyo,
            repeat_delay: def.gap,
        }
    }

    fn load(
        &self,
        items: &mut std::slice::Iter<'_, SavedItem>,
        depth: usize,
        resolver: &mut Resolver<'_>,
    ) -> Result<TimelineDef, Fault> {
        if depth > DEEPEST {
            return Err(TweenError::TooDeep.into());
        }
        let mut children = Vec::new();
        for _ in 0..self.children {
            let item = items.next().ok_or_else(|| Fault::invalid("its timeline lacks a child"))?;
            let kind = match &item.child {
                SavedChild::Tween(options) => options.load(resolver)?,
                SavedChild::Wait(duration) => Kind::Wait(*duration),
                SavedChild::Call(name) => Kind::Call(name.clone()),
                SavedChild::Cue(target, cue) => Kind::Cue(*target, cue.clone()),
                SavedChild::Label(name) => Kind::Label(name.clone()),
                SavedChild::Group(group) => {
                    Kind::Timeline(Box::new(group.load(items, depth + 1, resolver)?))
                }
            };
            let position = At { anchor: item.anchor.clone(), offset: item.offset };
            children.push((Ok(position), Child(kind)));
        }
        Ok(TimelineDef {
            children,
            is_parallel: self.is_parallel,
            default_duration: self.default_duration,
            default_ease: self.default_ease.as_ref().map(|ease| resolver.ease(ease)).transpose()?,
            plays: self.plays,
            yoyo: self.yoyo,
            gap: self.repeat_delay,
        })
    }
}

impl SavedChildTween {
    fn of(targets: &Targets, options: &TweenOptions, describer: &mut Describer<'_>) -> Self {
        Self {
            targets: targets.0.clone(),
            parts: options
                .fields
                .iter()
                .map(|part| SavedFieldMotion::of(part, describer))
                .collect(),
            duration: options.duration,
            ease: options.ease.map(SavedEase::of),
            delay: options.delay,
            stagger: options.stagger.as_deref().copied(),
            repeat_delay: options.gap,
            plays: options.plays,
            speed: options.speed,
            yoyo: options.yoyo,
            same_curve: options.same_curve,
            accumulate: options.accumulate,
            additive: options.additive,
            holds_start: options.holds_start,
        }
    }

    fn load(&self, resolver: &mut Resolver<'_>) -> Result<Kind, Fault> {
        require(!self.parts.is_empty(), "its timeline has a tween with no fields")?;
        let parts = self.parts.iter().map(|part| part.load(resolver)).collect::<Result<_, _>>()?;
        let options = TweenOptions {
            ease: self.ease.as_ref().map(|ease| resolver.ease(ease)).transpose()?,
            delay: self.delay,
            stagger: self.stagger.map(Box::new),
            gap: self.repeat_delay,
            plays: self.plays,
            speed: self.speed,
            yoyo: self.yoyo,
            same_curve: self.same_curve,
            accumulate: self.accumulate,
            additive: self.additive,
            holds_start: self.holds_start,
            ..TweenOptions::new(parts, self.duration)
        };
        Ok(Kind::Tween(Targets(self.targets.clone()), Box::new(options)))
    }
}

/// A file's timelines, each built when its first player is loaded.
pub(super) struct Timelines<'a> {
    saved: &'a [SavedTimeline],
    built: Vec<Option<Timeline>>,
}

impl<'a> Timelines<'a> {
    pub(super) fn new(saved: &'a [SavedTimeline]) -> Self {
        Self { saved, built: vec![None; saved.len()] }
    }

    /// A short file can describe a vast number of tweens. Its player must list as many start values
    /// before any is built, which keeps memory in proportion to the file.
    pub(super) fn get(
        &mut self,
        index: u32,
        tweens: usize,
        resolver: &mut Resolver<'_>,
    ) -> Result<Timeline, Fault> {
        let saved = entry(self.saved, index, "timeline")?;
        let built = &mut self.built[index as usize];
        let expected =
            built.as_ref().map_or_else(|| saved.field_tweens(), |t| t.0.tweens.len() as u64);
        require(expected == tweens as u64, "its start values do not fit its timeline")?;
        match built {
            Some(timeline) => Ok(timeline.clone()),
            None => Ok(built.insert(saved.load(resolver)?).clone()),
        }
    }
}
