//! How particles and parallax layers come out.

use glam::{Vec2, vec2};
use hecs::Entity;
use tempora_core::{Clocks, Color, Time, ms, secs};
use tempora_schedule::Serial;
use tempora_sprite::{
    Blend, Camera, EmitterDef, Image, LayerDef, LayerSet, Parallax, Particles, Sprite, Transform,
};

use crate::support::*;

on_both_renderers!(
    a_moving_emitter_leaves_an_even_trail_and_a_teleport_none,
    particles_look_the_same_at_any_step_size_and_when_prewarmed,
    particles_take_their_depth_and_blend_in_the_sprites_draw_call,
    tiles_cover_the_view_with_no_gap_and_no_overlap,
    layers_move_by_their_factors_behind_and_in_front_of_the_scene,
    a_snapped_layer_never_moves_backwards,
);

/// A scene with one emitter.
struct Fountain {
    scene: Scene,
    clocks: Clocks,
    particles: Particles,
    entity: Entity,
}

impl Fountain {
    /// Its particles are red pixels that stay where they are born for a second, unless `change` says otherwise.
    fn new(change: impl FnOnce(&mut EmitterDef, &mut Scene)) -> Self {
        let (mut scene, clocks, mut particles) = (Scene::new(), Clocks::new(), Particles::new());
        let mut def = EmitterDef::new([scene.block(1, 1, RED)]);
        (def.rate, def.start_size) = (100.0, 1.0.into());
        def.offset = vec2(0.5, 0.5);
        change(&mut def, &mut scene);
        let entity = scene.world.spawn((Transform::IDENTITY,));
        particles.add(&mut scene.world, &clocks, entity, "spray", def).unwrap();
        Self { scene, clocks, particles, entity }
    }

    fn step(&mut self, dt: Time) {
        self.clocks.advance(dt).unwrap();
        self.particles.step(&mut self.scene.world, &self.clocks, &Serial);
    }
}

fn add_layer(scene: &mut Scene, image: Image, factor: f32, change: impl FnOnce(&mut LayerDef)) {
    let mut def = LayerDef::texture(scene.sheets.add_image("layer", image).unwrap(), factor);
    change(&mut def);
    let entity = scene.world.spawn(());
    Parallax::new().add(&mut scene.world, &Clocks::new(), &scene.sheets, entity, def).unwrap();
}

/// The columns of the top row that are not black.
fn lit_columns(image: &Image) -> Vec<u32> {
    (0..image.width()).filter(|x| image.pixel(*x, 0) != Some(BLACK)).collect()
}

fn a_moving_emitter_leaves_an_even_trail_and_a_teleport_none(backend: Backend) {
    let after_moving = |teleports| {
        let mut fountain = Fountain::new(|def, _| def.end_color = Some(Color::BLACK));
        let Fountain { scene, clocks, particles, entity } = &mut fountain;
        scene.world.get::<&mut Transform>(*entity).unwrap().position.x = 100.;
        if teleports {
            particles.control(&mut scene.world, clocks, *entity, "spray").unwrap().teleport();
        }
        fountain.step(ms(100));
        fountain.scene.picture(backend, 110, 1)
    };
    let trail = after_moving(false);
    assert_eq!(lit_columns(&trail), [10, 20, 30, 40, 50, 60, 70, 80, 90, 100]);
    // Red fades over a second, and the oldest is 90 ms old.
    assert_close(&[10, 100].map(|x| trail.pixels()[x]), &[[232, 0, 0, 255], RED]);
    assert_eq!(lit_columns(&after_moving(true)), [100]);
}

fn particles_look_the_same_at_any_step_size_and_when_prewarmed(backend: Backend) {
    let mut canvas = backend.canvas(64, 64);
    let mut picture = |seed, prewarm, steps, dt| {
        let mut fountain = Fountain::new(|def, _| {
            (def.seed, def.prewarm, def.spread, def.drag) = (Some(seed), prewarm, 6.0, 2.0);
            (def.speed, def.spin, def.start_size) =
                ((20.0..=70.0).into(), (-4.0..=4.0).into(), (1.0..=4.0).into());
            (def.end_color, def.acceleration) = (Some(Color::WHITE.with_alpha(0.2)), vec2(0., 20.));
        });
        (0..steps).for_each(|_| fountain.step(dt));
        canvas.shoot(&mut fountain.scene, Camera::new(64, 64))
    };
    let expected = picture(1, Time::ZERO, 1, secs(2.));
    assert!(expected.pixels().iter().filter(|pixel| **pixel != BLACK).count() > 200);
    assert!(picture(1, Time::ZERO, 60, Time::frames(1, 30)) == expected);
    assert!(picture(1, Time::ZERO, 2000, ms(1)) == expected);
    assert!(picture(1, secs(2.), 0, Time::ZERO) == expected);
    assert!(picture(2, Time::ZERO, 1, secs(2.)) != expected);
}

