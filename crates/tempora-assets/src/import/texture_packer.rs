//! TexturePacker's JSON, and the formats that extend it: PixiJS, Phaser and Aseprite's export.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;

use glam::DVec2;
use serde::Deserialize;
use serde_json::value::RawValue;
use tempora_core::{Name, UnknownName, secs};
use tempora_sprite::{Filter, PixelRect, Rotation};

use super::aseprite::export::{self, ExportedLayer, ExportedSlice, ExportedTag};
use super::builder::SheetBuilder;
use super::json::{Count, Entries, Flag, Json, JsonName, JsonRect, Number, Point};
use super::numbered::Numbering;
use super::numbers;
use super::pages::AtlasPage;
use super::polygons::{self, Polygon};
use crate::error::{LoadError, Result, quoted};
use crate::files::path;
use crate::{Format, ImportedClip, ImportedFrame, Place, text};

/// Suggesting the nearest of a million names would take longer than reading them.
const MOST_NAMES_COMPARED: usize = 10_000;

#[derive(Deserialize)]
#[serde(expecting = "a sprite sheet")]
struct Pack {
    frames: Option<Entries<PackFrame>>,
    /// Phaser's pages.
    textures: Option<Vec<PackPage>>,
    /// PixiJS's clips.
    animations: Option<Entries<Vec<JsonName>>>,
    meta: Option<Meta>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "the sheet's `meta`")]
struct Meta {
    app: Option<JsonName>,
    image: Option<JsonName>,
    size: Option<Size>,
    scale: Option<Number>,
    #[serde(rename = "related_multi_packs")]
    related_packs: Option<Vec<JsonName>>,
    frame_tags: Option<Vec<ExportedTag>>,
    layers: Option<Vec<ExportedLayer>>,
    slices: Option<Vec<ExportedSlice>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a page")]
struct PackPage {
    image: Option<JsonName>,
    size: Option<Size>,
    scale: Option<Number>,
    frames: Entries<PackFrame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
struct PackFrame {
    filename: Option<JsonName>,
    frame: JsonRect,
    rotated: Option<Flag>,
    sprite_source_size: Option<JsonRect>,
    source_size: Option<Size>,
    pivot: Option<Point>,
    anchor: Option<Point>,
    /// Aseprite's, in milliseconds.
    duration: Option<Number>,
    /// PixiJS's 9-slice.
    borders: Option<Box<Borders>>,
    /// Phaser's 9-slice, as its centre.
    scale9_borders: Option<Box<JsonRect>>,
    /// A polygon's corners on the page, and its triangles. Other tools mean other things by these.
    #[serde(rename = "verticesUV")]
    vertices_uv: Option<Box<RawValue>>,
    triangles: Option<Box<RawValue>>,
}

impl PackFrame {
    /// The triangles that the frame was packed as, if they can be read.
    fn triangles(&self) -> Option<Vec<[DVec2; 3]>> {
        let corners: Vec<[Number; 2]> =
            serde_json::from_str(self.vertices_uv.as_ref()?.get()).ok()?;
        let triangles: Vec<[Count; 3]> =
            serde_json::from_str(self.triangles.as_ref()?.get()).ok()?;
        let corner = |Count(index)| corners.get(index as usize).map(|[x, y]| DVec2::new(x.0, y.0));
        let triangles =
            triangles.into_iter().map(|[a, b, c]| Some([corner(a)?, corner(b)?, corner(c)?]));
        triangles.collect::<Option<Vec<_>>>().filter(|triangles| !triangles.is_empty())
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "a size with `w` and `h`")]
struct Size {
    #[serde(alias = "width")]
    w: Number,
    #[serde(alias = "height")]
    h: Number,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "borders")]
struct Borders {
    left: Number,
    top: Number,
    right: Number,
    bottom: Number,
}

/// A PixiJS clip. Its frames may be in a pack that has not been read yet.
struct Animation {
    file: PathBuf,
    /// Its position in that file.
    index: usize,
    name: Name,
    frames: Vec<JsonName>,
}

/// What reading one pack leaves to be done.
#[derive(Default)]
struct Unresolved {
    /// Each related pack, as the file that names it and the name.
    packs: VecDeque<(PathBuf, String)>,
    animations: Vec<Animation>,
    polygons: Vec<Polygon>,
}

pub(super) fn read(builder: &mut SheetBuilder<'_>, json: &Json<'_>) -> Result<Format> {
    let mut unresolved = Unresolved::default();
    let format = read_pack(builder, json.parse()?, &mut unresolved)?;

    // Packs list each other, so each is read only when it is first met.
    let mut seen = HashSet::from([builder.files.canonical(&builder.file)]);
    let mut has_every_pack = true;
    'packs: while let Some((referrer, name)) = unresolved.packs.pop_front() {
        for candidate in path::candidates(&referrer, &name) {
            let key = builder.files.canonical(&candidate);
            if seen.contains(&key) {
                continue 'packs;
            }
            let Some((file, bytes)) = builder.files.find(&candidate)? else { continue };
            if seen.insert(builder.files.canonical(&file)) {
                builder.within(&file, |builder| {
                    let text = builder.decode_text(&bytes)?;
                    read_pack(builder, Json::new(&text)?.parse()?, &mut unresolved)
                })?;
            }
            seen.insert(key);
            continue 'packs;
        }
        has_every_pack = false;
        builder.warn(format_args!("the related pack {} was not found", quoted(&name)));
    }
    add_animations(builder, unresolved.animations, has_every_pack)?;
    polygons::cut_out(builder, &unresolved.polygons)?;
    Ok(format)
}

