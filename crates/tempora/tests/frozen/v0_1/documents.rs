//! RON files of version 1.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempora::assets::document::Document;
use tempora::assets::{Disk, Loader, load_sheet};
use tempora::glam::{BVec2, ivec2, uvec2};
use tempora::prelude::*;
use tempora::scene::{Host, Scene, SceneOptions, Update};
use tempora::{
    Between, ClipChoice, ClipDirection, Compare, Condition, DrawOrder, EmitterShape, Exit, Filter,
    LayerContent, LayerSet, Looping, ParamKind, ParticleSpace, PixelRect, Rotation,
};

use super::{Outcome, assert_near, get, position};

#[derive(Clone, Deserialize)]
struct Light {
    radius: f32,
}

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v0_1/files").join(name)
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
        let (mut world, mut anim) = (World::new(), Animations::new());
        let (mut sheets, mut order) = (Sheets::new(), DrawOrder::new());
        anim.registry_mut()
            .add_field(field!(Light, radius, "radius"))
            .add_ease("cube", |t| t * t * t);
        anim.add_condition("awake", |_, _| true);
        let loaded = Loader::new(Disk).scene(file("scene.ron"))?;
        assert_eq!(loaded.warnings(), []);
        let host = Host::new(&mut world, &mut anim, &mut sheets, &mut order);
        let scene = Scene::spawn(host, &loaded, SceneOptions::new().component::<Light>("light"))?;
        Ok(Self { world, anim, sheets, order, scene })
    }

    #[track_caller]
    fn get<T: tempora::hecs::Component + Clone>(&self, name: &str) -> T {
        get(&self.world, self.scene.entity(name).unwrap())
    }
}

#[test]
fn a_converted_sheet_opens_whole() -> Outcome {
    let sheet = load_sheet(file("converted.ron"))?;
    assert_eq!((sheet.frames.len(), sheet.clips.len(), sheet.warnings.len()), (3, 2, 0));
    assert!(
        sheet
            .frames
            .iter()
            .map(|frame| frame.duration)
            .eq([100, 101, 102].map(|time| Some(ms(time))))
    );
    assert!(sheet.frames.iter().map(|frame| frame.markers.len()).eq([1, 1, 0]));
    let last = sheet.frame_image(2).ok_or("no pixels")?;
    assert_eq!(
        (last.size(), last.pixel(0, 0).unwrap()[3], last.pixel(2, 1)),
        (uvec2(4, 2), 0, Some([122, 122, 122, 255]))
    );

    let turn = &sheet.clips[1];
    assert_eq!(
        (turn.name.as_str(), &turn.frames[..], turn.data.as_deref()),
        ("turn", &[0, 1, 2][..], Some("quick"))
    );
    assert_eq!((turn.direction, turn.plays), (ClipDirection::PingPongReverse, Plays::Times(2)));
    let hurt = sheet.slices[0].at(2).ok_or("no key")?;
    assert_eq!(
        (hurt.bounds.position, hurt.bounds.size, hurt.pivot),
        (ivec2(-1, 0), uvec2(4, 2), Some(ivec2(2, 0)))
    );
    Ok(())
}

#[test]
fn documents_can_be_written_again_and_reloaded() -> Outcome {
    for name in ["art.ron", "converted.ron", "scene.ron"] {
        let document = Document::from_ron(&std::fs::read_to_string(file(name))?)?;
        assert_eq!(Document::from_ron(&document.to_ron()?)?, document);
    }

    let Level { mut world, mut anim, mut sheets, mut order, mut scene } = Level::open()?;
    let mut document = scene.loaded().root().document().clone();
    assert_eq!((document.seed, document.entities[2].copies.seed), (3, Some(9)));
    document.emitters.get_mut("dot").ok_or("no emitter")?.rate = 1.0;
    let edited = scene.loaded().edited(&document).ok_or("other files are needed")?;
    let host = Host::new(&mut world, &mut anim, &mut sheets, &mut order);
    assert_eq!(scene.update(host, &edited)?, Update::InPlace);
    let actor = scene.entity("actor")?;
    assert_eq!(anim.emitter(&mut world, actor, "dot")?.def().rate, 1.0);
    scene.despawn(&mut world, &mut anim);
    assert!(!world.contains(actor));
    Ok(())
}

