//! Showing the drift of layers as it was part of the way through their last step.

use hecs::{Entity, World};
use tempora_core::Time;

use super::layer::ParallaxLayer;
use crate::interpolation::{Recorded, Track, time_between};

#[derive(Debug, Default)]
pub(crate) struct LayerTrack {
    before: Recorded<Time>,
    /// The times that `apply` has written over.
    exact: Vec<(Entity, Time)>,
}

impl Track for LayerTrack {
    fn record(&mut self, world: &mut World) {
        let rows = world.query_mut::<(Entity, &ParallaxLayer)>().into_iter();
        self.before.replace(rows.map(|(entity, layer)| (entity, layer.time)));
    }

    fn forget(&mut self, entity: Entity) {
        self.before.remove(entity);
    }

    fn apply(&mut self, world: &mut World, alpha: f32) {
        for (entity, layer) in world.query_mut::<(Entity, &mut ParallaxLayer)>() {
            if let Some(&before) = self.before.get(entity) {
                self.exact.push((entity, layer.time));
                layer.time = time_between(before, layer.time, alpha);
            }
        }
    }

    fn restore(&mut self, world: &mut World) {
        for (entity, time) in self.exact.drain(..) {
            if let Ok(layer) = world.query_one_mut::<&mut ParallaxLayer>(entity) {
                layer.time = time;
            }
        }
    }
}
