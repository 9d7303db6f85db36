use glam::{Vec2, vec2};
use tempora::schedule::Serial;
use tempora::{Camera, ClipDirection, Color, CpuRenderer, Image, Plays, ms};
use tempora_editor::model::{ClipPlayer, Edit, OpenFile, ParamState, PlayingScene, RenderInput};

use super::change_clip;
use crate::folder::{BLINK, Folder, GREEN, RED, SHOW};

fn player(open_file: &OpenFile) -> ClipPlayer {
    let mut player = ClipPlayer::new();
    player.show(open_file.loaded().unwrap(), "blink");
    player
}

fn show() -> (Folder, OpenFile, PlayingScene) {
    let (folder, mut scene) = (Folder::new(), PlayingScene::new());
    let open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    scene.show(open_file.loaded().unwrap());
    assert_eq!(scene.error(), None);
    (folder, open_file, scene)
}

fn draw(input: RenderInput<'_>) -> Image {
    CpuRenderer::new(64, 16)
        .unwrap()
        .render(Color::BLACK, input.lists, input.sheets, &Serial)
        .unwrap()
}

fn color_of(scene: &mut PlayingScene, entity: usize) -> [u8; 4] {
    let camera = Camera::new(64, 16).with_position(scene.position(entity).unwrap());
    draw(scene.extract(&[camera])).pixel(32, 8).unwrap()
}

#[test]
fn the_scrubbers_slots_are_what_the_runtime_plays_in_every_direction() {
    use ClipDirection::{Forward, PingPong, PingPongReverse, Reverse};

    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    for (direction, order) in [
        (Forward, &[0, 1, 2][..]),
        (Reverse, &[2, 1, 0]),
        (PingPong, &[0, 1, 2, 1]),
        (PingPongReverse, &[2, 1, 0, 1]),
    ] {
        change_clip(&mut open_file, |clip| {
            (clip.direction, clip.fps, clip.frames[1].duration) = (direction, 11.3, Some(ms(250)));
        });
        let mut player = player(&open_file);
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
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    let mut player = player(&open_file);
    player.step(ms(450));
    assert_eq!((player.frame(), player.position()), (Some(1), ms(150)));
    player.step_frames(-2);
    player.step(ms(100));
    assert_eq!((player.frame(), player.is_playing()), (Some(2), false));

    change_clip(&mut open_file, |clip| clip.fps = 1.0);
    player.show(open_file.loaded().unwrap(), "blink");
    assert_eq!((player.frame(), player.position()), (Some(2), ms(2000)));
}

#[test]
fn a_clip_that_has_finished_plays_again_from_the_start() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    change_clip(&mut open_file, |clip| clip.plays.0 = Plays::ONCE);
    let mut player = player(&open_file);
    player.step(ms(900));
    assert_eq!((player.frame(), player.is_playing()), (Some(2), false));
    player.set_playing(true);
    assert_eq!((player.frame(), player.is_playing()), (Some(0), true));
}

#[test]
fn the_onion_skin_shows_the_frames_on_each_side_at_their_offsets() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    change_clip(&mut open_file, |clip| {
        (clip.frames[0].offset.x, clip.frames[2].offset.x) = (-16.0, 16.0);
    });
    let mut player = player(&open_file);
    player.go_to(1);
    let mut row = |onion| {
        let image = draw(player.extract(&Camera::new(64, 16), onion));
        [16, 32, 48].map(|x| image.pixel(x, 8).unwrap())
    };
    assert_eq!(row(1), [[102, 0, 0, 255], GREEN, [0, 0, 102, 255]]);
    assert_eq!(row(0), [[0, 0, 0, 255], GREEN, [0, 0, 0, 255]]);
}

#[test]
fn an_edit_shows_at_the_same_moment() {
    let (_folder, mut open_file, mut scene) = show();
    scene.step(ms(1000));
    open_file.apply(Edit::MoveEntity { entity: 2, by: vec2(0.0, 5.0) }).unwrap();
    scene.show(open_file.loaded().unwrap());
    assert_eq!((scene.time(), scene.position(2)), (ms(1000), Some(vec2(200.0, 105.0))));
}

