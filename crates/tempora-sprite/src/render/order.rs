//! Which of two sprites at one depth is drawn first.

use hecs::{DynamicBundle, Entity, World};
use serde::{Deserialize, Serialize};

use crate::components::draw_number::DrawNumber;
use crate::components::hierarchy::{ChildSearch, tree_members};
use crate::particles::top_particle_depth;
use crate::{HierarchyError, Sprite};

/// Maps floats to integers that compare the same way. Both zeros are one value.
#[inline(always)]
pub(super) fn ordinal(value: f32) -> u32 {
    // Adding zero turns -0 into +0.
    let bits = (value + 0.0).to_bits();
    // Flipping the sign bit lifts the positives above the negatives. A negative's other bits grow
    // as it falls, so those are flipped too.
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

/// Settles the order of sprites that have the same depth. Keep one for each world.
///
/// They are drawn in order of creation, so a new one is on top. [`spawn`](Self::spawn) numbers a
/// sprite at once. One that came some other way is numbered by the first
/// [extraction](crate::DrawList::extract) that sees it, in the order of `Entity`. Overwriting a
/// whole [`Sprite`] with a new one counts as creating it.
///
/// ```
/// # use tempora_core::FrameId;
/// use tempora_sprite::{DrawOrder, Sprite, Transform};
///
/// # let (mut world, tree) = (hecs::World::new(), FrameId(0));
/// let mut order = DrawOrder::new();
/// // At depth 1, what stands lower on the screen is in front.
/// order.sort_by_y(1.0, true);
/// order.spawn(&mut world, (Transform::IDENTITY, Sprite::new(tree).with_depth(1.0)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawOrder {
    last_number: u32,
    all_by_y: bool,
    /// The ordinals, ascending, of the depths for which the opposite of `all_by_y` holds.
    exceptions: Vec<u32>,
}

impl DrawOrder {
    /// Sorts no depth by y.
    pub fn new() -> Self {
        Self::default()
    }

    /// Spawns an entity. If it has a [`Sprite`], that is above all others of its depth so far.
    pub fn spawn(&mut self, world: &mut World, components: impl DynamicBundle) -> Entity {
        let entity = world.spawn(components);
        // The world may have been loaded, with numbers that no extraction has noted yet.
        if self.last_number == 0 && world.satisfies::<&Sprite>(entity) {
            let sprites = world.query_mut::<(Entity, &Sprite)>().into_iter();
            let others = sprites.filter(|&(other, _)| other != entity);
            let numbers = others.filter_map(|(other, it)| it.draw_number.held_by(other.id()));
            self.note_number(numbers.max().unwrap_or(0));
        }
        self.make_room(world, 1);
        if let Ok(sprite) = world.query_one_mut::<&mut Sprite>(entity) {
            sprite.draw_number = self.next_number(entity.id());
        }
        entity
    }

    /// Sets whether sprites at exactly this depth are drawn by the y of their world position, least
    /// first. Those with the same y stay in order of creation.
    pub fn sort_by_y(&mut self, depth: f32, by_y: bool) {
        let depth = ordinal(depth);
        match (self.exceptions.binary_search(&depth), by_y != self.all_by_y) {
            (Err(index), true) => self.exceptions.insert(index, depth),
            (Ok(index), false) => drop(self.exceptions.remove(index)),
            _ => {}
        }
    }

    /// Like [`sort_by_y`](Self::sort_by_y), for every depth at once.
    pub fn sort_all_by_y(&mut self, by_y: bool) {
        self.all_by_y = by_y;
        self.exceptions.clear();
    }

    /// Whether this depth is sorted by y.
    pub fn is_sorted_by_y(&self, depth: f32) -> bool {
        self.are_sorted_by_y(&[ordinal(depth)])[0]
    }

    /// Whether each of these depths, given as [`ordinal`]s, is sorted by y.
    #[inline(always)]
    pub(crate) fn are_sorted_by_y<const N: usize>(&self, depths: &[u32; N]) -> [bool; N] {
        let mut by_y = [self.all_by_y; N];
        for exception in &self.exceptions {
            by_y.iter_mut().zip(depths).for_each(|(by_y, depth)| *by_y ^= depth == exception);
        }
        by_y
    }

