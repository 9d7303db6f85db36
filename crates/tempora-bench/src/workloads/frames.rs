//! The workloads that take a crowd of sprites through to instance data.

use tempora::hecs::Component;
use tempora::prelude::*;
use tempora::{
    CameraMask, Dissolve, Flash, Inherit, Interpolator, NineSlice, Outline, ScreenSpace, SolidFade,
    Triangles, VisualOffset,
};

use super::drawing::Drawn;
use super::{Animated, aged_world, clips, motions};
use crate::motion::{AREA, point};
use crate::{Motion, Result, Scenario};

/// `frame-wide`'s world is this many views across, and as many down.
const VIEWS_ACROSS: usize = 10;

pub(crate) fn frame(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    Ok(Box::new(moving(anim, count)?))
}

/// The scene of `frame`.
pub(super) fn moving(anim: Animations, count: usize) -> Result<Drawn> {
    let (mut drawn, first) = Drawn::new(anim)?;
    spawn_moving(&mut drawn.scene, count, first)?;
    Ok(drawn)
}

pub(crate) fn aged(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let (mut drawn, first) = Drawn::new(anim)?;
    drawn.scene.world = aged_world(count, |_| motions::bare());
    spawn_moving(&mut drawn.scene, count, first)?;
    Ok(Box::new(drawn))
}

pub(crate) fn wide(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let (mut drawn, first) = Drawn::new(anim)?;
    drawn.camera.zoom = 1.0;
    drawn.most_culled = count;
    let (views, mut rng) = (VIEWS_ACROSS * VIEWS_ACROSS, Rng::new(11));
    // Each hundred sprites has one in every view, starting from any, so rows say nothing of places.
    for hundred in clips::spawn_looping(&mut drawn.scene, count, first)?.chunks(views) {
        for (&entity, view) in hundred.iter().zip(rng.below(views as u64) as usize..) {
            let cell = vec2((view % VIEWS_ACROSS) as f32, (view % views / VIEWS_ACROSS) as f32);
            let corner = (cell - (VIEWS_ACROSS / 2) as f32) * AREA;
            drawn.scene.world.get::<&mut Transform>(entity)?.position = corner + point(&mut rng);
        }
    }
    Ok(Box::new(drawn))
}

pub(crate) fn still(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let (mut drawn, first) = Drawn::new(anim)?;
    let places = (0..count).map(|index| Transform::at(Motion::mixed(index).from));
    drawn.scene.world.spawn_batch(places.map(|place| (place, Sprite::new(first))));
    Ok(Box::new(drawn))
}

pub(crate) fn trees(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    Ok(Box::new(with_children(anim, count)?))
}

pub(crate) fn inheriting(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = with_children(anim, count)?;
    add_beside::<Parent>(&mut drawn.scene.world, Inherit::ALL)?;
    Ok(Box::new(drawn))
}

pub(crate) fn fades(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = moving(anim, count)?;
    for entity in add_beside::<Sprite>(&mut drawn.scene.world, SolidFade)? {
        drawn.scene.world.get::<&mut Sprite>(entity)?.fade.weight = 0.5;
    }
    Ok(Box::new(drawn))
}

pub(crate) fn offsets(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = with_children(anim, count)?;
    let Animated { world, anim } = &mut drawn.scene;
    let roots = add_beside::<Animator>(world, VisualOffset::NONE)?;
    let shake = Tween::shake(roots, VisualOffset::POSITION, vec2(8.0, 6.0), secs(1.0));
    anim.start_each(world, shake.forever())?;
    Ok(Box::new(drawn))
}

pub(crate) fn effects(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = moving(anim, count)?;
    let world = &mut drawn.scene.world;
    add_beside::<Sprite>(world, Flash::new(Color::WHITE, 0.5))?;
    add_beside::<Sprite>(world, Outline::new(Color::BLACK, 1.0))?;
    add_beside::<Sprite>(world, Dissolve::new(0.25))?;
    Ok(Box::new(drawn))
}

pub(crate) fn panels(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = moving(anim, count)?;
    add_beside::<Sprite>(&mut drawn.scene.world, NineSlice::new("panel"))?;
    Ok(Box::new(drawn))
}

pub(crate) fn smooth(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = moving(anim, count)?;
    drawn.interpolator = Some(Interpolator::new());
    Ok(Box::new(drawn))
}

pub(crate) fn masks(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = moving(anim, count)?;
    let world = &mut drawn.scene.world;
    for entity in add_beside::<Sprite>(world, CameraMask::DEFAULT)?.into_iter().step_by(2) {
        *world.get::<&mut CameraMask>(entity)? = CameraMask(0b10);
    }
    Ok(Box::new(drawn))
}

pub(crate) fn on_screen(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = moving(anim, count)?;
    add_beside::<Sprite>(&mut drawn.scene.world, ScreenSpace)?;
    // The viewport is the area itself, which an ease that overshoots can leave.
    drawn.most_culled = count;
    Ok(Box::new(drawn))
}

pub(crate) fn y_up(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = moving(anim, count)?;
    drawn.sheets.set_y_up(true);
    drawn.camera.y_up = true;
    Ok(Box::new(drawn))
}

pub(crate) fn triangles(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    let mut drawn = moving(anim, count)?;
    drawn.triangles = Some(Triangles::new(Triangles::MAX_QUADS));
    Ok(Box::new(drawn))
}

/// Gives `component` to every entity that has a `C`, and returns those.
fn add_beside<C: Component>(
    world: &mut World,
    component: impl Component + Clone,
) -> Result<Vec<Entity>> {
    let entities = Vec::from_iter(world.query_mut::<Entity>().with::<&C>());
    entities.iter().try_for_each(|&entity| world.insert_one(entity, component.clone()))?;
    Ok(entities)
}

fn with_children(anim: Animations, count: usize) -> Result<Drawn> {
    let (mut drawn, first) = Drawn::new(anim)?;
    let roots = spawn_moving(&mut drawn.scene, count.div_ceil(3), first)?;
    let children = [vec2(-6.0, 4.0), vec2(6.0, -4.0)].into_iter().flat_map(|offset| {
        roots.iter().map(move |&root| (Transform::at(offset), Sprite::new(first), Parent(root)))
    });
    drawn.scene.world.spawn_batch(children.take(count - roots.len()));
    Ok(drawn)
}

/// Spawns sprites that have both the loop of `clips` and the tween of `mixed`.
fn spawn_moving(scene: &mut Animated, count: usize, first: FrameId) -> Result<Vec<Entity>> {
    let entities = clips::spawn_looping(scene, count, first)?;
    for (index, &entity) in entities.iter().enumerate() {
        scene.anim.start(&mut scene.world, Motion::mixed(index).tween(entity))?;
    }
    Ok(entities)
}
