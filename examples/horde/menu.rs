//! The pause menu, which has a clock of its own so that it moves while the game stands.

use tempora::prelude::*;
use tempora::window::{Button, Key, Stage};
use tempora::{Align, Inherit, Label, NineSlice, ScreenSpace};
use tempora_examples::VIEW;
use tempora_examples::palette::{GOLD, INK, PAPER};

use super::Result;
use super::art::Art;

const SIZE: Vec2 = vec2(230., 206.);
const STORY: &str =
    "The horde can wait. Have a crème brûlée, some smørrebrød or a plate of pierożki.";

#[derive(Clone, Copy)]
pub(crate) enum Command {
    Pause,
    Save,
    Load,
}

const CHOICES: [(&str, Key, Command); 3] = [
    ("Resume", Key::P, Command::Pause),
    ("Quick save", Key::K, Command::Save),
    ("Quick load", Key::L, Command::Load),
];

pub(crate) struct Menu {
    /// The card and the label of each of the [`CHOICES`].
    buttons: Vec<(Entity, Entity)>,
    opening: TimelineId,
}

pub(crate) fn clock(anim: &mut Animations) -> Group {
    anim.clocks_mut().add_group("menu")
}

pub(crate) fn is_paused(stage: &Stage) -> bool {
    stage.animations.clocks().is_paused(Group::DEFAULT)
}

impl Menu {
    pub(crate) fn spawn(stage: &mut Stage, art: &Art) -> Result<Self> {
        let Stage { world, animations: anim, order, .. } = stage;
        let shade = art.sprite("square")?.with_size(VIEW).with_tint(INK.with_alpha(0.));
        let middle = Transform::at(VIEW / 2.);
        let shade = order.spawn(world, (ScreenSpace, middle, shade.with_depth(2.)));
        let card = art.card.with_size(SIZE).with_tint(Color::WHITE.with_alpha(0.)).with_depth(3.);
        let card = order.spawn(world, (ScreenSpace, middle, card, NineSlice::new("card")));

        let mut add = |parent, y, sprite: Sprite, inherit: Inherit| {
            let place = Transform::at(vec2(0., y));
            order.spawn(world, (ScreenSpace, Parent(parent), inherit, place, sprite.with_depth(3.)))
        };
        let title = add(card, -78., Sprite::BLANK.with_tint(GOLD), Inherit::ALL);
        let story = add(card, -36., Sprite::BLANK.with_tint(PAPER), Inherit::ALL);
        // A tree that shares its order is picked as its root, so each button begins one.
        let buttons = [10., 42., 74.].map(|y| {
            let apart = Inherit::ALL.with_order(false);
            let button = add(card, y, art.card.with_size(vec2(150., 26.)), apart);
            (button, add(button, 0., Sprite::BLANK, Inherit::ALL))
        });

        world.insert_one(title, Label::new(art.large_font, "Pause café"))?;
        let words = Label::new(art.small_font, STORY).with_wrap(180.).with_align(Align::Center);
        let length = words.character_count();
        world.insert_one(story, words)?;
        for ((button, label), (text, ..)) in buttons.into_iter().zip(CHOICES) {
            world.insert_one(button, NineSlice::new("card"))?;
            world.insert_one(label, Label::new(art.small_font, text))?;
        }

        // Without `hold_start`, each of these would show whole until its turn came.
        let type_out = Tween::from_to(story, Label::SHOWN, 0, length, ms(500)).hold_start();
        let cards = Vec::from(buttons.map(|(button, _)| button));
        let slide = Tween::from(cards, Transform::X, -24., ms(200)).and_from(Sprite::ALPHA, 0.);
        let unfold = Tween::from(card, Sprite::SIZE, SIZE * vec2(1., 0.2), ms(250));
        let opening = TimelineDef::parallel()
            .then(Tween::to(shade, Sprite::ALPHA, 0.6, ms(200)))
            .then(Tween::to(card, Sprite::ALPHA, 1., ms(200)))
            .then(unfold.ease(Ease::BackOut))
            .at(ms(100), type_out)
            .at(ms(150), slide.ease(Ease::QuadOut).hold_start().stagger(ms(70)))
            .build()?;
        let clock = clock(anim);
        let opening =
            anim.start_timeline(world, opening.playback().group(clock).paused().kept())?;
        Ok(Self { buttons: buttons.into(), opening })
    }

    /// Lights up the button that is `pointed` at, and returns what a key or a click asks for.
    pub(crate) fn command(&self, stage: &Stage, pointed: &[Entity]) -> Result<Option<Command>> {
        let mut chosen = None;
        for (&(button, label), (_, key, command)) in self.buttons.iter().zip(CHOICES) {
            let is_pointed = pointed.contains(&button) && is_paused(stage);
            stage.world.get::<&mut Sprite>(label)?.tint = if is_pointed { GOLD } else { PAPER };
            if stage.input.pressed(key) || is_pointed && stage.input.pressed(Button::Left) {
                chosen = Some(command);
            }
        }
        Ok(chosen)
    }

    /// Pauses the game and opens, or closes and resumes it.
    pub(crate) fn toggle(&self, stage: &mut Stage) -> Result {
        let was_paused = is_paused(stage);
        let Stage { world, animations: anim, .. } = stage;
        let mut opening = anim.timeline(world, self.opening)?;
        if was_paused {
            opening.set_speed(3.)?;
            opening.reverse();
            anim.clocks_mut().resume(Group::DEFAULT);
        } else {
            opening.set_speed(1.)?;
            opening.play();
            anim.clocks_mut().pause(Group::DEFAULT);
        }
        Ok(())
    }
}
