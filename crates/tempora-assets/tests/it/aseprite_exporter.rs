//! A model of Aseprite's sheet exporter, and every combination of its options read back.

use serde_json::{Value, json};
use tempora_assets::{ImportedSheet, Loader};

use crate::support::files;

const LAYERS: [&str; 2] = ["body", "Layer 2"];

/// Each set has three names that a sprite's tags can take.
const TAG_NAMES: [[&str; 3]; 4] = [
    ["sit", "leap", "blink"],
    ["hit1", "hit2", "hit"],
    ["attack 2", "attack", "attack 3"],
    ["run/left", "run/right", "left"],
];

#[derive(Clone, Copy, Debug)]
struct Sprite {
    title: &'static str,
    frames: usize,
    /// A place in a set of names, and the first and last frame.
    tags: &'static [(usize, usize, usize)],
}

const FOX: Sprite = Sprite { title: "fox", frames: 6, tags: &[(0, 0, 0), (1, 1, 2), (2, 3, 5)] };
const OWL: Sprite = Sprite { title: "owl 2", frames: 5, tags: &[(0, 0, 2), (1, 3, 4)] };
const CASTS: [&[Sprite]; 7] = [
    &[FOX],
    // Frames in no tag, at both ends and between.
    &[Sprite { title: "bat", frames: 9, tags: &[(0, 1, 3), (1, 5, 6)] }],
    // A tag inside another, and more than ten frames.
    &[Sprite { title: "elk", frames: 14, tags: &[(2, 0, 11), (0, 2, 3), (1, 12, 13)] }],
    &[FOX, OWL],
    &[OWL, Sprite { title: "rock", frames: 1, tags: &[] }, FOX],
    &[OWL, Sprite { title: "fire", frames: 3, tags: &[] }, FOX],
    // One tag each, as when every animation has its own file.
    &[
        Sprite { title: "fox", frames: 4, tags: &[(1, 0, 3)] },
        Sprite { title: "owl", frames: 3, tags: &[(0, 0, 2)] },
        Sprite { title: "elk", frames: 3, tags: &[(0, 0, 2)] },
    ],
];

/// The empty one stands for the default.
const FORMATS: [&str; 10] = [
    "",
    "{title} ({layer}) #{tag} {frame}.{extension}",
    "{title}_{layer}_{tag}_{tagframe}",
    "{title}/{layer}/{tag}/{tagframe001}.png",
    "{layer}_{tag}_{tagframe}",
    "{layer} {tag}{frame0000}",
    "{title}-{layer}-{tag}-{frame}",
    "{title}_{layer}_{frame}",
    "{title}_{layer}_{frame1}",
    "{frame}",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tags {
    Together,
    Split,
    /// `--tag`, with this place in the set of names.
    Only(usize),
}

/// Which frames of the first sprite are empty, and so left out.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Dropped {
    None,
    First,
    Middle,
    Last,
    LastTag,
}

