//! Tweens, groups, chains and closures.

use tempora::Path;
use tempora::prelude::*;

use crate::{Game, Operation, Result, timed};

fn slide(entity: Entity) -> Tween {
    Tween::to(entity, Transform::X, 1.0, ms(500))
}

fn slides(game: &mut Game, count: usize) -> Result<Vec<TweenId>> {
    game.bodies(count).into_iter().map(|entity| game.start(slide(entity))).collect()
}

/// Gives each of `count` tweens a group of its own.
fn grouped(game: &mut Game, count: usize, delay: Time) -> Result<Vec<Group>> {
    let bodies = game.bodies(count);
    let start = |(index, entity)| {
        let group = game.anim.clocks_mut().add_group(&format!("group {index}"));
        game.start(slide(entity).delay(delay).group(group)).map(|_| group)
    };
    bodies.into_iter().enumerate().map(start).collect()
}

pub(crate) const ALL: &[(&str, Operation)] = &[
    ("tweens: start and play out", |game, count| {
        timed(|| slides(game, count).and_then(|_| game.play(secs(1.0))))
    }),
    ("tweens: a stagger", |game, count| {
        let tween = Tween::to(game.bodies(count), Transform::X, 1.0, ms(50));
        timed(|| {
            game.anim.start_each(&mut game.world, tween.stagger(Stagger::new(ms(1))))?;
            game.play(secs(11.0))
        })
    }),
    ("tweens: overwrite one field", |game, count| {
        let entity = game.world.spawn((Transform::IDENTITY,));
        timed(|| (0..count).try_for_each(|_| game.start(slide(entity)).map(drop)))
    }),
    ("tweens: delayed, on one entity", |game, count| {
        let entity = game.world.spawn((Transform::IDENTITY,));
        timed(|| {
            for delay in 1..=count as i64 {
                game.start(slide(entity).delay(ms(delay)))?;
            }
            game.play(secs(11.0))
        })
    }),
    ("tweens: offsets on one entity", |game, count| {
        let entity = game.world.spawn((Transform::IDENTITY,));
        timed(|| {
            (0..count).try_for_each(|_| game.start(slide(entity).additive()).map(drop))?;
            game.play(secs(1.0))
        })
    }),
    ("tweens: pause, seek and stop each", |game, count| {
        let tweens = slides(game, count)?;
        timed(|| {
            tweens.into_iter().try_for_each(|tween| {
                let mut control = game.anim.tween(&mut game.world, tween)?;
                control.pause();
                control.seek(ms(100))?;
                control.stop();
                Ok(())
            })
        })
    }),
    ("tweens: stop each entity", |game, count| {
        let bodies = game.bodies(count);
        bodies.iter().try_for_each(|&entity| game.start(slide(entity)).map(drop))?;
        timed(|| {
            bodies.into_iter().for_each(|entity| game.anim.stop_entity(&mut game.world, entity));
            Ok(())
        })
    }),
    ("tweens: an ease of its own for each", |game, count| {
        let bodies = game.bodies(count);
        timed(|| {
            for (index, entity) in bodies.into_iter().enumerate() {
                let ease = Ease::cubic_bezier(index as f32 / count as f32, 0.0, 0.5, 1.0)?;
                game.start(slide(entity).ease(ease))?;
            }
            game.play(secs(1.0))
        })
    }),
    ("tweens: keyframes of one", |game, count| {
        let entity = game.world.spawn((Transform::IDENTITY,));
        let keys = (0..count).map(|index| Keyframe::new(index as f32, ms(1)));
        timed(|| {
            game.start(Tween::keyframes(entity, Transform::X, keys))?;
            game.play(secs(11.0))
        })
    }),
    ("tweens: points of a path", |game, count| {
        let entity = game.world.spawn((Transform::IDENTITY,));
        let points = Vec::from_iter((0..count).map(|index| vec2(index as f32, (index % 7) as f32)));
        timed(|| {
            let path = Path::catmull_rom(&points)?;
            game.start(Tween::along(entity, Transform::POSITION, &path, ms(500)))?;
            game.play(secs(1.0))
        })
    }),
    ("tweens: followers of one entity", |game, count| {
        let (bodies, spring) = (game.bodies(count), Spring::with_bounce(ms(300), 0.2)?);
        timed(|| {
            for &entity in &bodies[1..] {
                game.start(Tween::follow(entity, Transform::X, bodies[0], Transform::X, spring))?;
            }
            game.play(secs(1.0))
        })
    }),
    ("groups: add and play", |game, count| {
        timed(|| grouped(game, count, Time::ZERO).and_then(|_| game.play(secs(1.0))))
    }),
    ("groups: each with a delay", |game, count| {
        timed(|| grouped(game, count, ms(300)).and_then(|_| game.play(secs(1.0))))
    }),
    ("groups: stop each", |game, count| {
        let groups = grouped(game, count, Time::ZERO)?;
        timed(|| {
            groups.into_iter().for_each(|group| game.anim.stop_group(&mut game.world, group));
            Ok(())
        })
    }),
    ("chains: fan out", |game, count| {
        let (first, bodies) = (slides(game, 1)?[0], game.bodies(count));
        timed(|| {
            for entity in bodies {
                game.anim.chain(&mut game.world, first, slide(entity))?;
            }
            game.play(secs(2.0))
        })
    }),
    ("chains: one long one, on one entity", |game, count| {
        let entity = game.world.spawn((Transform::IDENTITY,));
        let link = || Tween::by(entity, Transform::X, 1.0, ms(1));
        timed(|| {
            let first = game.start(link())?;
            (0..count).try_fold(first, |last, _| game.anim.chain(&mut game.world, last, link()))?;
            game.play(secs(11.0))
        })
    }),
    ("closures: one on each tween", |game, count| {
        let tweens = slides(game, count)?;
        timed(|| {
            for tween in tweens {
                game.anim.on_complete(&mut game.world, tween, |_, _, _| {});
            }
            game.play(secs(1.0))
        })
    }),
    ("closures: all on one tween", |game, count| {
        let tween = slides(game, 1)?[0];
        timed(|| {
            (0..count).for_each(|_| game.anim.on(&mut game.world, tween, |_, _, _| {}));
            game.play(secs(1.0))
        })
    }),
];
