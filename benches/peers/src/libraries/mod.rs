//! How each library is driven.

mod animato;
mod benimator;
mod bevy_app;
pub mod bevy_ecs;
mod bevy_spritesheet_animation;
mod bevy_tween;
mod bevy_tweening;
mod bevy_tweens;
mod hecs;
mod tempora;

pub use self::tempora::LIBRARY as TEMPORA;
use crate::contender::Library;

pub const PEERS: &[Library] = &[
    animato::LIBRARY,
    benimator::LIBRARY,
    bevy_ecs::LIBRARY,
    bevy_spritesheet_animation::LIBRARY,
    bevy_tween::LIBRARY,
    bevy_tweening::LIBRARY,
];
