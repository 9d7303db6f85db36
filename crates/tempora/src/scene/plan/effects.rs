//! Emitters and parallax layers.

use std::fmt::Display;
use std::sync::Arc;

use tempora_assets::document::{BurstDoc, EmitterDoc, LayerDoc, ShapeDoc, Vary};
use tempora_assets::{LoadedScene, limits};
use tempora_core::{Group, Name};
use tempora_sprite::{
    Between, Burst, EmitterDef, EmitterError, EmitterShape, LayerDef, LayerError, MarkerBurst,
};
use tempora_tween::Registry;

use super::assets::SceneAssets;
use super::budget::Budget;
use super::names::{NameTable, named_section};
use crate::scene::error::{ErrorContext, Result, SceneError, all, each, require};
use crate::scene::faults::{Faults, Planned};
use crate::scene::host::StagedAssets;

pub(super) fn emitters(
    loaded: &LoadedScene,
    assets: &SceneAssets,
    registry: &Registry,
    staged: &StagedAssets,
    faults: &mut Faults<'_>,
) -> Planned<NameTable<Arc<EmitterDef>>> {
    let mut emitters = NameTable::new("emitter");
    let mut budget = Budget::new("the number of frames in emitters", limits::CLIP_ENTRIES);
    for (origin, name, doc) in named_section(loaded, "emitters", |doc| &doc.emitters) {
        let def = emitter(pictures(doc, assets, staged, &mut budget), doc, registry, staged);
        faults.keep(def.and_then(|def| emitters.insert(name, Arc::new(def))).at(origin))?;
    }
    Ok(emitters)
}

/// An emitter that has only its frames.
fn pictures(
    doc: &EmitterDoc,
    assets: &SceneAssets,
    staged: &StagedAssets,
    budget: &mut Budget,
) -> Result<EmitterDef> {
    let mut runs = each("frames", &doc.frames, |name| {
        let run = assets.frames(name)?;
        budget.spend(run.len(), 1).map(|()| run)
    })?;
    if let Some(clip) = &doc.clip {
        let frames = staged.frames_of(assets.clip(clip).in_field("clip")?.id);
        let run: Vec<_> = frames.map(|frame| frame.frame).collect();
        budget.spend(run.len(), 1).in_field("clip")?;
        runs.push(run);
    }
    Ok(EmitterDef::new(runs.into_iter().flatten()))
}

