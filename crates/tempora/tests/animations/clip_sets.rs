use tempora::prelude::*;
use tempora::{ClipSetId, MachineId, Restore};

use crate::{clip, frame_of, step_and_replay};

/// Adds a character whose `idle` starts at the frame `first`, and whose `walk` starts ten on.
fn add_character(anim: &mut Animations, name: &str, first: u32) -> ClipSetId {
    let clips = [("idle", first), ("walk", first + 10)].map(|(short, first)| {
        (short, anim.add_clip(clip(&format!("{name}/{short}"), first, "step")).unwrap())
    });
    anim.clips_mut().insert_clip_set(name, clips)
}

fn add_enemy(anim: &mut Animations) -> MachineId {
    let def = MachineDef::new("enemy")
        .clip_set("knight")
        .bool("moving")
        .state("idle", "idle", [Transition::to("walk").when("moving")])
        .state("walk", "walk", []);
    anim.add_machine(def).unwrap()
}

#[test]
fn one_machine_and_one_handle_drive_every_character() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    add_character(&mut anim, "knight", 100);
    let bats = add_character(&mut anim, "bat", 200);
    let enemy = add_enemy(&mut anim);
    let knight = world.spawn((Sprite::new(FrameId(0)), StateMachine::new(enemy)));
    let bat = world.spawn((Sprite::new(FrameId(0)), StateMachine::new(enemy), bats));
    step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(100));
    assert_eq!([knight, bat].map(|it| frame_of(&world, it)), [101, 201]);

    let moving = anim.machines().param(enemy, "moving").unwrap();
    for machine in world.query_mut::<&mut StateMachine>() {
        machine.set(moving, true).unwrap();
    }
    (0..3).for_each(|_| step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(100)));
    assert_eq!([knight, bat].map(|it| frame_of(&world, it)), [112, 212]);

    anim.animator(&mut world, knight).unwrap().set_clip_set("bat").unwrap();
    assert_eq!(frame_of(&world, knight), 212);
}

#[test]
fn a_name_means_the_entitys_own_clip_or_else_the_registered_one() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    anim.add_clip(clip("walk", 0, "step")).unwrap();
    anim.add_clip(clip("explode", 50, "bang")).unwrap();
    let knights = add_character(&mut anim, "knight", 100);
    let bats = add_character(&mut anim, "bat", 200);
    let bat = world.spawn((Sprite::new(FrameId(0)), Animator::default(), bats));
    for (name, frame) in [("explode", 50), ("walk", 210)] {
        anim.animator(&mut world, bat).unwrap().play(name).unwrap();
        assert_eq!(frame_of(&world, bat), frame);
    }
    let mut control = anim.animator(&mut world, bat).unwrap();
    assert!(control.play("idel").unwrap_err().to_string().contains("did you mean \"idle\""));
    control.set_clip_set(knights).unwrap();
    assert_eq!(frame_of(&world, bat), 110);
}

#[test]
fn an_entitys_first_set_replaces_a_clip_that_was_played_by_its_id() {
    let (mut world, mut anim) = (World::new(), Animations::new());
    add_character(&mut anim, "knight", 100);
    let bats = add_character(&mut anim, "bat", 200);
    let walk = Animator::new(anim.clips().id("knight/walk").unwrap());
    let hero = world.spawn((Sprite::new(FrameId(0)), walk));
    anim.step(&mut world, ms(250)).unwrap();
    anim.animator(&mut world, hero).unwrap().set_clip_set(bats).unwrap();
    assert_eq!(frame_of(&world, hero), 212);
}

#[test]
fn a_saved_game_finds_its_sets_by_name() {
    let game = |characters: [(&str, u32); 2]| {
        let mut anim = Animations::new();
        for (name, first) in characters {
            add_character(&mut anim, name, first);
        }
        (World::new(), add_enemy(&mut anim), anim)
    };
    let (mut world, enemy, mut anim) = game([("knight", 100), ("bat", 200)]);
    let bats = anim.clips().clip_set_id("bat").unwrap();
    let bat = world.spawn((Sprite::new(FrameId(0)), StateMachine::new(enemy), bats));
    anim.step(&mut world, ms(100)).unwrap();
    let bytes = anim.save(&world, &Sheets::new()).unwrap();

    let (mut world, _, mut anim) = game([("bat", 200), ("knight", 100)]);
    anim.load(&mut world, &Sheets::new(), &bytes, Restore::Replace).unwrap();
    anim.animator(&mut world, bat).unwrap().enter("walk").unwrap();
    assert_eq!(frame_of(&world, bat), 210);
}

#[cfg(feature = "window")]
#[test]
fn a_stage_loads_characters_whose_clips_share_names() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/sprites.json");
    let mut stage = tempora::window::Stage::new();
    for name in ["idle", "sprites/idle", "sprites 2/idle"] {
        let set = stage.load_sheet(path).unwrap().clip_set();
        let clips = stage.animations.clips();
        assert_eq!(clips.id_in(Some(set), "idle").unwrap(), clips.id(name).unwrap());
    }
}