#[test]
fn a_version_that_cannot_play_leaves_the_last_one_and_says_why() {
    let (_folder, mut open_file, mut scene) = show();
    let mut hat = open_file.document().entities[1].clone();
    hat.parent = Some("nobody".into());
    open_file.apply(Edit::SetEntity { entity: 1, to: Box::new(hat) }).unwrap();
    scene.show(open_file.loaded().unwrap());
    assert!(scene.error().unwrap().message().contains("nobody"));
    assert_eq!(color_of(&mut scene, 0), RED);
}

#[test]
fn an_entity_is_picked_where_it_is_drawn_and_moves_in_its_parents_space() {
    let (_folder, _, mut scene) = show();
    let camera = Camera::top_left(640, 360);
    let picks = [vec2(335.0, 195.0), vec2(320.0, 140.0), vec2(337.0, 180.0)]
        .map(|it| scene.pick(&camera, it));
    assert_eq!(picks, [Some(0), Some(1), None]);
    assert_eq!(scene.parent_space(1).unwrap().transform_vector2(vec2(5.0, 0.0)), vec2(10.0, 0.0));
}

#[test]
fn a_machine_follows_its_parameters_and_triggers() {
    let (_folder, _, mut scene) = show();
    let state = |scene: &mut PlayingScene| {
        scene.step(ms(10));
        let machine = scene.machine(0).unwrap();
        machine.states[machine.active.unwrap()].to_string()
    };
    assert_eq!(state(&mut scene), "rest");
    scene.set_param(0, "speed", ParamState::Number(2.0)).unwrap();
    assert_eq!((state(&mut scene).as_str(), color_of(&mut scene, 0)), ("run", GREEN));
    scene.set_param(0, "strike", ParamState::Trigger(true)).unwrap();
    assert_eq!(state(&mut scene), "hit");
    scene.enter(0, "run").unwrap();
    assert_eq!(state(&mut scene), "run");
}

#[test]
fn scrubbing_the_scenes_timeline_shows_its_tweens_and_its_clips_in_either_direction() {
    let (_folder, _, mut scene) = show();
    for (time, x, color) in [(1500, 250.0, GREEN), (500, 150.0, RED), (3000, 300.0, GREEN)] {
        scene.scrub("slide", None, ms(time)).unwrap();
        assert_eq!((scene.position(2).unwrap().x, color_of(&mut scene, 2)), (x, color));
        assert_eq!(scene.playhead("slide"), Some(ms(time)));
    }
}

#[test]
fn a_timeline_that_nothing_plays_is_scrubbed_on_the_selected_entity() {
    let (_folder, mut open_file, mut scene) = show();
    assert!(scene.scrub("hop", None, ms(500)).is_err());
    scene.scrub("hop", Some(2), ms(500)).unwrap();
    assert_eq!(scene.position(2), Some(vec2(100.0, 80.0)));
    open_file.apply(Edit::MoveEntity { entity: 2, by: Vec2::Y }).unwrap();
    scene.show(open_file.loaded().unwrap());
    assert_eq!(scene.position(2), Some(vec2(100.0, 81.0)));
}

#[test]
fn nothing_is_picked_in_a_last_version_whose_entities_have_other_indices() {
    let (_folder, open_file, mut scene) = show();
    let (loaded, camera) = (open_file.loaded().unwrap(), Camera::top_left(640, 360));
    let place = scene.position(1).unwrap();
    let mut broken = open_file.document().clone();
    broken.clips.0[0].1.frames[0].frame = "lost".into();
    scene.show(&loaded.edited(&broken).unwrap());
    assert_eq!((scene.error().is_some(), scene.pick(&camera, place)), (true, Some(1)));
    broken.entities.remove(0);
    scene.show(&loaded.edited(&broken).unwrap());
    assert_eq!((scene.pick(&camera, place), scene.position(0)), (None, None));
    scene.show(loaded);
    assert_eq!(scene.pick(&camera, place), Some(1));
}
