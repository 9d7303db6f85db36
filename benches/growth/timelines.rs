//! Long timelines, and many of them.

use tempora::prelude::*;

use crate::{Operation, Result, timed};

/// One tween of 1 ms after another, on each of `targets` in turn.
fn sequence(targets: impl IntoIterator<Item = Entity>) -> Result<Timeline> {
    let step = |def: TimelineDef, target| def.then(Tween::by(target, Transform::X, 1.0, ms(1)));
    Ok(targets.into_iter().fold(TimelineDef::new(), step).build()?)
}

pub(crate) const ALL: &[(&str, Operation)] = &[
    ("timelines: build and play, on many targets", |game, count| {
        let bodies = game.bodies(count);
        timed(|| {
            game.anim.start_timeline(&mut game.world, &sequence(bodies)?)?;
            game.play(secs(11.0))
        })
    }),
    ("timelines: build and play, on one field", |game, count| {
        let targets = game.bodies(1).repeat(count);
        timed(|| {
            game.anim.start_timeline(&mut game.world, &sequence(targets)?)?;
            game.play(secs(11.0))
        })
    }),
    ("timelines: the first seek", |game, count| {
        let timeline = sequence(game.bodies(1).repeat(count))?;
        let id = game.anim.start_timeline(&mut game.world, timeline.playback().kept())?;
        timed(|| Ok(game.anim.timeline(&mut game.world, id)?.seek(timeline.duration())?))
    }),
    ("timelines: labels and calls", |game, count| {
        timed(|| {
            let mark = |def: TimelineDef, index| {
                let label = format!("label {index}");
                def.wait(ms(1)).label(&*label).at(At::label(label), Child::call("call"))
            };
            let timeline = (0..count).fold(TimelineDef::new(), mark).build()?;
            game.anim.start_timeline(&mut game.world, &timeline)?;
            game.play(secs(11.0))
        })
    }),
    ("timelines: one playing for each entity", |game, count| {
        let hop =
            TimelineDef::new().then(Tween::by(Slot(0), Transform::Y, 1.0, ms(500))).build()?;
        let bodies = game.bodies(count);
        timed(|| {
            for entity in bodies {
                game.anim.start_timeline(&mut game.world, hop.on([entity]))?;
            }
            game.play(secs(1.0))
        })
    }),
];
