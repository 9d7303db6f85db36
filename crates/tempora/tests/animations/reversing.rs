use tempora::prelude::*;
use tempora::{ClipDirection, SolidFade};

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