#[derive(Clone, Copy, Debug)]
struct Export {
    sprites: &'static [Sprite],
    tag_names: [&'static str; 3],
    format: &'static str,
    tags: Tags,
    splits_layers: bool,
    dropped: Dropped,
    merges_duplicates: bool,
    is_hash: bool,
}

/// A sprite's place in the cast, a layer if they are split, and a frame.
type Picture = (usize, Option<&'static str>, usize);

impl Export {
    fn is_dropped(&self, sprite: usize, frame: usize) -> bool {
        let Sprite { frames, tags, .. } = self.sprites[0];
        let &(_, from, to) = tags.last().unwrap();
        sprite == 0
            && match self.dropped {
                Dropped::None => false,
                Dropped::First => frame == 0,
                Dropped::Middle => frame == frames / 2 - 1,
                Dropped::Last => frame == frames - 1,
                Dropped::LastTag => (from..=to).contains(&frame),
            }
    }

    fn layers(&self) -> Vec<Option<&'static str>> {
        if self.splits_layers { LAYERS.map(Some).into() } else { vec![None] }
    }

    /// The tags that a sprite is exported by. With none, it is exported whole.
    fn chosen_tags(&self, sprite: &Sprite) -> Vec<(usize, usize, usize)> {
        let is_chosen = |tag: &(usize, _, _)| [Tags::Split, Tags::Only(tag.0)].contains(&self.tags);
        sprite.tags.iter().copied().filter(is_chosen).collect()
    }

    /// Each entry's name and picture.
    fn entries(&self) -> Vec<(String, Picture)> {
        let mut entries = Vec::new();
        for (index, sprite) in self.sprites.iter().enumerate() {
            let mut parts: Vec<_> = self.chosen_tags(sprite).into_iter().map(Some).collect();
            if parts.is_empty() {
                parts.push(None);
            }
            for (part, layer) in
                parts.iter().flat_map(|it| self.layers().into_iter().map(move |l| (it, l)))
            {
                let (_, first, last) = part.unwrap_or((0, 0, sprite.frames - 1));
                let format = self.format_for(layer.is_some(), part.is_some(), first < last);
                for frame in (first..=last).filter(|&frame| !self.is_dropped(index, frame)) {
                    let around = sprite.tags.iter().filter(|tag| (tag.1..=tag.2).contains(&frame));
                    let tag = part.or(around.min_by_key(|tag| tag.2 - tag.1).copied());
                    let (counted, in_tag) = (frame - first, frame - tag.map_or(first, |tag| tag.1));
                    let name = (format.replace("{title}", sprite.title))
                        .replace("{layer}", layer.unwrap_or_default())
                        .replace("{tag}", tag.map_or("", |tag| self.tag_names[tag.0]))
                        .replace("{frame}", &counted.to_string())
                        .replace("{frame1}", &(counted + 1).to_string())
                        .replace("{frame0000}", &format!("{counted:04}"))
                        .replace("{tagframe}", &in_tag.to_string())
                        .replace("{tagframe001}", &format!("{:03}", in_tag + 1))
                        .replace("{extension}", "aseprite");
                    entries.push((name, (index, layer, frame)));
                }
            }
        }
        entries
    }

    fn format_for(&self, has_layer: bool, has_tag: bool, has_frames: bool) -> String {
        if self.format.is_empty() {
            let parts = [(" ({layer})", has_layer), (" #{tag}", has_tag), (" {frame}", has_frames)];
            let middle: String = parts.iter().filter(|part| part.1).map(|part| part.0).collect();
            return format!("{{title}}{middle}.{{extension}}");
        }
        // Nobody asks for the layer's name without splitting layers.
        let with_layer = [" ({layer})", "{layer}_", "{layer}/", "{layer}-", "{layer} "];
        let unwanted = with_layer.iter().filter(|_| !has_layer);
        unwanted.fold(self.format.to_owned(), |format, part| format.replace(part, ""))
    }

    fn json(&self, entries: &[(String, Picture)]) -> String {
        let entry = |(index, (name, _)): (usize, &(String, Picture))| {
            // Merged duplicates keep their entries, and share a place on the page.
            let place = if self.merges_duplicates { index / 2 } else { index };
            let body = format!(r#""frame":{{"x":{},"y":{},"w":1,"h":1}}"#, place % 16, place / 16);
            match self.is_hash {
                true => format!(r#""{name}":{{{body}}}"#),
                false => format!(r#"{{"filename":"{name}",{body}}}"#),
            }
        };
        let frames = entries.iter().enumerate().map(entry).collect::<Vec<_>>().join(",");
        let frames = if self.is_hash { format!("{{{frames}}}") } else { format!("[{frames}]") };
        let tags = self.sprites.iter().flat_map(|sprite| sprite.tags);
        let tags = tags
            .map(|&(name, from, to)| json!({"name": self.tag_names[name], "from": from, "to": to}));
        let layers = self.sprites.iter().flat_map(|_| LAYERS).map(|name| json!({"name": name}));
        let (tags, layers): (Value, Value) = (tags.collect(), layers.collect());
        format!(
            r#"{{"frames":{frames},"meta":{{"image":"page.png","frameTags":{tags},"layers":{layers}}}}}"#
        )
    }

    /// Each clip's name, before any suffix, and its pictures. Those that are not required come last:
    /// the tags that were not asked for, but lie in one that was.
    fn clips(&self) -> [Vec<(String, Vec<Picture>)>; 2] {
        let mut clips = [Vec::new(), Vec::new()];
        for (index, sprite) in self.sprites.iter().enumerate() {
            let chosen = self.chosen_tags(sprite);
            for (tag, layer) in
                sprite.tags.iter().flat_map(|it| self.layers().into_iter().map(move |l| (it, l)))
            {
                let frames = (tag.1..=tag.2).filter(|&frame| !self.is_dropped(index, frame));
                let pictures: Vec<_> = frames.map(|frame| (index, layer, frame)).collect();
                let name = self.tag_names[tag.0];
                let name = layer.map_or(name.to_owned(), |layer| format!("{name} ({layer})"));
                if !pictures.is_empty() {
                    clips[usize::from(!chosen.is_empty() && !chosen.contains(tag))]
                        .push((name, pictures));
                }
            }
        }
        clips
    }

    fn is_read_rightly(&self, sheet: &ImportedSheet, entries: &[(String, Picture)]) -> bool {
        let [mut required, optional] = self.clips();
        let all_are_right = sheet.clips.iter().all(|clip| {
            let name = clip.name.rsplit_once('_').map_or(&*clip.name, |(name, _)| name);
            let found =
                (name.to_owned(), clip.frames.iter().map(|&index| entries[index].1).collect());
            let place = required.iter().position(|clip| *clip == found);
            place.map(|place| required.remove(place)).is_some() || optional.contains(&found)
        });
        all_are_right && required.is_empty()
    }

    /// Whether the names leave out something that the export did.
    fn is_ambiguous(&self, entries: &[(String, Picture)]) -> bool {
        let lacks = |part| !self.format.is_empty() && !self.format.contains(part);
        let has_lost_frames = self.dropped != Dropped::None;
        let has_untagged_frames = self.sprites[0].title == "bat";
        let has_lost_sprite = entries.iter().all(|&(_, (sprite, ..))| sprite > 0);
        has_lost_sprite
            || lacks("{tag}") && self.tags != Tags::Together
            || lacks("{layer}") && self.splits_layers
            || lacks("{tag}") && self.format.ends_with("{frame1}") && has_lost_frames
            || lacks("{tag}") && has_lost_frames && has_untagged_frames
    }
}

fn exports_of(sprites: &'static [Sprite]) -> Vec<Export> {
    let mut exports = Vec::new();
    for (format, tag_names) in FORMATS.into_iter().flat_map(|it| TAG_NAMES.map(|names| (it, names)))
    {
        for tags in [Tags::Together, Tags::Split, Tags::Only(0), Tags::Only(1)] {
            for dropped in
                [Dropped::None, Dropped::First, Dropped::Middle, Dropped::Last, Dropped::LastTag]
            {
                exports.extend((0..8).map(|switches| Export {
                    sprites,
                    tag_names,
                    format,
                    tags,
                    dropped,
                    splits_layers: switches & 1 != 0,
                    merges_duplicates: switches & 2 != 0,
                    is_hash: switches & 4 != 0,
                }));
            }
        }
    }
    exports
}

fn read_back(casts: &[&'static [Sprite]]) {
    let (mut loader, mut wrong) = (Loader::new(files()), Vec::new());
    for export in casts.iter().flat_map(|sprites| exports_of(sprites)) {
        let entries = export.entries();
        if entries.is_empty() {
            continue;
        }
        loader.source_mut().insert("a.json", export.json(&entries));
        let sheet = loader.sheet("a.json").unwrap_or_else(|error| panic!("{export:?}: {error}"));
        // Renaming a clip says nothing about its frames.
        let is_warned = sheet.warnings.iter().any(|it| !it.message.starts_with("several clips"));
        if !(export.is_read_rightly(&sheet, &entries) || export.is_ambiguous(&entries) && is_warned)
        {
            let names: Vec<_> = entries.iter().map(|(name, _)| name).collect();
            let (clips, warnings) =
                (crate::support::clips(&sheet), crate::support::warnings(&sheet));
            wrong.push(format!("{export:?}\n  {names:?}\n  {clips:?}\n  {warnings:?}"));
        }
    }
    assert!(wrong.is_empty(), "{} are wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn every_export_of_one_sprite_is_read_rightly_or_warned_of() {
    read_back(&CASTS[..3]);
}

#[test]
fn every_export_of_several_sprites_is_read_rightly_or_warned_of() {
    read_back(&[CASTS[3], CASTS[6]]);
}

#[test]
fn every_export_with_a_sprite_that_has_no_tags_is_read_rightly_or_warned_of() {
    read_back(&CASTS[4..6]);
}
