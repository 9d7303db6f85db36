//! animato, as bare components in hecs, with no events and no handles.

mod keyframes;
mod springs;
mod tweens;

use animato::Easing;
use tempora::Ease;
use tempora_bench::{Result, STEP, Workload};

use self::keyframes::Keyframes;
use self::springs::Springs;
use self::tweens::{Churn, Start, Yoyos};
use crate::contender::{Contender, Curves, Executor, Library};
use crate::yoyos::motion_of;

pub const LIBRARY: Library = Library {
    name: "animato",
    workloads: &[
        Workload::Uniform,
        Workload::Mixed,
        Workload::Grouped,
        Workload::Shuffled,
        Workload::Aged,
        Workload::Keyframes,
        Workload::Springs,
        Workload::Churn,
        Workload::Start,
    ],
    executors: &[Executor::SingleThreaded],
    build,
    curves: Curves { yoyo: tweens::ping_pong, spring: springs::euler_spring },
};

const DT: f32 = STEP.as_secs_f32();

fn build(workload: Workload, entities: usize, _: Executor) -> Result<Box<dyn Contender>> {
    Ok(match (workload, motion_of(workload)) {
        (_, Some(motion)) => Box::new(Yoyos::new(workload, entities, motion)),
        (Workload::Keyframes, _) => Box::new(Keyframes::new(entities)),
        (Workload::Springs, _) => Box::new(Springs::new(entities)?),
        (Workload::Churn, _) => Box::new(Churn::new(entities)),
        _ => Box::new(Start::new(entities)),
    })
}

fn easing(ease: Ease) -> Easing {
    match ease {
        Ease::Linear => Easing::Linear,
        Ease::QuadIn => Easing::EaseInQuad,
        Ease::QuadOut => Easing::EaseOutQuad,
        Ease::QuadInOut => Easing::EaseInOutQuad,
        Ease::CubicIn => Easing::EaseInCubic,
        Ease::CubicOut => Easing::EaseOutCubic,
        Ease::CubicInOut => Easing::EaseInOutCubic,
        Ease::QuartIn => Easing::EaseInQuart,
        Ease::QuartOut => Easing::EaseOutQuart,
        Ease::QuartInOut => Easing::EaseInOutQuart,
        Ease::QuintIn => Easing::EaseInQuint,
        Ease::QuintOut => Easing::EaseOutQuint,
        Ease::QuintInOut => Easing::EaseInOutQuint,
        Ease::SineIn => Easing::EaseInSine,
        Ease::SineOut => Easing::EaseOutSine,
        Ease::SineInOut => Easing::EaseInOutSine,
        Ease::ExpoIn => Easing::EaseInExpo,
        Ease::ExpoOut => Easing::EaseOutExpo,
        Ease::ExpoInOut => Easing::EaseInOutExpo,
        Ease::CircIn => Easing::EaseInCirc,
        Ease::CircOut => Easing::EaseOutCirc,
        Ease::CircInOut => Easing::EaseInOutCirc,
        Ease::BackIn => Easing::EaseInBack,
        Ease::BackOut => Easing::EaseOutBack,
        Ease::BackInOut => Easing::EaseInOutBack,
        Ease::ElasticIn => Easing::EaseInElastic,
        Ease::ElasticOut => Easing::EaseOutElastic,
        Ease::ElasticInOut => Easing::EaseInOutElastic,
        Ease::BounceIn => Easing::EaseInBounce,
        Ease::BounceOut => Easing::EaseOutBounce,
        Ease::BounceInOut => Easing::EaseInOutBounce,
        _ => unreachable!("motions use only the built-in eases"),
    }
}