#[test]
fn sheets_open_whole() -> Outcome {
    let Level { scene, sheets, .. } = Level::open()?;
    let cell = sheets.frame(scene.frame("cells#3")?).ok_or("no frame")?;
    assert_eq!((cell.rect, cell.pivot), (PixelRect::new(13, 1, 3, 3), vec2(0.5, 1.0)));
    assert_eq!(sheets.texture(cell.texture).unwrap().filter(), Filter::Linear);

    let art = &scene.loaded().files()[0];
    assert!(art.document().sheets.get("packed").ok_or("no sheet")?.pack);
    let spelt = art.sheets().last().ok_or("no sheet")?;
    let [red, green, blue] = &spelt.frames[..] else { panic!("{:?}", spelt.frames) };
    assert_eq!(
        (red.page, spelt.pages[1].filter, red.pivot, red.density),
        (1, Filter::Linear, Some(vec2(0.0, 0.25)), 2.0)
    );
    assert_eq!((red.duration, red.markers[0].as_str()), (Some(ms(125)), "tick"));
    assert_eq!((green.rect, green.rotation), (PixelRect::new(4, 0, 4, 2), Rotation::Clockwise));
    assert_eq!((green.trim_offset, green.source_size), (ivec2(1, 0), uvec2(4, 4)));
    assert_eq!((blue.rotation, blue.flip), (Rotation::Anticlockwise, BVec2::TRUE));
    let rgb = &spelt.clips[0];
    assert_eq!(
        (&rgb.frames[..], rgb.fps, rgb.data.as_deref()),
        (&[0, 1, 2][..], 8.0, Some("note"))
    );
    assert_eq!((rgb.direction, rgb.plays), (ClipDirection::PingPong, Plays::Times(4)));
    let (slice, key) = (&spelt.slices[0], spelt.slices[0].keys[0]);
    assert_eq!((slice.name.as_str(), slice.data.as_deref(), key.frame), ("box", Some("hard"), 1));
    assert_eq!(
        (key.bounds.size, key.center.unwrap().position, key.pivot),
        (uvec2(3, 2), ivec2(1, 1), Some(ivec2(1, 2)))
    );
    Ok(())
}

#[test]
fn clips_and_machines_open_whole() -> Outcome {
    let Level { scene, anim, .. } = Level::open()?;
    let run = anim.clips().get(scene.clip("run")?).ok_or("no clip")?.def();
    let frames = ["cells#3", "cells#2", "cells#1", "red"].map(|name| scene.frame(name).unwrap());
    assert!(run.frames.iter().map(|frame| frame.frame).eq(frames));
    assert_eq!(
        (run.fps, run.direction, run.plays),
        (10.0, ClipDirection::Reverse, Plays::Times(2))
    );
    let last = &run.frames[3];
    assert_eq!(
        (last.duration, last.offset, last.markers[0].as_str()),
        (Some(ms(50)), vec2(0.0, -1.0), "step")
    );

    let brain = anim.machines().get(scene.machine("brain")?).ok_or("no machine")?.def();
    let kinds = [ParamKind::Number, ParamKind::Direction, ParamKind::Trigger, ParamKind::Bool];
    assert!(brain.params.iter().map(|param| param.kind).eq(kinds));
    assert_eq!(brain.initial.as_deref(), Some("go"));
    assert_eq!(
        brain.any_state,
        [Transition::to("run").when_triggered("hit").keep_phase().reenter()]
    );
    let [run, go, turn, rest] = &brain.states[..] else { panic!("{:?}", brain.states) };
    let late = Transition::to("turn").at(secs(9.0)).unless("calm").when("calm").when_fn("awake");
    assert_eq!((run.transitions[0].exit, &run.transitions[1]), (Some(Exit::Finish), &late));
    let comparisons = [
        (Compare::Gt, 1.0),
        (Compare::Gte, 2.0),
        (Compare::Lt, 3.0),
        (Compare::Lte, 4.0),
        (Compare::Eq, 5.0),
    ];
    let conditions = comparisons.map(|(compare, value)| Condition::Number {
        param: "pace".into(),
        compare,
        value,
    });
    assert_eq!(
        (&go.transitions[0].conditions[..], go.transitions[0].fade),
        (&conditions[..], ms(50))
    );
    assert!(matches!(&go.clip, ClipChoice::ByNumber { clips, .. } if clips[1].0 == 5.0));
    assert!(
        matches!(&turn.clip, ClipChoice::ByDirection { clips, .. } if clips[1].0 == Vec2::NEG_X)
    );
    assert!(matches!(rest.clip, ClipChoice::One(_)));
    Ok(())
}

