use tempora::prelude::*;
use tempora::{ClipDirection, Looping, SolidFade};

use crate::trees::{CAMERA, drawn};
use crate::{clip, frame_of, scene, step_and_replay};

#[test]
fn a_reversed_clip_retraces_its_frames() {
    use ClipDirection::{Forward, PingPong, PingPongReverse, Reverse};
    for direction in [Forward, Reverse, PingPong, PingPongReverse] {
        for plays in [Plays::Times(2), Plays::Times(3), Plays::Forever] {
            let (mut world, mut anim, hero) = scene();
            let mut def = clip("door", 0, "creak").direction(direction).plays(plays);
            def.frames[0].duration = Some(ms(150));
            world.insert_one(hero, Animator::new(anim.add_clip(def).unwrap())).unwrap();
            anim.step(&mut world, ms(5)).unwrap();
            let mut frames = Vec::new();
            for _ in 0..10 {
                frames.push(frame_of(&world, hero));
                anim.step(&mut world, ms(70)).unwrap();
            }
            anim.animator(&mut world, hero).unwrap().reverse();
            for &frame in frames.iter().rev() {
                step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(70));
                assert_eq!(frame_of(&world, hero), frame, "{direction:?}, {plays:?}");
            }
        }
    }
}

#[test]
fn a_ping_pong_whose_looping_has_changed_turns_round_where_it_is() {
    // Its frames are 0 1 2 3 2 1, over and over. The play that is under way is the last.
    for (time, frames) in [(250, [2, 1, 0, 0]), (850, [2, 1, 0, 0]), (1050, [2, 3, 3, 3])] {
        for turns_back in [false, true] {
            let (mut world, mut anim, hero) = scene();
            let swing = anim.add_clip(clip("swing", 0, "creak").direction(ClipDirection::PingPong));
            world.insert_one(hero, Animator::new(swing.unwrap())).unwrap();
            anim.step(&mut world, ms(time)).unwrap();
            let mut control = anim.animator(&mut world, hero).unwrap();
            control.set_looping(Looping::Once);
            control.reverse();
            if turns_back {
                control.set_looping(Looping::Always);
                control.play("swing").unwrap();
            }
            let shown = [(); 4].map(|()| {
                let frame = frame_of(&world, hero);
                step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(100));
                frame
            });
            let onwards = if time == 1050 { [2, 1, 0, 1] } else { [2, 3, 2, 1] };
            assert_eq!(shown, if turns_back { onwards } else { frames }, "{time}, {turns_back}");
        }
    }
}

#[test]
fn the_current_clip_hands_back_to_the_machine_if_its_last_play_says_so() {
    let (mut world, mut anim, hero) = scene();
    anim.add_clip(clip("idle", 0, "mark")).unwrap();
    anim.add_clip(clip("crouch", 10, "mark").plays(Plays::ONCE)).unwrap();
    let machine = anim.add_machine(MachineDef::new("hero").state("idle", "idle", [])).unwrap();
    world.insert_one(hero, StateMachine::new(machine)).unwrap();
    let (plain, resuming) = (PlayOptions::new(), PlayOptions::new().then_resume());
    let mut frame_after = |control: &dyn Fn(&mut tempora::AnimatorControl<'_>)| {
        control(&mut anim.animator(&mut world, hero).unwrap());
        step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(550));
        frame_of(&world, hero)
    };
    assert_eq!(frame_after(&|it| it.play("crouch").unwrap()), 13);
    assert_eq!(frame_after(&|it| it.play_with("crouch", resuming.backwards()).unwrap()), 1);
    for (first, second, frame) in [(plain, resuming, 1), (resuming, plain, 13)] {
        let found = frame_after(&|it| {
            it.play_with("crouch", first).unwrap();
            it.stop();
            it.play_with("crouch", second).unwrap();
        });
        assert_eq!(found, frame);
    }
}

#[test]
fn markers_and_completion_come_at_their_exact_times_backwards() {
    for step in [500, 100, 1] {
        let (mut world, mut anim, hero) = scene();
        let door = anim.add_clip(clip("door", 0, "creak").plays(Plays::ONCE)).unwrap();
        world.insert_one(hero, Animator::new(door)).unwrap();
        anim.step(&mut world, ms(330)).unwrap();
        anim.animator(&mut world, hero).unwrap().reverse();
        let mut times = Vec::new();
        for _ in 0..500 / step {
            anim.step(&mut world, ms(step)).unwrap();
            times.extend(anim.events().map(|event| event.time()));
        }
        assert_eq!((times, frame_of(&world, hero)), (vec![ms(360), ms(660)], 0));

        anim.animator(&mut world, hero).unwrap().play(door).unwrap();
        anim.step(&mut world, ms(100)).unwrap();
        assert_eq!(frame_of(&world, hero), 1);
    }
}

#[test]
fn a_solid_fade_always_has_one_whole_frame() {
    for (weight, expected) in [(0.2, [255, 102]), (0.5, [255, 255]), (0.8, [102, 255])] {
        let (mut world, mut anim, hero) = scene();
        world.insert_one(hero, SolidFade).unwrap();
        world.get::<&mut Sprite>(hero).unwrap().fade.weight = weight;
        step_and_replay(&mut world, &mut anim, &Sheets::new(), ms(1));
        assert_eq!(
            Vec::from_iter(drawn(&mut world, &CAMERA).iter().map(|it| it.color[3])),
            expected
        );
    }
}
