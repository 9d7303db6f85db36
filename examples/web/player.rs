//! Plays the scene or the sheet among some files, as `tempora play` would.

use std::path::Path;

use tempora::assets::{Disk, LoadError, LoadedScene, Loader};
use tempora::follow_sockets;
use tempora::scene::{Host, Scene, SceneOptions};
use tempora::window::{BoxError, Key, Options, Stage};
use wasm_bindgen::prelude::wasm_bindgen;

/// The extensions of what can be played. A kind may refer to those after it, and so goes first.
const KINDS: [&[&str]; 2] = [&["ron"], &["json", "xml", "atlas", "esanim", "aseprite", "ase"]];
const IMAGES: &[&str] = &["png", "apng", "jpg", "jpeg", "gif", "webp"];

#[wasm_bindgen]
extern "C" {
    /// Adds a line of text under the picture.
    #[wasm_bindgen(js_name = showNote)]
    fn show_note(text: &str);
}

pub(crate) fn play(files: &[String]) -> Result<(), BoxError> {
    let loaded = load(files)?;
    show_note(&format!("Playing {}", loaded.root().path().display()));
    loaded.warnings().iter().for_each(|warning| show_note(&warning.to_string()));

    let mut stage = Stage::new();
    let Stage { world, animations, sheets, order, .. } = &mut stage;
    let host = Host::new(world, animations, sheets, order);
    let scene = Scene::spawn(host, &loaded, SceneOptions::new().gallery())?;
    stage.background = scene.view().background.0;
    stage.fill_window = false;
    // The cameras are placed after the step and the sockets, or they would trail what they follow.
    stage.auto_step = false;

    let mut is_paused = false;
    stage.run(Options::new("Player").command_line()?, |stage| {
        is_paused ^= stage.input.pressed(Key::Space);
        if !is_paused {
            stage.animations.step(&mut stage.world, stage.dt)?;
        }
        follow_sockets(&mut stage.world, &stage.sheets);
        place_cameras(stage, &scene)
    })?;
    Ok(())
}

fn place_cameras(stage: &mut Stage, scene: &Scene) -> Result<(), BoxError> {
    for camera in stage.other_cameras.drain(..).chain([stage.main_camera]) {
        stage.world.despawn(camera)?;
    }
    let mut cameras = scene.cameras(&stage.world, stage.size()).into_iter();
    stage.main_camera = stage.world.spawn((cameras.next().ok_or("the scene has no camera")?,));
    cameras.for_each(|camera| _ = stage.add_camera(camera));
    Ok(())
}

fn load(files: &[String]) -> Result<LoadedScene, BoxError> {
    let mut kinds = KINDS.into_iter().map(|extensions| with_extension(files, extensions));
    let documents = kinds.find(|paths| !paths.is_empty());
    Ok(match (documents, &with_extension(files, IMAGES)[..]) {
        (Some(documents), _) => load_outermost(&documents)?,
        (None, [image]) => Loader::new(Disk).scene(image)?,
        // The loader goes by content, and says what it expected.
        (None, []) => Loader::new(Disk).scene(files.first().ok_or("there are no files")?)?,
        (None, images) => Loader::new(Disk).images(images)?.into(),
    })
}

/// The first document that loads, of those that no other refers to. There must be at least one.
fn load_outermost(documents: &[&Path]) -> Result<LoadedScene, LoadError> {
    let mut loader = Loader::new(Disk);
    let (mut attempts, mut inner) = (Vec::new(), Vec::new());
    for &path in documents {
        // Documents that refer to each other, as the pages of one atlas do, go by the first.
        if !inner.iter().any(|read| read == path) {
            let outcome = loader.scene(path);
            let read = loader.take_files_read();
            attempts.retain(|&(earlier, _)| !read.contains(earlier));
            attempts.push((path, outcome));
            inner.extend(read);
        }
    }
    let chosen = attempts.iter().position(|(_, outcome)| outcome.is_ok()).unwrap_or(0);
    let (_, outcome) = attempts.remove(chosen);
    for error in attempts.iter().filter_map(|(_, outcome)| outcome.as_ref().err()) {
        show_note(&error.to_string());
    }
    outcome
}

fn with_extension<'a>(files: &'a [String], extensions: &[&str]) -> Vec<&'a Path> {
    let is_wanted =
        |found: &std::ffi::OsStr| extensions.iter().any(|it| found.eq_ignore_ascii_case(it));
    files.iter().map(Path::new).filter(|path| path.extension().is_some_and(is_wanted)).collect()
}
