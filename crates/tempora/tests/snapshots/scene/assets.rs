//! The scene's components, and what a program loads before it plays or loads a game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tempora::glam::{Quat, Vec3};
use tempora::prelude::*;
use tempora::{
    Burst, ClipChoice, ClipDirection, ClipFrame, EmitterShape, Field, Grid, Image, MarkerBurst,
    ParticleSpace, Path, SheetDef, StaggerOrigin, TimelineId, TweenId,
};

/// A host's component, with a field of each kind that Tempora's own lack.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) health: i32,
    pub(crate) mass: f64,
    pub(crate) attitude: Quat,
    pub(crate) glow: Vec3,
}

impl Body {
    pub(crate) const HEALTH: Field<i32> = field!(Body, health);
    pub(crate) const MASS: Field<f64> = field!(Body, mass);
    pub(crate) const ATTITUDE: Field<Quat> = field!(Body, attitude);
    pub(crate) const GLOW: Field<Vec3> = field!(Body, glow);
}

/// Comes and goes, to move entities between archetypes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marked(pub(crate) String);

/// The script's memory, handles included.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Director {
    pub(crate) rng: Rng,
    pub(crate) actors: Vec<Entity>,
    pub(crate) tweens: Vec<TweenId>,
    pub(crate) timelines: Vec<TimelineId>,
    /// Grows with what the handles answer, so that the checksum covers that too.
    pub(crate) answers: u64,
}

/// The order in which clips and machines are added, which decides their ids.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Usual,
    Reversed,
}

pub(crate) struct Assets {
    pub(crate) sheets: Sheets,
    pub(crate) eases: Vec<Ease>,
    pub(crate) paths: [Path; 2],
    pub(crate) timelines: [Timeline; 3],
    pub(crate) emitters: [Arc<EmitterDef>; 2],
}

impl Assets {
    pub(crate) fn load(anim: &mut Animations, order: Order) -> Self {
        anim.register_component::<Body>("body")
            .register_component::<Marked>("marked")
            .register_component::<Director>("director");
        let registry = anim.registry_mut();
        registry.add_field(Body::HEALTH).add_field(Body::MASS);
        registry.add_field(Body::ATTITUDE).add_field(Body::GLOW);
        let smooth = registry.add_ease("smooth", |t| t * t * (3.0 - 2.0 * t));
        let css = ["ease-in-out", "steps(5, end)"].map(|text| text.parse().unwrap());
        let eases = Ease::ALL.into_iter().chain(css).chain([smooth]).collect();

        let mut sheets = Sheets::new();
        let page = sheets.add_texture(Image::filled(64, 16, [255; 4]).unwrap()).unwrap();
        sheets.add_sheet(SheetDef::grid("cast", [page], Grid::new(8, 8))).unwrap();

        anim.add_condition("is_hurt", |world, entity| {
            world.get::<&Body>(entity).is_ok_and(|body| body.health < 0)
        });
        let (mut clips, mut machines) = (clips(), machines());
        if order == Order::Reversed {
            clips.reverse();
            machines.reverse();
            for machine in &mut machines {
                machine.params.reverse();
                machine.states.reverse();
            }
        }
        anim.clips_mut().insert_all(clips).unwrap();
        machines.into_iter().for_each(|def| _ = anim.add_machine(def).unwrap());

        let points = [vec2(0., 0.), vec2(60., -30.), vec2(90., 45.), vec2(-20., 70.)];
        let paths = [Path::catmull_rom(&points).unwrap(), Path::polyline(&points).unwrap()];
        let (timelines, emitters) = (timelines(&paths[0], smooth), emitters(smooth));
        Self { sheets, eases, paths, timelines, emitters }
    }
}

fn clips() -> [ClipDef; 4] {
    let frame = |index| ClipFrame::new(FrameId(index));
    let walk = [frame(4).marker("step"), frame(5), frame(6).marker("step"), frame(7)];
    let swing = [frame(8).duration(ms(30)), frame(9).marker("hit").offset(vec2(2., 0.)), frame(10)];
    [
        ClipDef::new("idle", (0..4).map(FrameId)).fps(7.0).direction(ClipDirection::PingPong),
        ClipDef::new("walk", walk),
        ClipDef::new("swing", swing).fps(15.0).plays(1),
        ClipDef::new("spin", (11..16).map(FrameId)).direction(ClipDirection::Reverse).plays(2),
    ]
}

