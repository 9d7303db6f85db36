//! Phrases that several commands print.

use tempora::Time;
use tempora::glam::UVec2;
use tempora::scene::Summary;

/// `1 frame`, `2 frames`, `3 entities`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// Seconds, to the millisecond.
pub(crate) fn seconds(time: Time) -> String {
    format!("{} s", time.as_ms().round() / 1000.0)
}

pub(crate) fn dimensions(size: UVec2) -> String {
    format!("{}x{}", size.x, size.y)
}

/// What a scene has, leaving out what it has none of.
pub(crate) fn totals(summary: Summary) -> String {
    let totals = [
        (summary.frames, "frame"),
        (summary.clips, "clip"),
        (summary.machines, "machine"),
        (summary.timelines, "timeline"),
        (summary.entities, "entity"),
        (summary.particles, "particle"),
    ];
    let present = totals.into_iter().filter(|&(count, _)| count > 0);
    let phrases: Vec<_> = present.map(|(count, noun)| counted(count, noun)).collect();
    if phrases.is_empty() { "empty".to_owned() } else { phrases.join(", ") }
}

/// A file's own text, made safe for a terminal: a name can hold line ends and escape sequences.
pub(crate) fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() {
            true => printable.extend(character.escape_default()),
            false => printable.push(character),
        }
    }
    printable
}
