//! Running backwards, solid fades, steering a machine within a step, and clip sets.

use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{
    AnimatorError, ClipId, ClipSet, ClipSetId, DrawList, DrawOrder, Image, MachineId, SolidFade,
};

use super::Outcome;

/// Four frames of 100 ms, from `first` on.
fn clip(name: &str, first: u32) -> ClipDef {
    ClipDef::new(name, (first..first + 4).map(FrameId)).fps(10.0)
}

fn frame(world: &World, entity: Entity) -> u32 {
    world.get::<&Sprite>(entity).unwrap().frame.0
}

/// A machine whose clips start at the frames 0, 10 and 20.
fn knight(anim: &mut Animations) -> Outcome<MachineId> {
    for (name, first) in [("idle", 0), ("walk", 10), ("attack", 20)] {
        anim.add_clip(clip(name, first))?;
    }
    let def = MachineDef::new("knight")
        .number("speed")
        .trigger("strike")
        .state("idle", "idle", [Transition::to("walk").when_gt("speed", 0.1)])
        .state("walk", "walk", [Transition::to("attack").when_triggered("strike")])
        .state("attack", "attack", []);
    Ok(anim.add_machine(def)?)
}

#[test]
fn a_clip_turns_round_where_it_is() -> Outcome {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let open = anim.add_clip(clip("open", 0).plays(Plays::ONCE))?;
    let lock = anim.add_clip(clip("lock", 10).plays(Plays::ONCE))?;
    let door = world.spawn((Sprite::BLANK, Animator::new(open)));
    anim.step(&mut world, ms(250))?;

    let mut control = anim.animator(&mut world, door)?;
    control.reverse();
    assert_eq!((control.animator().is_reversed(), control.time()), (true, ms(150)));
    anim.step(&mut world, ms(100))?;
    assert_eq!(frame(&world, door), 1);
    anim.animator(&mut world, door)?.play(open)?;
    anim.step(&mut world, ms(100))?;
    assert_eq!(frame(&world, door), 2);

    let options = PlayOptions::new().backwards();
    assert!(options.backwards && !options.then_resume);
    anim.animator(&mut world, door)?.play_with(lock, options)?;
    assert_eq!(frame(&world, door), 13);
    anim.step(&mut world, ms(500))?;
    assert_eq!(frame(&world, door), 10);
    let (mut completed, mut omitted) = (Vec::new(), 0_u64);
    for event in anim.animators().events() {
        match event.kind {
            AnimatorEventKind::Completed { clip, .. } => completed.push(clip),
            AnimatorEventKind::Omitted { count, .. } => omitted += count,
            _ => {}
        }
    }
    assert_eq!((completed, omitted), (vec![lock], 0));
    Ok(())
}

#[test]
fn a_solid_fade_doubles_both_alphas() -> Outcome {
    let (mut world, mut anim, mut sheets) = (World::new(), Animations::new(), Sheets::new());
    let mut still = |name: &str| -> Outcome<ClipId> {
        let picture = sheets.add_image(name, Image::filled(4, 4, [255; 4])?)?;
        Ok(anim.add_clip(ClipDef::new(name, [picture]))?)
    };
    let (day, night) = (still("day")?, still("night")?);
    let sky = world.spawn((Transform::IDENTITY, Sprite::BLANK, Animator::new(day), SolidFade));
    anim.step(&mut world, ms(10))?;
    anim.animator(&mut world, sky)?.play_with(night, PlayOptions::new().fade(ms(100)))?;
    anim.step(&mut world, ms(20))?;

    let mut list = DrawList::new();
    list.extract(&mut world, &mut DrawOrder::new(), &sheets, &Camera::new(16, 16), &Serial);
    assert_eq!(Vec::from_iter(list.instances().iter().map(|quad| quad.color[3])), [255, 102]);
    Ok(())
}

