//! Saved games.

use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use serde::{Deserialize, Serialize};
use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{Image, Restore, SaveError, TimelineId, TweenId};

use crate::scene::{Director, Order, Scene};

fn new_program() -> Scene {
    Scene::empty(Arc::new(Serial), Order::Usual)
}

#[test]
fn a_game_that_is_loaded_again_and_again_goes_as_one_that_never_was() {
    for seed in 10..14 {
        let (mut loaded, mut straight) = (Scene::new(seed), Scene::new(seed));
        for step in 0..150 {
            if step % (seed - 8) == 0 {
                let bytes = loaded.save();
                if step % 3 > 0 {
                    loaded = new_program();
                }
                loaded.load(&bytes).unwrap();
                assert_eq!(loaded.checksum(), straight.checksum(), "seed {seed}, step {step}");
            }
            assert_eq!(loaded.record(1), straight.record(1), "seed {seed}, step {step}");
        }
    }
}

#[test]
#[ignore = "takes minutes without --release"]
fn long_run_of_games_that_go_as_if_they_had_never_been_loaded() {
    for seed in 100..300 {
        let (mut loaded, mut straight) = (Scene::new(seed), Scene::new(seed));
        for step in 0..200 {
            if step % (1 + seed % 23) == 0 {
                loaded.load(&loaded.save()).unwrap();
            }
            assert_eq!(loaded.record(1), straight.record(1), "seed {seed}, step {step}");
        }
    }
}

/// The test runs itself a second time, with the folder of the saved game in this variable.
const FOLDER: &str = "TEMPORA_TEST_SAVE_FOLDER";

#[test]
fn a_replay_from_disk_in_a_new_process_gives_the_same_checksums_and_events() {
    if let Some(folder) = env::var_os(FOLDER).map(std::path::PathBuf::from) {
        let mut scene = new_program();
        scene.load(&fs::read(folder.join("game")).unwrap()).unwrap();
        return fs::write(folder.join("replay"), format!("{:?}", scene.record(8))).unwrap();
    }
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), Scene::after(0, 100));
    fs::write(folder.path().join("game"), scene.save()).unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    let output = child.arg("in_a_new_process").env(FOLDER, folder.path()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let replay = fs::read_to_string(folder.path().join("replay")).unwrap();
    assert_eq!(replay, format!("{:?}", scene.record(8)));
}

#[test]
fn clips_machines_states_and_parameters_can_be_added_in_another_order() {
    let mut scene = Scene::after(1, 100);
    let mut other = Scene::empty(Arc::new(Serial), Order::Reversed);
    assert_ne!(other.anim.clips().id("idle"), scene.anim.clips().id("idle"));
    other.load(&scene.save()).unwrap();
    for _ in 0..30 {
        assert_eq!(other.record(1)[0].0, scene.record(1)[0].0);
    }
}

/// Never rewrite these files. A new version of the format gets a new one beside them.
#[test]
fn a_game_saved_in_each_format_still_opens() {
    check_frozen(include_bytes!("frozen-1.save"));
    check_frozen(include_bytes!("frozen-2.save"));
}

fn check_frozen(bytes: &[u8]) {
    let mut scene = new_program();
    scene.load(bytes).unwrap();
    let (home, director) =
        scene.world.query_mut::<(Entity, &Director)>().into_iter().next().unwrap();
    let Director { tweens, timelines, .. } = director.clone();
    let engine = scene.anim.tweens();
    let living = (
        scene.world.len(),
        tweens.iter().filter(|&&id| engine.contains(id)).count(),
        timelines.iter().filter(|&&id| engine.contains_timeline(id)).count(),
    );
    assert_eq!((living, scene.anim.clocks().host_now().ticks()), ((14, 19, 5), 2_243_879_680));

    // The camera has zoomed from 1 to 3 and back every four seconds from the start.
    (0..30).for_each(|_| scene.step());
    let seconds = scene.anim.clocks().now(Group::DEFAULT).as_secs();
    let zoom = f64::from(scene.world.get::<&Camera>(home).unwrap().zoom);
    assert!((zoom - (3.0 - (seconds % 4.0 - 2.0).abs())).abs() < 1e-5, "{zoom} at {seconds} s");
}

