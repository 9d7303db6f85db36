//! Plays one clip by itself, with an onion skin.

use std::fmt;

use hecs::{Entity, World};
use tempora::assets::{LoadError, LoadedScene};
use tempora::internal::bounds_of;
use tempora::{
    Animations, Animator, AnimatorControl, Camera, Clip, ClipDirection, Color, DrawList, DrawOrder,
    PlayState, Rect, Sprite, Time, secs,
};

use super::{PlayingScene, RenderInput};

const BEFORE: Color = Color::rgba(1.0, 0.35, 0.35, 0.4);
const AFTER: Color = Color::rgba(0.35, 0.75, 1.0, 0.4);

/// Plays, scrubs and steps through one of a document's clips.
#[derive(Default)]
pub struct ClipPlayer {
    /// Has the document's sheets and clips. It never plays.
    assets: PlayingScene,
    current: Option<PlayingClip>,
    is_paused: bool,
    list: [DrawList; 1],
}

struct PlayingClip {
    clip: Clip,
    world: World,
    animations: Animations,
    entity: Entity,
    /// The start and the frame of each showing in one cycle.
    slots: Vec<(Time, usize)>,
}

impl ClipPlayer {
    /// A player with no clip, which will play the first that it is shown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a new version of the clip called `name`. If paused, it stays on the same frame.
    pub fn show(&mut self, loaded: &LoadedScene, name: &str) {
        let (frame, position) = (self.frame(), self.position());
        self.assets.show(loaded);
        let scene = self.assets.player.scene().filter(|_| self.assets.error().is_none());
        let clip = scene
            .and_then(|scene| self.assets.player.animations.clips().get(scene.clip(name).ok()?));
        self.current = clip.and_then(PlayingClip::new);
        match frame.filter(|_| self.is_paused) {
            Some(frame) => self.go_to(frame),
            None => self.seek(position),
        }
    }

    /// Why there is nothing to play.
    pub fn error(&self) -> Option<&LoadError> {
        self.assets.error()
    }

    /// Whether time moves it. A clip that has made all its plays is not playing.
    pub fn is_playing(&self) -> bool {
        !self.is_paused && self.animator().is_some_and(|it| it.state() != PlayState::Complete)
    }

    /// Plays, from the start if it had finished, or pauses.
    pub fn set_playing(&mut self, playing: bool) {
        self.is_paused = !playing;
        if playing && !self.is_playing() {
            self.seek(Time::ZERO);
        }
    }

    /// Plays on, unless it is paused.
    pub fn step(&mut self, dt: Time) {
        if let Some(current) = self.current.as_mut().filter(|_| !self.is_paused) {
            _ = current.animations.step(&mut current.world, dt);
        }
    }

    /// The length of one cycle, or of the whole clip if that is shorter.
    pub fn length(&self) -> Time {
        let length = |clip: &Clip| clip.cycle().min(clip.total_duration().unwrap_or(Time::NEVER));
        self.current.as_ref().map_or(Time::ZERO, |current| length(&current.clip))
    }

    /// The start and the frame of each showing within that length. A ping-pong shows most twice.
    pub fn slots(&self) -> &[(Time, usize)] {
        let slots = self.current.as_ref().map_or(&[][..], |current| &current.slots);
        &slots[..slots.partition_point(|&(start, _)| start < self.length())]
    }

    /// How far it is into its cycle.
    pub fn position(&self) -> Time {
        let (Some(current), Some(animator)) = (&self.current, self.animator()) else {
            return Time::ZERO;
        };
        let total = animator.time(current.animations.clocks().now(animator.group()));
        let last = current.clip.total_duration().map_or(Time::NEVER, |end| end - Time::TICK);
        Time::from_ticks(total.min(last).ticks() % current.clip.cycle().ticks())
    }

    /// The index of the frame that it shows.
    pub fn frame(&self) -> Option<usize> {
        let pose = self.animator()?.pose(self.current.as_ref()?.animations.clips())?;
        Some(pose.index as usize)
    }

    /// Jumps to a time within its [length](Self::length).
    pub fn seek(&mut self, position: Time) {
        let position = position.min(self.length() - Time::TICK).max(Time::ZERO);
        if let Some(mut control) = self.current.as_mut().and_then(PlayingClip::control) {
            control.restart();
            _ = control.seek(position);
        }
    }

