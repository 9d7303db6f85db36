//! The description of all animation state: hashing it, saving it and loading it.

use std::rc::Rc;

use hecs::World;
use serde::{Deserialize, Serialize};
use tempora_core::Clocks;
use tempora_core::internal::saving::ids::{self, IdKind};
use tempora_core::internal::saving::{Fault, checksum, require};
use tempora_sprite::Sheets;
use tempora_sprite::internal::{FrameMap, LoadedSprites, SavedSprites};
use tempora_tween::internal::{SavedTweens, TweenSnapshot};

use super::components::LoadedEntities;
use super::file::{Contents, Reader, Writer};
use super::names::SavedNames;
use super::saved_entities::SavedEntities;
use super::{Restore, SaveError, Snapshot};
use crate::Animations;

/// Everything but the clocks, and the components that serialise themselves.
#[derive(Serialize, Deserialize)]
struct Description {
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
        checksum(&(&self.clocks, self.describe(world), self.snapshots.components.checksums(world)))
    }

    /// All animation state, the entities and their registered components, as the bytes of a file.
    ///
    /// Frames, clips, machines, groups, fields and eases are named, in your components too, so that
    /// the game opens in a later version of your program. The rest is described.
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
    /// anim.load(&mut world, &sheets, &bytes, Restore::Replace)?;
    /// anim.step(&mut world, secs(0.5))?;
    /// assert_eq!(world.get::<&Transform>(door)?.position.y, -40.0);
    /// assert_eq!(anim.tween(&mut world, opening)?.progress(), 0.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If this program could not load it again: a custom ease in use is not in the
    /// [registry](Self::registry_mut), a field in use is neither there nor in a
    /// [registered component](Self::register_component), or a component does not read back what it
    /// writes.
    ///
    /// # Panics
    /// If a registered component is borrowed mutably.
    pub fn save(&self, world: &World, sheets: &Sheets) -> Result<Vec<u8>, SaveError> {
        let mut description = self.describe(world);
        // A player should hear of a bad save now, and not on coming back to it.
        self.lay_out(&description, &self.clocks)?;
        let (mut head, mut body) = (Writer::default(), Writer::default());
        let (written, used) = ids::noting(|| {
            description.tweens.renumber_frames(&self.registry, &mut |frame, _| {
                let [before, after] = FrameMap::neighbours(frame);
                [before, frame, after].iter().for_each(|id| ids::note(IdKind::Frame, id.0));
                Ok(frame)
            })?;
            body.write("the animations", &description)?;
            self.snapshots.components.write(world, &mut body)
        });
        written?;
        head.write("the names", &SavedNames::of(&used, self, sheets))?;
        body.finish(head)
    }

    /// [Restores](Self::restore) a game from [`save`](Self::save), in this process or another.
    ///
    /// First add its sheets, clips and machines, and register its fields, eases and components.
    /// Their order does not matter, and the ids and groups that you hold keep their meaning. Every
    /// closure is dropped, and every future resolves as stopped.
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
            entities: SavedEntities::of(world),
            tweens: SavedTweens::of(&self.tweens, world, &self.clocks, &self.registry),
            sprites: SavedSprites::of(engines, world, &self.clocks, with_particles),
        }
    }

    fn read(&self, sheets: &Sheets, bytes: &[u8]) -> Result<Snapshot, SaveError> {
        let contents = Contents::of(bytes)?;
        let reader = &mut contents.reader();
        let (clocks, map) = SavedNames::read(reader, contents.version)?.load(self, sheets)?;
        let map = Rc::new(map);
        Ok(ids::translating(map.clone(), || self.read_body(reader, clocks, &map.frames))?)
    }

    fn read_body(
        &self,
        reader: &mut Reader<'_>,
        clocks: Clocks,
        frames: &FrameMap,
    ) -> Result<Snapshot, Fault> {
        let mut description: Description = reader.read()?;
        let mut renumber = |frame, start| frames.goal(frame, start);
        description.tweens.renumber_frames(&self.registry, &mut renumber)?;
        let mut entities = description.entities.load()?;
        let (tweens, sprites) = self.lay_out(&description, &clocks)?;

        let (saved, animated) = (&description.entities, &sprites.animated);
        let owners = &mut LoadedEntities { saved, entities: &mut entities, animated, frames };
        let mut columns = self.snapshots.components.read(reader, owners)?;
        columns.push(owners.column(sprites.animators)?);
        columns.push(owners.column(sprites.machines)?);
        columns.push(owners.column(sprites.emitters)?);
        let sprites = sprites.engines;
        Ok(Snapshot { clocks, entities, columns, tweens, sprites, ..Snapshot::default() })
    }

    /// Checks a description, and builds the engines' state from it.
    fn lay_out(
        &self,
        Description { entities, tweens, sprites }: &Description,
        clocks: &Clocks,
    ) -> Result<(TweenSnapshot, LoadedSprites), Fault> {
        let lives = |entity| entities.is_alive(entity);
        let tweens = tweens.load(entities.issued(), &lives, clocks, &self.registry)?;
        require(tweens.marker().is_none_or(lives), "the entity that holds the tweens is dead")?;
        Ok((tweens, sprites.load(&self.animators, clocks, &self.registry)?))
    }
}
