use glam::{Vec2, vec2};
use tempora::schedule::Serial;
use tempora::{Camera, ClipDirection, Color, CpuRenderer, Image, Plays, ms};
use tempora_editor::model::{ClipPlayer, Draft, Edit, Param, Showing, Stage};

use super::change_clip;
use crate::folder::{BLINK, Folder, GREEN, RED, SHOW};

fn player(draft: &Draft) -> ClipPlayer {
    let mut player = ClipPlayer::new();
    player.show(draft.loaded().unwrap(), "blink");
    player
}

fn show() -> (Folder, Draft, Stage) {
    let (folder, mut stage) = (Folder::new(), Stage::new());
    let draft = Draft::open(folder.write("show.ron", SHOW)).unwrap();
    stage.show(draft.loaded().unwrap());
    assert_eq!(stage.error(), None);
    (folder, draft, stage)
}

fn draw(showing: Showing<'_>) -> Image {
    CpuRenderer::new(64, 16)
        .unwrap()
        .render(Color::BLACK, showing.lists, showing.sheets, &Serial)
        .unwrap()
}

fn color_of(stage: &mut Stage, entity: usize) -> [u8; 4] {
    let camera = Camera::new(64, 16).with_position(stage.position(entity).unwrap());
    draw(stage.look(&[camera])).pixel(32, 8).unwrap()
}

#[test]
fn the_scrubbers_slots_are_what_the_runtime_plays_in_every_direction() {
    use ClipDirection::{Forward, PingPong, PingPongReverse, Reverse};

    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("blink.ron", BLINK)).unwrap();
    for (direction, order) in [
        (Forward, &[0, 1, 2][..]),
        (Reverse, &[2, 1, 0]),
        (PingPong, &[0, 1, 2, 1]),
        (PingPongReverse, &[2, 1, 0, 1]),
    ] {
        change_clip(&mut draft, |clip| {
            (clip.direction, clip.fps, clip.frames[1].duration) = (direction, 11.3, Some(ms(250)));
        });
        let mut player = player(&draft);
        let slots = player.slots().to_vec();
        assert_eq!(slots.iter().map(|&(_, frame)| frame).collect::<Vec<_>>(), order);
        for (start, frame) in slots {
            player.seek(start);
            assert_eq!(player.frame(), Some(frame), "{direction:?} at {start}");
        }
    }
}

#[test]
fn a_clip_plays_steps_round_and_keeps_its_frame_through_an_edit() {
    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("blink.ron", BLINK)).unwrap();
    let mut player = player(&draft);
    player.step(ms(450));
    assert_eq!((player.frame(), player.position()), (Some(1), ms(150)));
    player.step_frames(-2);
    player.step(ms(100));
    assert_eq!((player.frame(), player.is_playing()), (Some(2), false));

    change_clip(&mut draft, |clip| clip.fps = 1.0);
    player.show(draft.loaded().unwrap(), "blink");
    assert_eq!((player.frame(), player.position()), (Some(2), ms(2000)));
}

#[test]
fn a_clip_that_has_finished_plays_again_from_the_start() {
    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("blink.ron", BLINK)).unwrap();
    change_clip(&mut draft, |clip| clip.plays.0 = Plays::ONCE);
    let mut player = player(&draft);
    player.step(ms(900));
    assert_eq!((player.frame(), player.is_playing()), (Some(2), false));
    player.set_playing(true);
    assert_eq!((player.frame(), player.is_playing()), (Some(0), true));
}

#[test]
fn the_onion_skin_shows_the_frames_on_each_side_at_their_offsets() {
    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("blink.ron", BLINK)).unwrap();
    change_clip(&mut draft, |clip| {
        (clip.frames[0].offset.x, clip.frames[2].offset.x) = (-16.0, 16.0);
    });
    let mut player = player(&draft);
    player.go_to(1);
    let mut row = |onion| {
        let image = draw(player.look(&Camera::new(64, 16), onion));
        [16, 32, 48].map(|x| image.pixel(x, 8).unwrap())
    };
    assert_eq!(row(1), [[102, 0, 0, 255], GREEN, [0, 0, 102, 255]]);
    assert_eq!(row(0), [[0, 0, 0, 255], GREEN, [0, 0, 0, 255]]);
}