#[test]
fn handles_kept_outside_the_save_work_after_a_load_that_lays_things_out_anew() {
    let (mut world, mut anim, sheets) = (World::new(), Animations::new(), Sheets::new());
    let timeline = TimelineDef::new().then(Tween::to(Slot(0), Transform::Y, 1.0, ms(800)));
    let timeline = timeline.build().unwrap();
    let mut start = |world: &mut World| {
        let hero = world.spawn((Transform::IDENTITY,));
        let tween = anim.start(world, Tween::to(hero, Transform::X, 1.0, ms(400))).unwrap();
        (hero, tween, anim.start_timeline(world, timeline.on([hero])).unwrap())
    };
    let [ended, kept] = [(); 2].map(|()| start(&mut world));
    anim.tween(&mut world, ended.1).unwrap().stop();
    anim.timeline(&mut world, ended.2).unwrap().stop();
    anim.step(&mut world, ms(100)).unwrap();
    let (bytes, json) =
        (anim.save(&world, &sheets).unwrap(), serde_json::to_string(&kept).unwrap());

    let (mut world, mut anim) = (World::new(), Animations::new());
    anim.load(&mut world, &sheets, &bytes, Restore::World).unwrap();
    let read: (Entity, TweenId, TimelineId) = serde_json::from_str(&json).unwrap();
    assert_eq!(read, kept);
    assert!(!anim.tweens().contains(ended.1) && !anim.tweens().contains_timeline(ended.2));
    anim.chain(&mut world, read.1, Tween::to(read.0, Transform::X, 5.0, ms(100))).unwrap();
    anim.timeline(&mut world, read.2).unwrap().pause();
    anim.step(&mut world, ms(350)).unwrap();
    assert_eq!(world.get::<&Transform>(read.0).unwrap().position, vec2(3.0, 0.125));
}

#[test]
fn a_world_that_was_cleared_just_before_saving_loads_with_its_cancellations_to_come() {
    let (mut scene, mut other) = (Scene::after(2, 30), new_program());
    scene.world.clear();
    other.load(&scene.save()).unwrap();
    let events = [scene, other].map(|Scene { mut world, mut anim, .. }| {
        anim.step(&mut world, ms(16)).unwrap();
        Vec::from_iter(anim.events())
    });
    assert!(!events[0].is_empty());
    assert_eq!(events[0], events[1]);
}

#[test]
fn a_component_can_gain_a_field_with_a_default() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Old {
        coins: u32,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct New {
        #[serde(default)]
        gems: u32,
        coins: u32,
    }
    let (mut world, mut anim, sheets) = (World::new(), Animations::new(), Sheets::new());
    let hero = world.spawn((Old { coins: 7 },));
    let bytes = anim.register_component::<Old>("purse").save(&world, &sheets).unwrap();
    let mut world = World::new();
    anim.register_component::<New>("purse");
    anim.load(&mut world, &sheets, &bytes, Restore::World).unwrap();
    assert_eq!(*world.get::<&New>(hero).unwrap(), New { gems: 0, coins: 7 });
}

