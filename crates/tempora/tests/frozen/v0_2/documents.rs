//! The entries and fields that RON files of version 1 gained, and finding all of a file's faults.

use std::f32::consts::FRAC_PI_2;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use tempora::assets::document::{
    Document, EnterStep, FlashDoc, FontDoc, InheritDoc, LabelDoc, OutlineDoc, SetParamStep, Step,
    TriggerStep, Value,
};
use tempora::assets::{Disk, Loader, MemoryFiles, Place};
use tempora::glam::{DVec2, dvec2};
use tempora::prelude::*;
use tempora::scene::{Diagnosis, Host, Scene, SceneOptions, Update};
use tempora::{
    Align, CameraMask, ClipSetId, Dissolve, DrawOrder, Filter, Flash, FontId, Inherit, Label,
    NineSlice, Outline, ScreenSpace, Socket, SolidFade, VisualOffset,
};

use super::Outcome;

#[derive(Clone, Deserialize)]
struct Probe {
    lit: bool,
    #[serde(skip)]
    wait: Duration,
    #[serde(skip)]
    far: DVec2,
}

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v0_2/files").join(name)
}

fn document(name: &str) -> Outcome<Document> {
    Ok(Document::from_ron(&std::fs::read_to_string(file(name))?)?)
}

/// What the host of `scene.ron` registers.
fn host() -> (Animations, SceneOptions) {
    let mut anim = Animations::new();
    anim.registry_mut()
        .add_field(field!(Probe, lit, "lit"))
        .add_field(field!(Probe, wait, "wait"))
        .add_field(field!(Probe, far, "far"));
    (anim, SceneOptions::new().prefix("").component::<Probe>("probe"))
}

struct Level {
    world: World,
    anim: Animations,
    sheets: Sheets,
    order: DrawOrder,
    scene: Scene,
}

impl Level {
    fn open() -> Outcome<Self> {
        let (mut anim, options) = host();
        let (mut world, mut sheets, mut order) = (World::new(), Sheets::new(), DrawOrder::new());
        let loaded = Loader::new(Disk).scene(file("scene.ron"))?;
        let host = Host::new(&mut world, &mut anim, &mut sheets, &mut order);
        let scene = Scene::spawn(host, &loaded, options)?;
        Ok(Self { world, anim, sheets, order, scene })
    }

    #[track_caller]
    fn get<T: tempora::hecs::Component + Clone>(&self, name: &str) -> T {
        T::clone(&self.world.get::<&T>(self.scene.entity(name).unwrap()).unwrap())
    }

    fn has<T: tempora::hecs::Component>(&self, name: &str) -> bool {
        self.world.get::<&T>(self.scene.entity(name).unwrap()).is_ok()
    }

    #[track_caller]
    fn assert_shows(&self, name: &str, frame: &str) {
        assert_eq!(self.get::<Sprite>(name).frame, self.scene.frame(frame).unwrap(), "{name}");
    }
}

#[test]
fn documents_can_be_written_again() -> Outcome {
    for name in ["fonts.ron", "scene.ron"] {
        let document = document(name)?;
        assert_eq!(Document::from_ron(&document.to_ron()?)?, document);
    }
    assert!(document("scene.ron")?.to_ron()?.contains("graph"));
    Ok(())
}

#[test]
fn the_new_entries_are_plain_data() -> Outcome {
    let fonts = document("fonts.ron")?;
    let font = |name| fonts.sheets.get(name).and_then(|sheet| sheet.font.clone()).ok_or("no font");
    let (plain, sharp): (FontDoc, FontDoc) = (font("plain")?, font("sharp")?);
    assert_eq!((plain.size, plain.density, plain.characters), (32.0, 1.0, None));
    assert_eq!((sharp.size, sharp.density, sharp.characters.as_deref()), (8.0, 2.0, Some("A")));

    let scene = document("scene.ron")?;
    let entity = |name: &str| {
        scene.entities.iter().find(|entity| entity.name.as_deref() == Some(name)).ok_or("no entity")
    };
    assert_eq!(entity("cape")?.inherit, [InheritDoc::Tint, InheritDoc::Flip]);
    let sprite = entity("struck")?.sprite.clone().ok_or("no sprite")?;
    let flash: FlashDoc = sprite.flash.ok_or("no flash")?;
    let outline: OutlineDoc = sprite.outline.ok_or("no outline")?;
    assert_eq!((flash.amount, outline.width), (0.5, 2.0));

    let steps = &scene.timelines.get("remote").ok_or("no timeline")?.steps;
    let [Step::SetParam(set), Step::Trigger(trigger), Step::Enter(enter)] = &steps[..] else {
        panic!("{steps:?}")
    };
    let (set, trigger, enter): (&SetParamStep, &TriggerStep, &EnterStep) = (set, trigger, enter);
    assert_eq!((set.param.as_str(), &set.value), ("pace", &Value::Number(2.0)));
    assert_eq!((trigger.param.as_str(), trigger.at.as_deref()), ("go", Some("100ms")));
    assert_eq!((enter.state.as_str(), enter.target.as_deref()), ("rest", Some("puppet")));
    Ok(())
}