fn particles_take_their_depth_and_blend_in_the_sprites_draw_call(backend: Backend) {
    let mut fountain = Fountain::new(|def, scene| {
        let white = scene.block(1, 1, WHITE);
        (def.frames, def.start_color) = (vec![white], Color::from_rgba8(RED));
        (def.start_size, def.depth, def.blend) = (3.0.into(), 1.0, Blend::Add);
        scene.place(Sprite::new(white).with_tint(Color::from_rgba8(BLUE)), 0., 0.);
        scene.place(Sprite::new(white).with_tint(Color::from_rgba8(GREEN)).with_depth(2.), 1., 0.);
    });
    fountain.step(ms(10));
    let list = fountain.scene.extract(Camera::top_left(3, 1));
    assert_eq!(list.stats().draw_calls, 1);
    assert_eq!(
        backend.canvas(3, 1).render(&fountain.scene, &[&list]).pixels(),
        [[255, 0, 255, 255], GREEN, BLACK]
    );
}

fn tiles_cover_the_view_with_no_gap_and_no_overlap(backend: Backend) {
    let (mut scene, mut canvas) = (Scene::new(), backend.canvas(1280, 20));
    add_layer(&mut scene, Image::filled(64, 64, [100, 0, 0, 255]).unwrap(), 0.5, |def| {
        (def.repeat_x, def.repeat_y, def.blend) = (true, true, Blend::Add);
    });
    for (zoom, rotation) in [(0.25, 0.), (0.37, 0.), (1., 0.), (2.9, 0.), (0.6, 0.7)] {
        for x in [-10., 0.3, 1., 4., 12_345.6] {
            let camera = Camera::new(1280, 20)
                .with_zoom(zoom)
                .with_rotation(rotation)
                .with_position(Vec2::splat(x));
            let wrong = canvas
                .shoot(&mut scene, camera)
                .pixels()
                .iter()
                .filter(|pixel| pixel[0] != 100)
                .count();
            assert_eq!(wrong, 0, "{camera:?}");
        }
    }
}

fn layers_move_by_their_factors_behind_and_in_front_of_the_scene(backend: Backend) {
    let (mut scene, mut canvas) = (Scene::new(), backend.canvas(12, 2));
    add_layer(&mut scene, art(&["B..."]), 0.5, |def| (def.repeat_x, def.offset.y) = (true, -1.));
    add_layer(&mut scene, art(&["G"]), 2., |def| {
        (def.set, def.offset.y) = (LayerSet::InFront, -1.);
    });
    let wall = Sprite::new(scene.block(3, 1, RED));
    scene.place(wall, 0., -1.);
    let mut top_row = |x| {
        letters(&canvas.shoot(&mut scene, Camera::new(12, 2).with_position(vec2(x, 0.)))).remove(0)
    };
    assert_eq!(top_row(0.), "..B...GRR.B.");
    assert_eq!(top_row(2.), ".BG.RRR..B..");
}

fn a_snapped_layer_never_moves_backwards(backend: Backend) {
    let (mut scene, mut canvas) = (Scene::new(), backend.canvas(64, 1));
    add_layer(&mut scene, art(&["R", "R", "R"]), 0.7, |def| def.offset = vec2(10., -1.));
    let columns: Vec<_> = (0..100)
        .map(|step| {
            let camera = Camera::new(64, 1)
                .with_pixel_perfect(true)
                .with_position(vec2(step as f32 * 0.3, 0.));
            let lit = lit_columns(&canvas.shoot(&mut scene, camera));
            assert_eq!(lit.len(), 1);
            lit[0]
        })
        .collect();
    assert!(
        columns.windows(2).all(|pair| pair[0] == pair[1] || pair[0] == pair[1] + 1),
        "{columns:?}"
    );
    assert_eq!((columns[0], columns[99]), (42, 21));
}
