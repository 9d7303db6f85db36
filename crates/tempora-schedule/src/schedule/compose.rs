//! Making one schedule out of several: side by side, or one inside another.

use std::collections::BTreeMap;

use super::Schedule;
use crate::plan::EarlyStarts;
use crate::system::{IntoSystem, RunCount, Stage, StageKind, System, SystemFn};

impl Schedule {
    /// Adds the stages, sets and systems of `other`, such as a plug-in's. They keep their state, and
    /// may refer to those here.
    ///
    /// Systems that `other` added before any stage join the stage that is open here, which stays open
    /// and is what `other` means by `main`. A stage whose name is known here is merged with that
    /// one, unless it brings conditions or another place, which [`plan`](Self::plan) reports. A new
    /// stage goes in front of the next that `other` shares with this schedule, or else last. The
    /// profile and hook of `other` are dropped. If its waves [overlap](Self::set_overlap), so do
    /// this schedule's.
    ///
    /// ```
    /// use tempora_schedule::Schedule;
    ///
    /// # fn collide() {} fn draw_shapes() {} fn steer() {}
    /// let mut physics = Schedule::new();
    /// physics.add(collide).add_stage("debug").add(draw_shapes);
    ///
    /// let mut schedule = Schedule::new();
    /// schedule.add_stage("play").append(physics).add(steer);
    /// assert!(schedule.plan()?.order().eq(["collide", "steer", "draw_shapes"]));
    /// # Ok::<(), tempora_schedule::BuildError>(())
    /// ```
    pub fn append(&mut self, mut other: Self) -> &mut Self {
        if other.systems.early_starts == EarlyStarts::All {
            self.set_overlap(true);
        }
        let open_stage = self.open_stage();
        let implicit = other.systems.stages.iter().find(|it| it.kind == StageKind::Implicit);
        let implicit = implicit.map(|stage| stage.name.clone());
        let open_name = self.systems.stages[open_stage].name.clone();
        let rename = |name: &mut Option<String>| {
            if name.is_some() && *name == implicit {
                *name = Some(open_name.clone());
            }
        };
        other.systems.stages.iter_mut().for_each(|stage| rename(&mut stage.before));
        let stage_indices = self.merge_stages(other.systems.stages, open_stage);
        other.systems.sets.all.into_iter().for_each(|set| _ = self.add_set(set));
        for mut node in other.systems.nodes {
            node.open_stage = stage_indices.get(node.open_stage).copied().unwrap_or(open_stage);
            rename(&mut node.system.stage);
            self.push_node(node);
        }
        self
    }

    /// Adds those of `stages` that are new, and returns the index that each of them has here.
    fn merge_stages(&mut self, mut stages: Vec<Stage>, open_stage: usize) -> Vec<usize> {
        let mut shared = vec![None; stages.len()];
        // For each `before`, the shared stage that runs first among the later ones placed so.
        let mut next_shared = BTreeMap::<Option<String>, String>::new();
        for (stage, shared) in stages.iter_mut().zip(&mut shared).rev() {
            *shared = match stage.kind {
                StageKind::Implicit => Some(open_stage),
                _ => self.systems.stages.iter().position(|known| known.can_absorb(stage)),
            };
            match *shared {
                Some(_) if stage.kind == StageKind::Leading => {}
                Some(index) => {
                    let name = &self.systems.stages[index].name;
                    let first = next_shared.get(&Some(name.clone())).unwrap_or(name).clone();
                    next_shared.insert(stage.before.clone(), first);
                }
                None => {
                    stage.before = next_shared.get(&stage.before).cloned().or(stage.before.take());
                }
            }
        }
        let merged = stages.into_iter().zip(shared);
        merged.map(|(stage, shared)| shared.unwrap_or_else(|| self.push_stage(stage))).collect()
    }

    /// Makes this schedule one exclusive system called `name`. Its systems get the world, resources
    /// and threads of the run that it is part of, and that schedule's profile and hook.
    ///
    /// Its stages, sets and labels stay its own.
    pub fn nested(self, name: impl AsRef<str>) -> System {
        self.repeated(name, || 1)
    }

    /// Like [`nested`](Self::nested), and runs as many times as `count` says at each turn. While
    /// that is zero, events are kept for its readers.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tempora_schedule::{FixedSteps, Resources, Schedule, Serial, hecs::World};
    ///
    /// let mut physics = Schedule::new();
    /// physics.add(|steps: &mut u32| *steps += 1);
    /// let due = |clock: &mut FixedSteps<Duration>, dt: &Duration| clock.advance(*dt);
    /// let mut frame = Schedule::new();
    /// frame.add(physics.repeated("physics", due));
    ///
    /// let mut resources = Resources::new();
    /// resources.insert(FixedSteps::<Duration>::per_second(60)?);
    /// resources.insert(0_u32);
    /// frame.run(&mut World::new(), resources.lend(&Duration::from_millis(50)), &Serial)?;
    /// assert_eq!(resources.get(), Some(&3_u32));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn repeated<M: 'static>(
        self,
        name: impl AsRef<str>,
        count: impl SystemFn<M, Output: RunCount> + Send,
    ) -> System {
        System::repeating(self.systems, count).named(name)
    }
}