    /// Pauses on the first showing of a frame, or of the last if there is no such frame.
    pub fn go_to(&mut self, frame: usize) {
        self.is_paused = true;
        let nearest = self.slots().iter().min_by_key(|(_, shown)| shown.abs_diff(frame));
        self.seek(nearest.map_or(Time::ZERO, |&(start, _)| start));
    }

    /// Pauses this many showings later or earlier, going round at the ends.
    pub fn step_frames(&mut self, count: isize) {
        self.is_paused = true;
        let (slots, position) = (self.slots(), self.position());
        if let Some(slot) = slots.iter().rposition(|&(start, _)| start <= position) {
            let count = count.rem_euclid(slots.len() as isize) as usize;
            self.seek(slots[(slot + count) % slots.len()].0);
        }
    }

    /// The area that its frames cover, around the origin.
    pub fn bounds(&self) -> Option<Rect> {
        bounds_of(&self.current.as_ref()?.clip.def().frames, &self.assets.player.sheets)
    }

    /// What a camera sees, with ghosts of `onion` frames before (in red) and after (in blue).
    pub fn extract(&mut self, camera: &Camera, onion: usize) -> RenderInput<'_> {
        let (frame, sheets) = (self.frame(), &self.assets.player.sheets);
        let [list] = &mut self.list;
        list.begin(camera);
        if let (Some(current), Some(frame)) = (&mut self.current, frame) {
            let ghosts = current.ghosts(frame, onion);
            let (world, mut order) = (&mut current.world, DrawOrder::new());
            let ghosts: Vec<_> = ghosts.into_iter().map(|ghost| world.spawn((ghost,))).collect();
            list.extract(world, &mut order, sheets, camera, current.animations.executor());
            ghosts.into_iter().for_each(|ghost| _ = world.despawn(ghost));
        }
        RenderInput { lists: &self.list, sheets }
    }

    fn animator(&self) -> Option<Animator> {
        let current = self.current.as_ref()?;
        current.world.get::<&Animator>(current.entity).ok().map(|animator| *animator)
    }
}

impl PlayingClip {
    fn new(clip: &Clip) -> Option<Self> {
        let (def, mut world, mut animations) = (clip.def(), World::new(), Animations::new());
        let id = animations.add_clip(def.clone()).ok()?;
        let entity = world.spawn((Sprite::new(def.frames.first()?.frame), Animator::new(id)));

        let mut order: Vec<_> = (0..def.frames.len()).collect();
        if matches!(def.direction, ClipDirection::Reverse | ClipDirection::PingPongReverse) {
            order.reverse();
        }
        if matches!(def.direction, ClipDirection::PingPong | ClipDirection::PingPongReverse) {
            let back: Vec<_> = order.iter().skip(1).rev().skip(1).copied().collect();
            order.extend(back);
        }
        let slots = order.into_iter().scan(Time::ZERO, |end, index| {
            let start = *end;
            *end += def.frames[index].duration.unwrap_or(secs(1.0 / def.fps));
            Some((start, index))
        });
        Some(Self { clip: clip.clone(), slots: slots.collect(), world, animations, entity })
    }

    fn control(&mut self) -> Option<AnimatorControl<'_>> {
        self.animations.animator(&mut self.world, self.entity).ok()
    }

    fn ghosts(&self, frame: usize, reach: usize) -> Vec<Sprite> {
        let frames = &self.clip.def().frames;
        let count = frames.len();
        let ghost = |index: usize, tint: Color, distance: usize| {
            let mut ghost = Sprite::new(frames[index % count].frame).with_depth(-(distance as f32));
            ghost.offset = frames[index % count].offset;
            ghost.with_tint(tint.with_alpha(tint.a / distance as f32))
        };
        let pairs = (1..=reach.min(count / 2)).map(|distance| {
            [
                ghost(frame + count - distance, BEFORE, distance),
                ghost(frame + distance, AFTER, distance),
            ]
        });
        pairs.flatten().collect()
    }
}

impl fmt::Debug for ClipPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClipPlayer").field("frame", &self.frame()).finish_non_exhaustive()
    }
}
