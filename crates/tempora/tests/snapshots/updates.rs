//! Games that are saved by one version of a program, and loaded by the next.

use serde::{Deserialize, Serialize};
use tempora::prelude::*;
use tempora::{
    ClipFrame, ClipId, Frame, Grid, Image, LayerContent, MachineId, MarkerId, ParallaxLayer,
    PixelRect, Restore, SaveError, SheetDef, StateId, Texture, TextureId,
};

use crate::scene::{Order, Scene};

/// One version of a program.
struct Game {
    world: World,
    anim: Animations,
    sheets: Sheets,
}

impl Game {
    /// Each sheet has a frame for each letter, which is its name unless it is `_`.
    fn with_art(art: &[(&str, &str)]) -> Self {
        let mut sheets = Sheets::new();
        for &(sheet, letters) in art {
            let page = sheets.add_texture(Image::filled(1, 1, [255; 4]).unwrap()).unwrap();
            let frame = Frame::new(page, PixelRect::new(0, 0, 1, 1));
            let frames = letters.chars().map(|letter| match letter {
                '_' => frame.clone(),
                name => frame.clone().with_name(name.to_string()),
            });
            sheets.add_sheet(SheetDef::frames(sheet, frames)).unwrap();
        }
        Self { world: World::new(), anim: Animations::new(), sheets }
    }

    fn frame(&self, sheet: &str, index: usize) -> FrameId {
        self.sheets[self.sheets.id(sheet).unwrap()].frame(index).unwrap()
    }

    fn shown(&self, entity: Entity) -> FrameId {
        self.world.get::<&Sprite>(entity).unwrap().frame
    }

    fn step(&mut self, millis: i64) {
        self.anim.step(&mut self.world, ms(millis)).unwrap();
    }

    fn load_from(&mut self, earlier: &Self) -> Result<(), SaveError> {
        let bytes = earlier.anim.save(&earlier.world, &earlier.sheets).unwrap();
        self.anim.load(&mut self.world, &self.sheets, &bytes, Restore::Replace)
    }
}

#[test]
fn frames_go_by_sheet_and_name_or_else_by_index() {
    let mut old = Game::with_art(&[("hero", "abc"), ("tiles", "____"), ("twins", "xx")]);
    let frames = [old.frame("hero", 1), old.frame("tiles", 2), old.frame("twins", 1), FrameId(99)];
    let sprites = frames.map(|frame| old.world.spawn((Sprite::new(frame),)));
    let Game { world, anim, sheets } = &mut old;
    anim.add_emitter(world, sprites[0], "dust", EmitterDef::new([frames[1]])).unwrap();
    anim.add_layer(world, sheets, sprites[0], LayerDef::texture(frames[0], 0.5)).unwrap();

    let art = [("new", "_"), ("twins", "xx"), ("tiles", "_____"), ("hero", "znacb")];
    let mut new = Game::with_art(&art);
    new.load_from(&old).unwrap();
    let frames = [new.frame("hero", 4), new.frame("tiles", 2), new.frame("twins", 1), FrameId(99)];
    assert_eq!(sprites.map(|sprite| new.shown(sprite)), frames);
    assert_eq!(new.world.get::<&Sprite>(sprites[0]).unwrap().fade, Sprite::new(frames[0]).fade);
    let content = new.world.get::<&ParallaxLayer>(sprites[0]).unwrap().def().content;
    assert_eq!(content, LayerContent::Texture(frames[0]));
    assert_eq!(
        new.anim.emitter(&mut new.world, sprites[0], "dust").unwrap().def().frames,
        [frames[1]]
    );
}

#[test]
fn sheets_that_share_a_name_go_by_their_order_among_themselves() {
    let mut old = Game::with_art(&[("image", "_"), ("image", "_")]);
    let sprite = old.world.spawn((Sprite::new(FrameId(1)),));
    let mut new = Game::with_art(&[("image", "_"), ("other", "__"), ("image", "_")]);
    new.load_from(&old).unwrap();
    assert_eq!(new.shown(sprite), FrameId(3));
}