#[test]
fn a_clip_played_by_hand_hands_back_to_the_machine() -> Outcome {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let hero = world.spawn((Sprite::BLANK, StateMachine::new(knight(&mut anim)?)));
    anim.add_clip(clip("wave", 30).plays(Plays::ONCE))?;
    anim.step(&mut world, ms(50))?;
    anim.animator(&mut world, hero)?.play_with("wave", PlayOptions::new().then_resume())?;
    anim.step(&mut world, ms(350))?;
    assert_eq!(frame(&world, hero), 33);
    anim.step(&mut world, ms(200))?;
    assert_eq!(frame(&world, hero), 1);
    Ok(())
}

#[test]
fn a_machine_is_steered_as_of_a_time_in_the_last_step() -> Outcome {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let hero = world.spawn((Sprite::BLANK, StateMachine::new(knight(&mut anim)?)));
    anim.step(&mut world, ms(300))?;
    anim.animator(&mut world, hero)?.set_at("speed", 1.0_f32, ms(150))?;
    assert_eq!(frame(&world, hero), 11);
    anim.step(&mut world, ms(300))?;
    anim.animator(&mut world, hero)?.trigger_at("strike", ms(350))?;
    assert_eq!(frame(&world, hero), 22);
    anim.step(&mut world, ms(300))?;
    anim.animator(&mut world, hero)?.enter_at("walk", PlayOptions::new(), ms(750))?;
    assert_eq!(frame(&world, hero), 11);
    assert!(anim.animator(&mut world, hero)?.trigger_at("strike", ms(901)).is_err());
    Ok(())
}

#[test]
fn a_first_phase_outlasts_the_transitions_taken_at_once() -> Outcome {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let id = knight(&mut anim)?;
    let mut machine = StateMachine::new(id);
    machine.set(anim.machines().param::<f32>(id, "speed")?, 1.0)?;
    let hero = world.spawn((Sprite::BLANK, machine, Animator::default().with_phase(0.6)?));
    anim.step(&mut world, ms(0))?;
    assert_eq!(frame(&world, hero), 12);
    Ok(())
}

#[test]
fn one_machine_drives_any_clip_set() -> Outcome {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let knight_idle = anim.add_clip(clip("knight/idle", 0))?;
    let bat_idle = anim.add_clip(clip("bat/idle", 10))?;
    let explode = anim.add_clip(clip("explode", 20))?;
    let knights = anim.clips_mut().insert_clip_set("knight", [("idle", knight_idle)]);
    let bats: ClipSetId = anim.clips_mut().insert_clip_set("bat", [("idle", bat_idle)]);
    let def = MachineDef::new("enemy").clip_set("knight");
    assert_eq!(def.clip_set.as_ref().map(|name| name.as_str()), Some("knight"));
    let enemy = anim.add_machine(def.state("idle", "idle", []).state("dead", "explode", []))?;

    let clips = anim.clips();
    let set: &ClipSet = clips.clip_set(clips.clip_set_id("bat")?).ok_or("no set")?;
    assert_eq!((set.name(), set.get("idle"), set.get("explode")), ("bat", Some(bat_idle), None));
    assert_eq!(Vec::from_iter(set.iter()), [("idle", bat_idle)]);
    assert_eq!(clips.id_in(Some(bats), "idle")?, bat_idle);
    assert_eq!(clips.id_in(Some(bats), "explode")?, explode);
    let machine = anim.machines().get(enemy).ok_or("no machine")?;
    assert_eq!(machine.clips_missing_from(set), ["explode"]);

    let bat = world.spawn((Sprite::BLANK, StateMachine::new(enemy), bats));
    anim.step(&mut world, ms(150))?;
    assert_eq!(frame(&world, bat), 11);
    anim.animator(&mut world, bat)?.set_clip_set("knight")?;
    assert_eq!(frame(&world, bat), 1);
    assert_eq!(anim.animator(&mut world, bat)?.clip_set(), Some(knights));
    anim.animator(&mut world, bat)?.enter("dead")?;
    assert_eq!(frame(&world, bat), 20);

    let foreign = anim.clips().clone().insert_clip_set("ghost", [("idle", bat_idle)]);
    let refused = anim.animator(&mut world, bat)?.set_clip_set(foreign);
    assert!(matches!(refused, Err(AnimatorError::UnknownClipSet(id)) if id == foreign));
    Ok(())
}
