//! What every workload and baseline has in common.

use tempora::hecs::{Entity, World};
use tempora::{Sprite, Time, Transform};

/// The outcome of building or stepping a scenario.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The length of every step.
pub const STEP: Time = Time::frames(1, 60);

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

    /// The heap bytes that it uses to drive the workload, which are not the library's.
    fn harness_bytes(&self) -> usize {
        0
    }

    /// A checksum of the values written so far.
    fn checksum(&self) -> u32 {
        let mut query = self.world().query::<(Entity, &Transform, Option<&Sprite>)>();
        let mut rows: Vec<_> = query.iter().collect();
        rows.sort_unstable_by_key(|&(entity, ..)| entity);
        checksum(rows.into_iter().flat_map(
            |(_, &Transform { position, rotation, scale }, sprite)| {
                let floats = [position.x, position.y, rotation, scale.x, scale.y];
                floats.map(f32::to_bits).into_iter().chain(sprite.map(|sprite| sprite.frame.0))
            },
        ))
    }
}

/// The checksum that scenarios take of their values.
pub fn checksum(words: impl IntoIterator<Item = u32>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    words.into_iter().for_each(|word| hasher.update(&word.to_le_bytes()));
    hasher.finalize()
}
