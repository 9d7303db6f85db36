//! Clips and state machines.

use tempora::ClipId;
use tempora::prelude::*;

use crate::{Game, Operation, Result, timed};

fn add_clip(game: &mut Game, index: usize) -> Result<ClipId> {
    Ok(game.anim.add_clip(ClipDef::new(format!("clip {index}"), (0..8).map(FrameId)))?)
}

pub(crate) const ALL: &[(&str, Operation)] = &[
    ("clips: add, between controls", |game, count| {
        timed(|| {
            (0..count).try_for_each(|index| {
                let animator = Animator::new(add_clip(game, index)?);
                let entity = game.world.spawn((animator,));
                Ok(game.anim.animator(&mut game.world, entity)?.set_speed(2.0)?)
            })
        })
    }),
    ("clips: look up names that are missing", |game, count| {
        let clips = (0..count).map(|index| add_clip(game, index)).collect::<Result<Vec<_>>>()?;
        let entity = game.world.spawn((Animator::new(clips[0]),));
        let mut control = game.anim.animator(&mut game.world, entity)?;
        timed(|| {
            (0..count).for_each(|_| _ = control.play("missing"));
            Ok(())
        })
    }),
    ("clips: frames of one", |game, count| {
        timed(|| {
            let def = ClipDef::new("long", (0..count as u32).map(FrameId)).fps(1000.0);
            game.world.spawn((Animator::new(game.anim.add_clip(def)?),));
            game.play(secs(11.0))
        })
    }),
    ("machines: add, between controls", |game, count| {
        add_clip(game, 0)?;
        timed(|| {
            (0..count).try_for_each(|index| {
                let def = MachineDef::new(format!("machine {index}")).state("idle", "clip 0", []);
                let entity = game.world.spawn((StateMachine::new(game.anim.add_machine(def)?),));
                Ok(game.anim.animator(&mut game.world, entity)?.set_speed(2.0)?)
            })
        })
    }),
    ("machines: states and parameters of one", |game, count| {
        add_clip(game, 0)?;
        timed(|| {
            let name = |index: usize| format!("state {}", index % count);
            let state = |def: MachineDef, index| {
                let onward = Transition::to(name(index + 1)).when(name(index));
                def.bool(name(index)).state(name(index), "clip 0", [onward])
            };
            let ring = game.anim.add_machine((0..count).fold(MachineDef::new("ring"), state))?;
            game.world.spawn((StateMachine::new(ring),));
            game.play(secs(1.0))
        })
    }),
];
