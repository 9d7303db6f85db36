//! One entry of `entities`, and the components that each of its copies is spawned with.

use std::sync::Arc;

use hecs::EntityBuilder;
use tempora_assets::document::{EntityDoc, InheritDoc, RawRon};
use tempora_core::{Group, Name, UnknownName};
use tempora_sprite::{CameraMask, EmitterDef, Inherit, ScreenSpace, Socket, Sprite, Transform};

use super::animator::AnimatorPlan;
use super::hierarchy::Ancestry;
use super::looks::Looks;
use super::playback::PlaybackPlan;
use super::props::LiveProps;
use super::scope::Scope;
use super::tween::TweenPlan;
use crate::scene::error::{ErrorContext, Origin, Result, SceneError, all, each, require};
use crate::scene::options::AddComponent;
use crate::scene::variation::VariationSeed;

pub(in crate::scene) struct Entry {
    pub(in crate::scene) origin: Origin,
    pub(in crate::scene) fixed: FixedProps,
    pub(in crate::scene) live: LiveProps,
    /// Whether any tween or timeline writes to it.
    pub(in crate::scene) is_tweened: bool,
    /// For each of the host's components in `fixed`, what adds it to an entity.
    adders: Vec<AddComponent>,
}

/// What cannot change without spawning the entry again.
#[derive(PartialEq)]
pub(in crate::scene) struct FixedProps {
    pub(super) name: Option<Name>,
    pub(in crate::scene) parent: Option<usize>,
    /// How many copies each copy of its parent has.
    pub(in crate::scene) per_parent: usize,
    /// Its entities, over all the copies of its parent. At least one.
    pub(in crate::scene) total: usize,
    pub(in crate::scene) group: Group,
    pub(in crate::scene) seed: VariationSeed,
    pub(in crate::scene) animator: Option<AnimatorPlan>,
    pub(in crate::scene) tweens: Vec<TweenPlan>,
    pub(in crate::scene) playbacks: Vec<PlaybackPlan>,
    pub(super) socket: Option<Socket>,
    inherit: Option<Inherit>,
    mask: Option<CameraMask>,
    pub(in crate::scene) is_on_screen: bool,
    pub(super) looks: Looks,
    components: Vec<(Name, RawRon)>,
}

impl Entry {
    /// It has no tweens or playbacks yet, since those are checked against the entries.
    pub(super) fn new(
        doc: &EntityDoc,
        origin: Origin,
        ancestry: Ancestry,
        scope: &Scope<'_>,
    ) -> Result<Self> {
        let Ancestry { parent, total, group, mask, is_on_screen, .. } = ancestry;
        let seed = match (doc.copies.seed, &doc.name) {
            (Some(seed), _) => VariationSeed(seed),
            (None, Some(name)) => scope.seed(origin).named(name),
            (None, None) => scope.seed(origin).nth(origin.index),
        };
        let animator = doc.animator.as_ref().map(|doc| AnimatorPlan::new(doc, group, scope));
        let animator = animator.transpose().in_field("animator");
        let live =
            LiveProps::new(doc, animator.as_ref().ok().and_then(Option::as_ref), group, scope);
        let socket = doc.socket.as_ref().map(|slice| {
            require(doc.parent.is_some(), "only an entity with a `parent` can be in a socket")?;
            scope.assets.check_slice(slice).map(|()| Socket::new(slice))
        });
        let looks = doc.sprite.as_ref().map(|sprite| Looks::new(sprite, scope.assets));
        all! {
            animator = animator;
            socket = socket.transpose().in_field("socket");
            inherit = inherit(doc).in_field("inherit");
            looks = looks.transpose().map(Option::unwrap_or_default).in_field("sprite");
            adders = each("components", doc.components.iter(), |(name, raw)| {
                let known = &scope.options.components;
                let unknown = || UnknownName::new("component", name, known.keys());
                known.get(name).ok_or_else(unknown)?(raw).map_err(|error| SceneError::new(error.message()))
            });
            live = live;
        }
        let fixed = FixedProps {
            name: doc.name.clone(),
            parent,
            per_parent: doc.copies.count.max(1) as usize,
            total,
            group,
            seed,
            animator,
            tweens: Vec::new(),
            playbacks: Vec::new(),
            socket,
            inherit,
            mask,
            is_on_screen,
            looks,
            components: doc.components.0.clone(),
        };
        Ok(Self { origin, fixed, live, is_tweened: false, adders })
    }

    /// Adds what one of its entities is spawned with, but for its parent.
    pub(in crate::scene) fn add_components(
        &self,
        entity: &mut EntityBuilder,
        copy: usize,
    ) -> Result<()> {
        entity.add(self.transform(copy));
        if let Some(sprite) = self.sprite(copy) {
            entity.add(sprite);
        }
        if let Some(label) = &self.live.label {
            entity.add(label.clone());
        }
        if let Some(camera) = self.live.camera {
            entity.add(camera);
        }
        if let Some(animator) = &self.fixed.animator {
            animator.add_to(entity, self.fixed.seed.nth(copy)).in_field("animator")?;
        }
        if let Some(socket) = &self.fixed.socket {
            entity.add(socket.clone());
        }
        if let Some(inherit) = self.fixed.inherit {
            entity.add(inherit);
        }
        if let Some(mask) = self.fixed.mask {
            entity.add(mask);
        }
        if self.fixed.is_on_screen {
            entity.add(ScreenSpace);
        }
        self.fixed.looks.add_to(entity);
        self.adders.iter().for_each(|add| add(entity));
        Ok(())
    }

    pub(in crate::scene) fn transform(&self, copy: usize) -> Transform {
        self.live.transform.of_copy(copy % self.fixed.per_parent, self.fixed.seed.nth(copy))
    }

    pub(in crate::scene) fn sprite(&self, copy: usize) -> Option<Sprite> {
        self.live.sprite(self.fixed.seed.nth(copy))
    }

    /// Seeded from the document and not from the entity, so that every spawning looks the same.
    pub(in crate::scene) fn emitters(
        &self,
        copy: usize,
    ) -> impl Iterator<Item = (&Name, Arc<EmitterDef>)> {
        self.live.emitters.iter().map(move |(name, shared)| {
            let mut def = EmitterDef::clone(shared);
            def.seed = def.seed.or(Some(self.fixed.seed.nth(copy).named("emitters").named(name).0));
            def.group = self.fixed.group;
            (name, Arc::new(def))
        })
    }
}

fn inherit(doc: &EntityDoc) -> Result<Option<Inherit>> {
    require(
        doc.inherit.is_empty() || doc.parent.is_some(),
        "only an entity with a `parent` can inherit",
    )?;
    let has = |part| doc.inherit.contains(&part) || doc.inherit.contains(&InheritDoc::All);
    Ok((!doc.inherit.is_empty()).then(|| {
        Inherit::NONE
            .with_alpha(has(InheritDoc::Alpha))
            .with_tint(has(InheritDoc::Tint))
            .with_visibility(has(InheritDoc::Visibility))
            .with_flip(has(InheritDoc::Flip))
            .with_order(has(InheritDoc::Order))
    }))
}
