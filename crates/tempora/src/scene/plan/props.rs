//! The parts of an entry that can change while it plays.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{Vec2, uvec2};
use tempora_assets::document::{CameraDoc, EntityDoc, LabelDoc, Scale, SpriteDoc};
use tempora_core::{Color, FrameId, Group, Name};
use tempora_sprite::{Camera, EmitterDef, Label, LayerDef, PixelRect, Sprite, Transform};
use tempora_state::ClipId;

use super::animator::AnimatorPlan;
use super::effects;
use super::scope::Scope;
use super::values::{finite, mask};
use crate::scene::error::{ErrorContext, Result, SceneError, all, each, require};
use crate::scene::variation::{Numbers, VariationSeed, Varied};

/// No sheet has this frame, so it draws nothing.
const NO_FRAME: FrameId = Sprite::BLANK.frame;

/// What a reload can write to an entry's entities without spawning them again.
#[derive(PartialEq)]
pub(in crate::scene) struct LiveProps {
    pub(super) transform: TransformPlan,
    sprite: Option<(Varied<FrameId>, SpriteStyle)>,
    pub(in crate::scene) label: Option<Label>,
    pub(in crate::scene) camera: Option<Camera>,
    pub(in crate::scene) layer: Option<LayerDef>,
    pub(super) emitters: Vec<(Name, Arc<EmitterDef>)>,
}

#[derive(PartialEq)]
pub(super) struct TransformPlan {
    position: Varied<Vec2>,
    rotation: Varied<f32>,
    scale: Varied<Numbers>,
    spacing: Vec2,
    columns: u32,
}

/// All of a sprite but its frame.
#[derive(PartialEq)]
struct SpriteStyle {
    fixed: Sprite,
    tint: Varied<Color>,
    depth: Varied<f32>,
    flip_x: Varied<bool>,
    flip_y: Varied<bool>,
}

impl LiveProps {
    pub(super) fn new(
        doc: &EntityDoc,
        animator: Option<&AnimatorPlan>,
        group: Group,
        scope: &Scope<'_>,
    ) -> Result<Self> {
        let plain = SpriteDoc::default();
        let has_animator = doc.animator.is_some();
        let needs_sprite = has_animator || doc.label.is_some();
        let sprite = doc.sprite.as_ref().or(needs_sprite.then_some(&plain)).map(|sprite| {
            let first_clip = animator.and_then(AnimatorPlan::first_clip);
            all! {
                frame = match doc.label {
                    Some(_) => Ok(Varied::One(NO_FRAME)),
                    None => frame(sprite, has_animator.then_some(first_clip), scope),
                };
                style = SpriteStyle::new(sprite);
            }
            Ok((frame, style))
        });
        let label = doc.label.as_ref().map(|it| label(it, doc, scope));
        let layer = doc.layer.as_ref().map(|layer| effects::layer(layer, group, scope.assets));
        let camera = doc.camera.as_ref().map(|doc| camera(doc, scope));
        let mut seen = HashSet::new();
        all! {
            transform = TransformPlan::new(doc);
            sprite = sprite.transpose().in_field("sprite");
            label = label.transpose().in_field("label");
            camera = camera.transpose().in_field("camera");
            layer = layer.transpose().in_field("layer");
            emitters = each("emitters", &doc.emitters, |name| {
                require(seen.insert(name), "an entity can have each emitter only once")?;
                Ok((name.clone(), scope.emitters.get(name)?.clone()))
            });
        }
        Ok(Self { transform, sprite, label, camera, layer, emitters })
    }

    pub(super) fn has_sprite(&self) -> bool {
        self.sprite.is_some()
    }

    pub(super) fn sprite(&self, seed: VariationSeed) -> Option<Sprite> {
        let (frame, style) = self.sprite.as_ref()?;
        let mut sprite = style.fixed;
        sprite.tint = style.tint.sample(seed, "tint");
        sprite.depth = style.depth.sample(seed, "depth");
        sprite.frame = frame.sample(seed, "frame");
        sprite.flip_x = style.flip_x.sample(seed, "flip_x");
        sprite.flip_y = style.flip_y.sample(seed, "flip_y");
        Some(sprite)
    }

    /// The names of the parts that it has, whatever their values.
    pub(in crate::scene) fn parts(&self) -> impl Iterator<Item = Option<&str>> {
        let components = [
            self.sprite.as_ref().map(|_| "sprite"),
            self.label.as_ref().map(|_| "label"),
            self.camera.map(|_| "camera"),
            self.layer.map(|_| "layer"),
        ];
        components.into_iter().chain(self.emitters.iter().map(|(name, _)| Some(name.as_str())))
    }

    /// The values that a tween may have started from. Frames are left out, since any new export
    /// can renumber them.
    pub(in crate::scene) fn tweenable(&self) -> impl PartialEq {
        let shown = self.label.as_ref().map(|label| label.shown);
        (&self.transform, self.sprite.as_ref().map(|(_, style)| style), shown, self.camera)
    }
}

