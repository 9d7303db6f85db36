//! Finds the sequences of frames that numbered names imply, such as `walk_1.png`, `walk_2.png`.

use std::collections::{BTreeSet, HashMap};

use tempora_core::Name;
use tempora_core::internal::ColdSort;

use crate::ImportedFrame;

const IMAGE_EXTENSIONS: &[&str] = &[
    "png", "apng", "aseprite", "ase", "jpg", "jpeg", "gif", "webp", "bmp", "tga", "psd", "svg",
    "tif", "tiff",
];

/// What may come between a name and its number.
const SEPARATORS: [char; 7] = [' ', '_', '-', '.', '/', '\\', ':'];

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

/// How a file's tool numbers frames.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Numbering {
    /// All the digits at the end of a name are its number.
    #[default]
    Plain,
    /// Adobe Animate's: a symbol's name, which may end in a digit, and then four digits.
    Animate,
    /// Either, as the numbers suggest.
    Unknown,
}

impl Numbering {
    /// Animate's, if that is the tool that this text names.
    pub(super) fn of_tool(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        (text.contains("adobe animate") || text.contains("adobe flash")).then_some(Self::Animate)
    }
}

/// The sequences in these frames' names, in order of first appearance.
pub(super) fn sequences(frames: &[ImportedFrame], numbering: Numbering) -> Vec<Sequence> {
    let parts = split_all(frames, numbering).into_iter().enumerate();
    group(parts.filter_map(|(index, (name, number))| Some((name, number?, index))))
}

/// Each frame's name without its number, and that number.
pub(super) fn split_all(
    frames: &[ImportedFrame],
    numbering: Numbering,
) -> Vec<(&str, Option<u64>)> {
    let mut parts: Vec<_> = frames.iter().map(|frame| split(&frame.name)).collect();
    if numbering == Numbering::Plain {
        return parts;
    }
    let mut families: HashMap<_, Vec<_>> = HashMap::new();
    for (index, &(name, number)) in parts.iter().enumerate() {
        if let Some(number) = number {
            families.entry(name).or_default().push((number, index));
        }
    }
    for family in families.values() {
        let symbols =
            family.iter().map(|&(_, index)| Some((index, split_symbol(&frames[index].name)?)));
        let is_animates = numbering == Numbering::Animate
            || symbols.clone().all(|symbol| symbol.is_some())
                && restarts_every_ten_thousand(family);
        for (index, (name, number)) in symbols.flatten().filter(|_| is_animates) {
            parts[index] = (name, Some(number));
        }
    }
    parts
}

/// Whether the numbers start afresh at 10000, 20000 and so on, as the frames of `hit1` and `hit2`
/// do, and never count up to there.
fn restarts_every_ten_thousand(family: &[(u64, usize)]) -> bool {
    const STRIDE: u64 = 10_000;
    let numbers: BTreeSet<_> = family.iter().map(|&(number, _)| number).collect();
    let has_start = |number: &u64| numbers.contains(&(number - number % STRIDE));
    numbers.last().is_some_and(|&last| last >= STRIDE)
        && numbers.iter().all(|number| has_start(number) && number % STRIDE < STRIDE - 1)
}

/// A name without the four digits that end it, and their number.
fn split_symbol(name: &str) -> Option<(&str, u64)> {
    let (symbol, digits) = name.split_at_checked(name.len().checked_sub(4)?)?;
    let number =
        digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())??;
    Some((symbol.trim_end_matches(SEPARATORS), number))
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
        sequence.frames.cold_sort();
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
            let name = before.trim_end_matches(SEPARATORS);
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