#[test]
fn sheets_and_emitters_open_whole() -> Outcome {
    let Level { scene, sheets, mut world, mut anim, .. } = Level::open()?;
    let frame = sheets.frame(scene.frame("knight#3")?).ok_or("no frame")?;
    assert_eq!(frame.pivot, vec2(0.25, 1.0));
    assert_eq!(sheets.texture(frame.texture).ok_or("no page")?.filter(), Filter::Mipmapped);

    let def = anim.emitter(&mut world, scene.entity("statue")?, "trail")?.def().clone();
    assert!(def.ribbon && def.linger);
    assert_eq!(def.size_curve, [(0.0, 1.0), (1.0, 0.5)]);
    assert_eq!(def.color_gradient, [(0.0, Color::WHITE), (1.0, Color::rgba(1.0, 0.0, 0.0, 0.0))]);
    Ok(())
}

#[test]
fn entities_open_whole() -> Outcome {
    let level = Level::open()?;
    assert_eq!(level.get::<Camera>("eye").mask, CameraMask(0b101));
    for name in ["statue", "sword"] {
        assert_eq!(level.get::<CameraMask>(name), CameraMask(0b110));
    }
    assert_eq!(
        ["panel", "title", "statue"].map(|name| level.has::<ScreenSpace>(name)),
        [true, true, false]
    );

    assert_eq!(level.get::<Socket>("sword"), Socket::new("hand"));
    assert_eq!(level.get::<Transform>("sword").position, vec2(2.0, -3.0));
    let parts = |name: &str| {
        let it = level.get::<Inherit>(name);
        [it.alpha, it.tint, it.visibility, it.flip, it.order]
    };
    assert_eq!(parts("sword"), [true; 5]);
    assert_eq!(parts("shadow"), [true, false, true, false, true]);
    assert_eq!(parts("cape"), [false, true, false, true, false]);

    assert_eq!(level.get::<NineSlice>("panel"), NineSlice::new("panel"));
    assert_eq!(level.get::<Flash>("struck"), Flash::new(Color::hex(0xff0000), 0.5));
    assert_eq!(level.get::<Outline>("struck"), Outline::new(Color::hex(0x0000ff), 2.0));
    assert_eq!(level.get::<Dissolve>("struck"), Dissolve::new(0.25));
    assert!(level.has::<SolidFade>("flier") && !level.has::<SolidFade>("cued"));
    Ok(())
}

#[test]
fn labels_open_whole_and_reload_in_place() -> Outcome {
    let mut level = Level::open()?;
    let (title, speech) = (level.get::<Label>("title"), level.get::<Label>("speech"));
    assert_eq!(
        (title.text(), title.font, title.shown),
        ("Hi", FontId::BUILT_IN, Label::ALL_CHARACTERS)
    );
    assert!(level.has::<Sprite>("title"));
    assert_eq!((speech.text(), speech.wrap(), speech.shown), ("ABBA", Some(40.0), 3));
    assert_eq!(Some(speech.font), level.sheets[level.sheets.id("letters")?].font());
    assert_eq!(speech.font, level.scene.font("letters")?);
    assert!(level.scene.font("bat").is_err());
    assert_eq!(
        ["note", "typed", "speech"].map(|name| level.get::<Label>(name).align()),
        [Align::Left, Align::Center, Align::Right]
    );

    let mut document = level.scene.loaded().root().document().clone();
    let first = document.entities.iter_mut().find_map(|entity| entity.label.as_mut());
    let first: &mut LabelDoc = first.ok_or("no label")?;
    first.text = "Bye".into();
    let edited = level.scene.loaded().edited(&document).ok_or("other files are needed")?;
    let host = Host::new(&mut level.world, &mut level.anim, &mut level.sheets, &mut level.order);
    assert_eq!(level.scene.update(host, &edited)?, Update::InPlace);
    assert_eq!(level.get::<Label>("title").text(), "Bye");
    Ok(())
}