fn read_pack(
    builder: &mut SheetBuilder<'_>,
    pack: Pack,
    unresolved: &mut Unresolved,
) -> Result<Format> {
    let Pack { frames, textures, animations, meta } = pack;
    let meta = meta.unwrap_or_default();
    let numbering = meta.app.as_ref().and_then(|app| Numbering::of_tool(&app.0));
    builder.numbering = numbering.unwrap_or(builder.numbering);
    let from_aseprite = meta.frame_tags.is_some()
        || meta.app.is_some_and(|app| app.0.to_ascii_lowercase().contains("aseprite"))
        || frames.iter().flat_map(Entries::values).any(|frame| frame.duration.is_some());
    let format = match (&textures, &animations, &meta.related_packs) {
        (Some(_), ..) => Format::Phaser,
        _ if from_aseprite => Format::AsepriteJson,
        (_, None, None) => Format::TexturePacker,
        _ => Format::Pixi,
    };

    let own = frames.map(|frames| PackPage {
        image: meta.image,
        size: meta.size,
        scale: meta.scale,
        frames,
    });
    let pages = textures.unwrap_or_else(|| own.into_iter().collect());
    let (first, is_only_page) = (builder.sheet.frames.len(), pages.len() == 1);
    for page in pages {
        add_page(builder, page, format, is_only_page, &mut unresolved.polygons)?;
    }
    if format == Format::AsepriteJson {
        let (tags, layers) = (meta.frame_tags.unwrap_or_default(), meta.layers.unwrap_or_default());
        export::apply(builder, first, tags, layers, meta.slices.unwrap_or_default())?;
    }

    let related = meta.related_packs.into_iter().flatten();
    unresolved.packs.extend(related.map(|name| (builder.file.clone(), name.0)));
    for (index, (name, frames)) in animations.unwrap_or_default().0.into_iter().enumerate() {
        let name = text::name(&name.unwrap_or_default());
        unresolved.animations.push(Animation { file: builder.file.clone(), index, name, frames });
    }
    Ok(format)
}

fn add_page(
    builder: &mut SheetBuilder<'_>,
    page: PackPage,
    format: Format,
    is_only_page: bool,
    polygons: &mut Vec<Polygon>,
) -> Result<()> {
    builder.expect_frames(page.frames.0.len())?;
    let name = page.image.unwrap_or_default().0;
    let place = || Place::entry("page", builder.sheet.pages.len(), &name);
    let size = page.size.map(|size| numbers::size(size.w.0, size.h.0)).transpose();
    let size = size.map_err(|error| error.at(place()))?;
    let density = numbers::density(page.scale.map_or(1.0, |scale| scale.0));
    let density = density.map_err(|error| error.at(place()))?;
    let filter = if format == Format::AsepriteJson { Filter::Nearest } else { Filter::Linear };
    let index = builder.add_atlas_page(&AtlasPage {
        name: &name,
        size,
        filter,
        premultiplied: false,
        is_only_page,
    })?;

    for (position, (key, mut entry)) in page.frames.0.into_iter().enumerate() {
        let name =
            text::name(&key.or(entry.filename.take().map(|name| name.0)).unwrap_or_default());
        let mut frame = ImportedFrame::new(name.clone(), index, PixelRect::default());
        frame.density = density;
        add_frame(builder, frame, &entry, format)
            .map_err(|error| error.at(Place::entry("frame", position, &name)))?;
        match entry.triangles() {
            Some(triangles) => {
                polygons.push(Polygon { frame: builder.sheet.frames.len() - 1, triangles });
            }
            None if entry.triangles.is_some() => builder.warn(format_args!(
                "the polygon of {} cannot be read, so it may show its neighbours' pixels",
                quoted(&name)
            )),
            None => {}
        }
    }
    Ok(())
}

