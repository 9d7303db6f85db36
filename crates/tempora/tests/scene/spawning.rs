use std::f32::consts::FRAC_PI_2;

use tempora::assets::Loader;
use tempora::glam::uvec2;
use tempora::prelude::*;
use tempora::scene::{Scene, SceneOptions};
use tempora::{Emitters, PixelRect};

use crate::support::*;

#[test]
fn entities_are_found_by_name_and_index_and_show_their_frames_before_any_step() {
    let mut game = Game::default();
    let scene = game.spawn(
        r#"entities: [
            (name: "hat", parent: "hero", sprite: "art#1", rotation: 90),
            (name: "hero", position: (3, 4), animator: (clip: "walk", phase: 0.5)),
        ]"#,
    );
    let (hat, hero) = (scene.entity("hat").unwrap(), scene.entity("hero").unwrap());
    assert_eq!(scene.entries(), [[hat], [hero]]);
    assert_eq!(game.get::<Parent>(hat), Parent(hero));
    assert_eq!(game.get::<Transform>(hat).rotation, FRAC_PI_2);
    assert_eq!(game.get::<Transform>(hero).position, vec2(3.0, 4.0));
    assert_eq!((game.shown(hat)[0], game.shown(hero)[0]), (1, 2));
    assert_eq!(scene.entity("heor").unwrap_err().nearest(), Some("hero"));
}

#[test]
fn copies_are_laid_out_and_each_gets_its_own_children() {
    let mut game = Game::default();
    let scene = game.spawn(
        r#"entities: [
            (name: "a", position: (1, 1), copies: (count: 3, columns: 2, spacing: (10, 20))),
            (name: "b", parent: "a", copies: (count: 2, spacing: (5, 1))),
        ]"#,
    );
    let (a, b) = (scene.copies("a").unwrap(), scene.copies("b").unwrap());
    let positions = |of| game.transforms(of).iter().map(|t| t.position).collect::<Vec<_>>();
    assert_eq!(positions(a), [vec2(1.0, 1.0), vec2(11.0, 1.0), vec2(1.0, 21.0)]);
    assert_eq!(positions(b), [Vec2::ZERO, vec2(5.0, 1.0)].repeat(3));
    let parents: Vec<_> = b.iter().map(|&child| game.get::<Parent>(child).0).collect();
    assert_eq!(parents, [a[0], a[0], a[1], a[1], a[2], a[2]]);
}

