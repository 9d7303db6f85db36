//! What a restore does to closures and futures.

use std::pin::pin;
use std::sync::mpsc::{Receiver, channel};
use std::task::{Context, Poll, Waker};

use tempora::prelude::*;
use tempora::{CancelReason, Ending, Finished, Restore, Snapshot, TweenId};

fn sliding() -> (World, Animations, TweenId) {
    let (mut world, mut anim) = (World::new(), Animations::new());
    let hero = world.spawn((Transform::IDENTITY,));
    let slide = anim.start(&mut world, Tween::to(hero, Transform::X, 1.0, ms(100))).unwrap();
    (world, anim, slide)
}

fn listen(anim: &mut Animations, world: &mut World, tween: TweenId) -> Receiver<Time> {
    let (sender, receiver) = channel();
    anim.on_complete(world, tween, move |time, _, _| sender.send(time).unwrap());
    receiver
}

fn poll(future: &mut Finished) -> Poll<Ending> {
    pin!(future).poll(&mut Context::from_waker(Waker::noop()))
}

const STOPPED: Poll<Ending> = Poll::Ready(Ending::Cancelled(CancelReason::Stopped));

#[test]
fn listeners_from_before_a_snapshot_stay_and_later_ones_go() {
    let ((mut world, mut anim, slide), mut snapshot) = (sliding(), Snapshot::new());
    let (early, mut early_future) =
        (listen(&mut anim, &mut world, slide), anim.finished(&mut world, slide).unwrap());
    anim.snapshot(&world, &mut snapshot);
    let (late, mut late_future) =
        (listen(&mut anim, &mut world, slide), anim.finished(&mut world, slide).unwrap());

    anim.restore(&mut world, &snapshot, Restore::World);
    assert_eq!((poll(&mut early_future), poll(&mut late_future)), (Poll::Pending, STOPPED));
    anim.step(&mut world, ms(200)).unwrap();
    assert_eq!((early.try_recv().ok(), late.try_recv().ok()), (Some(ms(100)), None));
    assert_eq!(poll(&mut early_future), Poll::Ready(Ending::Completed));
}

#[test]
fn a_closure_that_has_had_its_last_event_does_not_return() {
    let ((mut world, mut anim, slide), mut snapshot) = (sliding(), Snapshot::new());
    let heard = listen(&mut anim, &mut world, slide);
    anim.snapshot(&world, &mut snapshot);
    for _ in 0..2 {
        anim.step(&mut world, ms(200)).unwrap();
        assert_eq!(anim.events().last().unwrap().time(), ms(100));
        anim.restore(&mut world, &snapshot, Restore::World);
    }
    assert_eq!(heard.try_iter().count(), 1);
}

#[test]
fn a_load_drops_every_listener() {
    let ((mut world, mut anim, slide), sheets) = (sliding(), Sheets::new());
    let heard = listen(&mut anim, &mut world, slide);
    let mut future = anim.finished(&mut world, slide).unwrap();
    let bytes = anim.save(&world, &sheets).unwrap();
    anim.load(&mut world, &sheets, &bytes, Restore::World).unwrap();
    anim.step(&mut world, ms(200)).unwrap();
    assert_eq!((heard.try_recv().ok(), poll(&mut future)), (None, STOPPED));
}

#[test]
fn an_entitys_closure_hears_again_once_a_rollback_has_undone_its_despawn() {
    let ((mut world, mut anim, _), mut snapshot) = (sliding(), Snapshot::new());
    let clip = anim.add_clip(ClipDef::new("loop", [FrameId(0)]).fps(1.0)).unwrap();
    let (hero, (sender, heard)) = (world.spawn((Animator::new(clip),)), channel());
    anim.on(&mut world, hero, move |event, _, _| sender.send(event.time).unwrap());
    anim.snapshot(&world, &mut snapshot);
    world.despawn(hero).unwrap();
    (0..200).for_each(|_| anim.step(&mut world, ms(1)).unwrap());
    anim.restore(&mut world, &snapshot, Restore::World);
    anim.step(&mut world, secs(1.0)).unwrap();
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), [secs(1.0)]);
}
