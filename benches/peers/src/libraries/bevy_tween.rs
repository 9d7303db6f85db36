//! `bevy_tween`, with the runner, the span and the tween all on the entity that they move.

use std::time::Duration;

use bevy::ecs::bundle::NoBundleEffect;
use bevy::prelude::*;
use bevy_tween::bevy_time_runner::{
    Repeat, RepeatStyle, TimeContext, TimeDirection, TimeRunner, TimeRunnerEnded, TimeSpan,
};
use bevy_tween::interpolate::{Translation, translation};
use bevy_tween::interpolation::EaseKind;
use bevy_tween::tween::ComponentTween;
use bevy_tween::{DefaultTweenPlugins, TweenSystemSet};
use tempora_bench::Motion;

use super::bevy_tweens::{Hopping, Tweener, ease_function, library, to_vec3};
use crate::contender::Library;
use crate::hop::CurrentHop;

pub const LIBRARY: Library = library::<BevyTween>("bevy_tween");

struct BevyTween;

impl Tweener for BevyTween {
    fn install(app: &mut App) {
        let mut plugins = DefaultTweenPlugins::<()>::default();
        plugins.enable_debug = false;
        app.add_plugins(plugins);
    }

    fn chain_hops(app: &mut App) {
        app.add_systems(PostUpdate, start_next_hops.after(TweenSystemSet::ApplyTween));
    }

    fn yoyo(entity: Entity, motion: Motion) -> impl Bundle {
        let Motion { duration, offset, .. } = motion;
        let mut runner = runner(duration, offset.min(duration * 2 - offset));
        runner.set_repeat(Some((Repeat::Infinitely, RepeatStyle::PingPong)));
        if offset >= duration {
            runner.set_direction(TimeDirection::Backward);
        }
        let path = translation(to_vec3(motion.from), to_vec3(motion.to));
        components(entity, runner, ease_function(motion.ease).into(), path)
    }

    fn hop(entity: Entity, hop: CurrentHop) -> impl Bundle<Effect: NoBundleEffect> {
        components(entity, runner(hop.duration, -hop.begins), EaseKind::QuadraticInOut, path(&hop))
    }
}

/// What `insert_tween_here` inserts, but without a command for each entity.
fn components(
    entity: Entity,
    runner: TimeRunner,
    ease: EaseKind,
    path: Translation,
) -> impl Bundle<Effect: NoBundleEffect> {
    let tween = ComponentTween::<Translation>::new_target(entity, path);
    (span(&runner), ease, tween, runner, TimeContext::<()>::default())
}

fn runner(duration: tempora::Time, elapsed: tempora::Time) -> TimeRunner {
    let mut runner = TimeRunner::new(duration.to_duration());
    runner.set_tick(elapsed.as_secs_f32());
    runner
}

fn span(runner: &TimeRunner) -> TimeSpan {
    TimeSpan::try_from(Duration::ZERO..runner.length()).expect("every tween has a length")
}

fn path(hop: &CurrentHop) -> Translation {
    translation(to_vec3(hop.from), to_vec3(hop.to))
}

/// Overwrites the components in place, so that no entity changes archetype.
fn start_next_hops(
    mut endings: MessageReader<TimeRunnerEnded>,
    mut hoppers: Query<(
        &mut Hopping,
        &mut TimeRunner,
        &mut TimeSpan,
        &mut ComponentTween<Translation>,
    )>,
    clock: Res<Time>,
) -> Result {
    for ending in endings.read().filter(|ending| ending.is_completed()) {
        let (mut hopping, mut time_runner, mut time_span, mut tween) =
            hoppers.get_mut(ending.entity)?;
        let elapsed = hopping.advance(&clock);
        *time_runner = runner(hopping.0.duration, elapsed);
        *time_span = span(&time_runner);
        tween.interpolator = path(&hopping.0);
    }
    Ok(())
}
