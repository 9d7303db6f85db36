//! The fields of an `.esanim` that Tempora understands.

use serde::Deserialize;
use tempora_core::Name;

use crate::import::json::{Count, Flag, JsonName, JsonRect, Number, Point};
use crate::text;

/// The keys that the types below account for. Any other is the engine's own.
pub(super) const CLIP_KEYS: &[&str] =
    &["version", "type", "fps", "loop", "sheet", "pivot", "frames", "events"];
pub(super) const FRAME_KEYS: &[&str] = &["texture", "cell", "atlasFrame", "duration", "pivot"];
pub(super) const EVENT_KEYS: &[&str] = &["frame", "name"];

#[derive(Deserialize)]
#[serde(expecting = "an animation clip")]
pub(super) struct EsClip {
    pub(super) fps: Option<Number>,
    #[serde(rename = "loop")]
    pub(super) loops: Option<Flag>,
    pub(super) sheet: Option<CellSheet>,
    pub(super) pivot: Option<Point>,
    pub(super) frames: Vec<EsFrame>,
    pub(super) events: Option<Vec<EsEvent>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a sheet")]
pub(super) struct CellSheet {
    pub(super) texture: JsonName,
    pub(super) cell_width: Count,
    pub(super) cell_height: Count,
    pub(super) margin: Option<Count>,
    pub(super) spacing: Option<Count>,
    pub(super) page_width: Option<Number>,
    pub(super) page_height: Option<Number>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
pub(super) struct EsFrame {
    pub(super) texture: Option<JsonName>,
    pub(super) cell: Option<Count>,
    pub(super) atlas_frame: Option<JsonRect>,
    /// In seconds.
    pub(super) duration: Option<Number>,
    pub(super) pivot: Option<Point>,
}

#[derive(Debug, Deserialize)]
#[serde(expecting = "an event")]
pub(super) struct EsEvent {
    pub(super) frame: Count,
    name: Option<JsonName>,
}

impl EsEvent {
    /// The marker that it stands for. Empty if it has no name.
    pub(super) fn marker(&self) -> Name {
        text::name(self.name.as_ref().map_or("", |name| name.0.trim()))
    }
}