#[test]
fn a_frame_that_is_gone_is_named_if_it_is_in_use_and_otherwise_no_loss() {
    let mut old = Game::with_art(&[("unused", "_"), ("hero", "ab"), ("tiles", "__")]);
    old.world.extend([2, 4].map(|id| (Sprite::new(FrameId(id)),)));
    let complaint = |art| Game::with_art(art).load_from(&old).unwrap_err().to_string();
    assert!(complaint(&[("hero", "az"), ("tiles", "__")]).contains(r#"no frame "b""#));
    assert!(complaint(&[("hero", "ab"), ("tiles", "_")]).contains(r#"no frame "tiles#1""#));
    assert_eq!(Game::with_art(&[("hero", "b"), ("tiles", "__")]).load_from(&old), Ok(()));
}

#[test]
fn a_loop_of_frames_that_aims_past_its_sheet_stays_in_it() {
    let mut old = Game::with_art(&[("before", "__"), ("coin", "____"), ("after", "__")]);
    let [first, last] = [0, 3].map(|index| old.frame("coin", index));
    let (past_end, before_start) = (FrameId(last.0 + 1), FrameId(first.0 - 1));
    let coins =
        [first, first, first, first, last].map(|frame| old.world.spawn((Sprite::new(frame),)));
    let timeline = TimelineDef::new()
        .then(Tween::to(coins[3], Transform::X, 1.0, Time::ZERO).and_to(Sprite::DEPTH, 1.0))
        .then(Tween::to(coins[3], Sprite::FRAME, past_end, ms(400)));
    old.world.insert_one(coins[3], Transform::IDENTITY).unwrap();
    old.anim.start_timeline(&mut old.world, timeline.build().unwrap()).unwrap();
    for tween in [
        Tween::from_to(coins[0], Sprite::FRAME, first, past_end, ms(400)),
        Tween::to(coins[1], Sprite::FRAME, past_end, ms(400)),
        Tween::keyframes(coins[2], Sprite::FRAME, [Keyframe::new(past_end, ms(400))]),
        Tween::to(coins[4], Sprite::FRAME, before_start, ms(400)),
    ] {
        old.anim.start(&mut old.world, tween.forever()).unwrap();
    }
    old.step(50);

    let mut new = Game::with_art(&[("after", "___"), ("coin", "____"), ("before", "__")]);
    new.load_from(&old).unwrap();
    new.step(300);
    let [first, last] = [0, 3].map(|index| new.frame("coin", index));
    assert_eq!(coins.map(|coin| new.shown(coin)), [last, last, last, last, first]);
}

#[test]
fn an_animator_shows_the_new_version_of_its_clip_at_the_same_phase() {
    let version = |letters: &str| {
        let mut game = Game::with_art(&[("hero", letters)]);
        let frames = (0..letters.len())
            .map(|index| ClipFrame::new(game.frame("hero", index)).marker(letters));
        let walk = game.anim.add_clip(ClipDef::new("walk", frames).fps(10.0)).unwrap();
        (game, walk)
    };
    let (mut old, walk) = version("abcd");
    let [walker, posed] =
        [(); 2].map(|()| old.world.spawn((Sprite::new(FrameId(0)), Animator::new(walk))));
    old.step(200);
    old.anim.animator(&mut old.world, walker).unwrap().pause();
    old.world.get::<&mut Sprite>(posed).unwrap().frame = old.frame("hero", 0);

    // Frame `c` is gone, as is the marker of the last step's events.
    let (mut new, _) = version("zabxdefg");
    new.load_from(&old).unwrap();
    for _ in 0..2 {
        assert_eq!([walker, posed].map(|it| new.shown(it)), [4, 1].map(|it| new.frame("hero", it)));
        new.step(10);
    }
}

#[test]
fn a_save_between_replacing_a_clip_and_the_next_step_loses_nothing() {
    let clip = |frames: std::ops::Range<u32>| ClipDef::new("c", frames.map(FrameId)).fps(10.0);
    let [mut old, mut new] = [(); 2].map(|()| Game::with_art(&[]));
    let id = old.anim.add_clip(clip(0..4)).unwrap();
    let hero = old.world.spawn((Sprite::new(FrameId(0)), Animator::new(id)));
    old.step(150);
    old.anim.animator(&mut old.world, hero).unwrap().pause();
    [&mut old, &mut new].into_iter().for_each(|game| _ = game.anim.add_clip(clip(8..16)).unwrap());
    new.load_from(&old).unwrap();
    for _ in 0..2 {
        assert_eq!(new.anim.checksum(&new.world), old.anim.checksum(&old.world));
        [&mut old, &mut new].into_iter().for_each(|game| game.step(16));
    }
    assert_eq!(new.shown(hero), FrameId(11));
}

#[test]
fn groups_go_by_name_and_those_that_the_program_holds_keep_their_meaning() {
    let mut old = Game::with_art(&[]);
    let [slow, dropped] = ["slow", "dropped"].map(|name| old.anim.clocks_mut().add_group(name));
    old.anim.clocks_mut().set_group_speed(slow, 0.5).unwrap();
    old.anim.clocks_mut().pause(dropped);
    let slide = |game: &mut Game, group| {
        let entity = game.world.spawn((Transform::IDENTITY,));
        let tween = Tween::to(entity, Transform::X, 100.0, secs(1.0)).group(group);
        game.anim.start(&mut game.world, tween).map(|_| entity).unwrap()
    };
    let [slowed, held] = [slow, dropped].map(|group| slide(&mut old, group));
    old.step(200);

    let mut new = Game::with_art(&[]);
    let [ui, slow] = ["ui", "slow"].map(|name| new.anim.clocks_mut().add_group(name));
    new.anim.clocks_mut().set_group_speed(ui, 2.0).unwrap();
    new.load_from(&old).unwrap();
    let [button, newcomer] = [ui, slow].map(|group| slide(&mut new, group));
    new.step(200);
    let x = |entity| new.world.get::<&Transform>(entity).unwrap().position.x;
    assert_eq!([slowed, held, button, newcomer].map(x), [20.0, 0.0, 40.0, 10.0]);
    assert_eq!([ui, slow].map(|group| new.anim.clocks().group_name(group)), ["ui", "slow"]);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Handles {
    group: Group,
    clip: ClipId,
    marker: MarkerId,
    machine: MachineId,
    state: StateId,
    textures: [TextureId; 2],
    #[serde(flatten)]
    look: Look,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Look {
    Text { text: String },
    Picture { frame: FrameId },
}

#[test]
fn ids_in_the_hosts_components_keep_their_meaning() {
    let version = |names: &[&str]| {
        let mut game = Game::with_art(&Vec::from_iter(names.iter().map(|&name| (name, "_"))));
        let (frame, Game { anim, sheets, .. }) = (game.frame("it", 0), &mut game);
        anim.register_component::<Handles>("handles");
        for &name in names {
            anim.clocks_mut().add_group(name);
            anim.add_clip(ClipDef::new(name, [ClipFrame::new(frame).marker(name)])).unwrap();
            let states = |def: MachineDef, &state: &&str| def.state(state, name, []);
            anim.add_machine(names.iter().fold(MachineDef::new(name), states)).unwrap();
        }
        let target = sheets.add_texture(Texture::external(1, 1).unwrap()).unwrap();
        let machine = anim.machines().id("it").unwrap();
        let handles = Handles {
            group: anim.clocks().group("it").unwrap(),
            clip: anim.clips().id("it").unwrap(),
            marker: anim.clips().marker("it").unwrap(),
            machine,
            state: anim.machines().state(machine, "it").unwrap(),
            textures: [target, sheets.frame(frame).unwrap().texture],
            look: Look::Picture { frame },
        };
        (game, handles)
    };
    let ((mut old, saved), (mut new, expected)) = (version(&["it"]), version(&["a", "b", "it"]));
    let entity = old.world.spawn((saved.clone(),));
    new.load_from(&old).unwrap();
    assert_eq!(*new.world.get::<&Handles>(entity).unwrap(), expected);

    // Anywhere else, an id is its plain number.
    let text = serde_json::to_string(&saved).unwrap();
    assert!(text.contains(r#""clip":0,"marker":0,"machine":0,"state":{"machine":0,"index":0}"#));
    assert_eq!(serde_json::from_str::<Handles>(&text).unwrap(), saved);
}

#[test]
fn the_fields_of_a_registered_component_need_no_registering_and_outlast_its_renaming() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Light {
        radius: f32,
        reach: Vec2,
    }
    #[derive(Clone, Serialize, Deserialize)]
    struct Lamp {
        #[serde(default)]
        lit: u64,
        reach: Vec2,
        #[serde(alias = "radius")]
        size: f32,
    }
    /// The new version has its fields somewhere, in code that has not run.
    #[expect(dead_code, reason = "that is the point")]
    fn elsewhere() -> [Field<f32>; 2] {
        [field!(Lamp, size, "radius"), field!(Lamp, reach.y)]
    }
    let [mut old, mut new] = [(); 2].map(|()| Game::with_art(&[]));
    old.anim.register_component::<Light>("light");
    let lamp = old.world.spawn((Light { radius: 0.0, reach: Vec2::ZERO }, Sprite::new(FrameId(0))));
    let tween = Tween::to(lamp, field!(Light, radius), 8.0, ms(400))
        .and_to(field!(Light, reach.y), 4.0)
        .and_to(field!(Sprite, offset.x), 2.0);
    old.anim.start(&mut old.world, tween).unwrap();
    old.step(100);

    new.anim.register_component::<Lamp>("light");
    new.load_from(&old).unwrap();
    new.step(100);
    let (Lamp { size, reach, .. }, sprite) =
        new.world.query_one_mut::<(&Lamp, &Sprite)>(lamp).unwrap();
    assert_eq!((*size, *reach, sprite.offset.x), (4.0, vec2(0.0, 2.0), 1.0));
}

#[test]
fn a_game_of_version_1_opens_with_its_sheet_and_its_groups_moved() {
    let load = |extra: u32| {
        let mut scene = Scene::empty(std::sync::Arc::new(tempora::schedule::Serial), Order::Usual);
        let mut sheets = Sheets::new();
        for (name, frames) in
            [("extra", extra), ("cast", 16 + extra)].into_iter().filter(|it| it.1 > 0)
        {
            let page = sheets.add_texture(Image::filled(frames, 1, [255; 4]).unwrap()).unwrap();
            sheets.add_sheet(SheetDef::grid(name, [page], Grid::new(1, 1))).unwrap();
            scene.anim.clocks_mut().add_group(name);
        }
        let Scene { world, anim, .. } = &mut scene;
        anim.load(world, &sheets, include_bytes!("frozen-1.save"), Restore::Replace).unwrap();
        let frames = world.query_mut::<&Sprite>().into_iter().map(|sprite| sprite.frame.0 - extra);
        let frames = Vec::from_iter(frames);
        let groups = world.query_mut::<&Animator>().into_iter().map(|it| it.group());
        (frames, Vec::from_iter(groups.map(|group| anim.clocks().group_name(group).to_owned())))
    };
    let (frames, groups) = load(0);
    assert!(frames.iter().any(|&frame| frame > 0) && groups.iter().any(|name| name != "default"));
    assert_eq!(load(3), (frames, groups));
}

#[test]
fn frames_and_targets_are_found_again_whatever_has_been_unloaded() {
    use tempora::{DrawOrder, Image, Restore, Texture};

    let art = |names: [&str; 2], is_unloaded: bool| {
        let mut sheets = Sheets::new();
        let frames = names.map(|it| sheets.add_image(it, Image::filled(2, 2, [255; 4]).unwrap()));
        let [target, _] = [(); 2].map(|()| sheets.add_texture(Texture::external(8, 8).unwrap()));
        if is_unloaded {
            sheets.unload(sheets.id("hero").unwrap()).unwrap();
        }
        let hero = frames.into_iter().nth(usize::from(names[1] == "hero")).unwrap().unwrap();
        (sheets, hero, target.unwrap())
    };
    for (saved_unloaded, loaded_unloaded) in [(true, false), (false, true), (true, true)] {
        let (sheets, frame, target) = art(["hero", "tree"], saved_unloaded);
        let mut world = World::new();
        let camera = Camera::new(8, 8).with_target(target);
        let hero = DrawOrder::new().spawn(&mut world, (Sprite::new(frame), camera));
        let bytes = Animations::new().save(&world, &sheets).unwrap();

        let (sheets, frame, target) = art(["tree", "hero"], loaded_unloaded);
        Animations::new().load(&mut world, &sheets, &bytes, Restore::Replace).unwrap();
        let (sprite, camera) = world.query_one_mut::<(&Sprite, &Camera)>(hero).unwrap();
        assert_eq!((sprite.frame, camera.target), (frame, Some(target)));
    }
}
