//! Saves, scenes and schedules.

use tempora::assets::{Loader, MemoryFiles};
use tempora::prelude::*;
use tempora::scene::{Host, Scene, SceneOptions};
use tempora::schedule::{IntoSystem, Query, Schedule};
use tempora::{DrawOrder, Restore, Snapshot};

use crate::{Game, Operation, Result, timed};

fn crowd(game: &mut Game, count: usize) -> Result {
    for entity in game.bodies(count) {
        game.start(Tween::to(entity, Transform::X, 1.0, secs(9.0)))?;
    }
    game.play(ms(100))
}

/// Spawns a scene of the given entities `times` times over.
fn spawn_scene(game: &mut Game, entities: &str, times: usize) -> Result {
    let text = format!("(version: 1, entities: [{entities}])");
    let loaded = Loader::new(MemoryFiles::new().with("scene.ron", text)).scene("scene.ron")?;
    let (Game { world, anim, sheets }, order) = (game, &mut DrawOrder::new());
    for _ in 0..times {
        Scene::spawn(Host::new(world, anim, sheets, order), &loaded, SceneOptions::new())?;
    }
    Ok(())
}

pub(crate) const ALL: &[(&str, Operation)] = &[
    ("snapshots: take and restore", |game, count| {
        crowd(game, count)?;
        timed(|| {
            let mut snapshot = Snapshot::new();
            game.anim.snapshot(&game.world, &mut snapshot);
            game.anim.restore(&mut game.world, &snapshot, Restore::World);
            Ok(())
        })
    }),
    ("saves: save and load", |game, count| {
        crowd(game, count)?;
        timed(|| {
            let bytes = game.anim.save(&game.world, &game.sheets)?;
            Ok(game.anim.load(&mut game.world, &game.sheets, &bytes, Restore::Replace)?)
        })
    }),
    ("scenes: entities of one", |game, count| {
        let entity = |index| format!(r#"(name: "child {index}", parent: "root"),"#);
        let children = String::from_iter((0..count).map(entity));
        timed(|| spawn_scene(game, &format!(r#"(name: "root"), {children}"#), 1))
    }),
    ("scenes: spawn often, among as many clips", |game, count| {
        for index in 0..count {
            game.anim.add_clip(ClipDef::new(format!("clip {index}"), [FrameId(0)]))?;
        }
        timed(|| spawn_scene(game, "(position: (1, 2))", count))
    }),
    ("schedules: plan systems that conflict", |_, count| {
        let mut schedule = Schedule::new();
        timed(|| {
            (0..count).for_each(|_| _ = schedule.add(|_: Query<&mut Transform>| {}));
            Ok(schedule.plan().map(drop)?)
        })
    }),
    ("schedules: plan systems in a stated order", |_, count| {
        let mut schedule = Schedule::new();
        timed(|| {
            schedule.add((|| {}).named("system 0"));
            for index in 1..count {
                let system = (|_: Query<&Transform>| {}).named(format!("system {index}"));
                schedule.add(system.after(format!("system {}", index - 1)));
            }
            Ok(schedule.plan().map(drop)?)
        })
    }),
];
