use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use tempora::prelude::*;
use tempora::{CancelReason, Ending, Finished, TweenError};

use crate::scene;

const STOPPED: Poll<Ending> = Poll::Ready(Ending::Cancelled(CancelReason::Stopped));

fn poll(future: &mut Finished) -> Poll<Ending> {
    Pin::new(future).poll(&mut Context::from_waker(Waker::noop()))
}

fn pause() -> Timeline {
    TimelineDef::new().wait(ms(100)).build().unwrap()
}

#[test]
fn a_future_resolves_on_completion_or_kill() {
    let (mut world, mut anim, _) = scene();
    let [left, killed] = [(); 2].map(|()| anim.start_timeline(&mut world, pause()).unwrap());
    let mut futures = [left, killed].map(|timeline| anim.finished(&mut world, timeline).unwrap());
    anim.timeline(&mut world, killed).unwrap().stop();
    anim.step(&mut world, ms(99)).unwrap();
    assert_eq!(futures.each_mut().map(poll), [Poll::Pending, STOPPED]);
    anim.step(&mut world, ms(1)).unwrap();
    assert_eq!(poll(&mut futures[0]), Poll::Ready(Ending::Completed));
}

#[test]
fn a_future_wakes_an_executor_on_another_thread() {
    let (mut world, mut anim, hero) = scene();
    let tween = anim.start(&mut world, Tween::to(hero, Transform::X, 1.0, ms(100))).unwrap();
    let future = anim.finished(&mut world, tween).unwrap();
    let waiter = std::thread::spawn(|| pollster::block_on(future));
    anim.step(&mut world, ms(100)).unwrap();
    assert_eq!(waiter.join().unwrap(), Ending::Completed);
}

#[test]
fn a_future_never_waits_for_what_cannot_come() {
    let (mut world, mut anim, _) = scene();
    let kept = anim.start_timeline(&mut world, pause().playback().kept()).unwrap();
    let freed = anim.start_timeline(&mut world, pause()).unwrap();
    anim.step(&mut world, ms(100)).unwrap();
    assert_eq!(poll(&mut anim.finished(&mut world, kept).unwrap()), Poll::Ready(Ending::Completed));
    assert_eq!(anim.finished(&mut world, freed).unwrap_err(), TweenError::Ended);

    let orphan = anim.start_timeline(&mut world, pause()).unwrap();
    let mut future = anim.finished(&mut world, orphan).unwrap();
    drop(anim);
    assert_eq!(poll(&mut future), STOPPED);
}
