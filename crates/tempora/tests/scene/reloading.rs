use tempora::assets::document::Document;
use tempora::assets::{Disk, FileSource, MemoryFiles};
use tempora::prelude::*;
use tempora::scene::{LiveScene, SceneOptions, Update};

use crate::support::*;

const SCENE: &str = r#"
    machines: {"m": (params: {"go": Trigger}, states: {"a": (clip: "walk", transitions: [(to: "b", when: ["go"])]), "b": "walk"})},
    emitters: {"e": (clip: "walk", rate: 10, lifetime: "9s")},
    entities: [
        (name: "hero", animator: (machine: "m"), emitters: ["e"], tweens: [(field: "x", to: 100, duration: "1s")]),
        (name: "rock", position: (1, 1), sprite: "art#1"),
    ]"#;

/// A scene that is 250 ms into its machine's second state.
fn playing() -> (Game, LiveScene<MemoryFiles>, Entity) {
    let mut game = Game::default();
    let files = files().with("scene.ron", document(SCENE));
    let mut live = LiveScene::new(files, "scene.ron", SceneOptions::new());
    assert_eq!(live.poll(game.host(), Time::ZERO), Some(Update::Respawned));
    let hero = live.scene().unwrap().entity("hero").unwrap();
    game.anim.animator(&mut game.world, hero).unwrap().enter("b").unwrap();
    game.step(ms(250));
    (game, live, hero)
}

fn settle(game: &mut Game, live: &mut LiveScene<impl FileSource>) -> Option<Update> {
    assert_eq!(live.poll(game.host(), LiveScene::INTERVAL), None);
    live.poll(game.host(), LiveScene::INTERVAL)
}

fn state(game: &mut Game, entity: Entity) -> String {
    let state = game.anim.animator(&mut game.world, entity).unwrap().machine_state().unwrap();
    game.anim.machines().state_name(state).unwrap().to_owned()
}

#[test]
fn a_changed_image_shows_at_once_and_everything_plays_on() {
    let (mut game, mut live, hero) = playing();
    assert_eq!(settle(&mut game, &mut live), None);
    live.source_mut().insert("page.png", page(7));
    assert_eq!(settle(&mut game, &mut live), Some(Update::InPlace));
    assert_eq!(game.shown(hero), [2, 7, 0, 255]);
    game.step(ms(50));
    assert_eq!((game.shown(hero)[0], game.get::<Transform>(hero).position.x.round()), (3, 30.0));
    assert_eq!(state(&mut game, hero), "b");
    assert_eq!(settle(&mut game, &mut live), None);
}

#[test]
fn a_changed_sheet_and_clip_keep_the_state_and_phase() {
    let (mut game, mut live, hero) = playing();
    // Twice the frames at half the width, so 5/8 of the way through is frame 5, in the third cell.
    live.source_mut().insert("art.ron", ART.replace("(4, 4)", "(2, 4)").replace("#0-3", "#0-7"));
    assert_eq!(settle(&mut game, &mut live), Some(Update::InPlace));
    game.step(Time::ZERO);
    let scene = live.scene().unwrap();
    assert_eq!(game.get::<Sprite>(hero).frame, scene.frame("art#5").unwrap());
    assert_eq!(
        game.get::<Sprite>(scene.entity("rock").unwrap()).frame,
        scene.frame("art#1").unwrap()
    );
    assert_eq!(state(&mut game, hero), "b");
}

#[test]
fn a_broken_or_half_written_file_leaves_the_last_good_version_until_it_is_mended() {
    let (text, png) = (document(SCENE), page(0));
    let damage: [(_, &[u8], &[u8]); 4] = [
        ("scene.ron", &text.as_bytes()[..text.len() / 2], text.as_bytes()),
        ("scene.ron", b"", text.as_bytes()),
        ("page.png", &png[..png.len() / 2], &png),
        ("art.ron", br#"(version: 1, sheets: {"art": "page.png"})"#, ART.as_bytes()),
    ];
    for (file, broken, whole) in damage {
        let (mut game, mut live, hero) = playing();
        live.source_mut().insert(file, broken);
        assert_eq!(settle(&mut game, &mut live), None);
        assert!(live.error().unwrap().file().is_some());
        game.step(ms(50));
        assert_eq!(game.shown(hero), [3, 0, 0, 255]);

        live.source_mut().insert(file, whole);
        assert_eq!(settle(&mut game, &mut live), Some(Update::InPlace));
        assert_eq!(live.error(), None);
    }
}

#[test]
fn a_file_is_not_read_while_it_keeps_changing() {
    let (mut game, mut live, _) = playing();
    for green in 1..5 {
        live.source_mut().insert("page.png", page(green));
        assert_eq!(live.poll(game.host(), LiveScene::INTERVAL), None);
    }
    assert_eq!(live.poll(game.host(), ms(99)), None);
    assert_eq!(live.poll(game.host(), ms(1)), Some(Update::InPlace));
}

#[test]
fn looks_change_in_place_and_spare_what_the_host_has_set() {
    let (mut game, mut live, hero) = playing();
    let rock = live.scene().unwrap().entity("rock").unwrap();
    game.world.get::<&mut Transform>(rock).unwrap().rotation = 1.0;
    let edited = SCENE.replace("(1, 1)", "(5, 5)").replace("rate: 10", "rate: 20");
    live.source_mut().insert("scene.ron", document(&edited));
    assert_eq!(live.reload(game.host()), Ok(Update::InPlace));
    assert_eq!(game.get::<Transform>(rock), Transform::at(vec2(5.0, 5.0)).with_rotation(1.0));
    let emitter = game.anim.emitter(&mut game.world, hero, "e").unwrap();
    assert_eq!((emitter.def().rate, emitter.live_count()), (20.0, 2));
}

#[test]
fn changed_motion_starts_the_scene_again() {
    for (from, to) in [("to: 100", "to: 200"), (r#""hero","#, r#""hero", position: (0, 9),"#)] {
        let (mut game, mut live, old) = playing();
        let before = game.world.len();
        live.source_mut().insert("scene.ron", document(&SCENE.replace(from, to)));
        assert_eq!(live.reload(game.host()), Ok(Update::Respawned));
        let new = live.scene().unwrap().entity("hero").unwrap();
        assert!(!game.world.contains(old));
        assert_eq!((game.world.len(), game.get::<Transform>(new).position.x), (before, 0.0));
    }
}

#[test]
fn files_on_disk_are_followed_from_before_they_exist() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Game::default());
    let path = folder.path().join("scene.ron");
    let mut live = LiveScene::new(Disk, &path, SceneOptions::new());
    assert_eq!(live.poll(game.host(), Time::ZERO), None);
    assert!(live.error().is_some());

    let mut scene =
        Document::from_ron(r#"(version: 1, entities: [(name: "a", position: (1, 0))])"#).unwrap();
    scene.save(&path).unwrap();
    assert_eq!(settle(&mut game, &mut live), Some(Update::Respawned));
    scene.entities[0].position = vec2(2.0, 0.0).into();
    scene.save(&path).unwrap();
    assert_eq!(settle(&mut game, &mut live), Some(Update::InPlace));
    assert_eq!(game.get::<Transform>(live.scene().unwrap().entity("a").unwrap()).position.x, 2.0);
}