#[test]
fn what_could_not_be_loaded_again_is_not_saved() {
    struct Lamp(f32);
    let (mut world, mut anim, sheets) = (World::new(), Animations::new(), Sheets::new());
    let lamp = world.spawn((Lamp(0.0),));
    let odd = Ease::custom("odd", |t| t * t);
    anim.start(&mut world, Tween::to(lamp, field!(Lamp, 0), 1.0, ms(9)).ease(odd)).unwrap();
    let complaint = |anim: &Animations| anim.save(&world, &sheets).unwrap_err().to_string();
    let says =
        |anim: &Animations, parts: &[&str]| parts.iter().all(|it| complaint(anim).contains(it));

    assert!(says(&anim, &[r#"there is no ease "odd""#, "add_ease"]));
    anim.registry_mut().add_ease("odd", |t| t * t);
    assert!(says(&anim, &[r#"there is no field "Lamp.0""#, "add_field", "register_component"]));
    anim.registry_mut().add_field(field!(Lamp, 0, "brightness"));
    assert!(anim.save(&world, &sheets).is_ok());
}

/// As a literal, the name would be declared to every program in this one.
const fn name_of_field() -> &'static str {
    "field"
}

/// A program with one of each thing that a saved game can need, except `missing`.
fn program_without(missing: &str) -> (Animations, Sheets) {
    let (mut anim, mut sheets) = (Animations::new(), Sheets::new());
    let name = |name: &'static str| if name == missing { "other" } else { name };
    sheets.add_image(name("sheet"), Image::filled(1, 1, [0; 4]).unwrap()).unwrap();
    anim.register_component::<u8>(name("component"));
    anim.registry_mut().add_ease(name("curve"), |t| t);
    if missing != "field" {
        anim.registry_mut().add_field(field!(Sprite, offset, name_of_field()));
    }
    anim.add_clip(ClipDef::new(name("clip"), [FrameId(0)])).unwrap();
    let machine = MachineDef::new(name("machine")).bool(name("parameter"));
    anim.add_machine(machine.state(name("state"), name("clip"), [])).unwrap();
    (anim, sheets)
}

#[test]
fn a_game_that_needs_something_missing_is_refused_by_name_and_changes_nothing() {
    let (mut world, (mut anim, sheets)) = (World::new(), program_without(""));
    let machine = StateMachine::new(anim.machines().id("machine").unwrap());
    world.spawn((Sprite::new(FrameId(0)),));
    let hero = world.spawn((Sprite::new(FrameId(0)), machine, 1_u8));
    anim.animator(&mut world, hero).unwrap().set("parameter", true).unwrap();
    let tween = Tween::to(hero, field!(Sprite, offset), Vec2::ONE, ms(9));
    anim.start(&mut world, tween.ease(Ease::custom("curve", |t| t))).unwrap();
    anim.step(&mut world, ms(1)).unwrap();
    let bytes = anim.save(&world, &sheets).unwrap();

    let needs = ["sheet", "component", "curve", "field", "clip", "machine", "state", "parameter"];
    for missing in needs {
        let (mut world, (mut anim, sheets)) = (World::new(), program_without(missing));
        world.spawn((Transform::IDENTITY, 2_u8));
        let before = anim.checksum(&world);
        let error = anim.load(&mut world, &sheets, &bytes, Restore::Replace).unwrap_err();
        assert!(matches!(&error, SaveError::Missing(name) if name.name() == missing), "{error}");
        assert_eq!(anim.checksum(&world), before);
    }
}

#[test]
fn sprites_are_drawn_in_the_same_order_after_a_load() {
    let (mut scene, mut other) = (Scene::after(3, 80), new_program());
    let drawn = scene.draw().to_vec();
    other.load(&scene.save()).unwrap();
    assert_eq!(other.draw(), drawn);
}

#[test]
fn a_field_that_shares_its_name_with_a_registered_one_is_not_saved_as_that() {
    struct Lamp(f32);
    let (mut world, mut anim) = (World::new(), Animations::new());
    let lamp = world.spawn((Lamp(0.0), Transform::IDENTITY));
    anim.start(&mut world, Tween::to(lamp, field!(Lamp, 0, "x"), 1.0, ms(9))).unwrap();
    assert!(matches!(anim.save(&world, &Sheets::new()), Err(SaveError::Missing(_))));
}

#[test]
fn a_component_that_does_not_read_back_what_it_writes_is_not_saved() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Lopsided {
        #[serde(rename(serialize = "a", deserialize = "b"))]
        value: u8,
    }
    let (mut world, mut anim) = (World::new(), Animations::new());
    world.spawn((Lopsided { value: 1 },));
    let error =
        anim.register_component::<Lopsided>("odd").save(&world, &Sheets::new()).unwrap_err();
    assert!(error.to_string().contains(r#"component "odd": missing field `b`"#), "{error}");
}

#[test]
fn a_replacing_load_leaves_nothing_of_the_title_screen() {
    struct Button;
    let (mut world, anim, sheets) = (World::new(), Animations::new(), Sheets::new());
    let [gone, zombie] = [(); 2].map(|()| world.spawn((Transform::IDENTITY,)));
    world.despawn(gone).unwrap();
    let (bytes, checksum) = (anim.save(&world, &sheets).unwrap(), anim.checksum(&world));

    let (mut title, mut anim) = (World::new(), Animations::new());
    let buttons = [(); 4].map(|()| title.spawn((Button, Transform::IDENTITY)));
    anim.start_each(&mut title, Tween::to(buttons, Transform::X, 1.0, ms(9))).unwrap();
    anim.load(&mut title, &sheets, &bytes, Restore::Replace).unwrap();
    assert_eq!((buttons[1], title.satisfies::<&Button>(zombie)), (zombie, false));
    assert_eq!(anim.checksum(&title), checksum);
    assert_eq!([(); 3].map(|()| title.spawn(())), [(); 3].map(|()| world.spawn(())));
}

#[test]
fn a_crowd_takes_under_a_hundred_bytes_a_member() {
    let (mut scene, rng) = (new_program(), &mut Rng::new(1));
    let Scene { world, anim, .. } = &mut scene;
    let walk = Animator::new(anim.clips().id("walk").unwrap());
    for _ in 0..2000 {
        let [from, to] = [(); 2].map(|()| vec2(rng.unit(), rng.unit()) * 1000.0);
        let parts = (Transform::at(from), Sprite::new(FrameId(0)), walk.with_random_phase(rng));
        let tween = Tween::to(world.spawn(parts), Transform::POSITION, to, secs(2.0));
        anim.start(world, tween).unwrap();
    }
    (0..2).for_each(|_| anim.step(world, ms(16)).unwrap());
    let each = scene.save().len() / 2000;
    assert!(each < 100, "{each} bytes");
}
