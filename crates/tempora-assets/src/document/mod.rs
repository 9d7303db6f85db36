//! What a RON file says, as plain data that can be edited, compared and saved.
//!
//! There is one kind of file, the [`Document`]. It can hold sheets, clips, state machines,
//! emitters, timelines and entities in any mixture. Its parts refer to each other by name, times
//! name their unit and angles are degrees. Nothing here is checked beyond its syntax until a
//! scene is made from it.
//!
//! ```
//! use tempora_assets::document::{Document, EntityDoc};
//!
//! let mut scene = Document::from_ron(r#"(version: 1, sheets: {"art": "art.json"})"#)?;
//! let mut hero = EntityDoc::default();
//! hero.name = Some("hero".into());
//! hero.animator.get_or_insert_default().clip = Some("walk".into());
//! scene.entities.push(hero);
//!
//! let text = scene.to_ron()?;
//! assert!(text.contains(r#"entities: [(name: "hero", animator: "walk")]"#));
//! assert_eq!(Document::from_ron(&text)?, scene);
//! # Ok::<(), tempora_assets::LoadError>(())
//! ```

mod clip;
mod effects;
mod entity;
pub(crate) mod frames;
mod named;
mod record;
mod sheet;
mod tween;
pub(crate) mod value;
pub(crate) mod vary;

use std::io;
use std::path::Path;

use glam::UVec2;
use tempora_core::{Color, Name, Time};

pub use self::clip::{ClipDoc, ClipFrameDoc, GraphDoc, MachineDoc, StateDoc, TransitionDoc};
pub use self::effects::{BurstDoc, EmitterDoc, LayerDoc, ShapeDoc};
pub use self::entity::{
    AnimatorDoc, CameraDoc, CopiesDoc, EntityDoc, FlashDoc, InheritDoc, LabelDoc, OutlineDoc,
    SpriteDoc,
};
pub use self::named::Named;
use self::record::record;
pub use self::sheet::{
    FontDoc, GridDoc, PageDoc, SheetClipDoc, SheetDoc, SheetFrameDoc, SliceDoc, SliceKeyDoc,
};
pub use self::tween::{
    BurstStep, EnterStep, KeyframeDoc, NameStep, OriginDoc, PathDoc, PlayStep, PlaybackDoc,
    SetParamStep, SpringDoc, StaggerDoc, Step, TimelineDoc, TriggerStep, TurnDoc, TweenDoc,
    WaitStep,
};
pub use self::value::{ColorDoc, PlaysDoc, RawRon, Scale, Value};
pub use self::vary::Vary;
use crate::files::save::save_atomically;
use crate::{LoadError, ron};

record! {
    /// A whole RON file.
    pub struct Document {
        /// The version of the format that it is written in.
        version: Version,
        /// Other RON files, relative to this one, whose contents come before its own.
        include: Vec<String> = Vec::new(),
        /// How the scene is meant to be shown. That of an included file is ignored.
        view: ViewDoc = ViewDoc::default(),
        /// Changes everything in this file that [varies](Vary) and has no seed of its own.
        seed: u64 = 0,
        /// Clocks that entities can follow.
        groups: Named<GroupDoc> = Named::new(),
        /// Pictures, with the clips that come with them, and fonts.
        sheets: Named<SheetDoc> = Named::new(),
        /// Clips made of any sheets' frames.
        clips: Named<ClipDoc> = Named::new(),
        /// State machines.
        machines: Named<MachineDoc> = Named::new(),
        /// Emitters, which entities take by name.
        emitters: Named<EmitterDoc> = Named::new(),
        /// Timelines, which the scene, its entities and the host can play.
        timelines: Named<TimelineDoc> = Named::new(),
        /// What to spawn, in order. A parent is spawned before its children.
        entities: Vec<EntityDoc> = Vec::new(),
        /// The timelines that start with the scene.
        play: Vec<PlaybackDoc> = Vec::new(),
    }
}

record! {
    /// How a scene is meant to be shown.
    pub struct ViewDoc {
        /// The size in pixels that it is composed for. Other surfaces show it scaled to fit.
        size: UVec2 = UVec2::new(640, 360),
        /// What is behind everything.
        background: ColorDoc = ColorDoc(Color::BLACK),
        /// How much of it is worth recording. It plays on regardless.
        duration: Option<Time> = None,
        /// The depths at which sprites are drawn in order of y.
        sort_by_y: Vec<f32> = Vec::new(),
    }
}

record! {
    /// A clock. Groups are shared with the host and with other scenes, by name.
    pub struct GroupDoc {
        /// How fast it runs.
        speed: f64 = 1.0,
        /// Whether it begins paused.
        paused: bool = false,
    }
}

/// A version of the format. Reading gives only those that this release knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(transparent)]
pub struct Version(u32);

impl Version {
    /// The newest version that this release reads, and the one that new documents have.
    pub const CURRENT: Self = Self(1);

    /// The number that files give.
    pub const fn number(self) -> u32 {
        self.0
    }
}

impl<'de> serde::Deserialize<'de> for Version {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            number if (1..=Self::CURRENT.0).contains(&number) => Ok(Self(number)),
            number => Err(serde::de::Error::custom(format_args!("version {number} is unknown"))),
        }
    }
}

impl Default for Version {
    fn default() -> Self {
        Self::CURRENT
    }
}

impl Document {
    /// Reads RON text. [`Loader::document`](crate::Loader::document) reads a file.
    ///
    /// # Errors
    ///
    /// If the text is not a document, is of a newer version, or is over one of the
    /// [`limits`](crate::limits). The error has the line and column.
    pub fn from_ron(text: &str) -> Result<Self, LoadError> {
        ron::read(text)
    }

    /// Writes RON text that reads back as this document. Fields at their defaults are left out.
    ///
    /// # Errors
    ///
    /// If the text could not be read back: a name is used twice in one section, or the document is
    /// over one of the [`limits`](crate::limits).
    pub fn to_ron(&self) -> Result<String, LoadError> {
        ron::write(self)
    }

    /// Saves the document. A reader sees the whole of the old file or the whole of the new.
    ///
    /// # Errors
    ///
    /// As for [`to_ron`](Self::to_ron), and if the file cannot be written. Any old file stays.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let invalid =
            |error: LoadError| io::Error::new(io::ErrorKind::InvalidData, error.in_file(path));
        save_atomically(path, self.to_ron().map_err(invalid)?.as_bytes())
    }

    /// The index of the first entity called `name`.
    pub fn entity_index(&self, name: &str) -> Option<usize> {
        self.entities.iter().position(|entity| entity.name.as_ref().map(Name::as_str) == Some(name))
    }
}
