//! The description of all animation state: hashing it, saving it and loading it.

use hecs::World;
use serde::{Deserialize, Serialize};
use tempora_core::Clocks;
use tempora_core::internal::check_saved_clocks;
use tempora_core::internal::saving::{checksum, require};
use tempora_sprite::Sheets;
use tempora_sprite::internal::{SavedSheets, SavedSprites};
use tempora_tween::internal::SavedTweens;

use super::components::LoadedEntities;
use super::entities::SavedEntities;
use super::file::{Reader, Writer};
use super::{Restore, SaveError, Snapshot};
use crate::Animations;

/// Everything but the components that serialise themselves.
#[derive(Serialize, Deserialize)]
struct Description {
    clocks: Clocks,
    entities: SavedEntities,
    tweens: SavedTweens,
    sprites: SavedSprites,
}

/// Checksums and saved games. Use them between steps.
impl Animations {
    /// A hash of all animation state, the entities and their registered components.
    ///
    /// It is equal for equal state, however that is stored: after a restore or a load, on any
    /// number of threads and on any platform. Drawing does not change it. It costs far more than a
    /// [`snapshot`](Self::snapshot), and a later release may compute another.
    ///
    /// # Panics
    /// If a registered component is borrowed mutably.
    pub fn checksum(&self, world: &World) -> u64 {
        checksum(&(self.describe(world), self.snapshots.components.checksums(world)))
    }

    /// All animation state, the entities and their registered components, as the bytes of a file.
    ///
    /// Clips, machines, sheets, fields and eases are named. The rest is described.
    ///
    /// ```
    /// use tempora::Restore;
    /// use tempora::prelude::*;
    ///
    /// let (mut world, mut anim, sheets) = (World::new(), Animations::new(), Sheets::new());
    /// let door = world.spawn((Transform::IDENTITY,));
    /// let opening = anim.start(&mut world, Tween::to(door, Transform::Y, -80.0, secs(2.0)))?;
    /// anim.step(&mut world, secs(0.5))?;
    /// let bytes = anim.save(&world, &sheets)?;
    ///
    /// let (mut world, mut anim) = (World::new(), Animations::new());
    /// anim.load(&mut world, &sheets, &bytes, Restore::World)?;
    /// anim.step(&mut world, secs(0.5))?;
    /// assert_eq!(world.get::<&Transform>(door)?.position.y, -40.0);
    /// assert_eq!(anim.tween(&mut world, opening)?.progress(), 0.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If this program could not load it again: a field or a custom ease in use is not in the
    /// [registry](Self::registry_mut), or a component does not read back what it writes.
    ///
    /// # Panics
    /// If a registered component is borrowed mutably.
    pub fn save(&self, world: &World, sheets: &Sheets) -> Result<Vec<u8>, SaveError> {
        let mut writer = Writer::new();
        writer.write("the sheets", &SavedSheets::of(sheets, world))?;
        writer.write("the animations", &self.describe(world))?;
        self.snapshots.components.write(world, &mut writer)?;
        let bytes = writer.finish();
        // A player should hear of a bad save now, and not on coming back to it.
        self.read(sheets, &bytes).map(|_| bytes)
    }

    /// [Restores](Self::restore) a game from [`save`](Self::save), in this process or another.
    ///
    /// First add its sheets, clips and machines, and register its fields, eases and components.
    /// Only the order of the sheets matters. Every closure is dropped, and every future resolves as
    /// stopped. The groups become those of the saved game.
    ///
    /// # Errors
    /// If `bytes` are damaged, from a newer version, or need something that is missing. All of
    /// them are checked first, so nothing has changed then.
    pub fn load(
        &mut self,
        world: &mut World,
        sheets: &Sheets,
        bytes: &[u8],
        scope: Restore,
    ) -> Result<(), SaveError> {
        self.read(sheets, bytes).map(|snapshot| self.restore(world, &snapshot, scope))
    }

    fn describe(&self, world: &World) -> Description {
        let engines = (&self.animators, &self.particles, &self.parallax);
        let with_particles = self.snapshots.components.has_particles();
        Description {
            clocks: self.clocks.clone(),
            entities: SavedEntities::of(world),
            tweens: SavedTweens::of(&self.tweens, world, &self.clocks, &self.registry),
            sprites: SavedSprites::of(engines, world, &self.clocks, with_particles),
        }
    }

    fn read(&self, sheets: &Sheets, bytes: &[u8]) -> Result<Snapshot, SaveError> {
        let reader = &mut Reader::open(bytes)?;
        if let Some(moved) = reader.read::<SavedSheets>()?.first_moved(sheets)? {
            return Err(SaveError::SheetMoved(moved.clone()));
        }
        let Description { clocks, entities: saved, tweens, sprites } = reader.read()?;
        check_saved_clocks(&clocks)?;
        let mut entities = saved.load()?;
        let tweens = tweens.load(
            saved.issued(),
            &|entity| saved.is_alive(entity),
            &clocks,
            &self.registry,
        )?;
        let has_live_marker = tweens.marker().is_none_or(|marker| saved.is_alive(marker));
        require(has_live_marker, "the entity that holds the tweens is dead")?;
        let sprites = sprites.load(&self.animators, &clocks, &self.registry)?;

        let owners = &mut LoadedEntities { saved: &saved, entities: &mut entities };
        let mut columns = self.snapshots.components.read(reader, owners)?;
        columns.push(owners.column(sprites.animators)?);
        columns.push(owners.column(sprites.machines)?);
        columns.push(owners.column(sprites.emitters)?);
        let sprites = sprites.engines;
        Ok(Snapshot { clocks, entities, columns, tweens, sprites, ..Snapshot::default() })
    }
}
