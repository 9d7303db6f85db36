//! Writing a player's values: reading starts, handing runs to lanes, and laying offsets.

use hecs::Entity;
use tempora_core::internal::{Cycles, Playhead};
use tempora_core::{Group, Time};

use super::{Player, Stage};
use crate::field::{Access, Raw};
use crate::lanes::{Lane, Leg};
use crate::layers::OffsetChange;
use crate::page::cell_of;
use crate::prefetch::prefetch_whole;
use crate::timeline::layout::{Layout, Leaf, Stretch};
use crate::timeline::pose::{Pose, Standing};

/// A play, and a time within it. A position would not do: the end of one play is the next's start.
pub(super) type Shown = (u64, Time);

/// What makes a lane of a leaf in mid-run.
struct LaneMaker<'a> {
    pose: &'a Pose<'a>,
    position: Time,
    playhead: &'a Playhead,
    group: Group,
    owner: u32,
}

impl LaneMaker<'_> {
    #[inline]
    fn make(&self, leaf: &Leaf, found: Raw, (to_zero, to_one): (Time, Time)) -> Option<Lane> {
        let (from, to) = leaf.part.line(&leaf.shape, found, self.pose.point(leaf))?;
        let leg = Leg::between(self.playhead, self.position + to_zero, self.position + to_one)?;
        Some(Lane { ease: leaf.shape.ease, group: self.group, leg, from, to, owner: self.owner })
    }
}

impl Player {
    /// Writes the values at `position`, or leaves them to lanes. Returns when it next needs stepping.
    pub(super) fn show(
        &mut self,
        stage: &mut Stage<'_>,
        cycles: Cycles,
        position: Time,
        use_lanes: bool,
    ) -> Time {
        let Self { ref timeline, ref slots, ref playhead, .. } = *self;
        let (found, reached, lanes) = (&mut self.found, &mut self.reached, &mut self.lanes);
        let layout = &*timeline.0;
        let pose = Pose::within(layout, &cycles, position);
        let (play, local) = pose.root();
        let (last_play, last_local) = self.shown.replace((play, local)).unwrap_or_default();
        let mut swept = if play == last_play {
            Stretch::between(last_local, local)
        } else {
            Stretch::between(Time::ZERO, cycles.length)
        };

        let furthest = if play == 0 { local } else { cycles.length };
        let is_reached = |index: &&usize| layout.leaves[**index].first_start <= furthest;
        for &index in layout.by_start[*reached..].iter().take_while(is_reached) {
            *reached += 1;
            if found[index].is_none() {
                // A child that was added behind the playhead starts before the sweep does.
                let start = layout.leaves[index].first_start;
                swept.first = swept.first.min(start);
                let so_far = Stretch::between(swept.first, start.max(last_local));
                found[index] = read_start(layout, index, so_far, found, slots, &mut stage.access);
            }
        }

        let mut needs_every_step = false;
        let maker =
            LaneMaker { pose: &pose, position, playhead, group: self.group, owner: self.id.slot };
        for channel in layout.channels.iter().filter(|channel| channel.reach.meets(swept)) {
            pose.decide(channel, swept, found, |leaf, found, scalars| {
                let (field, target) = (leaf.part.field, leaf.target.resolve(slots));
                let run = pose.run(leaf);
                if let (Some(run), Some(tracks)) = (run, &mut stage.lanes)
                    && use_lanes
                    && scalars == field.full()
                    && let Some(lane) = maker.make(leaf, found, run)
                    && let Some(track) = tracks.insert(field, cell_of(target), &lane)
                {
                    lanes.push((track, cell_of(target)));
                } else {
                    needs_every_step |= run.is_some();
                    field.write(&mut stage.access, target, pose.value(leaf, found), scalars);
                }
            });
        }
        needs_every_step |= self.show_offsets(stage, &pose, swept);
        if needs_every_step {
            return Time::ZERO;
        }
        let backwards = self.playhead.is_backwards();
        let clearance = pose.clearance(backwards);
        self.playhead.reaches(if backwards { position - clearance } else { position + clearance })
    }

    /// Returns whether any of them is in mid-run.
    #[inline]
    fn show_offsets(&self, stage: &mut Stage<'_>, pose: &Pose<'_>, swept: Stretch) -> bool {
        let mut is_any_running = false;
        for (index, leaf) in self.offsets().filter(|(_, leaf)| leaf.reach.meets(swept)) {
            let seed = self.id.serial.rotate_left(32) ^ u64::from(index);
            let zero = leaf.part.field.kind().zero();
            let offset = (pose.standing(leaf) == Standing::Within)
                .then(|| leaf.part.sample(&leaf.shape, zero, pose.point(leaf), seed));
            stage.output.offsets.push(self.offset_change(index, leaf, offset));
            is_any_running |= pose.run(leaf).is_some();
        }
        is_any_running
    }

    pub(super) fn withdraw_offsets(&self, stage: &mut Stage<'_>) {
        let ends = self.offsets().map(|(index, leaf)| self.offset_change(index, leaf, None));
        stage.output.offsets.extend(ends);
    }

    /// Starts loading what a step of this player will need from elsewhere.
    #[inline]
    pub(in crate::timeline) fn prefetch(&self, stage: &Stage<'_>) {
        prefetch_whole(&self.found[..self.found.len().min(8)]);
        if let Some(tracks) = &stage.lanes {
            self.lanes.iter().for_each(|&(track, cell)| tracks[track].prefetch(cell));
        }
    }

    pub(super) fn drop_lanes(&mut self, stage: &mut Stage<'_>) {
        if let Some(tracks) = &mut stage.lanes {
            self.lanes.drain(..).for_each(|(track, cell)| tracks[track].remove(cell));
        }
    }

    fn offsets(&self) -> impl Iterator<Item = (u32, &Leaf)> {
        let Layout { additive, leaves, .. } = self.layout();
        additive.iter().map(|&index| (index as u32, &leaves[index]))
    }

    fn offset_change(&self, index: u32, leaf: &Leaf, offset: Option<Raw>) -> OffsetChange {
        let key = (leaf.target.resolve(&self.slots), self.id.serial, index);
        OffsetChange { key, field: leaf.part.field, offset }
    }
}

/// Reads the field of leaf `index` as it is when that leaf starts, having posed what moves in `swept`.
fn read_start(
    layout: &Layout,
    index: usize,
    swept: Stretch,
    found: &[Option<Raw>],
    slots: &[Entity],
    access: &mut Access<'_>,
) -> Option<Raw> {
    let Leaf { target, ref part, first_start, channel, .. } = layout.leaves[index];
    let (pose, target) = (Pose::in_first_play(layout, first_start), target.resolve(slots));
    pose.decide(&layout.channels[channel], swept, found, |leaf, found, scalars| {
        leaf.part.field.write(access, target, pose.value(leaf, found), scalars);
    });
    part.field.read(access, target)
}
