//! `keyframes`, with a `KeyframeTrack` component.

use animato::{KeyframeTrack, Loop, Update};
use tempora::glam::Vec2;
use tempora::hecs::World;
use tempora::{Time, Transform};
use tempora_bench::{Keys, Result};

use super::{DT, easing};
use crate::contender::{Contender, Values};
use crate::libraries::hecs;

type Track = KeyframeTrack<[f32; 2]>;

fn track(Keys { keys, offset, .. }: Keys) -> Track {
    let (mut track, mut time, mut from) = (Track::new(), Time::ZERO, Vec2::ZERO);
    // A key of animato's has the ease of the way from it, not to it.
    for (to, duration, ease) in keys {
        track = track.push_eased(time.as_secs_f32(), from.to_array(), easing(ease));
        time += duration;
        from = to;
    }
    let mut track = track.push(time.as_secs_f32(), from.to_array()).looping(Loop::Forever);
    track.update(offset.as_secs_f32());
    track
}

pub(super) struct Keyframes(World);

impl Keyframes {
    pub(super) fn new(entities: usize) -> Self {
        let mut world = World::new();
        world.spawn_batch((0..entities).map(|index| (Transform::IDENTITY, track(Keys::of(index)))));
        Self(world)
    }
}

impl Contender for Keyframes {
    fn step(&mut self) -> Result {
        for (transform, track) in self.0.query_mut::<(&mut Transform, &mut Track)>() {
            track.update(DT);
            transform.position = track.value().unwrap_or_default().into();
        }
        Ok(())
    }

    fn values(&self) -> Values {
        hecs::positions(&self.0)
    }
}
