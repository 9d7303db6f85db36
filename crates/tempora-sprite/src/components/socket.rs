//! Children that follow a point of their parent's frames.

use glam::Vec2;
use hecs::World;
use serde::{Deserialize, Serialize};
use tempora_core::Name;

use crate::render::extract::Space;
use crate::{Inherit, Parent, ScreenSpace, Sheets, Sprite, Transform};

/// Keeps an entity on the pivot of a [slice](crate::SliceDef) of its [`Parent`]'s frame.
///
/// [`follow_sockets`] writes the position of its [`Transform`]. The rotation and the scale stay the
/// entity's own. On a frame that has no such slice, it is at its parent's origin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Socket {
    /// The name of the slice that it follows.
    pub slice: Name,
}

impl Socket {
    /// Follows the slice with this name.
    pub fn new(slice: impl Into<Name>) -> Self {
        Self { slice: slice.into() }
    }

    /// Its place in the space of the entity that has `sprite`, before that sprite's flips.
    fn point_on(&self, sprite: &Sprite, sheets: &Sheets) -> Option<Vec2> {
        let pivot = sheets.slice(sprite.frame, &self.slice)?.pivot;
        Some(sprite.placement_of(sheets.frame(sprite.frame)?).transform_point2(pivot))
    }
}

/// Moves every entity that has a [`Socket`] to where its parent's frame has that now.
///
/// Call it after each step, as a stage does. The result depends only on the sprites as they are.
pub fn follow_sockets(world: &mut World, sheets: &Sheets) {
    // Making a view allocates, which a world with no sockets is spared.
    if world.query_mut::<&Socket>().into_iter().len() == 0 {
        return;
    }
    let sprites = world.view::<(&Sprite, Option<&ScreenSpace>)>();
    let mut attached = world.query::<(&mut Transform, &Socket, &Parent, Option<&Inherit>)>();
    for (transform, socket, parent, inherit) in &mut attached {
        let point = sprites.get(parent.0).and_then(|(sprite, screen_space)| {
            // An inherited flip mirrors the position along with the rest of the transform.
            let mirror =
                if inherit.is_some_and(|it| it.flip) { Vec2::ONE } else { sprite.mirror() };
            Some(
                socket.point_on(sprite, sheets)? * mirror * sheets.upright(Space::of(screen_space)),
            )
        });
        transform.position = point.unwrap_or(Vec2::ZERO);
    }
}
