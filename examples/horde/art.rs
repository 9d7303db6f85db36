//! Sheets, slices and fonts. A game would draw its slices in Aseprite, and call `load_sheet`.

use tempora::assets::{
    FontOptions, ImportedClip, ImportedSheet, InstalledSheet, Slice, SliceKey, SliceRect,
};
use tempora::prelude::*;
use tempora::window::Stage;
use tempora::{ClipSetId, Filter, FontId, Image, Name, Texture};
use tempora_examples::palette::{BLUE, GREEN, RED, VIOLET};

use super::Result;
use super::pictures::{self, CELL, Figure};

/// A kind of monster.
pub(crate) struct Kind {
    name: &'static str,
    figure: Figure,
    pub(crate) color: Color,
    pub(crate) health: u32,
    /// In pixels a second.
    pub(crate) speed: f32,
    pub(crate) is_armed: bool,
}

#[rustfmt::skip]
pub(crate) const KINDS: [Kind; 4] = [
    Kind { name: "slime", figure: pictures::SLIME, color: GREEN, health: 24, speed: 24., is_armed: false },
    Kind { name: "bat", figure: pictures::BAT, color: VIOLET, health: 12, speed: 40., is_armed: false },
    Kind { name: "toadstool", figure: pictures::TOADSTOOL, color: RED, health: 36, speed: 20., is_armed: false },
    Kind { name: "knight", figure: pictures::KNIGHT, color: BLUE, health: 70, speed: 28., is_armed: true },
];

/// How each frame of a monster is stretched: four of rising, four of walking and one of being hurt.
const POSES: [(f32, f32); 9] = [
    (1.2, 0.15),
    (1.15, 0.4),
    (1.1, 0.7),
    (0.9, 1.15),
    (1., 1.),
    (1.07, 0.92),
    (1., 1.),
    (0.93, 1.08),
    (1.25, 0.75),
];

pub(crate) struct Art {
    /// The examples' atlas, with the rabbit.
    atlas: InstalledSheet,
    /// One for each of [`KINDS`].
    pub(crate) clip_sets: Vec<ClipSetId>,
    pub(crate) spear: Sprite,
    /// A frame with the slice `card`.
    pub(crate) card: Sprite,
    pub(crate) vignette: Sprite,
    pub(crate) small_font: FontId,
    pub(crate) large_font: FontId,
}

impl Art {
    /// Adds everything to a stage, and lays the meadow behind it.
    pub(crate) fn install(stage: &mut Stage) -> Result<Self> {
        let Stage { world, animations: anim, sheets, .. } = stage;
        let mut install =
            |sheet: ImportedSheet, prefix: &str| sheet.install(sheets, anim.clips_mut(), prefix);
        let atlas = install(atlas_with_slices()?, "")?;
        let mut clip_sets = Vec::new();
        for kind in &KINDS {
            clip_sets.push(install(monster_sheet(kind)?, &format!("{}/", kind.name))?.clip_set());
        }
        let card = Sprite::new(install(card_sheet()?, "")?.frame("card")?);

        let spear = pictures::figure(pictures::SPEAR, Color::hex(0xd9a066), 0, Vec2::ONE)?;
        let spear = Sprite::new(sheets.add_image("spear", spear)?).with_pivot(vec2(0.5, 0.8));
        let vignette = Texture::new(pictures::vignette()?).with_filter(Filter::Linear);
        let vignette = Sprite::new(sheets.add_image("vignette", vignette)?);
        let mut meadow = LayerDef::texture(sheets.add_image("meadow", pictures::meadow()?)?, 1.);
        (meadow.repeat_x, meadow.repeat_y) = (true, true);
        let layer = world.spawn(());
        anim.add_layer(world, sheets, layer, meadow)?;

        // This font's pixels are whole at multiples of 16.
        let mut font = |name, size| {
            let options = FontOptions::new(size).with_density(2.);
            ImportedSheet::from_truetype(name, m5x7::BYTES, &options)?.install_font(sheets)
        };
        let (small_font, large_font) = (font("small", 16.)?, font("large", 32.)?);
        Ok(Self { atlas, clip_sets, spear, card, vignette, small_font, large_font })
    }

    /// A sprite that shows a frame of the atlas.
    pub(crate) fn sprite(&self, frame: &str) -> Result<Sprite> {
        Ok(Sprite::new(self.atlas.frame(frame)?))
    }

    /// An animator that plays a clip of the atlas.
    pub(crate) fn animator(&self, clip: &str) -> Result<Animator> {
        Ok(Animator::new(self.atlas.clip(clip)?))
    }
}

/// The atlas, with the rabbit standing on its feet, and hit boxes for its carrot and for stars.
fn atlas_with_slices() -> Result<ImportedSheet> {
    let mut sheet = tempora_examples::atlas()?;
    let slice = |name, first: &str, after_last: &str, bounds| -> Result<Slice> {
        let index = |name: &str| sheet.frames.iter().position(|frame| frame.name == name);
        let (first, end) = index(first).zip(index(after_last)).ok_or("the atlas has changed")?;
        Ok(Slice::new(name, [SliceKey::new(first, bounds), SliceKey::hidden(end)]))
    };
    let slices = [
        slice("feet", "idle_0", "spark_0", SliceRect::new(23, 41, 2, 2))?,
        slice("carrot", "attack_2", "attack_4", SliceRect::new(20, 4, 48, 48))?,
        slice("points", "star_0", "flame_0", SliceRect::new(0, 0, 20, 20))?,
    ];
    sheet.slices.extend(slices);
    sheet.set_pivots_from("feet")?;
    Ok(sheet)
}

fn monster_sheet(kind: &Kind) -> Result<ImportedSheet> {
    let (mut frames, mut hands) = (Vec::<(Name, Image)>::new(), Vec::new());
    for (pose, stretch) in POSES.into_iter().map(Vec2::from).enumerate() {
        frames.push((Name::default(), pictures::figure(kind.figure, kind.color, pose, stretch)?));
        let hand = (vec2(6., -5.) * stretch).round().as_ivec2();
        hands.push(SliceKey::new(pose, SliceRect::new(CELL / 2 + hand.x, CELL + hand.y, 1, 2)));
    }
    let mut sheet = ImportedSheet::from_images(kind.name, frames);
    for (name, frames, plays) in
        [("rise", 0..4, Plays::ONCE), ("walk", 4..8, Plays::Forever), ("hurt", 8..9, Plays::ONCE)]
    {
        let mut clip = ImportedClip::new(name, frames);
        (clip.fps, clip.plays) = (8., plays);
        sheet.clips.push(clip);
    }
    sheet.slices = vec![
        Slice::new("body", [SliceKey::new(0, SliceRect::new(6, 10, 12, 13))]),
        Slice::new("feet", [SliceKey::new(0, SliceRect::new(11, 22, 2, 2))]),
        Slice::new("hand", hands),
    ];
    sheet.set_pivots_from("feet")?;
    Ok(sheet)
}

fn card_sheet() -> Result<ImportedSheet> {
    let mut sheet = ImportedSheet::from_images("card", [("card".into(), pictures::card()?)]);
    let key = SliceKey::new(0, SliceRect::new(0, 0, 7, 7)).with_center(SliceRect::new(3, 3, 1, 1));
    sheet.slices.push(Slice::new("card", [key]));
    Ok(sheet)
}