#[test]
fn the_view_and_entities_open_whole() -> Outcome {
    let level = Level::open()?;
    let Level { scene, world, anim, order, .. } = &level;
    let view = scene.view();
    assert_eq!(
        (view.size, view.background.0, view.duration),
        (uvec2(64, 48), Color::rgb(0.25, 0.5, 0.75), Some(secs(2.0)))
    );
    assert!(order.is_sorted_by_y(1.0) && anim.clocks().is_paused(anim.clocks().group("held")?));

    let (eye, hero) = (level.get::<Camera>("eye"), level.get::<Transform>("hero"));
    assert_eq!(
        (eye.zoom, eye.rotation, eye.viewport, eye.pixel_perfect),
        (2.0, FRAC_PI_2, PixelRect::new(0, 0, 32, 48), true)
    );
    assert_eq!(level.get::<Parent>("eye"), Parent(scene.entity("hero")?));
    assert_eq!(hero, Transform { position: vec2(8.0, 9.0), rotation: PI, scale: vec2(1.0, 2.0) });
    let sprite = level.get::<Sprite>("hero");
    assert_eq!(
        (sprite.tint.to_rgba8(), sprite.size, sprite.pivot),
        ([255, 0, 0, 128], vec2(5.0, 6.0), Vec2::Y)
    );
    assert_eq!(
        (sprite.depth, sprite.blend, sprite.flip_x, sprite.flip_y, sprite.visible),
        (1.0, Blend::Multiply, true, true, false)
    );
    assert_eq!((sprite.frame, level.get::<Light>("hero").radius), (scene.frame("red")?, 4.0));
    assert_eq!(anim.clocks().group_speed(level.get::<Animator>("hero").group()), 0.5);
    assert!(
        level
            .get::<StateMachine>("hero")
            .get(anim.machines().param::<bool>(scene.machine("brain")?, "calm")?)?
    );

    let places = [vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(0.0, 5.0), vec2(4.0, 5.0)];
    assert!(scene.copies("crowd")?.iter().map(|&copy| position(world, copy)).eq(places));
    for &copy in scene.copies("crowd")? {
        let (transform, sprite) = (get::<Transform>(world, copy), get::<Sprite>(world, copy));
        assert!((2.0..=3.0).contains(&transform.scale.x) && (2.0..=3.0).contains(&sprite.depth));
        assert_eq!((transform.rotation, sprite.tint.r, sprite.flip_x), (FRAC_PI_2, 0.0, true));
    }

    let (sleeper, off) = (level.get::<Animator>("sleeper"), level.get::<Animator>("off"));
    assert_eq!(
        (sleeper.speed(), sleeper.looping(), sleeper.state()),
        (2.0, Looping::Always, PlayState::Paused)
    );
    assert_eq!(level.get::<Sprite>("sleeper").frame, scene.frame("cells#2")?);
    assert_eq!((off.looping(), off.is_enabled()), (Looping::Once, false));
    assert!(tempora::tree_bounds(world, &level.sheets, scene.entity("word")?).is_some());
    Ok(())
}

#[test]
fn emitters_and_layers_open_whole() -> Outcome {
    let Level { scene, mut world, mut anim, .. } = Level::open()?;
    let hero = scene.entity("hero")?;
    let mut def =
        EmitterDef::new(["whole", "red", "green", "blue"].map(|name| scene.frame(name).unwrap()));
    (def.fps, def.capacity, def.rate, def.offset) = (4.0, 16, 5.0, vec2(1.0, 2.0));
    (def.shape, def.direction, def.spread) =
        (EmitterShape::Cone { radius: 2.0, angle: FRAC_PI_2 }, PI, FRAC_PI_2);
    (def.lifetime, def.speed) = (Between { min: ms(100), max: ms(300) }, 9.0.into());
    (def.start_size, def.end_size, def.size_ease) =
        (3.0.into(), Some((1.0..=2.0).into()), Ease::QuadOut);
    (def.rotation, def.spin) = (FRAC_PI_2.into(), (0.0..=PI).into());
    (def.start_color, def.end_color) =
        (Color::hex(0x00ff00), Some(Color::hex(0xff0000).with_alpha(0.0)));
    (def.color_ease, def.acceleration, def.drag) =
        (Ease::cubic_bezier(0.2, 0.0, 0.0, 1.0)?, vec2(0.0, 9.0), 1.0);
    (def.space, def.flip_with_sprite, def.depth, def.blend) =
        (ParticleSpace::Local, true, 2.0, Blend::Add);
    (def.visible, def.enabled, def.autoplay, def.prewarm, def.seed) =
        (false, false, false, secs(1.0), Some(11));
    def.group = anim.clocks().group("slow")?;
    def.on_marker.push(MarkerBurst::new("step", Burst::new(2).at(Vec2::ONE).towards(FRAC_PI_2)));
    assert_eq!(anim.emitter(&mut world, hero, "puff")?.def(), &def);
    assert_eq!(
        anim.emitter(&mut world, hero, "disc")?.def().shape,
        EmitterShape::Circle { radius: 3.0 }
    );
    assert_eq!(
        anim.emitter(&mut world, hero, "slab")?.def().shape,
        EmitterShape::Box { size: vec2(2.0, 4.0) }
    );

    let mut def = LayerDef::texture(scene.frame("whole")?, 0.5);
    (def.factor_y, def.repeat_x, def.repeat_y) = (Some(0.25), true, true);
    (def.offset, def.drift, def.snap, def.cull) =
        (vec2(1.0, 2.0), vec2(3.0, 4.0), Some(true), false);
    (def.set, def.depth, def.scale) = (LayerSet::InFront, 5.0, vec2(2.0, 2.0));
    (def.tint, def.blend, def.visible) = (Color::hex(0x00ff00), Blend::Add, false);
    assert_eq!(anim.layer(&mut world, scene.entity("sky")?)?.def(), &def);
    assert_eq!(anim.layer(&mut world, scene.entity("tree")?)?.def().content, LayerContent::Tree);
    Ok(())
}

