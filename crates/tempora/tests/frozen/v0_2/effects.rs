//! Gradients, ribbons, particles without an entity, and many layers at once.

use std::sync::Arc;

use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    DrawList, DrawOrder, EmitterError, Emitters, Image, Instance, Parallax, ParallaxLayer,
    Particle, despawn_tree, detach_emitters,
};

use super::Outcome;

const RED: Color = Color::rgb(1.0, 0.0, 0.0);

/// Sheets with one square of 4 px.
fn square() -> Outcome<(Sheets, FrameId)> {
    let mut sheets = Sheets::new();
    let frame = sheets.add_image("square", Image::filled(4, 4, [255; 4])?)?;
    Ok((sheets, frame))
}

fn particles(world: &mut World) -> Vec<Particle> {
    let emitters = world.query_mut::<&Emitters>().into_iter().flat_map(|it| it.iter());
    emitters.flat_map(|emitter| emitter.particles()).collect()
}

#[test]
fn stops_multiply_the_size_and_the_tint() -> Outcome {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let mut fire = EmitterDef::new([FrameId(0)]);
    fire.size_curve = vec![(0.0, 1.0), (1.0, 3.0)];
    fire.color_gradient = vec![(0.0, Color::WHITE), (0.25, RED)];
    let torch = world.spawn((Transform::IDENTITY,));
    anim.add_emitter(&mut world, torch, "fire", fire.clone())?.burst(1)?;
    anim.step(&mut world, ms(500))?;
    let flame = particles(&mut world)[0];
    assert!((flame.size - 16.0).abs() < 0.01, "{flame:?}");
    assert_eq!(flame.color, RED);

    fire.size_curve = vec![(0.5, 1.0); EmitterDef::MAX_STOPS + 1];
    assert!(matches!(fire.check(), Err(EmitterError::Field { field: "size_curve", .. })));
    Ok(())
}

#[test]
fn a_ribbon_joins_its_particles_and_its_emitter() -> Outcome {
    let (mut world, mut anim, (sheets, frame)) = (World::new(), Animations::new(), square()?);
    let mut tail = EmitterDef::new([frame]);
    (tail.rate, tail.ribbon) = (10.0, true);
    let comet = world.spawn((Transform::IDENTITY,));
    anim.add_emitter(&mut world, comet, "tail", tail)?;
    anim.start(&mut world, Tween::to(comet, Transform::X, 25.0, ms(250)))?;
    anim.step(&mut world, ms(250))?;

    let mut list = DrawList::new();
    list.extract(&mut world, &mut DrawOrder::new(), &sheets, &Camera::new(200, 200), &Serial);
    let bounds = list.instances().iter().map(Instance::bounds);
    let spans = Vec::from_iter(bounds.map(|it| [it.min.x.round(), it.max.x.round()]));
    assert_eq!(spans, [[10.0, 20.0], [20.0, 25.0]]);
    Ok(())
}

#[test]
fn a_burst_needs_no_entity() -> Outcome {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let (blood, place) = (Arc::new(EmitterDef::new([FrameId(0)])), vec2(30.0, 40.0));
    let holder = anim.spawn_burst(&mut world, blood, Burst::new(20).at(place), RED)?;
    assert!(world.contains(holder));
    anim.step(&mut world, ms(500))?;
    let drops = Vec::from_iter(particles(&mut world).iter().map(|it| (it.position, it.color)));
    assert_eq!(drops, [(place, RED); 20]);
    anim.step(&mut world, ms(600))?;
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn lingering_particles_outlive_their_entity() -> Outcome {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let rockets = [(); 3].map(|()| world.spawn((Transform::IDENTITY,)));
    for (rocket, linger) in rockets.into_iter().zip([true, true, false]) {
        let mut smoke = EmitterDef::new([FrameId(0)]);
        smoke.linger = linger;
        anim.add_emitter(&mut world, rocket, "smoke", smoke)?.burst(5)?;
    }
    detach_emitters(&mut world, rockets[0]);
    world.despawn(rockets[0])?;
    despawn_tree(&mut world, rockets[1])?;
    despawn_tree(&mut world, rockets[2])?;
    anim.step(&mut world, ms(500))?;
    assert_eq!(particles(&mut world).len(), 10);
    anim.step(&mut world, ms(600))?;
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn many_layers_are_added_and_measured_at_once() -> Outcome {
    let (mut world, mut anim, (sheets, frame)) = (World::new(), Animations::new(), square()?);
    let roots = [(); 2].map(|()| world.spawn((Transform::IDENTITY, Sprite::new(frame))));
    let width = |world: &World, root: Entity| {
        world.get::<&ParallaxLayer>(root).ok()?.bounds().map(|bounds| bounds.size().x)
    };
    let faulty = [(roots[0], LayerDef::tree(0.5)), (roots[1], LayerDef::tree(f32::NAN))];
    assert!(anim.add_layers(&mut world, &sheets, faulty).is_err());
    assert_eq!(width(&world, roots[0]), None);

    anim.add_layers(&mut world, &sheets, roots.map(|root| (root, LayerDef::tree(0.5))))?;
    world.spawn((Transform::at(vec2(10.0, 0.0)), Sprite::new(frame), Parent(roots[1])));
    assert_eq!(roots.map(|root| width(&world, root)), [Some(4.0); 2]);
    anim.measure_layers(&mut world, &sheets, roots);
    assert_eq!(roots.map(|root| width(&world, root)), [Some(4.0), Some(14.0)]);

    let (mut engine, root) = (Parallax::new(), world.spawn((Transform::IDENTITY,)));
    engine.add_each(&mut world, anim.clocks(), &sheets, [(root, LayerDef::tree(2.0))])?;
    world.spawn((Transform::IDENTITY, Sprite::new(frame), Parent(root)));
    engine.measure_each(&mut world, &sheets, [root]);
    assert_eq!(width(&world, root), Some(4.0));
    Ok(())
}
