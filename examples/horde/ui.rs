//! The score, the map and announcements. Places are in pixels of the view, from its top left.

use std::fmt::Display;

use tempora::prelude::*;
use tempora::window::Stage;
use tempora::{CameraMask, Label, NineSlice, Outline, PixelRect, ScreenSpace};
use tempora_examples::VIEW;
use tempora_examples::palette::{GOLD, GREY, INK, PAPER};

use super::art::Art;
use super::hero::{HEARTS, Health};
use super::monsters::RIM;
use super::{COINS_PER_LEVEL, MONSTERS, Progress, Result, menu};

const MAP_ONLY: CameraMask = CameraMask(0b10);
pub(crate) const WORLD_AND_MAP: CameraMask = CameraMask(0b11);

const MAP: Rect = Rect::new(VIEW.x - 83., 11., 72., 72.);
/// The bar of coins towards the next level, when it is full.
const BAR: Rect = Rect::new(16., 55., 140., 3.);

pub(crate) struct Ui {
    hearts: Vec<Entity>,
    level: Entity,
    score: Entity,
    bar: Entity,
    banner: Entity,
    announcement: Timeline,
    map: Entity,
}

impl Ui {
    pub(crate) fn spawn(stage: &mut Stage, art: &Art, hero: Entity) -> Result<Self> {
        let map = stage.add_camera(Camera::new(1, 1).with_mask(MAP_ONLY));
        let Stage { world, order, .. } = stage;
        let blip = art.sprite("disc")?.with_size(Vec2::splat(160.)).with_tint(GOLD).with_depth(1.);
        world.spawn((Parent(hero), blip, MAP_ONLY));

        // Depth 0 is sorted by y, and these are to go by the order of spawning.
        let mut add = |corner: Vec2, sprite: Sprite| {
            let sprite = sprite.with_pivot(Vec2::ZERO).with_depth(1.);
            order.spawn(world, (ScreenSpace, Transform::at(corner), sprite))
        };
        add(Vec2::ZERO, art.vignette.with_size(VIEW));
        let cards = [
            add(vec2(8., 8.), art.card.with_size(vec2(156., 58.))),
            add(MAP.min - 3., art.card.with_size(MAP.size() + 6.)),
        ];
        let (heart, square) = (art.sprite("heart_0")?, art.sprite("square")?);
        let hearts = (0..HEARTS).map(|index| add(vec2(13. + 15. * index as f32, 12.), heart));
        let hearts = hearts.collect();
        add(BAR.min, square.with_size(BAR.size()).with_tint(INK));
        let bar = add(BAR.min, square.with_tint(GOLD));
        let level = add(vec2(108., 15.), Sprite::BLANK.with_tint(GOLD));
        let score = add(vec2(16., 35.), Sprite::BLANK.with_tint(PAPER));
        for card in cards {
            world.insert_one(card, NineSlice::new("card"))?;
        }
        for label in [level, score] {
            world.insert_one(label, Label::new(art.small_font, ""))?;
        }

        let banner = world.spawn((
            ScreenSpace,
            Transform::at(vec2(VIEW.x / 2., 36.)),
            Sprite::BLANK.with_tint(PAPER).with_depth(9.),
            Label::new(art.large_font, ""),
            Outline::new(INK, 4.),
        ));
        let grow = Tween::from_to(banner, Transform::SCALE, Vec2::ZERO, Vec2::ONE, ms(300));
        let announcement = TimelineDef::new()
            .then(grow.and_from_to(Sprite::ALPHA, 0., 1.).ease(Ease::BackOut))
            .wait(ms(900))
            .then(Tween::to(banner, Sprite::ALPHA, 0., ms(300)))
            .build()?;
        Ok(Self { hearts, level, score, bar, banner, announcement, map })
    }

    /// Shows a line at the top for a moment, even while the game is paused.
    pub(crate) fn announce(&self, stage: &mut Stage, text: impl Display) -> Result {
        let Stage { world, animations: anim, .. } = stage;
        world.get::<&mut Label>(self.banner)?.set_text(text);
        anim.stop_all_on(world, [self.banner]);
        let clock = menu::clock(anim);
        anim.start_timeline(world, self.announcement.playback().group(clock))?;
        Ok(())
    }

    /// Brings everything up to date with the game, and with the size of the window.
    pub(crate) fn show(&self, stage: &mut Stage, hero: Entity) -> Result {
        let camera = stage.camera();
        camera.screen_scale = camera.zoom;
        let Camera { position, zoom, viewport, .. } = *camera;
        // The map is placed once a frame, and so has nothing to be drawn between.
        stage.interpolator.teleport(self.map);
        let world = &stage.world;
        let mut map = world.get::<&mut Camera>(self.map)?;
        let (corner, side) =
            (viewport.position() + (MAP.min * zoom).as_uvec2(), MAP.size().x * zoom);
        map.viewport = PixelRect::new(corner.x, corner.y, side as u32, side as u32);
        (map.position, map.zoom) = (position, side / (2.2 * RIM));

        let (progress, health) = (world.get::<&Progress>(hero)?, world.get::<&Health>(hero)?);
        for (&heart, index) in self.hearts.iter().zip(0..) {
            let tint = if index < health.hearts { Color::WHITE } else { GREY.with_alpha(0.3) };
            world.get::<&mut Sprite>(heart)?.tint = tint;
        }
        let share = (progress.coins % COINS_PER_LEVEL) as f32 / COINS_PER_LEVEL as f32;
        world.get::<&mut Sprite>(self.bar)?.size = BAR.size() * vec2(share, 1.);
        world.get::<&mut Label>(self.level)?.set_text(format_args!("Level {}", progress.level()));
        let score = format_args!("{MONSTERS} foes, {} felled", progress.defeated);
        world.get::<&mut Label>(self.score)?.set_text(score);
        Ok(())
    }
}
