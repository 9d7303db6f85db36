//! The optional components that change how an entry is drawn.

use std::any::TypeId;

use hecs::EntityBuilder;
use tempora_assets::document::{FlashDoc, OutlineDoc, SpriteDoc};
use tempora_sprite::{Dissolve, Flash, NineSlice, Outline, VisualOffset};

use super::assets::SceneAssets;
use super::values::finite;
use crate::scene::error::{ErrorContext, Result, all, require};

/// Those that an entry has, because its sprite asks for them or a tween writes to them.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Looks {
    visual_offset: Option<VisualOffset>,
    flash: Option<Flash>,
    outline: Option<Outline>,
    dissolve: Option<Dissolve>,
    nine_slice: Option<NineSlice>,
}

impl Looks {
    pub(super) fn new(doc: &SpriteDoc, assets: &SceneAssets) -> Result<Self> {
        let dissolve = doc.dissolve.map(|amount| up_to(1.0, amount).map(Dissolve::new));
        let nine_slice = doc.nine_slice.as_ref().map(|name| {
            require(doc.outline.is_none(), "a sprite cannot have both this and an `outline`")?;
            assets.check_slice(name).map(|()| NineSlice::new(name))
        });
        all! {
            nine_slice = nine_slice.transpose().in_field("nine_slice");
            flash = doc.flash.as_ref().map(flash).transpose().in_field("flash");
            outline = doc.outline.as_ref().map(outline).transpose().in_field("outline");
            dissolve = dissolve.transpose().in_field("dissolve");
        }
        Ok(Self { visual_offset: None, flash, outline, dissolve, nine_slice })
    }

    /// Makes sure of a `component` that a tween writes to, and says whether it is one of these.
    pub(super) fn bring(&mut self, component: TypeId) -> bool {
        fn bring<T: 'static>(component: TypeId, slot: &mut Option<T>, at_rest: T) -> bool {
            let is_wanted = component == TypeId::of::<T>();
            if is_wanted {
                slot.get_or_insert(at_rest);
            }
            is_wanted
        }
        bring(component, &mut self.visual_offset, VisualOffset::NONE)
            || bring(component, &mut self.flash, Flash::NONE)
            || bring(component, &mut self.outline, Outline::NONE)
            || bring(component, &mut self.dissolve, Dissolve::NONE)
    }

    /// Checks that all of them would show, on an entry that does or does not have a sprite.
    pub(super) fn check(&self, has_sprite: bool, who: &str) -> Result<()> {
        let has_effect = self.flash.is_some() || self.outline.is_some() || self.dissolve.is_some();
        require(has_sprite || !has_effect, format_args!("{who} has no sprite"))?;
        let has_both = self.outline.is_some() && self.nine_slice.is_some();
        require(!has_both, format_args!("{who} has a `nine_slice`, which takes no outline"))
    }

    pub(super) fn add_to(&self, entity: &mut EntityBuilder) {
        if let Some(visual_offset) = self.visual_offset {
            entity.add(visual_offset);
        }
        if let Some(flash) = self.flash {
            entity.add(flash);
        }
        if let Some(outline) = self.outline {
            entity.add(outline);
        }
        if let Some(dissolve) = self.dissolve {
            entity.add(dissolve);
        }
        if let Some(nine_slice) = &self.nine_slice {
            entity.add(nine_slice.clone());
        }
    }
}

fn flash(doc: &FlashDoc) -> Result<Flash> {
    let color = finite(&doc.color.0).in_field("color")?;
    Ok(Flash::new(color, up_to(1.0, doc.amount).in_field("amount")?))
}

fn outline(doc: &OutlineDoc) -> Result<Outline> {
    let color = finite(&doc.color.0).in_field("color")?;
    Ok(Outline::new(color, up_to(Outline::MAX_WIDTH, doc.width).in_field("width")?))
}

fn up_to(most: f32, value: f32) -> Result<f32> {
    let fits = (0.0..=most).contains(&value);
    require(fits, format_args!("this must be from 0 to {most}, not {value}")).map(|()| value)
}
