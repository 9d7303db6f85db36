//! From a text to the places of its glyphs.
//!
//! Characters are set from left to right, one glyph each. Accents are composed with their letters
//! first, and taken apart again only where the font lacks the result.

use educe::Educe;
use glam::{Vec2, vec2};
use smallvec::{SmallVec, smallvec};
use unicode_linebreak::{BreakOpportunity, linebreaks};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, decompose_canonical};

use super::{Align, Font};

const SPACES_PER_TAB: f32 = 4.0;
/// Unicode's combining classes from this one on are accents, which say where they attach.
const FIRST_ACCENT_CLASS: u8 = 200;
const ABOVE_CLASS: u8 = 230;

/// A text in a font. Lengths are in pixels.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Layout {
    /// The font's stamp, or `None` if the label has changed since.
    stamp: Option<u64>,
    pub(crate) size: Vec2,
    /// Those that have any texels, in the order of the text.
    pub(crate) glyphs: SmallVec<[PlacedGlyph; 8]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedGlyph {
    /// Of its frame's pivot, from the top left of the box.
    pub(crate) position: Vec2,
    /// Its index in the font.
    pub(crate) glyph: u32,
    /// How many characters come before its own.
    pub(crate) character: u32,
}

impl Layout {
    #[inline]
    pub(super) fn is_in(&self, font: &Font) -> bool {
        self.stamp == Some(font.stamp)
    }

    pub(super) fn forget(&mut self) {
        self.stamp = None;
    }

    pub(super) fn redo(&mut self, font: &Font, text: &str, align: Align, wrap: Option<f32>) {
        let wrap = wrap.map(|width| width.max(0.0) * font.density);
        self.glyphs.clear();
        let mut setter = Setter::new(font, align, wrap, &mut self.glyphs);
        let mut start = 0;
        for (end, opportunity) in linebreaks(text) {
            setter.add_word(&text[start..end]);
            if opportunity == BreakOpportunity::Mandatory {
                setter.end_line();
            }
            start = end;
        }
        let size = vec2(wrap.unwrap_or(setter.widest), setter.top);
        // Each line has been aligned on x = 0.
        let edge = vec2((size.x * setter.share).round(), 0.0);
        self.glyphs.iter_mut().for_each(|it| it.position = (it.position + edge) / font.density);
        self.size = size / font.density;
        self.stamp = Some(font.stamp);
    }
}

/// How many characters [`PlacedGlyph::character`] counts in `text`.
pub(super) fn count_characters(text: &str) -> u32 {
    text.nfc().filter(|&character| !is_accent(character)).count().try_into().unwrap_or(u32::MAX)
}

/// The characters of `text` that `font` shows as its stand-in.
pub(super) fn lacks(font: &Font, text: &str) -> impl Iterator<Item = char> {
    text.nfc().filter(|&character| matches!(Spelling::of(character, font), Spelling::Missing))
}

fn is_accent(character: char) -> bool {
    !character.is_ascii() && canonical_combining_class(character) >= FIRST_ACCENT_CLASS
}

/// How a font shows one character.
enum Spelling {
    Nothing,
    /// A gap of this width.
    Space(f32),
    /// Each part, with its glyph.
    Glyphs(SmallVec<[(char, u32); 3]>),
    Missing,
}

impl Spelling {
    fn of(character: char, font: &Font) -> Self {
        let advance = |character| font.find(character).map(|glyph| font.metrics(glyph).advance);
        let space = || advance(' ').unwrap_or(font.line_height / 4.0);
        match character {
            '\t' => Self::Space(SPACES_PER_TAB * space()),
            _ if is_invisible(character) => Self::Nothing,
            _ if character.is_whitespace() => Self::Space(advance(character).unwrap_or_else(space)),
            _ => match font.find(character) {
                Some(glyph) => Self::Glyphs(smallvec![(character, glyph)]),
                None => {
                    let mut parts = SmallVec::<[_; 3]>::new();
                    decompose_canonical(character, |part| parts.push(part));
                    let glyphs = parts.into_iter().map(|part| Some((part, font.find(part)?)));
                    glyphs.collect::<Option<_>>().map_or(Self::Missing, Self::Glyphs)
                }
            },
        }
    }
}

/// Controls, soft hyphens, joiners, marks of direction, variation selectors and byte order marks.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// A place along a line, in texels.
#[derive(Clone, Copy, Default)]
struct Pen {
    x: f32,
    /// Where the last glyph ended. Spaces after it take no part in wrapping or alignment.
    end: f32,
    previous: Option<char>,
}

impl Pen {
    /// Moves past a character, and returns where it starts.
    fn pass(&mut self, character: char, advance: f32, font: &Font) -> f32 {
        let previous = self.previous.replace(character);
        let start = self.x + previous.map_or(0.0, |previous| font.kerning(previous, character));
        self.x = start + advance;
        if !character.is_whitespace() {
            self.end = self.x;
        }
        start
    }

