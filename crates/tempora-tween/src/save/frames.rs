//! The frames that tweens hold as plain numbers, which change when a game's art does.

use tempora_core::FrameId;
use tempora_core::internal::saving::Fault;

use super::motion::{SavedFieldMotion, SavedMotion};
use super::timeline::SavedTimeline;
use super::{FieldName, Resolver, SavedTweens, SavedValue};
use crate::field::{Registry, holds};

/// Takes a frame and, if it is a goal, the frame that the run towards it starts from.
type Renumber<'a> = &'a mut dyn FnMut(FrameId, Option<FrameId>) -> Result<FrameId, Fault>;

impl SavedTweens {
    /// Replaces each frame among the values with what `renumber` gives for it.
    ///
    /// # Errors
    /// If a field is not in `registry`, or `renumber` fails.
    pub fn renumber_frames(
        &mut self,
        registry: &Registry,
        renumber: Renumber<'_>,
    ) -> Result<(), Fault> {
        let mut walk = FrameWalk { resolver: Resolver::new(registry, &[])?, renumber };
        // The values of an additive tween are distances, and those stay as they are.
        for tween in self.tweens.iter_mut().filter(|tween| !tween.additive) {
            for field in &mut tween.fields {
                if walk.holds_frames(&field.part.field)? {
                    walk.motion(&mut field.part, field.found.as_ref().and_then(SavedValue::frame))?;
                    field.found.iter_mut().try_for_each(|found| walk.value(found, None))?;
                }
            }
        }
        self.players_by_timeline(|timeline, found| walk.timeline(timeline, found))?;
        for offset in &mut self.offsets {
            if let Some((beneath, left)) = &mut offset.laid
                && walk.holds_frames(&offset.field)?
            {
                walk.value(beneath, None)?;
                walk.value(left, None)?;
            }
        }
        Ok(())
    }

    /// Visits each timeline with the start values of each of its players.
    fn players_by_timeline(
        &mut self,
        mut visit: impl FnMut(&mut SavedTimeline, &mut [Found<'_>]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut found = Vec::from_iter(self.timelines.iter().map(|_| Vec::new()));
        for player in &mut self.players {
            if let Some(found) = found.get_mut(player.timeline as usize) {
                found.push(player.found.as_mut_slice());
            }
        }
        self.timelines.iter_mut().zip(&mut found).try_for_each(|(it, found)| visit(it, found))
    }
}

/// What one player has found, for each field of each target of each tween.
type Found<'a> = &'a mut [Option<SavedValue>];

struct FrameWalk<'a, 'r> {
    resolver: Resolver<'a>,
    renumber: Renumber<'r>,
}

impl FrameWalk<'_, '_> {
    fn holds_frames(&mut self, field: &FieldName) -> Result<bool, Fault> {
        Ok(holds::<FrameId>(self.resolver.field(field)?))
    }

    fn timeline(
        &mut self,
        timeline: &mut SavedTimeline,
        players: &mut [Found<'_>],
    ) -> Result<(), Fault> {
        let mut first: usize = 0;
        for tween in timeline.tweens_mut() {
            let (targets, parts) = (tween.targets.len(), tween.parts.len());
            for (index, part) in tween.parts.iter_mut().enumerate() {
                if tween.additive || !self.holds_frames(&part.field)? {
                    continue;
                }
                let mut start = None;
                for found in &mut *players {
                    let own = found.iter_mut().skip(first.saturating_add(index)).step_by(parts);
                    for found in own.take(targets).flatten() {
                        start = start.or(found.frame());
                        self.value(found, None)?;
                    }
                }
                self.motion(part, start)?;
            }
            first = first.saturating_add(targets.saturating_mul(parts));
        }
        Ok(())
    }

    fn motion(&mut self, part: &mut SavedFieldMotion, found: Option<FrameId>) -> Result<(), Fault> {
        match &mut part.motion {
            SavedMotion::To(goal) | SavedMotion::Spring { goal, .. } => self.value(goal, found),
            SavedMotion::From(from) => self.value(from, None),
            SavedMotion::FromTo(from, to) => {
                self.value(to, from.frame())?;
                self.value(from, None)
            }
            SavedMotion::Keys(keys) => {
                let mut start = found;
                keys.iter_mut().try_for_each(|key| {
                    let from = std::mem::replace(&mut start, key.value.frame());
                    self.value(&mut key.value, from)
                })
            }
            SavedMotion::By(_)
            | SavedMotion::Shake { .. }
            | SavedMotion::Punch { .. }
            | SavedMotion::Along { .. }
            | SavedMotion::Facing { .. } => Ok(()),
        }
    }

    fn value(&mut self, value: &mut SavedValue, start: Option<FrameId>) -> Result<(), Fault> {
        if let Some(frame) = value.frame() {
            // Adding the difference keeps the fraction of a spring that was retargeted under way.
            value.0[0] += f64::from((self.renumber)(frame, start)?.0) - f64::from(frame.0);
        }
        Ok(())
    }
}

impl SavedValue {
    fn frame(&self) -> Option<FrameId> {
        self.0.first().map(|&number| FrameId(number as u32))
    }
}