fn machines() -> [MachineDef; 2] {
    let gait = ClipChoice::by_number("speed", [(0.0, "idle"), (1.0, "walk")]);
    let fighter = MachineDef::new("fighter")
        .number("speed")
        .trigger("attack")
        .bool("dizzy")
        .initial("move")
        .state("move", gait, [Transition::to("reel").when("dizzy").fade(ms(150))])
        .state("attack", "swing", [Transition::to("move").at(ms(260)).fade(ms(80))])
        .state("reel", "spin", [Transition::to("move").on_finish().unless("dizzy")])
        .any_state(Transition::to("attack").when_triggered("attack"));
    let ways = ClipChoice::by_direction("facing", [(Vec2::X, "walk"), (Vec2::NEG_Y, "idle")]);
    let walker = MachineDef::new("walker")
        .direction("facing")
        .initial("go")
        .state("go", ways, [Transition::to("limp").when_fn("is_hurt").keep_phase()])
        .state("limp", "idle", [Transition::to("go").at(ms(333))]);
    [fighter, walker]
}

fn timelines(path: &Path, smooth: Ease) -> [Timeline; 3] {
    let (first, second) = (Slot(0), Slot(1));
    let hop = TimelineDef::new()
        .default_duration(ms(130))
        .default_ease(smooth)
        .then(Tween::by(first, Transform::Y, -20.0, None))
        .call("peak")
        .wait(ms(200))
        .then(
            Tween::from_to(first, Transform::SCALE, Vec2::ONE, vec2(2., 0.5), None).plays(2).yoyo(),
        )
        .at("<", Child::burst(first, "sparks", 4))
        .repeat_delay(ms(90))
        .forever();
    let flicker =
        TimelineDef::new().then(Tween::to(second, Sprite::ALPHA, 0.2, ms(40))).call("blink");
    let ripple = Stagger::new(ms(35)).origin(StaggerOrigin::Random(3));
    let duet = TimelineDef::new()
        .then(Tween::to([first, second], Transform::ROTATION, 2.0, ms(200)).stagger(ripple))
        .label("meet")
        .then(Child::play_clip(second, "swing"))
        .together([flicker.plays(3).yoyo().repeat_delay(ms(15))])
        .at("meet+=50ms", Tween::shake(first, Transform::POSITION, vec2(4., 4.), ms(250)))
        .plays(2)
        .yoyo();
    let tour = TimelineDef::new()
        .then(Tween::along(first, Transform::POSITION, path, ms(400)).facing(Transform::ROTATION))
        .at("-=100ms", Tween::to(first, Body::HEALTH, -5, ms(300)).speed(1.5));
    [hop, duet, tour].map(|def| def.build().unwrap())
}

fn emitters(smooth: Ease) -> [Arc<EmitterDef>; 2] {
    let mut sparks = EmitterDef::new((0..3).map(FrameId));
    (sparks.rate, sparks.capacity, sparks.spread, sparks.drag) = (23.5, 10, 2.0, 1.5);
    sparks.lifetime = (ms(100)..=ms(450)).into();
    sparks.speed = (20.0..=90.0).into();
    sparks.spin = (-3.0..=3.0).into();
    sparks.shape = EmitterShape::Circle { radius: 5.0 };
    sparks.acceleration = vec2(0., 60.);
    (sparks.end_color, sparks.color_ease) = (Some(Color::hex(0xFF4000)), smooth);
    sparks.on_marker.push(MarkerBurst::new("step", Burst::new(3).at(vec2(0., 4.)).towards(-1.5)));

    let mut aura = sparks.clone();
    (aura.space, aura.flip_with_sprite, aura.prewarm) = (ParticleSpace::Local, true, ms(300));
    (aura.end_size, aura.size_ease) = (Some((0.0..=2.0).into()), Ease::BackOut);
    aura.shape = EmitterShape::Cone { radius: 9.0, angle: 1.0 };
    (aura.fps, aura.blend) = (20.0, Blend::Add);
    [sparks, aura].map(Arc::new)
}
