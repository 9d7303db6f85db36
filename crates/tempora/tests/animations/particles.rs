use tempora::prelude::*;
use tempora::{DespawnAfter, Instance, ParticleSpace, despawn_tree, detach_emitters};

use crate::trees::{CAMERA, dot, drawn};
use crate::{scene, step_and_replay};

/// Ten dots a second, each of which lives for one.
fn dots() -> EmitterDef {
    let mut def = EmitterDef::new([FrameId(0)]);
    def.rate = 10.0;
    def
}

/// The left and right ends of each quad that is drawn, to the pixel.
fn spans(world: &mut World) -> Vec<[f32; 2]> {
    let ends = |quad: &Instance| [quad.bounds().min.x.round(), quad.bounds().max.x.round()];
    drawn(world, &CAMERA).iter().map(ends).collect()
}

#[test]
fn gradients_and_curves_pass_through_their_stops_and_hold_beyond_them() {
    let (mut world, mut anim, mut def) = (World::new(), Animations::new(), dots());
    def.size_curve = vec![(0.25, 1.0), (0.5, 3.0), (0.5, 0.5), (1.0, 0.0)];
    def.color_gradient = vec![(0.0, Color::WHITE), (0.75, Color::rgba(1.0, 0.25, 0.25, 1.0))];
    anim.spawn_burst(&mut world, def, 1, Color::rgb(0.8, 0.8, 0.0)).unwrap();
    for (dt, size, green) in [(125, 8.0, 178), (250, 16.0, 127), (125, 4.0, 102), (375, 1.0, 51)] {
        step_and_replay(&mut world, &mut anim, &dot(), ms(dt));
        let [quad] = drawn(&mut world, &CAMERA)[..] else { panic!("there is one particle") };
        assert!((quad.x_axis.x - size).abs() < 1e-3, "{quad:?}");
        assert!(quad.color[1].abs_diff(green) <= 1 && quad.color[0] == 204, "{quad:?}");
    }
}

#[test]
fn a_particle_that_its_curve_swells_into_view_is_drawn() {
    let (mut world, mut anim, mut def) = (World::new(), Animations::new(), dots());
    def.size_curve = vec![(0.0, 100.0)];
    anim.spawn_burst(&mut world, def, Burst::new(1).at(vec2(800.0, 0.0)), Color::WHITE).unwrap();
    assert_eq!(spans(&mut world), [[400.0, 1200.0]]);
}

#[test]
fn stops_that_cannot_be_used_are_refused() {
    let many = vec![(0.0, 1.0); EmitterDef::MAX_STOPS + 1];
    for stops in [vec![(0.5, 1.0), (0.4, 1.0)], vec![(f32::NAN, 1.0)], vec![(0.0, -1.0)], many] {
        let mut def = dots();
        def.size_curve = stops;
        assert!(def.check().unwrap_err().to_string().contains("`size_curve`"));
    }
}

#[test]
fn one_shot_bursts_are_the_same_at_any_step_and_leave_nothing_behind() {
    let [long, short] = [1, 30].map(|steps| {
        let (mut world, mut anim, mut def) = (World::new(), Animations::new(), dots());
        def.speed = (10.0..=90.0).into();
        for _ in 0..4 {
            anim.spawn_burst(&mut world, def.clone(), 5, Color::WHITE).unwrap();
            (0..steps).for_each(|_| anim.step(&mut world, ms(600 / steps)).unwrap());
        }
        let quads = drawn(&mut world, &CAMERA);
        let entities = world.len();
        step_and_replay(&mut world, &mut anim, &dot(), ms(400));
        assert_eq!((quads.len(), entities - world.len()), (5, 1));
        quads
    });
    assert_eq!(long, short);
}

#[test]
fn lingering_particles_finish_where_their_entity_died() {
    let deaths: [fn(&mut World, &mut Animations, Entity); 3] = [
        |world, _, rocket| _ = despawn_tree(world, rocket),
        |world, _, rocket| {
            detach_emitters(world, rocket);
            world.despawn(rocket).unwrap();
        },
        |world, anim, rocket| {
            let last = anim.start(world, Tween::by(rocket, Transform::Y, 0.0, ms(1))).unwrap();
            world.insert_one(rocket, DespawnAfter::tween(last)).unwrap();
            anim.step(world, ms(1)).unwrap();
        },
    ];
    for die in deaths {
        let (mut world, mut anim, mut def) = (World::new(), Animations::new(), dots());
        let rocket = world.spawn((Transform::at(vec2(50.0, 0.0)).with_scale(vec2(-2.0, 1.0)),));
        anim.add_emitter(&mut world, rocket, "dies with it", def.clone()).unwrap();
        (def.linger, def.space, def.offset) = (true, ParticleSpace::Local, vec2(5.0, 0.0));
        anim.add_emitter(&mut world, rocket, "smoke", def).unwrap();
        anim.step(&mut world, ms(350)).unwrap();
        die(&mut world, &mut anim, rocket);
        assert!(!world.contains(rocket));
        for left in [3, 1, 0] {
            step_and_replay(&mut world, &mut anim, &dot(), ms(450));
            assert_eq!(spans(&mut world), vec![[32.0, 48.0]; left]);
        }
        assert_eq!(world.query_mut::<&tempora::Emitters>().into_iter().len(), 0);
    }
}

#[test]
fn a_ribbon_reaches_its_entity_and_is_cut_by_a_jump() {
    for steps in [1, 25] {
        let (mut world, mut anim, hero) = scene();
        world.remove_one::<Sprite>(hero).unwrap();
        let mut def = dots();
        def.ribbon = true;
        anim.add_emitter(&mut world, hero, "trail", def).unwrap();
        anim.start(&mut world, Tween::by(hero, Transform::X, 25.0, ms(250))).unwrap();
        (0..steps).for_each(|_| anim.step(&mut world, ms(250 / steps)).unwrap());
        assert_eq!(spans(&mut world), [[10.0, 20.0], [20.0, 25.0]]);
        assert_eq!(drawn(&mut world, &CAMERA)[0].bounds().size().y.round(), 8.0);

        anim.emitter(&mut world, hero, "trail").unwrap().teleport();
        world.get::<&mut Transform>(hero).unwrap().position.x = 100.0;
        step_and_replay(&mut world, &mut anim, &dot(), ms(10));
        assert_eq!(spans(&mut world), [[10.0, 20.0]]);

        anim.start(&mut world, Tween::by(hero, Transform::X, 10.0, ms(100))).unwrap();
        step_and_replay(&mut world, &mut anim, &dot(), ms(100));
        assert_eq!(spans(&mut world), [[10.0, 20.0], [104.0, 110.0]]);
    }
}

#[test]
fn a_ribbon_leaves_no_gap_on_the_outside_of_a_bend() {
    let (mut world, mut anim, mut def) = (World::new(), Animations::new(), dots());
    let comet = world.spawn((Transform::at(vec2(-20.0, 0.0)),));
    def.ribbon = true;
    anim.add_emitter(&mut world, comet, "tail", def).unwrap();
    for corner in [vec2(-10.0, 0.0), Vec2::ZERO, vec2(0.0, 10.0)] {
        world.insert_one(comet, Transform::at(corner)).unwrap();
        anim.step(&mut world, ms(100)).unwrap();
    }
    let picture = crate::sprite_effects::picture(&mut world, &dot(), 8);
    assert_eq!(picture.pixels(), [[255; 4]; 64]);
}
