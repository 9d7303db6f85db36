//! `bevy_tweening`, with each animation on the entity that it moves.

use bevy::ecs::bundle::NoBundleEffect;
use bevy::math::curve::EaseFunction;
use bevy::prelude::*;
use bevy_tweening::lens::TransformPositionLens;
use bevy_tweening::{
    AnimCompletedEvent, AnimationSystem, RepeatCount, RepeatStrategy, Tween, TweenAnim, Tweenable,
    TweeningPlugin,
};
use tempora_bench::Motion;

use super::bevy_tweens::{Hopping, Tweener, ease_function, library, to_vec3};
use crate::contender::Library;
use crate::hop::CurrentHop;

pub const LIBRARY: Library = library::<BevyTweening>("bevy_tweening");

struct BevyTweening;

impl Tweener for BevyTweening {
    fn install(app: &mut App) {
        app.add_plugins(TweeningPlugin);
    }

    fn chain_hops(app: &mut App) {
        app.add_systems(Update, start_next_hops.after(AnimationSystem::AnimationUpdate));
    }

    fn yoyo(_: Entity, motion: Motion) -> impl Bundle {
        let lens = TransformPositionLens { start: to_vec3(motion.from), end: to_vec3(motion.to) };
        let mut tween = Tween::new(ease_function(motion.ease), motion.duration.to_duration(), lens)
            .with_repeat(RepeatCount::Infinite, RepeatStrategy::MirroredRepeat);
        tween.set_elapsed(motion.offset.to_duration());
        TweenAnim::new(tween)
    }

    fn hop(_: Entity, hop: CurrentHop) -> impl Bundle<Effect: NoBundleEffect> {
        // Keeping the component saves two moves between archetypes for each hop.
        TweenAnim::new(hop_tween(&hop, -hop.begins)).with_destroy_on_completed(false)
    }
}

fn hop_tween(hop: &CurrentHop, elapsed: tempora::Time) -> Tween {
    let lens = TransformPositionLens { start: to_vec3(hop.from), end: to_vec3(hop.to) };
    let mut tween = Tween::new(EaseFunction::QuadraticInOut, hop.duration.to_duration(), lens);
    tween.set_elapsed(elapsed.to_duration());
    tween
}

fn start_next_hops(
    mut completions: MessageReader<AnimCompletedEvent>,
    mut hoppers: Query<(&mut Hopping, &mut TweenAnim)>,
    clock: Res<Time>,
) -> Result {
    for completion in completions.read() {
        let (mut hopping, mut animation) = hoppers.get_mut(completion.anim_entity)?;
        let elapsed = hopping.advance(&clock);
        animation.set_tweenable(hop_tween(&hopping.0, elapsed))?;
    }
    Ok(())
}
