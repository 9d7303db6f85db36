//! Animation among a host's systems, on its types and worlds, and in its renderer.

use std::time::Duration;

use tempora::glam::DVec2;
use tempora::prelude::*;
use tempora::schedule::{
    Commands, EventReader, Executor, FailedCommand, IntoSystem, PartialWorld, Query, Resources,
    RunError, Schedule, Serial, Spawner,
};
use tempora::systems::{self, Animate, Delta, Drawn, UndeclaredField};
use tempora::{
    CancelReason, CpuRenderer, DrawList, DrawOrder, Image, Mapping, Region, TriangleBatch,
    Triangles, Vertex,
};

use super::Outcome;

struct Game {
    world: World,
    anim: Animations,
    resources: Resources,
    hero: Entity,
}

impl Game {
    fn new() -> Self {
        let mut world = World::new();
        let hero = world.spawn((Transform::IDENTITY,));
        Self { world, anim: Animations::new(), resources: Resources::new(), hero }
    }

    fn run(&mut self, schedule: &mut Schedule, dt: Time) -> Result<(), RunError> {
        let delta = Delta(dt);
        schedule.run(&mut self.world, self.resources.lend_mut(&mut self.anim).lend(&delta), &Serial)
    }

    /// To the nearest pixel.
    fn position(&self, entity: Entity) -> Vec2 {
        self.world.get::<&Transform>(entity).unwrap().position.round()
    }

    fn has_cancelled(&self, reason: CancelReason) -> bool {
        let kind = TweenEventKind::Cancelled(reason);
        self.anim.events().any(|event| matches!(event, Event::Tween(event) if event.kind == kind))
    }
}

fn slide(entity: Entity) -> Tween {
    Tween::to(entity, Transform::X, 100.0, secs(1.0))
}

#[test]
fn a_system_starts_and_controls_animation() -> Outcome {
    let mut game = Game::new();
    let hero = game.hero;
    let walk = game.anim.add_clip(ClipDef::new("walk", [FrameId(0)]))?;
    let run = game.anim.add_clip(ClipDef::new("run", [FrameId(1)]))?;
    game.world.insert(hero, (Sprite::new(FrameId(0)), Animator::new(walk)))?;
    let rise =
        TimelineDef::new().then(Tween::to(Slot(0), Transform::Y, 80.0, secs(1.0))).build()?;

    let script = move |mut animate: Animate, handles: &mut Vec<TweenId>| {
        assert_eq!(animate.clips().id("run").ok(), Some(run));
        let out = animate.start(slide(hero));
        let back = animate.chain(out, Tween::to(hero, Transform::X, 0.0, secs(1.0)));
        handles.extend([out, back]);
        animate.tween(out, |tween| tween.set_speed(2.0));
        let rising: TimelineId = animate.start_timeline(rise.on([hero]));
        animate.timeline(rising, |timeline| timeline.set_speed(0.5));
        animate.animator(hero, |animator| animator.play("run"));

        let mut sparks = EmitterDef::new([FrameId(0)]);
        (sparks.rate, sparks.lifetime) = (0.0, (secs(2.0)..=secs(3.0)).into());
        animate.add_emitter(hero, "sparks", sparks);
        animate.emitter(hero, "sparks", |emitter| emitter.burst(3));
    };
    game.resources.insert(Vec::<TweenId>::new());
    game.run(systems::add_to(Schedule::new().add(script)), ms(750))?;

    assert_eq!(game.position(hero), vec2(75.0, 30.0));
    assert_eq!(game.world.get::<&Animator>(hero)?.clip(), Some(run));
    assert_eq!(game.anim.emitter(&mut game.world, hero, "sparks")?.live_count(), 3);
    let handles = game.resources.get::<Vec<TweenId>>().ok_or("no handles")?;
    assert!(handles.iter().map(|&it| game.anim.tweens().contains(it)).eq([false, true]));
    Ok(())
}