#[test]
fn variation_is_seeded_and_one_change_leaves_the_rest_alone() {
    let crowd = |before: &str, more: &str| {
        let mut game = Game::default();
        let range = "position: (min: (0, 10), max: (100, 20)), scale: (min: 1, max: 2)";
        let scene = game.spawn(&format!(r#"{before} (name: "a", {range}, {more})]"#));
        game.transforms(scene.copies("a").unwrap())
    };
    let first = crowd("entities: [", "copies: 2000");
    assert!(
        first.iter().all(|t| t.position.clamp(vec2(0.0, 10.0), vec2(100.0, 20.0)) == t.position)
    );
    assert!(first.iter().all(|t| t.scale.x == t.scale.y && (1.0..=2.0).contains(&t.scale.x)));
    let in_a_quarter = first.iter().filter(|t| t.position.x < 50.0 && t.position.y < 15.0).count();
    assert!((440..560).contains(&in_a_quarter), "{in_a_quarter}");

    let edited = crowd("entities: [(),", "copies: 2001, rotation: (min: 1, max: 9)");
    assert!(first.iter().zip(&edited).all(|(a, b)| b.with_rotation(0.0) == *a));
    assert_ne!(crowd("seed: 1, entities: [", "copies: 2000"), first);
    // Files depend on these very numbers.
    assert_eq!(first[0].position, vec2(94.74902, 16.96627));
}

#[test]
fn tweens_take_degrees_colours_and_staggers_on_their_groups_clock() {
    let mut game = Game::default();
    let scene = game.spawn(
        r##"groups: {"slow": (speed: 0.5)},
        entities: [(name: "root", group: "slow"), (name: "a", parent: "root", sprite: "art#0", copies: 2, tweens: [
            (field: "x", from: 0, to: 100, duration: "1s", stagger: "250ms"),
            (field: "rotation", to: 180, duration: "1s"),
            (field: "tint", to: "#000", duration: "1s"),
        ])]"##,
    );
    game.step(secs(1.0));
    let copies = scene.copies("a").unwrap();
    let moved: Vec<_> =
        game.transforms(copies).iter().map(|t| (t.position.x, t.rotation)).collect();
    assert_eq!(moved, [(50.0, FRAC_PI_2), (25.0, FRAC_PI_2)]);
    assert_eq!(game.get::<Sprite>(copies[0]).tint, Color::rgb(0.5, 0.5, 0.5));
}

#[test]
fn timelines_move_named_targets_and_their_players_and_cue_clips_and_bursts() {
    let mut game = Game::default();
    let scene = game.spawn(
        r#"emitters: {"puff": (frames: ["art#0"], lifetime: "9s")},
        timelines: {
            "all": (steps: [
                Sequence(target: "pair", steps: [Timeline("rise")]),
                Label("up"),
                Play(at: "up+=100ms", target: "pair", clip: "walk"),
                Burst(target: "pair", emitter: "puff", count: 7),
            ]),
            "rise": (steps: [Tween(field: "y", by: -10, duration: "1s")]),
        },
        entities: [
            (name: "pair", copies: 2, animator: (), emitters: ["puff"]),
            (name: "solo", play: [(timeline: "rise", speed: 0.5)]),
        ],
        play: ["all"]"#,
    );
    game.step(ms(1350));
    for &entity in scene.copies("pair").unwrap() {
        assert_eq!((game.get::<Transform>(entity).position.y, game.shown(entity)[0]), (-10.0, 2));
        assert_eq!(
            game.world.get::<&Emitters>(entity).unwrap().get("puff").unwrap().live_count(),
            7
        );
    }
    assert_eq!(game.get::<Transform>(scene.entity("solo").unwrap()).position.y, -6.75);

    let (name, id) = scene.playing().next().unwrap();
    game.anim.timeline(&mut game.world, id).unwrap().seek(ms(500)).unwrap();
    assert_eq!(
        (name, game.get::<Transform>(scene.entity("pair").unwrap()).position.y),
        ("all", -5.0)
    );
    assert_eq!(scene.timeline("all").unwrap().label("up").unwrap(), secs(1.0));
}

#[test]
fn a_marker_bursts_an_emitter() {
    let mut game = Game::default();
    let scene = game.spawn(
        r#"clips: {"run": (fps: 10, frames: ["art#0", (frame: "art#1", markers: ["step"])])},
        emitters: {"dust": (clip: "walk", lifetime: "9s", on_marker: [(marker: "step", count: 3)])},
        entities: [(name: "a", animator: "run", emitters: ["dust"])]"#,
    );
    game.step(ms(350));
    let emitters = game.world.get::<&Emitters>(scene.entity("a").unwrap()).unwrap();
    assert_eq!(emitters.get("dust").unwrap().live_count(), 6);
}

#[test]
fn the_hosts_own_types_are_tweened_by_name() {
    use std::time::Duration;
    use tempora::glam::{DVec2, DVec3};

    #[derive(Clone, Default, serde::Deserialize)]
    #[serde(default)]
    struct Probe {
        chart: DVec2,
        orbit: DVec3,
        is_lit: bool,
        reload: Duration,
        legs: Vec<[f32; 2]>,
    }
    let leg =
        field!(Probe, get: |it| it.legs.first().copied(), set: |it, to| it.legs[0] = to, "leg");
    let spawn = |tweens: &str| {
        let mut game = Game::default();
        let registry = game.anim.registry_mut().add_field(leg).add_field(field!(Probe, chart));
        registry.add_field(field!(Probe, orbit)).add_field(field!(Probe, is_lit));
        registry.add_field(field!(Probe, reload));
        let components = r#"{"probe": (legs: [(0, 0)])}"#;
        let loaded = load(&format!("entities: [(components: {components}, tweens: [{tweens}])]"));
        let options = SceneOptions::new().component::<Probe>("probe");
        Scene::spawn(game.host(), &loaded.unwrap(), options).map(|_| game)
    };
    let mut game = spawn(
        r#"(field: "leg", to: (2, 4), duration: "2s"),
        (field: "Probe.chart", to: "(0.1, 3)", duration: "1s"),
        (field: "Probe.orbit", to: "(1000000000.125, 0, -2)", duration: "1s"),
        (field: "Probe.is_lit", to: true, duration: "1s"),
        (field: "Probe.reload", to: 1.5, duration: "1s")"#,
    )
    .unwrap();
    game.step(ms(1000));
    let probe = game.world.query_mut::<&Probe>().into_iter().next().unwrap();
    assert_eq!((probe.legs[0], probe.chart), ([1.0, 2.0], DVec2::new(0.1, 3.0)));
    assert_eq!(probe.orbit, DVec3::new(1_000_000_000.125, 0.0, -2.0));
    assert_eq!((probe.is_lit, probe.reload), (true, Duration::from_millis(1500)));

    for (field, value, message) in [
        ("is_lit", "2", "true or false"),
        ("reload", r#""soon""#, "a number of seconds"),
        ("orbit", r#""(1, 2)""#, "(x, y, z)"),
        ("chart", "(1000000.125, 0)", "in quotes"),
        ("chart", r#""(1, inf)""#, "must be finite"),
    ] {
        let tween = format!(r#"(field: "Probe.{field}", to: {value}, duration: "1s")"#);
        let error = spawn(&tween).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_hosts_components_fields_eases_and_conditions_go_by_name() {
    #[derive(Clone, Copy, serde::Deserialize)]
    struct Lamp {
        beam: f32,
        power: u8,
        is_lit: bool,
    }
    let mut game = Game::default();
    let beam = field!(Lamp, beam, "beam");
    game.anim
        .registry_mut()
        .add_field(beam)
        .add_field(field!(Lamp, power))
        .add_ease("sudden", |_| 1.0);
    game.anim.add_condition("lit", |world, entity| world.get::<&Lamp>(entity).unwrap().is_lit);
    let loaded = load(
        r#"machines: {"m": (states: {"walk": (transitions: [(to: "on", when: ["lit()"])]), "on": "walk"})},
        entities: [(
            name: "a", animator: (machine: "m"), components: {"lamp": (beam: 0, power: 10, is_lit: true)},
            tweens: [
                (field: "beam", to: 90, duration: "1s", ease: "sudden"),
                (field: "Lamp.power", to: 30, duration: "1s"),
            ],
        )]"#,
    );
    let options = SceneOptions::new().component::<Lamp>("lamp").angle(beam);
    let scene = Scene::spawn(game.host(), &loaded.unwrap(), options).unwrap();
    game.step(ms(500));
    let entity = scene.entity("a").unwrap();
    assert_eq!((game.get::<Lamp>(entity).beam, game.get::<Lamp>(entity).power), (FRAC_PI_2, 20));
    let on = game.anim.machines().state(scene.machine("m").unwrap(), "on").unwrap();
    assert_eq!(game.anim.animator(&mut game.world, entity).unwrap().machine_state(), Some(on));
}

#[test]
fn despawning_leaves_the_hosts_entities_and_spawning_again_looks_the_same_in_no_more_memory() {
    let mut game = Game::default();
    let own = game.world.spawn((Transform::IDENTITY,));
    let loaded = Loader::new(files().with("all.ron", EVERYTHING)).scene("all.ron").unwrap();
    let mut round = || {
        let scene = Scene::spawn(game.host(), &loaded, SceneOptions::new()).unwrap();
        game.step(ms(700));
        let (picture, playing) = (game.picture(&scene), scene.playing().next().unwrap().1);
        scene.despawn(&mut game.world, &mut game.anim);
        assert!(!game.anim.tweens().contains_timeline(playing));
        let left: Vec<_> =
            game.world.query_mut::<(Entity, &Transform)>().into_iter().map(|row| row.0).collect();
        assert_eq!(left, [own]);
        (picture, game.world.len(), game.sheets.textures().len(), game.anim.clips().iter().count())
    };
    assert!(round() == round());
}

#[test]
fn despawning_after_a_clear_spares_the_entities_that_took_its_ids() {
    let mut game = Game::default();
    let scene = game.spawn("entities: [(copies: 3)]");
    game.world.clear();
    game.spawn("entities: [(copies: 3)]");
    let before = game.world.len();
    scene.despawn(&mut game.world, &mut game.anim);
    assert_eq!(game.world.len(), before);
}

#[test]
fn different_files_can_use_the_same_names() {
    let mut game = Game::default();
    let body = document(r#"entities: [(name: "a", animator: "walk")]"#);
    let mut files = files().with("scene.ron", body.clone()).with("b/scene.ron", body);
    files = files.with("b/art.ron", ART).with("b/page.png", page(9));
    let greens = ["scene.ron", "b/scene.ron"]
        .map(|path| Loader::new(&mut files).scene(path).unwrap())
        .map(|loaded| Scene::spawn(game.host(), &loaded, SceneOptions::new()).unwrap())
        .map(|scene| game.shown(scene.entity("a").unwrap())[1]);
    assert_eq!(greens, [0, 9]);
}

#[test]
fn cameras_follow_their_parents_and_fit_any_surface() {
    let mut game = Game::default();
    let scene = game.spawn(
        r#"view: (size: (100, 50)),
        entities: [(name: "hero", position: (7, 8)), (parent: "hero", position: (1, 0), camera: (zoom: 2))]"#,
    );
    let camera = scene.cameras(&game.world, uvec2(250, 225))[0];
    assert_eq!((camera.position, camera.zoom), (vec2(8.0, 8.0), 5.0));
    assert_eq!(camera.viewport, PixelRect::new(0, 50, 250, 125));

    let crisp = game.spawn("view: (size: (100, 50)), entities: [(camera: (pixel_perfect: true))]");
    let camera = crisp.cameras(&game.world, uvec2(250, 225))[0];
    assert_eq!((camera.zoom, camera.viewport), (2.0, PixelRect::new(25, 62, 200, 100)));
}

#[test]
fn a_sheet_becomes_a_gallery_of_looping_clips_with_labels() {
    let mut game = Game::default();
    let scene =
        Scene::load(game.host(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/sprites.json"))
            .unwrap();
    assert_eq!(scene.summary().entities, 2 * scene.summary().clips);
    let attack = scene.entity("attack").unwrap();
    let first = game.get::<Sprite>(attack).frame;
    assert_eq!(first, scene.frame("attack_0").unwrap());
    game.step(ms(530));
    assert_eq!(game.get::<Sprite>(attack).frame, first);

    let label = game.get::<Sprite>(scene.entries()[1][0]).frame;
    assert_eq!(game.sheets.frame(label).unwrap().name.as_deref(), Some("idle"));
    assert!(game.picture(&scene).pixels().contains(&[255; 4]));
}

#[test]
fn spawning_copies_none_of_what_the_host_has_registered() {
    let allocated = |count: usize| {
        let mut game = Game::default();
        for name in (0..count).map(|index| format!("own {index}")) {
            let image = tempora::Image::filled(1, 1, [0; 4]).unwrap();
            let frame = game.sheets.add_image(&*name, image).unwrap();
            game.anim.add_clip(ClipDef::new(&*name, [frame])).unwrap();
            game.anim.clocks_mut().add_group(&name);
        }
        let body = r#"entities: [(animator: (clip: "walk"))]"#;
        game.spawn(body);
        allocation_counter::measure(|| drop(game.spawn(body))).bytes_total
    };
    let (few, many) = (allocated(10), allocated(1000));
    assert!(many < few + 1000, "{few} and {many} bytes");
}

#[test]
fn a_scene_that_is_refused_takes_back_all_that_it_added_or_replaced() {
    let mut game = Game::default();
    let good = game.spawn(
        r##"clips: {"a": (frames: ["#0"])}, entities: [(name: "e", animator: (clip: "a"))]"##,
    );
    let state = |game: &Game| {
        let Game { sheets, anim, world, .. } = game;
        let clips = Vec::from_iter(anim.clips().iter().map(|(_, clip)| clip.def().clone()));
        let counts =
            (sheets.sheets().len(), sheets.textures().len(), anim.machines().iter().count());
        (clips, counts, world.len(), game.shown(good.entity("e").unwrap()))
    };
    let before = state(&game);
    let bad = r##"groups: {"slow": ()}, machines: {"m": (states: {"a": ()})},
        clips: {"a": (frames: ["#1"]), "b": (frames: [(frame: "#1", markers: ["new"])])},
        entities: [(sprite: (text: "x")), (animator: (clip: "absent"))]"##;
    let files = crate::support::files()
        .with("page.png", crate::support::page(9))
        .with("scene.ron", crate::support::document(bad));
    let loaded = tempora::assets::Loader::new(files).scene("scene.ron").unwrap();
    let error = Scene::spawn(game.host(), &loaded, SceneOptions::new()).unwrap_err();
    assert!(error.to_string().contains("absent"), "{error}");
    game.step(Time::ZERO);
    assert_eq!(state(&game), before);
    assert!(game.anim.clocks().group("slow").is_err() && game.anim.clips().marker("new").is_err());
}