#[test]
fn an_edit_shows_at_the_same_moment() {
    let (_folder, mut draft, mut stage) = show();
    stage.step(ms(1000));
    draft.apply(Edit::MoveEntity { entity: 2, by: vec2(0.0, 5.0) }).unwrap();
    stage.show(draft.loaded().unwrap());
    assert_eq!((stage.time(), stage.position(2)), (ms(1000), Some(vec2(200.0, 105.0))));
}

#[test]
fn a_version_that_cannot_play_leaves_the_last_one_and_says_why() {
    let (_folder, mut draft, mut stage) = show();
    let mut hat = draft.document().entities[1].clone();
    hat.parent = Some("nobody".into());
    draft.apply(Edit::SetEntity { entity: 1, to: Box::new(hat) }).unwrap();
    stage.show(draft.loaded().unwrap());
    assert!(stage.error().unwrap().message().contains("nobody"));
    assert_eq!(color_of(&mut stage, 0), RED);
}

#[test]
fn an_entity_is_picked_where_it_is_drawn_and_moves_in_its_parents_space() {
    let (_folder, _, stage) = show();
    let picks =
        [vec2(335.0, 195.0), vec2(320.0, 140.0), vec2(337.0, 180.0)].map(|it| stage.pick(it));
    assert_eq!(picks, [Some(0), Some(1), None]);
    assert_eq!(stage.local_step(1, vec2(10.0, 0.0)), Some(vec2(5.0, 0.0)));
}

#[test]
fn a_machine_follows_its_parameters_and_triggers() {
    let (_folder, _, mut stage) = show();
    let state = |stage: &mut Stage| {
        stage.step(ms(10));
        let machine = stage.machine(0).unwrap();
        machine.states[machine.active.unwrap()].to_string()
    };
    assert_eq!(state(&mut stage), "rest");
    stage.set_param(0, "speed", Param::Number(2.0)).unwrap();
    assert_eq!((state(&mut stage).as_str(), color_of(&mut stage, 0)), ("run", GREEN));
    stage.set_param(0, "strike", Param::Trigger(true)).unwrap();
    assert_eq!(state(&mut stage), "hit");
    stage.enter(0, "run").unwrap();
    assert_eq!(state(&mut stage), "run");
    assert_eq!(
        stage.machine(0).unwrap().transitions,
        [(Some(0), 1), (Some(1), 0), (Some(2), 0), (None, 2)]
    );
}

#[test]
fn scrubbing_the_scenes_timeline_shows_its_tweens_and_its_clips_in_either_direction() {
    let (_folder, _, mut stage) = show();
    let view = stage.timeline("slide").unwrap();
    let tracks: Vec<_> = view
        .tracks
        .iter()
        .map(|it| (it.target.as_deref().unwrap(), it.label.as_str(), it.start, it.end))
        .collect();
    assert_eq!(
        tracks,
        [
            ("box", "x", ms(0), ms(2000)),
            ("box", "play run", ms(1000), ms(1000)),
            ("hero", "alpha", ms(2000), ms(4000))
        ]
    );
    for (time, x, color) in [(1500, 250.0, GREEN), (500, 150.0, RED), (3000, 300.0, GREEN)] {
        stage.scrub("slide", None, ms(time)).unwrap();
        assert_eq!((stage.position(2).unwrap().x, color_of(&mut stage, 2)), (x, color));
        assert_eq!(stage.timeline("slide").unwrap().playhead, Some(ms(time)));
    }
}

#[test]
fn a_timeline_that_nothing_plays_is_scrubbed_on_the_selected_entity() {
    let (_folder, mut draft, mut stage) = show();
    assert!(stage.scrub("hop", None, ms(500)).is_err());
    stage.scrub("hop", Some(2), ms(500)).unwrap();
    assert_eq!(stage.position(2), Some(vec2(100.0, 80.0)));
    draft.apply(Edit::MoveEntity { entity: 2, by: Vec2::Y }).unwrap();
    stage.show(draft.loaded().unwrap());
    assert_eq!(stage.position(2), Some(vec2(100.0, 81.0)));
}