#[test]
fn commands_follow_the_systems_own_spawns_and_despawns() -> Outcome {
    fn pop_up(mut spawner: Spawner, mut animate: Animate, made: &mut Vec<Entity>) {
        let number = spawner.spawn((Transform::IDENTITY,));
        animate.start(slide(number));
        made.push(number);
    }

    let mut game = Game::new();
    let hero = game.hero;
    let too_late = move |mut commands: Commands, mut animate: Animate| {
        commands.despawn(hero);
        animate.start(slide(hero));
        animate.animator(hero, |animator| animator.pause());
    };
    game.resources.insert(Vec::<Entity>::new());
    game.run(systems::add_to(Schedule::new().add(pop_up).add(too_late)), ms(500))?;
    let number = game.resources.get::<Vec<Entity>>().ok_or("none made")?[0];
    assert_eq!((game.position(number).x, game.world.contains(hero)), (50.0, false));
    Ok(())
}

#[test]
fn a_failed_command_is_an_event_or_else_an_error() -> Outcome {
    fn clumsy(mut animate: Animate, hero: &Entity) {
        let hero = *hero;
        animate.queue(|_, _| Err::<(), _>("no"));
        animate.queue(move |anim, world| anim.start(world, slide(hero)).map(drop));
    }

    fn hear(failures: EventReader<FailedCommand>, heard: &mut String) {
        heard.extend(failures.iter().map(|it| format!("{}: {}", it.system, it.cause)));
    }

    let mut game = Game::new();
    game.resources.insert(game.hero);
    let error = game.run(Schedule::new().add(clumsy), ms(0)).unwrap_err();
    assert_eq!(error.system(), Some("clumsy"));
    game.anim.step(&mut game.world, ms(500))?;
    assert_eq!(game.position(game.hero).x, 50.0);

    let mut game = Game::new();
    game.resources.insert(game.hero);
    game.resources.insert(String::new());
    game.run(Schedule::new().add(clumsy).add(hear.after(clumsy)), ms(0))?;
    assert_eq!(game.resources.get_or_default::<String>().as_str(), "clumsy: no");
    Ok(())
}

#[test]
fn a_reader_sees_each_event_once_however_many_steps_there_are() -> Outcome {
    let (mut game, mut step, mut frame) = (Game::new(), Schedule::new(), Schedule::new());
    game.anim.start(&mut game.world, slide(game.hero))?;
    systems::add_to(&mut step).add(systems::events);
    frame.add(|events: EventReader<Event>, seen: &mut usize| *seen = events.len());
    game.resources.insert(0_usize);

    for (steps, expected) in [(3, 2), (0, 0), (1, 0)] {
        for _ in 0..steps {
            game.run(&mut step, ms(400))?;
        }
        game.run(&mut frame, ms(0))?;
        assert_eq!(game.resources.get::<usize>(), Some(&expected));
    }
    Ok(())
}

#[test]
fn declared_tweens_and_extraction_share_the_world() -> Outcome {
    struct Brain(f32);

    fn think(_: Query<&mut Brain>) {}

    fn extract(
        world: PartialWorld<Drawn>,
        (list, order): (&mut DrawList, &mut DrawOrder),
        sheets: &Sheets,
        threads: &dyn Executor,
    ) {
        list.extract_shared(&world, order, sheets, &Camera::new(640, 360), threads);
    }

    let (mut game, mut sheets, mut schedule) = (Game::new(), Sheets::new(), Schedule::new());
    let block = sheets.add_image("block", Image::filled(8, 8, [255; 4])?)?;
    game.world.insert(game.hero, (Sprite::new(block), Brain(0.0)))?;
    game.resources.insert(sheets);
    game.resources.insert(DrawList::new());
    game.resources.insert(DrawOrder::new());
    systems::add_declared::<(&mut Transform, &mut Sprite)>(&mut schedule).add(extract).add(think);
    assert!(schedule.plan()?.waves().any(|wave| wave == ["extract", "think"]));

    game.anim.start(&mut game.world, slide(game.hero))?;
    game.run(&mut schedule, ms(500))?;
    assert_eq!(game.position(game.hero).x, 50.0);
    assert_eq!(game.resources.get::<DrawList>().map(|list| list.instances().len()), Some(1));

    let mood: Field<f32> = field!(Brain, 0);
    game.anim.start(&mut game.world, Tween::to(game.hero, mood, 1.0, secs(1.0)))?;
    let Err(RunError::Failed { source, .. }) = game.run(&mut schedule, ms(16)) else {
        panic!("`Brain` was not declared");
    };
    let undeclared = source.downcast_ref::<UndeclaredField>().ok_or("another error")?;
    assert_eq!(undeclared.field.name(), mood.name());
    Ok(())
}

