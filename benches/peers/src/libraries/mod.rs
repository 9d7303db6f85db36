//! How each library is driven.

mod animato;
mod benimator;
mod bevy_app;
pub mod bevy_ecs;
mod bevy_forks;
mod bevy_spritesheet_animation;
mod bevy_tween;
mod bevy_tweening;
mod bevy_tweens;
mod hecs;
mod tempora;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use tempora_bench::Workload;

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

/// The workloads that at least one peer can run.
pub static WORKLOADS: LazyLock<BTreeSet<Workload>> =
    LazyLock::new(|| PEERS.iter().flat_map(|peer| peer.workloads).copied().collect());
