//! A saved game of version 2. `files/game.save` is what `play` gave at that version.

use serde::{Deserialize, Serialize};
use tempora::prelude::*;
use tempora::{
    ClipFrame, ClipId, DespawnAfter, Frame, Grid, Image, MachineId, MarkerId, PixelRect, Restore,
    SheetDef, StateId, Texture, TextureId,
};

use super::Outcome;

/// The ids that the program holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ids {
    door: FrameId,
    coin: FrameId,
    page: TextureId,
    target: TextureId,
    slow: Group,
    blast: ClipId,
    bang: MarkerId,
    brain: MachineId,
    rest: StateId,
}

/// The game's own state, which finds the rest.
#[derive(Clone, Serialize, Deserialize)]
struct Cast {
    ids: Ids,
    entities: [Entity; 6],
    glow: f32,
}

/// What a program does on starting. The update puts one more of everything first.
fn start_up(is_updated: bool) -> Outcome<(World, Animations, Sheets, Ids)> {
    let (mut anim, mut sheets) = (Animations::new(), Sheets::new());
    anim.register_component::<Cast>("cast");
    let with_extra = |name| ["extra", name].into_iter().skip(usize::from(!is_updated));
    if is_updated {
        let extra = sheets.add_image("extra", Image::filled(1, 1, [255; 4])?)?;
        anim.clocks_mut().add_group("extra");
        anim.add_clip(ClipDef::new("extra", [ClipFrame::new(extra).marker("extra")]))?;
        anim.add_machine(MachineDef::new("extra").state("extra", "extra", []))?;
    }
    let page = sheets.add_texture(Image::filled(4, 1, [255; 4])?)?;
    let target = sheets.add_texture(Texture::external(4, 4)?)?;
    let named = |name| Frame::new(page, PixelRect::new(0, 0, 1, 1)).with_name(name);
    let props = sheets.add_sheet(SheetDef::frames("props", with_extra("door").map(named)))?;
    let coins = sheets.add_sheet(SheetDef::grid("coins", [page], Grid::new(1, 1)))?;
    let frames = sheets[coins].frames().map(|frame| ClipFrame::new(frame).marker("bang"));
    let blast = anim.add_clip(ClipDef::new("blast", frames).fps(10.0).plays(1))?;
    let with_state = |def: MachineDef, name| def.state(name, "blast", []);
    let brain = anim.add_machine(with_extra("rest").fold(MachineDef::new("brain"), with_state))?;
    let ids = Ids {
        door: sheets[props].named("door")?,
        coin: sheets[coins].frame(0).ok_or("no frame")?,
        page,
        target,
        slow: anim.clocks_mut().add_group("slow"),
        blast,
        bang: anim.clips().marker("bang")?,
        brain,
        rest: anim.machines().state(brain, "rest")?,
    };
    Ok((World::new(), anim, sheets, ids))
}

/// Saves at 100 ms.
fn play() -> Outcome<Vec<u8>> {
    let (mut world, mut anim, sheets, ids) = start_up(false)?;
    let world = &mut world;
    anim.clocks_mut().set_group_speed(ids.slow, 0.5)?;
    let entities = [(); 6].map(|()| world.spawn((Transform::IDENTITY, Sprite::new(ids.door))));
    let [door, coin, number, digit, banner, bomb] = entities;
    world.insert_one(door, Camera::new(4, 4).with_target(ids.target))?;
    let spin = Tween::from_to(coin, Sprite::FRAME, ids.coin, FrameId(ids.coin.0 + 4), ms(400));
    anim.start(world, spin.forever())?;
    let rise = anim.start(world, Tween::by(number, Transform::Y, -40.0, ms(400)))?;
    world.insert_one(number, DespawnAfter::tween(rise).with_descendants())?;
    world.insert_one(digit, Parent(number))?;
    let wait = anim.start_timeline(world, TimelineDef::new().wait(ms(400)).build()?)?;
    world.insert_one(banner, DespawnAfter::timeline(wait).even_if_cancelled())?;
    world.insert(bomb, (Animator::new(ids.blast), DespawnAfter::clip(ids.blast)))?;

    let (slow, cast) = (ids.slow, world.spawn((Cast { ids, entities, glow: 0.0 },)));
    anim.start(world, Tween::to(cast, field!(Cast, glow), 100.0, secs(1.0)).group(slow))?;
    anim.step(world, ms(100))?;
    Ok(anim.save(world, &sheets)?)
}

fn check(bytes: &[u8]) -> Outcome {
    for is_updated in [false, true] {
        let (mut world, mut anim, sheets, ids) = start_up(is_updated)?;
        let world = &mut world;
        anim.load(world, &sheets, bytes, Restore::Replace)?;
        anim.step(world, ms(250))?;
        let cast = world.query_mut::<&Cast>().into_iter().next().ok_or("no cast")?.clone();
        assert_eq!((&cast.ids, cast.glow), (&ids, 17.5));

        let [door, coin, .., bomb] = cast.entities;
        let frames = [door, coin, bomb].map(|entity| world.get::<&Sprite>(entity).unwrap().frame.0);
        assert_eq!(frames, [ids.door.0, ids.coin.0 + 3, ids.coin.0 + 3]);
        assert_eq!(world.get::<&Camera>(door)?.target, Some(ids.target));
        anim.step(world, ms(50))?;
        let living = cast.entities.map(|entity| world.contains(entity));
        assert_eq!(living, [true, true, false, false, false, false]);
    }
    Ok(())
}

#[test]
fn the_stored_game_opens_whole() -> Outcome {
    check(include_bytes!("files/game.save"))
}

#[test]
fn the_same_game_saved_now_opens_whole() -> Outcome {
    check(&play()?)
}
