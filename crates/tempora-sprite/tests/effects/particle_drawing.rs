//! Particles in a draw list.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, ivec2, uvec2, vec2};
use tempora_core::{Color, Ease, FrameId, Rng, ms};
use tempora_sprite::{
    Blend, Camera, DrawList, EmitterDef, EmitterShape, Frame, Image, Parent, ParticleSpace,
    PixelRect, Rotation, SheetDef, Sprite, Transform, bring_to_front,
};

use crate::exactness::random_def;
use crate::stage::{Stage, assert_at, counts, def, frames, shown};

const CAMERA: Camera = Camera::new(200, 100);
const EVERYTHING: Camera = Camera::new(100_000, 100_000);

impl Stage {
    /// Spawns an emitter that has one particle of `frame`.
    fn puff(&mut self, frame: u32, change: impl FnOnce(&mut EmitterDef)) -> hecs::Entity {
        let mut def = def(change);
        def.frames = vec![FrameId(frame)];
        let entity = self.spawn(Transform::IDENTITY, def);
        self.emitter(entity).burst(1).unwrap();
        entity
    }

    fn sprite(&mut self, frame: u32, depth: f32, y: f32) -> hecs::Entity {
        let sprite = Sprite::new(FrameId(frame)).with_depth(depth);
        self.order.spawn(&mut self.world, (Transform::at(vec2(0.0, y)), sprite))
    }
}

#[test]
fn a_particle_is_drawn_with_its_place_size_angle_and_tint() {
    let mut stage = Stage::new();
    stage.puff(2, |def| {
        (def.speed, def.start_size, def.rotation) = (20.0.into(), 4.0.into(), FRAC_PI_2.into());
        (def.start_color, def.end_color) = (Color::BLACK, Some(Color::rgba(1.0, 4.0, -1.0, 0.0)));
    });
    stage.step(ms(500));
    let quad = stage.draw(&CAMERA).instances()[0];
    assert_eq!(quad.corners(), [vec2(12., -2.), vec2(12., 2.), vec2(8., 2.), vec2(8., -2.)]);
    assert_eq!((quad.region, quad.color), ([32, 0, 16, 16], [128, 255, 0, 128]));
}

#[test]
fn every_particle_is_drawn_as_a_sprite_in_its_state_would_be() {
    for seed in 0..12 {
        let mut stage = Stage::new();
        let page = stage.sheets.frame(FrameId(0)).unwrap().texture;
        let packed = Frame::new(page, PixelRect::new(1, 2, 10, 6))
            .with_rotation(Rotation::Clockwise)
            .with_trim(ivec2(3, 1), uvec2(12, 24))
            .with_pivot(vec2(0.25, 1.0));
        stage.sheets.add_sheet(SheetDef::frames("packed", [packed])).unwrap();

        let mut def = random_def(&mut Rng::new(seed));
        def.frames = if seed % 3 == 0 { vec![FrameId(4)] } else { frames(5) };
        (def.capacity, def.rate, def.lifetime) = (3000, 4000.0, (ms(100)..=ms(900)).into());
        let parent = (def.space == ParticleSpace::Local).then_some(());
        let pose = Transform::at(vec2(9.0, 4.0)).with_rotation(0.7).with_scale(vec2(2.0, -0.5));
        let entity = stage.spawn(pose, def);
        stage.steps(5, ms(170));
        let drawn = stage.draw(&EVERYTHING);

        let live = stage.live(entity);
        stage.emitter(entity).clear();
        for particle in &live {
            let scale =
                particle.size.max(0.0) / stage.sheets.frame(particle.frame).unwrap().size().x;
            let transform = Transform::at(particle.position).with_rotation(particle.rotation);
            let sprite = Sprite::new(particle.frame).with_tint(particle.color);
            let twin = stage
                .order
                .spawn(&mut stage.world, (transform.with_scale(Vec2::splat(scale)), sprite));
            parent.inspect(|()| stage.world.insert_one(twin, Parent(entity)).unwrap());
        }
        let expected = stage.draw(&EVERYTHING);
        assert_eq!([drawn.instances().len(), expected.instances().len()], [live.len(); 2]);
        for (found, expected) in drawn.instances().iter().zip(expected.instances()) {
            found.corners().into_iter().zip(expected.corners()).for_each(|(a, b)| assert_at(a, b));
            assert_eq!(found.region, expected.region);
            assert!(found.color.iter().zip(expected.color).all(|(a, b)| a.abs_diff(b) <= 1));
        }
    }
}

#[test]
fn local_particles_follow_the_entity_and_world_ones_stay_behind() {
    let mut stage = Stage::new();
    let carrier = stage.world.spawn((Transform::at(vec2(5.0, 0.0)),));
    for space in [ParticleSpace::World, ParticleSpace::Local] {
        let entity = stage.spawn(Transform::at(vec2(0.0, 3.0)), def(|def| def.space = space));
        stage.world.insert_one(entity, Parent(carrier)).unwrap();
        stage.emitter(entity).burst(1).unwrap();
    }
    stage.step(ms(10));
    stage.transform(carrier).position.x = 50.0;
    let centres: Vec<_> =
        stage.draw(&CAMERA).instances().iter().map(|q| q.bounds().center()).collect();
    assert_eq!(centres, [vec2(5.0, 3.0), vec2(50.0, 3.0)]);
}

