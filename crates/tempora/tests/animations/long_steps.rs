//! Steps in which animators have more events than one step may list.

use std::sync::Arc;

use tempora::prelude::*;
use tempora::schedule::{Executor, Rayon, Serial};
use tempora::{AnimatorEvent, MAX_EVENTS_PER_STEP};

use crate::clip;

/// Two batches of animators, which each pass 100 markers, loop 99 times and complete.
fn events_of_a_crowd(executor: Arc<dyn Executor>) -> Vec<AnimatorEvent> {
    let (mut world, mut anim) = (World::new(), Animations::with_executor(executor));
    let walk = anim.add_clip(clip("walk", 0, "step").plays(100)).unwrap();
    world.spawn_batch((0..5000).map(|_| (Animator::new(walk),)));
    anim.step(&mut world, secs(60.0)).unwrap();
    anim.animators().events().to_vec()
}

#[test]
fn what_animators_leave_out_is_counted_on_any_threads() {
    let events = events_of_a_crowd(Arc::new(Serial));
    assert!(events == events_of_a_crowd(Arc::new(Rayon::with_threads(3).unwrap())));
    assert!(events.len() <= MAX_EVENTS_PER_STEP && events.is_sorted_by_key(|event| event.time));

    let own = Vec::from_iter(events.iter().filter(|event| event.entity == events[0].entity));
    let (mut markers, mut loops) = (0, 0);
    for event in &own {
        match event.kind {
            AnimatorEventKind::Marker { .. } => markers += 1,
            AnimatorEventKind::Omitted { count, .. } => markers += count,
            AnimatorEventKind::Looped { count, .. } => loops += count,
            _ => {}
        }
    }
    assert_eq!((own.len(), markers, loops), (64 + 2, 100, 99));
    assert!(matches!(own[65].kind, AnimatorEventKind::Completed { .. }));
    assert_eq!(own[65].time, secs(40.0));
}
