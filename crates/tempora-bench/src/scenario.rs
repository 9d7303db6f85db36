//! What every workload and baseline has in common.

use std::time::{Duration, Instant};

use tempora::hecs::{Entity, World};
use tempora::{DrawList, Instance, Sheets, Sprite, Time, Transform};

use crate::workloads::motions::Attitude;

/// The outcome of building or stepping a scenario.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The length of every step.
pub const STEP: Time = Time::frames(1, 60);

/// The name of a part of a step, and how long it took.
pub(crate) type TimedPart = (&'static str, Duration);

/// Something to time, one step after another.
pub trait Scenario {
    /// Does what comes between steps and is not timed.
    ///
    /// # Errors
    /// If the library refuses a call.
    fn prepare(&mut self) -> Result {
        Ok(())
    }

    /// Does what is timed.
    ///
    /// # Errors
    /// If the library refuses a call.
    fn step(&mut self) -> Result;

    /// Lets buffers that a burst has grown shrink again, before memory is measured.
    ///
    /// # Errors
    /// If the library refuses a call.
    fn settle(&mut self) -> Result {
        Ok(())
    }

    /// The world that it animates.
    fn world(&self) -> &World;

    /// The list that the last step filled, if it goes that far, and the sheets that the list shows.
    fn drawing(&self) -> Option<(&DrawList, &Sheets)> {
        None
    }

    /// The parts of the last step that are reported apart, by name, and how long each took.
    fn parts(&self) -> &[TimedPart] {
        &[]
    }

    /// The name and backend of the GPU adapter that it draws on, if it does.
    fn adapter(&self) -> Option<String> {
        None
    }

    /// The heap bytes that it uses to drive the workload, which are not the library's.
    fn harness_bytes(&self) -> usize {
        0
    }

    /// A checksum of the values written so far.
    fn checksum(&self) -> u32 {
        type Row<'a> = (Entity, &'a Transform, Option<&'a Sprite>, Option<&'a Attitude>);
        let mut query = self.world().query::<Row<'_>>();
        let mut rows: Vec<_> = query.iter().collect();
        rows.sort_unstable_by_key(|&(entity, ..)| entity);
        checksum(rows.into_iter().flat_map(|(_, transform, sprite, attitude)| {
            let Transform { position, rotation, scale } = *transform;
            let floats = [position.x, position.y, rotation, scale.x, scale.y]
                .into_iter()
                .chain(sprite.into_iter().flat_map(|sprite| sprite.tint.to_array()))
                .chain(attitude.into_iter().flat_map(|attitude| attitude.0.to_array()));
            floats.map(f32::to_bits).chain(sprite.map(|sprite| sprite.frame.0))
        }))
    }
}

/// One part of the step of an `S`.
pub(crate) type Part<S> = fn(&mut S) -> Result;

/// Runs the named `parts` of a step in order, and times each.
pub(crate) fn time_parts<S, const N: usize>(
    scenario: &mut S,
    parts: [(&'static str, Part<S>); N],
) -> Result<[TimedPart; N]> {
    let mut times = parts.map(|(name, _)| (name, Duration::ZERO));
    for ((_, time), (_, part)) in times.iter_mut().zip(parts) {
        let start = Instant::now();
        part(scenario)?;
        *time = start.elapsed();
    }
    Ok(times)
}

/// The checksum that scenarios take of their values.
pub fn checksum(words: impl IntoIterator<Item = u32>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    words.into_iter().for_each(|word| hasher.update(&word.to_le_bytes()));
    hasher.finalize()
}

/// The checksum of a frame's quads: where each is, which frame it shows, and its tint.
pub(crate) fn quad_checksum(quads: &[Instance]) -> u32 {
    checksum(quads.iter().flat_map(|quad| {
        let floats = [quad.origin, quad.x_axis, quad.y_axis]
            .into_iter()
            .flat_map(|vector| vector.to_array());
        floats.map(f32::to_bits).chain([quad.region[0].into(), u32::from_le_bytes(quad.color)])
    }))
}