/// Stands for a type of another crate.
#[derive(Default)]
struct Point {
    row: f32,
    column: f32,
}

#[derive(Default)]
struct Ship {
    size: [f32; 2],
    heading: [f32; 2],
    orbit: DVec2,
    position: Point,
    turrets: Vec<f32>,
    is_lit: bool,
    reload: Duration,
}

struct Cells;

impl Mapping<Point> for Cells {
    type Value = Vec2;

    const HAS_SAME_LAYOUT: bool = false;

    fn get(point: &Point) -> Vec2 {
        vec2(point.column, point.row)
    }

    fn set(point: &mut Point, to: Vec2) {
        *point = Point { row: to.y, column: to.x };
    }
}

const POSITION: Field<Vec2> = field!(Ship, position via Cells);
const HEADING: Field<Vec2> = field!(Ship, heading).cast();
const TURRET: Field<f32> = field!(
    Ship, get: |ship| ship.turrets.get(1).copied(), set: |ship, to| ship.turrets[1] = to, "turret"
);

#[test]
fn tweens_write_the_hosts_own_types() -> Outcome {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let entity = world.spawn((Ship { turrets: vec![0.0; 2], ..Ship::default() },));
    let launch = Tween::to(entity, field!(Ship, size), [4.0, 2.0], ms(100))
        .and_to(field!(Ship, orbit), DVec2::new(1e12 + 0.5, 0.0))
        .and_to(POSITION, vec2(8.0, 6.0))
        .and_to(TURRET, 1.0);
    anim.start(&mut world, launch)?;
    anim.start(&mut world, Tween::to(entity, HEADING, vec2(1.0, 2.0), ms(50)))?;
    anim.start(&mut world, Tween::to(entity, field!(Ship, is_lit), true, ms(50)))?;
    let reload = Duration::from_secs(2);
    anim.start(&mut world, Tween::to(entity, field!(Ship, reload), reload, ms(50)))?;
    anim.step(&mut world, ms(50))?;

    let unarmed = world.spawn((Ship::default(),));
    assert!(anim.start(&mut world, Tween::to(unarmed, TURRET, 1.0, ms(100))).is_err());
    anim.registry_mut().add_field(TURRET);
    assert_eq!(anim.registry().field(TURRET.name())?.typed::<f32>(), Some(TURRET));

    let ship = world.get::<&Ship>(entity)?;
    assert_eq!((ship.size, ship.orbit.x, ship.turrets[1]), ([2.0, 1.0], 5e11 + 0.25, 0.5));
    assert_eq!((ship.position.column, ship.position.row), (4.0, 3.0));
    assert_eq!((ship.heading, ship.is_lit, ship.reload), ([1.0, 2.0], true, reload));
    Ok(())
}

