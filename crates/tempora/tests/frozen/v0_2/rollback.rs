//! Replacing a world, and what snapshots and saves hold with nothing more registered.

use std::sync::mpsc;

use serde::{Deserialize, Serialize};
use tempora::glam::DVec2;
use tempora::prelude::*;
use tempora::saving::{Restore, SaveError, Snapshot};
use tempora::{DespawnAfter, VisualOffset};

use super::Outcome;

#[derive(Clone, Serialize, Deserialize)]
struct Light {
    radius: f32,
    place: DVec2,
}

/// Is never registered.
struct Button(f32);

#[test]
fn only_replacing_takes_unregistered_components_away() -> Outcome {
    for (scope, stays) in [(Restore::World, true), (Restore::Replace, false)] {
        let (mut world, mut anim) = (World::new(), Animations::new());
        let hero = world.spawn((Transform::IDENTITY, Button(0.0)));
        anim.start(&mut world, Tween::to(hero, Transform::X, 100.0, ms(400)))?;
        let (mut snapshot, checksum) = (Snapshot::new(), anim.checksum(&world));
        anim.snapshot(&world, &mut snapshot);
        let newcomer = world.spawn((Button(0.0),));
        anim.step(&mut world, ms(300))?;

        anim.restore(&mut world, &snapshot, scope);
        assert_eq!(anim.checksum(&world), checksum);
        assert_eq!((world.satisfies::<&Button>(hero), world.contains(newcomer)), (stays, false));
        assert_eq!(world.spawn(()), newcomer);
        anim.step(&mut world, ms(100))?;
        assert_eq!(world.get::<&Transform>(hero)?.position.x, 25.0);
    }
    Ok(())
}

#[test]
fn followers_held_starts_and_despawns_replay_to_the_same_checksums() -> Outcome {
    let (mut world, mut anim, sheets) = (World::new(), Animations::new(), Sheets::new());
    let [hero, pet, coin] =
        [(); 3].map(|()| world.spawn((Transform::IDENTITY, VisualOffset::NONE)));
    let (x, spring) = (Transform::X, Spring::with_bounce(ms(300), 0.2)?);
    anim.start(&mut world, Tween::from(hero, x, 80.0, ms(200)).delay(ms(150)).hold_start())?;
    anim.start(&mut world, Tween::follow(pet, x, hero, x, spring))?;
    anim.start(&mut world, Tween::shake(pet, VisualOffset::POSITION, Vec2::ONE, ms(500)))?;
    let homing = anim.start(&mut world, Tween::follow_for(coin, x, hero, x, ms(250)))?;
    world.insert_one(coin, DespawnAfter::tween(homing))?;
    anim.step(&mut world, ms(100))?;

    let (mut snapshot, bytes) = (Snapshot::new(), anim.save(&world, &sheets)?);
    anim.snapshot(&world, &mut snapshot);
    let play = |world: &mut World, anim: &mut Animations| {
        [(); 3].map(|()| {
            anim.step(world, ms(100)).unwrap();
            (world.contains(coin), anim.checksum(world))
        })
    };
    let first = play(&mut world, &mut anim);
    assert_eq!(first.map(|(lives, _)| lives), [true, false, false]);

    anim.restore(&mut world, &snapshot, Restore::World);
    assert_eq!(play(&mut world, &mut anim), first);
    let (mut world, mut anim) = (World::new(), Animations::new());
    anim.load(&mut world, &sheets, &bytes, Restore::Replace)?;
    assert_eq!(play(&mut world, &mut anim), first);
    Ok(())
}

#[test]
fn a_closure_returns_with_its_entity() -> Outcome {
    let (mut world, mut anim, mut snapshot) = (World::new(), Animations::new(), Snapshot::new());
    let blast = anim.add_clip(ClipDef::new("blast", (0..4).map(FrameId)).fps(10.0).plays(1))?;
    let (bomb, (sender, heard)) = (world.spawn((Animator::new(blast),)), mpsc::channel());
    anim.on(&mut world, bomb, move |event, _, _| {
        if matches!(event.kind, AnimatorEventKind::Completed { .. }) {
            sender.send(event.time).unwrap();
        }
    });
    anim.step(&mut world, ms(100))?;
    anim.snapshot(&world, &mut snapshot);
    world.despawn(bomb)?;
    anim.step(&mut world, ms(100))?;

    anim.restore(&mut world, &snapshot, Restore::World);
    anim.step(&mut world, ms(500))?;
    assert_eq!(heard.try_recv(), Ok(ms(400)));
    Ok(())
}

#[test]
fn a_registered_components_fields_are_saved_even_if_renamed() -> Outcome {
    #[derive(Clone, Serialize, Deserialize)]
    struct Updated {
        #[serde(rename = "radius")]
        size: f32,
        place: DVec2,
        #[serde(default)]
        power: u8,
    }

    let (mut world, mut anim, sheets) = (World::new(), Animations::new(), Sheets::new());
    anim.register_component::<Light>("light");
    let lamp = world.spawn((Light { radius: 0.0, place: DVec2::ZERO },));
    let glow = Tween::to(lamp, field!(Light, radius), 8.0, ms(400));
    anim.start(&mut world, glow.and_to(field!(Light, place), DVec2::splat(2.0)))?;
    anim.step(&mut world, ms(100))?;
    let bytes = anim.save(&world, &sheets)?;

    let (mut world, mut anim) = (World::new(), Animations::new());
    let refused = anim.load(&mut world, &sheets, &bytes, Restore::Replace);
    assert!(matches!(refused, Err(SaveError::Missing(_))));

    // A `field!` need only be written somewhere.
    let _unused = || (field!(Updated, size, "radius"), field!(Updated, place));
    anim.register_component::<Updated>("light");
    anim.load(&mut world, &sheets, &bytes, Restore::Replace)?;
    anim.step(&mut world, ms(100))?;
    let light = world.get::<&Updated>(lamp)?;
    assert_eq!((light.size, light.place, light.power), (4.0, DVec2::ONE, 0));
    Ok(())
}

#[test]
fn any_other_field_is_saved_once_it_is_added() -> Outcome {
    const GLOW: Field<f32> = field!(Button, 0, "glow");

    let (mut world, mut anim, sheets) = (World::new(), Animations::new(), Sheets::new());
    let button = world.spawn((Button(0.0),));
    anim.start(&mut world, Tween::to(button, GLOW, 1.0, ms(400)))?;
    let refused = anim.save(&world, &sheets).unwrap_err();
    assert_ne!(refused, SaveError::TooLarge);
    assert!(matches!(refused, SaveError::Missing(_)) && refused.to_string().contains("add_field"));

    anim.registry_mut().add_field(GLOW);
    assert!(anim.save(&world, &sheets).is_ok());
    Ok(())
}