    /// Makes sure that `count` more numbers can be given. When they run out, it numbers the living
    /// sprites afresh, in the order that they have, and returns `true`.
    pub(crate) fn make_room(&mut self, world: &World, count: usize) -> bool {
        if count < (u32::MAX - self.last_number) as usize {
            return false;
        }
        let mut sprites = world.query::<(Entity, &mut Sprite)>();
        let numbered = sprites
            .iter()
            .filter(|(entity, sprite)| sprite.draw_number.held_by(entity.id()).is_some());
        let mut draw_numbers: Vec<_> =
            numbered.map(|(_, sprite)| &mut sprite.draw_number).collect();
        draw_numbers.sort_unstable_by_key(|draw_number| draw_number.number);
        self.last_number = 0;
        for draw_number in draw_numbers {
            self.last_number += 1;
            draw_number.number = self.last_number;
        }
        true
    }

    /// The next number, for the entity with this id. There must be [room](Self::make_room) for it.
    pub(crate) fn next_number(&mut self, id: u32) -> DrawNumber {
        self.last_number += 1;
        DrawNumber { number: self.last_number, holder: id }
    }

    /// Takes note of a number found on a sprite, which may come from a saved world or another
    /// `DrawOrder`, so that later sprites still go above it.
    pub(crate) fn note_number(&mut self, number: u32) {
        self.last_number = self.last_number.max(number);
    }
}

/// Raises an entity's sprite, and those of its descendants, above everything else so far.
///
/// Their depths all rise by the same amount, which puts the lowest of them 1 above the highest
/// other finite depth. Nothing changes if they are above it already. Parallax layers that are set
/// in front of the scene stay there. This looks at every sprite.
///
/// # Errors
/// If the entity is dead.
pub fn bring_to_front(world: &mut World, entity: Entity) -> Result<(), HierarchyError> {
    let members = tree_members(world, [entity], &mut ChildSearch::default());
    let mut tree = Vec::from_iter(members.iter().map(|member| member.entity));
    if tree.is_empty() {
        return Err(HierarchyError::NoEntity(entity));
    }
    tree.sort_unstable();
    let (mut top, mut lowest) = (top_particle_depth(world), f32::INFINITY);
    let mut raised = Vec::new();
    for (entity, Sprite { depth, .. }) in world.query_mut::<(Entity, &mut Sprite)>() {
        if tree.binary_search(&entity).is_ok() {
            lowest = lowest.min(depth.max(f32::MIN));
            raised.push(depth);
        } else if depth.is_finite() {
            top = top.max(*depth);
        }
    }
    if lowest <= top {
        // From 2^24 up, adding 1 would change nothing.
        let floor = (top + 1.0).max(top.next_up());
        raised.into_iter().for_each(|depth| *depth = floor + (*depth - lowest).max(0.0));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use tempora_core::FrameId;
    use tempora_schedule::Serial;

    use super::*;
    use crate::{Camera, DrawList, Image, Sheets, Transform};

    #[test]
    fn running_out_of_numbers_while_extracting_keeps_the_order() {
        let (mut world, mut sheets, mut list) = (World::new(), Sheets::new(), DrawList::new());
        let frame = sheets.add_image("dot", Image::filled(2, 2, [255; 4]).unwrap()).unwrap();
        let mut order = DrawOrder { last_number: u32::MAX - 4, ..DrawOrder::new() };
        for count in 1..=6 {
            world.spawn((Transform::at(glam::vec2(count as f32, 0.0)), Sprite::new(frame)));
            list.extract(&mut world, &mut order, &sheets, &Camera::new(99, 99), &Serial);
            assert!(list.instances().iter().map(|quad| quad.origin.x as i32).eq(0..count));
        }
        assert_eq!(order.last_number, 6);
    }

    #[test]
    fn running_out_of_numbers_keeps_the_order() {
        let mut world = World::new();
        let mut order = DrawOrder { last_number: u32::MAX - 4, ..DrawOrder::new() };
        let entities = [(); 6].map(|()| order.spawn(&mut world, (Sprite::new(FrameId(0)),)));
        let numbers =
            entities.map(|entity| world.get::<&Sprite>(entity).unwrap().draw_number.number);
        assert_eq!(numbers, [1, 2, 3, 4, 5, 6]);
    }
}