#[test]
fn hidden_and_disabled_emitters_are_not_drawn_but_paused_ones_are() {
    let mut stage = Stage::new();
    let [hidden, disabled, paused] = [0, 1, 2].map(|frame| stage.puff(frame, |_| {}));
    stage.emitter(hidden).set_visible(false);
    stage.emitter(disabled).set_enabled(false);
    stage.emitter(paused).pause();
    let list = stage.draw(&CAMERA);
    assert_eq!((shown(&list), counts(&list)), (vec![2], (1, 0, 0)));
}

#[test]
fn particles_are_drawn_at_their_depth_above_the_sprites_and_older_emitters_there() {
    let mut stage = Stage::new();
    let doomed = stage.world.spawn(());
    stage.puff(1, |def| def.depth = 1.0);
    stage.world.despawn(doomed).unwrap();
    stage.puff(2, |def| def.depth = 1.0);
    stage.sprite(3, 2.0, 0.0);
    let low = stage.sprite(0, 1.0, 0.0);
    assert_eq!(shown(&stage.draw(&CAMERA)), [0, 1, 2, 3]);

    stage.puff(1, |def| def.depth = 9.0);
    bring_to_front(&mut stage.world, low).unwrap();
    assert_eq!(shown(&stage.draw(&CAMERA)), [1, 2, 3, 1, 0]);
}

#[test]
fn at_a_depth_sorted_by_y_an_emitter_goes_by_its_entity() {
    let mut stage = Stage::new();
    stage.order.sort_by_y(0.0, true);
    stage.sprite(2, 0.0, 10.0);
    stage.sprite(0, 0.0, -10.0);
    stage.puff(1, |def| def.offset.y = 30.0);
    assert_eq!(shown(&stage.draw(&CAMERA)), [0, 1, 2]);
}

#[test]
fn thousands_of_emitters_take_their_places_among_the_sprites() {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(1));
    stage.order.sort_all_by_y(true);
    let mut expected = Vec::new();
    // Each is as far to the right as it is late. Few heights, so that there are ties.
    for x in 0..9000 {
        let (depth, y) = (rng.below(3) as i32 - 1, rng.below(2000) as i32 - 1000);
        let (place, is_emitter) = (Transform::at(ivec2(x, y).as_vec2()), rng.chance(0.6));
        if is_emitter {
            let entity = stage.spawn(place, def(|def| def.depth = depth as f32));
            stage.emitter(entity).burst(1).unwrap();
        } else {
            let sprite = Sprite::new(FrameId(0)).with_depth(depth as f32);
            stage.order.spawn(&mut stage.world, (place, sprite));
        }
        expected.push((depth, y, is_emitter, x));
    }
    expected.sort_unstable();
    let list = stage.draw(&EVERYTHING);
    let found = list.instances().iter().map(|quad| quad.bounds().center().x.round() as i32);
    assert!(found.eq(expected.iter().map(|&(.., x)| x)));
}

#[test]
fn a_call_has_the_textures_of_the_particles_in_view() {
    for count in [30, 600] {
        let mut stage = Stage::new();
        let dot = Image::filled(4, 4, [255; 4]).unwrap();
        let frames = vec![FrameId(0), stage.sheets.add_image("dot", dot).unwrap()];
        let pages =
            Vec::from_iter(frames.iter().map(|&it| stage.sheets.frame(it).unwrap().texture));
        let entity = stage
            .spawn(Transform::IDENTITY, def(|def| (def.frames, def.capacity) = (frames, count)));
        stage.emitter(entity).burst(count).unwrap();
        assert_eq!(stage.draw(&CAMERA).draw_calls()[0].textures(), pages);
    }
}

#[test]
fn a_list_gives_back_the_memory_of_a_crowd_that_has_gone() {
    let (mut stage, mut list) = (Stage::new(), DrawList::new());
    for _ in 0..20_000 {
        stage.puff(0, |_| {});
    }
    let mut growth = |Stage { world, order, sheets, executor, .. }: &mut Stage| {
        let extract = || list.extract(world, order, sheets, &CAMERA, executor);
        allocation_counter::measure(extract).bytes_current
    };
    let taken = growth(&mut stage) + growth(&mut stage);
    stage.world.clear();
    let kept = taken + growth(&mut stage) + growth(&mut stage);
    assert!(kept < taken / 10, "{kept} of {taken}");
}

#[test]
fn particles_share_the_draw_call_of_their_atlas_unless_they_multiply() {
    let mut stage = Stage::new();
    stage.sprite(0, 0.0, 0.0);
    stage.puff(1, |def| def.blend = Blend::Add);
    stage.puff(2, |_| {});
    assert_eq!(stage.draw(&CAMERA).stats().draw_calls, 1);
    stage.puff(3, |def| def.blend = Blend::Multiply);
    let list = stage.draw(&CAMERA);
    let blends: Vec<_> = list.instances().iter().map(|quad| quad.blend()).collect();
    assert_eq!(blends, [Blend::Alpha, Blend::Add, Blend::Alpha, Blend::Multiply]);
    assert_eq!(list.stats().draw_calls, 2);
}

