//! The scenes that come with the project, and those in its manual.

use std::path::{Path, PathBuf};

use tempora::Emitters;
use tempora::assets::document::Document;
use tempora::assets::{Disk, Loader};
use tempora::prelude::*;
use tempora::scene::{Scene, SceneOptions, check_file};

use crate::support::*;

fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets").join(name)
}

fn live_particles(game: &mut Game, emitter: &str) -> usize {
    let all = game.world.query_mut::<&Emitters>().into_iter();
    all.filter_map(|emitters| Some(emitters.get(emitter).ok()?.live_count())).sum()
}

#[test]
fn every_sample_in_the_manual_plays() {
    let manual = std::fs::read_to_string(asset("../docs/formats.md")).unwrap();
    let samples: Vec<_> =
        manual.split("```ron").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(samples.len() >= 7);
    for sample in samples {
        let mut game = Game::default();
        let scene = Document::from_ron(sample)
            .and_then(|document| Loader::new(Disk).scene_from(document, asset("sample.ron")))
            .and_then(|loaded| Scene::spawn(game.host(), &loaded, SceneOptions::new().gallery()));
        assert!(scene.unwrap_or_else(|error| panic!("{error} in {sample}")).summary().entities > 0);
        game.step(secs(3.0));
    }
}

#[test]
fn the_manuals_first_sky_starts_at_the_top_of_the_view() {
    let manual = std::fs::read_to_string(asset("../docs/formats.md")).unwrap();
    let mut samples = manual.split("```ron").skip(1).filter_map(|rest| rest.split("```").next());
    let document = Document::from_ron(samples.find(|it| it.contains("layer:")).unwrap()).unwrap();
    let loaded = Loader::new(Disk).scene_from(document, asset("sample.ron")).unwrap();
    let mut game = Game::default();
    let scene = Scene::spawn(game.host(), &loaded, SceneOptions::new()).unwrap();
    let sky = tempora::assets::load_image(asset("parallax/sky.png")).unwrap();
    let picture = game.picture(&scene);
    let is_sky = |x: u32, y| picture.pixel(x, y) == sky.pixel(x % sky.width(), y);
    assert!([0, 150].into_iter().all(|y| (0..640).any(|x| is_sky(x, y))));
}

#[test]
fn every_scene_loads_what_it_saves() {
    let shipped = ["platformer.ron", "fireworks.ron"]
        .map(|name| std::fs::read_to_string(asset(name)).unwrap());
    for text in shipped.iter().map(String::as_str).chain([EVERYTHING]) {
        let document = Document::from_ron(text).unwrap();
        assert_eq!(Document::from_ron(&document.to_ron().unwrap()).unwrap(), document);
    }
}

#[test]
fn the_rabbit_raises_dust_strikes_sparks_and_reaches_the_goal() {
    let mut game = Game::default();
    let scene = Scene::load(game.host(), asset("platformer.ron")).unwrap();
    game.step(secs(1.3));
    assert!(live_particles(&mut game, "dust") > 0);
    game.step(secs(4.0));
    assert_eq!(live_particles(&mut game, "sparks"), 12);
    game.step(secs(3.5));
    assert_eq!(game.get::<Transform>(scene.entity("hero").unwrap()).position.x, 944.0);
    assert_eq!(live_particles(&mut game, "stars"), 28);
}

#[test]
fn the_fireworks_have_the_same_particles_at_any_frame_rate() {
    let particles = |steps| {
        let mut game = Game::default();
        Scene::load(game.host(), asset("fireworks.ron")).unwrap();
        (0..steps).for_each(|_| game.step(Time::frames(6, steps)));
        ["rose", "jade", "azure", "willow", "glitter", "trail"]
            .map(|name| live_particles(&mut game, name))
    };
    let smooth = particles(360);
    assert!(smooth.iter().sum::<usize>() > 300);
    assert_eq!(particles(12), smooth);
}

#[test]
fn any_supported_file_is_recognised_and_checked() {
    for (name, is_sheet) in [
        ("platformer.ron", false),
        ("sprites.json", true),
        ("parallax", true),
        ("sprites.png", true),
    ] {
        let (loaded, summary) = check_file(asset(name)).unwrap();
        assert_eq!(loaded.as_sheet().is_some(), is_sheet);
        assert!(summary.frames > 0 && loaded.warnings().is_empty());
    }
    assert!(check_file(asset("README.md")).is_err());
}
