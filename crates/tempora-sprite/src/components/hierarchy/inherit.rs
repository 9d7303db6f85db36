//! What a child takes from its parent besides its place.

use glam::Affine2;
use hecs::{Entity, ViewBorrow, World};
use serde::{Deserialize, Serialize};
use tempora_core::Color;

use super::Parent;
use crate::Sprite;

/// What an entity takes from its [`Parent`]'s [`Sprite`], and from what that inherits in turn.
///
/// ```
/// use tempora_sprite::Inherit;
///
/// let sword = Inherit::ALL;
/// let health_bar = Inherit::NONE.with_alpha(true).with_visibility(true);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inherit {
    /// Its alpha is multiplied by the parent's.
    pub alpha: bool,
    /// Its red, green and blue are multiplied by the parent's.
    pub tint: bool,
    /// It is hidden while the parent is.
    pub visibility: bool,
    /// Its whole transform is mirrored by the parent's flips, and so are its descendants.
    pub flip: bool,
    /// It is sorted as one with the parent, by the depth and the y of their root. Within the tree,
    /// sprites go by their own depths and then by creation.
    pub order: bool,
}

impl Inherit {
    /// Everything.
    pub const ALL: Self =
        Self { alpha: true, tint: true, visibility: true, flip: true, order: true };
    /// Only the transform, as without this component.
    pub const NONE: Self =
        Self { alpha: false, tint: false, visibility: false, flip: false, order: false };

    /// Sets [`alpha`](Self::alpha).
    #[must_use]
    pub const fn with_alpha(self, alpha: bool) -> Self {
        Self { alpha, ..self }
    }

    /// Sets [`tint`](Self::tint).
    #[must_use]
    pub const fn with_tint(self, tint: bool) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`visibility`](Self::visibility).
    #[must_use]
    pub const fn with_visibility(self, visibility: bool) -> Self {
        Self { visibility, ..self }
    }

    /// Sets [`flip`](Self::flip).
    #[must_use]
    pub const fn with_flip(self, flip: bool) -> Self {
        Self { flip, ..self }
    }

    /// Sets [`order`](Self::order).
    #[must_use]
    pub const fn with_order(self, order: bool) -> Self {
        Self { order, ..self }
    }

    /// A child's `local` matrix, with whatever flips it takes from its `parent`.
    pub(crate) fn mirrored(self, local: Affine2, parent: Option<&Sprite>) -> Affine2 {
        parent.filter(|_| self.flip).map_or(local, |it| Affine2::from_scale(it.mirror()) * local)
    }

    /// What passes through both of two links.
    fn and(self, other: Self) -> Self {
        Self {
            alpha: self.alpha && other.alpha,
            tint: self.tint && other.tint,
            visibility: self.visibility && other.visibility,
            flip: self.flip && other.flip,
            order: self.order && other.order,
        }
    }
}

/// What an entity's ancestors make of its sprite.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    /// Multiplies its own.
    pub(crate) tint: Color,
    pub(crate) visible: bool,
    /// The entity whose y it is sorted by, which may be itself.
    pub(crate) root: Entity,
    /// The last entity with a sprite on the way to `root`, whose depth and number it is sorted by.
    pub(crate) lead: Entity,
}

/// Reads what entities inherit, from any thread. It borrows every [`Sprite`], shared, while it lives.
pub(crate) struct Ancestors<'w> {
    links: ViewBorrow<'w, (&'static Inherit, &'static Parent)>,
    sprites: ViewBorrow<'w, &'static Sprite>,
}

impl<'w> Ancestors<'w> {
    /// `None` if nothing in the world inherits.
    pub(crate) fn of(world: &'w World) -> Option<Self> {
        let is_used = world.archetypes().any(|it| !it.is_empty() && it.has::<Inherit>());
        is_used.then(|| Self { links: world.view(), sprites: world.view() })
    }

    pub(crate) fn sprite(&self, entity: Entity) -> Option<&Sprite> {
        self.sprites.get(entity)
    }

    /// The `local` matrix of `entity`, with whatever flips it inherits.
    pub(super) fn mirrored(&self, entity: Entity, local: Affine2) -> Affine2 {
        let link = self.links.get(entity);
        link.map_or(local, |(inherit, parent)| inherit.mirrored(local, self.sprite(parent.0)))
    }

    pub(crate) fn inherited(&self, entity: Entity) -> Inherited {
        let mut inherited =
            Inherited { tint: Color::WHITE, visible: true, root: entity, lead: entity };
        let links = std::iter::successors(self.links.get(entity), |(_, it)| self.links.get(it.0));
        let mut passed = Inherit::ALL;
        for (&inherit, &Parent(ancestor)) in links.take(Parent::MAX_DEPTH as usize) {
            passed = passed.and(inherit);
            if passed.order {
                inherited.root = ancestor;
            }
            let Some(sprite) = self.sprite(ancestor) else { continue };
            if passed.order {
                inherited.lead = ancestor;
            }
            let tint = if passed.tint { sprite.tint } else { Color::WHITE };
            let alpha = if passed.alpha { sprite.tint.a } else { 1.0 };
            inherited.tint = tinted(inherited.tint, tint.with_alpha(alpha));
            inherited.visible &= sprite.visible || !passed.visibility;
        }
        inherited
    }
}

/// The product of two tints as they are drawn. Unclamped, two that overshoot zero would show.
pub(crate) fn tinted(a: Color, b: Color) -> Color {
    let [a, b] = [a, b].map(|tint| tint.to_array().map(|channel| channel.clamp(0.0, 1.0)));
    Color::from_array(std::array::from_fn(|channel| a[channel] * b[channel]))
}