fn emitter(
    pictures: Result<EmitterDef>,
    doc: &EmitterDoc,
    registry: &Registry,
    staged: &StagedAssets,
) -> Result<EmitterDef> {
    let ease = |name: &Option<Name>| registry.ease(name.as_deref().unwrap_or("linear"));
    let radians =
        |degrees: Between<f32>| (degrees.min.to_radians()..=degrees.max.to_radians()).into();
    all! {
        def = pictures;
        lifetime = range(&doc.lifetime).in_field("lifetime");
        speed = range(&doc.speed).in_field("speed");
        start_size = range(&doc.start_size).in_field("start_size");
        end_size = doc.end_size.as_ref().map(range).transpose().in_field("end_size");
        size_ease = ease(&doc.size_ease).in_field("size_ease");
        rotation = range(&doc.rotation).in_field("rotation");
        spin = range(&doc.spin).in_field("spin");
        color_ease = ease(&doc.color_ease).in_field("color_ease");
        on_marker = each("on_marker", &doc.on_marker, |burst| marker_burst(burst, staged));
    }
    let mut def = def;
    def.fps = doc.fps;
    def.capacity = doc.capacity;
    def.rate = doc.rate;
    def.shape = match doc.shape {
        ShapeDoc::Circle { radius } => EmitterShape::Circle { radius },
        ShapeDoc::Box { size } => EmitterShape::Box { size },
        ShapeDoc::Cone { radius, angle } => {
            EmitterShape::Cone { radius, angle: angle.to_radians() }
        }
        _ => EmitterShape::Point,
    };
    def.offset = doc.offset;
    def.direction = doc.direction.to_radians();
    def.spread = doc.spread.to_radians();
    def.lifetime = lifetime;
    def.speed = speed;
    def.start_size = start_size;
    def.end_size = end_size;
    def.size_ease = size_ease;
    def.rotation = radians(rotation);
    def.spin = radians(spin);
    def.start_color = doc.start_color.0;
    def.end_color = doc.end_color.map(|color| color.0);
    def.color_ease = color_ease;
    def.size_curve = doc.size_curve.clone();
    def.color_gradient =
        doc.color_gradient.iter().map(|&(share, color)| (share, color.0)).collect();
    def.ribbon = doc.ribbon;
    def.linger = doc.linger;
    def.acceleration = doc.acceleration;
    def.drag = doc.drag;
    def.space = doc.space;
    def.flip_with_sprite = doc.flip_with_sprite;
    def.depth = doc.depth;
    def.blend = doc.blend;
    def.visible = doc.visible;
    def.enabled = doc.enabled;
    def.autoplay = doc.autoplay;
    def.prewarm = doc.prewarm;
    def.seed = doc.seed;
    def.on_marker = on_marker;
    require(!def.frames.is_empty(), "an emitter needs `frames` or a `clip`").in_field("frames")?;
    if doc.capacity as usize > limits::ENTITIES {
        return Err(SceneError::over_limit("the capacity", limits::ENTITIES)).in_field("capacity");
    }
    match def.check() {
        Err(EmitterError::Field { field, expected, .. }) => unusable(field, expected),
        checked => Ok(checked.map(|()| def)?),
    }
}

/// The error for a field, without the value as Rust would print it: in radians, or as `1.0..=2.0`.
fn unusable<T>(field: &'static str, expected: &str) -> Result<T> {
    let expected = expected.trim_start_matches("a rising range ");
    Err(SceneError::new(format_args!("`{field}` must be {expected}"))).in_field(field)
}

fn marker_burst(doc: &BurstDoc, staged: &StagedAssets) -> Result<MarkerBurst> {
    staged.animators.clips().marker(&doc.marker).in_field("marker")?;
    let mut burst = Burst::new(doc.count);
    burst.position = doc.position;
    burst.direction = doc.direction.map(f32::to_radians);
    Ok(MarkerBurst::new(&doc.marker, burst))
}

fn range<T: Copy + PartialOrd + Display>(vary: &Vary<T>) -> Result<Between<T>> {
    match *vary {
        Vary::One(value) => Ok(value.into()),
        Vary::Between(min, max) if min > max => Err(SceneError::new(format_args!(
            "`min` is {min}, which is above the `max` of {max}: swap them"
        ))),
        Vary::Between(min, max) => Ok(Between { min, max }),
        _ => Err(SceneError::new("an emitter takes one value or (min: …, max: …), and no list")),
    }
}

pub(super) fn layer(doc: &LayerDoc, group: Group, assets: &SceneAssets) -> Result<LayerDef> {
    let mut def = match &doc.frame {
        Some(frame) => LayerDef::texture(assets.frame(frame).in_field("frame")?, doc.factor),
        None => LayerDef::tree(doc.factor),
    };
    def.factor_y = doc.factor_y;
    def.repeat_x = doc.repeat_x;
    def.repeat_y = doc.repeat_y;
    def.offset = doc.offset;
    def.drift = doc.drift;
    def.snap = doc.snap;
    def.cull = doc.cull;
    def.set = doc.set;
    def.depth = doc.depth;
    def.scale = doc.scale.axes();
    def.tint = doc.tint.0;
    def.blend = doc.blend;
    def.visible = doc.visible;
    def.group = group;
    match def.check() {
        Err(LayerError::Field { field, expected, .. }) => unusable(field, expected),
        checked => Ok(checked.map(|()| def)?),
    }
}