    /// Where it would be after a character.
    fn after(mut self, character: char, font: &Font) -> Self {
        let advance = |glyph| font.metrics(glyph).advance;
        match Spelling::of(character, font) {
            Spelling::Nothing => {}
            Spelling::Space(width) => _ = self.pass(character, width, font),
            Spelling::Missing => _ = self.pass(character, advance(font.missing), font),
            Spelling::Glyphs(parts) => {
                for (part, glyph) in parts.into_iter().filter(|&(part, _)| !is_accent(part)) {
                    self.pass(part, advance(glyph), font);
                }
            }
        }
        self
    }
}

/// Sets glyphs line by line, in texels.
struct Setter<'a> {
    font: &'a Font,
    /// How much of a line lies to the left of the point that it is aligned on.
    share: f32,
    wrap: Option<f32>,
    glyphs: &'a mut SmallVec<[PlacedGlyph; 8]>,
    pen: Pen,
    /// The top of this line, and the index of its first glyph.
    top: f32,
    line_start: usize,
    widest: f32,
    characters: u32,
    /// The corners of the last letter and its accents so far, from the start of the line's top.
    letter: Option<[Vec2; 2]>,
}

impl<'a> Setter<'a> {
    fn new(
        font: &'a Font,
        align: Align,
        wrap: Option<f32>,
        glyphs: &'a mut SmallVec<[PlacedGlyph; 8]>,
    ) -> Self {
        let share = match align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let (pen, top, line_start, widest, characters, letter) = Default::default();
        Self { font, share, wrap, glyphs, pen, top, line_start, widest, characters, letter }
    }

    /// Adds what lies between two places where a line may break.
    fn add_word(&mut self, word: &str) {
        self.make_room_for(word.nfc());
        for character in word.nfc() {
            // A word that is wider than the box breaks wherever it must.
            self.make_room_for([character]);
            self.characters = self.characters.saturating_add(u32::from(!is_accent(character)));
            match Spelling::of(character, self.font) {
                Spelling::Nothing => {}
                Spelling::Space(width) => {
                    self.pen.pass(character, width, self.font);
                    self.letter = None;
                }
                Spelling::Missing => self.add_letter(character, self.font.missing),
                Spelling::Glyphs(parts) => {
                    for (part, glyph) in parts {
                        if is_accent(part) {
                            self.add_accent(part, glyph);
                        } else {
                            self.add_letter(part, glyph);
                        }
                    }
                }
            }
        }
    }

    /// Ends the line if `characters` do not fit on it, and it has any glyph already.
    fn make_room_for(&mut self, characters: impl IntoIterator<Item = char>) {
        let Some(width) = self.wrap.filter(|_| self.pen.end > 0.0) else { return };
        let after = characters.into_iter().fold(self.pen, |pen, it| pen.after(it, self.font));
        if after.end > width.max(self.pen.end) {
            self.end_line();
        }
    }

    fn add_letter(&mut self, character: char, glyph: u32) {
        let metrics = self.font.metrics(glyph);
        // A glyph that starts between two texels would be blurred.
        let start = vec2(self.pen.pass(character, metrics.advance, self.font).round(), 0.0);
        self.letter = metrics.ink.map(|corners| corners.map(|corner| corner + start));
        self.place(glyph, start);
    }

    /// Centres an accent on its letter, and lifts one that belongs above until it is clear.
    fn add_accent(&mut self, accent: char, glyph: u32) {
        let mut start = vec2(self.pen.x, 0.0);
        if let Some(([top_left, bottom_right], [min, max])) =
            self.letter.as_mut().zip(self.font.metrics(glyph).ink)
        {
            start.x = (top_left.x + bottom_right.x - min.x - max.x) / 2.0;
            if canonical_combining_class(accent) == ABOVE_CLASS {
                start.y = (top_left.y - max.y).min(0.0);
                top_left.y = top_left.y.min(start.y + min.y);
            }
        }
        self.place(glyph, start.round());
    }

    fn place(&mut self, glyph: u32, start: Vec2) {
        let metrics = self.font.metrics(glyph);
        if metrics.ink.is_some() {
            let position = start + vec2(0.0, self.top.round()) + metrics.pivot;
            let character = self.characters.saturating_sub(1);
            self.glyphs.push(PlacedGlyph { position, glyph, character });
        }
    }

    fn end_line(&mut self) {
        let shift = (self.pen.end * self.share).round();
        self.glyphs[self.line_start..].iter_mut().for_each(|it| it.position.x -= shift);
        self.widest = self.widest.max(self.pen.end);
        self.top += self.font.line_height;
        self.line_start = self.glyphs.len();
        self.pen = Pen::default();
        self.letter = None;
    }
}
