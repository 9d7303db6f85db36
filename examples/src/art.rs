//! The art, built into the program so that it runs from any folder.

use tempora::assets::{ImportedSheet, InstalledSheet, LoadError, Loader, MemoryFiles};
use tempora::prelude::*;
use tempora::window::{BoxError, Stage};
use tempora::{Image, UnknownName};

/// The clips whose pivot is the middle of their bottom edge.
const STANDING: [&str; 7] = ["idle", "walk", "jump", "attack", "flag", "flower", "bush"];

macro_rules! built_in {
    ($($path:literal),*) => {
        MemoryFiles::new()$(.with($path, include_bytes!(concat!("../../assets/", $path))))*
    };
}

/// The atlas, ready to install. A game would call `load_sheet("sprites.json")`.
///
/// # Errors
/// If the built-in files are damaged.
pub fn atlas() -> Result<ImportedSheet, LoadError> {
    Loader::new(built_in!("sprites.json", "sprites.png")).sheet("sprites.json")
}

/// One of the parallax images.
pub(crate) fn layer_image(name: &str) -> Result<Image, LoadError> {
    let files = built_in!(
        "parallax/sky.png",
        "parallax/clouds.png",
        "parallax/mountains.png",
        "parallax/hills.png",
        "parallax/grass.png"
    );
    Loader::new(files).image(format!("parallax/{name}.png"))
}

/// The atlas on a stage. Its pictures go by the tags that `assets/README.md` lists.
#[derive(Debug)]
pub struct Art(InstalledSheet);

impl Art {
    /// Adds the atlas's frames and clips to a stage. What stands on the ground pivots on its feet.
    ///
    /// # Errors
    /// If the stage has them already.
    pub fn install(stage: &mut Stage) -> Result<Self, BoxError> {
        let mut sheet = atlas()?;
        for clip in sheet.clips.iter().filter(|clip| STANDING.contains(&&*clip.name)) {
            for &frame in &clip.frames {
                sheet.frames[frame].pivot = Some(vec2(0.5, 1.));
            }
        }
        Ok(Self(sheet.install(&mut stage.sheets, stage.animations.clips_mut(), "")?))
    }

    /// A tag's first frame.
    ///
    /// # Errors
    /// If there is no such tag.
    pub fn frame(&self, tag: &str) -> Result<FrameId, UnknownName> {
        self.0.frame(&format!("{tag}_0")).or_else(|_| self.0.frame(tag))
    }

    /// A sprite that shows a tag's first frame.
    ///
    /// # Errors
    /// If there is no such tag.
    pub fn sprite(&self, tag: &str) -> Result<Sprite, UnknownName> {
        self.frame(tag).map(Sprite::new)
    }

    /// An animator that plays a tag's clip.
    ///
    /// # Errors
    /// If there is no such tag.
    pub fn animator(&self, tag: &str) -> Result<Animator, UnknownName> {
        self.0.clip(tag).map(Animator::new)
    }

    /// An emitter of a tag's first frame, with the defaults.
    ///
    /// # Errors
    /// If there is no such tag.
    pub fn emitter(&self, tag: &str) -> Result<EmitterDef, UnknownName> {
        Ok(EmitterDef::new([self.frame(tag)?]))
    }
}