#[test]
fn tweens_open_whole() -> Outcome {
    let mut level = Level::open()?;
    level.anim.step(&mut level.world, ms(500))?;
    let transform = |name| level.get::<Transform>(name);
    for (name, x) in [
        ("from to", 19.0),
        ("by", 15.0),
        ("yoyo", 9.0),
        ("same curve", 15.0),
        ("keyframes", 5.0),
        ("polyline", 3.0),
        ("bezier", 4.0),
        ("catmull rom", 6.0),
        ("stiff", 95.957),
        ("bouncy", 7.0),
        ("offsets", 6.0),
    ] {
        assert!((transform(name).position.x - x).abs() < 0.01, "{name}: {:?}", transform(name));
    }
    for (name, eighths) in
        [("polyline", 2.0), ("shortest", 7.0), ("clockwise", 3.0), ("anticlockwise", 5.0)]
    {
        assert_near(transform(name).rotation.rem_euclid(TAU), eighths * FRAC_PI_4);
    }
    assert!((f32::MIN_POSITIVE..=5.0).contains(&transform("offsets").position.y.abs()));
    assert_eq!(
        ["srgb", "linear", "oklab"].map(|name| level.get::<Sprite>(name).tint.to_rgba8()[0]),
        [128, 188, 99]
    );
    assert_eq!(level.get::<Light>("host's").radius, 1.0);

    let (sprite, camera) = (level.get::<Sprite>("looks"), level.get::<Camera>("looks"));
    assert_eq!(
        (sprite.frame, sprite.tint.a, sprite.size, sprite.depth),
        (level.scene.frame("cells#1")?, 0.5, vec2(3.0, 4.0), 1.0)
    );
    assert_eq!(
        (transform("looks").scale, camera.position, camera.zoom, camera.rotation),
        (vec2(2.0, 3.0), vec2(1.0, 2.0), 2.0, FRAC_PI_2)
    );

    let places = |name| {
        Vec::from_iter(
            level
                .scene
                .copies(name)
                .unwrap()
                .iter()
                .map(|&copy| position(&level.world, copy).x.round() as i32),
        )
    };
    assert_eq!(
        ["first", "last", "center", "columns", "third"].map(places),
        [[5, 4, 3], [3, 4, 5], [4, 5, 4], [5, 4, 4], [3, 4, 5]]
    );
    assert_eq!(places("random").iter().sum::<i32>(), 12);
    Ok(())
}

#[test]
fn timelines_open_whole() -> Outcome {
    let mut level = Level::open()?;
    let show = level.scene.timeline("show")?;
    assert_eq!(
        (show.duration(), show.total_duration(), show.label("late")?),
        (ms(1400), Some(ms(2900)), ms(350))
    );

    level.anim.step(&mut level.world, ms(150))?;
    assert_eq!(level.get::<Transform>("actor").position.y, 4.0);
    level.anim.step(&mut level.world, ms(350))?;
    let calls = level.anim.events().filter_map(|event| match event {
        Event::Timeline(event) => {
            matches!(event.kind, TimelineEventKind::Call(_)).then_some(event.time)
        }
        _ => None,
    });
    assert_eq!(Vec::from_iter(calls), [ms(250), ms(350)]);
    assert_eq!(
        level.anim.emitter(&mut level.world, level.scene.entity("actor")?, "dot")?.live_count(),
        3
    );
    assert_eq!(level.get::<Animator>("actor").clip(), Some(level.scene.clip("stand")?));
    assert_eq!(level.get::<Animator>("extra").clip(), Some(level.scene.clip("run")?));
    assert_eq!(level.get::<Transform>("extra").position.y, 4.0);
    for (name, x) in [("player", 22.5), ("waiter", 0.0), ("statue", 0.0)] {
        assert_near(level.get::<Transform>(name).position.x, x);
    }
    Ok(())
}
