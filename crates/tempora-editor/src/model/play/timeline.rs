//! Follows a timeline while it plays, and scrubs it.

use tempora::{Time, TimelineId, TweenError};

use super::PlayingScene;
use super::scene::LONGEST_CATCH_UP;

impl PlayingScene {
    /// How far a timeline is into its play, if the scene or a scrub has started it.
    pub fn playhead(&mut self, name: &str) -> Option<Time> {
        let id = self.playback(name)?;
        let time = self.player.animations.timeline(&mut self.player.world, id).ok()?.time();
        Some(self.player.scene()?.timeline(name).ok()?.time_in_play(time))
    }

    /// Shows a timeline at a time in its first play, and starts it if the scene has not.
    ///
    /// If the scene simply plays it, the whole scene goes to that moment, with its clips and
    /// particles. Otherwise only its tweens show. Steps with no target act on the first entity
    /// that plays it, or else on `entity`.
    ///
    /// # Errors
    /// If it needs a target and has none that suits it.
    pub fn scrub(&mut self, name: &str, entity: Option<usize>, to: Time) -> Result<(), TweenError> {
        let Some(timeline) = self.player.scene().and_then(|it| it.timeline(name).ok()) else {
            return Ok(());
        };
        // The very end of one play is the start of the next.
        let repeats = timeline.total_duration() != Some(timeline.duration());
        let end = if repeats { timeline.duration() - Time::TICK } else { timeline.duration() };
        let to = if repeats { to.min(end) } else { to }.max(Time::ZERO);
        if let Some(moment) = self.moment_of(name, to) {
            if moment < self.time() || self.scrubbed.is_some() {
                self.restart();
            }
            self.step(moment - self.time());
            return Ok(());
        }
        let Some(scene) = self.player.scene() else { return Ok(()) };
        let Ok(timeline) = scene.timeline(name) else { return Ok(()) };
        let id = match self.playback(name) {
            Some(id) => id,
            None => {
                let mut entities = scene.loaded().root().document().entities.iter();
                let player = entities.position(|it| it.play.iter().any(|it| it.timeline == name));
                let copies = player.or(entity).map_or(&[][..], |index| self.copies(index));
                let playback = timeline.on(copies.iter().copied().take(timeline.slots())).kept();
                let id = self.player.animations.start_timeline(&mut self.player.world, playback)?;
                self.started_timelines.insert(name.into(), id);
                id
            }
        };
        self.scrubbed = Some((name.into(), entity));
        let mut timeline = self.player.animations.timeline(&mut self.player.world, id)?;
        timeline.play();
        timeline.seek(to.min(end).max(Time::ZERO))
    }

    /// When the scene first brings a timeline to `time`, if that is soon and keeps to its clock.
    fn moment_of(&self, name: &str, time: Time) -> Option<Time> {
        let document = self.player.scene()?.loaded().root().document();
        let playback = document.play.iter().find(|playback| playback.timeline == name)?;
        let is_plain = !playback.paused && playback.group.is_none() && playback.speed == 1.0.into();
        let moment = time - *playback.offset.one()?;
        (is_plain && (Time::ZERO..=LONGEST_CATCH_UP).contains(&moment)).then_some(moment)
    }

    fn playback(&self, name: &str) -> Option<TimelineId> {
        let own = self.player.scene()?.playing().find(|&(playing, _)| playing == name);
        own.map(|(_, id)| id).or(self.started_timelines.get(name).copied())
    }
}
