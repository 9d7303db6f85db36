//! Drawing a world part of the way between its last two steps.
//!
//! The values in between are written to the components for as long as it takes to extract them, and
//! the exact ones are then put back. So extraction has no second way to read a sprite, and a game
//! that does not interpolate pays nothing.

mod scalars;
mod track;

use std::ops::{Deref, DerefMut};

use hecs::{Entity, World};

use self::scalars::ScalarTrack;
pub(crate) use self::track::{Recorded, Track, time_between};
use crate::parallax::LayerTrack;
use crate::particles::EmitterTrack;
use crate::{Camera, Dissolve, Flash, Outline, Sprite, Transform, VisualOffset};

/// Remembers how a world looked before its last step, to draw it between then and now.
///
/// It is no part of the game's state: snapshots, checksums and saves know nothing of it.
///
/// ```
/// use tempora_sprite::{Interpolator, Transform};
///
/// let (mut world, mut interpolator) = (hecs::World::new(), Interpolator::new());
/// let hero = world.spawn((Transform::IDENTITY,));
///
/// // Each step:
/// interpolator.record(&mut world);
/// world.get::<&mut Transform>(hero)?.position.x += 8.0;
///
/// // Each frame, to extract from:
/// let shown = interpolator.interpolate(&mut world, 0.25);
/// assert_eq!(shown.get::<&Transform>(hero)?.position.x, 2.0);
/// drop(shown);
/// assert_eq!(world.get::<&Transform>(hero)?.position.x, 8.0);
/// # Ok::<(), hecs::ComponentError>(())
/// ```
#[derive(Debug, Default)]
pub struct Interpolator {
    transforms: ScalarTrack<Transform, 5>,
    offsets: ScalarTrack<VisualOffset, 5>,
    sprites: ScalarTrack<Sprite, 6>,
    cameras: ScalarTrack<Camera, 4>,
    flashes: ScalarTrack<Flash, 5>,
    outlines: ScalarTrack<Outline, 5>,
    dissolves: ScalarTrack<Dissolve, 1>,
    emitters: EmitterTrack,
    layers: LayerTrack,
}

impl Interpolator {
    /// One that has recorded nothing, and so shows a world as it is.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes how everything looks. Call it before each step, and before the host moves anything.
    pub fn record(&mut self, world: &mut World) {
        self.tracks().into_iter().for_each(|track| track.record(world));
    }

    /// Marks an entity as having jumped in this step, so that it is drawn where it landed.
    pub fn teleport(&mut self, entity: Entity) {
        self.tracks().into_iter().for_each(|track| track.forget(entity));
    }

    /// The world `alpha` of the way from the last record to now, until the result is dropped.
    ///
    /// `alpha` is clamped to between 0 and 1, with NaN as 1. What was not recorded is as it is now.
    /// Only read and extract from the result: what is written to it may be lost.
    pub fn interpolate<'a>(&'a mut self, world: &'a mut World, alpha: f32) -> Interpolated<'a> {
        if alpha < 1.0 {
            self.tracks().into_iter().for_each(|track| track.apply(world, alpha.max(0.0)));
        }
        Interpolated { interpolator: self, world }
    }

    fn tracks(&mut self) -> [&mut dyn Track; 9] {
        let Self {
            transforms,
            offsets,
            sprites,
            cameras,
            flashes,
            outlines,
            dissolves,
            emitters,
            layers,
        } = self;
        [transforms, offsets, sprites, cameras, flashes, outlines, dissolves, emitters, layers]
    }
}

/// A world between two steps. Dropping this puts every value back, to the bit.
#[must_use = "the world is put back as soon as this is dropped"]
pub struct Interpolated<'a> {
    interpolator: &'a mut Interpolator,
    world: &'a mut World,
}

impl Deref for Interpolated<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}

impl DerefMut for Interpolated<'_> {
    fn deref_mut(&mut self) -> &mut World {
        self.world
    }
}

impl Drop for Interpolated<'_> {
    fn drop(&mut self) {
        self.interpolator.tracks().into_iter().for_each(|track| track.restore(self.world));
    }
}

impl std::fmt::Debug for Interpolated<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Interpolated").finish_non_exhaustive()
    }
}