#[test]
fn each_entity_plays_its_own_clips_and_steps_steer_machines() -> Outcome {
    let mut level = Level::open()?;
    assert_eq!(level.get::<ClipSetId>("puppet"), level.scene.clip_set("bat")?);
    assert!(level.scene.clip_set("nobody").is_err());
    for (step, actor, puppet) in [
        (60, "knight#0", "bat#3"),
        (100, "knight#3", "bat#2"),
        (100, "knight#2", "bat#2"),
        (100, "knight#1", "bat#3"),
    ] {
        level.anim.step(&mut level.world, ms(step))?;
        level.assert_shows("actor", actor);
        level.assert_shows("puppet", puppet);
    }
    level.assert_shows("cued", "bat#2");
    level.assert_shows("flier", "bat#3");

    let (brain, machines) = (level.scene.machine("brain")?, level.anim.machines());
    let actor = level.get::<StateMachine>("actor");
    assert!(actor.get(machines.param::<bool>(brain, "calm")?)?);
    assert_eq!(actor.get(machines.param::<Vec2>(brain, "way")?)?, Vec2::Y);
    Ok(())
}

#[test]
fn tweens_open_whole() -> Outcome {
    let mut level = Level::open()?;
    assert_eq!(level.get::<Transform>("held").position.x, 8.0);
    assert_eq!(level.get::<Flash>("tweened"), Flash::new(Color::WHITE, 0.0));
    assert_eq!(level.get::<Outline>("tweened"), Outline::new(Color::WHITE, 0.0));
    assert_eq!(level.get::<Dissolve>("tweened"), Dissolve::new(0.0));

    level.anim.step(&mut level.world, ms(500))?;
    assert_eq!(level.get::<Label>("typed").shown, 3);
    level.anim.step(&mut level.world, ms(500))?;
    assert_eq!(level.get::<Sprite>("tweened").tint, Color::rgba(1.0, 0.0, 0.0, 0.5));
    let offset = level.get::<VisualOffset>("tweened");
    assert_eq!((offset.position, offset.scale), (vec2(8.0, 4.0), vec2(3.0, 3.0)));
    assert!((offset.rotation - FRAC_PI_2).abs() < 0.001, "{offset:?}");
    assert_eq!(level.get::<Flash>("tweened"), Flash::new(Color::hex(0x00ff00), 1.0));
    assert_eq!(level.get::<Outline>("tweened"), Outline::new(Color::hex(0x0000ff), 2.0));
    assert_eq!(level.get::<Dissolve>("tweened"), Dissolve::new(0.5));

    // As an `f32`, this x would be a whole number.
    let Probe { lit, wait, far } = level.get("probe");
    assert_eq!((lit, wait, far), (true, Duration::from_millis(1500), dvec2(1e6 + 1.0 / 64.0, 0.0)));
    Ok(())
}

#[test]
fn a_sound_scene_has_only_its_totals() -> Outcome {
    let (anim, options) = host();
    let loaded = Loader::new(Disk).scene(file("scene.ron"))?;
    let found = Diagnosis::of(&loaded, &anim, &options);
    assert!(found.errors.is_empty() && found.warnings.is_empty(), "{found:?}");
    assert_eq!(found.summary, Some(Scene::check(&loaded, &anim, &options)?));

    // The host's own names are faults to anyone else.
    let found = Diagnosis::of(&loaded, &Animations::new(), &SceneOptions::new());
    assert!(!found.errors.is_empty() && found.summary.is_none(), "{found:?}");
    Ok(())
}

fn diagnosis(entities: &str) -> Diagnosis {
    let text = format!("(version: 1, entities: [\n{entities}\n])");
    let mut loader = Loader::new(MemoryFiles::new().with("a.ron", text));
    Diagnosis::of_file(&mut loader, "a.ron", &Animations::new(), &SceneOptions::new())
}

fn line(place: Option<&Place>) -> Option<usize> {
    match place? {
        Place::Text { line, .. } => Some(*line),
        _ => None,
    }
}

#[test]
fn every_fault_is_found_at_once() {
    let found = diagnosis("(positon: (0, 0)),\n(animator: \"wlak\"),");
    let lines = Vec::from_iter(found.errors.iter().map(|error| line(error.place())));
    assert_eq!((lines, found.summary), (vec![Some(2), Some(3)], None));

    let found = diagnosis(&"(animator: \"wlak\"),\n".repeat(120));
    assert_eq!(found.errors.len(), 100);
}

#[test]
fn a_slip_is_a_warning_with_a_place() {
    let found = diagnosis(
        r#"(sprite: (text: "a", tint: (255, 120, 20))),
        (sprite: (text: "a", pivot: (16, 32))),
        (sprite: (text: "a"), tweens: [(field: "alpha", to: 100, duration: "1s")]),
        (label: "Café"),"#,
    );
    assert!(found.errors.is_empty() && found.summary.is_some(), "{found:?}");
    let lines = Vec::from_iter(found.warnings.iter().map(|warning| line(warning.place.as_ref())));
    assert_eq!(lines, [Some(2), Some(3), Some(4), Some(5)]);
}
