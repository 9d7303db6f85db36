//! The most that one load accepts. A scene, with all its files, is one load.
//!
//! Each limit is checked before the memory that it guards is taken. Going over one is a
//! [`LoadErrorKind::Limit`](crate::LoadErrorKind::Limit).

/// Bytes of text in a sheet's files, related packs included: 64 MiB.
pub const METADATA_BYTES: usize = 64 << 20;

/// Pixels along either side of an image or a frame: 16,384.
pub const SIDE: u32 = tempora_sprite::Image::MAX_SIDE;

/// Bytes of decoded RGBA pixels in a sheet, and bytes in one image or `.aseprite` file: 1 GiB.
pub const PIXEL_BYTES: usize = 1 << 30;

/// Frames in a sheet, and entries in any one list of a file.
pub const FRAMES: usize = 1_000_000;

/// Frames and markers over all of a sheet's clips. Clips overlap, so this exceeds [`FRAMES`].
/// Also the entries in all the lists of a RON file.
pub const CLIP_ENTRIES: usize = 4 * FRAMES;

/// Depth of JSON and RON values, XML elements, Aseprite layer groups, and files or timelines that
/// name each other.
pub const NESTING: usize = 64;

/// Sheets in a scene.
pub const SHEETS: usize = 4096;

/// Entities in a scene, and each of these too: the room in all its emitters, its components of the
/// host's, and its tweens, counting each key and each step of each timeline that starts with it.
pub const ENTITIES: usize = 1 << 24;

/// Steps in all of a scene's timelines, counted once for each target and each place that names them.
pub const TIMELINE_STEPS: usize = 1_000_000;

/// Faults that one check reports, and its warnings of values that are surely mistakes.
pub const FAULTS: usize = 100;

/// Texels in the em of a TrueType or OpenType font: its size times its density.
pub const FONT_TEXELS: u32 = 1024;

/// Kerned pairs of characters in a font.
pub const KERNING_PAIRS: usize = 4_000_000;