#[test]
fn particles_outside_the_view_are_culled_and_none_that_shows_is() {
    let mut partly_seen = 0;
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        let mut def = random_def(rng);
        (def.capacity, def.rate) = (4000, *rng.pick(&[100.0, 9000.0]).unwrap());
        if seed % 4 == 0 {
            def.size_ease = Ease::cubic_bezier(0.3, 9.0, 0.6, 9.0).unwrap();
        }
        let (mut stage, entity) = Stage::with(def);
        *stage.transform(entity) = Transform::at(vec2(60.0, 0.0)).with_scale(vec2(1.5, 0.7));
        stage.step(ms(600));
        let position = vec2(rng.between(-150.0, 250.0), rng.between(-90.0, 90.0));
        let camera = CAMERA.with_position(position).with_zoom(rng.between(0.5, 2.0));
        let camera = camera.with_rotation(rng.between(0.0, TAU));

        let (all, list) = (stage.draw(&EVERYTHING), stage.draw(&camera));
        let (drawn, culled, _) = counts(&list);
        assert_eq!(drawn + culled, all.instances().len());
        let mut kept = list.instances().iter().peekable();
        for quad in all.instances() {
            let corners = quad.corners().map(|corner| camera.world_to_screen(corner));
            let (min, max) =
                corners.iter().fold((Vec2::MAX, Vec2::MIN), |(a, b), &c| (a.min(c), b.max(c)));
            let gap = (min - vec2(200.0, 100.0)).max(-max).max_element();
            if kept.next_if_eq(&quad).is_some() {
                assert!(
                    gap <= 2.0 * (max - min).max_element(),
                    "seed {seed}: {quad:?} is far outside"
                );
            } else {
                assert!(gap >= 0.0, "seed {seed}: {quad:?} shows");
            }
        }
        assert_eq!(kept.next(), None);
        partly_seen += u32::from(drawn > 0 && culled > 0);
    }
    assert!(partly_seen >= 10, "{partly_seen}");
}

#[test]
fn a_pixel_perfect_camera_snaps_particles_to_screen_pixels() {
    let (mut stage, entity) =
        Stage::with(def(|def| def.shape = EmitterShape::Circle { radius: 9.0 }));
    stage.emitter(entity).burst(40).unwrap();
    let camera = CAMERA.with_zoom(2.0).with_position(vec2(0.3, 0.1)).with_pixel_perfect(true);
    let list = stage.draw(&camera);
    assert_eq!(list.instances().len(), 40);
    assert!(
        list.instances()
            .iter()
            .all(|quad| camera.world_to_screen(quad.origin).fract() == Vec2::ZERO)
    );
}

#[test]
fn what_cannot_be_drawn_is_left_out() {
    let mut stage = Stage::new();
    stage.puff(99, |_| {});
    let [nowhere, orphan] = [(); 2].map(|()| stage.puff(0, |def| def.space = ParticleSpace::Local));
    stage.transform(nowhere).scale.x = f32::NAN;
    stage.world.insert_one(orphan, Parent(orphan)).unwrap();
    assert_eq!(counts(&stage.draw(&CAMERA)), (0, 0, 3));

    let spoilt = stage.puff(0, |_| {});
    stage.transform(spoilt).position.y = f32::NAN;
    stage.emitter(spoilt).burst(1).unwrap();
    assert_eq!(counts(&stage.draw(&CAMERA)), (1, 1, 3));
    assert_eq!(counts(&stage.draw(&CAMERA.with_zoom(0.0))).0, 0);
}

#[test]
fn a_frame_that_draws_nothing_is_a_gap_in_the_cycle() {
    let (mut stage, entity) = Stage::with(def(|def| {
        (def.frames, def.fps) = (vec![FrameId(99), FrameId(1)], 10.0);
    }));
    stage.emitter(entity).burst(1).unwrap();
    assert_eq!(stage.draw(&CAMERA).instances()[0].bounds().size(), Vec2::ZERO);
    stage.step(ms(100));
    assert_eq!(stage.draw(&CAMERA).instances()[0].bounds().size(), Vec2::splat(8.0));
}

#[test]
fn allocations_in_a_frame_do_not_grow_with_emitters_or_particles() {
    let [few, many] = [(1, 20), (300, 5000)].map(|(emitters, largest)| {
        let (mut stage, mut list) = (Stage::new(), DrawList::new());
        for index in 0..emitters {
            let mut def = def(|def| def.lifetime = ms(200).into());
            def.capacity = if index == 0 { largest } else { 20 };
            def.rate = f64::from(def.capacity) * 6.0;
            stage.spawn(Transform::at(vec2(index as f32, 0.0)), def);
        }
        let mut run = || {
            for _ in 0..40 {
                stage.step(ms(20));
                let Stage { world, order, sheets, executor, .. } = &mut stage;
                list.extract(world, order, sheets, &CAMERA, executor);
            }
        };
        run();
        allocation_counter::measure(run).count_total
    });
    assert_eq!(few, many);
}
