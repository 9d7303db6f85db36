use tempora::prelude::*;
use tempora::schedule::{Resources, Schedule, Serial};
use tempora::systems::{self, Delta};
use tempora::{Emitters, Image, TimeError};

use crate::{clip, frame_of, scene, x_of};

fn busy_scene() -> (World, Animations, Entity) {
    let (mut world, mut anim, hero) = scene();
    let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
    world.insert_one(hero, Animator::new(walk)).unwrap();
    anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, ms(400)).yoyo().forever()).unwrap();
    (world, anim, hero)
}

#[test]
fn the_systems_in_a_schedule_do_what_a_step_does() {
    let (mut world, mut anim, hero) = busy_scene();
    anim.step(&mut world, ms(500)).unwrap();

    let (mut hosted_world, mut hosted, _) = busy_scene();
    let mut schedule = Schedule::new();
    systems::add_to(&mut schedule);
    schedule
        .run(
            &mut hosted_world,
            Resources::new().lend_mut(&mut hosted).lend(&Delta(ms(500))),
            &Serial,
        )
        .unwrap();

    for world in [&world, &hosted_world] {
        assert_eq!((x_of(world, hero), frame_of(world, hero)), (75.0, 1));
    }
    assert!(anim.events().eq(hosted.events()));
}

#[test]
fn a_bad_step_is_an_error_and_changes_nothing() {
    let (mut world, mut anim, hero) = busy_scene();
    anim.step(&mut world, ms(200)).unwrap();
    let events: Vec<_> = anim.events().collect();
    assert_eq!(anim.step(&mut world, ms(-1)), Err(TimeError::Negative));
    assert_eq!(anim.step(&mut world, secs(f64::NAN)), Err(TimeError::NotANumber));
    assert_eq!((x_of(&world, hero), anim.clocks().host_now()), (50.0, ms(200)));
    assert_eq!(anim.events().collect::<Vec<_>>(), events);
}

#[test]
fn a_ten_fps_clip_shows_its_fourth_frame_at_300_ms_even_after_a_month() {
    let (mut world, mut anim, hero) = scene();
    let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
    for uptime in [Time::ZERO, secs(30.0 * 86_400.0)] {
        anim.step(&mut world, uptime).unwrap();
        world.insert_one(hero, Animator::new(walk)).unwrap();
        (0..17).for_each(|_| anim.step(&mut world, Time::frames(1, 60)).unwrap());
        assert_eq!(frame_of(&world, hero), 2);
        anim.step(&mut world, Time::frames(1, 60)).unwrap();
        assert_eq!(frame_of(&world, hero), 3);
    }
}

#[test]
fn every_kind_of_animation_follows_its_group() {
    let (mut world, mut anim, hero) = scene();
    let slow = anim.clocks_mut().add_group("slow");
    anim.clocks_mut().set_group_speed(slow, 0.1).unwrap();
    let walk = anim.add_clip(clip("walk", 0, "step")).unwrap();
    world.insert_one(hero, Animator::new(walk).with_group(slow)).unwrap();
    anim.start(&mut world, Tween::to(hero, Transform::X, 10.0, secs(1.0)).group(slow)).unwrap();
    let rise =
        TimelineDef::new().then(Tween::to(hero, Transform::Y, 20.0, secs(1.0))).build().unwrap();
    anim.start_timeline(&mut world, rise.playback().group(slow)).unwrap();
    let mut smoke = EmitterDef::new([FrameId(0)]);
    (smoke.rate, smoke.group) = (100.0, slow);
    anim.add_emitter(&mut world, hero, "smoke", smoke).unwrap();
    let mut sheets = Sheets::new();
    let mut sky = LayerDef::texture(
        sheets.add_image("sky", Image::filled(4, 4, [255; 4]).unwrap()).unwrap(),
        0.5,
    );
    (sky.drift, sky.group) = (vec2(30.0, 0.0), slow);
    let layer = world.spawn(());
    anim.add_layer(&mut world, &sheets, layer, sky).unwrap();

    anim.step(&mut world, secs(1.0)).unwrap();
    assert_eq!(
        (world.get::<&Transform>(hero).unwrap().position, frame_of(&world, hero)),
        (vec2(1.0, 2.0), 1)
    );
    assert_eq!(world.get::<&Emitters>(hero).unwrap().get("smoke").unwrap().live_count(), 10);
    assert_eq!(anim.layer(&mut world, layer).unwrap().drifted().x, 3.0);
}

#[test]
fn an_emitter_that_was_moved_while_it_bore_nothing_leaves_no_streak() {
    type Change = fn(&mut tempora::EmitterControl<'_>);
    let changes: [(Change, Change); 5] = [
        (|it| it.stop(), |it| it.play()),
        (|it| it.pause(), |it| it.resume()),
        (|it| it.set_enabled(false), |it| it.set_enabled(true)),
        (|it| it.set_speed(0.0).unwrap(), |it| it.set_speed(1.0).unwrap()),
        (
            |it| it.edit(|def| def.rate = 0.0).unwrap(),
            |it| it.edit(|def| def.rate = 250.0).unwrap(),
        ),
    ];
    for (halt, go) in changes {
        let ((mut world, mut anim, puff), mut def) = (scene(), EmitterDef::new([FrameId(0)]));
        def.rate = 250.0;
        halt(&mut anim.add_emitter(&mut world, puff, "puff", def).unwrap());
        anim.step(&mut world, ms(500)).unwrap();
        world.get::<&mut Transform>(puff).unwrap().position.x = 1000.0;
        go(&mut anim.emitter(&mut world, puff, "puff").unwrap());
        anim.step(&mut world, ms(16)).unwrap();
        let emitter = anim.emitter(&mut world, puff, "puff").unwrap();
        assert_eq!(Vec::from_iter(emitter.particles().map(|it| it.position.x)), [1000.0; 4]);
    }
}

#[test]
fn layers_that_are_added_together_are_measured_as_they_are_one_by_one() {
    let ((mut world, mut anim, _), mut sheets) = (scene(), Sheets::new());
    let frame = sheets.add_image("dot", tempora::Image::filled(2, 2, [255; 4]).unwrap()).unwrap();
    let mut roots = Vec::from_iter((0..40).map(|_| world.spawn((Transform::IDENTITY,))));
    for (index, &root) in roots.iter().enumerate() {
        world.spawn((Transform::at(vec2(index as f32, 0.0)), Sprite::new(frame), Parent(root)));
    }
    world.insert_one(roots[39], Parent(roots[38])).unwrap();
    let layers =
        |roots: &[Entity]| Vec::from_iter(roots.iter().map(|&it| (it, LayerDef::tree(0.5))));
    anim.add_layers(&mut world, &sheets, layers(&roots)).unwrap();
    for &root in &roots {
        let bounds = anim.layer(&mut world, root).unwrap().bounds();
        assert!(bounds.is_some() && bounds == tempora::tree_bounds(&world, &sheets, root));
    }

    roots = vec![world.spawn(()), Entity::DANGLING];
    assert!(anim.add_layers(&mut world, &sheets, layers(&roots)).is_err());
    assert!(anim.layer(&mut world, roots[0]).is_err());
}
