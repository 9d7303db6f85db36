use std::sync::mpsc;

use tempora::prelude::*;
use tempora::{DespawnAfter, Restore, Snapshot};

use crate::{clip, scene};

fn rise(entity: Entity) -> Tween {
    Tween::by(entity, Transform::Y, -40.0, ms(400))
}

/// Three entities that end at 400 ms, with a tween, a timeline and a clip, and a child of each.
fn doomed(world: &mut World, anim: &mut Animations, descendants: bool) -> [[Entity; 3]; 2] {
    let blast = anim.add_clip(clip("blast", 0, "bang").plays(1)).unwrap();
    let roots = [(); 3].map(|()| world.spawn((Transform::IDENTITY,)));
    let timeline = TimelineDef::new().then(rise(roots[1])).build().unwrap();
    world.insert_one(roots[2], Animator::new(blast)).unwrap();
    let endings = [
        DespawnAfter::tween(anim.start(world, rise(roots[0])).unwrap()),
        DespawnAfter::timeline(anim.start_timeline(world, timeline).unwrap()),
        DespawnAfter::clip(blast),
    ];
    for (root, ending) in roots.into_iter().zip(endings) {
        world
            .insert_one(root, if descendants { ending.with_descendants() } else { ending })
            .unwrap();
    }
    [roots, roots.map(|root| world.spawn((Parent(root),)))]
}

fn living(world: &World, entities: [[Entity; 3]; 2]) -> [[bool; 3]; 2] {
    entities.map(|entities| entities.map(|entity| world.contains(entity)))
}

#[test]
fn an_entity_or_its_tree_goes_in_the_step_that_completes_its_animation() {
    for descendants in [false, true] {
        let (mut world, mut anim, _) = scene();
        let entities = doomed(&mut world, &mut anim, descendants);
        anim.step(&mut world, ms(399)).unwrap();
        assert_eq!(living(&world, entities), [[true; 3]; 2]);
        anim.step(&mut world, ms(1)).unwrap();
        assert_eq!(living(&world, entities), [[false; 3], [!descendants; 3]]);
    }
}

#[test]
fn endings_survive_a_rollback_and_a_load_by_a_program_with_other_clips() {
    let ((mut world, mut anim, _), mut snapshot) = (scene(), Snapshot::new());
    let entities = doomed(&mut world, &mut anim, true);
    anim.step(&mut world, ms(100)).unwrap();
    anim.snapshot(&world, &mut snapshot);
    anim.step(&mut world, ms(300)).unwrap();
    anim.restore(&mut world, &snapshot, Restore::World);
    let bytes = anim.save(&world, &Sheets::new()).unwrap();

    let (mut world, mut anim, _) = scene();
    anim.clips_mut().insert_all([clip("new", 0, "a"), clip("blast", 0, "bang").plays(1)]).unwrap();
    anim.load(&mut world, &Sheets::new(), &bytes, Restore::Replace).unwrap();
    assert_eq!(living(&world, entities), [[true; 3]; 2]);
    anim.step(&mut world, ms(300)).unwrap();
    assert_eq!(living(&world, entities), [[false; 3]; 2]);
}

#[test]
fn a_cancellation_despawns_only_those_that_ask() {
    let (mut world, mut anim, hero) = scene();
    let tween = anim.start(&mut world, rise(hero)).unwrap();
    let ending = DespawnAfter::tween(tween);
    let entities = [ending, ending.even_if_cancelled()].map(|ending| world.spawn((ending,)));
    anim.stop_entity(&mut world, hero);
    anim.step(&mut world, ms(500)).unwrap();
    assert_eq!(entities.map(|entity| world.contains(entity)), [true, false]);
}

#[test]
fn a_closure_sees_the_entity_first_and_can_spare_it() {
    let ((mut world, mut anim, hero), (sender, heard)) = (scene(), mpsc::channel());
    let tween = anim.start(&mut world, rise(hero)).unwrap();
    world.insert_one(hero, DespawnAfter::tween(tween)).unwrap();
    anim.on_complete(&mut world, tween, move |_, _, world| {
        sender.send(world.remove_one::<DespawnAfter>(hero).is_ok()).unwrap();
    });
    anim.step(&mut world, ms(400)).unwrap();
    assert_eq!((heard.try_recv(), world.contains(hero)), (Ok(true), true));
}

#[test]
fn another_clip_than_the_awaited_one_completes_in_peace() {
    let (mut world, mut anim, hero) = scene();
    let [hit, die] = ["hit", "die"].map(|name| anim.add_clip(clip(name, 0, "m").plays(1)).unwrap());
    world.insert(hero, (Animator::new(hit), DespawnAfter::clip(die))).unwrap();
    anim.step(&mut world, ms(500)).unwrap();
    anim.animator(&mut world, hero).unwrap().play(die).unwrap();
    anim.step(&mut world, ms(400)).unwrap();
    assert!(!world.contains(hero));
}
