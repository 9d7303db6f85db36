//! Finds the sequences of frames that numbered names imply, such as `walk_1.png`, `walk_2.png`.

use std::collections::HashMap;

use tempora_core::Name;

use crate::ImportedFrame;

const IMAGE_EXTENSIONS: &[&str] = &[
    "png", "aseprite", "ase", "jpg", "jpeg", "gif", "webp", "bmp", "tga", "psd", "svg", "tif",
    "tiff",
];

/// Frames that share a name, in order of number.
pub(super) struct Sequence {
    pub(super) name: Name,
    /// Each frame's number and index.
    pub(super) frames: Vec<(u64, usize)>,
}

impl Sequence {
    pub(super) fn indices(&self) -> impl Iterator<Item = usize> {
        self.frames.iter().map(|&(_, index)| index)
    }
}

/// The sequences in these frames' names, in order of first appearance.
pub(super) fn sequences(frames: &[ImportedFrame]) -> Vec<Sequence> {
    group(frames.iter().enumerate().filter_map(|(index, frame)| {
        let (name, number) = split(&frame.name);
        Some((name, number?, index))
    }))
}

/// Gathers `(name, number, index)` entries by name.
pub(super) fn group<'a>(entries: impl Iterator<Item = (&'a str, u64, usize)>) -> Vec<Sequence> {
    let (mut sequences, mut by_name) = (Vec::new(), HashMap::new());
    for (name, number, index) in entries {
        let sequence = *by_name.entry(name).or_insert_with(|| {
            sequences.push(Sequence { name: name.into(), frames: Vec::new() });
            sequences.len() - 1
        });
        sequences[sequence].frames.push((number, index));
    }
    for sequence in &mut sequences {
        sequence.frames.sort_unstable();
    }
    sequences
}

/// A name without its image extension and the number at its end, and that number.
pub(super) fn split(name: &str) -> (&str, Option<u64>) {
    let stem = without_extension(name);
    // Windows numbers files as `walk (1).png`.
    let open = stem.strip_suffix(')');
    let numbered = open.unwrap_or(stem);
    let before = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &numbered[before.len()..];
    let before = if open.is_some() { before.strip_suffix('(') } else { Some(before) };
    match before.filter(|_| !digits.is_empty()) {
        Some(before) => {
            let name = before.trim_end_matches([' ', '_', '-', '.', '/', '\\', ':']);
            (name, Some(digits.parse().unwrap_or(u64::MAX)))
        }
        None => (stem, None),
    }
}

pub(super) fn without_extension(name: &str) -> &str {
    let is_image =
        |extension: &str| IMAGE_EXTENSIONS.iter().any(|e| extension.eq_ignore_ascii_case(e));
    name.rsplit_once('.')
        .filter(|(_, extension)| is_image(extension))
        .map_or(name, |(stem, _)| stem)
}