fn add_frame(
    builder: &mut SheetBuilder<'_>,
    mut frame: ImportedFrame,
    entry: &PackFrame,
    format: Format,
) -> Result<()> {
    if entry.rotated.is_some_and(|rotated| rotated.0) {
        frame.rotation = Rotation::Clockwise;
    }
    frame.rect = numbers::turned_rect(entry.frame.numbers(), frame.rotation)?;
    // The kept size comes from `frame`, because Flash writes the untrimmed size here.
    let kept = entry.sprite_source_size.map(JsonRect::numbers);
    if let Some(kept) = kept.filter(|&[_, _, width, height]| !numbers::is_blank(width, height)) {
        let kept = numbers::slice_rect(kept)?;
        frame.trim_offset = kept.position;
        let extra = frame.rect.size().saturating_sub(kept.size);
        if format == Format::AsepriteJson && extra.x == extra.y && extra.x.is_multiple_of(2) {
            // Aseprite's inner padding.
            let (corner, size) = (frame.rect.position() + extra / 2, frame.rect.size() - extra);
            frame.rect = PixelRect::new(corner.x, corner.y, size.x, size.y);
        }
    }
    frame.source_size = match entry.source_size {
        Some(size) => numbers::untrimmed_size(size.w.0, size.h.0)?,
        None => frame.trimmed_size().saturating_add_signed(frame.trim_offset),
    };
    frame.pivot =
        entry.anchor.or(entry.pivot).map(|at| numbers::pivot(at.x.0, at.y.0)).transpose()?;
    frame.duration = entry.duration.map(|ms| secs(ms.0 / 1000.0));

    let center = match (&entry.borders, &entry.scale9_borders) {
        (Some(borders), _) => {
            let borders = [borders.left.0, borders.top.0, borders.right.0, borders.bottom.0];
            Some(numbers::inside_borders(frame.source_size, borders)?)
        }
        (_, Some(center)) => Some(numbers::slice_rect(center.numbers())?),
        _ => None,
    };
    let name = frame.name.clone();
    let index = builder.add_frame(frame)?;
    if let Some(center) = center {
        builder.add_nine_slice(name, index, center);
    }
    Ok(())
}

/// `has_every_pack` says whether every related pack was found, so that an unknown name is a mistake.
fn add_animations(
    builder: &mut SheetBuilder<'_>,
    animations: Vec<Animation>,
    has_every_pack: bool,
) -> Result<()> {
    if animations.is_empty() {
        return Ok(());
    }
    let named = builder.sheet.frames.iter().map(|frame| frame.name.clone());
    let by_name: HashMap<Name, usize> = named.zip(0..).collect();
    let mut added = HashSet::new();
    for Animation { file, index, name, frames } in animations {
        let find = |frame: JsonName| by_name.get(&text::name(&frame.0)).copied().ok_or(frame.0);
        let shown = quoted(&name);
        builder.within(&file, |builder| {
            match frames.into_iter().map(find).collect::<Result<Vec<_>, _>>() {
                Ok(frames) if frames.is_empty() => {
                    builder.warn(format_args!(
                        "the animation {shown} has no frames, so it was left out"
                    ));
                }
                Ok(frames) => {
                    // Every pack may repeat the whole list of animations.
                    if added.insert((name.clone(), frames.clone())) {
                        builder.add_clip(ImportedClip::new(name, frames))?;
                    }
                }
                Err(missing) if has_every_pack => {
                    let known = builder.sheet.frames.iter().take(MOST_NAMES_COMPARED);
                    let unknown =
                        UnknownName::new("frame", &missing, known.map(|frame| &frame.name));
                    let place = Place::entry("animation", index, &name);
                    return Err(LoadError::malformed(unknown).at(place));
                }
                Err(_) => {
                    builder.warn(format_args!(
                        "the animation {shown} needs a missing pack, so it was left out"
                    ));
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}