#[test]
fn a_draw_list_becomes_triangles() -> Outcome {
    let (sheets, mut list) = (Sheets::new(), DrawList::new());
    list.begin(&Camera::top_left(64, 64));
    for x in [0.0, 10.0, 20.0] {
        list.draw_region(&sheets, &Region::solid(Rect::new(x, 0.0, 8.0, 8.0), Color::WHITE));
    }

    let (mut sizes, mut furthest) = (Vec::new(), Vec2::ZERO);
    Triangles::new(2).for_each_batch(&list, &sheets, |batch| {
        let TriangleBatch { texture, multiply, silhouette, vertices, indices, .. } = batch;
        assert!(sheets.textures().any(|(id, _)| id == texture) && !multiply && !silhouette);
        sizes.push((vertices.len(), indices.len()));
        for &index in indices {
            let Vertex { position, uv: _, uv_bounds: _, color } = vertices[usize::from(index)];
            assert_eq!(color, [255; 4]);
            furthest = furthest.max(position.into());
        }
    });
    assert_eq!((sizes, furthest), (vec![(8, 12), (4, 6)], vec2(28.0, 8.0)));

    let mut batches = 0;
    Triangles::new(Triangles::MAX_QUADS).for_each_batch(&list, &sheets, |_| batches += 1);
    assert_eq!(batches, 1);
    assert_eq!(Image::filled(1, 1, [255, 0, 255, 51])?.to_premultiplied_bytes(), [51, 0, 51, 51]);
    Ok(())
}

#[test]
fn pictures_stand_up_in_a_world_with_y_up() -> Outcome {
    let (red, green) = ([255, 0, 0, 255], [0, 255, 0, 255]);
    let (mut world, mut sheets, mut list) = (World::new(), Sheets::new(), DrawList::new());
    sheets.set_y_up(true);
    let flag = Image::from_fn(8, 8, |_, y| if y < 4 { red } else { green })?;
    world.spawn((Transform::at(vec2(8.0, 8.0)), Sprite::new(sheets.add_image("flag", flag)?)));

    let camera = Camera::top_left(32, 32).with_y_up(true);
    assert_eq!((camera.world_to_screen(Vec2::ZERO), sheets.is_y_up()), (vec2(0.0, 32.0), true));
    list.extract(&mut world, &mut DrawOrder::new(), &sheets, &camera, &Serial);
    let image = CpuRenderer::new(32, 32)?.render(Color::BLACK, [&list], &sheets, &Serial)?;
    assert_eq!([image.pixel(8, 21), image.pixel(8, 26)], [Some(red), Some(green)]);
    Ok(())
}

#[test]
fn a_cleared_world_or_another_one_cancels_tweens() -> Outcome {
    let mut game = Game::new();
    game.anim.start(&mut game.world, slide(game.hero))?;
    game.anim.step(&mut game.world, ms(100))?;
    game.world.clear();
    let heir = game.world.spawn((Transform::IDENTITY,));
    game.anim.step(&mut game.world, ms(100))?;
    assert!(game.has_cancelled(CancelReason::TargetGone));
    assert_eq!(game.position(heir).x, 0.0);

    game.anim.start(&mut game.world, slide(heir))?;
    game.anim.step(&mut World::new(), ms(100))?;
    assert!(game.has_cancelled(CancelReason::WorldChanged));
    Ok(())
}

#[test]
fn a_host_that_chooses_its_ids_keeps_its_tweens_until_it_leaves() -> Outcome {
    let (mut game, mut server) = (Game::new(), World::new());
    game.anim.set_cancel_on_clear(false);
    let tween = game.anim.start(&mut game.world, slide(game.hero))?;
    assert_eq!(server.spawn(()), game.hero);
    for _ in 0..4 {
        game.world.spawn_at(server.spawn(()), (Transform::IDENTITY,));
    }
    game.anim.step(&mut game.world, ms(500))?;
    assert_eq!(game.position(game.hero).x, 50.0);

    game.anim.leave_world(&mut game.world);
    assert_eq!((game.world.len(), game.anim.tweens().contains(tween)), (5, false));
    Ok(())
}
