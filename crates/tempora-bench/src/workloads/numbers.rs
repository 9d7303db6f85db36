//! `numbers`: damage numbers as labels, and as a sprite for each digit.

use std::collections::VecDeque;
use std::sync::Arc;

use tempora::prelude::*;
use tempora::schedule::Serial;
use tempora::{DrawList, FontDef, FontId, Glyph, Grid, Image, Label, SheetDef};

use super::Animated;
use super::drawing::Drawn;
use crate::motion::point;
use crate::{Result, STEP, Scenario};

/// The side of a digit, in pixels.
const SIDE: u32 = 8;
const LIFE_STEPS: usize = 60;
const RISE: Vec2 = vec2(0.0, -40.0);

#[derive(Clone, Copy)]
enum Drawing {
    Labels,
    Sprites,
}

struct Numbers {
    drawn: Drawn,
    drawing: Drawing,
    font: FontId,
    zero: FrameId,
    rng: Rng,
    /// The entities of each number, oldest first.
    live: VecDeque<[Option<Entity>; 4]>,
    /// Numbers still to replace, in shares of a life.
    owed: usize,
}

pub(crate) fn labels(anim: Animations, count: usize) -> Result<Box<dyn Scenario>> {
    Ok(Box::new(Numbers::new(anim, count, Drawing::Labels)?))
}

/// The same quads from plain sprites, on one thread.
pub(crate) fn sprites(count: usize) -> Box<dyn Scenario> {
    let anim = Animations::with_executor(Arc::new(Serial));
    Box::new(Numbers::new(anim, count, Drawing::Sprites).expect("its art and tweens are valid"))
}

impl Numbers {
    fn new(anim: Animations, count: usize, drawing: Drawing) -> Result<Self> {
        let (mut drawn, _) = Drawn::new(anim)?;
        let page = drawn.sheets.add_texture(Image::filled(10 * SIDE, SIDE, [255; 4])?)?;
        let glyphs = ('0'..='9').map(|digit| Glyph::new(digit, SIDE as f32));
        let digits = SheetDef::grid("digits", [page], Grid::new(SIDE, SIDE));
        let sheet = drawn.sheets.add_sheet(digits.with_font(FontDef::new(SIDE as f32, glyphs)))?;
        let sheet = &drawn.sheets[sheet];
        let (font, zero) = sheet.font().zip(sheet.frame(0)).ok_or("the sheet is no font")?;
        let (rng, live) = (Rng::new(11), VecDeque::new());
        let mut numbers = Self { drawn, drawing, font, zero, rng, live, owed: 0 };
        (0..count).try_for_each(|_| numbers.spawn())?;
        Ok(numbers)
    }

    fn spawn(&mut self) -> Result {
        let Animated { world, anim } = &mut self.drawn.scene;
        let digits = 1 + self.rng.below(4) as u32;
        let least = 10_u32.pow(digits - 1);
        let value = least + self.rng.below(9 * u64::from(least)) as u32;
        let place = Transform::at(point(&mut self.rng));
        let mut entities = [None; 4];
        match self.drawing {
            Drawing::Labels => {
                entities[0] =
                    Some(world.spawn((place, Sprite::BLANK, Label::new(self.font, value))));
            }
            Drawing::Sprites => {
                for (index, entity) in (0..digits).zip(&mut entities) {
                    let digit = value / 10_u32.pow(digits - 1 - index) % 10;
                    let mut sprite = Sprite::new(FrameId(self.zero.0 + digit));
                    sprite.offset.x = (index as f32 - (digits - 1) as f32 / 2.0) * SIDE as f32;
                    *entity = Some(world.spawn((place, sprite)));
                }
            }
        }
        for entity in entities.into_iter().flatten() {
            let life = STEP * LIFE_STEPS as i64;
            let rise = Tween::to(entity, Transform::POSITION, place.position + RISE, life);
            anim.start(world, rise.ease(Ease::QuadOut))?;
            anim.start(world, Tween::to(entity, Sprite::ALPHA, 0.1, life))?;
        }
        self.live.push_back(entities);
        Ok(())
    }
}

impl Scenario for Numbers {
    fn step(&mut self) -> Result {
        self.owed += self.live.len();
        while let Some(rest) = self.owed.checked_sub(LIFE_STEPS) {
            self.owed = rest;
            let mut oldest = self.live.pop_front().into_iter().flatten().flatten();
            oldest.try_for_each(|entity| self.drawn.scene.world.despawn(entity))?;
            self.spawn()?;
        }
        self.drawn.step()
    }

    fn world(&self) -> &World {
        self.drawn.world()
    }

    fn drawing(&self) -> Option<(&DrawList, &Sheets)> {
        self.drawn.drawing()
    }

    fn harness_bytes(&self) -> usize {
        self.live.capacity() * size_of::<[Option<Entity>; 4]>()
    }

    fn checksum(&self) -> u32 {
        self.drawn.checksum()
    }
}