impl TransformPlan {
    fn new(doc: &EntityDoc) -> Result<Self> {
        let scale = |scale: &Scale| {
            let values = finite(&scale.axes())?.as_dvec2().extend(0.0).extend(0.0);
            Ok(Numbers { values, varies_as_one: matches!(scale, Scale::Uniform(_)) })
        };
        let columns = doc.copies.columns.unwrap_or(u32::MAX);
        let has_columns = require(columns > 0, "there must be at least one column");
        let radians = |degrees: &f32| finite(&degrees.to_radians());
        all! {
            _columns = has_columns.in_field("columns").in_field("copies");
            position = Varied::new(&doc.position, finite).in_field("position");
            rotation = Varied::new(&doc.rotation, radians).in_field("rotation");
            scale = Varied::new(&doc.scale, scale).in_field("scale");
            spacing = finite(&doc.copies.spacing).in_field("spacing").in_field("copies");
        }
        Ok(Self { position, rotation, scale, spacing, columns })
    }

    /// The transform of the copy at `index` among those of one parent.
    pub(super) fn of_copy(&self, index: usize, seed: VariationSeed) -> Transform {
        let index = index as u32;
        // With no columns, each copy is a whole `spacing` from the last, so a line can slope.
        let cell = if self.columns == u32::MAX {
            uvec2(index, index)
        } else {
            uvec2(index % self.columns, index / self.columns)
        };
        Transform::at(self.position.sample(seed, "position") + cell.as_vec2() * self.spacing)
            .with_rotation(self.rotation.sample(seed, "rotation"))
            .with_scale(self.scale.sample(seed, "scale").vec2())
    }
}

impl SpriteStyle {
    fn new(doc: &SpriteDoc) -> Result<Self> {
        let or_auto = |value: &Option<Vec2>| value.as_ref().map_or(Ok(Sprite::AUTO), finite);
        let mut fixed = Sprite::new(NO_FRAME)
            .with_size(or_auto(&doc.size).in_field("size")?)
            .with_pivot(or_auto(&doc.pivot).in_field("pivot")?)
            .with_blend(doc.blend);
        fixed.visible = doc.visible;
        Ok(Self {
            fixed,
            tint: Varied::new(&doc.tint, |tint| finite(&tint.0)).in_field("tint")?,
            depth: Varied::new(&doc.depth, finite).in_field("depth")?,
            flip_x: Varied::new(&doc.flip_x, |&flip| Ok(flip)).in_field("flip_x")?,
            flip_y: Varied::new(&doc.flip_y, |&flip| Ok(flip)).in_field("flip_y")?,
        })
    }
}

/// `animator` is there if the entity has one, and holds the clip that it starts with.
fn frame(
    doc: &SpriteDoc,
    animator: Option<Option<ClipId>>,
    scope: &Scope<'_>,
) -> Result<Varied<FrameId>> {
    match (&doc.frame, &doc.text, animator) {
        (Some(_), Some(_), _) => {
            Err(SceneError::new("a sprite shows a `frame` or a `text`, not both"))
        }
        (Some(frame), None, _) => {
            Varied::new(frame, |name| scope.assets.frame(name)).in_field("frame")
        }
        (None, Some(text), _) => Ok(Varied::One(scope.assets.texts[text])),
        (None, None, Some(clip)) => {
            let first = clip.and_then(|clip| scope.staged.frames_of(clip).next());
            Ok(Varied::One(first.map_or(NO_FRAME, |first| first.frame)))
        }
        (None, None, None) => {
            Err(SceneError::new("a sprite needs a `frame`, a `text` or an animator"))
        }
    }
}

fn label(doc: &LabelDoc, entity: &EntityDoc, scope: &Scope<'_>) -> Result<Label> {
    let has_picture =
        |it: &SpriteDoc| it.frame.is_some() || it.text.is_some() || it.nine_slice.is_some();
    require(
        entity.animator.is_none() && !entity.sprite.as_ref().is_some_and(has_picture),
        "a label is drawn in place of its entity's picture: put it on a child to show both",
    )?;
    let fits = doc.wrap.is_none_or(|width| width.is_finite() && width > 0.0);
    all! {
        font = scope.assets.font_of(doc).in_field("font");
        _wrap = require(fits, "the width must be above 0").in_field("wrap");
    }
    let mut label = Label::new(font, &doc.text).with_align(doc.align);
    label.set_wrap(doc.wrap);
    label.shown = doc.shown.unwrap_or(Label::ALL_CHARACTERS);
    Ok(label)
}

fn camera(doc: &CameraDoc, scope: &Scope<'_>) -> Result<Camera> {
    let view = scope.view.size;
    let [x, y, width, height] = doc.viewport.unwrap_or([0, 0, view.x, view.y]);
    let viewport = PixelRect::new(x, y, width, height);
    let fits = viewport.fits_in(view) && !viewport.is_empty();
    let otherwise =
        format_args!("this must be a part of the view, which is {} × {}", view.x, view.y);
    require(fits, otherwise).in_field("viewport")?;
    require(doc.zoom.is_finite() && doc.zoom > 0.0, "the zoom must be above 0").in_field("zoom")?;
    Ok(Camera::new(view.x, view.y)
        .with_viewport(viewport)
        .with_mask(mask(&doc.mask).in_field("mask")?)
        .with_zoom(doc.zoom)
        .with_rotation(finite(&doc.rotation.to_radians()).in_field("rotation")?)
        .with_pixel_perfect(doc.pixel_perfect))
}
